"""One prompt, and all that the agent says and asks for until it has answered."""

import asyncio
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from stoic.acp.link import CANCELLED, Json
from stoic.acp.permissions import StandIn, answer, is_lent
from stoic.acp.reports import Reports, usage_of
from stoic.kernel import events as ev
from stoic.kernel.errors import Blocked, ProviderError
from stoic.kernel.exchange import Reply, Stop
from stoic.kernel.messages import Message
from stoic.kernel.stream import Emit
from stoic.runtime.calls import relay
from stoic.tools import Tool

if TYPE_CHECKING:
    from stoic.acp.session import Session

SECONDS_TO_STOP = 2
# An agent tells its usage only at the end of its turn, so one that has given its result may finish.
_SECONDS_TO_SIGN_OFF = 15

_STOPS: dict[str, Stop] = {
    "end_turn": "end",
    "max_tokens": "length",
    "max_turn_requests": "length",
    "refusal": "refusal",
}


class Turn:
    def __init__(self, session: "Session", emit: Emit) -> None:
        self.has_ended_well = False
        self._session, self._link, self._host = session, session.link, session.host
        self._reports = Reports(session.host, emit)
        self._calls: set[asyncio.Task[Message]] = set()
        self._news = asyncio.Event()
        self._failure: BaseException | None = None
        self._is_open = True

    async def take(self, blocks: list[Any]) -> Reply:
        key = self._session.id
        prompt = asyncio.create_task(self._link.ask(lambda agent: agent.prompt(key, blocks)))
        prompt.add_done_callback(lambda _: self._news.set())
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
            raise failure or self._link.error("cancelled its own turn.", "server_error")
        usage = usage_of(response and response.usage, self._usd)
        if self._reports.session_usd is not None:
            self._session.usd = self._reports.session_usd
        return Reply(self._reports.text, thinking=self._reports.thinking, stop=stop, usage=usage)

    def hear(self, update: Any) -> None:
        if self._is_open:
            self._reports.take(update)
            self._news.set()

    async def decide(self, request: Json) -> Json:
        """Answer a request for permission."""
        call, options = self._reports.call_in(request), request.get("options")
        agent, lender = self._link.facts.get("agentInfo", {}).get("name", ""), self._session.lender
        self._news.set()
        if not self._is_open:
            return CANCELLED
        if is_lent(call, agent, lender.name, lender.tools):
            return answer(options, is_granted=True)  # The gate judges the call itself, when it arrives.
        if not self._host:
            return answer(options, is_granted=False)
        tool = StandIn(call, agent, self._session.cwd, options)
        result = await self.call(tool, tool.arguments)
        if not self._is_open:
            return CANCELLED
        return answer(options, is_granted=bool(result and tool.has_run and not result.is_error))

    async def call(self, tool: Tool, arguments: Json) -> Message | None:
        """None if the turn was over first. A caller who hangs up does not end a lent tool's call."""
        if not self._is_open or self._is_answered or self._must_stop:
            return None
        self._calls.add(task := asyncio.create_task(self._relay(tool, arguments)))
        task.add_done_callback(self._on_called)
        self._news.set()  # The wait for a call does not count as silence.
        try:
            await asyncio.wait([task])
        finally:
            if isinstance(tool, StandIn):
                task.cancel()  # The agent may have withdrawn its request.
        return None if task.cancelled() or task.exception() else task.result()

    async def _relay(self, tool: Tool, arguments: Json) -> Message:
        host = self._host
        assert host
        await host.sink.caught_up()
        if tool.name == ev.ANSWER:
            try:
                arguments = await host.config.guardrails.check_answer(arguments)
            except Blocked as blocked:
                host.writer.record(ev.Stopping("blocked", str(blocked)))
        return await relay(host, tool, arguments)

    def _on_called(self, task: asyncio.Task[Message]) -> None:
        self._calls.remove(task)
        if not task.cancelled():
            self._failure = task.exception() or self._failure
        self._news.set()

    async def _watch(self, prompt: asyncio.Task[Any]) -> None:
        """Return when the agent has finished, or should. Raises if it hangs."""
        now, seconds = asyncio.get_running_loop().time, self._session.timeout
        sign_off = None
        while not (self._failure or prompt.done() or self._must_stop):
            if self._is_answered:
                sign_off = sign_off or now() + min(seconds, _SECONDS_TO_SIGN_OFF)
            try:
                async with asyncio.timeout_at(sign_off or (None if self._calls else now() + seconds)):
                    await self._news.wait()
            except TimeoutError:
                if sign_off:
                    return
                problem = (
                    f"was silent for {seconds:g} seconds, and is stopped. If it needs longer, raise timeout."
                )
                raise self._link.error(problem, "connection") from None
            self._news.clear()
            if self._host:
                await self._host.writer.flush()
        if self._failure:
            raise self._failure

    async def _wind_up(self, prompt: asyncio.Task[Any]) -> None:
        self._is_open = False
        prompt.add_done_callback(lambda task: task.cancelled() or task.exception())
        calls = [task for task in self._calls if task.cancel()]
        try:
            with suppress(ProviderError, TimeoutError):
                async with asyncio.timeout(SECONDS_TO_STOP):
                    if not prompt.done():
                        await self._link.ask(lambda agent: agent.cancel(self._session.id))
                        await asyncio.wait([prompt])
            if calls:
                await asyncio.wait(calls, timeout=SECONDS_TO_STOP)
        finally:
            prompt.cancel()

    @property
    def _usd(self) -> float | None:
        total = self._reports.session_usd
        return None if total is None else max(0, total - (self._session.usd or 0))

    @property
    def _is_answered(self) -> bool:
        return bool(self._host and self._host.state.run.answer.is_accepted)

    @property
    def _must_stop(self) -> bool:
        if not (host := self._host):
            return False
        run = host.state.run
        is_out_of_tries = 0 < run.started.tries <= run.answer.failures
        is_out_of_money = any(
            (limit := each.state.run.limits.usd)
            and (each.state.run.usage.usd or 0) + (self._usd or 0) >= limit
            for each in host.lineage()
        )
        return bool(run.stopping or is_out_of_tries or is_out_of_money or host.meter.spent_budget())
