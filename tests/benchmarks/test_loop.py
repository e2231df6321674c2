"""The benchmark runs and checks results. Its rows of time are never judged here."""

import subprocess
import sys
from xml.etree import ElementTree

import pytest

from benchmarks.loop import ROWS, judge
from benchmarks.sampling import ONE_TOOL, measure
from benchmarks.scripted import serve
from tests.support.needs import ROOT


def test_stoic_and_the_floor_finish_a_row_and_are_charted(tmp_path):
    options = ["--runtimes", "stoic", "floor", "--rows", "deltas", "--repeats", "1"]
    command = [sys.executable, ROOT / "benchmarks" / "loop.py", *options, "--chart", tmp_path / "chart.svg"]
    done = subprocess.run(command, capture_output=True, text=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    title, stoic, floor, *_ = done.stdout.splitlines()[-1].strip("| ").split(" | ")
    assert "streamed delta" in title
    assert {title, "stoic", stoic, "floor", floor} <= set(
        ElementTree.parse(tmp_path / "chart.svg").getroot().itertext()
    )


def test_a_ratio_is_a_range_and_its_bound_must_hold_in_each_run():
    runs = [{"stoic": 1, "floor": 0.5, "agno": 12, "langgraph": 20}, {"stoic": 2, "floor": 1, "agno": 12}]
    assert judge(ROWS[0], runs[:1]) == (["2.00×", "12.00×"], [])
    assert judge(ROWS[0], runs) == (
        ["2.00×", "6.00 to 12.00×"],
        ["CPU ms a turn, 200 turns: the bound of 10× is missed."],
    )


async def test_a_wrong_answer_ends_the_benchmark(tmp_path):
    async with serve(lambda request: "No idea.") as url_for:
        with pytest.raises(SystemExit, match="floor gave the texts"):
            await measure("floor", sys.executable, ONE_TOOL, url_for, tmp_path)
