import asyncio
import json

import pytest

from stoic.testing import call
from tests.support.command_line import start, stoic, wait_until, write_config
from tests.support.model_server import ModelServer, Raw, failure

TOOL = "def add(x: int, y: int) -> int:\n    return x + y\n"
CONFIG = 'tools = ["mytools:add"]'


@pytest.fixture
def server(tmp_path):
    (tmp_path / "mytools.py").write_text(TOOL)
    write_cases(tmp_path, *({"goal": goal, "equals": "yes"} for goal in "abc"))
    with ModelServer(then="yes") as server:
        write_config(tmp_path, server, CONFIG)
        yield server


def write_cases(folder, *cases):
    (folder / "cases.jsonl").write_text("\n".join(map(json.dumps, cases)))


def evaluate(folder, *flags):
    return stoic("eval", "cases.jsonl", "--concurrency", 1, *flags, cwd=folder)


def goals(server):
    return "".join(request["messages"][-1]["content"] for request in server.requests)


def kill_in_the_second_case(server, folder):
    server.script += ["yes", Raw([], headers={"content-type": "text/event-stream"}, then="stall")]
    process = start("eval", "cases.jsonl", "--concurrency", 1, cwd=folder)
    try:
        wait_until(lambda: len(server.requests) == 2)
    finally:
        process.kill()
        process.communicate()
    server.requests.clear()


def test_the_threshold_decides_the_exit_code_and_a_rerun_starts_afresh(server, tmp_path):
    server.script += ["yes", "\x1b[2Jno", "yes"] * 2
    below = evaluate(tmp_path)
    assert below.returncode == 1
    assert "2 of 3 passed" in below.stdout
    assert "Is not 'yes'." in below.stdout
    assert "\x1b" not in below.stdout
    assert evaluate(tmp_path, "--threshold", 0.6).returncode == 0
    assert goals(server) == "abcabc"
    assert evaluate(tmp_path, "--threshold", 60).returncode == 2


def test_cases_run_at_once(server, tmp_path):
    everyone = asyncio.Barrier(3)

    async def meet(request):
        await asyncio.wait_for(everyone.wait(), 30)
        return "yes"

    server.then = meet
    assert stoic("eval", "cases.jsonl", cwd=tmp_path).returncode == 0


def test_each_kind_of_check_can_fail_a_case(server, tmp_path):
    checks = [{"contains": ["y", "z"]}, {"matches": "^n"}, {"criteria": "Kind"}, {"matches": "^y"}]
    write_cases(tmp_path, *({"goal": "g"} | check for check in checks))
    rude = call("return_result", result={"criterion_1": {"reason": "Rude.", "met": False}})
    server.script += ["yes", "yes", "yes", rude]
    report = json.loads(evaluate(tmp_path, "--json").stdout)
    assert [case["passed"] for case in report["cases"]] == [False, False, False, True]
    assert report["cases"][2]["feedback"] == "Not met: Kind (Rude.)"


def test_after_a_kill_only_the_rest_is_paid_for(server, tmp_path):
    kill_in_the_second_case(server, tmp_path)
    rerun = evaluate(tmp_path, "--json")
    assert (rerun.returncode, goals(server)) == (0, "bc")
    assert [case["reused"] for case in json.loads(rerun.stdout)["cases"]] == [True, False, False]
    assert "Resuming: 1 of 3" in rerun.stderr


@pytest.mark.parametrize("change", ["instructions", "model", "tool", "fresh"])
def test_no_pass_outlives_a_change(server, tmp_path, change):
    kill_in_the_second_case(server, tmp_path)
    config = tmp_path / "stoic.toml"
    if change == "instructions":
        write_config(tmp_path, server, CONFIG, 'instructions = "Say no."')
    elif change == "model":
        config.write_text(config.read_text().replace("openai:m", "openai:other"))
    elif change == "tool":
        (tmp_path / "mytools.py").write_text(TOOL.replace("x + y", "x + y + 1"))
    server.then = "no"
    rerun = evaluate(tmp_path, *["--fresh"] * (change == "fresh"))
    assert "0 of 3 passed" in rerun.stdout
    assert goals(server) == "abc"


def test_a_case_that_met_an_outage_fails_and_is_all_that_a_rerun_asks(server, tmp_path):
    server.script += ["yes", failure(503, "Down.")]
    first = evaluate(tmp_path)
    assert first.returncode == 1
    assert "1 could not finish" in first.stderr
    assert "2 came from the earlier run" in evaluate(tmp_path).stdout
    assert goals(server) == "abcb"
