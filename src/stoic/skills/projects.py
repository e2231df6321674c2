"""A project: a folder with instructions and skills of its own."""

import os
from dataclasses import dataclass
from pathlib import Path

from stoic._util.wording import unknown
from stoic.kernel.errors import UsageError
from stoic.skills.documents import named, read_text, visible


@dataclass(frozen=True)
class Project:
    name: str
    """What a session records: its name in the data folder's `projects/`, or else its whole path."""
    path: Path

    @property
    def instructions(self) -> str:
        """What its AGENTS.md says now, if it has one."""
        try:
            file = named("AGENTS.md", visible(self.path))
            return read_text(file).strip() if file else ""
        except (UsageError, OSError) as error:
            raise UsageError(f"{self.path / 'AGENTS.md'}: {error}") from None


def list_projects(home: Path) -> list[Project]:
    try:
        return [Project(each.name, each) for each in visible(home) if each.is_dir()]
    except OSError as error:
        raise UsageError(f"{home} cannot be read: {error.strerror}.") from None


def find_project(home: Path, given: str | os.PathLike[str]) -> Project:
    """By its name in `home` or else by its path. One folder has one name, however it is given."""
    if not (isinstance(given, str | os.PathLike) and os.fspath(given).strip()):
        raise UsageError(f"project= takes a project's name or its folder, not {given!r}.")
    listed = {each.name: each for each in list_projects(home)}
    if isinstance(given, str) and given in listed:
        return listed[given]
    if not os.path.isdir(os.path.expanduser(given)):
        problem = unknown("project", os.fspath(given)[:200], listed)
        raise UsageError(f"{problem} A project is a folder in {home}, or the path of any other.")
    path = Path(given).expanduser().resolve()
    return next((each for each in listed.values() if each.path.resolve() == path), Project(str(path), path))


def recorded_project(home: Path, name: str) -> Project:
    """A recorded name never means a folder of whichever working folder this process has."""
    if not os.path.isdir(path := home / name):
        raise UsageError(
            f"This session's project, {path}, is gone. Restore it, or give a new goal another project."
        )
    return Project(name, path)


def skill_folders(project: Project) -> list[Path]:
    return [project.path / "skills", project.path / ".agents" / "skills"]
