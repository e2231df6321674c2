"""Keeps a folder's passages as entries of the journal's search engine, with the file that each is from."""

from collections.abc import Callable, Mapping, Sequence
from datetime import timedelta
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from stoic.kernel.messages import encodable
from stoic.memory.engine import Engine, Search
from stoic.memory.entries import UNDATED, Entry
from stoic.memory.index import Filter, Vector
from stoic.memory.models import Embedder
from stoic.memory.ranking import NOT_CLOSE, Discount
from stoic.memory.rows import JOURNAL
from stoic.skills.documents import Passage
from stoic.storage import Store
from stoic.storage.store import scrub, tables_of
from stoic.storage.tables import Feature, Sql, pages, placeholders

KNOWLEDGE = Feature(
    "knowledge",
    [
        """CREATE TABLE knowledge_files (
            folder TEXT NOT NULL, file TEXT NOT NULL, stamp TEXT NOT NULL, digest TEXT NOT NULL,
            problem TEXT NOT NULL, PRIMARY KEY (folder, file)
        );
        CREATE TABLE knowledge_passages (
            entry {key} REFERENCES memories ON DELETE CASCADE, folder TEXT NOT NULL, file TEXT NOT NULL,
            number INTEGER NOT NULL, line INTEGER NOT NULL, page INTEGER NOT NULL, headings TEXT NOT NULL,
            UNIQUE (folder, file, number)
        )"""
    ],
)
"""Its tables refer to the journal's, which must be made first."""

BATCH = 100
"""A transaction adds or removes at most this many passages, so that the log's writes need not wait long."""
_NEARLY_AS_CLOSE = 0.6
"""A passage with none of the query's words needs this share of the closest one's cosine."""


class Version(NamedTuple):
    """This is what the index knows of a file."""

    stamp: str
    """The file's times, size and inode. While they stay the same, it is not read again."""
    digest: str
    problem: str = ""
    """If it could not be read, this says why."""


class Parsed(NamedTuple):
    file: str
    version: Version | None
    """It is None for a file that is gone."""
    passages: Sequence[Passage] = ()


