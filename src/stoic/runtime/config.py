"""What a run is given that cannot be logged."""

import os
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from stoic.governance.governance import Quota
from stoic.governance.guardrails import Guardrails
from stoic.kernel.exchange import Provider
from stoic.kernel.inbox import Pending
from stoic.runtime.gate import Gate
from stoic.tools import Toolset
from stoic.tools.builtin import Output


@dataclass(frozen=True, kw_only=True)
class RunConfig:
    model: Provider | None
    """It is None when a `Runner` does the whole run, as a guest does."""
    toolsets: Sequence[Toolset]
    settings: Mapping[str, Any]
    deps: Any
    gate: Gate = field(default_factory=Gate)
    guardrails: Guardrails = field(default_factory=Guardrails)
    on_stop: Sequence[Callable[..., Any]] = ()
    on_suspend: Callable[[Pending], Any] | None = None
    signals: Any = None
    quota: Quota = field(default_factory=Quota)
    memory: Any = None
    """For the tools of memory."""
    hears_signals: bool = True
    project: str | None = None
    keeps_partial_reply: bool = False
    """Whether a reply that is cut short is logged as far as it got."""
    on_leaving: Sequence[Callable[[], Awaitable[None]]] = ()
    """Called when this stretch of the run ends, even if it is cancelled."""
    output: Output | None = None
    compaction_model: Provider | None = None

    @property
    def provider(self) -> Provider:
        """The model, for code that only a run with a model reaches."""
        assert self.model
        return self.model


def new_call_id() -> str:
    return f"call_{os.urandom(10).hex()}"


def new_session_id() -> str:
    return os.urandom(8).hex()
