# ruff: noqa: F811
import asyncio
import signal
import time
from contextlib import asynccontextmanager, suppress

import pytest

from stoic import open_store
from stoic.storage import SessionBusy, SessionInfo, StoreError
from stoic.storage.postgres.store import PostgresStore
from stoic.storage.queues import Mailboxes, full_window
from tests.storage.helpers import python, said
from tests.support.postgres import postgres, sql, url  # noqa: F401

pytestmark = pytest.mark.cluster


@asynccontextmanager
async def lossy(port):
    """A proxy's port, and a list. A request that holds one of its items is done, but never answered."""
    marks, serving = [], set()

    async def serve(client, to_client):
        serving.add(asyncio.current_task())
        server, to_server = await asyncio.open_connection("127.0.0.1", port)
        is_doomed = False

        async def requests():
            nonlocal is_doomed
            while data := await client.read(65536):
                if marks and marks[0] in data:
                    is_doomed = marks.pop(0)
                to_server.write(data)

        forwarding = asyncio.create_task(requests())
        with suppress(asyncio.CancelledError, ConnectionError):
            while (data := await server.read(65536)) and not is_doomed:
                to_client.write(data)
        forwarding.cancel()
        to_client.close()
        to_server.close()

    proxy = await asyncio.start_server(serve, "127.0.0.1", 0)
    yield proxy.sockets[0].getsockname()[1], marks
    proxy.close()
    for task in serving:
        task.cancel()
    await asyncio.gather(*serving)


async def test_a_write_whose_answer_is_lost_happens_once(postgres, url):
    async with (
        lossy(postgres.port) as (port, marks),
        open_store(url.replace(f":{postgres.port}/", f":{port}/")) as store,
    ):
        mail = Mailboxes(store)
        await mail.next_waiting("a")
        marks += [b"session-1", b"event-1", b"letter-1", b"COMMIT", b"COMMIT"]
        epoch = await store.acquire("session-1")
        await store.append("session-1", epoch, [b'"event-1"'], SessionInfo(id="session-1"))
        await store.post("session-1", b'"letter-1"')
        sent = await mail.send("a", "b", 1)
        assert marks == []
        marks.append(b"COMMIT")
        assert await mail.take("a", "session-1") == (sent, "b", 1, 1)
        assert marks == []
        assert await store.read("session-1") == [b'"event-1"']
        assert await store.inbox("session-1") == [b'"letter-1"']
        assert sql(url, "SELECT count(*) FROM stoic.mail") == [(1,)]
        await store.release("session-1", epoch)


async def test_a_crash_of_the_server_is_waited_out(postgres, url):
    async with PostgresStore(url, lease_seconds=1) as store, open_store(url) as other:
        epoch, count, is_back = await store.acquire("s"), 0, False

        async def write():
            nonlocal count
            while not is_back:
                await store.append("s", epoch, [b"%d" % count], SessionInfo(id="s"))
                count += 1

        writing, waiting = asyncio.create_task(write()), asyncio.create_task(other.receive("s", 0))
        await asyncio.sleep(0.3)
        await asyncio.to_thread(postgres.halt, crash=True)
        try:
            with pytest.raises(StoreError, match=r"Connection refused.*Check the URL"):
                await open_store(url).sessions()
            await asyncio.sleep(2)
        finally:
            await asyncio.to_thread(postgres.start)
        with pytest.raises(SessionBusy):
            await other.acquire("s")
        await store.post("s", b"1")
        is_back = True
        await writing
        assert await asyncio.wait_for(waiting, 20) == [b"1"]
        assert count and await other.read("s") == [b"%d" % each for each in range(count)]
        await store.release("s", epoch)


async def test_a_server_that_stays_away_is_reported(postgres, url):
    async with PostgresStore(url, patience=0.2) as store:
        await store.sessions()
        postgres.halt()
        try:
            with pytest.raises(StoreError, match=r"tried for 0\.2 seconds"):
                await store.post("s", b"1")
        finally:
            postgres.start()
        assert await store.inbox("s") == []


async def test_a_frozen_process_loses_its_lease_and_its_locks(url):
    code = """
        import os, signal
        from stoic import open_store
        from stoic.storage import LeaseLost, SessionInfo
        from stoic.storage.queues import RATES
        from stoic.storage.store import tables_of

        store, tries = open_store(sys.argv[1]), []
        epoch = await store.acquire("s")
        await store.append("s", epoch, [b"1"], SessionInfo(id="s"))

        def freeze(db):
            db.execute("INSERT INTO rate_uses VALUES ('frozen', '', 0)")
            tries.append(1)
            if len(tries) == 1:
                print("freezing")
                signal.raise_signal(signal.SIGSTOP)

        await tables_of(store, RATES).write(freeze)
        try:
            await store.append("s", epoch, [b"2"], None)
        except LeaseLost:
            print("lost after", len(tries))
    """
    async with open_store(url) as store, python(code, url) as child:
        assert await said(child) == "freezing"
        assert (await store.info("s")).status == "running"
        async with asyncio.timeout(30):
            assert await full_window(store, {"other": (1, 60)}, "call") is None
            while (await store.info("s")).status == "running":
                await asyncio.sleep(0.1)
        epoch = await store.acquire("s")
        child.send_signal(signal.SIGCONT)
        assert await said(child) == "lost after 2"
        assert await store.read("s") == [b"1"]
        await store.release("s", epoch)


async def test_a_blocked_event_loop_keeps_its_lease(url):
    async with PostgresStore(url, lease_seconds=1.5) as store:
        epoch = await store.acquire("s")
        time.sleep(2)
        assert sql(url, "SELECT expires > now() FROM stoic.leases") == [(True,)]
        await store.release("s", epoch)


async def test_a_cancelled_acquire_leaves_no_lease(url):
    async with open_store(url) as store:
        taking = asyncio.create_task(store.acquire("s"))
        await asyncio.sleep(0)
        taking.cancel()
        with pytest.raises(asyncio.CancelledError):
            await taking
        assert sql(
            url,
            "SELECT last_value, (SELECT count(*) FROM stoic.leases) FROM pg_sequences "
            "WHERE sequencename = 'leases_epoch_seq'",
        ) == [(1, 0)]
