"""A link is one connection to a server, from its opening to its end. It runs on the connection loop.

The SDK must close a connection in the task that opened it, so each link has a task that holds it.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from contextvars import Context, ContextVar
from importlib.metadata import version
from typing import Any, TypeVar

import anyio
import httpx2
from mcp import Client, types
from mcp.client.oauth import OAuthError
from mcp.client.streamable_http import MCP_SESSION_ID
from mcp.client.subscriptions import ListenNotSupportedError, SubscriptionLost
from mcp.shared.exceptions import ConnectionClosedError, MCPError

from stoic._util.aio import connection_loop
from stoic._util.wording import describe, shorten
from stoic.kernel.errors import StoicError, UsageError
from stoic.tools.mcp import transports
from stoic.tools.mcp.lists import mend_schemas
from stoic.tools.mcp.requests import InputRequired, Lost, NotConnected, NotSent, Refused, RequestFailed
from stoic.tools.mcp.targets import LastWords, Program, ServerUrl
from stoic.tools.mcp.tokens import explain, failure_from

T = TypeVar("T")

_SECONDS_FOR_A_PING = 1
_SECONDS_TO_CLOSE = 3
_SECONDS_TO_LISTEN_AGAIN = 5

# Or the SDK prints a traceback for each stray line that a server writes.
logging.getLogger("mcp.client").addHandler(logging.NullHandler())

Ask = Callable[[dict[str, Any]], Awaitable[dict[str, Any]]]

_responses: ContextVar[list[httpx2.Response]] = ContextVar("responses")
"""The responses to this task's POSTs are kept here. The SDK's errors do not give their status."""


class Link:
    """This holds the SDK's client, and tells from each failure whether the server may have acted."""

    def __init__(
        self,
        target: Program | ServerUrl,
        connect_timeout: float,
        roots: list[dict[str, str]],
        ask: Ask | None,
    ) -> None:
        self.background = connection_loop()
        self.is_stale = True
        """If true, the server's lists may have changed since they were read."""
        self._target, self._connect_timeout = target, connect_timeout
        self._roots, self._ask = roots, ask
        self._client: Client | None = None
        self._failure: type[RequestFailed] = NotConnected
        self._has_one_stream = isinstance(target, Program)
        """If so, a request that breaks takes the whole connection with it."""
        self._problem = "It was closed."
        self._last_words = LastWords(target.name or "mcp", "stoic.mcp")
        self._settled, self._stop = asyncio.Event(), asyncio.Event()
        self._users, self._is_retired = 0, False
        self._answers_pings = isinstance(target, Program)
        self._scope = anyio.CancelScope()
        self._task = asyncio.create_task(self._live(), context=Context())
        self.background.stop_at_exit(self._task, self._stop)

    @property
    def is_usable(self) -> bool:
        """This is false once the link has stopped or been retired, and in a fork."""
        return self.background.is_alive and not (self._is_retired or self._stop.is_set())

    def retire(self) -> None:
        """Take no more work, and close once the work in hand is done."""
        self._is_retired = True
        if not self._users:
            self._stop.set()

    async def aclose(self) -> None:
        """Retire the link and, if it is idle, wait until it has closed."""
        self.retire()
        if not self._users:
            await asyncio.wait([self._task])

    async def use(self, work: Callable[[Client], Awaitable[T]], *, check_first: bool) -> T:
        """Do work with the client, or raise a `RequestFailed`. `check_first` pings a program beforehand."""
        self._users += 1
        try:
            await self._settled.wait()
            if self._client is None:
                raise self._failure(self._problem)
            if check_first and self._answers_pings and self._users == 1:
                await self._check(self._client)
            if self._stop.is_set():
                raise NotSent("It has stopped.")
            return await self._attempt(self._client, work)
        finally:
            self._users -= 1
            if self._is_retired:
                self.retire()

    async def _check(self, client: Client) -> None:
        """A write to a program that has just died succeeds, and would leave the call's outcome in doubt."""
        try:
            async with asyncio.timeout(_SECONDS_FOR_A_PING):
                await client.session.send_ping()
        except ConnectionClosedError:
            self._stop.set()
        except TimeoutError:
            self._answers_pings = False
        except (MCPError, ValueError):
            pass  # A refusal is a sign of life too.

    async def _attempt(self, client: Client, work: Callable[[Client], Awaitable[T]]) -> T:
        _responses.set(responses := list[Any]())
        try:
            return await work(client)
        except OAuthError as error:
            if any(each.is_success for each in responses):
                raise Lost(explain(error)) from None
            assert isinstance(self._target, ServerUrl)
            raise await failure_from(error, self._target) from None
        except MCPError as error:
            if self._ask and (pages := _pages_to_visit(error)):
                raise InputRequired(pages, None) from None
            why = _with_status(self._explain(error), responses)
            if _is_session_unknown(responses) or _was_never_sent(error, responses):
                self._is_retired = True
                raise NotSent(why) from None
            if isinstance(error, ConnectionClosedError) or (
                error.code == types.CONNECTION_CLOSED and error.message.startswith("SSE stream")
            ):
                # Over HTTP only this request broke. The session may be well, and holds the server's state.
                self._is_retired |= self._has_one_stream
                self.is_stale = True
                raise Lost(why) from None
            if error.code == types.PARSE_ERROR or any(each.is_server_error for each in responses):
                raise Lost(why) from None
            raise Refused(why) from None
        except (ValueError, RuntimeError) as error:
            raise Lost(f"Its answer cannot be read: {self._explain(error)}") from None

    async def _live(self) -> None:
        _responses.set(responses := list[Any]())
        watch = asyncio.create_task(self._enforce_deadlines())
        try:
            with self._scope:
                await self._connect(responses)
        except Exception as error:
            if isinstance(cause := _first_of(error), OAuthError) and isinstance(self._target, ServerUrl):
                failure = await failure_from(cause, self._target)
                self._failure, self._problem = type(failure), str(failure)
            else:
                self._problem = _with_status(self._explain(error), responses)
        finally:
            watch.cancel()
            self._problem = self._last_words.after(self._problem)
            self._stop.set()
            self._settled.set()

    async def _connect(self, responses: list[httpx2.Response]) -> None:
        """Hold a connection of the newest kind, or else of an older one."""
        try:
            return await self._hold("auto")
        except Exception as error:
            if self._client or isinstance(first := _first_of(error), OAuthError):
                raise
            if isinstance(self._target, Program):
                if not isinstance(first, ConnectionClosedError):
                    raise
                # Some older programs exit when asked for their versions before the handshake.
                self._last_words.clear()
                return await self._hold("legacy")
            if not (responses and responses[-1].status_code in (400, 404, 405)):
                raise
            self._has_one_stream = self._answers_pings = True
            try:
                return await self._hold("legacy")
            except Exception as second:
                # Unless it proved to be an SSE server, the first error says more.
                raise second if self._client or isinstance(_first_of(second), OAuthError) else error from None

    async def _enforce_deadlines(self) -> None:
        with suppress(TimeoutError):
            await asyncio.wait_for(self._stop.wait(), self._connect_timeout)
        if self._client:
            await self._stop.wait()
            await asyncio.sleep(_SECONDS_TO_CLOSE)
        elif not self._stop.is_set():
            self._problem = (
                f"It did not answer in {self._connect_timeout:g} seconds. "
                "Check that it is an MCP server, or raise connect_timeout."
            )
        self._scope.cancel()

    async def _hold(self, mode: str) -> None:
        if isinstance(self._target, Program):
            transport = transports.stdio(self._target, self._last_words, self._on_exit)
        else:
            kind = transports.sse if self._has_one_stream else transports.streamable_http
            transport = kind(self._target, self._connect_timeout, self._on_post)
        client = Client(
            transports.redacting(transport),
            mode=mode,
            client_info=types.Implementation(name="stoic", version=version("stoic")),
            message_handler=self._on_message,
            elicitation_callback=self._on_question if self._ask else None,
            list_roots_callback=self._list_roots if self._roots else None,
            middleware=[mend_schemas, *([_stop_at_questions] if self._ask else [])],
            cache=None,
            # A call whose result breaks its own schema still happened, and the model should see it.
            validate_tool_results=False,
        )
        async with client, anyio.create_task_group() as group:
            await group.start(self._listen, client)
            self._client = client
            self._settled.set()
            await self._stop.wait()
            group.cancel_scope.cancel()

    async def _listen(self, client: Client, *, task_status: Any) -> None:
        """From protocol 2026-07-28 on, a server tells of changes only if it is asked to."""
        offers, is_started = client.server_capabilities, False
        tools = bool(offers.tools and offers.tools.list_changed)
        resources = bool(offers.resources and offers.resources.list_changed)
        while tools or resources:
            try:
                async with client.listen(
                    tools_list_changed=tools, resources_list_changed=resources
                ) as changes:
                    self.is_stale = True
                    if not is_started:
                        is_started = True
                        task_status.started()
                    async for _ in changes:
                        self.is_stale = True
            except (ListenNotSupportedError, SubscriptionLost, MCPError):
                if not is_started:
                    break
            self.is_stale = True
            await asyncio.sleep(_SECONDS_TO_LISTEN_AGAIN)
        task_status.started()

    async def _on_message(self, message: object) -> None:
        if isinstance(message, types.ToolListChangedNotification | types.ResourceListChangedNotification):
            self.is_stale = True

    async def _on_question(self, context: object, params: Any) -> types.ElicitResult | types.ErrorData:
        assert self._ask
        try:
            given = params.model_dump(mode="json", by_alias=True, exclude_none=True)
            return types.ElicitResult(**await self._ask(given))
        except UsageError as error:
            return types.ErrorData(code=types.INVALID_REQUEST, message=str(error))

    async def _list_roots(self, context: object) -> types.ListRootsResult:
        return types.ListRootsResult.model_validate({"roots": self._roots})

    def _on_post(self, response: httpx2.Response) -> None:
        _responses.get([]).append(response)
        if self._has_one_stream and response.is_error:  # The SDK would wait for an answer for ever.
            self._on_exit()

    def _on_exit(self) -> None:
        if self._client:
            self._stop.set()

    def _explain(self, error: BaseException) -> str:
        error = _first_of(error)
        if isinstance(error, ConnectionClosedError) and error.__cause__:
            error = error.__cause__
        text = str(error) if isinstance(error, MCPError | StoicError) else describe(error)
        return shorten(text, 2000).removesuffix(".") + "."


