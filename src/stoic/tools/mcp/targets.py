"""A target is where a server is: a program to start, or a URL. ACP's agents are such programs too.

Making a target protects the secrets that it holds.
"""

import logging
import os
import re
import shutil
import sys
from collections import deque
from collections.abc import AsyncIterator, Collection, Iterable, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar
from urllib.parse import urlsplit

from stoic._util.secrets import (
    is_secret,
    is_secret_name,
    protect,
    protect_headers,
    protect_if_secret,
    protect_urls,
    redact,
)
from stoic.kernel.errors import StoicError, UsageError
from stoic.tools.mcp.auth import ClientCredentials, OAuth

if TYPE_CHECKING:
    from stoic.tools import Endpoint, Isolation
    from stoic.tools.isolation.policy import Confinement

StrPath = str | os.PathLike[str]

_SECRET_OPTION = re.compile(r"--(?!no-)[\w-]*(key|token|secret|password)", re.IGNORECASE)
_LAUNCHER = re.compile(r"python[\d.]*|node|npx|uvx?|pipx|bunx?|deno|docker|run|env")

HOW_TO_INSTALL = "Install it, or give its path, apart from any arguments."

# It needs process groups. On Windows the MCP SDK puts a server in a job object instead.
_KEEPER = (
    [sys.executable, "-I", "-S", str(Path(__file__).with_name("keeper.py"))] if os.name == "posix" else []
)


@dataclass(frozen=True, repr=False)
class Program:
    """This is a server that Stoic starts."""

    command: list[str]
    env: dict[str, str]
    cwd: Path
    confinement: "Confinement | None" = None

    @property
    def name(self) -> str:
        """This is the first word that is no launcher, option or variable, whose value may be a secret."""
        words = [
            word for word in self.command if not (word.startswith("-") or "=" in word or is_secret(word))
        ]
        stems = [Path(word).stem for word in words]
        name = next((stem for stem in stems if not _LAUNCHER.fullmatch(stem)), "")
        return name.partition("@")[0]


@dataclass(frozen=True, repr=False)
class ServerUrl:
    """This is a server at a URL."""

    url: str
    headers: dict[str, str]
    auth: OAuth | ClientCredentials | None = None
    """This is None if the URL or the headers hold the credentials."""
    label: str = ""
    """The user gave it this name."""

    @property
    def name(self) -> str:
        host = urlsplit(self.url).hostname or ""
        return host if host[:1].isalpha() else ""


Target = TypeVar("Target", bound=Program | ServerUrl)


def as_target(
    given: str | Sequence[StrPath], headers: Mapping[str, str], env: Mapping[str, str], cwd: StrPath | None
) -> Program | ServerUrl:
    """Check a user's description of a server, and protect the secrets in it."""
    if isinstance(given, str):
        if env or cwd is not None:
            raise UsageError("env and cwd are for a server that Stoic starts. One at a URL takes headers.")
        return _address(given.strip(), _texts("headers", headers))
    if headers:
        raise UsageError("headers are for a server at a URL. One that Stoic starts takes env.")
    is_command = isinstance(given, Sequence) and all(isinstance(word, str | os.PathLike) for word in given)
    if not (is_command and given and given[0]):
        raise UsageError('An MCP server is a URL, or a command as a list of strings: ["server", "--stdio"].')
    variables = _texts("env", env)
    for name, value in variables.items():
        protect_if_secret(name, value)
    command = [os.fspath(word) for word in given]
    _protect_words(command)
    return Program(command, variables, Path(cwd or "").expanduser().absolute())


def with_auth(target: Program | ServerUrl, auth: object, label: str) -> Program | ServerUrl:
    """Have a server at a URL use OAuth, unless it has credentials of another kind."""
    if not isinstance(auth, OAuth | ClientCredentials | None):
        raise UsageError(f"auth takes OAuth(...) or ClientCredentials(...), not a {type(auth).__name__}.")
    if isinstance(target, Program):
        if auth:
            raise UsageError("OAuth is for a server at a URL. One that Stoic starts takes env.")
        return target
    is_authorized = "@" in urlsplit(target.url).netloc or "authorization" in map(str.lower, target.headers)
    if auth and is_authorized:
        raise UsageError("OAuth sets the Authorization header, so give no token or password beside it.")
    has_key = is_authorized or any(map(is_secret_name, target.headers))
    return replace(target, auth=auth or (None if has_key else OAuth()), label=label)


