import random

import pytest

from stoic import open_store
from stoic.backtest.cases import Scope
from stoic.testing import call
from tests.backtest.shop import decided, shop, suggested, tried


@pytest.fixture
async def store(tmp_path):
    async with open_store(tmp_path / "log.db") as store:
        yield store


def each(name, *values):
    return [{name: value} for value in values]


def rules(found):
    return {one.rule: one.spares for one in found.suggestions}


@pytest.mark.parametrize(
    ("name", "approved", "expected"),
    [
        ("shell", each("command", *["git status"] * 3, "git push"), {"shell(git status)": 3}),
        ("shell", each("command", "git log -1", "git log a", "git log"), {"shell(git log *)": 3}),
        ("shell", each("command", *(f"git push origin {x}" for x in "abc")), {"shell(git push origin *)": 3}),
        ("shell", each("command", *["make && ls"] * 3), {"shell(make)": 3, "shell(ls)": 3}),
        ("shell", each("command", *(f"python -c {x}" for x in "abc")), {}),
        ("shell", each("command", *(f"uv run {x}" for x in "abc")), {}),
        ("shell", each("command", *(f"rm build {x}" for x in "abc")), {}),
        ("shell", each("command", *["rm $FILE"] * 3), {}),
        ("write", [{"path": f"docs/{x}.md", "text": x} for x in "abc"], {"write(path=docs/*)": 3}),
        ("write", each("path", "a.md", "b.md", "c.md"), {}),
        ("write", each("path", *(f"docs/../../{x}" for x in "abc")), {}),
        (
            "browse",
            each("url", *(f"https://a.example/{x}" for x in "abc")),
            {"browse(url=https://a.example/*)": 3},
        ),
        (
            "send_email",
            [{"to": f"{x}@a.example", "body": x} for x in "abc"],
            {"send_email(to=*@a.example, to!=*@*@*)": 3},
        ),
        ("send_email", [{"to": f"{x}@{x}.example", "body": "Hello."} for x in "abc"], {}),
        ("refund", [{"order": f"A{x}", "usd": x} for x in (5, 40, 12)], {"refund(usd>=5, usd<=40)": 3}),
        ("label", each("name", "a", "b", "c", "d"), {}),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
async def test_a_rule_is_no_wider_than_what_was_approved(store, name, approved, expected):
    await decided(store, name, approved)
    today = shop(store, default="ask")
    found = await suggested(today)
    assert rules(found) == expected
    assert (await tried(today, allow=expected)).count("spares") == max(expected.values(), default=0)


async def test_no_rule_covers_a_call_that_was_denied_anywhere(store):
    lines = ["git log a", "git log b", *["git log"] * 3]
    await decided(store, "shell", each("command", *lines), tenant="acme")
    await decided(store, "shell", denied=each("command", "git log --output=x"), tenant="other")
    found = await suggested(shop(store, default="ask"), Scope(tenant="acme"))
    assert rules(found) == {"shell(git log)": 3}
    assert [(one.rule, one.covers.tenant) for one in found.rejected] == [("shell(git log *)", "other")]


@pytest.mark.parametrize(
    "past",
    [
        {"deny": ["refund"]},
        {"ask": ["refund"], "on_suspend": lambda pending: {"order": "B", "usd": 900}},
        {"ask": ["refund"], "on_suspend": lambda pending: False, "name": "another"},
    ],
    ids=["by a rule", "edited", "by another agent's approver"],
)
async def test_every_kind_of_denial_counts(store, past):
    await decided(store, "refund", [{"order": f"A{x}", "usd": x} for x in (5, 40, 12)])
    await shop(store, call("refund", order="B", usd="20"), **past).run("Go.")
    found = await suggested(shop(store, default="ask"))
    assert (found.suggestions, len(found.rejected)) == ([], 1)


async def test_rules_do_not_cover_a_denied_line_between_them(store):
    approved = each("command", *["cd data"] * 4, *["make clean"] * 3, *["ls"] * 3)
    await decided(store, "shell", approved, each("command", "cd data && make clean", "pwd; ls"))
    assert rules(await suggested(shop(store, default="ask", allow=["shell(pwd)"]))) == {"shell(cd data)": 4}


@pytest.mark.parametrize("first", ["git status", "pwd"])
async def test_no_wildcard_covers_a_command_of_a_denied_line(store, first):
    approved = each("command", *["git status"] * 3, *(f"git tag {x}" for x in "abcd"))
    await decided(store, "shell", approved, each("command", f"{first} && git tag -d a"))
    found = await suggested(shop(store, default="ask"))
    assert rules(found) == {"shell(git status)": 3}
    assert [one.rule for one in found.rejected] == ["shell(git tag *)"]


async def test_it_says_what_must_change_where_ask_beats_allow(store):
    await decided(store, "shell", each("command", *["ls"] * 3), each("command", "rm -rf /"))
    await shop(store, call("label", name="a")).run("Go.")
    today = shop(store, ask=["shell"])
    found = await suggested(today)
    (only,), (plan,) = found.suggestions, found.plans
    assert (only.rule, only.approved, only.spares, only.held_by) == ("shell(ls)", 3, 0, {"rule shell": 3})
    assert (plan.without, plan.spares, plan.stops) == (["shell"], 3, 0)
    report = await tried(today, without=plan.without, allow=plan.allow, default="ask")
    assert report.summary == "spares 3 approvals"
    # Here, to drop the ask rule would let the denied call through.
    found = await suggested(shop(store, ask=["shell"], allow=["shell(*)"]))
    assert (rules(found), found.plans) == ({"shell(ls)": 0}, [])


async def test_a_rule_goes_to_the_agent_whose_rules_ask(store):
    clerk = shop(store, [call("shell", command="ls")] * 3, name="clerk")
    options = {"name": "lead", "tools": [clerk], "default": "ask", "allow": ["clerk"]}
    lead = shop(store, call("clerk", goal="Go."), on_suspend=lambda pending: True, **options)
    await lead.run("Go.")
    assert [(one.agent, one.spares) for one in (await suggested(lead)).suggestions] == [("lead", 3)]


TEXTS = [
    *("*", "a*", "?", "[a-z]", "a|b", "a) after browse(b", "a, name=*", "a and name!=b", '"a"', "'*'", "a]"),
    *("a\\", "=a", "!a", "^a$", "a after b", "a\nb", "\x1b[2Ja", "a\u202eb", " a", "née", "a:*", "a/", "a)"),
]


async def test_a_models_text_stays_text_in_a_rule(store):
    rng = random.Random(1)
    texts = {*TEXTS, *("".join(rng.choices("ab*?[]|,=()\"'!^\\ <>-", k=4)) for _ in range(40))}
    approved = sorted(texts)[::2] + sorted(texts)[1::2]
    await decided(store, "label", each("name", *approved, "b", "ab", "c"))
    today = shop(store, default="ask")
    found = await suggested(today, least=1)
    assert len(found.suggestions) > len(texts) / 2
    assert "label(name=a[*])" in rules(found)
    for one in found.suggestions:
        assert one.rule.isprintable() and (one.approved, one.spares) == (1, 1), one
