"""What a person approved is what runs, whatever happens between the question and the wake."""

import asyncio
import json
import logging
from datetime import date
from typing import Annotated
from uuid import uuid4

import pytest
from pydantic import AfterValidator, BaseModel, Field, SecretStr

from stoic import Agent, ToolContext, UsageError, export_session, import_session, tool
from stoic.governance import Governance
from stoic.kernel.errors import NotPending
from stoic.runtime.views import audit_of
from stoic.storage import SQLiteStore
from stoic.testing import ScriptedModel, call
from stoic.tools import Tool
from tests.support.agents import results, scripted

ASK = Governance(ask=["refund"])
REFUND = call("refund", order="A1", usd="50")


class Shop:
    """One store, on which each agent stands for a deploy."""

    def __init__(self):
        self.store, self.ran = SQLiteStore(":memory:"), []

    def refund(self, default="USD", name="refund"):
        def refund(order: str, usd: float, currency: str = default):
            self.ran.append((order, usd, currency))
            return "refunded"

        return tool(refund, name=name)

    def agent(self, *script, tools=None, depth=0, **options):
        tools = [self.refund()] if tools is None else tools
        for level in range(depth):
            tools = [Agent(ScriptedModel(*script), name=f"h{level}", tools=tools, store=":memory:").as_tool()]
            script = [call(f"h{level}", goal="Go"), "Done."] if len(script) > 1 else script
        return Agent(ScriptedModel(*script), tools=tools, governance=ASK, store=self.store, **options)

    async def waiting(self, line=REFUND, **options):
        agent = self.agent(line, "Done.", **options)
        (pending,) = (await agent.run("Go", session="s")).pending
        return agent, pending

    async def statuses(self):
        return sorted(info.status for info in await self.store.sessions())


@pytest.fixture
async def shop():
    shop = Shop()
    async with shop.store:
        yield shop


DEPTHS = pytest.mark.parametrize("depth", [0, 1, 2])


@DEPTHS
async def test_converted_arguments_are_shown_logged_and_run(shop, depth):
    agent, pending = await shop.waiting(depth=depth)
    assert repr(pending.arguments) == "{'order': 'A1', 'usd': 50.0, 'currency': 'USD'}"
    await agent.approve("s", pending.id)
    assert (await shop.agent("Done.", tools=[shop.refund("EUR")], depth=depth).wake("s")).text == "Done."
    assert shop.ran == [("A1", 50.0, "USD")]
    rows = [row for row in await audit_of(shop.store, "s") if row.tool == "refund"]
    assert [row.arguments for row in rows] == [pending.arguments] * 3


async def test_a_call_that_waits_in_an_older_log_keeps_the_defaults_of_its_time(shop):
    _, pending = await shop.waiting()
    lines = [json.loads(line) async for line in export_session(shop.store, "s")]
    for event in (line["event"] for line in lines if "event" in line):
        event.pop("converted", None)
        if event.pop("is_converted", None):
            event["pending"][0]["arguments"] = {"order": "A1", "usd": "50"}
    await shop.store.delete("s")
    await import_session(shop.store, map(json.dumps, lines))
    later = shop.agent("Done.", tools=[shop.refund("EUR")])
    await later.approve("s", pending.id)
    await later.wake("s")
    assert shop.ran == [("A1", 50.0, "USD")]


async def test_what_an_edit_leaves_out_has_the_default_of_its_time(shop):
    agent, pending = await shop.waiting()
    await agent.approve("s", pending.id, arguments={"order": "A1", "usd": "5"})
    await shop.agent("Done.", tools=[shop.refund("EUR")]).wake("s")
    assert shop.ran == [("A1", 5.0, "USD")]


async def test_an_answered_call_keeps_its_defaults_too(shop):
    def deploy(default):
        def pay(ctx: ToolContext, currency: str = default):
            return f"{ctx.ask('How much?')} {currency}"

        return scripted(call("pay"), "Done.", tools=[pay], store=shop.store)

    (pending,) = (await deploy("USD").run("Go", session="s")).pending
    later = deploy("EUR")
    later.model = ScriptedModel("Done.")
    await later.answer("s", pending.id, 5)
    assert results(await later.wake("s")) == ["5 USD"]


