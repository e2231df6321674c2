"""The commands for what an agent remembers: `memory` and `dream`."""

from collections.abc import Sequence
from typing import Annotated, Any

import typer
from msgspec import json, structs

from stoic._util.wording import shorten
from stoic.agent.agent import Agent
from stoic.agent.internals import memory_store
from stoic.cli.options import (
    AgentOption,
    ConfigOption,
    JsonOption,
    ModelOption,
    Selection,
    StoreOption,
    TenantOption,
    blocking,
)
from stoic.cli.terminal import note, print_json, print_listing, progress_bar, say, say_json
from stoic.kernel.errors import UsageError
from stoic.memory import Entry, Journal, Scope

commands = typer.Typer()
memory = typer.Typer(no_args_is_help=True, help="Search and change what an agent remembers.")
commands.add_typer(memory, name="memory")

Sender = Annotated[str | None, typer.Option(help="The person whom it concerns.")]
Project = Annotated[str | None, typer.Option(help="The project that it concerns.")]
Limit = Annotated[int, typer.Option("--limit", "-n", min=1, help="How many to show.")]


@memory.command()
@blocking
async def search(
    query: list[str],
    sender: Sender = None,
    project: Project = None,
    limit: Limit = 10,
    max_distance: Annotated[
        float | None, typer.Option(help="Leave out what has none of the words, and is farther than this.")
    ] = None,
    explain: Annotated[bool, typer.Option("--explain", help="Show why each ranks where it does.")] = False,
    agent: AgentOption = None,
    tenant: TenantOption = None,
    config: ConfigOption = None,
    store: StoreOption = None,
    as_json: JsonOption = False,
) -> None:
    """Find memories."""
    journal = _journal(Selection(agent, config, store, tenant))
    scope = _scope(journal, sender, project)
    found = await journal.search(
        " ".join(query), top_k=limit, scope=scope, max_distance=max_distance, explain=explain
    )
    if as_json or not (explain and found):
        _print(found, as_json)
        return
    for entry in found:
        say(f"{entry.id}  {entry.score:.2f}  {shorten(entry.text, 300)}")
        say("    " + ", ".join(f"{name} {part:+.2f}" for name, part in (entry.why or {}).items()), dim=True)


@memory.command("list")
@blocking
async def list_(
    sender: Sender = None,
    project: Project = None,
    limit: Limit = 30,
    agent: AgentOption = None,
    tenant: TenantOption = None,
    config: ConfigOption = None,
    store: StoreOption = None,
    as_json: JsonOption = False,
) -> None:
    """List memories, newest first."""
    journal = _journal(Selection(agent, config, store, tenant))
    _print(await journal.entries(_scope(journal, sender, project), limit=limit), as_json)


@memory.command()
@blocking
async def add(
    text: list[str],
    sender: Sender = None,
    project: Project = None,
    author: Annotated[str | None, typer.Option(help="Who said or wrote it.")] = None,
    kind: Annotated[str, typer.Option(help="fact, preference, note, task, outcome or lesson.")] = "fact",
    agent: AgentOption = None,
    tenant: TenantOption = None,
    config: ConfigOption = None,
    store: StoreOption = None,
) -> None:
    """Add a memory, and print its id."""
    fields: dict[str, Any] = {"kind": kind, "sender": sender, "project": project, "author": author}
    say(str(await _journal(Selection(agent, config, store, tenant)).add(" ".join(text), **fields)))


@memory.command()
@blocking
async def forget(
    id: Annotated[int | None, typer.Argument(help="One memory's id.")] = None,
    sender: Annotated[str | None, typer.Option(help="Or a person, whose sessions go too.")] = None,
    agent: AgentOption = None,
    tenant: TenantOption = None,
    config: ConfigOption = None,
    store: StoreOption = None,
) -> None:
    """Delete one memory, or all that concerns one person."""
    selection = Selection(agent, config, store, tenant)
    if sender is not None and id is None:
        note(f"Forgot {sender}, with {await _agent(selection).forget(sender)} sessions.")
    elif id is not None and sender is None:
        journal = _journal(selection)
        if not await journal.get(id):
            raise UsageError(f"There is no memory {id}.")
        await journal.delete(id)
        note(f"Forgot memory {id}.")
    else:
        raise UsageError("Give a memory's id, or --sender.")


@memory.command()
@blocking
async def export(
    sender: Sender = None,
    agent: AgentOption = None,
    tenant: TenantOption = None,
    config: ConfigOption = None,
    store: StoreOption = None,
) -> None:
    """Print memories as JSON Lines, superseded ones included."""
    for entry in reversed(await _journal(Selection(agent, config, store, tenant)).entries(superseded=True)):
        if sender is None or sender.strip() == entry.sender:
            say_json(json.encode(entry).decode())


@memory.command()
@blocking
async def reembed(
    agent: AgentOption = None,
    tenant: TenantOption = None,
    config: ConfigOption = None,
    store: StoreOption = None,
) -> None:
    """Make every vector again, with the agent's present embedder."""
    with progress_bar("Embedding") as update:
        await _journal(Selection(agent, config, store, tenant)).reembed(update)


@commands.command()
@blocking
async def dream(
    agent: AgentOption = None,
    model: ModelOption = None,
    tenant: TenantOption = None,
    config: ConfigOption = None,
    store: StoreOption = None,
    as_json: JsonOption = False,
) -> int:
    """Draw lasting memories from the sessions since the last dream."""
    async with Selection(agent, config, store, tenant).new_agent(model) as chosen:
        report = await chosen.dream()
    if as_json:
        print_json(structs.asdict(report) | {"sessions": [each.id for each in report.sessions]})
    else:
        for sign, entries in (("+", report.added), ("~", report.changed), ("-", report.removed)):
            for entry in entries:
                say(f"{sign} {shorten(entry.text, 200)}{' (superseded)' if entry.superseded_by else ''}")
        note(f"Read {len(report.sessions)} sessions. The log is {report.logged_as}. {report.error}".strip())
    return 1 if report.error else 0


def _agent(selection: Selection) -> Agent:
    # Without a configuration it is the plain agent of `stoic chat --model`, whose model is not needed here.
    return selection.build(selection.source("local"))


def _journal(selection: Selection) -> Journal:
    agent = _agent(selection)
    if not isinstance(memory := memory_store(agent), Journal):
        raise UsageError(
            f"The memory of {agent.name} is its own store, and this command reads only a Journal."
        )
    return memory


def _scope(journal: Journal, sender: str | None, project: str | None) -> Scope | None:
    return Scope(journal.agent, sender, project) if sender or project else None


def _print(entries: Sequence[Entry], as_json: bool) -> None:
    if as_json:
        return print_json(entries)
    rows = (
        (e.id, f"{e.at.astimezone():%Y-%m-%d}", e.kind, e.sender or "", shorten(e.text, 300)) for e in entries
    )
    return print_listing(("ID", "DATE", "KIND", "SENDER", "TEXT"), rows, empty="There are no such memories.")
