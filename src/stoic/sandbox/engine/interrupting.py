"""Stops one spinning guest and leaves the others running.

An engine has one epoch for all its stores. While guests run, a thread advances it, and at each tick every
store asks whether its own guest is over. wasmtime offers that question only in its private bindings.
"""

import ctypes
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from wasmtime import Store, _ffi

from stoic.sandbox.engine.compiler import engine
from stoic.sandbox.engine.linking import current

_TICK = 0.02
_bindings: Any = _ffi
_, _Callback, _, _Finalizer = _bindings.dll.wasmtime_store_epoch_deadline_callback.argtypes

_lock = threading.Lock()
_guests = 0
_is_ticking = False


def _ask(context: Any, data: Any, ticks: Any, kind: Any) -> int | None:
    if current.instance.is_over():
        return ctypes.cast(_bindings.wasmtime_error_new(b"interrupt"), ctypes.c_void_p).value
    ticks[0] = 1
    return 0


_on_tick = _Callback(_ask)


@contextmanager
def interruptible(store: Store) -> Iterator[None]:
    global _guests, _is_ticking
    _bindings.wasmtime_store_epoch_deadline_callback(store.ptr(), _on_tick, None, _Finalizer(0))
    with _lock:
        if not _is_ticking:
            threading.Thread(target=_tick, name="stoic-sandbox-clock").start()
            _is_ticking = True
        _guests += 1
    try:
        yield
    finally:
        with _lock:
            _guests -= 1


def _tick() -> None:
    global _is_ticking
    while True:
        time.sleep(_TICK)
        engine().increment_epoch()
        with _lock:
            if not _guests:
                _is_ticking = False
                return
