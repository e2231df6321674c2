"""Finds in stored logs the calls that a rule with `after` waits for.

A session, its sub-agents and its children count as one, since each passes on what it has read. A call counts
from its start, whatever comes of it. One that can no longer be checked against a cause counts too.

Logs are read here once for each session and cause. From then on `causes.py` notes each call as it starts.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, Self

from msgspec import Struct
from msgspec.structs import replace

from stoic.governance.after import Need, Pattern, pattern_of
from stoic.governance.foreign import Announcements, foreign_subject
from stoic.governance.matching import PATH_PARAMETERS
from stoic.governance.rules import Earlier, Subject
from stoic.kernel import events as ev
from stoic.kernel.background import CONTROLS
from stoic.kernel.causes import PastCall, Trace
from stoic.kernel.history import READER
from stoic.kernel.hosted import HostedCall
from stoic.kernel.messages import Message, ToolSpec
from stoic.kernel.open_calls import CallFold, OpenCalls
from stoic.kernel.state import State
from stoic.kernel.stream import ToolCall
from stoic.runtime.admission import subject_of
from stoic.runtime.log import read_events
from stoic.runtime.stopping import SUB_AGENT
from stoic.storage import Store
from stoic.tools import Tool, ToolError
from stoic.tools.tool import invoker_of

HOUSEKEEPING = (ev.ANSWER, READER, "skill", *CONTROLS)
"""Stoic makes these harmless tools for the runs that need them, so no list of an agent's tools has them."""
_HARMLESS = (*HOUSEKEEPING, "plan")


class Made(Struct, frozen=True):
    """This is a call with what its log says of its tool."""

    call: ToolCall
    spec: ToolSpec | None = None
    needs: tuple[Need, ...] | None = ()
    """This is None if the log is of a kind that does not say."""
    alias: str = ""
    subject: Subject | None = None
    """If it is given, it is all that can be known."""


class Catalogue:
    """This holds today's tools, through which a logged call is read as the gate would read it."""

    def __init__(self, tools: Iterable[Tool]) -> None:
        self.tools = list(dict.fromkeys(tools))
        searches = filter(None, [invoker_of(each).searched for each in self.tools])
        self.tools += [each for searched in searches for each in searched()]
        self._by_name: dict[str, list[Tool]] = defaultdict(list)
        for tool in self.tools:
            self._by_name[tool.name].append(tool)

    def could_cover(self, pattern: Pattern, made: Made) -> bool:
        """Say whether the pattern covers the call, as it was then or as its tool is today."""
        if made.subject:
            return pattern.could_cover(made.subject)
        name = made.call.name
        tools = self._by_name.get(name, [])
        if not tools and pattern.need and made.needs is None:
            return name not in _HARMLESS  # Nothing says what its tool needed.
        if pattern.need:
            declared = [each.needs for each in tools if not invoker_of(each).is_harmless]
            if made.needs or not (tools or name in _HARMLESS):
                declared.append(made.needs or None)
            return any(pattern.is_needed_by(name, needs) for needs in declared)
        assert pattern.rule
        names = (name, made.alias, *(invoker_of(each).remote_name for each in tools))
        if not any(map(pattern.rule.is_about, filter(None, names))):
            return False
        subjects = [_subject(made, tool) for tool in tools] or [_subject(made, None)]
        return any(map(pattern.could_cover, subjects))


class Past:
    """This has the calls of some causes in all the sessions that work for one topmost session, `root`."""

    def __init__(self, store: Store, root: str, causes: Iterable[str], tools: Iterable[Tool]) -> None:
        self.root, self.traces = root, {cause: Trace() for cause in causes}
        self._store, self._catalogue = store, Catalogue(tools)

    @classmethod
    async def read(cls, store: Store, session: str, causes: Iterable[str], tools: Iterable[Tool]) -> Self:
        """Read the logs of the session, and of all that are above, beside and below it."""
        while (listed := await store.sessions(id=session)) and listed[0].parent:
            session = listed[0].parent
        past = cls(store, session, causes, tools)
        if past.traces:
            await past._read(session, ())
        return past

    def before(self, session: str, state: State | CallFold, event: ev.Judged | ev.CallStarted) -> Earlier:
        """Give what had come before this event of a call, when its session was in that state."""
        own = "" if session == self.root else session

        def calls_of(pattern: Pattern) -> Iterator[PastCall]:
            for each in self.traces[pattern.written].calls:
                if each.position < state.position if each.session == own else each.at <= event.at:
                    yield each

        return partial(first_cause, calls_of, lambda: self._catalogue, state, own, event.call_id)

    async def _read(self, session: str, within: tuple[str, ...]) -> None:
        reader, forks = _LogReader(session if within else "", within), []
        async for page in read_events(self._store, session):
            for event in page:
                for made in reader.calls_in(event):
                    self._add(made, reader.name(made.call, event))
                if isinstance(event, ev.Forked):
                    forks.append((event.session, reader.state.position))
                reader.state.apply(event)
        unread = reader.delegating
        for child in await self._store.sessions(parent=session):
            call_id = child.id.removeprefix(SUB_AGENT)
            unread.pop(call_id, None)
            await self._read(child.id, (*within, call_id))
        for source, length in forks:
            await self._read_left_behind(source, length, session, unread)
        for call in unread.values():  # Its sub-agent's session is gone, and may have read anything.
            for trace in self.traces.values():
                trace.add([call])

    async def _read_left_behind(
        self, source: str, length: int, fork: str, unread: dict[str, PastCall]
    ) -> None:
        """Read the sub-agents of the calls that a fork has copied. They stay below its source."""
        children = {each.id for each in await self._store.sessions(parent=source)}
        for position in range(0, length if children else 0, 1000):
            size = min(1000, length - position)
            pages = [await self._store.read(each, position, size) for each in (source, fork)]
            for pair in zip(*pages, strict=False):
                match list(map(ev.decode_event, pair)):
                    case [ev.CallStarted(old, at=then), ev.CallStarted(new, at=copied)] if (
                        then == copied and SUB_AGENT + old in children
                    ):
                        children.remove(SUB_AGENT + old)
                        unread.pop(new, None)
                        await self._read(SUB_AGENT + old, (new,))

    def _add(self, made: Made, call: PastCall) -> None:
        for cause, trace in self.traces.items():
            is_wanted = not trace.is_settled or call.order < trace.calls[1].order
            if is_wanted and self._catalogue.could_cover(pattern_of(cause), made):
                trace.add([call])


