"""One user's chat with an agent: it takes what is new in a request, and reads the session as they see it.

A client sends its whole history, which it can forge. So only its last message counts, and its choices for
calls that the log says are waiting for this user.
"""

from abc import ABC, abstractmethod
from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing, suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

from stoic.agent.agent import Agent
from stoic.agent.arguments import RunOptions
from stoic.agent.client_tools import give_result
from stoic.agent.team import may_show_reasoning
from stoic.kernel import events as ev
from stoic.kernel.errors import Blocked, NotPending, SessionNotFound, StoreError, UsageError
from stoic.kernel.history_import import import_history
from stoic.kernel.inbox import Interrupt, Pending
from stoic.kernel.keys import digest_of, run_key
from stoic.kernel.messages import Content, File, Image, as_name, files_of
from stoic.kernel.state import State
from stoic.kernel.stream import StreamEvent
from stoic.runtime.approvals import Choice as Verdict
from stoic.runtime.approvals import pending_calls
from stoic.runtime.config import new_call_id
from stoic.runtime.files import with_bytes
from stoic.runtime.follow import Follower
from stoic.runtime.log import read_events, read_state
from stoic.runtime.queue import Standing, place_of
from stoic.server.chat.items import End, Exchange, Item, Outcome, Settled, Wait
from stoic.server.chat.transcript import Transcript
from stoic.server.disclosure import BLOCKED
from stoic.storage import SessionInfo

Kind = Literal["approve", "deny", "answer", "result", "failure"]

_CHOICES: dict[str, tuple[Kind, ...]] = {
    "approval": ("deny", "approve"),
    "question": ("deny", "answer"),
    "client": ("deny", "failure", "result"),
    "other": (),
}
"""Each kind of wait takes the first of these that a request has for it."""


@dataclass(frozen=True)
class Choice:
    """A client says this of a wait. A tool's "result" or "failure" names its call, and the rest the wait."""

    id: str
    kind: Kind
    value: Any = None
    """This holds the edited arguments, the reason, the answer, the result or the error's text."""


@dataclass(frozen=True)
class Post:
    """This is all that is believed of a client's request."""

    choices: Sequence[Choice] = ()
    message_id: str = ""
    """It is empty unless the request ends in a user's message. A repeat of one starts nothing."""
    content: Content = ""
    again: Literal["regenerate", "edit"] | None = None
    """If the thread has the message, it is to be answered anew: as it was, or with this content."""
    tools: Sequence[dict[str, Any]] = ()
    """The client offers to run these. Each has a name, a description and parameters."""


def attachment(url: str, media_type: str = "", name: str = "") -> File:
    """Read a file that a client has sent. The server fetches no URL, so only an image may be a link."""
    if url.startswith("data:"):
        part = {"type": "file", "file": {"file_data": url, "filename": name}}
        try:
            _, (message,) = import_history([{"role": "user", "content": [part]}], new_call_id)
        except UsageError as error:
            raise UsageError(
                f"The attachment {name!r:.80} cannot be read: {error.__cause__ or error}"
            ) from None
        return files_of(message.content)[0]
    if media_type.startswith("image/") and url.startswith(("https://", "http://")):
        return Image(url=url)
    raise UsageError(f"Send the attachment {name!r:.80} as a data: URL. Only an image may be a link.")


