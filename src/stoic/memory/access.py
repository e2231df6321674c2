"""One scope's view of a memory, whether that is a `Journal` or a user's own `DreamStore`."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from msgspec.structs import replace

from stoic._util.aio import resolved
from stoic._util.secrets import redact
from stoic.kernel.errors import UsageError
from stoic.kernel.messages import encodable
from stoic.memory.dream_store import DreamResult, DreamStore
from stoic.memory.entries import Entry, Kind, Scope
from stoic.memory.journal import Journal


@dataclass(frozen=True)
class Access:
    """Whatever the store gives is checked against the scope again, so a careless one cannot leak."""

    store: DreamStore
    scope: Scope

    async def search(self, query: str, top_k: int, *, without_session: str | None = None) -> list[Entry]:
        if isinstance(self.store, Journal):
            return await self.store.search(
                query, top_k=top_k, scope=self.scope, without_session=without_session
            )
        found = await resolved(self.store.search(query, top_k=top_k, scope=self.scope))
        return [
            each for each in self._visible(found) if not without_session or each.session != without_session
        ]

    async def latest(self, kinds: Sequence[Kind], limit: int) -> list[Entry]:
        if isinstance(self.store, Journal):
            return await self.store.entries(self.scope, kinds=kinds, limit=limit)
        found = [each for each in await self._all() if each.kind in kinds]
        return sorted(found, key=lambda entry: -entry.at.timestamp())[:limit]

    async def add(self, *entries: Entry, replaces: int | None = None) -> int:
        """Give the id of the first, if the store tells it."""
        added = [
            replace(
                each,
                id=-number,
                text=encodable(redact(each.text)),
                sender=self.scope.sender,
                project=self.scope.project,
            )
            for number, each in enumerate(entries, 1)
        ]
        old = [] if replaces is None else [await self.own(replaces)]
        result = DreamResult(added=added, changed=[replace(each, superseded_by=-1) for each in old])
        committed: Any = await resolved(self.store.commit(self.scope, result, old))
        return committed.added[0].id if isinstance(committed, DreamResult) else 0

    async def own(self, id: int) -> Entry:
        found = [await self.store.get(id)] if isinstance(self.store, Journal) else await self._all()
        for entry in self._visible([each for each in found if each]):
            # What everyone shares is not one sender's to replace.
            if entry.id == id and entry.sender == self.scope.sender:
                return entry
        raise UsageError(f"There is no memory {id} here to replace.")

    async def _all(self) -> list[Entry]:
        return self._visible(await resolved(self.store.load_memories(self.scope)))

    def _visible(self, entries: Sequence[Entry]) -> list[Entry]:
        return [each for each in entries if self.scope.covers(each) and each.superseded_by is None]
