"""`stoic serve` under strain, on Linux. Give the names of cases to run only those. See docs/benchmarks.md."""

import asyncio
import json
import os
import re
import socket
import sqlite3
import sys
import tempfile
import time
from collections import Counter
from contextlib import ExitStack, asynccontextmanager, closing
from dataclasses import dataclass
from pathlib import Path
from subprocess import Popen

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from tests.support.command_line import write_config
from tests.support.model_server import ModelServer, failure
from tests.support.serving import TOKEN, Client, free_port, start_process

RUNS = "POST /agents/helper/runs"
FILL = """INSERT INTO sessions (id, agent, status, title, created, updated, turns, usage, wake_at)
    WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ?)
    SELECT i, ?, ?, '', i, i, 0, '{}', ? FROM n"""


@dataclass
class Server:
    api: Client
    process: Popen
    folder: Path
    port: int

    def megabytes(self, field: str = "VmRSS") -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.search(rf"{field}:\s+(\d+)", status)[1]) / 1024

    def cpu_seconds(self) -> float:
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().split()
        return (int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK")

    def database(self) -> closing:
        return closing(sqlite3.connect(self.folder / "log.db", isolation_level=None))

    async def timed(self, route: str, body: str | None = None) -> str:
        (method, path), start = route.split(), time.perf_counter()
        headers = {"content-type": "application/json", "a2a-version": "1.0"}
        async with self.api.http.request(method, f"/v1{path}", data=body, headers=headers) as response:
            await response.read()
        return f"{response.status} in {(time.perf_counter() - start) * 1000:.0f} ms"


@asynccontextmanager
async def server(reply: object = "Done."):
    with tempfile.TemporaryDirectory() as name, ModelServer(then=reply, keep=False) as model:
        folder, port = Path(name), free_port()
        write_config(folder, model, 'store = "log.db"')
        with start_process("serve", "--port", port, cwd=folder) as process:
            try:
                async with Client(f"http://127.0.0.1:{port}") as api:
                    yield Server(api, process, folder, port)
            finally:
                process.kill()


async def bodies() -> None:
    def a2a(parts: list) -> dict:
        message = {"messageId": "m", "role": "ROLE_USER", "parts": parts}
        return {"jsonrpc": "2.0", "id": 1, "method": "SendMessage", "params": {"message": message}}

    async with server() as each:
        await each.timed("POST /a2a/helper", "{}")  # This loads the SDK.
        for count in (9000, 90_000, 1_000_000):
            for name, route, body in [
                ("criteria", RUNS, {"goal": "Go", "criteria": [1] * count}),
                ("unknown fields", RUNS, dict.fromkeys(map("{:x}".format, range(count)), 1)),
                ("messages", "POST /chat/completions", {"model": "helper", "messages": [1] * count}),
                ("parts", "POST /a2a/helper", a2a([{}] * count)),
                ("values in a part", "POST /a2a/helper", a2a([{"data": [1] * count}])),
            ]:
                answer = await each.timed(route, json.dumps(body, separators=(",", ":")))
                print(f"{count:,} {name}: {answer}, peak so far {each.megabytes('VmHWM'):.0f} MB")


async def stalled() -> None:
    for accept in ("text/event-stream", "application/json"):
        async with server() as each:
            await each.api(RUNS, {"goal": "Go", "session": "s", "wait": True})
            with each.database() as db:
                large = json.dumps({"type": "reported", "kind": "log", "data": "x" * 10**7})
                db.execute("UPDATE events SET data = ? WHERE position = 2", (large,))
            before = each.megabytes()
            head = f"GET /v1/sessions/s/events HTTP/1.1\r\nHost: x\r\nAccept: {accept}\r\n"
            with ExitStack() as readers:
                for _ in range(20):
                    reader = readers.enter_context(socket.create_connection(("127.0.0.1", each.port)))
                    reader.sendall(f"{head}Authorization: Bearer {TOKEN}\r\n\r\n".encode())
                await asyncio.sleep(6)
                print(f"20 stalled readers of 10 MB, {accept}: {each.megabytes() - before:.0f} MB more")
                each.process.terminate()
                code, log = each.process.wait(), next(each.folder.glob("serve-*.log")).read_text()
                print(
                    f"SIGTERM: exit {code}, {log.count('Traceback')} tracebacks, {log.count('ERROR')} errors"
                )


async def queued() -> None:
    async with server() as each:
        with each.database() as db:
            db.execute(FILL, (10_000, "elsewhere", "unfinished", None))
        for _ in range(3):
            print(f"running, of 10,000 queued: {await each.timed('GET /sessions?status=running&limit=1')}")


async def locked() -> None:
    async with server() as each:
        with each.database() as db:
            db.execute("BEGIN IMMEDIATE")
            asyncio.get_running_loop().call_later(8, db.rollback)
            writing = asyncio.create_task(each.api(RUNS, {"goal": "Go"}))
            await asyncio.sleep(0.5)
            print(f"a listing, under a write lock of 8 s: {await each.timed('GET /sessions')}")
            await writing


async def sleeping() -> None:
    async with server() as none, server() as many:
        with many.database() as db:
            db.execute(FILL, (100_000, "helper", "suspended", 4e9))
        for each in (none, many):  # New sessions are indexed once, which is no cost of their sleep.
            await each.api("GET /sessions?search=anything")
        await asyncio.sleep(3)
        before = [each.cpu_seconds() for each in (none, many)]
        await asyncio.sleep(30)
        for count, each, spent in zip((0, 100_000), (none, many), before, strict=True):
            share, answer = (each.cpu_seconds() - spent) / 30, await each.timed("GET /pending")
            print(f"{count:,} asleep: {each.megabytes():.1f} MB, {share:.1%} of a core, /pending {answer}")


async def outage() -> None:
    back_at = time.time() + 60
    async with server(lambda _: "Done." if time.time() > back_at else failure(503, "Down.")) as each:
        await asyncio.gather(*(each.api(RUNS, {"goal": "Go"}) for _ in range(100)))
        for after in (-30, 65):
            await asyncio.sleep(back_at + after - time.time())
            runs = Counter(run["status"] for run in (await each.api("GET /sessions?limit=100"))["sessions"])
            print(f"{after:+} s from an outage's end: {dict(runs)}, {await each.api('GET /health')}")


if __name__ == "__main__":
    for case in (bodies, stalled, queued, locked, sleeping, outage):
        if case.__name__ in sys.argv or len(sys.argv) == 1:
            asyncio.run(case())
