"""The model and the tools of the agents that `stoic acp` is tested with."""

import asyncio
import json
import os
import subprocess
from pathlib import Path

from stoic import ToolContext, tool
from stoic.kernel.errors import Blocked
from stoic.providers import Reply
from stoic.testing import ScriptedModel, call


def obey(request):
    """Do what the last message says: a list of calls as JSON, or else be echoed."""
    last = request.messages[-1]
    if last.role == "tool":
        return f"Got: {last.text}"
    if last.text.startswith("[["):
        return [call(name, **arguments) for name, arguments in json.loads(last.text)]
    if last.text == "fail" and not Path("mended").exists():
        return ValueError("The model is down.")
    parts = [last.content] if isinstance(last.content, str) else last.content
    shown = [part if isinstance(part, str) else f"{part.label} {part.data.decode()}" for part in parts]
    return Reply(f"You said: {' | '.join(shown)}", thinking="Let me echo.")


def model():
    return ScriptedModel(then=obey)


def _note(line):
    with open("paid.txt", "a") as file:
        file.write(f"{line}\n")


def refund(usd: int, note: str = "none") -> str:
    """Refund."""
    _note(usd)
    return f"Refunded {usd}."


@tool(reconcile="ask")
async def charge(usd: int) -> str:
    """Charge, and hang the first time."""
    is_first = not Path("paid.txt").exists()
    _note(usd)
    await asyncio.sleep(100 * is_first)
    return "Charged."


@tool(background=True)
async def hang(ctx: ToolContext) -> str:
    """Wait until something is paid."""
    while not Path("paid.txt").exists():
        await asyncio.sleep(0.02)
    return "Seen."


async def sleep(ctx: ToolContext) -> str:
    """Sleep."""
    for _ in range(2000):
        ctx.progress("Asleep.")
        await asyncio.sleep(0.05)
    return "Awake."


def noisy() -> str:
    """Print in every way, and read the input."""
    print("from print")
    os.write(1, b"from the descriptor\n")
    subprocess.run(["sh", "-c", "echo from a child; cat"], check=True)
    return "Quiet now."


class Guard:
    def check_input(self, text):
        if "forbidden" in text:
            raise Blocked("That word is not allowed.")
        return text


guard = Guard()
