"""Speaks the chat protocols from someone's own FastAPI route, with runs that `Agent.start` would drive."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from fastapi import HTTPException, Response

from stoic.agent.agent import Agent
from stoic.agent.arguments import RunOptions
from stoic.agent.builder import RunBuilder
from stoic.agent.detached import Detached
from stoic.kernel.errors import Blocked, SessionBusy, SessionNotFound, UsageError
from stoic.kernel.inbox import Pending
from stoic.kernel.keys import run_key
from stoic.kernel.messages import Content, as_sender
from stoic.runtime.approvals import Choice as Verdict
from stoic.runtime.follow import Follower
from stoic.runtime.tenants import for_tenant
from stoic.server.chat.ag_ui import RunInput
from stoic.server.chat.ag_ui import respond as respond_to_ag_ui
from stoic.server.chat.ai_sdk import ChatRequest, respond, resume
from stoic.server.chat.thread import Thread
from stoic.server.chat.ui_stream import messages_of
from stoic.server.disclosure import BLOCKED
from stoic.server.principal import Forbidden
from stoic.server.roles import NO_EDITS
from stoic.server.shapes import Json
from stoic.storage import ScopedStore, SessionInfo
from stoic.storage.scoped import tenant_of
from stoic.tools.deps import UnfitDeps


class Chats:
    """These are one user's chats with an agent. Make one for each request, once you know who sent it.

        @app.post("/chat")
        async def chat(body: ChatRequest, user: User) -> Response:
            return await Chats(agent, sender=user.id).respond(body)

    Another's chat raises an `HTTPException` of 404, and a request that is refused one of 400, 403 or 409.
    """

    def __init__(
        self,
        agent: Agent[Any, Any],
        *,
        sender: str,
        tenant: str | None = None,
        metadata: Mapping[str, Any] | None = None,
        deps: Any = None,
    ) -> None:
        if not (isinstance(sender, str) and sender):
            raise UsageError(f"Chats needs the sender whose chats they are, not {sender!r}.")
        self._agent, self._sender = for_tenant(agent, tenant), as_sender(sender)
        self._options: RunOptions = {"sender": sender, "metadata": metadata, "deps": deps}

    async def respond(self, request: ChatRequest, *, version: int = 6) -> Response:
        """Answer a request of the Vercel AI SDK, whose major version this is."""
        with _as_http_errors():
            return await respond(self._thread(request.id), request, version)

    async def resume(self, id: str, *, version: int = 6) -> Response:
        """Stream the reply that is under way to the Vercel AI SDK, or answer 204."""
        with _as_http_errors():
            return await resume(self._thread(id), version)

    async def history(self, id: str) -> Response:
        """Answer `{"id", "messages"}`, with the Vercel AI SDK's `UIMessage`s."""
        with _as_http_errors():
            return Json({"id": id, "messages": list(messages_of(await self._thread(id).history()))})

    async def ag_ui(self, request: RunInput) -> Response:
        """Answer a request of AG-UI."""
        with _as_http_errors():
            return await respond_to_ag_ui(self._agent, self._thread(request.thread_id), request)

    def _thread(self, id: str) -> Thread:
        return _OwnThread(self._agent, id, self._sender, self._options)


class _OwnThread(Thread):
    """This thread's runs are tasks of the present process. Its user has the say of the role `user`."""

    def __init__(self, agent: Agent, id: str, sender: str, options: RunOptions) -> None:
        self._detached = Detached.of(agent)
        own = ScopedStore(agent.store, tenant_of(agent.store), sender)
        super().__init__(agent, Follower(own, self._detached.follower.live), id, by=sender)
        self._options: RunOptions = {**options, "session": self.id}

    async def _start(self, content: Content, run: str, options: RunOptions) -> None:
        if await self._agent.store.sessions(id=self.id):
            await self._info()  # It may be another sender's.
        builder = RunBuilder(self._agent, self._options | options)
        if await self._detached.start(builder, content, run_key(run, content), "queue"):
            raise Blocked("A guardrail has blocked the message.")

    async def _settle(self, pending: Pending, verdict: Verdict, value: Any) -> None:
        agent, by = self._agent, self._by
        if verdict == "answer":
            await agent.answer(self.id, pending.id, value, by=by)
        elif verdict == "deny":
            await agent.deny(self.id, pending.id, value or "", by=by)
        elif value is None:
            await agent.approve(self.id, pending.id, by=by)
        else:
            raise Forbidden(NO_EDITS)

    def _may_settle(self, info: SessionInfo, pending: Pending) -> bool:
        return pending.kind == "question" or pending.is_confirm

    async def _advance(self) -> None:
        self._detached.take_up(self._waker(), watch=True)

    async def _keep_going(self) -> None:
        self._detached.keep_going(self._waker())

    def _waker(self) -> RunBuilder:
        return RunBuilder(self._agent, {"session": self.id, "deps": self._options["deps"]})


@contextmanager
def _as_http_errors() -> Iterator[None]:
    """Answer for a request's own faults. Any other error is the app's to handle."""
    try:
        yield
    except SessionNotFound:
        raise HTTPException(404, "There is no such chat.") from None
    except Blocked:  # Its reason would tell how to get round the guardrail.
        raise HTTPException(400, BLOCKED) from None
    except SessionBusy:
        raise HTTPException(409, "This chat has too many messages that wait for their turn.") from None
    except UnfitDeps:  # It quotes what the app's own code raised.
        raise
    except UsageError as error:
        raise HTTPException(403 if isinstance(error, Forbidden) else 400, str(error)) from None
