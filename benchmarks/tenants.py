"""Lists one tenant's 100 sessions, alone and among 1,000 tenants' 100,000. It exits with 1 at twice as long.

See docs/benchmarks.md. It needs PostgreSQL on PATH.
"""

import asyncio
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from stoic import open_store
from stoic.storage import ScopedStore, SessionInfo, Store
from stoic.storage.overview import Overview, Query
from stoic.storage.sql_store import FIELDS, OVERVIEW, row_of
from stoic.storage.store import joined, tables_of
from tests.support.postgres import Postgres

TENANTS, EACH, ROUNDS, AT_MOST = 1000, 100, 500, 2
OURS = "t500"
LISTINGS = {
    "all 100": lambda view: view.sessions(),
    "the newest 20": lambda view: view.sessions(parent=None, limit=20),
    "by status": lambda view: view.sessions(status="suspended", parent=None, limit=20),
    "by agent": lambda view: view.sessions(agent="helper", parent=None, limit=20),
    "one sender's": lambda view: ScopedStore(view, OURS, "u3").sessions(parent=None, limit=20),
    "the server's page of 20": lambda view: page(view, {}),
    "the server's page, by status": lambda view: page(view, {"status": "suspended"}),
}


async def page(view: Store, fields: dict[str, str]) -> list[SessionInfo]:
    return (await Overview(view).page(Query(fields), None, 20))[0]


async def fill(store: Store, tenants: list[str]) -> None:
    """All use the same ids, agents and senders, and their sessions are interleaved in time."""
    listings = (
        SessionInfo(
            id=joined(tenant, f"s{n}"),
            tenant=tenant,
            sender=f"u{n % 10}",
            agent="helper" if n % 2 else "clerk",
            status="completed" if n % 5 else "suspended",
            title="Where is my order?",
            updated=n * TENANTS + int(tenant[1:]),
        )
        for n in range(EACH)
        for tenant in tenants
    )
    rows = [tuple(row_of(each).values()) for each in listings]
    insert = f"INSERT INTO sessions ({', '.join(FIELDS)}) VALUES ({', '.join('?' * len(FIELDS))})"
    tables = tables_of(store, OVERVIEW)
    for start in range(0, len(rows), 5000):
        await tables.write(lambda db, batch=rows[start : start + 5000]: db.executemany(insert, batch))
    if tables.dialect != "sqlite":  # Autovacuum would have done so while a real table grew.
        await tables.change("ANALYZE sessions")


async def compare(database: str, places: list[object]) -> float:
    """Print each listing's medians, taken in turns, and give the worst ratio."""
    worst = 0.0
    async with open_store(places[0]) as alone, open_store(places[1]) as crowded:
        await fill(alone, [OURS])
        await fill(crowded, [f"t{n}" for n in range(TENANTS)])
        views = [ScopedStore(each, OURS) for each in (alone, crowded)]
        for name, listing in LISTINGS.items():
            if not (found := await listing(views[0])) or found != await listing(views[1]):
                sys.exit(f"{database}, {name}: the two stores list different sessions.")
            times: list[list[tuple[float, float]]] = [[], []]
            for turn in range(ROUNDS):
                for side in (0, 1) if turn % 2 else (1, 0):
                    began, used = time.perf_counter(), time.process_time()
                    await listing(views[side])
                    times[side].append((time.perf_counter() - began, time.process_time() - used))
            (few, few_cpu), (many, many_cpu) = (map(median, zip(*each, strict=True)) for each in times)
            # PostgreSQL works in other processes, so this one's CPU would say nothing about it.
            cpu = f", and {many_cpu / few_cpu:.2f}× the CPU" if database == "SQLite" else ""
            print(f"{database}, {name}: {1000 * few:.2f} ms alone, {many / few:.2f}× that among all{cpu}")
            worst = max(worst, many / few)
    return worst


def main() -> bool:
    with tempfile.TemporaryDirectory() as folder, Postgres() as server:
        places = {
            "SQLite": [Path(folder, name) for name in ("alone.db", "crowded.db")],
            "PostgreSQL": [server.fresh(), server.fresh()],
        }
        return max(asyncio.run(compare(*each)) for each in places.items()) > AT_MOST


if __name__ == "__main__":
    sys.exit(main())