class Change(BaseModel):
    note: str | None = None
    on: date
    key: str = Field(default_factory=lambda: uuid4().hex)


@pytest.mark.parametrize("edit", [None, {"label": "b"}])
async def test_nothing_is_converted_twice_or_replaced_by_how_it_is_shown(shop, edit):
    def refund(
        cents: Annotated[int, AfterValidator(lambda usd: usd * 100)],
        salted: Annotated[str, AfterValidator(lambda text: text + uuid4().hex)],
        pin: SecretStr,
        change: Change,
        label: str = "a",
        limit: int = None,  # noqa: RUF013
    ):
        shop.ran.append((cents, salted[:-32], pin.get_secret_value(), change, label, limit))

    line = call("refund", cents=5, salted="x", pin="1234", change={"on": "2030-01-31"})
    agent, pending = await shop.waiting(line, tools=[refund])
    assert pending.arguments["cents"] == 500
    await agent.approve("s", pending.id, arguments=edit and pending.arguments | edit)
    assert (await agent.wake("s")).status == "completed"
    ((cents, salted, pin, change, label, limit),) = shop.ran
    assert (cents, salted, pin, label, limit) == (500, "x", "1234", "b" if edit else "a", None)
    assert change.key == pending.arguments["change"]["key"]
    assert "note" not in change.model_fields_set


def renamed_argument(order: str, amount: float, currency: str = "USD"): ...
def lost_argument(order: str, usd: float): ...
def new_argument(order: str, usd: float, why: str, currency: str = "USD"): ...
def new_type(order: int, usd: float, currency: str = "USD"): ...


@DEPTHS
@pytest.mark.parametrize("changed", [None, renamed_argument, lost_argument, new_argument, new_type])
async def test_a_call_whose_tool_has_changed_waits_until_it_fits_again(shop, depth, changed):
    agent, pending = await shop.waiting(depth=depth)
    await agent.approve("s", pending.id)
    tools = [tool(changed, name="refund") if changed else shop.refund(name="refund_order")]
    for on_suspend in (None, lambda call: True):
        result = await shop.agent("Done.", tools=tools, depth=depth, on_suspend=on_suspend).wake("s")
        (stuck,) = result.pending
        assert (result.status, stuck.id, stuck.arguments) == ("suspended", pending.id, pending.arguments)
        assert ("no longer takes" if changed else "Did you mean 'refund_order'?") in stuck.reason
    assert (await agent.pending("s"), shop.ran) == ([stuck], [])
    assert (await shop.agent("Done.", depth=depth).wake("s")).status == "completed"
    assert shop.ran == [("A1", 50.0, "USD")]


@pytest.mark.parametrize("depth", [0, 1])
async def test_a_stuck_call_can_be_edited_or_denied(shop, depth):
    def refund(order: str, amount: float):
        shop.ran.append((order, amount))

    for session, edit in (("s", {"order": "A1", "amount": 7}), ("t", None)):
        (pending,) = (await shop.agent(REFUND, "Done.", depth=depth).run("Go", session=session)).pending
        later = shop.agent("Done.", tools=[refund], depth=depth)
        await later.approve(session, pending.id)
        await later.wake(session)
        await (
            later.approve(session, pending.id, arguments=edit) if edit else later.deny(session, pending.id)
        )
        assert (await later.wake(session)).status == "completed"
    assert shop.ran == [("A1", 7.0)]


async def test_a_tool_that_now_reads_a_value_differently_asks_again(shop):
    def refund(order: str, usd: Annotated[float, AfterValidator(lambda usd: usd * 100)], currency="USD"):
        shop.ran.append(usd)

    agent, pending = await shop.waiting()
    await agent.approve("s", pending.id)
    later = shop.agent("Done.", tools=[refund])
    (again,) = (await later.wake("s")).pending
    assert (again.arguments["usd"], again.id != pending.id, shop.ran) == (5000, True, [])
    await later.approve("s", again.id)
    await later.wake("s")
    assert shop.ran == [5000]


