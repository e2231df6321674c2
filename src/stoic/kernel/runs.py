"""One run: a goal, and all that has been done and spent toward it."""

from collections.abc import Iterable
from typing import Any

from msgspec import Struct, field, json
from msgspec.structs import replace

from stoic._util.wording import shorten
from stoic.kernel import events as ev
from stoic.kernel.calls import EDITED, CallState
from stoic.kernel.exchange import Stop
from stoic.kernel.history import size_of
from stoic.kernel.hosted import Citation
from stoic.kernel.journal import Journal
from stoic.kernel.keys import client_key
from stoic.kernel.limits import Limits
from stoic.kernel.messages import Message, is_blank
from stoic.kernel.usage import Usage

WARN_AT, STOP_AT = 3, 5
BUDGET_STATUSES = ("cost_budget", "token_budget")


class Repeats(Struct):
    """This notices a model that keeps making the same failing call."""

    failures: dict[bytes, int] = field(default_factory=dict)
    """This counts, for each call, the turns in which it has failed."""
    is_warned: bool = False

    @property
    def most(self) -> int:
        return max(self.failures.values()) if self.failures else 0

    def count(self, turn: Iterable[CallState]) -> None:
        outcomes = [(step.call, bool(step.result and step.result.is_error)) for step in turn]
        if not (self.failures or any(bad for _, bad in outcomes)):
            return
        failed = {json.encode([call.name, call.arguments], order="sorted") for call, bad in outcomes if bad}
        if not all(bad for _, bad in outcomes):
            # Something worked, so a later try is a new one: tests fail, are fixed, and run again.
            self.failures = {key: times for key, times in self.failures.items() if key in failed}
        for key in failed:
            self.failures[key] = self.failures.get(key, 0) + 1
        self.is_warned &= self.most >= WARN_AT


class Answer(Struct):
    """This follows the model's tries at a typed answer."""

    is_accepted: bool = False
    value: Any = None
    """This is the last try."""
    fault: str = ""
    failures: int = 0

    def take(self, step: CallState) -> None:
        if self.is_accepted or step.result is None:
            return
        arguments = step.call.arguments
        value = arguments.get("result", arguments) if isinstance(arguments, dict) else arguments
        if step.result.is_error:
            self.reject(value, step.result.text)
        else:
            self.is_accepted, self.value = True, value

    def reject(self, value: Any, fault: str) -> None:
        self.value, self.fault, self.failures = value, fault, self.failures + 1


