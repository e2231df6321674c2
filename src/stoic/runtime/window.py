"""Keeps each request inside the model's window, by cutting long results and compacting the history.

`kernel/context.py` plans a compaction. This file decides when one is due, and carries it out.
"""

from collections.abc import Callable, Mapping
from typing import Any

from stoic._util.secrets import redact
from stoic._util.wording import describe
from stoic.kernel import events as ev
from stoic.kernel.context import Cut, check_fixed_slots, choose_cut, digest, summary_prompt
from stoic.kernel.exchange import Request, has_slow_window, window_of
from stoic.kernel.history import head_and_tail, size_of
from stoic.kernel.limits import UNKNOWN_WINDOW
from stoic.kernel.messages import encodable
from stoic.kernel.state import State
from stoic.kernel.stream import Emit, Error
from stoic.kernel.usage import Usage
from stoic.runtime.budget import OverBudget
from stoic.runtime.config import RunConfig
from stoic.runtime.meter import Meter
from stoic.tools import ToolContext

_MOST_FOR_AN_ANSWER = 16_000
_MOST_FOR_A_RESULT = 25_000
# One refusal of a small request is more likely a fluke than a window.
_LOWEST_FIRST_CEILING = 1500
_OUTPUT_LIMITS = ("max_tokens", "max_completion_tokens", "max_output_tokens")
_NOT_FOR_A_SUMMARY = (
    *_OUTPUT_LIMITS,
    "tool_choice",
    "parallel_tool_calls",
    "response_format",
    "stop",
    "thinking",
)


class ContextWindow:
    """Knows how much room a run's model has, and makes the history fit it."""

    def __init__(
        self, state: State, config: RunConfig, meter: Meter, emit: Emit, context: Callable[[], ToolContext]
    ) -> None:
        self._context = context
        self._state, self._config, self._meter, self._emit = state, config, meter, emit
        self._window: int | None = None
        self._ceiling: int | None = None
        """Once the provider has refused a request as too large, later ones stay below this."""

    @property
    def size(self) -> int:
        """The window holds this many tokens, as far as is known yet."""
        return self._state.run.limits.context or self._window or UNKNOWN_WINDOW

    @property
    def budget(self) -> int:
        """A request may have this many tokens, which leaves room for the answer."""
        window, settings = self.size, self._config.settings_as_logged(self._state.run)
        asked = _output_limit(settings) if settings else 0
        for_the_answer = max(min(window // 8, _MOST_FOR_AN_ANSWER), min(asked, window // 2))
        return min(window - for_the_answer, self._ceiling or window)

    def size_for_a_result(self) -> int:
        """Give a result's room in bytes. It is a share of a third of the window, and at most a quarter."""
        state = self._state
        under_way = (step for step in state.detached.values() if not step.pending)
        gauge, steps = state.gauge, [*state.turn.values(), *under_way, *state.unheard]
        results = [size_of(step.result) for step in steps if step.result]
        share = (gauge.size(self.budget / 3) - sum(results)) // max(1, len(steps) - len(results))
        return max(300, min(share, gauge.size(min(self.budget / 4, _MOST_FOR_A_RESULT))))

    async def shown_of(self, result: str) -> int | None:
        """Say how many characters of a result may enter the history, if not all."""
        if len(ev.encode(result)) <= 300:
            return None
        result = redact(result)  # The cut is made in the text as the log will hold it.
        size = len(ev.encode(result))
        await self.learn_size(is_needed=size > self.size_for_a_result())
        room = self.size_for_a_result()
        if size <= room:
            return None
        shown = room - 100
        while shown > 50 and len(ev.encode(head_and_tail(result, shown, 0))) > room:
            shown = shown * 7 // 8
        return shown

    async def learn_size(self, *, is_needed: bool) -> None:
        """Ask the model for its window, once. If that is slow, it waits until the size `is_needed`."""
        provider = self._config.provider
        is_known = self._window or self._state.run.limits.context
        if not is_known and (is_needed or not has_slow_window(provider)):
            self._window = await window_of(provider)

    async def fit(self) -> bool:
        """Compact the history if the next request would be too large, and say whether it did."""
        state, most = self._state, self._state.run.started.most_messages
        if not self._window:
            await self.learn_size(is_needed=state.tokens > self.budget)
        if state.tokens > self.budget:
            if self._ceiling is None:
                check_fixed_slots(state, self.budget, self.size)
            return await self._compact(choose_cut(state, self.budget))
        # Only between exchanges, so that a run's own calls do not push out its goal.
        if most and not state.run.turns and len(state.history.entries) > most:
            return await self._compact(
                choose_cut(state, self.budget, most), summarise=state.run.started.auto_compact
            )
        return False

    async def after_overflow(self) -> bool:
        """Compact after the provider has refused a request, and say whether anything was left to compact."""
        refused = min(self._state.tokens, self.budget)
        self._ceiling = max(refused * 4 // 5, 1 if self._ceiling else _LOWEST_FIRST_CEILING)
        return await self._compact(
            choose_cut(self._state, min(self.budget, refused * 4 // 5), is_refused=True)
        )

    async def _compact(self, cut: Cut | None, *, summarise: bool = True) -> bool:
        if cut is None:
            return False
        state, tokens = self._state, self._state.tokens
        if not cut.needs_summary:
            event = ev.Compacted("stubs", cut.count, tokens)
        elif not summarise:
            event = ev.Compacted("omission", cut.count, tokens, state.summary)
        else:
            text, usage = await self._summary(cut)
            event = ev.Compacted(
                "summary" if text else "digest", cut.count, tokens, text or digest(state, cut), usage
            )
        self._meter.record(event)
        return True

    async def _summary(self, cut: Cut) -> tuple[str, Usage | None]:
        """Ask a model to summarise the messages that are cut. The text is empty if that fails."""
        chosen, state = self._config.compaction_model, self._state
        settings = {} if chosen else summary_settings(self._config.settings_for(state.run))
        try:
            budget = (await window_of(chosen)) * 7 // 8 if chosen else self.budget
            system, message = summary_prompt(state, cut, state.gauge.size(min(budget, self.budget) * 0.6))
            if self.size < UNKNOWN_WINDOW:  # In a larger one, a limit would only starve a reasoning model.
                settings["max_tokens"] = state.gauge.tokens(cut.summary_size)
            window = None if chosen else state.run.limits.context
            request = Request(system=system, messages=[message], settings=settings, window=window)
            request = await self._config.model_hooks.on_summary(request, self._context())
            reply = await self._meter.call(chosen or self._config.provider, request, is_held=True)
        except OverBudget:
            raise
        except Exception as error:
            self._meter.catch_up()
            self._emit(Error(f"The summary failed, so a digest stands in for it: {describe(error)}"))
            return "", None
        text = "" if reply.stop == "refusal" else encodable(reply.text.strip())
        return text.encode()[: cut.summary_size].decode(errors="ignore"), reply.usage


def summary_settings(settings: Mapping[str, Any]) -> dict[str, Any]:
    """Give those of an agent's settings that also suit a request to its model for a summary."""
    return {name: value for name, value in settings.items() if name not in _NOT_FOR_A_SUMMARY}


def _output_limit(settings: Mapping[str, Any]) -> int:
    return next((settings[key] for key in _OUTPUT_LIMITS if isinstance(settings.get(key), int)), 0)
