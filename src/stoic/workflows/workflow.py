"""`@workflow`, and the way from a call of it into `runtime/session.py`."""

import inspect
import json
import os
from collections.abc import Awaitable, Callable, Coroutine, Mapping, Sequence
from contextvars import Context, ContextVar, copy_context
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, Concatenate, Generic, ParamSpec, Self, TypedDict, TypeVar, Unpack, overload
from weakref import WeakKeyDictionary, WeakValueDictionary

from msgspec.structs import replace

from stoic._util.aio import block_on
from stoic._util.folders import data_folder
from stoic._util.secrets import holds_secret
from stoic._util.wording import shorten, unknown
from stoic.agent import arguments
from stoic.governance import Governance
from stoic.governance.governance import Quota
from stoic.governance.guardrails import methods_of
from stoic.kernel import events as ev
from stoic.kernel.decide import spent_budget
from stoic.kernel.errors import StoicError, UsageError
from stoic.kernel.exchange import Reply, Request
from stoic.kernel.inbox import Pending
from stoic.kernel.limits import Limits
from stoic.kernel.messages import as_name, text_of
from stoic.kernel.result import Result
from stoic.kernel.state import State
from stoic.kernel.stream import Emit
from stoic.runtime.calls import RunMustRest
from stoic.runtime.config import RunConfig, new_session_id
from stoic.runtime.deps import RunDeps, as_factory, handed_down
from stoic.runtime.gate import Gate
from stoic.runtime.log import Writer, read_state
from stoic.runtime.run import Child, Goal, Parent, Plugin, RunContext, adopting, below, current_run
from stoic.runtime.session import Queued, check_owner, drive, enqueue, open_session, prepare
from stoic.runtime.stream import EventSink, Stream, wait_for_release
from stoic.runtime.tenants import whom_for
from stoic.storage import SessionInfo, Store, open_store
from stoic.tools import Tool, ToolContext, ToolError, tool
from stoic.tools.deps import UnfitDeps
from stoic.tools.function import FunctionInvoker, FunctionTool
from stoic.tools.results import NoJson
from stoic.tools.tool import invoker_of, with_run
from stoic.workflows.children import adopt, run_child
from stoic.workflows.engine import Engine
from stoic.workflows.failures import noting_errors
from stoic.workflows.flow import Flow
from stoic.workflows.steering import Steering
from stoic.workflows.steps import Callee, legal_name
from stoic.workflows.values import as_logged, loggable, read_as, return_type

P = ParamSpec("P")
R = TypeVar("R")

_DEEPEST = 8

offered: "WeakValueDictionary[str, Workflow[..., Any]]" = WeakValueDictionary()
"""These have been made tools. A replay looks here for the code of a session that a call started."""
run_by: "WeakKeyDictionary[Tool, Workflow[..., Any]]" = WeakKeyDictionary()
"""This has the workflow that each of those tools runs."""

Awaited = dict[tuple[str, str], tuple["Workflow[..., Any]", Any]]
"""The workflows that a replay saw its code await, with their deps, each by its name and its goal."""
_note_awaited: ContextVar[Callable[["WorkflowRun", Goal], None] | None] = ContextVar("note", default=None)


class WorkflowOptions(TypedDict, total=False):
    """The keyword arguments of `@workflow`. They mean what they do for an `Agent`."""

    name: str
    """Its sessions are listed under this. By default it is the function's name."""
    store: arguments.PathLike | Store | None
    limits: Limits | None
    """They bound the workflow together with all the thinks and runs inside it."""
    governance: Governance | None
    hooks: Sequence[Any]
    on_suspend: Callable[[Pending], Any] | None
    deps_factory: Callable[[SessionInfo], Any] | None
    """It makes the deps, sync or async, in whichever process starts or wakes a session without them."""