def _first_of(error: BaseException) -> BaseException:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    return error


async def _stop_at_questions(
    message: Any, call_next: Callable[[Any], Awaitable[dict[str, Any]]]
) -> dict[str, Any]:
    """The SDK would wait in this process for the answers. A call can wait for them in the log."""
    result = await call_next(message)
    match result:
        case {"resultType": "input_required", "inputRequests": dict(requests)}:
            if any(each.get("method") == "elicitation/create" for each in requests.values()):
                raise InputRequired(requests, result.get("requestState"))
    return result


def _pages_to_visit(error: MCPError) -> dict[str, dict[str, Any]]:
    """By this error a server says that it did not act, and will once a person has visited some pages."""
    match error.code, error.data:
        case types.URL_ELICITATION_REQUIRED, {"elicitations": list(pages)}:
            return {
                f"{InputRequired.BY_ERROR}{number}": {"method": "elicitation/create", "params": page}
                for number, page in enumerate(pages)
                if isinstance(page, dict)
            }
    return {}


def _is_session_unknown(responses: list[httpx2.Response]) -> bool:
    """The protocol asks for 404, but the reference servers answer 400."""
    return any(
        first.status_code in (400, 404) and MCP_SESSION_ID in first.request.headers for first in responses[:1]
    )


def _was_never_sent(error: BaseException, responses: list[httpx2.Response]) -> bool:
    return not responses and isinstance(error.__cause__, httpx2.ConnectError | httpx2.ConnectTimeout)


def _with_status(said: str, responses: list[httpx2.Response]) -> str:
    """Add the HTTP status and its likely fix to the SDK's error, which is made up unless it was JSON."""
    if not responses or responses[-1].is_success:
        return said
    status = responses[-1].status_code
    fix = {
        401: " Check the credentials in its headers.",
        403: " Check the credentials in its headers.",
        404: " Check the URL's path, which often ends in /mcp.",
        405: " Check that the URL is an MCP server's.",
    }
    is_json = responses[-1].headers.get("content-type", "").startswith("application/json")
    return f"It answered HTTP {status}.{f' {said}' if is_json else ''}{fix.get(status, '')}"
