"""One conversation in an editor, which is a session of Stoic's with the same id.

A prompt is a started run. When that is suspended, the user is asked and the run is resumed, all within the
prompt's turn. So a call that waits is only in the log, and outlasts both the editor and this process.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

from stoic._util.aio import resolved
from stoic.agent.agent import Agent
from stoic.agent.handle import RunHandle
from stoic.kernel.calls import Phase
from stoic.kernel.errors import Blocked, NotPending, StoicError, UsageError
from stoic.kernel.events import Status
from stoic.kernel.inbox import Pending
from stoic.kernel.messages import Content
from stoic.kernel.result import Result
from stoic.runtime.config import new_session_id
from stoic.runtime.follow import shortfall_of
from stoic.runtime.queue import Standing
from stoic.server.acp.asking import Ruling, ask, in_words, ruling_in
from stoic.server.acp.view import Editor, SessionView

_COMMANDS = [
    {"name": "continue", "description": "Go on with a run that waits, has failed or was cut off."},
    {"name": "skip", "description": "Decline the question that waits for an answer."},
]
_POLL_SECONDS = 1

_logger = logging.getLogger("stoic")


class EditorSession:
    """Takes an editor's prompts for one session, one turn at a time. `agent` is this session's own."""

    def __init__(self, editor: Editor, agent: Agent, id: str, warnings: list[str]) -> None:
        self.id, self._editor, self._agent = id, editor, agent
        self._view = SessionView(editor, agent, id)
        self._warnings = warnings
        """These wait for the first turn, since an editor drops updates of a session that it does not know."""
        self._own_on_suspend, agent.on_suspend = agent.on_suspend, self._on_suspend
        self._lock = asyncio.Lock()
        self._turns: set[asyncio.Task[Status]] = set()
        self._after_load: asyncio.Task[Status] | None = None
        self._run: RunHandle | None = None
        """The present turn waits for this run."""
        self._put_off: set[str] = set()
        """The user has been asked about these in the present turn, and has not decided."""
        self._question: Pending | None = None
        """This was asked in the conversation, so the next message answers it."""
        self._is_greeted = self._is_closed = False

    async def load(self, *, replay: bool) -> None:
        """Show the session's past, and ask again about what waits. Nothing runs until the user says so."""
        self._view.is_muted = not replay
        await self._view.catch_up()
        self._view.is_muted = False
        await self._greet()
        state, info = self._view.state, await self._agent.store.info(self.id)
        if await self._agent.pending(self.id):
            self._after_load = self._begin(self._ask_again)
        elif state.unfinished and info.status != "running":
            what = f"failed. {state.run.error}" if state.run.error else "is not finished."
            await self._view.say(f"(Stoic: the last run {what} Send /continue to go on with it.)")

    async def prompt(self, content: Content) -> Status:
        """Take one turn, and give the status of its run."""
        if self._after_load and not self._run:
            self._after_load.cancel()  # The message takes the place of an answer to its dialog.
        turn = self._begin(partial(self._take, content))
        try:
            await asyncio.wait([turn])
        except asyncio.CancelledError:
            turn.cancel()
            raise
        return "user_abort" if turn.cancelled() else turn.result()

    def cancel(self) -> None:
        """End the present turn with its run, and drop the prompts behind it."""
        for turn in self._turns:
            if not turn.cancelling():
                turn.cancel()

    def leave(self) -> None:
        """Have `aclose` pause the run after its present step, and leave in the log whatever waits."""
        self._is_closed = self._view.is_muted = True

    async def aclose(self) -> None:
        """Cancel the run, unless it has been left, and close the agent's connections."""
        self.cancel()
        await asyncio.gather(*self._turns, return_exceptions=True)
        self.leave()
        await self._view.aclose()
        await self._agent.aclose()

    def _begin(self, work: Callable[[], Awaitable[Status]]) -> asyncio.Task[Status]:
        self._turns.add(turn := asyncio.create_task(self._turn(work)))
        turn.add_done_callback(self._turns.remove)
        return turn

    async def _turn(self, work: Callable[[], Awaitable[Status]]) -> Status:
        async with self._lock:
            self._put_off.clear()
            try:
                await self._greet()
                status = await work()
            except asyncio.CancelledError:
                if self._is_closed or not self._run:
                    raise
                status = "user_abort"
                await self._run.interrupt()
                with suppress(StoicError):
                    await self._run.result()
            except StoicError:
                await self._view.catch_up()
                raise
            finally:
                self._run = None
            await self._view.catch_up()
            return status

    async def _greet(self) -> None:
        if not self._is_greeted:
            self._is_greeted = True
            await self._view.send("available_commands_update", {"availableCommands": _COMMANDS})
            for warning in self._warnings:
                await self._view.warn(warning)

    async def _take(self, content: Content) -> Status:
        found = await self._agent.store.sessions(id=self.id)
        waiting = await self._agent.pending(self.id) if found else []
        question = self._question if self._question in waiting else None
        command = content.strip() if isinstance(content, str) else ""
        if command == "/continue":
            await self._view.catch_up()
            if not self._view.state.unfinished:
                raise UsageError("There is no run to go on with.")
        elif command == "/skip":
            if not question:
                raise UsageError("No question waits for an answer.")
            await self._post(question, Ruling("deny"))
        elif question:
            if not isinstance(content, str):
                raise UsageError("A question waits, and its answer is text alone. /skip declines it.")
            await self._post(question, ruling_in(content, question))
        else:
            if found and found[0].status == "unfinished":  # Or the run that was cut off would go on first.
                await self._agent.interrupt(self.id)
            return await self._see_through(await self._start(content))
        return await self._see_through(await self._agent.resume(self.id))

    async def _start(self, content: Content) -> RunHandle:
        self._view.own_runs.add(key := new_session_id())
        starting = asyncio.create_task(
            self._agent.start(content, session=self.id, key=key, pending="decline")
        )
        try:
            return await asyncio.shield(starting)
        except asyncio.CancelledError:  # The goal is on its way to the store, and its run must be stopped.
            with suppress(StoicError):
                self._run = await starting
            raise

    async def _ask_again(self) -> Status:
        """Take a turn that no prompt has begun, and that has therefore no response to carry an error."""
        try:
            if await self._ask_about_waiting():
                return await self._see_through(await self._agent.resume(self.id))
        except StoicError as error:
            await self._view.say(f"(Stoic: {error})")
        except ConnectionError:
            _logger.debug("The editor has hung up on session %s.", self.id)
        return "suspended"

    async def _see_through(self, run: RunHandle) -> Status:
        """Wait for the run's end, and resume it each time that the user has settled what it waits for."""
        while True:
            self._run = run
            result = await self._result_of(run)
            await self._view.catch_up()
            if result.status == "blocked" and not result.messages:  # It is not in the log.
                await self._view.explain_stop(result.status, result.error)
            if result.status != "suspended":
                return result.status
            if not result.pending:
                await self._view.say(f"(Stoic: {shortfall_of(result)} Then send /continue.)")
            if not (result.pending and await self._ask_about_waiting()):
                return result.status
            run = await self._agent.resume(self.id)

    async def _result_of(self, run: RunHandle) -> Result:
        if await self._agent.store.sessions(id=self.id):
            await self._view.catch_up()  # From here on it shows the deltas too.
        return await run.result()

    async def _ask_about_waiting(self) -> bool:
        """Ask about each call that waits, and say whether the run can go on. If not, say what it needs."""
        self._question, before = None, await self._agent.pending(self.id)
        for pending in before:
            await self._settle(pending)
        waiting = await self._agent.pending(self.id)
        if waiting != before or not before or (await Standing.read(self._agent.store, self.id)).has_news:
            return True
        self._question = next((each for each in waiting if each.kind != "approval"), None)
        if self._question:
            await self._view.say(in_words(self._question))
        else:
            names = ", ".join(each.name for each in waiting)
            await self._view.say(
                f"(Stoic: {names} waits for approval. /continue asks again, and another message declines.)"
            )
        return False

    async def _settle(self, pending: Pending) -> None:
        """Ask in a dialog, which is withdrawn if the call is settled elsewhere, as by `stoic approve`."""
        if pending.id in self._put_off or pending not in await self._agent.pending(self.id):
            return
        asking = asyncio.create_task(ask(self._editor, self._view, self.id, pending))
        try:
            while not (await asyncio.wait([asking], timeout=_POLL_SECONDS))[0]:
                if self._is_closed or pending not in await self._agent.pending(self.id):
                    return
            if ruling := asking.result():
                await self._post(pending, ruling)
                return
        except (NotPending, UsageError, Blocked) as error:
            await self._view.warn(str(error))
        finally:
            asking.cancel()
        self._put_off.add(pending.id)

    async def _post(self, pending: Pending, ruling: Ruling) -> None:
        agent, by = self._agent, self._editor.name
        if ruling.choice == "approve":
            await agent.approve(self.id, pending.id, by=by)
        elif ruling.choice == "deny":
            await agent.deny(self.id, pending.id, by=by)
        else:
            await agent.answer(self.id, pending.id, ruling.value, by=by)

    async def _on_suspend(self, pending: Pending) -> object:
        """Ask at once if the run cannot rest, as when code made the call or another is in the background."""
        if self._own_on_suspend and (outcome := await resolved(self._own_on_suspend(pending))) is not None:
            return outcome
        if self._is_closed:
            return None
        await self._view.catch_up()
        state = self._view.state
        if pending not in state.pending:  # A sub-agent's code made it, and no inbox takes a decision on that.
            ruling = await ask(self._editor, self._view, self.id, pending)
            return ruling and ruling.for_on_suspend(pending)
        if state.relayed or any(step.phase is Phase.RUNNING for step in state.calls):
            await self._settle(pending)
        return None
