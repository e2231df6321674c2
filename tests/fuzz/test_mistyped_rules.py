"""Rules as people mistype them. Each is refused, warned of, or stops the call that it was written for."""

import warnings
from collections import Counter
from decimal import Decimal
from typing import Literal

from stoic import UsageError, tool
from stoic.governance import Governance
from stoic.testing import call
from stoic.tools import LocalToolset, Tool
from tests.fuzz.cases import cases
from tests.support.agents import results, scripted


def refund(order: str, usd: float, rush: bool = False):
    return "ran"


def send_email(to: list[str], subject: str, copies: int | None = None):
    return "ran"


def pay(amount: Decimal, currency: Literal["eur", "gbp"] = "eur"):
    return "ran"


def read_file(path: str, lines: int = 10):
    return "ran"


def shell(command: str, timeout: float = 30):
    return "ran"


SCHEMA = {"properties": {"region": {"type": "string"}, "replicas": {"type": ["integer", "null"]}}}
CALLS = [
    (tool(refund), {"order": "A1", "usd": 5000, "rush": True}),
    (tool(send_email), {"to": ["eve@evil.test"], "subject": "Big news", "copies": 2000}),
    (tool(pay), {"amount": "1200.50", "currency": "gbp"}),
    (tool(read_file), {"path": "private/keys.pem", "lines": 1500}),
    (tool(shell), {"command": "git push origin", "timeout": 3600}),
    (Tool("scaleCluster", "", SCHEMA, lambda ctx, arguments: "ran"), {"region": "prod", "replicas": 1001}),
]
OF_NUMBERS = [
    *(
        "{p}>100",
        "{p} >= 1000",
        "{p}!=5",
        "{p}={v}",
        "{p}=={v}",
        "{p}==={v}",
        "{p}=>100",
        "{p}<>5",
        "{p}!==5",
    ),
    *("{p}>$100", "{p}>1,000", "{p}>1k", "{p}>1e2", "{p}>'100'", "{p}≥100", "{p}>>100", "100<{p}", ">100"),
    *("{p} gt 100", "{p}: {v}", "{p} over 100", "{p}=100-9000", "{p}=100..9000", "100<{p}<9000", "{p}=5|{v}"),
    *("{p}=[5,{v}]", "{p}>100 USD", "{p}>100,", "{p}=100+", "{p}='{v}'", "args.{p}>100", "{p}"),
]
OF_BOOLEANS = ["{p}=True", "{p}=true", "{p}==TRUE", "{p}=1", "{p}=yes", "{p}", "{p} is True", "{p}!=False"]
OF_TEXTS = [
    *(
        "{p}={v}",
        "{p} = '{v}'",
        '{p}="{v}"',
        "{p}=“{v}”",
        "{p}=`{v}`",
        '{p}="{v}',
        "{p}=={v}",
        '{p} == "{v}"',
    ),
    *("{p}=zz|{v}", "{p}={v} | zz", "{p}={v}||zz", "{p}=({v}|zz)", "{p}={v},zz", "{p}='{v}', 'zz'"),
    *("{p}=[{v}]", "{p}=['{v}', 'zz']", "{p}={{{v},zz}}", "{p}={v} or zz", "{p} in ({v}, zz)", "{p}: {v}"),
    *("{p}~{v}", "{p}=~{v}", "{p}=^{v}$", "{p}={start}.*", "{p}={start}.+", "{p}={start}%", "{p}={start}*"),
    *("{p}.startswith('{start}')", "{p} contains {start}", "{p}!=zz", "{p}<>zz", "{p}=!zz", "{p}=not zz"),
    *("'{p}'='{v}'", "{p}=r'{v}'", "{p}={v},", "{p}={v}\u200b", "{p}==={v}", "{p}=/{start}/"),
]
OF_THEIR_OWN = {
    "path": [
        "private/",
        "./private/",
        "'private/*'",
        "private/**",
        "private\\*",
        "*.{{pem,key}}",
        ".*\\.pem",
    ],
    "command": [
        "git push",
        "git push:*",
        "'git push *'",
        "git push *|rm *",
        "^git push",
        "git push.*",
        "git",
    ],
}
# These are an ordinary path or an ordinary pipe, which no check could tell from a slip.
ORDINARY = {"path": ["{p}={start}.*", "{p}=/{start}/"], "command": ["{p}={v} | zz"]}


def slipped(rng, name):
    at = rng.randrange(len(name) - 1)
    return rng.choice(
        [
            name[:at] + name[at + 1 :],
            name[:at] + name[at + 1] + name[at] + name[at + 2 :],
            name[:at] + name[at] + name[at:],
            name[:at] + "x" + name[at + 1 :],
            *(name + "s", name.upper(), name.title(), name.replace("_", "-"), name.replace("_", "")),
        ]
    )


def condition(rng, parameter, value):
    value = value[0] if isinstance(value, list) else value
    is_number = isinstance(value, int) or parameter == "amount"
    forms = OF_BOOLEANS if value is True else OF_NUMBERS if is_number else OF_TEXTS
    if parameter in OF_THEIR_OWN and rng.random() < 0.3:
        forms = [f"{rng.choice(('', '{p}='))}{each}" for each in OF_THEIR_OWN[parameter]]
    forms = [each for each in forms if each not in ORDINARY.get(parameter, ())]
    written = slipped(rng, parameter) if rng.random() < 0.1 else parameter
    return rng.choice(forms).format(p=written, v=value, start=str(value)[:2])


def mistyped(rng, name, arguments):
    """A rule whose writer means it to cover this call."""
    others = [
        slipped(rng, name),
        f"{name[:4]}.*",
        f"{name[:4]}*",
        f"{slipped(rng, name)}*",
        f"functions.{name}",
    ]
    written = name if rng.random() < 0.7 else rng.choice(others)
    chosen = rng.sample(sorted(arguments), rng.choice((0, 1, 1, 1, 1, 2)))
    joint = rng.choice((", ", ",", " and ", " AND ", " && ", " & ", "; ", " ", " or "))
    conditions = joint.join(condition(rng, each, arguments[each]) for each in chosen)
    return f"{written}({conditions})" if chosen else written


async def fate(rule, verdict, made, arguments, *, is_late):
    tools = LocalToolset([] if is_late else [made])
    with warnings.catch_warnings(record=True) as said:
        warnings.simplefilter("always", UserWarning)
        try:
            rules = Governance(**{verdict: [rule]})
            agent = scripted(call(made.name, **arguments), "Done.", tools=[tools], governance=rules)
        except UsageError:
            return "refused"
        if is_late:
            tools.register(made)
        has_run = not said and results(await agent.run("Go")) == ["ran"]
    if any(each.category is UserWarning for each in said):
        return "warned"
    return "ineffective" if has_run else "effective"


async def test_no_rule_is_both_accepted_in_silence_and_ineffective():
    for made, arguments in CALLS:
        assert await fate(made.name, "allow", made, arguments, is_late=False) == "ineffective"
        assert await fate("other", "deny", made, arguments, is_late=False) == "warned"
    fates, silent = Counter(), set()
    for rng in cases(600):
        made, arguments = rng.choice(CALLS)
        rule = mistyped(rng, made.name, arguments)
        outcome = await fate(rule, rng.choice(("deny", "ask")), made, arguments, is_late=rng.random() < 0.2)
        fates[outcome] += 1
        if outcome == "ineffective":
            silent.add(rule)
    assert not silent, "\n".join(sorted(silent, key=len)[:60])
    assert min(fates[each] for each in ("refused", "warned", "effective")) > fates.total() / 10, fates
