"""Whatever is given as a history, or as a session's export, is refused or leaves a log that can be read."""

import json
import shutil
from itertools import count

import pytest
from msgspec import to_builtins

from stoic import Image, Message, ToolCall, UsageError, export_session, import_session, open_store
from stoic.kernel import events as ev
from stoic.kernel.amendments import malformation
from stoic.kernel.history_import import import_history
from stoic.runtime.log import read_state
from stoic.storage import ScopedStore
from tests.fuzz.cases import cases
from tests.fuzz.spoiling import spoiled
from tests.promises.specimen import FOLDER

ODD = [
    *(None, True, 0, -1, 7, 10**30, 1.5, "", " ", "a", "user", "assistant", "tool", "\ud83d", "[" * 5000),
    *([], {}, ["a"], [[]], [1, 2], {"a": 1}, {"type": "text"}, "data:image/png;base64,eA==", "data:,"),
]
CALL = {"id": "a", "type": "function", "function": {"name": "add", "arguments": '{"x": 1}'}}
PARTS = [
    {"type": "text", "text": "Look."},
    {"type": "image_url", "image_url": {"url": "data:image/png;base64,eA=="}},
    {"type": "image_url", "image_url": {"url": "https://example.com/a.png"}},
    {"type": "file", "file": {"file_data": "eA==", "filename": "a.txt"}},
    {"type": "input_audio", "input_audio": {"data": "eA==", "format": "wav"}},
]
OWN = [
    Message("user", ("Look.", Image(b"x", "image/png"))),
    Message("assistant", calls=(ToolCall("a", "add", {"x": 1}),), thinking="Hm."),
    Message("tool", "2", call_id="a"),
]
MESSAGES = [
    {"role": "system", "content": "Be kind."},
    {"role": "user", "content": "Hi"},
    {"role": "user", "content": PARTS},
    {"role": "assistant", "content": "Hello.", "reasoning_content": "Hm."},
    {"role": "assistant", "content": None, "tool_calls": [CALL, CALL | {"id": "b"}]},
    {"role": "tool", "tool_call_id": "a", "content": "2"},
    {"role": "tool", "tool_call_id": "b", "content": ""},
    *json.loads(json.dumps(to_builtins(OWN))),
]


def test_a_history_is_refused_or_is_well_formed_and_can_be_stored():
    for rng in cases(2500):
        history, ids = rng.choices(MESSAGES, k=rng.randint(1, 5)), map(str, count())
        if rng.random() < 0.8:
            history = spoiled(rng, history, ODD, ("role", "calls", "call_id", "tool_calls", "thinking"))
        if rng.random() < 0.3:
            history.insert(rng.randint(0, len(history)), rng.choice(OWN))
        try:
            system, messages = import_history(history, ids.__next__)
        except UsageError:
            continue
        assert not messages or malformation(messages) is None, history
        assert all(each.role == "assistant" for each in messages if each.calls), history
        for event in (ev.Instructed(system), ev.Imported(messages)):
            assert ev.decode_event(ev.encode(event)) == event, history


@pytest.fixture
async def exports(tmp_path):
    """Give the lines of each session of a store that has every kind of event."""
    file = shutil.copy(max(FOLDER.iterdir()) / "agent.db", tmp_path / "a.db")
    async with open_store(file) as store:
        sessions = sorted(each.id for each in await store.sessions(parent=None))
        return [[line async for line in export_session(store, each)] for each in sessions]


async def test_a_damaged_export_is_refused_whole_or_can_be_read_and_exported_again(exports):
    async with open_store(":memory:") as shared:
        for number, rng in enumerate(cases(250)):
            store, lines = ScopedStore(shared, str(number)), list(map(json.loads, rng.choice(exports)))
            if rng.random() < 0.3:
                lines.insert(rng.randint(1, len(lines)), lines.pop(rng.randrange(len(lines))))
            else:
                lines = spoiled(rng, lines, ODD)
            try:
                await import_session(store, map(json.dumps, lines))
            except UsageError:
                assert not await store.sessions()
            for info in await store.sessions():
                assert (await read_state(store, info.id)).last_run
                assert [line async for line in export_session(store, info.id)]
