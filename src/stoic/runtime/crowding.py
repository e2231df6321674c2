"""What keeps many runs at once cheap."""

import asyncio
import gc
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from weakref import WeakValueDictionary

_LET_IN_AT_ONCE = 100
_RUNS_A_STEP = 32
_OBJECTS_A_RUN = 250
_PYTHONS_OWN = 2000 if sys.version_info >= (3, 13) else 700

_lock = threading.RLock()  # The collector can end a run that was dropped, on a thread that holds this.
_runs = 0
_threshold = _PYTHONS_OWN
_doors: WeakValueDictionary[tuple[int, int], asyncio.Semaphore] = WeakValueDictionary()


def door_to(store: object) -> asyncio.Semaphore:
    """Lets a burst of runs in by groups. Else they move in step, and all wait for the model at once."""
    key = id(asyncio.get_running_loop()), id(store)
    return _doors.setdefault(key, asyncio.Semaphore(_LET_IN_AT_ONCE))


@contextmanager
def counted() -> Iterator[None]:
    """Makes Python's collector run less often, unless the program has set thresholds of its own.

    A run leaves no cycles, but at Python's threshold 500 runs spend a quarter of their time being searched.
    """
    _count(1)
    try:
        yield
    finally:
        _count(-1)


def _count(change: int) -> None:
    global _runs, _threshold
    with _lock:
        _runs += change
        wanted = _PYTHONS_OWN + (_runs - _runs % _RUNS_A_STEP) * _OBJECTS_A_RUN
        if wanted != _threshold and gc.get_threshold()[0] == _threshold:
            gc.set_threshold(_threshold := wanted)
