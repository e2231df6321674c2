"""Holds what each pass over a workflow's code saw against the other passes, the steps and the disk."""

from collections import Counter, defaultdict

from stoic import StoicError
from stoic.kernel import events as ev
from stoic.kernel.calls import Phase
from stoic.kernel.inbox import Interrupt
from tests.simulation.witness import ROOT, Witness


class WorkflowWitness(Witness):
    def __init__(self, world):
        super().__init__(world)
        self.receipts = defaultdict(list)
        """Of each effect, by its step's label."""
        self.approved = set()
        self._stories = defaultdict(list)
        """The most that any pass over a session's code has seen."""
        self._marks = set()
        self._session_of, self._above = {}, {}
        self._interrupts = Counter()
        self._taken, self._reached = {}, {}
        self._handed_down = defaultdict(set)
        self._busy = set()
        """These were held while the run above them ended, so it had to leave them as they were."""

    def committed(self, process):
        super().committed(process)
        for name, holder in self.holders.items():
            above = self._above.get(name)
            if not above:
                continue
            state = self.sessions[above].state
            is_stale = self._world.processes[holder].may_hold_a_stale_lease
            is_over = not state.unfinished or above in self._busy
            if is_stale and (is_over or state.run.stopping or self._is_unwound(above)):
                self._busy.add(name)

    def code_saw(self, session, position, what):
        story = self._stories[session]
        if position == len(story):
            story.append(what)
            self._marks.add(what[:2])
            self._note("code", session, *what)
            if what[0] == "began" and self._session_of.setdefault(what[1], session) != session:
                self._fail("at most once", f"the child {what[1]} has two sessions")
        elif story[position] != what:
            self._fail("wakes agree", f"{session} saw {what}, where it had seen {story[position]}")

    def code_cancelled(self, session):
        if session == ROOT and not self._interrupts[ROOT]:
            self._fail("parking is no failure", "the code was cancelled, and nobody had interrupted it")

    def is_raised_by_code(self, error):
        error = error.__cause__ if type(error) is StoicError and error.__cause__ else error
        return any(
            what[:4] == ("raised", 1, type(error).__name__, str(error)) for what in self._stories[ROOT]
        )

    def child_cancelled(self, label):
        if ("began", label) in self._marks and ("ended", label) not in self._marks:
            self._fail(
                "clean-up finishes", f"the parent went on before its cancelled child {label} had ended"
            )

    def step_acted(self, process, ctx, name, label):
        receipts = self.receipts[label]
        if label and ("entered", label) not in self._marks:
            self._fail("parking is no failure", f"{name} {label} ran, but only discarded code asked for it")
        if name == "denied" or (name == "approved" and label not in self.approved):
            self._fail("the gate", f"{name} {label} ran")
        self.calls[ctx.key].effects += 1
        if name != "idempotent" and (receipts if label else self.calls[ctx.key].effects > 1):
            self._fail("at most once", f"{name} {label} took effect twice")
        receipts.append(f"{name} {label} no. {len(receipts)}")
        return receipts[-1]

    def step_gave(self, label, value):
        if value not in self.receipts[label]:
            self._fail("true results", f"step {label} never gave {value!r}")

    def signal_reached(self, label, number):
        if self._reached.setdefault(number, label) != label:
            self._fail("signals arrive once", f"signal {number} reached two waits")

    def parked_in_sleep(self, state, key):
        if not 0 < state.run.wake_at <= state.run.journal.waits[key].until:
            self._fail("nothing is stranded", f"it parked in {key}, to be woken at {state.run.wake_at}")

    def parked_in_wait(self, state, kind):
        if kind not in state.run.awaited_signals:
            self._fail("nothing is stranded", f"it parked, and did not log that it waits for {kind}")

    def _logged(self, name, event, data):
        state = self.sessions[name].state
        step = state.step(event.call_id) if isinstance(event, ev.CallFinished) else None
        super()._logged(name, event, data)
        match event:
            case ev.StepCalled(call):
                self.calls[call.id].name, self._above[f"sub-{call.id}"] = call.name, name
            case ev.CallFinished() if step and step.key:
                self._handed_down[f"sub-{step.call.id}"] |= {each.payload for each in step.signals}
                self._check_reconciled(step, state.run)
            case ev.WaitEnded(key, None) if event.at < state.run.journal.waits[key].until:
                self._fail("no timer is early", f"{key} of {name} ended before its time")
            case ev.WaitEnded(key, signal) if signal:
                if self._taken.setdefault(signal.payload, (name, key)) != (name, key):
                    self._fail("signals arrive once", f"signal {signal.payload} was taken twice")
            case ev.Received(Interrupt()) | ev.Heard(Interrupt()):
                self._interrupts[name] += 1
            case ev.RunEnded("suspended") if state.run.journal:
                self._check_parked(name, state)

    def _check_reconciled(self, step, run):
        """Unless a try still runs, or a freeze outlasts the reconciler, the log must have it right."""
        if step.call.name != "reconciled" or run.stopping:
            return
        ending, effects = run.journal.endings[-1], len(self.receipts[step.call.arguments["label"]])
        has_stalled = any(each.has_stalled for each in self._world.processes.values())
        cannot_tell = "had not stopped" in ending.text or (has_stalled and "gave no answer" in ending.text)
        if not cannot_tell and (ending.kind == "unknown" or effects != (ending.kind == "value")):
            self._fail("exactly once", f"{step.key} had {effects} effects, and ended with {ending.text!r}")

    def _check_parked(self, name, state):
        run = state.run
        if any(signal.kind in run.awaited_signals for signal in state.signals):
            self._fail("nothing is stranded", f"{name} parked beside a signal that it waits for")
        if not (run.wake_at or run.awaited_signals or state.pending):
            self._fail("nothing is stranded", f"{name} parked with nothing to wait for")
        for step in state.turn.values():
            if step.phase is not Phase.PARKED:
                self._fail("nothing is stranded", f"{name} parked while {step.key} could go on")
            below = self.sessions.get(f"sub-{step.call.id}")
            if below and below.state.run.wake_at and not 0 < run.wake_at <= below.state.run.wake_at:
                self._fail("nothing is stranded", f"{name} will sleep through the timer of {step.key}")

    def finish(self):
        """The faults have stopped, and the run has come to its end."""
        root = self.sessions[ROOT].state
        logged = sum(each.tokens_logged for each in self.sessions.values())
        if not logged <= root.usage.total_tokens <= self.tokens_billed:
            counts = f"{logged} are logged, {root.usage.total_tokens} counted and {self.tokens_billed} billed"
            self._fail("spending counts once", f"of its tokens, {counts}")
        for name, session in list(self.sessions.items()):
            status = session.state.run.status if session.state.last_run else "completed"
            if status in (None, "suspended") and root.run.status != "error" and name not in self._busy:
                self._fail("progress", f"{name} is {status or 'unfinished'}, and nobody will wake it")
            if status == "completed" or (name == ROOT and self._has_ended_by_itself):
                self._check_clean_up(name)
        if self._has_ended_by_itself and root.run.status != "error":
            self._check_signals(root)

    @property
    def _has_ended_by_itself(self):
        status = self.sessions[ROOT].state.run.status
        return status in ("completed", "error", "user_abort") and self._interrupts[ROOT] < 2

    def _check_clean_up(self, name):
        for mark, label, *_ in self._stories[name]:
            if mark == "undoing" and ("undone", label) not in self._marks:
                self._fail("clean-up finishes", f"{name} ended while {label} was making up for its work")

    def _check_signals(self, root):
        unread = self._world.unread()
        kept = {getattr(each, "payload", None) for each in (*root.signals, *unread)}
        for name, numbers in self._handed_down.items():
            if self._was_cut_off(name):
                kept |= numbers
        for number in self.signals_sent:
            if number not in kept and number not in self._reached:
                self._fail("signals arrive once", f"signal {number} is lost")

    def _was_cut_off(self, name):
        """Whether its parent's code ended while it still waited, or stopped it at once."""
        state = self.sessions[name].state
        return bool(state.last_run and state.run.stopping and not self._is_unwound(name))

    def _is_unwound(self, name):
        return any(mark == "ended" for mark, *_ in self._stories[name][-1:])
