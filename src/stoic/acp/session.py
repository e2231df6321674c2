"""An ACP session serves one run of Stoic's, and lives on that run's event loop.

The session sends the agent one prompt for each of the run's turns. Until the agent answers, a `PromptTurn`
takes its updates, and sends its permission requests and its calls of Stoic's tools through the gate.
"""

import asyncio
import logging
from contextlib import suppress
from pathlib import Path
from typing import Any

from stoic.acp.connection import CANCELLED, AgentConnection, Json
from stoic.acp.messages import Updates, content_blocks, first_prompt, later_prompt, usage_of
from stoic.acp.permissions import PermissionTool, is_proxied, permission_response
from stoic.acp.tool_proxy import ToolProxy
from stoic.kernel import events as ev
from stoic.kernel.errors import Blocked, ProviderError
from stoic.kernel.exchange import Reply, Request, Stop
from stoic.kernel.messages import Image, Message
from stoic.kernel.stream import Emit
from stoic.providers.attachments import ANY_AUDIO, Attachments, Intake
from stoic.runtime.relay import relay
from stoic.runtime.run import RunContext
from stoic.tools import Tool

_SECONDS_TO_STOP = 2
# An agent reports its usage only at the end of its turn, so one that has given its result may finish.
_SECONDS_TO_SIGN_OFF = 15
_STOPS: dict[str, Stop] = {
    "end_turn": "end",
    "max_tokens": "length",
    "max_turn_requests": "length",
    "refusal": "refusal",
}
_NOT_REACHED = (
    "The agent %s did not connect to the tools that Stoic lends it. Check that its settings allow MCP "
    "servers, and that it trusts the folder %s."
)

_logger = logging.getLogger("stoic.acp")


class AgentSession:
    """This is one conversation with the agent. With no `run`, it has no tools and grants no permission."""

    def __init__(
        self, connection: AgentConnection, run: RunContext | None, cwd: Path, timeout: float
    ) -> None:
        self.connection, self.run, self.cwd, self.timeout = connection, run, cwd, timeout
        self.id = ""
        self.proxy = ToolProxy(run.tools if run else {}, self._call)
        self.is_usable = False
        """This is true while it is open and all its turns have come to a proper end."""
        self.usd = 0.0
        """The agent says that the session has cost this much."""
        self._loop = asyncio.get_running_loop()
        self._turn: PromptTurn | None = None
        self._messages_sent = 0
        self._is_closed = False

    async def open(self, seconds: float) -> None:
        connection = self.connection

        async def create(client: Any) -> None:
            self.id = (await client.new_session(cwd=str(self.cwd), mcp_servers=servers)).session_id
            connection.sessions[self.id] = None if self._is_closed else self

        try:
            async with asyncio.timeout(seconds):
                await connection.ready()
                servers = await self.proxy.start(connection)
                await connection.request(create)
            self.is_usable = True
        except TimeoutError:
            problem = f"did not open a session in {seconds:g} seconds."
            advice = "Check that it speaks ACP and is logged in, or raise connect_timeout."
            raise connection.error(f"{problem} {advice}", "connection") from None
        finally:
            if not self.is_usable:
                await self.aclose()

    def intake(self) -> Intake:
        """Say which files the agent takes. It never says whether it reads a PDF, so it gets the text."""
        return Intake(audio=ANY_AUDIO if self.connection.supports("prompt", "audio") else ())

    async def prompt(self, request: Request, emit: Emit) -> Reply:
        """Send what the agent has not yet seen of the request, and wait for its answer."""
        request = await Attachments.of(self.connection.name, self.intake, request).fit(request, emit)
        if is_first := not self._messages_sent:
            parts = first_prompt(request, self.proxy.name, self.proxy.tools)
        else:
            parts = later_prompt(request.messages[self._messages_sent :])
        has_images = any(isinstance(part, Image) for part in parts)
        if has_images and not self.connection.supports("prompt", "image"):
            raise self.connection.error("does not take images.", "invalid_request")
        self._messages_sent, self.is_usable = len(request.messages), False
        self._turn = turn = PromptTurn(self, emit)
        try:
            reply = await turn.take(content_blocks(parts))
            self.is_usable = turn.has_ended_well
            if is_first and reply.stop == "end" and self.proxy.tools and not self.proxy.was_reached:
                _logger.warning(_NOT_REACHED, self.connection.name, self.cwd)
            return reply
        finally:
            self._turn = None
            if not self.is_usable:
                await self.aclose()

    async def aclose(self) -> None:
        if self._is_closed:
            return
        self._is_closed, connection = True, self.connection
        try:
            if self.id:
                connection.sessions[self.id] = None
            if not self.is_usable:
                connection.retire()  # Nobody knows what the agent is still doing.
            await self.proxy.aclose()
            if self.is_usable and connection.supports("session", "close"):
                closing = connection.request(lambda client: client.close_session(self.id))
                with suppress(ProviderError, TimeoutError):
                    await asyncio.wait_for(closing, _SECONDS_TO_STOP)
        finally:
            connection.release()
        await connection.closed()

    def on_update(self, update: Any) -> None:
        if turn := self._turn:
            with suppress(RuntimeError):  # The run's loop has closed.
                self._loop.call_soon_threadsafe(turn.on_update, update)

    async def on_permission_request(self, request: Json) -> Json:
        if not (turn := self._turn) or self._loop.is_closed():
            return CANCELLED
        return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(turn.decide(request), self._loop))

    async def _call(self, tool: Tool, arguments: Json) -> Message | None:
        result = await self._turn.call(tool, arguments) if self._turn else None
        return await self.run.writer.files.load(result) if self.run else result


