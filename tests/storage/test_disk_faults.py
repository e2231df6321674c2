import os
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

import pytest

from stoic import Agent, Limits
from stoic.storage import SQLiteStore, StoreError, database
from stoic.testing import ScriptedModel, call
from tests.storage.helpers import python, said, save

NOBODY = 65534

# Makes a store, and then runs an agent on it for each line on standard input.
UNPRIVILEGED = f"""
    import os
    from stoic import Agent, StoicError
    from stoic.testing import ScriptedModel

    # Python's own files may be out of reach afterwards, so everything is imported first.
    async with Agent(ScriptedModel("Hi."), store=":memory:") as agent:
        await agent.run("Hi.")
    if os.geteuid() == 0:
        os.setuid({NOBODY})
    async with Agent(ScriptedModel(then="Hi."), store=sys.argv[1]) as agent:
        if sys.argv[2] == "existing":
            await agent.run("Hi.")
    print("ready")
    for _ in sys.stdin:
        try:
            print((await agent.run("Hi.")).status)
        except StoicError as error:
            print(type(error).__name__, error)
"""


@pytest.fixture
def folder():
    """Root ignores permissions, and the user that it becomes cannot enter `tmp_path`."""
    with tempfile.TemporaryDirectory() as name:
        if os.geteuid() == 0:
            os.chown(name, NOBODY, NOBODY)
        yield Path(name).resolve()


@pytest.mark.parametrize(
    ("file", "state", "locked"),
    [
        ("agent.db", "new", "."),
        ("sub/agent.db", "new", "."),
        ("agent.db", "existing", "."),
        ("agent.db", "existing", "agent.db"),
    ],
)
async def test_a_read_only_store_gives_one_message_and_its_fix_works(folder, file, state, locked):
    async with python(UNPRIVILEGED, folder / file, state) as child:
        assert await said(child) == "ready"
        (folder / locked).chmod(0o500)
        child.stdin.write(b"\n")
        message = await said(child)
        assert message.startswith(f"StoreError Cannot use the store at {folder / file}: ")
        assert "Make the file and its folder writable" in message
        (folder / locked).chmod(0o700)
        assert await child.communicate(b"\n") == (b"completed\n", b"")


async def test_a_full_disk_stops_the_run_and_wake_finishes_it(store):
    async def allow_pages(count):
        await store._database.read(lambda db: db.execute(f"PRAGMA max_page_count = {count}").fetchall())

    ran = []

    async def fetch() -> str:
        ran.append(1)
        await allow_pages(1)
        return "x" * 100_000

    model = ScriptedModel(call("fetch"), "Done.")
    agent = Agent(model, tools=[fetch], store=store)
    with pytest.raises(StoreError, match=r"disk is full\. Free some disk space, then wake") as caught:
        await agent.run("Go.", session="s")
    assert (caught.value.session, len(model.requests)) == ("s", 1)
    await allow_pages(10**6)
    result = await agent.wake("s")
    assert (result.text, ran) == ("Done.", [1])
    assert "outcome is unknown" in result.messages[2].text


@pytest.mark.parametrize("room", [0, 300_000])
async def test_a_write_that_the_system_refuses_gives_one_message_and_loses_nothing(store, path, room):
    code = """
        import resource
        from stoic import Agent, StoicError
        from stoic.testing import ScriptedModel, call

        def step():
            print("step")

        agent = Agent(ScriptedModel(then=call("step")), tools=[step], store=sys.argv[1])
        resource.setrlimit(resource.RLIMIT_FSIZE, (int(sys.argv[2]),) * 2)
        try:
            await agent.run("Go.", session="s")
        except StoicError as error:
            print(type(error).__name__, error)
    """
    async with python(code, path, room) as child:
        output, errors = await child.communicate()
    *steps, message = output.decode().splitlines()
    assert (errors, bool(steps)) == (b"", bool(room))
    assert message.startswith(f"StoreError Cannot use the store at {path}: ")
    assert "Free some" in message
    assert sum(b'"call_started"' in event for event in await store.read("s")) == len(steps)
    agent = Agent(ScriptedModel("Done."), store=store, limits=Limits(turns=None))
    assert (await (agent.wake("s") if room else agent.run("Go.", session="s"))).text == "Done."


async def test_a_folder_is_no_store(tmp_path):
    async with SQLiteStore(tmp_path) as store:
        with pytest.raises(StoreError, match=r"is a folder\. Give the path of a file"):
            await store.sessions()


async def test_a_transaction_that_another_program_keeps_open_is_named(store, path, monkeypatch):
    monkeypatch.setattr(database, "BUSY_SECONDS", 0.05)
    await save(store, "s", b"1")
    with closing(sqlite3.connect(path, isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        with pytest.raises(StoreError, match="Another program has kept it locked"):
            await store.acquire("s")
        assert await store.read("s") == [b"1"]
    await save(store, "s", b"2")
    assert await store.read("s") == [b"1", b"2"]
