"""Finds and reads the text files that people keep for an agent."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from stoic.kernel.errors import UsageError


def read_text(file: Path, *, megabytes: int = 1) -> str:
    try:
        if file.stat().st_size > megabytes << 20:
            raise UsageError(f"It is larger than the limit of {megabytes} MB. Split it.")
        if not file.is_file():
            raise UsageError("It is not a plain file.")
        text = file.read_text("utf-8-sig")
    except OSError as error:
        raise UsageError(f"It cannot be read: {error.strerror}.") from None
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise UsageError("It is not UTF-8 text. Save it as UTF-8.")
    return text


def visible(folder: Path) -> list[Path]:
    """What a folder holds, if there is one, without its hidden files."""
    return sorted(e for e in folder.iterdir() if not e.name.startswith(".")) if folder.is_dir() else []


def named(name: str, entries: list[Path]) -> Path | None:
    """In any case, so that a folder from macOS or Windows means the same on Linux."""
    return next((each for each in entries if each.name.lower() == name.lower()), None)


_ENOUGH = 700
_LONGEST = 1500
_HEADING = re.compile(r"(#{1,6})[ \t]+(\S.*)")
_PIECE = re.compile(rf".{{1,{_LONGEST}}}(?:\s|$)|.{{1,{_LONGEST}}}")


class Passage(NamedTuple):
    line: int
    headings: str
    """Those that it stands under, outermost first."""
    text: str


def passages(text: str) -> Iterator[Passage]:
    trail: dict[int, str] = {}
    lines: list[str] = []
    first = size = 0
    in_code = has_prose = False
    for number, line in short_lines(text):
        in_code ^= line.lstrip().startswith(("```", "~~~"))
        heading = None if in_code else _HEADING.match(line)
        is_full = size + len(line) > _LONGEST or (size > _ENOUGH and not in_code and not line.strip())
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


def short_lines(text: str) -> Iterator[tuple[int, str]]:
    """Each line with its number. A long one comes in several pieces."""
    for number, line in enumerate(text.split("\n"), 1):
        for piece in _PIECE.findall(line) if len(line) > _LONGEST else [line]:
            yield number, piece
