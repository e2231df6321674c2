"""The loop. Every way of running an agent, and of resuming one, comes through `Driver.drive`."""

import asyncio
from collections.abc import Awaitable
from contextlib import suppress

from msgspec.structs import replace

from stoic.kernel import events as ev
from stoic.kernel.decide import Ask, Perform, decide
from stoic.kernel.errors import StoicError, StoreError
from stoic.kernel.messages import encodable, text_of
from stoic.kernel.result import Result, result_of
from stoic.kernel.secrets import redact
from stoic.kernel.stream import ToolResult
from stoic.kernel.wording import describe
from stoic.runtime.asking import Asker
from stoic.runtime.calling import Caller
from stoic.runtime.feed import Audience
from stoic.runtime.parts import Parts
from stoic.runtime.writer import Writer
from stoic.tools.toolset import tools_by_name


class Driver:
    def __init__(self, writer: Writer, parts: Parts, audience: Audience) -> None:
        self._writer, self._state, self._parts, self._audience = writer, writer.state, parts, audience
        self._asker = Asker(writer, parts, audience.emit)
        self._caller = Caller(writer, parts, audience.emit)
        self._deadline: float | None = None
        self._effect: asyncio.Timeout | None = None

    async def drive(self) -> tuple[Result, StoicError | None]:
        """Take the run to its end, and give its result with the error that ended it, if one did."""
        run = self._state.run
        if run.limits.seconds:
            self._deadline = asyncio.get_running_loop().time() + run.limits.seconds - run.milliseconds / 1000
        watching = None
        try:
            await self._writer.flush()
            self._writer.on_durable = self._announce
            watching = asyncio.create_task(self._watch_inbox())
            await self._loop()
            watching.cancel()
            await self._writer.flush()
        except Exception as cause:
            return await self._fail(cause)
        finally:
            if watching:
                watching.cancel()
        return result_of(self._state, self._writer.info.id), None

    async def _loop(self) -> None:
        if self._state.turn and not self._state.run.stopping:
            await self._interruptibly(self._equip())
        while self._state.running:
            await self._audience.caught_up()
            match decide(self._state):
                case Ask():
                    await self._interruptibly(self._ask())
                case Perform(calls):
                    await self._interruptibly(self._caller.perform(calls))
                case event:
                    self._writer.record(event)

    async def _ask(self) -> None:
        await self._equip()
        await self._asker.ask()

    async def _equip(self) -> None:
        """Log a reset if the model or the tools are not the ones that the log last saw."""
        self._caller.tools = await tools_by_name(self._parts.toolsets)
        model, specs = (
            self._parts.provider.name,
            {name: tool.spec for name, tool in self._caller.tools.items()},
        )
        if (model, specs) != (self._state.model, self._state.tools):
            self._writer.record(ev.Equipped(model, tuple(specs.values())))

    async def _interruptibly(self, effect: Awaitable[None]) -> None:
        """Perform the effect until it is done, the deadline passes, or a letter cuts it short."""
        scope = asyncio.timeout_at(self._deadline)
        try:
            async with scope as self._effect:
                await effect
        except TimeoutError:
            if not scope.expired():
                raise
        finally:
            self._effect = None
        if scope.expired() and not self._state.run.stopping:
            self._writer.record(ev.Stopping("timeout"))

    async def _watch_inbox(self) -> None:
        writer = self._writer
        while True:
            try:
                writer.take_letters(await writer.store.receive(writer.info.id, self._state.letters))
            except StoreError:
                await asyncio.sleep(1)  # If the fault lasts, the run's next write ends it.
            if self._state.run.stopping and self._effect and not self._effect.expired():
                self._effect.reschedule(0)

    def _announce(self, event: ev.Event) -> None:
        if isinstance(event, ev.CallFinished):
            self._audience.emit(ToolResult(event.call_id, text_of(event.content), event.is_error))

    async def _fail(self, cause: Exception) -> tuple[Result, StoicError]:
        error = cause if isinstance(cause, StoicError) else StoicError(redact(describe(cause)))
        if error is not cause:
            error.__cause__ = cause
        error.session, message = self._writer.info.id, encodable(redact(str(error)))
        if self._state.running:
            self._writer.record(ev.RunEnded("error", message))
        with suppress(Exception):  # The store may be what failed.
            await self._writer.flush()
        return replace(result_of(self._state, error.session), status="error", error=message), error
