"""Imports what a "module:attribute" names."""

import importlib
import sys
import traceback
from importlib.machinery import PathFinder
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from stoic._util.wording import describe, unknown
from stoic.kernel.errors import UsageError


def load(reference: str, folder: Path) -> Any:
    """Modules are looked for in `folder` first. The module may also be given as the path of its file."""
    module, _, attribute = reference.rpartition(":")
    if not (module and attribute):
        raise UsageError(f'{reference!r} names nothing to import. Write it as "module:attribute".')
    if module.endswith(".py"):
        folder, module = (folder / module).resolve().parent, Path(module).stem
    if str(folder) not in sys.path:
        sys.path.insert(0, str(folder))
    found: Any = _import(module, folder)
    for name in attribute.split("."):
        if not hasattr(found, name):
            public = (each for each in dir(found) if not each.startswith("_"))
            raise UsageError(f"{reference}: {unknown('name', name, public)}")
        found = getattr(found, name)
    return found


def is_module(name: str, folder: Path) -> bool:
    """Say whether `load` would find a top-level module of this name. Nothing is imported."""
    return bool(name in sys.modules or PathFinder.find_spec(name, [str(folder)]) or find_spec(name))


def _import(module: str, folder: Path) -> Any:
    try:
        return importlib.import_module(module)
    except Exception as error:
        if isinstance(error, ModuleNotFoundError) and f"{module}.".startswith(f"{error.name}."):
            raise UsageError(
                f"There is no module {module!r} in {folder} or among the installed ones."
            ) from None
        frames = [each for each in traceback.extract_tb(error.__traceback__) if each.name == "<module>"]
        where = f" at {frames[-1].filename}, line {frames[-1].lineno}" if frames else ""
        raise UsageError(f"Importing {module} failed{where}: {describe(error)}") from error
