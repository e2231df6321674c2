"""What users hold: an untrusted agent, with its grants and its limits."""

import os
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from importlib.util import decode_source
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, Unpack

from msgspec import Struct, field, json, structs

from stoic._util.aio import close_all
from stoic._util.folders import data_folder
from stoic._util.secrets import protect_settings
from stoic._util.wording import unknown
from stoic.governance import Governance
from stoic.governance.governance import Policy, Quota
from stoic.governance.guardrails import methods_of
from stoic.governance.names import warn
from stoic.guest import wire
from stoic.kernel import events as ev
from stoic.kernel.errors import SessionBusy, UsageError
from stoic.kernel.exchange import Provider
from stoic.kernel.inbox import Pending, storable
from stoic.kernel.limits import Limits
from stoic.kernel.messages import as_name
from stoic.kernel.usage import Usage
from stoic.memory import Journal
from stoic.memory.ranking import NOT_CLOSE
from stoic.providers.presets import as_provider
from stoic.runtime.config import RunConfig, new_session_id
from stoic.runtime.gate import Gate
from stoic.runtime.run import Goal, RunContext
from stoic.runtime.session import Queued, drive, enqueue, open_session, prepare
from stoic.runtime.stream import EventSink, Stream
from stoic.runtime.tenants import Whom, scope, whom_for
from stoic.sandbox import engine
from stoic.sandbox.capabilities import CAPABILITIES, FUNCTIONS, Grants, GuestState
from stoic.sandbox.contract import DEFAULT_FUEL, Bounds, Ending, Guest, PythonSource, Status
from stoic.sandbox.database import GuestDatabase
from stoic.sandbox.runner import GuestFailed, GuestRunner, close_cut_off, is_queued
from stoic.storage import SessionInfo, Store, open_store
from stoic.storage.queues import Mailboxes, Task
from stoic.storage.scoped import sender_of, store_for, tenant_of
from stoic.storage.store import as_listed
from stoic.tools import Toolset

if TYPE_CHECKING:
    from stoic.tools import Endpoint
    from stoic.tools.web.broker import Broker

PathLike = str | os.PathLike[str]


class Outcome(Struct, frozen=True):
    """An outcome says how a guest's run ended, and what the guest printed."""

    status: Status
    logs: list[str]
    error: str | None
    """The error is the guest's traceback, or what stopped it."""
    session: str = ""
    usage: Usage = field(default_factory=Usage)


