"""The keys of `stoic.toml`. Loading the file checks all of it, but imports nothing that it names."""

import tomllib
from collections.abc import Collection
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta, Struct, json, structs, to_builtins

from stoic._util.folders import data_folder, mark_own
from stoic._util.wording import unknown
from stoic.agent.arguments import as_settings
from stoic.config import access
from stoic.config.access import Access
from stoic.config.connections import build_endpoints, build_peers, check_mcp
from stoic.config.models import check_knowledge, check_memory, check_model
from stoic.config.quotas import read_quotas
from stoic.config.rules import build_governance
from stoic.config.values import SECRET_KEYS, check_variable, fill, path_in, placeholder, secret_from, within
from stoic.governance.governance import Quota
from stoic.kernel.errors import UsageError
from stoic.kernel.limits import LimitFields, Limits
from stoic.kernel.messages import as_name
from stoic.storage import Store, open_store
from stoic.storage.schedules import Missed, Schedule, new_schedule
from stoic.tools.isolation.policy import isolation_options
from stoic.tools.web.allowlist import read_policy

Model = str | dict[str, Any]


class BaseEntry(Struct, kw_only=True):
    """An `[[agents]]` table has these keys, whether it describes an agent, a guest or a workflow."""

    name: str = "agent"
    description: str = ""
    settings: dict[str, Any] = {}
    limits: dict[str, Any] = {}
    mcp: str | dict[str, Any] | None = None
    peers: dict[str, str | dict[str, Any]] = {}
    memory: bool | dict[str, Any] = False
    endpoints: list[str | dict[str, Any]] = []
    intent_policy: dict[str, Any] | None = None
    governance: dict[str, Any] | None = None
    hooks: list[str] = []
    quota: dict[str, Any] = {}
    on_suspend: str | None = None
    schedules: list[dict[str, Any]] = []
    store: str | None = None
    data_dir: str | None = None


class HandoffEntry(Struct):
    """One of an agent's `handoffs` is a table like this, or only the name."""

    agent: str
    description: str = ""
    filter: str | None = None


class AgentEntry(BaseEntry, kw_only=True):
    """This `[[agents]]` table describes an agent that a model drives."""

    model: Model
    instructions: str = ""
    tools: list[str] = []
    deps_factory: str | None = None
    background: bool = False
    """As another agent's tool, it works in the background."""
    handoffs: list[str | dict[str, Any]] = []
    initial_memory: list[str] = []
    skills: str | list[str] | None = None
    knowledge: str | dict[str, Any] | None = None
    compaction_model: Model | None = None
    output: str | None = None
    workspace: str | None = None
    hide: list[str] = []
    gitignore: bool = True
    agents_md: bool = True
    shell_timeout: float = 120
    background_commands: int = 0
    executor: str | None = None
    isolate: bool | dict[str, Any] = False
    network: list[str | dict[str, Any]] = []
    guardrails: list[str] = []
    signals: str | None = None
    dream: str | None = None
    """This cron expression says when the supervisor has the agent dream."""


class GuestEntry(BaseEntry, kw_only=True):
    """This `[[agents]]` table describes a guest, which is a program that runs in the sandbox."""

    guest: str
    model: Model | None = None
    capabilities: list[str] = []
    seconds: float | None = None
    memory_mb: int | None = None
    fuel: int | bool | None = None
    """False leaves it unmetered."""
    interval: float | None = None
    """The supervisor starts a run every so many seconds."""
    database_mb: float | None = None
    config: dict[str, Any] = {}


class WorkflowEntry(BaseEntry, kw_only=True):
    """This `[[agents]]` table describes a workflow. It has no model, so only some of the keys apply."""

    workflow: str
    deps_factory: str | None = None


Entry = AgentEntry | GuestEntry | WorkflowEntry

_WORKFLOW_KEYS = (
    *("workflow", "name", "description", "limits", "governance", "hooks"),
    *("on_suspend", "deps_factory", "schedules", "store", "data_dir"),
)


