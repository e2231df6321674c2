"""This module connects Stoic to an ACP agent, and starts the agent's process unless the caller has.

A connection lives on one event loop, and carries sessions that may live on others.
"""

import asyncio
import os
import sys
import threading
from asyncio.subprocess import SubprocessStreamProtocol
from collections.abc import Awaitable, Callable, Mapping
from concurrent.futures import Future
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass, replace
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from stoic._util.aio import connection_loop
from stoic._util.secrets import protect_if_secret
from stoic._util.wording import describe, shorten
from stoic.kernel.errors import ErrorKind, ProviderError, StoicError
from stoic.tools.mcp.targets import HOW_TO_INSTALL, LastWords, Program, launching

if TYPE_CHECKING:
    from acp.client.connection import ClientSideConnection

T = TypeVar("T")
Json = dict[str, Any]

CANCELLED: Json = {"outcome": {"outcome": "cancelled"}}
BRIDGE = Path(__file__).with_name("bridge.py")

_AUTH_REQUIRED = -32000
_ERROR_KINDS: dict[int, ErrorKind] = {401: "auth", 403: "auth", 429: "rate_limit", -32602: "invalid_request"}
_SECONDS_TO_CLOSE = 3
_LONGEST_LINE = 65_536
# Any program needs these in order to run and to reach its own service.
_COMMON_VARIABLES = (
    *("HOME", "LANG", "LC_ALL", "LOGNAME", "PATH", "SHELL", "TERM", "TMPDIR", "USER"),
    *("XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"),
    *("HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY", "NODE_EXTRA_CA_CERTS", "SSL_CERT_FILE"),
    *("APPDATA", "LOCALAPPDATA", "PATHEXT", "SYSTEMROOT", "TEMP", "USERPROFILE"),
)


def bare_python() -> Path:
    """Give the Python that runs an isolated agent's bridge. It is the one beneath any virtual environment."""
    return Path(sys.base_prefix, "bin", "python{}.{}".format(*sys.version_info))


@dataclass(frozen=True)
class AgentPreset:
    """A preset says how to start an agent, and what to advise if it is not installed or not logged in."""

    command: tuple[str, ...] = ()
    variable_prefixes: tuple[str, ...] = ()
    install: str = HOW_TO_INSTALL
    login: str = "Log in with its own command line, or give its key in env=."

    def environment(self, given: Mapping[str, str], *, is_isolated: bool = False) -> dict[str, str]:
        """Pass on only the variables that it needs, since its shell would show our secrets to its model."""
        inherited = {
            name: value
            for name, value in os.environ.items()
            if (name.upper() in _COMMON_VARIABLES and not is_isolated)
            or name.startswith(self.variable_prefixes)
        }
        return inherited | dict(given)


PRESETS = {
    "claude-code": AgentPreset(
        ("claude-agent-acp",),
        ("ANTHROPIC_", "CLAUDE_"),
        "Run: npm install -g @agentclientprotocol/claude-agent-acp",
        "Log in with `claude`, or set ANTHROPIC_API_KEY.",
    ),
    "codex": AgentPreset(
        ("codex-acp",),
        ("CODEX_", "OPENAI_"),
        "Run: npm install -g @agentclientprotocol/codex-acp",
        "Log in with `codex login`.",
    ),
    "gemini": AgentPreset(
        ("gemini", "--acp"),
        ("GEMINI_", "GOOGLE_"),
        "Run: npm install -g @google/gemini-cli",
        "Log in with `gemini`, or set GEMINI_API_KEY.",
    ),
}


class SessionHandler(Protocol):
    """A connection hands it what the agent sends for one session. It is called on the connection's loop."""

    def on_update(self, update: Any) -> None: ...

    async def on_permission_request(self, request: Json) -> Json: ...


