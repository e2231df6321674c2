import asyncio
import os
import signal
import sqlite3
from contextlib import closing

import pytest

from stoic import Agent
from stoic.kernel.errors import UsageError
from stoic.storage import SessionBusy, SQLiteStore
from stoic.testing import ScriptedModel
from tests.storage.helpers import python, said

# Runs session "s", and waits in the middle of a model call for a line on standard input.
HOLDER = """
    from stoic import Agent, StoicError
    from stoic.storage import SQLiteStore
    from stoic.testing import ScriptedModel, call

    async def wait(request):
        print("holding")
        await asyncio.to_thread(input)
        return call("act")

    def act():
        print("acted")

    store = SQLiteStore(sys.argv[1], lease_seconds=float(sys.argv[2]))
    try:
        result = await Agent(ScriptedModel(wait, "First."), tools=[act], store=store).run("Go.", session="s")
        print(result.status)
    except StoicError as error:
        print(f"{type(error).__name__}: {error}")
"""


async def freeze(child, path):
    """Stop the child between transactions, since one stopped inside keeps SQLite's own lock."""
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        db.execute("BEGIN IMMEDIATE")
        child.send_signal(signal.SIGSTOP)
        os.waitid(os.P_PID, child.pid, os.WSTOPPED | os.WNOWAIT)


async def test_fault_16_a_second_process_cannot_write_a_running_session(store, path):
    second = Agent(ScriptedModel(), store=store)
    async with python(HOLDER, path, 3600) as first:
        assert await said(first) == "holding"
        log = await store.read("s")
        for attempt in (second.wake("s"), second.run("Me too.", session="s"), store.delete("s")):
            with pytest.raises(SessionBusy, match=f"'s' is being run by process {first.pid}. Wait"):
                await attempt
        assert await store.read("s") == log
        first.stdin.write(b"\n")
        assert [await said(first), await said(first)] == ["acted", "completed"]
    assert (await second.wake("s")).text == "First."


async def test_two_stores_in_one_process_respect_each_other(store, path):
    epoch = await store.acquire("s")
    async with SQLiteStore(path) as other:
        with pytest.raises(SessionBusy, match="this process"):
            await other.acquire("s")
        await store.release("s", epoch)
        assert await other.acquire("s") > epoch


async def test_a_symbolic_link_is_no_way_round_a_lease(store, path):
    await store.acquire("s")
    (link := path.with_name("link.db")).symlink_to(path)
    async with SQLiteStore(link) as other:
        with pytest.raises(SessionBusy):
            await other.acquire("s")


async def test_the_lease_of_a_killed_process_is_free_at_once(store, path):
    async with python(HOLDER, path, 3600) as first:
        assert await said(first) == "holding"
        assert [info.id for info in await store.sessions(status="running")] == ["s"]
        assert await store.sessions(status="unfinished") == []
        first.kill()
        await first.wait()
    assert (await store.info("s")).status == "unfinished"
    assert (await Agent(ScriptedModel("Second."), store=store).wake("s")).text == "Second."
    await store.aclose()
    assert list(path.parent.iterdir()) == [path]


async def test_a_frozen_holder_that_comes_back_can_neither_append_nor_act(store, path):
    async with python(HOLDER, path, 0.3) as first:
        assert await said(first) == "holding"
        await freeze(first, path)
        await asyncio.sleep(0.4)
        assert (await Agent(ScriptedModel("Second."), store=store).wake("s")).text == "Second."
        log = await store.read("s")
        first.send_signal(signal.SIGCONT)
        output, errors = await first.communicate(b"\n")
    assert output == b"LeaseLost: Another writer has taken over session 's', so this one has stopped.\n"
    assert (errors, await store.read("s"), (await store.info("s")).status) == (b"", log, "completed")


async def test_a_frozen_holder_goes_on_if_nobody_took_over(path):
    async with python(HOLDER, path, 0.3) as first:
        assert await said(first) == "holding"
        await freeze(first, path)
        await asyncio.sleep(0.4)
        first.send_signal(signal.SIGCONT)
        assert await first.communicate(b"\n") == (b"acted\ncompleted\n", b"")


async def test_a_lease_is_renewed_while_the_event_loop_is_blocked(path):
    async with SQLiteStore(path, lease_seconds=0.3) as store:
        await store.acquire("s")
        with closing(sqlite3.connect(path)) as db:
            [(first,)] = db.execute("SELECT expires FROM leases")
            while (row := db.execute("SELECT expires FROM leases").fetchone()) == (first,):
                pass
    assert row[0] > first


@pytest.mark.parametrize("seconds", [0, -1, float("nan"), "30", None])
def test_a_lease_must_last_some_time(path, seconds):
    with pytest.raises(UsageError, match="lease_seconds"):
        SQLiteStore(path, lease_seconds=seconds)