def _read_entry(table: dict[str, Any], folder: Path) -> Entry:
    entry: Entry
    if "workflow" in table:
        entry = _read_workflow(table)
    else:
        entry = _read_guest(table) if "guest" in table else fill(AgentEntry, table)
    as_name("Its name", entry.name)
    as_settings(entry.settings)
    for kind, given, shape in (("limit", entry.limits, LimitFields), ("quota", entry.quota, Quota)):
        for key in given.keys() - shape.__annotations__.keys():
            raise UsageError(unknown(kind, key, shape.__annotations__))
    Limits(**entry.limits)
    Quota(**entry.quota)
    if entry.governance is not None:
        build_governance(entry.governance, load=lambda reference: callable)
    if entry.mcp is not None:
        with within("mcp"):
            check_mcp(entry.mcp)
    build_endpoints(entry.endpoints, placeholder)
    if isinstance(entry, AgentEntry):
        isolation_options(entry.isolate, entry.network, folder)
    read_policy(entry.intent_policy)
    build_peers(entry.peers, placeholder)
    check_memory(entry.memory)
    check_knowledge(entry.knowledge if isinstance(entry, AgentEntry) else None)
    with within("schedules"):
        schedules_of(entry)
    for key in ("model", "compaction_model"):
        with within(key):
            if (model := getattr(entry, key, None)) is not None:
                check_model(model, folder)
    return entry


def handoffs_of(entry: AgentEntry) -> list[HandoffEntry]:
    """Read the entry's `handoffs`."""
    return [
        HandoffEntry(each) if isinstance(each, str) else fill(HandoffEntry, each) for each in entry.handoffs
    ]


def _check_handoffs(entry: AgentEntry, agents: Collection[str]) -> None:
    for handoff in handoffs_of(entry):
        if handoff.agent == entry.name:
            raise UsageError("It cannot hand a conversation to itself.")
        if handoff.agent not in agents:
            raise UsageError(unknown("agent", handoff.agent, agents))


class _Schedule(Struct):
    cron: str
    prompt: str = ""
    timezone: str = "UTC"
    session: str | None = None
    missed: Missed = "once"


class _WorkflowSchedule(Struct):
    cron: str
    arguments: dict[str, Any] = {}
    timezone: str = "UTC"
    missed: Missed = "once"


def schedules_of(entry: BaseEntry, source: str | None = None) -> list[Schedule]:
    """List the schedules that the entry's `schedules`, `interval` and `dream` keys ask for."""
    shape = _WorkflowSchedule if isinstance(entry, WorkflowEntry) else _Schedule
    wanted = [structs.asdict(fill(shape, table)) for table in entry.schedules]
    if isinstance(entry, WorkflowEntry):
        for each in wanted:  # As in the log, a workflow's goal is its arguments.
            each["prompt"] = json.encode(each.pop("arguments")).decode()
    elif isinstance(entry, GuestEntry):
        wanted = [each | {"job": "guest"} for each in wanted]
        wanted += [] if entry.interval is None else [{"job": "guest", "every": entry.interval}]
    elif isinstance(entry, AgentEntry) and entry.dream:
        wanted.append({"job": "dream", "cron": entry.dream})
    return [new_schedule(entry.name, is_configured=True, source=source, **fields) for fields in wanted]


def _read_workflow(table: dict[str, Any]) -> WorkflowEntry:
    for key in table:
        if key not in (*_WORKFLOW_KEYS, *SECRET_KEYS):
            is_anothers = key in (*AgentEntry.__struct_fields__, *GuestEntry.__struct_fields__)
            raise UsageError(
                f"A workflow takes no '{key}'. Its keys are {', '.join(_WORKFLOW_KEYS)}."
                if is_anothers
                else unknown("key", key, _WORKFLOW_KEYS)
            )
    entry = fill(WorkflowEntry, table)
    module, _, attribute = entry.workflow.rpartition(":")
    if not (module and attribute):
        raise UsageError(f'{entry.workflow!r} names no workflow. Write it as "module:attribute".')
    entry.name = table.get("name", attribute.rpartition(".")[2])
    return entry


