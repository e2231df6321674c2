import asyncio
import json
import logging
import socket
import sqlite3
import tracemalloc
from contextlib import ExitStack, closing

import pytest
from pydantic import ValidationError

from stoic import open_store
from stoic.server import agents, completions, memories, schedules, sessions
from stoic.server.shapes import Body
from stoic.storage.overview import Overview, Query
from stoic.storage.schedules import Schedules
from tests.storage.dict_store import ServerStore
from tests.storage.helpers import save
from tests.support.agents import scripted
from tests.support.postgres import postgres  # noqa: F401
from tests.support.serving import TOKEN, serving

RUNS = "POST /agents/agent/runs"


@pytest.fixture(params=["sqlite", "custom", pytest.param("postgresql", marks=pytest.mark.cluster)])
def store(request):
    if request.param == "postgresql":
        return open_store(request.getfixturevalue("postgres").fresh())
    return ServerStore() if request.param == "custom" else open_store(":memory:")


def event_of(text):
    return json.dumps({"type": "reported", "kind": "log", "data": text}, ensure_ascii=False).encode()


async def test_too_many_values_are_refused_unparsed_but_text_that_looks_like_them_is_not():
    async with serving(scripted(then="Done.")) as api:
        for route in (RUNS, "POST /chat/completions", "POST /a2a/agent", "POST /schedules"):
            for values in ([1] * 200_000, ["\\"] * 300_000, dict.fromkeys(map(str, range(200_000)))):
                refused = await api(route, {"criteria": values}, expect=413)
                assert "100,000 JSON values" in refused["error"]["message"]
        parts = {"params": {"message": {"parts": [{}] * 6000}}}
        assert "10,000 JSON values" in str(await api("POST /a2a/agent", parts, expect=413))
        await api(RUNS, {"goal": '",[{\\' * 200_000}, expect=202)
        assert len(str(await api(RUNS, {"x" * 10**6: 1}, expect=422))) < 1000


def bodies():
    found = (vars(module).values() for module in (agents, completions, memories, schedules, sessions))
    return {each for values in found for each in values if isinstance(each, type) and issubclass(each, Body)}


@pytest.mark.parametrize("body", sorted(bodies(), key=str))
def test_no_field_makes_an_error_for_each_of_its_wrong_items(body):
    many = dict.fromkeys(map(str, range(5000)), 1)
    for given in (many, *({name: value} for name in body.model_fields for value in ([1] * 5000, many))):
        try:
            body.model_validate(given)
        except ValidationError as error:
            assert error.error_count() < 20


async def test_large_events_arrive_whole_in_a_page_and_in_a_stream(store):
    overhead = len(event_of(""))
    texts = ["a", "é🙂" * 300_000, "x" * (2**17 - overhead), *["b" * 50_000] * 6, "c"]
    await save(store, "s", *map(event_of, texts), agent="agent", status="completed")
    async with serving(scripted(store=store)) as api:
        page = await api("GET /sessions/s/events")
        assert ([each["data"] for each in page["events"]], page["after"]) == (texts, len(texts))
        page = await api("GET /sessions/s/events?after=1&limit=5")
        assert ([each["data"] for each in page["events"]], page["after"]) == (texts[1:6], 6)
        assert await api("GET /sessions/s/events?after=50") == {"events": [], "after": 50}
        async with api.http.get("/v1/sessions/s/events", headers={"accept": "text/event-stream"}) as stream:
            lines = (await stream.text()).split("\n")
        assert [json.loads(line[6:])["data"] for line in lines if line.startswith("data: ")] == texts


@pytest.mark.parametrize("accept", ["text/event-stream", "application/json"])
async def test_stalled_readers_hold_little_and_do_not_spoil_a_shutdown(accept, caplog, capfd):
    agent = scripted()
    await save(agent.store, "s", *[event_of("x" * 10**7)] * 2, agent="agent", status="completed")
    head = f"GET /v1/sessions/s/events HTTP/1.1\r\nHost: x\r\nAccept: {accept}\r\n"
    with ExitStack() as readers:
        async with serving(agent) as api:
            await api("GET /sessions")
            tracemalloc.start()
            readers.callback(tracemalloc.stop)
            for _ in range(5):
                reader = socket.create_connection(("127.0.0.1", int(api.url.rpartition(":")[2])))
                readers.enter_context(reader).sendall(f"{head}Authorization: Bearer {TOKEN}\r\n\r\n".encode())
            await asyncio.sleep(1)
            assert tracemalloc.get_traced_memory()[1] < 10**7
    assert [each for each in caplog.records if each.levelno >= logging.ERROR] == []
    assert "ERROR" not in capfd.readouterr().err


async def test_finding_the_running_does_not_read_the_queue(monkeypatch):
    async def listing(**fields):
        asked.append(fields)
        return await original(**fields)

    async with open_store(":memory:") as store:
        for number in range(300):
            await save(store, f"s{number}", updated=number)
        for session in ("s0", "s1", "s297", "s298", "s299"):
            await store.acquire(session)
        asked, original, overview = [], store.sessions, Overview(store)
        monkeypatch.setattr(store, "sessions", listing)
        first, cursor = await overview.page(Query({"status": "running"}), None, 4)
        rest, end = await overview.page(Query({"status": "running"}), cursor, 4)
        assert [info.id for info in first + rest] == ["s299", "s298", "s297", "s1", "s0"]
        assert (end, len(asked)) == (None, 5)
        first, cursor = await overview.page(Query({"status": "unfinished"}), None, 1)
        rest, _ = await overview.page(Query({"status": "unfinished"}), cursor, 1)
        assert [info.id for info in first + rest] == ["s296", "s295"]


async def test_reads_go_on_while_writes_wait_for_another_programs_lock(tmp_path):
    async with open_store(path := tmp_path / "log.db") as earlier:
        await save(earlier, "s", b"1")
        await Schedules(earlier).all()
    async with open_store(path) as store:
        with closing(sqlite3.connect(path, isolation_level=None)) as other:
            other.execute("BEGIN IMMEDIATE")
            writes = asyncio.gather(*(store.post("s", b"%d" % number) for number in range(3)))
            for _ in range(3):
                assert (await store.read("s"), await Schedules(store).all()) == ([b"1"], [])
            assert not writes.done()
        await writes
        assert await store.inbox("s") == [b"0", b"1", b"2"]
