import asyncio
import json
import os
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from stoic import ToolResult
from stoic.testing import call
from tests.support.agents import scripted
from tests.support.needs import program

HERE = Path(__file__).parent
ON_LOOPBACK = {"NODE_OPTIONS": f'--require "{HERE / "loopback.cjs"}"'}


class Plain:
    """The command of a plain_server.py, and what it has done."""

    def __init__(self, log, tools, options):
        self._log = log
        settings = json.dumps({"log": str(log), "tools": tools, **options})
        self.command = [sys.executable, "-S", str(HERE / "plain_server.py"), settings]

    def noted(self, kind):
        lines = self._log.read_text().splitlines() if self._log.exists() else []
        return [value for each, value in map(json.loads, lines) if each == kind]

    def alive(self):
        return [pid for pid in self.noted("start") if is_running(pid)]


class Listener:
    """A server on a port of its own, which can be restarted."""

    def __init__(self, command):
        with socket.create_server(("127.0.0.1", 0)) as free:
            self._port = free.getsockname()[1]
        self.url = f"http://127.0.0.1:{self._port}/mcp"
        self._command = [word.replace("PORT", str(self._port)) for word in command]
        self.start()

    def start(self):
        env = os.environ | ON_LOOPBACK | {"PORT": str(self._port)}
        self._process = subprocess.Popen(self._command, env=env, stdout=subprocess.DEVNULL)
        while True:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", self._port)) == 0:
                    return
            with suppress(subprocess.TimeoutExpired):
                raise AssertionError(f"The server exited with {self._process.wait(0.05)}.")

    def close(self):
        self._process.kill()
        self._process.wait()


def is_running(pid):
    state = subprocess.run(
        [program("ps"), "-o", "stat=", "-p", str(pid)], capture_output=True, text=True
    ).stdout.strip()
    return bool(state) and not state.startswith("Z")


async def until(condition):
    async with asyncio.timeout(20):
        while not condition():
            await asyncio.sleep(0.02)


async def use(server, name, /, **arguments):
    """The message that a model gets for one call."""
    result = await scripted(call(name, **arguments), "Done.", tools=[server]).run("Go")
    return next(message for message in result.messages if message.role == "tool")


async def uncut(server, name, /, **arguments):
    """The result of one call, before it is cut to fit the window."""
    agent = scripted(call(name, **arguments), "Done.", tools=[server])
    (content,) = [event.content async for event in agent.stream("Go") if isinstance(event, ToolResult)]
    return content


async def names(server):
    return [tool.name for tool in await server.tools()]


def offered(agent):
    return [[tool.name for tool in request.tools] for request in agent.model.requests]
