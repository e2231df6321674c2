"""Tables for what features keep beside the log. Their logic is written once, for every SQL dialect.

A feature's tables are made on its first use, so a store pays only for the features that it serves.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Literal, Protocol, TypeVar

from stoic.kernel.errors import StoreError

T = TypeVar("T")
Dialect = Literal["sqlite", "postgresql"]

_TYPES: dict[Dialect, dict[str, str]] = {
    "sqlite": {"serial": "INTEGER PRIMARY KEY AUTOINCREMENT", "real": "REAL", "bytes": "BLOB"},
    "postgresql": {"serial": "BIGSERIAL PRIMARY KEY", "real": "DOUBLE PRECISION", "bytes": "BYTEA"},
}


class Sql(Protocol):
    """A connection in a transaction. Parameters are written `?`."""

    def execute(self, query: str, parameters: Sequence[Any] = ..., /) -> Any: ...

    def executemany(self, query: str, rows: Sequence[Sequence[Any]], /) -> Any: ...


@dataclass(frozen=True)
class Feature:
    name: str
    migrations: Sequence[str | dict[Dialect, str]]
    """Add to the end; a released one never changes. {serial}, {real} and {bytes} stand for types."""


class Tables(ABC):
    dialect: ClassVar[Dialect]

    def __init__(self, feature: Feature) -> None:
        self._feature = feature
        self._is_migrated = False

    async def read(self, work: Callable[[Sql], T]) -> T:
        await self._prepare()
        return await self._transact(work, None)

    async def write(self, work: Callable[[Sql], T], *, lock: str = "") -> T:
        """Run `work` atomically and durably, while no other write of this feature holds `lock`."""
        await self._prepare()
        return await self._transact(work, f"{self._feature.name}/{lock}")

    async def rows(self, query: str, *parameters: Any) -> list[Any]:
        return await self.read(lambda db: list(db.execute(query, parameters).fetchall()))

    async def change(self, query: str, *parameters: Any) -> int:
        """Give the number of rows changed."""
        return await self.write(lambda db: int(db.execute(query, parameters).rowcount))

    @abstractmethod
    async def _transact(self, work: Callable[[Sql], T], lock: str | None) -> T: ...

    async def _prepare(self) -> None:
        if not self._is_migrated:
            await self._transact(self._migrate, "migrations")
            self._is_migrated = True

    def _migrate(self, db: Sql) -> None:
        name, migrations = self._feature.name, self._feature.migrations
        db.execute("CREATE TABLE IF NOT EXISTS features (name TEXT PRIMARY KEY, version INTEGER NOT NULL)")
        (version,) = db.execute("SELECT version FROM features WHERE name = ?", (name,)).fetchone() or (0,)
        if version > len(migrations):
            raise StoreError(f"A newer Stoic wrote this store's {name}. Upgrade Stoic.")
        for number, migration in enumerate(migrations[version:], version + 1):
            script = migration if isinstance(migration, str) else migration[self.dialect]
            for statement in script.format_map(_TYPES[self.dialect]).split(";\n"):
                db.execute(statement)
            db.execute(
                "INSERT INTO features VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET version = ?",
                (name, number, number),
            )
