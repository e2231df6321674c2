"""Measures documents in pages and audio in seconds, which is how models charge for them.

These are estimates for the context window. They need no extra, and a damaged file is measured by its size.
"""

import re
import zlib
from collections.abc import Iterator
from contextlib import suppress
from math import ceil

PDF = "application/pdf"

_PAGE = re.compile(rb"/Type\s*/Page\b")
_PACKED_OBJECTS = re.compile(rb"/ObjStm\b[^\0]{0,400}?stream\r?\n")
_MOST_UNPACKED = 50_000_000
_CHUNK = 4096
_TYPICAL_PAGE = 100_000
"""A page is taken to have this many bytes where they cannot be counted."""

_TYPICAL_SECOND = 16_000
"""A second of compressed audio is taken to have this many bytes, which is 128 kbit/s."""


def count_pages(data: bytes, media_type: str) -> int:
    """Give the pages of a document, or 0 for one of text, which counts by its length."""
    if media_type.startswith("text/") or media_type.endswith(("json", "/xml", "+xml", "yaml")):
        return 0
    parts = [data, *_unpacked(data)] if media_type == PDF else []
    return sum(len(_PAGE.findall(part)) for part in parts) or ceil(len(data) / _TYPICAL_PAGE)


def _unpacked(pdf: bytes) -> Iterator[bytes]:
    """Yield the compressed streams in which a PDF may hold its pages' entries."""
    room, end = _MOST_UNPACKED, 0
    while room > 0 and (found := _PACKED_OBJECTS.search(pdf, end)):
        inflater, pieces, end = zlib.decompressobj(), [], found.end()
        with suppress(zlib.error):
            while room > 0 and end < len(pdf) and not inflater.eof:
                pieces.append(inflater.decompress(pdf[end : end + _CHUNK], room))
                room -= len(pieces[-1])
                end = min(end + _CHUNK, len(pdf)) - len(inflater.unused_data)
        room -= _CHUNK  # So that countless empty streams end the search too.
        yield b"".join(pieces)


def count_seconds(data: bytes) -> int:
    """Give the length of a recording. That of WAV and FLAC is in their header."""
    if data.startswith(b"RIFF") and (start := data.find(b"fmt ", 12, _CHUNK)) > 0:
        bytes_a_second = int.from_bytes(data[start + 16 : start + 20], "little")
        return max(1, round(len(data) / (bytes_a_second or _TYPICAL_SECOND)))
    if data.startswith(b"fLaC"):
        packed = int.from_bytes(data[18:26])
        rate, samples = packed >> 44, packed % 2**36
        if rate and samples:
            return ceil(samples / rate)
    return ceil(len(data) / _TYPICAL_SECOND)
