"""Searching, sorting and counting sessions, which every kind of store must do alike."""

import asyncio
import json
import sqlite3
import time
from contextlib import closing

import pytest

from stoic import Agent, Limits, open_store
from stoic.governance import Governance
from stoic.kernel.errors import ProviderError
from stoic.storage import ScopedStore, SQLiteStore
from stoic.storage.overview import Overview, Query
from stoic.testing import ScriptedModel, call
from tests.support.command_line import stoic
from tests.support.postgres import postgres  # noqa: F401
from tests.support.stores import each_store  # noqa: F401


def refund(order: str) -> str:
    """Refund an order."""
    return "Receipt ZX-4471"


def desk(store, *script, **options):
    return Agent(ScriptedModel(*script, then="Done."), name="desk", tools=[refund], store=store, **options)


async def ids(store, text="", **options):
    found, cursor = [], None
    while True:
        page, cursor = await Overview(store).page(Query(search=text, **options), cursor, 2)
        found += [info.id for info in page]
        if not cursor:
            return found


async def test_goals_replies_and_calls_are_found_in_any_case_and_script(store):
    await desk(store).run("Something else?!", session="other")
    agent = desk(store, call("refund", order='line\n"K-90210"'), "ВОЗВРАТ оформлен.")
    await agent.run(f"Pineapples {'filler ' * 5000} Straße", session="s")
    assert await ids(store, "strasse") == ["s"]
    await agent.run("ÉCOLE 退款申请 คืนเงิน", session="s")
    for text in ("pineapple", "école", "возврат", '"k-90210"', "zx-44", "refund STRASSE", "退款", "เงิน"):
        assert await ids(store, text) == ["s"], text
    for text in ("zebra", "pineapples zebra", "traße", "%", "' OR 1 --"):
        assert await ids(store, text) == [], text
    assert await ids(store, "else?!") == await ids(store, "other") == ["other"]


async def test_a_user_finds_nothing_by_what_is_withheld_from_them(store):
    await desk(store, call("refund", order="K1"), instructions="Mandrake").run("Go", session="s")
    assert await ids(store, "K1", only_said=True) == ["s"]
    assert await ids(store, "4471", only_said=True) == await ids(store, "mandrake") == []


async def test_a_tenant_finds_only_its_own(store):
    for tenant in ("acme", "globex"):
        await desk(store).run(f"Pears of {tenant}", session="s-1", tenant=tenant)
    acme = ScopedStore(store, "acme")
    assert await ids(store, "pears") == await ids(store, "s-1") == ["s-1", "s-1"]
    assert (await ids(acme, "pears"), await ids(acme, "globex")) == (["s-1"], [])
    assert [each.group for each in await Overview(acme).activity("tenant", "2000", "9999")] == ["acme"]


async def test_a_run_under_way_is_found_by_what_it_has_logged_since_the_last_search(store):
    steps = asyncio.Queue()

    async def pause(word: str) -> str:
        """Wait."""
        await steps.put(resume := asyncio.Event())
        await resume.wait()
        return "ok"

    model = ScriptedModel(call("pause", word="first"), call("pause", word="second"), "Third.")
    running = asyncio.create_task(Agent(model, tools=[pause], store=store).run("Go", session="s"))
    for word in ("first", "second"):
        resume = await steps.get()
        assert await ids(store, word, fields={"status": "running"}) == ["s"]
        resume.set()
    await running
    assert await ids(store, "third") == ["s"]


async def test_sessions_are_sorted_and_bounded_by_time(store):
    for session, turns in (("b", 3), ("c", 1), ("a", 2), ("d", 1), ("e", 2)):
        await desk(store, *[call("refund", order="1")] * (turns - 1)).run(session, session=session)
        await asyncio.sleep(0.002)
    assert await ids(store, sort="title", ascending=True) == list("abcde")
    assert await ids(store, sort="turns") == list("beadc")
    assert await ids(store, sort="cost") == list("edcba")
    since, until = [(await store.info(each)).updated for each in "ce"]
    assert await ids(store, since=since, until=until) == list("dac")