class Run(Struct):
    """This is the part of a session's state that each new goal starts afresh."""

    started: ev.RunStarted
    limits: Limits
    goal: Message
    goal_size: int
    goal_handle: int
    """This is the position of `started` in the log, counted from 1."""
    signals: list[str] = field(default_factory=list)
    """These are the last few that the model was shown."""
    status: ev.Status | None = None
    """It is None while the run goes on, and after a crash."""
    error: str = ""
    wake_at: int = 0
    """A run at rest is to be woken at this time, in milliseconds since 1970, if it is set."""
    retries: int = 0
    """Since its last reply, it has failed this often and been given a wake time."""
    failing_since: int = 0
    """The first of those failures was at this time."""
    was_suspended: bool = False
    """If so, it has at some time come to rest to wait for a person."""
    awaited_signals: tuple[str, ...] = ()
    """A suspended workflow, or a run with one below it, waits for signals of these kinds."""
    journal: Journal | None = None
    """Only a workflow has one."""
    stopping: ev.Status | None = None
    """The run must end with this status, once its open calls are closed."""
    is_aborted: bool = False
    """If so, someone has ended it, and the calls that it had kept end with it."""
    halted: ev.Status | None = None
    """It ended like this while kept calls waited. A wake runs those, and asks the model no more."""
    is_replaced: bool = False
    """If so, a new goal waits. The run takes no more decisions, performs the calls that it owes, and ends."""
    last_stop: Stop | None = None
    answered: bool = False
    """If so, the last reply left nothing more to do."""
    has_spoken: bool = False
    """If so, some reply has held text or a call."""
    text: str = ""
    citations: list[Citation] = field(default_factory=list)
    """Its replies have cited these, each once."""
    turns: int = 0
    usage: Usage = field(default_factory=Usage)
    unreported_tokens: int = 0
    """This estimates the replies that came without usage, so that a budget still holds."""
    milliseconds: int = 0
    idle_wakes: int = 0
    """It has been woken this often after a crash since it last got anywhere."""
    repeats: Repeats = field(default_factory=Repeats)
    answer: Answer = field(default_factory=Answer)
    is_concluded: bool = False
    """If so, its answer is the result of a tool that ends the run."""
    closing: tuple[int, str] | None = None
    """A tool that ends the run has given a result. This has the call's place in its turn, and that text."""
    relayed: list[str] = field(default_factory=list)
    """A runner made these calls since its last reply. If its loop is lost, it is told of them."""

    @property
    def id(self) -> str:
        """Give the name that tells it from the session's other runs."""
        return client_key(self.started.key) or f"run-{self.goal_handle}"

    @property
    def unfinished(self) -> bool:
        """Say whether a wake would continue it."""
        return self.status in (None, "suspended", "error")

    @property
    def is_out_of_budget(self) -> bool:
        """Say whether it is a workflow that a budget has stopped, and that a higher one would continue."""
        return self.journal is not None and self.status in BUDGET_STATUSES and not self.stopping

    def is_due(self, now: float) -> bool:
        """Say whether it has a wake time that has come by `now`, which is in seconds since 1970."""
        return 0 < self.wake_at / 1000 <= now

    def interrupt(self, at: int, *, spares_kept_calls: bool = False) -> None:
        """Have the run stop. A workflow hears of the first interrupt in its code, so that it can clean up."""
        if self.journal and not self.journal.is_interrupted:
            self.journal.interrupt(at)
        elif spares_kept_calls:  # They are those of earlier runs.
            self.stopping = self.stopping or "user_abort"
        else:
            self.stop("user_abort")

    def stop(self, status: ev.Status) -> None:
        self.stopping, self.is_aborted = self.stopping or status, self.is_aborted or status == "user_abort"

    def wake(self, event: ev.Woken) -> None:
        if event.limits is not None:
            self.started = replace(self.started, limits=event.limits, own_limits=event.own_limits)
            self.limits = Limits(**event.limits)
        if self.status == "error":
            self.answer.failures = 0  # Waking a failed run asks for new tries.
            self.repeats = Repeats()
        self.idle_wakes = self.idle_wakes + 1 if self.status is None else 0
        self.status, self.error, self.wake_at = None, self.error if self.halted else "", 0
        if self.halted:
            self.milliseconds = 0  # Or a call that someone has approved would be cut short at once.

    def reopen(self) -> None:
        """Have the model answer again, since there is news that its answer could not know."""
        self.answered = self.answer.is_accepted = self.is_concluded = False

    def hand_over(self, event: ev.HandedOff) -> None:
        """Go on under another agent. What has been spent stays spent."""
        self.started = replace(self.started, tries=event.tries)
        self.limits = Limits(**self.started.limits) | (
            Limits(context=event.context) if event.context else None
        )
        self.answer, self.answered, self.relayed = Answer(), False, []
        if event.messages is not None:
            self.signals = []
            if self.goal not in event.messages:  # A compaction would show it again.
                said = [each for each in event.messages if each.role == "user"]
                self.goal = said[-1] if said else Message("user")
                self.goal_size = size_of(self.goal)

    def end(self, event: ev.RunEnded) -> None:
        self.status, self.error, self.wake_at = event.status, event.error, event.wake_at
        self.awaited_signals = event.signals
        self.was_suspended |= event.status == "suspended"
        if not self.retries:
            self.failing_since = event.at
        self.retries = self.retries + 1 if event.status == "error" and event.wake_at else 0

    @property
    def is_out_of_tries(self) -> bool:
        """Say whether the model has used up its tries at a typed answer."""
        return self.started.is_typed and self.answer.failures >= self.started.tries

    def note_reply(self, event: ev.Replied) -> None:
        message = event.message
        self.text, self.last_stop = "" if is_blank(message.content) else message.text, event.stop
        self.answered = not message.calls and event.stop in ("end", "length")
        self.has_spoken |= bool(self.text or message.calls or message.hosted)
        self.relayed, self.idle_wakes, self.retries = [], 0, 0
        if message.citations:
            self.citations = list(dict.fromkeys([*self.citations, *message.citations]))
        if self.answered and self.started.is_typed and not self.answer.is_accepted:
            self.answer.reject(self.text, f"It answered in prose, and did not call {ev.ANSWER}.")
        if event.stop == "refusal":
            self.stopping = "refused"
        self.closing, self.is_concluded = None, self.answered and event.author == "tool"
        self.turns += event.author != "tool"

    def note_finished(self, step: CallState) -> None:
        if self.started.is_typed and step.call.name == ev.ANSWER:
            self.answer.take(step)
        if step.within == "" or step.is_orphaned:
            self.note_relayed(step)

    def note_closing(self, step: CallState, place: int, text: str) -> None:
        """Take the result of a tool that ends the run, unless an earlier call of the turn has given one."""
        result = (place, text.rsplit(EDITED, 1)[0].removesuffix("\n") if step.is_edited else text)
        self.closing = min(result, self.closing or result)

    def note_relayed(self, step: CallState) -> None:
        outcome = shorten(step.result.text, 300) if step.result else "cut short, with an unknown outcome"
        self.relayed.append(
            f"- {step.call.name} {shorten(ev.encode(step.call.arguments).decode(), 300)}: {outcome}"
        )
