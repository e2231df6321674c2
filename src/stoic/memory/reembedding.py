"""Makes all of a journal's vectors anew. The old embedder stays usable until the last step."""

from collections.abc import Callable, Sequence
from functools import partial

from stoic._util.aio import resolved
from stoic.memory.embedding import Embedder
from stoic.memory.index import CALLERS, Vector
from stoic.memory.rows import Rows
from stoic.storage.tables import Sql, Tables

_PAGE = 256
_LIVE = "FROM memories AS m WHERE agent = ? AND superseded_by IS NULL"


async def reembed(
    tables: Tables, rows: Rows, agent: str, embedder: Embedder, progress: Callable[[int, int], object] | None
) -> int:
    space = ""

    def store(db: Sql, texts: dict[int, str], vectors: Sequence[Vector]) -> None:
        now = rows.fetch(db, texts)
        for (entry, text), vector in zip(texts.items(), vectors, strict=True):
            if entry in now and now[entry].text == text and now[entry].superseded_by is None:
                rows.set_vector(db, entry, vector)

    def switch(db: Sql) -> list[int]:
        """Or else give the entries that were written meanwhile."""
        lacking = "NOT EXISTS (SELECT 1 FROM memory_vectors WHERE entry = m.id AND space = ?)"
        if left := db.execute(f"SELECT id {_LIVE} AND {lacking}", (agent, space)).fetchall():
            return [entry for (entry,) in left]
        query = "DELETE FROM memory_vectors WHERE agent = ? AND space <> ? AND space NOT LIKE ?"
        db.execute(query, (agent, space, f"{CALLERS}%"))
        db.execute("DELETE FROM memory_embedders WHERE agent = ?", (agent,))
        if space:
            db.execute("INSERT INTO memory_embedders VALUES (?, ?)", (agent, space))
        return []

    done = 0
    waiting = [entry for (entry,) in await tables.rows(f"SELECT id {_LIVE} ORDER BY id", agent)]
    while True:
        total = done + len(waiting)
        for start in range(0, len(waiting), _PAGE):
            page = waiting[start : start + _PAGE]
            entries = await tables.read(partial(rows.fetch, ids=page))
            texts = {each: entry.text for each, entry in entries.items()}
            if vectors := await embedder.embed(list(texts.values())):
                space = vectors[0].space
                await tables.write(partial(store, texts=texts, vectors=vectors), lock=agent)
            done += len(page)
            if progress:
                await resolved(progress(done, total))
        if not (waiting := await tables.write(switch, lock=agent)):
            return done
