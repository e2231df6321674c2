import json
import signal
import subprocess
import sys

import pytest

from stoic.testing import call
from tests.support.command_line import start, stoic, wait_until, write_config
from tests.support.model_server import ModelServer, failure, sse

TOOLS = """
import pathlib, time

def add(x: int, y: int) -> int:
    return x + y

def pay() -> str:
    with open("paid", "a") as file:
        file.write("once")
    time.sleep(60)
"""


@pytest.fixture
def server(tmp_path):
    (tmp_path / "mytools.py").write_text(TOOLS)
    with ModelServer() as server:
        write_config(tmp_path, server, 'tools = ["mytools:add", "mytools:pay"]', 'store = "own.db"')
        yield server


def test_a_run_can_be_listed_shown_and_deleted(server, tmp_path):
    server.script += [call("add", x=17, y=28), "It is \x1b[2J45."]
    run = stoic("run", "Add", "these:", "-s", "s1", input="17 and 28", cwd=tmp_path)
    assert (run.returncode, run.stdout) == (0, "It is \\x1b[2J45.\n")
    assert "add(x=17, y=28)" in run.stderr
    assert server.requests[0]["messages"][0]["content"] == "Add these:\n\n17 and 28"
    assert stoic("sessions", cwd=tmp_path).stdout.splitlines()[1].split()[:3] == ["s1", "helper", "completed"]
    assert "← add\n  45\nAssistant\n  It is \\x1b" in stoic("show", "s1", cwd=tmp_path).stdout
    assert json.loads(stoic("show", "s1", "--json", cwd=tmp_path).stdout)["events"][-1]["type"] == "run_ended"
    assert json.loads(stoic("prune", "--older-than", "1d", "--json", cwd=tmp_path).stdout) == []
    stoic("delete", "s1", cwd=tmp_path)
    assert json.loads(stoic("sessions", "--json", cwd=tmp_path).stdout) == []


def test_the_exit_code_and_the_json_tell_the_status(server, tmp_path):
    server.then = call("add", x=1, y=1)
    run = stoic("run", "Go", "--turns", "2", "--json", cwd=tmp_path)
    assert (run.returncode, json.loads(run.stdout)["status"]) == (4, "max_turns")


@pytest.mark.parametrize("stop, code", [(signal.SIGKILL, -9), (signal.SIGINT, 130), (signal.SIGTERM, 143)])
def test_a_stopped_run_is_woken_from_anywhere_by_its_id(server, tmp_path, stop, code):
    server.script += [call("pay"), "Checked."]
    process = start("run", "Pay", "-s", "s1", cwd=tmp_path)
    wait_until(lambda: (tmp_path / "paid").exists() and (tmp_path / "paid").read_text())
    process.send_signal(stop)
    _, errors = process.communicate()
    assert (process.returncode, "stoic wake s1" in errors) == (code, code > 0)
    (tmp_path / "elsewhere").mkdir()
    assert stoic("wake", "s1", cwd=tmp_path / "elsewhere").stdout == "Checked.\n"
    assert (tmp_path / "paid").read_text() == "once"


