"""Searches 10,000 sessions and 100,000 through the API. It exits with 1 if the second takes 3 times as long.

See docs/benchmarks.md. It needs PostgreSQL on PATH.
"""

import asyncio
import random
import sys
import tempfile
import time
from itertools import accumulate
from pathlib import Path
from statistics import median

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from stoic import Agent, open_store
from stoic.kernel import events as ev
from stoic.kernel.messages import Message
from stoic.kernel.stream import ToolCall
from stoic.storage import SessionInfo, Store
from stoic.storage.overview import Overview
from stoic.storage.sql_store import FIELDS, OVERVIEW, row_of
from stoic.storage.store import tables_of
from stoic.storage.tables import Sql, insert_rows
from stoic.testing import ScriptedModel
from tests.support.postgres import Postgres
from tests.support.serving import serving

SIZES, ROUNDS, AT_MOST = (10_000, 100_000), 30, 3
_LETTERS = random.Random(1)
WORDS = ["".join(_LETTERS.choices("abcdefghijklmnopqrstuvwxyz", k=7)) for _ in range(20_000)]
ZIPF = list(accumulate(1 / rank for rank in range(1, len(WORDS) + 1)))
SEARCHES = {
    "a word in every session": "refund",
    "a word in 1 of 10": "late",
    "a word in 1 of 120": "damaged",
    "a word in 1 of 1,000": "fraud",
    "a word in one call": "A0004321",
    "two words": "late damaged",
    "a word in none": "zebra",
}


def session(number: int) -> tuple[SessionInfo, list[ev.Event]]:
    """It has a goal, a call, a result and a reply, with 30 words between them from a vocabulary of 20,000."""
    words = random.Random(number).choices(WORDS, cum_weights=ZIPF, k=30)
    marks = [
        word for word, every in {"late": 10, "damaged": 120, "fraud": 1000}.items() if number % every == 0
    ]
    goal, call = " ".join(words[:4]), ToolCall("c", "refund", {"order": f"A{number:07}"})
    events = [
        ev.RunStarted(goal),
        ev.Replied(Message("assistant", calls=(call,))),
        ev.CallFinished("c", " ".join(words[4:14])),
        ev.Replied(Message("assistant", " ".join([*words[14:], *marks]))),
        ev.RunEnded("completed"),
    ]
    return SessionInfo(id=f"s{number}", agent="desk", status="completed", title=goal, updated=number), events


async def fill(store: Store, size: int) -> None:
    def insert(db: Sql, numbers: range) -> None:
        made = {number: session(number) for number in numbers}
        listings = [(number, *row_of(info).values()) for number, (info, _) in made.items()]
        insert_rows(db, f"sessions (key, {', '.join(FIELDS)})", listings)
        for_log = [(key, *each) for key, (_, events) in made.items() for each in enumerate(events, 1)]
        insert_rows(db, "events", [(key, place, ev.encode(each).decode()) for key, place, each in for_log])

    tables = tables_of(store, OVERVIEW)
    for first in range(1, size, 2000):
        await tables.write(lambda db, numbers=range(first, first + 2000): insert(db, numbers))
    if tables.dialect != "sqlite":  # Autovacuum would have done so while real tables grew.
        await tables.change("ANALYZE sessions, events")
    began = time.perf_counter()
    await Overview(store).index_logs()
    print(f"Indexed {size:,} sessions in {time.perf_counter() - began:.0f} s.")
    if tables.dialect != "sqlite":
        await tables.change("ANALYZE")


async def compare(database: str, places: list[object]) -> float:
    """Print each search's medians, taken in turns, and give the worst ratio."""
    worst, stores = 0.0, list(map(open_store, places))
    for store, size in zip(stores, SIZES, strict=True):
        await fill(store, size)
    agents = [Agent(ScriptedModel(), name="desk", store=each) for each in stores]
    async with serving(agents[0]) as small, serving(agents[1]) as large:
        for name, text in SEARCHES.items():
            times: dict[object, list[float]] = {small: [], large: []}
            for _ in range(ROUNDS):
                for api, taken in times.items():
                    began = time.perf_counter()
                    found = (await api("GET /sessions", params={"search": text}))["sessions"]
                    taken.append(time.perf_counter() - began)
                    if bool(found) == (text == "zebra"):
                        sys.exit(f"{database}, {name}: it found {len(found)} sessions.")
            few, many = map(median, times.values())
            print(
                f"{database}, {name}: {1000 * few:.1f} ms, and {many / few:.2f}× that at ten times the size"
            )
            worst = max(worst, many / few)
    return worst


def main() -> bool:
    with tempfile.TemporaryDirectory() as folder, Postgres() as server:
        places = {
            "SQLite": [Path(folder, name) for name in ("small.db", "large.db")],
            "PostgreSQL": [server.fresh(), server.fresh()],
        }
        return max(asyncio.run(compare(*each)) for each in places.items()) > AT_MOST


if __name__ == "__main__":
    sys.exit(main())
