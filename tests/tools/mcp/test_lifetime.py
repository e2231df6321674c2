import asyncio
import gc
import os
import signal
import subprocess
import sys

import pytest

from stoic import StoicError
from stoic.testing import call
from stoic.tools import MCP
from tests.support.agents import results, scripted
from tests.tools.mcp.helpers import names, until, use

HINTED = {"name": "t", "inputSchema": {"type": "object"}, "annotations": {"idempotentHint": True}}


async def test_fault_21_concurrent_runs_share_a_connection_that_any_task_may_close(plain):
    remote = plain("t")
    server = MCP(remote.command)
    assert not remote.noted("start")
    opener = asyncio.create_task(server.tools())
    await asyncio.sleep(0)
    opener.cancel()
    messages = await asyncio.gather(*(use(server, "t", times=n) for n in range(1, 21)))
    assert [message.text for message in messages] == ["t" * n for n in range(1, 21)]
    await asyncio.create_task(server.aclose())
    assert len(remote.noted("start")) == 1 and not remote.alive()


def test_one_connection_serves_loops_that_come_and_go(plain):
    remote = plain("t")
    agent = scripted(*[call("t"), "Done."] * 3, tools=[MCP(remote.command)])
    runs = [asyncio.run(agent.run("Go")), agent.run_sync("Go"), asyncio.run(agent.run("Go"))]
    asyncio.run(agent.aclose())
    assert [results(run) for run in runs] == [["t"]] * 3
    assert len(remote.noted("start")) == 1 and not remote.alive()


async def test_fault_22_a_killed_program_is_started_again(plain):
    remote = plain("t")

    def kill_and_call(request):
        os.kill(remote.noted("start")[-1], signal.SIGKILL)
        return call("t")

    async with scripted(call("t"), *[kill_and_call] * 5, "Done.", tools=[MCP(remote.command)]) as agent:
        assert results(await agent.run("Go")) == ["t"] * 6
    assert len(remote.noted("call")) == 6


@pytest.mark.parametrize("trusted, calls, said", [(False, 1, "outcome is unknown"), (True, 2, "t")])
async def test_a_call_cut_short_is_repeated_only_on_a_trusted_hint(plain, trusted, calls, said):
    remote = plain(HINTED)
    async with MCP(remote.command, trusted=trusted) as server:
        message = await use(server, "t", crash=True)
        assert said in message.text and message.is_error is not trusted
        assert len(remote.noted("call")) == calls
        assert (await server.tools())[0].idempotent is trusted
        assert (await use(server, "t")).text == "t"


async def test_retries_are_for_the_hinted_tools_that_get_no_answer(plain):
    remote = plain(HINTED, "pay")
    async with MCP(remote.command, trusted=True, retries=1, timeout=0.3) as server:
        await server.tools()
        assert "timed out" in (await use(server, "t", hang=True)).text
        assert "unknown" in (await use(server, "pay", hang=True)).text
        assert (await use(server, "t", result={"content": [], "isError": True})).is_error
    assert (len(remote.noted("cancelled")), len(remote.noted("call"))) == (3, 1)


async def test_a_server_that_is_down_keeps_its_tools(plain, tmp_path):
    (folder := tmp_path / "gone").mkdir()
    async with MCP(plain("t").command, cwd=folder) as server:
        before = await server.tools()
        await server.aclose()
        folder.rmdir()
        assert await server.tools() == before
        assert "did not run" in (await use(server, "t")).text
        folder.mkdir()
        assert (await use(server, "t")).text == "t"


async def test_a_server_that_cannot_start_fails_the_run_with_its_last_words():
    dying = [sys.executable, "-c", "import os; exit('Bad key ' + os.environ['KEY'])"]
    with pytest.raises(StoicError, match=r"(?s)'db' cannot be used.*Bad key \[redacted\].*code 1"):
        await scripted("Hi", tools=[MCP(dying, name="db", env={"KEY": "an-expired-key"})]).run("Go")
    with pytest.raises(StoicError, match="no program 'no-such-server'"):
        await MCP(["no-such-server"]).tools()


async def test_a_silent_program_is_given_up_and_stopped(plain):
    remote = plain(mute=True)
    with pytest.raises(StoicError, match=r"did not answer in 0\.5 seconds"):
        await MCP(remote.command, connect_timeout=0.5).tools()
    assert not remote.alive()


async def test_an_endless_list_is_refused(plain):
    async with MCP(plain(endless=True).command) as server:
        with pytest.raises(StoicError, match="1,000 pages"):
            await server.tools()


@pytest.mark.parametrize("newest, expected", [(True, ["a", "b"]), (False, ["a"])])
async def test_an_empty_cursor_ends_a_list_only_on_the_older_protocols(plain, newest, expected):
    async with MCP(plain("a", "b", empty_cursor=True, newest=newest).command) as server:
        assert await names(server) == expected


async def test_a_program_that_insists_on_the_old_handshake_works(plain):
    async with MCP(plain("t", strict=True).command) as server:
        assert await names(server) == ["t"]


async def test_a_server_that_nothing_refers_to_is_stopped(plain):
    remote = plain("t")
    await MCP(remote.command).tools()
    await until(lambda: (gc.collect(), not remote.alive())[1])
    assert remote.noted("start")


@pytest.mark.parametrize("ending, code", [("", 0), ("os.kill(os.getpid(), 9)", -9)])
async def test_no_process_and_no_warning_outlives_an_agent_that_was_never_closed(plain, ending, code):
    remote = plain("t", stubborn=True, banner=True)
    program = f"""
import asyncio, os, sys, stoic, stoic.testing as t, stoic.tools
server = stoic.tools.MCP({remote.command!r})
agent = stoic.Agent(t.ScriptedModel(t.call("t"), "Done."), tools=[server], store=":memory:")
assert "mcp" not in sys.modules
asyncio.run(agent.run("Go"))
{ending}
"""
    done = subprocess.run([sys.executable, "-W", "error", "-c", program], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (code, "")
    assert len(remote.noted("start")) == 2 and remote.noted("call") == ["t"]
    await until(lambda: not remote.alive())


def test_an_async_tool_that_blocks_its_loop_can_still_use_the_same_connection(plain):
    remote = plain("t")
    program = f"""
import stoic, stoic.testing as t, stoic.tools
server = stoic.tools.MCP({remote.command!r})
inner = stoic.Agent(t.ScriptedModel(t.call("t"), "Inner."), tools=[server], store=":memory:")
async def nested():
    return inner.run_sync("Go").text
model = t.ScriptedModel(t.call("t"), t.call("nested"), "Done.")
stoic.Agent(model, tools=[server, nested], store=":memory:").run_sync("Go")
"""
    subprocess.run([sys.executable, "-c", program], check=True, timeout=60)
    assert remote.noted("call") == ["t", "t"] and len(remote.noted("start")) == 1
