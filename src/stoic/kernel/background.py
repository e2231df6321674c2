"""Calls that outlive their turn, and what the model is told of them.

    the turn ── Detached ──▶ State.detached ── CallFinished ──▶ State.unheard ── Delivered ──▶ the history

`Detached` gives the model a receipt in place of the result, so the turn can close and every request stays
well formed. The call goes on through its phases as any other does. There are two reasons to detach one:

- Its tool is a background one. It then runs beside whatever else the run does.
- It waits for a person, and a new goal keeps it. Once it is settled, it runs before the model's next turn.
"""

import re
from collections.abc import Iterable

from stoic._util.wording import shorten
from stoic.kernel import events as ev
from stoic.kernel.calls import CallState, Phase
from stoic.kernel.messages import File, Message, as_content, parts_of

CONTROLS = LIST, WAIT, CANCEL = "list_background_calls", "wait_for_background_calls", "cancel_background_call"
"""A model that has a background tool is offered these too."""

_WAITS_FOR = {
    "approval": "a person's approval",
    "question": "a person's answer",
    "outcome": "a person to say whether it took effect",
}
_NOT_THE_USERS = "This is its result, and not from the user."
_HEADING = re.compile(rf"\[The call (\S+), .*{re.escape(_NOT_THE_USERS)}\]")
_LATER = "Its result will come in a later message, so do not repeat the call."


def receipt(step: CallState, *, is_background: bool) -> ev.Detached:
    """Make the event that takes the call out of its turn."""
    if step.phase is Phase.PARKED:
        news = f"has not finished: it {progress_of(step)}"
    else:
        news = "goes on in the background" if is_background else "has not finished yet"
    return ev.Detached(step.call.id, f"The call {step.call.id} {news}. {_LATER}")


def progress_of(step: CallState) -> str:
    """Say how far a call has got, in words that follow "it"."""
    if step.result:
        return "has failed" if step.result.is_error else "has finished"
    if step.phase is not Phase.PARKED:
        return "is running"
    return f"waits for {_WAITS_FOR[step.pending[0].kind] if step.pending else 'a timer or a signal'}"


def label_of(step: CallState) -> str:
    """Name the call fully, since the turn that made it may have been compacted."""
    return f"{step.call.id}, {step.call.name} {shorten(ev.encode(step.call.arguments).decode(), 200)}"


def overview(steps: Iterable[CallState]) -> str:
    """Give a line for each call."""
    return "\n".join(f"- {label_of(step)}: it {progress_of(step)}." for step in steps)


def delivery(step: CallState) -> Message:
    """Write the message that brings the model a detached call's result.

    No wire takes a second result for one call, so this has the user's role, and says whose words it holds.
    """
    assert step.result
    heading = f"[The call {label_of(step)}, {progress_of(step)}. {_NOT_THE_USERS}]"
    parts: list[str | File] = [heading, *parts_of(step.result.content)]
    return Message("user", as_content(parts))


def delivered_call(message: Message) -> str:
    """Give the id of the call whose result `delivery` has put in this message, or nothing for any other."""
    found = _HEADING.match(message.text) if message.role == "user" else None
    return found[1] if found else ""
