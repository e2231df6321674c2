"""A snapshot is a long session's folded state, kept so that a reader folds only the events after it.

It is a cache, and the log stays the only truth. It is made only by folding stored events, never from a state
that a run has held. Its checksum covers its bytes, the code of the fold, and the log's first event and the
one that it ends at. So one that is damaged, from other code or of another log is ignored.

The encoding follows the annotations of `State`, so a new field needs nothing here if msgspec can decode it.
"""

import logging
from contextlib import suppress
from copy import copy
from functools import cache
from pathlib import Path
from typing import Any
from zlib import crc32

import msgspec
from msgspec import json

from stoic.kernel.errors import StoreError
from stoic.kernel.limits import Limits
from stoic.kernel.state import State
from stoic.storage.snapshots import Snapshot, Snapshots

SHORT_LOG = 100
"""No snapshot is looked for in a log of fewer events."""
FIRST_AT = 1000
"""A session gets its first snapshot once it has this many events."""
EVERY = 200
"""It gets another once it has this many more."""

_logger = logging.getLogger("stoic")


def _code_checksum() -> int:
    """Give a checksum of all that the fold can import, or 0 if the source is not on the disk."""
    package = Path(__file__).parents[1]
    with suppress(OSError):
        if files := sorted([*package.glob("kernel/*.py"), *package.glob("_util/*.py")]):
            return crc32(b"".join([msgspec.__version__.encode(), *map(Path.read_bytes, files)]))
    return 0


# It is read now, since an upgrade may replace the files while this process runs the old code.
_CODE = _code_checksum()


def is_due(state: State) -> bool:
    """Say whether enough has happened since the state's snapshot to be worth another."""
    may_go_on = len(state.goals) > 1 or state.unfinished  # Most sessions end with their first run.
    return state.position >= max(FIRST_AT, state.snapshot_position + EVERY) and may_go_on and bool(_CODE)


async def load(snapshots: Snapshots, session: str, first_event: bytes, until: int | None) -> State | None:
    """Give the latest saved state of at most `until` events, if there is a sound one."""
    with suppress(StoreError, msgspec.DecodeError):
        if (found := await snapshots.latest(session, until)) and found.checksum == _checksum(
            first_event, found.last_event, found.data
        ):
            state = decode(found.data)
            state.snapshot_position = state.position
            return state if state.position == found.position else None
    return None


async def save(
    snapshots: Snapshots, session: str, state: State, first_event: bytes, last_event: bytes
) -> None:
    """Keep a state that was just folded from the store, unless it would not come back the same."""
    try:
        if decode(data := encode(state)) != state:
            raise ValueError("it would come back changed")
    except (TypeError, ValueError, RecursionError, msgspec.MsgspecError) as error:
        _logger.warning("Session %s gets no snapshot, so it opens slowly: %s", session, error)
        return
    snapshot = Snapshot(state.position, last_event, data, _checksum(first_event, last_event, data))
    await snapshots.save(session, snapshot, keep=state.snapshot_position)


def encode(state: State) -> bytes:
    lean = copy(state)
    lean.history = copy(state.history)
    lean.history.messages = []  # The entries hold them too.
    return json.encode(lean, enc_hook=_encode_limits)


def decode(data: bytes) -> State:
    state = _decoder().decode(data)
    state.history.messages = [each.message for each in state.history.entries]
    return state


@cache
def _decoder() -> json.Decoder[State]:
    return json.Decoder(State, dec_hook=_decode_limits)


def _encode_limits(value: object) -> object:
    if not isinstance(value, Limits):
        raise TypeError(f"a {type(value).__name__} cannot be encoded")
    return value.given


def _decode_limits(kind: type, given: Any) -> Limits:
    return Limits(**given)


def _checksum(*parts: bytes) -> int:
    checksum = _CODE
    for part in parts:
        checksum = crc32(part, checksum)
    return checksum