class Thread(ABC):
    """A thread is the session with its id. A subclass says how runs start, and who may settle what."""

    def __init__(self, agent: Agent, follower: Follower, id: str, *, by: str) -> None:
        """The audit names the user as `by`."""
        self.id = as_name("A chat's id", id)
        self._agent, self._follower, self._store, self._by = agent, follower, follower.store, by
        self._shows_reasoning = may_show_reasoning(agent)

    @abstractmethod
    async def _start(self, content: Content, run: str, options: RunOptions) -> None:
        """Start or queue the run with this id, unless it has come before."""

    @abstractmethod
    async def _settle(self, pending: Pending, verdict: Verdict, value: Any) -> None:
        """Post the user's decision."""

    @abstractmethod
    def _may_settle(self, info: SessionInfo, pending: Pending) -> bool:
        """Say whether this user decides on the call."""

    @abstractmethod
    async def _advance(self) -> None:
        """Have the session go on with what is in its inbox."""

    async def _keep_going(self) -> None:  # noqa: B027
        """Take up a run whose process has gone, if nothing else would."""

    async def _info(self) -> SessionInfo:
        """Give the session's listing. One that is not this chat's is not found."""
        info = await self._store.info(self.id)
        if info.parent or info.agent != self._agent.name:
            raise SessionNotFound(f"{self._agent.name} has no chat {self.id!r}.")
        return info

    async def take(self, post: Post) -> str:
        """Act on what is new, and give the id of the run whose reply answers the request."""
        is_new = not await self._store.sessions(id=self.id)
        if not (is_new and post.message_id):
            await self._take_choices(post)
        if not post.message_id:
            return (await read_state(self._store, self.id)).run.id
        run, options = as_name("A message's id", post.message_id), RunOptions(pending="keep")
        content = post.content
        if post.tools:
            options["client_tools"] = list(post.tools)
        if post.again and not is_new:
            transcript = await self._whole()
            if known := next((each for each in transcript.exchanges if each.id == run), None):
                if _is_repeat(post, known):
                    return known.run
                if post.again == "regenerate":
                    content = await with_bytes(self._store, self.id, known.said)
                # Requests that come at once make the same id, and so one run.
                run, options["replaces"] = f"{digest_of(run)}-{transcript.attempts[run]}", known.handle
        try:
            await self._start(content, run, options)
        except Blocked:  # Its reason would tell how to get round the guardrail.
            raise Blocked(BLOCKED) from None
        return run

    async def history(self) -> list[Exchange]:
        """List the exchanges, and then the messages that wait for their turn. Each has an `End`."""
        transcript = await self._whole()
        state, exchanges = transcript.state, transcript.exchanges
        standing = await Standing.at(self._store, self.id, state)
        if state.running or standing.has_news:
            exchanges[-1].status = "running"
        exchanges += (
            Exchange(goal.id, goal.started.goal, goal.id, status="queued") for goal in standing.goals
        )
        waits = await self._waits(transcript)
        for each in exchanges:
            each.said = await with_bytes(self._store, self.id, each.said)
            each.items.append(End(each.status, state.position, waits))
        return exchanges

    async def position(self) -> int:
        """Count the events that the log has now."""
        return (await read_state(self._store, self.id)).position

    async def under_way(self) -> str | None:
        """Give the id of the run that is at work or about to be, or that waits for a client's tool."""
        try:
            info = await self._info()
        except SessionNotFound:
            return None
        standing = await Standing.read(self._store, self.id)
        state = standing.state
        if standing.goals and not (state.running or standing.has_news):
            return standing.goals[0].id
        own = (each for step in state.turn.values() for each in step.pending)
        needs_client = any(each.for_client and self._may_settle(info, each) for each in own)
        return state.run.id if state.running or standing.has_news or needs_client else None

    async def follow(self, run: str, *, since: str = "", after: int = 0) -> AsyncGenerator[Item | None, None]:
        """Yield the run's reply as it grows, None for each quiet second, and last `End`.

        Of the first `after` events it yields only how calls and waits ended. With `since`, an earlier run,
        it also yields those from that run on.
        """
        end = End("cut_off", after)
        with suppress(StoreError):  # The status has been sent, so only the stream can say it.
            async with aclosing(self._follow(run, since, after)) as items:
                async for item in items:
                    if isinstance(item, End):
                        end = item
                    else:
                        yield item
        yield end

    async def _follow(self, run: str, since: str, after: int) -> AsyncGenerator[Item | None, None]:
        follower, session = self._follower, self.id
        interest = follower.live.ask_for_partial(session)
        standing = await Standing.read(self._store, session)
        start, after = _start_of(standing, run, since), min(after, standing.state.position)
        transcript = await self._transcript(await read_state(self._store, session, start))
        state = transcript.state
        own: Exchange | None = None
        logged = follower.follow(session, start, until_end=False, whole=True, partial=interest)
        async with aclosing(logged):
            async for heard in logged:
                if isinstance(heard, StreamEvent):
                    for item in transcript.hear(heard) if own else []:
                        yield item
                    continue
                if heard is None:
                    await self._keep_going()
                    yield None
                else:
                    event = await follower.decoded(session, heard)
                    if own and isinstance(event, ev.RunStarted):
                        yield End(own.status, state.position, await self._waits(transcript))
                        return
                    items = transcript.read(event)
                    if isinstance(event, ev.RunStarted) and state.run.id == run:
                        own = transcript.exchanges[-1]
                    is_news = own and state.position > after
                    for item in items:
                        if is_news or isinstance(item, Outcome | Settled):
                            yield item
                    if not own and (status := _dropped(event, run)):
                        yield End(status, state.position)
                        return
                if own and await self._is_at_rest(state):
                    yield End(own.status, state.position, await self._waits(transcript))
                    return

    async def _is_at_rest(self, state: State) -> bool:
        if state.running or not state.unfinished:
            return not state.running
        # In this order, since a wake moves its cause from the inbox into the log.
        has_news = (await Standing.at(self._store, self.id, state)).has_news
        return not (has_news or await self._store.read(self.id, state.position, 1))

    async def _take_choices(self, post: Post) -> None:
        transcript = await self._transcript(State())
        chosen = {(each.id, each.kind): each for each in post.choices}
        waiting = await pending_calls(self._store, self.id) if chosen else []
        # A choice that is refused stays in the client's history, where it must not block later messages.
        passed_over = (NotPending, UsageError, Blocked) if post.message_id else (NotPending,)
        for pending in waiting:
            for kind in _CHOICES[transcript.wait_of(pending).kind]:
                id = pending.call_id if kind in ("result", "failure") else pending.id
                if choice := chosen.get((id, kind)):
                    with suppress(*passed_over):
                        await self._take_choice(pending, choice)
                    break
        if waiting:
            await self._advance()

    async def _take_choice(self, pending: Pending, choice: Choice) -> None:
        match choice.kind:
            case "result" | "failure":  # A guardrail's refusal would only bring the same result again.
                is_error = choice.kind == "failure"
                result = str(choice.value or "") if is_error else choice.value
                await give_result(
                    self._agent, self._store, self.id, pending.id, result, is_error=is_error, by=self._by
                )
            case verdict:
                await self._settle(pending, verdict, choice.value)

    async def _transcript(self, state: State) -> Transcript:
        may_settle = partial(self._may_settle, await self._info())
        return Transcript(state, may_settle, shows_reasoning=self._shows_reasoning)

    async def _whole(self) -> Transcript:
        transcript = await self._transcript(State())
        async for page in read_events(self._store, self.id):
            for event in page:
                transcript.read(event)
        return transcript

    async def _waits(self, transcript: Transcript) -> tuple[Wait, ...]:
        known = transcript.state.pending
        waiting = await pending_calls(self._store, self.id) if known else []
        return tuple(transcript.wait_of(each) for each in waiting if each in known)


def _start_of(standing: Standing, run: str, since: str) -> int:
    """Count the events that a reader of the run can skip. One that replaces others shows their calls."""
    state = standing.state
    starts = {state.run.id: state.run.started} | {goal.id: goal.started for goal in standing.goals}
    if run not in starts or starts[run].replaces or since not in ("", run):
        return 0
    return state.position if (place := place_of(state, run)) is None else place


def _is_repeat(post: Post, known: Exchange) -> bool:
    """A request to regenerate has no id of its own, so it counts as a repeat while the reply is written."""
    if post.again == "regenerate":
        return known.status == "running"
    return known.key == run_key(known.run, post.content)


def _dropped(event: ev.Event, run: str) -> ev.Status | None:
    """Give the status of a queued run that this event keeps from starting."""
    match event:
        case ev.Received(Interrupt() as why) | ev.Heard(Interrupt() as why) if why.run == run:
            return "blocked" if why.is_blocked else "error" if why.error else "user_abort"
    return None
