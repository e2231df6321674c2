"""Reads a file of cases: JSON Lines, or TOML."""

import json
import re
import tomllib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from msgspec import Struct, ValidationError, convert
from msgspec.structs import replace

from stoic._util.wording import shorten, unknown
from stoic.harness.identity import digest
from stoic.kernel.errors import UsageError
from stoic.kernel.result import Result

_LARGEST_FILE = 20 * 2**20


class Case(Struct, frozen=True):
    goal: str
    name: str = ""
    equals: str | int | None = None
    contains: str | list[str] = []
    matches: str | None = None
    criteria: str | list[str] = []

    def faults(self, result: Result) -> list[str]:
        """List what is wrong with the answer, as far as that needs no judge."""
        text = (result.output if isinstance(result.output, str) else result.text).strip()
        faults = [f"Lacks {part!r}." for part in _listed(self.contains) if part not in text]
        if self.equals is not None and text != str(self.equals).strip():
            faults.append(f"Is not {self.equals!r}.")
        if self.matches is not None and not re.search(self.matches, text):
            faults.append(f"Does not match {self.matches!r}.")
        return [*faults, f"The answer: {shorten(text, 200)!r}"] if faults else []


def load_cases(path: Path) -> dict[str, Case]:
    """Read the cases. Each one's key depends on it alone, so editing one keeps the others' progress."""
    cases: dict[str, Case] = {}
    seen: Counter[str] = Counter()
    with _at(path):
        text = _read(path)
        for place, table in _toml(text) if path.suffix.lower() == ".toml" else _json_lines(text):
            with _at(place):
                case = _case(table)
            seen[key := digest(case)] += 1
            cases[f"{key}-{seen[key]}"] = replace(case, name=case.name.strip() or place)
        if not cases:
            raise UsageError('There are no cases. Write one a line, as in {"goal": "1 + 1?", "equals": "2"}.')
    return cases


def _read(path: Path) -> str:
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(_LARGEST_FILE + 1)
    except OSError as error:
        raise UsageError(f"It cannot be read: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise UsageError("It is not UTF-8 text. Save it as UTF-8.") from None
    if len(text) > _LARGEST_FILE:
        raise UsageError(f"It is larger than the limit of {_LARGEST_FILE >> 20} MB. Split it.")
    return text


def _json_lines(text: str) -> list[tuple[str, Any]]:
    tables = []
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            with _at(place := f"line {number}"):
                tables.append((place, _json(line)))
    return tables


def _json(line: str) -> Any:
    try:
        value = json.loads(line, object_pairs_hook=_without_repeats)
        json.dumps(value, ensure_ascii=False).encode()  # Half a surrogate pair could not be logged.
    except UsageError:
        raise
    except (ValueError, RecursionError) as error:
        why = f"{error.msg}, at column {error.colno}" if isinstance(error, json.JSONDecodeError) else error
        raise UsageError(f"It is not JSON ({why}). Write each case as one object on one line.") from None
    return value


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    for key, times in Counter(key for key, _ in pairs).items():
        if times > 1:
            raise UsageError(f"The key {key!r} is given twice. Give it once, with a list for several values.")
    return dict(pairs)


def _toml(text: str) -> list[tuple[str, Any]]:
    try:
        document = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise UsageError(f"It is not TOML: {error}.") from None
    if document.keys() != {"cases"} or not isinstance(document["cases"], list):
        raise UsageError("Start each case with [[cases]], and write nothing outside them.")
    return [(f"case {number}", table) for number, table in enumerate(document["cases"], 1)]


def _case(table: Any) -> Case:
    if not isinstance(table, dict):
        raise UsageError('A case is one object, as in {"goal": "1 + 1?", "equals": "2"}, not in a list.')
    for key in sorted(table.keys() - set(Case.__struct_fields__)):
        raise UsageError(unknown("key", key, Case.__struct_fields__))
    table = {key: value for key, value in table.items() if value is not None}  # An export's empty cells.
    if "goal" not in table:
        raise UsageError("The key 'goal' is missing.")
    try:
        case = convert(table, Case)
    except ValidationError as error:
        raise UsageError(f"{str(error).replace('$.', '')}. Write the value as text, in quotes.") from None
    for key in ("goal", "contains", "matches", "criteria"):
        # An empty check would pass anything.
        if any(not each.strip() for each in _listed(table.get(key))):
            raise UsageError(f"'{key}' has an empty text. Fill it in.")
    try:
        str(case.equals)
    except ValueError:  # TOML reads a hexadecimal number of any length.
        raise UsageError("'equals' is too long a number. Write it as text, in quotes.") from None
    try:
        re.compile(case.matches or "")
    except (re.error, ValueError, RecursionError, OverflowError) as error:
        raise UsageError(f"'matches' is not a regular expression: {error}.") from None
    return case


def _listed(value: str | list[str] | None) -> list[str]:
    return [value] if isinstance(value, str) else value or []


@contextmanager
def _at(place: object) -> Iterator[None]:
    try:
        yield
    except UsageError as error:
        raise UsageError(f"{place}: {error}") from None
