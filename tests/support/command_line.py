"""Runs `stoic` as a process of its own."""

import subprocess
import sys
import time

COMMAND = [sys.executable, "-m", "stoic"]


def stoic(*arguments, cwd, input=""):
    done = subprocess.run(
        [*COMMAND, *map(str, arguments)], cwd=cwd, input=input, capture_output=True, text=True
    )
    assert "Traceback" not in done.stderr, done.stderr
    return done


def start(*arguments, cwd):
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen([*COMMAND, *map(str, arguments)], cwd=cwd, text=True, **pipes)


def wait_until(condition):
    give_up = time.monotonic() + 60
    while not (value := condition()):
        assert time.monotonic() < give_up, "It never happened."
        time.sleep(0.02)
    return value


def write_config(folder, server, *lines):
    model = f'model = {{ name = "openai:m", base_url = "{server.url}", retries = 0 }}'
    (folder / "stoic.toml").write_text("\n".join(["[[agents]]", 'name = "helper"', model, *lines]))
