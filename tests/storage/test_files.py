# ruff: noqa: F811
"""A file is stored once, apart from the logs, and goes with its last session."""

import asyncio
import random
import sqlite3
from base64 import b64encode
from contextlib import closing, suppress
from datetime import timedelta
from hashlib import sha256

import msgspec
import pytest

from stoic import (
    Audio,
    Document,
    Flow,
    Image,
    Message,
    Signal,
    UsageError,
    export_session,
    import_session,
    open_store,
    workflow,
)
from stoic._util.secrets import protect
from stoic.agent.replay import replay
from stoic.kernel import events as ev
from stoic.kernel.errors import SessionNotFound, StoreError
from stoic.kernel.messages import File, files_of
from stoic.runtime import files as file_module
from stoic.runtime.files import FIELD_WITH_FILES
from stoic.runtime.log import Writer, read_state
from stoic.service.store_copy import copy_store
from stoic.storage import SessionInfo, SQLiteStore
from stoic.testing import call
from tests.storage.dict_store import DictStore
from tests.support.agents import Stall, scripted
from tests.support.padded_pdf import padded_pdf
from tests.support.postgres import postgres, sql, url  # noqa: F401
from tests.support.serving import serving

BRIEF = Document(padded_pdf(30_000), "application/pdf", name="brief.pdf")
CALL = Audio(random.Random(1).randbytes(30_000), "audio/mpeg")
SECOND_CALL = Audio(random.Random(2).randbytes(70_000), "audio/mpeg")
ALL = [BRIEF, CALL, SECOND_CALL]


@pytest.fixture(params=["sqlite", pytest.param("postgresql", marks=pytest.mark.cluster)])
async def store(request, path):
    async with open_store(path if request.param == "sqlite" else request.getfixturevalue("url")) as store:
        store.address = path if request.param == "sqlite" else request.getfixturevalue("url")
        yield store


def count(store, table="files"):
    if not isinstance(store, SQLiteStore):
        return sql(store.address, f"SELECT count(*) FROM stoic.{table}")[0][0]
    with closing(sqlite3.connect(store.path)) as db:
        return db.execute(f"SELECT count(*) FROM {table}").fetchone()[0]


def files_in(messages):
    return [file for message in messages for file in files_of(message.content)]


async def seen_later(store, session):
    agent = scripted("Again.", store=store)
    result = await agent.run("And now?", session=session)
    assert files_in(result.messages) == files_in(agent.model.requests[0].messages)
    return files_in(result.messages)


async def exported(store, session):
    return [line async for line in export_session(store, session)]


@pytest.fixture
def reads(monkeypatch):
    made, read = [], file_module.read_file
    monkeypatch.setattr(file_module, "read_file", lambda *given: made.append(given) or read(*given))
    return made


async def test_a_20_mb_pdf_and_ten_forks_take_under_30_mb(path):
    agent = scripted("Read.", store=path)
    await agent.run(["Read.", Document(padded_pdf(20_000_000), "application/pdf")], session="s")
    forks = [await agent.fork("s") for _ in range(10)]
    assert 20e6 < sum(file.stat().st_size for file in path.parent.glob("agent.db*")) < 30e6
    assert len((await seen_later(agent.store, forks[-1]))[0].data) > 20e6


async def test_a_file_is_kept_once_and_goes_with_its_last_session(store):
    agent = scripted(then="Read.", store=store)
    first = await agent.run(["Read.", *ALL], session="a")
    await agent.run("Go on.", session="b", history=first.messages)
    await agent.fork("a", name="c")
    assert count(store) == 3 and sum(map(len, await store.read("b"))) < 2000
    await store.delete("a")
    assert await seen_later(store, "b") == ALL
    await store.delete("b")
    assert await seen_later(store, "c") == ALL
    await store.prune(timedelta(0))
    assert (count(store), count(store, "file_holders")) == (0, 0)


async def test_forgetting_a_sender_leaves_nothing_of_their_file(path):
    agent = scripted("Read.", store=path)
    await agent.conversation("ann").complete(["Read.", CALL])
    await agent.forget("ann")
    assert not any(CALL.data[5000:5100] in file.read_bytes() for file in path.parent.glob("agent.db*"))


