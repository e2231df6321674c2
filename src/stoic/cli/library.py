"""`stoic skills` and `stoic projects`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from stoic._util.folders import data_folder
from stoic.agent.internals import internals
from stoic.cli.finding import Place
from stoic.cli.options import AgentOption, ConfigOption, JsonOption
from stoic.cli.terminal import note, print_json, print_table
from stoic.kernel.errors import UsageError
from stoic.kernel.messages import encodable
from stoic.skills.library import (
    Library,
    Project,
    as_places,
    find_project,
    find_skills,
    list_projects,
    skill_folders,
)

commands = typer.Typer()


@commands.command()
def skills(
    paths: Annotated[
        list[Path] | None, typer.Argument(help="Skills, or folders of them, in place of the agent's.")
    ] = None,
    project: Annotated[str | None, typer.Option("--project", "-p", help="Add this project's.")] = None,
    agent: AgentOption = None,
    config: ConfigOption = None,
    as_json: JsonOption = False,
) -> None:
    """List and check skills. The exit code is 1 if one is broken or lacks what it requires."""
    place = Place(agent, config, ":memory:")
    if agent or (place.config and place.config.agents and not (paths and len(place.config.agents) > 1)):
        library = internals(place.build(place.source())).library
    else:
        library = Library([], data_folder(), has_data_skills=True)
    if paths:
        library = replace(library, places=as_places(paths), has_data_skills=False)
    chosen = None if project is None else find_project(library.projects_folder, project)
    found = library.find(chosen)
    problems = found.broken | {s.path: f"It lacks {', '.join(s.missing)}." for s in found.skills if s.missing}
    if as_json:
        keys = ("name", "description", "triggers", "missing")
        listed = [{key: getattr(s, key) for key in keys} | {"path": _shown(s.path)} for s in found.skills]
        broken = [{"path": _shown(path), "problem": encodable(why)} for path, why in found.broken.items()]
        print_json({"skills": listed, "broken": broken})
    elif found.skills:
        rows = ((each.name, ", ".join(each.triggers), each.description) for each in found.skills)
        print_table(("SKILL", "TRIGGERS", "DESCRIPTION"), rows)
    elif not problems:
        note(f"There are no skills in {' or '.join(map(_shown, library.places_for(chosen)))}.")
    for path, problem in problems.items():
        note(encodable(f"{path}: {problem}"), fg="red")
    raise typer.Exit(1 if problems else 0)


@commands.command()
def projects(agent: AgentOption = None, config: ConfigOption = None, as_json: JsonOption = False) -> None:
    """List the projects in the data folder."""
    homes = [each / "projects" for each in _data_folders(Place(agent, config, ":memory:"))]
    listed = [_described(each) for home in homes for each in list_projects(home)]
    if as_json:
        print_json(listed)
    elif listed:
        rows = ((each["name"], each["skills"], each["problem"] or each["summary"]) for each in listed)
        print_table(("PROJECT", "SKILLS", "INSTRUCTIONS"), rows)
    else:
        note(f"There are no projects. Make a folder with an AGENTS.md in {' or '.join(map(_shown, homes))}.")


def _data_folders(place: Place) -> list[Path]:
    if not place.agent and place.config and place.config.agents:
        return list(dict.fromkeys(map(place.config.data_dir_of, place.config.agents.values())))
    return [place.build(place.source()).data_dir if place.agent else data_folder()]


def _described(project: Project) -> dict[str, object]:
    summary, problem = "", None
    try:
        summary = project.instructions.partition("\n")[0].lstrip("# ")
    except UsageError as error:
        problem = encodable(str(error))
    return {
        "name": _shown(project.name),
        "path": _shown(project.path),
        "skills": len(find_skills(skill_folders(project)).skills),
        "summary": summary,
        "problem": problem,
    }


def _shown(path: Path | str) -> str:
    return encodable(str(path))
