"""Makes the agent that an entry of `stoic.toml` describes."""

import os
from contextlib import nullcontext
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from msgspec import DecodeError, Struct, json

from stoic._util.wording import unknown
from stoic.agent.agent import Agent
from stoic.agent.arguments import local_tools
from stoic.agent.internals import internals
from stoic.config.connections import build_endpoints, build_mcp, build_peers
from stoic.config.models import build_memory, build_model
from stoic.config.rules import build_governance, check_names
from stoic.config.schema import AgentEntry, Config, Entry, GuestEntry, load_config
from stoic.config.values import load, within
from stoic.governance.governance import Quota
from stoic.kernel.errors import UsageError
from stoic.kernel.exchange import Provider, Reply, Request
from stoic.kernel.limits import Limits
from stoic.kernel.stream import Emit
from stoic.providers.presets import check_name
from stoic.sandbox import Sandbox, run_python
from stoic.storage import SessionInfo, Store, open_store
from stoic.tools import Workspace, ask_user, fetch, plan

_IN_A_WORKSPACE = tuple(Workspace.__annotations__)
_PLAIN = {"ask_user": ask_user, "plan": plan}


def build_agent(config: Config, entry: AgentEntry, store: Store | str | None = None) -> Agent:
    with within(config.path):
        return _Builder(config, entry, store).agent(entry)


class Guest(NamedTuple):
    box: Sandbox
    path: Path


def build_guest(config: Config, entry: GuestEntry, store: Store | str | None = None) -> Guest:
    with within(config.path) if config.path.exists() else nullcontext():
        if not (path := config.locate(entry.guest)).exists():
            raise UsageError(f"The guest {path} does not exist.")
        return Guest(_Builder(config, entry, store).sandbox(entry), path)


class _Builder:
    def __init__(
        self, config: Config, entry: Entry, store: Store | str | None, above: tuple[str, ...] = ()
    ) -> None:
        self._config, self._entry, self._lineage = config, entry, (*above, entry.name)
        self._store = open_store(store or config.store_of(entry))

    def agent(self, entry: AgentEntry) -> Agent:
        with within(f"agent {entry.name!r}"):
            shared = self._shared_arguments()
            skills = [entry.skills] if isinstance(entry.skills, str) else entry.skills or []
            agent = Agent(
                self._model(entry.model),
                instructions=entry.instructions,
                tools=[
                    *(each for name in entry.tools for each in self._tools(name)),
                    *build_peers(entry.peers).values(),
                    *self._servers(),
                ],
                initial_memory=entry.initial_memory,
                skills=[self._config.locate(each) for each in skills],
                knowledge=self._knowledge(entry.knowledge) if entry.knowledge else None,
                compaction_model=self._model(entry.compaction_model) if entry.compaction_model else None,
                output=self._load(entry.output) if entry.output else None,
                guardrails=[self._load(each) for each in entry.guardrails],
                signals=self._load(entry.signals) if entry.signals else None,
                **shared,
            )
            if shared["governance"]:
                check_names(shared["governance"], local_tools(internals(agent).toolsets))
        return agent

    def sandbox(self, entry: GuestEntry) -> Sandbox:
        bounds = {key: getattr(entry, key) for key in ("seconds", "memory_mb", "fuel", "database_mb")}
        given: dict[str, Any] = {
            key: None if value is False else value for key, value in bounds.items() if value is not None
        }
        with within(f"agent {entry.name!r}"):
            return Sandbox(
                capabilities=entry.capabilities,
                config=entry.config,
                endpoints=build_endpoints(entry.endpoints),
                intent_policy=entry.intent_policy,
                model=self._model(entry.model) if entry.model else None,
                mcp=self._servers(),
                peers=build_peers(entry.peers),
                **given | self._shared_arguments(),
            )

    def _shared_arguments(self) -> dict[str, Any]:
        entry = self._entry
        return {
            "name": entry.name,
            "settings": entry.settings,
            "limits": Limits(**entry.limits),
            "memory": build_memory(entry.memory, self._store, entry.name, self._load),
            "governance": None
            if entry.governance is None
            else build_governance(entry.governance, self._load),
            "hooks": [self._load(each) for each in entry.hooks],
            "quota": Quota(**entry.quota) if entry.quota else None,
            "on_suspend": self._load(entry.on_suspend) if entry.on_suspend else None,
            "store": self._store,
            "data_dir": self._config.data_dir_of(entry),
        }

    def _servers(self) -> list[Any]:
        with within("mcp"):
            return build_mcp(self._entry.mcp, self._config.path.parent) if self._entry.mcp else []

    def _load(self, reference: str) -> Any:
        return load(reference, self._config.path.parent)

    def _knowledge(self, given: str) -> Any:
        folder = self._config.locate(given)
        return self._load(given) if ":" in given and not folder.is_dir() else folder

    @cached_property
    def _workspace(self) -> Workspace:
        return Workspace(self._config.locate(getattr(self._entry, "workspace", ".")))

    def _tools(self, name: str) -> list[Any]:
        if ":" in name:
            found = self._load(name)
            listed = found if isinstance(found, list | tuple) else [found]
            return [each.as_tool() if isinstance(each, Agent) else each for each in listed]
        if name in _IN_A_WORKSPACE:
            return [getattr(self._workspace, name)]
        if name in _PLAIN:
            return [_PLAIN[name]]
        if name == "fetch":
            return [fetch(build_endpoints(self._entry.endpoints), self._entry.intent_policy)]
        if name == "run_python":
            return [run_python()]
        if name in self._lineage:
            raise UsageError(f"Agents cannot be each other's tools: {' → '.join([*self._lineage, name])}.")
        if entry := self._config.agents.get(name):
            child = _Builder(self._config, entry, self._store, self._lineage).agent(entry)
            return [child.as_tool(description=entry.description or None)]
        choices = [*_IN_A_WORKSPACE, *_PLAIN, "fetch", "run_python", *self._config.agents]
        raise UsageError(f'{unknown("tool", name, choices)} One of your own is written "module:attribute".')

    def _model(self, model: str | dict[str, Any]) -> Provider:
        return build_model(model, self._config.path.parent)


