"""A real local model calls a tool. Then a run is killed halfway, and finishes without repeating itself."""

import asyncio
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from stoic import Agent, TextDelta, ToolCall, ToolContext, ToolResult


def add(x: int, y: int) -> int:
    """Add two numbers."""
    return x + y


def refund(ctx: ToolContext[Path], order: int) -> str:
    """Refund an order."""
    with (ctx.deps / "ledger").open("a") as ledger:
        print(f"refunded order {order}", file=ledger)
    return f"Order {order} is refunded."


def clerk(folder: Path) -> Agent:
    return Agent("local:tiny", name="clerk", tools=[refund], store=folder / "demo.db")


async def call_a_tool() -> None:
    print("1. What is 17 + 28?")
    agent = Agent("local:tiny", tools=[add], store=":memory:")
    async for event in agent.stream("What is 17 + 28?", require_tool=True):
        match event:
            case ToolCall(name=name, arguments=arguments):
                print(f"   calls {name}({arguments})")
            case ToolResult(content=content):
                print(f"   gets {content}\n   says ", end="")
            case TextDelta(text):
                print(text, end="", flush=True)


async def refund_and_hang(folder: Path) -> None:
    goal = "Refund order 1042."
    async for event in clerk(folder).stream(goal, session="refund", deps=folder, require_tool=True):
        if isinstance(event, ToolResult):
            print("ready", flush=True)
            time.sleep(600)


async def survive_a_crash(folder: Path) -> None:
    print("\n\n2. Refund order 1042.")
    with subprocess.Popen([sys.executable, __file__, folder], stdout=subprocess.PIPE) as process:
        assert process.stdout and process.stdout.readline(), "The refund was never made."
        process.kill()
    print("   kill -9, after the refund and before the answer")
    result = await clerk(folder).wake("refund", deps=folder)
    print(f"   woken, {result.status}: {result.text}")
    print(f"   the ledger: {(folder / 'ledger').read_text().splitlines()}")


if __name__ == "__main__":
    if len(sys.argv) > 1:
        asyncio.run(refund_and_hang(Path(sys.argv[1])))
    else:
        asyncio.run(call_a_tool())
        with tempfile.TemporaryDirectory() as folder:
            asyncio.run(survive_a_crash(Path(folder)))
