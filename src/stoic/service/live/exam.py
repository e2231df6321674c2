"""Runs the checks on one model, in order, and stops at a fault that would fail them all."""

from collections.abc import AsyncIterator
from contextlib import nullcontext
from pathlib import Path

from stoic._util.secrets import redact
from stoic.kernel.errors import ProviderError, StoicError
from stoic.kernel.exchange import Provider
from stoic.providers import Local
from stoic.service.findings import Finding, Outcome, facts_of
from stoic.service.live.checks import CHECKS, Lacking, NotHeld
from stoic.service.live.meter import Meter, OverBudget, Silent
from stoic.service.live.recording import Recorder

_OF_NO_ONE_CHECK = ("auth", "quota", "rate_limit", "overloaded", "connection")


async def examine(
    model: Provider, *, usd: float, seconds: float, record: Path | None
) -> AsyncIterator[Finding]:
    """Give each finding as soon as it is known, because a slow model takes minutes over them all."""
    recorder = Recorder(model, record) if record else None
    try:
        facts = await facts_of(model, seconds)
    except ProviderError as unreached:
        yield Finding.of(model.name, "fail", str(unreached))
        return
    yield Finding.of(model.name, "ok", str(facts))
    # The local model is silent while it downloads, and its death is seen at once.
    patience = None if isinstance(model, Local) else seconds
    meter, names = Meter(model, facts.window, facts.price, usd=usd, seconds=patience), list(CHECKS)
    for number, name in enumerate(names):
        with recorder.listening() if recorder else nullcontext():
            finding, error = await run_check(name, meter)
        if recorder:
            recorder.save(finding, facts.window)
        yield finding
        is_hopeless = isinstance(error, ProviderError) and error.kind in _OF_NO_ONE_CHECK
        is_unreached = not meter.requests and isinstance(error, StoicError)
        if (is_hopeless or is_unreached or isinstance(error, Silent)) and (rest := names[number + 1 :]):
            yield Finding(", ".join(rest), False, "not tried", "skip")
            break
    yield Finding.of("spent", "ok", _spent(meter))
    if recorder:
        yield Finding.of("recorded", "ok", f"{_count(recorder.files, 'file')} in {record}")


async def run_check(name: str, meter: Meter) -> tuple[Finding, Exception | None]:
    """Give what the check found, and the error that ended it, if one did."""
    check = CHECKS[name]
    meter.notices.clear()
    try:
        return Finding.of(name, "ok", _with_notices(await check.run(meter), meter)), None
    except OverBudget as error:
        return Finding(name, not check.is_essential, f"not tried: {error}", "skip"), error
    except (NotHeld, StoicError) as error:
        is_outage = isinstance(error, Silent) or getattr(error, "kind", None) in _OF_NO_ONE_CHECK
        is_needed = is_outage or (check.is_essential and not isinstance(error, Lacking))
        outcome: Outcome = "fail" if is_needed else "no"
        # A provider's error already says what its notices said.
        detail = redact(str(error)) if isinstance(error, ProviderError) else _with_notices(str(error), meter)
        return Finding.of(name, outcome, detail), error


def _with_notices(detail: str, meter: Meter) -> str:
    return redact(f"{detail}. On the way: {meter.notices[-1]}" if meter.notices else detail)


def _spent(meter: Meter) -> str:
    tokens = f"{meter.usage.total_tokens:,} tokens in {_count(meter.requests, 'request')}"
    return tokens if meter.usage.usd is None else f"${meter.usage.usd:.4f}, for {tokens}"


def _count(number: int, thing: str) -> str:
    return f"{number} {thing}{'s' * (number != 1)}"
