"""Writes server-sent events, for every route that streams."""

from collections.abc import AsyncGenerator, AsyncIterator, Callable, Iterable, Iterator
from contextlib import aclosing
from itertools import cycle
from typing import Any, TypeVar

from fastapi.responses import StreamingResponse
from msgspec import json

T = TypeVar("T")
Event = dict[str, Any]

STREAMS: dict[int | str, dict[str, Any]] = {
    200: {"content": {"text/event-stream": {"schema": {"type": "string"}}}}
}
"""This is the `responses=` of a route that answers with a stream."""

_QUIET_POLLS = 15


def keep_alives() -> Iterator[bytes]:
    """Give what to send after each poll that finds nothing: at times a comment, lest a proxy hang up."""
    return cycle([b""] * (_QUIET_POLLS - 1) + [b": still here\n\n"])


def frame(event: Event) -> bytes:
    """Write one event that has no name and no id."""
    return b"data: %b\n\n" % json.encode(event)


def streamed(frames: AsyncIterator[bytes], headers: dict[str, str]) -> StreamingResponse:
    """Answer with the frames, and have nginx pass each on at once."""
    return StreamingResponse(frames, 200, {"x-accel-buffering": "no"} | headers, "text/event-stream")


def encoded_stream(
    first: Iterable[Event],
    items: AsyncGenerator[T | None, None],
    encode: Callable[[T], Iterable[Event]],
    *,
    headers: dict[str, str] | None = None,
    last: bytes = b"",
) -> StreamingResponse:
    """Send the `first` events at once, then those for each item, and then the `last` bytes.

    An item that is None stands for a poll that found nothing.
    """

    async def frames() -> AsyncIterator[bytes]:
        quiet = keep_alives()
        yield b"".join(map(frame, first))
        async with aclosing(items):
            async for item in items:
                if written := next(quiet) if item is None else b"".join(map(frame, encode(item))):
                    yield written
        yield last

    # In an app's own route, no middleware of ours sets this.
    return streamed(frames(), {"cache-control": "no-store"} | (headers or {}))
