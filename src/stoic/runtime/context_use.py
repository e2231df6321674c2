"""Reads from a log how its context was used."""

from msgspec import Struct, field

from stoic.kernel import events as ev
from stoic.kernel.context import slots_of
from stoic.kernel.state import State
from stoic.runtime.log import read_events
from stoic.storage import Store


class Compaction(Struct):
    turn: int
    method: str
    messages: int
    before: int
    after: int


class Turn(Struct):
    slots: dict[str, int]
    cached_tokens: int


class ContextUse(Struct):
    slots: dict[str, int] = field(default_factory=dict)
    """The estimated tokens of each part of the next request."""
    tokens: int = 0
    cut_results: int = 0
    compactions: list[Compaction] = field(default_factory=list)
    turns: list[Turn] = field(default_factory=list)
    """The same for each past request."""


async def context_use(store: Store, session: str) -> ContextUse:
    state, use = State(), ContextUse()
    async for page in read_events(store, session):
        for event in page:
            if isinstance(event, ev.Replied):
                use.turns.append(Turn(slots_of(state), event.usage.cached_tokens if event.usage else 0))
            state.apply(event)
            if isinstance(event, ev.Compacted):
                use.compactions.append(
                    Compaction(state.turns, event.method, event.count, event.tokens, state.tokens)
                )
            use.cut_results += isinstance(event, ev.CallFinished) and event.shown is not None
    use.slots = slots_of(state)
    use.tokens = sum(use.slots.values())
    return use
