"""500 streaming runs at once through `stoic serve`, and listing a large store. See docs/benchmarks.md."""

import asyncio
import sqlite3
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path
from statistics import median

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from stoic.testing import call
from tests.support.command_line import write_config
from tests.support.model_server import ModelServer
from tests.support.serving import Client, free_port, start_process

RUNS = 500
ROW = "NULL, ?, 'helper', 'completed', 'Go', ?, ?, 1, '{}', NULL, ?, NULL, NULL"
LISTINGS = ["", "?status=completed", "?agent=helper", "?status=suspended", "?sender=u7"]


async def reply(request: dict) -> object:
    await asyncio.sleep(0.2)
    return call("add", x=1, y=1) if len(request["messages"]) < 10 else "That is all done."


async def streamed(api: Client) -> bool:
    async with api.http.post("/v1/agents/helper/runs", json={"goal": "Go", "stream": True}) as response:
        text = await response.text()
    return text.count('"call_finished"') == 5 and '"status":"completed"' in text


async def listing_ms(api: Client, file: Path, sessions: int) -> list[float]:
    with closing(sqlite3.connect(file)) as db, db:
        (have,) = db.execute("SELECT count(*) FROM sessions").fetchone()
        rows = [(f"old{n}", n, n, f"u{n % 20}") for n in range(have, sessions)]
        db.executemany(
            f"INSERT INTO sessions VALUES ({ROW})",
            rows,
        )

    async def once(query: str) -> float:
        start = time.perf_counter()
        await api(f"GET /sessions{query}")
        return (time.perf_counter() - start) * 1000

    return [median([await once(query) for _ in range(40)]) for query in LISTINGS]


async def measure(folder: Path, port: int) -> None:
    async with Client(f"http://127.0.0.1:{port}") as api:
        start = time.perf_counter()
        finished = sum(await asyncio.gather(*(streamed(api) for _ in range(RUNS))))
        print(f"{finished} of {RUNS} streaming runs finished in {time.perf_counter() - start:.1f} s")
        small, large = [await listing_ms(api, folder / "log.db", size) for size in (1000, 100_000)]
    for query, few, many in zip(LISTINGS, small, large, strict=True):
        print(f"GET /sessions{query}: {few:.1f} ms at 1,000 and {many:.1f} ms at 100,000")
    sys.exit(finished != RUNS or sum(large) > 2 * sum(small))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name, ModelServer(then=reply, keep=False) as model:
        folder, port = Path(name), free_port()
        (folder / "mytools.py").write_text("async def add(x: int, y: int):\n    return x + y\n")
        write_config(folder, model, 'tools = ["mytools:add"]', 'store = "log.db"')
        with start_process("serve", "--port", port, cwd=folder) as server:
            try:
                asyncio.run(measure(folder, port))
            finally:
                server.terminate()
