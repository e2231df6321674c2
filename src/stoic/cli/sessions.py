"""The commands that read and delete sessions."""

import re
from datetime import timedelta
from typing import Annotated

import typer

from stoic.cli.finding import Place
from stoic.cli.options import AgentOption, ConfigOption, JsonOption, Session, StoreOption, blocking
from stoic.cli.terminal import note, print_json, print_table, say, when
from stoic.cli.transcript import Transcript
from stoic.kernel.errors import UsageError
from stoic.runtime.log import read_events
from stoic.runtime.views import context_use

commands = typer.Typer()

_UNITS = {"s": "seconds", "m": "minutes", "h": "hours", "d": "days", "w": "weeks"}


@commands.command()
@blocking
async def sessions(
    agent: AgentOption = None,
    status: Annotated[str | None, typer.Option(help="Only those with this status.")] = None,
    limit: Annotated[int, typer.Option("--limit", "-n", min=1, help="How many to list.")] = 30,
    config: ConfigOption = None,
    store: StoreOption = None,
    as_json: JsonOption = False,
) -> None:
    """List sessions, newest first."""
    listed = await Place(agent, config, store).sessions(limit, **({"status": status} if status else {}))
    found = sorted((info for _, info in listed), key=lambda info: -info.updated)[:limit]
    if as_json:
        print_json(found)
    elif found:
        rows = ((i.id, i.agent, i.status, when(i.updated), i.turns, i.title) for i in found)
        print_table(("SESSION", "AGENT", "STATUS", "UPDATED", "TURNS", "GOAL"), rows)
    elif agent or status:
        note("There are no such sessions.")
    else:
        note("There are no sessions yet. `stoic run` starts one.")


@commands.command()
@blocking
async def show(
    session: Session,
    full: Annotated[
        bool, typer.Option("--full", help="Add instructions and thinking, and cut nothing.")
    ] = False,
    agent: AgentOption = None,
    config: ConfigOption = None,
    store: StoreOption = None,
    as_json: JsonOption = False,
) -> None:
    """Print a session's transcript."""
    found, info = await Place(agent, config, store).find(session)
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
    session: Session, config: ConfigOption = None, store: StoreOption = None, as_json: JsonOption = False
) -> None:
    """Show the tokens of each slot of a session's context, and what was compacted."""
    found, _ = await Place(None, config, store).find(session)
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
    session: Session, agent: AgentOption = None, config: ConfigOption = None, store: StoreOption = None
) -> None:
    """Delete a session, with those of its sub-agents."""
    place = Place(agent, config, store)
    found, _ = await place.find(session)
    # Two projects may well use one id.
    if (agent or place.config) and str(found) not in map(str, place.stores()):
        raise UsageError(f"Session {session!r} is not this project's. To delete it, add --store {found}")
    await found.delete(session)
    note(f"Deleted {session} from {found}.")


@commands.command()
@blocking
async def prune(
    older_than: Annotated[str, typer.Option(help="An age such as 30d, 12h or 2w.", show_default=False)],
    unfinished: Annotated[bool, typer.Option("--unfinished", help="Also those that could be woken.")] = False,
    config: ConfigOption = None,
    store: StoreOption = None,
    as_json: JsonOption = False,
) -> None:
    """Delete the sessions that have been idle for long, of every agent in the store."""
    age = _as_duration(older_than)
    stores = Place(None, config, store).stores()
    deleted = [session for each in stores for session in await each.prune(age, unfinished=unfinished)]
    if as_json:
        print_json(deleted)
    else:
        note(f"Deleted {len(deleted)} session{'s' * (len(deleted) != 1)}.")


def _as_duration(text: str) -> timedelta:
    if not (found := re.fullmatch(r"(\d{1,7}(?:\.\d+)?) ?([smhdw])", text.strip())):
        raise UsageError(f"{text!r} is no age. Give a number and one of s, m, h, d or w, as in 30d.")
    return timedelta(**{_UNITS[found[2]]: float(found[1])})
