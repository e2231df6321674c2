"""A goal with pending="keep" leaves the waiting calls waiting."""

import asyncio
import time

import pytest

from stoic import Agent, Limits, Signal, UsageError, tool
from stoic.governance import Governance
from stoic.kernel.errors import NotPending
from stoic.providers import Reply
from stoic.runtime import snapshots
from stoic.runtime.log import read_state
from stoic.runtime.views import audit_of
from stoic.testing import call
from stoic.tools import ask_user
from tests.support.agents import Stall, add, results, scripted
from tests.support.vendors import server

stand_ins, vendors = server.stand_ins, server.vendors

REFUND = call("refund", usd=500)


class Desk:
    """An agent whose refund needs approval."""

    def __init__(self, *script, tools=(), **options):
        self.paid = []

        def refund(usd: int):
            self.paid.append(usd)
            return f"Refunded {usd}."

        options = {"governance": Governance(ask=["refund"])} | options
        self.agent = scripted(*script, tools=[refund, *tools], **options)

    async def park(self):
        (self.waiting,) = (await self.agent.run("Refund me.", session="s")).pending
        return self.agent

    def keep(self, goal="Any news?", **options):
        return self.agent.run(goal, session="s", pending="keep", **options)


def echo(request):
    return request.messages[-1].text


async def test_the_call_waits_on_under_its_id_and_the_model_is_told():
    desk = Desk(REFUND, "Not yet.", "Still not.")
    agent = await desk.park()
    for text in ("Not yet.", "Still not."):
        result = await desk.keep()
        assert (result.status, result.text, result.pending) == ("suspended", text, [desk.waiting])
    assert "waits for a person's approval" in results(result)[0]
    assert [each.role for each in result.messages][:5] == ["user", "assistant", "tool", "user", "assistant"]
    info = await agent.store.info("s")
    assert (info.status, info.waits_for) == ("suspended", "person")
    assert await agent.pending("s") == [desk.waiting]
    assert (await agent.wake("s")).text == "Still not."
    state = await read_state(agent.store, "s")
    assert snapshots.decode(snapshots.encode(state)) == state


async def test_a_decision_between_runs_is_acted_on_by_wake():
    desk = Desk(REFUND, "Not yet.", echo)
    agent = await desk.park()
    await desk.keep()
    await agent.approve("s", desk.waiting.id, arguments={"usd": 50}, by="ann")
    result = await agent.wake("s")
    assert (result.status, result.pending, desk.paid) == ("completed", [], [50])
    assert "Refunded 50." in result.text
    assert [row.verdict for row in await audit_of(agent.store, "s")] == ["ask", "approve", "allow"]


async def test_a_denial_is_heard():
    desk = Desk(REFUND, "Not yet.", echo)
    agent = await desk.park()
    await desk.keep()
    await agent.deny("s", desk.waiting.id, "Too much.")
    assert "denied: Too much." in (await agent.wake("s")).text
    assert not desk.paid


@pytest.mark.parametrize("earlier_goals", [0, 1])
async def test_a_decision_just_before_a_goal_is_heard_in_its_first_request(earlier_goals):
    desk = Desk(REFUND, *["Not yet."] * earlier_goals, echo)
    agent = await desk.park()
    for _ in range(earlier_goals):
        await desk.keep()
    await agent.approve("s", desk.waiting.id)
    result = await desk.keep()
    assert (result.status, result.turns, desk.paid) == ("completed", 1, [500])
    assert "Refunded 500." in result.text


async def test_a_decision_during_a_later_run_is_heard_in_it():
    async def meanwhile(request):
        await desk.agent.approve("s", desk.waiting.id)
        return "Not yet."

    desk = Desk(REFUND, meanwhile, echo)
    await desk.park()
    result = await desk.keep()
    assert (result.status, desk.paid) == ("completed", [500])
    assert "Refunded 500." in result.text


@pytest.mark.parametrize("is_approved", [False, True])
async def test_a_later_goal_without_keep_declines_it_unless_it_was_approved(is_approved):
    desk = Desk(REFUND, "Not yet.", "Fine.")
    agent = await desk.park()
    await desk.keep()
    if is_approved:
        await agent.approve("s", desk.waiting.id)
    result = await agent.run("Never mind.", session="s")
    assert (result.status, result.pending, desk.paid) == ("completed", [], [500] * is_approved)
    assert ("Refunded 500." if is_approved else "did not run") in result.messages[-3].text
    with pytest.raises(NotPending):
        await agent.approve("s", desk.waiting.id)


