"""Finds an agent's skills and projects on disk, afresh each time, and writes new skills."""

import logging
import os
import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from pathlib import Path

from stoic._util.secrets import redact
from stoic._util.wording import unknown
from stoic.kernel.errors import UsageError
from stoic.kernel.messages import encodable
from stoic.skills.documents import named, read_text, visible
from stoic.skills.skill import FILE_NAME, LONGEST_DESCRIPTION, Skill, read_skill

_DEEPEST = 3
_NOT_SKILLS = {"readme", "license", "changelog", "contributing", "agents"}
Places = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]
# The open format's rule, which is stricter than what Stoic reads.
_NAME = re.compile(r"(?=.{1,64}$)[a-z0-9]+(-[a-z0-9]+)*")


@dataclass
class FoundSkills:
    skills: list[Skill] = field(default_factory=list)
    broken: dict[Path, str] = field(default_factory=dict)
    """Each of these says why a file gave no skill."""


def find_skills(places: Iterable[Path], servers: Collection[str] = ()) -> FoundSkills:
    """Read the skills at each place: a folder of skills, or one skill.

    Of two with one name, the earlier place's counts. A broken skill is reported, and stops no other.
    """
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
    return FoundSkills([by_name[name] for name in sorted(by_name)], broken)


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


@dataclass(frozen=True)
class Project:
    """A project is a folder with instructions and skills of its own, in which a session can work."""

    name: str
    """A session records its name in the data folder's `projects/`, or else its whole path."""
    path: Path

    @property
    def instructions(self) -> str:
        """Read the project's AGENTS.md as it is now, or nothing if there is none."""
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
    """Find a project by its name in `home`, or else by its path. One folder always gets one name."""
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
    """Find the project that a session recorded. Its name is never read relative to the working folder."""
    if not os.path.isdir(path := home / name):
        raise UsageError(
            f"This session's project, {path}, is gone. Restore it, or give a new goal another project."
        )
    return Project(name, path)


def skill_folders(project: Project) -> list[Path]:
    return [project.path / "skills", project.path / ".agents" / "skills"]


@dataclass
class Library:
    """A library knows where one agent's skills and projects are."""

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
        """List where skills are looked for, the most particular place first."""
        shared = [self.data_dir / "skills"] if self.has_data_skills else []
        return [*(skill_folders(project) if project else ()), *self.places, *shared]

    def find(self, project: Project | None = None) -> FoundSkills:
        return find_skills(self.places_for(project), self.servers)

    def skills(self, project: Project | None = None) -> list[Skill]:
        """Give the skills that load, and log what is wrong with any, once."""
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


class SkillExists(UsageError):
    """A skill of that name is in the folder already."""


def write_skill(folder: Path, name: str, description: str, body: str) -> Path:
    """Create `folder/name/SKILL.md`, whole or not at all. Raises `SkillExists` if the name is taken."""
    if not _NAME.fullmatch(name):
        raise UsageError(f"{name!r:.80} cannot name a skill. Use up to 64 of a-z, 0-9 and single hyphens.")
    description = " ".join(description.split())
    if not (0 < len(description) <= LONGEST_DESCRIPTION and body.strip()):
        raise UsageError(f"A skill needs a body, and a description of 1 to {LONGEST_DESCRIPTION} characters.")
    home, draft = folder / name, folder / f".stoic-{os.urandom(6).hex()}" / FILE_NAME
    taken = SkillExists(f"{folder} has a skill {name!r} already. Choose another name.")
    is_listed = any(each.name.lower() == name for each in find_skills([folder]).skills)
    if is_listed or os.path.lexists(home) or os.path.lexists(folder / f"{name}.md"):
        raise taken
    try:
        draft.parent.mkdir(parents=True)
        try:
            draft.write_text(_document(name, description, body), "utf-8")
            read_skill(draft)
            draft.parent.rename(home)  # It fails if another writer's skill has arrived there.
        finally:
            if draft.parent.exists():
                draft.unlink(missing_ok=True)
                draft.parent.rmdir()
    except OSError as error:
        failed = UsageError(f"{home} cannot be written: {error.strerror}.")
        raise (taken if os.path.lexists(home) else failed) from None
    return home / FILE_NAME


def _document(name: str, description: str, body: str) -> str:
    import yaml

    fields = {"name": name, "description": encodable(redact(description))}
    head = yaml.safe_dump(fields, sort_keys=False, allow_unicode=True, width=2**20)
    return encodable(f"---\n{head}---\n\n{redact(body.strip())}\n")
