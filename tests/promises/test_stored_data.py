"""What a release stored opens in every later one. A released folder in stores/ never changes."""

import asyncio
import json
import shutil

import pytest

from stoic import Signal, import_session, open_store, workflow
from stoic.kernel.events import Event
from stoic.memory import Journal, Scope
from stoic.sandbox.database import GuestDatabase
from stoic.service.store_copy import FEATURES, copy_store
from stoic.storage.overview import Overview, Query
from stoic.storage.queues import Mailboxes
from stoic.storage.scoped import store_for
from stoic.testing import call
from tests.memory.test_journal import bag
from tests.promises.specimen import FOLDER, NEWEST, RULES, contents, note, shipping, transcript
from tests.storage.helpers import sql as sqlite
from tests.support.agents import Stall, add, results, scripted
from tests.support.postgres import needs_pgvector, postgres, sql  # noqa: F401


@pytest.fixture(params=sorted(FOLDER.iterdir()), ids=lambda path: path.name)
def folder(request, tmp_path):
    return shutil.copytree(request.param, tmp_path / "copy")


@pytest.fixture(params=["sqlite", pytest.param("postgresql", marks=pytest.mark.cluster)])
def location(request, folder):
    if request.param == "sqlite":
        return folder / "agent.db"
    needs_pgvector()  # The dump has a column of its type.
    url = request.getfixturevalue("postgres").fresh()
    # This is a setting of pg_dump's own session, which servers before 17 do not know.
    sql(url, (folder / "postgresql.sql").read_text().replace("SET transaction_timeout = 0;\n", "", 1))
    return url


@pytest.fixture
async def store(location):
    async with open_store(location) as store:
        yield store


def test_todays_specimen_has_every_event_and_feature(tmp_path):
    path = shutil.copy(NEWEST / "agent.db", tmp_path)
    types = {json.loads(data)["type"] for (data,) in sqlite(path, "SELECT data FROM events")}
    # Only format 1 wrote `spent`, and its specimen has it.
    assert types == {event.__struct_config__.tag for event in Event.__args__} - {"spent"}
    # Beside SQLite, a guest's database is a file.
    versions = {name: len(each.migrations) for name, each in FEATURES.items() if name != "guests' databases"}
    if NEWEST.name == "format-1":
        del versions["records"]  # The release that wrote this specimen had none.
    assert dict(sqlite(path, "SELECT name, version FROM features")) == versions


async def test_all_of_it_reads_as_it_was_written(store, folder):
    assert await contents(store) == json.loads((folder / "contents.json").read_text())


async def test_its_fork_is_marked_and_its_logs_are_searched(store):
    assert [(each.id, each.forked_from) for each in await store.sessions() if each.forked_from] == [
        ("forked", "finished")
    ]
    found, _ = await Overview(store).page(Query(search="my name is ann"), None, 9)
    assert [each.sender for each in found if each.title != "Dream"] == ["ann"]


async def test_an_export_can_be_imported(folder):
    async with open_store(":memory:") as store:
        session = await import_session(store, (folder / "export.jsonl").read_text().splitlines())
        expected = json.loads((folder / "contents.json").read_text())["sessions"]["delegated"]
        assert await transcript(store, session) == expected[4:]


async def test_unfinished_runs_go_on(store):
    stall = Stall()
    agent = scripted(then="Done.", tools=[stall.tool], store=store)
    assert "outcome is unknown" in results(await agent.wake("crashed"))[0]
    assert (await agent.wake("interrupted")).status == "user_abort"
    assert (await agent.wake("failed")).text == "Done."
    assert stall.runs == 0


async def test_a_suspended_run_is_approved_and_its_rate_limit_holds(store):
    agent = scripted(call("add", x=2, y=2), "Done.", tools=[add, note], governance=RULES, store=store)
    agent.on_suspend = lambda pending: True
    added, _, limited = results(await agent.wake("suspended"))
    assert added == "3"
    assert "the limit is 2 calls" in limited


async def test_a_workflow_goes_on(store, folder):
    if not await store.sessions(id="shipping"):
        assert json.loads((folder / "export.jsonl").read_text().partition("\n")[0])["stoic"] == 1
        return
    await (ship := workflow(store=store)(shipping)).signal("shipping", Signal("b", 5))
    assert (await ship.wake("shipping")).output == [True, 3, 4, 5]


async def test_a_job_is_answered_from_the_log(store):
    assert await scripted(store=store).think(int, job="count").text("How many?") == 7


async def test_memories_are_found_and_a_conversation_goes_on(store):
    journal = Journal(store, "host", embedder=bag)
    assert (await Journal(store, "host", embedder=None).search("black"))[0].tags == ("drink",)
    assert (await journal.search_meaning("black tea\0"))[0].distance == pytest.approx(0, abs=1e-3)
    assert (await journal.search_vector([3, 4]))[0].text == "A point"
    agent = scripted("Ann.", name="host", memory=journal, store=store)
    assert (await agent.dream()).sessions == []
    reply = await agent.conversation("ann", "phone", idle_seconds=10**10).complete("Who am I?")
    assert "My name is Ann." in [each.text for each in reply.messages]


async def test_the_names_of_senders_that_the_first_release_stored_are_trimmed(tmp_path):
    path = shutil.copy(FOLDER / "format-1/agent.db", tmp_path)
    for table in ("sessions", "memories", "dream_cursors", "conversations"):
        sqlite(path, f"UPDATE {table} SET sender = ' ann ' WHERE sender = 'ann'")
    sqlite(path, "UPDATE memories SET sender = ' ' WHERE text = 'A point'")
    agent = scripted(name="host", store=path, memory=(journal := Journal(path, "host", embedder=None)))
    found = [each.text for each in await journal.entries(Scope("host", "ann"))]
    assert "Their name is Ann" in found and "A point" not in found
    assert await agent.forget("ann") == 1
    assert sqlite(path, "SELECT sender FROM conversations UNION SELECT sender FROM dream_cursors") == []


@pytest.mark.cluster
async def test_a_journal_of_any_format_is_copied_to_postgresql(folder, postgres):  # noqa: F811
    needs_pgvector()
    await asyncio.to_thread(
        copy_store, folder / "agent.db", open_store(url := postgres.fresh()), (), lambda *_: None
    )
    async with open_store(url) as store:
        assert (await Journal(store, "host", embedder=None).search("black"))[0].tags == ("drink",)


async def test_a_guest_keeps_its_database_and_its_mail(store, folder):
    assert await GuestDatabase(store, "writer", folder, 1).query("SELECT n FROM seen", []) == [{"n": 7}]
    assert (await Mailboxes(store).take("reader", "s"))[1:] == ("writer", {"n": 7}, 1)


async def test_each_stored_model_call_counts_once(store):
    """The fork has a copy of the one reply that had a price, and a sub-agent's reply is in two logs."""
    replies = 0
    for info in await store.sessions():
        events = [json.loads(each) for each in await store_for(store, info).read(info.id)]
        own = [] if info.id == "forked" else [each for each in events if each["type"] != "spent"]
        own = [] if info.agent == "host" else own  # Its dream's questions are in no log.
        replies += sum(bool(each.get("usage")) and "session" not in each for each in own)
    rows = await store.usage(["agent", "model"])
    assert sum(row.calls for row in rows if row.agent != "host") == replies
    assert sum(row.usage.usd or 0 for row in rows) == 0.5
    assert {row.model for row in rows} == {"scripted"}
