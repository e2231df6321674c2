"""This module runs a guest's source as `__main__`, and reports how it ended."""

import gc
import os
import sys
import traceback
from importlib import import_module
from types import ModuleType

import wit_world  # type: ignore[import-not-found]
from componentize_py_types import Err  # type: ignore[import-not-found]

from stoic import guest

from .bridge import connect, valid
from .importer import Importer, Namespaces, compiled, standard_library

# Importing these now makes them free in every run.
_COMMON = (
    "ast base64 bisect collections contextlib copy csv dataclasses datetime decimal enum fractions functools "
    "hashlib heapq html itertools json logging math operator pathlib pprint random re statistics string "
    "struct textwrap tokenize typing unicodedata urllib.parse uuid _strptime encodings.unicode_escape"
)
_PRELUDE = "<prelude>"
_HIDDEN = (os.path.dirname(__file__), os.path.dirname(guest.__file__), _PRELUDE, "<frozen importlib")
_LONGEST_ERROR = 2**16

for _name in _COMMON.split():
    import_module(_name)
_library = standard_library()
# This is freed when the guest ends, so that there is room to report a MemoryError.
_reserve = [bytes(2**20)]
# A collection writes to every object that it visits, which would copy the shared pages.
gc.collect()
gc.freeze()


class WitWorld(wit_world.WitWorld):  # type: ignore[misc]
    def run(self, code: str, name: str, prelude: str, files: str) -> None:
        streams = connect()
        try:
            try:
                _run_as_main(code, name, prelude, files.splitlines())
            finally:
                _reserve.clear()
                for stream in streams:
                    stream.end_line()
        except SystemExit as stop:
            if stop.code not in (None, 0):
                said = f"The guest exited with status {stop.code}." if isinstance(stop.code, int) else stop
                raise Err(_shortened(str(said))) from None
        except BaseException as error:
            raise Err(_shortened(_traceback(error))) from None


def _run_as_main(code: str, name: str, prelude: str, files: list[str]) -> None:
    own = Importer(files, lambda path: compiled(wit_world.read(path), path))
    # The last finder is the one that searches sys.path.
    sys.meta_path[-1:] = [own, _library, Namespaces(files)]
    sys.path[:], sys.argv[:] = [], [name]
    main = sys.modules["__main__"] = ModuleType("__main__")
    main.__file__ = name
    if prelude:
        exec(compiled(prelude, _PRELUDE), vars(main))
    exec(compiled(code, name), vars(main))


def _traceback(error: BaseException) -> str:
    traceback.clear_frames(error.__traceback__)
    report = traceback.TracebackException.from_exception(error)
    pending = [report]
    while pending:
        each = pending.pop()
        each.stack[:] = [frame for frame in each.stack if not frame.filename.startswith(_HIDDEN)]
        pending += filter(None, [each.__cause__, each.__context__, *(each.exceptions or ())])
    return "".join(report.format()).rstrip()


def _shortened(text: str) -> str:
    half = _LONGEST_ERROR // 2
    return valid(text if len(text) <= _LONGEST_ERROR else text[:half] + text[-half:])