class Workflow(Steering, Generic[P, R]):
    """What `@workflow` makes of a function. Each session is one run of it."""

    def __init__(
        self, function: Callable[Concatenate[Flow[Any], P], Awaitable[R]], **options: Unpack[WorkflowOptions]
    ) -> None:
        for option in options.keys() - WorkflowOptions.__annotations__.keys():
            raise UsageError(unknown("workflow option", option, WorkflowOptions.__annotations__))
        _check_function(function)
        self.name = as_name("A workflow's name", options.get("name") or function.__name__)
        self.limits = _as_limits(options.get("limits"))
        self.on_suspend = options.get("on_suspend")
        store = options.get("store")
        self.store = open_store(data_folder() / "stoic.db" if store is None else store)
        self._owns_store = self.store is not store
        hooked = methods_of("hook", options.get("hooks", ()), "before_tool", "after_tool", "on_stop")
        governance = arguments.of_type("governance", Governance, options.get("governance"))
        rules = [(self.name, governance)] if governance else []
        gate = Gate(rules, hooked["before_tool"], hooked["after_tool"])
        self._definition = Definition(
            function, self.name, gate, hooked["on_stop"], as_factory(options.get("deps_factory"))
        )
        self.__doc__ = function.__doc__

    def __repr__(self) -> str:
        return f"<workflow {self.name}>"

    async def run(
        self,
        /,
        *args: Any,
        session: str | None = None,
        deps: Any = None,
        limits: Limits | None = None,
        stay: bool = False,
        tenant: str | None = None,
        sender: str | None = None,
        metadata: Mapping[str, Any] | None = None,
        **kwargs: Any,
    ) -> Result[R]:
        """Run it with these arguments until it ends or every branch waits. `.output` is what it returned.

        Running it again on the same `session` goes on from where it stopped, or gives its result. With
        `stay`, it waits in this process however long that takes.
        """
        given = self._definition.bind(args, kwargs)
        run = WorkflowRun(self, session, deps, limits, stay, tenant=tenant, sender=sender, metadata=metadata)
        return await run.start(given, EventSink())

    def run_sync(self, /, *args: Any, **kwargs: Any) -> Result[R]:
        """Do what `run` does, in a script that cannot await."""
        return block_on(self.run(*args, **kwargs))

    def stream(
        self,
        /,
        *args: Any,
        session: str | None = None,
        deps: Any = None,
        limits: Limits | None = None,
        stay: bool = False,
        tenant: str | None = None,
        sender: str | None = None,
        metadata: Mapping[str, Any] | None = None,
        **kwargs: Any,
    ) -> Stream[R]:
        """Do what `run` does, and yield its steps' events and its children's, the last of which is `Done`."""
        run = WorkflowRun(self, session, deps, limits, stay, tenant=tenant, sender=sender, metadata=metadata)
        return Stream(run.session, partial(run.start, self._definition.bind(args, kwargs)))

    async def wake(
        self,
        session: str,
        *,
        deps: Any = None,
        limits: Limits | None = None,
        stay: bool = False,
        tenant: str | None = None,
    ) -> Result[R]:
        """Continue a session that crashed, failed or is suspended. Of a finished one, give the result.

        One that its budget has stopped goes on too, if `limits` or the workflow's own are higher now.
        """
        return await WorkflowRun(self, session, deps, limits, stay, tenant=tenant).wake(EventSink())

    def wake_stream(
        self,
        session: str,
        *,
        deps: Any = None,
        limits: Limits | None = None,
        stay: bool = False,
        tenant: str | None = None,
    ) -> Stream[R]:
        """Do what `wake` does, and yield its events."""
        return Stream(session, WorkflowRun(self, session, deps, limits, stay, tenant=tenant).wake)

    def as_tool(
        self,
        *,
        name: str | None = None,
        description: str | None = None,
        background: bool = False,
        ends_run: bool = False,
        enabled: Callable[[Any], Any] | None = None,
    ) -> Tool:
        """Make a tool that runs this workflow, under its caller's rules and budget. See `Agent.as_tool`."""
        definition, offered[self.name] = self._definition, self
        base = tool(
            definition.signature,
            name=name,
            description=description,
            idempotent=True,
            needs=(),
            background=background,
            ends_run=ends_run,
            enabled=enabled,
        )

        async def run(ctx: ToolContext, checked: Any) -> Any:
            given = loggable(invoker_of(base).values(checked), "An argument", is_read_back=True)
            child = WorkflowRun(self, None).as_child(given)
            try:
                result = await run_child(RunContext.of(ctx), child, ctx.key)
            except StoicError as error:
                if isinstance(error, UnfitDeps) and ctx.key not in RunContext.of(ctx).state.relayed:
                    raise RunMustRest(error) from None
                raise ToolError(f"{self.name} failed: {error}") from error
            if result.status != "completed":
                raise ToolError(f"{self.name} stopped as {result.status}. {result.error}".strip())
            return result.output

        run_by[made := with_run(base, run)] = self
        return made

    async def aclose(self) -> None:
        """Close the store that it opened. That is optional, and it still works afterwards."""
        await wait_for_release()
        if self._owns_store:
            await self.store.aclose()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()


