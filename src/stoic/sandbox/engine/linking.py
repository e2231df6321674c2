"""What a component may import, and the store that confines it."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from wasmtime import Store, WasiConfig, WasmtimeError
from wasmtime.component import Component, ComponentInstanceType, FuncType, Linker, ResultType, VariantType

from stoic.sandbox.engine.compiler import engine

WIT = Path(__file__).parent / "wit" / "guest.wit"
HOST = "stoic:guest/host@1.0.0"
_CLOCK = "wasi:clocks/monotonic-clock"

current = threading.local()
"""Each guest has a thread, whose `instance` takes its calls."""


@dataclass(frozen=True)
class Linked:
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


def link(component: Component) -> Linked:
    linker = Linker(engine())
    linker.add_wasip2()
    linker.allow_shadowing = True
    imports = component.type.imports(engine())
    with linker.root() as root:
        # Defined under the very name that the component asks for, which wins over any other version.
        for interface in filter(_functions_of, imports):
            with root.add_instance(interface) as instance:
                for name, (_, function) in _functions_of(interface).items():
                    instance.add_func(name, function)
        root.add_func("read", _forward("read"))
    return Linked(component, linker)


def new_store(memory_mb: int, fuel: int) -> Store:
    store = Store(engine())
    # It grants nothing. Without one, the first WASI call aborts the process.
    store.set_wasi(WasiConfig())
    store.set_fuel(fuel)
    store.set_epoch_deadline(1)
    # The size is that of each memory, so there may be only one.
    store.set_limits(memory_size=memory_mb << 20, memories=1, table_elements=100_000, tables=8, instances=200)
    return store


def misfit(linked: Linked) -> str | None:
    """Why a component cannot be a guest. wasmtime checks no types of functions that Python defines."""
    kind = linked.component.type
    run = kind.exports(engine()).get("run")
    if run is None or _spelled(run.ty) != "() -> result<_, string>":
        return "it must export `run: func() -> result<_, string>`."
    for interface, extern in kind.imports(engine()).items():
        if not isinstance(extern.ty, ComponentInstanceType) or not (
            interface == HOST or interface.startswith("wasi:")
        ):
            return f"it imports {interface!r}, and the host has only {HOST} and WASI 0.2."
        ours = _functions_of(interface)
        for name, function in extern.ty.exports(engine()).items():
            if name in ours and _spelled(function.ty) != ours[name][0]:
                return f"its `{name}` is {_spelled(function.ty)}, and should be {ours[name][0]}."
    # Imports are resolved first. With no room for an instance, none of the guest's code then runs.
    with new_store(0, 0) as store:
        store.set_limits(instances=0)
        try:
            linked.linker.instantiate(store, linked.component)
        except WasmtimeError as error:
            if "resource limit exceeded" not in str(error):
                return " ".join(str(error).split())[:1000] + "."
    return None


def _spelled(kind: object) -> str:
    match kind:
        case None:
            return "_"
        case FuncType():
            return f"({', '.join(_spelled(each) for _, each in kind.params)}) -> {_spelled(kind.result)}"
        case ResultType():
            return f"result<{_spelled(kind.ok)}, {_spelled(kind.err)}>"
        case VariantType():
            return " | ".join(f"{name}({_spelled(each)})" for name, each in kind.cases)
    return type(kind).__name__.lower()
