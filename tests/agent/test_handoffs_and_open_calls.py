"""A call that is still open at a handoff goes on under the tools and rules of the agent that made it."""

import asyncio

import pytest

from stoic import Blocked, Signal, UsageError, tool
from stoic.doctor.waiting import unfit_calls
from stoic.governance import Governance
from stoic.testing import call
from tests.agent.test_handoffs import TO_BILLING, TO_TRIAGE, billing_that, refund, seen, triage_that
from tests.support.agents import Stall, add, scripted

ASK, DENY, REFUND = Governance(ask=["refund"]), Governance(deny=["refund"]), call("refund", usd=5)


@tool(name="refund")
def not_its_refund(order: str):
    return "The wrong tool ran."


class Stamp:
    def __init__(self, name):
        self.name = name

    def after_tool(self, call, result):
        return f"{result.content} Seen by {self.name}."


def kept_refund(store=":memory:", **options):
    billing = billing_that(
        then="Billing here.", tools=[not_its_refund], governance=DENY, hooks=[Stamp("billing")]
    )
    options = {"tools": [refund], "governance": ASK, "hooks": [Stamp("triage")], "store": store, **options}
    return triage_that(REFUND, TO_BILLING, to=billing, **options), billing


async def test_a_kept_call_runs_under_its_own_agent():
    triage, billing = kept_refund()
    (pending,) = (await triage.run("Refund me.", session="c")).pending
    later = await triage.run("And my bill?", session="c", pending="keep")
    assert (later.agent, later.text, later.pending) == ("billing", "Billing here.", [pending])
    assert await unfit_calls(triage, triage.store) == []
    assert await unfit_calls(kept_refund(tools=[not_its_refund])[0], triage.store)
    with pytest.raises(UsageError, match="usd"):
        await triage.approve("c", pending.id, arguments={"order": "A"})
    await triage.approve("c", pending.id, arguments={"usd": 3})
    result = await triage.wake("c")
    assert (result.status, result.agent) == ("completed", "billing")
    assert "Refunded 3. Seen by triage." in seen(billing) and "Seen by billing" not in seen(billing)


async def test_a_kept_call_of_an_agent_that_a_deploy_removed_does_not_run():
    billing = billing_that(REFUND, TO_TRIAGE, governance=ASK)
    triage = triage_that(TO_BILLING, then="Triage here.", to=billing)
    billing.handoffs.append(triage)
    (pending,) = (await triage.run("Refund me.", session="c")).pending
    assert (await triage.run("Something else.", session="c", pending="keep")).agent == "triage"
    await triage.approve("c", pending.id)
    deployed = scripted(then="Deployed.", name="triage", tools=[refund], store=triage.store)
    assert "'billing'" in str(await unfit_calls(deployed, triage.store))
    with pytest.raises(UsageError, match="'billing'"):
        await deployed.wake("c")
    assert "Refunded 5." in [each.text.rpartition("\n")[2] for each in (await triage.wake("c")).messages]


async def test_a_kept_handoff_takes_place_once_it_is_approved():
    rules = Governance(ask=["transfer_to_billing"])
    triage = triage_that(TO_BILLING, "Not yet.", to=billing_that("Billing here."), governance=rules)
    (pending,) = (await triage.run("Go.", session="c")).pending
    assert (await triage.run("Any news?", session="c", pending="keep")).agent == "triage"
    await triage.approve("c", pending.id)
    result = await triage.wake("c")
    assert (result.text, result.agent) == ("Billing here.", "billing")


@pytest.mark.parametrize("news", ["Paid.", "Forbidden."])
async def test_a_signal_that_no_model_has_heard_skips_the_filter_but_not_the_guardrails(news):
    class Picky:
        def check_input(self, text):
            if "Forbidden" in text:
                raise Blocked("Not that.")
            return text

    stall, rules = Stall(), Governance(ask=["transfer_to_billing"])
    billing = billing_that("Billing here.", guardrails=[Picky()])
    triage = triage_that(TO_BILLING, stall, to=billing, governance=rules)
    triage.handoffs = [billing.as_handoff(filter=lambda messages: messages[:1])]
    (pending,) = (await triage.run("Go.", session="c")).pending
    await triage.signal("c", Signal("news", news))
    await stall.crash(triage.run("Any news?", session="c", pending="keep"))
    await triage.approve("c", pending.id)
    assert (await triage.wake("c")).agent == "billing"
    heard = '[Signal: news] "Paid."' if news == "Paid." else "(Removed.)"
    assert [each.text for each in billing.model.requests[0].messages][:2] == ["Go.", heard]


async def test_a_kept_handoff_that_is_approved_while_the_model_gives_a_typed_answer_takes_place():
    async def answer(request):
        await triage.approve("c", pending.id)
        await asyncio.sleep(0.05)
        return call("return_result", result=1)

    billing = billing_that(then=call("return_result", result=2))
    rules = Governance(ask=["transfer_to_billing"])
    triage = triage_that(TO_BILLING, then=answer, to=billing, governance=rules, output=int)
    (pending,) = (await triage.run("Go.", session="c")).pending
    result = await triage.run("Any news?", session="c", pending="keep")
    assert (result.output, result.agent) == (2, "billing")


@pytest.mark.parametrize("crashes", [False, True])
async def test_a_background_call_goes_on_under_its_own_agent(crashes):
    stall, asked = Stall(background=True, idempotent=True), Stall()

    async def answer(request):
        await asked()
        return call("return_result", result=1)

    billing = billing_that(
        then=answer, output=int, governance=Governance(default="deny"), hooks=[Stamp("billing")]
    )
    triage = triage_that([call("stall"), TO_BILLING], to=billing, tools=[stall.tool], hooks=[Stamp("triage")])
    run = triage.run("Go.", session="c")
    if crashes:
        await asked.crash(run)
        run = triage.wake("c")
    running = asyncio.ensure_future(run)
    await asyncio.wait([running, asyncio.ensure_future(asked.started.wait())], return_when="FIRST_COMPLETED")
    stall.go_on.set(), asked.go_on.set()
    result = await running
    assert (result.output, result.agent, stall.runs) == (1, "billing", 1 + crashes)
    assert "Went on. Seen by triage." in seen(billing)


async def test_model_hooks_are_the_speakers():
    class Narrow:
        def before_model(self, request):
            tools = [each for each in request.tools if each.name != "add"]
            return request.replace(system="Hooked.", tools=tools)

    billing = billing_that(call("add", x=1, y=2), "Done.", tools=[add])
    result = await triage_that(TO_BILLING, to=billing, tools=[add], hooks=[Narrow()]).run("Go.")
    assert result.messages[-2].text == "3" and "Hooked" not in seen(billing)
