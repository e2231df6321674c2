"""Makes Python's collector run less often while many runs are under way.

A run holds some 250 objects and leaves no cycles. At Python's own threshold, a process with 500 runs spends a
quarter of its time looking through them. A program that has set thresholds of its own is left alone.
"""

import gc
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_RUNS_A_STEP = 32
_OBJECTS_A_RUN = 250
_PYTHONS_OWN = 2000 if sys.version_info >= (3, 13) else 700

_lock = threading.RLock()  # The collector can end a run that was dropped, on a thread that holds this.
_runs = 0
_threshold = _PYTHONS_OWN


@contextmanager
def counted() -> Iterator[None]:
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
