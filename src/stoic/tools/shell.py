"""The shell tool, and the executor that runs its commands with no isolation.

The model reads the docstrings of `Shell`, and the keys of stored jobs hash them.
"""

import asyncio
import os
import re
import signal
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, Protocol

from stoic._util.secrets import is_secret
from stoic.tools.tool import ToolError

_KEPT_AT_EACH_END = 15_000
_KEY_VARIABLE = re.compile(r".*_(API_KEY|AUTH_TOKEN)|STOIC_TOKEN")
_SECONDS_FOR_LAST_OUTPUT = 0.2


class Execution(NamedTuple):
    """This is how a command ended. One that was killed for its timeout has no exit code."""

    output: str
    exit_code: int | None


class Executor(Protocol):
    """An executor decides where and how the shell's commands run."""

    async def run(self, command: str, folder: Path, timeout: float) -> Execution:
        """Run a shell line in the folder, and leave nothing of it running, even when cancelled."""


class Shell:
    """This is the shell tool, which tells the model how its executor's command ended."""

    def __init__(self, executor: Executor, folder: Path, timeout: float) -> None:
        self._executor, self._folder, self._timeout = executor, folder, timeout

    async def shell(self, command: str) -> str:
        """Run a line in /bin/sh, and give its output. What it leaves running is stopped."""
        output, code = await self._executor.run(command, self._folder, self._timeout)
        if code is None:
            raise ToolError(f"{output}\nIt was killed after {self._timeout:g} seconds.".lstrip())
        if code:
            raise ToolError(f"{output}\nIt ended with exit code {code}.".lstrip())
        return output


class _Output(asyncio.SubprocessProtocol):
    """This keeps the start and the end of a command's output, in bounded memory."""

    def __init__(self) -> None:
        self.exited, self.closed = asyncio.Event(), asyncio.Event()
        self._head, self._tail, self._size = b"", b"", 0

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        room = _KEPT_AT_EACH_END - len(self._head)
        self._head += data[:room]
        self._tail = (self._tail + data[room:])[-_KEPT_AT_EACH_END:]
        self._size += len(data)

    def pipe_connection_lost(self, fd: int, exc: Exception | None) -> None:
        self.closed.set()

    def process_exited(self) -> None:
        self.exited.set()

    def __str__(self) -> str:
        left_out = self._size - len(self._head) - len(self._tail)
        gap = f"\n({left_out:,} bytes are left out here.)\n" if left_out else ""
        return (self._head + gap.encode() + self._tail).decode(errors="replace")


class LocalExecutor:
    """This executor runs a command in /bin/sh with no isolation, in a process group that it then kills."""

    async def run(self, command: str, folder: Path, timeout: float) -> Execution:
        process, output = await asyncio.get_running_loop().subprocess_shell(
            _Output,
            command,
            cwd=folder,
            env=environment_without_keys(),
            stdin=asyncio.subprocess.DEVNULL,
            stderr=asyncio.subprocess.STDOUT,
            start_new_session=True,
        )
        try:
            with suppress(TimeoutError):
                await asyncio.wait_for(output.exited.wait(), timeout)
            code = process.get_returncode()
        finally:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.get_pid(), signal.SIGKILL)
            try:
                with suppress(TimeoutError):
                    async with asyncio.timeout(_SECONDS_FOR_LAST_OUTPUT):
                        await output.closed.wait()
                        await output.exited.wait()
            finally:
                process.close()
        return Execution(str(output), code)


def environment_without_keys() -> dict[str, str]:
    """Return this process's environment without the variables that hold Stoic's credentials."""
    variables = os.environ.items()
    return {
        name: value
        for name, value in variables
        if not (_KEY_VARIABLE.fullmatch(name) or is_secret(value.strip()))
    }
