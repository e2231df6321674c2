"""PIPELINE_KILLS=50 python -m pytest tests/workflows/test_example.py -s -k killed"""

import asyncio
import json
import os
import re
import shutil
import sqlite3
import subprocess
import sys
from collections import Counter
from contextlib import closing, suppress
from random import Random

import pytest

from stoic import open_store
from stoic.testing import call
from tests.support.command_line import stoic
from tests.support.model_server import ModelServer
from tests.support.needs import ROOT
from tests.support.postgres import Postgres
from tests.support.serving import Client, eventually, free_port, start_process
from tests.support.temporal import Temporal

EXAMPLE = ROOT / "examples" / "invoices"
KILLS = int(os.environ.get("PIPELINE_KILLS", "6"))
ITEMS, LATE_KILLS = 4 * KILLS, 4
HOLD_SECONDS = 65 if KILLS >= 50 else 1  # Only a wait of over a minute leaves the process.


def entries(folder):
    with suppress(sqlite3.OperationalError), closing(sqlite3.connect(folder / "ledger.db", timeout=0)) as db:
        return db.execute("SELECT text, dollars FROM entries").fetchall()
    return []


def use_model(server, monkeypatch):
    monkeypatch.setenv("MODEL", "openai:m")
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    monkeypatch.setenv("OPENAI_API_KEY", "none")


class Reader:
    """A model that holds back the invoices from `allowed` on, so that every kill finds work under way."""

    def __init__(self):
        self.allowed, self.asked = 0, []

    async def reply(self, request):
        self.asked.append(number := int(re.search(r"Supplier (\d+)", json.dumps(request))[1]))
        while number >= self.allowed:
            await asyncio.sleep(0.02)
        return call("return_result", supplier=f"Supplier {number}", dollars=number + 1)


class Deployment:
    """`kill` ends the process that runs workflows with SIGKILL, and starts another."""

    def __init__(self, folder, has_workers):
        self.folder, self.port = folder, free_port()
        self.command = ("worker",) if has_workers else ("serve", "--port", self.port)
        self.others = [start_process("serve", "--port", self.port, cwd=folder)] if has_workers else []
        self.runner, self.kills = start_process(*self.command, cwd=folder), 0

    async def kill(self):
        self.runner.kill()
        self.runner.wait()
        self.kills += 1
        self.runner = await asyncio.to_thread(start_process, *self.command, cwd=self.folder)

    def close(self):
        for process in (self.runner, *self.others):
            process.kill()
            process.wait()


@pytest.fixture(params=["sqlite", pytest.param("cluster", marks=pytest.mark.cluster)])
def backend(request, tmp_path_factory):
    """Give the store, and any other lines for stoic.toml."""
    folder = tmp_path_factory.mktemp("backend")
    if request.param == "sqlite":
        yield folder / "log.db", ""
        return
    with Postgres() as postgres:
        temporal = Temporal(folder)
        yield postgres.fresh(), f'temporal = {{ address = "{temporal.address}" }}'
        temporal.stop()


async def kill_throughout(deployment, api, reader):
    async def has_posted(count):
        async with asyncio.timeout(120):
            while len(entries(deployment.folder)) < count:
                await asyncio.sleep(0.001)  # So that a kill can come between an effect and its record.

    chance, early_kills = Random(0), KILLS - LATE_KILLS
    for number in range(1, early_kills + 1):
        before, reader.allowed = reader.allowed, ITEMS * number // (early_kills + 1)
        await has_posted(chance.randint(before + 1, reader.allowed))
        await deployment.kill()
    reader.allowed = ITEMS

    async def questions():
        return (await api("GET /pending"))["pending"]

    (question,) = await eventually(questions, 120)
    await deployment.kill()
    await api(f"POST /sessions/s/calls/{question['id']}/approve")
    await deployment.kill()
    await has_posted(ITEMS + 1)
    await deployment.kill()
    await api("POST /sessions/s/signal", {"kind": "paid", "payload": {"reference": "B7"}})
    await deployment.kill()


