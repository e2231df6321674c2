"""What the journal needs of a database beyond plain SQL: a full-text index and an index of vectors."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol, TypeVar

from stoic.memory.filters import Filter
from stoic.storage.tables import Sql

T = TypeVar("T")

NEIGHBOUR_WEIGHT = 0.5
CALLERS = "caller:"
"""Starts the name of each space of callers' own vectors."""


class Document(NamedTuple):
    entry: int
    text: str
    neighbours: str
    date: str


class Match(NamedTuple):
    entry: int
    score: float
    """Above zero, and higher is better."""
    is_direct: bool
    """Whether it would match without its neighbours."""


class Vector(NamedTuple):
    space: str
    """Its maker and its length. Only vectors of one space are compared."""
    data: bytes
    """Little-endian 32-bit floats, scaled to a norm of one."""


class Index(Protocol):
    """One agent's. Vectors are rows of `memory_vectors`, which an index reads and never writes."""

    async def read(self, work: Callable[[Sql], T]) -> T:
        """Run queries where they hold up neither the event loop nor the log."""

    async def prepare_vectors(self) -> None:
        """Raise `StoreError` if the database cannot search vectors. Call it before making or using any."""

    def put(self, db: Sql, documents: Sequence[Document]) -> None: ...

    def drop(self, db: Sql, entries: Sequence[int]) -> None: ...

    def scrub(self, db: Sql) -> None:
        """Leave no trace of what has been dropped or replaced."""

    def match(self, db: Sql, terms: Sequence[str], among: Filter, count: int) -> list[Match]:
        """The best entries that have any of the terms."""

    def nearest(self, db: Sql, vector: Vector, among: Filter, count: int) -> dict[int, float]:
        """The nearest entries with their cosines, nearest first."""
