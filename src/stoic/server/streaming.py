"""A session's events as server-sent events."""

import re
from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager, suppress
from urllib.parse import quote

from fastapi.responses import StreamingResponse
from msgspec import json

from stoic.kernel.errors import StoreError
from stoic.service.following import Logged
from stoic.service.supervisor import Supervisor

_QUIET_POLLS = 15


def event_stream(supervisor: Supervisor, session: str, after: int, *, until_end: bool) -> StreamingResponse:
    async def frames() -> AsyncIterator[bytes]:
        quiet = 0
        yield b"retry: 1000\n\n"
        async with (
            _ended_by_a_failed_store(),
            aclosing(supervisor.follow(session, after, until_end=until_end)) as items,
        ):
            async for item in items:
                if isinstance(item, Logged):
                    yield b"id: %d\ndata: %b\n\n" % item
                elif item is not None:
                    name = re.sub(r"(?<!^)(?=[A-Z])", "_", type(item).__name__).lower()
                    # It has no id, since it is not in the log and cannot be had again.
                    yield b"event: %b\ndata: %b\n\n" % (
                        name.encode().replace(b"error", b"notice"),
                        json.encode(item),
                    )
                elif (quiet := quiet + 1) % _QUIET_POLLS == 0:
                    yield b": still here\n\n"

    headers = {"x-accel-buffering": "no", "stoic-session": quote(session)}
    return StreamingResponse(frames(), media_type="text/event-stream", headers=headers)


@asynccontextmanager
async def _ended_by_a_failed_store() -> AsyncIterator[None]:
    """The status has been sent already. The client connects again, and is told then."""
    with suppress(StoreError):
        yield
