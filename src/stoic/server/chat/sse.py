"""Answers with a protocol's events, as server-sent events."""

from collections.abc import AsyncGenerator, AsyncIterator, Callable, Iterable
from contextlib import aclosing
from typing import Any

from fastapi.responses import StreamingResponse
from msgspec import json

from stoic.server.chat.items import Item
from stoic.server.sessions import QUIET_POLLS, STILL_HERE

Event = dict[str, Any]


def event_stream(
    first: Iterable[Event],
    items: AsyncGenerator[Item | None, None],
    encode: Callable[[Item], Iterable[Event]],
    *,
    headers: dict[str, str] | None = None,
    last: bytes = b"",
) -> StreamingResponse:
    """Send the `first` events at once, then those for each item, and then the `last` bytes."""

    async def frames() -> AsyncIterator[bytes]:
        quiet = 0
        yield _written(first)
        async with aclosing(items):
            async for item in items:
                if item is None:
                    if (quiet := quiet + 1) % QUIET_POLLS == 0:
                        yield STILL_HERE
                elif written := _written(encode(item)):
                    yield written
        yield last

    unbuffered = {"x-accel-buffering": "no", "cache-control": "no-store"}
    return StreamingResponse(frames(), media_type="text/event-stream", headers=unbuffered | (headers or {}))


def _written(events: Iterable[Event]) -> bytes:
    return b"".join(b"data: %b\n\n" % json.encode(each) for each in events)
