"""Hosted tools run at the model's vendor, inside a reply. This is what the log keeps of their work."""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct, json

from stoic._util.wording import shorten
from stoic.kernel.stream import StreamEvent

WEB_SEARCH, CODE_EXECUTION = "web_search", "code_execution"

ARGUMENTS = {WEB_SEARCH: ("query", "queries", "url"), CODE_EXECUTION: ("code", "command", "snippet")}
"""The vendors give these tools' arguments these names."""

_LONGEST_RETOLD = 4000


class HostedCall(StreamEvent, frozen=True):
    """The model's vendor has run one of its own tools. Only a stream with `hosted=True` has these."""

    id: str
    """The vendor's id for the call may be empty."""
    name: str
    arguments: dict[str, Any]
    result: str | None = None
    """This is as much as the vendor shows. If it is None, the next reply has the call again, finished."""
    is_error: bool = False


class Citation(Struct, frozen=True):
    """A citation names a source of the model's answer. One of a document may have no `url`."""

    url: str = ""
    title: str = ""
    text: str = ""
    """The text is the passage that is cited or, if the vendor quotes none, the answer's words for it."""


def finished(calls: Sequence[HostedCall]) -> list[HostedCall]:
    """Give the calls that have a result."""
    return [call for call in calls if call.result is not None]


def stand_in(calls: Sequence[HostedCall]) -> str:
    """Give the history's text for a reply that has only these calls, since no message may be empty."""
    return f"[Used {', '.join(dict.fromkeys(call.name for call in calls))}.]"


def retold(calls: Sequence[HostedCall], text: str) -> str:
    """Write a reply's hosted calls before its text, for a model that cannot take the vendor's own form."""
    lines = [
        f"[{call.name} {shorten(json.encode(call.arguments).decode(), _LONGEST_RETOLD)} "
        f"{'failed' if call.is_error else 'gave'}: {shorten(call.result or 'no text', _LONGEST_RETOLD)}]"
        for call in finished(calls)
    ]
    if not lines:
        return text
    return "\n".join(lines if text in ("", stand_in(calls)) else [*lines, text])
