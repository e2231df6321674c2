"""Runs `stoic` as a process of its own."""

import signal
import subprocess
import sys
import time
from functools import partial

COMMAND = [sys.executable, "-m", "stoic"]


def stoic(*arguments, cwd, input=""):
    done = subprocess.run(
        [*COMMAND, *map(str, arguments)], cwd=cwd, input=input, capture_output=True, text=True
    )
    assert "Traceback" not in done.stderr, done.stderr
    return done


def start(*arguments, cwd):
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    # Tests that run in the background ignore Ctrl-C, and the child would inherit that.
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    return subprocess.Popen([*COMMAND, *map(str, arguments)], cwd=cwd, text=True, preexec_fn=heed, **pipes)


def wait_until(condition):
    give_up = time.monotonic() + 60
    while not (value := condition()):
        assert time.monotonic() < give_up, "It never happened."
        time.sleep(0.02)
    return value


def write_config(folder, server, *lines):
    model = f'model = {{ name = "openai:m", base_url = "{server.url}", retries = 0 }}'
    (folder / "stoic.toml").write_text("\n".join(["[[agents]]", 'name = "helper"', model, *lines]))
