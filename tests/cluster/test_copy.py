# ruff: noqa: F811
import asyncio
import re

import pytest

from stoic import Agent, KnowledgeFolder, open_store
from stoic.governance import Governance
from stoic.kernel.errors import StoreError
from stoic.memory import Journal
from stoic.memory.conversations import Conversations, Key
from stoic.sandbox.database import GuestDatabase
from stoic.service.store_copy import FEATURES, copy_store
from stoic.storage.balances import BALANCES
from stoic.storage.overview import Overview, Query
from stoic.storage.queues import Mailboxes, full_window
from stoic.storage.schedules import Schedules, new_schedule
from stoic.storage.store import tables_of
from stoic.storage.tokens import Tokens
from stoic.testing import ScriptedModel, call
from tests.memory.test_journal import bag
from tests.storage.helpers import save
from tests.support.command_line import stoic
from tests.support.needs import ROOT
from tests.support.postgres import PASSWORD, needs_pgvector, postgres, sql, url  # noqa: F401

pytestmark = pytest.mark.cluster

ODD = "tea\0\1\2\t\\N\n é"


@pytest.fixture
async def path(tmp_path):
    async with open_store(tmp_path / "agent.db") as store:
        await save(store, "old", title=ODD, updated=0.1 + 0.2)
    return store.path


def asking(store, *script):
    def send(text: str) -> str:
        return f"Sent {text}"

    return Agent(
        ScriptedModel(*script), name="a", tools=[send], governance=Governance(ask=["send"]), store=store
    )


async def copy(path, url, progress=lambda *_: None):
    return await asyncio.to_thread(copy_store, path, open_store(url), (), progress)


@pytest.mark.parametrize("embedder", [None, bag])
async def test_everything_moves_and_a_suspended_run_goes_on(path, url, embedder):
    if embedder:
        needs_pgvector()
    key, schedule = Key("a", "ann", ODD, None), new_schedule("a", prompt=ODD, every=60)
    async with open_store(path) as store:
        (pending,) = (await asking(store, call("send", text=ODD)).run("Go.", session="s")).pending
        await asking(store).approve("s", pending.id)
        journal = Journal(store, "a", embedder=embedder)
        *_, last = await journal.add_many([{"text": ODD, "tags": ["x"]}, "black tea", "deleted"])
        await journal.delete(last)
        task = await Mailboxes(store).send("a", "b", ODD)
        await Schedules(store).add(schedule)
        chat = await Conversations(store).touch(key, 60)
        await full_window(store, {"b": (1, 600)}, "first")
        await Overview(store).unfinished_count()
        await Overview(store).index_logs()
        (path.parent / "a.md").write_text("A fox.")
        await KnowledgeFolder(path.parent, store=store, embedder=embedder).update()
        await Tokens(store).create("user", "acme", "ann", None)
        await tables_of(store, BALANCES).prepare()
        await store.write_record(ODD, 0, b"\0\xff")
        await GuestDatabase(store, "my-guest", path.parent, 1).execute("CREATE TABLE t AS SELECT 7 AS n", [])
        listing, found = await store.sessions(), await journal.search("tea", decay=0)

    refused = stoic("copy", path, url, cwd=path.parent)
    assert refused.returncode and "--guest" in refused.stderr
    done = stoic("copy", path, url, "--guest", "my-guest", cwd=path.parent)
    assert done.returncode == 0, done.stderr
    assert re.search(r"memories +3", done.stdout) and PASSWORD not in done.stdout + done.stderr
    assert {name for (name,) in sql(url, "SELECT name FROM stoic.features")} == FEATURES.keys()

    async with open_store(url) as store:
        assert await store.sessions() == listing
        assert [each.id for each in (await Overview(store).page(Query(search="tea"), None, 9))[0]] == ["s"]
        assert (await asking(store, "Done.").wake("s")).messages[-2].text == f"Sent {ODD}"
        journal = Journal(store, "a", embedder=embedder)
        again = await journal.search("tea", decay=0)
        assert [(e.id, e.text, e.tags) for e in again] == [(e.id, e.text, e.tags) for e in found]
        assert len(await Journal(store, "a", embedder=None).search("tea")) == 2
        assert await journal.add("new") == last + 2
        assert await KnowledgeFolder(path.parent, store=store, embedder=embedder).retrieve("fox")
        await save(store, "new")
        await store.post("s", b"{}")
        await Mailboxes(store).send("a", "b", 2)
        assert await Mailboxes(store).take("a", "s") == (task, "b", ODD, 1)
        assert await Schedules(store).all() == [schedule]
        assert await store.read_record(ODD) == (1, b"\0\xff")
        assert await Conversations(store).current(key) == (chat, False)
        assert await full_window(store, {"b": (1, 600)}, "second")
        assert await GuestDatabase(store, "my-guest", path.parent, 1).query("SELECT n FROM t", []) == [
            {"n": 7}
        ]


def test_the_copy_knows_every_feature():
    sources = "".join(file.read_text() for file in (ROOT / "src").rglob("*.py"))
    assert set(re.findall(r'\bFeature\(\s*"(.*?)"', sources)) == FEATURES.keys()


async def test_a_source_that_is_open_is_refused(path, url):
    async with open_store(path) as store:
        epoch = await store.acquire("held")  # An idle store would let go of its file.
        done = stoic("copy", path, url, cwd=path.parent)
        await store.release("held", epoch)
    assert done.returncode and "is in use" in done.stderr


async def test_a_copy_that_is_cut_short_leaves_nothing_and_a_second_whole_one_is_refused(path, url):
    def fail(task, done, total):
        if task == "Checking events":
            raise InterruptedError

    with pytest.raises(StoreError):
        await copy(path, url, fail)
    empty = dict.fromkeys(["inbox", "spending", "files", "file_holders"], 0)
    assert await copy(path, url) == {"sessions": 1, "events": 1, **empty}
    done = stoic("copy", path, url, cwd=path.parent)
    assert done.returncode and "is not empty" in done.stderr


async def test_a_row_that_arrives_changed_fails_the_copy(path, url):
    async with open_store(url) as store:
        await store.sessions()
    sql(url, "ALTER TABLE stoic.sessions ALTER updated TYPE REAL")
    with pytest.raises(StoreError, match="sessions came back changed"):
        await copy(path, url)
    assert sql(url, "SELECT count(*) FROM stoic.sessions") == [(0,)]


def test_arguments_in_the_wrong_order_do_not_show_the_password(path, url):
    for arguments in ((url, path), (url, url)):
        done = stoic("copy", *arguments, cwd=path.parent)
        assert "SQLite file first" in done.stderr and PASSWORD not in done.stderr
