"""Stoic's own tools can leave the model a note, which it is told between two turns.

A note waits in the session's working memory. So it is logged together with the result of the call that left
it, and a crash cannot part the two. `runtime/notes.py` tells it.
"""

from typing import Any

from msgspec import Struct, convert, to_builtins

from stoic.tools.context import WorkingMemory

NOTES = "stoic:notes"
PIN = "note:"


class Note(Struct, frozen=True, omit_defaults=True):
    text: str
    if_cut_off: bool = False
    """If so, it is told only once this process has stopped working on the run."""
    shorter: str = ""
    """A note that has this is pinned, to outlive compaction. This takes its place if there is no room."""


def notes_in(scratch: WorkingMemory) -> dict[str, Note]:
    """Give the notes that wait, by their keys."""
    return convert(scratch.get(NOTES, {}), dict[str, Note])


def set_note(scratch: WorkingMemory, key: str, note: Note | None) -> None:
    """Leave a note, or with None take one back. Call it on the run's event loop."""
    notes: dict[str, Any] = scratch.get(NOTES, {})
    if note:
        scratch.set(NOTES, notes | {key: to_builtins(note)})
    elif notes.pop(key, None):
        scratch.set(NOTES, notes) if notes else scratch.clear(NOTES)
