"""Builds the entries of `stoic.toml`, and builds an agent or a workflow again from its session's record."""

import os
from contextlib import nullcontext
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from msgspec import DecodeError, Struct, json, structs

from stoic._util.wording import unknown
from stoic.agent.agent import Agent
from stoic.agent.arguments import as_toolsets, local_tools
from stoic.agent.internals import internals
from stoic.agent.transfers import team_of, transfer_tool
from stoic.config.connections import build_endpoints, build_mcp, build_peers
from stoic.config.models import Knowledge, build_embedder, build_memory, build_model
from stoic.config.rules import build_governance, check_names
from stoic.config.schema import (
    AgentEntry,
    BaseEntry,
    Config,
    GuestEntry,
    WorkflowEntry,
    handoffs_of,
    load_config,
    schedules_of,
)
from stoic.config.values import fill, load, within
from stoic.governance.governance import Quota
from stoic.kernel.errors import UsageError
from stoic.kernel.exchange import Provider, Reply, Request
from stoic.kernel.limits import Limits
from stoic.kernel.stream import Emit
from stoic.providers.presets import check_name
from stoic.sandbox import Sandbox, run_python
from stoic.sandbox.box import limit_mail
from stoic.storage import SessionInfo, Store, open_store
from stoic.storage.sql_store import is_sql
from stoic.tools import CodeExecution, WebSearch, Workspace, ask_user, fetch, plan
from stoic.tools.isolation.policy import isolation_options
from stoic.workflows.workflow import Workflow, WorkflowOptions, definition_of, with_options

_WORKSPACE_TOOLS = tuple(Workspace.__annotations__)
_PLAIN_TOOLS = {"ask_user": ask_user, "plan": plan}
_HOSTED_TOOLS = {"web_search": WebSearch, "code_execution": CodeExecution}


def build_agent(config: Config, entry: AgentEntry, store: Store | str | None = None) -> Agent:
    """Make the agent that an entry describes. A `store` takes the place of the entry's own."""
    with within(config.path):
        return _EntryBuilder(config, entry, store).team(entry)


def build_workflow(
    config: Config, entry: WorkflowEntry, store: Store | str | None = None
) -> Workflow[..., Any]:
    """Import the workflow that an entry names, and give a copy of it that has the entry's options."""
    with within(config.path):
        return _EntryBuilder(config, entry, store).workflow(entry)


class Guest(NamedTuple):
    """A guest is a program together with the sandbox that runs it."""

    box: Sandbox
    path: Path


def build_guest(config: Config, entry: GuestEntry, store: Store | str | None = None) -> Guest:
    """Make the guest that an entry describes. A `store` takes the place of the entry's own."""
    with within(config.path) if config.path.exists() else nullcontext():
        if not (path := config.locate(entry.guest)).exists():
            raise UsageError(f"The guest {path} does not exist.")
        box = _EntryBuilder(config, entry, store).sandbox(entry)
    if config.path.exists():
        guests = [each.name for each in (*config.guests.values(), entry) if "a2a" in each.capabilities]
        limit_mail(box, dict.fromkeys([*config.agents, *guests]))
    return Guest(box, path)


def build_workspace(config: Config, entry: BaseEntry) -> Workspace:
    """Make the workspace whose tools the entry names."""
    if not isinstance(entry, AgentEntry):
        return Workspace(config.locate(config.workspace))
    return Workspace(
        config.locate(entry.workspace or config.workspace),
        hide=entry.hide,
        gitignore=entry.gitignore,
        agents_md=entry.agents_md,
        shell_timeout=entry.shell_timeout,
        background_commands=entry.background_commands,
        executor=load(entry.executor, config.path.parent) if entry.executor else None,
        **isolation_options(entry.isolate, entry.network, config.path.parent),
    )


def _check_has_workspace(entry: AgentEntry) -> None:
    """Refuse a limit that would seem to hold for tools that it does not reach."""
    limits = {"isolate": entry.isolate is not False, "hide": entry.hide, "executor": entry.executor}
    if set(entry.tools).isdisjoint(_WORKSPACE_TOOLS):
        for key in filter(limits.get, limits):
            raise UsageError(
                f"{key} covers the workspace's tools, such as shell, and this agent has none. "
                "For an MCP server or an ACP agent, set isolate in that one's own table."
            )


