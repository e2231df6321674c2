"""Commands that go on in the background, and the tools that read and stop them.

They belong to the run that started them, and are killed when its process stops working on it. They are not
background calls, for which a run waits: a server would never let it end.
"""

import asyncio
import subprocess
from collections.abc import Callable
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from typing import Any
from weakref import WeakKeyDictionary

from stoic._util.wording import shorten
from stoic.kernel.messages import encodable
from stoic.tools.context import ToolContext, WorkingMemory, run_of
from stoic.tools.function import tool
from stoic.tools.notes import Note, notes_in, set_note
from stoic.tools.tool import Tool, ToolError, invoker_of
from stoic.tools.workspace.shell import Launcher, Process, Shell

_LAST_ID = "stoic:last command"
_LONGEST_WAIT = 600
_SECONDS_BETWEEN_CHECKS = 1
_EXPOSED = "Its output is withheld, since a hidden file was made or replaced while it ran."
_CUT_OFF = (
    "Background command {id} ({line}) is not running any more. If it had not ended by itself, it was killed "
    "when the run that started it ended, paused or crashed. Its unread output and exit code are lost, so "
    "check what it did before you rely on it or start it again."
)


@dataclass
class _Command:
    line: str
    launcher: Launcher
    is_exposed: bool = False
    """If so, it could have read a hidden file, and its output is withheld."""
    started: asyncio.Future[Process] = field(default_factory=asyncio.Future)
    must_stop: asyncio.Event = field(default_factory=asyncio.Event)
    task: asyncio.Task[int | None] = field(init=False)

    async def keep(self) -> int | None:
        """Hold the process until it ends or must stop. Give its exit code if it ended by itself."""
        async with self.launcher.running(self.line) as process, AsyncExitStack() as stack:
            # Its input closes however Stoic's process ends, `kill -9` included.
            watcher = await asyncio.create_subprocess_shell(
                f"read _; kill -9 -{process.transport.get_pid()}",
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                env={},
                start_new_session=True,
            )
            stack.push_async_callback(watcher.communicate, b"\n")
            self.started.set_result(process)
            ends = [asyncio.create_task(each.wait()) for each in (process.exited, self.must_stop)]
            for each in ends:
                stack.callback(each.cancel)
            seconds, is_over = _SECONDS_BETWEEN_CHECKS if self.launcher.hides_files else None, False
            while not (is_over or self.is_exposed):
                ended, _ = await asyncio.wait(ends, timeout=seconds, return_when=asyncio.FIRST_COMPLETED)
                is_over = bool(ended)
                await self.check()
            return process.transport.get_returncode()

    async def check(self) -> None:
        """Have it stop if it is no longer kept from all that is hidden."""
        if await self.launcher.is_exposed(self.started.result()):
            self.is_exposed = True
            self.must_stop.set()


# A run has one working memory for as long as a process works on it, whichever agent has the turn.
_by_run: WeakKeyDictionary[WorkingMemory, dict[int, _Command]] = WeakKeyDictionary()


class BackgroundShell:
    """This is the shell tool of a workspace that allows commands in the background."""

    def __init__(self, shell: Shell, launcher: Launcher, most: int) -> None:
        self._shell, self._launcher, self._most = shell, launcher, most

    async def shell(self, command: str, background: bool = False, ctx: ToolContext | None = None) -> str:
        """Run a line in /bin/sh, and give its output. What it leaves running is stopped.

        Args:
            background: Return at once, as for a server or a long build. Do not add &.
        """
        if not background:
            return await self._shell.shell(command)
        ctx = ctx or ToolContext(deps=None)
        commands = _commands_of(ctx)
        if len(commands) >= self._most:
            raise ToolError(f"No more can run in the background. Stop one first.{_overview(commands)}")
        id = max([ctx.scratch.get(_LAST_ID, 0), *commands]) + 1
        ctx.scratch.set(_LAST_ID, id)
        commands[id] = new = _Command(command, self._launcher)
        new.task = asyncio.create_task(new.keep())
        try:
            either: list[asyncio.Future[Any]] = [new.task, new.started]
            await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
            if not new.started.done():
                await new.task  # It raises why.
        except BaseException:
            await _stop(commands.pop(id, new))
            raise
        gone = _CUT_OFF.format(id=id, line=encodable(shorten(command, 100)))
        set_note(ctx.scratch, _key(id), Note(gone, if_cut_off=True))
        return (
            f"Started as background command {id}. Use shell_output and stop_shell on it. "
            "It is killed when you give your final answer, or when the run pauses, as for an approval."
        )


async def shell_output(ctx: ToolContext, id: int, wait: float = 0) -> str:
    """Give what a background command has written since you last asked, and whether it still runs.

    Args:
        wait: First wait up to this many seconds for it to end.
    """
    command = _find(ctx, id)
    if not 0 <= wait <= _LONGEST_WAIT:
        raise ToolError(f"wait must be from 0 to {_LONGEST_WAIT} seconds.")
    await asyncio.wait([command.task], timeout=wait)
    if not command.task.done():
        output = command.started.result().take_output()
        await command.check()
        if not command.is_exposed:
            return f"{output}\nIt is still running.".lstrip("\n")
        await _stop(command)
    return _last_words(ctx, id, command)


async def stop_shell(ctx: ToolContext, id: int) -> str:
    """Kill a background command, and give the rest of its output."""
    await _stop(command := _find(ctx, id))
    return _last_words(ctx, id, command)


def _control(function: Callable[..., Any]) -> Tool:
    made: Tool = tool(function, idempotent=True, needs="shell:execute")
    invoker_of(made).is_harmless = True  # The gate has passed the command itself.
    return made


CONTROLS = (_control(shell_output), _control(stop_shell))


def _commands_of(ctx: ToolContext) -> dict[int, _Command]:
    run = run_of(ctx)
    if ctx.scratch not in _by_run:
        commands = _by_run[ctx.scratch] = {}

        async def stop_all() -> None:
            await _stop(*commands.values())

        run.cleanup.push_async_callback(stop_all)
    return _by_run[ctx.scratch]


def _find(ctx: ToolContext, id: int) -> _Command:
    commands = _commands_of(ctx)
    if id in commands and commands[id].started.done():
        return commands[id]
    if note := notes_in(ctx.scratch).get(_key(id)):
        set_note(ctx.scratch, _key(id), None)
        raise ToolError(note.text)
    if 0 < id <= ctx.scratch.get(_LAST_ID, 0):
        raise ToolError(f"Background command {id} is not running any more, and has no more output.")
    raise ToolError(f"There is no background command {id}.{_overview(commands)}")


async def _stop(*commands: _Command) -> None:
    for each in commands:
        each.must_stop.set()
    if commands:
        await asyncio.wait([each.task for each in commands])


def _last_words(ctx: ToolContext, id: int, command: _Command) -> str:
    _commands_of(ctx).pop(id, None)
    set_note(ctx.scratch, _key(id), None)
    code, output = command.task.result(), command.started.result().take_output()
    end = "It was stopped." if code is None else f"It ended with exit code {code}."
    text = f"{_EXPOSED if command.is_exposed else output}\n{end}".lstrip("\n")
    if code or command.is_exposed:
        raise ToolError(text)
    return text


def _overview(commands: dict[int, _Command]) -> str:
    return "".join(
        f"\n{id}: {shorten(each.line, 100)} ({'ended, but not read' if each.task.done() else 'running'})"
        for id, each in commands.items()
    )


def _key(id: int) -> str:
    return f"command {id}"