async def test_a_renamed_sub_agent_keeps_its_approved_call(shop):
    agent, pending = await shop.waiting(depth=1)
    await agent.approve("s", pending.id)
    assert "Unknown tool 'h0'" in (await shop.agent("Done.").wake("s")).pending[0].reason
    await shop.agent("Done.", depth=1).wake("s")
    assert len(shop.ran) == 1


@DEPTHS
async def test_an_approved_call_runs_before_a_new_goal_and_the_others_do_not(shop, depth):
    other = call("refund", order="B2", usd=1)
    agent = shop.agent([other, REFUND], "Done.", depth=depth)
    _, approved = (await agent.run("Go", session="s")).pending
    await agent.approve("s", approved.id)
    result = await shop.agent("Hello.", depth=depth).run("Something else", session="s")
    assert (result.text, result.turns, shop.ran) == ("Hello.", 1, [("A1", 50.0, "USD")])
    assert "refunded" in results(result)[-1]
    assert await shop.statuses() == ["completed", *["user_abort"] * depth]
    verdicts = [row.verdict for row in await audit_of(shop.store, "s") if row.call_id == approved.id]
    assert sorted(verdicts) == ["allow", "approve", "ask"]


async def test_an_approved_call_runs_before_the_next_message_of_a_conversation(shop):
    agent = shop.agent(REFUND, "Hello.")
    first = await agent.conversation("ann").complete("Refund it.")
    await agent.approve(first.session, first.pending[0].id)
    assert results(await agent.conversation("ann").complete("Any news?")) == ["refunded"]


@pytest.mark.parametrize("head_start", range(0, 24, 2))
async def test_an_approval_that_races_a_new_goal_either_runs_or_is_refused(shop, head_start):
    agent, pending = await shop.waiting()
    goal = asyncio.create_task(agent.run("Something else", session="s"))
    for _ in range(head_start):
        await asyncio.sleep(0)
    (refusal,) = await asyncio.gather(agent.approve("s", pending.id), return_exceptions=True)
    await goal
    assert (len(shop.ran), type(refusal)) in ((1, type(None)), (0, NotPending))


async def test_the_audit_says_when_an_interrupt_stops_an_approved_call(shop):
    agent, pending = await shop.waiting()
    await agent.approve("s", pending.id)
    await agent.interrupt("s")
    await agent.run("Something else", session="s")
    assert ([row.verdict for row in await audit_of(shop.store, "s")], shop.ran) == (
        ["ask", "approve", "deny"],
        [],
    )


@DEPTHS
async def test_a_late_answer_does_not_settle_the_next_question(shop, depth):
    def order(ctx: ToolContext):
        shop.ran.append([ctx.ask("Sure?"), ctx.ask("Sure?")])

    agent, first = await shop.waiting(call("order"), tools=[order], depth=depth)
    await agent.answer("s", first.id, "Ann's")
    (second,) = (await agent.wake("s")).pending
    for late in (agent.answer("s", first.id, "Bob's"), agent.deny("s", first.id)):
        with pytest.raises(NotPending):
            await late
    assert (second.call_id, await agent.pending("s")) == (first.id, [second])
    await agent.answer("s", second.id, "Cy's")
    await agent.wake("s")
    assert shop.ran == [["Ann's", "Cy's"]]


