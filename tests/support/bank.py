"""A payment that can be cut short, and its reconciler."""

import asyncio

from stoic import ToolContext, tool
from stoic.testing import call
from tests.support.agents import scripted

PAY = call("pay", cents=5)


class Bank:
    """Each try at a payment meets the next fault: a moment, "before" or "after" it is made, and an error."""

    def __init__(self, *faults):
        self.faults, self.tries, self.paid, self.asked = list(faults), [], [], 0
        self.hangs = asyncio.Event()

    async def pay(self, ctx: ToolContext, cents: int):
        self.tries.append(ctx.key)
        moment, error = self.faults.pop(0) if self.faults else (None, None)
        if moment != "before":
            self.paid.append(ctx.key)
        if error:
            raise error
        if moment:
            self.hangs.set()
            await asyncio.Event().wait()
        return {"paid": cents}

    async def find(self, ctx: ToolContext, cents: int):
        self.asked += 1
        return {"paid": cents} if ctx.key in self.paid else None

    def agent(self, reconcile=None, timeout=None, **options):
        paying = tool(self.pay, reconcile=reconcile or self.find, timeout=timeout)
        return scripted(PAY, then="Done.", tools=[paying], **options)

    async def crash(self, run):
        task = asyncio.ensure_future(run)
        await self.hangs.wait()
        task.cancel()
        await asyncio.wait([task])
        self.hangs.clear()
