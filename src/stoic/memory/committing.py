"""Applies a dream's result to the journal, inside one transaction."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from stoic.kernel.errors import UsageError
from stoic.memory import cursors
from stoic.memory.dream_store import DreamResult
from stoic.memory.entries import Entry, Scope
from stoic.memory.index import Vector
from stoic.memory.rows import Rows
from stoic.storage.tables import Sql


def apply(
    db: Sql,
    rows: Rows,
    scope: Scope,
    result: DreamResult,
    existing: Sequence[Entry],
    vectors: Mapping[str, Vector],
) -> DreamResult:
    """`vectors` are those of the new texts."""
    touched = {each.id for each in (*result.changed, *result.removed)}
    successors = {each.superseded_by for each in (*result.added, *result.changed) if each.superseded_by}
    stored = rows.fetch(db, touched | successors)
    for seen in existing:
        if seen.id in touched and stored.get(seen.id) != replace(seen, score=0, distance=None):
            raise cursors.overtaken(f"Memory {seen.id} was changed or deleted")
    if not all(map(scope.covers, (*result.added, *result.changed, *stored.values()))):
        raise UsageError(f"The result touches a memory outside {scope}, so nothing was stored.")

    added = [replace(each, id=rows.insert(db, each)) for each in result.added]
    real = {each: each for each in stored}
    real |= {given.id: new.id for given, new in zip(result.added, added, strict=True) if given.id < 0}
    for missing in successors - real.keys():
        if missing < 0:
            raise UsageError(
                f"superseded_by={missing} names none of the added entries, so nothing was stored."
            )
        raise cursors.overtaken(f"Memory {missing} was deleted")

    def linked(entry: Entry) -> Entry:
        return replace(entry, superseded_by=real.get(entry.superseded_by or 0))

    stale = {each.id for each in added}
    for entry in added:
        if entry.superseded_by is not None:
            rows.rewrite(db, entry, linked(entry))
    added = list(map(linked, added))
    changed = list({each.id: linked(each) for each in result.changed if each.id in stored}.values())
    for entry in changed:
        stale |= rows.rewrite(db, stored[entry.id], entry)
    for entry in (*added, *changed):
        if entry.superseded_by is None and (vector := vectors.get(entry.text)):
            rows.check_embedder(db, vector.space, claim=True)
            rows.set_vector(db, entry.id, vector)
    removed = list(rows.fetch(db, (each.id for each in result.removed if each.id in stored)).values())
    rows.reindex(db, stale | rows.remove(db, removed))
    return replace(result, added=added, changed=changed, removed=removed)
