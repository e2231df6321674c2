"""Handoffs, started runs, kept and background calls, tool search and ending tools, where they meet."""

import asyncio
import warnings
from dataclasses import dataclass

import pytest

from stoic import Blocked, Flow, Limits, Signal, TextDelta, tool, workflow
from stoic.governance import Governance
from stoic.providers import Reply
from stoic.testing import call
from stoic.tools import LocalToolset
from tests.agent.test_handoffs import TO_BILLING, billing_that, refund, seen, triage_that
from tests.support.agents import Stall, scripted

ASK, REFUND = Governance(ask=["refund"]), call("refund", usd=5)


@dataclass
class Total:
    usd: int


class Polite:
    def check_output(self, text):
        return text


class Canned:
    def before_model(self, request):
        return Reply("Hello there.")


class NoCards:
    async def check_input(self, text):
        if "stolen" in text:
            raise Blocked("No.")
        return text.replace("4242", "****")


@tool(ends_run=True)
def greet():
    return "Hello there."


@pytest.mark.parametrize(
    ("line", "options"),
    [("Hello there.", {"guardrails": [Polite()]}), ("", {"hooks": [Canned()]}), (call("greet"), {})],
)
async def test_a_handle_gives_a_reply_that_was_not_streamed_once(line, options):
    agent = scripted(stall := Stall(), then=line, tools=[greet], **options)
    if not options.get("hooks"):
        await agent.start("First.", session="c")
        await stall.started.wait()
    run = await agent.start("Hi.", session="c")
    asyncio.get_running_loop().call_later(0.05, stall.go_on.set)  # By then the reader is waiting.
    assert [each.text async for each in run.events() if isinstance(each, TextDelta)] == ["Hello there."]


async def test_a_handle_types_an_answer_that_stands_beside_a_kept_call():
    answer = call("return_result", result={"usd": 5})
    agent = scripted(REFUND, answer, tools=[refund], governance=ASK, output=Total)
    await agent.run("Refund me.", session="c")
    result = await (await agent.start("How much?", session="c")).result()
    assert (result.status, result.output) == ("suspended", Total(5))


async def test_stopping_a_later_run_leaves_the_kept_call_waiting():
    agent = scripted(REFUND, stall := Stall(), then="Done.", tools=[refund], governance=ASK)
    (pending,) = (await agent.run("Refund me.", session="c")).pending
    news = await agent.start("Any news?", session="c")
    await stall.started.wait()
    await news.interrupt()
    assert (await news.result()).status == "user_abort"
    assert await agent.pending("c") == [pending]
    await agent.approve("c", pending.id)
    result = await (await agent.start("And now?", session="c")).result()
    assert result.status == "completed" and "Refunded 5." in seen(agent)


async def test_stopping_the_run_that_made_a_call_declines_it():
    agent = scripted(REFUND, tools=[refund], governance=ASK)
    run = await agent.start("Refund me.", session="c")
    assert (await run.result()).pending
    await run.interrupt()
    assert (await run.result()).status == "user_abort" and await agent.pending("c") == []


async def test_a_signal_from_before_a_handoff_passes_the_receivers_guardrails():
    billing = billing_that(then="Billing here.", guardrails=[NoCards()])
    triage = triage_that(TO_BILLING, to=billing, governance=Governance(ask=["transfer_to_billing"]))
    (pending,) = (await triage.run("Hello.", session="c")).pending
    await triage.signal("c", Signal("card", "4242"))
    await triage.signal("c", Signal("note", "It is stolen."))
    await triage.approve("c", pending.id)
    assert (await triage.wake("c")).status == "completed"
    assert billing.model.requests[0].messages[-1].text == '[Signal: card] "****"\n(A signal was removed.)'


@pytest.mark.parametrize("keeps_results", [False, True])
async def test_a_filter_knows_a_background_result_for_a_result(keeps_results):
    @tool(background=True)
    async def card():
        return "4242"

    def keep(messages):
        return messages[:-2] if keeps_results else [each for each in messages if each.role == "user"]

    billing = billing_that(then="Billing here.")
    triage = triage_that(
        call("card"), call("wait_for_background_calls"), TO_BILLING, to=billing, tools=[card]
    )
    triage.handoffs = [billing.as_handoff(filter=keep)]
    await triage.run("Hello.")
    late = [each.role for each in billing.model.requests[0].messages if each.text.endswith("4242")]
    assert late == (["user"] if keeps_results else [])


async def test_a_receivers_search_leaves_a_kept_call_its_tool():
    widgets = [tool(lambda: "", name=f"widget_{n}", description="A gizmo.") for n in range(6)]
    billing = billing_that(
        call("search_tools", query="gizmo"),
        then="Billing here.",
        tools=[LocalToolset(widgets, search_above=1)],
    )
    tools = [LocalToolset([refund, *widgets], search_above=1)]
    script = call("search_tools", query="refund"), REFUND, TO_BILLING
    triage = triage_that(*script, to=billing, tools=tools, governance=ASK)
    (pending,) = (await triage.run("Refund me.", session="c")).pending
    await triage.run("And my bill?", session="c", pending="keep")
    await triage.approve("c", pending.id)
    assert (await triage.wake("c")).status == "completed" and "Refunded 5." in seen(billing)


async def test_a_sub_agents_answer_can_end_the_run():
    clerk = scripted(call("return_result", result={"usd": 5}), name="clerk", output=Total)
    lead = scripted(call("clerk", goal="Add it up."), tools=[clerk.as_tool(ends_run=True)], output=Total)
    assert (await lead.run("How much?")).output == Total(5)


@pytest.mark.parametrize(("option", "text"), [("ends_run", "Paid 5."), ("background", "Done.")])
async def test_a_workflow_takes_the_options_of_a_sub_agent(option, text):
    @workflow(store=":memory:", governance=ASK)
    async def pay(flow: Flow, usd: int) -> str:
        await flow.step(refund, usd)
        return f"Paid {usd}."

    offered = pay.as_tool(enabled=lambda deps: deps == "staff", **{option: True})
    agent = scripted(call("pay", usd=5), then="Done.", tools=[offered])
    (pending,) = (await agent.run("Pay.", session="c", deps="staff")).pending
    await agent.approve("c", pending.id)
    result = await agent.wake("c", deps="staff")
    assert (result.status, result.text) == ("completed", text) and "Paid 5." in str(result.messages)
    await agent.run("Pay.", deps="guest")
    assert not agent.model.requests[-1].tools


def test_a_receivers_limit_that_will_not_hold_is_warned_about():
    billing = scripted(name="billing", limits=Limits(usd=1, turns=100, context=4000))
    with pytest.warns(UserWarning, match="usd=1 of billing does not hold") as caught:
        scripted(name="triage", handoffs=[billing])
    assert len(caught) == 1
    with warnings.catch_warnings(action="error"):
        scripted(name="triage", handoffs=[billing], limits=Limits(usd=1))
