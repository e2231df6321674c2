"""Follows the tutorial as a reader would, on the real local model."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.manual.pages import FENCED, PAGES
from tests.support.serving import Client, free_port, start_process

# What differs between runs: ids, times, counts of tokens, and how a shell reports a kill.
VARYING = re.compile(r"call_\w+|\d{4}-\d\d-\d\d \d\d:\d\d|\d+ tokens|^.*Killed.*$", re.MULTILINE)
# The model's own words, which come just before the line that ends a run with turns.
WORDS = re.compile(r"(← The order is refunded.\n).*?(completed: \d+ turns)", re.DOTALL)


def steady(output):
    return VARYING.sub("…", WORDS.sub(r"\1\2", output))


def commands(folder):
    """Save the page's files as it comes to them, and give each command with the output that it shows."""
    text = PAGES["tutorial"].read_text("utf-8")
    for block in FENCED.finditer(text):
        _, language, code = block.groups()
        if language == "python":
            (folder / re.findall(r"as `(\w+\.py)`", text[: block.start()])[-1]).write_text(code, "utf-8")
        elif language == "toml":
            with (folder / "stoic.toml").open("a") as file:
                file.write(code)
        elif language == "console":
            for step in re.split(r"(?m)^\$ ", code)[1:]:
                yield step.split("\n", 1)


def type_in(command, folder):
    environment = {**os.environ, "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    return subprocess.run(f"{command}; :", shell=True, cwd=folder, env=environment, text=True, **pipes).stdout


@pytest.mark.model
async def test_tutorial(tmp_path):
    call_id = ""
    for command, shown in commands(tmp_path):
        if command != "stoic serve":
            said = type_in(re.sub(r"call_\w+", call_id, command), tmp_path)
            assert steady(said) == steady(shown), command
            call_id = [call_id, *re.findall(r"call_\w+", said)][-1]

    port = free_port()
    with start_process("serve", "--port", port, cwd=tmp_path) as server:
        try:
            async with Client(f"http://127.0.0.1:{port}") as api:
                await api(f"POST /sessions/fifth/calls/{call_id}/approve")
                await api.reaches("fifth", "completed")
        finally:
            server.kill()
    refunded = [line.split()[0] for line in (tmp_path / "ledger.txt").read_text().splitlines()]
    assert refunded == ["1042", "1043", "2001", "1044", "2002"]
