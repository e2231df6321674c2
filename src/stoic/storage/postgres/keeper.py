"""A thread with a connection of its own, which renews leases and passes on news, however busy the loop."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

import psycopg

from stoic.kernel.errors import StoreError
from stoic.storage.doorbell import Doorbell
from stoic.storage.postgres.dialect import Connection, number_of
from stoic.storage.postgres.pool import Pool
from stoic.storage.postgres.schema import EVENTS, LETTERS, RECEIPT_SECONDS

if TYPE_CHECKING:
    import asyncio

_TICK_SECONDS = 0.05
_RECONNECT_SECONDS = 0.25
_IDLE_SECONDS = 5
_SESSIONS_A_NOTICE = 300
_RENEW = "UPDATE leases SET expires = now() + %s * INTERVAL '1 s' WHERE epoch = ANY(%s::BIGINT[])"
# A little at a time, since renewals wait for it.
_SWEEP = f"""DELETE FROM receipts WHERE id = ANY(ARRAY(
    SELECT id FROM receipts WHERE at < now() - INTERVAL '{RECEIPT_SECONDS} s'
    ORDER BY at LIMIT 5000 FOR UPDATE SKIP LOCKED
))"""


class Keeper:
    """The thread starts when there is work and ends when it has been idle, so closing is optional."""

    def __init__(self, pool: Pool, lease_seconds: float) -> None:
        self.held: dict[int, str] = {}
        self._pool, self._lease_seconds = pool, lease_seconds
        self._bells = {LETTERS: Doorbell(), EVENTS: Doorbell()}
        self._grown: set[str] = set()
        self._lock = threading.Lock()
        self._thread: threading.Thread | None = None
        self._idle_at = 0.0

    def hold(self, session: str, epoch: int) -> None:
        self.held[epoch] = session
        self._start()

    def forget(self, session: str, epoch: int) -> None:
        if self.held.get(epoch) == session:
            self.held.pop(epoch, None)

    @contextmanager
    def listen(self, channel: str, session: str) -> Iterator["asyncio.Event"]:
        with self._bells[channel].listen(str(number_of(session))) as bell:
            self._start()
            yield bell

    def announce(self, session: str) -> None:
        """Say that its log has grown. Not in the append, since commits that notify go one at a time."""
        number = str(number_of(session))
        self._bells[EVENTS].ring({number})
        with self._lock:
            self._grown.add(number)

    def close_soon(self) -> None:
        """Have the thread end once it has no work. This takes no lock, since the collector may call it."""
        self._idle_at = 0

    def close(self) -> None:
        self.close_soon()
        if (thread := self._thread) and not self._is_needed:
            thread.join(1)

    @property
    def _is_needed(self) -> bool:
        return bool(self.held or any(bell.listeners for bell in self._bells.values()))

    def _start(self) -> None:
        with self._lock:
            self._idle_at = time.monotonic() + _IDLE_SECONDS
            if self._thread is None:
                self._thread = threading.Thread(target=self._serve, name="stoic-postgres-keeper", daemon=True)
                self._thread.start()

    def _serve(self) -> None:
        while True:
            # The next append or read reports a lasting fault to someone who can act on it.
            with suppress(psycopg.Error, StoreError), self._pool.connect() as connection:
                self._keep(connection)
            with self._lock:
                if not self._has_work():
                    self._thread = None
                    return
            time.sleep(_RECONNECT_SECONDS)

    def _has_work(self) -> bool:
        return self._is_needed or time.monotonic() < self._idle_at

    def _keep(self, connection: Connection) -> None:
        # A crash of the server may lose a renewal, which the grace after its start makes up for.
        connection.execute("SET synchronous_commit = off")
        deaf, renew_at = set(self._bells), 0.0
        while self._has_work() or self._grown:
            if time.monotonic() >= renew_at:
                renew_at = time.monotonic() + self._lease_seconds / 5
                if epochs := list(self.held):
                    connection.execute(_RENEW, (self._lease_seconds, epochs))
                connection.execute(_SWEEP)
            for channel in [each for each in deaf if self._bells[each].listeners]:
                connection.execute(f"LISTEN {channel}")
                deaf.remove(channel)
                # They may have missed something before this connection listened.
                self._bells[channel].ring(set(self._bells[channel].listeners.copy()))
            with self._lock:
                grown, self._grown = list(self._grown), set()
            for start in range(0, len(grown), _SESSIONS_A_NOTICE):
                payload = " ".join(grown[start : start + _SESSIONS_A_NOTICE])
                connection.execute("SELECT pg_notify(%s, %s)", (EVENTS, payload))
            for notice in connection.notifies(timeout=_TICK_SECONDS):
                self._bells[notice.channel].ring(set(notice.payload.split()))
