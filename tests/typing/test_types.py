"""mypy and pyright infer what the files beside this one assert, and refuse the lines that they mark."""

import ast
import inspect
import json
import subprocess
import sys
from pathlib import Path
from typing import Any, get_args

import stoic
from stoic.runtime.stream import Progress
from stoic.testing import ScriptedModel, call
from tests.support.needs import ROOT, program

CASES = [str(Path(__file__).with_name(name)) for name in ("cases.py", "workflows.py")]


def passes(*command):
    done = subprocess.run(command, capture_output=True, text=True, cwd=ROOT)
    assert done.returncode == 0, done.stdout + done.stderr


def test_mypy():
    passes(sys.executable, "-m", "mypy", *CASES)  # The project's strict settings, and so `make lint`'s cache.


def test_pyright(tmp_path):
    settings = {"extraPaths": [str(ROOT / "src")], "reportUnnecessaryTypeIgnoreComment": "error"}
    (tmp_path / "pyrightconfig.json").write_text(json.dumps(settings))
    passes(program("pyright"), "--project", tmp_path, "--pythonpath", sys.executable, *CASES)


def test_the_overloads_of_agent_take_all_its_arguments():
    stub = ast.parse((ROOT / "src/stoic/agent/signatures.pyi").read_text())
    options = [each for each in stub.body if isinstance(each, ast.ClassDef) and "Options" in each.name]
    named = {each.target.id for kind in options for each in kind.body if isinstance(each, ast.AnnAssign)}
    named |= {"model", "instructions", "tools", "output"}
    assert named == inspect.signature(stoic.Agent.__init__).parameters.keys() - {"self"}


def test_a_stream_is_typed_with_all_its_events():
    public = (getattr(stoic, name) for name in stoic.__all__)
    events = {each for each in public if inspect.isclass(each) and issubclass(each, stoic.StreamEvent)}
    assert events == {stoic.StreamEvent, stoic.Done, *get_args(Progress)}


async def test_the_types_can_be_named_at_run_time():
    model = ScriptedModel(call("return_result", result=[1]))
    agent = stoic.Agent[None, list[int]](model, output=list[int], store=":memory:")
    assert (await agent.run("Go")).output == [1]
    assert stoic.Agent[dict] == stoic.Agent[dict, Any]
