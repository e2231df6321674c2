"""The `knowledge` command, which indexes a folder of documents and searches it."""

from pathlib import Path
from typing import Annotated

import typer

from stoic.agent.internals import internals
from stoic.cli.options import AgentOption, ConfigOption, JsonOption, Selection, StoreOption, blocking
from stoic.cli.terminal import note, print_json, progress_bar, say
from stoic.config.models import build_embedder
from stoic.kernel.errors import UsageError
from stoic.skills.knowledge import KnowledgeFolder
from stoic.skills.passage_index import clear_index
from stoic.storage import Store

commands = typer.Typer()


@commands.command()
@blocking
async def knowledge(
    folder: Annotated[Path | None, typer.Argument(help="By default the agent's knowledge folder.")] = None,
    search: Annotated[str | None, typer.Option("--search", "-s", help="Then show what answers this.")] = None,
    limit: Annotated[int, typer.Option("--limit", "-n", min=1, help="How many passages to show.")] = 5,
    embedder: Annotated[
        str | None, typer.Option(help="For FOLDER: auto, local, multilingual, none or openai:MODEL.")
    ] = None,
    clear: Annotated[bool, typer.Option("--clear", help="Delete FOLDER's index from the store.")] = False,
    agent: AgentOption = None,
    config: ConfigOption = None,
    store: StoreOption = None,
    as_json: JsonOption = False,
) -> None:
    """Index a folder of documents in the store, and search it."""
    selection = Selection(agent, config, store)
    if folder is None:
        if clear or embedder:
            raise UsageError("--clear and --embedder need a folder, as in: stoic knowledge handbook --clear")
        source = _agents_folder(selection)
    elif clear:
        removed = await clear_index(_store(selection), folder.expanduser().resolve())
        note(f"Deleted the index of {removed} files.")
        return
    else:
        chosen = build_embedder(embedder or "auto", Path.cwd(), "knowledge")
        source = KnowledgeFolder(folder, store=_store(selection), embedder=chosen)

    with progress_bar("Indexing", transient=True) as show:
        skipped = await source.update(show)
    for file, problem in skipped.items():
        note(f"Skipped {file}. {problem}")
    hits = [] if search is None else await source.retrieve(search, limit)
    if as_json:
        print_json({"skipped": skipped, "hits": hits})
    elif hits:
        say("\n\n".join(hits))
    else:
        note("The index is up to date." if search is None else "Nothing matches.")


def _agents_folder(selection: Selection) -> KnowledgeFolder:
    agent = selection.build(selection.source("local"))
    if not isinstance(source := internals(agent).knowledge, KnowledgeFolder):
        raise UsageError(f"{agent.name} has no knowledge folder. Name one, as in: stoic knowledge handbook")
    return source


def _store(selection: Selection) -> Store:
    if selection.agent and not selection.store:
        return selection.build(selection.source()).store
    return selection.common_store()
