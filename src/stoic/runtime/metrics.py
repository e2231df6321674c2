"""Counts runs, model calls, tokens, dollars and errors, through OpenTelemetry.

Until a program sets a meter provider, or a server is asked for metrics, each function here returns at once
and nothing of OpenTelemetry is imported. No label holds a tenant, a sender or a session.
"""

import sys
import time
from collections.abc import Awaitable
from functools import lru_cache
from typing import Any

from stoic._util.secrets import redact
from stoic.kernel import events as ev
from stoic.kernel.errors import ProviderError, StoicError
from stoic.kernel.exchange import Reply
from stoic.kernel.result import Result
from stoic.kernel.usage import Usage

RunWork = Awaitable[tuple[Result, StoicError | None]]

_MOST_VALUES = 100
_SECONDS = (0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 120, 300, 900)

servers: list["Instruments"] = []
"""Each server that offers metrics has a provider of its own, so it leaves the program's alone."""


class Instruments:
    """These are Stoic's metrics in one meter provider."""

    def __init__(self, provider: Any) -> None:
        meter = provider.get_meter("stoic")
        counter, gauge = meter.create_counter, meter.create_gauge

        def timer(name: str, description: str) -> Any:
            return meter.create_histogram(
                name, "s", description, explicit_bucket_boundaries_advisory=_SECONDS
            )

        self.by_name = {
            "queued": gauge("stoic.queue.waiting", "", "Sessions in the store that wait for a worker.").set,
            "running": gauge("stoic.queue.running", "", "Sessions in the store that a process holds.").set,
            "runs": counter("stoic.runs", "", "Runs that ended or came to rest.").add,
            "run time": timer("stoic.run.duration", "From a start or a wake to the next rest.").record,
            "model time": timer("stoic.model.duration", "Model calls, with their retries.").record,
            "tokens": counter("stoic.tokens", "", "Tokens that models read and wrote.").add,
            "cost": counter("stoic.cost.usd", "", "Dollars that model calls cost.").add,
            "unpriced": counter("stoic.unpriced_calls", "", "Model calls whose cost is unknown.").add,
            "errors": counter("stoic.errors", "", "Failed runs, model calls and tool calls.").add,
            "refusals": counter("stoic.refusals", "", "Requests refused for a queue, budget or rate.").add,
        }
        self._seen: dict[str, set[str]] = {}

    def record(self, name: str, amount: float, labels: dict[str, str]) -> None:
        self.by_name[name](amount, {label: self._bounded(label, value) for label, value in labels.items()})

    def _bounded(self, label: str, value: str) -> str:
        """Programs and providers may make up names without end, so the later ones count together."""
        seen = self._seen.setdefault(label, set())
        if len(seen) < _MOST_VALUES:
            seen.add(value)
        return redact(value) if value in seen else "other"


def is_on() -> bool:
    """Say whether anyone collects metrics."""
    return bool(servers or _of_the_program())


def record(name: str, amount: float = 1, **labels: str) -> None:
    """Add to the metric that `Instruments` has under this name."""
    for each in (*servers, *_of_the_program()):
        each.record(name, amount, labels)


def of_run(agent: str, work: RunWork) -> RunWork:
    """Count and time one stretch of a run."""
    return _run(agent, work) if is_on() else work


def of_model(agent: str, model: str, work: Awaitable[Reply]) -> Awaitable[Reply]:
    """Time a model call, and count its failure."""
    return _model(agent, model, work) if is_on() and model not in ev.PROGRAMS else work


def note_usage(agent: str, model: str, usage: Usage) -> None:
    """Count what one model call has used."""
    if is_on():
        record("tokens", usage.input_tokens, agent=agent, model=model, type="input")
        record("tokens", usage.output_tokens, agent=agent, model=model, type="output")
        name, amount = ("unpriced", 1.0) if usage.usd is None else ("cost", usage.usd)
        record(name, amount, agent=agent, model=model)


def error_type(error: Exception) -> str:
    """Name the kind of an error, for a label or a span. Its message may quote content or a secret."""
    return error.kind if isinstance(error, ProviderError) else type(error).__name__


async def _run(agent: str, work: RunWork) -> tuple[Result, StoicError | None]:
    began = time.monotonic()
    result, error = await work
    record("runs", agent=agent, status=result.status)
    record("run time", time.monotonic() - began, agent=agent)
    if error:
        record("errors", agent=agent, source="run", type=error_type(error))
    return result, error


async def _model(agent: str, model: str, work: Awaitable[Reply]) -> Reply:
    began = time.monotonic()
    try:
        return await work
    except Exception as error:
        record("errors", agent=agent, source="model", type=error_type(error))
        raise
    finally:
        record("model time", time.monotonic() - began, model=model)


def _of_the_program() -> tuple[Instruments, ...]:
    # Whoever has set a provider has imported this, though another thread may be halfway through.
    api: Any = sys.modules.get("opentelemetry.metrics")
    return _in(api.get_meter_provider()) if hasattr(api, "get_meter_provider") else ()


@lru_cache(maxsize=1)
def _in(provider: Any) -> tuple[Instruments, ...]:
    is_a_stand_in = type(provider).__module__.startswith("opentelemetry.metrics")
    return () if is_a_stand_in else (Instruments(provider),)
