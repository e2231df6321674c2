import asyncio
import shutil
import sqlite3
import threading
from contextlib import closing, contextmanager

import pytest

from stoic import UsageError
from stoic.storage import LeaseLost, SessionInfo, SQLiteStore, StoreError, database
from tests.storage.helpers import python, said, save, sql


@contextmanager
def busy(store):
    """Keeps the store's thread occupied, so that what is submitted meanwhile waits together."""
    entered, leave = threading.Event(), threading.Event()
    store._database.read(lambda db: (entered.set(), leave.wait()))
    entered.wait()
    try:
        yield
    finally:
        leave.set()


async def together(store, *attempts):
    with busy(store):
        tasks = [asyncio.ensure_future(attempt) for attempt in attempts]
        await asyncio.sleep(0)
    return await asyncio.gather(*tasks, return_exceptions=True)


async def test_waiting_appends_share_one_commit_off_the_event_loop(store, path):
    epochs = {f"s{number}": await store.acquire(f"s{number}") for number in range(32)}
    commits = []

    def trace(statement):
        if statement == "COMMIT":
            commits.append(threading.current_thread())

    await store._database.read(lambda db: db.set_trace_callback(trace))
    await together(store, *(store.append(s, epoch, [b"1"], SessionInfo(id=s)) for s, epoch in epochs.items()))
    assert len(commits) == 1
    assert commits[0] is not threading.current_thread()
    assert sql(path, "SELECT count(*) FROM events") == [(32,)]


async def test_waiting_appends_share_one_statement_and_keep_their_order(store):
    epochs = {f'語"{number}': await store.acquire(f'語"{number}') for number in range(100)}
    statements = []
    await store._database.read(lambda db: db.set_trace_callback(statements.append))
    for lap in range(2):
        appends = (
            store.append(
                s,
                epoch,
                [f'"{epoch} é語🙂 {lap} {n}"'.encode() for n in range(8)],
                SessionInfo(id=s, turns=lap),
            )
            for s, epoch in epochs.items()
        )
        assert set(await together(store, *appends)) == {None}
    inserts = [each for each in statements if "INTO events" in each]
    assert len(inserts) == 2
    for s, epoch in epochs.items():
        assert await store.read(s) == [
            f'"{epoch} é語🙂 {lap} {n}"'.encode() for lap in range(2) for n in range(8)
        ]
    assert {info.turns for info in await store.sessions()} == {1}


async def test_an_append_that_shares_a_statement_is_still_fenced(store):
    stale = await store.acquire("taken")
    await store.append("taken", stale, [b"0"], SessionInfo(id="taken", title="Before"))
    await store.release("taken", stale)
    await store.acquire("taken")
    fine, bare = await store.acquire("fine"), await store.acquire("bare")
    for session, epoch, info, error in [
        ("taken", stale, SessionInfo(id="taken", title="After"), LeaseLost),
        ("taken", fine, None, LeaseLost),
        ("bare", bare, None, UsageError),
    ]:
        bad, good = await together(
            store,
            store.append(session, epoch, [b"9"], info),
            store.append("fine", fine, [b"1"], SessionInfo(id="fine")),
        )
        assert (type(bad), good) == (error, None)
    assert [await store.read(each) for each in ("taken", "bare", "fine")] == [[b"0"], [], [b"1"] * 3]
    assert (await store.info("taken")).title == "Before"


@pytest.mark.parametrize("first", [b"1", b"1" * 40_000])
async def test_two_waiting_appends_of_one_session_both_land_in_order(store, first):
    epochs = {session: await store.acquire(session) for session in ("s", "other")}
    given = [("s", [first, b"2"]), ("s", [b"3"]), ("other", [b"4"])]
    await together(store, *(store.append(s, epochs[s], events, SessionInfo(id=s)) for s, events in given))
    assert await store.read("s") == [first, b"2", b"3"]


async def test_commits_are_synced_to_the_disk(store):
    query = "SELECT * FROM pragma_synchronous, pragma_journal_mode"
    assert await store._database.read(lambda db: db.execute(query).fetchone()) == (2, "wal")


