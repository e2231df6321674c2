"""What an isolated program may reach and use, as the user describes it."""

import os
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from stoic._util.wording import shorten, unknown
from stoic.kernel.errors import UsageError
from stoic.tools.isolation.system import find_bubblewrap
from stoic.tools.web.allowlist import Allowlist, Endpoint, is_address

Paths = Sequence[str | os.PathLike[str]]


@dataclass(frozen=True, kw_only=True)
class Isolation:
    """Give this as `isolate=` in place of True, to list more folders or to change the bounds.

    Workspace("./repo", isolate=Isolation(read=["~/.venvs/repo"], memory_mb=1024))
    """

    read: Paths = ()
    """These can be read. A virtual environment brings its Python along, and goes first on PATH."""
    write: Paths = ()
    """These can be written too."""
    env: Mapping[str, str] = field(default_factory=dict, repr=False)
    """These variables are set. Of Stoic's own, only such as PATH and LANG are passed on."""
    memory_mb: int = 4096
    """A command's processes and temporary files together may take this much."""
    processes: int = 512
    """A command may have this many processes and threads at once."""
    unix_sockets: bool = False
    """If so, a command can use Unix sockets, which includes any of the host's in a folder that it sees."""

    def __post_init__(self) -> None:
        for name in ("read", "write"):
            paths = getattr(self, name)
            if not isinstance(paths, list | tuple) or not all(map(_is_path, paths)):
                raise UsageError(f"{name} takes a list of paths, such as ['~/.pyenv'], not {paths!r:.80}.")
        for name, least in (("memory_mb", 16), ("processes", 1)):
            if type(value := getattr(self, name)) is not int or not least <= value < 2**31:
                raise UsageError(f"{name} must be a whole number, {least} or more, not {value!r:.80}.")
        if not isinstance(self.env, Mapping) or not all(map(_is_variable, self.env.items())):
            raise UsageError("env maps the names of variables to text, as in {'CI': 'true'}.")
        if not isinstance(self.unix_sockets, bool):
            raise UsageError(f"unix_sockets is True or False, not {self.unix_sockets!r:.80}.")


@dataclass(frozen=True)
class Confinement:
    """A confinement is an `Isolation` whose paths have been found, with the hosts that it may reach."""

    isolation: Isolation
    hosts: Allowlist
    write: tuple[Path, ...] = ()
    """These are real paths, as are those of `read`."""
    read: tuple[Path, ...] = ()
    links: tuple[tuple[Path, Path], ...] = ()
    """A path that was listed through a link is paired with its real path, so that both names work."""
    programs: tuple[Path, ...] = ()
    """These folders go first on PATH."""

    def reading(self, *paths: str | os.PathLike[str]) -> "Confinement":
        """Give a copy that can also read these."""
        named = [_existing(each) for each in paths]
        environments = [each for each in named if (each / "pyvenv.cfg").is_file()]
        named += [python for each in environments for python in _python_of(each)]
        return replace(
            self,
            read=(*self.read, *(each.resolve() for each in named)),
            links=(*self.links, *_links(named)),
            programs=(*self.programs, *(each / "bin" for each in environments)),
        )


def confinement_of(isolate: bool | Isolation, network: Iterable[str | Endpoint] = ()) -> Confinement | None:
    """Check the options `isolate=` and `network=`, and that this machine can honour them."""
    if not isinstance(isolate, bool | Isolation):
        raise UsageError(f"isolate takes True, False or an Isolation, not {isolate!r:.80}.")
    hosts = read_hosts(network)
    if isolate is False:
        if hosts.endpoints:
            raise UsageError("network= limits only what is isolated. Add isolate=True.")
        return None
    find_bubblewrap()
    isolation = Isolation() if isolate is True else isolate
    named = [_existing(each) for each in isolation.write]
    write = tuple(each.resolve() for each in named)
    return Confinement(isolation, hosts, write, links=_links(named)).reading(*isolation.read)


def isolation_options(isolate: bool | dict[str, Any], network: Any, folder: Path) -> dict[str, Any]:
    """Read the keys `isolate` and `network` of stoic.toml or an `mcpServers` file, as keyword arguments.

    Paths are taken from `folder`. This needs no bubblewrap.
    """
    try:
        if isinstance(network, list):
            network = [host for each in network for host in _hosts_in(each)]
        hosts = read_hosts(network).endpoints
        if hosts and isolate is False:
            raise UsageError("It limits only what is isolated. Add isolate = true.")
    except UsageError as error:
        raise UsageError(f"network: {error}") from None
    if isinstance(isolate, bool):
        return {"isolate": isolate, "network": hosts}
    try:
        _check_keys(isolate, Isolation.__annotations__)
        given = Isolation(**isolate)
    except UsageError as error:
        raise UsageError(f"isolate: {error}") from None
    read, write = ([folder / os.path.expanduser(path) for path in each] for each in (given.read, given.write))
    return {"isolate": replace(given, read=read, write=write), "network": hosts}


