"""The options that commands share, and how they select an agent, a store and a session."""

import asyncio
import os
import re
import signal
from collections.abc import Callable, Coroutine
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property, wraps
from pathlib import Path
from typing import Annotated, Any, ParamSpec

import typer
from msgspec import DecodeError

from stoic._util.folders import data_folder
from stoic.agent.agent import Agent
from stoic.agent.internals import internals
from stoic.cli.terminal import chosen_tenant, stdout_to_stderr
from stoic.config.build import AgentSource, as_agent, resume_in
from stoic.config.models import is_reference, load_provider
from stoic.config.quotas import read_quotas
from stoic.config.schema import FILE_NAME, Config, default_store, load_config
from stoic.kernel.errors import SessionNotFound, StoreError, UsageError
from stoic.kernel.events import GUEST
from stoic.kernel.exchange import Provider
from stoic.kernel.messages import as_name
from stoic.runtime.log import read_state
from stoic.runtime.quotas import Enforcer
from stoic.runtime.tenants import for_tenant, scope
from stoic.sandbox.runner import close_cut_off
from stoic.storage import SessionInfo, SQLiteStore, Store, open_store
from stoic.storage.scoped import store_for
from stoic.storage.store import as_listed, unscoped
from stoic.workflows.workflow import Workflow

P = ParamSpec("P")

NOT_JSON = (DecodeError, UnicodeError, RecursionError)
"""Decoding an argument can raise these. One whose bytes are no UTF-8 raises the second."""

_UNITS = {"s": "seconds", "m": "minutes", "h": "hours", "d": "days", "w": "weeks"}


def _choose_tenant(tenant: str | None) -> str | None:
    chosen_tenant.set(None if tenant is None else as_name("--tenant", tenant))
    return tenant


