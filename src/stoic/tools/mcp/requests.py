"""The requests under way to one server, the ways in which they fail, and the questions that it asks.

Before protocol 2026-07-28 a server asks by a request of its own, and holds ours open until it is answered.
All here runs on the connection loop.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import nullcontext, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

from stoic.kernel.errors import UsageError
from stoic.tools.forms import check_form, describe_form

_SECONDS_TO_HOLD = 24 * 3600
_SECONDS_TO_WIND_UP = 5

_UNPLACED = "Several calls are under way, and the client cannot tell which asks. Make this call again."

_current: ContextVar["OpenRequest | None"] = ContextVar("request", default=None)
"""Over streamable HTTP, the SDK handles a question in the context of the request whose stream brought it."""

_logger = logging.getLogger("stoic.mcp")


class RequestFailed(Exception):
    """A request failed. The subclass tells whether the server may have acted on it."""


class NotConnected(RequestFailed):
    """No connection could be made."""


class NeedsLogin(NotConnected):
    """The server did not act, and will not until a person has logged in."""


class NotSent(RequestFailed):
    """The connection had ended, so the server did not act. A new one may work."""


class Refused(RequestFailed):
    """The server answered with an error."""


class Lost(RequestFailed):
    """The request went out and no answer came back, so the server may have acted."""


class InputRequired(Exception):
    """The server has ended a request with requests of its own, and wants it again with their results."""

    BY_ERROR = "by-error-"
    """The keys start with this if an older server asked by an error, and takes no results."""

    def __init__(self, requests: dict[str, dict[str, Any]], state: str | None) -> None:
        super().__init__("The server wants input.")  # A trace would show any arguments.
        self.requests, self.state = requests, state


@dataclass(frozen=True)
class Question:
    """A server wants a person to fill in a form, or to visit a page."""

    text: str
    schema: dict[str, Any]
    is_page: bool

    @classmethod
    def of(cls, server: str, params: dict[str, Any]) -> "Question":
        """Read the parameters of an elicitation, or raise `UsageError` if no answer could be checked."""
        text = f"The MCP server {server!r} asks: {params.get('message', '')}"
        if params.get("mode") == "url":
            how = f"If you trust it, open {params.get('url')} and answer yes once you are done there."
            return cls(f"{text}\n{how}", {"type": "object", "properties": {}}, is_page=True)
        check_form(schema := params.get("requestedSchema") or {})
        return cls(f"{text}\n{describe_form(schema)}", schema, is_page=False)

    def accepted(self, answer: Any) -> dict[str, Any]:
        """Make the server's result from a person's answer."""
        return {"action": "accept"} if self.is_page else {"action": "accept", "content": answer}


class OpenRequest:
    """This is one request from its sending to its result, across the times that its call waits."""

    def __init__(self, requests: "Requests", name: str, send: Callable[[], Awaitable[Any]]) -> None:
        self.name, self._requests, self._send = name, requests, send
        self.task: asyncio.Task[Any] | None = None
        self.asked: list[tuple[Question, asyncio.Future[dict[str, Any]]]] = []
        """The server waits for answers to these."""
        self.shown: Question | None = None
        """A person has been asked this."""
        self._news = asyncio.Event()
        self._is_abandoned = False
        self._expiry: asyncio.TimerHandle | None = None

    async def advance(self, answer: Any = None) -> Any:
        """Send the request or, later, the answer. Give its result, or the next `Question`."""
        if self._expiry:
            self._expiry.cancel()
        try:
            async with self._requests.turn_of(self.name):
                if self.task is None:
                    self._start()
                assert self.task
                for question, reply in self.asked:
                    if question is self.shown and not reply.done():
                        reply.set_result(question.accepted(answer))
                while not (self.task.done() or self.is_asking):
                    self._news.clear()
                    await self._news.wait()
        except asyncio.CancelledError:
            if self.task:
                self.task.cancel()
            raise
        if self.task.done():
            return self.task.result()
        self.shown = next(question for question, reply in self.asked if not reply.done())
        return self.shown

    @property
    def is_asking(self) -> bool:
        return any(not reply.done() for _, reply in self.asked)

    def expire_later(self, expire: Callable[[], None]) -> None:
        """Call `expire` if nobody comes back for it, as when another process has settled its call."""
        self._expiry = asyncio.get_running_loop().call_later(_SECONDS_TO_HOLD, expire)

    async def ask(self, question: Question) -> dict[str, Any]:
        """Wait for the answer to a question that the server has asked about this request."""
        if self._is_abandoned:
            return {"action": "cancel"}
        reply = asyncio.Future[dict[str, Any]]()
        self.asked.append((question, reply))
        self._news.set()
        return await reply

    def abandon(self, action: str) -> None:
        """Give the server this action in place of answers, and a moment to finish."""
        self._is_abandoned = True
        for _, reply in self.asked:
            if not reply.done():
                reply.set_result({"action": action})
        if self._expiry:
            self._expiry.cancel()
        if self.task:
            asyncio.get_running_loop().call_later(_SECONDS_TO_WIND_UP, self.task.cancel)

    def _start(self) -> None:
        async def send() -> Any:
            _current.set(self)
            return await self._send()

        def on_done(task: asyncio.Task[Any]) -> None:
            _ = task.cancelled() or task.exception()  # Nobody may come back for it.
            self._requests.open.remove(self)
            if self.is_asking:
                self.abandon("cancel")
            self._news.set()

        self.task = asyncio.create_task(send())
        self._requests.open.append(self)
        self.task.add_done_callback(on_done)


class Requests:
    """This knows a server's open requests, and takes each of its questions to the one that it is about."""

    def __init__(self, server: str) -> None:
        self.open: list[OpenRequest] = []
        self._server, self._unplaced = server, 0
        self._take_turns: set[str] = set()
        """Calls of these tools have asked at the same time before."""
        self._turn = asyncio.Lock()

    def turn_of(self, name: str) -> asyncio.Lock | nullcontext[None]:
        """Give what a request holds until it has a result or a question."""
        return self._turn if name in self._take_turns else nullcontext()

    async def ask(self, params: dict[str, Any]) -> dict[str, Any]:
        """Give the result of an elicitation, or raise `UsageError` if nobody can be asked."""
        try:
            question = Question.of(self._server, params)
            return await (_current.get() or await self._asker()).ask(question)
        except UsageError as error:
            _logger.warning("A question of the MCP server %r was refused. %s", self._server, error)
            raise

    async def abandon_waiting(self) -> None:
        """Cancel the questions that wait, since the connection is closing."""
        waiting = [each for each in self.open if each.is_asking]
        for each in waiting:
            each.abandon("cancel")
        with suppress(ValueError):  # There are none.
            await asyncio.wait([each.task for each in waiting if each.task])

    async def _asker(self) -> OpenRequest:
        """Over stdio a question does not name its request. A guess could show it to the wrong person."""
        suspects = [each for each in self.open if not each.is_asking] or [*self.open]
        self._unplaced += 1
        try:
            while len(suspects := [each for each in suspects if each in self.open]) > 1:
                if self._unplaced >= len(suspects):  # They all wait, so none will end and rule itself out.
                    self._take_turns.update(each.name for each in suspects)
                    raise UsageError(_UNPLACED)
                tasks = [each.task for each in suspects if each.task]
                await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        finally:
            self._unplaced -= 1
        if not suspects:
            raise UsageError("The client takes questions only during a call.")
        return suspects[0]
