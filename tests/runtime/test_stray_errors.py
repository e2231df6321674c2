"""A failure that comes when a run is already stopping must not end up in asyncio's log."""

import asyncio
import gc
from contextlib import suppress

import pytest

from stoic.kernel import events as ev
from stoic.runtime.log import Writer
from stoic.storage import SessionInfo, StoreError
from stoic.testing import call
from tests.support.agents import Stall, add, scripted


@pytest.fixture
async def stray():
    messages = []
    gc.collect()
    asyncio.get_running_loop().set_exception_handler(lambda _, context: messages.append(context["message"]))
    return messages


async def test_a_call_that_fails_while_it_is_being_cancelled(stray):
    stall = Stall()

    class Stubborn:
        async def after_tool(self, call, result):
            with suppress(asyncio.CancelledError):
                await stall()

    agent = scripted(call("add", x=1, y=1), tools=[add], hooks=[Stubborn()])
    append = agent.store.append

    async def failing(*arguments):
        if stall.runs:
            raise StoreError("The disk is full.")
        await append(*arguments)

    agent.store.append = failing
    await stall.crash(agent.run("Go"))
    await agent.store.aclose()
    gc.collect()
    assert stray == []


async def test_a_write_that_fails_after_its_run_has_gone(stray):
    stall, agent = Stall(), scripted("Hello.")

    async def failing(*arguments):
        await stall()
        raise StoreError("The disk is full.")

    agent.store.append = failing
    run = asyncio.create_task(agent.run("Go"))
    await stall.started.wait()
    while run.cancel():
        await asyncio.sleep(0)
    del run
    stall.go_on.set()
    await agent.store.aclose()
    gc.collect()
    assert stray == []


async def test_a_run_ends_though_its_write_is_cancelled_before_it_begins():
    """A loop that closes cancels every task, as `asyncio.run` does after Ctrl-C."""
    agent = scripted("Done.")
    async with Writer.open(agent.store, SessionInfo(id="s", agent=agent.name)) as writer:
        writer.record(ev.RunStarted("Go"))
        before = asyncio.all_tasks()
        writer.flush_soon()
        (writing,) = asyncio.all_tasks() - before
        writing.cancel()
        with pytest.raises(asyncio.CancelledError):
            async with asyncio.timeout(5):
                await writer.flush()
