"""Runs session "s", or wakes it if it exists. Its tools leave a line in a ledger each time that they run."""

import asyncio
import os
import signal
import sys
import time
from pathlib import Path

from stoic import Agent, Limits, ToolContext, tool
from stoic.providers import Anthropic, OpenAI, OpenAIResponses

PROVIDERS = {"chat": (OpenAI, "/v1"), "responses": (OpenAIResponses, "/v1"), "anthropic": (Anthropic, "")}
folder, root, wire = Path(sys.argv[1]), sys.argv[2], sys.argv[3]


def note(line):
    with (folder / "ledger").open("a") as ledger:
        ledger.write(f"{line}\n")


def die_once():
    if not (folder / "died").exists():
        (folder / "died").touch()
        os.kill(os.getpid(), signal.SIGKILL)


def send(label: str) -> str:
    time.sleep(0.001)
    note(label)
    time.sleep(0.002)
    return f"done {label}"


async def post(label: str) -> str:
    note(label)
    await asyncio.sleep(0.001)
    return f"done {label}"


def charge(ctx: ToolContext) -> str:
    note(ctx.key)
    die_once()
    return "charged"


@tool(idempotent=True)
def upsert(ctx: ToolContext) -> str:
    note(ctx.key)
    die_once()
    return "stored"


async def main():
    provider, suffix = PROVIDERS[wire]
    model = provider("scripted", base_url=root + suffix, api_key="not-a-real-key")
    tools = [send, post, charge, upsert]
    async with Agent(model, tools=tools, limits=Limits(turns=100), store=folder / "agent.db") as agent:
        print("ready", flush=True)
        exists = await agent.store.sessions(id="s")
        result = await (agent.wake("s") if exists else agent.run("Work.", session="s"))
    print(result.status, result.turns, result.text)


asyncio.run(main())
