"""Holds what the tools, the model and the callers really saw against what is really on the disk."""

import re
from collections import Counter, defaultdict
from contextvars import ContextVar
from dataclasses import dataclass, field

from stoic.kernel import events as ev
from stoic.kernel.state import OutOfOrder, State
from tests.simulation.decisions import Decisions

current_session = ContextVar("current_session")
current_epoch = ContextVar("current_epoch")

ROOT = "root"
SECRET = "sk-simulated-0123456789abcdef"
NOT_REPEATABLE = ("charge", "send", "confirm", "migrate", "pay", "wire", "build", "quiz", "remit", "close")
ASKS = ("confirm", "quiz")
_RESETS = (ev.Compacted, ev.Equipped, ev.Instructed)
_MAY_HAVE_ACTED = re.compile("outcome is unknown|It broke")
_NEW_EVENTS = (
    "SELECT events.rowid, id, data FROM events CROSS JOIN sessions ON key = session "
    "WHERE events.rowid > ? ORDER BY events.rowid"
)


@dataclass(slots=True)
class Call:
    name: str = ""
    starts: int = 0
    """In the log."""
    result: str | None = None
    """In the log."""
    runs: int = 0
    effects: int = 0
    outputs: list = field(default_factory=list)
    approved: list = field(default_factory=list)
    """The amounts that someone approved."""


@dataclass(slots=True)
class Session:
    state: State = field(default_factory=State)
    resets: int = 0
    tokens_logged: int = 0
    tokens_in_root: int = 0
    """What the root's log has been charged for this session."""
    last_request: tuple | None = None
    endings: set = field(default_factory=set)


