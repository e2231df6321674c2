"""Checks a table that a user wrote against the struct that it should fill."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TypeVar

import msgspec

from stoic._util.wording import unknown
from stoic.kernel.errors import UsageError

S = TypeVar("S", bound=msgspec.Struct)

SECRET_KEYS = ("api_key", "token", "password", "secret")


def fill(shape: type[S], table: Mapping[str, Any]) -> S:
    known = shape.__struct_encode_fields__
    for key in table:
        if key in SECRET_KEYS:
            fix = f"{key}_env" if f"{key}_env" in known else "api_key_env, in the model's table,"
            raise UsageError(
                f"'{key}' would put a secret in a file. Give {fix} the name of a variable instead."
            )
        if key not in known:
            raise UsageError(unknown("key", key, known))
    try:
        return msgspec.convert(table, shape)
    except msgspec.ValidationError as error:
        raise UsageError(_in_plain_words(str(error))) from None


@contextmanager
def within(place: object) -> Iterator[None]:
    """Say where a mistake is."""
    try:
        yield
    except UsageError as error:
        raise UsageError(f"{place}: {error}") from error.__cause__


def _in_plain_words(problem: str) -> str:
    problem = problem.replace(" | null", "").replace("`object`", "`table`").replace("| object", "| table")
    if missing := re.match(r"Object missing required field `(.+?)`", problem):
        return f"The key '{missing[1]}' is missing."
    what, _, where = problem.partition(" - at `$.")
    return f"'{where.removesuffix('`')}': {what}." if where else f"{what}."
