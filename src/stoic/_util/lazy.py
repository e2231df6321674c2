"""Lets a package offer names that cost nothing to programs that never use them."""

from collections.abc import Callable
from importlib import import_module
from typing import Any


def on_first_use(package: str, **modules: str) -> Callable[[str], Any]:
    """Make a package's `__getattr__`. Give it `Name="module"` for a name, or `name=""` for a subpackage."""

    def load(name: str) -> Any:
        if name not in modules:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        module = import_module(f"{package}.{modules[name] or name}")
        return getattr(module, name) if modules[name] else module

    return load
