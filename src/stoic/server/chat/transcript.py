"""Makes a user's view of a session from its log, and from the deltas of a run in this process.

Only what is named here is shown. So instructions, recalled memories, verdicts and the causes of errors are
left out, as is any kind of event that is added later.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from stoic.kernel import events as ev
from stoic.kernel.background import CONTROLS
from stoic.kernel.history import READER
from stoic.kernel.hosted import finished
from stoic.kernel.inbox import Decision, Pending
from stoic.kernel.messages import Message, text_of
from stoic.kernel.state import State
from stoic.kernel.stream import Discard, PartialOutput, StreamEvent, TextDelta, ThinkingDelta, ToolCallDelta
from stoic.runtime.partial import adds_up
from stoic.server.chat.items import (
    Arguments,
    Call,
    Exchange,
    Handoff,
    Item,
    Outcome,
    Output,
    Reasoning,
    Retract,
    Settled,
    Step,
    StepEnd,
    Text,
    Wait,
)
from stoic.service.worker import ON_SIGNALS

_FAILED = "This call failed."
_FOR_THE_MODEL = {"skill", "skill_file", "memory", "knowledge", READER, *CONTROLS}
"""The results of these tools are instructions, memories or Stoic's own words."""


@dataclass
class _Draft:
    """This is what has been shown of a turn that the log does not have yet."""

    text: list[str] = field(default_factory=list)
    reasoning: list[str] = field(default_factory=list)
    arguments: dict[str, list[str]] = field(default_factory=dict)
    has_output: bool = False

    def is_start_of(self, message: Message) -> bool:
        calls, text = {call.id: call for call in message.calls}, "".join(self.text)
        return (message.text.startswith(text) or message.text.strip() == text.strip()) and all(
            id in calls and adds_up("".join(pieces), calls[id]) for id, pieces in self.arguments.items()
        )


