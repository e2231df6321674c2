"""The agent."""

from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any, Self, TypedDict, Unpack

from stoic.agent import arguments
from stoic.agent.arguments import PathLike, ToolLike
from stoic.agent.blocking import block_on
from stoic.kernel import events as ev
from stoic.kernel.errors import UsageError
from stoic.kernel.exchange import Provider
from stoic.kernel.importing import import_history
from stoic.kernel.limits import Limits
from stoic.kernel.messages import Image, Message, as_content, encodable, is_blank, text_of
from stoic.kernel.result import Result
from stoic.kernel.wording import shorten, unknown
from stoic.runtime.feed import Audience, Stream, let_go
from stoic.runtime.parts import Parts, new_call_id, new_session_id
from stoic.runtime.session import Goal, run_session
from stoic.storage import SessionInfo, Store, open_store
from stoic.tools import Toolset
from stoic.tools.threads import resolved

Prompt = str | Image | Sequence[str | Image]


class RunOptions(TypedDict, total=False):
    session: str | None
    """The session to continue or to create. By default a new one."""
    deps: Any
    """What tools find in `ctx.deps`. It is not logged, so give it to `wake` again."""
    criteria: Sequence[str] | None
    history: Iterable[Message | Mapping[str, Any]] | None
    """Messages to start a new session from: a `result.messages`, or Chat Completions dicts."""
    require_tool: bool
    """Force a call on the first turn."""
    model: str | Provider | None
    settings: Mapping[str, Any] | None
    limits: Limits | None


class Agent:
    """A model with instructions and tools, whose every step is logged before it is taken.

        agent = Agent("openai:gpt-5-mini", instructions="Be brief.", tools=[add])
        result = await agent.run("What is 17 + 28?", session="s1")

    One agent can run any number of sessions at once.
    """

    def __init__(
        self,
        model: str | Provider,
        *,
        name: str = "agent",
        instructions: str | Callable[[Any], str | Awaitable[str]] = "",
        tools: Iterable[ToolLike] | Toolset = (),
        settings: Mapping[str, Any] | None = None,
        limits: Limits | None = None,
        initial_memory: Iterable[str] = (),
        store: PathLike | Store | None = None,
        data_dir: PathLike | None = None,
    ) -> None:
        self.name = arguments.as_name("An agent's name", name)
        self.model = arguments.as_provider(model)
        self.limits = arguments.as_limits(limits)
        self.data_dir = arguments.data_folder(data_dir)
        self.store = open_store(self.data_dir / "stoic.db" if store is None else store)
        self._owns_store = self.store is not store
        self._instructions = instructions
        self._toolsets = arguments.as_toolsets(tools)
        self._settings = arguments.as_settings(settings)
        self._initial_memory = arguments.as_texts("initial_memory", initial_memory)
        self._named_models: dict[str, Provider] = {}
        self._source: str | None = None

    def __repr__(self) -> str:
        return f"Agent({self.model.name!r}, name={self.name!r})"

    async def run(self, goal: Prompt, **options: Unpack[RunOptions]) -> Result:
        """Work toward the goal until the model answers or a limit is reached."""
        return await self._run(_session_of(options), goal, options, Audience())

    def run_sync(self, goal: Prompt, **options: Unpack[RunOptions]) -> Result:
        """`run`, for scripts and notebooks."""
        return block_on(self.run(goal, **options))

    def stream(self, goal: Prompt, **options: Unpack[RunOptions]) -> Stream:
        """`run`, as events that end with `Done`."""
        session = _session_of(options)
        return Stream(session, partial(self._run, session, goal, options))

    async def wake(self, session: str, *, deps: Any = None, model: str | Provider | None = None) -> Result:
        """Continue a run that crashed, failed or is suspended. Of a finished one, give the result."""
        return await self._wake(session, deps, model, Audience())

    def wake_stream(self, session: str, *, deps: Any = None, model: str | Provider | None = None) -> Stream:
        """`wake`, as events that end with `Done`."""
        return Stream(session, partial(self._wake, session, deps, model))

    async def interrupt(self, session: str) -> None:
        """End the session's run as `user_abort`, whichever process has it."""
        await self.store.info(session)
        await self.store.post(session, ev.encode(ev.Interrupt()))

    async def aclose(self) -> None:
        """Close connections now. That is optional, and the agent still works afterwards."""
        await let_go()
        for part in (self.model, *self._named_models.values(), *self._toolsets):
            if close := getattr(part, "aclose", None):
                await close()
        if self._owns_store:
            await self.store.aclose()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    async def _run(self, session: str, prompt: Prompt, options: RunOptions, audience: Audience) -> Result:
        goal = await self._goal(prompt, options)
        info = self._listing(session, shorten(text_of(goal.started.goal), 80))
        parts_for = partial(self._parts, options.get("deps"), options.get("model"))
        return await run_session(self.store, info, goal, parts_for, audience)

    async def _wake(
        self, session: str, deps: Any, model: str | Provider | None, audience: Audience
    ) -> Result:
        info = self._listing(arguments.as_name("A session id", session), "")
        return await run_session(self.store, info, None, partial(self._parts, deps, model), audience)

    def _listing(self, session: str, title: str) -> SessionInfo:
        return SessionInfo(id=session, agent=self.name, title=title, source=self._source)

    async def _goal(self, prompt: Prompt, options: RunOptions) -> Goal:
        if is_blank(content := as_content(prompt)):
            raise UsageError("The goal is empty. Say what the agent should do.")
        model = options.get("model")
        started = ev.RunStarted(
            content,
            limits=(self.limits | arguments.as_limits(options.get("limits"))).given,
            criteria=arguments.as_texts("criteria", options.get("criteria")),
            settings=arguments.as_settings(options.get("settings")),
            model=model if isinstance(model, str) else "",
            require_tool=bool(options.get("require_tool")),
        )
        system, messages = import_history(options.get("history") or (), new_call_id)
        instructions = await self._instructions_for(options.get("deps"))
        knowledge = {}
        if system and not instructions:
            knowledge["history"] = system
        if self._initial_memory:
            knowledge["initial_memory"] = "\n- ".join(["What you already know:", *self._initial_memory])
        return Goal(
            started, ev.Instructed(instructions, knowledge), ev.Imported(messages) if messages else None
        )

    async def _instructions_for(self, deps: Any) -> str:
        given = self._instructions
        text = (await resolved(given(deps)) if callable(given) else given) or ""
        if not isinstance(text, str):
            raise UsageError(
                f"Instructions are text, or a function of the deps that gives text, not {text!r}."
            )
        return encodable(text)

    def _parts(self, deps: Any, model: str | Provider | None, started: ev.RunStarted) -> Parts:
        chosen = model or started.model or self.model
        if isinstance(chosen, str) and chosen not in self._named_models:
            self._named_models[chosen] = arguments.as_provider(chosen)
        provider = self._named_models[chosen] if isinstance(chosen, str) else arguments.as_provider(chosen)
        return Parts(provider=provider, toolsets=self._toolsets, settings=self._settings, deps=deps)


def _session_of(options: RunOptions) -> str:
    for option in options.keys() - RunOptions.__annotations__.keys():
        raise TypeError(unknown("option", option, RunOptions.__annotations__))
    session = options.get("session")
    return new_session_id() if session is None else arguments.as_name("A session id", session)
