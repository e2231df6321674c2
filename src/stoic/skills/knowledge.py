"""The `knowledge` tool, and the folder of documents that it searches by default."""

import asyncio
import logging
import os
from collections.abc import AsyncIterable, Callable, Iterator, Mapping
from functools import partial
from hashlib import sha256
from itertools import islice
from pathlib import Path
from typing import Any, Protocol
from weakref import WeakValueDictionary

from stoic._util.aio import call_off_loop
from stoic._util.words import parse_query, terms_in
from stoic.kernel.errors import UsageError
from stoic.kernel.messages import encodable
from stoic.memory.engine import checked_query
from stoic.memory.entries import checked_count
from stoic.memory.models import Embedder
from stoic.providers.remote import RemoteModel
from stoic.skills.documents import Passage, read_bytes
from stoic.skills.formats import format_of
from stoic.skills.passage_index import BATCH, Parsed, PassageIndex, Version
from stoic.storage import Store, open_store
from stoic.storage.sql_store import is_sql
from stoic.storage.store import unscoped
from stoic.tools import Tool, tool

_MOST_HITS = 20


class KnowledgeFolder:
    """A knowledge folder searches the documents below it, as they are at each search.

    Its index is in `store`, where other processes find it, or else in memory. `embedder` is as for a journal.

    Example:
        hits = await KnowledgeFolder("./handbook", store="agent.db").retrieve("refund deadline", top_k=3)
    """

    def __init__(
        self,
        path: str | os.PathLike[str],
        *,
        store: str | os.PathLike[str] | Store | None = None,
        embedder: str | RemoteModel | Callable[[list[str]], Any] | None = "auto",
    ) -> None:
        if not os.path.isdir(os.path.expanduser(path)):
            raise UsageError(f"The knowledge folder {os.fspath(path)!r} is not a folder.")
        self._root = Path(path).expanduser().resolve()
        self._store = unscoped(open_store(":memory:" if store is None else store))
        if not is_sql(self._store):
            raise UsageError(
                "Only SQLite or PostgreSQL can keep a knowledge folder's index. Leave out store=."
            )
        self._embedder = None if embedder is None else Embedder(embedder)
        self._index: PassageIndex | None = None
        self._seen: dict[str, Version] = {}
        """Machines that share a store have different stamps, so each keeps its own too."""
        self._problems: dict[str, str] = {}
        self._turns: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()

    async def retrieve(self, query: str, top_k: int = 5) -> list[str]:
        """Give the best passages, each under its file and its line or page. The query has no syntax."""
        if not (query := checked_query(query)) or (isinstance(top_k, int) and top_k < 1):
            return []
        top_k = min(checked_count("top_k", top_k), 2**31)
        known = self._problems
        for file, problem in sorted((await self.update()).items() - known.items()):
            logging.getLogger("stoic").warning("%r is left out of the knowledge. %s", file, problem)
        assert self._index
        return [_hit(query, *each) for each in await self._index.search(query, top_k)]

    async def update(self, progress: Callable[[float, int], object] | None = None) -> dict[str, str]:
        """Index the files that have changed, as a search would, and give each unreadable one's problem.

        It calls `progress(done, total)` as it goes, in files.
        """
        async with self._turns.setdefault(id(asyncio.get_running_loop()), asyncio.Lock()):
            index = self._index = self._index or await PassageIndex.open(
                self._store, self._root, self._embedder
            )
            stored = await index.versions()
            changed, touched, problems = await asyncio.to_thread(self._compare, stored)
            if touched:
                await index.restamp(touched)
            await self._index_files(index, stored, changed, problems, progress or (lambda done, total: None))
            self._problems = dict(sorted(problems.items()))
            return dict(self._problems)

    def _compare(
        self, stored: Mapping[str, Version]
    ) -> tuple[dict[str, Path | None], dict[str, Version], dict[str, str]]:
        """Give the files to index or to remove, those that were only touched, and the known problems."""
        changed: dict[str, Path | None] = dict.fromkeys(stored)
        touched: dict[str, Version] = {}
        problems: dict[str, str] = {}
        for name, path, stamp in self._listing(problems):
            known, seen = stored.get(name), self._seen.get(name)
            if known and known.stamp != stamp and not (seen and seen[:2] == (stamp, known.digest)):
                if known.digest and _digest_of(path) == known.digest:
                    touched[name] = self._seen[name] = Version(stamp, known.digest)
                else:
                    known = None
            if known is None:
                changed[name] = Path(path)
                continue
            del changed[name]
            problems |= {name: known.problem} if known.problem else {}
        return changed, touched, problems

    def _listing(self, problems: dict[str, str]) -> Iterator[tuple[str, str, str]]:
        """Yield each document's name, path and stamp, and add to `problems` what cannot be looked at."""

        def note(error: OSError) -> None:
            has_just_gone = isinstance(error, FileNotFoundError) and not os.path.islink(error.filename)
            if not has_just_gone:
                name = Path(error.filename).relative_to(self._root).as_posix()
                problems[_storable(name)] = f"It cannot be read: {error.strerror}."

        if not self._root.is_dir():
            raise UsageError(f"The knowledge folder {self._root} is gone.")
        for folder, folders, names in os.walk(self._root, onerror=note):
            folders[:] = sorted(each for each in folders if each[0] != "." and each != "node_modules")
            inside = "".join(f"{part}/" for part in Path(folder).relative_to(self._root).parts)
            for name in sorted(filter(format_of, names)):
                path = os.path.join(folder, name)
                if not os.path.islink(path) or Path(os.path.realpath(path)).is_relative_to(self._root):
                    try:
                        yield _storable(inside + name), path, _stamp_of(path)
                    except OSError as error:
                        note(error)

    async def _index_files(
        self,
        index: PassageIndex,
        stored: Mapping[str, Version],
        changed: Mapping[str, Path | None],
        problems: dict[str, str],
        progress: Callable[[float, int], object],
    ) -> None:
        def show(done: int, under_way: int, share: float) -> None:
            progress(done + share * under_way, len(changed))

        waiting, done = iter(changed.items()), 0
        while files := await asyncio.to_thread(_parse_some, waiting, problems):
            news = [each for each in files if each.version or each.file in stored]
            await index.put(news, partial(show, done, len(files)))
            self._seen |= {each.file: each.version for each in files if each.version}
            progress(done := done + len(files), len(changed))