def _hosts_in(entry: Any) -> list[Any]:
    """An entry of `network` in a file may be a table, which stands for an `Endpoint`."""
    if not isinstance(entry, dict):
        return [entry]
    _check_keys(entry, ("url", "private"))
    if not isinstance(url := entry.get("url"), str):
        raise UsageError("A host's table needs the key 'url', with text.")
    return _endpoints_of(url, private=entry.get("private", False))


def _check_keys(table: dict[str, Any], known: Collection[str]) -> None:
    for key in table:
        if key not in known:
            raise UsageError(unknown("key", key, known))


def read_hosts(network: Iterable[str | Endpoint]) -> Allowlist:
    """Turn hosts into endpoints. A bare name stands for HTTPS and HTTP, on their usual ports."""
    if isinstance(network, str | bytes | Mapping) or not isinstance(network, Iterable):
        raise UsageError("network takes a list of hosts, such as ['pypi.org', '*.github.com'].")
    endpoints = []
    for host in network:
        if not isinstance(host, str | Endpoint):
            raise UsageError(f"A host of network is text, such as 'pypi.org', not {host!r:.80}.")
        endpoints += [host] if isinstance(host, Endpoint) else _endpoints_of(host)
    for each in endpoints:
        if not re.fullmatch(r"https?://[^/]+(/\*)?", each.pattern):
            raise UsageError(
                f"network lists whole hosts, not {shorten(each.pattern, 100)!r}: "
                "the proxy cannot see the path of an HTTPS request."
            )
    hosts = Allowlist(endpoints)
    if hosts.secrets:
        raise UsageError("An Endpoint in network takes no headers: the proxy cannot add them to HTTPS.")
    return hosts


def _endpoints_of(host: str, *, private: bool = False) -> list[Endpoint]:
    """Read one host of `network`, which is a name or a URL."""
    name = host.strip().removesuffix("/")
    if "://" in name:
        return [Endpoint(name, private=private)]
    name = f"[{name}]" if ":" in name and is_address(name) else name
    return [Endpoint(f"{scheme}://{name.lower()}", private=private) for scheme in ("https", "http")]


def _is_path(path: object) -> bool:
    return isinstance(path, str | os.PathLike) and bool(path) and "\0" not in str(path)


def _is_variable(pair: tuple[object, object]) -> bool:
    name, value = pair
    return isinstance(name, str) and name.isidentifier() and isinstance(value, str) and "\0" not in value


def _existing(path: str | os.PathLike[str]) -> Path:
    found = Path(os.path.abspath(os.path.expanduser(path)))
    if not os.path.exists(found):
        raise UsageError(f"{found} is listed for isolation, but does not exist or cannot be reached.")
    if found.resolve() == Path("/") or found.resolve().parts[1] in ("proc", "dev"):
        raise UsageError(f"Listing {found} would undo the isolation. List only the folders that are needed.")
    return found


def _links(paths: Iterable[Path]) -> tuple[tuple[Path, Path], ...]:
    return tuple((each, each.resolve()) for each in paths if each != each.resolve())


def _python_of(environment: Path) -> list[Path]:
    """Find the installation that a virtual environment was made from, and the link that leads to it."""
    python = environment / "bin" / "python"
    real = python.resolve()
    found = [real.parents[1]] if real.is_file() and not real.is_relative_to(environment.resolve()) else []
    settings = (environment / "pyvenv.cfg").read_text(errors="replace")
    found += [Path(home).parent for home in re.findall(r"(?m)^home *= *(/.*\S)", settings)]
    # The folder above a mere link to Python, such as ~/.local, holds much else.
    return [each for each in found if each != Path("/") and any(each.glob("lib*/p*3*/os.py"))] + [
        each for each in _targets(python) if not each.is_relative_to(environment)
    ]


def _targets(link: Path) -> list[Path]:
    targets = []
    while link.is_symlink() and link.exists():
        targets.append(link := Path(os.path.abspath(link.parent / link.readlink())))
    return targets