Session = Annotated[str, typer.Argument(help="The session's id.", show_default=False)]
AgentOption = Annotated[
    str | None, typer.Option("--agent", "-a", help="A name in stoic.toml, or module:attribute.")
]
ConfigOption = Annotated[
    Path | None, typer.Option("--config", "-c", envvar="STOIC_CONFIG", help="In place of ./stoic.toml.")
]
ProjectOption = Annotated[
    str | None, typer.Option("--project", "-p", help="A project's name, or its folder.")
]
StoreOption = Annotated[str | None, typer.Option("--store", help="In place of the agent's own store.")]
TenantOption = Annotated[
    str | None,
    typer.Option("--tenant", callback=_choose_tenant, help="Whose sessions and memories are meant."),
]
ModelOption = Annotated[
    str | None,
    typer.Option("--model", "-m", help="A vendor:model, local or module:attribute, in place of the agent's."),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def blocking(command: Callable[P, Coroutine[Any, Any, int | None]]) -> Callable[P, None]:
    """Make a command of a coroutine that gives the exit code. Ctrl-C, SIGTERM and SIGHUP cancel it."""

    async def until_terminated(work: Coroutine[Any, Any, int | None]) -> int | None:
        task = asyncio.current_task()
        assert task
        with suppress(NotImplementedError, RuntimeError):  # On Windows, or off the main thread.
            for name in ("SIGTERM", "SIGHUP"):
                number = getattr(signal, name, signal.SIGTERM)
                if signal.getsignal(number) != signal.SIG_IGN:  # As under nohup.
                    asyncio.get_running_loop().add_signal_handler(number, task.cancel)
        return await work

    @wraps(command)
    def run(*args: P.args, **kwargs: P.kwargs) -> None:
        try:
            with stdout_to_stderr():
                code = asyncio.run(until_terminated(command(*args, **kwargs)))
        except KeyboardInterrupt:
            code = 128 + signal.SIGINT
        except asyncio.CancelledError:
            code = 128 + signal.SIGTERM
        raise typer.Exit(code or 0)

    return run


def enforce_budgets(config: Config, store: Store) -> None:
    """Hold this command's runs to the file's budgets, as a server would."""
    Enforcer(store).start(read_quotas(config.capacity.quotas))


def _within_budgets(source: AgentSource, store: Store | str | None) -> Agent | Workflow[..., Any]:
    built = source.build_any(store)
    if source.config:
        enforce_budgets(load_config(Path(source.config)), built.store)
    return built


@dataclass
class Selection:
    """A selection holds --agent, --config, --store and --tenant, and finds what they mean."""

    agent: str | None = None
    config_path: Path | None = None
    store: str | None = None
    tenant: str | None = None
    """Without one, a listing has every tenant's sessions, and an id means the session that has no tenant."""

    @cached_property
    def config(self) -> Config | None:
        """Load the file that --config names, or else the working folder's `stoic.toml` if it has one."""
        path = self.config_path or Path(FILE_NAME)
        return load_config(path) if self.config_path or path.exists() else None

    def source(self, model: str | None = None) -> AgentSource:
        """Say where the selected agent is. If there is none, `model` alone makes one."""
        folder = os.getcwd()
        if self.agent and ":" in self.agent:
            return AgentSource(folder, agent=self.agent)
        if self.config and (self.config.agents or self.agent or not model):
            return AgentSource(folder, str(self.config.path), self.config.runnable(self.agent).name)
        if self.agent:
            raise UsageError(
                f"There is no {FILE_NAME} here to find {self.agent!r} in. Give it with --config."
            )
        if not model:
            raise UsageError(
                f"Say which agent: write a {FILE_NAME}, or give --agent module:attribute or --model local."
            )
        return AgentSource(folder, model=model)

    def build(self, source: AgentSource) -> Agent:
        """Do as `build_any` does, for a command that only an agent can do."""
        return as_agent(self.build_any(source))

    def build_any(self, source: AgentSource) -> Agent | Workflow[..., Any]:
        """Build the agent or the workflow. A bare model has no store, so it gets the configuration's."""
        store = self.store or (self.config.store_of(None) if source.model and self.config else None)
        with stdout_to_stderr():
            return for_tenant(_within_budgets(source, store), self.tenant)

    def new_agent(self, model: str | None = None) -> Agent:
        """Build the selected agent for a new run, with `model` in place of its own if that is given."""
        given, agent = load_model(model), self.build(self.source(model))
        if given:
            agent.model = internals(agent).provider(given)
        remember_store(agent.store)
        return agent

    async def agent_of(self, session: str) -> Agent:
        """Do as `owner_of` does, for a command that only an agent can do."""
        return as_agent(await self.owner_of(session))

    async def owner_of(self, session: str) -> Agent | Workflow[..., Any]:
        """Build the agent or workflow that a session ran on, or the one that --agent names in its place."""
        store, info = await self.find(session)
        if not info.source and (await read_state(store, session)).run.started.provider == GUEST:
            await close_cut_off(store, info)
            raise UsageError(
                f"Session {session!r} is a guest's run, which is never woken. Run the guest again."
            )
        if info.parent:
            raise UsageError(f"Session {session!r} is a sub-agent's. Use its parent, {info.parent!r}.")
        remember_store(store)
        source = self.source() if self.agent else resume_in(info)
        return for_tenant(_within_budgets(source, unscoped(store)), self.tenant)

    def common_store(self) -> Store:
        """Open the store that --store names, or else the file's own, or else the default one."""
        return open_store(self.store or (self.config.store_of(None) if self.config else default_store()))

    def stores(self) -> list[Store]:
        """Open the stores that listings cover. Looking does not create one."""
        return [scope(store, self.tenant) for store in self._whole_stores()]

    def _whole_stores(self) -> list[Store]:
        if self.store:
            if not (found := _existing_stores([self.store])):
                raise UsageError(f"There is no store at {self.store}.")
            return found
        if self.agent and ":" in self.agent:
            return _existing_stores([unscoped(self.build_any(self.source()).store)])
        if config := self.config:
            entries = config.select(self.agent)
            return _existing_stores([config.store_of(entry) for entry in entries] or [config.store_of(None)])
        return _existing_stores([str(default_store())])

    def agent_filter(self) -> dict[str, str]:
        """Give the filter that keeps a listing to the agent that --agent names, if it is given."""
        if not self.agent:
            return {}
        return {"agent": self.build_any(self.source()).name if ":" in self.agent else self.agent}

    async def sessions(self, limit: int | None = None, **fields: str) -> list[tuple[Store, SessionInfo]]:
        """List the sessions that are no sub-agent's, up to `limit` from each store."""
        fields |= self.agent_filter()
        return [
            (store_for(store, info), as_listed(info))
            for store in self.stores()
            for info in await store.sessions(before=None, limit=limit, parent=None, **fields)
        ]

    async def one_or_all(self, session: str | None) -> list[tuple[Store, SessionInfo]]:
        """Find the session of that id or, without an id, list them all."""
        return [await self.find(session)] if session else await self.sessions()

    async def find(self, session: str) -> tuple[Store, SessionInfo]:
        """Find a session in the selected stores, or else in any store that a command has used."""
        near = self.stores()
        as_name("A session id", session)
        far = [] if self.store else _existing_stores([str(default_store()), *_remembered_stores()])
        for stores in (near, [scope(store, self.tenant) for store in far]):
            found = [
                (store, info) for store in stores for info in await _look_up(store, session, store in near)
            ]
            if len(found) > 1:
                where = " and ".join(str(store) for store, _ in found)
                raise UsageError(f"There is a session {session!r} in {where}. Choose with --store.")
            if found:
                return found[0]
        where = f" in {', '.join(map(str, near))}" if near else ""
        if self.tenant is not None:
            where = f" of the tenant {self.tenant!r}{where}"
        elif any([await _has_tenants(store) for store in near]):
            where += " that has no tenant. For a tenant's, add --tenant"
        raise SessionNotFound(f"There is no session {session!r}{where}. `stoic sessions` lists them.")


def as_duration(text: str) -> timedelta:
    """Read an age such as 30d."""
    if not (found := re.fullmatch(r"(\d{1,7}(?:\.\d+)?) ?([smhdw])", text.strip())):
        raise UsageError(f"{text!r} is no age. Give a number and one of s, m, h, d or w, as in 30d.")
    return timedelta(**{_UNITS[found[2]]: float(found[1])})


def load_model(model: str | None) -> str | Provider | None:
    """Import the provider that a flag names as module:attribute. A vendor's model stays a name."""
    if not (model and is_reference(model, Path.cwd())):
        return model
    with stdout_to_stderr():
        return load_provider(model, Path.cwd())


async def _look_up(store: Store, session: str, was_asked_for: bool) -> list[SessionInfo]:
    # A remembered store that has gone bad must not hide the sessions of the others.
    with suppress(*() if was_asked_for else (StoreError,)):
        return await store.sessions(id=session)
    return []


async def _has_tenants(store: Store) -> bool:
    """The latest sessions tell well enough for a hint."""
    return any(as_listed(info).tenant for info in await store.sessions(before=None, limit=100))


def _existing_stores(places: list[str | Store]) -> list[Store]:
    stores = {str(store): store for store in map(open_store, places)}.values()
    return [s for s in stores if not isinstance(s, SQLiteStore) or (s.path and os.path.exists(s.path))]


def remember_store(store: Store) -> None:
    """Note a store of an agent's own, so that its sessions can be found from any folder."""
    path = whole.path if isinstance(whole := unscoped(store), SQLiteStore) else None
    if path and path != default_store() and str(path) not in _remembered_stores():
        with suppress(OSError):  # Then --store has to name it.
            data_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
            with (data_folder() / "stores.txt").open("ab") as notes:
                notes.write(bytes(path) + b"\n")


def _remembered_stores() -> list[str]:
    try:
        return list(map(os.fsdecode, filter(None, (data_folder() / "stores.txt").read_bytes().splitlines())))
    except OSError:
        return []
