"""An executor decides where a workspace's commands run.

It only says how to start a command's process, and cleans up after it. The shell starts that process, keeps
its output, and kills its process group, so one executor serves the foreground and the background.
"""

import os
import re
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from stoic._util.secrets import is_secret

_KEY_VARIABLE = re.compile(r".*_(API_KEY|AUTH_TOKEN)|STOIC_TOKEN")


@dataclass(frozen=True, kw_only=True)
class ShellCommand:
    """A workspace asks its executor to run this."""

    line: str
    """The model wrote this for /bin/sh."""
    folder: Path
    """The line starts here, in the workspace's root."""
    env: Mapping[str, str]
    """This is the environment of Stoic's process, without Stoic's credentials."""
    hidden: Sequence[Path] = ()
    """These are the real paths of the files and folders that `hide=` covers now. None is inside another."""


@dataclass(frozen=True)
class Launch:
    """An executor answers with the program that runs the command. Its output and exit code are the line's."""

    argv: Sequence[str]
    env: Mapping[str, str] | None = None
    """The program gets this environment, or else the command's."""
    pass_fds: Sequence[int] = ()
    """The program inherits these file descriptors."""
    notes: Sequence[str] = ()
    """These lines follow the output. They are read once the context is left, so it may add to a list."""


class Executor(Protocol):
    """An executor runs a workspace's commands somewhere, such as in a container.

    class Niced:
        hides_files = False

        @asynccontextmanager
        async def launch(self, command):
            yield Launch(["nice", "sh", "-c", command.line])
    """

    @property
    def hides_files(self) -> bool:
        """Say whether a command is kept from `ShellCommand.hidden`. If not, `hide=` allows no shell."""

    def launch(self, command: ShellCommand) -> AbstractAsyncContextManager[Launch]:
        """Prepare for a command. The context is left once its process group is killed, for any reason."""


class LocalExecutor:
    """This executor runs a command in /bin/sh with no isolation."""

    hides_files = False

    @asynccontextmanager
    async def launch(self, command: ShellCommand) -> AsyncIterator[Launch]:
        yield Launch(["/bin/sh", "-c", command.line])


def environment_without_keys() -> dict[str, str]:
    """Return this process's environment without the variables that hold Stoic's credentials."""
    variables = os.environ.items()
    return {
        name: value
        for name, value in variables
        if not (_KEY_VARIABLE.fullmatch(name) or is_secret(value.strip()))
    }
