import json
import os
import pty
import subprocess
from pathlib import Path

import pytest

from stoic.testing import call
from tests.support.command_line import COMMAND, start, stoic, wait_until, write_config
from tests.support.model_server import ModelServer, Raw
from tests.support.needs import ROOT


@pytest.mark.parametrize("delegates", [False, True])
def test_other_processes_approve_two_of_three(tmp_path, delegates):
    calls = [call("shell", command=f"echo {name} >> ran") for name in "abc"]
    with ModelServer(*[call("child", goal="Go")] * delegates, calls, then="Done.") as server:
        model = f'model = {{ name = "openai:m", base_url = "{server.url}" }}'
        child = f'[[agents]]\nname = "child"\ntools = ["shell"]\n{model}'
        tools = f'tools = ["{"child" if delegates else "shell"}"]'
        write_config(tmp_path, server, tools, 'governance.ask = ["shell"]', child)
        assert stoic("run", "Go", "-a", "helper", "-s", "s", cwd=tmp_path).returncode == 3
        a, b, c = (each["id"] for each in json.loads(stoic("pending", "--json", cwd=tmp_path).stdout))
        stoic("approve", "s", a, "--by", "first", cwd=tmp_path)
        stoic("deny", "s", b, "No.", "--by", "second", cwd=tmp_path)
        stoic("approve", "s", c, "--by", "first", cwd=tmp_path)
        assert stoic("wake", "s", cwd=tmp_path).returncode == 0
    assert sorted((tmp_path / "ran").read_text().split()) == ["a", "c"]
    rows = json.loads(stoic("audit", "--json", cwd=tmp_path).stdout)
    assert [(row["verdict"], row["by"]) for row in rows if row["call_id"] == b] == [
        ("ask", "permission"),
        ("deny", "second"),
    ]


def is_alive(pid):
    stat = Path(f"/proc/{pid}/stat")
    return stat.exists() and stat.read_text().split()[2] != "Z"


@pytest.mark.parametrize(
    "line", [Raw([], then="stall"), call("shell", command="sleep 600 & echo $! > pid; wait")]
)
def test_an_interrupt_from_another_process_ends_the_run(tmp_path, line):
    pid = tmp_path / "pid"
    with ModelServer(line, "Again.") as server:
        write_config(tmp_path, server, 'tools = ["shell"]')
        with start("run", "Go", "-s", "s", cwd=tmp_path) as process:
            wait_until(lambda: server.requests if isinstance(line, Raw) else pid.exists() and pid.read_text())
            stoic("signal", "s", "note", "Later", cwd=tmp_path)
            stoic("interrupt", "s", cwd=tmp_path)
            assert process.wait() == 12
        assert not (pid.exists() and is_alive(pid.read_text().strip()))
        assert stoic("run", "More", "-s", "s", cwd=tmp_path).stdout == "Again.\n"
    assert server.requests[-1]["messages"][-1]["content"] == '[Signal: note] "Later"'


def test_the_coding_agent_asks_in_a_terminal(tmp_path):
    ours, theirs = pty.openpty()
    with ModelServer([call("write_file", path=name, content="x") for name in "ab"], "Done.") as server:
        command = [*COMMAND, "run", "Go", "--agent", f"{ROOT}/examples/coding_agent.py:agent"]
        environment = os.environ | {"MODEL": "openai:m", "OPENAI_BASE_URL": server.url}
        with subprocess.Popen(
            command, cwd=tmp_path, env=environment, stdin=theirs, stdout=theirs, stderr=theirs
        ) as run:
            for question, reply in (
                (b"[l]ater? ", b"y\n"),
                (b"[l]ater? ", b"n\n"),
                (b"if any: ", b"One is enough.\n"),
            ):
                shown = b""
                while not shown.endswith(question):
                    shown += os.read(ours, 4096)
                os.write(ours, reply)
            assert run.wait() == 0
    os.close(ours)
    os.close(theirs)
    assert [(tmp_path / name).exists() for name in "ab"] == [True, False]
    assert server.requests[1]["messages"][-1]["content"].endswith("One is enough.")


@pytest.mark.parametrize(
    "line, message",
    [
        ('deny = ["shel(rm *)"]', "Did you mean 'shell'"),
        ('denny = ["shell"]', "Did you mean 'deny'"),
        ('ask = ["shell(x"]', "not a rule"),
    ],
)
def test_a_mistyped_rule_fails_at_load(tmp_path, line, message):
    (tmp_path / "stoic.toml").write_text(
        f'[[agents]]\nmodel = "local"\ntools = ["shell"]\n[agents.governance]\n{line}'
    )
    done = stoic("run", "Go", cwd=tmp_path)
    assert (done.returncode, message in done.stderr) == (2, True)


def test_an_answer_from_another_folder_reaches_a_store_given_by_a_relative_path(tmp_path):
    (project := tmp_path / "project").mkdir()
    with ModelServer(call("ask_user", question="Which?"), "Done.") as server:
        write_config(project, server, 'tools = ["ask_user"]', 'store = "own.db"')
        (asked,) = json.loads(stoic("run", "Go", "-s", "s", "--json", cwd=project).stdout)["pending"]
        answered = stoic("answer", "s", asked["id"], "Blue", "--store", "project/own.db", cwd=tmp_path)
        assert answered.returncode == 0, answered.stderr
        stoic("wake", "s", cwd=project)
    assert server.requests[-1]["messages"][-1]["content"] == "Blue"


WIRING_AGENT = """from stoic import Agent, tool
from stoic.testing import ScriptedModel, call

@tool(reconcile="ask")
def wire(usd: int):
    raise ConnectionResetError("reset")

def line(request):
    return request.messages[2].text if request.messages[2:] else call("wire", usd=5)

agent = Agent(ScriptedModel(then=line), tools=[wire])
"""


def test_a_person_says_whether_a_call_took_effect(tmp_path):
    (tmp_path / "wiring.py").write_text(WIRING_AGENT)
    waiting = stoic("run", "Go", "--agent", "wiring.py:agent", "-s", "s", cwd=tmp_path)
    assert (waiting.returncode, "usd = 5" in waiting.stderr) == (3, True)
    (command,) = (line.split()[1:] for line in waiting.stderr.splitlines() if "stoic answer" in line)
    stoic(*command, "receipt 7", cwd=tmp_path)
    assert stoic("wake", "s", cwd=tmp_path).stdout == "receipt 7\n"
    assert "Reconciled wire: happened" in stoic("show", "s", cwd=tmp_path).stdout
    assert "happened" in stoic("audit", cwd=tmp_path).stdout


def test_a_terminal_asks_whether_a_call_took_effect(tmp_path):
    (tmp_path / "wiring.py").write_text(WIRING_AGENT)
    ours, theirs = pty.openpty()
    command = [*COMMAND, "run", "Go", "--agent", "wiring.py:agent"]
    with subprocess.Popen(command, cwd=tmp_path, stdin=theirs, stdout=subprocess.PIPE, stderr=theirs) as run:
        for question, reply in ((b"[l]ater? ", b"r\n"), (b"[l]ater? ", b"a\n"), (b"model: ", b"receipt 7\n")):
            shown = b""
            while not shown.endswith(question):
                shown += os.read(ours, 4096)
            os.write(ours, reply)
        assert run.stdout.read() == b"receipt 7\n"
    os.close(ours)
    os.close(theirs)
