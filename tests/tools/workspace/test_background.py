import asyncio
import os
import subprocess
import sys
from contextlib import asynccontextmanager

import pytest

from stoic import UsageError, tool
from stoic.governance import Governance
from stoic.testing import call
from stoic.tools import ToolError, Workspace
from tests.support.agents import Stall, results, scripted

# It holds a pipe open for as long as it, or its child, lives.
SERVER = "exec 3> alive; echo up; sleep 300 & : > ready; wait"
READY = call("shell", command="until [ -e ready ]; do sleep 0.01; done")
STARTED = "Started as background command 1."


def start(line):
    return call("shell", command=line, background=True)


def agent_in(root, *script, tools=(), most=2, **options):
    return scripted(*script, tools=[Workspace(root, background_commands=most).shell, *tools], **options)


@pytest.fixture
def is_alive(tmp_path):
    os.mkfifo(tmp_path / "alive")
    pipe = os.open(tmp_path / "alive", os.O_RDONLY | os.O_NONBLOCK)

    def check():
        try:
            return os.read(pipe, 1) != b""
        except BlockingIOError:
            return True

    yield check
    os.close(pipe)


def told(result):
    return [each.text for each in result.messages if each.role == "user" and "command" in each.text]


async def test_a_command_is_read_piece_by_piece_and_stopped(tmp_path, is_alive):
    read = call("shell_output", id=1)
    script = [start(SERVER), READY, read, read, call("probe"), call("stop_shell", id=1), call("probe"), read]
    agent = agent_in(tmp_path, *script, "Done.", "Fine.", tools=[tool(is_alive, name="probe")])
    receipt, *rest = results(await agent.run("Go", session="s"))
    assert receipt.startswith(STARTED) and "as for an approval" in receipt
    assert rest == [
        *(
            "(no output)",
            "up\n\nIt is still running.",
            "It is still running.",
            "true",
            "It was stopped.",
            "false",
        ),
        "Background command 1 is not running any more, and has no more output.",
    ]
    assert not told(await agent.run("More", session="s"))


async def test_output_and_count_are_bounded(tmp_path):
    script = [start("yes | head -c 5000000; exit 3"), start("true"), call("shell_output", id=1, wait=601)]
    script += [call("shell_output", id=1, wait=60), start("true"), "Done."]
    _, refused, too_long, ended, again = results(await agent_in(tmp_path, *script, most=1).run("Go"))
    assert refused.startswith("No more can run in the background. Stop one first.\n1: yes")
    assert too_long == "wait must be from 0 to 600 seconds."
    assert ended.endswith("It ended with exit code 3.") and len(ended) < 31_000
    assert again.startswith("Started as background command 2.")


async def test_another_session_can_neither_see_nor_stop_it_and_it_ends_with_a_cancelled_run(
    tmp_path, is_alive
):
    stall, shell = Stall(), Workspace(tmp_path, background_commands=1).shell
    owner = asyncio.ensure_future(scripted(start(SERVER), READY, stall, tools=[shell]).run("Go"))
    await stall.started.wait()
    other = scripted(call("shell_output", id=1), call("stop_shell", id=1), "Done.", tools=[shell])
    assert results(await other.run("Go")) == ["There is no background command 1."] * 2
    assert is_alive()
    owner.cancel()
    await asyncio.wait([owner])
    assert not is_alive()


async def test_it_ends_with_its_run_and_the_next_goal_is_told_once(tmp_path, is_alive):
    agent = agent_in(tmp_path, start(SERVER), READY, "Done.", "Fine.", "Good.")
    assert not told(await agent.run("Go", session="s")) and not is_alive()
    await agent.run("More", session="s")
    [note] = told(await agent.run("And more", session="s"))
    assert note.startswith(f"Background command 1 ({SERVER}) is not running any more.")


async def test_rules_on_the_shell_cover_it_and_reading_needs_none(tmp_path):
    rules = Governance(allow=["shell(echo *)"], default="deny")
    script = [start("touch x"), start("echo hi"), call("shell_output", id=1, wait=60), "Done."]
    denied, _, read = results(await agent_in(tmp_path, *script, governance=rules).run("Go"))
    assert "denied" in denied and read == "hi\n\nIt ended with exit code 0."
    assert not (tmp_path / "x").exists()


async def test_an_executors_refusal_reaches_the_model_and_takes_no_place(tmp_path):
    class Refusing:
        @asynccontextmanager
        async def launch(self, command):
            raise ToolError("Not today.")
            yield

    shell = Workspace(tmp_path, background_commands=1, executor=Refusing()).shell
    agent = scripted(start("true"), start("true"), "Done.", tools=[shell])
    assert results(await agent.run("Go")) == ["Not today."] * 2


DOOMED = """
import os, sys
from stoic import Agent
from stoic.testing import ScriptedModel, call
from stoic.tools import Workspace

model = ScriptedModel(
    call("shell", command=sys.argv[1], background=True),
    call("shell", command=sys.argv[2]),
    lambda request: os.kill(os.getpid(), 9),
)
Agent(model, tools=[Workspace(".", background_commands=1).shell], store="s.db").run_sync("Go", session="s")
"""


async def test_it_dies_with_a_killed_process_and_the_woken_model_is_told(tmp_path, is_alive):
    command = [sys.executable, "-c", DOOMED, SERVER, READY.arguments["command"]]
    assert subprocess.run(command, cwd=tmp_path).returncode == -9
    async with asyncio.timeout(60):
        while is_alive():
            await asyncio.sleep(0.01)
    agent = agent_in(tmp_path, call("shell_output", id=1), start("true"), "Done.", store=tmp_path / "s.db")
    result = await agent.wake("s")
    assert "Its unread output and exit code are lost" in told(result)[0]
    assert "is not running any more" in results(result)[2] and "command 2." in results(result)[3]


async def test_without_the_option_the_model_is_offered_nothing_new(tmp_path):
    agent = scripted("Done.", tools=[Workspace(tmp_path).shell])
    await agent.run("Go")
    [offered] = agent.model.requests[0].tools
    assert list(offered.parameters["properties"]) == ["command"]
    assert await Workspace(tmp_path, background_commands=1).shell("echo hi") == "hi\n"


@pytest.mark.parametrize("most", [-1, True, "4"])
def test_the_count_is_checked(tmp_path, most):
    with pytest.raises(UsageError, match="background_commands"):
        Workspace(tmp_path, background_commands=most)
