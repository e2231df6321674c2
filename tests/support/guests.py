"""The engine, with a stand-in for the host's side."""

import asyncio
import subprocess
from textwrap import dedent

from stoic.sandbox.contract import Bounds, Source
from stoic.sandbox.engine import execute, prepare
from tests.support.needs import ROOT, missing, program


class Echo:
    """Answers each call with its own arguments, unless it is given an `answer`."""

    def __init__(self, answer=None):
        self.answer, self.logs, self.calls = answer, [], []
        self.has_logged = asyncio.Event()

    async def call(self, name, arguments):
        self.calls.append(name)
        return await self.answer(name, arguments) if self.answer else arguments

    def log(self, message):
        self.logs.append(message)
        self.has_logged.set()


def bounds(seconds=120, memory_mb=64, fuel=10**11):
    return Bounds(seconds=seconds, memory_mb=memory_mb, fuel=fuel)


async def run(guest, host=None, **limits):
    """Gives the ending and the logs."""
    host = host or Echo()
    prepared = await prepare(Source(dedent(guest)) if isinstance(guest, str) else guest, bounds(**limits))
    return await execute(prepared, host, bounds(**limits)), host.logs


async def printed(guest, host=None, **limits):
    ending, logs = await run(guest, host, **limits)
    assert ending.status == "completed", ending.error
    return logs


def build_rust_example(path):
    program("jco")
    where = [program("rustc"), "--target", "wasm32-unknown-unknown", "--print", "target-libdir"]
    if not (ROOT / subprocess.check_output(where, text=True).strip()).exists():
        missing("needs Rust's wasm32-unknown-unknown target")
    subprocess.run([ROOT / "examples/rust_guest/build.sh", path], check=True)
