"""The `knowledge` tool, and the folder of Markdown and text that it searches by default."""

import logging
import os
import re
import sqlite3
import threading
import unicodedata
import weakref
from collections.abc import AsyncIterable, Iterator
from contextlib import suppress
from itertools import islice, pairwise
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from stoic._util.aio import call_off_loop
from stoic.kernel.errors import UsageError
from stoic.kernel.messages import encodable
from stoic.skills.documents import passages, read_text
from stoic.tools import Tool, tool

_SUFFIXES = (".md", ".markdown", ".mdx", ".txt", ".text", ".rst")
_LARGEST_FILE_MB = 20
_LONGEST_QUERY = 2000
_MOST_TERMS = 64
_MOST_HITS = 20
_MARK = "\x01"
# Chinese and Japanese put no spaces between words, so each of their characters is indexed as one.
_UNSPACED = re.compile(r"([\u3040-\u30ff\u3400-\u9fff]+)")
# ASCII other than letters and digits holds all of FTS5's syntax.
_WORD = re.compile(r"[^\s\x00-/:-@\[-`{-\x7f]+")

_TABLE = """CREATE VIRTUAL TABLE passages USING fts5(
    title, words, file UNINDEXED, line UNINDEXED, headings UNINDEXED, text UNINDEXED,
    tokenize = 'porter unicode61 remove_diacritics 2')"""
_INSERT = (
    "INSERT INTO passages (rowid, title, words, file, line, headings, text) VALUES (?, ?, ?, ?, ?, ?, ?)"
)
_SEARCH = """SELECT file, line, headings, text, highlight(passages, 1, ?, '')
    FROM passages WHERE passages MATCH ? ORDER BY rank LIMIT ?"""


class _Indexed(NamedTuple):
    stamp: tuple[int, ...]
    rows: range


class KnowledgeFolder:
    """A knowledge folder searches the Markdown and text files below it, as they are at each search.

    hits = await KnowledgeFolder("./handbook").retrieve("refund deadline", top_k=3)
    """

    def __init__(self, path: str | os.PathLike[str]) -> None:
        if not os.path.isdir(os.path.expanduser(path)):
            raise UsageError(f"The knowledge folder {os.fspath(path)!r} is not a folder.")
        self._root = Path(path).expanduser().resolve()
        self._files: dict[str, _Indexed] = {}
        self._next_row = 0
        self._lock = threading.Lock()
        self._db = sqlite3.connect(":memory:", check_same_thread=False)
        weakref.finalize(self, self._db.close).atexit = False
        self._db.execute(_TABLE)

    async def retrieve(self, query: str, top_k: int = 5) -> list[str]:
        """Give the best passages, each under its `file:line`. No part of the query is read as syntax."""
        hits: list[str] = await call_off_loop(self._search, query, top_k)
        return hits

    def _search(self, query: str, top_k: int) -> list[str]:
        if top_k < 1 or not (expression := _expression(query)):
            return []
        with self._lock:
            self._refresh()
            rows = self._db.execute(_SEARCH, (_MARK, expression, min(top_k, 2**31))).fetchall()
        return [_hit(*row) for row in rows]

    def _refresh(self) -> None:
        if not self._root.is_dir():
            raise UsageError(f"The knowledge folder {self._root} is gone.")
        stamps = dict(self._stamps())
        for file in [file for file, known in self._files.items() if known.stamp != stamps.get(file)]:
            rows = self._files.pop(file).rows
            self._db.execute("DELETE FROM passages WHERE rowid >= ? AND rowid < ?", (rows.start, rows.stop))
        for file in sorted(stamps.keys() - self._files.keys()):
            self._files[file] = _Indexed(stamps[file], self._add(Path(file)))
        self._db.commit()

    def _stamps(self) -> Iterator[tuple[str, tuple[int, ...]]]:
        for folder, folders, names in os.walk(self._root):
            folders[:] = [each for each in folders if each[0] != "." and each != "node_modules"]
            for name in (each for each in names if each[0] != "." and each.lower().endswith(_SUFFIXES)):
                file = os.path.join(folder, name)
                if not os.path.islink(file) or Path(os.path.realpath(file)).is_relative_to(self._root):
                    with suppress(OSError):  # It has just been deleted.
                        stat = os.stat(file)
                        yield file, (stat.st_mtime_ns, stat.st_ctime_ns, stat.st_size, stat.st_ino)

    def _add(self, file: Path) -> range:
        try:
            found = list(passages(read_text(file, megabytes=_LARGEST_FILE_MB)))
        except UsageError as error:
            logging.getLogger("stoic").warning("%r is left out of the knowledge. %s", str(file), error)
            found = []
        name = encodable(file.relative_to(self._root).as_posix())
        stem = name.rpartition(".")[0]
        rows = range(self._next_row, self._next_row + len(found))
        self._next_row = rows.stop
        values = (
            (row, _spaced(f"{stem} {each.headings}"), _spaced(each.text), name, *each)
            for row, each in zip(rows, found, strict=True)
        )
        self._db.executemany(_INSERT, values)
        return rows


def _spaced(text: str) -> str:
    plain = unicodedata.normalize("NFKC", text).replace(_MARK, " ")
    return plain if plain.isascii() else _UNSPACED.sub(lambda run: f" {' '.join(run[0])} ", plain)


def _expression(query: str) -> str:
    terms: list[str] = []
    plain = unicodedata.normalize("NFKC", encodable(query[:_LONGEST_QUERY]))
    for word in _WORD.findall(_UNSPACED.sub(r" \1 ", plain)):
        terms += map(" ".join, pairwise(word)) if word[1:] and _UNSPACED.match(word) else [word]
    return " OR ".join(f'"{term}"' for term in list(dict.fromkeys(terms))[:_MOST_TERMS])


def _hit(file: str, line: int, headings: str, text: str, marked: str) -> str:
    """Format a hit. It names the line whose matching words are longest, and so most telling."""
    weights = [sum(map(len, set(re.findall(rf"{_MARK}(\w+)", each)))) for each in marked.split("\n")]
    return f"{file}:{line + weights.index(max(weights))}{f' ({headings})' if headings else ''}\n{text}"


class Source(Protocol):
    def retrieve(self, query: str, top_k: int, /) -> Any:
        """Give the texts that best answer the query. This may be async."""


def knowledge_tool(given: Source | str | os.PathLike[str]) -> Tool:
    source = KnowledgeFolder(given) if isinstance(given, str | os.PathLike) else given
    if isinstance(source, type) or not callable(getattr(source, "retrieve", None)):
        raise UsageError(
            f"knowledge= takes a folder, or an object with retrieve(query, top_k), not {given!r}."
        )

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
