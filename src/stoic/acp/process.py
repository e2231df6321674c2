"""An agent that Stoic starts. It runs under MCP's keeper and on MCP's loop, for the reasons given there."""

import asyncio
import threading
from asyncio.subprocess import SubprocessStreamProtocol
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace
from importlib.metadata import version
from typing import Any

from stoic._util.aio import connection_loop
from stoic._util.wording import describe
from stoic.acp.link import CANCELLED, Link
from stoic.acp.presets import Preset
from stoic.kernel.errors import ErrorKind, ProviderError, StoicError
from stoic.tools.mcp.targets import LastWords, Program, kept_command, protect_if_secret

_SECONDS_TO_CLOSE = 3
_LONGEST_LINE = 65_536


class _Pipes(SubprocessStreamProtocol):
    """Tells of the exit at once, although something that the agent started may hold its pipes open."""

    def __init__(self, stop: asyncio.Event) -> None:
        super().__init__(_LONGEST_LINE, asyncio.get_running_loop())
        self.exited, self._stop = asyncio.Event(), stop

    def process_exited(self) -> None:
        super().process_exited()
        self.exited.set()
        self._stop.set()


class Process(Link):
    """It is made with one user."""

    def __init__(self, name: str, program: Program, preset: Preset, most_users: int) -> None:
        self._background = connection_loop()
        super().__init__(name, self._background.loop, preset.login)
        self._program, self._preset = program, preset
        self._users, self._places_left = 1, most_users - 1
        self._lock = threading.RLock()  # The collector may retire it from inside a locked stretch.
        self._stop = asyncio.Event()
        self._last_words = LastWords(name, "stoic.acp")
        self._started: Future[ProviderError | None] = Future()
        self._life = asyncio.run_coroutine_threadsafe(self._live(), self.loop)

    @property
    def is_ours(self) -> bool:
        return self._background.is_alive

    @property
    def has_served(self) -> bool:
        return bool(self.sessions)

    @property
    def has_ended(self) -> bool:
        return self._life.done()

    def take(self) -> bool:
        """Count one more user, if it has a place for one."""
        with self._lock:
            if not (self.is_ours and self._places_left) or self._stop.is_set():
                return False
            self._users, self._places_left = self._users + 1, self._places_left - 1
            return True

    def release(self) -> None:
        with self._lock:
            self._users -= 1
            if not self._places_left:
                self.retire()

    def retire(self) -> None:
        with self._lock:
            self._places_left = 0
            if not self._users:
                self.loop.call_soon_threadsafe(self._stop.set)

    async def ready(self) -> None:
        if error := await asyncio.shield(asyncio.wrap_future(self._started)):
            raise ProviderError(str(error), error.kind)

    async def closed(self) -> None:
        if not (self._users or self._places_left):
            await asyncio.shield(asyncio.wrap_future(self._life))

    def error(self, problem: str, kind: ErrorKind) -> ProviderError:
        return super().error(self._last_words.after(problem) if kind == "connection" else problem, kind)

    async def _lost(self) -> ProviderError:
        self._stop.set()
        await asyncio.shield(asyncio.wrap_future(self._life))
        return self.error("stopped unexpectedly.", "connection")

    async def _pass_on(self, client: Any, method: str, params: Any, is_notification: bool) -> Any:
        from acp import RequestError

        if method == "session/request_permission":
            return CANCELLED
        if not is_notification:
            raise RequestError.method_not_found(method)
        return None

    async def _live(self) -> None:
        task = asyncio.current_task()
        assert task
        self._background.stop_at_exit(task, self._stop)
        failure = None
        try:
            await self._hold()
        except ProviderError as error:
            failure = error
        except Exception as error:
            failure = self.error(f"cannot be started: {describe(error)}", "connection")
        finally:
            self._stop.set()
            self._settle(failure or self.error("stopped before it was ready.", "connection"))

    async def _hold(self) -> None:
        from acp import connect_to_agent

        env = self._preset.environment(self._program.env)
        for name, value in env.items():
            protect_if_secret(name, value)
        try:
            command = kept_command(replace(self._program, env=env), self._preset.install)
        except StoicError as error:
            raise self.error(f"cannot start. {error}", "not_found") from None
        transport, pipes = await self.loop.subprocess_exec(
            lambda: _Pipes(self._stop), *command, env=env, cwd=self._program.cwd, start_new_session=True
        )
        assert pipes.stdin and pipes.stderr
        no_client: Any = object()
        self.attach(connection := connect_to_agent(no_client, pipes.stdin, pipes.stdout))
        greeting, draining = (
            asyncio.create_task(self._greet()),
            asyncio.create_task(self._drain(pipes.stderr)),
        )
        try:
            await self._stop.wait()
            if not pipes.stdin.is_closing():
                pipes.stdin.transport.abort()  # The keeper takes that as the order to end it.
            with suppress(TimeoutError):
                await asyncio.wait_for(pipes.exited.wait(), _SECONDS_TO_CLOSE)
            await asyncio.wait([draining], timeout=0.5)
        finally:
            greeting.cancel()
            draining.cancel()
            transport.close()
            await connection.close()

    async def _greet(self) -> None:
        from acp import PROTOCOL_VERSION
        from acp.schema import Implementation

        us = Implementation(name="stoic", version=version("stoic"))
        try:
            answer = await self._ask(lambda agent: agent.initialize(PROTOCOL_VERSION, client_info=us))
            if (theirs := answer.protocol_version) != PROTOCOL_VERSION:
                problem = f"speaks version {theirs} of ACP, and Stoic only version {PROTOCOL_VERSION}."
                raise self.error(problem, "invalid_request")
        except ProviderError as error:
            return self._settle(error)
        self.learn(answer)
        return self._settle(None)

    def _settle(self, failure: ProviderError | None) -> None:
        if not self._started.done():
            self._started.set_result(failure)

    async def _drain(self, errors: asyncio.StreamReader) -> None:
        while not errors.at_eof():
            with suppress(ValueError):  # A line that is too long is dropped.
                self._last_words.add((await errors.readline()).decode(errors="replace"))