class AgentConnection:
    """This wraps a connection that the caller owns. `AgentProcess` extends it to one that Stoic owns."""

    def __init__(self, name: str, loop: asyncio.AbstractEventLoop, preset: AgentPreset) -> None:
        self.name, self._loop, self._preset = name, loop, preset
        self.info: Json = {}
        """The agent said this of itself when it was initialised."""
        self.sessions: dict[str, SessionHandler | None] = {}
        """A session of Stoic's that is over stays here as None, so that its requests are still refused."""
        self.lent_ports: set[int] | None = None
        """If the agent is isolated, it can reach these tool proxies, and no other port of this machine."""
        self._client: ClientSideConnection | None = None

    def attach(self, client: "ClientSideConnection") -> None:
        """Take the messages of Stoic's sessions from the SDK's connection, and leave it the rest."""
        # The SDK has no public way to stand before a client that is already connected. Without this, that
        # client would answer the permission requests of Stoic's sessions, and the gate would not.
        wire = client._conn
        handler = wire._handler

        async def route(method: str, params: Any, is_notification: bool) -> Any:
            key = params.get("sessionId") if isinstance(params, dict) else None
            if isinstance(key, str) and key in self.sessions:
                session = self.sessions[key]
                if method == "session/update":
                    return session.on_update(params.get("update")) if session else None
                if method == "session/request_permission":
                    return await session.on_permission_request(params) if session else CANCELLED
            return await self._pass_on(handler, method, params, is_notification)

        wire._handler, self._client = route, client

    def set_info(self, initialized: Any) -> None:
        self.info = {} if initialized is None else initialized.model_dump(by_alias=True, exclude_none=True)

    def supports(self, group: str, capability: str) -> bool:
        offered = self.info.get("agentCapabilities", {}).get(f"{group}Capabilities", {})
        return offered.get(capability, False) is not False

    async def ready(self) -> None:
        """Wait until the agent is initialised."""

    def retire(self) -> None:
        """Take no more sessions."""

    def release(self) -> None:
        """Note that one session is over."""

    async def closed(self) -> None:
        """Wait for the connection to close, if it has begun to."""

    async def request(self, send: "Callable[[ClientSideConnection], Awaitable[T]]") -> T:
        """Await `send(client)` on the connection's loop. Any failure is raised as a `ProviderError`."""
        if self._loop.is_closed():
            raise self.error("cannot be reached, since its connection's event loop has closed.", "connection")
        return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(self._request(send), self._loop))

    def error(self, problem: str, kind: ErrorKind) -> ProviderError:
        return ProviderError(f"The agent {self.name} {problem}", kind)

    async def _request(self, send: "Callable[[ClientSideConnection], Awaitable[T]]") -> T:
        from acp import RequestError

        assert self._client
        try:
            return await send(self._client)
        except RequestError as error:
            said = shorten(f"{error} {error.data or ''}", 1000).removesuffix(".")
            if error.code == _AUTH_REQUIRED:
                raise self.error(f"needs a login. {self._preset.login} It said: {said}.", "auth") from None
            kind: ErrorKind = "server_error"
            with suppress(KeyError, TypeError):
                kind = _ERROR_KINDS[error.code]
            raise self.error(f"failed: {said}.", kind) from None
        except ValueError as error:
            said = shorten(str(error), 500)
            raise self.error(f"gave an answer that is not valid ACP: {said}", "server_error") from None
        except OSError:
            raise await self._lost() from None

    async def _lost(self) -> ProviderError:
        return self.error("closed the connection.", "connection")

    async def _pass_on(self, handler: Any, method: str, params: Any, is_notification: bool) -> Any:
        return await handler(method, params, is_notification)


class _Pipes(SubprocessStreamProtocol):
    """This reports the exit at once, although something that the agent started may hold its pipes open."""

    def __init__(self, stop: asyncio.Event) -> None:
        super().__init__(_LONGEST_LINE, asyncio.get_running_loop())
        self.exited, self._stop = asyncio.Event(), stop

    def process_exited(self) -> None:
        super().process_exited()
        self.exited.set()
        self._stop.set()