def test_a_wake_runs_the_goals_that_a_dead_process_had_queued(server, tmp_path):
    (tmp_path / "app.py").write_text(
        "import asyncio\nfrom mytools import pay\n"
        "from stoic import Agent\nfrom stoic.providers import OpenAI\n"
        f"agent = Agent(OpenAI('m', base_url='{server.url}'), tools=[pay], store='own.db', name='helper')\n"
        "async def main():\n"
        "    for goal in ('Pay', 'And?'):\n"
        "        await agent.start(goal, session='s1')\n"
        "    print('queued', flush=True)\n"
        "    await asyncio.sleep(60)\n"
        "asyncio.run(main())"
    )
    server.script += [call("pay"), "Checked.", "That is all."]
    with subprocess.Popen([sys.executable, "app.py"], cwd=tmp_path, stdout=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"queued\n"
        wait_until((tmp_path / "paid").exists)
        process.kill()
    woken = stoic("wake", "s1", "--agent", "helper", cwd=tmp_path)
    assert (woken.returncode, woken.stdout) == (0, "That is all.\n")


def test_text_is_printed_as_it_arrives(server, tmp_path):
    server.script.append(sse({"choices": [{"delta": {"content": "Early"}}]}, then="stall"))
    with start("run", "Go", cwd=tmp_path) as process:
        assert process.stdout.read(5) == "Early"
        process.kill()


def test_an_agent_from_a_module_fails_clearly_and_wakes(server, tmp_path):
    (tmp_path / "stoic.toml").unlink()
    (tmp_path / "app.py").write_text(
        "from stoic import Agent\nfrom stoic.providers import OpenAI\n"
        f"agent = Agent(OpenAI('m', base_url='{server.url}'), store='a.db')"
    )
    server.script += [failure(404, "No such model"), "Found."]
    run = stoic("run", "Go", "--agent", "app:agent", "-s", "s1", cwd=tmp_path)
    assert (run.returncode, "Check the model's name" in run.stderr) == (1, True)
    assert stoic("wake", "s1", cwd=tmp_path.parent).stdout == "Found.\n"


@pytest.mark.parametrize(
    "arguments, code, message",
    [
        (["run", "Go"], 2, "Say which agent"),
        (["run", "Go", "-m", "gpt-5"], 2, "names no vendor"),
        (["run", "-m", "local"], 2, "goal is empty"),
        (["run", "Go", "-a", "absent:agent"], 2, "no module 'absent'"),
        (["wake", "s1"], 1, "no session 's1'"),
        (["prune", "--older-than", "soon"], 2, "no age"),
    ],
)
def test_a_mistake_gives_one_message_and_makes_no_store(tmp_path, arguments, code, message):
    done = stoic(*arguments, cwd=tmp_path)
    assert (done.returncode, len(done.stderr.splitlines())) == (code, 1)
    assert message in done.stderr
    assert list(tmp_path.rglob("*.db")) == []


TYPED = """
import pydantic

class Sum(pydantic.BaseModel):
    total: int
"""


def test_a_typed_answer_is_printed_even_after_other_text_and_as_json(server, tmp_path):
    (tmp_path / "shapes.py").write_text(TYPED)
    write_config(tmp_path, server, 'output = "shapes:Sum"')
    server.then = ["Here it is.", call("return_result", result={"total": 45})]
    assert stoic("run", "Go", cwd=tmp_path).stdout == 'Here it is.\n{"total":45}\n'
    assert json.loads(stoic("run", "Go", "--json", cwd=tmp_path).stdout)["output"] == {"total": 45}


@pytest.mark.parametrize("command", [["run", "Go"], ["eval", "cases.jsonl"]])
def test_what_the_users_code_prints_stays_out_of_the_result(server, tmp_path, command):
    (tmp_path / "cases.jsonl").write_text('{"goal": "Go"}')
    (tmp_path / "loud.py").write_text("print('Loading')\ndef shout() -> None:\n    print('Shouting')")
    write_config(tmp_path, server, 'tools = ["loud:shout"]')
    server.script += [call("shout"), "Done."]
    done = stoic(*command, "--json", cwd=tmp_path)
    assert json.loads(done.stdout)["usage"]
    assert "Loading" in done.stderr and "Shouting" in done.stderr


def test_memory_reads_the_store_that_a_plain_models_chat_wrote(server, tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    (tmp_path / "stoic.toml").write_text('store = "own.db"')
    stoic("chat", "-m", "openai:m", "--sender", "u", input="/remember Likes tea.", cwd=tmp_path)
    assert "Likes tea." in stoic("memory", "list", cwd=tmp_path).stdout


def test_an_export_does_not_choose_the_code_that_replay_imports(server, tmp_path):
    server.script.append("Done.")
    stoic("run", "Go", "-s", "s", cwd=tmp_path)
    (tmp_path / "other.py").write_text("open('imported', 'w').close()")
    exported = stoic("export", "s", cwd=tmp_path).stdout
    (tmp_path / "s.jsonl").write_text(exported.replace('"agent":"helper"', '"agent":"other:agent"'))
    assert stoic("replay", "s.jsonl", cwd=tmp_path).returncode == 2
    assert not (tmp_path / "imported").exists()


def test_an_imported_session_is_found_though_every_agent_has_another_store(server, tmp_path):
    server.script.append("Done.")
    stoic("run", "Go", "-s", "s", cwd=tmp_path)
    (tmp_path / "s.jsonl").write_text(stoic("export", "s", cwd=tmp_path).stdout)
    stoic("delete", "s", cwd=tmp_path)
    config = tmp_path / "stoic.toml"
    config.write_text(f'store = "shared.db"\n{config.read_text()}')
    stoic("import", "s.jsonl", cwd=tmp_path)
    assert "Done." in stoic("show", "s", cwd=tmp_path).stdout


def test_another_projects_session_is_not_deleted_by_its_id_alone(server, tmp_path):
    server.script += ["Done."]
    stoic("run", "Go", "-s", "s1", cwd=tmp_path)
    (other := tmp_path / "other").mkdir()
    write_config(other, server, 'store = "own.db"')
    refused = stoic("delete", "s1", cwd=other)
    assert (refused.returncode, f"--store {tmp_path / 'own.db'}" in refused.stderr) == (2, True)
    assert stoic("delete", "s1", "--store", str(tmp_path / "own.db"), cwd=other).returncode == 0


def test_an_agent_given_by_its_module_lists_only_its_own_sessions(tmp_path):
    (tmp_path / "app.py").write_text(
        "from stoic import Agent\nfrom stoic.testing import ScriptedModel\n"
        "one, two = (Agent(ScriptedModel('Hi.'), name=name, store='both.db') for name in ('one', 'two'))"
    )
    for name in ("one", "two"):
        stoic("run", "Go", "-a", f"app:{name}", cwd=tmp_path)
    listed = json.loads(stoic("sessions", "-a", "app:two", "--json", cwd=tmp_path).stdout)
    assert [each["agent"] for each in listed] == ["two"]


def test_a_guest_refuses_the_options_of_a_goal(tmp_path):
    (tmp_path / "job.py").write_text("print(1)")
    run = stoic("run", "job.py", "--criterion", "Short", cwd=tmp_path)
    assert (run.returncode, "A guest has no goal" in run.stderr) == (2, True)
