"""What the model sees of a session, how large that is, and the changes that are not simply additions."""

from dataclasses import dataclass, field

from stoic.kernel import events as ev
from stoic.kernel.amendments import Amendment, amendment_of
from stoic.kernel.background import delivered_call, overview
from stoic.kernel.history import (
    SHOWN_COMPACTIONS,
    Gauge,
    History,
    HistoryEntry,
    briefing,
    entry,
    guessed_size,
)
from stoic.kernel.messages import Message
from stoic.kernel.open_calls import OpenCalls
from stoic.kernel.runs import Run


@dataclass(slots=True)
class ModelView(OpenCalls):
    """This is the part of a `State` from which requests are made. Only `State.apply` changes it."""

    hidden: int = 0
    """A handoff keeps this many of the log's first events from the model."""
    model: str = ""
    instructions: str = ""
    knowledge: dict[str, str] = field(default_factory=dict)
    guidance: tuple[str, ...] = ()
    """These texts came with the tools."""
    history: History = field(default_factory=History)
    briefing: HistoryEntry | None = None
    """This message stands for what was compacted, and changes only at a compaction."""
    summary: str = ""
    pins: dict[str, str] = field(default_factory=dict)
    compactions: list[ev.Compacted] = field(default_factory=list)
    is_cut: bool = False
    """If so, the log holds something that the history no longer does."""
    amendment: Amendment | None = None
    """Hooks made this change to the last request."""
    fixed_sizes: dict[str, int] = field(default_factory=dict)
    gauge: Gauge = field(default_factory=Gauge)
    resets: int = 0

    @property
    def messages(self) -> tuple[Message, ...]:
        spoken = self.history.messages
        return (self.briefing.message, *spoken) if self.briefing else tuple(spoken)

    @property
    def size(self) -> int:
        return (
            sum(self.fixed_sizes.values()) + (self.briefing.size if self.briefing else 0) + self.history.size
        )

    @property
    def guessed(self) -> int:
        """Give the part of the size that is for the pages and seconds of files."""
        return self.history.guessed + (guessed_size(self.briefing.message) if self.briefing else 0)

    @property
    def tokens(self) -> int:
        """Estimate the size of the next request."""
        return self.gauge.tokens(self.size, self.guessed) + self.gauge.overhead

    def compact(self, event: ev.Compacted, run: Run) -> None:
        """Shorten the history, and put a briefing in the place of what went."""
        if event.method == "stubs":
            self.history.stub(event.count)
        else:
            self.history.drop(event.count)
            self.summary = event.summary
        self.compactions, self.is_cut = [*self.compactions, event][-SHOWN_COMPACTIONS:], True
        has_goal = any(each.handle == run.goal_handle for each in self.history.entries)
        goal = "" if has_goal else run.goal.content
        still_open = f"Calls that were open:\n{overview(self.detached.values())}" if self.detached else ""
        pins = [*self.pins.values(), still_open]
        self.briefing = entry(briefing(self.compactions, self.summary, pins, run.signals, goal), 0)
        self.resets += 1
        self.history.drop_bound_reasoning()

    def take_back(self, handle: int) -> Message | None:
        """Drop what was said from the goal with this handle on, but nothing up to a call's result.

        A model that forgot a call would make it again. If that leaves a later goal, give the last.
        """
        entries = self.history.entries
        start = next((place for place, each in enumerate(entries) if each.handle >= handle), len(entries))
        later, kept, calls = [each.message for each in entries[start:]], 0, set[str]()
        for count, message in enumerate(later, 1):
            if any(call.name != ev.ANSWER for call in message.calls):
                calls.update(call.id for call in message.calls)
            if message.call_id in calls or delivered_call(message):
                kept = count
        self.history.keep(start + kept)
        self.reset()
        goals = (each for each in reversed(later[:kept]) if each.role == "user" and not delivered_call(each))
        return next(goals, None)

    def hide(self, position: int) -> None:
        """Empty the history, and keep the log's events up to this position from the model."""
        self.history, self.briefing, self.summary, self.pins = History(), None, "", {}
        self.compactions, self.is_cut, self.hidden = [], False, position

    def amend(self, event: ev.Amended) -> None:
        """Take the change that hooks made to the next request."""
        last, self.amendment = self.amendment, amendment_of(event, self.amendment, self.messages)
        if not (self.amendment or Amendment()).only_extends(last or Amendment()):
            self.reset()
            self.amendment = self.amendment and self.amendment.without_bound_reasoning()

    def reset(self) -> None:
        """Note that the start of the request has changed."""
        knowledge = [*self.knowledge.values(), *self.guidance]
        slots = {"instructions": self.instructions, "knowledge": knowledge, "tools": self.tools}
        self.fixed_sizes = {name: len(ev.encode(slot)) if slot else 0 for name, slot in slots.items()}
        self.resets += 1
        self.history.drop_bound_reasoning()
