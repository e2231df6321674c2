"""Reads the text files that people keep for an agent, and cuts them into passages."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from stoic.kernel.errors import UsageError

_ENOUGH = 700
_LONGEST = 1500
_HEADING = re.compile(r"(#{1,6})[ \t]+(\S.*)")
_FENCE = re.compile(r"\s*(`{3,}(?!.*`)|~{3,})")
_PIECE = re.compile(rf".{{1,{_LONGEST}}}(?:\s|$)|.{{1,{_LONGEST}}}")


def read_bytes(file: Path, *, megabytes: int) -> bytes:
    """Read a file, or raise `UsageError` with the reason."""
    try:
        if file.stat().st_size > megabytes << 20:
            raise UsageError(f"It is larger than the limit of {megabytes} MB. Split it.")
        if not file.is_file():
            raise UsageError("It is not a plain file.")
        return file.read_bytes()
    except OSError as error:
        raise UsageError(f"It cannot be read: {error.strerror}.") from None


def read_text(file: Path, *, megabytes: int = 1) -> str:
    """Read a UTF-8 file, or raise `UsageError` with the reason."""
    return as_text(read_bytes(file, megabytes=megabytes))


def as_text(data: bytes) -> str:
    """Decode a UTF-8 file's bytes, or raise `UsageError`."""
    try:
        text = with_plain_newlines(data.decode("utf-8-sig"))
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise UsageError("It is not UTF-8 text. Save it as UTF-8.")
    return text


def with_plain_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def visible(folder: Path) -> list[Path]:
    """List a folder without its hidden files. A folder that does not exist is empty."""
    return sorted(e for e in folder.iterdir() if not e.name.startswith(".")) if folder.is_dir() else []


def named(name: str, entries: list[Path]) -> Path | None:
    """Find an entry in any letter case, so that a folder from macOS or Windows works on Linux."""
    return next((each for each in entries if each.name.lower() == name.lower()), None)


class Passage(NamedTuple):
    line: int
    """Like `page`, it is 0 in a kind of file that has none."""
    headings: str
    """The passage stands under these headings, outermost first."""
    text: str
    page: int = 0


def passages(text: str) -> Iterator[Passage]:
    """Cut a document at headings, then between paragraphs, then wherever it must be."""
    trail: dict[int, str] = {}
    lines: list[str] = []
    first = size = 0
    fence, has_prose = "", False
    for number, line in short_lines(text):
        fence = _fence_after(line, fence)
        heading = None if fence else _HEADING.match(line)
        is_full = size + len(line) > _LONGEST or (size > _ENOUGH and not fence and not line.strip())
        if lines and (is_full or (heading and has_prose) or number != first + len(lines)):
            yield Passage(first, " > ".join(trail.values()), "\n".join(lines).rstrip())
            lines, size, has_prose = [], 0, False
        if heading:
            level = len(heading[1])
            trail = {above: title for above, title in trail.items() if above < level}
            trail[level] = heading[2].strip()[:100]
        if lines or line.strip():
            first = first if lines else number
            lines.append(line)
            size += len(line) + 1
            has_prose |= bool(line.strip()) and not heading
    if lines:
        yield Passage(first, " > ".join(trail.values()), "\n".join(lines).rstrip())


def _fence_after(line: str, fence: str) -> str:
    """Give the fence of the code block that is open after this line, or "" if none is."""
    if not (found := _FENCE.match(line)):
        return fence
    if not fence:
        return found[1]
    return "" if found[1].startswith(fence) and found[1] == line.strip() else fence


def short_lines(text: str) -> Iterator[tuple[int, str]]:
    """Yield each line with its number. A long line comes in several pieces."""
    for number, line in enumerate(text.split("\n"), 1):
        for piece in _PIECE.findall(line) if len(line) > _LONGEST else [line]:
            yield number, piece