async def test_an_append_that_fails_halfway_leaves_nothing_and_spares_its_group(store):
    good, bad = await store.acquire("good"), await store.acquire("bad")
    await store._database.read(lambda db: db.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, 1000))
    too_big, stale, fine = await together(
        store,
        store.append("bad", bad, [b"1", b"2" * 2000], SessionInfo(id="bad")),
        store.append("good", bad, [b"0"], SessionInfo(id="good")),
        store.append("good", good, [b"1"], SessionInfo(id="good")),
    )
    assert (type(too_big), type(stale), fine) == (StoreError, LeaseLost, None)
    assert "at most a gigabyte" in str(too_big)
    assert [info.id for info in await store.sessions()] == ["good"]
    assert (await store.read("good"), await store.read("bad")) == ([b"1"], [])


async def test_a_cancelled_acquire_leaves_the_session_free(store):
    with busy(store):
        acquiring = asyncio.create_task(store.acquire("s"))
        await asyncio.sleep(0)
        acquiring.cancel()
        await asyncio.wait([acquiring])
    await save(store, "s", b"1")
    assert await store.read("s") == [b"1"]


async def test_a_closed_store_is_one_file_and_opens_again(store, path):
    await save(store, "s", b"1")
    await store.aclose()
    assert list(path.parent.iterdir()) == [path]
    assert await store.read("s") == [b"1"]


async def test_a_store_in_memory_outlives_its_thread():
    async with SQLiteStore(":memory:") as store:
        await save(store, "s", b"1")
        await store.aclose()
        assert await store.read("s") == [b"1"]


async def test_a_store_that_is_never_closed_ends_quietly_as_one_file(path):
    code = """
        from stoic import Agent
        from stoic.testing import ScriptedModel
        print((await Agent(ScriptedModel("Hello."), store=sys.argv[1]).run("Hi.")).text)
    """
    async with python(code, path) as child:
        assert await child.communicate() == (b"Hello.\n", b"")
    assert list(path.parent.iterdir()) == [path]


async def test_a_store_whose_folder_is_replaced_reports_it_and_does_not_hang(tmp_path):
    folder = tmp_path / "folder"
    async with SQLiteStore(folder / "agent.db") as store:
        await save(store, "s")
        shutil.rmtree(folder)
        folder.touch()
        await store.aclose()
        with pytest.raises(StoreError, match="Check the path"):
            await asyncio.wait_for(store.read("s"), 5)


async def test_event_loops_on_several_threads_share_a_store(store):
    await asyncio.gather(*(asyncio.to_thread(asyncio.run, save(store, f"s{number}")) for number in range(6)))
    assert len(await store.sessions()) == 6


async def test_processes_that_create_one_file_at_once_all_succeed(path):
    code = """
        from stoic.storage import SessionInfo, SQLiteStore
        store, session = SQLiteStore(sys.argv[1]), sys.argv[2]
        print("ready")
        input()
        epoch = await store.acquire(session)
        for _ in range(20):
            await store.append(session, epoch, [b"1"], SessionInfo(id=session))
        print("done")
    """
    async with python(code, path, "a") as a, python(code, path, "b") as b, python(code, path, "c") as c:
        assert [await said(child) for child in (a, b, c)] == ["ready"] * 3
        for child in (a, b, c):
            child.stdin.write(b"\n")
        assert [await said(child) for child in (a, b, c)] == ["done"] * 3
    assert sql(path, "SELECT count(*) FROM events GROUP BY session") == [(20,)] * 3


async def test_a_letter_from_another_store_reaches_a_waiting_writer(store, path):
    waiting = asyncio.create_task(store.receive("s", 0))
    await store.inbox("s")
    async with SQLiteStore(path) as other:
        await other.post("someone else", b"0")
        await other.post("s", b"1")
    assert await asyncio.wait_for(waiting, 30) == [b"1"]


async def test_a_store_that_was_open_at_a_fork_is_refused(store, monkeypatch):
    await save(store, "s")
    with monkeypatch.context() as patch:
        patch.setattr(database.os, "getpid", lambda: -1)
        with pytest.raises(StoreError, match="Make the agent after the fork"):
            await store.read("s")


async def test_a_lone_append_never_commits_on_the_event_loop_or_waits_there_for_a_lock(store, path):
    epoch, threads = await store.acquire("s"), set()
    await store._database.read(
        lambda db: db.set_trace_callback(lambda _: threads.add(threading.current_thread()))
    )
    for _ in range(20):
        await store.append("s", epoch, [b"1"], SessionInfo(id="s"))
    with closing(sqlite3.connect(path, isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        asyncio.get_running_loop().call_later(0.05, other.rollback)  # This needs the loop to be free.
        await store.append("s", epoch, [b"1"], None)
    assert [thread.name for thread in threads] == ["stoic-sqlite"]
    assert len(await store.read("s")) == 21
