"""One run of a guest, as its own thread sees it."""

import math
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from queue import Empty, SimpleQueue
from typing import Any

from wasmtime import ExitTrap, Store, WasmtimeError
from wasmtime.component import Variant

from stoic.sandbox.contract import LARGEST_MESSAGE, MOST_FUEL, Bounds, Ending
from stoic.sandbox.engine.interrupting import interruptible
from stoic.sandbox.engine.linking import current, new_store
from stoic.sandbox.engine.programs import Program

MOST_LOG_LINES = 10_000
MOST_LOG_BYTES = 2**20
LONGEST_ERROR = 16_000
_U64_MAX = 2**64 - 1


@dataclass(frozen=True)
class Call:
    name: str
    arguments: str


@dataclass(frozen=True)
class Log:
    message: str


class Instance:
    """Posts each call and log line, and waits for its answer, so a guest cannot outrun the event loop."""

    def __init__(self, program: Program, bounds: Bounds, post: Callable[[Call | Log | Ending], None]) -> None:
        self._program, self._bounds, self._post = program, bounds, post
        self._deadline = time.monotonic() + bounds.seconds
        self._answers: SimpleQueue[tuple[str, str]] = SimpleQueue()
        self._lines_left, self._bytes_left = MOST_LOG_LINES, MOST_LOG_BYTES
        self.timed_out = Ending("timeout", f"The guest ran past its limit of {bounds.seconds:g} seconds.")

    def answer(self, tag: str = "ok", text: str = "") -> None:
        self._answers.put((tag, text))

    def stop(self) -> None:
        self._deadline = -math.inf
        self.answer()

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
        linked, source, bounds = self._program.linked, self._program.source, self._bounds
        files = "\n".join(self._program.modules)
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
        if self._program.source is None:
            return Ending("error", text)
        # The frames are those of CPython's C code, which would tell the guest's author nothing.
        guess = "" if "WASI clock" in cause else " Very deep recursion or a lack of memory can cause this."
        return Ending("error", f"The interpreter stopped: {cause.rstrip('.')}.{guess}")

    def call(self, context: Any, name: str, arguments: str) -> Variant:
        if _is_too_large(name) or _is_too_large(arguments):
            return Variant("failed", f"The call's arguments are over the limit of {LARGEST_MESSAGE} bytes.")
        tag, text = self._ask(Call(name, arguments))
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
            self._ask(Log(message))
            return
        if self._lines_left and room:
            self._ask(Log(encoded[:room].decode(errors="ignore")))
        self._lines_left = -1
        self._ask(Log(f"[Output past {MOST_LOG_LINES:,} lines or {MOST_LOG_BYTES >> 20} MiB is dropped.]"))

    def fuel_remaining(self, context: Any) -> int:
        # A callback's context lacks the method, but has all that it needs.
        return _U64_MAX if self._bounds.fuel is None else Store.get_fuel(context)

    def sleep(self, context: Any, nanoseconds: int) -> None:
        until = time.monotonic() + nanoseconds / 1e9
        while (left := until - time.monotonic()) > 0:
            self._wait(left)

    def read(self, context: Any, path: str) -> str:
        return self._program.modules.get(path, "")

    def _ask(self, request: Call | Log) -> tuple[str, str]:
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
