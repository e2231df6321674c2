"""Who may write each session of a SQLite store."""

import os
import sqlite3
import time
from contextlib import closing, suppress
from glob import escape
from pathlib import Path
from sqlite3 import Connection

from stoic.storage.sql_store import busy


class Leases:
    """This says who may write each session.

    A lease ends when it is released, when its holder dies, or when it has not been renewed in time. To
    show that it lives, a holder keeps a lock on a file beside the database, and the system drops that lock
    with the process. Unlike a process id, this is not fooled by reused ids, zombies or containers.
    """

    def __init__(self, path: Path | None, seconds: float) -> None:
        self.held: dict[int, str] = {}
        self._path = path
        self._seconds = seconds
        self._holder = ""
        self._proof: Connection | None = None
        self._renew_at = 0.0

    def acquire(self, db: Connection, session: str) -> int:
        """Take the lease and return its epoch, or raise `SessionBusy`."""
        if holder := self.live_holder(db, session):
            process = holder.partition("-")[0]
            raise busy(session, "this process" if process == str(os.getpid()) else f"process {process}")
        cursor = db.execute(
            "REPLACE INTO leases (session, holder, expires, format) VALUES (?, ?, ?, 2)",
            (session, self._holder or self._become_holder(), time.time() + self._seconds),
        )
        assert cursor.lastrowid
        self.held[cursor.lastrowid] = session
        return cursor.lastrowid

    def release(self, db: Connection, session: str, epoch: int) -> None:
        self.forget(session, epoch)
        db.execute("DELETE FROM leases WHERE epoch = ? AND session = ?", (epoch, session))

    def forget(self, session: str, epoch: int) -> None:
        """Stop renewing the lease, which lets this process take it again."""
        if self.held.get(epoch) == session:
            self.held.pop(epoch, None)

    def live_holder(self, db: Connection, session: str) -> str | None:
        """Return the name of the process that holds the session, if it is alive and has renewed in time."""
        query = "SELECT epoch, holder, expires FROM leases WHERE session = ?"
        for epoch, holder, expires in db.execute(query, (session,)).fetchall():
            if holder == self._holder:
                alive = epoch in self.held
            else:
                alive = expires > time.time() and self._path is not None and is_locked(self._file(holder))
            return str(holder) if alive else None
        return None

    def any_held(self, db: Connection) -> str | None:
        """Return a session that a live process holds, if there is one."""
        sessions = [session for (session,) in db.execute("SELECT session FROM leases")]
        return next((session for session in sessions if self.live_holder(db, session)), None)

    def renew(self, db: Connection) -> None:
        if self.held and time.time() >= self._renew_at:
            db.execute(
                "UPDATE leases SET expires = ? WHERE epoch IN (SELECT value FROM json_each(?))",
                (time.time() + self._seconds, str(list(self.held))),
            )
            self._renew_at = time.time() + self._seconds / 3

    def retire(self) -> None:
        """Give up the lock that shows that this process is alive."""
        if self._proof:
            self._proof.close()
            with suppress(OSError):  # An unlocked file is harmless, and the next writer sweeps it.
                self._file(self._holder).unlink()
        self._holder, self._proof = "", None

    def _become_holder(self) -> str:
        holder = f"{os.getpid()}-{os.urandom(4).hex()}"
        if self._path:
            # The caller's transaction keeps other processes from sweeping a file that is not locked yet.
            for file in self._path.parent.glob(f"{escape(self._path.name)}-writer-*"):
                if not is_locked(file):
                    file.unlink(missing_ok=True)
            # SQLite's own locks work on every system, and also between two stores in one process.
            self._proof = sqlite3.connect(self._file(holder), isolation_level=None, check_same_thread=False)
            self._proof.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
        self._holder, self._renew_at = holder, time.time() + self._seconds / 3
        return holder

    def _file(self, holder: str) -> Path:
        return Path(f"{self._path}-writer-{holder}")


def is_locked(file: Path) -> bool:
    try:
        with closing(sqlite3.connect(f"{file.as_uri()}?mode=ro", timeout=0, uri=True)) as probe:
            probe.execute("PRAGMA user_version")
    except sqlite3.OperationalError:
        return file.exists()
    return False
