"""A store that is written outside Stoic runs the server, rate limits and memory, or says what it lacks."""

import asyncio
import random
from datetime import UTC, datetime

import pytest

from stoic import UsageError
from stoic.governance import Governance
from stoic.memory import Journal
from stoic.server import create_app
from stoic.storage import SQLiteStore, StoreError
from stoic.storage.overview import Overview, Query
from stoic.storage.queues import Mailboxes, full_window
from stoic.testing import call, check_store
from tests.storage.dict_store import DictStore, ServerStore
from tests.storage.helpers import save
from tests.support.agents import Stall, add, scripted
from tests.support.serving import TOKEN, eventually, serving

RUNS, ADD = "POST /agents/agent/runs", call("add", x=1, y=2)


def machine(store):
    """Another object on the same data, as another process would have."""
    other = ServerStore()
    vars(other).update(vars(store))
    return other


async def test_it_passes_the_suite():
    await check_store(ServerStore)


async def test_the_server_runs_approves_and_lists():
    store = ServerStore()
    agent = scripted(ADD, "3.", ADD, "Again.", tools=[add], governance=Governance(ask=["add"]), store=store)
    async with serving(agent) as api:
        await api(RUNS, {"goal": "First", "session": "s"}, expect=202)
        await api.reaches("s", "suspended")
        (pending,) = (await api("GET /pending"))["pending"]
        await api(f"POST /sessions/s/calls/{pending['id']}/approve", {})
        assert (await api.reaches("s", "completed"))["text"] == "3."

        # The server is not told of this approval, and has to find it in the store.
        (pending,) = (await agent.run("Second", session="t")).pending
        await agent.approve("t", pending.id)
        assert (await api.reaches("t", "completed"))["text"] == "Again."

        async def all_acknowledged():
            return not await store.unacknowledged()

        await eventually(all_acknowledged)
        assert [each["id"] for each in (await api("GET /sessions"))["sessions"]] == ["t", "s"]


async def test_the_server_wakes_a_run_that_was_cut_off_and_bounds_its_queue():
    store, stall = ServerStore(), Stall()
    await stall.crash(scripted(stall, store=store).run("Go", session="s"))
    async with serving(scripted(again := Stall(), store=store), concurrency=1, queue=0) as api:
        await again.started.wait()
        await api(RUNS, {"goal": "More"}, expect=429)
        again.go_on.set()
        assert (await api.reaches("s", "completed"))["text"] == "Went on."


async def test_a_schedule_outlives_its_server_and_fires_once():
    store = ServerStore()
    async with serving(scripted(store=store)) as api:
        yearly = await api("POST /schedules", {"agent": "agent", "prompt": "Plan.", "cron": "0 0 1 1 *"})
    async with serving(scripted("Reported.", store=machine(store))) as api:
        now = datetime.now(UTC).isoformat()
        await api("POST /schedules", {"agent": "agent", "prompt": "Report.", "at": now})
        (info,) = await eventually(lambda: store.sessions(status="completed"))
        assert (await api(f"GET /sessions/{info.id}"))["text"] == "Reported."

        async def only_the_yearly_is_left():
            return (await api("GET /schedules"))["schedules"] == [yearly]

        await eventually(only_the_yearly_is_left)
    assert len(await store.sessions()) == 1


async def results_of_three_calls(store):
    rules = Governance(rate_limits={"add": (2, 600)})
    result = await scripted(ADD, ADD, ADD, "Done.", tools=[add], governance=rules, store=store).run("Go")
    return [each.text for each in result.messages if each.role == "tool"]


async def test_a_rate_limit_holds_across_agents():
    store = ServerStore()
    results = await results_of_three_calls(store) + await results_of_three_calls(machine(store))
    assert results[:2] == ["3", "3"]
    assert ["the limit is 2 calls" in each for each in results[2:]] == [True] * 4


async def test_a_rate_limit_holds_when_machines_race():
    machines = [store := ServerStore(), machine(store), machine(store)]
    tries = (full_window(machines[n % 3], {"b": (5, 600)}, f"call {n}") for n in range(30))
    assert (await asyncio.gather(*tries)).count(None) == 5


async def test_a_conversation_is_remembered_and_then_forgotten_without_a_trace():
    store = ServerStore()
    journal = Journal(store, "agent", embedder=None)
    fact = call("return_result", result=[{"text": "They like oolong", "quote": "I like oolong"}])
    agent = scripted("Hello.", "Zanzibar likes oolong.", fact, store=store, memory=journal)
    chat = agent.conversation("zanzibar")
    await chat.complete("I like oolong.")
    await chat.close()
    assert {each.text for each in await journal.search("oolong")} >= {
        "I like oolong.",
        "Zanzibar likes oolong.",
    }
    assert "They like oolong" in [each.text for each in (await agent.dream()).added]
    assert await agent.forget("zanzibar") == 1
    assert not any(word in data for _, data in store.records.values() for word in (b"oolong", b"zanzibar"))


async def test_a_full_record_refuses_more_and_can_be_emptied():
    mail = Mailboxes(ServerStore())
    with pytest.raises(StoreError, match="ServerStore keeps mailboxes in one record, which is full at 16 MB"):
        for _ in range(17):
            await mail.send("a", "b", "x" * 1_000_000)
    assert await mail.take("a", "s")
    await mail.settle("a", "s", is_done=True)
    assert await mail.send("a", "b", "x" * 1_000_000)


async def test_a_damaged_record_stops_the_run():
    store = ServerStore()
    store.records["rate limits"] = (1, b"Not what was written." * 100)
    with pytest.raises(StoreError, match="Cannot use the record 'rate limits' of ServerStore"):
        await results_of_three_calls(store)


@pytest.mark.parametrize(
    ("fields", "text"), [({}, ""), ({"agent": "a"}, "tEa"), ({"parent": "s0"}, ""), ({}, "s7")]
)
async def test_its_pages_are_those_of_sqlite(fields, text):
    async def pages(store):
        rng, found, cursor = random.Random(1), [], None
        for number in rng.sample(range(60), 60):
            choices = {
                "agent": "ab",
                "title": ["Tea", "Milk"],
                "parent": [None, None, "s0"],
                "updated": [1, 2, 3],
            }
            await save(store, f"s{number}", **{name: rng.choice(each) for name, each in choices.items()})
        while cursor or not found:
            page, cursor = await Overview(store).page(Query(fields, text), cursor, 3)
            found.append([info.id for info in page])
        return found

    async with SQLiteStore(":memory:") as sqlite:
        assert await pages(ServerStore()) == await pages(sqlite)


async def test_a_store_without_the_optional_methods_says_what_it_lacks():
    assert all(
        "DictStore cannot hold rate limits" in each for each in await results_of_three_calls(DictStore())
    )
    with pytest.raises(UsageError, match="DictStore cannot run a server, since it has no read_record"):
        create_app([scripted(store=DictStore())], token=TOKEN)
    with pytest.raises(UsageError, match="DictStore cannot hold a journal"):
        Journal(DictStore(), "a")
