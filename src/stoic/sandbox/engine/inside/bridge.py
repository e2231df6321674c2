"""This module joins `stoic.guest`, printing and sleeping to the host.

A wrong argument to a host function is a trap that the guest cannot catch, so each is checked here.
"""

import asyncio
import io
import sys
import time
from types import SimpleNamespace
from typing import Any

from wit_world.imports import host  # type: ignore[import-not-found]

from stoic.guest import wire

# The host enforces its own limits. These only spare it the copies.
_LARGEST_MESSAGE = 4 * 2**20
_LONGEST_LINE = 2**20 + 1
_U64_MAX = 2**64 - 1


def valid(text: str) -> str:
    return str.encode(text, errors="backslashreplace").decode()


class WasmBridge:
    def call(self, name: str, arguments: str) -> str:
        if len(arguments) > _LARGEST_MESSAGE:
            raise wire.CallFailed(f"The call's arguments are over the limit of {_LARGEST_MESSAGE} bytes.")
        reply = host.call(valid(name), valid(arguments))
        if isinstance(reply, host.Reply_Ok):
            return str(reply.value)
        unavailable = isinstance(reply, host.Reply_Unavailable)
        raise (wire.HostUnavailable if unavailable else wire.CallFailed)(reply.value)

    def log(self, message: str) -> None:
        host.log(valid(message[:_LONGEST_LINE]))

    def fuel_remaining(self) -> int | None:
        fuel: int = host.fuel_remaining()
        return None if fuel == _U64_MAX else fuel


class Lines(io.RawIOBase):
    """This stream logs each line as soon as it is whole."""

    def __init__(self) -> None:
        self._line = bytearray()

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        written = bytes(data)
        for piece in io.BytesIO(written):
            self._line += piece[:_LONGEST_LINE]
            if piece.endswith(b"\n") or len(self._line) >= _LONGEST_LINE:
                self.end_line()
        return len(written)

    def end_line(self) -> None:
        if self._line:
            line, self._line = self._line, bytearray()
            host.log(line.removesuffix(b"\n").decode(errors="replace"))


def sleep(seconds: float, /) -> None:
    if seconds < 0:
        raise ValueError("sleep length must be non-negative")
    host.sleep(int(min(seconds * 1e9, _U64_MAX)))


class EventLoop(asyncio.BaseEventLoop):
    """This loop has only timers, since the usual loop needs a socket pair."""

    _selector = SimpleNamespace(select=lambda timeout: sleep(float("inf") if timeout is None else timeout))

    def _process_events(self, events: object) -> None:
        pass

    def _write_to_self(self) -> None:
        pass


def connect() -> list[Lines]:
    """Install the bridge, and give the streams that lie under stdout and stderr."""
    wire.bridge = WasmBridge()
    time.sleep = sleep  # type: ignore[assignment]
    asyncio.new_event_loop = asyncio.events.new_event_loop = EventLoop
    streams: list[Any] = [Lines(), Lines()]
    out, err = (io.TextIOWrapper(each, "utf-8", "backslashreplace", write_through=True) for each in streams)
    vars(sys).update(stdout=out, __stdout__=out, stderr=err, __stderr__=err)
    return streams
