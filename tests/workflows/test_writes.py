"""What is durable at each point of a step, and how many writes that takes."""

import asyncio

import pytest

from stoic import Flow, ToolContext, tool, workflow
from stoic.governance import Governance
from stoic.storage import SQLiteStore
from tests.support.serving import eventually


class Watched(SQLiteStore):
    def __init__(self):
        super().__init__(":memory:")
        self.writes = []

    async def append(self, session, epoch, events, info):
        await super().append(session, epoch, events, info)
        self.writes.append(b"".join(events))

    def count(self, kind):
        return b"".join(self.writes).count(f'"{kind}"'.encode())


@pytest.mark.parametrize(
    ("options", "takes_context", "governance", "writes_a_step"),
    [
        ({}, False, None, 2),
        ({"idempotent": True}, False, None, 1),
        ({"idempotent": True}, True, None, 2),
        ({"idempotent": True, "reconcile": "ask"}, False, None, 2),
        ({"idempotent": True}, False, Governance(deny=["other"]), 2),
    ],
)
async def test_only_a_step_that_can_simply_be_repeated_starts_unlogged(
    options, takes_context, governance, writes_a_step
):
    store, finished = Watched(), []

    async def plain() -> int:
        return store.count("call_started")

    async def with_context(ctx: ToolContext) -> int:
        return await plain()

    @workflow(store=store, governance=governance)
    async def ten(flow: Flow) -> list[int]:
        step, started = tool(with_context if takes_context else plain, **options), []
        for _ in range(10):
            started.append(await flow.step(step))
            finished.append(store.count("call_finished"))
        return started

    started = (await ten.run()).output
    assert started == list(range(1, 11) if writes_a_step == 2 else range(10))
    assert finished == list(range(1, 11))
    assert sum(b"call_" in each for each in store.writes) == 10 * writes_a_step


async def test_a_slow_idempotent_step_shows_in_the_log_while_it_runs():
    store, seen = Watched(), asyncio.Event()

    @tool(idempotent=True)
    async def slow() -> None:
        await seen.wait()

    @workflow(store=store)
    async def one(flow: Flow) -> None:
        await flow.step(slow)

    async def has_started():
        return store.count("call_started")

    running = asyncio.create_task(one.run())
    await eventually(has_started)
    seen.set()
    assert (await running).status == "completed"
