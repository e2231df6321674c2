"""An upgrade does not make a finished job run again, although its schemas now say more."""

import shutil
import subprocess
import sys
from pathlib import Path
from typing import Annotated

from stoic import open_store
from stoic.harness import SinglePass
from stoic.testing import call
from tests.support.agents import scripted

HERE = Path(__file__).parent


def test_the_jobs_that_the_release_finished_ask_no_model(tmp_path):
    store = shutil.copy(HERE / "jobs.db", tmp_path)
    done = subprocess.run(
        [sys.executable, HERE / "jobs.py", store], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.stdout == "0\n", done.stderr


async def test_a_new_job_runs_again_once_a_description_has_changed():
    asked = []
    async with open_store(":memory:") as store:
        for unit in ["In metres.", "In metres.", "In feet."]:
            kind = Annotated[int, unit]
            agent = scripted(then=call("return_result", result=1), store=store, output=kind)
            await agent.think(kind, job="think").text("How tall?")
            await SinglePass(agent).run("How tall?", job="harness")
            asked.append(len(agent.model.requests))
    assert asked == [2, 0, 2]
