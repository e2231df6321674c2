"""Features keep their data in SQL tables beside the log. Their logic is written once, for every store.

A feature's tables are made on its first use, so a store pays only for the features that it serves. Stoic's
own stores hold them as real tables. Any other store holds a feature's tables as one record.
"""

import asyncio
import sqlite3
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import closing
from hashlib import blake2b
from itertools import chain
from typing import Any, ClassVar, Literal, Protocol, TypeVar
from weakref import WeakValueDictionary

from msgspec import Struct

from stoic.kernel.errors import StoreError

T = TypeVar("T")
Dialect = Literal["sqlite", "postgresql"]
Step = str | dict[Dialect, str] | Callable[["Sql"], None]
Migrations = Sequence[Step | tuple[Step, ...]]
"""Add to the end, since a released one never changes. {serial}, {key}, {real} and {bytes} stand for types."""

_TYPES: dict[Dialect, dict[str, str]] = {
    "sqlite": {
        "serial": "INTEGER PRIMARY KEY AUTOINCREMENT",
        "key": "INTEGER PRIMARY KEY",
        "real": "REAL",
        "bytes": "BLOB",
        "without_rowid": " WITHOUT ROWID",
    },
    "postgresql": {
        "serial": "BIGSERIAL PRIMARY KEY",
        "key": "BIGINT PRIMARY KEY",
        "real": "DOUBLE PRECISION",
        "bytes": "BYTEA",
        "without_rowid": "",
    },
}
_LARGEST_RECORD = 16 * 2**20
_PAGE = 500


class Sql(Protocol):
    """This is a connection in a transaction. Parameters are written `?`."""

    def execute(self, query: str, parameters: Sequence[Any] = ..., /) -> Any: ...

    def executemany(self, query: str, rows: Sequence[Sequence[Any]], /) -> Any: ...


def placeholders(values: Collection[object]) -> str:
    """Return one SQL placeholder for each value."""
    return ", ".join("?" * len(values)) or "NULL"


def number_of(name: str) -> int:
    """Hash a name to a BIGINT, which stands for it in a row, an advisory lock or a notification."""
    return int.from_bytes(blake2b(name.encode(), digest_size=8).digest(), signed=True)


def pages(values: Sequence[T]) -> Iterator[Sequence[T]]:
    """Cut a list into parts that fit in one SQL statement."""
    return (values[start : start + _PAGE] for start in range(0, len(values), _PAGE))


def insert_rows(db: Sql, table: str, rows: Sequence[Sequence[object]], on_conflict: str = "") -> None:
    """Insert whole rows, many to a statement."""
    for page in pages(rows):
        values = ", ".join([f"({placeholders(page[0])})"] * len(page))
        db.execute(f"INSERT INTO {table} VALUES {values} {on_conflict}", list(chain.from_iterable(page)))


def is_current(migrations: Migrations, version: int, what: object) -> bool:
    """Say whether tables at `version` have had every migration. Raise if a newer Stoic wrote them."""
    if version > len(migrations):
        raise StoreError(
            f"{what} has format {version}, from a newer Stoic; this one reads up to {len(migrations)}. "
            "Upgrade Stoic. Nothing was changed."
        )
    return version == len(migrations)


def migrate(db: Sql, dialect: Dialect, migrations: Migrations, version: int, what: object) -> bool:
    """Run the migrations that follow `version`, and say whether there were any.

    The caller locks out other processes, reads `version`, and stores the new one, all in one transaction.
    """
    if is_current(migrations, version, what):
        return False
    for migration in migrations[version:]:
        for step in migration if isinstance(migration, tuple) else [migration]:
            if callable(step):
                step(db)
                continue
            script = (step if isinstance(step, str) else step[dialect]).format_map(_TYPES[dialect])
            for statement in script.split(";\n") if dialect == "sqlite" else [script]:
                db.execute(statement)
    return True


class Feature(Struct, frozen=True):
    """A feature declares its tables with this. The name is stored, so it never changes."""

    name: str
    migrations: Migrations

    def upgrade(self, db: Sql, dialect: Dialect) -> None:
        """Make the tables, or bring them up to date."""
        db.execute("CREATE TABLE IF NOT EXISTS features (name TEXT PRIMARY KEY, version INTEGER NOT NULL)")
        row = db.execute("SELECT version FROM features WHERE name = ?", (self.name,)).fetchone()
        version = row[0] if row else 0
        if migrate(db, dialect, self.migrations, version, f"The part of this store that holds {self.name}"):
            db.execute(
                "INSERT INTO features VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET version = ?",
                (self.name, len(self.migrations), len(self.migrations)),
            )


