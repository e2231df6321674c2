"""A session's events as server-sent events."""

from collections.abc import AsyncIterator
from contextlib import aclosing, suppress
from urllib.parse import quote

from fastapi.responses import StreamingResponse
from msgspec import json

from stoic.kernel.errors import StoreError
from stoic.kernel.stream import Discard, Error, TextDelta, ThinkingDelta, ToolProgress
from stoic.service.following import Logged
from stoic.service.supervisor import Supervisor

QUIET_POLLS = 15
STILL_HERE = b": still here\n\n"

_NAMES: dict[type, bytes] = {
    TextDelta: b"text_delta",
    ThinkingDelta: b"thinking_delta",
    Discard: b"discard",
    ToolProgress: b"tool_progress",
    Error: b"notice",
}


def event_stream(supervisor: Supervisor, session: str, after: int, *, until_end: bool) -> StreamingResponse:
    async def frames() -> AsyncIterator[bytes]:
        quiet = 0
        yield b"retry: 1000\n\n"
        with suppress(StoreError):  # The status has been sent. The client connects again, and is told then.
            async with aclosing(supervisor.follow(session, after, until_end=until_end)) as items:
                async for item in items:
                    if isinstance(item, Logged):
                        yield b"id: %d\ndata: %b\n\n" % item
                    elif item is not None:
                        # It has no id, since it is not in the log and cannot be had again.
                        yield b"event: %b\ndata: %b\n\n" % (_NAMES[type(item)], json.encode(item))
                    elif (quiet := quiet + 1) % QUIET_POLLS == 0:
                        yield STILL_HERE

    headers = {"x-accel-buffering": "no", "stoic-session": quote(session)}
    return StreamingResponse(frames(), media_type="text/event-stream", headers=headers)
