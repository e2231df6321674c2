"""One session of an agent, which serves one run of Stoic's. It lives on that run's event loop."""

import asyncio
import logging
from contextlib import suppress
from pathlib import Path
from typing import Any

from stoic.acp.lending import Lender
from stoic.acp.link import CANCELLED, Json, Link
from stoic.acp.prompts import blocks_of, first_prompt, later_prompt
from stoic.acp.turn import SECONDS_TO_STOP, Turn
from stoic.kernel.errors import ProviderError
from stoic.kernel.exchange import Reply, Request
from stoic.kernel.messages import Message
from stoic.kernel.stream import Emit
from stoic.runtime.run import RunContext

_NOT_REACHED = (
    "The agent %s did not connect to the tools that Stoic lends it. Check that its settings allow MCP "
    "servers, and that it trusts the folder %s."
)

_logger = logging.getLogger("stoic.acp")


class Session:
    def __init__(self, link: Link, *, host: RunContext | None, cwd: Path, timeout: float) -> None:
        self.link, self.host, self.cwd, self.timeout = link, host, cwd, timeout
        self.id = ""
        self.lender = Lender(host.tools if host else {}, self._call)
        self.is_sound = False
        """Whether it is open, and all its turns have come to a proper end."""
        self.usd: float | None = None
        """What the agent says that the session has cost."""
        self._loop = asyncio.get_running_loop()
        self._turn: Turn | None = None
        self._messages_sent = 0
        self._is_closed = False

    async def open(self, seconds: float) -> None:
        link = self.link

        async def create(agent: Any) -> None:
            self.id = (await agent.new_session(cwd=str(self.cwd), mcp_servers=servers)).session_id
            link.sessions[self.id] = None if self._is_closed else self

        try:
            async with asyncio.timeout(seconds):
                await link.ready()
                servers = await self.lender.start(by_http=link.offers("mcp", "http"))
                await link.ask(create)
            self.is_sound = True
        except TimeoutError:
            advice = "Check that it speaks ACP and is logged in, or raise connect_timeout."
            raise link.error(
                f"did not open a session in {seconds:g} seconds. {advice}", "connection"
            ) from None
        finally:
            if not self.is_sound:
                await self.aclose()

    async def turn(self, request: Request, emit: Emit) -> Reply:
        if is_first := not self._messages_sent:
            parts = first_prompt(request, self.lender.name, self.lender.tools)
        else:
            parts = later_prompt(request.messages[self._messages_sent :])
        if not self.link.offers("prompt", "image") and any(not isinstance(part, str) for part in parts):
            raise self.link.error("does not take images.", "invalid_request")
        self._messages_sent, self.is_sound = len(request.messages), False
        self._turn = turn = Turn(self, emit)
        try:
            reply = await turn.take(blocks_of(parts))
            self.is_sound = turn.has_ended_well
            if is_first and reply.stop == "end" and self.lender.tools and not self.lender.was_reached:
                _logger.warning(_NOT_REACHED, self.link.name, self.cwd)
            return reply
        finally:
            self._turn = None
            if not self.is_sound:
                await self.aclose()

    async def aclose(self) -> None:
        if self._is_closed:
            return
        self._is_closed, link = True, self.link
        try:
            if self.id:
                link.sessions[self.id] = None
            if not self.is_sound:
                link.retire()  # Nobody knows what it is still doing.
            await self.lender.aclose()
            if self.is_sound and link.offers("session", "close"):
                with suppress(ProviderError, TimeoutError):
                    await asyncio.wait_for(
                        link.ask(lambda agent: agent.close_session(self.id)), SECONDS_TO_STOP
                    )
        finally:
            link.release()
        await link.closed()

    def hear(self, update: Any) -> None:
        """Called on the link's loop."""
        if turn := self._turn:
            with suppress(RuntimeError):  # The run's loop has closed.
                self._loop.call_soon_threadsafe(turn.hear, update)

    async def decide(self, request: Json) -> Json:
        """Called on the link's loop."""
        if not (turn := self._turn) or self._loop.is_closed():
            return CANCELLED
        return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(turn.decide(request), self._loop))

    async def _call(self, name: str, arguments: Json) -> Message | None:
        return await self._turn.call(self.lender.tools[name], arguments) if self._turn else None
