"""Replays a session against today's code, with no model call and no tool run."""

from collections.abc import Sequence
from dataclasses import replace
from difflib import unified_diff
from typing import Any

from msgspec import json

from stoic._util.secrets import redact
from stoic.agent.builder import RunBuilder
from stoic.agent.handoffs import handed_history, member
from stoic.agent.internals import AgentLike
from stoic.agent.team import tools_within_reach
from stoic.kernel import events as ev
from stoic.kernel.background import CONTROLS
from stoic.kernel.calls import CallState
from stoic.kernel.context import as_line, build_request
from stoic.kernel.errors import Blocked, StoicError, UsageError
from stoic.kernel.exchange import Reply, Request
from stoic.kernel.history import READER, goal_message
from stoic.kernel.messages import Message, ToolSpec
from stoic.kernel.state import State
from stoic.kernel.stream import ToolCall
from stoic.memory.dream_rows import is_dream
from stoic.runtime.admission import as_meant, subject_of
from stoic.runtime.config import RunConfig
from stoic.runtime.files import SessionFiles
from stoic.runtime.log import read_events
from stoic.runtime.lookback import Past
from stoic.runtime.run import whose
from stoic.runtime.views import is_workflow
from stoic.storage import Store
from stoic.tools import LocalToolset, Tool, ToolContext, ToolError, WorkingMemory
from stoic.tools.tool import invoker_of
from stoic.tools.toolset import tools_by_name

# These come from the session's own past, and not from the agent's code.
_NOT_FROM_CODE = ("history", "memory")


class ReplayMismatch(AssertionError):
    """Today's code would send the model something else than the session recorded."""

    def __init__(self, turn: int, part: str, recorded: str, today: str) -> None:
        lines = unified_diff(recorded.splitlines(), today.splitlines(), "recorded", "today", lineterm="")
        self.turn, self.part, self.difference = turn, part, "\n".join(lines)
        super().__init__(f"Request {turn} differs in {part}:\n{self.difference}")


async def replay(agent: AgentLike, store: Store, session: str, deps: Any = None) -> int:
    """Give the number of requests that were compared, or raise `ReplayMismatch` at the first that differs."""
    if await is_workflow(store, session):
        raise UsageError(f"Session {session!r} is a workflow's, and not an agent's.")
    if is_dream(info := await store.info(session)):
        raise UsageError(f"Session {session!r} is a dream's, whose log has no requests to compare.")
    builder = RunBuilder(agent, {"session": session, "deps": deps})
    replayer = _Replayer(
        builder,
        info.project,
        ToolContext(deps=await builder.deps(info), **whose(info)),
        store,
    )
    async for page in read_events(store, session):
        for event in page:
            await replayer.take(event)
    return replayer.state.turns