async def test_runs_are_counted_once_and_each_count_leads_to_its_sessions(store):
    async def counts():
        rows = await Overview(store).activity("model", "2000", "9999")
        return [sum(getattr(each, name) for each in rows) for name in ("runs", "failures", "waits")]

    asking = desk(store, call("refund", order="1"), governance=Governance(ask=["refund"]))
    await asking.run("Ask", session="waited")
    await desk(store, call("refund", order="1"), limits=Limits(turns=1)).run("Loop", session="limited")
    failing = desk(store, ProviderError("It is down."))
    with pytest.raises(ProviderError):
        await failing.run("Fail", session="failed")
    assert await counts() == [3, 2, 1]
    assert sorted(await ids(store, had="failure")) == ["failed", "limited"]
    await failing.wake("failed")
    await failing.run("Again", session="failed")
    await failing.fork("failed", name="copy")
    assert await counts() == [4, 1, 1]
    await failing.wake(await failing.fork("failed", turn=0))
    assert await counts() == [5, 1, 1]
    day = time.strftime("%F", time.gmtime((await store.info("waited")).created))
    assert await ids(store, had="wait", first_day=day, last_day=day, model="scripted") == ["waited"]
    assert await ids(store, had="wait", last_day="2001-01-01") == await ids(store, model="another") == []
    assert (await Overview(store).activity("agent", day, day))[0].group == "desk"
    assert await Overview(store).activity("agent", "2001-01-01", "2001-12-31") == []


async def test_common_words_and_long_logs_are_found_whole(store, monkeypatch):
    monkeypatch.setattr("stoic.storage.log_index._FEW_SESSIONS", 3)
    monkeypatch.setattr("stoic.storage.log_index._BYTES_A_WRITE", 300)
    for number in range(7):
        await desk(store, call("refund", order=f"n{number % 2}"), f"End{number}").run(
            "Go", session=str(number)
        )
    assert await ids(store, "receipt") == list("6543210")
    assert await ids(store, "receipt n0") == list("6420")
    assert [await ids(store, f"end{number}") for number in range(7)] == [[each] for each in "0123456"]


async def test_no_word_outlives_its_session_or_an_operators_edit(tmp_path):
    async with open_store(path := tmp_path / "s.db") as store:
        await desk(store).run("Mandrake", sender="ann")
        await desk(store, "Hemlock").run("Go", session="s")
        assert len(await ids(store, "mandrake")) == len(await ids(store, "hemlock")) == 1
        with closing(sqlite3.connect(path)) as db, db:
            db.execute("UPDATE events SET data = replace(data, 'Hemlock', 'Parsley')")
        assert (await ids(store, "hemlock"), await ids(store, "parsley")) == ([], ["s"])
        await desk(store).forget("ann")
    assert not any(b"andrake" in file.read_bytes() for file in tmp_path.iterdir())


async def test_a_store_that_encrypts_its_events_is_searched_and_keeps_no_words(tmp_path):
    class Reversing(SQLiteStore):
        async def append(self, session, epoch, events, info):
            await super().append(session, epoch, [each[::-1] for each in events], info)

        async def read(self, session, after=0, limit=None):
            return [each[::-1] for each in await super().read(session, after, limit)]

    async with Reversing(tmp_path / "s.db") as store:
        await desk(store, "hemlock").run("Go", session="s")
        assert await ids(store, "hemlock") == ["s"]
    assert not any(b"hemlock" in file.read_bytes() for file in tmp_path.iterdir())


async def test_the_command_searches(tmp_path):
    async with open_store(tmp_path / "s.db") as store:
        await desk(store, "Überweisung").run("One", session="found")
        await desk(store).run("Two")
    done = stoic("sessions", "--store", "s.db", "--search", "ÜBERW", "--json", cwd=tmp_path)
    assert [each["id"] for each in json.loads(done.stdout)] == ["found"]