def with_isolation(
    target: Target, isolate: "bool | Isolation", network: "Iterable[str | Endpoint]"
) -> Target:
    """Have a program run isolated if that is asked for, or raise `UsageError` if it cannot be."""
    if isolate is False and not network:
        return target
    if not isinstance(target, Program):
        raise UsageError("isolate and network are for a server that Stoic starts, not for one at a URL.")
    from stoic.tools.isolation.policy import confinement_of

    return replace(target, confinement=confinement_of(isolate, network))


def _protect_words(command: list[str]) -> None:
    """Go only by an option's name or a URL's form, since a package's name can look like a secret."""
    for before, word in pairwise(command):
        name, _, value = word.partition("=")
        if is_secret_name(name):
            protect(value)
        if _SECRET_OPTION.fullmatch(before) and not word.startswith("-"):
            protect(word)
        protect_urls(word)


def _address(url: str, headers: dict[str, str]) -> ServerUrl:
    try:
        parts = urlsplit(url)
        is_url = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_url = False
    if not is_url:
        raise UsageError(
            'An MCP server is a URL that starts with http:// or https://, or a command as a list: ["server", '
            '"--stdio"].'
        )
    protect_urls(url)
    headers = {name: value.strip() for name, value in headers.items()}
    for name, value in headers.items():
        if not (re.fullmatch(r"[!-9;-~]+", name) and value.isascii() and value.isprintable()):
            raise UsageError(f"The header {name!r} has a character that a header cannot hold.")
    protect_headers(headers)
    return ServerUrl(url, headers)


def _texts(option: str, given: Mapping[str, str]) -> dict[str, str]:
    if not isinstance(given, Mapping):
        raise UsageError(f"{option} takes a mapping of names to strings.")
    for name, value in given.items():
        if not (isinstance(name, str) and isinstance(value, str)):
            raise UsageError(f"{name!r} in {option} must be a string, not {type(value).__name__}.")
    return dict(given)


@asynccontextmanager
async def launching(
    program: Program,
    last_words: "LastWords",
    install: str = HOW_TO_INSTALL,
    lent_ports: Collection[int] | None = None,
) -> AsyncIterator[tuple[list[str], dict[str, str]]]:
    """Give the command and the variables that run the program, or raise if it is not installed.

    It runs isolated or else under a keeper, so that either way it ends with Stoic.
    """
    if not program.cwd.is_dir():
        raise StoicError(f"Its folder {program.cwd} does not exist.")
    name = os.path.expanduser(program.command[0])
    path = str(program.cwd / name) if os.path.dirname(name) else name
    if not (found := shutil.which(path, path=program.env.get("PATH"))):
        raise StoicError(f"There is no program {name!r}. {install}")
    argv = [os.path.abspath(found), *program.command[1:]]
    if not program.confinement:
        yield [*_KEEPER, *argv], program.env
        return
    from stoic.tools.isolation.programs import isolated_program

    notes: list[str] = []
    try:
        async with isolated_program(argv, program.confinement, program.cwd, program.env, lent_ports) as run:
            notes = run.notes
            yield run.command, run.env
    finally:
        for note in notes:
            last_words.add(f"{note}\n")


class LastWords:
    """This logs a program's standard error, and keeps the end of it for error messages."""

    def __init__(self, name: str, logger: str) -> None:
        self._name, self._logger = name, logging.getLogger(logger)
        self._lines: deque[str] = deque(maxlen=8)

    def add(self, line: str) -> None:
        self._lines.append(line)
        self._logger.debug("%s: %s", self._name, redact(line.rstrip()))

    def clear(self) -> None:
        self._lines.clear()

    def after(self, problem: str) -> str:
        """Return the problem, followed by the program's last output if there was any."""
        words = "".join(self._lines).strip()
        return f"{problem} Its last output:\n{redact(words)[-1500:]}" if words else problem
