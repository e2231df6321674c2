"""The files beside a SKILL.md. Hidden ones, and links that lead out of its folder, are not part of it."""

import os
from collections.abc import Iterator
from pathlib import Path

from stoic.kernel.errors import UsageError
from stoic.skills.chunking import short_lines
from stoic.skills.documents import read_text
from stoic.skills.skill import FILE_NAME, Skill
from stoic.tools import ToolError

_NOT_LISTED = ("node_modules", "__pycache__")
_LARGEST_FILE_MB = 20
_PAGE_LINES = 500
_PAGE_CHARACTERS = 30_000


def bundled_files(skill: Skill) -> Iterator[str]:
    if not (root := skill.folder):
        return
    for folder, folders, names in os.walk(root):
        folders[:] = sorted(each for each in folders if not each.startswith(".") and each not in _NOT_LISTED)
        for name in sorted(names):
            path = Path(folder, name).relative_to(root).as_posix()
            if path != skill.path.name and _inside(root, path):
                yield path


def read_bundled(skill: Skill, path: str, start: int) -> str:
    if path == FILE_NAME:  # Also of a flat skill, whose neighbours are not its own.
        file = skill.path
    elif skill.folder and _inside(skill.folder, path):
        file = skill.folder / path
    else:
        raise ToolError(f"{path} is not one of the files of the skill {skill.name}.")
    try:
        return _page(read_text(file, megabytes=_LARGEST_FILE_MB), start)
    except UsageError as error:
        raise ToolError(f"{path}: {error}") from None


def _page(text: str, start: int) -> str:
    """A long line counts as several, so that `start` can reach every part of it."""
    if start < 1:
        raise ToolError("start must be 1 or more.")
    lines = [piece for _, piece in short_lines(text.removesuffix("\n"))]
    page: list[str] = []
    size = 0
    for number, line in enumerate(lines[start - 1 :], start):
        if len(page) == _PAGE_LINES or size > _PAGE_CHARACTERS:
            page.append(f"(It has {len(lines)} lines. Go on with start={number}.)")
            break
        page.append(f"{number}\t{line}")
        size += len(page[-1])
    return "\n".join(page) or f"(It has {len(lines)} lines.)"


def _inside(root: Path, path: str) -> bool:
    file = Path(os.path.realpath(root / path))
    return file.is_relative_to(root) and not any(each[0] == "." for each in file.relative_to(root).parts)
