"""Turns what callers give the journal into what it stores, or says what is wrong with it."""

from collections.abc import Iterable
from datetime import UTC, datetime
from numbers import Real
from typing import Any, get_args

from msgspec.structs import replace

from stoic._util.wording import shorten, unknown
from stoic.kernel.errors import UsageError
from stoic.kernel.messages import encodable
from stoic.memory.entries import Entry, Kind, Provenance

KINDS: tuple[str, ...] = get_args(Kind)
_LONGEST_TEXT = 1_000_000
_MOST_TAGS = 100


def checked_entry(entry: Entry) -> Entry:
    if not (isinstance(entry.text, str) and entry.text.strip()):
        raise UsageError(f"An entry needs some text, not {_shown(entry.text)}.")
    if len(entry.text) > _LONGEST_TEXT:
        raise UsageError(f"An entry holds at most {_LONGEST_TEXT:,} characters. Split this one.")
    if not isinstance(entry.quote, str):
        raise UsageError(f"An entry's quote is text, not {_shown(entry.quote)}.")
    source = entry.provenance
    parts = (
        (source.source_url, source.fetcher_id, source.source_hash) if isinstance(source, Provenance) else ()
    )
    if not (parts and all(isinstance(part, str) for part in parts)):
        raise UsageError(f'provenance is a Provenance(source_url="..."), not {_shown(source)}.')
    for field in ("thread", "sender", "project", "session"):
        if (name := getattr(entry, field)) is not None:
            checked_name(field, name)
    checked_kinds([entry.kind])
    return replace(
        entry,
        text=encodable(entry.text),
        quote=encodable(entry.quote),
        at=checked_time("at", entry.at),
        importance=checked_share("importance", entry.importance),
        tags=checked_tags(entry.tags),
        provenance=Provenance(*map(encodable, parts)),
        score=0,
        distance=None,
    )


def checked_name(field: str, name: object) -> str:
    # Mending a name could make two senders one.
    if not (isinstance(name, str) and name and "\0" not in name and encodable(name) == name):
        raise UsageError(f"{field} must be valid text that is not empty, not {_shown(name)}.")
    return name


def checked_kinds(kinds: Iterable[str]) -> tuple[str, ...]:
    names = _names("kind", kinds)
    for name in set(names).difference(KINDS):
        raise UsageError(unknown("kind of memory", name, KINDS))
    return names


def checked_tags(tags: Iterable[str]) -> tuple[str, ...]:
    if len(names := _names("tag", tags)) > _MOST_TAGS:
        raise UsageError(f"Give at most {_MOST_TAGS} tags, not {len(names)}.")
    return names


def checked_time(field: str, when: Any) -> datetime:
    try:
        moment = datetime.fromtimestamp(when.timestamp() if isinstance(when, datetime) else when, UTC)
        moment.astimezone()  # The index holds the local date, so there must be one.
    except (TypeError, ValueError, OverflowError, OSError):
        raise UsageError(f"{field} is a datetime or seconds since 1970, not {_shown(when)}.") from None
    return moment


def checked_share(field: str, value: Any) -> float:
    if not (isinstance(value, Real) and 0 <= float(value) <= 1):
        raise UsageError(f"{field} is a number from 0 to 1, not {_shown(value)}.")
    return float(value)


def checked_count(field: str, value: object) -> int:
    if not (isinstance(value, int) and value >= 0):
        raise UsageError(f"{field} is a whole number, zero or more, not {_shown(value)}.")
    return min(value, 2**60)


def _names(field: str, names: Iterable[str]) -> tuple[str, ...]:
    several = names if isinstance(names, Iterable) and not isinstance(names, str) else [names]
    return tuple(dict.fromkeys(checked_name(f"A {field}", name) for name in several))


def _shown(value: object) -> str:
    return shorten(repr(value), 80)
