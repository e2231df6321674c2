"""Copies sessions: to and from JSON Lines, and as forks."""

import re
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path

from msgspec import DecodeError, Raw, Struct, json
from msgspec.structs import astuple, replace

from stoic.kernel import events as ev
from stoic.kernel.errors import StoreError, UsageError
from stoic.kernel.messages import File
from stoic.kernel.state import OutOfOrder, State
from stoic.runtime.config import new_call_id
from stoic.runtime.files import SessionFiles, files_in, filled, map_files
from stoic.runtime.log import Writer, listing_of, read_events
from stoic.runtime.views import is_workflow
from stoic.storage import ScopedStore, SessionInfo, Store
from stoic.storage.sql_store import append_with_files, list_files, post_with_files, read_file

_VERSION = 2
_CALL_ID = re.compile(rb"call_[0-9a-f]{20}\b")


class _Line(Struct, omit_defaults=True):
    """A line holds a session's listing, or one of the events, inbox messages or files that follow it."""

    stoic: int = 0
    session: SessionInfo | None = None
    event: Raw = Raw()
    letter: Raw = Raw()
    file: bytes = b""


@dataclass
class _Copy:
    info: SessionInfo
    state: State = field(default_factory=State)
    events: list[bytes] = field(default_factory=list)
    inbox: list[bytes] = field(default_factory=list)
    with_files: dict[bytes, ev.Event | ev.InboxMessage] = field(default_factory=dict)
    """These are the events and messages that have files, decoded."""

    def noted(self, data: Raw, value: ev.Event | ev.InboxMessage) -> bytes:
        if files_in(value):
            self.with_files[bytes(data)] = value
        return bytes(data)


async def export_session(store: Store, session: str) -> AsyncIterator[str]:
    """Give a session, with those of its sub-agents, as the lines of a JSON Lines file.

    lines = [line async for line in export_session(agent.store, "s1")]
    await import_session(other.store, lines)
    """
    async for line in _exported(store, session, set()):
        yield line


async def _exported(store: Store, session: str, written_files: set[str]) -> AsyncIterator[str]:
    info = await store.info(session)
    # Where the agent was found means nothing elsewhere, and a file must not choose code for `wake` to import.
    info = replace(info, source=None, status="unfinished" if info.status == "running" else info.status)
    yield _written(stoic=_VERSION, session=info)
    position = 0
    while page := await store.read(session, position, 1000):
        position += len(page)
        for event in page:
            yield _written(event=Raw(event))
    for message in await store.inbox(session):
        yield _written(letter=Raw(message))
    for digest in await list_files(store, session):
        if digest not in written_files:
            written_files.add(digest)
            yield _written(file=await read_file(store, session, digest) or b"")
    await store.info(session)  # If it has been deleted meanwhile, the export is not whole.
    for child in await store.sessions(parent=session):
        async for line in _exported(store, child.id, written_files):
            yield line


async def import_session(store: Store, lines: Iterable[str]) -> str:
    """Add what `export_session` gave, all of it or none, and give the session's id."""
    copies, contents = _parse(lines)
    if not isinstance(store, ScopedStore):  # A view takes it as its own tenant's.
        store = ScopedStore(store, copies[0].info.tenant)
    for copy in copies:
        if await store.sessions(id=copy.info.id) or await store.inbox(copy.info.id):
            raise UsageError(
                f"{store} has a session {copy.info.id!r} already. Delete it, or use another store."
            )
    for copy in reversed(copies):  # The root comes last, so it is never there without its children.
        await _add(store, copy, contents)
    return copies[0].info.id


async def _add(store: Store, copy: _Copy, contents: dict[str, bytes]) -> None:
    """Store one session, with its files as this store keeps them."""
    session = copy.info.id
    files = SessionFiles(store, session)

    def with_bytes(file: File) -> File:
        return filled(file, contents[file.sha256]) if file.sha256 else file

    def stored(data: bytes) -> bytes:
        value = copy.with_files.get(data)
        return ev.encode(files.for_log(map_files(value, with_bytes))) if value else data

    epoch = await store.acquire(session)
    try:
        for letter in map(stored, copy.inbox):
            await post_with_files(store, session, letter, files.take_unwritten())
        events, info = [*map(stored, copy.events)], replace(copy.info, source=None)
        await append_with_files(store, session, epoch, events, info, files.take_unwritten())
    finally:
        await store.release(session, epoch)


