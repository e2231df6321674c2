"""Each of these removes one safeguard of rules with `after`, to show that the simulation notices."""

from types import SimpleNamespace
from unittest.mock import patch

from stoic.governance.after import Pattern
from stoic.runtime import calls, causes
from stoic.runtime.lookback import Past


def _looking_back():
    async def nothing(past, session, within):
        pass

    return patch.object(Past, "_read", nothing)


def _looking_below():
    """Only the topmost session's log is looked through."""
    read = Past._read

    async def only_the_top(past, session, within):
        if not within:
            await read(past, session, within)

    return patch.object(Past, "_read", only_the_top)


def _passing_up():
    note_call = calls.note_call
    return patch.object(calls, "note_call", lambda run, subject: not run.parent and note_call(run, subject))


def _same_turn():
    first_cause, no_turn = causes.first_cause, SimpleNamespace(turn={})
    return patch.object(
        causes,
        "first_cause",
        lambda calls_of, tools, state, *rest: first_cause(calls_of, tools, no_turn, *rest),
    )


def _conditions():
    """A rule covers every call of its tool, whatever the arguments."""
    could_cover = Pattern.could_cover

    def by_name(pattern, subject):
        return pattern.rule.is_about(subject.call.name) if pattern.rule else could_cover(pattern, subject)

    return patch.object(Pattern, "could_cover", by_name)


SABOTAGE = {
    "looking-back": _looking_back,
    "looking-below": _looking_below,
    "passing-up": _passing_up,
    "same-turn": _same_turn,
    "conditions": _conditions,
}
