import asyncio
import gc
import os
import signal
import subprocess
import sys

import pytest

from stoic import Agent, ProviderError, UsageError
from stoic.acp import ACP
from tests.acp.helpers import result, say
from tests.tools.mcp.helpers import until


def started(script, **options):
    return Agent(ACP(script.command, **options), store=":memory:")


async def test_runs_share_a_process_until_it_has_served_enough_or_has_died(script):
    async with started(script([result(1)]), runs_per_process=3) as agent:
        assert await asyncio.gather(*(agent.think(int).text("Go") for _ in range(2))) == [1, 1]
        assert await asyncio.to_thread(agent.think(int).text("On another loop").sync) == 1
        assert (len(script.noted("start")), script.alive()) == (1, [])
        await agent.think(int).text("Go")
        os.kill(*script.alive(), signal.SIGKILL)
        assert await agent.think(int).text("Go") == 1
    assert (len(script.noted("start")), script.alive()) == (3, [])


async def test_an_interrupt_reaches_the_agent_and_ends_all_that_it_started(script):
    agent = started(script([["child"], ["wait"]]))
    run = asyncio.create_task(agent.run("Go", session="s"))
    await until(lambda: script.noted("waiting"))
    await agent.interrupt("s")
    assert (await run).status == "user_abort"
    assert (len(script.noted("cancel")), len(script.noted("start")), script.alive()) == (1, 2, [])


@pytest.mark.parametrize(
    "steps, settings, kind, message",
    [
        ([], {"needs_login": True}, "auth", "needs a login. Log in"),
        (
            [["child"], ["crash", "Bad key abcdefghijkl"]],
            {},
            "connection",
            r"Bad key \[redacted\]\n.* code 3",
        ),
        ([["child"], ["freeze"]], {}, "connection", "silent for 1 seconds"),
    ],
    ids=["login", "crash", "hang"],
)
async def test_a_failure_is_explained_and_leaves_no_process(script, steps, settings, kind, message):
    agent = started(script(steps, **settings), timeout=1, env={"API_KEY": "abcdefghijkl"})
    with pytest.raises(ProviderError, match=message) as caught:
        await agent.run("Go")
    assert (caught.value.kind, script.alive()) == (kind, [])


async def test_a_program_that_does_not_speak_acp_is_given_up_on(script):
    script.command = ["sh", "-c", 'echo "[\\"start\\", $$]" > notes.jsonl; echo Hello; exec sleep 100']
    with pytest.raises(ProviderError, match="did not open a session in 1 seconds"):
        await started(script, connect_timeout=1, cwd=script.folder).run("Go")
    assert (len(script.noted("start")), script.alive()) == (1, [])


async def test_a_program_that_exits_at_once_is_quoted():
    with pytest.raises(ProviderError, match="No such option"):
        await Agent(ACP(["sh", "-c", "echo No such option >&2; exit 2"])).run("Go")


@pytest.mark.parametrize("preset", ["claude-code", "codex", "gemini"])
async def test_a_missing_program_says_how_to_install_it(preset, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(ProviderError, match=r"There is no program .* npm install -g @"):
        await Agent(f"acp:{preset}").run("Go")


async def test_a_dropped_agent_ends_its_process_which_saw_only_the_variables_meant_for_it(
    script, monkeypatch
):
    monkeypatch.setenv("DATABASE_URL", "ours")
    agent = started(script([["variable", "DATABASE_URL"], ["variable", "GIVEN"]]), env={"GIVEN": "yes"})
    assert (await agent.run("Go")).text == "None;yes;"
    assert script.alive()
    del agent
    await until(lambda: gc.collect() < 0 or not script.alive())


def test_a_script_that_never_closes_its_agent_exits_quietly_and_leaves_no_process(script):
    program = "import sys, stoic, stoic.acp\nagent = stoic.Agent(stoic.acp.ACP(sys.argv[1:]))\n"
    program += "assert 'acp' not in sys.modules\nprint(agent.run_sync('Go').text)"
    command = [sys.executable, "-c", program, *script([["child"], say("Hi.")]).command]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.stdout, done.stderr, script.alive()) == ("Hi.\n", "", [])


@pytest.mark.parametrize(
    "make, message",
    [
        (lambda: Agent("acp:gemni"), "Did you mean 'gemini'"),
        (lambda: ACP("my-agent --acp"), "as a list"),
        (lambda: ACP([]), "list of strings"),
        (lambda: ACP("gemini", timeout=0), "above zero"),
        (lambda: ACP("gemini", runs_per_process=0), "above zero"),
        (lambda: ACP("gemini", env={"A": 1}), "must be a string"),
        (lambda: ACP.from_connection("gemini"), "connect_to_agent"),
    ],
)
def test_bad_arguments_are_refused(make, message):
    with pytest.raises(UsageError, match=message):
        make()


async def test_a_missing_sdk_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "acp", None)
    with pytest.raises(UsageError, match="'acp' extra"):
        await Agent("acp:gemini").run("Go")