async def fork(
    store: Store,
    session: str,
    turn: int | None,
    new: SessionInfo,
    instructions: Callable[[State], Awaitable[str]],
) -> None:
    """Start `new` as a copy of the session up to the reply that follows `turn`, or to the end of its run."""
    source = await store.info(session)
    await check_may_fork(store, session)
    if turn is not None and not (isinstance(turn, int) and turn >= 0):
        raise UsageError(f"A turn is a whole number, zero or more, not {turn!r}.")
    events = await _events_until(store, session, turn)
    fresh_ids: defaultdict[bytes, bytes] = defaultdict(lambda: new_call_id().encode())
    listing = replace(
        new,
        title=source.title,
        sender=source.sender,
        channel=source.channel,
        project=source.project,
        metadata=source.metadata,
        forked_from=session,
    )
    async with Writer.open(store, listing) as writer:
        if writer.state.position:
            raise UsageError(f"There is a session {new.id!r} already. Choose another id.")
        for event in events:
            copy = ev.decode_event(_CALL_ID.sub(lambda found: fresh_ids[found[0]], ev.encode(event)))
            if isinstance(event, ev.Traced) and isinstance(copy, ev.Traced):
                copy = _naming_the_originals(event, copy)
            writer.files.adopt(copy)
            # The fork's inbox starts empty.
            writer.record(ev.Heard(copy.letter) if isinstance(copy, ev.Received) else copy, at=event.at)
        writer.record(ev.Forked(session, await instructions(writer.state)))
        try:
            await writer.flush()
        except StoreError:
            await store.info(session)  # It says so if the source has just gone, and its files with it.
            raise


def _naming_the_originals(event: ev.Traced, copy: ev.Traced) -> ev.Traced:
    """Sub-agents' sessions are not copied, so their calls keep their ids."""
    calls = {
        cause: tuple(
            replace(old, within=new.within) if old.session else new
            for old, new in zip(originals, copies, strict=True)
        )
        for (cause, originals), copies in zip(event.calls.items(), copy.calls.values(), strict=True)
    }
    return replace(copy, calls=calls)


async def check_may_fork(store: Store, session: str) -> None:
    """Refuse a workflow's session. Its copy would run each step that is still to come a second time."""
    if await is_workflow(store, session):
        raise UsageError(f"Session {session!r} is a workflow's, which cannot be forked. Start another run.")


async def _events_until(store: Store, session: str, turn: int | None) -> list[ev.Event]:
    state, kept = State(), 0
    events = [event async for page in read_events(store, session) for event in page]
    await store.info(session)  # If it has been deleted meanwhile, these are not all.
    for event in events:
        if state.turns == turn and _goes_past(state, event):
            break
        state.apply(event)
        # Never inside a turn, or both sessions would run its calls.
        if not (state.turn or state.relayed or (state.running and state.run.stopping)):
            kept = state.position
    if turn is not None and state.turns < turn:
        raise UsageError(
            f"Session {session!r} has {state.turns} turns, so it cannot be forked at turn {turn}."
        )
    return events[:kept]


def _goes_past(state: State, event: ev.Event) -> bool:
    """Say whether the event belongs to the next turn, or to a later goal."""
    if isinstance(event, ev.Replied):
        return True
    return state.turns > 0 and (isinstance(event, ev.RunStarted) or not state.unfinished)


def lines_of(file: Path) -> list[str]:
    """Read the lines of an exported file."""
    try:
        return file.read_text("utf-8-sig").split("\n")
    except (OSError, UnicodeDecodeError) as error:
        raise UsageError(f"{file} cannot be read as UTF-8 text: {error}") from None


def _written(**fields: object) -> str:
    return json.encode(fields).decode() + "\n"


def _parse(lines: Iterable[str]) -> tuple[list[_Copy], dict[str, bytes]]:
    """Give the sessions, and the bytes of their files by hash."""
    copies: list[_Copy] = []
    contents: dict[str, bytes] = {}
    for number, text in enumerate(lines, 1):
        try:
            if text.strip():
                _take(json.decode(text, type=_Line), copies, contents)
        except (DecodeError, OutOfOrder, UsageError) as error:
            raise UsageError(f"Line {number} is not from a session's export: {error}") from None
    for copy in copies:
        is_finished = copy.info.status != "unfinished"
        if (
            not copy.state.last_run
            or len(copy.inbox) < copy.state.received
            or (is_finished and copy.state.turns < copy.info.turns)
        ):
            raise UsageError(f"The export of session {copy.info.id!r} is cut short.")
        for file in files_in(list(copy.with_files.values())):
            if file.sha256 and file.sha256 not in contents:
                raise UsageError(f"The export of session {copy.info.id!r} lacks {file!r}, or has it damaged.")
        copy.info = replace(listing_of(copy.state, copy.info), updated=copy.info.updated or time.time())
    if not copies:
        raise UsageError("The export is empty.")
    return copies, contents


def _take(line: _Line, copies: list[_Copy], contents: dict[str, bytes]) -> None:
    if line.stoic > _VERSION:
        raise UsageError("a newer Stoic wrote it. Upgrade Stoic.")
    if line.session:
        if any(abs(each or 0) >= 2**63 for each in (line.session.turns, *astuple(line.session.usage))):
            raise UsageError("its totals are too large for a store.")
        copies.append(_Copy(line.session))
    elif copies and line.event:
        copies[-1].state.apply(event := ev.decode_event(line.event))
        copies[-1].events.append(copies[-1].noted(line.event, event))
    elif copies and line.letter:
        copies[-1].inbox.append(copies[-1].noted(line.letter, ev.decode_message(line.letter)))
    elif copies and line.file:
        contents[sha256(line.file).hexdigest()] = line.file
    else:
        raise UsageError("it has no session, event, letter or file.")
