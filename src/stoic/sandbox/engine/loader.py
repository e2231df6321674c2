"""This module reads and checks a guest, and gets it ready to run. It imports wasmtime on first use."""

import asyncio
import atexit
import os
from collections.abc import Mapping
from importlib.util import decode_source, find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from stoic.kernel.errors import UsageError, missing_extra
from stoic.sandbox.contract import Bounds, Guest, PythonSource

if TYPE_CHECKING:
    from stoic.sandbox.engine.instance import LoadedGuest
    from stoic.sandbox.engine.linker import LinkedComponent

LARGEST_SOURCE = 16 * 2**20
LARGEST_COMPONENT = 64 * 2**20
LEAST_PYTHON_MEMORY_MB = 32
_KEPT_COMPONENTS = 32
_COMPONENT_HEADER = b"\0asm\r\0\1\0"

_interpreters: dict[Path, "LinkedComponent"] = {}
_components: dict[Path, "LinkedComponent"] = {}
# While Python shuts down, wasmtime's bindings can go before its objects, which then complain.
atexit.register(_interpreters.clear)
atexit.register(_components.clear)


async def prepare(guest: Guest, bounds: Bounds) -> "LoadedGuest":
    """Load a guest. The interpreter, or a component, is compiled on first use and then cached."""
    if not all(map(find_spec, ("wasmtime", "componentize_py", "filelock"))):
        raise missing_extra("sandbox", "The sandbox")
    from stoic.sandbox.engine.instance import LoadedGuest

    if isinstance(guest, PythonSource):
        _check_source(guest)
        return LoadedGuest(await _interpreter(bounds), guest)
    try:
        if guest.is_dir():
            modules = await asyncio.to_thread(_read_folder, guest)
            main = _main_of(guest, modules)
            return LoadedGuest(await _interpreter(bounds), main, modules)
        return LoadedGuest(await _component(guest))
    except OSError as error:
        raise UsageError(f"Could not read the guest {guest}: {error}") from error


async def _interpreter(bounds: Bounds) -> "LinkedComponent":
    from stoic.sandbox.engine import cache, linker

    if bounds.memory_mb < LEAST_PYTHON_MEMORY_MB:
        raise UsageError(
            f"A Python guest needs a memory_mb of {LEAST_PYTHON_MEMORY_MB} or more, not {bounds.memory_mb}."
        )
    file = cache.interpreter_file()
    if file not in _interpreters:
        _interpreters.setdefault(file, linker.link(await cache.interpreter(file)))
    return _interpreters[file]


async def _component(path: Path) -> "LinkedComponent":
    from stoic.sandbox.engine import cache, linker

    binary = await asyncio.to_thread(_read_component, path)
    file = await asyncio.to_thread(cache.component_file, binary)
    linked = _components.pop(file, None)
    if linked is None:
        linked = linker.link(await cache.component(file, binary, str(path)))
        if fault := await asyncio.to_thread(linker.interface_mismatch, linked):
            raise UsageError(
                f"{path} does not fit the guest interface: {fault} Build it against {linker.WIT}."
            )
    _components[file] = linked
    for oldest in list(_components)[:-_KEPT_COMPONENTS]:
        _components.pop(oldest, None)
    return linked


def _check_source(source: PythonSource) -> None:
    try:
        size = sum(len(text.encode()) for text in (source.code, source.name, source.prelude))
    except UnicodeEncodeError as error:
        raise UsageError(f"The guest's source is not valid Unicode: {error}") from error
    if size > LARGEST_SOURCE:
        raise UsageError(f"The guest's source is over the limit of {LARGEST_SOURCE >> 20} MiB.")


def _read_component(path: Path) -> bytes:
    if not path.is_file():
        raise UsageError(f"There is no file or folder at {path}.")
    if path.stat().st_size > LARGEST_COMPONENT:
        raise UsageError(f"{path} is over the limit of {LARGEST_COMPONENT >> 20} MiB for a component.")
    binary = path.read_bytes()
    if not binary.startswith(_COMPONENT_HEADER):
        is_module = binary.startswith(_COMPONENT_HEADER[:4])
        fix = " It looks like a core module: wrap it with `jco new` or `wasm-tools component new`."
        raise UsageError(f"{path} is not a WebAssembly component.{fix if is_module else ''}")
    return binary


def _read_folder(folder: Path) -> dict[str, str]:
    """Read only what `import` could name. A mounted folder would also show its .env file and its .git."""
    modules, size, root = {}, 0, folder.resolve()
    for parent, folders, names in os.walk(root):
        folders[:] = filter(str.isidentifier, folders)
        for file in (Path(parent, name) for name in names if name.endswith(".py")):
            if not (file.stem.isidentifier() and file.is_file()):
                continue
            if not file.resolve().is_relative_to(root):
                raise UsageError(f"{file} links to a file outside the guest's folder. Copy the file in.")
            if (size := size + file.stat().st_size) > LARGEST_SOURCE:
                raise UsageError(f"The Python in {folder} is over the limit of {LARGEST_SOURCE >> 20} MiB.")
            try:
                modules[file.relative_to(root).as_posix()] = decode_source(file.read_bytes())
            except (SyntaxError, UnicodeError, LookupError) as error:
                raise UsageError(f"Could not read {file}: {error}. Save it as UTF-8.") from error
    return modules


def _main_of(folder: Path, modules: Mapping[str, str]) -> PythonSource:
    for name in "__main__.py", "main.py":
        if name in modules:
            return PythonSource(modules[name], name)
    raise UsageError(f"The guest's folder {folder} needs a main.py or a __main__.py.")