class _Replayer:
    """Folds a log, and compares each run's start and each verdict with what today's agent would give."""

    def __init__(self, builder: RunBuilder, project: str | None, context: ToolContext, store: Store) -> None:
        self._context, self._store, self._files = context, store, SessionFiles(store, builder.session)
        self._pasts: dict[tuple[str, ...], Past] = {}
        self.state = State()
        self._builder, self._project = builder, project
        self._tools: dict[str, Tool] = {}
        self._as_made: dict[str, ToolCall] = {}
        self._judged: set[str] = set()
        self._is_first_turn = self._knows_all_tools = False
        self._config: RunConfig

    async def take(self, event: ev.Event) -> None:
        match event:
            case ev.Replied():
                if event.author != "tool":
                    await self._compare_request(event)
                if self._is_first_turn:
                    self._compare_tools()
                self._as_made, self._judged = {call.id: call for call in event.message.calls}, set()
                self._is_first_turn = False
            case ev.Judged() | ev.CallStarted() if event.call_id in self._as_made.keys() - self._judged:
                self._judged.add(event.call_id)
                step = self.state.step(event.call_id)
                assert step
                await self._compare_verdict(step, event)
            case ev.HandedOff():
                first, session = self._builder.agent, self._builder.session
                giver, receiver = (member(first, name, session) for name in (event.giver, event.agent))
                handed, _ = await handed_history(giver, receiver, self.state, self._files)
                self._compare(f"the messages for {event.agent}", _lines(event.messages), _lines(handed))
        self.state.apply(event)
        if isinstance(event, ev.RunStarted):
            await self._compare_start(event, is_new=True)
        elif isinstance(event, ev.HandedOff) and self.state.running:
            await self._compare_start(self.state.run.started, is_new=False)

    async def _compare_start(self, started: ev.RunStarted, *, is_new: bool) -> None:
        """Compare what an agent starts from, at a new goal or at a handoff."""
        today, self._config = await self._builder.rehearse(
            await self._files.load(started), self._project, self.state.agent, is_new=is_new
        )
        local = [
            each
            for each in self._config.toolsets
            if isinstance(each, LocalToolset) or not hasattr(each, "aclose")
        ]
        self._tools = await tools_by_name(local, self.state.scratch, self._context.deps)
        self._is_first_turn = True
        is_alike = started.kind != "think" and started.is_typed == today.started.is_typed
        self._knows_all_tools = is_alike and len(local) == len(self._config.toolsets)
        if started.kind == "think":  # Its type was its program's, whatever the agent's `output=` is.
            self._tools.pop(ev.ANSWER, None)
        if is_new:
            goal = goal_message(today.started.goal, today.started.criteria)
            self._compare("the goal", self.state.run.goal.text, goal.text)
        self._compare("the instructions", self.state.instructions, today.instructions)
        for name in sorted((self.state.knowledge | today.knowledge).keys() - _NOT_FROM_CODE):
            blocks = (each.get(name, "") for each in (self.state.knowledge, today.knowledge))
            self._compare(f"the knowledge block '{name}'", *blocks)

    def _compare_tools(self) -> None:
        """Compare only at a run's start, since a tool that is not run cannot change the toolset as it did."""
        recorded = self.state.tools
        names = self._tools.keys() | (
            recorded.keys() - {READER, *CONTROLS} if self._knows_all_tools else set()
        )
        for name in sorted(names):
            today = self._tools.get(name)
            self._compare(
                f"the tool {name}", _shown(recorded.get(name)), _shown(today.spec if today else None)
            )

    async def _compare_request(self, replied: ev.Replied) -> None:
        """Compare what the `before_model` hooks make of the request."""
        state, hooks, is_answered = self.state, self._config.model_hooks, replied.author == "hook"
        if not (hooks.before or state.amendment or is_answered):
            return
        own, ctx = build_request(state, {}, {}), replace(self._context, scratch=WorkingMemory(state.scratch))
        recorded = state.amendment.applied_to(own) if state.amendment else own
        own = await self._files.load(own)
        try:
            today = _as_text(await hooks.on_request(own.replace(settings=self._config.settings), ctx))
        except StoicError as error:
            today = f"stopped: {error}"
        self._compare("what before_model makes of it", _as_text(Reply() if is_answered else recorded), today)

    async def _compare_verdict(self, step: CallState, event: ev.Judged | ev.CallStarted) -> None:
        call, gate = step.call, self._config.gate
        was = event if isinstance(event, ev.Judged) else ev.Judged(call.id, "allow", "permission", "")
        if was.stage == "rate_limit" or not (tool := self._tools.get(call.name)):
            return
        try:
            arguments, checked = invoker_of(tool).accept(
                await gate.rewrite(as_meant(tool, call), lambda key: replace(self._context, key=key))
            )
            subject = subject_of(tool, ToolCall(call.id, call.name, arguments), checked)
            if gate.causes:
                past = await self._past_for(gate.causes)
                subject.earlier = past.before(self._builder.session, self.state, event)
            verdict, reason, *_ = await gate.judge(subject, None, is_approved=False)
        except (Blocked, ToolError) as error:
            verdict, reason, arguments = "deny", str(error), {}
        judged = call if was.arguments is None else ToolCall(call.id, call.name, was.arguments)
        # An older log has the arguments as they came, and not as they were repaired.
        recorded = _outcome(was.verdict, was.reason, as_meant(tool, judged).arguments)
        self._compare(f"the result of {call.name}", recorded, _outcome(verdict, reason, arguments))

    async def _past_for(self, causes: tuple[str, ...]) -> Past:
        if causes not in self._pasts:
            tools = [*self._tools.values(), *tools_within_reach(self._builder.agent)]
            self._pasts[causes] = await Past.read(self._store, self._builder.session, causes, tools)
        return self._pasts[causes]

    def _compare(self, part: str, recorded: str, today: str) -> None:
        if recorded != today:
            raise ReplayMismatch(self.state.turns + 1, part, recorded, today)


def _lines(messages: Sequence[Message] | None) -> str:
    return "(all)" if messages is None else "\n".join(map(as_line, messages))


def _shown(spec: ToolSpec | None) -> str:
    return json.format(json.encode([spec.description, spec.parameters])).decode() if spec else "(absent)"


def _as_text(request: Request | Reply) -> str:
    if isinstance(request, Reply):
        return "a hook answers it"
    tools = (f"{each.name}: {each.description}" for each in request.tools)
    return redact("\n".join([request.system, *tools, *map(as_line, request.messages)]))


def _outcome(verdict: str, reason: str, arguments: Any) -> str:
    if verdict == "deny":
        return f"denied: {reason}"
    return f"{'runs' if verdict == 'allow' else 'waits for approval'} with {json.encode(arguments).decode()}"
