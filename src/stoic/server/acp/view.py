"""Shows a session in an editor. Its past and its present come the same way, which is from its log."""

import asyncio
from contextlib import aclosing
from dataclasses import dataclass
from typing import Any

from acp import schema

from stoic.agent.agent import Agent
from stoic.agent.detached import Detached
from stoic.agent.team import local_tool, may_show_reasoning
from stoic.kernel import events as ev
from stoic.kernel.errors import StoicError
from stoic.kernel.hosted import Citation
from stoic.kernel.inbox import Pending
from stoic.kernel.messages import Content, parts_of
from stoic.kernel.state import State
from stoic.kernel.stream import Error, StreamEvent, ToolProgress
from stoic.runtime.files import with_bytes
from stoic.runtime.log import read_events
from stoic.runtime.stopping import SUB_AGENT
from stoic.server.acp import content
from stoic.server.acp.content import Json
from stoic.server.chat import items
from stoic.server.chat.transcript import Transcript
from stoic.tools import plan

_WHY_IT_STOPPED = {
    "max_turns": "The run has reached its limit of turns.",
    "token_budget": "The run has spent its budget of tokens.",
    "cost_budget": "The run has spent its budget of dollars.",
    "timeout": "The run has reached its time limit.",
    "refused": "The model refused.",
    "truncated": "The reply was cut off at the model's limit.",
    "blocked": "A guardrail has blocked this.",
    "looping": "The run was stopped, since it kept repeating itself.",
}


@dataclass
class Editor:
    """This is the client at the other end, and what it has said of itself."""

    connection: Any
    name: str = "an editor"
    takes_forms: bool = False
    takes_notices: bool = False


@dataclass
class _Log:
    """This much has been read of one session's log, which may be a sub-agent's."""

    session: str
    agent: str
    transcript: Transcript


