"""The request that a state stands for.

Its slots come in the order of how rarely they change, so that a provider's cache keeps as much as it can:
the instructions and the knowledge blocks make the system text, and the state slot, or before the first
compaction the goal itself, opens the messages.
"""

from collections.abc import Mapping
from typing import Any

from stoic.kernel.exchange import Request
from stoic.kernel.state import State


def build_request(state: State, settings: Mapping[str, Any], memo: dict[Any, Any]) -> Request:
    run = state.run
    must_call = run.started.tries or (run.started.require_tool and not run.has_spoken)
    blocks = (state.instructions, *state.knowledge.values())
    return Request(
        system="\n\n".join(block for block in blocks if block.strip()),
        messages=state.messages,
        tools=tuple(state.tools.values()),
        tool_choice="required" if must_call and state.tools else "auto",
        settings={**settings, **run.started.settings},
        window=run.limits.context,
        needs_cost=run.limits.usd is not None,
        memo=memo,
    )
