"""An assistant that knows who is talking, on which channel, and about which project."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from datetime import datetime
from functools import partial
from typing import TYPE_CHECKING, TypeVar, Unpack, get_args
from weakref import WeakValueDictionary

from stoic._util.wording import unknown
from stoic.agent.arguments import PathLike, of_type
from stoic.agent.builder import Prompt, RunBuilder, RunOptions
from stoic.agent.housekeeping import close_conversation
from stoic.agent.internals import internals, memory_access
from stoic.agent.remembering import Chat
from stoic.kernel.errors import Blocked, SessionBusy, UsageError
from stoic.kernel.messages import as_name
from stoic.kernel.result import Result
from stoic.memory.conversations import ContextNeeds, Conversations, Key
from stoic.memory.entries import Entry, Kind
from stoic.runtime.session import Queued
from stoic.runtime.stream import EventSink, Stream
from stoic.skills.library import find_project

if TYPE_CHECKING:
    from stoic.agent.agent import Agent

T = TypeVar("T")

_PATIENCE_SECONDS = 600

_queues: WeakValueDictionary[tuple[int, str, Key], asyncio.Lock] = WeakValueDictionary()


class Conversation:
    """Any number of these objects, in any process, stand for the same conversation."""

    def __init__(
        self,
        agent: "Agent",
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
        self._agent, self._project, self._idle_seconds = agent, project, idle_seconds
        project_name = (
            None if project is None else find_project(internals(agent).library.projects_folder, project).name
        )
        self._key = Key(agent.name, as_name("A sender", sender), as_name("A channel", channel), project_name)
        self._chat = partial(Chat, sender, most_messages=max_context_messages, auto_compact=auto_compact)

    async def complete(
        self, message: Prompt, *, needs: ContextNeeds | None = None, **options: Unpack[RunOptions]
    ) -> Result:
        """Reply to a message, with what is remembered of its sender."""
        return await self._complete(message, needs, options, EventSink())

    def complete_stream(
        self, message: Prompt, *, needs: ContextNeeds | None = None, **options: Unpack[RunOptions]
    ) -> Stream:
        """`complete`, as events that end with `Done`. If the stream is left, what was said so far is kept."""
        return Stream("", partial(self._complete, message, needs, options))

    async def session(self) -> str | None:
        """The id of the session that the conversation is in, if it is open."""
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
        entry = Entry(text=text, kind=kind, importance=importance, at=(at or datetime.now()).astimezone())
        return await memory_access(self._agent, self._key.sender, self._key.project).add(
            entry, replaces=replaces
        )

    async def close(self) -> None:
        """Write its summary. The next message starts a new session."""
        async with self._queue():
            if session := await self.session():
                await close_conversation(self._agent, session)

    async def _complete(
        self,
        message: Prompt,
        needs: ContextNeeds | None,
        options: RunOptions,
        sink: EventSink,
        key: str | None = None,
    ) -> Result:
        for option in options.keys() & {"session", "project"}:
            raise UsageError(f"A conversation has its own {option}, so a message cannot give one.")
        chat = self._chat(of_type("needs", ContextNeeds, needs) or ContextNeeds())
        async with self._queue():
            sink.session = session = await self._open()
            assembly = RunBuilder(
                self._agent, options | {"session": session, "project": self._project}, chat=chat, key=key
            )
            return await _when_free(partial(assembly.run, message, sink))

    async def _open(self) -> str:
        conversations = Conversations(self._agent.store)
        session, is_idle = await conversations.current(self._key) or ("", False)
        if is_idle:
            await close_conversation(self._agent, session, unless_busy=True)
        return await conversations.touch(self._key, self._idle_seconds)

    def _queue(self) -> asyncio.Lock:
        """It lets its waiters in in the order of their arrival."""
        return _queues.setdefault(
            (id(asyncio.get_running_loop()), str(self._agent.store), self._key), asyncio.Lock()
        )


async def _when_free(attempt: Callable[[], Awaitable[T]]) -> T:
    """Another process may be answering this sender."""
    give_up = time.monotonic() + _PATIENCE_SECONDS
    while True:
        try:
            return await attempt()
        except SessionBusy as busy:
            if busy.session or time.monotonic() > give_up:  # With a session, it ended a run that had begun.
                raise
        await asyncio.sleep(0.2)


async def enqueue_message(
    conversation: Conversation,
    message: Prompt,
    options: RunOptions,
    needs: ContextNeeds | None,
    key: str = "",
) -> Queued:
    """Log a message for a worker to answer, once the earlier ones have been. Raises `Blocked`."""
    result = await conversation._complete(message, needs, options, sink := EventSink(), key)
    if not (state := sink.state):
        raise Blocked(result.error)
    return Queued(result.session, state.run_keys.get(key, state.run.goal_handle - 1))
