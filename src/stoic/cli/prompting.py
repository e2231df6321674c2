"""Asks the person at the terminal about a pending call."""

import asyncio
import os
import sys
from typing import Any

from msgspec import DecodeError, json

from stoic.cli.terminal import inert, note
from stoic.kernel.inbox import Pending

_CHOICES = "[y]es, [n]o, [e]dit the arguments, or [l]ater? "


def can_prompt() -> bool:
    return sys.stdin is not None and sys.stdin.isatty() and sys.stderr.isatty()


def describe_pending(call: Pending) -> str:
    """With every argument in full, since that is what gets approved."""
    lines = [f"{call.name}: {call.reason}" if call.kind == "approval" else f"{call.name} asks: {call.reason}"]
    for name, value in call.arguments.items() if call.kind == "approval" else ():
        text = value if isinstance(value, str) else json.encode(value).decode()
        lines.append(f"  {name} = " + text.replace("\r", "\\r").replace("\n", "\n    │ "))
    return "\n".join(lines)


async def prompt(call: Pending) -> Any:
    """An `on_suspend`."""
    note(describe_pending(call), fg="yellow")
    if call.kind == "question":
        return await _input("Your answer, or nothing for later: ") or None
    while True:
        match (await _input(_CHOICES) or "").lower():
            case "y" | "yes":
                return True
            case "n" | "no":
                return await _input("A reason for the model, if any: ") or False
            case "e" | "edit":
                try:
                    return call.arguments | json.decode(
                        await _input("The changes, as JSON: ") or "", type=dict
                    )
                except DecodeError:
                    note('That is no JSON object. Write it as in {"path": "other.txt"}.')
            case "l" | "later" | "":
                return None


async def _input(question: str) -> str | None:
    """Unlike `input`, this leaves the loop running, so that an interrupt or a deadline still ends the run."""
    import termios

    loop, ready, terminal = asyncio.get_running_loop(), asyncio.Event(), sys.stdin.fileno()
    termios.tcflush(terminal, termios.TCIFLUSH)  # What was typed ahead did not see the question.
    print(inert(question), end="", file=sys.stderr, flush=True)
    loop.add_reader(terminal, ready.set)
    try:
        await ready.wait()
    finally:
        loop.remove_reader(terminal)
    return os.read(terminal, 65536).decode(errors="replace").strip() or None
