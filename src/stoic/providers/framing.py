"""Cuts a response's bytes into its JSON payloads, however they arrive."""

import re
import struct
from codecs import BOM_UTF8
from typing import Any, Literal, Protocol

from msgspec import DecodeError, json

from stoic.providers.failures import UNREADABLE, Failure

_BARE_ERROR = re.compile(rb'\{\s*("error"|$)')


class Framer(Protocol):
    @property
    def is_document(self) -> bool:
        """Say whether the response is one payload, which is whole when it parses."""

    def feed(self, chunk: bytes) -> list[bytes]:
        """Give the payloads that this chunk completes."""

    def end(self) -> list[bytes]:
        """Give whatever the last bytes left unterminated."""


class JsonFramer:
    """Reads JSON or server-sent events. Servers mislabel their content, so the first character decides."""

    def __init__(self, *, json_lines: bool = False) -> None:
        self._json_lines = json_lines
        self._form: Literal["events", "lines", "document"] | None = None
        self._pending: list[bytes] = []
        self._data: list[bytes] = []
        self._is_error = self._is_bare = False
        """The event in `_data` may be marked as an error, or be plain JSON with no `data:` before it."""
        self._after_return = False

    @property
    def is_document(self) -> bool:
        return self._form == "document"

    def feed(self, chunk: bytes) -> list[bytes]:
        if self._form is None and not (chunk := self._open(chunk)):
            return []
        if self._form == "document":
            self._pending.append(chunk)
            return []
        return self._payloads(self._lines(chunk))

    def end(self) -> list[bytes]:
        rest, self._pending = b"".join(self._pending), []
        return [rest] if self._form == "document" else self._payloads([rest, b""])

    def _open(self, chunk: bytes) -> bytes:
        start = b"".join([*self._pending, chunk])
        content = b"" if BOM_UTF8.startswith(start) else start.removeprefix(BOM_UTF8).lstrip()
        self._pending = [] if content else [start[: len(BOM_UTF8) + 1]]  # The rest is blank.
        if content[:1] in (b"{", b"["):
            self._form = "lines" if self._json_lines else "document"
        elif content:
            self._form = "events"
        return content

    def _lines(self, chunk: bytes) -> list[bytes]:
        if self._after_return:  # The two halves of a CRLF came in different chunks.
            chunk = chunk.removeprefix(b"\n")
        self._after_return = chunk.endswith(b"\r")
        lines = chunk.splitlines()
        unfinished = [lines.pop()] if lines and chunk[-1] not in b"\r\n" else []
        if lines:
            lines[0] = b"".join([*self._pending, lines[0]])
            self._pending = []
        self._pending += unfinished
        return lines

    def _payloads(self, lines: list[bytes]) -> list[bytes]:
        if self._form == "lines":
            return [line for line in lines if line.strip()]
        payloads, data = [], self._data
        for line in lines:
            if not line:
                if payload := b"\n".join(data).strip():
                    payloads.append(_as_error(payload) if self._is_error else payload)
                data.clear()
                self._is_error = self._is_bare = False
            elif line[:5] in (b"data:", b"data"):
                data.append(line[5:].removeprefix(b" "))
            elif line in (b"event: error", b"event:error"):
                self._is_error = True
            elif line.startswith(b"error:"):  # Older llama.cpp servers have a field of their own.
                data.append(line[6:])
                self._is_error = True
            elif self._is_bare or _BARE_ERROR.match(line):  # Gemini breaks off with plain JSON.
                data.append(line)
                self._is_bare = True
        return payloads


def _as_error(payload: bytes) -> bytes:
    """Give an error event's data the key that marks an error in every wire format."""
    try:
        error = json.decode(payload)
    except (DecodeError, UnicodeDecodeError):
        error = payload.decode(errors="replace")
    return payload if isinstance(error, dict) and error.get("error") else json.encode({"error": error})


class AwsFramer:
    """Reads AWS's binary event stream. Each message comes out as `{its type: its body}`."""

    is_document = False

    def __init__(self) -> None:
        from botocore.eventstream import EventStreamBuffer

        self._buffer = EventStreamBuffer()

    def feed(self, chunk: bytes) -> list[bytes]:
        from botocore.eventstream import ParserError

        self._buffer.add_data(chunk)
        try:
            messages = list(self._buffer)
        except (ParserError, struct.error, *UNREADABLE) as error:
            raise Failure(f"its event stream is damaged: {error}", "connection") from None
        payloads = []
        for message in messages:
            headers: Any = message.headers
            if kind := headers.get(":event-type") or headers.get(":exception-type"):
                payloads.append(b"{%b:%b}" % (json.encode(kind), message.payload or b"{}"))
            else:
                error_code, text = headers.get(":error-code"), headers.get(":error-message")
                payloads.append(json.encode({"error": {"code": error_code, "message": text}}))
        return payloads

    def end(self) -> list[bytes]:
        return []