class SessionView:
    """Sends the editor all that a session's log has and gets, whichever process writes it."""

    def __init__(self, editor: Editor, agent: Agent, session: str) -> None:
        self.own_runs: set[str] = set()
        """The editor sent the goals of these runs, so it has shown them itself."""
        self.is_muted = False
        self._editor, self._agent, self._session = editor, agent, session
        self._shows_reasoning = may_show_reasoning(agent)
        self._top = self._log(session, agent.name)
        self._below: dict[str, _Log] = {}
        self._open: dict[str, Json] = {}
        """The editor has been shown these calls, and not yet their ends."""
        self._message, self._retractions = "", 0
        self._sent, self._progress, self._reading_below = 0, asyncio.Event(), asyncio.Lock()
        self._task: asyncio.Task[None] | None = None

    @property
    def state(self) -> State:
        """Give the session's state as far as it has been shown."""
        return self._top.transcript.state

    async def catch_up(self) -> None:
        """Wait until the editor has been sent all that is in the log. What comes later follows by itself."""
        while await self._agent.store.read(self._session, sent := self._sent, 1):
            if not self._task:
                self._task = asyncio.create_task(self._follow())
                self._task.add_done_callback(lambda _: self._progress.set())
            if self._task.done():
                self._task.result()
                raise StoicError(f"Session {self._session!r} has been closed or deleted.")
            if sent == self._sent:
                self._progress.clear()
                await self._progress.wait()
        await self._show_sub_agents()

    async def aclose(self) -> None:
        if self._task:
            self._task.cancel()
            await asyncio.gather(self._task, return_exceptions=True)

    async def send(self, kind: str, fields: Json) -> None:
        """Send one `session/update`."""
        if not self.is_muted:
            whole = {"sessionId": self._session, "update": {"sessionUpdate": kind, **fields}}
            update = schema.SessionNotification.model_validate(whole).update
            await self._editor.connection.session_update(self._session, update)

    async def say(self, text: str) -> None:
        """Put Stoic's own words in the conversation, apart from the model's."""
        await self.send("agent_message_chunk", {"content": content.text_block(f"\n\n{text}\n\n")})

    async def warn(self, text: str) -> None:
        """Tell the user something that is no part of the conversation."""
        if self._editor.takes_notices:
            return await self.send("notice", {"severity": "warning", "title": text})
        return await self.say(f"(Stoic: {text})")

    async def explain_stop(self, status: str, error: str) -> None:
        """Say why a run has no answer, since ACP's stop reasons are fewer than Stoic's."""
        if why := _WHY_IT_STOPPED.get(status):
            await self.say(f"(Stoic: {f'{why} {error}'.strip()})")

    async def call_for(self, pending: Pending) -> Json:
        """Describe a waiting call by the arguments that it will run with, and show it if it is new."""
        agent = next((e.agent for e in self._below.values() if e.session == pending.session), "")
        step = self.state.step(pending.call_id)
        tool = local_tool(self._agent, agent or (step and step.agent) or self._agent.name, pending.name)
        call = content.describe_call(pending.call_id, pending.name, pending.arguments, tool)
        if pending.call_id not in self._open:
            await self.send("tool_call", call | {"status": "pending"})
        call["title"] = f"{agent}: {call['title']}" if agent else call["title"]
        self._open[pending.call_id] = call
        return call

    def _log(self, session: str, agent: str) -> _Log:
        return _Log(
            session, agent, Transcript(State(), lambda _: True, shows_reasoning=self._shows_reasoning)
        )

    async def _follow(self) -> None:
        follower = Detached.of(self._agent).follower
        async with aclosing(follower.follow(self._session, until_end=False, whole=True)) as news:
            async for heard in news:
                if heard is None:
                    await self._show_sub_agents()
                elif isinstance(heard, StreamEvent):
                    await self._hear(heard)
                else:
                    event = await follower.decoded(self._session, heard)
                    if isinstance(event, ev.CallFinished):
                        async with self._reading_below:
                            await self._show_below(event.call_id, is_last=True)
                    await self._read(self._top, event)
                    self._sent = heard.position
                    self._progress.set()

    async def _hear(self, delta: StreamEvent) -> None:
        if isinstance(delta, Error):
            await self.warn(delta.message)
        elif isinstance(delta, ToolProgress):
            await self._update(delta.call_id, {"content": content.result_content(delta.message)})
        for item in self._top.transcript.hear(delta):
            await self._show_words(item)

    async def _read(self, log: _Log, event: ev.Event) -> None:
        state, is_top = log.transcript.state, log is self._top
        for item in log.transcript.read(event):
            if isinstance(item, items.Call):
                await self._show_call(log, item)
            elif isinstance(item, items.Outcome) and not isinstance(event, ev.CallFinished):
                await self._end_call(item.call_id, item.text, is_error=item.status != "done")  # A hosted one.
            elif is_top:
                await self._show_words(item)
        match event:
            case ev.CallStarted():
                await self._update(event.call_id, {"status": "in_progress"})
            case ev.CallFinished() if event.call_id in self._open:
                result = await with_bytes(self._agent.store, log.session, event.content)
                await self._end_call(event.call_id, result, is_error=event.is_error)
            case ev.RunStarted() if is_top and state.run.id not in self.own_runs:
                await self._show_goal(log.transcript.exchanges[-1])
            case ev.Imported() if is_top:
                for exchange in log.transcript.exchanges:
                    await self._show_goal(exchange)
                    for item in exchange.items:
                        await self._show_words(item)
            case ev.RunEnded(status, error) if is_top:
                await self.explain_stop(status, error)

    async def _show_goal(self, exchange: items.Exchange) -> None:
        for part in filter(None, parts_of(await with_bytes(self._agent.store, self._session, exchange.said))):
            await self.send(
                "user_message_chunk", {"content": content.block_of(part), "messageId": exchange.id}
            )

    async def _show_words(self, item: items.Item) -> None:
        kind, id = "agent_message_chunk", f"{self._message}-{self._retractions}"
        match item:
            case items.Step(step):
                self._message, self._retractions = step, 0
            case items.Text(text):
                await self.send(kind, {"content": content.text_block(text), "messageId": id})
            case items.Reasoning(text):
                thought = {"content": content.text_block(text), "messageId": f"{id}-reasoning"}
                await self.send("agent_thought_chunk", thought)
            case items.Retract():  # ACP cannot take words back.
                self._retractions += 1
                await self.say("(Stoic: that reply was cut off, and does not count.)")
            case items.Output(value, is_final=True):
                await self.say(content.fenced(content.as_json(value), "json"))
            case items.Handoff(agent, giver):
                await self.say(f"({giver} hands over to {agent}.)")
            case Citation() if item.url.startswith(("https://", "http://")):
                link = {"type": "resource_link", "name": item.title or item.url, "uri": item.url}
                await self.send(kind, {"content": link, "messageId": id})

    async def _show_call(self, log: _Log, made: items.Call) -> None:
        tool = local_tool(self._agent, log.transcript.state.agent or log.agent, made.name)
        call = content.describe_call(made.id, made.name, made.arguments, tool)
        if log is not self._top:
            call["title"] = f"{log.agent}: {call['title']}"
        elif tool is plan:
            call["kind"] = "think"
        self._open[made.id] = call
        await self.send("tool_call", call | {"status": "pending"})

    async def _update(self, id: str, fields: Json) -> None:
        if id in self._open:
            await self.send("tool_call_update", {"toolCallId": id, **fields})

    async def _end_call(self, id: str, result: Content, *, is_error: bool) -> None:
        call = self._open[id]
        shown = [*(() if is_error else call.get("content", ())), *content.result_content(result)]
        await self._update(id, {"status": "failed" if is_error else "completed", "content": shown})
        del self._open[id]
        if call["kind"] == "think" and not is_error:
            await self.send("plan", {"entries": content.plan_entries(call["rawInput"])})

    async def _show_sub_agents(self) -> None:
        async with self._reading_below:
            for step in self.state.steps:
                await self._show_below(step.call.id, is_last=False)

    async def _show_below(self, call_id: str, *, is_last: bool) -> None:
        """Show the calls that this call's sub-agent has made, if it has one. Its words are for its caller."""
        if call_id not in self._below:
            for info in await self._agent.store.sessions(id=SUB_AGENT + call_id):
                self._below[call_id] = self._log(info.id, info.agent)
        if not (log := self._below.get(call_id)):
            return
        state = log.transcript.state
        async for page in read_events(self._agent.store, log.session, state.position):
            for event in page:
                if isinstance(event, ev.CallFinished):
                    await self._show_below(event.call_id, is_last=True)
                await self._read(log, event)
        for step in state.steps:
            await self._show_below(step.call.id, is_last=is_last)
            if is_last and step.call.id in self._open:
                await self._end_call(step.call.id, "Its agent was stopped.", is_error=True)
        if is_last:
            del self._below[call_id]
