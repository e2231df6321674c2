"""Serves the Vercel AI SDK's `useChat`, versions 6 and 7: as the server's routes, or in someone's own."""

from collections.abc import AsyncGenerator, Iterator
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, ConfigDict, Field

from stoic.kernel.errors import UsageError
from stoic.kernel.messages import Content, File, as_content
from stoic.server.backend import Serving
from stoic.server.chat.hosts import ServedThread
from stoic.server.chat.items import REPLY, Item
from stoic.server.chat.thread import Choice, Post, Thread, attachment
from stoic.server.chat.ui_stream import QUESTION, Encoder, messages_of
from stoic.server.shapes import Json, Name
from stoic.server.sse import STREAMS, encoded_stream

router = APIRouter(tags=["chat"], default_response_class=Json)

Version = Annotated[int, Query(ge=6, description="The client's major version. From 7 it can drop a part.")]


class UIMessage(BaseModel):
    id: str = ""
    role: str
    parts: list[dict[str, Any]] = Field(default_factory=list, fail_fast=True)
    metadata: Any = None

    @property
    def position(self) -> int:
        """Give how much of the log the client had been shown when it last wrote this message."""
        found = self.metadata.get("position") if isinstance(self.metadata, dict) else None
        return found if isinstance(found, int) else 0


class ChatRequest(BaseModel):
    """`useChat` sends this. An app may add fields of its own."""

    model_config = ConfigDict(allow_inf_nan=False)

    id: Name
    messages: list[UIMessage] = Field(min_length=1, fail_fast=True)
    trigger: Literal["submit-message", "regenerate-message"] = "submit-message"
    message_id: str | None = Field(None, alias="messageId")
    tools: dict[str, dict[str, Any]] = Field(
        default_factory=dict,
        description="The browser runs these. Each has a description, and an inputSchema or parameters.",
    )


def _post(request: ChatRequest) -> Post:
    """Give what is believed of the request."""
    replies = (each for each in request.messages if each.role == "assistant")
    choices = [choice for reply in replies for part in reply.parts for choice in _choices(part)]
    if (last := request.messages[-1]).role == "assistant":
        return Post(choices)
    if last.role != "user" or not last.id:
        raise UsageError("The last message must be the assistant's, or the user's with an id.")
    is_edit = request.message_id == last.id
    return Post(
        choices,
        last.id,
        _content(last),
        again="regenerate" if request.trigger == "regenerate-message" else "edit" if is_edit else None,
        tools=[_tool(name, described) for name, described in request.tools.items()],
    )


def _tool(name: str, described: dict[str, Any]) -> dict[str, Any]:
    """The SDK's word for a tool's parameters is `inputSchema`."""
    schema = {"parameters": described["inputSchema"]} if "inputSchema" in described else {}
    return {**schema, **described, "name": name}


def _choices(part: dict[str, Any]) -> Iterator[Choice]:
    match part:
        case {"state": "approval-responded", "approval": {"id": str(id), "approved": True}}:
            yield Choice(id, "approve")
        case {"state": "approval-responded", "approval": {"id": str(id), "approved": False, **rest}}:
            yield Choice(id, "deny", str(rest.get("reason") or "") or None)
        case {"state": "output-available", "toolCallId": str(id)}:
            kind: Literal["answer", "result"] = "answer" if id.startswith(QUESTION) else "result"
            yield Choice(id.removeprefix(QUESTION), kind, part.get("output"))
        case {"state": "output-error", "toolCallId": str(id)}:
            why: Literal["deny", "failure"] = "deny" if id.startswith(QUESTION) else "failure"
            yield Choice(id.removeprefix(QUESTION), why, str(part.get("errorText") or "") or None)


def _content(message: UIMessage) -> Content:
    parts: list[str | File] = []
    for part in message.parts:
        match part:
            case {"type": "text", "text": str(text)}:
                parts.append(text)
            case {"type": "file", "url": str(url)}:
                parts.append(attachment(url, str(part.get("mediaType")), str(part.get("filename") or "")))
            case {"type": str(kind)} if kind.startswith("data-"):
                pass  # It is for the page, and the SDK shows no model such a part either.
            case _:
                raise UsageError(f"A user's message has parts of text and files, not {part!r:.80}.")
    return as_content(parts)


async def respond(thread: Thread, request: ChatRequest, version: int) -> Response:
    """Act on the request, and stream a new reply or the rest of the one that the client continues."""
    post = _post(request)
    if post.message_id:
        return whole_reply(thread, await thread.take(post), version)
    replies = [each for each in request.messages if each.role == "assistant"]
    continued = next((each for each in replies if each.id == request.message_id), replies[-1])
    after = max(each.position for each in replies) or await thread.position()
    items = thread.follow(await thread.take(post), since=continued.id.removesuffix(REPLY), after=after)
    return _stream({"type": "start"}, items, Encoder(version, continued.parts))


async def resume(thread: Thread, version: int) -> Response:
    """Stream the reply that is under way from its start. With none, or no such thread, answer 204."""
    run = await thread.under_way()
    return whole_reply(thread, run, version) if run else Response(status_code=204)


def whole_reply(thread: Thread, run: str, version: int) -> Response:
    """Stream the run's reply from its start."""
    start = {"type": "start", "messageId": run + REPLY, "messageMetadata": {"status": "running"}}
    return _stream(start, thread.follow(run), Encoder(version))


def _stream(start: dict[str, Any], items: AsyncGenerator[Item | None, None], encoder: Encoder) -> Response:
    headers = {"x-vercel-ai-ui-message-stream": "v1"}
    return encoded_stream([start], items, encoder.encode, headers=headers, last=b"data: [DONE]\n\n")


@router.post("/agents/{agent}/chat", response_class=Response, responses=STREAMS)
async def chat(agent: Name, body: ChatRequest, backend: Serving, version: Version = 6) -> Response:
    """Answer the Vercel AI SDK's `useChat`. The chat's id is that of its session."""
    return await respond(ServedThread(backend, agent, body.id), body, version)


@router.get(
    "/agents/{agent}/chat/{session}/stream",
    response_class=Response,
    responses=STREAMS | {204: {"description": "No reply is under way."}},
)
async def resume_chat(agent: Name, session: Name, backend: Serving, version: Version = 6) -> Response:
    """Stream the reply that is under way, from its start."""
    return await resume(ServedThread(backend, agent, session), version)


@router.get("/agents/{agent}/chat/{session}")
async def get_chat(agent: Name, session: Name, backend: Serving) -> Json:
    """Give `{"id", "messages"}`, with the chat's `UIMessage`s as the log has them."""
    messages = messages_of(await ServedThread(backend, agent, session).history())
    return Json({"id": session, "messages": list(messages)})