class PassageIndex:
    """This is one embedder's index of one folder. Several processes may update it at once."""

    def __init__(self, store: Store, name: str, embedder: Embedder | None) -> None:
        self._name, self._engine = name, Engine(store, name, embedder)

    @classmethod
    async def open(cls, store: Store, folder: Path, embedder: Embedder | None) -> "PassageIndex":
        """Each embedder has an index of its own, so that processes with different ones can share a store."""
        await _prepare(store)
        index = cls(store, _prefix(folder) + (embedder.name if embedder else ""), embedder)
        return index if await index._engine.embedder() else cls(store, _prefix(folder), None)

    async def versions(self) -> dict[str, Version]:
        """Return the version of each file that is indexed."""
        query = "SELECT file, stamp, digest, problem FROM knowledge_files WHERE folder = ?"
        rows = await self._engine.index.read(lambda db: db.execute(query, (self._name,)).fetchall())
        return {file: Version(*version) for file, *version in rows}

    async def put(
        self, files: Sequence[Parsed], progress: Callable[[float], object] = lambda share: None
    ) -> None:
        """Replace these files' passages. A file counts as indexed only once all of that is done."""
        numbered = [(each.file, *pair) for each in files for pair in enumerate(each.passages)]
        for start in range(0, len(numbered), BATCH):
            batch = numbered[start : start + BATCH]
            vectors = await self._engine.embed(_text(file, passage) for file, _, passage in batch)
            await self._engine.write(partial(self._store, batch=batch, vectors=vectors))
            progress((start + len(batch)) / len(numbered))
        for group in pages(files):
            while not await self._engine.write(partial(self._finish, files=group)):
                pass

    async def restamp(self, stamps: Mapping[str, Version]) -> None:
        """Note that these files were touched or copied, and are the same as before."""
        query = "UPDATE knowledge_files SET stamp = ? WHERE folder = ? AND file = ? AND digest = ?"
        rows = [(each.stamp, self._name, file, each.digest) for file, each in stamps.items()]
        await self._engine.write(lambda db: db.executemany(query, rows))

    async def search(self, query: str, top_k: int) -> list[tuple[str, Passage]]:
        """Return the best passages, each with its file."""
        no_discount = Discount(0, timedelta(days=1), 0)
        search = Search(query, Filter(self._name), top_k, no_discount, max_distance=NOT_CLOSE)
        hits = await self._engine.search(search)
        least = _NEARLY_AS_CLOSE * max(map(_cosine, hits), default=0)
        texts = {each.id: each.text for each in hits if "words" in (each.why or {}) or _cosine(each) >= least}

        def locate(db: Sql) -> dict[int, tuple[str, Passage]]:
            query = "SELECT entry, file, line, headings, page FROM knowledge_passages WHERE entry IN ({})"
            found = (db.execute(query.format(placeholders(ids)), ids) for ids in pages(list(texts)))
            return {
                id: (file, Passage(line, headings, texts[id].partition("\n")[2], page))
                for rows in found
                for id, file, line, headings, page in rows
            }

        located = await self._engine.index.read(locate)
        return [located[id] for id in texts if id in located]

    def _store(
        self, db: Sql, batch: Sequence[tuple[str, int, Passage]], vectors: Mapping[str, Vector]
    ) -> None:
        rows, added = self._engine.rows, set()
        self._record(db, {file: Version("", "") for file, _, _ in batch})
        query = "SELECT entry FROM knowledge_passages WHERE folder = ? AND file = ? AND number = ?"
        self._remove(db, [id for file, n, _ in batch for (id,) in db.execute(query, (self._name, file, n))])
        for file, number, passage in batch:
            text = _text(file, passage)
            added.add(id := rows.insert(db, Entry(text=text, kind="summary", at=UNDATED)))
            rows.keep_vectors(db, id, vectors.get(text))
            place = (file, number, passage.line, passage.page, passage.headings)
            db.execute(
                "INSERT INTO knowledge_passages VALUES (?, ?, ?, ?, ?, ?, ?)", (id, self._name, *place)
            )
        rows.reindex(db, added)

    def _finish(self, db: Sql, files: Sequence[Parsed]) -> bool:
        """Remove some of the passages that the files no longer have. Say whether those were the last."""
        query = "SELECT entry FROM knowledge_passages WHERE folder = ? AND file = ? AND number >= ? LIMIT ?"
        left: list[int] = []
        for each in files:
            wanted = (self._name, each.file, len(each.passages), BATCH - len(left))
            left += [id for (id,) in db.execute(query, wanted)]
        self._remove(db, left)
        is_done = len(left) < BATCH
        self._record(db, {each.file: each.version if is_done else Version("", "") for each in files})
        return is_done

    def _record(self, db: Sql, versions: Mapping[str, Version | None]) -> None:
        names = [(self._name, file) for file in versions]
        db.executemany("DELETE FROM knowledge_files WHERE folder = ? AND file = ?", names)
        rows = [(self._name, file, *version) for file, version in versions.items() if version]
        db.executemany("INSERT INTO knowledge_files VALUES (?, ?, ?, ?, ?)", rows)

    def _remove(self, db: Sql, ids: Sequence[int]) -> None:
        rows = self._engine.rows
        rows.reindex(db, rows.remove(db, list(rows.fetch(db, ids).values())))


async def clear_index(store: Store, folder: Path) -> int:
    """Delete every index that the store has of a folder, which may be gone. Count its files."""
    await _prepare(store)
    query = "SELECT folder, file FROM knowledge_files WHERE folder LIKE ?"
    found = await tables_of(store, KNOWLEDGE).rows(query, f"{_prefix(folder)}%")
    for name in {name for name, _ in found}:
        await PassageIndex(store, name, None).put([Parsed(file, None) for own, file in found if own == name])
        await tables_of(store, JOURNAL).change("DELETE FROM memory_embedders WHERE agent = ?", name)
    if found:
        await scrub(store)
    return len({file for _, file in found})


async def _prepare(store: Store) -> None:
    for feature in (JOURNAL, KNOWLEDGE):
        await tables_of(store, feature).prepare()


def _prefix(folder: Path) -> str:
    return f"knowledge {sha256(bytes(folder)).hexdigest()[:16]} "


def _text(file: str, passage: Passage) -> str:
    """A passage is found by its file's name and its headings too, which make its first line."""
    title = " ".join(f"{file.rpartition('.')[0]} {passage.headings}".split())
    return encodable(f"{title}\n{passage.text}")


def _cosine(hit: Entry) -> float:
    return 0 if hit.distance is None else 1 - hit.distance
