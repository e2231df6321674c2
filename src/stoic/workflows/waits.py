"""Finds what is due among a workflow's open waits, at a cost that does not grow with their number."""

import heapq
from collections.abc import Iterable
from itertools import count

from stoic.kernel.inbox import Signal
from stoic.workflows.replay import Wait


class Timetable:
    """Keys, each with a time. Of two with the same time, the one that was added first is due first."""

    def __init__(self) -> None:
        self._times: dict[str, int] = {}
        self._heap: list[tuple[int, int, str]] = []
        self._order = count()

    def add(self, key: str, at: int) -> None:
        """Give the key this time, in place of any other. With 0 it is never due."""
        self._times[key] = at
        if at:
            heapq.heappush(self._heap, (at, next(self._order), key))

    def discard(self, key: str) -> None:
        self._times.pop(key, None)

    def next_time(self) -> int:
        """Give the earliest time, or 0 if there is none."""
        while self._heap:
            at, _, key = self._heap[0]
            if self._times.get(key) == at:
                return at
            heapq.heappop(self._heap)
        return 0

    def take_due(self, now: int) -> str | None:
        """Remove and give the earliest key, if its time has come."""
        if not 0 < self.next_time() <= now:
            return None
        *_, key = heapq.heappop(self._heap)
        self.discard(key)
        return key


class Waits:
    """The sleeps, and the waits for signals, that have started and not ended."""

    def __init__(self) -> None:
        self._all: dict[str, Wait] = {}
        self._by_kind: dict[str, dict[str, Wait]] = {}
        self._timetable = Timetable()

    def __len__(self) -> int:
        return len(self._all)

    @property
    def kinds(self) -> list[str]:
        """List the kinds of signal that are waited for."""
        return [kind for kind, waits in self._by_kind.items() if waits]

    def add(self, wait: Wait) -> None:
        self._all[wait.key] = wait
        self._timetable.add(wait.key, wait.until)
        if wait.signal:
            self._by_kind.setdefault(wait.signal, {})[wait.key] = wait

    def discard(self, key: str) -> None:
        self._timetable.discard(key)
        if (wait := self._all.pop(key, None)) and wait.signal:
            del self._by_kind[wait.signal][key]

    def next_time(self) -> int:
        """Give the time of the first timer, or 0 if there is none."""
        return self._timetable.next_time()

    def take_ended(self, signals: Iterable[Signal], now: int) -> tuple[str, Signal | None] | None:
        """Remove one wait that a signal ends, or else one whose time has come. Give its key and signal."""
        for signal in signals:
            for wait in self._by_kind.get(signal.kind, {}).values():
                if wait.accepts(signal):
                    self.discard(wait.key)
                    return wait.key, signal
        if key := self._timetable.take_due(now):
            self.discard(key)
            return key, None
        return None
