"""Lets a package offer names that cost nothing to programs that never use them."""

from collections.abc import Callable
from importlib import import_module
from typing import Any


def on_first_use(package: str, **modules: str) -> Callable[[str], Any]:
    """A package's `__getattr__`. It is given each name with its module, or a subpackage with no module."""

    def load(name: str) -> Any:
        if name not in modules:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        module = import_module(f"{package}.{modules[name] or name}")
        return getattr(module, name) if modules[name] else module

    return load
