"""`ACP` starts an agent on first use, and keeps it for the runs that follow."""

import asyncio
import os
import threading
import weakref
from collections.abc import Iterable, Mapping, Sequence
from contextlib import AsyncExitStack
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from stoic._util.wording import unknown
from stoic.acp.connection import PRESETS, AgentConnection, AgentPreset, AgentProcess
from stoic.kernel.errors import ProviderError, UsageError, missing_extra
from stoic.kernel.exchange import Reply, Request
from stoic.kernel.messages import Audio, File
from stoic.kernel.stream import Emit
from stoic.providers.attachments import Intake, as_taken
from stoic.runtime.run import RunContext, runner_for
from stoic.tools.mcp.targets import Program, StrPath, as_target, with_isolation

if TYPE_CHECKING:
    from stoic.acp.session import AgentSession
    from stoic.tools import Endpoint, Isolation


class ACP:
    """Use an agent that has a loop and tools of its own, such as Gemini CLI, as an `Agent`'s model.

        Agent("acp:gemini")
        Agent(ACP(["opencode", "acp"], cwd="project", env={"OPENAI_API_KEY": key}))

    Args:
        agent: A preset's name, or a command.
        cwd: The folder that it works in.
        timeout: The seconds that it may be silent for, not counting those in which it waits for Stoic.
        connect_timeout: The seconds that it may take to start and to open a session.
        runs_per_process: How many runs share a process before a new one is started.
        isolate: If so, it runs under bubblewrap, and can write only `cwd`.
        network: The hosts that it can reach while isolated, among which must be its model's.
    """

    def __init__(
        self,
        agent: str | Sequence[StrPath],
        *,
        cwd: StrPath | None = None,
        env: Mapping[str, str] | None = None,
        timeout: float = 600,
        connect_timeout: float = 60,
        runs_per_process: int = 50,
        isolate: "bool | Isolation" = False,
        network: "Iterable[str | Endpoint]" = (),
    ) -> None:
        if isinstance(agent, str) and agent not in PRESETS:
            raise UsageError(
                f"{unknown('ACP agent', agent, PRESETS)} For any other, give a command as a list, "
                'as in ACP(["program", "--acp"]).'
            )
        self._preset = PRESETS[agent] if isinstance(agent, str) else AgentPreset()
        command = self._preset.command or agent
        is_command = isinstance(command, Sequence) and all(isinstance(w, str | os.PathLike) for w in command)
        if not (is_command and command and command[0]):
            raise UsageError('An ACP agent is a name such as "gemini", or a command as a list of strings.')
        for option, seconds in {"timeout": timeout, "connect_timeout": connect_timeout}.items():
            if not (isinstance(seconds, int | float) and seconds > 0):
                raise UsageError(f"{option}= takes seconds above zero, not {seconds!r}.")
        if type(runs_per_process) is not int or runs_per_process < 1:
            raise UsageError(f"runs_per_process= takes a whole number above zero, not {runs_per_process!r}.")
        program = as_target(command, {}, env or {}, cwd)
        assert isinstance(program, Program)
        program = with_isolation(program, isolate, network)
        self.name = f"acp:{agent if isinstance(agent, str) else program.name or 'agent'}"
        self._program, self._runs_per_process = program, runs_per_process
        self._timeout, self._connect_timeout = timeout, connect_timeout
        self._borrowed: AgentConnection | None = None
        self._processes: list[AgentProcess] = []
        self._lock = threading.Lock()
        weakref.finalize(self, _retire, self._processes)

    @classmethod
    def from_connection(
        cls, connection: Any, *, initialized: Any = None, cwd: StrPath | None = None, timeout: float = 600
    ) -> Self:
        """Use the SDK's `ClientSideConnection`, already initialised. Call this on the loop that it runs on.

        Stoic opens sessions of its own, and takes their updates and permission requests. Everything else
        still reaches your client, and closing the connection is up to you.

        Args:
            initialized: What `connection.initialize` gave. Without it, no optional capability is used.
        """
        if not isinstance(connection, _sdk("acp.client.connection").ClientSideConnection):
            raise UsageError(f"from_connection takes what acp.connect_to_agent gives, not {connection!r}.")
        try:
            loop = asyncio.get_running_loop()
        except RuntimeError:
            raise UsageError(
                "Call ACP.from_connection on the event loop that the connection runs on."
            ) from None
        made = cls(["connection"], cwd=cwd, timeout=timeout)
        made._borrowed = AgentConnection(made.name, loop, made._preset)
        made._borrowed.attach(connection)
        made._borrowed.set_info(initialized)
        return made

    def __repr__(self) -> str:
        return f"<ACP {self.name}>"

    async def window(self) -> int:
        """Give a window that is never full, since the agent compacts its own history."""
        return 1_000_000_000

    async def complete(self, request: Request, emit: Emit) -> Reply:
        """Answer outside a run. With no gate, the agent gets no tools and every permission is refused."""
        if request.tools and request.tool_choice != "none":
            raise UsageError(f"{self.name} can use Stoic's tools only as an Agent's whole model.")
        async with AsyncExitStack() as cleanup:
            return await (await self._open(None, cleanup)).prompt(request, emit)

    async def form_of(self, file: File) -> str | File:
        """Give a document's text, or audio if the agent says that it takes it. Else raise `UsageError`."""
        if not isinstance(file, Audio):
            return await as_taken(self.name, Intake(), file)
        async with AsyncExitStack() as cleanup:
            return await as_taken(self.name, (await self._open(None, cleanup)).intake(), file)

    async def aclose(self) -> None:
        """End the agent's processes. One that a run still uses ends with that run."""
        for process in _retire(self._processes):
            await process.closed()

    async def _open(self, run: RunContext | None, cleanup: AsyncExitStack) -> "AgentSession":
        _sdk("acp")
        from stoic.acp.session import AgentSession

        while True:
            connection = self._acquire()
            session = AgentSession(connection, run, self._program.cwd, self._timeout)
            cleanup.push_async_callback(session.aclose)
            was_idle = connection is not self._borrowed and bool(connection.sessions)
            try:
                await session.open(self._connect_timeout)
            except ProviderError as error:
                # A process that dies between runs is no fault of this one, which has sent it nothing yet.
                if not (was_idle and error.kind == "connection"):
                    raise
            else:
                return session

    def _acquire(self) -> AgentConnection:
        if self._borrowed:
            return self._borrowed
        with self._lock:
            if not (self._processes and self._processes[-1].acquire()):
                new = AgentProcess(self.name, self._program, self._preset, self._runs_per_process)
                self._processes[:] = [*(each for each in self._processes if not each.lifetime.done()), new]
            return self._processes[-1]


