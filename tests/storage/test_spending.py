"""In a report of usage, each model call counts once."""

import json
from datetime import UTC, date, datetime

import pytest

from stoic import Agent, Limits, ProviderError, Usage, UsageError, export_session, import_session, open_store
from stoic.providers import Reply, Router
from stoic.sandbox import Sandbox
from stoic.testing import ScriptedModel, call
from tests.storage.dict_store import DictStore
from tests.support.agents import scripted
from tests.support.postgres import postgres  # noqa: F401

POSTGRESQL = pytest.param("postgresql", marks=pytest.mark.cluster)
own_stores = pytest.mark.parametrize("store", ["sqlite", POSTGRESQL], indirect=True)


@pytest.fixture(params=["sqlite", "custom", POSTGRESQL])
async def store(request, path):
    if request.param == "postgresql":
        path = request.getfixturevalue("postgres").fresh()
    async with DictStore() if request.param == "custom" else open_store(path) as store:
        yield store


def paid(usd, *calls):
    return Reply("Fine.", calls, usage=Usage(10, 1, usd=usd))


async def dollars(store, by="agent", **options):
    return {getattr(row, by): row.usage.usd for row in await store.usage(by, **options)}


async def delegate(store):
    child = scripted(paid(1), name="child")
    script = paid(0.01, call("child", goal="Look.")), paid(0.01)
    parent = scripted(*script, then=paid(5), name="parent", tools=[child.as_tool()], store=store)
    await parent.run("Go.", session="s")
    return parent


async def exported(store):
    return [line async for line in export_session(store, "s")]


async def test_a_sub_agent_and_a_fork_count_once(store):
    parent = await delegate(store)
    await parent.fork("s", name="copy")
    assert await dollars(store) == {"child": 1, "parent": 0.02}
    await parent.run("Again.", session="copy")
    (total,) = await store.usage([])
    assert (total.calls, total.usage) == (4, Usage(40, 4, usd=6.02))


async def test_a_nested_think_counts_once(store):
    thinker = scripted(then=paid(1, call("return_result", result=7)), name="thinker", store=store)

    async def work():
        return [await thinker.think(int, job="j").text("How many?") for _ in range(3)]

    agent = scripted(paid(0.25, call("work")), paid(0.25), name="boss", tools=[work], store=store)
    await agent.run("Go.")
    assert await dollars(store) == {"boss": 0.5, "thinker": 1}
    assert await dollars(store, agent="boss") == {"boss": 0.5}


async def test_a_routers_calls_and_a_summary_are_under_the_models_that_made_them(store):
    long = Reply("Words. " * 600, usage=Usage(usd=1))
    router = Router(
        [ScriptedModel(then=ProviderError("Down."), name="a"), ScriptedModel(then=long, name="b")]
    )
    writer = ScriptedModel(then=paid(0.5), name="writer")
    agent = Agent(router, compaction_model=writer, limits=Limits(context=3000), store=store)
    runs = 0
    while not writer.requests:
        runs += (await agent.run("Go on.", session="s")).turns
    assert await dollars(store, "model") == {"b": runs, "writer": 0.5}


async def test_an_import_counts_once_on_its_own_day(store):
    await delegate(source := open_store(":memory:"))
    lines = [json.loads(line) for line in await exported(source)]
    for line in lines:
        line.get("event", {})["at"] = int(datetime(2020, 2, 29, 23, 59, tzinfo=UTC).timestamp() * 1000)
    for _ in range(2):
        await store.delete("s")
        await import_session(store, map(json.dumps, lines))
    await scripted(paid(5), name="parent", store=store).run("Again.", session="s")
    assert (await dollars(store, "day"))["2020-02-29"] == 1.02
    assert await dollars(store, since=date(2020, 2, 29), until="2020-02-29") == {"child": 1, "parent": 0.02}
    assert await dollars(store, since="2020-03-01") == {"parent": 5}
    assert await store.usage([], until="2020-02-28") == []


async def test_calls_with_no_price_are_told_apart(store):
    agent = scripted("Free?", Reply("No counts."), paid(1), store=store)
    await agent.run("Go.")
    assert await dollars(store) == {agent.name: None}
    await agent.run("Go."), await agent.run("Go.")
    assert [(row.calls, row.unpriced, row.usage.usd) for row in await store.usage()] == [(3, 2, 1)]


@own_stores
async def test_deleting_gives_no_money_back_and_an_id_can_be_used_again(store):
    for _ in range(2):
        await delegate(store)
        await store.delete("s")
    assert await dollars(store) == {"child": 2, "parent": 0.04}


@own_stores
async def test_a_summary_and_a_dream_count_and_forgetting_keeps_the_amounts(store):
    dreamt = paid(4, call("return_result", result=[]))
    agent = scripted(paid(1), paid(2), dreamt, store=store)
    await agent.conversation("ann").complete("Hello.")
    await agent.conversation("ann").close()
    await agent.dream()
    assert await dollars(store, "sender") == {"ann": 3, None: 4}
    assert await dollars(store, "sender", sender="ann") == {"ann": 3}
    await agent.forget("ann")
    assert await dollars(store, "sender") == {None: 7}


async def test_a_guest_pays_for_its_calls_and_stops_at_one_with_no_price():
    model = ScriptedModel(paid(1), then="Free?", name="m")
    box = Sandbox(capabilities=["infer"], model=model, limits=Limits(usd=5), store=":memory:")
    outcome = await box.run("from stoic import guest\nfor _ in range(5): guest.infer('Hello')")
    assert "m reported no cost" in outcome.error
    assert [(row.model, row.calls, row.usage.usd) for row in await box.store.usage("model")] == [("m", 2, 1)]


@pytest.mark.parametrize(
    "options, message",
    [
        ({"by": "modle"}, "model"),
        ({"since": "01/02/2026"}, "since takes a day"),
        ({"until": "2026-02-30"}, "until takes a day"),
        ({"since": datetime(2026, 1, 1, 12)}, "since takes a day"),
        ({"since": "2026-02-01", "until": "2026-01-01"}, "empty"),
    ],
)
async def test_a_wrong_question_is_refused(options, message):
    with pytest.raises(UsageError, match=message):
        await open_store(":memory:").usage(**options)
