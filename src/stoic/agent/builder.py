"""Puts together one run of an agent: its goal, its listing and its parts."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypedDict

from msgspec.structs import replace

from stoic._util.wording import shorten, unknown
from stoic.agent import arguments
from stoic.agent.furnishing import furnish
from stoic.agent.internals import internals
from stoic.kernel import events as ev
from stoic.kernel.errors import Blocked, UsageError
from stoic.kernel.exchange import Provider
from stoic.kernel.history_import import import_history
from stoic.kernel.limits import Limits
from stoic.kernel.messages import Image, Message, as_content, as_name, is_blank, text_of
from stoic.kernel.result import Result
from stoic.kernel.runs import Run
from stoic.kernel.state import State
from stoic.kernel.usage import Usage
from stoic.runtime.config import RunConfig, new_call_id, new_session_id
from stoic.runtime.log import Writer
from stoic.runtime.run import Parent
from stoic.runtime.session import Goal, Queued, check_owner, conclude, run_session
from stoic.runtime.stream import EventSink
from stoic.storage import SessionInfo
from stoic.tools import LocalToolset, Toolset
from stoic.tools.builtin import Output

if TYPE_CHECKING:
    from stoic.agent.agent import Agent
    from stoic.agent.remembering import Chat

Prompt = str | Image | Sequence[str | Image]


class RunOptions(TypedDict, total=False):
    session: str | None
    """The session to continue or to create. By default a new one."""
    deps: Any
    """What tools find in `ctx.deps`. It is not logged, so give it to `wake` again."""
    criteria: Sequence[str] | None
    history: Iterable[Message | Mapping[str, Any]] | None
    """Messages to start a new session from: a `result.messages`, or Chat Completions dicts."""
    project: arguments.PathLike | None
    """A name in the data folder's `projects/`, or a folder. The session keeps it for its later runs."""
    require_tool: bool
    """Force a call on the first turn."""
    model: str | Provider | None
    settings: Mapping[str, Any] | None
    limits: Limits | None


