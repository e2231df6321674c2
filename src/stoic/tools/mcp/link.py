"""One connection to a server, from its opening to its end. All of it runs on the home loop."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from contextvars import Context
from importlib.metadata import version
from typing import Any, TypeVar

import anyio
from mcp import Client, types
from mcp.client.subscriptions import ListenNotSupportedError, SubscriptionLost
from mcp.shared.exceptions import ConnectionClosedError, MCPError

from stoic._util.wording import describe, shorten
from stoic.kernel.errors import StoicError
from stoic.tools.mcp import transports
from stoic.tools.mcp.failures import Lost, NotSent, Refused, Unreachable
from stoic.tools.mcp.home import home
from stoic.tools.mcp.launching import LastWords
from stoic.tools.mcp.lists import mend_schemas
from stoic.tools.mcp.targets import Address, Program

T = TypeVar("T")

_SECONDS_FOR_A_PING = 1
_SECONDS_TO_CLOSE = 3
_SECONDS_TO_LISTEN_AGAIN = 5

# Or the SDK prints a traceback for each stray line that a server writes.
logging.getLogger("mcp.client").addHandler(logging.NullHandler())


class Link:
    def __init__(self, target: Program | Address, connect_timeout: float) -> None:
        self.home = home()
        self.is_stale = True
        """Whether the server's lists may have changed since they were read."""
        self._target, self._connect_timeout = target, connect_timeout
        self._client: Client | None = None
        self._problem = "It was closed."
        self._last_words = LastWords(target.name or "mcp", "stoic.mcp")
        self._settled, self._stop = asyncio.Event(), asyncio.Event()
        self._users, self._is_retired = 0, False
        self._answers_pings = isinstance(target, Program)
        self._scope = anyio.CancelScope()
        self._task = asyncio.create_task(self._live(), context=Context())
        self.home.open[self._task] = self._stop
        self._task.add_done_callback(self.home.open.pop)

    @property
    def is_usable(self) -> bool:
        return self.home.is_ours and not (self._is_retired or self._stop.is_set())

    def retire(self) -> None:
        """Take no more work, and close once the work in hand is done."""
        self._is_retired = True
        if not self._users:
            self._stop.set()

    async def aclose(self) -> None:
        self.retire()
        if not self._users:
            await asyncio.wait([self._task])

    async def use(self, work: Callable[[Client], Awaitable[T]], *, check_first: bool) -> T:
        self._users += 1
        try:
            await self._settled.wait()
            if self._client is None:
                raise Unreachable(self._problem)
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
        transports.answers.set(responses := list[Any]())
        try:
            return await work(client)
        except MCPError as error:
            why = transports.with_status(self._explain(error), responses)
            if transports.is_session_unknown(responses) or transports.was_never_sent(error, responses):
                self._is_retired = True
                raise NotSent(why) from None
            if isinstance(error, ConnectionClosedError) or (
                error.code == types.CONNECTION_CLOSED and error.message.startswith("SSE stream")
            ):
                # Over HTTP only this request broke. The session may be well, and holds the server's state.
                self._is_retired |= isinstance(self._target, Program)
                self.is_stale = True
                raise Lost(why) from None
            if error.code == types.PARSE_ERROR or any(each.is_server_error for each in responses):
                raise Lost(why) from None
            raise Refused(why) from None
        except (ValueError, RuntimeError) as error:
            raise Lost(f"Its answer cannot be read: {self._explain(error)}") from None

    async def _live(self) -> None:
        transports.answers.set(responses := list[Any]())
        watch = asyncio.create_task(self._enforce_deadlines())
        try:
            with self._scope:
                try:
                    await self._hold("auto")
                except* ConnectionClosedError:
                    if self._client or isinstance(self._target, Address):
                        raise
                    # Some older programs exit when asked for their versions before the handshake.
                    self._last_words.clear()
                    await self._hold("legacy")
        except Exception as error:
            self._problem = transports.with_status(self._explain(error), responses)
        finally:
            watch.cancel()
            self._problem = self._last_words.after(self._problem)
            self._stop.set()
            self._settled.set()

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
            transport = transports.http(self._target, self._connect_timeout)
        client = Client(
            transport,
            mode=mode,
            client_info=types.Implementation(name="stoic", version=version("stoic")),
            message_handler=self._on_message,
            middleware=[mend_schemas],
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

    def _on_exit(self) -> None:
        if self._client:
            self._stop.set()

    def _explain(self, error: BaseException) -> str:
        while isinstance(error, BaseExceptionGroup):
            error = error.exceptions[0]
        if isinstance(error, ConnectionClosedError) and error.__cause__:
            error = error.__cause__
        text = str(error) if isinstance(error, MCPError | StoicError) else describe(error)
        return shorten(text, 2000).removesuffix(".") + "."
