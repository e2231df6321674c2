"""The keys of one agent in `stoic.toml`, whether it has a model or is a guest."""

from difflib import get_close_matches
from pathlib import Path
from typing import Any

from msgspec import Struct, field, structs, to_builtins

from stoic._util.wording import unknown
from stoic.agent.arguments import as_settings
from stoic.governance.governance import Quota
from stoic.kernel.errors import UsageError
from stoic.kernel.limits import Limits
from stoic.kernel.messages import as_name
from stoic.service.endpoints import check_endpoints
from stoic.service.mcp import check_mcp
from stoic.service.memories import check_memory
from stoic.service.models import check_model
from stoic.service.peers import Peers, check_peers
from stoic.service.rules import build_governance
from stoic.service.tables import SECRET_KEYS, fill, within
from stoic.storage.queues import Missed, Schedule, new_schedule

Model = str | dict[str, Any]


class Entry(Struct, kw_only=True):
    name: str = "agent"
    description: str = ""
    settings: dict[str, Any] = field(default_factory=dict)
    limits: dict[str, Any] = field(default_factory=dict)
    mcp: str | dict[str, Any] | None = None
    peers: Peers = field(default_factory=dict)
    memory: bool | dict[str, Any] = False
    endpoints: list[str | dict[str, Any]] = field(default_factory=list)
    intent_policy: dict[str, Any] | None = None
    governance: dict[str, Any] | None = None
    hooks: list[str] = field(default_factory=list)
    quota: dict[str, Any] = field(default_factory=dict)
    on_suspend: str | None = None
    schedules: list[dict[str, Any]] = field(default_factory=list)
    store: str | None = None
    data_dir: str | None = None


class AgentEntry(Entry, kw_only=True):
    model: Model
    instructions: str = ""
    tools: list[str] = field(default_factory=list)
    initial_memory: list[str] = field(default_factory=list)
    skills: str | list[str] | None = None
    knowledge: str | None = None
    compaction_model: Model | None = None
    output: str | None = None
    workspace: str = "."
    guardrails: list[str] = field(default_factory=list)
    signals: str | None = None
    dream: str | None = None
    """When the supervisor has it dream, as a cron expression."""


class GuestEntry(Entry, kw_only=True):
    guest: str
    model: Model | None = None
    capabilities: list[str] = field(default_factory=list)
    seconds: float | None = None
    memory_mb: int | None = None
    fuel: int | bool | None = None
    """False leaves it unmetered."""
    interval: float | None = None
    """The seconds between the runs that the supervisor starts."""
    database_mb: float | None = None
    config: dict[str, Any] = field(default_factory=dict)


def read_entry(table: dict[str, Any], folder: Path) -> AgentEntry | GuestEntry:
    entry = _guest(table) if "guest" in table else fill(AgentEntry, table)
    as_name("Its name", entry.name)
    as_settings(entry.settings)
    Limits(**entry.limits)
    for key in entry.quota.keys() - Quota.__annotations__.keys():
        raise UsageError(unknown("quota", key, Quota.__annotations__))
    Quota(**entry.quota)
    if entry.governance is not None:
        build_governance(entry.governance, load=lambda reference: bool)
    if entry.mcp is not None:
        with within("mcp"):
            check_mcp(entry.mcp)
    if entry.endpoints or entry.intent_policy:
        check_endpoints(entry.endpoints, entry.intent_policy)
    check_peers(entry.peers)
    check_memory(entry.memory)
    with within("schedules"):
        schedules_of(entry)
    for key in ("model", "compaction_model"):
        with within(key):
            if (model := getattr(entry, key, None)) is not None:
                check_model(model, folder)
    return entry


class _Schedule(Struct):
    cron: str
    prompt: str = ""
    timezone: str = "UTC"
    session: str | None = None
    missed: Missed = "once"


def schedules_of(entry: Entry, source: str | None = None) -> list[Schedule]:
    wanted = [structs.asdict(fill(_Schedule, table)) for table in entry.schedules]
    if isinstance(entry, GuestEntry):
        wanted = [each | {"job": "guest"} for each in wanted]
        wanted += [] if entry.interval is None else [{"job": "guest", "every": entry.interval}]
    elif isinstance(entry, AgentEntry) and entry.dream:
        wanted.append({"job": "dream", "cron": entry.dream})
    return [new_schedule(entry.name, is_configured=True, source=source, **fields) for fields in wanted]


def _guest(table: dict[str, Any]) -> GuestEntry:
    """Any other key is for `guest.get_config`, unless it is a near miss or looks like a secret."""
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