async def test_an_interrupt_ends_it():
    desk = Desk(REFUND, "Not yet.")
    agent = await desk.park()
    await desk.keep()
    await agent.interrupt("s")
    assert await agent.pending("s") == []
    assert ((await agent.wake("s")).status, desk.paid) == ("user_abort", [])


@pytest.mark.parametrize("status", ["refused", "max_turns", "timeout"])
async def test_it_outlasts_a_run_that_ends_badly(status):
    line, limits = {
        "refused": (Reply("No.", stop="refusal"), None),
        "max_turns": (call("add", x=1, y=2), Limits(turns=1)),
        "timeout": (Stall(), Limits(seconds=0.2)),
    }[status]
    desk = Desk(REFUND, line, "It is paid.", tools=[add])
    agent = await desk.park()
    result = await desk.keep(limits=limits)
    assert (result.status, result.pending) == (status, [desk.waiting])
    assert (await agent.store.info("s")).status == "suspended"
    await agent.approve("s", desk.waiting.id)
    assert ((await agent.wake("s")).status, desk.paid) == (status, [500])
    assert "Refunded 500." in (await desk.keep()).messages[-3].text


async def test_a_run_that_ends_badly_just_after_an_approval_is_due_a_wake():
    async def refuse(request):
        await desk.agent.approve("s", desk.waiting.id)
        await asyncio.sleep(0.1)
        return Reply("No.", stop="refusal")

    desk = Desk(REFUND, refuse)
    agent = await desk.park()
    assert (await desk.keep()).status == "refused"
    assert [each.id for each in await agent.store.due("suspended", ["agent"], time.time(), 9)] == ["s"]
    assert ((await agent.wake("s")).wake_at, desk.paid) == (None, [500])


async def test_a_denial_while_a_run_stops_closes_it(monkeypatch):
    desk = Desk(REFUND, Reply("No.", stop="refusal"))
    agent = await desk.park()
    sessions = agent.store.sessions

    async def slowly(**where):
        is_stopping = where.get("parent") and (await read_state(agent.store, "s")).run.stopping
        if is_stopping and await agent.pending("s"):
            await agent.deny("s", desk.waiting.id)
            await asyncio.sleep(0.1)
        return await sessions(**where)

    monkeypatch.setattr(agent.store, "sessions", slowly)
    result = await desk.keep()
    assert (result.status, (await agent.store.info("s")).status) == ("refused", "refused")


async def test_a_sub_agents_call_and_question_are_kept():
    desk = Desk([REFUND, call("ask_user", question="Which card?")], echo, tools=[ask_user], name="billing")
    lead = scripted(call("billing", goal="Refund."), "Not yet.", echo, tools=[desk.agent.as_tool()])
    waiting = (await lead.run("Go", session="s")).pending
    assert (await lead.run("Any news?", session="s", pending="keep")).pending == waiting
    approval, question = waiting
    await lead.approve("s", approval.id)
    assert ((await lead.wake("s")).pending, desk.paid) == ([question], [500])
    await lead.answer("s", question.id, "The blue one.")
    result = await lead.wake("s")
    assert result.status == "completed"
    assert "The blue one." in result.text


async def test_a_call_that_stood_behind_it_is_closed():
    desk = Desk([REFUND, call("add", x=1, y=2)], "Not yet.", tools=[tool(add, sequential=True)])
    await desk.park()
    assert "a new message came first" in results(await desk.keep())[1]


async def test_a_typed_answer_is_given_beside_it_and_asked_for_again():
    answers = [call("return_result", result=each) for each in (0, 500)]
    desk = Desk(REFUND, *answers, output=int)
    agent = await desk.park()
    result = await desk.keep()
    assert (result.status, result.output) == ("suspended", 0)
    await agent.approve("s", desk.waiting.id)
    assert (await agent.wake("s")).output == 500


