"""Takes a call to its result through the questions that its server asks a person.

A question parks the call, and the wake runs it again from its start. What has happened so far is noted in the
working memory, which is logged together with the question, so that the call goes on and is never made twice.

- From protocol 2026-07-28 on, the server ends its request with the questions and a state, and is sent both
  back. Any process can do that.
- An older server holds the request open, so only the process that sent it can go on.
"""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from msgspec import Struct, convert, to_builtins

from stoic._util.aio import connection_loop
from stoic.kernel.calls import UNKNOWN_OUTCOME
from stoic.kernel.errors import UsageError
from stoic.tools.context import ToolContext, Waiting, answers_of, hold, release, take_held
from stoic.tools.mcp.connection import Connection
from stoic.tools.mcp.requests import InputRequired, NeedsLogin, OpenRequest, Question
from stoic.tools.tool import ToolError

if TYPE_CHECKING:
    from mcp import Client

Send = Callable[..., Awaitable[Any]]
"""It takes the SDK's client, a `report` of progress, and the keywords that continue a request."""

_MOST_QUESTIONS = 50
_GONE = (
    "The MCP server asked a person a question during this call, and the process that held the call open "
    f"was no longer there for the answer. The call was not made again. {UNKNOWN_OUTCOME}"
)


class _Note(Struct, omit_defaults=True):
    asked: list[str] = []
    """The call's answers are to these questions."""
    is_held: bool = False
    requests: dict[str, dict[str, Any]] | None = None
    """The server has ended its request, and wants these first."""
    state: str | None = None
    first: int = 0
    """This many answers came before those to `requests`."""


class _Held:
    """This is an open request, and whoever hears of its progress now."""

    def __init__(self, connection: Connection, name: str, send: Send, more: Any, is_repeatable: bool) -> None:
        self.ctx: ToolContext | None = None
        self.background = connection_loop()

        async def work(client: "Client") -> Any:
            return await send(client, self._report, **more)

        sending = partial(connection.send, work, is_repeatable=is_repeatable)
        self.request = OpenRequest(connection.requests, name, sending)

    async def _report(self, progress: float, total: float | None, message: str | None) -> None:
        if self.ctx:
            self.ctx.progress(message or (f"{progress:g} of {total:g}" if total else f"{progress:g}"))

    def keep_for(self, call_id: str) -> None:
        hold(call_id, self)
        self.background.loop.call_soon_threadsafe(self.request.expire_later, partial(release, call_id))

    def close(self, *, was_denied: bool) -> None:
        self.background.loop.call_soon_threadsafe(self.request.abandon, "decline" if was_denied else "cancel")


class Call:
    """This is one run of a call's handler, which ends with the server's result or by parking the call."""

    def __init__(
        self, connection: Connection, ctx: ToolContext, name: str, send: Send, *, is_repeatable: bool
    ) -> None:
        self._connection, self._ctx, self._is_repeatable = connection, ctx, is_repeatable
        self._open = partial(_Held, connection, name, send, is_repeatable=is_repeatable)
        self._key, self._answers = f"mcp-call:{ctx.key}", answers_of(ctx)
        # Without its note, a call that has had answers is one whose request is gone.
        lost = {"asked": [""] * len(self._answers), "is_held": bool(self._answers)}
        self._note = convert(ctx.scratch.get(self._key, lost), _Note)
        self._unsent: list[tuple[str, Any]] = []
        """These answers were given to an earlier try."""

    async def result(self) -> Any:
        """Give the server's result. Raises `Waiting`, `ToolError` or `RequestFailed`."""
        try:
            result = await self._go_on()
        except NeedsLogin as failure:
            if self._answers:
                self._save()
            name = self._connection.name
            raise Waiting(f"the MCP server {name!r} did not run it. {failure}", is_stuck=True) from None
        except Exception:
            self._ctx.scratch.clear(self._key)
            raise
        self._ctx.scratch.clear(self._key)
        return result

    async def _go_on(self) -> Any:
        held = take_held(self._ctx.key)
        if not (isinstance(held, _Held) and held.background.is_alive):
            held = None
        if self._note.is_held and not held:
            if not self._is_repeatable:
                raise ToolError(_GONE)
            self._unsent = list(zip(self._note.asked, self._answers, strict=False))
        self._note.is_held = False
        while True:
            try:
                return await self._follow(held or self._open(self._continuation()))
            except InputRequired as required:
                held, asked = None, self._note.asked[: len(self._answers)]
                self._note = _Note(asked, False, required.requests, required.state, len(asked))

    async def _follow(self, held: _Held) -> Any:
        held.ctx, answer = self._ctx, self._answers[-1] if self._answers else None
        try:
            while isinstance(got := await held.background.run(held.request.advance(answer)), Question):
                if not (known := next((each for each in self._unsent if each[0] == got.text), None)):
                    self._note.is_held = True
                    held.keep_for(self._ctx.key)
                    raise self._waiting_for(got)
                self._unsent.remove(known)
                answer = known[1]
            return got
        finally:
            held.ctx = None

    def _continuation(self) -> dict[str, Any]:
        """Give the keywords that continue the request, or park the call at the first open question."""
        if self._note.requests is None:
            return {}
        from mcp import types

        responses: dict[str, Any] = {}
        answers = self._answers[self._note.first :]
        for key, request in self._note.requests.items():
            if request.get("method") == "roots/list":
                responses[key] = types.ListRootsResult.model_validate({"roots": self._connection.roots})
                continue
            question = self._question_in(request)
            if not answers:
                raise self._waiting_for(question)
            responses[key] = types.ElicitResult(**question.accepted(answers.pop(0)))
        # An older server that asks by an error wants only the same request again.
        is_new = self._note.state is None and all(key.startswith(InputRequired.BY_ERROR) for key in responses)
        return {} if is_new else {"input_responses": responses, "request_state": self._note.state}

    def _question_in(self, request: dict[str, Any]) -> Question:
        try:
            if request.get("method") != "elicitation/create":
                raise UsageError(f"It is a {request.get('method')} request, which Stoic does not offer.")
            if len(self._answers) >= _MOST_QUESTIONS:
                raise UsageError(f"One call may ask {_MOST_QUESTIONS} questions.")
            return Question.of(self._connection.name, request.get("params") or {})
        except UsageError as error:
            raise ToolError(f"This call did not finish: its server's question was refused. {error}") from None

    def _waiting_for(self, question: Question) -> Waiting:
        self._note.asked = [*self._note.asked[: len(self._answers)], question.text]
        self._save()
        return Waiting(question.text, schema=question.schema)

    def _save(self) -> None:
        self._ctx.scratch.set(self._key, to_builtins(self._note))
