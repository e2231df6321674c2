"""This module runs a guest on a thread of its own, and answers its calls on the event loop.

The guest's thread posts each call or log line to the loop and waits for the answer, so it cannot outrun it.
"""

import asyncio
import math
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from queue import Empty, SimpleQueue
from typing import Any

from wasmtime import ExitTrap, Store, WasmtimeError
from wasmtime.component import Variant

from stoic.guest import CallFailed, HostUnavailable
from stoic.sandbox.contract import LARGEST_MESSAGE, MOST_FUEL, Bounds, Ending, PythonSource, Services
from stoic.sandbox.engine.linker import LinkedComponent, current, interruptible, new_store

MOST_LOG_LINES = 10_000
MOST_LOG_BYTES = 2**20
LONGEST_ERROR = 16_000
_U64_MAX = 2**64 - 1
_THREAD_STACK = 16 * 2**20

_starting = threading.Lock()


@dataclass(frozen=True)
class _HostCall:
    name: str
    arguments: str


_Posted = _HostCall | str | Ending
"""A guest posts calls, lines of its log, and last of all its ending."""


@dataclass(frozen=True)
class LoadedGuest:
    """A guest is compiled and linked once, and can then be run many times."""

    linked: LinkedComponent
    source: PythonSource | None = None
    """This is None for a component."""
    modules: Mapping[str, str] = field(default_factory=dict)
    """This holds the text of a folder's Python files, by relative path."""

    async def execute(self, services: Services, bounds: Bounds) -> Ending:
        """Run a fresh instance. However this ends, the guest has stopped and its memory is free by then.

        `services` is called in this task, and an unexpected error of its is raised here.
        """
        loop = asyncio.get_running_loop()
        posted: asyncio.Queue[_Posted] = asyncio.Queue()

        def post(item: _Posted) -> None:
            with suppress(RuntimeError):  # The loop has closed.
                loop.call_soon_threadsafe(posted.put_nowait, item)

        instance = _Instance(self, bounds, post)
        _start_thread(instance.run)
        item = None
        try:
            async with asyncio.timeout(bounds.seconds) as deadline:
                while not isinstance(item := await posted.get(), Ending):
                    if instance.is_over():
                        return instance.timed_out
                    instance.answer(*await _serve(services, item))
                return item
        except TimeoutError:
            if not deadline.expired():
                raise
            return instance.timed_out
        finally:
            instance.stop()
            while not isinstance(item, Ending):
                item = await posted.get()


def _start_thread(target: Callable[[], None]) -> None:
    """Start a new thread, since in a pool the guests that sleep would hold up those behind them."""
    with _starting:
        # Some systems' default is less than a guest may use, and its recursion would crash the process.
        usual = threading.stack_size(_THREAD_STACK)
        try:
            threading.Thread(target=target, name="stoic-sandbox-guest").start()
        finally:
            threading.stack_size(usual)


async def _serve(services: Services, request: _HostCall | str) -> tuple[str, str]:
    """Give the case and the text of the `reply` in guest.wit."""
    if isinstance(request, str):
        services.log(request)
        return "ok", ""
    try:
        return "ok", await services.call(request.name, request.arguments)
    except HostUnavailable as error:
        return "unavailable", str(error)
    except CallFailed as error:
        return "failed", str(error)


