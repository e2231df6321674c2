"""The files beside a SKILL.md. Hidden ones, and links that lead out of its folder, are not part of it."""

import os
from collections.abc import Iterator
from pathlib import Path

from stoic.skills.skill import FILE_NAME, Skill
from stoic.tools import ToolError
from stoic.tools.files import Files

_NOT_LISTED = ("node_modules", "__pycache__")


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
        file = skill.path.resolve()
        return Files(file.parent).read_file(file.name, start)
    if not (skill.folder and _inside(skill.folder, path)):
        raise ToolError(f"{path} is not one of the files of the skill {skill.name}.")
    return Files(skill.folder).read_file(os.path.join(skill.folder, path), start)


def _inside(root: Path, path: str) -> bool:
    file = Path(os.path.realpath(root / path))
    return file.is_relative_to(root) and not any(each[0] == "." for each in file.relative_to(root).parts)
