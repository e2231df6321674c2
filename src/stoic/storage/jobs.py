"""What a SQLite connection's thread is asked to do, and how several writes become one transaction."""

import asyncio
import sqlite3
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from stoic.storage.appends import Append, add_together


@dataclass(slots=True)
class Job:
    work: Callable[[sqlite3.Connection], Any]
    writes: bool
    future: asyncio.Future[Any]
    value: Any = None
    error: Exception | None = None


def query(db: sqlite3.Connection, jobs: list[Job]) -> None:
    for job in jobs:
        job.value = job.work(db)


def commit(db: sqlite3.Connection, jobs: list[Job]) -> None:
    """A job that fails leaves nothing and spares the others, unless the disk is at fault."""
    db.execute("BEGIN IMMEDIATE")
    with db:
        if len(jobs) == 1:
            return query(db, jobs)
        for job in _after_merging(db, jobs):
            job.value, job.error = _or_undone(db, job.work)
    return None


def deliver(jobs: list[Job]) -> None:
    for job in jobs:
        if job.future.cancelled():
            continue
        if job.error:
            job.future.set_exception(job.error)
        else:
            job.future.set_result(job.value)


def _after_merging(db: sqlite3.Connection, jobs: list[Job]) -> list[Job]:
    """Do the small appends in one statement, and give the jobs that are left.

    Each statement has to win Python's lock back from the event loop, which takes longer than its work.
    """
    appends = [job.work for job in jobs if isinstance(job.work, Append)]
    if len({each.session for each in appends}) < len(appends):
        return jobs  # A session's own must keep their order.
    small = [each for each in appends if each.is_small]
    if len(small) < 2 or _or_undone(db, lambda db: add_together(db, small))[1]:
        return jobs  # Done one by one, each learns its own fate.
    done = set(small)
    return [job for job in jobs if job.work not in done]


def _or_undone(
    db: sqlite3.Connection, work: Callable[[sqlite3.Connection], Any]
) -> tuple[Any, Exception | None]:
    value, failure = None, None
    db.execute("SAVEPOINT job")
    try:
        value = work(db)
    except (sqlite3.OperationalError, OSError):
        raise  # A fault of the disk is everyone's, and may have ended the transaction.
    except Exception as error:
        failure = error
        db.execute("ROLLBACK TO job")
    db.execute("RELEASE job")
    return value, failure