class Sandbox:
    """A sandbox runs an untrusted agent, which has only the capabilities that it is granted.

    box = Sandbox(name="scanner", capabilities=["database"], seconds=5)
    outcome = await box.run('print("Hello")')
    """

    def __init__(
        self,
        *,
        name: str = "guest",
        store: PathLike | Store | None = None,
        capabilities: Iterable[str] = (),
        seconds: float = 30,
        memory_mb: int = 128,
        fuel: int | None = DEFAULT_FUEL,
        database_mb: float = 64,
        config: Mapping[str, Any] | None = None,
        endpoints: Iterable["str | Endpoint"] = (),
        intent_policy: Mapping[str, Any] | None = None,
        model: str | Provider | None = None,
        settings: Mapping[str, Any] | None = None,
        limits: Limits | None = None,
        mcp: Sequence[Toolset] = (),
        memory: Journal | None = None,
        peers: Mapping[str, Any] | None = None,
        governance: Governance | None = None,
        hooks: Sequence[Any] = (),
        on_suspend: Callable[[Pending], Any] | None = None,
        quota: Quota | None = None,
        data_dir: PathLike | None = None,
    ) -> None:
        self.name = as_name("An agent's name", name)
        self.store = open_store(data_folder(data_dir) / "stoic.db" if store is None else store)
        self.on_suspend = on_suspend
        self._owns_store = self.store is not store
        self._bounds = Bounds(seconds=seconds, memory_mb=memory_mb, fuel=fuel)
        self._limits = Limits(tokens=1_000_000) | limits
        granted = checked_capabilities(capabilities)
        if "infer" in granted and model is None:
            raise UsageError("The capability 'infer' needs a model.")
        if not (isinstance(mcp, list | tuple) and all(isinstance(each, Toolset) for each in mcp)):
            raise UsageError("mcp= takes a list of servers, as in mcp=[MCP(...)].")
        if not isinstance(memory, Journal | None):
            raise UsageError(f"memory= takes a Journal, not {memory!r}.")
        self._grants = Grants(
            agent=name,
            capabilities=granted,
            config=storable(dict(config or {}), "config="),
            database=GuestDatabase(self.store, name, data_folder(data_dir), database_mb),
            journal=(memory or Journal(self.store, name, embedder="auto")) if "journal" in granted else None,
            max_distance=None if memory else NOT_CLOSE,
            broker=_broker(endpoints, intent_policy) if granted & {"http", "websocket"} else None,
            model=None if model is None else as_provider(model),
            servers=mcp,
            peers={peer: _sender(remote) for peer, remote in (peers or {}).items()},
        )
        hooked = methods_of("hook", hooks, "before_tool", "after_tool", "on_stop")
        gate = Gate([(name, governance)] if governance else [], hooked["before_tool"], hooked["after_tool"])
        if governance:
            gate.check(
                [each.tool for each in FUNCTIONS.values() if each.capability in granted],
                [each.tool for each in FUNCTIONS.values() if not each.capability],
                is_complete=not mcp,
            )
            ungated = {key for key, each in FUNCTIONS.items() if not (each.has_effects or each.tool.needs)}
            for function in sorted(ungated & Policy(governance).named_tools()):
                warn(f"The rules name {function!r}, which needs no permission and does not pass the gate.")
        protect_settings(settings)
        self._config = partial(
            RunConfig,
            model=None,
            settings=dict(settings or {}),
            gate=gate,
            on_stop=hooked["on_stop"],
            quota=quota or Quota(memory_writes=(1000, 60)),
            hears_signals=False,
        )
        self._tidied: set[tuple[str | None, str | None]] = set()

    def __repr__(self) -> str:
        return f"Sandbox(name={self.name!r})"

    async def run(
        self, guest: str | os.PathLike[str], *, session: str | None = None, **whom: Unpack[Whom]
    ) -> Outcome:
        """Run Python source or, given a `Path`, a Python file, a folder or a `.wasm` component."""
        return await launch(self, guest, session or new_session_id(), EventSink(), **whom)

    def stream(
        self, guest: str | os.PathLike[str], *, session: str | None = None, **whom: Unpack[Whom]
    ) -> Stream:
        """Do what `run` does, and yield its events. Each line of the guest's log is a `TextDelta`."""
        session = session or new_session_id()
        return Stream(session, partial(launch, self, guest, session, **whom))

    async def send(self, payload: Any, *, sender: str = "host", tenant: str | None = None) -> str:
        """Leave a task in this agent's mailbox, and give its id."""
        return await Mailboxes(scope(self.store, tenant)).send(self.name, sender, _sendable(payload))

    async def set_aside(self, *, tenant: str | None = None) -> list[Task]:
        """List the tasks that kept failing, and are no longer delivered."""
        return await Mailboxes(scope(self.store, tenant)).set_aside(self.name)

    async def aclose(self) -> None:
        """Close its connections now. That is optional, and it still works afterwards."""
        await close_all(self._grants.model, *self._grants.servers, self.store if self._owns_store else None)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    def _beginning(
        self, about: SessionInfo, name: str, session: str, key: str = ""
    ) -> tuple[SessionInfo, Goal]:
        title = f"Run {name}"
        listing = structs.replace(about, id=as_name("A session id", session), agent=self.name, title=title)
        started = ev.RunStarted(title, limits=self._limits.given, provider=ev.GUEST, key=key, kind="guest")
        return listing, Goal(started)

    async def _close_cut_off_runs(self) -> None:
        if (whose := (tenant_of(self.store), sender_of(self.store))) not in self._tidied:
            self._tidied.add(whose)
            for cut_off in await self.store.sessions(agent=self.name, status="unfinished"):
                await close_cut_off(store_for(self.store, cut_off), as_listed(cut_off))


