"""The tool that reads back from the log whatever was cut or compacted."""

import re
from collections.abc import AsyncIterator
from functools import cache

from msgspec.structs import replace

from stoic.kernel import events as ev
from stoic.kernel.context import as_line
from stoic.kernel.history import READER, doubtful_size, goal_message, size_of
from stoic.kernel.messages import File, Message, text_of
from stoic.runtime.files import files_in
from stoic.runtime.log import read_events
from stoic.runtime.run import RunContext
from stoic.tools import Tool, ToolContext, ToolError, tool
from stoic.tools.tool import invoker_of

_AROUND_A_HIT = 120
_HITS_IN_ONE_MESSAGE, _MOST_HITS = 3, 100


async def _read_history(
    ctx: ToolContext, query: str = "", handle: int | None = None, offset: int = 0
) -> str | list[str | File]:
    """Search the messages that were cut or compacted for a text, or read one by its handle."""
    run = RunContext.of(ctx)
    room, offset = run.window.size_for_a_result() - 200, max(offset, 0)
    if handle is None and not query.strip():
        raise ToolError("Give a query or a handle.")
    if handle is None:
        return await _search(_texts(run), query, room, _HITS_IN_ONE_MESSAGE, 0)
    is_readable = run.state.hidden < handle <= run.state.position
    stored = await run.writer.store.read(run.session, handle - 1, 1) if is_readable else []
    if not stored or not (text := _text_of(event := ev.decode_event(stored[0]))):
        raise ToolError(f"There is no message with the handle {handle}.")
    if query.strip():
        return await _search(_one(handle, text), query, room, _MOST_HITS, offset)
    page = text[offset : offset + room]
    while len(ev.encode(page)) > room + 2:
        page = page[: len(page) * 7 // 8]
    end = offset + len(page)
    more = f"\n[Go on with offset={end}, of {len(text)}.]" if end < len(text) else ""
    files = [] if offset else files_in(event)
    message = Message("tool", tuple(files))
    if files and run.state.gauge.tokens(size_of(message) - doubtful_size(message)) > run.window.budget * 0.8:
        return f"{page}{more}\n[Its files are too large for the context window.]"
    return [page + more, *await run.writer.files.load(files)] if files else page + more


@cache
def history_reader() -> Tool:
    """Give the tool, which a run is offered once anything has left its history."""
    made = tool(_read_history, name=READER, idempotent=True)
    invoker_of(made).is_harmless = True
    return made


async def _one(handle: int, text: str) -> AsyncIterator[tuple[int, str]]:
    yield handle, text


async def _texts(run: RunContext) -> AsyncIterator[tuple[int, str]]:
    """Give each text with its handle, less this tool's own calls, which would only echo the query."""
    handle, own_calls = run.state.hidden, set()
    async for page in read_events(run.writer.store, run.session, handle):
        for event in page:
            handle += 1
            if isinstance(event, ev.Replied):
                own_calls |= {call.id for call in event.message.calls if call.name == READER}
                others = tuple(call for call in event.message.calls if call.name != READER)
                yield handle, as_line(replace(event.message, calls=others))
            elif getattr(event, "call_id", None) not in own_calls and (text := _text_of(event)):
                yield handle, text


async def _search(
    texts: AsyncIterator[tuple[int, str]], query: str, room: int, most_in_one: int, offset: int
) -> str:
    """Messages with the exact phrase come first, oldest first, and then those with all its words."""
    phrase, *words = (re.compile(re.escape(each), re.IGNORECASE) for each in (query.strip(), *query.split()))
    exact: list[str] = []
    loose: list[str] = []
    async for handle, text in texts:
        if all(word.search(text) for word in words):
            hits, pattern = (exact, phrase) if phrase.search(text) else (loose, words[0])
            if len(hits) <= _MOST_HITS:
                hits += _hits(pattern, handle, text, most_in_one, offset)
    shown: list[str] = []
    for hit in exact + loose:
        if ((room := room - len(ev.encode(hit))) < 0 and shown) or len(shown) == _MOST_HITS:
            return "\n".join([*shown, "[There are more. Narrow the query, or add a handle and an offset.]"])
        shown.append(hit)
    return "\n".join(shown) or "Nothing matches."


def _hits(pattern: re.Pattern[str], handle: int, text: str, most: int, offset: int) -> list[str]:
    hits: list[str] = []
    while found := pattern.search(text, offset):
        if len(hits) == most:
            return [*hits, f"[More are in it: add handle={handle} and offset={offset} to the query.]"]
        start, offset = max(0, found.start() - _AROUND_A_HIT), found.end() + _AROUND_A_HIT
        hits.append(f"handle={handle} offset={start}: {text[start:offset]}")
    return hits


def _text_of(event: ev.Event) -> str:
    match event:
        case ev.CallFinished():
            return text_of(event.content)
        case ev.Replied():
            return as_line(event.message)
        case ev.RunStarted():
            return goal_message(event.goal, event.criteria).text
        case ev.Imported() | ev.HandedOff():
            return "\n".join(map(as_line, event.messages or ()))
        case ev.Told():
            return event.text
    return ""
