import time
from datetime import timedelta

import pytest

from stoic import Agent, Limits, open_store
from stoic.kernel.errors import UsageError
from stoic.storage import SessionBusy, SessionNotFound, SQLiteStore
from stoic.testing import ScriptedModel, call
from tests.storage.helpers import save

DAY = timedelta(days=1)


async def test_opening_a_store_touches_nothing_until_it_is_used(tmp_path):
    async with open_store(tmp_path / "new folder" / "é [1] 100%?#.db") as store:
        assert (open_store(store), list(tmp_path.iterdir())) == (store, [])
        await store.acquire("s")
        async with open_store(store.path) as other:
            with pytest.raises(SessionBusy):
                await other.acquire("s")
    assert store.path.parent.stat().st_mode & 0o777 == 0o700


@pytest.mark.parametrize("where", ["", None, 7, "mysql://user:hunter2@localhost/db", "a\0b"])
def test_what_is_no_store_is_refused_without_its_password(where):
    with pytest.raises(UsageError, match="path") as caught:
        open_store(where)
    assert "hunter2" not in str(caught.value)


async def test_a_run_is_listed(store):
    await Agent(ScriptedModel("Hello."), name="greeter", store=store).run("Say\nhello.", session="s")
    [info] = await store.sessions()
    assert (info.id, info.agent, info.status, info.title) == ("s", "greeter", "completed", "Say hello.")
    assert info.turns == 1
    assert info.usage.input_tokens > 0
    assert 0 < info.created <= info.updated <= time.time()


async def test_mistakes_in_a_query_are_named(store):
    with pytest.raises(UsageError, match="Did you mean 'agent'"):
        await store.sessions(agnet="x")
    with pytest.raises(UsageError, match="limit"):
        await store.sessions(limit=-1)
    with pytest.raises(SessionNotFound, match="no session 'absent' in"):
        await store.info("absent")
    for age in (30, -DAY):
        with pytest.raises(UsageError, match="timedelta"):
            await store.prune(age)
    with pytest.raises(UsageError, match="first append"):
        await store.append("s", await store.acquire("s"), [b"1"], None)


async def test_a_session_id_is_only_text(store):
    names = ["'; DROP TABLE sessions; --", "%", "../é", "1", "01"]
    for name in names:
        await save(store, name, name.encode())
    assert [await store.read(name) for name in names] == [[name.encode()] for name in names]


async def test_the_text_of_a_deleted_session_leaves_the_disk(store, path):
    await save(store, "kept", b'"marigold"')
    await save(store, "s", b'"chartreuse"', b'"' + b"chartreuse " * 2000 + b'"', title="chartreuse")
    await store.post("s", b'"chartreuse"')
    await store.delete("s")
    await store.aclose()
    on_disk = b"".join(file.read_bytes() for file in path.parent.iterdir())
    assert b"marigold" in on_disk
    assert b"chartreuse" not in on_disk


async def test_a_running_descendant_keeps_the_whole_family_from_deletion(store):
    await save(store, "parent")
    await save(store, "idle", parent="parent", updated=2)
    await save(store, "busy", parent="parent", updated=1)
    epoch = await store.acquire("busy")
    with pytest.raises(SessionBusy, match="'busy'"):
        await store.delete("parent")
    assert len(await store.sessions()) == 3
    await store.release("busy", epoch)
    await store.delete("parent")
    assert await store.sessions() == []


async def test_pruning_spares_a_session_that_is_used_meanwhile(path):
    class Raced(SQLiteStore):
        async def erase(self, session, epoch):
            await super().erase(session, epoch)
            await save(self, "revived", status="completed", updated=time.time())

    async with Raced(path) as store:
        await save(store, "old", status="completed", updated=2)
        await save(store, "revived", status="completed", updated=1)
        assert await store.prune(DAY) == ["old"]
        assert len(await store.read("revived")) == 2


async def test_deleting_a_session_does_not_scan_the_others(store):
    async def steps_to_delete():
        await save(store, "s")
        steps = []
        await store._database.read(lambda db: db.set_progress_handler(lambda: steps.append(1), 1))
        await store.delete("s")
        return len(steps)

    alone = await steps_to_delete()
    for number in range(300):
        await save(store, f"other {number}")
    assert await steps_to_delete() < 2 * alone


async def test_pruned_space_is_used_again(store, path):
    sizes = []
    for session in "abc":
        await save(store, session, b"1" * 500_000, status="completed")
        assert await store.prune(DAY) == [session]
        await store.aclose()
        sizes.append(path.stat().st_size)
    assert len(set(sizes)) == 1


async def test_fault_17_disk_use_is_linear_in_the_length_of_a_run(tmp_path):
    async def fetch() -> str:
        return "x" * 500

    async def size_after(turns):
        path, model = tmp_path / f"{turns}.db", ScriptedModel(*[call("fetch")] * turns, "Done.")
        async with Agent(model, tools=[fetch], limits=Limits(turns=None, context=10**6), store=path) as agent:
            assert (await agent.run("Go.")).turns == turns + 1
        return sum(file.stat().st_size for file in tmp_path.glob(f"{turns}.db*"))

    empty, short, long = [await size_after(turns) for turns in (0, 100, 400)]
    assert long - empty < 4.4 * (short - empty)
    assert long - empty < 400 * (500 + 1000)


@pytest.mark.parametrize(
    "where", ["host=h password=sesame dbname=d", "postgresql:/u:sesame@h/d", "/a/postgres:u:sesame"]
)
def test_a_mistyped_postgresql_store_does_not_become_a_file(where):
    with pytest.raises(UsageError, match="postgresql://") as caught:
        open_store(where)
    assert "sesame" not in str(caught.value)