def grants_of(box: Sandbox) -> Grants:
    """Give what the sandbox's guests may use."""
    return box._grants


def limit_mail(box: Sandbox, agents: Iterable[str]) -> None:
    """Have the sandbox's guests fail to send mail to any but these agents, and its peers."""
    box._grants = replace(box._grants, mailboxes=tuple(agents))


async def launch(
    box: Sandbox,
    given: PathLike,
    session: str,
    sink: EventSink,
    *,
    queued: bool = False,
    **whom: Unpack[Whom],
) -> Outcome:
    """Run a guest. With `queued`, start the run that `enqueue_guest` logged in the session."""
    store, about = whom_for(box.store, **whom)
    guest, state = _guest(given), GuestState(box._grants)
    await box._close_cut_off_runs()
    listing, goal = box._beginning(about, guest.name, session)
    async with open_session(store, listing) as writer:
        if queued and not is_queued(writer.state):  # Another worker was first.
            raise SessionBusy(f"The run of session {session!r} has been started already.")
        # A first build takes long. With the lease held, a queued run is listed as running meanwhile.
        runner = GuestRunner(await engine.prepare(guest, box._bounds), box._bounds, state)
        run = RunContext(writer, box._config(deps=state, on_suspend=box.on_suspend), sink, runner=runner)
        state.grants, state.sender = _grants_in(box._grants, run.own_store), writer.info.sender
        await prepare(run, None if queued else goal)
        with suppress(GuestFailed):
            await drive(run)
    ending, logged = runner.ending or Ending("error", "The run was stopped."), run.state.run
    status = "timeout" if logged.status == "timeout" else ending.status
    return Outcome(status, runner.logs, ending.error, session, logged.usage)


async def enqueue_guest(box: Sandbox, path: Path, session: str, key: str, **whom: Unpack[Whom]) -> Queued:
    """Log a guest's run for a worker to `launch`, once for each key."""
    store, about = whom_for(box.store, **whom)
    listing, goal = box._beginning(about, path.name, session, key)
    async with open_session(store, listing) as writer:
        return await enqueue(RunContext(writer, box._config(deps=None, on_suspend=None), EventSink()), goal)


def _grants_in(grants: Grants, store: Store) -> Grants:
    """Give the grants with the database and the journal of whomever the store is scoped to."""
    tenant, journal = tenant_of(store), grants.journal
    journal = journal.for_tenant(tenant) if journal and tenant else journal
    return replace(grants, database=grants.database.of(store), journal=journal)


def checked_capabilities(given: Iterable[str]) -> frozenset[str]:
    """Give the capabilities as a set, or raise `UsageError` for one that does not exist."""
    granted = frozenset([given] if isinstance(given, str) else given)
    for capability in granted - set(CAPABILITIES):
        raise UsageError(unknown("capability", str(capability), CAPABILITIES))
    return granted


def _sendable(payload: Any) -> Any:
    try:
        return storable(json.decode(wire.dumps(payload)), "A task's payload")
    except (TypeError, ValueError) as error:
        raise UsageError(f"A task's payload is made of JSON values and bytes: {error}") from None


def _guest(given: str | os.PathLike[str]) -> Guest:
    if isinstance(given, str):
        return PythonSource(given)
    path = Path(given)
    if path.suffix != ".py" or path.is_dir():
        return path
    try:
        return PythonSource(decode_source(path.read_bytes()), path.name)
    except (OSError, SyntaxError, UnicodeDecodeError) as error:
        raise UsageError(f"The guest {path} cannot be read as Python source: {error}") from None


def _broker(endpoints: Iterable["str | Endpoint"], intent_policy: Mapping[str, Any] | None) -> "Broker":
    from stoic.tools.web.broker import Broker

    return Broker(endpoints, intent_policy)


def _sender(remote: Any) -> Callable[[Any], Awaitable[str]]:
    if not hasattr(remote, "send"):
        raise UsageError(
            f"A peer is an object with `async send(payload)`, such as a RemoteAgent, not {remote!r}."
        )
    return remote.send  # type: ignore[no-any-return]
