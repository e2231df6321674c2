"""`Agent` is what a program holds to run, wake and steer sessions.

It imports memory, knowledge, thinks and handles when they are first used, so that it starts quickly.
"""

import asyncio
import functools
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import datetime
from typing import TYPE_CHECKING, Any, Generic, Literal, Self, Unpack, overload
from weakref import ref

from typing_extensions import TypeVar

from stoic._util.aio import block_on, close_all
from stoic._util.folders import data_folder
from stoic.agent import arguments
from stoic.agent.arguments import Answer, Deps, PathLike, Prompt, RunOptions, ToolLike
from stoic.agent.builder import RunBuilder
from stoic.agent.internals import AgentInternals, Instructions
from stoic.agent.steering import Steering, deliver_soon
from stoic.agent.subagent import SubAgent
from stoic.agent.team import check_limits, checked_gate, reachable_agents
from stoic.agent.transfers import Handoff, HistoryFilter, transfer_tools
from stoic.governance import Governance
from stoic.governance.governance import Quota
from stoic.governance.guardrails import Guardrails, methods_of
from stoic.kernel.errors import UsageError
from stoic.kernel.exchange import Provider
from stoic.kernel.inbox import Pending
from stoic.kernel.limits import Limits
from stoic.kernel.messages import as_name
from stoic.kernel.result import Result
from stoic.runtime.deps import DepsFactory, as_factory
from stoic.runtime.gate import Gate
from stoic.runtime.gateway import SignalGateway, add_courier
from stoic.runtime.model_hooks import ModelHooks
from stoic.runtime.queue import Standing
from stoic.runtime.stream import EventSink, Stream, wait_for_release
from stoic.skills.library import Library, Places, Project, as_places, list_projects
from stoic.skills.skill import Skill
from stoic.storage import Store, open_store
from stoic.tools import Tool, Toolset
from stoic.tools.builtin import Output

if TYPE_CHECKING:
    from typing_extensions import TypeForm

    from stoic.agent import signatures as typed
    from stoic.agent.conversation import Conversation
    from stoic.agent.handle import RunHandle
    from stoic.agent.think import Think
    from stoic.memory import DreamResult, DreamStore
    from stoic.skills.knowledge import Source

T = TypeVar("T")
Text = TypeVar("Text", default=str)
OwnDeps = TypeVar("OwnDeps", default=Any)