class AgentProcess(AgentConnection):
    """Stoic starts this agent, in the same way and on the same loop as an MCP server.

    It serves up to `most_sessions`, counting the one that it is made for, and ends when the last is over.
    """

    def __init__(self, name: str, program: Program, preset: AgentPreset, most_sessions: int) -> None:
        self._background = connection_loop()
        super().__init__(name, self._background.loop, preset)
        self._program = program
        self.lent_ports = set() if program.confinement else None
        self._in_use, self._sessions_left = 1, most_sessions - 1
        self._lock = threading.RLock()  # The garbage collector may retire it while the lock is held.
        self._stop = asyncio.Event()
        self._last_words = LastWords(name, "stoic.acp")
        self._started: Future[ProviderError | None] = Future()
        self.lifetime = self._background.submit(self._run())

    @property
    def is_ours(self) -> bool:
        """This is false in a fork of the process that started the agent."""
        return self._background.is_alive

    def acquire(self) -> bool:
        """Count one more session, and say whether there was room for it."""
        with self._lock:
            if not (self.is_ours and self._sessions_left) or self._stop.is_set():
                return False
            self._in_use += 1
            self._sessions_left -= 1
            return True

    def release(self) -> None:
        with self._lock:
            self._in_use -= 1
            if not self._sessions_left:
                self.retire()

    def retire(self) -> None:
        with self._lock:
            self._sessions_left = 0
            if not self._in_use:
                self._loop.call_soon_threadsafe(self._stop.set)

    async def ready(self) -> None:
        if error := await asyncio.shield(asyncio.wrap_future(self._started)):
            raise ProviderError(str(error), error.kind)

    async def closed(self) -> None:
        if not (self._in_use or self._sessions_left):
            await asyncio.shield(asyncio.wrap_future(self.lifetime))

    def error(self, problem: str, kind: ErrorKind) -> ProviderError:
        return super().error(self._last_words.after(problem) if kind == "connection" else problem, kind)

    async def _lost(self) -> ProviderError:
        self._stop.set()
        await asyncio.shield(asyncio.wrap_future(self.lifetime))
        return self.error("stopped unexpectedly.", "connection")

    async def _pass_on(self, handler: Any, method: str, params: Any, is_notification: bool) -> Any:
        from acp import RequestError

        if method == "session/request_permission":
            return CANCELLED
        if not is_notification:
            raise RequestError.method_not_found(method)
        return None

    async def _run(self) -> None:
        task = asyncio.current_task()
        assert task
        self._background.stop_at_exit(task, self._stop)
        failure = None
        try:
            await self._serve_until_stopped()
        except ProviderError as error:
            failure = error
        except Exception as error:
            failure = self.error(f"cannot be started: {describe(error)}", "connection")
        finally:
            self._stop.set()
            self._set_started(failure or self.error("stopped before it was ready.", "connection"))

    async def _serve_until_stopped(self) -> None:
        program, confinement = self._program, self._program.confinement
        env = self._preset.environment(program.env, is_isolated=bool(confinement))
        for name, value in env.items():
            protect_if_secret(name, value)
        async with AsyncExitStack() as stack:
            try:
                if confinement:
                    library = Path(os.__file__).parents[1]
                    confinement = confinement.reading(BRIDGE, bare_python(), library)
                program = replace(program, env=env, confinement=confinement)
                launch = launching(program, self._last_words, self._preset.install, self.lent_ports)
                command, env = await stack.enter_async_context(launch)
            except StoicError as error:
                raise self.error(f"cannot start. {error}", "not_found") from None
            await self._serve(command, env)

    async def _serve(self, command: list[str], env: dict[str, str]) -> None:
        from acp import connect_to_agent

        transport, pipes = await self._loop.subprocess_exec(
            lambda: _Pipes(self._stop), *command, env=env, cwd=self._program.cwd, start_new_session=True
        )
        assert pipes.stdin and pipes.stderr
        no_handler: Any = object()
        self.attach(client := connect_to_agent(no_handler, pipes.stdin, pipes.stdout))
        initializing = asyncio.create_task(self._initialize())
        draining = asyncio.create_task(self._drain(pipes.stderr))
        try:
            await self._stop.wait()
            if not pipes.stdin.is_closing():
                pipes.stdin.transport.abort()  # The keeper takes that as the order to end the agent.
            with suppress(TimeoutError):
                await asyncio.wait_for(pipes.exited.wait(), _SECONDS_TO_CLOSE)
            await asyncio.wait([draining], timeout=0.5)
        finally:
            initializing.cancel()
            draining.cancel()
            transport.close()
            await client.close()

    async def _initialize(self) -> None:
        from acp import PROTOCOL_VERSION
        from acp.schema import Implementation

        us = Implementation(name="stoic", version=version("stoic"))
        try:
            answer = await self._request(lambda client: client.initialize(PROTOCOL_VERSION, client_info=us))
            if (theirs := answer.protocol_version) != PROTOCOL_VERSION:
                problem = f"speaks version {theirs} of ACP, and Stoic only version {PROTOCOL_VERSION}."
                raise self.error(problem, "invalid_request")
        except ProviderError as error:
            return self._set_started(error)
        self.set_info(answer)
        return self._set_started(None)

    def _set_started(self, failure: ProviderError | None) -> None:
        if not self._started.done():
            self._started.set_result(failure)

    async def _drain(self, stderr: asyncio.StreamReader) -> None:
        while not stderr.at_eof():
            with suppress(ValueError):  # A line that is too long is dropped.
                self._last_words.add((await stderr.readline()).decode(errors="replace"))
