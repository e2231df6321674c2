"""Turns an agent and one run's options into a goal and a config, and sends them into `runtime/session.py`.

Every run of an agent starts at `RunBuilder.run`, `RunBuilder.wake` or `RunBuilder.enqueue`.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from msgspec.structs import replace

from stoic._util.wording import shorten
from stoic.agent import arguments
from stoic.agent.arguments import Prompt, RunOptions
from stoic.agent.client_tools import FromClient, checked_output, checked_tools
from stoic.agent.handoffs import Handoffs, gate_of, goal_for, member
from stoic.agent.internals import AgentLike, ThinkParts, internals
from stoic.agent.plugins import ProjectAndSkills, ThinkOutput, TypedOutput, think_to_wake
from stoic.agent.transfers import team_of, transfer_tools
from stoic.kernel import events as ev
from stoic.kernel.errors import Blocked, UsageError
from stoic.kernel.exchange import Provider, form_for
from stoic.kernel.history_import import import_history
from stoic.kernel.limits import Limits
from stoic.kernel.messages import (
    Content,
    Image,
    as_content,
    as_name,
    as_sender,
    files_of,
    is_blank,
    text_of,
)
from stoic.kernel.result import Result
from stoic.kernel.runs import Run
from stoic.kernel.state import State
from stoic.kernel.stream import Speaker
from stoic.kernel.usage import Usage
from stoic.runtime.budget import Budget
from stoic.runtime.config import RunConfig, new_call_id, new_session_id
from stoic.runtime.deps import RunDeps, handed_down
from stoic.runtime.files import are_same
from stoic.runtime.log import Writer, read_state, when_free
from stoic.runtime.queue import GoalsWait, check_turn
from stoic.runtime.run import Child, Goal, Parent, Plugin, RunContext, adopting, below, whose
from stoic.runtime.session import (
    OwesCalls,
    Queued,
    announce,
    check_owner,
    drive,
    enqueue,
    is_conversation,
    kind_of,
    open_session,
    prepare,
    run_owed_calls,
)
from stoic.runtime.stream import EventSink
from stoic.runtime.tenants import on_store, whom_for
from stoic.storage import SessionInfo
from stoic.tools import LocalToolset, Tool, ToolContext
from stoic.tools.toolset import tools_by_name

_SECONDS_FOR_OWED_CALLS = 60


@dataclass
class RunBuilder:
    """Starts or wakes one run of an agent. Without `session` in its options, it makes up a new id."""

    agent: AgentLike
    options: RunOptions
    parent: Parent | None = None
    """A sub-agent's run works for this one."""
    think: ThinkParts | None = None
    """If it is given, the run is a think."""
    sender: str | None = None
    channel: str | None = None
    plugins: Sequence[Plugin] = ()
    """These follow the agent's own."""
    reuse_if: Callable[[Run], bool] | None = None
    """If this accepts the session's last run, that run is woken and the new goal is dropped."""
    patience: float = 0
    """A goal waits this many seconds for a busy session."""
    key: str = ""
    """The run is logged with this, so that it can be told from others in its session."""
    on_queue: Callable[[], None] = lambda: None
    """It is called when a goal finds that queued ones came before it."""
    session: str = field(init=False)
    _budget: Budget | None = field(init=False, default=None)
    _prompt: Prompt | ev.QueuedGoal = field(init=False, default="")
    _known: State | None = field(init=False, default=None)
    """The session was in this state when the goal was made."""

    def __post_init__(self) -> None:
        arguments.check_options(self.options)
        given = self.options.get("session")
        self.session = new_session_id() if given is None else as_name("A session id", given)
        tenant, sender = self.options.get("tenant"), self.options.get("sender")
        if self.sender and sender is not None and as_sender(sender) != self.sender:
            raise UsageError(f"This run is for the sender {self.sender!r}, so it cannot be for {sender!r}.")
        store = self.parent.run.writer.store if self.parent else self.agent.store
        self.store, self._about = whom_for(store, tenant, self.sender or sender, self.options.get("metadata"))
        self.sender = self._about.sender
        if not self.parent:
            self.agent = on_store(self.agent, self.store)
        self._own, self._deps = internals(self.agent), RunDeps(self.options.get("deps"))
        self._taker = self.agent
        """The goal is made for this agent, which is another if the session has been handed over."""

    async def run(self, prompt: Prompt | ev.QueuedGoal, sink: EventSink) -> Result:
        """Work toward a new goal in this process."""
        if (adopt := adopting.get()) and not isinstance(prompt, ev.QueuedGoal):
            return await adopt(self._as_child(prompt), sink)
        try:
            goal = await self._paid_goal(prompt)
            return await when_free(self.store, self.session, partial(self._drive, goal, sink), self.patience)
        except Blocked as blocked:
            if blocked.session:  # It ended a run, and did not keep one from starting.
                raise
            return await self._refuse(blocked, sink)

    async def wake(self, sink: EventSink, known: State | None = None) -> Result:
        """Continue the session's last run. `known` is its state, if the caller has just read that."""
        return await self._drive(None, sink, known)

    async def enqueue(
        self, prompt: Prompt | ev.QueuedGoal, key: str = "", known: State | None = None
    ) -> Queued:
        """Log a goal for a later `wake`, once for each key. `known` is as in `wake`. Raises `Blocked`."""
        try:
            goal = await self._paid_goal(prompt, key)
        except Blocked as blocked:
            await self._refuse(blocked, EventSink())
            raise

        async def attempt() -> Queued:
            nonlocal known, goal
            async with open_session(self.store, self._listing(goal), known or self._known) as writer:
                known = writer.state  # If a queued run is in the way, the next attempt reads on from here.
                goal = await self._for_its_taker(goal, writer.state)
                if writer.state.unfinished:  # Its calls may have to be reconciled.
                    await self._make_deps(writer.info)
                return await enqueue(self._context(writer, goal, EventSink()), goal)

        try:
            return await when_free(self.store, self.session, attempt, self.patience)
        except OwesCalls:  # A worker finds the decision in the inbox, and runs them.
            return await when_free(self.store, self.session, attempt, _SECONDS_FOR_OWED_CALLS)

    async def screen(self, prompt: Prompt, key: str) -> ev.QueuedGoal | Result:
        """Check a goal that `run` will be given later, or give the result of one that is blocked."""
        try:
            with (budget := await self._begin(prompt)).paying():
                started = await self._started(prompt, key)
        except Blocked as blocked:
            return await self._refuse(blocked, EventSink())
        return ev.QueuedGoal(started, self._taker.name, charges=(*budget.unlogged,))

    async def instructions(self, agent: AgentLike) -> str:
        """Give what this agent of the team is told in this run."""
        return await internals(agent).instructions_for(await self._deps_to_instruct(agent))

    async def deps(self, listing: SessionInfo | None = None) -> Any:
        """Give the run's deps, which a factory makes of this listing, or else of the session's own."""
        await self._make_deps(listing)
        return self._deps.of(self.agent.name)

    def check_owns(self, info: SessionInfo) -> None:
        """Raise `UsageError` unless this run could continue that session."""
        check_owner(info, self._listing(None))

    async def fork(self, source: str, turn: int | None) -> str:
        """Make this session a copy of `source` up to a turn, and give its id."""
        from stoic.runtime import transfer

        check_owner(await self.store.info(source), listing := self._listing(None))

        async def instructions(state: State) -> str:
            if callable(internals(speaker := member(self.agent, state.agent, source)).instructions):
                await self._make_deps(replace(await self.store.info(source), id=self.session))
            return await self.instructions(speaker)

        await transfer.fork(self.store, source, turn, listing, instructions)
        return self.session

    async def rehearse(
        self, started: ev.RunStarted, project: str | None, agent: str, *, is_new: bool
    ) -> tuple[Goal, RunConfig]:
        """Give what today's agent, or that one of its team, would make of a start. Nothing is written."""
        self.options = self.options | {"criteria": started.criteria}
        self._taker = member(self.agent, agent, self.session)
        if is_new:
            goal = await self._goal(started.goal)
            goal.started.client_tools = started.client_tools
            goal.started.output_schema = started.output_schema
            goal.started.require_tool = started.require_tool
        else:  # It is handed a run under way.
            goal = goal_for(self._taker, replace(started, tries=0), await self.instructions(self._taker))
        writer = Writer(self.store, 0, replace(self._about, id=self.session, project=project), State())
        run = self._context(writer, goal, EventSink())
        for plugin in run.plugins:
            await plugin.prepare(run, goal)
        return goal, run.config

    async def tools_at_wake(self, listing: SessionInfo, state: State, agent: str) -> dict[str, Tool]:
        """Give the tools that this agent's calls would have if the run were woken. Nothing is written."""
        run = self._context(
            Writer(self.store, 0, listing, state), None, EventSink(), member(self.agent, agent, self.session)
        )
        for plugin in run.plugins:
            await plugin.prepare(run, None)
        return await tools_by_name(run.config.toolsets, state.scratch)

    async def _drive(self, goal: Goal | None, sink: EventSink, known: State | None = None) -> Result:
        known, self._known = known or self._known, None
        if not goal:  # One builder may wake its session many times.
            self._deps = RunDeps(self.options.get("deps"))
        async with open_session(self.store, self._listing(goal), known) as writer:
            last = writer.state.last_run
            if not (goal or last):
                await self.store.info(self.session)  # It raises `SessionNotFound`.
            if goal and last and self._continues(last, goal):
                goal = None
            if goal or writer.state.unfinished:
                await self._make_deps(writer.info)
            if goal:
                await self._check_turn(writer, goal)
                goal = await self._for_its_taker(goal, writer.state)
                await run_owed_calls(writer, goal, partial(self._last_run, writer, sink))
                goal = await self._for_its_taker(goal, writer.state)  # One of them may be a handoff.
            run = self._context(writer, goal, sink)
            await prepare(run, goal)
            if self.agent.handoffs:
                sink.emit(Speaker(run.agent))
            return await drive(run)

    async def _check_turn(self, writer: Writer, goal: Goal) -> None:
        try:
            await check_turn(writer, goal.started.key, is_patient=goal.is_patient)
        except GoalsWait:
            self.on_queue()
            raise

    def _last_run(self, writer: Writer, sink: EventSink) -> RunContext:
        """Put together the run that this one replaces. It asks no model, so any will do."""
        options: RunOptions = {"session": self.session, "deps": self.options.get("deps")}
        if writer.state.run.started.provider:
            options["model"] = self.options.get("model") or self.agent.model
        last = RunBuilder(self.agent, options, sender=self.sender)
        last._deps = self._deps
        return last._context(writer, None, sink)

    async def _make_deps(self, listing: SessionInfo | None = None) -> None:
        """Call the team's factories that have not been called, unless the run was given deps."""
        for agent in team_of(self.agent).values() if self.agent.handoffs else [self.agent]:
            if factory := internals(agent).deps_factory:
                if listing is None:
                    (listing,) = await self.store.sessions(id=self.session) or [self._listing(None)]
                    self.check_owns(listing)
                    listing = replace(listing, metadata=self._about.metadata or listing.metadata)
                await self._deps.make(agent.name, factory, listing)

    async def _deps_to_instruct(self, agent: AgentLike) -> Any:
        """A server that only queues goals has no other use for deps, so it may lack the means."""
        if callable(internals(agent).instructions):
            await self._make_deps()
        return self._deps.of(agent.name, self.agent.name)

    def _as_child(self, prompt: Prompt) -> Child:
        """Describe this run to the workflow that awaits it."""
        if self.plugins or self.channel:
            raise UsageError("A conversation is not a workflow's own. Await it inside a step.")
        content, output = as_content(prompt), self.think.output if self.think else self._own.output

        async def start(parent: Parent, session: str, sink: EventSink) -> Result:
            deps = handed_down(parent.run.config.deps, self._own.deps_factory)
            options: RunOptions = {"deps": deps, **self.options, "session": session}
            child = RunBuilder(self.agent, options, parent, self.think, key=parent.call_id)
            child.reuse_if = lambda last: last.started.key == parent.call_id
            return await child.run(content, sink)

        return Child(
            name=self.agent.name,
            arguments={"goal": text_of(content)},
            identity=[each.as_url() for each in files_of(content)],
            session=self.options.get("session"),
            start=start,
            parse=output.parse if output else lambda output: output,
            keeps_messages=not self.think,
        )

    async def _refuse(self, blocked: Blocked, sink: EventSink) -> Result:
        """End a run whose goal a guardrail has blocked. Nothing of it is logged."""
        result = Result(
            text="",
            status="blocked",
            session=self.session,
            turns=0,
            usage=self._budget.usage if self._budget else Usage(),
            messages=[],
            error=str(blocked),
            agent=self._taker.name,
        )
        if internals(self._taker).on_stop:
            await self._make_deps()
        ctx = ToolContext(deps=self._deps.of(self._taker.name, self.agent.name), **whose(self._listing(None)))
        await announce(result, internals(self._taker).on_stop, sink, ctx)
        return result

    def _continues(self, last: Run, goal: Goal) -> bool:
        if self.reuse_if:
            return self.reuse_if(last)
        is_same_think = (
            self.think and last.started.is_typed and are_same(last.started.goal, goal.started.goal)
        )
        return bool(is_same_think and last.unfinished and last.was_suspended)

    async def _paid_goal(self, prompt: Prompt | ev.QueuedGoal, key: str = "") -> Goal:
        """Make the goal at the run's expense, since a guardrail or the instructions may ask a model."""
        with (await self._begin(prompt)).paying():
            return await self._goal(prompt, key)

    async def _begin(self, prompt: Prompt | ev.QueuedGoal) -> Budget:
        """Find the agent that is to take the goal, and open the run's budget."""
        self._budget = Budget(self.agent.limits | arguments.as_limits(self.options.get("limits")))
        self._budget.charge_to(self.store, self._about.tenant, self.sender)
        self._prompt, self._taker = prompt, self.agent
        if self.agent.handoffs:
            team_of(self.agent)  # It refuses a team whose names clash.
        # A goal that may only continue the last run is made anew if it turns out not to.
        if self.agent.handoffs and not (self.reuse_if or self.think):
            self._known = await read_state(self.store, self.session)
            self._taker = member(self.agent, self._known.next_agent, self.session)
        for charge in prompt.charges if isinstance(prompt, ev.QueuedGoal) else ():
            self._budget.add(charge.usage, charge.unreported)
            self._budget.unlogged.append(replace(charge))
        return self._budget

    async def _for_its_taker(self, goal: Goal, state: State) -> Goal:
        """Make the goal anew if the session has changed hands since it was made."""
        if (taker := member(self.agent, state.next_agent, self.session)) is self._taker:
            return goal
        self._taker = taker
        assert self._budget
        with self._budget.paying():
            return await self._goal(self._prompt, goal.started.key)

    async def _goal(self, prompt: Prompt | ev.QueuedGoal, key: str = "") -> Goal:
        started = await (
            self._dequeued(prompt) if isinstance(prompt, ev.QueuedGoal) else self._started(prompt, key)
        )
        system, imported = await self._history()
        goal = goal_for(self._taker, started, await self.instructions(self._taker))
        goal.imported, goal.keeps_pending = imported, self.options.get("pending") == "keep"
        goal.is_patient = isinstance(prompt, ev.QueuedGoal)
        if system.strip() not in goal.instructions:
            goal.knowledge = {"history": system} | goal.knowledge
        return goal

    async def _dequeued(self, queued: ev.QueuedGoal) -> ev.RunStarted:
        """Give the goal's start. If the session has changed hands, its new agent's guardrails see it too."""
        if queued.agent == self._taker.name:
            return replace(queued.started)
        self.options = self.options | {"criteria": queued.started.criteria}
        fresh, limits = await self._started(queued.started.goal), queued.started.limits.copy()
        limits.pop("context", None)
        return replace(queued.started, goal=fresh.goal, criteria=fresh.criteria, limits=fresh.limits | limits)

    async def _started(self, prompt: Prompt, key: str = "") -> ev.RunStarted:
        """Check the prompt and the options, and pass what a user wrote through the input guardrails."""
        own, options = internals(self._taker), self.options
        if is_blank(content := as_content(prompt)):
            raise UsageError("The goal is empty. Say what the agent should do.")
        if is_blank(content := await own.guardrails.check_content(content)):
            raise Blocked("A guardrail left nothing of the goal.")
        criteria = arguments.as_texts("criteria", options.get("criteria"))
        model = options.get("model")
        await self._check_files(content)
        window = Limits(context=size) if (size := self._taker.limits.context) else None
        started = ev.RunStarted(
            content,
            limits=(self.agent.limits | window | arguments.as_limits(options.get("limits"))).given,
            criteria=tuple([await own.guardrails.check_input(each) for each in criteria]),
            settings=arguments.as_settings(options.get("settings")),
            model=model if isinstance(model, str) else "",
            provider="" if isinstance(model, str | None) else arguments.as_provider(model).name,
            require_tool=bool(options.get("require_tool")),
            key=key or self.key,
            replaces=options.get("replaces", 0),
        )
        if tools := options.get("client_tools"):
            started.client_tools = await checked_tools(self.agent, tools, own.guardrails)
        if (schema := options.get("output_schema")) is not None:
            if self.think:
                raise UsageError("A think has its own type, so it takes no output_schema=.")
            started.output_schema = await checked_output(self.agent, schema, own.guardrails)
        return started

    async def _history(self) -> tuple[str, ev.Imported | None]:
        system, messages = import_history(self.options.get("history") or (), new_call_id)
        checked = []
        for message in messages:
            if message.role == "user" or (message.role == "tool" and "client_tools" in self.options):
                content = await self._own.guardrails.check_content(message.content)
                message = replace(message, content="(Removed.)" if is_blank(content) else content)
            await self._check_files(message.content)
            checked.append(message)
        return system, ev.Imported(tuple(checked)) if checked else None

    async def _check_files(self, content: Content) -> None:
        """Refuse a file that the run's model cannot take, while nothing is logged yet."""
        for file in files_of(content):
            if file.data and not isinstance(file, Image):
                await form_for(self._own.provider(self.options.get("model") or self._taker.model), file)

    def _listing(self, goal: Goal | None) -> SessionInfo:
        title = shorten(text_of(goal.started.goal), 80) if goal else ""
        listing = replace(
            self._about, id=self.session, agent=self.agent.name, title=title, sender=self.sender
        )
        if self.parent is None:
            return replace(listing, channel=self.channel, source=self._own.source)
        return below(self.parent, listing)

    def _context(
        self, writer: Writer, goal: Goal | None, sink: EventSink, agent: AgentLike | None = None
    ) -> RunContext:
        """Put the run together, now that the session is held and its past is known.

        It is made of the parts of `agent`, which by default is the one that has the session.
        """
        agent = agent or (self._taker if goal else self._speaker(writer.state))
        own, parent = internals(agent), self.parent
        if goal:
            goal.started.kind = (
                "think" if self.think else "message" if is_conversation(writer.info, writer.state) else "goal"
            )
        started = goal.started if goal else writer.state.run.started
        kind = kind_of(started, writer.info)
        is_over = not (goal or writer.state.unfinished)
        if writer.state.last_run and writer.state.run.journal:
            raise UsageError(f"Session {self.session!r} is a workflow's. Wake it with that workflow.")
        if writer.state.last_run and writer.state.run.started.kind == "dream":
            raise UsageError(f"Session {self.session!r} is a dream's, which is never woken. Dream again.")
        if kind == "guest" and not is_over:
            raise UsageError(f"Session {self.session!r} is a guest's run, which is never woken.")
        gate = gate_of(self.agent, agent)
        config = RunConfig(
            model=agent.model if is_over else self._model(started, agent),
            toolsets=list(own.toolsets),
            settings=own.settings,
            given_settings=arguments.as_settings(self.options.get("settings")),
            deps=self._deps.of(agent.name, self.agent.name),
            gate=gate.inside(parent.run.config.gate) if parent else gate,
            guardrails=own.guardrails,
            model_hooks=own.model_hooks,
            quota=own.quota,
            on_stop=own.on_stop,
            on_suspend=agent.on_suspend or self.agent.on_suspend,
            compaction_model=own.compaction_model,
            signals=self._own.signals,
        )
        if agent.handoffs:
            config.toolsets.append(LocalToolset(transfer_tools(agent.handoffs)))
        plugins = self._plugins(kind, writer, agent)
        if started.client_tools or started.output_schema is not None:
            plugins.append(FromClient())
        run = RunContext(writer, config, sink, plugins=plugins, parent=parent, budget=self._budget)
        run.agent, run.team = agent.name, Handoffs(self.agent, self._context_beside)
        return run

    def _context_beside(self, agent: AgentLike, run: RunContext) -> RunContext:
        """Put together another agent's context for the same run."""
        other, started = self._context(run.writer, None, run.sink, agent), run.state.run.started
        other.join(run)
        if started.kind == "message":
            from stoic.agent.memory import ConversationContext

            if not any(isinstance(each, ConversationContext) for each in other.plugins):  # It was woken.
                other.plugins = [*other.plugins, ConversationContext.of(started)]
        return other

    def _speaker(self, state: State) -> AgentLike:
        if state.agent and not state.unfinished:  # Only its result is read, which needs no rules.
            return team_of(self.agent).get(state.agent, self.agent)
        return member(self.agent, state.agent, self.session)

    def _model(self, started: ev.RunStarted, agent: AgentLike) -> Provider:
        model = self.options.get("model") or started.model
        if not model and started.provider not in ("", self.agent.model.name):
            raise UsageError(
                f"This run was given the model {started.provider}. Give it to wake too, as model=."
            )
        return self._own.provider(model or (self.agent if started.provider else agent).model)

    def _plugins(self, kind: ev.RunKind, writer: Writer, agent: AgentLike) -> list[Plugin]:
        own = self._own
        if self.think or kind == "think":
            output: Plugin = ThinkOutput(self.think, own) if self.think else think_to_wake(own, writer)
        else:
            output = TypedOutput(own.output or internals(agent).output)
        plugins = [
            output,
            ProjectAndSkills(
                internals(agent).library, self.options.get("project"), own.library.projects_folder
            ),
        ]
        is_message = kind == "message" and not self.think
        if agent.memory or is_message:
            from stoic.agent.memory import LongTermMemory  # Here, so that other runs do not load memory.

            plugins.append(LongTermMemory(agent, is_message, self.agent))
        return [*plugins, *self.plugins]