def _read_guest(table: dict[str, Any]) -> GuestEntry:
    """Keep an unknown key for `guest.get_config`, unless it is a likely typo or looks like a secret."""
    known = GuestEntry.__struct_fields__
    others = {key: value for key, value in table.items() if key not in known and key not in SECRET_KEYS}
    for key in others:
        if get_close_matches(key.lower(), known, cutoff=0.8):
            raise UsageError(
                f"{unknown('key', key, known)} If it is for the guest, put it in the table 'config'."
            )
    entry = fill(GuestEntry, {key: value for key, value in table.items() if key not in others})
    entry.config = to_builtins(others | entry.config)
    return entry


FILE_NAME = "stoic.toml"


class Capacity(Struct, frozen=True):
    """The `[server]` table bounds how much work a process takes on."""

    concurrency: Annotated[int, Meta(ge=1)] = 500
    """A process has at most this many runs under way."""
    queue: Annotated[int, Meta(ge=0)] = 10_000
    """This many more may wait."""
    drain_seconds: Annotated[float, Meta(ge=0)] = 30
    retry_seconds: Annotated[float, Meta(ge=0)] = 3600
    """For how long a run is tried again while its model is down."""
    quotas: dict[str, Any] = {}
    """These are the budgets and rates of tenants and senders, which `read_quotas` checks."""
    metrics: bool = False
    """If so, the server counts its work, for `/v1/metrics`."""
    body_mb: Annotated[int, Meta(ge=1)] = 10
    """A request's body has at most this many megabytes."""


class Temporal(Struct, frozen=True):
    """The `[temporal]` table says how to reach a Temporal server."""

    address: str = "localhost:7233"
    namespace: str = "default"
    task_queue: str = "stoic"
    api_key_env: str | None = None
    tls: bool | None = None
    """By default TLS is on if there is a key or a certificate."""
    tls_ca: str | None = None
    tls_cert: str | None = None
    tls_key: str | None = None
    tls_server_name: str | None = None


class _File(Struct):
    temporal: dict[str, Any] | None = None
    server: dict[str, Any] = {}
    agents: list[dict[str, Any]] = []
    store: str | None = None
    store_env: str | None = None
    data_dir: str | None = None


class Config(Struct, frozen=True):
    """A `Config` holds one `stoic.toml` that has been read and checked."""

    path: Path
    agents: dict[str, AgentEntry]
    guests: dict[str, GuestEntry]
    store: str | None = None
    data_dir: str | None = None
    capacity: Capacity = Capacity()
    temporal: Temporal | None = None
    store_env: str | None = None
    workflows: dict[str, WorkflowEntry] = {}
    access: Access = Access()
    workspace: str = "."
    """An agent that names no workspace has this one."""

    @property
    def entries(self) -> dict[str, Entry]:
        return {**self.agents, **self.guests, **self.workflows}

    def runnable(self, name: str | None) -> AgentEntry | WorkflowEntry:
        """Give the agent or the workflow of that name. Without one, a lone agent goes before a workflow."""
        if name is None and self.workflows and not self.agents:
            if len(self.entries) > 1:
                raise UsageError(f"Choose with --agent from {self.path}: {', '.join(self.entries)}.")
            (name,) = self.workflows
        return self.workflows.get(name or "") or self.entry(name)

    def entry(self, name: str | None) -> AgentEntry:
        """Give the agent of that name or, without a name, the only agent."""
        if name in self.guests:
            raise UsageError(f"{name} is a guest. It can be run, but not woken or talked to.")
        if name in self.workflows:
            raise UsageError(f"{name} is a workflow, and this needs an agent.")
        if name is not None and name not in self.agents and self.entries:
            raise UsageError(f"{self.path}: {unknown('agent', name, self.entries)}")
        if self.workflows and not self.agents:
            raise UsageError(f"{self.path} has workflows, but this needs an agent.")
        if self.guests and not self.agents:
            raise UsageError(f"{self.path} has only guests. Choose with --agent: {', '.join(self.guests)}.")
        if not self.agents:
            raise UsageError(f"{self.path} has no agents. Add an [[agents]] table with a name and a model.")
        if name is None and len(self.agents) > 1:
            raise UsageError(
                f"{self.path} has several agents. Choose with --agent: {', '.join(self.agents)}."
            )
        return self.agents[name or next(iter(self.agents))]

    def select(self, name: str | None) -> list[Entry]:
        """Give the entry of that name or, without a name, all of them."""
        return [self.entries.get(name) or self.entry(name)] if name else list(self.entries.values())

    def locate(self, path: str) -> Path:
        """Resolve a path against the folder of the file, wherever the command is run."""
        return path_in(self.path.parent, path).resolve()

    def data_dir_of(self, entry: BaseEntry | None) -> Path:
        """Give the entry's data folder, or else the file's, or else the user's."""
        given = (entry and entry.data_dir) or self.data_dir
        return self.locate(given) if given else data_folder()

    def store_of(self, entry: BaseEntry | None) -> str:
        """Give the path or the URL of the entry's store, or else of the file's."""
        given = (entry and entry.store) or self.store or (self.store_env and secret_from(self.store_env))
        if not given:
            return str(self.data_dir_of(entry) / "stoic.db")
        return str(self.locate(given)) if is_file_store(given) else given


