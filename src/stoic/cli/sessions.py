"""The commands that list, show, delete, replay and copy sessions."""

from pathlib import Path
from typing import Annotated

import typer

from stoic.agent.replay import ReplayMismatch
from stoic.agent.replay import replay as replay_session
from stoic.cli.display import Transcript
from stoic.cli.options import (
    AgentOption,
    ConfigOption,
    JsonOption,
    Selection,
    Session,
    StoreOption,
    TenantOption,
    as_duration,
    blocking,
    remember_store,
)
from stoic.cli.terminal import (
    command_for,
    counted,
    format_time,
    note,
    print_json,
    print_listing,
    print_table,
    progress_bar,
    say,
    say_json,
)
from stoic.cli.workflows import check_unfinished, report
from stoic.kernel.errors import UsageError
from stoic.kernel.messages import as_name
from stoic.runtime.log import read_events
from stoic.runtime.tenants import scope
from stoic.runtime.transfer import check_may_fork, export_session, import_session, lines_of
from stoic.runtime.views import context_use
from stoic.storage import SessionInfo, SQLiteStore, open_store
from stoic.storage.overview import Overview, Query
from stoic.storage.scoped import store_for
from stoic.workflows.checking import replay as replay_workflow
from stoic.workflows.workflow import Workflow

commands = typer.Typer()


@commands.command()
@blocking
async def sessions(
    agent: AgentOption = None,
    status: Annotated[str | None, typer.Option(help="Only those with this status.")] = None,
    channel: Annotated[str | None, typer.Option(help="Only conversations on this channel.")] = None,
    sender: Annotated[str | None, typer.Option(help="Only this sender's.")] = None,
    search: Annotated[
        str, typer.Option(help="Only those with these words in a goal, a reply or a call.")
    ] = "",
    limit: Annotated[int, typer.Option("--limit", "-n", min=1, help="How many to list.")] = 30,
    tenant: TenantOption = None,
    config: ConfigOption = None,
    store: StoreOption = None,
    as_json: JsonOption = False,
) -> None:
    """List sessions, newest first."""
    given = {"status": status, "channel": channel, "sender": sender}
    fields = {name: value for name, value in given.items() if value}
    selection = Selection(agent, config, store, tenant)
    if search.strip():
        listed = await _search(selection, search.strip(), fields, limit)
    else:
        listed = [info for _, info in await selection.sessions(limit, **fields)]
    found = sorted(listed, key=lambda info: -info.updated)[:limit]
    if as_json:
        return print_json(found)
    columns = {
        "SESSION": [each.id for each in found],
        "TENANT": [each.tenant or "" for each in found],
        "AGENT": [each.agent for each in found],
        "CHANNEL": [each.channel or "" for each in found],
        "STATUS": [each.status for each in found],
        "UPDATED": [format_time(each.updated) for each in found],
        "TURNS": [str(each.turns) for each in found],
        "GOAL": [each.title for each in found],
    }
    for optional in ("TENANT", "CHANNEL"):
        if not any(columns[optional]):
            del columns[optional]
    empty = (
        "There are no such sessions."
        if agent or tenant or fields or search
        else "There are no sessions yet. `stoic run` starts one."
    )
    return print_listing(tuple(columns), zip(*columns.values(), strict=True), empty=empty)


async def _search(selection: Selection, text: str, fields: dict[str, str], limit: int) -> list[SessionInfo]:
    query = Query(fields | selection.agent_filter(), search=as_name("A search", text), nested=True)
    found = []
    for overview in map(Overview, selection.stores()):
        with progress_bar("Indexing", transient=True) as update:
            await overview.index_logs(update)
        found += (await overview.page(query, None, limit))[0]
    return found


@commands.command()
@blocking
async def show(
    session: Session,
    full: Annotated[
        bool, typer.Option("--full", help="Add instructions and thinking, and cut nothing.")
    ] = False,
    agent: AgentOption = None,
    tenant: TenantOption = None,
    config: ConfigOption = None,
    store: StoreOption = None,
    as_json: JsonOption = False,
) -> None:
    """Print a session's transcript."""
    found, info = await Selection(agent, config, store, tenant).find(session)
    if as_json:
        events = [event async for page in read_events(found, session) for event in page]
        return print_json({"session": info, "events": events})
    transcript = Transcript(full=full)
    say(f"Session {info.id} of {info.agent}: {info.status}", bold=True)
    async for page in read_events(found, session):
        for event in page:
            transcript.show(event)
    return None


