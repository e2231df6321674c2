"""The engine, with a stand-in for the host's side."""

import asyncio
import os
import subprocess
import tempfile
from pathlib import Path
from textwrap import dedent

from stoic.sandbox.contract import Bounds, PythonSource
from stoic.sandbox.engine import prepare
from tests.support.needs import ROOT, Unfit, all_on_path, missing, output_of, program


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
    prepared = await prepare(
        PythonSource(dedent(guest)) if isinstance(guest, str) else guest, bounds(**limits)
    )
    return await prepared.execute(host, bounds(**limits)), host.logs


async def printed(guest, host=None, **limits):
    ending, logs = await run(guest, host, **limits)
    assert ending.status == "completed", ending.error
    return logs


def rust_compiler():
    """Give the first rustc on PATH that can build a library as the example does."""
    options = "--edition 2024 --target wasm32-unknown-unknown --crate-type cdylib -o empty.wasm -"
    # Or a shim of rustup's that has no toolchain might download one.
    env, faults = os.environ | {"RUSTUP_AUTO_INSTALL": "0"}, []
    for rustc in all_on_path("rustc"):
        try:
            with tempfile.TemporaryDirectory() as folder:
                output_of(rustc, *options.split(), cwd=folder, env=env)
            return rustc
        except Unfit as error:
            faults.append(str(error))
    return missing("; ".join(["needs Rust 1.85 or newer on PATH, with wasm32-unknown-unknown", *faults]))


def build_rust_example(path, *source):
    program("jco")
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "rustc").symlink_to(rust_compiler())
        env = os.environ | {"PATH": os.pathsep.join([folder, *os.get_exec_path()])}
        subprocess.run(
            [ROOT / "examples/rust_guest/build.sh", path, *source], cwd=folder, env=env, check=True
        )
