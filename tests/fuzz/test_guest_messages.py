"""Whatever a guest sends, its call is answered with JSON or fails in a way that it can catch."""

import json

from stoic import open_store
from stoic.guest import wire
from stoic.memory import Journal
from stoic.sandbox import Sandbox
from stoic.testing import ScriptedModel
from stoic.tools import LocalToolset
from tests.fuzz.cases import cases, mutated
from tests.fuzz.damage import damaged
from tests.support.agents import add

BYTES = {"$bytes": "AAE="}
CALLS = [
    ("get_config", {"key": "a"}),
    ("scrape_to_markdown", {"html": "<b>a</b>"}),
    ("db_query", {"sql": "SELECT ?, ?", "params": [1, BYTES]}),
    ("db_exec", {"sql": "INSERT INTO t VALUES (:a)", "params": {"a": 1}}),
    ("journal_insert", {"content": "a", "embedding": [1, 0], "provenance": {"source_hash": "a"}}),
    ("journal_search", {"embedding": [1, 0], "limit": 2}),
    ("journal_search_hybrid", {"text": "a", "embedding": "[1, 0]", "limit": 2}),
    ("memory_query", {"query": "a", "top_k": 2}),
    ("mcp_call", {"tool": "add", "arguments": {"x": 1, "y": 2}}),
    ("infer", {"prompt": "a"}),
    ("a2a_send", {"agent": "guest", "payload": {"a": [BYTES]}}),
    ("a2a_recv", {}),
    ("ws_recv", {"handle": 1}),
]
FRAGMENTS = ["1e999", "e999", "-", "[", "]", "{", "}", '"', "\\", "\\u0000", ",", "null", " ", "é"]
GUEST = """
from stoic.guest import *
from stoic.guest import wire
db_exec("CREATE TABLE IF NOT EXISTS t (a)")
for name, text in get_config("calls"):
    try:
        wire.loads(wire.host().call(name, text))
        print("answered")
    except (CallFailed, HostUnavailable) as error:
        print(type(error).__name__)
"""


async def outcomes(calls, folder):
    store = open_store(":memory:")
    async with Sandbox(
        store=store,
        data_dir=folder,
        capabilities=["database", "journal", "mcp", "infer", "a2a"],
        config={"calls": calls},
        memory=Journal(store, "guest", embedder=None),
        mcp=[LocalToolset([add])],
        model=ScriptedModel(then="Yes."),
        seconds=200,
    ) as box:
        outcome = await box.run(GUEST)
    assert outcome.status == "completed", (outcome.error, calls[len(outcome.logs)])
    return outcome.logs


async def test_the_calls_are_sound_until_they_are_damaged(tmp_path):
    logs = await outcomes([(name, json.dumps(arguments)) for name, arguments in CALLS], tmp_path)
    assert logs == ["answered"] * (len(CALLS) - 1) + ["HostUnavailable"]


async def test_any_call_is_answered_or_fails_and_none_gets_a_capability(tmp_path):
    calls = []
    for rng in cases(200):
        name, arguments = rng.choice(CALLS)
        text = json.dumps(damaged(rng, [arguments])[0])[1:-1].replace("Infinity", "1e999")
        calls.append((name, mutated(rng, json.dumps(arguments), FRAGMENTS) if rng.random() < 0.3 else text))
    for start in range(0, len(calls), 100):
        logs = await outcomes(batch := calls[start : start + 100], tmp_path)
        assert ("ws_recv", "answered") not in zip((name for name, _ in batch), logs, strict=True)


def some_value(rng, depth=0):
    match rng.randrange(4 if depth < 3 else 2):
        case 0:
            return rng.choice((None, True, -1, 2**70, 1.5, "", "é\0😀", "$bytes"))
        case 1:
            return rng.randbytes(rng.randint(0, 5))
        case 2:
            return [some_value(rng, depth + 1) for _ in range(rng.randint(0, 3))]
    return {key: some_value(rng, depth + 1) for key in rng.choice(("", "a", "ab", ["$bytes", "a"]))}


def test_json_values_and_bytes_cross_unchanged():
    for rng in cases(2000):
        value = some_value(rng)
        assert repr(wire.loads(wire.dumps(value))) == repr(value)
