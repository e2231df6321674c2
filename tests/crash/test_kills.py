import asyncio
import random
import re
import signal
import subprocess
import sys
import threading
import time
from collections import Counter
from contextlib import contextmanager
from pathlib import Path

import pytest

from stoic import Agent
from stoic.testing import ScriptedModel, call
from tests.storage.helpers import sql
from tests.support.model_server import ModelServer

STEPS = 60
KILLS_A_SEED = 14


@contextmanager
def worker(folder, server, wire="chat"):
    command = [sys.executable, Path(__file__).with_name("worker.py"), folder, server.root, wire]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as process:
        try:
            first = process.stdout.readline()
            assert first == "ready\n", first + process.stdout.read()
            yield process
        finally:
            process.kill()


def outcome(folder, server, wire="chat"):
    with worker(folder, server, wire) as process:
        return process.stdout.read(), process.wait()


def ledger(folder):
    return (folder / "ledger").read_text().splitlines()


def calls_of(step):
    return [call(("send", "post")[(step + n) % 2], label=f"step-{step}.{n}") for n in range(1 + step % 3)]


class Model:
    """Makes one to three calls a step. It stalls at `stall_at`, so that no run ends before its last kill."""

    def __init__(self):
        self.step = self.stall_at = 0
        self.asked = threading.Semaphore(0)

    async def __call__(self, request):
        self.step = len(set(re.findall(r"step-(\d+)", str(request))))
        self.asked.release()
        if self.step >= self.stall_at:
            await asyncio.Event().wait()
        return calls_of(self.step) if self.step < STEPS else "Finished."


@pytest.mark.parametrize(("seed", "wire"), [(1, "chat"), (2, "responses"), (3, "anthropic"), (4, "chat")])
def test_a_run_that_is_killed_again_and_again_finishes_and_repeats_nothing(tmp_path, seed, wire):
    chance, model = random.Random(seed), Model()
    with ModelServer(then=model) as server:
        for _ in range(KILLS_A_SEED):
            model.asked, model.stall_at = threading.Semaphore(0), min(model.step + 8, STEPS)
            requests, delay = chance.randrange(9), chance.uniform(0, 0.008)
            with worker(tmp_path, server, wire) as process:
                # With no request to wait for, the kill lands while the store opens or the run wakes.
                for _ in range(requests):
                    assert model.asked.acquire(timeout=60)
                    if model.step >= model.stall_at:
                        break
                time.sleep(delay)
                process.kill()
                assert (process.stdout.read(), process.wait()) == ("", -signal.SIGKILL)
        model.stall_at = STEPS + 1
        assert outcome(tmp_path, server, wire) == (f"completed {STEPS + 1} Finished.\n", 0)

    assert server.malformed == []
    assert sql(tmp_path / "agent.db", "PRAGMA integrity_check") == [("ok",)]
    assert sorted(file.name for file in tmp_path.iterdir()) == ["agent.db", "ledger"]

    runs = Counter(ledger(tmp_path))
    assert max(runs.values()) == 1
    labels = [each.arguments["label"] for step in range(STEPS) for each in calls_of(step)]
    messages = asyncio.run(Agent(ScriptedModel(), store=tmp_path / "agent.db").wake("s")).messages
    results = [message.text for message in messages if message.role == "tool"]
    for label, result in zip(labels, results, strict=True):
        assert (result == f"done {label}" and runs[label] == 1) or "outcome is unknown" in result
    unknown = sum("outcome is unknown" in result for result in results)
    print(f"{unknown} of {len(labels)} calls were cut short.")
    assert unknown <= 3 * KILLS_A_SEED


def test_fault_15_a_side_effect_is_not_repeated_when_its_result_was_never_saved(tmp_path):
    with ModelServer(call("charge"), "I will check.") as server:
        assert outcome(tmp_path, server) == ("", -signal.SIGKILL)
        assert outcome(tmp_path, server) == ("completed 2 I will check.\n", 0)
    assert len(ledger(tmp_path)) == 1
    assert "outcome is unknown" in server.requests[1]["messages"][-1]["content"]


def test_an_idempotent_call_that_was_cut_short_runs_again_with_the_same_key(tmp_path):
    with ModelServer(call("upsert"), "Stored.") as server:
        assert outcome(tmp_path, server) == ("", -signal.SIGKILL)
        assert outcome(tmp_path, server) == ("completed 2 Stored.\n", 0)
    first, second = ledger(tmp_path)
    assert first == second != ""
    assert server.requests[1]["messages"][-1]["content"] == "stored"
