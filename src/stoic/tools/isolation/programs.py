"""Isolates a program that Stoic starts and talks to through its pipes: an MCP server or an ACP agent.

Such a program is seldom among the system's, so what it is installed with is made readable for it.
"""

import os
import shutil
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import AbstractAsyncContextManager, suppress
from dataclasses import replace
from pathlib import Path

from stoic.tools.isolation.bubblewrap import Isolated, isolated
from stoic.tools.isolation.guards import is_within, real
from stoic.tools.isolation.policy import Confinement
from stoic.tools.isolation.system import program_folders

_LONGEST_FIRST_LINE = 256
_RUNTIMES = ("libnode.so*", "python3*/os.py")
_SAY_HOW_IT_ENDED = (
    '"$@"; code=$?; [ $code = 0 ] || echo "It exited with code $code. It is isolated, so it has only the '
    'files and hosts that isolate and network list." >&2'
)


def isolated_program(
    argv: Sequence[str],
    confinement: Confinement,
    folder: Path,
    env: Mapping[str, str],
    lent_ports: Collection[int] | None = None,
) -> AbstractAsyncContextManager[Isolated]:
    """Prepare to run a program, whose path is `argv[0]`. It can write its folder unless `read` lists that."""
    is_writable, program = real(folder) not in confinement.read, Path(argv[0])
    interpreters = list(_interpreter_of(program, env.get("PATH")))
    needed = [path for each in (program, *interpreters) for path in _installation_of(each)]
    confinement = confinement.reading(*(each for each in needed if not _is_the_systems(each)))
    # A script finds its interpreter by PATH.
    confinement = replace(confinement, programs=(*confinement.programs, *(e.parent for e in interpreters)))
    command = ["/bin/sh", "-c", _SAY_HOW_IT_ENDED, "sh", *argv]
    return isolated(command, confinement, folder, writable=is_writable, env=env, lent_ports=lent_ports)


def _interpreter_of(program: Path, search: str | None) -> Iterator[Path]:
    with suppress(OSError), program.open("rb") as file:
        line = file.readline(_LONGEST_FIRST_LINE)
        words = os.fsdecode(line[2:]).split() if line.startswith(b"#!") else []
        name = next((each for each in words if not (each.endswith("/env") or each.startswith("-"))), "")
        if name and (found := shutil.which(name, path=search)):
            yield Path(found)


def _installation_of(program: Path) -> Iterator[Path]:
    """Give the program, and any virtual environment, node_modules or runtime's library that it is part of."""
    yield program
    for each in (program, real(program)):
        prefix = each.parent.parent
        if (prefix / "pyvenv.cfg").is_file():
            yield prefix
        elif any(any((prefix / "lib").glob(pattern)) for pattern in _RUNTIMES):
            yield prefix / "lib"
        yield from [folder for folder in each.parents if folder.name == "node_modules"][-1:]


def _is_the_systems(path: Path) -> bool:
    folders = program_folders()
    return all(any(is_within(each, folder) for folder in folders) for each in (real(path.parent), real(path)))
