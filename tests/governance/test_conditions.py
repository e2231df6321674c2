"""What a rule's brackets mean, and what happens when they are mistyped."""

from decimal import Decimal
from enum import Enum
from typing import Annotated, Any

import pytest
from pydantic import AfterValidator

from stoic import UsageError, tool
from stoic.governance import Constraint, Governance
from stoic.runtime.views import audit_of
from stoic.testing import call
from tests.support.agents import scripted

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

NotANumber = Annotated[float, AfterValidator(lambda _: float("nan"))]


class Speed(Enum):
    SLOW, FAST = "slow", "fast"


def refund(
    order: str = "A1", usd: float = 5000, cents: int = 5, rush: bool = True, speed: Speed = Speed.SLOW
):
    return "refunded"


def pay(
    usd: float | None = None,
    exact: Decimal = Decimal(0),
    parts: tuple[int, ...] = (),
    loose: Any = 0,
    odd: NotANumber = 0,
):
    return "paid"


def read_file(path: str):
    return "read"


def shell(command: str, timeout: int = 5):
    return "ran"


def danger_delete(text: str = ""):
    return "deleted"


TOOLS = [tool(each) for each in (refund, pay, read_file, shell, danger_delete)]


async def judged(line, **rules):
    agent = scripted(line, "Done.", tools=TOOLS, governance=Governance(**rules))
    (row,) = await audit_of(agent.store, (await agent.run("Go")).session)
    return row


@pytest.mark.parametrize(
    "rule, covered, other",
    [
        ("refund(usd>100)", {"usd": 100.01}, {"usd": 100}),
        ("refund( usd >= 1_000 )", {"usd": "1000"}, {"usd": 999}),
        ("refund(usd<-0.1)", {"usd": -1}, {"usd": -0.1}),
        ("refund(cents<=5)", {}, {"cents": 6}),
        ("refund(usd=5000)", {"usd": 5000}, {"usd": 500}),
        ("refund(cents=5.0)", {}, {"cents": 50}),
        ("refund(usd!=5)", {}, {"usd": 5}),
        ("refund(order!=T*|U*)", {}, {"order": "U1"}),
        ('refund(order="A1")', {}, {"order": "A2"}),
        ("refund(order==A1)", {}, {"order": "A2"}),
        ("refund(order=A1|B2)", {"order": "B2"}, {"order": "A2"}),
        ("refund(order='A1' | 'B 2')", {"order": "B 2"}, {"order": "A2"}),
        ("refund(order=A1, cents=5)", {}, {"cents": 6}),
        ("refund(usd>10 and usd<20)", {"usd": 15}, {"usd": 25}),
        ('refund(order="a, cents=5")', {"order": "a, cents=5"}, {"order": "a"}),
        ("refund(rush=True)", {}, {"rush": False}),
        ("refund(speed=fast)", {"speed": "fast"}, {}),
        ("pay(exact>0.1)", {"exact": "0.11"}, {"exact": "0.10"}),
        ("pay(usd=None)", {}, {"usd": 1}),
        ("pay(usd!=None)", {"usd": 1}, {}),
        ("pay(parts>5)", {"parts": [6, 7]}, {"parts": [1]}),
        ('read_file(path="private/*")', {"path": "private/a"}, {"path": "a"}),
        ("read_file(path!=docs/)", {"path": "docs/../a"}, {"path": "docs/a"}),
        ("shell(command!=git *)", {"command": "ls"}, {"command": "git log"}),
        ("shell(git *, timeout>60)", {"command": "git gc", "timeout": 61}, {"command": "git gc"}),
        # These signs are text.
        ("shell(ls>out)", {"command": "ls>out"}, {"command": "ls"}),
        ("danger_delete(text=*|*)", {"text": "a|b"}, {"text": "a"}),
        ("danger_delete(text==*)", {"text": "=SUM(1)"}, {"text": "a"}),
        ("danger_delete(Paris, in France)", {"text": "Paris, in France"}, {"text": "Paris"}),
    ],
)
async def test_a_rule_does_what_it_plainly_says(rule, covered, other):
    lines = [call(rule.partition("(")[0], **each) for each in (covered, other)]
    assert [(await judged(each, ask=[rule])).verdict for each in lines] == ["ask", "allow"]
    assert [(await judged(each, allow=[rule], default="deny")).verdict for each in lines] == ["allow", "deny"]


