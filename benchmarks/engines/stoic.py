"""Stoic with its defaults. The variants are "once", which is an ordinary step, and "idempotent"."""

import asyncio
from contextlib import asynccontextmanager

from benchmarks.engines import add, report
from stoic import Flow, tool, workflow


@asynccontextmanager
async def open_stoic(folder, variant):
    step = tool(add, idempotent=True) if variant == "idempotent" else add

    @workflow(store=folder / "log.db")
    async def count(flow: Flow, steps: int) -> int:
        total = 0
        for number in range(steps):
            total = await flow.step(step, total, number)
        return total

    async def run(workflows, steps):
        return [each.output for each in await asyncio.gather(*(count.run(steps) for _ in range(workflows)))]

    async with count:
        yield run


if __name__ == "__main__":
    report(open_stoic)
