"""This module says what a component may import, and makes the store that confines and interrupts it."""

import ctypes
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from wasmtime import Store, WasiConfig, WasmtimeError
from wasmtime.component import Component, ComponentInstanceType, FuncType, Linker, ResultType, VariantType

from stoic.sandbox.engine.compiler import bindings, engine

WIT = Path(__file__).parent / "wit" / "guest.wit"
HOST = "stoic:guest/host@1.0.0"
_CLOCK = "wasi:clocks/monotonic-clock"
_TICK_SECONDS = 0.02

current = threading.local()
"""Each guest has a thread, whose `instance` takes its calls."""


@dataclass(frozen=True)
class LinkedComponent:
    component: Component
    linker: Linker


def _forward(method: str) -> Callable[..., Any]:
    def function(context: Any, *arguments: Any) -> Any:
        try:
            return getattr(current.instance, method)(context, *arguments)
        except Exception as error:
            # wasmtime keeps any other exception in a global, from which another guest's thread may take it.
            raise WasmtimeError(repr(error)) from None

    return function


def _refuse_to_wait(context: Any, when: int) -> None:
    raise WasmtimeError("A guest cannot wait on a WASI clock. Use time.sleep, or the host's sleep.")


_FUNCTIONS: dict[str, dict[str, tuple[str, Callable[..., Any]]]] = {
    HOST: {
        "call": ("(string, string) -> ok(string) | unavailable(string) | failed(string)", _forward("call")),
        "log": ("(string) -> _", _forward("log")),
        "fuel-remaining": ("() -> u64", _forward("fuel_remaining")),
        "sleep": ("(u64) -> _", _forward("sleep")),
    },
    # Nothing can interrupt a wait on wasmtime's own clock, so it would outlast the deadline.
    _CLOCK: {
        "now": ("() -> u64", lambda context: time.monotonic_ns()),
        "resolution": ("() -> u64", lambda context: 1000),
        "subscribe-duration": ("(u64) -> owntype", _refuse_to_wait),
        "subscribe-instant": ("(u64) -> owntype", _refuse_to_wait),
    },
}


def _functions_of(interface: str) -> dict[str, tuple[str, Callable[..., Any]]]:
    return _FUNCTIONS.get(_CLOCK if interface.partition("@")[0] == _CLOCK else interface, {})


def link(component: Component) -> LinkedComponent:
    """Give the component WASI, with nothing granted, and the host's functions."""
    linker = Linker(engine())
    linker.add_wasip2()
    linker.allow_shadowing = True
    imports = component.type.imports(engine())
    with linker.root() as root:
        # Each is defined under the very name that the component asks for, which wins over any other version.
        for interface in filter(_functions_of, imports):
            with root.add_instance(interface) as instance:
                for name, (_, function) in _functions_of(interface).items():
                    instance.add_func(name, function)
        root.add_func("read", _forward("read"))
    return LinkedComponent(component, linker)


def new_store(memory_mb: int, fuel: int) -> Store:
    store = Store(engine())
    # It grants nothing. Without one, the first WASI call aborts the process.
    store.set_wasi(WasiConfig())
    store.set_fuel(fuel)
    store.set_epoch_deadline(1)
    # The size is that of each memory, so there may be only one.
    store.set_limits(memory_size=memory_mb << 20, memories=1, table_elements=100_000, tables=8, instances=200)
    return store


# An engine has one epoch for all its stores. While guests run, a thread advances it, and at each tick every
# store asks whether its own guest is over. That stops one spinning guest and leaves the others running.
_, _Callback, _, _Finalizer = bindings.dll.wasmtime_store_epoch_deadline_callback.argtypes
_lock = threading.Lock()
_guests = 0
_is_ticking = False


def _stop_if_over(context: Any, data: Any, ticks: Any, kind: Any) -> int | None:
    if current.instance.is_over():
        return ctypes.cast(bindings.wasmtime_error_new(b"interrupt"), ctypes.c_void_p).value
    ticks[0] = 1
    return 0


_on_tick = _Callback(_stop_if_over)


@contextmanager
def interruptible(store: Store) -> Iterator[None]:
    """Make the store's guest trap soon after its instance is over."""
    global _guests, _is_ticking
    bindings.wasmtime_store_epoch_deadline_callback(store.ptr(), _on_tick, None, _Finalizer(0))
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
        time.sleep(_TICK_SECONDS)
        engine().increment_epoch()
        with _lock:
            if not _guests:
                _is_ticking = False
                return


def interface_mismatch(linked: LinkedComponent) -> str | None:
    """Say why a component cannot be a guest, if so. wasmtime does not check functions defined in Python."""
    kind = linked.component.type
    run = kind.exports(engine()).get("run")
    if run is None or _signature(run.ty) != "() -> result<_, string>":
        return "it must export `run: func() -> result<_, string>`."
    for interface, extern in kind.imports(engine()).items():
        if not isinstance(extern.ty, ComponentInstanceType) or not (
            interface == HOST or interface.startswith("wasi:")
        ):
            return f"it imports {interface!r}, and the host has only {HOST} and WASI 0.2."
        ours = _functions_of(interface)
        for name, function in extern.ty.exports(engine()).items():
            if name in ours and _signature(function.ty) != ours[name][0]:
                return f"its `{name}` is {_signature(function.ty)}, and should be {ours[name][0]}."
    # Imports are resolved first. With no room for an instance, none of the guest's code then runs.
    with new_store(0, 0) as store:
        store.set_limits(instances=0)
        try:
            linked.linker.instantiate(store, linked.component)
        except WasmtimeError as error:
            if "resource limit exceeded" not in str(error):
                return " ".join(str(error).split())[:1000] + "."
    return None


def _signature(kind: object) -> str:
    match kind:
        case None:
            return "_"
        case FuncType():
            return f"({', '.join(_signature(each) for _, each in kind.params)}) -> {_signature(kind.result)}"
        case ResultType():
            return f"result<{_signature(kind.ok)}, {_signature(kind.err)}>"
        case VariantType():
            return " | ".join(f"{name}({_signature(each)})" for name, each in kind.cases)
    return type(kind).__name__.lower()
