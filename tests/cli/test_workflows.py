import json
import signal

import pytest

from tests.support.command_line import start, stoic, wait_until

FLOWS = """
from datetime import timedelta
from stoic import Agent, Flow, workflow
from stoic.testing import ScriptedModel

reader = Agent(ScriptedModel(then="Read."), name="reader")

def post(text: str) -> str:
    with open("posted", "a") as file:
        print(text, file=file)
    return text

@workflow
async def collect(flow: Flow, code: str) -> int:
    await flow.step(post, f"bill {code}", key="bill")
    await flow.step(post, f"mail {code}", key="mail")
    return await flow.wait("paid", int, timeout=timedelta(days=7))

@workflow
async def order(flow: Flow, code: str, count: int = 1) -> dict:
    await flow.step(post, (await reader.run("Read it.")).text, key="read")
    is_wanted = await flow.ask("Go on?")
    return {"code": code, "count": count, "wanted": is_wanted, "usd": (await collect.run(code)).output}
"""


@pytest.fixture
def cli(tmp_path):
    (tmp_path / "flows.py").write_text(FLOWS)
    (tmp_path / "stoic.toml").write_text('store = "agent.db"\n[[agents]]\nworkflow = "flows:order"')

    def cli(*words, code=0, **options):
        done = stoic(*words, cwd=tmp_path, **options)
        assert done.returncode == code, done.stdout + done.stderr
        return done

    return cli


def test_a_workflow_is_run_checked_moved_and_finished(cli, tmp_path):
    first = json.loads(cli("run", "code=007", "count=2", "-s", "s", "--json", code=3).stdout)
    cli("answer", "s", first["pending"][0]["id"], "no")
    assert "stoic signal s paid" in cli("wake", "s", code=3).stderr
    shown = cli("show", "s").stdout
    assert '→ post(text="Read.")' in shown and "to be woken at" in shown and "Model" not in shown
    assert "fits 2 sessions" in cli("replay").stderr
    assert "cannot be forked" in cli("fork", "s", code=2).stderr
    (tmp_path / "s.jsonl").write_text(before := cli("export", "s").stdout)

    (tmp_path / "flows.py").write_text(FLOWS.replace('key="bill"', 'key="invoice"'))
    changed = cli("replay", code=1).stdout
    assert "of collect" in changed and 'post(key="bill")' in changed and 'post(key="mail")' in changed
    assert 'post(key="bill")' in cli("doctor", code=1).stdout
    assert cli("export", "s").stdout == before

    (tmp_path / "flows.py").write_text(FLOWS)
    elsewhere = "--store", "other.db"
    cli("import", "s.jsonl", *elsewhere)
    cli("signal", "s", "paid", "5", *elsewhere)
    done = cli("wake", "s", "-a", "flows:order", *elsewhere)
    assert json.loads(done.stdout) == {"code": "007", "count": 2, "wanted": False, "usd": 5}
    assert (tmp_path / "posted").read_text() == "Read.\nbill 007\nmail 007\n"
    assert "reader" in cli("usage", *elsewhere).stdout


def test_arguments_are_checked_and_a_signal_may_come_first(cli):
    assert "takes code, count" in cli("run", "007", code=2).stderr
    assert "count" in cli("run", '{"code": "A"}', "count=many", code=2).stderr
    cli("signal", "s", "paid", "5", "-a", "flows:collect")
    assert cli("run", "-a", "flows:collect", "-s", "s", input='{"code": "A"}').stdout == "5\n"


def test_a_workflow_that_stays_is_left_whole_by_sigterm(cli, tmp_path):
    process = start("run", "-a", "flows:collect", "code=A", "-s", "s", "--stay", cwd=tmp_path)
    try:
        assert any("← " in line and "mail A" in line for line in process.stderr)
        wait_until(lambda: "Waits for the signal paid" in cli("show", "s").stdout)
        process.send_signal(signal.SIGTERM)
        assert process.wait(60) == 128 + signal.SIGTERM
    finally:
        process.kill()
        process.communicate()
    cli("signal", "s", "paid", "5")
    assert cli("wake", "s").stdout == "5\n"
    assert (tmp_path / "posted").read_text() == "bill A\nmail A\n"
