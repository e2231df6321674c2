"""The benchmark runs and checks its results, at a size too small for its times to be judged."""

import subprocess
import sys

import pytest

from benchmarks.workflows import sample
from tests.support.needs import ROOT


@pytest.mark.parametrize("variant", ["once", "idempotent"])
def test_stoic_does_the_job_that_dbos_is_given(variant):
    assert sample("stoic", variant, workflows=3, steps=4) > 0


@pytest.mark.skipif(sys.platform != "linux", reason="it reads a server's use of memory and CPU from /proc")
def test_workflows_grow_and_sleep():
    options = ["--parts", "growth", "sleeping", "--scale", "0.01", "--repeats", "1"]
    said = subprocess.check_output([sys.executable, ROOT / "benchmarks/workflows.py", *options], text=True)
    assert (said.count("A fan-out of"), "with 1,000 sleeping workflows" in said) == (4, True)
