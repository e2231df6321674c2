"""Where one agent's skills and projects are. It reads them afresh each time."""

import logging
import os
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from pathlib import Path

from stoic.kernel.errors import UsageError
from stoic.skills.finding import Found, find_skills
from stoic.skills.projects import Project, skill_folders
from stoic.skills.skill import Skill

Places = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]


@dataclass
class Library:
    places: list[Path]
    data_dir: Path
    has_data_skills: bool
    """Without being asked, a program does not take in whatever its user keeps in the data folder."""
    servers: Collection[str] = ()
    _reported: set[tuple[Path, str]] = field(default_factory=set)

    @property
    def projects_folder(self) -> Path:
        return self.data_dir / "projects"

    def places_for(self, project: Project | None) -> list[Path]:
        """The most particular first."""
        shared = [self.data_dir / "skills"] if self.has_data_skills else []
        return [*(skill_folders(project) if project else ()), *self.places, *shared]

    def find(self, project: Project | None = None) -> Found:
        return find_skills(self.places_for(project), self.servers)

    def skills(self, project: Project | None = None) -> list[Skill]:
        """Those that load. What is wrong with any is logged, once."""
        found = self.find(project)
        problems = {(path, f"is left out. {why}") for path, why in found.broken.items()}
        problems |= {(each.path, f"lacks {lack!r}.") for each in found.skills for lack in each.missing}
        for path, problem in sorted(problems - self._reported):
            logging.getLogger("stoic").warning("The skill %r %s", str(path), problem)
        self._reported |= problems
        return found.skills


def as_places(given: Places | None) -> list[Path]:
    listed = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    places = []
    for each in () if given is None else listed:
        if not (isinstance(each, str | os.PathLike) and os.fspath(each)):
            raise UsageError(f"skills= takes a folder or a list of them, not {each!r}.")
        if not os.path.exists(place := os.path.abspath(os.path.expanduser(each))):
            raise UsageError(f"There are no skills at {place}. Create that folder, or correct the path.")
        places.append(Path(place))
    return places
