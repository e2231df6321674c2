"""The types from which mypy and pyright work out an agent's deps. Nothing here exists at run time.

A tool is any function, so no annotation can say "a function, unless its context is wrong". The overloads of
`Agent` come near that by trying these lists in turn. `tests/typing/cases.py` has what they must achieve.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import datetime
from decimal import Decimal
from pathlib import Path
from typing import Any, Concatenate, Generic, Protocol, TypeAlias, TypedDict
from uuid import UUID

from typing_extensions import TypeVar

from stoic.agent.arguments import PathLike
from stoic.agent.internals import AgentLike
from stoic.agent.transfers import Handoff
from stoic.governance import Governance
from stoic.governance.governance import Quota
from stoic.kernel.exchange import Provider
from stoic.kernel.inbox import Pending
from stoic.kernel.limits import Limits
from stoic.memory import DreamStore
from stoic.runtime.deps import DepsFactory
from stoic.skills.knowledge import Source
from stoic.skills.library import Places
from stoic.storage import Store
from stoic.tools import MCP, CodeExecution, RemoteAgent, ToolContext, Toolset, WebSearch, Workspace
from stoic.tools.tool import Invoker
from stoic.tools.toolset import OffersTool

T = TypeVar("T", covariant=True)
Made = TypeVar("Made")

class OptionsWithoutDeps(TypedDict, total=False):
    """These keyword arguments of `Agent` never read its deps."""

    name: str
    settings: Mapping[str, Any] | None
    limits: Limits | None
    initial_memory: Iterable[str]
    memory: DreamStore | None
    skills: Places | None
    knowledge: Source | PathLike | None
    compaction_model: str | Provider | None
    governance: Governance | None
    guardrails: Sequence[Any]
    signals: Any
    quota: Quota | None
    on_suspend: Callable[[Pending], Any] | None
    store: PathLike | Store | None
    data_dir: PathLike | None

class AgentOptions(OptionsWithoutDeps, Generic[Made], total=False):
    """These are all its keyword arguments but `instructions`, `tools` and `output`."""

    deps_factory: DepsFactory[Made] | None
    handoffs: Sequence[AgentLike | Handoff]
    hooks: Sequence[Any]

class _GivesNone(Protocol[T]):
    """Every object fits this, with None as `T`."""

    def __delattr__(self, name: str, /) -> T: ...  # type: ignore[override]

class _Name(_GivesNone[T], Protocol[T]):
    def casefold(self) -> str: ...

class _Provider(_GivesNone[T], Provider, Protocol[T]): ...

ModelWithoutDeps: TypeAlias = _Name[T] | _Provider[T]
"""Any model, which makes the deps None and rules out others. So a bare `Agent` can go on meaning `Any`."""

class _GivesNames(Protocol[T]):
    """Every object fits this, with a `T` that no program has as its deps."""

    def __dir__(self) -> T: ...  # type: ignore[override]

class _AnyName(_GivesNames[T], Protocol[T]):
    def casefold(self) -> str: ...

class _AnyProvider(_GivesNames[T], Provider, Protocol[T]): ...

ModelOfUnnamedDeps: TypeAlias = _AnyName[T] | _AnyProvider[T]
"""Any model, as long as the program has not named the agent's deps."""

class _Usual(str, bool, float, list[Any], dict[Any, Any], datetime, Decimal, UUID, Path):  # type: ignore[misc]
    """This fits the usual types of a tool's parameters, and never a context."""

class _Unusual(ToolContext[T], Any):  # type: ignore[misc]
    """This fits a parameter of any type. Where that is a context, a checker learns its deps as `T`."""

class _SchemaTool(Protocol):
    """A `Tool` fits this unless `tool` made it, which leaves a function's own signature to be checked."""

    _invoker: Invoker

class _Nothing: ...

Unmatched = TypeVar("Unmatched", bound=_Nothing, default=Any)
"""An overload is passed over if anything is inferred for this. mypy infers nothing from a mixed list."""

class AToolNeedsOtherDeps(Generic[T]):
    """mypy gives an agent these deps if one of several tools has the wrong context, so its uses fail."""

Undecided = TypeVar("Undecided")
"""Nothing decides this, so mypy also reports the line that assigns such an agent."""

_Opaque: TypeAlias = _SchemaTool | Toolset | OffersTool

ToolWithoutDeps: TypeAlias = (
    MCP
    | RemoteAgent
    | Workspace
    | WebSearch
    | CodeExecution
    | Callable[[], Any]
    | Callable[[_Usual], Any]
    | Callable[[_Usual, _Usual], Any]
    | Callable[[_Usual, _Usual, _Usual], Any]
    | Callable[[_Usual, _Usual, _Usual, _Usual], Any]
    | Callable[[_Usual, _Usual, _Usual, _Usual, _Usual], Any]
)
"""It is certain that these read no deps."""

UsualTool: TypeAlias = (
    _Opaque
    | Callable[[], Any]
    | Callable[Concatenate[_Usual, ...], Any]
    | Callable[Concatenate[ToolContext[T], ...], Any]
    | Callable[Concatenate[ToolContext[None], ...], Any]
)
"""These start with a context that `T` can fill, or with a parameter of a usual type."""

UsualToolOfAnyDeps: TypeAlias = (
    _Opaque
    | Callable[[], Unmatched]
    | Callable[Concatenate[_Usual, ...], Unmatched]
    | Callable[Concatenate[ToolContext[Any], ...], Unmatched]
)
"""A list that fits this, but not `UsualTool`, holds a tool with the wrong context."""

AnyTool: TypeAlias = UsualTool[T] | Callable[Concatenate[_Unusual[Unmatched], ...], Any]
"""These may also start with a parameter of the program's own type."""
