"""Tells the model the notes that its tools have left (`tools/notes.py`), and pins those that must last.

Nothing can compact a pin, so these get a quarter of the room that the instructions, tools and goal leave.
"""

from collections.abc import Mapping

from stoic.kernel import events as ev
from stoic.runtime.run import RunContext
from stoic.tools.context import take_changes
from stoic.tools.notes import NOTES, PIN, notes_in, set_note


class NoteTeller:
    """One is made as a process takes up a run, and so knows which notes are from before."""

    def __init__(self, run: RunContext) -> None:
        self._from_before = set(run.state.scratch.get(NOTES, ()))
        self._has_old_pins = any(key.startswith(PIN) for key in run.state.pins)

    def has_work(self, run: RunContext) -> bool:
        return (self._has_old_pins or NOTES in run.state.scratch) and not run.runner

    async def tell(self, run: RunContext) -> None:
        """Log each note that is due, and in the same write that it waits no more."""
        if self._has_old_pins or any(note.shorter for note in notes_in(run.scratch).values()):
            await run.window.learn_size(is_needed=True)
        self._has_old_pins = False
        while not _fit(run, pins := _own_pins(run)):  # The window is smaller than it was.
            run.writer.record(ev.Pinned(max(pins, key=lambda key: len(pins[key])), ""))
        for key, note in notes_in(run.scratch).items():
            if note.if_cut_off and key not in self._from_before:
                continue
            set_note(run.scratch, key, None)
            text = note.text
            if note.shorter:
                text = text if _fit(run, _own_pins(run) | {PIN + key: text}) else note.shorter
                if _fit(run, _own_pins(run) | {PIN + key: text}):
                    run.writer.record(ev.Pinned(PIN + key, text))
            run.writer.record(ev.Told(text, "tool"))
        if noted := take_changes(run.scratch):
            run.writer.record(noted)


def _own_pins(run: RunContext) -> dict[str, str]:
    return {key: text for key, text in run.state.pins.items() if key.startswith(PIN)}


def _fit(run: RunContext, pins: Mapping[str, str]) -> bool:
    state = run.state
    room = state.gauge.size(run.token_budget) - sum(state.fixed_sizes.values()) - state.run.goal_size
    return not pins or len(ev.encode(pins)) <= room // 4