def default_store() -> Path:
    """Give the SQLite file that is used when nothing names a store or a data folder."""
    return data_folder() / "stoic.db"


def is_default_store(store: Store) -> bool:
    """Say whether this is the default store, which projects share."""
    return str(store) == str(open_store(default_store()))


def is_file_store(given: str) -> bool:
    """Say whether a store is named by a path, and is not in memory or at a URL."""
    return given != ":memory:" and "://" not in given


def load_config(path: Path | None = None) -> Config:
    """Read and check a `stoic.toml`, by default the one in the working folder."""
    path = mark_own("configuration", (path or Path(FILE_NAME)).expanduser()).resolve()
    with within(path):
        table = _read_toml(path)
        if isinstance(table.get("agents"), dict):
            raise UsageError("Start each agent with [[agents]], in double brackets, and give it a name key.")
        file = fill(_File, table)
        if file.store_env is not None:
            check_variable("store_env", file.store_env)
            if file.store:
                raise UsageError("Give either store or store_env, not both.")
        with within("temporal"):
            temporal = None if file.temporal is None else fill(Temporal, file.temporal)
            if temporal and temporal.api_key_env:
                check_variable("api_key_env", temporal.api_key_env)
        with within("server"):
            admitted = access.read_access(file.server)
            capacity = fill(
                Capacity, {key: each for key, each in file.server.items() if key not in access.KEYS}
            )
            read_quotas(capacity.quotas)
        entries: dict[str, BaseEntry] = {}
        for number, each in enumerate(file.agents, 1):
            with within(f"agent {each.get('name', number)!r}"):
                entry = _read_entry(each, path.parent)
                if entries.setdefault(entry.name, entry) is not entry:
                    raise UsageError("Two agents have this name. Rename one.")
    agents = {name: entry for name, entry in entries.items() if isinstance(entry, AgentEntry)}
    for name, giver in agents.items():
        with within(path), within(f"agent {name!r}"), within("handoffs"):
            _check_handoffs(giver, agents)
    guests = {name: entry for name, entry in entries.items() if isinstance(entry, GuestEntry)}
    flows = {name: entry for name, entry in entries.items() if isinstance(entry, WorkflowEntry)}
    config = Config(
        path,
        agents,
        guests,
        file.store,
        file.data_dir,
        capacity,
        temporal,
        file.store_env,
        flows,
        access=admitted,
    )
    with within(path):
        _mark_files(config)
    return config


def _mark_files(config: Config) -> None:
    """Have isolation guard what any entry keeps or runs, even one that this process never builds."""
    entries: list[Config | Entry] = [config, *config.entries.values()]
    for entry in entries:
        if entry.data_dir:
            mark_own("data", config.locate(entry.data_dir))
        if entry.store and is_file_store(entry.store):
            mark_own("store", config.locate(entry.store))
        for file in (getattr(entry, "mcp", None), getattr(entry, "guest", None)):
            if isinstance(file, str):
                mark_own("configuration", path_in(config.path.parent, file))


def _read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text("utf-8-sig"))
    except OSError as error:
        raise UsageError(f"It cannot be read: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise UsageError("It is not UTF-8 text. Save it as UTF-8.") from None
    except (ValueError, RecursionError) as error:  # An endless number is no TOMLDecodeError.
        raise UsageError(f"It is not valid TOML: {error}.") from None
