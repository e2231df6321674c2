"""What MCP servers and ACP agents share as child processes: a keeper, and errors that quote them."""

import logging
import os
import shutil
import sys
from collections import deque
from pathlib import Path

from stoic._util.secrets import redact
from stoic.kernel.errors import StoicError
from stoic.tools.mcp.targets import Program

HOW_TO_INSTALL = "Install it, or give its path, apart from any arguments."

# It needs process groups. On Windows the MCP SDK puts a server in a job object instead.
_KEEPER = (
    [sys.executable, "-I", "-S", str(Path(__file__).with_name("keeper.py"))] if os.name == "posix" else []
)


def kept_command(program: Program, install: str = HOW_TO_INSTALL) -> list[str]:
    """The command that runs the program under a keeper."""
    if not program.cwd.is_dir():
        raise StoicError(f"Its folder {program.cwd} does not exist.")
    name = os.path.expanduser(program.command[0])
    path = str(program.cwd / name) if os.path.dirname(name) else name
    if not (found := shutil.which(path, path=program.env.get("PATH"))):
        raise StoicError(f"There is no program {name!r}. {install}")
    return [*_KEEPER, found, *program.command[1:]]


class LastWords:
    """Logs a program's standard error, and keeps the end of it."""

    def __init__(self, name: str, logger: str) -> None:
        self._name, self._logger = name, logging.getLogger(logger)
        self._lines: deque[str] = deque(maxlen=8)

    def add(self, line: str) -> None:
        self._lines.append(line)
        self._logger.debug("%s: %s", self._name, redact(line.rstrip()))

    def clear(self) -> None:
        self._lines.clear()

    def after(self, problem: str) -> str:
        words = "".join(self._lines).strip()
        return f"{problem} Its last output:\n{redact(words)[-1500:]}" if words else problem
