import asyncio
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from stoic import open_store
from stoic.kernel import events as ev

pytestmark = pytest.mark.model

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.mark.parametrize("name", ["single_pass", "eval_loop", "judge_loop"])
def test_a_harness_example_runs_on_the_local_model(name, tmp_path, monkeypatch):
    monkeypatch.delenv("MODEL", raising=False)
    monkeypatch.delenv("JUDGE", raising=False)
    said = subprocess.check_output([sys.executable, EXAMPLES / f"{name}.py"], cwd=tmp_path, text=True)
    assert re.search(r"passed=(True|False) attempts=[123] tokens=[1-9]", said)


async def logs(path):
    async with open_store(path) as store:
        return {info.id: (info, await store.read(info.id)) for info in await store.sessions()}


def test_summaries_that_are_killed_after_the_first_pay_only_for_the_rest(tmp_path, data_dir):
    docs = tmp_path / "docs"
    docs.mkdir()
    for name, text in {"bees": "Bees make honey.", "cats": "Cats nap.", "tea": "Tea is a drink."}.items():
        (docs / f"{name}.md").write_text(f"# {name.title()}\n{text}\n")
    command = [sys.executable, EXAMPLES / "summarize_docs.py", docs, "--agent", "local:tiny"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        first = process.stdout.readline()
        process.kill()
    before = asyncio.run(logs(data_dir / "stoic.db"))
    finished = {key: log for key, log in before.items() if log[0].status == "completed"}
    assert len(finished) == 1

    lines = subprocess.check_output(command, text=True).splitlines()
    after = asyncio.run(logs(data_dir / "stoic.db"))
    assert lines[0] == first.rstrip("\n")
    assert [line.split(": ")[0] for line in lines] == [os.fspath(each) for each in sorted(docs.iterdir())]
    assert [info.status for info, _ in after.values()] == ["completed"] * 3
    assert {key: after[key] for key in finished} == finished
    for info, events in after.values():
        assert info.usage.total_tokens > 0
        assert sum(isinstance(ev.decode_event(each), ev.RunStarted) for each in events) == 1
