"""Each of these removes one of the workflow engine's safeguards, to show that the simulation notices."""

from unittest.mock import patch

from stoic.kernel import events as ev
from stoic.kernel.state import State
from stoic.runtime import reconcile
from stoic.workflows import children, engine, loop
from stoic.workflows.engine import Clock, Engine
from stoic.workflows.replay import Replay
from tests.simulation.clock import current_process


def _logged_order():
    """A wake hands the code its endings in the order of their keys."""
    replay = Replay.replay

    def shuffled(self):
        self._undelivered = type(self._undelivered)(sorted(self._undelivered, key=lambda each: each.key))
        return replay(self)

    return patch.object(Replay, "replay", shuffled)


def _task_order():
    """Sets of tasks have another order on each wake, as they would by their addresses."""
    return patch.object(loop, "crc32", lambda seed: current_process.get().world.rng.getrandbits(32))


def _quiet_parking():
    """Parking cancels the code for real."""
    park = Engine._park

    async def cancel(self, until):
        return not (self.main.cancelling() == 0 and self.main.cancel()) and await park(self, until)

    return patch.object(Engine, "_park", cancel)


def _step_once():
    start = Engine._start_step

    def repeatable(self, step):
        step.tool.idempotent = True
        start(self, step)

    return patch.object(Engine, "_start_step", repeatable)


def _step_outcome():
    async def give_up(*arguments):
        return reconcile.Finding("unknown")

    return patch.object(reconcile, "find_outcome", give_up)


def _wake_time():
    suspension = engine.suspension
    return patch.object(engine, "suspension", lambda state, why, _, kinds: suspension(state, why, 0, kinds))


def _due_time():
    """A timer ends as soon as nothing else is left to do."""

    def skip_to(clock, until):
        current_process.get().world.ahead = until
        return True

    now = Clock.now
    ahead = lambda clock: max(now(clock), getattr(current_process.get().world, "ahead", 0))  # noqa: E731
    return patch.multiple(Clock, skip_to=skip_to, now=ahead)


def _signal_once():
    apply = State.apply

    def keep(state, event):
        apply(state, event)
        if isinstance(event, ev.WaitEnded) and event.signal:
            state.signals.append(event.signal)

    return patch.object(State, "apply", keep)


SABOTAGE = {
    "logged-order": _logged_order,
    "task-order": _task_order,
    "quiet-parking": _quiet_parking,
    "step-once": _step_once,
    "step-outcome": _step_outcome,
    "wake-time": _wake_time,
    "due-time": _due_time,
    "signal-once": _signal_once,
    "signal-back": lambda: patch.object(children, "_take_back_signals", lambda *arguments: None),
    "clean-up": lambda: patch.object(loop.WorkflowLoop, "is_unwinding", False),
}