@dataclass
class RunBuilder:
    agent: "Agent"
    options: RunOptions
    parent: Parent | None = None
    reuse_if: Callable[[Run], bool] | None = None
    """Says whether the session's last run stands in for the goal."""
    toolsets: Sequence[Toolset] = ()
    """Beside the agent's."""
    output: Output | None = None
    """In place of the agent's."""
    key: str | None = None
    """Given one, even an empty one, the goal is only logged, and once for that key."""
    sender: str | None = None
    chat: "Chat | None" = None
    session: str = field(init=False)

    def __post_init__(self) -> None:
        for option in self.options.keys() - RunOptions.__annotations__.keys():
            raise TypeError(unknown("option", option, RunOptions.__annotations__))
        given = self.options.get("session")
        self.session = new_session_id() if given is None else as_name("A session id", given)
        self.store = self.parent.run.writer.store if self.parent else self.agent.store
        self.output = self.output or internals(self.agent).output

    async def _furnish(
        self, writer: Writer, goal: Goal | None, parts: RunConfig
    ) -> tuple[Goal | None, RunConfig]:
        goal, parts = await furnish(
            internals(self.agent).library, self.options.get("project"), writer, goal, parts, self.parent
        )
        if not self.agent.memory and writer.info.sender is None:
            return goal, parts
        from stoic.agent.remembering import add_memory  # Here, so that other runs do not load memory.

        return await add_memory(self.agent, self.chat, writer, goal, parts)

    async def run(self, prompt: Prompt, sink: EventSink) -> Result:
        try:
            goal = await self._goal(prompt)
        except Blocked as blocked:
            nothing = Result(
                text="",
                status="blocked",
                session=self.session,
                turns=0,
                usage=Usage(),
                messages=[],
                error=str(blocked),
            )
            return await conclude(nothing, None, self._parts(ev.RunStarted("")), sink)
        listing = self._listing(shorten(text_of(goal.started.goal), 80))
        return await run_session(self.store, listing, goal, self._parts, sink, self._furnish, self.parent)

    async def enqueue(self, prompt: Prompt, key: str = "") -> Queued:
        """Log the goal for a later `wake` to work on, once for each key. Raises `Blocked`."""
        self.key, sink = key, EventSink()
        result = await self.run(prompt, sink)
        if not (state := sink.state):
            raise Blocked(result.error)
        return Queued(self.session, state.run_keys.get(key, state.run.goal_handle - 1))

    async def wake(self, sink: EventSink) -> Result:
        return await run_session(
            self.store, self._listing(""), None, self._parts, sink, self._furnish, self.parent
        )

    async def rehearse(self, started: ev.RunStarted, project: str | None) -> tuple[Goal, RunConfig]:
        """What today's agent would make of a recorded start. Nothing is written."""
        self.options = self.options | {"criteria": started.criteria}
        goal, parts = await self._goal(started.goal), self._parts(ev.RunStarted(""))
        writer = Writer(self.store, 0, SessionInfo(id=self.session, project=project), State())
        furnished, parts = await self._furnish(writer, goal, parts)
        return furnished or goal, parts

    async def fork(self, source: str, turn: int | None) -> str:
        from stoic.runtime import transfer

        check_owner(await self.store.info(source), listing := self._listing(""))
        await transfer.fork(self.store, source, turn, listing, await self._instructions())
        return self.session

    def _listing(self, title: str) -> SessionInfo:
        info = SessionInfo(
            id=self.session, agent=self.agent.name, title=title, source=internals(self.agent).source
        )
        if self.parent is None:
            return replace(info, sender=self.chat.sender if self.chat else self.sender)
        above = self.parent.run.writer.info
        return replace(info, parent=above.id, sender=above.sender, source=None)

    async def _goal(self, prompt: Prompt) -> Goal:
        agent, options, guardrails = self.agent, self.options, internals(self.agent).guardrails
        if is_blank(content := as_content(prompt)):
            raise UsageError("The goal is empty. Say what the agent should do.")
        if is_blank(content := await guardrails.check_content(content)):
            raise Blocked("A guardrail left nothing of the goal.")
        criteria = arguments.as_texts("criteria", options.get("criteria"))
        model = options.get("model")
        started = ev.RunStarted(
            content,
            limits=(agent.limits | arguments.as_limits(options.get("limits"))).given,
            criteria=tuple([await guardrails.check_input(each) for each in criteria]),
            settings=arguments.as_settings(options.get("settings")),
            model=model if isinstance(model, str) else "",
            provider="" if isinstance(model, str | None) else arguments.as_provider(model).name,
            require_tool=bool(options.get("require_tool")),
            key=self.key or "",
            tries=self.output.tries if self.output else 0,
        )
        system, imported = await self._history()
        instructions = await self._instructions()
        knowledge = {"history": system} if system.strip() not in instructions else {}
        if internals(agent).initial_memory:
            knowledge["initial_memory"] = "\n- ".join(
                ["What you already know:", *internals(agent).initial_memory]
            )
        return Goal(
            started,
            ev.Instructed(instructions, knowledge),
            imported,
            reuse_if=self.reuse_if,
            is_deferred=self.key is not None,
        )

    async def _history(self) -> tuple[str, ev.Imported | None]:
        system, messages = import_history(self.options.get("history") or (), new_call_id)
        checked = []
        for message in messages:
            if message.role == "user":
                content = await internals(self.agent).guardrails.check_content(message.content)
                message = replace(message, content="(Removed.)" if is_blank(content) else content)
            checked.append(message)
        return system, ev.Imported(tuple(checked)) if checked else None

    async def _instructions(self) -> str:
        return await internals(self.agent).instructions_for(self.options.get("deps"))

    def _parts(self, started: ev.RunStarted) -> RunConfig:
        agent, parent = self.agent, self.parent
        model = self.options.get("model") or started.model
        if started.provider == ev.GUEST:
            raise UsageError(f"Session {self.session!r} is a guest's run, which is never woken.")
        if not model and started.provider not in ("", agent.model.name):
            raise UsageError(
                f"This run was given the model {started.provider}. Give it to wake too, as model=."
            )
        if started.tries and not self.output:
            raise UsageError(
                f"Session {self.session!r} is a think. Run its program again, with the same job=."
            )
        answering = [LocalToolset([self.output.tool])] if self.output else []
        return RunConfig(
            output=self.output,
            model=internals(agent).provider(model or agent.model),
            toolsets=[*internals(agent).toolsets, *self.toolsets, *answering],
            settings=internals(agent).settings,
            deps=self.options.get("deps"),
            gate=internals(agent).gate.inside(parent.run.config.gate) if parent else internals(agent).gate,
            guardrails=internals(agent).guardrails,
            on_stop=internals(agent).on_stop,
            on_suspend=agent.on_suspend,
            signals=internals(agent).signals,
            quota=internals(agent).quota,
            compaction_model=internals(agent).compaction_model,
        )