class Agent(Steering, Generic[Deps, Answer]):
    """An agent is a model with instructions and tools, whose every step is logged before it is taken.

        agent = Agent("openai:gpt-6.1-terra", instructions="Be brief.", tools=[add])
        result = await agent.run("What is 17 + 28?", session="s1")

    One agent can run any number of sessions at once. `Agent[Bank, Trip]` names its deps and its output.

    Args:
        model: A name such as "anthropic:MODEL", or a provider object.
        name: It owns the agent's sessions and memories, so give each agent in a store its own.
        instructions: The system text, or a function of the run's deps that gives it.
        tools: Functions, `Tool`s and toolsets such as `MCP`.
        deps_factory: It makes the deps of a run that is given none, from its session's listing.
        handoffs: The agents that it may hand a conversation to. For a cycle, append to `agent.handoffs`.
        settings: These go to the model with every request, as in {"temperature": 0}.
        limits: They bound each run's turns, tokens, dollars and seconds.
        initial_memory: The model is told these facts at the start of every session.
        memory: With a `Journal`, the model can search and write long-term memory.
        output: Each run ends in a value of this type, which is `result.output`.
        skills: The folders that hold skills.
        knowledge: A folder of documents that the model can search.
        compaction_model: It writes the summaries when a history outgrows the window.
        governance: The rules that allow, deny or ask about each call.
        hooks: Objects with any of `before_model`, `after_model`, `before_tool`, `after_tool` and `on_stop`.
        guardrails: Objects that check or change what enters and leaves the model.
        signals: A `SignalGateway`, through which the rest of a program reaches the runs.
        quota: It bounds sub-agents and writes to memory.
        on_suspend: It is given each call that waits for a person, and may settle it on the spot.
        store: A SQLite file, a postgresql:// URL, ":memory:" or a `Store`. By default a file in `data_dir`.
        data_dir: The folder for the default store, skills and projects.
    """

    # In turn: no deps; tools that fit; one that does not; unusual tools; any tools; an optional output.

    @overload
    def __init__(
        self,
        model: "typed.ModelWithoutDeps[Deps]",
        *,
        instructions: str = ...,
        tools: "Iterable[typed.ToolWithoutDeps]" = ...,
        output: "TypeForm[Answer]" = ...,
        **options: "Unpack[typed.OptionsWithoutDeps]",
    ) -> None: ...

    @overload
    def __init__(
        self,
        model: str | Provider,
        *,
        instructions: Instructions = ...,
        tools: "Iterable[typed.UsualTool[Deps]] | Toolset" = ...,
        output: "TypeForm[Answer]" = ...,
        **options: "Unpack[typed.AgentOptions[Deps]]",
    ) -> None: ...

    @overload
    def __init__(
        self: "Agent[typed.AToolNeedsOtherDeps[typed.Undecided], Answer]",
        model: str | Provider,
        *,
        instructions: Instructions = ...,
        tools: "Iterable[typed.UsualToolOfAnyDeps[typed.Unmatched]]",
        output: "TypeForm[Answer]" = ...,
        **options: "Unpack[typed.AgentOptions[Any]]",
    ) -> None: ...

    @overload
    def __init__(
        self,
        model: str | Provider,
        *,
        instructions: Instructions = ...,
        tools: "Iterable[typed.AnyTool[Deps, typed.Unmatched]]" = ...,
        output: "TypeForm[Answer]" = ...,
        **options: "Unpack[typed.AgentOptions[Deps]]",
    ) -> None: ...

    @overload
    def __init__(
        self: "Agent[object, Answer]",
        model: "typed.ModelOfUnnamedDeps[Deps]",
        *,
        instructions: Instructions = ...,
        tools: Iterable[ToolLike] | Toolset = ...,
        output: "TypeForm[Answer]" = ...,
        **options: "Unpack[typed.AgentOptions[Any]]",
    ) -> None: ...

    @overload
    def __init__(
        self,
        model: str | Provider,
        *,
        instructions: Instructions = ...,
        tools: Iterable[ToolLike] | Toolset = ...,
        output: type[Answer] | None,
        **options: "Unpack[typed.AgentOptions[Deps]]",
    ) -> None: ...

    def __init__(
        self,
        model: Any,
        *,
        name: str = "agent",
        instructions: Instructions = "",
        tools: Any = (),
        deps_factory: DepsFactory[Any] | None = None,
        handoffs: Sequence[Any] = (),
        settings: Mapping[str, Any] | None = None,
        limits: Limits | None = None,
        initial_memory: Iterable[str] = (),
        memory: "DreamStore | None" = None,
        output: Any = None,
        skills: Places | None = None,
        knowledge: "Source | PathLike | None" = None,
        compaction_model: str | Provider | None = None,
        governance: Governance | None = None,
        hooks: Sequence[Any] = (),
        guardrails: Sequence[Any] = (),
        signals: Any = None,
        quota: Quota | None = None,
        on_suspend: Callable[[Pending], Any] | None = None,
        store: PathLike | Store | None = None,
        data_dir: PathLike | None = None,
    ) -> None:
        self.name = as_name("An agent's name", name)
        self.model = arguments.as_provider(model)
        self.limits = arguments.as_limits(limits)
        self.on_suspend = on_suspend
        transfers = transfer_tools(handoffs)
        self.handoffs: list[Agent | Handoff] = list(handoffs)
        check_limits(self)
        self.data_dir = data_folder(data_dir)
        self.store = open_store(self.data_dir / "stoic.db" if store is None else store)
        self._owns_store = self.store is not store
        self.memory = None if memory is None else arguments.as_memory(memory)
        toolsets = arguments.as_toolsets(tools)
        if knowledge is not None:
            from stoic.skills.knowledge import as_source, knowledge_tool

            toolsets.append(
                arguments.FixedToolset([knowledge_tool(knowledge := as_source(knowledge, self.store))])
            )
        servers = [each.name for each in toolsets if hasattr(each, "name")]
        hooked = methods_of(
            "hook", hooks, "before_model", "after_model", "before_tool", "after_tool", "on_stop"
        )
        governance = arguments.of_type("governance", Governance, governance)
        gate = Gate([(name, governance)] if governance else [], hooked["before_tool"], hooked["after_tool"])
        if governance:
            gate = checked_gate(gate, governance, self.model, toolsets, transfers)
        self._internals = AgentInternals(
            instructions=instructions,
            toolsets=toolsets,
            library=Library(as_places(skills), self.data_dir, bool(data_dir), servers),
            output=None if output is None else Output(output),
            settings=arguments.as_settings(settings),
            initial_memory=arguments.as_texts("initial_memory", initial_memory),
            compaction_model=None if compaction_model is None else arguments.as_provider(compaction_model),
            gate=gate,
            on_stop=hooked["on_stop"],
            model_hooks=ModelHooks.of(hooked),
            guardrails=Guardrails(guardrails),
            quota=arguments.of_type("quota", Quota, quota) or Quota(),
            signals=signals,
            knowledge=knowledge,
            deps_factory=as_factory(deps_factory),
        )
        if signals is not None and not hasattr(signals, "subscribe"):
            raise UsageError(
                f"signals= takes a SignalGateway, or anything with subscribe(), not {signals!r}."
            )
        if isinstance(signals, SignalGateway):
            # The gateway holds this weakly, and it holds the agent weakly, so neither keeps the agent alive.
            self._courier = functools.partial(deliver_soon, ref(self))
            add_courier(signals, self._courier)

    def __repr__(self) -> str:
        return f"Agent({self.model.name!r}, name={self.name!r})"

    @property
    def skills(self) -> list[Skill]:
        """List the skills on disk now, without any project's. A broken one is logged and left out."""
        return self._internals.library.skills()

    @property
    def projects(self) -> list[Project]:
        """List the projects in the data folder's `projects/`."""
        return list_projects(self._internals.library.projects_folder)

    async def run(self, goal: Prompt, **options: Unpack[RunOptions[Deps]]) -> Result[Answer]:
        """Work toward the goal until the model answers or a limit is reached.

        Give `session=` to continue an earlier session, or to be able to `wake` this one after a crash.
        """
        return await RunBuilder(self, options).run(goal, EventSink())

    def run_sync(self, goal: Prompt, **options: Unpack[RunOptions[Deps]]) -> Result[Answer]:
        """Do what `run` does, in a script or a notebook that cannot await."""
        return block_on(self.run(goal, **options))

    def stream(
        self,
        goal: Prompt,
        *,
        speakers: bool = False,
        partial: bool = False,
        hosted: bool = False,
        **options: Unpack[RunOptions[Deps]],
    ) -> Stream[Answer]:
        """Do what `run` does, and yield its events, the last of which is `Done`.

        `speakers` adds `Speaker` events, and `partial` adds `ToolCallDelta` and `PartialOutput`.
        `hosted` adds `HostedCall`.
        """
        builder = RunBuilder(self, options)
        return Stream(
            builder.session,
            functools.partial(builder.run, goal),
            speakers=speakers,
            partial=partial,
            hosted=hosted,
        )

    async def start(
        self,
        goal: Prompt,
        *,
        if_busy: Literal["queue", "reject"] = "queue",
        key: str | None = None,
        **options: Unpack[RunOptions[Deps]],
    ) -> "RunHandle[Answer]":
        """Make the goal durable, and give a handle on a run that goes on whether or not anyone reads it.

        A busy session queues the goal, or with "reject" raises `SessionBusy`. A start with the `key` of an
        earlier one starts nothing, and gives that one's handle.
        """
        from stoic.agent import handle

        return await handle.start(handle.builder_for(self, options, key), goal, if_busy, key)

    async def attach(
        self, session: str, id: str | None = None, *, tenant: str | None = None
    ) -> "RunHandle[Answer]":
        """Give a handle on the run with this id, or on the session's present one. That starts nothing."""
        from stoic.agent import handle

        return await handle.attach(self._of(tenant), as_name("A session id", session), id)

    async def resume(
        self,
        session: str,
        *,
        deps: Deps | None = None,
        model: str | Provider | None = None,
        settings: Mapping[str, Any] | None = None,
        tenant: str | None = None,
    ) -> "RunHandle[Answer]":
        """Do what `wake` does, in the way of `start`: give a handle at once, and wait for a busy session."""
        from stoic.agent import handle

        options: RunOptions = {"session": session, "deps": deps, "model": model, "settings": settings}
        return await handle.resume(RunBuilder(self._of(tenant), options))

    async def resume_all(self) -> list[str]:
        """Resume every session that has work and no process, as an app does at its start. Give their ids."""
        from stoic.agent import handle

        return await handle.resume_all(self)

    async def wake(
        self,
        session: str,
        *,
        deps: Deps | None = None,
        model: str | Provider | None = None,
        settings: Mapping[str, Any] | None = None,
        tenant: str | None = None,
    ) -> Result[Answer]:
        """Continue a run that crashed, failed or is suspended. Of a finished one, give the result.

        Queued goals whose process has gone run next, and the result is then that of the last.

        await agent.approve(result.session, result.pending[0].id)
        result = await agent.wake(result.session)
        """
        options: RunOptions = {"session": session, "deps": deps, "model": model, "settings": settings}
        result = await (builder := RunBuilder(self._of(tenant), options)).wake(sink := EventSink())
        if sink.state and (await Standing.at(builder.store, session, sink.state)).goals:
            from stoic.agent import handle

            return await handle.run_queue(builder) or result
        return result

    def wake_stream(
        self,
        session: str,
        *,
        deps: Deps | None = None,
        model: str | Provider | None = None,
        settings: Mapping[str, Any] | None = None,
        tenant: str | None = None,
        speakers: bool = False,
        partial: bool = False,
        hosted: bool = False,
    ) -> Stream[Answer]:
        """Do what `wake` does, and yield its events, the last of which is `Done`."""
        options: RunOptions = {"session": session, "deps": deps, "model": model, "settings": settings}
        wake = RunBuilder(self._of(tenant), options).wake
        return Stream(session, wake, speakers=speakers, partial=partial, hosted=hosted)

    @overload
    def think(
        self, /, *, job: str | None = None, tries: int = 3, **options: Unpack[RunOptions[Deps]]
    ) -> "Think[str, Deps]": ...

    @overload
    def think(
        self,
        kind: "TypeForm[T]",
        /,
        *,
        job: str | None = None,
        tries: int = 3,
        **options: Unpack[RunOptions[Deps]],
    ) -> "Think[T, Deps]": ...

    @overload  # The deps of an agent that has none are for the think's own tools.
    def think(
        self: "Agent[None, Any]",
        kind: "TypeForm[Text]" = ...,
        /,
        *,
        job: str | None = None,
        tries: int = 3,
        **options: Unpack[RunOptions[OwnDeps]],
    ) -> "Think[Text, OwnDeps]": ...

    def think(
        self, kind: Any = str, /, *, job: str | None = None, tries: int = 3, **options: Unpack[RunOptions]
    ) -> "Think[Any, Any]":
        """Ask for one value of a type. With `job`, a think that has been answered is not asked again.

        total = await agent.think(float).text("What is this invoice's total?").display(invoice)
        """
        from stoic.agent.think import Think

        return Think(self, kind, job, tries, options)

    def conversation(
        self,
        sender: str,
        channel: str = "default",
        project: PathLike | None = None,
        *,
        max_context_messages: int | None = 50,
        auto_compact: bool = True,
        idle_seconds: float = 6 * 3600,
        tenant: str | None = None,
    ) -> "Conversation[Deps, Answer]":
        """Give the ongoing talk with one person, which remembers them and nobody else.

        reply = await agent.conversation("ann", channel="web").complete("Where is my order?")
        """
        from stoic.agent.conversation import Conversation

        agent = self._of(tenant)
        return Conversation(agent, sender, channel, project, max_context_messages, auto_compact, idle_seconds)

    async def dream(self, now: datetime | None = None, *, tenant: str | None = None) -> "DreamResult":
        """Draw lasting memories from the sessions since the last dream, and tidy the old ones."""
        from stoic.agent import housekeeping

        dreamer = functools.partial(Agent, self.model, settings=self._internals.settings, store=":memory:")
        return await housekeeping.dream(self._of(tenant), dreamer, now)

    async def fork(
        self,
        session: str,
        *,
        turn: int | None = None,
        name: str | None = None,
        deps: Deps | None = None,
        tenant: str | None = None,
    ) -> str:
        """Copy a session up to a turn, with this agent's instructions, and give the id of the copy."""
        return await RunBuilder(self._of(tenant), {"session": name, "deps": deps}).fork(session, turn)

    def as_tool(
        self,
        *,
        name: str | None = None,
        description: str | None = None,
        background: bool = False,
        ends_run: bool = False,
        enabled: Callable[[Any], Any] | None = None,
    ) -> Tool:
        """Make a tool that gives this agent a task, under the caller's rules and budget.

        With `background`, the caller's model goes on meanwhile, and hears the answer when it comes. With
        `ends_run`, the answer is the caller's own. Unless `enabled` gives true for the deps, it is hidden.
        """
        return SubAgent(self, name, description, background=background, ends_run=ends_run, enabled=enabled)

    def as_handoff(self, *, description: str | None = None, filter: HistoryFilter | None = None) -> Handoff:
        """Describe a handoff to this agent, for another's `handoffs`.

        Args:
            description: It tells the giver's model when to hand over.
            filter: It is given the messages so far, and gives those that this agent may see.
        """
        return Handoff(self, description, filter)

    async def aclose(self) -> None:
        """Pause its started runs, and close its and its sub-agents' connections. It stays usable."""
        await wait_for_release()
        agents = [each for each in reachable_agents(self) if isinstance(each, Agent)]
        for agent in agents:
            of_tenants = agent._internals.detached.get(asyncio.get_running_loop(), {})
            await asyncio.gather(*map(close_all, of_tenants.values()))
        for agent in agents:
            own = agent._internals
            store = agent.store if agent._owns_store else None
            await close_all(
                agent.model, own.compaction_model, *own.named_models.values(), *own.toolsets, store
            )

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()
