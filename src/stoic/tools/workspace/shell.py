"""The shell tool, which runs a command through an executor, keeps its output, and leaves nothing running.

The model reads the docstrings of `Shell`, and the keys of stored jobs hash them.
"""

import asyncio
import os
import signal
from codecs import getincrementaldecoder
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import cast

from stoic.tools.executor import Executor, ShellCommand, environment_without_keys
from stoic.tools.tool import ToolError
from stoic.tools.workspace.hidden import Hidden

_KEPT_AT_EACH_END = 15_000
_SECONDS_FOR_LAST_OUTPUT = 0.2


class Process(asyncio.SubprocessProtocol):
    """A command's process. It keeps the start and the end of the unread output, in bounded memory."""

    transport: asyncio.SubprocessTransport
    hidden: dict[Path, int]
    """It is kept from these paths, which had these inodes when it started."""

    def __init__(self) -> None:
        self.exited, self.closed = asyncio.Event(), asyncio.Event()
        self._head, self._tail, self._size = b"", b"", 0
        self._decoder = getincrementaldecoder("utf-8")("replace")
        self.notes: Sequence[str] = ()
        """The executor says these things of it once it is over."""

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.SubprocessTransport, transport)

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        room = _KEPT_AT_EACH_END - len(self._head)
        self._head += data[:room]
        self._tail = (self._tail + data[room:])[-_KEPT_AT_EACH_END:]
        self._size += len(data)

    def pipe_connection_lost(self, fd: int, exc: Exception | None) -> None:
        self.closed.set()

    def process_exited(self) -> None:
        self.exited.set()

    async def wait(self, seconds: float | None) -> int | None:
        """Give the exit code, or None if it still runs after that long."""
        with suppress(TimeoutError):
            await asyncio.wait_for(self.exited.wait(), seconds)
        return self.transport.get_returncode()

    def take_output(self) -> str:
        """Give what it has written since the last time."""
        left_out = self._size - len(self._head) - len(self._tail)
        gap = f"\n({left_out:,} bytes are left out here.)\n" if left_out else ""
        data = self._head + gap.encode() + self._tail
        self._head, self._tail, self._size = b"", b"", 0
        text = self._decoder.decode(data, final=self.transport.is_closing())
        return "\n".join(filter(None, [text, *self.notes]))


class Launcher:
    """A launcher starts the commands of one workspace."""

    def __init__(self, executor: Executor, folder: Path, hidden: Hidden) -> None:
        self._executor, self._folder, self._hidden = executor, folder, hidden

    @asynccontextmanager
    async def running(self, line: str) -> AsyncIterator[Process]:
        """Start a line in a process group of its own, and kill the group when the context is left."""
        if "\0" in line:
            raise ToolError("A command cannot hold a NUL character.")
        hidden = await asyncio.to_thread(self._inodes) if self._hidden else {}
        command = ShellCommand(
            line=line, folder=self._folder, env=environment_without_keys(), hidden=list(hidden)
        )
        async with self._executor.launch(command) as launch:
            starting = asyncio.get_running_loop().subprocess_exec(
                Process,
                *launch.argv,
                cwd=self._folder,
                env=command.env if launch.env is None else launch.env,
                pass_fds=launch.pass_fds,
                stdin=asyncio.subprocess.DEVNULL,
                stderr=asyncio.subprocess.STDOUT,
                start_new_session=True,
            )
            process = await _started(asyncio.ensure_future(starting))
            process.hidden = hidden
            try:
                yield process
            finally:
                await _kill(process)
        process.notes = launch.notes

    @property
    def hides_files(self) -> bool:
        return bool(self._hidden)

    async def is_exposed(self, process: Process) -> bool:
        """Say whether a hidden file has been made or replaced since the process started."""
        return (
            self.hides_files and not (await asyncio.to_thread(self._inodes)).items() <= process.hidden.items()
        )

    def _inodes(self) -> dict[Path, int]:
        inodes = {}
        for each in self._hidden.existing():
            with suppress(FileNotFoundError):
                inodes[each] = each.stat().st_ino
        return inodes


class Shell:
    """This is the shell tool, which tells the model how its command ended."""

    def __init__(self, launcher: Launcher, timeout: float) -> None:
        self._launcher, self._timeout = launcher, timeout

    async def shell(self, command: str) -> str:
        """Run a line in /bin/sh, and give its output. What it leaves running is stopped."""
        async with self._launcher.running(command) as process:
            code = await process.wait(self._timeout)
        output = process.take_output()
        if code is None:
            raise ToolError(f"{output}\nIt was killed after {self._timeout:g} seconds.".lstrip())
        if code:
            raise ToolError(f"{output}\nIt ended with exit code {code}.".lstrip())
        return output


async def _started(starting: "asyncio.Future[tuple[asyncio.SubprocessTransport, Process]]") -> Process:
    """Wait for a process to start. If that were cancelled, asyncio would kill it but not its group."""
    try:
        return (await asyncio.shield(starting))[1]
    except asyncio.CancelledError:
        with suppress(OSError):
            await _kill((await starting)[1])
        raise


async def _kill(process: Process) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(process.transport.get_pid(), signal.SIGKILL)
    try:
        with suppress(TimeoutError):
            async with asyncio.timeout(_SECONDS_FOR_LAST_OUTPUT):
                await process.closed.wait()
                await process.exited.wait()
    finally:
        process.transport.close()
