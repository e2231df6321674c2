"""Where an agent was found. A session records it, so that waking the session needs only its id."""

import os
from pathlib import Path

from msgspec import DecodeError, Struct, json

from stoic.agent.agent import Agent
from stoic.agent.internals import internals
from stoic.kernel.errors import UsageError
from stoic.kernel.exchange import Provider, Reply, Request
from stoic.kernel.stream import Emit
from stoic.providers.presets import check_name
from stoic.service.building import build_agent
from stoic.service.config import load_config
from stoic.service.references import load
from stoic.storage import SessionInfo, Store, open_store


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