@overload
def workflow(function: Callable[Concatenate[Flow[Any], P], Awaitable[R]], /) -> Workflow[P, R]: ...


@overload
def workflow(
    **options: Unpack[WorkflowOptions],
) -> Callable[[Callable[Concatenate[Flow[Any], P], Awaitable[R]]], Workflow[P, R]]: ...


def workflow(function: Any = None, /, **options: Unpack[WorkflowOptions]) -> Any:
    """Make an async function durable: after a crash or a long wait it goes on from where it stopped.

    @workflow(store="agent.db")
    async def ship(flow: Flow, order: str) -> str:
        await flow.step(charge, order)
        await flow.wait("packed")
        return await flow.step(send, order)

    result = await ship.run("A1", session="A1")
    """
    return partial(Workflow, **options) if function is None else Workflow(function, **options)


def _check_function(function: Any) -> None:
    names = list(inspect.signature(function).parameters) if inspect.iscoroutinefunction(function) else []
    if not names or names[0] in ("self", "cls"):
        raise UsageError(
            "A workflow is an async function whose first parameter takes its Flow. It is no method."
        )
    for name in names[1:]:
        if name in ("session", "deps", "limits", "stay", "tenant", "sender", "metadata"):
            raise UsageError(f"Rename the workflow's parameter {name}, since run() takes that for itself.")


def _as_limits(given: Limits | None) -> Limits:
    limits = arguments.as_limits(given)
    for name in sorted(limits.given.keys() & {"turns", "context"}):
        raise UsageError(f"A workflow has no {name} to limit. Give that limit to the agents inside it.")
    return limits


@dataclass
class Definition:
    """A workflow's function and its checked options, for the rest of Stoic."""

    function: Callable[..., Awaitable[Any]]
    name: str
    gate: Gate
    on_stop: Sequence[Callable[..., Any]]
    deps_factory: Callable[[SessionInfo], Any] | None
    source: str | None = None
    """The command line notes here where it found the workflow, and each session's listing records it."""

    @cached_property
    def signature(self) -> FunctionTool[..., Any]:
        """A tool that has the workflow's parameters, less its flow. It is never run."""
        made = tool(partial(self.function, None), name=legal_name(self.name))
        assert made.spec  # It raises if the hints make no schema.
        return made

    @cached_property
    def _callee(self) -> Callee:
        return Callee(self.signature)

    def bind(self, args: tuple[Any, ...], kwargs: Mapping[str, Any]) -> dict[str, Any]:
        """Give the arguments by name, as JSON's own types."""
        given = self._callee.bind(args, kwargs)
        return dict(loggable(given, f"For {self.name}, the argument", is_read_back=True))

    def checked(self, given: dict[str, Any]) -> tuple[dict[str, Any], Any]:
        """Check JSON arguments by the annotations. Give them repaired, and as the invoker takes them."""
        try:
            return invoker_of(self.signature).accept(given)
        except ToolError as error:
            raise UsageError(str(error)) from None

    def as_goal(self, given: dict[str, Any]) -> str:
        """Check JSON arguments, and give them as the log holds them."""
        text = json.dumps(self.checked(given)[0], ensure_ascii=False)
        if holds_secret(text.encode()):
            raise UsageError("A workflow's arguments are logged, so they cannot hold a secret. Use deps.")
        return text

    async def call(self, flow: Flow[Any], given: dict[str, Any]) -> str:
        """Run the function, and give its result as JSON."""
        invoker = invoker_of(self.signature)
        assert isinstance(invoker, FunctionInvoker)
        args, kwargs = invoker.arrange(self.checked(given)[1], ToolContext(deps=flow.deps))
        value = await self.function(flow, *args, **kwargs)
        try:
            self.parse(json.loads(text := as_logged(value, return_type(self.function))))
        except (NoJson, ValueError) as error:
            why = shorten(str(error), 300)
            raise UsageError(
                f"What {self.name} returned cannot be logged as its declared type: {why}"
            ) from None
        return text

    def parse(self, output: Any) -> Any:
        return read_as(self._callee.returns, output)


def definition_of(flow: Workflow[..., Any]) -> Definition:
    """Give the parts of a workflow that are not public."""
    return flow._definition


