import asyncio
import logging
from datetime import date

import pytest

from stoic import ToolContext
from stoic.governance import Governance
from stoic.kernel.inbox import Pending
from stoic.runtime.approvals import settle
from stoic.storage import SQLiteStore
from stoic.testing import call
from tests.support.agents import scripted
from tests.support.serving import eventually, serving

RUNS, ASK = "POST /agents/agent/runs", Governance(ask=["refund"])
REFUND, GO = call("refund", on="2030-01-31"), {"goal": "Go", "session": "s", "wait": True}


def refund(on: date):
    return "refunded"


def last_result(request):
    return next(each.text for each in reversed(request.messages) if each.role == "tool")


@pytest.mark.parametrize(
    "route, body",
    [(RUNS, GO), ("POST /agents/agent/conversations", {"sender": "ann", "message": "Go", "wait": True})],
)
async def test_a_call_approved_elsewhere_runs_before_a_queued_goal(route, body):
    agent = scripted(REFUND, last_result, last_result, tools=[refund], governance=ASK)
    async with serving(agent) as api:
        first = await api(route, body)
        await settle(agent.store, first["session"], first["pending"][0]["id"], "approve", None, "a terminal")
        assert (await api(route, body))["text"] == "refunded"


async def test_a_call_is_listed_while_its_sibling_runs():
    go_on = asyncio.Event()

    async def slow():
        await go_on.wait()

    async def listed():
        return (await api("GET /pending"))["pending"]

    async with serving(
        scripted([call("slow"), REFUND], "Done.", tools=[slow, refund], governance=ASK)
    ) as api:
        await api(RUNS, {"goal": "Go", "session": "s"})
        (waiting,) = await eventually(listed)
        await api(f"POST /sessions/s/calls/{waiting['id']}/approve")
        assert await listed() == []
        go_on.set()
        await api.reaches("s", "completed")


async def test_the_pages_of_pending_calls_hold_each_one_once():
    agent = scripted(*[REFUND] * 7, tools=[refund], governance=ASK)
    waiting = [(await agent.run("Go")).pending[0].id for _ in range(7)]
    async with serving(agent) as api:
        pages = [await api("GET /pending?limit=3")]
        while cursor := pages[-1]["next"]:
            pages.append(await api(f"GET /pending?limit=3&cursor={cursor}"))
        await api("GET /pending?cursor=x", expect=400)
    assert sorted(each["id"] for page in pages for each in page["pending"]) == sorted(waiting)
    assert len(pages) == 3


async def test_a_bad_edit_and_a_late_answer_settle_nothing():
    def order(ctx: ToolContext):
        return [ctx.ask("Size?"), ctx.ask("How many?")]

    async def asked_again():
        return [each for each in await agent.pending("s") if each.reason == "How many?"]

    agent = scripted([REFUND, call("order")], tools=[refund, order], governance=ASK)
    async with serving(agent) as api:
        approval, question = (Pending(**each) for each in (await api(RUNS, GO))["pending"])
        edit = {"arguments": {"on": "2030-02-31"}}
        await api(f"POST /sessions/s/calls/{approval.id}/approve", edit, expect=400)
        await api(f"POST /sessions/s/calls/{question.id}/answer", {"value": "large"})
        (second,) = await eventually(asked_again)
        await api(f"POST /sessions/s/calls/{question.id}/answer", {"value": "small"}, expect=409)
        assert await agent.pending("s") == [approval, second]


async def test_a_stuck_call_rests_although_on_suspend_approves_everything():
    async with SQLiteStore(":memory:") as store:
        before = scripted(REFUND, tools=[refund], governance=ASK, store=store)
        await before.approve("s", (await before.run("Go", session="s")).pending[0].id)

        async def is_at_rest():
            return not await store.unacknowledged()

        async with serving(scripted(store=store, on_suspend=lambda call: True)) as api:
            await eventually(is_at_rest)
            assert (await api("GET /pending"))["pending"][0]["is_stuck"]


async def test_a_failure_of_on_suspend_is_in_the_answer_and_the_log(caplog):
    agent = scripted(REFUND, tools=[refund], governance=ASK, on_suspend=lambda call: {}["pager"])
    async with serving(agent) as api:
        assert "KeyError: 'pager'" in (await api(RUNS, GO))["error"]
        assert "KeyError: 'pager'" in (await api("GET /sessions/s"))["error"]
    assert any(each.levelno == logging.ERROR and "pager" in each.message for each in caplog.records)
