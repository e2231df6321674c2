"""With no file system, the standard library is imported from memory and a guest's folder from the host."""

import linecache
import marshal
import zlib
from collections.abc import Callable, Collection
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import CodeType, ModuleType

_LIBRARY = Path("/python")
_LEFT_OUT = {"ensurepip", "idlelib", "pydoc_data", "test", "tkinter", "turtledemo", "venv"}


class Importer:
    def __init__(self, paths: Collection[str], code_of: Callable[[str], CodeType]) -> None:
        self._paths = set(paths)
        self._code_of = code_of

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        stem = name.replace(".", "/")
        for file, is_package in (f"{stem}/__init__.py", True), (f"{stem}.py", False):
            if file in self._paths:
                spec = ModuleSpec(name, self, origin=file, is_package=is_package)  # type: ignore[arg-type]
                spec.has_location = True
                return spec
        return None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        exec(self._code_of(str(module.__file__)), vars(module))


class Namespaces:
    """This finds folders with no `__init__.py`. It goes last, since any real module of that name wins."""

    def __init__(self, paths: Collection[str]) -> None:
        self._paths = paths

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        folder = name.replace(".", "/") + "/"
        found = any(each.startswith(folder) for each in self._paths)
        return ModuleSpec(name, None, is_package=True) if found else None


def compiled(source: str, name: str) -> CodeType:
    """Compile the source, and keep its lines for tracebacks."""
    lines = source.replace("\r\n", "\n").split("\n")
    linecache.cache[name] = (len(source), None, [f"{line}\n" for line in lines], name)
    return compile(source, name, "exec", dont_inherit=True)


def standard_library() -> Importer:
    """Pack the standard library into memory, since its files are there only at build time."""
    packed = {}
    for file in _LIBRARY.rglob("*.py"):
        path = file.relative_to(_LIBRARY)
        if path.parts[0] not in _LEFT_OUT:
            code = compile(file.read_bytes(), str(file), "exec", dont_inherit=True)
            packed[str(path)] = zlib.compress(marshal.dumps(code))
    return Importer(packed, lambda path: marshal.loads(zlib.decompress(packed[path])))