def with_options(flow: Workflow[..., Any], **options: Unpack[WorkflowOptions]) -> Workflow[..., Any]:
    """Make a copy with these options. Rules and hooks join its own, and anything else takes their place."""
    own = definition_of(flow)
    options["name"], options["store"] = options.get("name") or flow.name, options.get("store") or flow.store
    options["limits"] = flow.limits | options.get("limits")
    options["on_suspend"] = options.get("on_suspend") or flow.on_suspend
    options["deps_factory"] = options.get("deps_factory") or own.deps_factory
    added = definition_of(copy := Workflow(own.function, **options))
    # Under one name, a rate limit of one set of rules would hide the other's.
    rules = [(f"{name}, as configured", each) for name, each in added.gate.rules]
    added.gate = own.gate.inside(Gate(rules, added.gate.before_tool, added.gate.after_tool))
    added.on_stop = [*own.on_stop, *added.on_stop]
    return copy


class WorkflowRun:
    """Starts, queues or wakes one session of a workflow. It is also that run's `Runner`."""

    name = ev.WORKFLOW

    def __init__(
        self,
        flow: Workflow[..., Any],
        session: str | None,
        deps: Any = None,
        limits: Limits | None = None,
        stay: bool = False,
        parent: Parent | None = None,
        plugins: Sequence[Plugin] = (),
        **whom: Any,
    ) -> None:
        self._flow, self._definition, self._parent = flow, definition_of(flow), parent
        self._deps, self._limits, self._stay = deps, _as_limits(limits), stay
        self._given_session, self._plugins = session, plugins
        self.session = new_session_id() if session is None else as_name("A session id", session)
        self._whom = whom
        self._store, self._about = whom_for(parent.run.writer.store if parent else flow.store, **whom)

    async def start(self, given: dict[str, Any], sink: EventSink) -> Result:
        """Start the session with these JSON arguments, or take it up if it was started with the same."""
        goal = self._goal(given)
        if adopt_child := adopting.get():
            if note := _note_awaited.get():
                note(self, goal)
            return await adopt_child(self.as_child(given), sink)
        return await self._drive(goal, sink)

    async def wake(self, sink: EventSink, known: State | None = None) -> Result:
        """Continue the session. `known` is its state, if the caller has just read that."""
        return await self._drive(None, sink, known)

    async def enqueue(self, given: dict[str, Any], key: str = "") -> Queued:
        """Log the start for a later `wake`. A session that has the same start already is left as it is."""
        goal = self._goal(given, key)
        for info in await self._store.sessions(id=self.session):  # Someone may be running it.
            check_owner(info, self._listing(goal))
            if self._has_started(await read_state(self._store, self.session), goal):
                return Queued(self.session, 0)
        async with open_session(self._store, self._listing(goal)) as writer:
            if self._has_started(writer.state, goal):
                return Queued(self.session, 0)
            return await enqueue(self._context(writer, EventSink(), None), goal)

    async def check(self, awaited: Awaited | None = None) -> None:
        """Raise `CodeChanged` if today's code does not fit the session's log. Nothing runs or is written.

        The child workflows that the code comes to are added to `awaited`.
        """

        def note(child: WorkflowRun, goal: Goal) -> None:
            if awaited is not None:
                key = child._flow.name, text_of(goal.started.goal)
                awaited[key] = child._flow, child._deps_below(engine.run)

        listing, state = await self._store.info(self.session), await read_state(self._store, self.session)
        writer = Writer(self._store, 0, listing, state)
        engine = Engine(self._context(writer, EventSink(), await self._deps_for(writer)))
        code, context = self._code(engine)
        context.run(_note_awaited.set, note)
        await engine.check(code, context)

    def as_child(self, given: dict[str, Any]) -> Child:
        """Describe this run to the workflow that awaits it, or to the tool that calls it."""

        async def start(parent: Parent, session: str, sink: EventSink) -> Result:
            deps = self._deps_below(parent.run)
            child = WorkflowRun(self._flow, session, deps, self._limits, parent=parent, **self._whom)
            return await child.start(given, sink)

        return Child(
            name=self._flow.name,
            arguments=given,
            identity=None,
            session=self._given_session,
            start=start,
            parse=self._definition.parse,
            is_workflow=True,
        )

    async def take_turn(self, run: RunContext, request: Request, emit: Emit) -> Reply:
        engine = Engine(run, stays=self._stay)
        return await engine.execute(*self._code(engine))

    def _code(self, engine: Engine) -> tuple[Coroutine[Any, Any, str], Context]:
        given = json.loads(text_of(engine.run.state.run.started.goal))
        self._definition.checked(given)
        context = copy_context()
        context.run(adopting.set, partial(adopt, engine))
        context.run(current_run.set, None)
        return self._definition.call(Flow(engine), given), context

    async def _drive(self, goal: Goal | None, sink: EventSink, known: State | None = None) -> Result:
        if adopting.get():
            raise UsageError("Inside a workflow, await another's run(). It is woken with its parent.")
        async with open_session(self._store, self._listing(goal), known) as writer:
            goal = None if self._has_started(writer.state, goal) else goal
            if not (goal or writer.state.last_run):
                await self._store.info(self.session)  # It raises `SessionNotFound`.
            new_limits = None if goal or self._parent else self._new_limits(writer.state)
            has_work = goal or writer.state.unfinished or new_limits
            run = self._context(writer, sink, await self._deps_for(writer) if has_work else None)
            await prepare(run, goal, new_limits)
            return await drive(run)

    def _new_limits(self, state: State) -> ev.Woken | None:
        """Give the wake that changes the run's limits, or that continues it after its budget, if one does."""
        if not (run := state.last_run):
            return None
        own = tuple(dict.fromkeys([*run.started.own_limits, *self._limits.given]))
        if not run.is_out_of_budget:
            limits = run.limits | self._limits
            is_new = (limits, own) != (run.limits, run.started.own_limits)
            return ev.Woken(limits.given, own) if is_new and state.unfinished else None
        declared: dict[str, Any] = {n: most for n, most in self._flow.limits.given.items() if n not in own}
        limits = run.limits | Limits(**declared) | self._limits
        return None if spent_budget(replace(run, limits=limits)) else ev.Woken(limits.given, own)

    def _has_started(self, state: State, goal: Goal | None) -> bool:
        if not (last := state.last_run):
            return False
        if not last.journal:
            raise UsageError(f"Session {self.session!r} is an agent's, and not a workflow's.")
        if goal and json.loads(text_of(goal.started.goal)) != json.loads(text_of(last.started.goal)):
            raise UsageError(
                f"Session {self.session!r} was started with other arguments: "
                f"{shorten(text_of(last.started.goal), 200)}. Give the same, or use another session."
            )
        return True

    def _goal(self, given: dict[str, Any], key: str = "") -> Goal:
        text, limits = self._definition.as_goal(given), (self._flow.limits | self._limits).given
        seed, own = os.urandom(16).hex(), tuple(self._limits.given)
        return Goal(ev.RunStarted(text, limits, key=key, kind="workflow", seed=seed, own_limits=own))

    def _listing(self, goal: Goal | None) -> SessionInfo:
        title = shorten(text_of(goal.started.goal), 80) if goal else ""
        listing = replace(self._about, id=self.session, agent=self._flow.name, title=title)
        return (
            below(self._parent, listing) if self._parent else replace(listing, source=self._definition.source)
        )

    def _deps_below(self, parent: RunContext) -> Any:
        inherited = handed_down(parent.config.deps, self._definition.deps_factory)
        return inherited if self._deps is None else self._deps

    async def _deps_for(self, writer: Writer) -> Any:
        return await RunDeps(self._deps).make(self._flow.name, self._definition.deps_factory, writer.info)

    def _context(self, writer: Writer, sink: EventSink, deps: Any) -> RunContext:
        definition, parent = self._definition, self._parent
        config = RunConfig(
            model=None,
            settings={},
            deps=deps,
            gate=noting_errors(definition.gate.inside(parent.run.config.gate) if parent else definition.gate),
            quota=Quota(depth=_DEEPEST),
            on_stop=definition.on_stop,
            on_suspend=self._flow.on_suspend,
            hears_signals=False,
        )
        plugins = [_TypedResult(definition), *self._plugins]
        return RunContext(writer, config, sink, plugins=plugins, parent=parent, runner=self)


class _TypedResult(Plugin):
    def __init__(self, definition: Definition) -> None:
        self._definition = definition

    def finish(self, run: RunContext, result: Result) -> Result:
        is_done = result.status == "completed"
        return replace(result, output=self._definition.parse(result.output)) if is_done else result
