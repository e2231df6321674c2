"""Reads `stoic.toml`. Reading checks all of it, but imports nothing that it names."""

import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from msgspec import Struct, field

from stoic.agent.arguments import as_name, as_settings, data_folder
from stoic.governance.quota import Quota
from stoic.kernel.errors import UsageError
from stoic.kernel.limits import Limits
from stoic.kernel.wording import unknown
from stoic.service.mcp import check_mcp
from stoic.service.memories import check_memory
from stoic.service.models import check_model
from stoic.service.rules import build_governance
from stoic.service.tables import fill, within

FILE_NAME = "stoic.toml"


class AgentEntry(Struct, kw_only=True):
    name: str = "agent"
    model: str | dict[str, Any]
    instructions: str = ""
    tools: list[str] = field(default_factory=list)
    settings: dict[str, Any] = field(default_factory=dict)
    limits: dict[str, Any] = field(default_factory=dict)
    initial_memory: list[str] = field(default_factory=list)
    mcp: str | dict[str, Any] | None = None
    skills: str | list[str] | None = None
    knowledge: str | None = None
    compaction_model: str | dict[str, Any] | None = None
    output: str | None = None
    memory: bool | dict[str, Any] = False
    description: str = ""
    workspace: str = "."
    governance: dict[str, Any] | None = None
    hooks: list[str] = field(default_factory=list)
    guardrails: list[str] = field(default_factory=list)
    signals: str | None = None
    quota: dict[str, Any] = field(default_factory=dict)
    on_suspend: str | None = None
    store: str | None = None
    data_dir: str | None = None


class _File(Struct):
    agents: list[dict[str, Any]] = field(default_factory=list)
    store: str | None = None
    data_dir: str | None = None


@dataclass(frozen=True)
class Config:
    path: Path
    agents: dict[str, AgentEntry]
    store: str | None = None
    data_dir: str | None = None

    def entry(self, name: str | None) -> AgentEntry:
        """The agent of that name or, without one, the only agent."""
        if not self.agents:
            raise UsageError(f"{self.path} has no agents. Add an [[agents]] table with a name and a model.")
        if name is None and len(self.agents) > 1:
            raise UsageError(
                f"{self.path} has several agents. Choose with --agent: {', '.join(self.agents)}."
            )
        if name is not None and name not in self.agents:
            raise UsageError(f"{self.path}: {unknown('agent', name, self.agents)}")
        return self.agents[name or next(iter(self.agents))]

    def locate(self, path: str) -> Path:
        """Paths are relative to the file, wherever a command is run."""
        return (self.path.parent / Path(path).expanduser()).resolve()

    def data_dir_of(self, entry: AgentEntry | None) -> Path:
        given = (entry and entry.data_dir) or self.data_dir
        return self.locate(given) if given else data_folder()

    def store_of(self, entry: AgentEntry | None) -> str:
        given = (entry and entry.store) or self.store
        if not given:
            return str(self.data_dir_of(entry) / "stoic.db")
        return given if given == ":memory:" or "://" in given else str(self.locate(given))


def load_config(path: Path) -> Config:
    path = path.expanduser().resolve()
    with within(path):
        table = _read(path)
        if isinstance(table.get("agents"), dict):
            raise UsageError("Start each agent with [[agents]], in double brackets, and give it a name key.")
        file = fill(_File, table)
        agents: dict[str, AgentEntry] = {}
        for number, each in enumerate(file.agents, 1):
            with within(f"agent {each.get('name', number)!r}"):
                entry = _entry(each)
                if agents.setdefault(entry.name, entry) is not entry:
                    raise UsageError("Two agents have this name. Rename one.")
    return Config(path, agents, file.store, file.data_dir)


def _read(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text("utf-8-sig"))
    except OSError as error:
        raise UsageError(f"It cannot be read: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise UsageError("It is not UTF-8 text. Save it as UTF-8.") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise UsageError(f"It is not valid TOML: {error}.") from None


def _entry(table: dict[str, Any]) -> AgentEntry:
    entry = fill(AgentEntry, table)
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
    check_memory(entry.memory)
    with within("model"):
        check_model(entry.model)
    with within("compaction_model"):
        check_model(entry.compaction_model or entry.model)
    return entry