@pytest.mark.timeout(300 + 30 * KILLS)
async def test_the_pipeline_posts_each_entry_once_however_often_it_is_killed(backend, tmp_path, monkeypatch):
    (store, temporal), reader = backend, Reader()
    shutil.copy(EXAMPLE / "pipeline.py", tmp_path)
    config = (EXAMPLE / "stoic.toml").read_text().replace('"invoices.db"', f'"{store}"\n{temporal}')
    (tmp_path / "stoic.toml").write_text(config)
    (tmp_path / "inbox").mkdir()
    for number in range(ITEMS):
        (tmp_path / "inbox" / f"{number:04}.txt").write_text(f"Supplier {number} bills you ${number + 1}.")

    with ModelServer(then=reader.reply, keep=False) as model:
        use_model(model, monkeypatch)
        with closing(Deployment(tmp_path, has_workers=bool(temporal))) as deployment:
            async with Client(f"http://127.0.0.1:{deployment.port}") as api:
                arguments = {"folder": "inbox", "hold_seconds": HOLD_SECONDS}
                await api("POST /agents/invoices/runs", {"arguments": arguments, "session": "s"})
                await kill_throughout(deployment, api, reader)
                ended = await api.reaches("s", "completed")

    total = sum(range(1, ITEMS + 1))
    *posted, order, confirmation = entries(tmp_path)
    assert sorted(posted) == sorted((f"Invoice from Supplier {n}", n + 1) for n in range(ITEMS))
    assert (order, confirmation) == (("Payment ordered", -total), ("Payment confirmed as B7", 0))
    assert (ended["output"], deployment.kills) == (total, KILLS)
    assert len(reader.asked) <= ITEMS + 8 * (KILLS - LATE_KILLS)  # Only a think under way is asked again.
    async with open_store(store) as log:
        events = [json.loads(each) for each in await log.read("s")]
    found = Counter(each["outcome"] for each in events if each["type"] == "reconciled")
    print(f"{ITEMS} invoices, {KILLS} kills, {len(reader.asked)} requests, and reconciled: {dict(found)}")


@pytest.mark.model
def test_the_pipeline_runs_on_the_local_model(tmp_path, monkeypatch):
    monkeypatch.delenv("MODEL", raising=False)
    command = [sys.executable, EXAMPLE / "pipeline.py", EXAMPLE / "inbox"]
    said = subprocess.check_output(command, cwd=tmp_path, input="y\nB7\n", text=True)
    *posted, (_, ordered), confirmation = ledger = entries(tmp_path)
    print(said, ledger)
    assert (len(posted), confirmation) == (3, ("Payment confirmed as B7", 0))
    assert sum(dollars for _, dollars in posted) == -ordered
    assert said.endswith(f"It ended as completed, and paid ${-ordered}.\n")
    assert subprocess.check_output(command, cwd=tmp_path, input="", text=True) in said
    assert entries(tmp_path) == ledger


def test_a_later_night_takes_only_the_invoices_that_are_new(tmp_path, monkeypatch):
    shutil.copytree(EXAMPLE, tmp_path, dirs_exist_ok=True, ignore=shutil.ignore_patterns("inbox", "*.db*"))
    (tmp_path / "inbox").mkdir()
    reader = Reader()
    reader.allowed = 2

    def night(session):
        return stoic("run", "folder=inbox", "--session", session, cwd=tmp_path).stderr

    with ModelServer(then=reader.reply) as model:
        use_model(model, monkeypatch)
        for number in range(2):
            (tmp_path / "inbox" / f"{number}.txt").write_text(f"Supplier {number}")
            said = night(f"night-{number}")
            assert f"Pay ${number + 1} for 1 invoices?" in said
            assert f'← {{"supplier":"Supplier {number}","dollars":{number + 1}}}\n' in said
        assert "completed" in night("night-2")
    assert entries(tmp_path) == [("Invoice from Supplier 0", 1), ("Invoice from Supplier 1", 2)]