class Tables(ABC):
    """A feature reads and writes its tables through this. Its `work` runs on a thread, and may run twice."""

    dialect: ClassVar[Dialect]

    def __init__(self, feature: Feature) -> None:
        self._feature = feature
        self._is_prepared = not feature.migrations  # With none, its tables are part of the store's format.

    async def read(self, work: Callable[[Sql], T]) -> T:
        """Run `work`, which changes nothing."""
        await self.prepare()
        return await self._transact(work, None)

    async def write(self, work: Callable[[Sql], T], *, lock: str = "") -> T:
        """Run `work` atomically and durably, while no other write of this feature holds `lock`."""
        await self.prepare()
        return await self._transact(work, f"{self._feature.name}/{lock}")

    async def rows(self, query: str, *parameters: Any) -> list[Any]:
        """Run one query, and return its rows."""
        return await self.read(lambda db: list(db.execute(query, parameters).fetchall()))

    async def change(self, query: str, *parameters: Any) -> int:
        """Run one statement, and return the number of rows that it changed."""
        return await self.write(lambda db: int(db.execute(query, parameters).rowcount))

    async def prepare(self) -> None:
        """Make the tables, or bring them up to date, unless that has been done."""
        if not self._is_prepared:
            await self._transact(lambda db: self._feature.upgrade(db, self.dialect), "migrations")
            self._is_prepared = True

    @abstractmethod
    async def _transact(self, work: Callable[[Sql], T], lock: str | None) -> T:
        """Run `work` in a transaction, which only reads if `lock` is None."""


class Records(Protocol):
    """This is the part of `Store` that `RecordTables` needs."""

    async def read_record(self, name: str) -> tuple[int, bytes]: ...

    async def write_record(self, name: str, version: int, data: bytes) -> bool: ...


class RecordTables(Tables):
    """These tables are the image of a SQLite database, which a store keeps whole as one record."""

    dialect = "sqlite"

    # Writers in one process take turns. Otherwise n of them at once would make n² attempts.
    _turns: ClassVar[WeakValueDictionary[tuple[int, int, str], asyncio.Lock]] = WeakValueDictionary()

    def __init__(self, feature: Feature, store: Records) -> None:
        super().__init__(feature)
        self._store = store

    async def prepare(self) -> None:
        """There is nothing to do, since each image is brought up to date when it is opened."""

    async def _transact(self, work: Callable[[Sql], T], lock: str | None) -> T:
        store, name = self._store, self._feature.name
        if lock is None:
            _, image = await store.read_record(name)
            return (await asyncio.to_thread(self._run, work, image))[0]
        async with self._turns.setdefault((id(asyncio.get_running_loop()), id(store), name), asyncio.Lock()):
            while True:
                version, image = await store.read_record(name)
                result, changed = await asyncio.to_thread(self._run, work, image)
                if len(changed) > max(len(image), _LARGEST_RECORD):
                    raise StoreError(
                        f"{type(store).__name__} keeps {name} in one record, which is full at "
                        f"{_LARGEST_RECORD >> 20} MB. Delete some of it, or use SQLite or PostgreSQL."
                    )
                if changed == image or await store.write_record(name, version, changed):
                    return result

    def _run(self, work: Callable[[Sql], T], image: bytes) -> tuple[T, bytes]:
        try:
            with closing(sqlite3.connect(":memory:", isolation_level=None)) as db:
                if image:
                    db.deserialize(image)
                else:
                    db.executescript("PRAGMA page_size = 1024; PRAGMA auto_vacuum = FULL")
                db.executescript("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON; BEGIN")
                self._feature.upgrade(db, self.dialect)
                result = work(db)
                db.commit()
                return result, db.serialize()
        except sqlite3.DatabaseError as error:
            raise StoreError(
                f"Cannot use the record {self._feature.name!r} of {type(self._store).__name__}: {error}. "
                "Check the store with stoic.testing.check_store."
            ) from None