async def test_only_a_request_reads_a_file_and_only_once(store, reads):
    def again() -> Document:
        return BRIEF

    agent = scripted("Read.", call("again"), call("again"), "Done.", tools=[again], store=store)
    await agent.run(["Read.", BRIEF], session="s")
    await agent.fork("s")
    (reference,) = files_in((await read_state(store, "s")).messages)
    assert (reference.data, reference.size, reference.name) == (b"", len(BRIEF.data), "brief.pdf")
    assert not reads
    assert files_in((await agent.run("More.", session="s")).messages) == [BRIEF] * 3
    assert len(reads) == 1


async def test_a_write_that_fails_leaves_no_file(store):
    async with Writer.open(store, SessionInfo(id="s")) as writer:
        await writer.release()
        writer.record(ev.RunStarted(("Read.", BRIEF)))
        with pytest.raises(StoreError):
            await writer.flush()
    assert count(store) == 0


async def test_deleting_races_with_forks_and_new_sessions(store):
    agent = scripted(then="Read.", store=store)

    async def after(seconds, work):
        await asyncio.sleep(seconds)
        with suppress(SessionNotFound):
            await work

    for number in range(8):
        await agent.run(["Read.", BRIEF], session="old")
        other = agent.fork("old", name="new") if number % 2 else agent.run(["Read.", BRIEF], session="new")
        await asyncio.gather(after(number / 2000, store.delete("old")), after(0.001, other))
        if await store.sessions(id="new"):
            assert await seen_later(store, "new") == [BRIEF]
            await agent.fork("new", name="twin")
        await asyncio.gather(store.delete("new"), store.delete("twin"))
        assert count(store) == 0


async def test_a_fork_whose_source_goes_meanwhile_is_not_made(store):
    async def instructions(deps):
        if await store.sessions(id="s"):
            await store.delete("s")
        return "Be brief."

    agent = scripted("Read.", store=store, instructions=instructions)
    await agent.run(["Read.", BRIEF], session="s")
    with pytest.raises(SessionNotFound):
        await agent.fork("s", name="late")
    assert not await store.sessions() and count(store) == 0


async def test_a_queued_goal_keeps_its_file(store):
    stall = Stall()
    agent = scripted(stall, "Read.", store=store)
    await agent.start("Wait.", session="s")
    await stall.started.wait()
    queued = await agent.start(["Read.", BRIEF], session="s", if_busy="queue")
    assert len((await store.inbox("s"))[0]) < 1000 and count(store) == 1
    lines = await exported(store, "s")
    stall.go_on.set()
    assert files_in((await queued.result()).messages) == files_in(agent.model.requests[1].messages) == [BRIEF]
    elsewhere = scripted(then="Read.")
    await import_session(elsewhere.store, lines)
    assert files_in((await elsewhere.wake("s")).messages) == [BRIEF]
    await agent.aclose()


async def test_a_hook_sees_files_whole_and_may_add_one(store):
    class Attach:
        def before_model(self, request):
            assert files_in(request.messages) == [BRIEF]
            return request.replace(messages=[Message("user", ("Listen.", CALL)), *request.messages])

    agent = scripted("One.", "Two.", hooks=[Attach()], store=store)
    await agent.run(["Read.", BRIEF], session="s")
    await agent.run("More.", session="s")
    assert [files_in(each.messages) for each in agent.model.requests] == [[CALL, BRIEF]] * 2
    assert sum(map(len, await store.read("s"))) < 3000 and count(store) == 2
    assert await replay(agent, store, "s") == 2


async def test_a_handoffs_filter_sees_files_whole(store):
    def keep(messages):
        assert files_in(messages) == [BRIEF]
        return [Message("user", ("Yours.", BRIEF, CALL))]

    billing = scripted("Done.", name="billing")
    triage = scripted(call("transfer_to_billing"), handoffs=[billing.as_handoff(filter=keep)], store=store)
    assert (await triage.run(["Read.", BRIEF], session="s")).status == "completed"
    assert files_in(billing.model.requests[0].messages) == [BRIEF, CALL] and count(store) == 2


