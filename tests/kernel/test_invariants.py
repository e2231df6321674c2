"""Whatever events are tried, in whatever order, the fold keeps invariants 2, 4 and 5."""

import random
from collections import Counter
from copy import deepcopy
from itertools import count

import pytest

from stoic import Message, ToolCall, Usage
from stoic.kernel import events as ev
from stoic.kernel.context import build_request
from stoic.kernel.decide import Ask, Perform, Suspend, decide
from stoic.kernel.inbox import Decision, Interrupt, Pending, Signal
from stoic.kernel.messages import Native, ToolSpec
from stoic.kernel.state import OutOfOrder, State
from stoic.testing.scripted import check_messages

TOOLS = (
    ToolSpec("once", "", {}),
    ToolSpec("again", "", {}, idempotent=True),
    ToolSpec("alone", "", {}, sequential=True),
)
TEXTS = ("", " \n", "Some text.")


class World:
    def __init__(self, seed):
        self.rng = random.Random(seed)
        self.state = State()
        self.log, self.calls = [], {}
        self.starts, self.finished, self.denied = Counter(), set(), set()
        self.last_request, self.last_resets = None, None
        self.ids = count()
        self.asked = 0

    def reply(self):
        pick = self.rng.choice
        calls = tuple(
            ToolCall(f"c{next(self.ids)}", pick(["once", "again", "alone", "absent"]), pick([{}, {}, "{cut"]))
            for _ in range(pick([0, 1, 1, 3]))
        )
        self.calls |= {call.id: call for call in calls}
        message = Message("assistant", pick(TEXTS), calls, native=pick([None, Native("m", 1, bound=True)]))
        return ev.Replied(
            message, pick([None, Usage(9, 9)]), pick(["end"] * 5 + ["length", "refusal", "pause"])
        )

    def park(self, call_id):
        return ev.Parked(call_id, (Pending(call_id, "", {}, "", "approval", "s"),))

    def any_event(self):
        pick = self.rng.choice
        call_id = pick([*self.calls][-4:] or ["none"])
        return pick(
            [
                self.reply,
                lambda: ev.CallStarted(call_id),
                lambda: ev.CallFinished(call_id, pick(TEXTS)),
                lambda: ev.RunStarted(pick(TEXTS), {"turns": 6}),
                ev.Woken,
                lambda: ev.Compacted(pick(["stubs", "summary"]), self.rng.randint(0, 6), 0, pick(TEXTS)),
                lambda: ev.Judged(call_id, pick(["allow", "deny"]), "permission", "Because."),
                lambda: self.park(call_id),
                lambda: ev.Heard(Decision(call_id, pick(["approve", "deny"]))),
                lambda: ev.Heard(Signal("news", priority=pick([0, 10]))),
                lambda: ev.Told(pick(TEXTS), "signals"),
                lambda: ev.Equipped("m", tuple(self.rng.sample(TOOLS, pick([2, 3, 3])))),
                lambda: ev.Instructed(pick(TEXTS)),
                lambda: ev.Received(Interrupt()),
                lambda: ev.Stopping("timeout"),
                lambda: ev.RunEnded(pick(["completed", "error", "suspended"])),
            ]
        )()

    def step(self):
        if self.state.running and self.rng.random() < 0.7:
            return self.do_as_decided()
        before = deepcopy(self.state)
        try:
            self.record(self.any_event())
        except OutOfOrder:
            assert self.state == before
        return None

    def do_as_decided(self):
        match decide(self.state):
            case Ask():
                self.check_request()
                self.record(self.reply())
            case Perform(calls):
                self.record(ev.CallStarted(calls[0].id))
                self.record(self.rng.choice([ev.Woken(), ev.CallFinished(calls[0].id, "Done.")]))
            case Suspend():
                self.record(ev.RunEnded("suspended"))
            case event:
                self.record(event)

    def record(self, event):
        self.state.apply(event)
        self.log.append(ev.encode(event))
        if isinstance(event, ev.CallStarted):
            call = self.calls[event.call_id]
            self.starts[call.id] += 1
            assert call.id not in self.finished | self.denied
            assert self.starts[call.id] == 1 or call.name == "again"
            assert isinstance(call.arguments, dict)
        if isinstance(event, ev.Parked):
            self.starts[event.call_id] = 0  # A tool that suspends itself asks to be run again.
        if isinstance(event, ev.Judged) and event.verdict == "deny":
            self.denied.add(event.call_id)
        if isinstance(event, ev.CallFinished):
            assert event.call_id not in self.finished
            self.finished.add(event.call_id)

    def check_request(self):
        request = build_request(self.state, {}, {})
        check_messages(request.messages)
        if last := self.last_resets == self.state.resets and self.last_request:
            assert (request.system, request.tools) == (last.system, last.tools)
            assert request.messages[: len(last.messages)] == last.messages
        self.last_request, self.last_resets = request, self.state.resets
        self.asked += 1


@pytest.mark.parametrize("batch", range(5))
def test_any_order_of_events_keeps_the_invariants(batch):
    worlds = [World(seed) for seed in range(batch * 30, batch * 30 + 30)]
    for world in worlds:
        for _ in range(180):
            world.step()
        replayed = State()
        for data in world.log:
            replayed.apply(ev.decode_event(data))
        assert replayed == world.state
    assert sum(world.asked for world in worlds) > 100
    assert any(max(world.starts.values(), default=0) > 1 for world in worlds)