@pytest.mark.parametrize("depth", [0, 1])
@pytest.mark.parametrize("has_the_tool", [True, False])
async def test_an_edit_with_a_typo_is_refused_and_the_call_still_waits(shop, depth, has_the_tool):
    agent, pending = await shop.waiting(depth=depth)
    approver = agent if has_the_tool else shop.agent(tools=[])
    for edit, fault in [
        ({"order": "A1", "uds": 5}, "Did you mean 'usd'"),
        ({"order": "A1", "usd": 5, "curency": "EUR"}, "Did you mean 'currency'"),
        ({"order": "A1", "usd": "five"}, "usd"),
        ({}, "order"),
    ]:
        with pytest.raises(UsageError, match=f"(?s)still waits.*{fault}"):
            await approver.approve("s", pending.id, arguments=edit)
    assert await agent.pending("s") == [pending]
    await approver.approve("s", pending.id, arguments={"order": "A1", "usd": "5"})
    await agent.wake("s")
    assert shop.ran == [("A1", 5.0, "USD")]


async def test_a_misspelt_key_is_refused_although_the_schema_would_let_it_pass(shop):
    schema = {"type": "object", "properties": {"order": {}, "usd": {}}}
    agent, pending = await shop.waiting(tools=[Tool("refund", "Refund.", schema, lambda *_: "")])
    with pytest.raises(UsageError, match="Did you mean 'usd'"):
        await agent.approve("s", pending.id, arguments={"order": "A1", "uds": 5})


async def test_an_edit_that_only_the_tools_code_refuses_waits_again_as_it_was(shop):
    def refund(on: date):
        shop.ran.append(on)

    agent, pending = await shop.waiting(call("refund", on="2030-01-31"), tools=[refund])
    await shop.agent(tools=[]).approve("s", pending.id, arguments={"on": "2030-02-31"})
    (again,) = (await agent.wake("s")).pending
    assert (again.id, again.arguments, shop.ran) == (pending.id, pending.arguments, [])
    assert "the edit was refused" in again.reason
    assert (await agent.wake("s")).pending == [again]
    await agent.approve("s", pending.id)
    assert results(await agent.wake("s")) != [] and shop.ran == [date(2030, 1, 31)]


@pytest.mark.parametrize("depth", [1, 2])
@pytest.mark.parametrize("stop", ["interrupt", "goal"])
async def test_stopping_a_run_ends_the_waiting_calls_of_its_sub_agents(shop, depth, stop):
    agent, pending = await shop.waiting(depth=depth)
    if stop == "interrupt":
        await agent.interrupt("s")
        assert await agent.pending(pending.session) == []
        await agent.wake("s")
    else:
        await agent.run("Something else", session="s")
    assert (await shop.statuses())[-depth:] == ["user_abort"] * depth
    assert await agent.pending(pending.session) == []
    with pytest.raises(NotPending):
        await agent.approve(pending.session, pending.id)


@DEPTHS
async def test_a_call_can_be_seen_and_settled_while_its_sibling_runs(shop, depth):
    async def slow():
        async with asyncio.timeout(30):
            while not (found := await agent.pending("s")):
                await asyncio.sleep(0.01)
        await agent.approve("s", found[0].id)

    agent = shop.agent([call("slow"), REFUND], "Done.", tools=[slow, shop.refund()], depth=depth)
    assert ((await agent.run("Go", session="s")).status, len(shop.ran)) == ("completed", 1)


@pytest.mark.parametrize(
    "on_suspend, fault", [(lambda call: {}["pager"], "KeyError: 'pager'"), (lambda call: {"uds": 5}, "uds")]
)
async def test_a_failure_of_on_suspend_is_shown_and_the_call_still_waits(shop, caplog, on_suspend, fault):
    agent = shop.agent(REFUND, on_suspend=on_suspend)
    result = await agent.run("Go", session="s")
    assert (result.status, len(result.pending)) == ("suspended", 1)
    assert fault in result.error
    assert [(each.levelno, fault in each.message) for each in caplog.records] == [(logging.ERROR, True)]
    assert fault in (await shop.agent().wake("s")).error


async def test_a_decision_that_beats_on_suspend_stands(shop):
    async def on_suspend(call):
        await agent.deny("s", call.id)
        return True

    agent = shop.agent(REFUND, "Done.", on_suspend=on_suspend)
    assert ((await agent.run("Go", session="s")).status, shop.ran) == ("completed", [])