async def test_an_urgent_signal_does_not_cut_it_short():
    stall = Stall()
    desk = Desk(call("stall"), "Not yet.", "Done.", tools=[stall.tool], governance=Governance(ask=["stall"]))
    agent = await desk.park()
    await desk.keep()
    await agent.approve("s", desk.waiting.id)
    woken = asyncio.create_task(agent.wake("s"))
    await stall.started.wait()
    await agent.signal("s", Signal("alert", priority=10))
    await asyncio.sleep(0.1)
    stall.go_on.set()
    assert any("Went on." in each.text for each in (await woken).messages)


async def test_it_runs_under_its_own_agent_after_a_handoff():
    tech = scripted("Restart it.", echo, name="tech", governance=Governance(deny=["*"]))
    desk = Desk(REFUND, call("transfer_to_tech"), handoffs=[tech], name="billing")
    agent = await desk.park()
    result = await desk.keep("My router is down.")
    assert (result.agent, result.pending) == ("tech", [desk.waiting])
    await agent.approve("s", desk.waiting.id, arguments={"usd": 5})
    result = await agent.wake("s")
    assert (result.agent, result.status, desk.paid) == ("tech", "completed", [5])
    assert "Refunded 5." in result.text


async def test_a_kept_handoff_runs_once_its_giver_has_the_conversation_again():
    boss, tech = scripted("Boss here.", name="boss"), scripted(call("transfer_to_desk"), name="tech")
    script = call("transfer_to_boss"), call("transfer_to_tech"), "Still waiting."
    rules = Governance(ask=["transfer_to_boss"])
    desk = scripted(*script, name="desk", handoffs=[boss, tech], governance=rules)
    tech.handoffs.append(desk)
    (waiting,) = (await desk.run("Get me the boss.", session="s")).pending
    assert (await desk.run("My router is down.", session="s", pending="keep")).agent == "desk"
    await desk.approve("s", waiting.id)
    result = await desk.wake("s")
    assert (result.agent, result.text) == ("boss", "Boss here.")


async def test_a_fork_leaves_it_with_the_original():
    desk = Desk(REFUND, "Not yet.", echo)
    agent = await desk.park()
    await desk.keep()
    copy = await agent.fork("s")
    assert await agent.pending(copy) == []
    assert "stayed with the original" in (await agent.wake(copy)).text
    assert await agent.pending("s") == [desk.waiting]


async def test_a_conversation_takes_it():
    desk = Desk(REFUND, "Not yet.")
    chat = desk.agent.conversation("ann")
    waiting = (await chat.complete("Refund me.")).pending
    result = await chat.complete("Any news?", pending="keep")
    assert (result.text, result.pending) == ("Not yet.", waiting)


async def test_with_nothing_waiting_it_changes_nothing_and_a_wrong_word_is_refused():
    agent = scripted("Hello.")
    assert (await agent.run("Hi", pending="keep")).status == "completed"
    with pytest.raises(UsageError, match='takes "keep" or "decline"'):
        await agent.run("Hi", pending="hold")


@pytest.mark.parametrize(
    "model",
    [
        "openai",
        "groq",
        "anthropic",
        "google",
        "gemini",
        "bedrock",
        "mistral",
        "ollama:qwen3.5",
    ],
)
async def test_every_wire_takes_the_requests(model, vendors):
    vendors.script([call("add", x=1, y=2), call("stall")], "Not yet.", "It is 3.", "Both are done.")
    stall, settings = Stall(background=True), {"thinking": "high"}
    options = {"tools": [add, stall.tool], "governance": Governance(ask=["add", "stall"])}
    async with Agent(model, settings=settings, store=":memory:", **options) as agent:
        slow, quick = (await agent.run("Go", session="s")).pending
        await agent.run("Any news?", session="s", pending="keep")
        stall.go_on.set()
        for each in (quick, slow):
            await agent.approve("s", each.id)
            result = await agent.wake("s")
    assert (result.status, result.text) == ("completed", "Both are done.")
    assert "Went on." in str(vendors.requests[-1].turns)


async def test_a_kept_question_about_an_outcome_outlasts_a_timeout():
    stall = Stall(reconcile="ask")
    agent = scripted(call("stall"), Stall(), tools=[stall.tool])
    await stall.crash(agent.run("Go", session="s"))
    (pending,) = (await agent.wake("s")).pending
    result = await agent.run("Any news?", session="s", pending="keep", limits=Limits(seconds=0.2))
    assert (pending.kind, result.status, result.pending) == ("outcome", "timeout", [pending])