async def test_a_workflow_refers_to_the_files_of_its_children(path):
    reader, seen = scripted(then="Read."), []

    @workflow(store=path)
    async def read_twice(flow: Flow) -> None:
        first = await reader.run(["Read.", BRIEF])
        seen.append(files_in(first.messages))
        await flow.wait("go")
        await reader.run("Again.", history=first.messages)

    await read_twice.run(session="w")
    await read_twice.signal("w", Signal("go"))
    assert (await read_twice.wake("w")).status == "completed"
    assert seen == [[BRIEF], [BRIEF]] and files_in(reader.model.requests[1].messages) == [BRIEF]
    assert sum(map(len, await read_twice.store.read("w"))) < 10_000 and count(read_twice.store) == 1


async def test_an_export_moves_between_every_kind_of_store(store):
    await scripted("Read.", store=store).run(["Read.", *ALL, BRIEF], session="s")
    lines, outside = await exported(store, "s"), DictStore()
    assert sum(line.startswith('{"file"') for line in lines) == 3
    await store.delete("s")
    with pytest.raises(UsageError, match="lacks"):
        await import_session(store, lines[:-1])
    await import_session(outside, lines)
    await import_session(store, await exported(outside, "s"))
    assert count(store) == 3
    assert await seen_later(store, "s") == await seen_later(outside, "s") == [*ALL, BRIEF]


async def test_a_subclass_that_writes_its_own_way_is_given_the_bytes(path):
    class Mirrored(SQLiteStore):
        async def append(self, session, epoch, events, info):
            mirror.extend(events)
            await super().append(session, epoch, events, info)

    mirror, store = [], Mirrored(path)
    await scripted("Read.", store=store).run(["Read.", BRIEF], session="s")
    assert msgspec.json.encode(BRIEF.data) in b"".join(mirror) and await seen_later(store, "s") == [BRIEF]


@pytest.mark.cluster
async def test_files_are_copied_to_postgresql(path, url):
    async with open_store(path) as store:
        await scripted("Read.", store=store).run(["Read.", *ALL], session="s")
    await asyncio.to_thread(copy_store, path, open_store(url), (), lambda *_: None)
    async with open_store(url) as store:
        assert await seen_later(store, "s") == ALL


async def test_a_hash_does_not_open_another_sessions_file(path):
    agent, digest = scripted(then="Read.", store=path), sha256(BRIEF.data).hexdigest()
    await agent.run(["Read.", BRIEF], session="mine")
    await agent.run("Hello.", session="other")
    with pytest.raises(UsageError, match="with its bytes"):
        await agent.run(["Read.", *files_in((await read_state(agent.store, "mine")).messages)], session="new")
    assert not await agent.store.sessions(id="new")
    async with serving(agent) as api:
        await api(f"GET /sessions/other/files/{digest}", expect=404)
        async with api.http.get(f"/v1/sessions/mine/files/{digest}") as response:
            assert await response.read() == BRIEF.data
            assert response.content_type == "application/octet-stream"
            assert response.headers["content-disposition"] == "attachment"


async def test_a_secret_in_a_document_of_text_is_not_stored(path):
    protect(secret := "sk-files-0123456789abcdef")
    notes = Document(f"key={secret}".encode(), "text/plain", name=secret)
    async with scripted("Read.", store=path) as agent:  # A dropped one would be closing its files meanwhile.
        await agent.run(["Read.", notes])
        assert not any(secret.encode() in file.read_bytes() for file in path.parent.glob("agent.db*"))


def test_every_field_of_an_event_that_can_hold_a_file_is_known():
    def holds_files(info):
        if isinstance(info, msgspec.inspect.StructType):
            fields = [each.name for each in info.fields if holds_files(each.type)]
            assert fields == ([FIELD_WITH_FILES[info.cls]] if info.cls in FIELD_WITH_FILES else [])
            return info.cls is File or bool(fields)
        inner = [getattr(info, name, None) for name in ("item_type", "value_type")]
        inner += [*getattr(info, "types", ()), *getattr(info, "item_types", ())]
        return sum(holds_files(each) for each in inner if each) > 0

    assert holds_files(msgspec.inspect.type_info(ev.Event))


async def test_an_image_stays_in_its_event_where_released_clients_read_it(store):
    photo = Image(random.Random(3).randbytes(200_000), "image/png")
    await scripted("Seen.", store=store).run(["Look.", photo], session="s")
    assert count(store) == 0
    assert any(b64encode(photo.data) in event for event in await store.read("s"))