class _ACPRunner:
    """This lets the agent take a run's turns, with the run's tools."""

    def __init__(self, agent: ACP) -> None:
        self._agent, self.name = agent, agent.name

    async def take_turn(self, run: RunContext, request: Request, emit: Emit) -> Reply:
        # The memo lasts until the run's instructions, tools or history are reset, as a session must.
        session: AgentSession | None = request.memo.get(self)
        if session is None or not session.is_usable:
            session = request.memo[self] = await self._agent._open(run, run.cleanup)
        return await session.prompt(request, emit)


runner_for.register(ACP, _ACPRunner)


def folder_of(agent: ACP) -> Path:
    """Give the folder that the agent works in."""
    return agent._program.cwd


async def starts_isolated(agent: ACP) -> bool:
    """Say whether the agent is isolated. If so, raise unless it starts there. It is asked nothing."""
    if not agent._program.confinement:
        return False
    _sdk("acp")
    connection = agent._acquire()
    try:
        await connection.ready()
    finally:
        connection.release()
    return True


def _retire(processes: list[AgentProcess]) -> list[AgentProcess]:
    ours = [process for process in processes if process.is_ours]
    for process in ours:
        process.retire()
    return ours


def _sdk(module: str) -> Any:
    try:
        return import_module(module)
    except ImportError as error:
        raise missing_extra("acp", "An ACP agent") from error
