"""A handoff is a gated call, after which the receiver has the session."""

import asyncio
import warnings
from dataclasses import dataclass

import pytest

from stoic import (
    Agent,
    Blocked,
    Done,
    Limits,
    Message,
    Signal,
    Speaker,
    TextDelta,
    ToolContext,
    UsageError,
    tool,
)
from stoic.governance import Governance
from stoic.kernel.messages import Native
from stoic.providers import Reply
from stoic.testing import ScriptedModel, call
from tests.support.agents import add, results, scripted

TO_BILLING, TO_TRIAGE = call("transfer_to_billing"), call("transfer_to_triage")


def refund(usd: int) -> str:
    return f"Refunded {usd}."


def billing_that(*script, **options):
    return scripted(*script, **{"name": "billing", "instructions": "Bill.", "tools": [refund], **options})


def triage_that(*script, to, **options):
    return scripted(*script, **{"name": "triage", "instructions": "Route.", "handoffs": [to], **options})


def offered(request):
    return [each.name for each in request.tools]


def seen(agent):
    return "\n".join(each.system + "\n".join(m.text for m in each.messages) for each in agent.model.requests)


class Mask:
    def check_input(self, text):
        if "forbidden" in text:
            raise Blocked("Not here.")
        return text.replace("4242", "****")


async def test_the_receiver_goes_on_with_its_own_parts_and_takes_the_next_goal():
    billing = billing_that(
        call("refund", usd=5),
        "Done.",
        "Welcome.",
        settings={"temperature": 0},
        initial_memory=["VAT is 20%."],
    )
    triage = triage_that("Hi.", TO_BILLING, to=billing, tools=[add], settings={"top_p": 1})
    assert (await triage.run("Hello.", session="c")).agent == "triage"
    result = await triage.run("I was charged twice.", session="c")
    assert (result.status, result.text, result.agent, result.turns) == ("completed", "Done.", "billing", 3)
    assert offered(triage.model.requests[0]) == ["add", "transfer_to_billing"]
    first = billing.model.requests[0]
    assert (offered(first), first.settings) == (["refund"], {"temperature": 0})
    assert first.system == "Bill.\n\nWhat you already know:\n- VAT is 20%."
    assert [each.text for each in first.messages[:3]] == ["Hello.", "Hi.", "I was charged twice."]

    later = await triage.run("Thanks.", session="c")
    assert (later.text, later.agent) == ("Welcome.", "billing")
    assert billing.model.requests[-1].system == first.system
    assert (await triage.wake("c")).agent == "billing"
    assert not await billing.store.sessions()  # The session stays in the first agent's store.


async def test_a_cycle_comes_back_and_the_runs_limits_end_a_ping_pong():
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        rules = Governance(deny=["transfer_to_triage"])
        billing_that(governance=rules).handoffs.append(scripted(name="triage"))
    billing = billing_that(then=TO_TRIAGE, limits=Limits(turns=100))
    triage = triage_that(then=TO_BILLING, to=billing, limits=Limits(turns=7))
    billing.handoffs.append(triage)
    result = await triage.run("Go.")
    assert (result.status, result.turns, result.agent) == ("max_turns", 7, "billing")
    assert [each.system for each in triage.model.requests] == ["Route."] * 4
    assert (await triage.run("Go.", limits=Limits(turns=None, tokens=500))).status == "token_budget"
    await triage.aclose()


async def test_a_denied_handoff_leaves_the_giver_speaking(caplog):
    billing = billing_that()
    triage = triage_that(TO_BILLING, "No.", to=billing, governance=Governance(deny=["transfer_to_billing"]))
    result = await triage.run("Go.")
    assert (result.agent, billing.model.requests, caplog.text) == ("triage", [], "")
    assert "denied" in results(result)[0]


@pytest.mark.parametrize("then", ["wake", "goal"])
async def test_an_approved_handoff_takes_place(then):
    billing = billing_that("Billing here.")
    handoff = billing.as_handoff(filter=lambda messages: messages[1:])
    triage = triage_that(TO_BILLING, to=handoff, governance=Governance(ask=["transfer_to_*"]))
    waiting = await triage.run("Secret.", session="c")
    assert (waiting.status, waiting.agent) == ("suspended", "triage")
    await triage.approve("c", waiting.pending[0].id)
    result = await (triage.wake("c") if then == "wake" else triage.run("Well?", session="c"))
    assert (result.text, result.agent, billing.model.requests[0].system) == (
        "Billing here.",
        "billing",
        "Bill.",
    )
    assert "Secret" not in seen(billing)


