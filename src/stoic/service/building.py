"""Makes the agent that an entry of `stoic.toml` describes."""

from typing import Any

from stoic.agent.agent import Agent
from stoic.kernel.limits import Limits
from stoic.service.config import AgentEntry, Config
from stoic.service.models import build_model
from stoic.service.references import load
from stoic.service.tables import within
from stoic.storage import Store


def build_agent(config: Config, entry: AgentEntry, store: Store | str | None = None) -> Agent:
    with within(f"{config.path}: agent {entry.name!r}"):
        return Agent(
            build_model(_with_model_file(config, entry.model)),
            name=entry.name,
            instructions=entry.instructions,
            tools=_load_all(config, entry.tools),
            settings=entry.settings,
            limits=Limits(**entry.limits),
            initial_memory=entry.initial_memory,
            store=store or config.store_of(entry),
            data_dir=config.data_dir_of(entry),
        )


def _load_all(config: Config, references: list[str]) -> list[Any]:
    loaded = [load(reference, config.path.parent) for reference in references]
    return [item for each in loaded for item in (each if isinstance(each, list | tuple) else [each])]


def _with_model_file(config: Config, model: str | dict[str, Any]) -> str | dict[str, Any]:
    """A local model's file is relative to the configuration, like every other path."""
    if isinstance(model, dict):
        return model | {"name": _with_model_file(config, model["name"])}
    vendor, _, path = model.partition(":")
    return f"local:{config.locate(path)}" if vendor == "local" and config.locate(path).is_file() else model