class _EntryBuilder:
    """This builds one entry. `above` names the agents that have it as a tool, so that a cycle is caught."""

    def __init__(
        self,
        config: Config,
        entry: BaseEntry,
        store: Store | str | None,
        above: tuple[str, ...] = (),
        built: dict[str, Agent] | None = None,
    ) -> None:
        self._built = {} if built is None else built
        """The agents that work together are built once each, and kept here by name."""
        self._config, self._entry, self._lineage = config, entry, (*above, entry.name)
        self._store = open_store(store or config.store_of(entry))

    def team(self, entry: AgentEntry) -> Agent:
        """Build the agent and all that it works with. Handoffs come last, since they may form a cycle."""
        first, linked = self._member(entry, ()), 0
        while linked < len(self._built):
            giver = list(self._built.values())[linked]
            for handoff in handoffs_of(self._config.agents.get(giver.name, entry)):
                receiver = self._config.agents[handoff.agent]
                made = self._member(receiver, ())
                with within(f"agent {giver.name!r}"), within("handoffs"):
                    keep = self._load(handoff.filter) if handoff.filter else None
                    description = handoff.description or receiver.description or None
                    giver.handoffs.append(made.as_handoff(description=description, filter=keep))
            linked += 1
        for agent in self._built.values():
            team_of(agent)  # It refuses what no run could use.
        return first

    def _member(self, entry: AgentEntry, above: tuple[str, ...]) -> Agent:
        if entry.name not in self._built:
            builder = _EntryBuilder(self._config, entry, self._store, above, self._built)
            self._built[entry.name] = builder.agent(entry)
        return self._built[entry.name]

    def agent(self, entry: AgentEntry) -> Agent:
        with within(f"agent {entry.name!r}"):
            shared = self._shared_arguments()
            _check_has_workspace(entry)
            skills = [entry.skills] if isinstance(entry.skills, str) else entry.skills or []
            tools = [
                *(each for name in entry.tools for each in self._tools(name)),
                *build_peers(entry.peers).values(),
                *self._servers(),
            ]
            if shared["governance"]:  # First, since the agent would only warn of these.
                transfers = [transfer_tool(each.agent) for each in handoffs_of(entry)]
                check_names(shared["governance"], [*local_tools(as_toolsets(tools)), *transfers])
            return Agent(
                self._model(entry.model),
                instructions=entry.instructions,
                tools=tools,
                deps_factory=self._load(entry.deps_factory) if entry.deps_factory else None,
                initial_memory=entry.initial_memory,
                skills=[self._config.locate(each) for each in skills],
                knowledge=self._knowledge(entry.knowledge) if entry.knowledge else None,
                compaction_model=self._model(entry.compaction_model) if entry.compaction_model else None,
                output=self._load(entry.output) if entry.output else None,
                guardrails=[self._load(each) for each in entry.guardrails],
                signals=self._load(entry.signals) if entry.signals else None,
                **shared,
            )

    def workflow(self, entry: WorkflowEntry) -> Workflow[..., Any]:
        with within(f"agent {entry.name!r}"):
            if not isinstance(found := self._load(entry.workflow), Workflow):
                raise UsageError(f"{entry.workflow} is a {type(found).__name__}. Decorate it with @workflow.")
            shared = self._shared_arguments()
            flow = with_options(
                found,
                deps_factory=self._load(entry.deps_factory) if entry.deps_factory else None,
                **{key: shared[key] for key in shared.keys() & WorkflowOptions.__annotations__.keys()},
            )
            assert definition_of(flow).signature  # It raises if the hints make no schema.
            with within("schedules"):
                for schedule in schedules_of(entry):
                    definition_of(flow).checked(json.decode(schedule.prompt))
            return flow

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
            "memory": build_memory(entry.memory, self._store, entry.name, self._config.path.parent),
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

    def _knowledge(self, given: str | dict[str, Any]) -> Any:
        if isinstance(given, dict):
            from stoic.skills.knowledge import KnowledgeFolder

            table = fill(Knowledge, given)
            embedder = build_embedder(table.embedder, self._config.path.parent, "knowledge")
            store = self._store if is_sql(self._store) else None
            return KnowledgeFolder(self._config.locate(table.folder), store=store, embedder=embedder)
        folder = self._config.locate(given)
        return self._load(given) if ":" in given and not folder.is_dir() else folder

    @cached_property
    def _workspace(self) -> Workspace:
        return build_workspace(self._config, self._entry)

    def _tools(self, name: str) -> list[Any]:
        if ":" in name:
            found = self._load(name)
            return list(found) if isinstance(found, list | tuple) else [found]
        if name in _WORKSPACE_TOOLS:
            return [getattr(self._workspace, name)]
        if name in _PLAIN_TOOLS:
            return [_PLAIN_TOOLS[name]]
        if name == "fetch":
            return [fetch(build_endpoints(self._entry.endpoints), self._entry.intent_policy)]
        if name == "run_python":
            return [run_python()]
        if name in self._lineage:
            raise UsageError(f"Agents cannot be each other's tools: {' → '.join([*self._lineage, name])}.")
        if entry := self._config.agents.get(name):
            options: dict[str, Any] = {"description": entry.description or None}
            if isinstance(entry, AgentEntry):
                options["background"] = entry.background
            return [self._member(entry, self._lineage).as_tool(**options)]
        if named := self._config.workflows.get(name):
            flow = _EntryBuilder(self._config, named, self._store).workflow(named)
            return [flow.as_tool(description=named.description or None)]
        if name in _HOSTED_TOOLS:  # It comes last, since a file may have an agent of this name.
            return [_HOSTED_TOOLS[name]()]
        choices = [*_WORKSPACE_TOOLS, *_PLAIN_TOOLS, *_HOSTED_TOOLS, "fetch", "run_python"]
        choices += [*self._config.agents, *self._config.workflows]
        raise UsageError(f'{unknown("tool", name, choices)} One of your own is written "module:attribute".')

    def _model(self, model: str | dict[str, Any]) -> Provider:
        return build_model(model, self._config.path.parent)


