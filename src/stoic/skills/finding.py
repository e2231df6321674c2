"""Finds the skills in folders. A broken one is reported and does not stop the others."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from pathlib import Path

from stoic.kernel.errors import UsageError
from stoic.skills.documents import named, visible
from stoic.skills.skill import FILE_NAME, Skill, read_skill

_DEEPEST = 3
_NOT_SKILLS = {"readme", "license", "changelog", "contributing", "agents"}


@dataclass
class Found:
    skills: list[Skill] = field(default_factory=list)
    broken: dict[Path, str] = field(default_factory=dict)
    """Why each file gave no skill."""


def find_skills(places: Iterable[Path], servers: Collection[str] = ()) -> Found:
    """A place is a folder of skills, or one skill. Of two with one name, that of the earlier place counts."""
    by_name: dict[str, Skill] = {}
    broken: dict[Path, str] = {}
    for place in places:
        here: dict[str, Skill] = {}
        for file in _files(place, broken):
            try:
                skill = read_skill(file, servers)
            except UsageError as error:
                broken[file] = str(error)
                continue
            if (first := here.setdefault(skill.name, skill)) is not skill:
                broken[file] = f"{first.path} has the name {skill.name!r} too. Rename one."
        by_name = here | by_name
    return Found([by_name[name] for name in sorted(by_name)], broken)


def _files(place: Path, broken: dict[Path, str], depth: int = 0) -> list[Path]:
    try:
        if not place.is_dir():
            return [place] if place.exists() else []
        entries = visible(place)
        if file := named(FILE_NAME, entries):
            return [file]
        files = []
        for each in entries:
            if each.is_dir():
                files += _files(each, broken, depth + 1) if depth < _DEEPEST else []
            elif not each.exists():
                broken[each] = "It is a link to nothing."
            elif not depth and each.suffix.lower() == ".md" and each.stem.lower() not in _NOT_SKILLS:
                files.append(each)
            elif depth and each.name.lower().startswith(("skill.", "skills.md")):
                broken[each] = f"Rename it to {FILE_NAME}."
    except OSError as error:
        broken[place] = f"It cannot be read: {error.strerror}."
        return []
    return files
