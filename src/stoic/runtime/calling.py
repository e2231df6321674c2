"""Takes calls to their results. A call's start is durable before its tool runs."""

import asyncio
import logging
from collections.abc import Sequence
from contextlib import suppress
from traceback import format_exception
from typing import Any

from stoic.kernel import events as ev
from stoic.kernel.decide import UNKNOWN_OUTCOME
from stoic.kernel.messages import Content, as_content, parts_of
from stoic.kernel.secrets import redact
from stoic.kernel.stream import Emit, ToolCall, ToolProgress
from stoic.kernel.wording import describe
from stoic.runtime.parts import Parts
from stoic.runtime.writer import Writer
from stoic.tools import Tool, ToolContext, ToolError, WorkingMemory
from stoic.tools.tool import as_result

# How long cancelled tools get to clean up before the run goes on without them.
_GRACE_SECONDS = 0.5

_logger = logging.getLogger("stoic")


class Caller:
    def __init__(self, writer: Writer, parts: Parts, emit: Emit) -> None:
        self.tools: dict[str, Tool] = {}
        self._writer, self._parts, self._emit = writer, parts, emit
        self._scratch = WorkingMemory(writer.state.scratch)
        self._awaited: set[str] = set()
        """The calls whose results are still wanted."""

    async def perform(self, calls: Sequence[ToolCall]) -> None:
        self._awaited = {call.id for call in calls}
        tasks = [asyncio.create_task(self._perform(call)) for call in calls]
        try:
            done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_EXCEPTION)
            for error in [task.exception() for task in done]:
                if error:
                    raise error
        finally:
            try:
                if cancelled := [task for task in tasks if task.cancel()]:
                    await asyncio.wait(cancelled, timeout=_GRACE_SECONDS)
            finally:
                self._awaited = set()

    async def _perform(self, call: ToolCall) -> None:
        tool = self.tools[call.name]
        assert isinstance(call.arguments, dict)
        try:
            checked = tool._check(call.arguments)
        except Exception as error:
            return await self._finish(call, _explain(call, error), is_error=True)
        self._writer.record(ev.CallStarted(call.id))
        await self._writer.flush()
        content, is_error = await self._run(tool, call, checked)
        return await self._finish(call, content, is_error=is_error)

    async def _run(self, tool: Tool, call: ToolCall, checked: Any) -> tuple[Content, bool]:
        scope = asyncio.timeout(tool.timeout)
        try:
            async with scope:
                return as_result(await tool._run(self._context(call), checked)), False
        except (Exception, SystemExit, asyncio.CancelledError) as error:
            task = asyncio.current_task()
            if task and task.cancelling():
                raise asyncio.CancelledError from None
            if not scope.expired():
                return _explain(call, error), True
        advice = "It is safe to try again." if tool.idempotent else UNKNOWN_OUTCOME
        return f"This call timed out after {tool.timeout:g} seconds. {advice}", True

    async def _finish(self, call: ToolCall, content: Content, *, is_error: bool) -> None:
        if call.id not in self._awaited:
            return
        self._awaited.remove(call.id)
        if noted := self._scratch._take_changes():
            self._writer.record(noted)
        safe = [redact(part) if isinstance(part, str) else part for part in parts_of(content)]
        self._writer.record(ev.CallFinished(call.id, as_content(safe), is_error))
        await self._writer.flush()

    def _context(self, call: ToolCall) -> ToolContext:
        loop = asyncio.get_running_loop()

        def announce(message: str) -> None:
            if call.id in self._awaited:
                self._emit(ToolProgress(call.id, redact(message)))

        def report(message: str) -> None:
            if asyncio._get_running_loop() is loop:
                return announce(message)
            with suppress(RuntimeError):  # An abandoned thread can outlive the loop.
                loop.call_soon_threadsafe(announce, message)
            return None

        return ToolContext(
            deps=self._parts.deps,
            session=self._writer.info.id,
            key=call.id,
            scratch=self._scratch,
            _report=report,
        )


def _explain(call: ToolCall, error: BaseException) -> str:
    if isinstance(error, ToolError):
        return str(error)
    if _logger.isEnabledFor(logging.INFO):
        _logger.info("The tool %s raised:\n%s", call.name, redact("".join(format_exception(error))))
    return describe(error)