class _Instance:
    """This is one run of a guest. The linker sends it the guest's calls, on the guest's thread."""

    def __init__(self, guest: LoadedGuest, bounds: Bounds, post: Callable[[_Posted], None]) -> None:
        self._guest, self._bounds, self._post = guest, bounds, post
        self._deadline = time.monotonic() + bounds.seconds
        self._answers: SimpleQueue[tuple[str, str]] = SimpleQueue()
        self._lines_left, self._bytes_left = MOST_LOG_LINES, MOST_LOG_BYTES
        self.timed_out = Ending("timeout", f"The guest ran past its limit of {bounds.seconds:g} seconds.")

    def answer(self, tag: str, text: str) -> None:
        self._answers.put((tag, text))

    def stop(self) -> None:
        self._deadline = -math.inf
        self.answer("ok", "")

    def is_over(self) -> bool:
        return time.monotonic() >= self._deadline

    def run(self) -> None:
        current.instance = self
        try:
            ending = self._run()
        except Exception as error:
            ending = self._trapped(error)
        self._post(Ending(ending.status, ending.error and _shortened(ending.error)))

    def _run(self) -> Ending:
        linked, source, bounds = self._guest.linked, self._guest.source, self._bounds
        files = "\n".join(self._guest.modules)
        arguments = (source.code, source.name, source.prelude, files) if source else ()
        with new_store(bounds.memory_mb, bounds.fuel or MOST_FUEL) as store, interruptible(store):
            run = linked.linker.instantiate(store, linked.component).get_func(store, "run")
            assert run is not None
            error = run(store, *arguments)
        return Ending("completed") if error is None else Ending("error", error)

    def _trapped(self, error: Exception) -> Ending:
        if isinstance(error, ExitTrap):
            return Ending("error", "The guest exited with a failure.") if error.code else Ending("completed")
        # Every trap has the same class, and its cause is on the last line.
        text = str(error).strip() or repr(error)
        cause = text.splitlines()[-1].strip()
        if cause.endswith("all fuel consumed by WebAssembly"):
            return Ending("out_of_fuel", f"The guest used all of its {self._bounds.fuel} fuel.")
        if self.is_over():
            return self.timed_out
        if "exceeds memory limits" in cause:
            return Ending("error", f"The guest cannot start in {self._bounds.memory_mb} MB. Raise memory_mb.")
        if self._guest.source is None:
            return Ending("error", text)
        # The frames are those of CPython's C code, which would tell the guest's author nothing.
        guess = "" if "WASI clock" in cause else " Very deep recursion or a lack of memory can cause this."
        return Ending("error", f"The interpreter stopped: {cause.rstrip('.')}.{guess}")

    def call(self, context: Any, name: str, arguments: str) -> Variant:
        if _is_too_large(name) or _is_too_large(arguments):
            return Variant("failed", f"The call's arguments are over the limit of {LARGEST_MESSAGE} bytes.")
        tag, text = self._ask(_HostCall(name, arguments))
        if _is_too_large(text):
            return Variant("failed", f"The reply is over the limit of {LARGEST_MESSAGE} bytes.")
        # A lone surrogate would fail in wasmtime's conversion, where it cannot be caught.
        return Variant(tag, text.encode(errors="replace").decode())

    def log(self, context: Any, message: str) -> None:
        if self._lines_left < 0:
            return
        encoded, room = message[: MOST_LOG_BYTES + 1].encode(), self._bytes_left
        if self._lines_left and len(encoded) <= room:
            self._lines_left -= 1
            self._bytes_left -= len(encoded)
            self._ask(message)
            return
        if self._lines_left and room:
            self._ask(encoded[:room].decode(errors="ignore"))
        self._lines_left = -1
        self._ask(f"[Output past {MOST_LOG_LINES:,} lines or {MOST_LOG_BYTES >> 20} MiB is dropped.]")

    def fuel_remaining(self, context: Any) -> int:
        # A callback's context lacks the method, but has all that it needs.
        return _U64_MAX if self._bounds.fuel is None else Store.get_fuel(context)

    def sleep(self, context: Any, nanoseconds: int) -> None:
        until = time.monotonic() + nanoseconds / 1e9
        while (left := until - time.monotonic()) > 0:
            self._wait(left)

    def read(self, context: Any, path: str) -> str:
        return self._guest.modules.get(path, "")

    def _ask(self, request: _HostCall | str) -> tuple[str, str]:
        self._check()
        self._post(request)
        while (answer := self._wait(math.inf)) is None:
            pass
        return answer

    def _wait(self, seconds: float) -> tuple[str, str] | None:
        answer = None
        with suppress(Empty):
            answer = self._answers.get(timeout=max(0, min(seconds, self._deadline - time.monotonic(), 3600)))
        self._check()
        return answer

    def _check(self) -> None:
        if self.is_over():
            raise WasmtimeError("interrupt")


def _is_too_large(text: str) -> bool:
    return len(text) > LARGEST_MESSAGE or len(text.encode(errors="replace")) > LARGEST_MESSAGE


def _shortened(text: str) -> str:
    half = LONGEST_ERROR // 2 - 5
    return text if len(text) <= LONGEST_ERROR else f"{text[:half]}\n[...]\n{text[-half:]}"
