"""Makes a connection take the SQL and the text that SQLite takes."""

from collections.abc import Sequence
from hashlib import blake2b
from typing import Any

import psycopg
from psycopg.abc import Buffer
from psycopg.adapt import AdaptersMap, Dumper, Loader

Connection = psycopg.Connection[tuple[Any, ...]]


class _TextDumper(Dumper):
    """PostgreSQL's text cannot hold NUL. So that is kept as the bytes 1 2, and the byte 1 as 1 3."""

    def dump(self, obj: str) -> bytes:
        return obj.encode().replace(b"\1", b"\1\3").replace(b"\0", b"\1\2")


class _TextLoader(Loader):
    def load(self, data: Buffer) -> str:
        return bytes(data).replace(b"\1\2", b"\0").replace(b"\1\3", b"\1").decode()


ADAPTERS = AdaptersMap(psycopg.adapters)
ADAPTERS.register_dumper(str, _TextDumper)
ADAPTERS.register_loader("text", _TextLoader)


class Transaction:
    """Each statement is sent whole, as one message, and never in a pipeline.

    The server times out a frozen client only between statements, and it must not keep its locks.
    """

    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def execute(self, query: str, parameters: Sequence[Any] = (), /) -> Any:
        return psycopg.ClientCursor(self._connection).execute(_marked(query), parameters)

    def executemany(self, query: str, rows: Sequence[Sequence[Any]], /) -> None:
        if rows:
            cursor, marked = psycopg.ClientCursor(self._connection), _marked(query)
            cursor.execute(";".join(cursor.mogrify(marked, row) for row in rows))


def number_of(name: str) -> int:
    """What stands for a name in an advisory lock or a notification."""
    return int.from_bytes(blake2b(name.encode(), digest_size=8).digest(), signed=True)


def _marked(query: str) -> str:
    return query.replace("%", "%%").replace("?", "%s")
