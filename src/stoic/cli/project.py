"""The commands that set up and check a folder of agents: `init`, `doctor`, `skills` and `projects`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer
from msgspec import json

from stoic._util.folders import data_folder
from stoic.agent.internals import internals
from stoic.cli.options import AgentOption, ConfigOption, JsonOption, Selection, StoreOption, blocking
from stoic.cli.terminal import note, print_json, print_listing, print_table, say
from stoic.config.models import check_model
from stoic.config.schema import FILE_NAME
from stoic.kernel.errors import UsageError
from stoic.kernel.limits import Limits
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

_CONFIG = """\
store = "stoic.db"

[[agents]]
name = "helper"
model = {model}
instructions = "Be brief."
tools = ["helper_tools:add", "helper_tools:send_note"]
governance.ask = ["send_note"]  # You are asked before it runs.
"""
_TOOLS = '''\
from stoic import tool


@tool(idempotent=True)
def add(x: int, y: int) -> int:
    """Add two numbers."""
    return x + y


def send_note(text: str) -> str:
    """Leave a note for the team."""
    with open("notes.txt", "a", encoding="utf-8") as notes:
        print(text, file=notes)
    return "The note is in notes.txt."
'''


@commands.command()
def init(
    folder: Annotated[Path, typer.Argument(help="Where to write it.")] = Path(),
    model: Annotated[str, typer.Option("--model", "-m", help="A vendor:model, or local.")] = "local:tiny",
) -> None:
    """Write a stoic.toml and two tools to start from."""
    check_model(model, folder)
    files = {
        folder / FILE_NAME: _CONFIG.format(model=json.encode(model).decode()),
        folder / "helper_tools.py": _TOOLS,
    }
    if taken := [str(file) for file in files if file.exists()]:
        raise UsageError(f"There is a {taken[0]} already, so nothing was written.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for file, text in files.items():
            file.write_text(text, "utf-8")
    except OSError as error:
        raise UsageError(f"Cannot write in {folder}: {error.strerror}.") from None
    note(f"Wrote {' and '.join(map(str, files))}. In that folder, try:")
    note('  stoic doctor\n  stoic run "What is 17 + 28?" --require-tool', bold=True)


_USD, _SECONDS = 0.25, 60
_MARKS = {"ok": ("ok", None), "no": ("no", "yellow"), "skip": ("skip", "yellow"), "fail": ("FAIL", "red")}


@commands.command()
@blocking
async def doctor(
    live: Annotated[
        str | None,
        typer.Option(
            metavar="MODEL",
            help="Spend a few cents on checking a vendor:model, a vendor, or an agent's model in stoic.toml.",
        ),
    ] = None,
    record: Annotated[
        Path | None, typer.Option(metavar="DIR", help="With --live, save the exchanges, without secrets.")
    ] = None,
    usd: Annotated[
        float | None, typer.Option(help=f"With --live, the most to spend. By default {_USD}.")
    ] = None,
    seconds: Annotated[
        float | None,
        typer.Option(help=f"With --live, how long a model may be silent. By default {_SECONDS}."),
    ] = None,
    agent: AgentOption = None,
    config: ConfigOption = None,
    store: StoreOption = None,
    as_json: JsonOption = False,
) -> int:
    """Check the configuration, keys, extras, the store and servers. Only --live calls a model."""
    from stoic.doctor.offline import check_setup

    selection = Selection(agent, config, store)
    if live is not None:
        from stoic.doctor.live import check_live, model_to_check  # Here, because it loads pydantic.

        Limits(usd=usd, seconds=seconds)  # It refuses what is no positive number.
        model = model_to_check(live, selection.config, agent)
        findings = check_live(model, usd=usd or _USD, seconds=seconds or _SECONDS, record=record)
    elif (record, usd, seconds) != (None, None, None):
        raise UsageError("--record, --usd and --seconds go with --live MODEL.")
    else:
        if agent and not selection.config:
            selection.source()  # It refuses a name that only a stoic.toml could give.
        findings = check_setup(selection.config, agent, store)
    seen = []
    async for finding in findings:
        seen.append(finding)
        if not as_json:
            mark, colour = _MARKS[finding.outcome]
            say(f"{mark:4}  {finding.subject}: {finding.detail}", fg=colour)
    if as_json:
        print_json(seen)
    return 0 if all(each.is_fine for each in seen) else 1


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
    selection = Selection(agent, config, ":memory:")
    if agent or (
        selection.config and selection.config.agents and not (paths and len(selection.config.agents) > 1)
    ):
        library = internals(selection.build(selection.source())).library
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
    homes = [each / "projects" for each in _data_folders(Selection(agent, config, ":memory:"))]
    listed = [_described(each) for home in homes for each in list_projects(home)]
    if as_json:
        return print_json(listed)
    rows = ((each["name"], each["skills"], each["problem"] or each["summary"]) for each in listed)
    empty = f"There are no projects. Make a folder with an AGENTS.md in {' or '.join(map(_shown, homes))}."
    return print_listing(("PROJECT", "SKILLS", "INSTRUCTIONS"), rows, empty=empty)


def _data_folders(selection: Selection) -> list[Path]:
    if not selection.agent and selection.config and selection.config.agents:
        return list(dict.fromkeys(map(selection.config.data_dir_of, selection.config.agents.values())))
    return [selection.build(selection.source()).data_dir if selection.agent else data_folder()]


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
