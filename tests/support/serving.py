"""A real server for a test, in this process or in one of its own, and a client for it."""

import asyncio
import json
import os
import re
import socket
import subprocess
from contextlib import asynccontextmanager

import aiohttp
import uvicorn

from stoic.config.schema import Capacity, load_config
from stoic.server import app_for
from stoic.server.app import DrainingServer
from stoic.service.fleet import Fleet
from stoic.service.supervisor import Supervisor
from stoic.testing import ScriptedModel, call
from tests.support.command_line import COMMAND, wait_until

TOKEN = "a-token-for-tests"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


async def eventually(check, seconds=60):
    async with asyncio.timeout(seconds):
        while not (value := await check()):
            await asyncio.sleep(0.05)
    return value


def asking_fleet(config):
    """That of a project in the default store, whose agent asks a question."""
    config.write_text('[[agents]]\nmodel = "local"\ntools = ["ask_user"]')
    fleet = Fleet.configured(load_config(config))
    fleet.agents["agent"].model = ScriptedModel(call("ask_user", question="Who?"))
    return fleet


class Client:
    def __init__(self, url):
        self.url = url

    async def __aenter__(self):
        connector = aiohttp.TCPConnector(limit=0, force_close=True)
        self.http = aiohttp.ClientSession(
            self.url, connector=connector, headers={"authorization": f"Bearer {TOKEN}"}
        )
        return self

    async def __aexit__(self, *_):
        await self.http.close()

    async def __call__(self, route, body=None, *, expect=None, **options):
        method, path = route.split()
        async with self.http.request(method, f"/v1{path}", json=body, **options) as response:
            text = await response.text()
        assert response.status == expect if expect else response.ok, text
        return json.loads(text or "null")

    async def reaches(self, session, status, seconds=60):
        async def check():
            return (found := await self(f"GET /sessions/{session}"))["status"] == status and found

        return await eventually(check, seconds)

    async def frames(self, session, last=0):
        headers = {"accept": "text/event-stream", "last-event-id": str(last)}
        async with self.http.get(f"/v1/sessions/{session}/events", headers=headers) as response:
            while (block := await response.content.readuntil(b"\n\n")).endswith(b"\n\n"):
                if "data" in (
                    fields := dict(line.split(": ", 1) for line in block.decode().strip().split("\n"))
                ):
                    yield fields | {"data": json.loads(fields["data"])}


@asynccontextmanager
async def serving(*agents, fleet=None, wrap=lambda app: app, authenticate=None, **capacity):
    fleet = fleet or Fleet.of(agents)
    fleet.capacity = Capacity(**{"drain_seconds": 1, **capacity})
    app = app_for(Supervisor(fleet), TOKEN, authenticate=authenticate)
    listener, started = socket.create_server(("127.0.0.1", 0)), asyncio.Event()
    outer = wrap(app)
    outer.state.supervisor = app.state.supervisor
    server = DrainingServer(
        uvicorn.Config(outer, log_level="warning", ws="none", timeout_graceful_shutdown=1)
    )
    server.on_started = started.set
    task = asyncio.create_task(server.serve([listener]))
    await started.wait()
    try:
        async with Client(f"http://127.0.0.1:{listener.getsockname()[1]}") as client:
            client.app = app
            yield client
    finally:
        server.should_exit = True
        await task


def start_process(*arguments, cwd):
    """It returns once the process has said that it is ready."""
    log = cwd / f"{arguments[0]}-{os.urandom(3).hex()}.log"
    with log.open("w") as file:
        environment = os.environ | {"STOIC_TOKEN": TOKEN}
        process = subprocess.Popen([*COMMAND, *map(str, arguments)], cwd=cwd, env=environment, stderr=file)
    wait_until(lambda: process.poll() is not None or re.search("(Serving|Working) on ", log.read_text()))
    assert process.poll() is None, log.read_text()
    return process
