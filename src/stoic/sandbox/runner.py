"""A guest's run as a session. The guest is the run's `Runner`, and takes one long turn."""

from typing import TYPE_CHECKING

from stoic._util.secrets import redact
from stoic.kernel import events as ev
from stoic.kernel.errors import StoicError
from stoic.kernel.exchange import Reply, Request
from stoic.kernel.messages import encodable
from stoic.kernel.state import State
from stoic.kernel.stream import Emit, TextDelta
from stoic.kernel.usage import Usage
from stoic.runtime.log import read_state
from stoic.runtime.run import RunContext
from stoic.runtime.session import abandon, kind_of
from stoic.sandbox.capabilities import GuestState
from stoic.sandbox.contract import Bounds, Ending
from stoic.sandbox.services import GuestLog, GuestServices
from stoic.storage import SessionInfo, Store
from stoic.storage.queues import Mailboxes

if TYPE_CHECKING:
    from stoic.sandbox.engine.instance import LoadedGuest


class GuestFailed(StoicError):
    """The guest failed by its own fault, which is an outcome and not an error of the host."""


class GuestRunner:
    """Executes a guest's program once, and keeps its log and how it ended."""

    name = ev.GUEST

    def __init__(self, program: "LoadedGuest", bounds: Bounds, guest: GuestState) -> None:
        self._program, self._bounds, self._guest = program, bounds, guest
        self.ending: Ending | None = None
        self.logs: list[str] = []

    async def take_turn(self, run: RunContext, request: Request, emit: Emit) -> Reply:
        def show(line: str) -> None:
            if run.state.running:
                run.writer.record(ev.Reported("log", line))
                run.writer.flush_soon()
                emit(TextDelta(f"{line}\n"))

        if self.ending:  # A signal has asked for another turn, but a guest hears none.
            return Reply(usage=Usage())
        log, self.ending = GuestLog(show), Ending("error", "The run was stopped.")
        self.logs = log.lines
        try:
            ending = await self._program.execute(GuestServices(run, self._guest, log), self._bounds)
            self.ending = Ending(ending.status, ending.error and encodable(redact(ending.error)))
        finally:
            await self._clean_up(run)
        if self.ending.status == "timeout":
            run.writer.record(ev.RunEnded("timeout", self.ending.error or ""))
        elif self.ending.status != "completed":
            raise GuestFailed(self.ending.error or self.ending.status)
        return Reply(usage=Usage())

    async def _clean_up(self, run: RunContext) -> None:
        for socket in self._guest.sockets.values():
            await socket.close()
        if self._guest.has_taken_mail:
            is_done = self.ending == Ending("completed")
            await Mailboxes(run.own_store).settle(self._guest.grants.agent, run.session, is_done=is_done)


def is_queued(state: State) -> bool:
    """Say whether the run was logged for a worker to start, and none has."""
    return state.running and state.run_keys.get(state.run.started.key) == state.position - 1


async def close_cut_off(store: Store, info: SessionInfo) -> None:
    """End a guest's run that a crash cut off. Its memory went with its process, so it cannot be woken."""
    state = await read_state(store, info.id)
    if kind_of(state.run.started, info) == "guest" and not is_queued(state):
        await abandon(store, info, "A crash cut this run off. A guest's run is never woken.")
