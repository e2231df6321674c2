"""The kinds of value in `stoic.toml` that need more than TOML gives.

A table is checked against a struct. A secret is the name of an environment variable, never the secret itself.
A reference, written "module:attribute", names something to import. A path starts at the file's folder.
"""

import importlib
import os
import re
import sys
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from importlib.machinery import PathFinder
from importlib.util import find_spec
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from stoic._util.folders import mark_own
from stoic._util.secrets import protect
from stoic._util.wording import describe, unknown
from stoic.kernel.errors import UsageError

S = TypeVar("S", bound=msgspec.Struct)

SECRET_KEYS = ("api_key", "token", "password", "secret")


def fill(shape: type[S], table: Mapping[str, Any]) -> S:
    """Convert a table to a struct, or raise a `UsageError` that names the wrong key."""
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
    """Put `place` before the message of any `UsageError` in the block, to say where the mistake is."""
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


def path_in(folder: Path, given: str) -> Path:
    """Give a path that is absolute, starts with ~, or else is relative to `folder`."""
    if "\0" in given:
        raise UsageError(f"{given!r:.80} is no path, since it has a null character.")
    try:
        return folder / Path(given).expanduser()
    except RuntimeError:
        raise UsageError(f"{given!r:.80} starts with the home of an unknown user.") from None


Secrets = Callable[[str], str]
"""A lookup gives the value of an environment variable."""


def check_variable(key: str, name: str) -> None:
    """Raise unless `name`, the value of `key`, could be the name of an environment variable."""
    # The value is not shown, because it is probably the secret itself.
    if not re.fullmatch(r"[A-Za-z_]\w*", name):
        raise UsageError(f"'{key}' takes the name of an environment variable, such as MY_KEY, not its value.")


def secret_from(variable: str) -> str:
    """Read a secret from the environment, and have it redacted from now on."""
    if not (value := os.environ.get(variable, "").strip()):
        raise UsageError(f"The environment variable {variable} is not set. Set it, and try again.")
    protect(value)
    return value


def placeholder(variable: str) -> str:
    """Take the place of `secret_from`, so that a table can be checked without the environment."""
    return "-"


def secret_headers(token_env: str | None, headers_env: Mapping[str, str], secret: Secrets) -> dict[str, str]:
    """Make the HTTP headers that the keys `token_env` and `headers_env` describe."""
    for variable in headers_env.values():
        check_variable("headers_env", variable)
    headers = {name: secret(variable) for name, variable in headers_env.items()}
    if token_env is not None:
        check_variable("token_env", token_env)
        if "authorization" in map(str.lower, headers):
            raise UsageError("'token_env' and 'headers_env' both set Authorization. Keep one.")
        headers["Authorization"] = f"Bearer {secret(token_env)}"
    return headers


def load(reference: str, folder: Path) -> Any:
    """Import a "module:attribute" or a "file.py:attribute". `folder` is searched first."""
    module, _, attribute = reference.rpartition(":")
    if not (module and attribute):
        raise UsageError(f'{reference!r} names nothing to import. Write it as "module:attribute".')
    if module.endswith(".py"):
        folder, module = (folder / module).resolve().parent, Path(module).stem
    if str(folder) not in sys.path:
        sys.path.insert(0, str(folder))
    found: Any = _import(module, folder)
    if file := getattr(found, "__file__", None):  # Rules and hooks are kept in such modules.
        mark_own("configuration", Path(file))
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
