"""The example's app, in a process of its own, with a model over HTTP."""

import asyncio
import json
import os
import socket
import sqlite3
import subprocess
import sys
from contextlib import closing

import aiohttp
import pytest

from stoic import open_store
from stoic.testing import call
from tests.support.model_server import ModelServer
from tests.support.needs import ROOT
from tests.support.serving import eventually

MANAGER = {"authorization": "Bearer secret"}
COMPLAINT = {"json": {"text": "I was charged twice."}, "headers": {"idempotency-key": "first"}}


class Staff:
    """Plays both agents. Billing says nothing until it is let."""

    def __init__(self):
        self.asked, self.may_speak = [], False

    async def reply(self, request):
        messages = request["messages"]
        self.asked.append(agent := "triage" if "greet" in messages[0]["content"] else "billing")
        if agent == "triage":
            return ["One moment.", call("transfer_to_billing")]
        while not self.may_speak:
            await asyncio.sleep(0.01)
        last = messages[-1]["content"]
        if "Refunded." in last:
            return "Your money is on its way."
        if "?" in last:
            return f"You asked: {last}"
        return call("refund", charge="A-2") if "A-2" in last else call("list_charges")


class Desk:
    """The test owns the socket, so a request waits for the next process as it would at a proxy."""

    def __init__(self, folder, model, listener):
        self.folder, self.listener, self.url = (
            folder,
            listener,
            f"http://127.0.0.1:{listener.getsockname()[1]}",
        )
        self.environment = os.environ | {"MANAGER_TOKEN": "secret", "MODEL": "openai-chat:staff"}
        self.environment |= {"OPENAI_BASE_URL": model.url, "OPENAI_API_KEY": "not-a-real-key"}

    def start(self):
        fd, example = self.listener.fileno(), ROOT / "examples" / "support_desk"
        command = [sys.executable, "-m", "uvicorn", "app:app", "--app-dir", example, "--fd", str(fd)]
        self.process = subprocess.Popen(command, cwd=self.folder, env=self.environment, pass_fds=[fd])

    def kill(self):
        self.process.kill()
        self.process.wait()


@pytest.fixture
def desk(tmp_path):
    staff = Staff()
    with ModelServer(then=staff.reply) as model, socket.create_server(("127.0.0.1", 0)) as listener:
        desk = Desk(tmp_path, model, listener)
        desk.staff, desk.model = staff, model
        desk.start()
        yield desk
        desk.kill()


async def read(response, until=("done", None)):
    """Give the frames up to one of that kind and data, with each stretch of text as one, and the last id."""
    assert response.status == 200, await response.text()
    frames = []
    while True:
        block = (await response.content.readuntil(b"\n\n")).decode().strip()
        id, kind, data = (line.partition(": ")[2] for line in block.split("\n"))
        before = frames.pop()[1] if frames and kind == frames[-1][0] == "text" else ""
        frames.append((kind, before + json.loads(data)))
        if until in ((kind, None), frames[-1]):
            response.close()
            return frames, id


async def test_a_kill_two_messages_at_once_and_a_dropped_client_lose_nothing(desk):
    async def say(text):
        return (await read(await http.post("/chats/ann", json={"text": text})))[0]

    async def count(kind):
        return sum(json.loads(event)["type"] == kind for event in await store.read("ann"))

    async def has(kind, number):
        return await count(kind) >= number

    store = open_store(desk.folder / "desk.db")
    async with store, aiohttp.ClientSession(desk.url, timeout=aiohttp.ClientTimeout(120)) as http:
        # The process is killed after the handoff, with a second message in the queue.
        frames, cursor = await read(await http.post("/chats/ann", **COMPLAINT), ("speaker", "billing"))
        assert frames == [("speaker", "triage"), ("text", "One moment."), ("speaker", "billing")]
        (queued := await http.post("/chats/ann", json={"text": "Hello?"})).close()
        desk.kill()
        desk.staff.may_speak = True
        desk.start()
        rest, _ = await read(await http.get("/chats/ann?run=first", headers={"last-event-id": cursor}))
        assert rest == [("done", "suspended")]
        frames, _ = await read(await http.get("/chats/ann", params={"run": queued.headers["run"]}))
        assert frames[:2] == [("speaker", "billing"), ("text", "You asked: Hello?")]
        await read(await http.post("/chats/ann", **COMPLAINT))  # A retry starts nothing.
        assert (desk.staff.asked.count("triage"), await count("run_started")) == (1, 2)

        # Two messages come at once. Each gets its own answer, and neither declines the refund.
        waiting = await (await http.get("/chats/ann/refunds", headers=MANAGER)).json()
        ((id, arguments),) = waiting.items()
        answers = await asyncio.gather(say("Any news?"), say("Are you there?"))
        assert [each[1][1] for each in answers] == ["You asked: Any news?", "You asked: Are you there?"]
        assert await (await http.get("/chats/ann/refunds", headers=MANAGER)).json() == waiting
        assert (await http.post(f"/chats/ann/refunds/{id}/approve")).status == 401

        # The client leaves while the refund waits for the bank.
        with closing(sqlite3.connect(desk.folder / "bank.db", isolation_level=None)) as bank:
            bank.execute("BEGIN EXCLUSIVE")
            started, ended = await count("call_started"), await count("replied")
            watching = await http.post(f"/chats/ann/refunds/{id}/approve", headers=MANAGER)
            await eventually(lambda: has("call_started", started + 1))
            watching.close()
            assert (await http.get("/chats/nobody")).status == 404  # By now the app has seen it go.
            bank.execute("COMMIT")
            await eventually(lambda: has("replied", ended + 1))
            assert bank.execute("SELECT charge, usd FROM refunds").fetchall() == [(arguments["charge"], 49)]
        frames, _ = await read(await http.get("/chats/ann"))
        assert frames[-2][1].endswith("Your money is on its way.")
        assert frames[-1] == ("done", "completed")
