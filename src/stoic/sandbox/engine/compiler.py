"""This program compiles a component to machine code: `python compiler.py COMPONENT TARGET`.

It has its own process, which can be cancelled and takes its memory with it. It imports nothing of Stoic.
"""

import atexit
import os
import sys
from functools import cache
from pathlib import Path
from typing import Any

from wasmtime import Config, Engine, WasmtimeError, _ffi
from wasmtime.component import Component

REJECTED = 3
"""This exit status blames the component."""
_GUEST_STACK = 6 * 2**20

bindings: Any = _ffi
"""wasmtime has a few settings only in these raw bindings to its C API."""


@cache
def engine() -> Engine:
    config = Config()
    # An unmetered run gets endless fuel, which saves compiling everything twice.
    config.consume_fuel = True
    config.epoch_interruption = True
    # With the default stack, a memoised Python function traps some 200 calls deep. No async stack is ever
    # made, but wasmtime crashes the process if that setting is the smaller one.
    bindings.wasmtime_config_async_stack_size_set(config.ptr(), 2 * _GUEST_STACK)
    config.max_wasm_stack = _GUEST_STACK
    return Engine(config)


atexit.register(engine.cache_clear)

if __name__ == "__main__":
    try:
        component = Component(engine(), Path(sys.argv[1]).read_bytes())
    except WasmtimeError as error:
        print(error, file=sys.stderr)
        sys.exit(REJECTED)
    with open(sys.argv[2], "wb") as target:
        target.write(component.serialize())
        target.flush()
        os.fsync(target.fileno())
