"""Small parts that many tests build agents from."""

import asyncio

from stoic import Agent, tool
from stoic.kernel import events as ev
from stoic.runtime.log import Writer
from stoic.storage import SessionInfo
from stoic.testing import ScriptedModel


def add(x: int, y: int) -> int:
    """Add two numbers."""
    return x + y


def scripted(*script, then=None, **options):
    return Agent(ScriptedModel(*script, then=then), **{"store": ":memory:", **options})


def results(result):
    return [message.text for message in result.messages if message.role == "tool"]


async def rest(store, session, status, until, agent="agent"):
    """Bring the session's run, or else a new one, to rest with a wake time."""
    async with Writer.open(store, SessionInfo(id=session, agent=agent)) as writer:
        writer.record(ev.Woken() if writer.state.unfinished else ev.RunStarted("Go"))
        writer.record(ev.RunEnded(status, wake_at=int(until * 1000)))
        await writer.flush()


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
