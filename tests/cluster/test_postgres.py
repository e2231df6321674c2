# ruff: noqa: F811
import asyncio
import time

import psycopg
import pytest

from stoic import Agent, open_store
from stoic.config.schema import load_config
from stoic.kernel.errors import StoreError, UsageError
from stoic.memory.conversations import Conversations, Key
from stoic.sandbox.database import GuestDatabase
from stoic.storage import SessionInfo
from stoic.storage.overview import Overview, Query
from stoic.storage.queues import Mailboxes, full_window
from stoic.storage.schedules import Firing, Schedules, new_schedule
from stoic.storage.store import watch_log
from stoic.testing import ScriptedModel, call, check_store
from tests.storage.helpers import save
from tests.support.postgres import PASSWORD, postgres, sql, url  # noqa: F401

pytestmark = pytest.mark.cluster

ODD = "a\0b\1\2\1\3 '\\%s? é🙂"


@pytest.fixture
async def stores(url):
    """As two machines have them."""
    async with open_store(url) as one, open_store(url) as two:
        yield one, two


async def test_the_store_keeps_the_contract(postgres):
    made = []

    def make():
        made.append(open_store(postgres.fresh()))
        return made[-1]

    try:
        await check_store(make)
    finally:
        for store in made:
            store._keeper.held.clear()


async def test_a_run_with_odd_text_goes_on_on_another_machine(stores):
    def echo(text: str) -> str:
        return text

    model = ScriptedModel(call("echo", text=ODD), ODD, "Again.")
    await Agent(model, tools=[echo], store=stores[0]).run(ODD, session="s")
    await Agent(model, tools=[echo], store=stores[1]).run("More.", session="s")
    assert [message.text for message in model.requests[2].messages] == [ODD, "", ODD, ODD, "More."]
    await save(stores[0], ODD, title=ODD, sender=ODD)
    assert await stores[1].sessions(sender=ODD) == [SessionInfo(id=ODD, title=ODD, sender=ODD)]


async def test_both_stores_search_a_title_past_a_nul(stores):
    async with open_store(":memory:") as sqlite:
        for store in (stores[0], sqlite):
            await save(store, "odd", title=f"{ODD} Tail")
            await save(store, "plain", title="a")
            for text in ("tail", "A\0", "%"):
                found, _ = await Overview(store).page(Query({}, text), None, 9)
                assert [each.id for each in found] == ["odd"]


async def test_stores_that_start_at_once_migrate_once(url):
    async def start(number):
        async with open_store(url) as store:
            await Mailboxes(store).send("a", "b", number)

    await asyncio.gather(*map(start, range(8)))
    assert sql(url, "SELECT count(*) FROM stoic.mail") == [(8,)]


async def test_a_reader_misses_no_letter_among_concurrent_posts(stores):
    async def read():
        seen = []
        while len(seen) < 300:
            seen += await stores[0].receive("s", len(seen))
        return seen

    seen, *_ = await asyncio.gather(read(), *(stores[n % 2].post("s", b"%d" % n) for n in range(300)))
    assert seen == await stores[1].inbox("s")
    assert sorted(map(int, seen)) == list(range(300))


async def test_a_reader_on_another_machine_hears_that_the_log_grew(stores):
    with watch_log(stores[1], "s") as news:
        await asyncio.wait_for(news.wait(), 20)  # It rings once as it starts to listen.
        news.clear()
        await save(stores[0], "s")
        await asyncio.wait_for(news.wait(), 20)
    assert await stores[1].read("s") == [b"{}"]


async def test_a_rate_limit_holds_across_machines(stores):
    tries = (full_window(stores[n % 2], {ODD: (5, 60)}, f"call {n}") for n in range(30))
    outcomes = await asyncio.gather(*tries)
    assert outcomes.count(None) == 5
    assert all(bucket == ODD and 0 < wait <= 60 for bucket, wait in filter(None, outcomes))


async def test_mail_is_delivered_until_it_is_done_or_set_aside(stores):
    one, two = map(Mailboxes, stores)
    bad = await one.send("a", ODD, {"text": ODD})
    assert await two.next_waiting("a") == (bad, 0)
    for delivery in (1, 2, 3):
        assert await two.take("a", f"dead {delivery}") == (bad, ODD, {"text": ODD}, delivery)
    assert [task.id for task in await one.set_aside("a")] == [bad]
    good = await one.send("a", "b", 2)
    assert (await two.take("a", "s")).id == good
    await two.settle("a", "s", is_done=True)
    assert await one.next_waiting("a") is None