async def test_rules_and_hooks_are_the_receivers_and_an_edit_is_checked_by_its_tool():
    class Note:
        def __init__(self):
            self.heard = []

        def before_tool(self, call):
            self.heard.append(call.name)

        def on_stop(self, result):
            self.heard.append(result.status)

    @tool(name="refund")
    def other_refund(order: str):
        raise AssertionError

    ours, theirs = Note(), Note()
    billing = billing_that(
        call("refund", usd=9), "Done.", governance=Governance(ask=["refund"]), hooks=[theirs]
    )
    rules = Governance(deny=["refund"])
    triage = triage_that(TO_BILLING, to=billing, tools=[other_refund], governance=rules, hooks=[ours])
    (pending,) = (await triage.run("Go.", session="c")).pending
    with pytest.raises(UsageError, match="usd"):
        await triage.approve("c", pending.id, arguments={"order": "A"})
    await triage.approve("c", pending.id, arguments={"usd": 3})
    assert results(await triage.wake("c"))[-1].startswith("Refunded 3.")
    assert ours.heard == ["transfer_to_billing"]
    assert theirs.heard == ["refund", "suspended", "refund", "completed"]


async def test_the_other_calls_of_the_turn_are_the_givers():
    billing = billing_that("Done.", tools=[add, refund])
    turn = [TO_BILLING, call("refund", usd=1), call("add", x=1, y=2)]
    triage = triage_that(turn, to=billing, tools=[add], governance=Governance(ask=["add"]))
    waiting = await triage.run("Go.", session="c")
    assert [each.name for each in waiting.pending] == ["add"] and not billing.model.requests
    await triage.approve("c", waiting.pending[0].id)
    result = await triage.wake("c")
    assert result.agent == "billing" and results(result)[2] == "3"
    assert results(result)[1].startswith("Unknown tool")


@pytest.mark.parametrize(
    ("rules", "speaker"),
    [({"ask": ["transfer_to_tech"]}, "billing"), ({"deny": ["transfer_to_billing"]}, "tech")],
)
async def test_of_two_handoffs_in_a_turn_the_first_that_passes_stands(rules, speaker):
    team = [billing_that("billing"), scripted("tech", name="tech")]
    triage = scripted([TO_BILLING, call("transfer_to_tech")], handoffs=team, governance=Governance(**rules))
    result = await triage.run("Go.")
    assert result.text == result.agent == speaker
    assert sum(each.is_error for each in result.messages) == 1


@dataclass
class Ticket:
    usd: int


@pytest.mark.parametrize(
    ("givers", "receivers", "answer", "output"),
    [
        (Ticket, None, {"usd": 5}, Ticket(5)),
        (Ticket, str, {"usd": 5}, Ticket(5)),
        (None, Ticket, {"usd": 5}, Ticket(5)),
    ],
)
async def test_the_first_agents_type_holds_or_else_the_receivers(givers, receivers, answer, output):
    billing = billing_that("Prose.", then=call("return_result", result=answer), output=receivers)
    triage = triage_that(TO_BILLING, to=billing, output=givers)
    assert (await triage.run("Go.", session="c")).output == output
    assert (await triage.wake("c")).output == output
    assert (await triage.run("Again.", session="c")).output == output


async def test_a_receivers_type_goes_with_it_and_an_answer_excludes_a_handoff():
    billing = billing_that(TO_TRIAGE, output=int)
    triage = triage_that(TO_BILLING, "Prose.", to=billing)
    billing.handoffs.append(triage)
    assert (await triage.run("Go.")).text == "Prose."
    both = triage_that([TO_BILLING, call("return_result", result=1)], to=billing_that(), output=int)
    result = await both.run("Go.")
    assert (result.output, result.agent) == (1, "triage")


async def test_a_runs_own_model_and_deps_hold_for_the_whole_run():
    def whose(ctx: ToolContext) -> str:
        ctx.scratch.set("n", ctx.scratch.get("n", 0) + 1)
        return f"{ctx.deps} {ctx.scratch.get('n')}"

    billing = billing_that("Mine.", tools=[whose], instructions=lambda deps: f"Bill {deps}.")
    triage = triage_that(to=billing, tools=[whose])
    model = ScriptedModel([call("whose"), TO_BILLING], call("whose"), "Done.", name="other")
    result = await triage.run("Go.", session="c", model=model, deps="Ann")
    assert (results(result)[::2], model.requests[-1].system) == (["Ann 1", "Ann 2"], "Bill Ann.")
    assert (await triage.run("More.", session="c")).text == "Mine."


async def test_the_receivers_guardrails_see_what_it_is_handed_and_all_that_follows():
    class Shout:
        def check_output(self, text):
            return text.upper()

    billing = billing_that(then="fine.", guardrails=[Mask(), Shout()])
    triage = triage_that(then=TO_BILLING, to=billing)
    events = [each async for each in triage.stream("Card 4242.", session="c")]
    assert [each.text for each in events if isinstance(each, TextDelta)] == ["FINE."]
    await triage.signal("c", Signal("card", "4242"))
    await triage.run("Yes, 4242.", session="c")
    refused = await triage.run("forbidden", session="c")
    assert (refused.status, refused.agent) == ("blocked", "billing")
    handed = await triage.run("forbidden", session="d")
    assert (handed.status, handed.error) == ("blocked", "Not here.")
    assert (await triage.run("Sorry.", session="d")).text == "FINE."
    assert "4242" not in seen(billing) and "forbidden" not in seen(billing)


