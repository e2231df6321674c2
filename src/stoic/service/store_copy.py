"""Moves all that a SQLite store holds into PostgreSQL."""

import asyncio
import sqlite3
from collections.abc import Iterable
from contextlib import closing
from functools import partial
from pathlib import Path

from stoic.kernel.errors import StoreError, UsageError
from stoic.memory.conversations import CONVERSATIONS
from stoic.memory.rows import JOURNAL, index_all, trim_senders
from stoic.memory.word_index import TABLE_NAMES
from stoic.sandbox.database import GUEST_IMAGES, file_name_for
from stoic.skills.passage_index import KNOWLEDGE
from stoic.storage import log_index
from stoic.storage.balances import BALANCES
from stoic.storage.postgres import copy
from stoic.storage.postgres.copy import Progress
from stoic.storage.postgres.pool import Transaction, table_names
from stoic.storage.postgres.store import PostgresStore
from stoic.storage.queues import MAIL, RATES
from stoic.storage.schedules import SCHEDULES
from stoic.storage.scoped import ScopedStore, own_name
from stoic.storage.sql_store import OVERVIEW, RECORDS
from stoic.storage.store import tables_of
from stoic.storage.tables import Feature
from stoic.storage.tokens import TOKENS

FEATURES = {
    each.name: each
    for each in (
        JOURNAL,
        KNOWLEDGE,
        CONVERSATIONS,
        GUEST_IMAGES,
        MAIL,
        OVERVIEW,
        RATES,
        RECORDS,
        SCHEDULES,
        TOKENS,
        BALANCES,
        log_index.LOG_INDEX,
    )
}
# In the order of their making, so a row comes after those that it refers to. Leases died with their holders.
# Snapshots and the indexes of words are made again.
_TABLES = """SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT IN ('features', 'leases')
    AND name <> 'snapshots'
    AND name NOT GLOB 'sqlite_*' AND name NOT GLOB 'memory_words*' ORDER BY rowid"""


def copy_store(path: Path, store: PostgresStore, guests: Iterable[str], progress: Progress) -> dict[str, int]:
    """Copy everything or nothing, and give each table's rows. `guests` are those without a session."""
    with copy.alone_in(path) as source:
        derived = (*TABLE_NAMES, *log_index.TABLE_NAMES)
        tables = [name for (name,) in source.execute(_TABLES) if name not in derived]
        files = _guests_files(path, _database_names(source, store, list(guests)))
        asyncio.run(_make_tables(store, [*_features(source, path), *([GUEST_IMAGES] if files else [])]))
        with copy.filling(store) as target:
            for name in set(tables).difference(table_names(target)):
                raise UsageError(f"{path} has a table {name!r} that is not Stoic's. Move it out, then copy.")
            counts = {table: copy.copy_table(source, target, table, progress) for table in tables}
            if files:
                images = ((agent, _image(file)) for agent, file in files.items())
                copy.copy_rows(target, "guest_databases", ("agent", "image"), images, len(files), progress)
                counts["guest_databases"] = len(files)
            copy.continue_sequences(source, target)
            target.execute(f"ANALYZE {', '.join(tables)}")
            if "memories" in tables:
                trim_senders(Transaction(target))
                index_all(Transaction(target), partial(progress, "Indexing memories"))
    return counts


def _features(source: sqlite3.Connection, path: Path) -> list[Feature]:
    if not source.execute("SELECT 1 FROM sqlite_master WHERE name = 'features'").fetchone():
        return []
    versions = dict(source.execute("SELECT name, version FROM features"))
    for name, version in versions.items():
        # These lack only what has a default, or starts empty.
        is_released = (name, version) in ((JOURNAL.name, 2), (SCHEDULES.name, 1))
        if not (is_released or (name in FEATURES and version == len(FEATURES[name].migrations))):
            raise StoreError(f"Another version of Stoic wrote {name} in {path}. Copy with that version.")
    return [feature for name, feature in FEATURES.items() if name in versions]


async def _make_tables(store: PostgresStore, features: list[Feature]) -> None:
    async with store:
        for feature in features:
            await tables_of(store, feature).prepare()


def _database_names(source: sqlite3.Connection, store: PostgresStore, guests: list[str]) -> set[str]:
    """Give each name that a guest's database may have, since each tenant and sender has its own."""
    names = set(guests)
    for agent, tenant, sender in source.execute("SELECT DISTINCT agent, tenant, sender FROM sessions"):
        names.update(own_name(ScopedStore(store, tenant, each), agent) for each in (None, sender))
    for guest in guests:
        name, _, whose = guest.partition("@")
        tenant, _, sender = whose.partition("/")
        names.add(own_name(ScopedStore(store, tenant or None, sender or None), name))
    return names


def _guests_files(path: Path, names: set[str]) -> dict[str, Path]:
    """A file's name has only the letters and digits of its guest's, with a hash of the whole."""
    home = Path(f"{path}.guests")
    files = set(home.glob("*.db"))
    names = names | {file.name.partition("-")[0] for file in files}
    found = {name: file for name in names if (file := home / file_name_for(name)) in files}
    for file in files.difference(found.values()):
        raise UsageError(
            f"No session says whose database {file} is. Name its guest with --guest NAME, "
            "NAME@TENANT or NAME@TENANT/SENDER."
        )
    return found


def _image(file: Path) -> bytes:
    # Through SQLite, which first undoes a write that a crash cut short.
    with closing(sqlite3.connect(file)) as db:
        return db.serialize() if db.execute("PRAGMA page_count").fetchone()[0] else b""
