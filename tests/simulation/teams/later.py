"""Follows the calls that outlive their turns: those in the background, and those that a new goal keeps."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass

from stoic.kernel import events as ev
from stoic.kernel.inbox import Decision, Interrupt
from tests.simulation.witness import ROOT

_DELIVERY = re.compile(r"\[The call (\w+), .* not from the user\.\]\s*")


@dataclass(slots=True)
class Later:
    receipt: str
    is_finished: bool = False
    is_due: bool = False
    """It finished before the session's last reply or goal, so the next request must have it."""
    is_heard: bool = False
    is_gone: bool = False
    """It was heard, and a later request no longer had it."""


class LaterCalls:
    def __init__(self, world):
        self._fail, self._note = world.loop.fail, world.note
        self._by_session = defaultdict(dict)
        self.keeps = {}
        """Whether each goal keeps the calls that wait."""
        self._waiting, self._kept = {}, set()

    def of(self, session):
        return list(self._by_session[session])

    def is_receipt(self, session, message):
        later = self._by_session[session].get(message.call_id)
        return later and message.text == later.receipt

    def logged(self, session, event, state):
        own = self._by_session[session]
        match event:
            case ev.Detached(call_id, receipt):
                own[call_id] = Later(receipt)
            case ev.CallFinished(call_id) if call_id in own:
                own[call_id].is_finished = True
            case ev.Replied() | ev.RunStarted():
                for later in own.values():
                    later.is_due = later.is_finished
            case ev.Compacted():  # As with any result, the summary then stands for it.
                unheard = {step.call.id for step in state.unheard}
                for id, later in own.items():
                    later.is_heard |= later.is_finished and id not in unheard
            case ev.RunEnded("completed"):
                for id, later in own.items():
                    if not later.is_finished:
                        self._fail("a run outlasts its calls", f"{session} completed while {id} was open")
                    elif not later.is_heard:
                        self._fail("later results arrive once", f"{session} completed without hearing {id}")
        self._follow_waits(session, event, state)

    def requested(self, session, messages):
        """Give the id and the text of each later result that the request has."""
        found = [(m[1], each.text[m.end() :]) for each in messages if (m := _DELIVERY.match(each.text))]
        times = Counter(id for id, _ in found)
        for id, later in self._by_session[session].items():
            if times[id] > 1 or (times[id] and later.is_gone):
                self._fail("later results arrive once", f"the result of {id} came twice")
            if later.is_due and not (times[id] or later.is_heard):
                self._fail("later results arrive once", f"the result of {id} never reached the model")
            later.is_gone, later.is_heard = later.is_heard and not times[id], later.is_heard or times[id] > 0
        return found

    def _follow_waits(self, session, event, state):
        """What a person has been shown goes on waiting, under that id, until something settles it."""
        match event:
            case ev.Received(Decision() as made) | ev.Heard(Decision() as made):
                self._forget(made.settles)
            case ev.Received(Interrupt()):
                self._waiting = {}
            case ev.Stopping(status) if session == ROOT and status != "user_abort":
                self._forget(lambda pending: pending.id not in self._kept)
            case ev.Stopping() if session != ROOT:
                self._forget(lambda pending: pending.session != ROOT)
            case ev.Cancelled(call_id):
                self._forget(lambda pending: pending.call_id == call_id or pending.session != session)
            case ev.RunStarted(goal) if session == ROOT and not self.keeps.get(goal):
                if state.pending:
                    self._fail("a kept call keeps its id", f"{state.pending} outlived a goal that declines")
                self._waiting = {}
            case ev.RunStarted() | ev.RunEnded() if session == ROOT:
                if lost := [id for id, pending in self._waiting.items() if pending not in state.pending]:
                    self._fail("a kept call keeps its id", f"{lost} wait no more, and nobody settled them")
                if isinstance(event, ev.RunStarted):
                    self._kept |= self._waiting.keys()
                    if self._waiting:
                        self._note("kept", *self._waiting)
                elif event.status == "suspended":
                    self._waiting = {each.id: each for each in state.pending}

    def _forget(self, is_over):
        self._waiting = {id: pending for id, pending in self._waiting.items() if not is_over(pending)}
