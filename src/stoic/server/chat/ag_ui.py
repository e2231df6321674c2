"""Serves AG-UI 1.0: as the server's route, or in someone's own.

The protocol has one request. It may bring a message, results and answers to interrupts, or nothing new, which
loads the thread and follows whatever is under way. Wherever the client's messages are not the log's, the
stream has a snapshot.
"""

from collections.abc import AsyncGenerator, Collection, Iterable, Iterator, Sequence
from contextlib import aclosing, suppress
from dataclasses import replace

from ag_ui import core as ag
from fastapi import APIRouter, Response
from pydantic import Field

from stoic.agent.agent import Agent
from stoic.agent.client_tools import declared_for_client
from stoic.kernel.errors import SessionNotFound, StoreError, UsageError
from stoic.server.backend import Serving
from stoic.server.chat.ag_ui_messages import content_of, mended, result_in, snapshots, text_in, user_message
from stoic.server.chat.ag_ui_stream import Encoder, Events
from stoic.server.chat.hosts import ServedThread
from stoic.server.chat.items import End, Exchange, Item, Wait
from stoic.server.chat.thread import Choice, Post, Thread
from stoic.server.shapes import Json, Name
from stoic.server.sse import STREAMS, Event, encoded_stream

router = APIRouter(tags=["chat"], default_response_class=Json)


class RunInput(ag.RunAgentInput):
    """An AG-UI client sends this. The thread's id is that of its session."""

    thread_id: Name
    run_id: Name
    messages: list[ag.Message] = Field(fail_fast=True)


async def respond(agent: Agent, thread: Thread, request: ag.RunAgentInput) -> Response:
    """Act on what is new in the request, and stream what the client lacks."""
    request = request.model_copy(update={"messages": list(map(mended, request.messages))})
    spoken = [each for each in request.messages if each.role in ("user", "assistant", "tool")]
    message = spoken[-1] if spoken and isinstance(spoken[-1], ag.UserMessage) else None
    try:
        history = await thread.history()  # It is read first, so that all that follows is streamed.
    except SessionNotFound:
        if not message:
            raise
        history = []
    present, ids = _present(history), [each.id for each in history]
    post = Post([*_choices(request, present.waits)])
    if message and message.id in ids and _wants_it_again(request):
        *history, earlier = history[: ids.index(message.id) + 1]
        is_same = text_in(user_message(earlier.id, earlier.said)) == text_in(message)
        post = replace(post, again="regenerate" if is_same else "edit")
    elif message and message.id in ids:
        message = None
    if message:
        tools = [
            each.model_dump(include={"name", "description", "parameters"}) for each in request.tools or ()
        ]
        content = content_of(message, request.context or ())
        post = replace(post, message_id=message.id, content=content, tools=tools)
    run = await thread.take(post)
    if not message and (queued := [each.run for each in history if each.status == "queued"]):
        run = await thread.under_way() or queued[-1]

    client_tools = declared_for_client(agent) | {each.name for each in request.tools or ()}
    stream = _Stream(thread, request, client_tools)
    first = stream.start(history, present.waits, message)
    return encoded_stream(_written(first), stream.items(run, present.position), stream.encode)


class _Stream:
    """This is the response to one request."""

    def __init__(self, thread: Thread, request: ag.RunAgentInput, client_tools: Collection[str]) -> None:
        self._thread, self._request, self._client_tools = thread, request, client_tools
        self._encoder = Encoder(request.messages, client_tools)
        self._last_history: Sequence[Exchange] = ()

    def start(self, history: Sequence[Exchange], waits: Sequence[Wait], new: ag.UserMessage | None) -> Events:
        request, encoder = self._request, self._encoder
        yield ag.RunStartedEvent(
            thread_id=request.thread_id, run_id=request.run_id, protocol_version=ag.PROTOCOL_VERSION
        )
        encoder.recall(history, waits)
        if new:
            encoder.add(new)
        truth = {each.id for each in encoder.messages}
        encoder.may_differ = any(
            each.role == "reasoning" and each.id not in truth for each in request.messages
        )
        yield from snapshots(request.messages, encoder.messages)

    async def items(self, run: str, after: int) -> AsyncGenerator[Item | None, None]:
        async with aclosing(self._thread.follow(run, after=after)) as items:
            async for item in items:
                if isinstance(item, End) and item.status != "cut_off":
                    with suppress(StoreError, SessionNotFound):
                        self._last_history = await self._thread.history()
                yield item

    def encode(self, item: Item) -> Iterator[Event]:
        yield from _written(self._encoder.encode(item))
        if isinstance(item, End):
            yield from _written(self._end(item))

    def _end(self, end: End) -> Events:
        encoder = self._encoder
        yield from encoder.offer(end.waits)
        if self._last_history:
            truth = Encoder(encoder.messages, self._client_tools)
            truth.recall(self._last_history, end.waits)
            yield from snapshots(encoder.messages, truth.messages, is_needed=encoder.may_differ)
        yield encoder.ending(end, self._request.thread_id, self._request.run_id)


def _present(history: Sequence[Exchange]) -> End:
    """Give how far the log had got, and what it was waiting for, when the history was read."""
    last = history[-1].items[-1] if history else None
    return last if isinstance(last, End) else End("completed", 0)


def _wants_it_again(request: ag.RunAgentInput) -> bool:
    """A repeat of a message is a retry or a reload, unless the client says otherwise."""
    props = request.forwarded_props
    return isinstance(props, dict) and props.get("regenerate") is True


def _choices(request: ag.RunAgentInput, waits: Sequence[Wait]) -> Iterator[Choice]:
    owed = {each.own_call_id for each in waits if each.kind == "client"}
    for message in request.messages:
        if isinstance(message, ag.ToolMessage) and (id := message.tool_call_id) in owed:
            yield (
                Choice(id, "failure", message.error)
                if message.error
                else Choice(id, "result", result_in(message))
            )
    waiting = {each.id: each for each in waits}
    for entry in request.resume or ():
        if not (wait := waiting.get(entry.interrupt_id)):
            continue
        if entry.status == "cancelled":
            yield Choice(entry.interrupt_id, "deny")
        elif wait.kind == "question":
            yield Choice(entry.interrupt_id, "answer", entry.payload)
        elif wait.kind == "approval":
            yield _verdict(entry, wait)


def _verdict(entry: ag.ResumeEntry, wait: Wait) -> Choice:
    match entry.payload:
        case {"approved": True, **rest}:
            edited = rest.get("editedArgs")  # A form sends them back even if they are untouched.
            return Choice(entry.interrupt_id, "approve", None if edited == wait.arguments else edited)
        case {"approved": False, **rest}:
            return Choice(entry.interrupt_id, "deny", str(rest.get("reason") or "") or None)
        case bool(is_approved):
            return Choice(entry.interrupt_id, "approve" if is_approved else "deny")
    raise UsageError(f'The payload for {entry.interrupt_id} must say {{"approved": true}} or false.')


def _written(events: Iterable[ag.BaseEvent]) -> Iterator[Event]:
    return (each.model_dump(mode="json", by_alias=True, exclude_none=True) for each in events)


@router.post("/agents/{agent}/ag-ui", response_class=Response, responses=STREAMS)
async def ag_ui(agent: Name, body: RunInput, backend: Serving) -> Response:
    """Answer an AG-UI client. A request with nothing new loads the thread, and follows a run under way."""
    return await respond(backend.fleet.agent(agent), ServedThread(backend, agent, body.thread_id), body)
