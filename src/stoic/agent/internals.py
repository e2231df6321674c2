"""What an agent is made of, for the rest of Stoic. Users see none of this.

`internals(agent)` is the one way to reach an agent's parts from another file. The files of this folder take
an `AgentLike`, so that none of them imports `agent.py`, which imports them all.
"""

from collections.abc import Awaitable, Callable, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from stoic._util.aio import resolved
from stoic._util.wording import describe
from stoic.agent.arguments import as_provider
from stoic.governance.governance import Quota
from stoic.governance.guardrails import Guardrails
from stoic.kernel.errors import PartFailed, UsageError
from stoic.kernel.exchange import Provider
from stoic.kernel.inbox import Pending
from stoic.kernel.limits import Limits
from stoic.kernel.messages import encodable
from stoic.runtime.deps import DepsFactory
from stoic.runtime.gate import Gate
from stoic.runtime.model_hooks import ModelHooks
from stoic.skills.library import Library
from stoic.storage import Store
from stoic.storage.scoped import tenant_of, tenant_store
from stoic.tools import Toolset
from stoic.tools.builtin import Output

if TYPE_CHECKING:
    from stoic.memory import DreamStore
    from stoic.memory.conversations import Access

Instructions = str | Callable[[Any], str | Awaitable[str]]


@dataclass(frozen=True)
class ThinkParts:
    """A think brings these to its run, beside what the agent has."""

    output: Output
    tools: Toolset
    has_own_code: bool
    """If so, it has tools or validators of its own, and another process cannot continue it."""


@dataclass(kw_only=True)
class AgentInternals:
    """An agent keeps its checked arguments here, apart from those that are its public attributes."""

    instructions: Instructions
    toolsets: list[Toolset]
    library: Library
    output: Output | None
    settings: dict[str, Any]
    initial_memory: tuple[str, ...]
    compaction_model: Provider | None
    gate: Gate
    on_stop: Sequence[Callable[..., Any]]
    model_hooks: ModelHooks
    guardrails: Guardrails
    quota: Quota
    knowledge: object
    """The `knowledge` tool searches this source, if there is one."""
    signals: Any
    deps_factory: DepsFactory[Any] | None
    source: str | None = None
    """The command line notes here where it found the agent, and each session's listing records it."""
    named_models: dict[str, Provider] = field(default_factory=dict)
    """The models that runs have asked for by name are kept, so that their connections are reused."""
    waiting_thinks: dict[tuple[str, int], ThinkParts] = field(default_factory=dict)
    """The thinks that wait for a person are kept for `wake`, by their session and the time of their start."""
    detached: dict[Any, Any] = field(default_factory=dict)
    """These drive the started runs, by event loop and then by tenant. See `detached.py`."""

    def provider(self, model: str | Provider) -> Provider:
        """Give the provider for a run's `model=`."""
        if not isinstance(model, str):
            return as_provider(model)
        if model not in self.named_models:
            self.named_models[model] = as_provider(model)
        return self.named_models[model]

    async def instructions_for(self, deps: Any) -> str:
        """Give the text of the instructions for a run with these deps."""
        given = self.instructions
        try:
            text = (await resolved(given(deps)) if callable(given) else given) or ""
        except Exception as error:
            raise PartFailed(f"The function that gives the instructions failed: {describe(error)}") from error
        if not isinstance(text, str):
            raise UsageError(
                f"Instructions are text, or a function of the deps that gives text, not {text!r}."
            )
        return encodable(text)


class AgentLike(Protocol):
    """The modules below `Agent` see only these attributes of it.

    Users may assign to these attributes, so each run reads them anew.
    """

    name: str
    model: Provider
    limits: Limits
    store: Store
    memory: "DreamStore | None"
    on_suspend: Callable[[Pending], Any] | None
    handoffs: list[Any]
    _internals: AgentInternals


SomeAgent = TypeVar("SomeAgent", bound=AgentLike)


def internals(agent: AgentLike) -> AgentInternals:
    """Give the parts of an agent that are not public."""
    return agent._internals


def with_own_toolsets(agent: SomeAgent) -> SomeAgent:
    """Give a copy that can be given more toolsets, and whose started runs are its own. It shares all else."""
    other, own = copy(agent), agent._internals
    other._internals = replace(own, toolsets=[*own.toolsets], detached={})
    return other


def memory_store(agent: AgentLike, store: Store | None = None) -> "DreamStore":
    """Give the agent's memory. Without `memory=`, it is a journal that recalls conversations by keywords.

    That journal is in `store`, or else in the agent's own. It is the memory of that store's tenant.
    """
    from stoic.memory import Journal

    store = tenant_store(store or agent.store)
    if not agent.memory:
        return Journal(store, agent.name, embedder=None)
    if (tenant := tenant_of(store)) is None:
        return agent.memory
    if not hasattr(agent.memory, "for_tenant"):
        raise UsageError(
            f"{type(agent.memory).__name__} would show one tenant's memories to another. Give it a method "
            "for_tenant(tenant) that returns the tenant's own memory."
        )
    own: DreamStore = agent.memory.for_tenant(tenant)
    return own


def memory_access(
    agent: AgentLike, sender: str | None = None, project: str | None = None, sessions: Store | None = None
) -> "Access":
    """Give the part of the agent's memory that a run for this sender and project may use."""
    from stoic.memory import Journal, Scope
    from stoic.memory.conversations import Access

    store = memory_store(agent, sessions)
    return Access(store, Scope(store.agent if isinstance(store, Journal) else agent.name, sender, project))
