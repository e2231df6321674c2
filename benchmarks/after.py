"""What rules with `after` add to a turn's CPU, and what it takes to look through an old session.

See docs/benchmarks.md. Runs with and without the rule take turns in one process.
"""

import asyncio
import time
from statistics import median

from stoic import Agent, Limits, tool
from stoic.governance import Governance
from stoic.providers import Reply
from stoic.runtime.lookback import Past
from stoic.testing import call

TURNS, GOALS = 20, 500
RECIPE = "net:*|mail:send after fs:read|memory:read|knowledge:read|database:read|shell:* and net:*|mail:*"


@tool(needs="net:read")
async def fetch(url: str) -> str:
    return "A page."


class Fetcher:
    """Each call is a target and a cause, and the rule never holds, so every check is made."""

    name, turns = "fetcher", 0

    async def complete(self, request, emit) -> Reply:
        if not request.tools:
            return Reply("A summary.")
        self.turns += 1
        return Reply("", [call("fetch", url=str(self.turns))]) if self.turns % (TURNS + 1) else Reply("Done.")


async def cpu_of(work) -> float:
    start = time.process_time()
    await work
    return time.process_time() - start


async def main() -> None:
    plain, ruled = (
        Agent(Fetcher(), tools=[fetch], governance=rules, store=":memory:", limits=Limits(context=8000))
        for rules in (Governance(), Governance(ask=[RECIPE]))
    )
    pairs, looks = [], []
    for goal in range(1, GOALS + 1):
        pairs.append([await cpu_of(each.run("Read.", session="s")) for each in (plain, ruled)])
        if goal in (GOALS // 10, GOALS):
            looks.append(await cpu_of(Past.read(plain.store, "s", ["fs:read", "fetch(url=x)"], [fetch])))
    for name, part in (("first", pairs[: GOALS // 10]), ("last", pairs[-GOALS // 10 :])):
        each = median(free for free, _ in part) * 1000 / TURNS
        added = median(with_rule / free for free, with_rule in part) - 1
        print(
            f"The {name} tenth of {TURNS * GOALS:,} calls: {each:.2f} ms a turn. The rule adds {added:.0%}."
        )
    print(f"Looking through them takes {looks[1]:.2f} s, {looks[1] / looks[0]:.1f} times that of a tenth.")


if __name__ == "__main__":
    asyncio.run(main())
