"""Keeps track of the calls that rules with `after` wait for, and tells the gate of them.

    a rule names a cause ─▶ log Traced ─▶ read the logs so far ─▶ log Traced, as whole
    a call of it starts  ─▶ log Traced, which is durable before its tool runs

All of this is in the log of the topmost session, for it and for those below it. Once a cause is there, every
later run traces it, whatever its own rules, so no log is read twice. Other sessions log and keep nothing.
"""

import asyncio
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from weakref import WeakKeyDictionary

from stoic.governance.after import Pattern, pattern_of
from stoic.governance.rules import Earlier, Subject
from stoic.kernel import events as ev
from stoic.kernel.causes import PastCall, worth_keeping
from stoic.kernel.hosted import HostedCall
from stoic.runtime.log import Writer
from stoic.runtime.lookback import Catalogue, Made, Past, first_cause, hosted_calls, imported_calls
from stoic.runtime.run import RunContext
from stoic.tools import Tool
from stoic.tools.toolset import tools_by_name

_looking_back: WeakKeyDictionary[Writer, asyncio.Lock] = WeakKeyDictionary()


async def trace_causes(run: RunContext) -> None:
    """Make sure that the topmost session knows of every call so far that the run's rules wait for."""
    if not (causes := run.config.gate.causes):
        return
    wanted = [text for cause in causes for text in _texts_for(pattern_of(cause), run)]
    if not _untraced(run, wanted):
        return
    top = run.top
    async with _looking_back.setdefault(top, asyncio.Lock()):
        if not (untraced := _untraced(run, wanted)):
            return
        top.record(ev.Traced(dict.fromkeys(untraced, ())))  # So a call that starts meanwhile is not missed.
        tools: list[Tool] = []
        for each in run.lineage():
            await each.writer.flush()
            tools += (each.tools or await tools_by_name(each.config.toolsets, each.state.scratch)).values()
            tools += each.team.tools() if each.team else ()
        past = await Past.read(top.store, top.info.id, untraced, tools)
        top.record(ev.Traced({cause: each.calls for cause, each in past.traces.items()}, is_whole=True))
        top.flush_soon()
        run.config.gate.check_causes(tools, {cause for cause in causes if top.state.traces[cause].calls})


async def earlier_than(run: RunContext, call_id: str = "", beside: Sequence[Subject] = ()) -> Earlier | None:
    """Give what finds the causes of a call. The calls `beside` it count as made."""
    if not run.config.gate.causes:
        return None
    if _untraced(run, run.config.gate.causes):
        await trace_causes(run)
    traces = run.top.state.traces

    def calls_of(pattern: Pattern) -> Iterator[PastCall]:
        yield from traces[pattern.written].calls
        for text in _texts_for(pattern, run)[1:]:
            yield from traces[text].calls if text in traces else ()
        for subject in filter(pattern.could_cover, beside):
            yield PastCall("on offer beside it", subject.call.name, at=run.state.at + 1)

    return partial(
        first_cause, calls_of, lambda: Catalogue(run.tools.values()), run.state, _place(run), call_id
    )


def note_call(run: RunContext, subject: Subject) -> bool:
    """Log a call that has started under each cause that covers it, and say whether there is one."""
    return _note(run, [Made(subject.call, subject=subject)], run.state.position - 1)


def note_hosted(run: RunContext, calls: Sequence[HostedCall]) -> bool:
    """Do the same for the calls that the model's vendor has made."""
    return _note(run, hosted_calls(calls), run.state.position)


async def note_history(run: RunContext) -> None:
    """Note the calls in a history that a child has brought with it."""
    if run.parent and not run.state.turns and _note(run, imported_calls(run.state.messages), 0):
        await run.top.flush()


def _note(run: RunContext, calls: Iterable[Made], position: int) -> bool:
    top, is_covered = run.top, False
    open_traces = {cause: trace for cause, trace in top.state.traces.items() if not trace.is_settled}
    if not open_traces:
        return False
    within = tuple(each.parent.call_id for each in run.lineage() if each.parent)[::-1]
    for made in calls:
        tools = Catalogue(() if made.subject else run.tools.values())
        call = PastCall(made.call.id, made.call.name, run.state.at, position, _place(run), within)
        covering = [cause for cause in open_traces if tools.could_cover(pattern_of(cause), made)]
        is_covered |= bool(covering)
        if new := [cause for cause in covering if _is_news(open_traces[cause].calls, call)]:
            top.record(ev.Traced(dict.fromkeys(new, (call,))))
    return is_covered


def _is_news(known: Sequence[PastCall], call: PastCall) -> bool:
    return all(each.id != call.id for each in known) and call in worth_keeping([*known, call])


def _texts_for(pattern: Pattern, run: RunContext) -> list[str]:
    """Trace a permission by its tools' names too, since one may declare it only after it was called."""
    tools = run.tools.values() if pattern.need else ()
    return [
        pattern.written,
        *(each.name for each in tools if each.needs and pattern.is_needed_by("", each.needs)),
    ]


def _untraced(run: RunContext, causes: Iterable[str]) -> list[str]:
    traces = run.top.state.traces
    return [each for each in dict.fromkeys(causes) if not (each in traces and traces[each].is_whole)]


def _place(run: RunContext) -> str:
    return run.session if run.parent else ""