def first_cause(
    calls_of: Callable[[Pattern], Iterable[PastCall]],
    catalogue: Callable[[], Catalogue],
    state: OpenCalls,
    place: str,
    call_id: str,
    cause: Sequence[Pattern],
    target: Sequence[Pattern],
) -> PastCall | None:
    """Give the first call of the cause that came before this call, or else one in the same turn."""
    earlier = [each for pattern in cause for each in calls_of(pattern) if not each.is_part_of(call_id)]
    if earlier or call_id not in state.turn or state.turn[call_id].key:
        return min(earlier, key=lambda each: each.order, default=None)
    tools, is_later = catalogue(), False
    for id in state.turn:
        step = state.step(id)
        is_later |= id == call_id
        if id == call_id or not step or step.denial or step.result or not (spec := state.spec_of(step)):
            continue
        made = Made(step.call, spec)
        # Of two calls that are each other's cause, the first goes ahead.
        if any(tools.could_cover(each, made) for each in cause) and not (
            is_later and any(tools.could_cover(each, made) for each in target)
        ):
            return PastCall(id, step.call.name, session=place)
    return None


def hosted_calls(calls: Iterable[HostedCall]) -> Iterator[Made]:
    """Describe the calls that a model's vendor has made."""
    for each in calls:
        yield Made(ToolCall(each.id or "hosted", each.name, each.arguments))


def imported_calls(messages: Iterable[Message]) -> Iterator[Made]:
    """Describe the calls in a history that was made elsewhere."""
    for message in messages:
        yield from (Made(call, needs=None) for call in message.calls)
        yield from hosted_calls(message.hosted)


class _LogReader:
    """This folds one log, and picks out its calls."""

    def __init__(self, place: str, within: tuple[str, ...]) -> None:
        self.state, self._place, self._within = CallFold(), place, within
        self.delegating: dict[str, PastCall] = {}
        """These calls have paid for a sub-agent's work."""
        self._announced = Announcements()

    def name(self, call: ToolCall, event: ev.Event) -> PastCall:
        return PastCall(call.id, call.name, event.at, self.state.position, self._place, self._within)

    def calls_in(self, event: ev.Event) -> Iterable[Made]:
        """Give the calls that start or are reported in the next event, before it is folded."""
        state = self.state
        match event:
            case ev.Imported():
                return imported_calls(event.messages)
            case ev.Replied():
                return hosted_calls(event.message.hosted)
            case ev.CallStarted(id) if step := state.step(id):
                needs = event.permissions
                is_format_1 = not (needs or state.started.kind)
                return [Made(step.call, state.spec_of(step), None if is_format_1 else needs, event.alias)]
            case ev.Charged(call_id=id) if event.session == SUB_AGENT + id and (step := state.step(id)):
                self.delegating.setdefault(id, self.name(step.call, event))
            case ev.Spent(id) if (step := state.step(id)) and step.call.name != "infer":
                self.delegating.setdefault(id, self.name(step.call, event))
            case ev.Reported(kind, dict(data)) if unasked := self._announced.add(kind, data):
                subject = _without_paths(foreign_subject(unasked))
                return [Made(subject.call, subject=subject)]
        return ()


def _subject(made: Made, tool: Tool | None) -> Subject:
    """Read the call through today's tool or, if there is none that takes it, through the logged schema."""
    call = made.call
    given: dict[str, Any] = call.arguments if isinstance(call.arguments, dict) else {}
    if tool:
        with suppress(ToolError):
            subject = subject_of(tool, call, invoker_of(tool).accept(given)[1])
            subject.alias = made.alias or subject.alias
            return subject
    parameters = made.spec.parameters.get("properties", {}) if made.spec else {key: {} for key in given}
    # An argument that is left out here counts as a match, whatever its default was.
    return _without_paths(
        Subject(
            call,
            given,
            parameters,
            is_harmless=call.name in _HARMLESS,
            alias=made.alias or (invoker_of(tool).remote_name if tool else ""),
        )
    )


def _without_paths(subject: Subject) -> Subject:
    """Leave out the paths, which cannot be compared when the folder that they start from is unknown."""
    values = {key: value for key, value in subject.values.items() if key not in PATH_PARAMETERS}
    return replace(subject, values=values)