class PromptTurn:
    """A turn is one prompt, and all that the agent says and asks for until it has answered."""

    def __init__(self, session: AgentSession, emit: Emit) -> None:
        self.has_ended_well = False
        self._session, self._connection, self._run = session, session.connection, session.run
        self._agent: str = self._connection.info.get("agentInfo", {}).get("name", "")
        self._updates = Updates(session.run, emit, self._agent, session.cwd)
        self._calls: set[asyncio.Task[Message]] = set()
        self._activity = asyncio.Event()
        self._failure: BaseException | None = None
        self._is_open = True

    async def take(self, blocks: list[Any]) -> Reply:
        session, updates = self._session, self._updates
        prompt = asyncio.create_task(
            self._connection.request(lambda client: client.prompt(session.id, blocks))
        )
        prompt.add_done_callback(lambda _: self._activity.set())
        try:
            await self._watch(prompt)
        finally:
            was_stopped = not prompt.done()
            await self._wind_up(prompt)
        has_ended = prompt.done() and not prompt.cancelled()
        failure = prompt.exception() if has_ended else None
        response = prompt.result() if has_ended and not failure else None
        self.has_ended_well = response is not None
        stop = _STOPS.get(response.stop_reason) if response else None
        if self._is_answered:
            stop = "end"
        elif was_stopped or self._must_stop:
            stop = "pause"  # The loop sees the reason too, and ends the run for it.
        elif stop is None:
            raise failure or self._connection.error("cancelled its own turn.", "server_error")
        usage = usage_of(response and response.usage, self._usd)
        if updates.session_usd is not None:
            session.usd = updates.session_usd
        return Reply("".join(updates.text), thinking="".join(updates.thinking), stop=stop, usage=usage)

    def on_update(self, update: Any) -> None:
        if self._is_open:
            self._updates.add(update)
            self._activity.set()

    async def decide(self, request: Json) -> Json:
        """Answer a request for permission."""
        call, options = self._updates.call_in(request), request.get("options")
        agent, proxy = self._agent, self._session.proxy
        self._activity.set()
        if is_proxied(call, agent, proxy.name, proxy.tools):
            is_granted = True  # The gate judges the call itself, when it reaches the proxy.
        elif self._run:
            tool = PermissionTool(call, agent, self._session.cwd, options)
            result = await self.call(tool, tool.arguments)
            is_granted = bool(result and tool.has_run and not result.is_error)
        else:
            is_granted = False
        return permission_response(options, is_granted=is_granted) if self._is_open else CANCELLED

    async def call(self, tool: Tool, arguments: Json) -> Message | None:
        """Make a call through the gate, or give None if the turn is over first.

        A call of one of Stoic's tools goes on even if the agent hangs up.
        """
        if not (self._run and self._is_open) or self._is_answered or self._must_stop:
            return None
        with self._run.meter.budget.paying():  # The call comes in the context of the connection.
            self._calls.add(task := asyncio.create_task(_relay(self._run, tool, arguments)))
        task.add_done_callback(self._on_call_done)
        self._activity.set()  # The wait for a call does not count as silence.
        try:
            await asyncio.wait([task])
        finally:
            if isinstance(tool, PermissionTool):
                task.cancel()  # The agent may have withdrawn its request.
        return None if task.cancelled() or task.exception() else task.result()

    def _on_call_done(self, task: asyncio.Task[Message]) -> None:
        self._calls.remove(task)
        if not task.cancelled():
            self._failure = task.exception() or self._failure
        self._activity.set()

    async def _watch(self, prompt: asyncio.Task[Any]) -> None:
        """Return when the agent has finished or must stop, and raise if it hangs."""
        now, seconds = asyncio.get_running_loop().time, self._session.timeout
        sign_off = None
        while not (self._failure or prompt.done() or self._must_stop):
            if self._is_answered:
                sign_off = sign_off or now() + min(seconds, _SECONDS_TO_SIGN_OFF)
            try:
                async with asyncio.timeout_at(sign_off or (None if self._calls else now() + seconds)):
                    await self._activity.wait()
            except TimeoutError:
                if sign_off:
                    return
                problem = f"was silent for {seconds:g} seconds, and is stopped."
                advice = "If it needs longer, raise timeout."
                raise self._connection.error(f"{problem} {advice}", "connection") from None
            self._activity.clear()
            if self._run:
                await self._run.writer.flush()
        if self._failure:
            raise self._failure

    async def _wind_up(self, prompt: asyncio.Task[Any]) -> None:
        """Cancel what is still going on, and give the agent a moment to stop."""
        self._is_open = False
        prompt.add_done_callback(lambda task: task.cancelled() or task.exception())
        calls = [task for task in self._calls if task.cancel()]
        try:
            with suppress(ProviderError, TimeoutError):
                async with asyncio.timeout(_SECONDS_TO_STOP):
                    if not prompt.done():
                        await self._connection.request(lambda client: client.cancel(self._session.id))
                        await asyncio.wait([prompt])
            if calls:
                await asyncio.wait(calls, timeout=_SECONDS_TO_STOP)
        finally:
            prompt.cancel()

    @property
    def _usd(self) -> float | None:
        total = self._updates.session_usd
        return None if total is None else max(0, total - self._session.usd)

    @property
    def _is_answered(self) -> bool:
        """Say whether the agent's part is over, by a typed answer or a handoff."""
        return bool(self._run and (self._run.state.run.answer.is_accepted or self._run.state.receiver))

    @property
    def _must_stop(self) -> bool:
        if not self._run:
            return False
        state = self._run.state.run
        return bool(state.stopping or state.is_out_of_tries or self._run.meter.budget.spent(self._usd or 0))


async def _relay(run: RunContext, tool: Tool, arguments: Json) -> Message:
    await run.sink.caught_up()
    if tool.name == ev.ANSWER:
        try:
            arguments = await run.config.guardrails.check_answer(arguments)
        except Blocked as blocked:
            run.writer.record(ev.Stopping("blocked", str(blocked)))
    return await relay(run, tool, arguments)