class Transcript:
    """Folds a log, from `state` on, into exchanges. `may_settle` says which waits are this user's."""

    def __init__(self, state: State, may_settle: Callable[[Pending], bool], *, shows_reasoning: bool) -> None:
        self.state = state
        self.exchanges: list[Exchange] = []
        self.attempts: Counter[str] = Counter()
        """This counts the runs that each message has had."""
        self._may_settle, self._shows_reasoning = may_settle, shows_reasoning
        self._owners: dict[str, Exchange] = {}
        """Each call that has been shown is in this exchange."""
        self._denied: set[str] = set()
        self._ended = ""
        """The run last came to rest with this status."""
        self._draft, self._is_step_open, self._steps = _Draft(), False, 0

    def hear(self, delta: StreamEvent) -> list[Item]:
        """Give the items for a live event. A sub-agent's words are for the agent, and not for the user."""
        draft = self._draft
        match delta:
            case TextDelta(text, origin=None):
                draft.text.append(text)
                return [*self._open_step(), Text(text)]
            case ThinkingDelta(text, origin=None) if self._shows_reasoning:
                draft.reasoning.append(text)
                return [*self._open_step(), Reasoning(text)]
            case ToolCallDelta(id, name, text, origin=None) if name != ev.ANSWER:
                draft.arguments.setdefault(id, []).append(text)
                return [*self._open_step(), Arguments(id, name, text)]
            case PartialOutput(value, origin=None):
                draft.has_output = True
                return [*self._open_step(), Output(value, is_final=False)]
            case Discard(origin=None):
                return [*self._retract()]
        return []

    def read(self, event: ev.Event) -> list[Item]:
        """Fold the log's next event, and give the items that it adds."""
        items = [*self._endings(event)]
        self.state.apply(event)
        if isinstance(event, ev.RunStarted):
            return [*self._begin(event).items]
        if isinstance(event, ev.Imported):
            self._import(event.messages)
        elif self.exchanges:
            items += self._news(event)
        for item in items:
            self._file(item)
        return items

    def wait_of(self, pending: Pending) -> Wait:
        """Describe a waiting call. Why a rule asks about it is left out."""
        shown = next((step.call.id for step in self.state.calls if pending in step.pending), pending.call_id)
        if pending.is_stuck or pending.kind == "outcome" or not self._may_settle(pending):
            return Wait(pending.id, "other", shown)
        nested = "" if shown == pending.call_id else pending.call_id
        if pending.kind == "approval":
            return Wait(pending.id, "approval", shown, nested, pending.name, pending.arguments)
        if pending.for_client:
            return Wait(pending.id, "client", shown, nested, pending.name, pending.arguments)
        return Wait(pending.id, "question", shown, nested, question=pending.reason, schema=pending.schema)

    def _endings(self, event: ev.Event) -> Iterator[Item]:
        """Yield the end of a call or a wait, which the state forgets once it has folded the event."""
        match event:
            case ev.CallFinished(id, content, is_error) if step := self.state.step(id):
                if step.call.name == ev.ANSWER:
                    return
                if id in self._denied:
                    yield Outcome(id, "denied", "This call was denied.")
                elif is_error:
                    yield Outcome(id, "failed", "This call was not allowed." if step.denial else _FAILED)
                else:
                    yield Outcome(id, "done", "" if step.call.name in _FOR_THE_MODEL else text_of(content))
            case ev.Received(Decision() as decision) | ev.Heard(Decision() as decision):
                for pending in filter(decision.settles, self.state.pending):
                    if decision.verdict == "deny":
                        self._denied.add(pending.call_id)
                    wait = self.wait_of(pending)
                    is_own_answer = decision.verdict == "answer" and wait.kind != "other"
                    yield Settled(wait, decision.verdict, decision.value if is_own_answer else None)

    def _news(self, event: ev.Event) -> Iterator[Item]:
        exchange, run = self.exchanges[-1], self.state.last_run
        match event:
            case ev.Replied(message):
                yield from self._turn(message)
            case ev.Relayed(call, within=""):
                yield from self._open_step()
                yield Call(call.id, call.name, call.arguments)
            case ev.CallFinished() if run and run.answer.is_accepted:
                if (answer := Output(run.answer.value, is_final=True)) not in exchange.items:
                    yield answer
            case ev.HandedOff(agent, giver):
                yield Handoff(agent, giver)
            case ev.Woken():
                exchange.status = "running"
                yield from self._retract()
            case ev.RunEnded(status):
                yield from self._retract()
                # A new message closes a run that has failed, which does not undo the failure.
                is_closed = (self._ended, status) == ("error", "user_abort")
                exchange.status = self._ended = "error" if is_closed else status

    def _turn(self, message: Message) -> Iterator[Item]:
        """Yield what the deltas lacked of a logged turn."""
        if not self._draft.is_start_of(message):
            yield from self._retract()
        draft, self._draft = self._draft, _Draft()
        rest: list[Item] = []
        thought = "".join(draft.reasoning)
        if self._shows_reasoning and message.thinking != thought and message.thinking.startswith(thought):
            rest.append(Reasoning(message.thinking[len(thought) :]))
        for number, ran in enumerate(finished(message.hosted)):
            id = f"hosted-{self.state.position}-{number}"
            outcome = (
                Outcome(id, "failed", _FAILED) if ran.is_error else Outcome(id, "done", ran.result or "")
            )
            rest += [Call(id, ran.name, ran.arguments), outcome]
        if message.text.strip() and (text := message.text[sum(map(len, draft.text)) :]):
            rest.append(Text(text))
        rest += message.citations
        rest += (Call(call.id, call.name, call.arguments) for call in message.calls if call.name != ev.ANSWER)
        if rest:
            yield from self._open_step()
            yield from rest
        if self._is_step_open:
            yield StepEnd(self.state.position)
        self._is_step_open, self._steps = False, self._steps + 1

    def _open_step(self) -> Iterator[Step]:
        if not self._is_step_open:
            self._is_step_open = True
            yield Step(f"{self.state.run.id}-step-{self._steps}")

    def _retract(self) -> Iterator[Retract]:
        draft, self._draft = self._draft, _Draft()
        if draft != self._draft:
            yield Retract()

    def _file(self, item: Item) -> None:
        """Put the item in its exchange. A call may end long after later messages."""
        call_id = item.wait.call_id if isinstance(item, Settled) else getattr(item, "call_id", "")
        owner = self._owners.get(call_id) if call_id else self.exchanges[-1]
        if owner:
            owner.items.append(item)
            if isinstance(item, Call):
                self._owners[item.id] = owner

    def _begin(self, started: ev.RunStarted) -> Exchange:
        run, said = self.state.run.id, "" if started.goal == ON_SIGNALS else started.goal
        exchange = Exchange(run, said, run, started.key, self.state.position)
        replaced = [each for each in self.exchanges if each.handle >= started.replaces > 0]
        if replaced:
            del self.exchanges[-len(replaced) :]
            exchange.id, exchange.handle = replaced[0].id, replaced[0].handle
            exchange.items = [item for each in replaced for item in _lasting(each.items)]
            self._owners |= {item.id: exchange for item in exchange.items if isinstance(item, Call)}
        self.attempts[exchange.id] += 1
        self.exchanges.append(exchange)
        self._draft, self._is_step_open, self._steps, self._ended = _Draft(), False, 0, ""
        return exchange

    def _import(self, messages: tuple[Message, ...]) -> None:
        for number, message in enumerate(messages):
            id = f"imported-{number}"
            if message.role == "user":
                self.exchanges.append(Exchange(id, message.content, id, status="completed"))
            elif message.role == "assistant" and message.text:
                self.exchanges[-1].items += [Step(id), Text(message.text), StepEnd(self.state.position)]


def _lasting(items: list[Item]) -> list[Item]:
    """Give what stays of a reply that another replaces: its steps up to the last that made a call."""
    last_call = max((place for place, each in enumerate(items) if isinstance(each, Call)), default=-1)
    steps = (place for place, each in enumerate(items) if isinstance(each, Step) and place > last_call)
    end = next(steps, len(items)) if last_call >= 0 else 0
    endings = (each for each in items[end:] if isinstance(each, Outcome | Settled))
    return [*(each for each in items[:end] if not isinstance(each, Output)), *endings]
