"""Logs what reaches a run from outside while it goes on: its inbox, and its source of signals."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from msgspec.structs import replace

from stoic._util.aio import resolved
from stoic._util.wording import describe
from stoic.governance.guardrails import Guardrails
from stoic.kernel import events as ev
from stoic.kernel.errors import Blocked, StoreError, UsageError
from stoic.kernel.inbox import Signal, checked_signal, is_for
from stoic.kernel.stream import Error
from stoic.runtime.gateway import SignalGateway
from stoic.runtime.run import RunContext


@asynccontextmanager
async def listening(run: RunContext, on_news: Callable[[], None]) -> AsyncIterator[None]:
    """Log what arrives while the block lasts, and call `on_news` after each arrival."""
    tasks = [asyncio.create_task(_watch_inbox(run, on_news))]
    if run.config.signals is not None:
        tasks.append(asyncio.create_task(_follow_signals(run, on_news)))
    try:
        yield
    finally:
        for task in tasks:
            task.cancel()
        if tasks[1:]:
            await asyncio.wait(tasks[1:], timeout=1)


async def screened(signal: Signal, guardrails: Guardrails) -> Signal:
    """Give the signal as the input guardrails leave it. Raises `Blocked`."""
    signal = checked_signal(signal)
    kind, payload = await guardrails.check_value([signal.kind, signal.payload])
    return replace(signal, kind=kind, payload=payload)


async def tell_signals(run: RunContext) -> None:
    """Show the model the waiting signals of a session that has changed hands, as its guardrails leave them.

    Each passed those of whoever had the session when it was sent, which may have been another agent.
    """
    state, texts = run.state, []
    signals = sorted(state.signals, key=lambda signal: -signal.priority)
    for signal in signals:
        try:
            texts.append((await screened(signal, run.config.guardrails)).text)
        except Blocked as blocked:
            if spent := run.meter.budget.refused:  # That says nothing of the signal.
                return run.writer.record(ev.Stopping(spent))
            run.emit(Error(f"A signal was dropped. {blocked}"))
            texts.append("(A signal was removed.)")
    # The event stands for all, so one that came meanwhile must pass too.
    if len(state.signals) == len(signals):
        run.writer.record(ev.Told("\n".join(texts), "signals"))
    return None


async def _watch_inbox(run: RunContext, on_news: Callable[[], None]) -> None:
    while True:
        try:
            await run.writer.read_inbox(wait=True)
        except StoreError:
            await asyncio.sleep(1)  # If the fault lasts, the run's next write ends it.
        run.writer.flush_soon()  # Whoever withdraws a queued goal waits to see that in the log.
        on_news()


async def _follow_signals(run: RunContext, on_news: Callable[[], None]) -> None:
    source, signals, tenant = run.config.signals, None, run.writer.info.tenant
    try:
        is_gateway = type(source).__dict__.get("subscribe") is SignalGateway.subscribe
        signals = await resolved(
            source.subscribe(session=run.session, tenant=tenant) if is_gateway else source.subscribe()
        )
        async for signal in signals:
            try:
                if is_for(signal, run.session, tenant):
                    run.writer.record(ev.Heard(await screened(signal, run.latest.config.guardrails)))
                    run.writer.flush_soon()  # Followers get no later delta until it is stored.
                    on_news()
            except (Blocked, UsageError) as error:
                run.emit(Error(f"A signal was dropped. {error}"))
    except Exception as error:
        run.emit(Error(f"The source of signals failed: {describe(error)}"))
    finally:
        if close := getattr(signals, "aclose", None):
            await close()
