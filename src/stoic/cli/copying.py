"""The commands that replay, fork, export and import a session."""

from pathlib import Path
from typing import Annotated

import typer

from stoic._util.folders import data_folder
from stoic.agent import replay as replaying
from stoic.cli.finding import Place, remember_store
from stoic.cli.options import AgentOption, ConfigOption, Session, StoreOption, blocking
from stoic.cli.terminal import command_for, note, say, say_json
from stoic.kernel.errors import UsageError
from stoic.runtime.transfer import export_session, import_session, lines_of
from stoic.storage import open_store

commands = typer.Typer()


@commands.command()
@blocking
async def replay(
    session: Annotated[str, typer.Argument(help="A session's id, or a .jsonl export.", show_default=False)],
    agent: AgentOption = None,
    config: ConfigOption = None,
    store: StoreOption = None,
) -> int:
    """Check, offline, that today's agent would send the requests that a session recorded."""
    place = Place(agent, config, store)
    if session.endswith(".jsonl"):
        found = open_store(":memory:")
        session = await import_session(found, lines_of(Path(session)))
        place.agent = agent or (await found.info(session)).agent
        if not agent and ":" in place.agent:  # It would be taken for a module, and imported.
            raise UsageError(f"Say with --agent where the export's agent {place.agent!r} is.")
        chosen = place.source().build(found)
    else:
        chosen = await place.agent_of(session)
    try:
        note(f"All {await replaying.replay(chosen, chosen.store, session)} requests are the same.")
    except replaying.ReplayMismatch as mismatch:
        say(str(mismatch))
        return 1
    return 0


@commands.command()
@blocking
async def fork(
    session: Session,
    turn: Annotated[int | None, typer.Option(min=0, help="The last turn to keep. By default all.")] = None,
    name: Annotated[str | None, typer.Option("--as", help="The new session's id.")] = None,
    agent: AgentOption = None,
    config: ConfigOption = None,
    store: StoreOption = None,
) -> None:
    """Copy a session up to a turn, to go on from there with today's instructions or another model."""
    chosen = await Place(agent, config, store).agent_of(session)
    new = await chosen.fork(session, turn=turn, name=name)
    say(new)
    is_over = (await chosen.store.info(new)).status not in ("unfinished", "error")
    note(
        f"Go on with: {command_for('run', '--session', new, 'GOAL') if is_over else command_for('wake', new)}"
    )


@commands.command()
@blocking
async def export(session: Session, config: ConfigOption = None, store: StoreOption = None) -> None:
    """Print a session and its sub-agents' as JSON Lines."""
    found, _ = await Place(None, config, store).find(session)
    async for line in export_session(found, session):
        say_json(line.removesuffix("\n"))


@commands.command("import")
@blocking
async def import_(file: Path, config: ConfigOption = None, store: StoreOption = None) -> None:
    """Add an exported session to a store."""
    settings = Place(None, config, store).config
    target = open_store(store or (settings.store_of(None) if settings else data_folder() / "stoic.db"))
    say(await import_session(target, lines_of(file)))
    remember_store(target)
