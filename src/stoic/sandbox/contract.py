"""These types say what the WebAssembly engine is given, and what it gives back."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Protocol

from stoic.kernel.errors import UsageError

Status = Literal["completed", "out_of_fuel", "timeout", "error"]

DEFAULT_FUEL = 60_000_000_000
"""This is about twenty seconds of computing."""
MOST_FUEL = 2**63 - 1

LARGEST_MESSAGE = 4 * 2**20
"""One call's arguments, or its reply, may have this many bytes."""


@dataclass(frozen=True)
class PythonSource:
    code: str
    name: str = "<guest>"
    """Tracebacks show this as the name of its file."""
    prelude: str = ""
    """This code runs first, in the same globals."""


Guest = PythonSource | Path
"""A guest is Python source, a folder of pure Python with a `main.py` or `__main__.py`, or a component."""


@dataclass(frozen=True, kw_only=True)
class Bounds:
    """One run of a guest may use this much."""

    seconds: float
    memory_mb: int
    fuel: int | None

    def __post_init__(self) -> None:
        seconds, memory_mb, fuel = self.seconds, self.memory_mb, self.fuel
        if not (type(seconds) in (int, float) and 0 < seconds < 1e7):
            raise UsageError(f"seconds is a number above zero, not {seconds!r}.")
        if not (type(memory_mb) is int and 0 < memory_mb <= 4096):
            raise UsageError(f"memory_mb is a whole number from 1 to 4096, not {memory_mb!r}.")
        if not (fuel is None or (type(fuel) is int and 0 < fuel <= MOST_FUEL)):
            raise UsageError(f"fuel is a whole number above zero, or None for no metering, not {fuel!r}.")


@dataclass(frozen=True)
class Ending:
    status: Status
    error: str | None = None
    """This is the guest's traceback, or what stopped it."""


class Services(Protocol):
    """This is the host's side of a run. Both methods are called on the event loop."""

    async def call(self, name: str, arguments: str) -> str:
        """Answer JSON with JSON. Any error but `HostUnavailable` and `CallFailed` ends the run."""

    def log(self, message: str) -> None:
        """Take a line that the guest logged or printed."""
