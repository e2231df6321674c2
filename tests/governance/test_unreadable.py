import pytest

from stoic import UsageError
from stoic.governance import Governance, Permissions
from stoic.testing import call
from stoic.tools import Workspace
from tests.support.agents import results, scripted

SUM = "echo $((1+2))"


def agent_for(line, folder, *first, **rules):
    rules = Governance(**{"deny": ["shell(rm *)"], "unreadable": "ask"} | rules)
    calls = [call("shell", command=each) for each in (*first, line)]
    return scripted(*calls, "Done.", tools=[Workspace(folder).shell], governance=rules)


@pytest.mark.parametrize(
    "rules",
    [{}, {"allow": ["shell"], "default": "deny"}, {"default": "ask"}, {"confirm": ["shell"]}],
    ids=["alone", "allowed", "asking", "confirmed"],
)
async def test_a_line_that_cannot_be_read_is_asked_about_and_then_runs(tmp_path, rules):
    agent = agent_for(SUM, tmp_path, **rules)
    [waiting] = (await agent.run("Go", session="s")).pending
    assert waiting.reason == "it cannot be checked against the rule shell(rm *), as it has arithmetic."
    assert not waiting.is_confirm
    await agent.approve("s", waiting.id)
    assert results(await agent.wake("s")) == ["3\n"]


@pytest.mark.parametrize("line, status", [(SUM, "suspended"), ("rm x$((1+2))", "completed")])
async def test_it_holds_for_a_rule_with_after_too(tmp_path, line, status):
    result = await agent_for(line, tmp_path, "ls", deny=["shell(rm *) after shell(ls *)"]).run("Go")
    assert result.status == status
    assert result.pending or "denied" in results(result)[1]


@pytest.mark.parametrize(
    "line, rules",
    [
        (SUM, {"unreadable": "deny"}),
        (SUM, {"deny": ["shell(rm *)", "shell"]}),
        (SUM, {"deny": ["shell(rm *)", lambda call: True]}),
        (SUM, {"deny": ["shell(command!=git *)"]}),
        (SUM, {"default": "deny"}),
        (SUM, {"permissions": Permissions()}),
        (SUM, {"veto": ["shell"]}),
        ("rm x", {}),
        ("rm x$((1+2))", {}),
        (f"{SUM} && env /bin/'rm' x", {}),
        ("case a in a) rm x;; esac", {}),
    ],
)
async def test_what_is_denied_for_another_reason_stays_denied(tmp_path, line, rules):
    result = await agent_for(line, tmp_path, **rules).run("Go")
    assert result.status == "completed" and "denied" in results(result)[0]


def test_an_unreadable_line_cannot_be_allowed():
    with pytest.raises(UsageError, match='unreadable= takes "deny" or "ask"'):
        Governance(unreadable="allow")