class Source(Struct, frozen=True, omit_defaults=True):
    """Stored as JSON in a session's listing, so it follows the rules of the storage format."""

    folder: str
    """The working folder."""
    config: str = ""
    agent: str = ""
    """A name in `config`, or else a "module:attribute"."""
    model: str = ""
    """With neither of those, the model of an agent that has nothing else."""

    def build(self, store: Store | str | None = None) -> Agent:
        if self.config:
            config = load_config(Path(self.config))
            agent = build_agent(config, config.entry(self.agent), store)
        elif self.agent:
            agent = load(self.agent, Path(self.folder))
            if not isinstance(agent, Agent):
                raise UsageError(f"{self.agent} is a {type(agent).__name__}, not an Agent.")
            agent.store = open_store(store or agent.store)
        else:
            agent = Agent(_without_importing(self.model), store=store)
        internals(agent).library.has_data_skills = True
        internals(agent).source = json.encode(self).decode()
        return agent


class NotImported:
    """Stands for a provider that `--model module:attribute` gave. A stored model's name is never imported."""

    def __init__(self, reference: str) -> None:
        self.name = reference

    def error(self) -> UsageError:
        return UsageError(f"This session ran on a provider of your own. Give it again: --model {self.name}")

    async def complete(self, request: Request, emit: Emit) -> Reply:
        raise self.error()


def _without_importing(model: str) -> str | Provider:
    try:
        check_name(model)
    except UsageError:
        return NotImported(model)
    return model


def config_of(info: SessionInfo) -> str:
    """The `stoic.toml` that the session was started from, if any."""
    try:
        return json.decode(info.source or "", type=Source).config
    except DecodeError:
        return ""


def resume_in(info: SessionInfo) -> Source:
    """The session's source. This moves to its working folder, so that relative paths mean what they did."""
    try:
        source = json.decode(info.source or "", type=Source)
    except DecodeError:
        raise UsageError(
            f"Session {info.id!r} was not started from the command line, so say where its agent "
            f"{info.agent!r} is: --agent module:attribute, or --agent NAME for one in stoic.toml."
        ) from None
    if os.path.isdir(source.folder):
        os.chdir(source.folder)
    return source
