"""Writes a session of many short runs straight into a store, far faster than running them would."""

import asyncio

from stoic import Message, Signal, Usage
from stoic.kernel import events as ev
from stoic.kernel.context import choose_cut
from stoic.kernel.keys import run_key
from stoic.runtime.log import Writer
from stoic.storage import SessionInfo

BUDGET = 28_000
"""A request may have this many tokens in the default window."""


async def fill(store, session, runs, *, keys=False):
    """With `keys`, run n has the key "run-n", and first hears a signal with the key "signal-n"."""
    async with Writer.open(store, SessionInfo(id=session, agent="agent")) as writer:
        state, letters = writer.state, []
        for number in range(runs):
            key = run_key(f"run-{number}", number) if keys else ""
            writer.record(ev.RunStarted(f"Question {number}?", key=key, kind="goal"))
            if keys:
                letters.append(signal := Signal("news", key=f"signal-{number}"))
                writer.record(ev.Received(signal))
                writer.record(ev.Told(signal.text, "signals"))
            if state.tokens > BUDGET:
                writer.record(ev.Compacted("summary", choose_cut(state, BUDGET).count, state.tokens, "Talk."))
            writer.record(ev.Replied(Message("assistant", f"Answer {number}."), Usage(1, 1)))
            writer.record(ev.RunEnded("completed"))
        await writer.flush()
        await asyncio.gather(*(store.post(session, ev.encode(each)) for each in letters))
        if letters:
            await store.acknowledge(session, state.received)