async def test_one_machine_moves_a_schedule_on(stores):
    one, two = map(Schedules, stores)
    schedule = new_schedule("a", prompt=ODD, sender=ODD, every=60)
    await one.add(schedule)
    assert await two.due(time.time()) == await two.all(sender=ODD) == [schedule]
    moves = (each.move_on(schedule, time.time(), Firing(0, "started")) for each in (one, two) * 3)
    assert sum(await asyncio.gather(*moves)) == 1
    await one.forget("a", ODD)
    assert await two.all() == []


async def test_machines_agree_on_a_conversation(stores):
    one, two = map(Conversations, stores)
    key = Key("a", ODD, ODD, None)
    (session,) = set(await asyncio.gather(*(each.touch(key, 60) for each in (one, two) * 3)))
    assert await two.current(key) == (session, False)
    assert await one.idle("a", time.time() + 61) == [session]
    await one.close("a", session)
    assert await two.current(key) is None


async def test_the_overview_pages_searches_and_finds_new_letters(stores):
    store, overview = stores[0], Overview(stores[1])
    for name in "abc":
        await save(store, name, title=f"Title {name} {ODD}", updated=0.1 + 0.2)
    epoch = await store.acquire("b")
    first, cursor = await overview.page(Query(), None, 2)
    rest, end = await overview.page(Query(), cursor, 2)
    assert ([info.id for info in first + rest], end) == (["c", "b", "a"], None)
    assert [info.id for info in (await overview.page(Query({}, f"title A {ODD}"), None, 9))[0]] == ["a"]
    assert [info.id for info in (await overview.page(Query({"status": "running"}), None, 9))[0]] == ["b"]
    assert {info.id for info in await store.sessions(status="unfinished")} == {"a", "c"}
    await store.post("a", b"1")
    assert (await stores[0].unacknowledged(), await overview.unfinished_count()) == (["a"], 3)
    await stores[0].acknowledge("a", len(await stores[0].inbox("a")))
    assert await stores[0].unacknowledged() == []
    await store.release("b", epoch)


async def test_machines_share_a_guests_database(stores, tmp_path):
    one, two = (GuestDatabase(store, "guest", tmp_path, 1) for store in stores)
    await one.execute("CREATE TABLE t (text)", [])
    await asyncio.gather(*(each.execute("INSERT INTO t VALUES (?)", [ODD]) for each in (one, two) * 4))
    assert await two.query("SELECT text FROM t", []) == [{"text": ODD}] * 8
    assert not one.path.exists()


async def test_forgetting_a_sender_works(stores):
    agent = Agent(ScriptedModel(then="Noted."), name="a", store=stores[0])
    await agent.conversation(sender="ann", channel="c").complete("Hello.")
    assert await agent.forget("ann") == 1
    assert await stores[1].sessions() == []


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [(PASSWORD, f"{PASSWORD}x", "password authentication failed"), ("/test_", "/absent_", "does not exist")],
)
async def test_a_wrong_url_is_explained_and_not_retried(url, old, new, cause):
    store = open_store(url.replace(old, new))
    with pytest.raises(StoreError, match=f"Cannot connect.*{cause}.*Check the URL") as caught:
        await store.sessions()
    assert PASSWORD not in f"{caught.value} {store} {store!r}"


@pytest.mark.parametrize("password", ["se@cret", "se/cret", "12/cret", "se%zzcret", "se cret", "se\0cret"])
def test_a_url_that_is_not_valid_does_not_show_its_password(password):
    with pytest.raises(UsageError) as caught:
        open_store(f"postgres://ann:{password}@127.0.0.1/db")
    assert "cret" not in str(caught.value)


async def test_a_newer_format_is_refused(stores, url):
    await stores[0].sessions()
    sql(url, "UPDATE stoic.format SET version = 99")
    with pytest.raises(StoreError, match="Upgrade Stoic"):
        await stores[1].sessions()


async def test_a_server_that_is_too_old_is_refused_and_left_alone(url, monkeypatch):
    monkeypatch.setattr(psycopg.ConnectionInfo, "server_version", 130_023)
    with pytest.raises(StoreError, match="is on PostgreSQL 13, and Stoic needs 14 or newer"):
        await open_store(url).sessions()
    assert sql(url, "SELECT nspname FROM pg_namespace WHERE nspname = 'stoic'") == []


def test_the_url_can_come_from_the_environment(tmp_path, monkeypatch):
    (tmp_path / "stoic.toml").write_text('store_env = "STOIC_TEST_URL"')
    config = load_config(tmp_path / "stoic.toml")
    with pytest.raises(UsageError, match="STOIC_TEST_URL is not set"):
        config.store_of(None)
    monkeypatch.setenv("STOIC_TEST_URL", "postgresql://ann@127.0.0.1/db?password=secret")
    assert str(open_store(config.store_of(None))) == "postgresql://ann@127.0.0.1/db"
