"""What the SQLite and PostgreSQL stores do alike."""

import asyncio
from collections.abc import Sequence
from typing import Any

from msgspec import json, structs

from stoic.kernel.errors import LeaseLost, SessionBusy, UsageError
from stoic.kernel.usage import Usage
from stoic.storage.store import SessionInfo, Store

FIELDS = SessionInfo.__struct_fields__


def row_of(info: SessionInfo) -> dict[str, Any]:
    return structs.asdict(info) | {"usage": json.encode(info.usage).decode()}


def info_of(values: Sequence[Any]) -> SessionInfo:
    row = dict(zip(FIELDS, values, strict=True))
    row["usage"] = json.decode(row["usage"], type=Usage)
    return SessionInfo(**row)


async def letters_when_rung(store: Store, session: str, after: int, bell: asyncio.Event) -> list[bytes]:
    while not (letters := await store.inbox(session, after)):
        await bell.wait()
        bell.clear()
    return letters


def busy(session: str, holder: str) -> SessionBusy:
    return SessionBusy(
        f"Session {session!r} is being run by {holder}. Wait for that run to end, or interrupt it."
    )


def lost(session: str) -> LeaseLost:
    return LeaseLost(f"Another writer has taken over session {session!r}, so this one has stopped.")


def unlisted(session: str) -> UsageError:
    return UsageError(f"The first append to session {session!r} needs its SessionInfo.")
