"""What a run is given that cannot be logged, and that a wake must therefore be given again."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from stoic.governance.governance import Quota
from stoic.governance.guardrails import Guardrails
from stoic.kernel.errors import StoicError, UsageError
from stoic.kernel.exchange import Provider
from stoic.kernel.inbox import Pending
from stoic.kernel.runs import Run
from stoic.runtime.gate import Gate
from stoic.runtime.model_hooks import ModelHooks
from stoic.runtime.redaction import restored
from stoic.tools import Toolset


@dataclass(kw_only=True)
class RunConfig:
    """A config holds the model, tools and rules of one run.

    It is built once, when the session has been opened. The run's plugins may add to it until the loop starts.
    """

    model: Provider | None
    """It is None when a `Runner` does the whole run, as a guest does."""
    toolsets: list[Toolset] = field(default_factory=list)
    settings: Mapping[str, Any]
    """These are the agent's. The run's own are in its log, and override them."""
    given_settings: Mapping[str, Any] = field(default_factory=dict)
    """The caller gave these, with any keys that the log lacks. They override both."""
    deps: Any
    """Tools find this in `ctx.deps`."""
    gate: Gate
    """A sub-agent's gate lies inside its parent's, so a call must pass both."""
    guardrails: Guardrails = field(default_factory=Guardrails)
    model_hooks: ModelHooks = field(default_factory=ModelHooks)
    quota: Quota
    on_stop: Sequence[Callable[..., Any]]
    on_suspend: Callable[[Pending], Any] | None
    compaction_model: Provider | None = None
    signals: Any = None
    """This is a `SignalGateway`, or anything else that has `subscribe()`."""
    hears_signals: bool = True
    """If so, an urgent signal cuts a turn short."""
    keeps_partial_reply: bool = False
    """If so, a reply that is cut short is logged as far as it got."""
    wake_after_error: Callable[[Run, StoicError], int] = lambda run, error: 0
    """This gives the `wake_at` of a run that the error ends."""
    project: str | None = None
    """The run works within this project, which for a sub-agent is its parent's."""

    @property
    def provider(self) -> Provider:
        """Give the model, in code that only a run with a model reaches."""
        assert self.model
        return self.model

    def settings_as_logged(self, run: Run) -> dict[str, Any]:
        """Give the settings with the log's stand-ins for keys. Unlike `settings_for`, this cannot fail."""
        return {**self.settings, **run.started.settings, **self.given_settings}

    def settings_for(self, run: Run) -> dict[str, Any]:
        """Give the settings of the run's requests, or raise `UsageError` if a key in them is not at hand."""
        settings = {**self.settings, **self.given_settings}
        for name, logged in run.started.settings.items():
            try:
                settings[name] = (
                    self.given_settings[name] if name in self.given_settings else restored(logged)
                )
            except KeyError:
                raise UsageError(
                    f"This run's setting {name!r} held a key, and keys are not logged. "
                    "Give that setting to wake too, as settings=."
                ) from None
        return settings


def new_call_id() -> str:
    """Make an id for a tool call, which is unique whatever ids the model's vendor uses."""
    return f"call_{os.urandom(10).hex()}"


def new_session_id() -> str:
    """Make an id for a session that was given none."""
    return os.urandom(8).hex()
