"""DBOS with its defaults, on SQLite. The variants are its two interfaces, "async" and "sync"."""

import asyncio
from contextlib import asynccontextmanager

from dbos import DBOS

from benchmarks.engines import add, add_now, report

step, step_now = DBOS.step()(add), DBOS.step()(add_now)


@DBOS.workflow()
async def count(steps: int) -> int:
    total = 0
    for number in range(steps):
        total = await step(total, number)
    return total


@DBOS.workflow()
def count_now(steps: int) -> int:
    total = 0
    for number in range(steps):
        total = step_now(total, number)
    return total


@asynccontextmanager
async def open_dbos(folder, variant):
    async def run(workflows, steps):
        start = count if variant == "async" else lambda steps: asyncio.to_thread(count_now, steps)
        return await asyncio.gather(*(start(steps) for _ in range(workflows)))

    DBOS(config={"name": "count", "system_database_url": f"sqlite:///{folder}/log.db", "log_level": "ERROR"})
    DBOS.launch()
    try:
        yield run
    finally:
        await asyncio.to_thread(DBOS.destroy)


if __name__ == "__main__":
    report(open_dbos)
