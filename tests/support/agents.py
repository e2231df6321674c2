"""Small parts that many tests build agents from."""

import asyncio

from stoic import Agent, tool
from stoic.testing import ScriptedModel


def add(x: int, y: int) -> int:
    """Add two numbers."""
    return x + y


def scripted(*script, then=None, **options):
    return Agent(ScriptedModel(*script, then=then), **{"store": ":memory:", **options})


def results(result):
    return [message.text for message in result.messages if message.role == "tool"]


class Stall:
    """A tool, or a line of a script, that waits until it is cancelled or let go."""

    def __init__(self, **options):
        self.started, self.go_on, self.runs, self.keys = asyncio.Event(), asyncio.Event(), 0, []

        async def stall():
            return await self()

        self.tool = tool(stall, **options)

    async def __call__(self, request=None):
        self.runs += 1
        self.started.set()
        await self.go_on.wait()
        return "Went on."

    async def crash(self, run):
        """Cancel the run once it has got here, which leaves the log as a crash does."""
        task = asyncio.ensure_future(run)
        await self.started.wait()
        task.cancel()
        await asyncio.wait([task])
        self.started.clear()
