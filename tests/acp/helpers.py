import json
import sys
from pathlib import Path

from tests.tools.mcp.helpers import is_running

ALLOWED, REFUSED = "allow_once", "reject_once"


class Script:
    """The command of a scripted_agent.py, what it is to do, and what it has done."""

    def __init__(self, folder):
        self.folder = folder
        self.command = [sys.executable, str(Path(__file__).with_name("scripted_agent.py")), str(folder)]

    def __call__(self, *turns, **settings):
        (self.folder / "script.json").write_text(json.dumps({"turns": turns, **settings}))
        return self

    def noted(self, kind):
        notes = self.folder / "notes.jsonl"
        lines = notes.read_text().split("\n")[:-1] if notes.exists() else []
        return [value for each, value in map(json.loads, lines) if each == kind]

    def alive(self):
        return [pid for pid in self.noted("start") if is_running(pid)]


def say(text):
    return ["say", text]


def lent(name, **arguments):
    return ["call", name, arguments]


def result(value):
    return lent("return_result", result=value)


def own(kind, **fields):
    return ["ask", {"kind": kind, **fields}]


def shell(command):
    return own("execute", title="Run a command", rawInput={"command": command})
