"""One run of a guest: what it was granted, and what it has opened."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from stoic.kernel.exchange import Provider
from stoic.memory import Journal
from stoic.sandbox.database import GuestDatabase
from stoic.tools import Toolset

if TYPE_CHECKING:
    from stoic.tools.web.broker import Broker


@dataclass(frozen=True, kw_only=True)
class Grants:
    agent: str
    capabilities: frozenset[str]
    config: Mapping[str, Any]
    database: GuestDatabase
    journal: Journal | None
    broker: "Broker | None"
    model: Provider | None
    servers: Sequence[Toolset]
    peers: Mapping[str, Callable[[Any], Awaitable[str]]]
    """Agents that are reached some other way than by their mailbox."""


@dataclass
class Visit:
    grants: Grants
    sockets: dict[int, Any] = field(default_factory=dict)
    opened: int = 0
    has_taken_mail: bool = False
