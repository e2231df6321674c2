"""Goes through a store's logs, and pairs each call with the rules and the tool that it would meet today."""

from collections.abc import AsyncIterator, Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from stoic.backtest.calls import CallReader, LoggedCall
from stoic.backtest.parties import Party
from stoic.kernel import events as ev
from stoic.kernel.errors import SessionNotFound, UsageError
from stoic.kernel.inbox import Decision
from stoic.runtime.log import read_events
from stoic.runtime.lookback import Past
from stoic.runtime.stopping import SUB_AGENT
from stoic.storage import SessionInfo, Store
from stoic.storage.reader import open_to_read, sessions_below
from stoic.storage.scoped import ScopedStore, store_for
from stoic.workflows.steps import legal_name

_PAGE = 2000


@dataclass(frozen=True)
class Scope:
    """A scope says which calls are meant. By default, all are."""

    agent: str | None = None
    """Its calls are meant, and all those of its sessions and its sub-agents."""
    tenant: str | None = None
    sender: str | None = None
    session: str | None = None
    since: float = 0
    """This is in seconds since 1970."""

    def has_session(self, info: SessionInfo) -> bool:
        """Say whether a topmost session could hold such calls."""
        if self.session is not None and (self.session, self.tenant) != (info.id, info.tenant):
            return False
        wanted = ((self.tenant, info.tenant), (self.sender, info.sender))
        is_recent = info.updated >= self.since or info.status in ("unfinished", "running")
        return is_recent and all(given in (None, own) for given, own in wanted)


@dataclass(frozen=True, slots=True)
class Case:
    """A case is one logged call, with the parties whose rules it must pass: its own, and then those above."""

    logged: LoggedCall
    session: SessionInfo
    parties: tuple[Party, ...]
    givers: tuple[Party, ...]
    """These can hand a session to one of its parties, so their rules with `after` hold too."""
    has_child: bool = False
    """If so, the call ran an agent or a workflow in a session of its own."""


@dataclass(frozen=True)
class Logs:
    """These are the logs of some stores, and today's parties by the names that their sessions have."""

    stores: Sequence[Store]
    parties: Mapping[str, Party]

    def everyone(self) -> list[Party]:
        """List the parties and all that they work with."""
        return list(dict.fromkeys(each for first in self.parties.values() for each in first.reach()))

    async def check_has(self, scope: Scope) -> None:
        """Raise unless the scope's session exists, and is a topmost one."""
        for each in self.stores:
            with open_to_read(each) as store:
                for info in await ScopedStore(store, scope.tenant).sessions(id=scope.session):
                    if info.parent:
                        raise UsageError(
                            f"Session {info.id!r} is a sub-agent's. Use its parent, {info.parent!r}."
                        )
                    return
        whose = "that has no tenant" if scope.tenant is None else f"of the tenant {scope.tenant!r}"
        raise SessionNotFound(f"There is no session {scope.session!r} {whose}. `stoic sessions` lists them.")

    async def cases(
        self, scope: Scope, causes_of: Callable[[Party], Collection[str]] = lambda party: ()
    ) -> AsyncIterator[Case]:
        """Yield the calls in the scope. `causes_of` gives what a party's rules with `after` wait for."""
        for each in self.stores:
            with open_to_read(each) as store:
                async for info in sessions_below(store, None):
                    first = self.parties.get(info.agent) or Party(info.agent, is_known=False)
                    reach, view = first.reach(), store_for(store, info)
                    if not (scope.has_session(info) and scope.agent in (None, *(one.name for one in reach))):
                        continue
                    causes = sorted({cause for party in reach for cause in causes_of(party)})
                    tools = (tool for party in reach for tool in party.tools.values())
                    past = await Past.read(view, info.id, causes, tools) if causes else None
                    async for case in _Tree(view, info, past).cases(info, first, ()):
                        names = (None, info.agent, *(party.name for party in (*case.parties, *case.givers)))
                        if scope.agent in names and case.logged.at >= scope.since * 1000:
                            yield case


class _Tree:
    """This reads a topmost session and all that are below it."""

    def __init__(self, store: Store, root: SessionInfo, past: Past | None) -> None:
        self._store, self._root, self._past = store, root, past
        self._received = 0
        """No decision on the call at hand is among this many messages of the topmost session's inbox."""

    async def cases(
        self, info: SessionInfo, first: Party, above: tuple[Party, ...], givers_above: tuple[Party, ...] = ()
    ) -> AsyncIterator[Case]:
        store = self._store
        has_children = bool(await store.sessions(before=None, limit=1, parent=info.id))
        async for logged in self._calls(info):
            party = first if logged.agent in ("", info.agent) else first.team.get(logged.agent)
            parties = (party or Party(logged.agent, is_known=False), *above)
            below = has_children and logged.started and await store.sessions(id=SUB_AGENT + logged.call.id)
            others = (each for each in first.team.values() if each is not party)
            givers = (*(each for each in others if party in each.team.values()), *givers_above)
            yield Case(logged, info, parties, givers, bool(below))
            for child in below or ():
                self._received = self._received if above else logged.received
                delegate = _delegate(parties[0], logged.call.name, child)
                async for case in self.cases(child, delegate, parties, givers):
                    yield case
        if not has_children:
            return
        async for child in sessions_below(store, info.id):
            if not child.id.startswith(SUB_AGENT):  # A workflow may choose the id of its child's session.
                self._received = self._received if above else 0
                party = _delegate(first, legal_name(child.agent), child)
                async for case in self.cases(child, party, (first, *above), givers_above):
                    yield case

    async def _calls(self, info: SessionInfo) -> AsyncIterator[LoggedCall]:
        earlier = partial(self._past.before, info.id) if self._past else None
        reader = CallReader(await self._count_copied(info.id), earlier)
        async for page in read_events(self._store, info.id):
            for event in page:
                for logged in reader.take(event):
                    yield logged
        if reader.has_pending:  # A decision may wait for the next wake.
            unread = reader.received if info is self._root else self._received
            for letter in map(ev.decode_message, await self._store.inbox(self._root.id, unread)):
                if isinstance(letter, Decision):
                    reader.take(ev.Heard(letter))
        for logged in reader.open.values():
            yield logged

    async def _count_copied(self, session: str) -> int:
        """Count the events that a fork has copied. Only the event after them says that they are copies."""
        copied = position = 0
        while page := await self._store.read(session, position, _PAGE):
            for data in page:
                position += 1
                if b'"forked"' in data and isinstance(ev.decode_event(data), ev.Forked):
                    copied = position
            if len(page) < _PAGE:
                break
        return copied


def _delegate(party: Party, tool: str, child: SessionInfo) -> Party:
    """Find who would do a child session's work today, by its caller's tool or else by its own name."""
    by_name = (each for each in party.delegates.values() if each.name == child.agent)
    return party.delegates.get(tool) or next(by_name, None) or Party(child.agent, is_known=False)
