"""Describes the agents that one service keeps going, and which sessions and schedules are theirs."""

import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from stoic._util.wording import unknown
from stoic.agent.agent import Agent
from stoic.config.build import AgentSource, Guest, build_guest, config_of, source_of
from stoic.config.schema import Capacity, Config, is_default_store, schedules_of
from stoic.kernel.errors import SessionNotFound, UsageError
from stoic.runtime.approvals import root_of
from stoic.runtime.tenants import on_store
from stoic.storage import ScopedStore, SessionInfo, Store, open_store
from stoic.storage.schedules import Schedule
from stoic.storage.scoped import sender_of, store_for, tenant_store
from stoic.workflows.workflow import Workflow


class UnknownAgent(UsageError):
    """The fleet has no agent of that name."""


@dataclass
class Fleet:
    """A fleet is the agents, workflows, guests and schedules of one service. They share a store."""

    store: Store
    agents: dict[str, Agent]
    guests: dict[str, Guest] = field(default_factory=dict)
    descriptions: dict[str, str] = field(default_factory=dict)
    schedules: list[Schedule] = field(default_factory=list)
    capacity: Capacity = field(default_factory=Capacity)
    only_from: str | None = None
    """In the default store, which projects share, only the sessions of this file are the fleet's."""
    workflows: dict[str, Workflow[..., Any]] = field(default_factory=dict)

    @classmethod
    def of(cls, agents: Iterable[Agent | Workflow[..., Any]]) -> "Fleet":
        """Make a fleet of agents and workflows that a program has built."""
        listed = list(agents)
        _only({str(each.store).replace(":memory:", f":memory:{id(each.store)}") for each in listed})
        if len({each.name for each in listed}) < len(listed):
            raise UsageError("Two agents have one name. Rename one.")
        for agent in listed:
            agent.store = listed[0].store
        flows = {each.name: each for each in listed if isinstance(each, Workflow)}
        others = {each.name: each for each in listed if not isinstance(each, Workflow)}
        return cls(listed[0].store, others, workflows=flows)

    @classmethod
    def configured(cls, config: Config, store: str | None = None) -> "Fleet":
        """Build the fleet of a `stoic.toml`. `store` replaces the file's own."""
        shared = open_store(_only({store or config.store_of(entry) for entry in config.entries.values()}))
        folder, file = str(config.path.parent), str(config.path)
        only_from = file if is_default_store(shared) else None
        flows = (AgentSource(folder, file, name).build_any(shared) for name in config.workflows)
        return cls(
            shared,
            {name: AgentSource(folder, file, name).build(shared) for name in config.agents},
            {name: build_guest(config, entry, shared) for name, entry in config.guests.items()},
            {name: entry.description for name, entry in config.entries.items()},
            [each for entry in config.entries.values() for each in schedules_of(entry, only_from)],
            config.capacity,
            only_from,
            {each.name: each for each in flows if isinstance(each, Workflow)},
        )

    def scoped(self, tenant: str | None, sender: str | None = None) -> "Fleet":
        """Give the fleet as it is on one tenant's view of the store, or on one sender's."""
        view = ScopedStore(self.store, tenant, sender)
        return replace(
            self,
            store=view,
            agents={name: on_store(each, view) for name, each in self.agents.items()},
            guests={name: Guest(on_store(box, view), path) for name, (box, path) in self.guests.items()},
            workflows={name: on_store(each, view) for name, each in self.workflows.items()},
        )

    @property
    def wakeable(self) -> list[str]:
        """List the names whose sessions can be woken."""
        return [*self.agents, *self.workflows]

    def agent(self, name: str) -> Agent:
        """Give the agent of that name, or raise `UsageError` if it is unknown or of another kind."""
        if name in self.guests:
            raise UsageError(f"{name} is a guest, which can only be run.")
        if name in self.workflows:
            raise UsageError(f"{name} is a workflow, and this needs an agent.")
        if name not in self.agents:
            raise UnknownAgent(unknown("agent", name[:200], [*self.wakeable, *self.guests]))
        return self.agents[name]

    def owns(self, info: SessionInfo) -> bool:
        """Say whether the session is this fleet's. Another project's agent may have the same name."""
        if _editors_folder(info):
            return False
        if not self.only_from or info.agent in self.guests:
            return info.agent in self
        config = config_of(info)
        return info.agent in self and bool(config) and not self._is_another_file(config)

    async def tends(self, info: SessionInfo) -> bool:
        """Say whether the session is this fleet's, or is below one that is."""
        with suppress(SessionNotFound):
            return self.owns(await root_of(store_for(self.store, info), info.parent) if info.parent else info)
        return False

    async def check_is_no_others(self, session: str) -> None:
        """Raise `UsageError` for another project's session, and `SessionNotFound` for another sender's."""
        if sender_of(self.store) and await tenant_store(self.store).sessions(id=session):
            await self.store.info(session)
        for info in await self.store.sessions(id=session):
            if folder := _editors_folder(info):
                raise UsageError(f"Session {session!r} works in {folder}. Go on with it in the editor there.")
            if self._is_another_file(config_of(info)):
                raise UsageError(f"Session {session!r} is another project's, which shares the default store.")

    def keeps(self, schedule: Schedule) -> bool:
        """Say whether the schedule is for one of this fleet's agents."""
        return schedule.agent in self and not self._is_another_file(schedule.source)

    def _is_another_file(self, config: str | None) -> bool:
        """A file that is gone is taken to have moved here."""
        return bool(self.only_from and config and config != self.only_from and os.path.exists(config))

    def has_dropped(self, schedule: Schedule) -> bool:
        """Say whether the schedule comes from another version of this fleet's `stoic.toml`."""
        is_ours = schedule.is_configured and self.keeps(schedule)
        return is_ours and all(each.id != schedule.id for each in self.schedules)

    def __contains__(self, name: str) -> bool:
        return name in self.agents or name in self.guests or name in self.workflows

    async def aclose(self) -> None:
        """Close the agents, the guests and their store."""
        for agent in self.agents.values():
            await agent.aclose()
        for guest in self.guests.values():
            await guest.box.aclose()
        await self.store.aclose()


def _only(stores: set[str]) -> str:
    if len(stores) != 1:
        raise UsageError(
            "The agents of a service must share one store." if stores else "There is no agent to serve."
        )
    return stores.pop()


def _editors_folder(info: SessionInfo) -> str:
    """Give the workspace that an editor chose for the session. A fleet's agent would write to another."""
    return source.workspace if (source := source_of(info)) else ""