class AgentSource(Struct, frozen=True, omit_defaults=True):
    """A source says where an agent was found, so that waking its session needs only the session's id.

    It is stored as JSON in the session's listing, so it follows the rules of the storage format.
    """

    folder: str
    """The command ran in this working folder."""
    config: str = ""
    agent: str = ""
    """This is a name in `config`, or else a "module:attribute"."""
    model: str = ""
    """Without `config` and `agent`, the agent is this model and nothing else."""
    workspace: str = ""
    """An editor gave this folder, in place of that of `config`, to the agents that name no workspace."""

    def build(self, store: Store | str | None = None) -> Agent:
        """Do as `build_any` does, for something that only an agent can do."""
        return as_agent(self.build_any(store))

    def build_any(self, store: Store | str | None = None) -> Agent | Workflow[..., Any]:
        """Make or import the agent or the workflow, and have its sessions record this source."""
        built, source = self._find(store), json.encode(self).decode()
        if isinstance(built, Workflow):
            definition_of(built).source = source
        else:
            internals(built).library.has_data_skills = True
            internals(built).source = source
        return built

    def _find(self, store: Store | str | None) -> Agent | Workflow[..., Any]:
        if self.config:
            config = structs.replace(load_config(Path(self.config)), workspace=self.workspace or ".")
            if isinstance(entry := config.runnable(self.agent), WorkflowEntry):
                return build_workflow(config, entry, store)
            return build_agent(config, entry, store)
        if not self.agent:
            return Agent(_without_importing(self.model), store=store)
        found = load(self.agent, Path(self.folder))
        if not isinstance(found, Agent | Workflow):
            raise UsageError(f"{self.agent} is a {type(found).__name__}, not an Agent or a workflow.")
        found.store = open_store(store or found.store)
        return found


def as_agent(built: Agent | Workflow[..., Any]) -> Agent:
    """Give the agent back, or refuse a workflow."""
    if isinstance(built, Workflow):
        raise UsageError(f"{built.name} is a workflow, and this needs an agent.")
    return built


class UnloadedProvider:
    """This stands for the provider of `--model module:attribute`, since a stored name is never imported."""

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
        return UnloadedProvider(model)
    return model


def source_of(info: SessionInfo) -> AgentSource | None:
    """Give the source that the session recorded, if it has one."""
    try:
        return json.decode(info.source or "", type=AgentSource)
    except DecodeError:
        return None


def config_of(info: SessionInfo) -> str:
    """Give the path of the `stoic.toml` that the session was started from, or "" if there was none."""
    return source.config if (source := source_of(info)) else ""


def resume_in(info: SessionInfo) -> AgentSource:
    """Give the session's source, and move to its folder so that relative paths mean what they did."""
    if not (source := source_of(info)):
        raise UsageError(
            f"Session {info.id!r} was not started from the command line, so say where its agent "
            f"{info.agent!r} is: --agent module:attribute, or --agent NAME for one in stoic.toml."
        )
    if os.path.isdir(source.folder):
        os.chdir(source.folder)
    return source