@commands.command()
@blocking
async def context(
    session: Session,
    tenant: TenantOption = None,
    config: ConfigOption = None,
    store: StoreOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show the tokens of each slot of a session's context, and what was compacted."""
    found, _ = await Selection(None, config, store, tenant).find(session)
    use = await context_use(found, session)
    if as_json:
        return print_json(use)
    print_table(
        ("SLOT", "TOKENS"),
        [(name, f"{tokens:,}") for name, tokens in (use.slots | {"all": use.tokens}).items()],
    )
    say(f"\n{use.cut_results} results were cut to their head and tail. {len(use.compactions)} compactions.")
    if use.compactions:
        rows = (
            (each.turn, each.method, each.messages, f"{each.before:,} → {each.after:,}")
            for each in use.compactions
        )
        print_table(("TURN", "METHOD", "MESSAGES", "TOKENS"), rows)
    return None


@commands.command()
@blocking
async def delete(
    session: Session,
    agent: AgentOption = None,
    tenant: TenantOption = None,
    config: ConfigOption = None,
    store: StoreOption = None,
) -> None:
    """Delete a session, with those of its sub-agents."""
    selection = Selection(agent, config, store, tenant)
    found, _ = await selection.find(session)
    # Two projects may well use one id.
    if (agent or selection.config) and str(found) not in map(str, selection.stores()):
        raise UsageError(f"Session {session!r} is not this project's. To delete it, add --store {found}")
    await found.delete(session)
    note(f"Deleted {session} from {found}.")


@commands.command()
@blocking
async def prune(
    older_than: Annotated[str, typer.Option(help="An age such as 30d, 12h or 2w.", show_default=False)],
    unfinished: Annotated[bool, typer.Option("--unfinished", help="Also those that could be woken.")] = False,
    tenant: TenantOption = None,
    config: ConfigOption = None,
    store: StoreOption = None,
    as_json: JsonOption = False,
) -> None:
    """Delete the sessions that have been idle for long, of every agent in the store."""
    age = as_duration(older_than)
    stores = Selection(None, config, store, tenant).stores()
    deleted = [session for each in stores for session in await each.prune(age, unfinished=unfinished)]
    if as_json:
        print_json(deleted)
    else:
        note(f"Deleted {counted(len(deleted), 'session')}.")


@commands.command()
@blocking
async def replay(
    session: Annotated[
        str | None,
        typer.Argument(help="A session's id, or a .jsonl export. By default, every unfinished workflow."),
    ] = None,
    agent: AgentOption = None,
    tenant: TenantOption = None,
    config: ConfigOption = None,
    store: StoreOption = None,
) -> int:
    """Check, offline, that today's agent or workflow would do what a session recorded."""
    selection = Selection(agent, config, store, tenant)
    if session is None:
        return await report(check_unfinished(selection))
    if session.endswith(".jsonl"):
        found = open_store(":memory:")
        session = await import_session(found, lines_of(Path(session)))
        found = store_for(found, (await found.sessions(parent=None))[0])
        selection.agent = agent or (await found.info(session)).agent
        if not agent and ":" in selection.agent:  # It would be taken for a module, and imported.
            raise UsageError(f"Say with --agent where the export's agent {selection.agent!r} is.")
        chosen = selection.source().build_any(found)
    else:
        chosen = await selection.owner_of(session)
    try:
        if isinstance(chosen, Workflow):
            note(f"Today's code asks for all {await replay_workflow(chosen, chosen.store, session)} steps.")
        else:
            note(f"All {await replay_session(chosen, chosen.store, session)} requests are the same.")
    except ReplayMismatch as mismatch:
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
    tenant: TenantOption = None,
    config: ConfigOption = None,
    store: StoreOption = None,
) -> None:
    """Copy a session up to a turn, to go on from there with today's instructions or another model."""
    selection = Selection(agent, config, store, tenant)
    await check_may_fork((await selection.find(session))[0], session)
    chosen = await selection.agent_of(session)
    new = await chosen.fork(session, turn=turn, name=name)
    say(new)
    is_over = (await chosen.store.info(new)).status not in ("unfinished", "error")
    note(
        f"Go on with: {command_for('run', '--session', new, 'GOAL') if is_over else command_for('wake', new)}"
    )


@commands.command()
@blocking
async def export(
    session: Session, tenant: TenantOption = None, config: ConfigOption = None, store: StoreOption = None
) -> None:
    """Print a session and its sub-agents' as JSON Lines."""
    found, _ = await Selection(None, config, store, tenant).find(session)
    async for line in export_session(found, session):
        say_json(line.removesuffix("\n"))


@commands.command("import")
@blocking
async def import_(
    file: Path, tenant: TenantOption = None, config: ConfigOption = None, store: StoreOption = None
) -> None:
    """Add an exported session to a store, for the tenant that it had or for --tenant."""
    target = Selection(None, config, store, tenant).common_store()
    say(await import_session(scope(target, tenant), lines_of(file)))
    remember_store(target)


@commands.command()
def copy(
    source: Annotated[Path, typer.Argument(help="A SQLite store that nothing is using.", show_default=False)],
    target: Annotated[str, typer.Argument(help="An empty database's postgresql:// URL.", show_default=False)],
    guest: Annotated[
        list[str] | None, typer.Option(help="A guest that has a database but no session left.")
    ] = None,
) -> None:
    """Copy a whole SQLite store into PostgreSQL, and check the copy."""
    store = open_store(target)
    if isinstance(store, SQLiteStore) or ":/" in source.as_posix().removeprefix(source.drive):
        raise UsageError("Give the SQLite file first, and then a postgresql:// URL.")

    from stoic.service.store_copy import copy_store
    from stoic.storage.postgres.store import PostgresStore

    assert isinstance(store, PostgresStore)
    with progress_bar("Preparing", transient=True) as update:
        file = source.expanduser().resolve()
        counts = copy_store(file, store, guest or (), lambda task, done, total: update(done, total, task))
    print_table(("TABLE", "ROWS"), counts.items())
    note(f"Copied to {store} and checked. Use that as the store from now on: a run must not go on in both.")
