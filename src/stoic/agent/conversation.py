"""An assistant that knows who is talking, on which channel, and about which project."""

import asyncio
import functools
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from datetime import datetime
from typing import TYPE_CHECKING, Generic, Literal, Unpack, get_args
from weakref import WeakValueDictionary

from stoic._util.wording import unknown
from stoic.agent.arguments import Answer, Deps, PathLike, Prompt, RunOptions, of_type
from stoic.agent.builder import RunBuilder
from stoic.agent.housekeeping import close_conversation
from stoic.agent.internals import AgentLike, internals, memory_access
from stoic.agent.memory import ConversationContext
from stoic.kernel.errors import UsageError
from stoic.kernel.messages import as_name, as_sender
from stoic.kernel.result import Result
from stoic.kernel.state import State
from stoic.memory.conversations import ContextNeeds, Conversations, Key
from stoic.memory.entries import Entry, Kind, checked_time
from stoic.runtime.session import Queued
from stoic.runtime.stream import EventSink, Stream
from stoic.runtime.tenants import on_store, whom_for
from stoic.skills.library import find_project
from stoic.storage.scoped import tenant_of
from stoic.storage.store import stored_name

if TYPE_CHECKING:
    from stoic.agent.handle import RunHandle

_PATIENCE_SECONDS = 600

_queues: WeakValueDictionary[tuple[int, str, Key, bool], asyncio.Lock] = WeakValueDictionary()


class Conversation(Generic[Deps, Answer]):
    """A conversation goes on with one sender on one channel. Get it from `Agent.conversation`.

    Its state is in the store, so any number of these objects, in any process, stand for the same one.
    """

    def __init__(
        self,
        agent: AgentLike,
        sender: str,
        channel: str,
        project: PathLike | None,
        max_context_messages: int | None,
        auto_compact: bool,
        idle_seconds: float,
    ) -> None:
        if max_context_messages is not None and (
            type(max_context_messages) is not int or max_context_messages < 2
        ):
            raise UsageError(f"max_context_messages is 2 or more, or None, not {max_context_messages!r}.")
        if not (isinstance(idle_seconds, int | float) and idle_seconds >= 0):
            raise UsageError(f"idle_seconds is a number, zero or more, not {idle_seconds!r}.")
        store, _ = whom_for(agent.store, None, sender := as_sender(sender), None)
        self._agent, self._project, self._idle_seconds = on_store(agent, store), project, idle_seconds
        project_name = (
            None if project is None else find_project(internals(agent).library.projects_folder, project).name
        )
        self._key = Key(agent.name, sender, as_name("A channel", channel), project_name)
        self._context = functools.partial(
            ConversationContext, most_messages=max_context_messages, auto_compact=auto_compact
        )

    async def complete(
        self, message: Prompt, *, needs: ContextNeeds | None = None, **options: Unpack[RunOptions[Deps]]
    ) -> Result[Answer]:
        """Reply to a message, with what is remembered of its sender."""
        return await self._complete(message, needs, options, EventSink())

    def complete_stream(
        self,
        message: Prompt,
        *,
        needs: ContextNeeds | None = None,
        speakers: bool = False,
        partial: bool = False,
        hosted: bool = False,
        **options: Unpack[RunOptions[Deps]],
    ) -> Stream[Answer]:
        """Do what `complete` does, and yield its events. If the stream is left, what was said is kept."""
        run = functools.partial(self._complete, message, needs, options)
        return Stream("", run, speakers=speakers, partial=partial, hosted=hosted)

    async def start(
        self,
        message: Prompt,
        *,
        needs: ContextNeeds | None = None,
        if_busy: Literal["queue", "reject"] = "queue",
        key: str | None = None,
        **options: Unpack[RunOptions[Deps]],
    ) -> "RunHandle[Answer]":
        """Make the message durable and give its run's handle, as `Agent.start` does."""
        from stoic.agent import handle

        async with self._next_message(needs, options, is_detached=True) as builder:
            return await handle.start(builder, message, if_busy, key)

    async def session(self) -> str | None:
        """Give the id of the session that the conversation is in, if it is open."""
        current = await Conversations(self._agent.store).current(self._key)
        return current[0] if current else None

    async def remember(
        self,
        text: str,
        *,
        kind: Kind = "fact",
        importance: float = 0.5,
        at: datetime | None = None,
        replaces: int | None = None,
    ) -> int:
        """Write a memory of this sender and project, and give its id."""
        if kind not in get_args(Kind):
            raise UsageError(unknown("kind", kind, get_args(Kind)))
        at = checked_time("at", at or datetime.now()).astimezone()
        entry = Entry(text=text, kind=kind, importance=importance, at=at)
        return await memory_access(self._agent, self._key.sender, self._key.project).add(
            entry, replaces=replaces
        )

    async def close(self) -> None:
        """Write its summary. The next message starts a new session."""
        async with self._queue():
            if session := await self.session():
                await close_conversation(self._agent, session)

    @asynccontextmanager
    async def _next_message(
        self, needs: ContextNeeds | None, options: RunOptions, *, is_detached: bool = False
    ) -> AsyncIterator[RunBuilder]:
        """Wait for this process's earlier messages. The builder then waits for those of other processes."""
        for option in options.keys() & {"session", "project"}:
            raise UsageError(f"A conversation has its own {option}, so a message cannot give one.")
        if options.get("tenant") not in (None, tenant_of(self._agent.store)):
            raise UsageError(
                "A conversation has its own tenant. Give it as conversation(sender, tenant=...)."
            )
        context = self._context(of_type("needs", ContextNeeds, needs) or ContextNeeds())
        async with self._queue(is_detached):
            options = options | {"session": await self._open(), "project": self._project}
            yield RunBuilder(
                self._agent,
                options,
                sender=self._key.sender,
                channel=self._key.channel,
                plugins=[context],
                patience=0 if is_detached else _PATIENCE_SECONDS,
            )

    async def _complete(
        self, message: Prompt, needs: ContextNeeds | None, options: RunOptions, sink: EventSink
    ) -> Result:
        async with self._next_message(needs, options) as builder:
            sink.session, builder.on_queue = builder.session, functools.partial(_take_up_queue, builder)
            return await builder.run(message, sink)

    async def _open(self) -> str:
        conversations = Conversations(self._agent.store)
        session, is_idle = await conversations.current(self._key) or ("", False)
        if is_idle:
            await close_conversation(self._agent, session, unless_busy=True)
        return await conversations.touch(self._key, self._idle_seconds)

    def _queue(self, is_detached: bool = False) -> asyncio.Lock:
        """Give the lock that lets this conversation's messages in, in the order of their arrival."""
        store = self._agent.store
        return _queues.setdefault(
            (id(asyncio.get_running_loop()), stored_name(store, str(store)), self._key, is_detached),
            asyncio.Lock(),
        )


def _take_up_queue(builder: RunBuilder) -> None:
    """See that the messages ahead of this one are answered, even if their process has gone."""
    from stoic.agent.detached import Detached

    Detached.of(builder.agent).keep_going(builder)


def sender_in(conversation: Conversation) -> str:
    """Give the person whom the conversation is with."""
    return conversation._key.sender


async def enqueue_message(
    conversation: Conversation,
    message: Prompt,
    options: RunOptions,
    needs: ContextNeeds | None,
    key: str,
    known: Mapping[str, State],
) -> Queued:
    """Log a message for a worker to answer, once the earlier ones have been. Raises `Blocked`.

    `known` has the states that the caller has just read, by session.
    """
    async with conversation._next_message(needs, options) as builder:
        return await builder.enqueue(message, key, known.get(builder.session))