class Witness:
    def __init__(self, world):
        self._world, self._fail, self._note = world, world.loop.fail, world.note
        self.calls = defaultdict(Call)
        self.sessions = defaultdict(Session)
        self.holders = {}
        self.decisions = Decisions(world)
        self.signals_sent = []
        self.tokens_billed = 0
        """For every whole reply, which includes one that a crash kept out of the log."""
        self._tokens_called = 0
        self._told = Counter()
        self._shown = set()
        self._last_row = 0

    def committed(self, process):
        db, before = self._world.db, self.holders
        self.holders = dict(db.execute("SELECT session, holder FROM leases"))
        for session, holder in self.holders.items():
            if before.get(session, holder) != holder and self._world.is_alive(before[session]):
                self._note("takeover", session)
        for row, session, data in db.execute(_NEW_EVENTS, (self._last_row,)).fetchall():
            self._last_row = row
            if process.name not in (before.get(session), self.holders.get(session)):
                self._fail("one writer", f"{process.name} wrote to {session} without its lease")
            if SECRET in data:
                self._fail("no secrets", f"the log holds the key: {data}")
            self._logged(session, ev.decode_event(data), data)

    def _logged(self, name, event, data):
        session, kind = self.sessions[name], type(event)
        self._note(kind.__name__, name, data)
        try:
            session.state.apply(event)
        except OutOfOrder as error:
            self._fail("the log folds", error)
        if getattr(event, "usage", None) and not getattr(event, "session", ""):
            self._tokens_called += event.usage.total_tokens
        if kind is ev.CallStarted:
            self.calls[event.call_id].starts += 1
        elif kind is ev.Reconciled:
            self._note(f"reconciled as {event.outcome}", event.call_id)
            if event.outcome == "did_not_happen" and self.calls[event.call_id].effects:
                self._fail("exactly once", f"{event.call_id} took effect, and the log says that it did not")
        elif kind is ev.CallFinished:
            if self.calls[event.call_id].result is not None:
                self._fail("well formed", f"{event.call_id} has two results")
            self.calls[event.call_id].result = event.content
        elif kind is ev.Replied:
            run = session.state.run
            if run.limits.turns and run.turns > run.limits.turns:
                self._fail("limits", f"{name} took turn {run.turns} of {run.limits.turns}")
            session.tokens_logged += event.usage.total_tokens if event.usage else 0
            for call in event.message.calls:
                self.calls[call.id].name = call.name
            self._check_counted_above(name)
        elif kind is ev.Charged and event.session and name == ROOT:
            self.sessions[event.session].tokens_in_root += event.usage.total_tokens
        elif kind is ev.Told and event.about == "signals":
            self._told.update(event.text.splitlines())
        elif kind is ev.RunEnded:
            self._note(f"ended {event.status}")
            session.endings.add((event.status, session.state.run.turns))
        session.resets += kind in _RESETS
        self.decisions.logged(event, name == ROOT)

    def _check_counted_above(self, name):
        """The root's run is charged for a reply below it before that reply can be used, or used again."""
        session, is_going_on = self.sessions[name], self.sessions[ROOT].state.running
        if name != ROOT and is_going_on and session.tokens_in_root < session.tokens_logged:
            self._fail(
                "a run pays for what it causes", f"{name} logged a reply that the root was not charged for"
            )

    def _is_deposed(self, process, session):
        """A writer that thaws cannot know that it was replaced until its next write.

        Its epoch tells, since the writer that replaced it may be in its own process.
        """
        query = "SELECT epoch FROM leases WHERE session = ?"
        held = self._world.db.execute(query, (session,)).fetchone()
        return process.has_stalled and held != (current_epoch.get(),)

    def tool_started(self, process, ctx):
        call = self.calls[ctx.key]
        self._note("tool ran", call.name, ctx.key)
        call.runs += 1
        if call.runs > call.starts:
            self._fail("log first", f"{call.name} {ctx.key} ran before its start was durable")
        if call.result is not None and not self._is_deposed(process, ctx.session):
            self._fail("at most once", f"{call.name} {ctx.key} ran after it had finished")

    def is_overtaken(self, process, ctx):
        """Say whether a payment goes on in a process that has lost its session, or given up on the call.

        Another process cannot know of that. The guarantees leave it to the other side to refuse it.
        """
        return self._is_deposed(process, ctx.session) or self.holders.get(ctx.session) != process.name

    def receipt(self, call_id):
        outputs = self.calls[call_id].outputs
        return f"{outputs[0]}." if outputs else None

    def tool_acted(self, ctx, amount):
        call = self.calls[ctx.key]
        call.effects += 1
        if call.effects > 1 and call.name in NOT_REPEATABLE:
            self._fail("at most once", f"{call.name} {ctx.key} took effect twice")
        self._check_gate(ctx, call, amount)

    def _check_gate(self, ctx, call, amount):
        if call.name == "wipe" or amount < 0:
            self._fail("the gate", f"{call.name}({amount}) ran, although a rule or a hook denies it")
        if call.name in ("send", "confirm") and amount not in call.approved:
            self._fail("the gate", f"{call.name}({amount}) ran, but the approvals are {call.approved}")

    def model_asked(self, process, model, request):
        name = current_session.get()
        self._note("request", name, len(request.messages))
        self._check_pairs(request.messages)
        if not request.tools or self._is_deposed(process, name):  # Without tools, it asks for a summary.
            return
        session, messages = self.sessions[name], tuple(request.messages)
        fixed, known = (model, request.system, tuple(request.tools)), 0
        if session.last_request and session.last_request[0] == session.resets:
            _, old_fixed, old = session.last_request
            known = len(old)
            if old_fixed != fixed or messages[:known] != old:
                self._fail("requests only grow", f"a request of {name} changed, and no reset was logged")
        session.last_request = session.resets, fixed, messages
        for message in messages[known:]:
            if SECRET in message.text:
                self._fail("no secrets", "the model was shown the key")
            if message.role == "tool":
                self._check_result(message)
            elif "[Signal" in message.text:
                self._shown.update(message.text.splitlines())
        if messages != tuple(session.state.messages):
            self._fail("the log folds", f"a request of {name} is not what its stored log folds to")

    def _check_result(self, message):
        self.result_shown(message.call_id, "the model")
        self._check_truth(message.call_id, message.text)

    def _check_pairs(self, messages):
        waiting = []
        for message in messages:
            if message.role == "tool" and message.call_id in waiting:
                waiting.remove(message.call_id)
            elif message.role == "tool" or waiting:
                self._fail("well formed", f"a request parts {waiting or message.call_id} from its other half")
            if not (message.calls or message.text.strip()):
                self._fail("well formed", "a request has an empty message")
            waiting += [call.id for call in message.calls]
        if waiting or not messages or messages[0].role != "user":
            self._fail("well formed", "a request does not open with the user, or ends with an open call")

    def result_shown(self, call_id, who):
        if self.calls[call_id].result is None:
            self._fail("log first", f"{who} saw the result of {call_id} before it was durable")

    def run_ended(self, result):
        """An error is the one ending that may be told when it cannot be stored."""
        if result.status != "error" and (result.status, result.turns) not in self.sessions[ROOT].endings:
            self._fail("log first", f"a caller was told '{result.status}' before that was durable")

    def _check_truth(self, call_id, text):
        call = self.calls[call_id]
        if text.startswith("[Removed."):
            return
        if text.startswith("Did "):
            if text.partition(".")[0] not in call.outputs:
                self._fail("true results", f"{call_id} never gave {text[:40]!r}")
        elif call.effects and call.name in NOT_REPEATABLE and not _MAY_HAVE_ACTED.search(text):
            self._fail("true results", f"{call.name} {call_id} took effect, but its result is {text!r}")

    def finish(self):
        """The faults have stopped, and a last run has had its chance."""
        for call_id, call in self.calls.items():
            if call.result is not None:
                self._check_truth(call_id, call.result)
        for name, status in self._world.db.execute("SELECT id, status FROM sessions").fetchall():
            if status != (self.sessions[name].state.run.status or "unfinished"):
                self._fail("the log folds", f"{name} is listed as {status}, which its log does not say")
        self.decisions.finish(self.calls)
        root = self.sessions[ROOT]
        if root.state.unfinished:
            self._fail("progress", "the last run is unfinished")
        if root.state.usage.total_tokens > self.tokens_billed:
            self._fail("spending counts once", "the session counts more tokens than the model billed")
        if any(each.state.usage.total_tokens < each.tokens_logged for each in self.sessions.values()):
            self._fail("spending counts once", "a session counts fewer tokens than its logged replies")
        query = "SELECT total(input_tokens + output_tokens) FROM spending"
        if self._world.db.execute(query).fetchone()[0] != self._tokens_called:
            self._fail("spending counts once", "the report of usage is not the sum of the logged calls")
        if twice := [text for text, times in self._told.items() if times > 1]:
            self._fail("signals arrive once", f"{twice} came twice")
        if unheard := self.unheard_signals():
            self._fail("signals arrive once", f"{unheard} never reached the model")

    def unheard_signals(self):
        # A compaction may take a signal that a stopped run had logged but not sent.
        state = self.sessions[ROOT].state
        heard = self._told if state.compactions else self._shown
        return [text for text in self.signals_sent if text not in heard]
