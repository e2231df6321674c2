"""Decides how much of a session a caller is shown.

An approver and an admin see the log as it is. A user sees the conversation: not the instructions, the skills,
the tools on offer, what was recalled, the rules' reasons, or why something failed. Whatever is not named here
is withheld, so a new kind of event or a new field is too.
"""

import logging
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing
from typing import Any

from msgspec.structs import replace

from stoic._util.secrets import redact
from stoic.kernel import events as ev
from stoic.kernel.calls import UNKNOWN_OUTCOME
from stoic.kernel.errors import Blocked, SessionBusy, SessionNotFound, UsageError
from stoic.kernel.inbox import Decision, Interrupt, Pending, Signal
from stoic.kernel.messages import text_of
from stoic.kernel.result import Result
from stoic.kernel.stream import Error, StreamEvent
from stoic.runtime.deps import DepsFailed
from stoic.runtime.follow import Follower, Piece, Progress, StoredEvent
from stoic.runtime.log import read_events
from stoic.runtime.quotas import OverQuota, is_budget_refusal
from stoic.server.principal import Principal
from stoic.service.dispatch import QueueFull
from stoic.storage import Store

FAILED = "The agent could not answer."
BLOCKED = "This message or its answer was blocked."

_READ_INSTRUCTIONS = ("skill", "skill_file")

_logger = logging.getLogger("stoic")


class Disclosure:
    """This shows everything."""

    def pending(self, pending: Pending) -> Pending:
        return pending

    def result(self, result: Result) -> Result:
        return result

    def progress(self, run: Progress) -> Progress:
        return run._replace(result=self.result(run.result))

    def delta(self, event: StreamEvent) -> StreamEvent:
        return event

    def log(self, follower: Follower, session: str) -> "ShownLog":
        """Give the view of one session's events, for one response."""
        return ShownLog(follower, session)


class ShownLog:
    """This gives each event as it is stored."""

    def __init__(self, follower: Follower, session: str) -> None:
        self._follower, self._session = follower, session

    def parts(self, event: StoredEvent) -> AsyncIterator[bytes]:
        """Yield the event's JSON."""
        return self._follower.parts(self._session, event)


class ForUser(Disclosure):
    """This shows only the conversation."""

    def pending(self, pending: Pending) -> Pending:
        if pending.kind == "question":
            return pending
        return replace(
            pending, reason=f"it needs {'your confirmation' if pending.is_confirm else 'an approver'}."
        )

    def result(self, result: Result) -> Result:
        pending = list(map(self.pending, result.pending))
        return replace(result, error=_error(result.status, result.error), pending=pending, messages=[])

    def delta(self, event: StreamEvent) -> StreamEvent:
        return replace(event, message="Something failed.") if isinstance(event, Error) else event

    def log(self, follower: Follower, session: str) -> ShownLog:
        return _UsersLog(follower, session)


class UsersFollower(Follower):
    """The results that this gives are fit for a user."""

    async def result(self, session: str, after: int = 0) -> Result | None:
        result = await super().result(session, after)
        return result and ForUser().result(result)

    async def watch(self, *args: Any, **kwargs: Any) -> AsyncGenerator[Piece | Progress | None, None]:
        async with aclosing(super().watch(*args, **kwargs)) as items:
            async for item in items:
                yield ForUser().progress(item) if isinstance(item, Progress) else item


class _UsersLog(ShownLog):
    """An event that is withheld becomes an empty note, since clients count events."""

    def __init__(self, follower: Follower, session: str) -> None:
        super().__init__(follower, session)
        self._calls: set[str] = set()
        """The model made these calls in the conversation. A workflow's steps and relayed calls are not."""
        self._has_looked_back = False

    async def parts(self, event: StoredEvent) -> AsyncIterator[bytes]:
        logged = await self._follower.decoded(self._session, event)
        self._note_calls(logged)
        if isinstance(logged, ev.CallFinished) and logged.call_id not in self._calls:
            await self._look_back()
        yield ev.encode(replace(self._shown(logged), at=logged.at))

    def _shown(self, event: ev.Event) -> ev.Event:
        match event:
            case ev.RunStarted():
                return ev.RunStarted(event.goal, kind=event.kind)
            case ev.Replied():
                return ev.Replied(replace(event.message, native=None), event.usage, event.stop)
            case ev.CallFinished(is_error=True):
                is_unknown = UNKNOWN_OUTCOME in text_of(event.content)
                said = UNKNOWN_OUTCOME if is_unknown else "This call failed or was denied."
                return ev.CallFinished(event.call_id, said, is_error=True)
            case ev.CallFinished():
                return ev.CallFinished(event.call_id, event.content if event.call_id in self._calls else "")
            case ev.Parked():
                return ev.Parked(event.call_id, tuple(map(ForUser().pending, event.pending)))
            case ev.Told(about="signals"):
                return ev.Told("", "signals")
            case ev.Forked():
                return ev.Forked(event.session)
            case ev.HandedOff():
                return ev.HandedOff(event.agent, event.giver)
            case ev.RunEnded():
                return ev.RunEnded(event.status, _error(event.status, event.error), event.wake_at)
            case ev.Received(Decision() as made) | ev.Heard(Decision() as made):
                return type(event)(replace(made, value=made.value if made.verdict == "answer" else None))
            case ev.Received(Interrupt() as stop) | ev.Heard(Interrupt() as stop):
                return type(event)(Interrupt(stop.replaces, stop.run))
            case ev.Received(Signal(kind="message")) | ev.Heard(Signal(kind="message")):
                return event
            case ev.CallStarted():
                return ev.CallStarted(event.call_id, event.reconciles)
            case ev.Imported() | ev.Woken() | ev.Cancelled() | ev.Delivered():
                return event
        return ev.Noted()

    def _note_calls(self, event: ev.Event) -> None:
        if isinstance(event, ev.Replied):
            self._calls |= {call.id for call in event.message.calls if call.name not in _READ_INSTRUCTIONS}

    async def _look_back(self) -> None:
        """Learn of the calls that were made before the first event that was asked for."""
        if not self._has_looked_back:
            self._has_looked_back = True
            async for page in read_events(self._follower.store, self._session):
                for event in page:
                    self._note_calls(event)


def word_error(error: Exception, principal: Principal, store: Store) -> str:
    """Word an error for the caller. Only the operator hears where the store is, or what failed inside."""
    if principal.is_operator:
        return str(error)
    if isinstance(error, Blocked):  # Its reason would tell a user how to get round the guardrail.
        return BLOCKED if principal.role == "user" else str(error)
    is_inside = isinstance(error, DepsFailed)
    if (
        isinstance(error, UsageError | SessionNotFound | SessionBusy | QueueFull | OverQuota)
        and not is_inside
    ):
        return str(error).replace(redact(f" in {store}"), "").replace(f" in {store}", "")
    _logger.error("A request failed: %s", error)
    return "The server could not do this. Its log says why."


def _error(status: str, error: str) -> str:
    if status == "cost_budget" and is_budget_refusal(error):
        return error
    return error and (BLOCKED if status == "blocked" else FAILED)