def _parse_some(waiting: Iterator[tuple[str, Path | None]], problems: dict[str, str]) -> list[Parsed]:
    """Read files until they fill a batch, and add to `problems` those that cannot be read."""
    files, size = [], 0
    for name, path in waiting:
        version, found = None, []
        try:
            if path and (kind := format_of(name)):
                # These faults are this machine's, so they are not stored for others to find.
                kind.check_installed()
                stamp, data = _stamp_of(path), read_bytes(path, megabytes=kind.megabytes)
                version = Version(stamp, sha256(data).hexdigest())
                found = kind.read(data)
        except (UsageError, OSError) as error:
            problems[name] = encodable(str(error)).replace("\0", "")
            version = version and Version(version.stamp, version.digest, problems[name])
        files.append(Parsed(name, version, found))
        if (size := size + len(found) + 1) >= BATCH:
            break
    return files


def _stamp_of(path: str | Path) -> str:
    stat = os.stat(path)
    return f"{stat.st_mtime_ns} {stat.st_ctime_ns} {stat.st_size} {stat.st_ino}"


def _digest_of(path: str) -> str:
    kind = format_of(path)
    try:
        return sha256(read_bytes(Path(path), megabytes=kind.megabytes if kind else 0)).hexdigest()
    except UsageError:
        return ""


def _storable(name: str) -> str:
    return os.fsencode(name).decode(errors="backslashreplace")


def _hit(query: str, file: str, passage: Passage) -> str:
    """Format a hit. In a text, it names the line whose matching words are longest, and so most telling."""
    place = f", page {passage.page}" if passage.page else ""
    if passage.line:
        sought = set(parse_query(query).stems.values())
        weights = [sum(map(len, sought & each.keys())) for each in terms_in(passage.text.split("\n"))]
        place = f":{passage.line + weights.index(max(weights))}"
    return f"{file}{place}{f' ({passage.headings})' if passage.headings else ''}\n{passage.text}"


class Source(Protocol):
    def retrieve(self, query: str, top_k: int, /) -> Any:
        """Give the texts that best answer the query. This may be async."""


def as_source(given: Source | str | os.PathLike[str], store: Store) -> Source:
    """Check an agent's `knowledge=`. A folder's index goes in the agent's store, if that can hold one."""
    if isinstance(given, str | os.PathLike):
        return KnowledgeFolder(given, store=store if is_sql(store) else None)
    if isinstance(given, type) or not callable(getattr(given, "retrieve", None)):
        raise UsageError(
            f"knowledge= takes a folder, or an object with retrieve(query, top_k), not {given!r}."
        )
    return given


def knowledge_tool(source: Source) -> Tool:
    async def knowledge(query: str, top_k: int = 5) -> str:
        """Search the knowledge base for the passages that best match a query."""
        top_k = min(max(top_k, 1), _MOST_HITS)
        texts = await _first(await call_off_loop(source.retrieve, query, top_k), top_k)
        return "\n\n---\n\n".join(str(getattr(each, "text", each)) for each in texts) or "Nothing matches."

    return tool(knowledge, idempotent=True, needs="knowledge:read")


async def _first(found: Any, count: int) -> list[Any]:
    if isinstance(found, str):
        return [found]
    texts: list[Any] = []
    if isinstance(found, AsyncIterable):
        async for each in found:
            texts.append(each)
            if len(texts) == count:
                break
    elif found is not None:
        await call_off_loop(texts.extend, islice(found, count))  # A generator does its work only now.
    return texts
