"""How a rule with `after` is written, in Python and in `stoic.toml`, and how a slip in one is caught."""

import warnings

import pytest

from stoic import UsageError
from stoic.governance import Governance
from stoic.testing import ScriptedModel, call
from tests.governance.after.desk import FETCH, SEND, Desk
from tests.governance.test_in_stoic_toml import built


@pytest.mark.parametrize(
    "rule",
    [
        "  send_email   after\tfetch ",
        "send_email AFTER fetch",
        "send_email (to=eve*) after fetch (url=*evil*, fresh=true)",
        "send_* after f*",
        "mail:* after net:read",
        "fetch | send_email after send_email | fetch",
        "send_email(to=bob|eve*) after fetch(url=a and b|*evil*)",
        'send_email(to!=":) after x(") after fetch(url!=[(])',
        "send_email after fetch and net:*",
    ],
)
@pytest.mark.filterwarnings("ignore:The rule .* may not mean")
async def test_spellings_that_hold(rule):
    desk = Desk()
    result = await desk.agent(Governance(deny=[rule]), FETCH).run("Go")
    assert "because of the call of fetch" in result.text


@pytest.mark.parametrize(
    "text",
    [
        "call me after lunch",
        "(a) after b(c)",
        "a :) after b",
        'echo ") after x("',
        "after",
        "x after net:read",
    ],
)
@pytest.mark.filterwarnings("ignore:The rule .* may not mean")
async def test_the_word_inside_brackets_is_text_as_it_was(text):
    desk = Desk()
    script = call("send_email", to=text), call("send_email", to="ann"), "Done."
    await desk.agent(Governance(deny=[f"send_email({text})"]), *script).run("Go")
    assert desk.sent == ["ann"]


@pytest.mark.parametrize("rule", ["after", " after ", "after(x=1)", " after (x=1)"])
async def test_a_tool_may_be_called_after(rule):
    def after(x: int): ...

    result = await Desk().agent(Governance(deny=[rule]), call("after", x=1), tools=[after]).run("Go")
    assert "denied" in result.text


@pytest.mark.parametrize(
    "rule",
    [
        "send_email after",
        "after fetch",
        "send_email after fetch and",
        "send_email after fetch or read_file",
        "send_email(a) after net:read or fetch(b)",
        "send_email after fetch, read_file",
        "send_email after fetch after read_file",
        "send_email and fetch after read_file",
        "send_email after fetch|",
        "send_email(a) after fetch()",
        "send_email(a) after fetch(b",
        "send_email(a after fetch",
        "send_email(a) afer fetch(b)",
        "send_email after net:",
    ],
)
def test_what_is_no_rule(rule):
    with pytest.raises(UsageError, match="is not a rule"):
        Governance(deny=[rule])


def test_an_allow_rule_cannot_remember():
    with pytest.raises(UsageError, match="cannot be an allow rule"):
        Governance(allow=["send_email after fetch"])


@pytest.mark.parametrize(
    "rule, message",
    [
        ("send_emial after fetch", "Did you mean 'send_email'"),
        ("send_email after fecth", "Did you mean 'fetch'"),
        ("send_email after fetch and fetch|fecth", "Did you mean 'fetch'"),
        ("send_email after net:raed", "Did you mean 'net:read'"),
        ("mail:sned after fetch", "Did you mean 'mail:send'"),
        ("wipe after fetch", "'wipe', which matches none of this agent's tools"),
    ],
)
def test_a_near_miss_is_warned_of(rule, message):
    with pytest.warns(UserWarning, match=message):
        Desk().agent(Governance(deny=[rule]))


@pytest.mark.parametrize(
    "rule, message",
    [
        ("send_email(ot=a) after fetch", "Unknown parameter 'ot'"),
        ("send_email after fetch(ulr=a)", "Unknown parameter 'ulr'"),
        ("send_email after fetch(url>5)", "is not a number"),
        ("send_email after Fetch", "Did you mean 'fetch'"),
    ],
)
def test_a_side_that_cannot_work_is_refused(rule, message):
    with pytest.raises(UsageError, match=message):
        Desk().agent(Governance(deny=[rule]))


async def test_a_cause_that_matches_nothing_is_warned_of_when_the_sessions_tools_are_known():
    desk = Desk()
    with warnings.catch_warnings(action="error"):
        rules = Governance(deny=["send_email|shell:* after fetch|vault:open"])
        mailer = desk.agent(rules, SEND, "Done.", name="mailer", tools=[desk.send_email])
        await desk.agent(None, call("mailer", goal="Go"), "Done.", tools=[mailer.as_tool(), desk.fetch]).run(
            "Go"
        )
    assert desk.sent
    with pytest.warns(UserWarning, match="matches none of this session's tools"):
        await mailer.run("Go")


async def test_a_target_may_be_a_receivers_tool():
    desk = Desk()

    def giver(rule):
        mailer = desk.agent(None, "Done.", name="mailer", tools=[desk.send_email])
        return desk.agent(Governance(deny=[rule]), "Done.", tools=[desk.fetch], handoffs=[mailer])

    with warnings.catch_warnings(action="error"):
        await giver("send_email after fetch").run("Go")
    with pytest.warns(UserWarning, match="'wipe', which matches none of this session's tools"):
        await giver("wipe after fetch").run("Go")


@pytest.mark.parametrize("rule", ["refund after refund(usd>100)", "refund after refund:call"])
async def test_in_stoic_toml(tmp_path, rule):
    refund = call("refund", order="A1", usd=500)
    result = await built(tmp_path, rule).run("Go", model=ScriptedModel(refund, refund))
    assert (result.status, result.turns) == ("suspended", 2)


@pytest.mark.parametrize("rule", ["refnd after refund", "refund after refnd", "refund after refund:cal"])
@pytest.mark.filterwarnings("ignore")
def test_a_near_miss_in_stoic_toml_is_an_error(tmp_path, rule):
    with pytest.raises(UsageError, match="Did you mean 'refund"):
        built(tmp_path, rule)


def test_the_word_inside_brackets_is_warned_of():
    with pytest.warns(UserWarning, match="write after outside the brackets"):
        Desk().agent(Governance(deny=["send_email(eve* after fetch)"]))
