import re
from pathlib import Path

from stoic.cli.display import EXIT_CODES


def test_the_manual_gives_each_exit_code():
    page = (Path(__file__).parents[2] / "docs" / "command-line.md").read_text()
    assert {status: int(code) for code, status in re.findall(r"\| (\d+) \| `(\w+)`", page)} == EXIT_CODES