@pytest.mark.parametrize(
    "keep",
    [
        lambda messages: [],
        lambda messages: messages[-1:],
        lambda messages: messages[1:-1],
        lambda messages: [each for each in messages[1:] if not each.calls and each.role != "tool"],
    ],
)
async def test_whatever_a_filter_keeps_makes_a_well_formed_request(keep):
    billing = billing_that("Done.")
    triage = triage_that(
        "Hi.", [TO_BILLING, call("add", x=1, y=1)], to=billing.as_handoff(filter=keep), tools=[add]
    )
    await triage.run("Secret.", session="c")
    assert (await triage.run("Go.", session="c")).text == "Done."
    assert "Secret" not in seen(billing) and billing.model.requests[0].messages[-1].role != "assistant"


async def test_what_a_filter_left_out_comes_back_by_no_other_way():
    def page() -> str:
        return "Words. " * 5000

    async def anonymous(messages):
        return [Message("user", "A customer wants a refund.")]

    reads = [call("read_history", query="Secre"), *(call("read_history", handle=n) for n in range(1, 9))]
    lines = iter([call("page"), reads, *[["I read on. " * 60, call("page")]] * 6])
    billing = billing_that(
        then=lambda request: next(lines, "Done.") if request.tools else "A summary.", tools=[page]
    )
    billing.limits = Limits(context=2000)
    triage = triage_that(["Secret too.", TO_BILLING], to=billing.as_handoff(filter=anonymous))
    assert (await triage.run("Secret.")).text == "Done."
    assert "compacted" in seen(billing) and "Nothing matches" in seen(billing)
    assert "Secret" not in seen(billing)


@pytest.mark.parametrize("keep", [lambda messages: 1 / 0, lambda messages: None])
async def test_a_filter_that_fails_ends_the_run_and_a_wake_tries_it_again(keep):
    billing = billing_that("Done.")
    triage = triage_that(TO_BILLING, to=billing.as_handoff(filter=keep))
    with pytest.raises(Exception, match="The filter of the handoff to billing"):
        await triage.run("Go.", session="c")
    assert not billing.model.requests
    triage.handoffs = [billing]
    assert (await triage.wake("c")).text == "Done."


async def test_the_givers_reasoning_is_not_handed_over():
    signed = Reply("", [TO_BILLING], "Private.", native=Native("scripted", {"signature": "x"}))
    billing = billing_that("Done.")
    await triage_that(signed, to=billing).run("Go.")
    assert not any(each.thinking or each.native for each in billing.model.requests[0].messages)


@pytest.mark.parametrize("handoffs", [[], [scripted(name="accounts", tools=[refund])]])
async def test_a_receiver_that_a_deploy_removed_is_an_error(handoffs):
    billing = billing_that(call("refund", usd=9), "Done.", governance=Governance(ask=["refund"]))
    triage = triage_that(TO_BILLING, to=billing)
    await triage.approve("c", (await triage.run("Go.", session="c")).pending[0].id)
    deployed = scripted(name="triage", tools=[refund], handoffs=handoffs, store=triage.store)
    for attempt in (deployed.wake("c"), deployed.run("Hello?", session="c"), deployed.fork("c")):
        with pytest.raises(UsageError, match="handed to the agent 'billing'"):
            await attempt
    assert results(await triage.wake("c"))[-1] == "Refunded 9."
    assert (await deployed.wake("c")).text == "Done."


async def test_only_a_stream_that_asks_is_told_who_speaks():
    triage = triage_that(then=["Over.", TO_BILLING], to=billing_that(then="Here."))
    assert not [each async for each in triage.stream("Go.") if isinstance(each, Speaker)]
    events = [each async for each in triage.stream("Go.", session="c", speakers=True)]
    assert [each for each in events if isinstance(each, Speaker | TextDelta)] == [
        *(Speaker("triage"), TextDelta("Over.")),
        *(Speaker("billing", "triage"), TextDelta("Here.")),
    ]
    assert isinstance(events[-1], Done) and events[-1].result.agent == "billing"
    assert await anext(triage.stream("More.", session="c", speakers=True)) == Speaker("billing")


async def test_an_interrupt_reaches_the_receiver():
    async def interrupted(request):
        await triage.interrupt("c")
        await asyncio.Event().wait()

    triage = triage_that(TO_BILLING, to=billing_that(interrupted))
    assert (await triage.run("Go.", session="c")).status == "user_abort"


def test_a_mistake_in_handoffs_fails_where_it_is_made():
    billing = billing_that()
    for handoffs, message in [
        (billing, "takes a list"),
        (["billing"], "takes agents"),
        ([billing, billing_that()], "Two handoffs"),
        ([scripted()], "own name="),
    ]:
        with pytest.raises(UsageError, match=message):
            Agent(ScriptedModel(), handoffs=handoffs, store=":memory:")
    with pytest.raises(UsageError, match="filter="):
        billing.as_handoff(filter="last")
