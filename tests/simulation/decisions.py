"""Holds what people were told of their decisions against what became of the calls."""

from stoic.kernel import events as ev
from stoic.kernel.inbox import Decision, Interrupt

QUESTIONS = ["Sure?", "Really?"]


class Decisions:
    def __init__(self, world):
        self._fail = world.loop.fail
        self._accepted = []
        self._first = {}
        self._asked, self._started = set(), set()
        """Only a start after the question counts. A call that a crash cut short may meet a new ask rule."""
        self._was_stopped = False
        self.withdrawn = set()
        """These calls need not run, even if approved."""

    def accepted(self, pending, verdict, by):
        """`approve` or the like has returned without an error."""
        self._accepted.append((pending, verdict, by))

    def logged(self, event, is_root):
        match event:
            case ev.Received(Decision() as made) | ev.Heard(Decision() as made) if is_root:
                self._first.setdefault((made.call_id, made.number), made.by)
            case ev.Received(Interrupt(replaces=0)) | ev.Stopping("timeout"):
                self._was_stopped = True
            case ev.Judged(call_id, "ask"):
                self._asked.add(call_id)
            case ev.CallStarted(call_id) if call_id in self._asked:
                self._started.add(call_id)

    def answered(self, call_id, answers):
        """Each answer repeats the question that its sender had read."""
        if answers != QUESTIONS:
            self._fail("a decision names what it decides", f"{call_id} was given {answers}")

    def finish(self, calls):
        for pending, verdict, by in self._accepted:
            if (first := self._first.get((pending.id, pending.number), by)) != by:
                self._fail("the first decision stands", f"{by} settled {pending.id}, but so had {first}")
            if pending.kind != "approval":
                continue
            call = calls[pending.call_id]
            if pending.call_id not in self._asked:
                self._fail("the gate", f"{pending.id} waited for an approval, with no verdict in the log")
            has_run = pending.call_id in self._started
            if verdict == "deny" and has_run:
                self._fail("the first decision stands", f"{pending.id} ran, although {by} denied it")
            if verdict == "approve" and not (
                has_run or self._was_stopped or pending.call_id in self.withdrawn
            ):
                self._fail("an approved call runs", f"{pending.id} was dropped: {call.result}")
