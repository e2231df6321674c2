"""This module builds the Python interpreter and compiles components, each once for all processes."""

import asyncio
import hashlib
import os
import platform
import shutil
import sys
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path

from filelock import FileLock, Timeout
from wasmtime import WasmtimeError
from wasmtime.component import Component

from stoic._util.folders import cache_folder
from stoic.kernel.errors import StoicError, UsageError
from stoic.sandbox.engine import compiler

_HERE = Path(__file__).parent
_PACKAGES = {"stoic/guest": _HERE.parents[1] / "guest", "stoic_interpreter": _HERE / "inside"}
_WIT = (_HERE / "wit", _HERE / "inside" / "interpreter.wit")
_LONGEST_STEP = 900
_SLOW_TO_COMPILE = 2**20

_being_shown: set[Path] = set()


def interpreter_file() -> Path:
    return _folder() / f"python-{_interpreter_key()}.cwasm"


def component_file(binary: bytes) -> Path:
    return _folder() / f"guest-{_digest(_compiler_key().encode(), binary)}.cwasm"


async def interpreter(file: Path) -> Component:
    return await _load_or_make(file, _build_interpreter, "the sandbox's Python", is_slow=True)


async def component(file: Path, binary: bytes, name: str) -> Component:
    async def copy(target: Path) -> None:
        await asyncio.to_thread(target.write_bytes, binary)

    return await _load_or_make(file, copy, name, is_slow=len(binary) > _SLOW_TO_COMPILE)


def _folder() -> Path:
    return cache_folder().absolute() / "sandbox"


def _digest(*parts: bytes) -> str:
    return hashlib.sha256(b"".join(hashlib.sha256(part).digest() for part in parts)).hexdigest()[:32]


@cache
def _compiler_key() -> str:
    machine = f"{version('wasmtime')} {sys.platform} {platform.machine()}"
    return _digest(machine.encode(), Path(compiler.__file__).read_bytes())


@cache
def _interpreter_key() -> str:
    files = [file for folder in _PACKAGES.values() for file in sorted(folder.rglob("*.py"))]
    files += sorted(_HERE.rglob("*.wit"))
    tools = f"{_compiler_key()} {version('componentize-py')}"
    return _digest(tools.encode(), *(file.name.encode() + file.read_bytes() for file in files))


async def _load_or_make(
    file: Path, write: Callable[[Path], Awaitable[None]], name: str, *, is_slow: bool
) -> Component:
    if found := _load(file):
        return found
    try:
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock = FileLock(f"{file}.lock")
        with _progress(file, name, is_slow) as show:
            # Polling, unlike waiting in a thread, can be cancelled.
            while not lock.is_locked:
                try:
                    lock.acquire(blocking=False)
                except Timeout:
                    await asyncio.sleep(0.1)
            try:
                if found := _load(file):
                    return found
                await _make(file, write, name, show)
            finally:
                lock.release()
        return Component.deserialize_file(compiler.engine(), str(file))
    except (OSError, WasmtimeError) as error:
        raise StoicError(
            f"Could not keep {name} in {file.parent}: {error}. Free some space, or set STOIC_CACHE to "
            "another folder."
        ) from error


def _load(file: Path) -> Component | None:
    """Give None if the file is missing, cut short, or made for another processor."""
    try:
        return Component.deserialize_file(compiler.engine(), str(file))
    except WasmtimeError:
        return None


async def _make(
    file: Path, write: Callable[[Path], Awaitable[None]], name: str, show: Callable[[str, int], None]
) -> None:
    # The name is fixed, so that the next try clears whatever a crash left.
    work = file.with_suffix(".part")
    shutil.rmtree(work, ignore_errors=True)
    work.mkdir()
    try:
        show("Building", 0)
        await write(work / "component.wasm")
        show("Compiling", 1)
        status, said = await _python(work, compiler.__file__, work / "component.wasm", work / "compiled")
        if status == compiler.REJECTED:
            raise UsageError(f"{name} is not a valid WebAssembly component: {said}")
        if status:
            raise StoicError(f"Could not compile {name} in {file.parent} (status {status}): {said}")
        (work / "compiled").replace(file)
    finally:
        shutil.rmtree(work, ignore_errors=True)


async def _build_interpreter(target: Path) -> None:
    work = target.parent
    for name, folder in _PACKAGES.items():
        shutil.copytree(folder, work / "app" / name, ignore=shutil.ignore_patterns("__pycache__"))
    (work / "app/stoic/__init__.py").touch()
    # The builder bundles from the active environment, so it is shown an empty one.
    (work / "empty/lib/site-packages").mkdir(parents=True)
    status, said = await _python(
        work,
        *("-c", "import componentize_py; componentize_py.script()"),
        *(f"--wit-path={path}" for path in _WIT),
        *("--world=stoic:python/interpreter", "componentize", "stoic_interpreter.main"),
        *(f"--python-path={work / 'app'}", f"--output={target}"),
        VIRTUAL_ENV=str(work / "empty"),
    )
    if status:
        raise StoicError(f"Could not build the sandbox's Python in {work.parent} (status {status}): {said}")


async def _python(work: Path, *arguments: str | Path, **environment: str) -> tuple[int, str]:
    """Run Python, and give its exit status and the end of its output."""
    output = work / "output.txt"
    with output.open("wb") as sink:
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", *arguments),
            env=os.environ | environment | {"TMPDIR": str(work)},
            stdin=asyncio.subprocess.DEVNULL,
            stdout=sink,
            stderr=sink,
        )
    try:
        status = await asyncio.wait_for(process.wait(), _LONGEST_STEP)
    except TimeoutError:
        return 1, f"it took over {_LONGEST_STEP} seconds."
    finally:
        if process.returncode is None:
            with suppress(ProcessLookupError):
                process.kill()
            await process.wait()
    return status, output.read_text(errors="replace")[-2000:].strip()


@contextmanager
def _progress(file: Path, name: str, is_slow: bool) -> Iterator[Callable[[str, int], None]]:
    """Show one progress bar, however many runs are waiting for the file."""
    if not is_slow or file in _being_shown:
        yield lambda step, done: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, SpinnerColumn, TimeElapsedColumn

    print(f"Preparing {name} in {file.parent}. This happens once.", file=sys.stderr)
    columns = SpinnerColumn(), "{task.description}", BarColumn(), TimeElapsedColumn()
    _being_shown.add(file)
    try:
        with Progress(*columns, console=Console(stderr=True), redirect_stdout=False) as bar:
            task = bar.add_task("Waiting for another build", total=2)
            yield lambda step, done: bar.update(task, description=step, completed=done)
            bar.update(task, description="Ready", completed=2)
    finally:
        _being_shown.remove(file)
