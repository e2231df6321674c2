"""QUEUE_KILLS=40 python -m pytest tests/crash/test_queue.py"""

import asyncio
import json
import os
import subprocess
import sys
from pathlib import Path
from random import Random

import pytest

from stoic import open_store
from tests.support.postgres import postgres  # noqa: F401
from tests.support.serving import eventually

KILLS = int(os.environ.get("QUEUE_KILLS", "2"))
MESSAGES = 2 * KILLS + 4


@pytest.mark.parametrize("kind", ["sqlite", pytest.param("postgresql", marks=pytest.mark.cluster)])
async def test_two_processes_that_are_killed_lose_no_goal_and_run_none_twice(kind, request, tmp_path):
    location = str(tmp_path / "agent.db") if kind == "sqlite" else request.getfixturevalue("postgres").fresh()
    random, notes = Random(1), tmp_path / "notes"
    notes.touch()

    def launch(name):
        program = Path(__file__).with_name("chatter.py")
        return subprocess.Popen([sys.executable, program, location, tmp_path, name, str(MESSAGES)])

    async def has_noted(count):
        return len(notes.read_text().splitlines()) >= count or all(
            p.poll() is not None for p in apps.values()
        )

    apps = {name: launch(name) for name in "ab"}
    try:
        for _ in range(KILLS):
            wanted = len(notes.read_text().splitlines()) + 1
            await eventually(lambda: has_noted(wanted))  # noqa: B023
            await asyncio.sleep(random.uniform(0, 0.02))
            for name in random.choice(["a", "b", "ab"]):
                apps[name].kill()
                apps[name].wait()
                apps[name] = launch(name)
        assert [await asyncio.to_thread(each.wait, 120) for each in apps.values()] == [0, 0]
    finally:
        for each in apps.values():
            each.kill()
            each.wait()
    async with open_store(location) as store:
        events = [json.loads(each) for each in await store.read("s")]
    goals = [each["goal"] for each in events if each["type"] == "run_started"]
    for name in apps:
        assert [goal for goal in goals if goal[0] == name] == [f"{name} {n}" for n in range(MESSAGES)]
    assert [each["status"] for each in events if each["type"] == "run_ended"] == ["completed"] * len(goals)
    assert len(noted := notes.read_text().splitlines()) == len(set(noted))