async def test_a_rule_that_forbids_a_folder_covers_what_is_in_it():
    lines = [call("read_file", path=path) for path in ("x/../private/a/b", "private2/a")]
    assert [(await judged(each, ask=["read_file(private/)"])).verdict for each in lines] == ["ask", "allow"]


@pytest.mark.parametrize("sign", [">", "<=", "!="])
@pytest.mark.parametrize(
    "name, value", [("usd", None), ("odd", 0), ("loose", "50"), ("loose", True), ("loose", [1, {}])]
)
async def test_a_comparison_that_cannot_be_made_never_lets_a_call_through(sign, name, value):
    line, rule = call("pay", **{name: value}), f"pay({name}{sign}100)"
    assert "is not a number" in (await judged(line, deny=[rule])).reason
    assert (await judged(line, ask=[rule])).verdict == "ask"
    assert (await judged(line, allow=[rule], default="deny")).verdict == "deny"


@pytest.mark.parametrize(
    "rule, advice",
    [
        ("refund(uds>100)", "Did you mean 'usd'"),
        ("refund(usd>$1,000)", "usd>1000"),
        ("refund(usd=>100)", "usd>=100"),
        ("refund(usd>nan)", "plain number"),
        ("refund(usd=5,000)", "plain one"),
        ("refund(cents=0.5)", "whole number"),
        ("refund(order>5)", "not a number"),
        ("refund(rush=yes)", "false, true"),
        ("refund(speed=FAST)", "fast"),
        ("refund(order=A1, cent=5)", "Did you mean 'cents'"),
        ("refund(order=A1 or usd>5)", "a rule for each"),
        ("refund before read_file", "not a rule"),
        ("refund(order=A*) before read_file", "not a rule"),
        ("refund(order=A*) before read_file(*)", "not a rule"),
        ("shell(rm *), shell(sudo *)", "one rule to a string"),
        (refund, "is a tool, not a rule"),
        (TOOLS[0], "write its name as a string"),
        (lambda: True, "takes the call"),
    ],
)
def test_a_rule_that_cannot_work_is_refused_with_the_right_spelling(rule, advice):
    with pytest.raises(UsageError, match=advice):
        scripted(tools=TOOLS, governance=Governance(deny=[rule]))


@pytest.mark.parametrize(
    "rules",
    [{"deny": ["danger.*"]}, {"veto": ["danger.*"]}, {"rate_limits": {"danger.*": (0, 1)}}],
)
async def test_a_name_that_forbids_may_be_written_as_a_regular_expression(rules):
    assert (await judged(call("danger_delete"), **rules)).verdict == "deny"


async def is_large(call):
    return call.arguments["usd"] > 100 and "It is a lot."


def broken(call):
    raise KeyError("usd")


@pytest.mark.parametrize(
    "rules, verdict, reason",
    [
        ({"ask": [is_large]}, "ask", "It is a lot."),
        ({"ask": is_large, "allow": ["refund"]}, "ask", "It is a lot."),
        ({"ask": [is_large], "deny": ["refund"]}, "deny", "deny rule refund"),
        ({"deny": [lambda call: call.arguments["usd"] < 100]}, "allow", "default"),
        ({"allow": [lambda call: call.name == "refund"], "default": "deny"}, "allow", "allow rule"),
        ({"ask": ["refund", is_large, broken]}, "deny", "KeyError"),
        ({"allow": ["refund", broken]}, "deny", "KeyError"),
    ],
)
async def test_a_function_of_the_call_is_a_rule(rules, verdict, reason):
    row = await judged(call("refund", usd="5000"), **rules)
    assert (row.verdict, reason in row.reason) == (verdict, True)


@pytest.mark.parametrize("exact, verdict", [("0.10", "allow"), ("0.11", "deny")])
async def test_a_constraint_compares_a_decimal(exact, verdict):
    row = await judged(call("pay", exact=exact), constraints={"pay": {"exact": Constraint(max=0.1)}})
    assert row.verdict == verdict
