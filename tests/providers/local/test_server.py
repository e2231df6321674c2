import asyncio
import os
import select
import signal
import subprocess
import sys

import aiohttp
import pytest

from stoic import Agent
from stoic.providers import Local
from stoic.providers.local.server import TINY, _workers

pytestmark = pytest.mark.model

PROGRAM = """
import asyncio, os, sys
from stoic import Agent, TextDelta
from stoic.providers import Local
from stoic.providers.local.server import _workers

async def main():
    agent = Agent(Local("tiny", window=2048), settings={"max_tokens": 2000, "ignore_eos": True})
    async for event in agent.stream("Tell me about rivers."):
        if isinstance(event, TextDelta):
            print(*(worker.process.pid for worker in _workers.values()), flush=True)
            sys.stdin.read()
            return

asyncio.run(main())
"""


@pytest.mark.skipif(not hasattr(os, "pidfd_open"), reason="watches a process as only Linux can")
@pytest.mark.parametrize("is_killed", [False, True])
def test_the_server_ends_with_its_program_even_in_the_middle_of_a_reply(server, is_killed):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-c", PROGRAM], **pipes) as program:
        worker = os.pidfd_open(int(program.stdout.readline()))
        assert not select.select([worker], [], [], 0)[0]
        if is_killed:
            program.kill()
        _, complaints = program.communicate()
    has_ended = select.select([worker], [], [], 30)[0]
    os.close(worker)
    assert has_ended
    assert (program.returncode, complaints) == (-signal.SIGKILL if is_killed else 0, b"")


async def test_a_server_that_died_is_started_again():
    agent = Agent(Local("tiny", window=256), settings={"max_tokens": 2})
    await agent.run("Hello")
    process = _workers[TINY, 256].process
    process.kill()
    await asyncio.to_thread(process.wait)
    assert (await agent.run("Hello")).text


async def test_the_server_is_on_loopback_and_needs_its_key(server):
    assert server.url.startswith("http://127.0.0.1:")
    body = {"messages": [{"role": "user", "content": "Hello"}], "max_tokens": 1}
    async with aiohttp.request("POST", f"{server.url}/v1/chat/completions", json=body) as response:
        assert response.status == 401
