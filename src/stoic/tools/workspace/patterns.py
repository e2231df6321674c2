"""Matches paths against the lines of a .gitignore.

pathspec turns each line into a regular expression. A model can write such a file, so the expressions run on
pydantic's engine, which takes linear time, where `re` could hold the interpreter for hours.
"""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import NamedTuple

from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern
from pydantic_core import SchemaError, SchemaValidator, core_schema

from stoic.kernel.messages import encodable

# This ends both a pattern and a path. Without it, pathspec also matches all that is inside a folder, and so
# `!docs/` would bring back the `*.log` in it.
_END = "\0"


class Pattern(NamedTuple):
    matches: Callable[[str], bool]
    is_negation: bool
    is_for_folders: bool


@lru_cache(maxsize=2048)
def pattern_of(line: str) -> Pattern | None:
    """Read one line. Give None for a comment, and for what git takes to match nothing."""
    if _END in line or not (found := re.match(r"(!?)((?:\\.|[^\\])*?) *$", line[:4096])):
        return None
    glob = found[2].removesuffix("/")
    if not glob.strip("/"):
        return None
    try:
        whole = found[1] + re.sub(r"(^|/)\*\*+$", r"\1**/*", glob) + _END
        expression, is_positive = GitIgnoreSpecPattern.pattern_to_regex(encodable(whole))
        if not isinstance(expression, str):
            return None
        validator = SchemaValidator(core_schema.str_schema(pattern=expression, regex_engine="rust-regex"))
    except (ValueError, SchemaError):
        return None
    return Pattern(validator.isinstance_python, not is_positive, found[2].endswith("/"))


class Patterns:
    """These are the lines of one file, of which the last that matches decides."""

    def __init__(self, lines: Iterable[str]) -> None:
        self._last_first = [each for line in lines if (each := pattern_of(line))][::-1]

    def __bool__(self) -> bool:
        return bool(self._last_first)

    def excludes(self, path: str, *, is_folder: bool) -> bool | None:
        """Judge a relative path, but not the folders above it. Give None if no line matches."""
        text = encodable(path) + _END
        for each in self._last_first:
            if (is_folder or not each.is_for_folders) and each.matches(text):
                return not each.is_negation
        return None
