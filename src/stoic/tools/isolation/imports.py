"""The files in a writable folder that Stoic's own process would import, outside the isolation.

Python searches the folder of a program, or of its stoic.toml, first. So a new json.py there would be run in
place of the real module, which Stoic may not have imported yet.
"""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache
from importlib.machinery import PathFinder, all_suffixes
from pathlib import Path

_PACKAGE = Path(__file__).parents[2]
_SUFFIXES = tuple(all_suffixes())


def running_code() -> list[Path]:
    """Give Stoic's package, its Python, and the program that this process runs."""
    program = getattr(sys.modules.get("__main__"), "__file__", None)
    found = [sys.prefix, sys.base_prefix, *([program] if program and os.path.isfile(program) else [])]
    return [_PACKAGE, *(Path(os.path.abspath(each)) for each in found)]


class ImportPath:
    """This is the part of `sys.path` that an isolated program can write."""

    def __init__(self, is_writable: Callable[[str], bool], modules: Iterable[Path]) -> None:
        self._guarded = {(each.parent, each.stem) for each in modules}
        every = [os.path.abspath(each) for each in sys.path]
        installed = (f"{sys.prefix}/", f"{sys.base_prefix}/")
        self._folders = [Path(each) for each in every if is_writable(each) and not each.startswith(installed)]
        self._others = tuple(each for each in every if not is_writable(each) or each.startswith(installed))

    def shadows(self) -> set[Path]:
        """Find the files there that take the place of an installed or a guarded module."""
        folders = {*self._folders, *(folder for folder, _ in self._guarded)}
        return {file for folder in folders for file in self._shadows_in(folder)}

    def would_shadow(self, file: Path) -> bool:
        """Tell whether a file at this path would take the place of such a module."""
        module = file.parent if file.name.startswith("__init__.") else file
        return file.name.endswith(_SUFFIXES) and self._is_taken(module)

    def _is_taken(self, entry: Path) -> bool:
        folder, name = entry.parent, entry.name.partition(".")[0]
        return (folder, name) in self._guarded or (
            folder in self._folders and _is_installed(name, self._others)
        )

    def _shadows_in(self, folder: Path) -> Iterator[Path]:
        with suppress(OSError):
            for entry in folder.iterdir():
                files = (entry, *(entry / f"__init__{suffix}" for suffix in _SUFFIXES))
                if self._is_taken(entry) and any(
                    self.would_shadow(each) and os.path.lexists(each) for each in files
                ):
                    yield entry


@cache
def _is_installed(name: str, path: tuple[str, ...]) -> bool:
    if not name.isidentifier():
        return False
    return name in sys.stdlib_module_names or PathFinder.find_spec(name, path) is not None
