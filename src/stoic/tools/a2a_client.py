"""This module drives a remote agent's tasks through the A2A SDK, which loads slowly."""

import asyncio
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple, Self

import httpx
from a2a import types
from a2a.client import A2ACardResolver, A2AClientError, Client, ClientConfig, ClientFactory
from a2a.types import Part
from a2a.utils.errors import A2AError, InvalidParamsError
from google.protobuf.json_format import MessageToDict, ParseDict, ParseError
from msgspec import json

from stoic._util.certificates import system_certificates
from stoic._util.wording import shorten
from stoic.tools.tool import ToolError

_PATIENCE_SECONDS = 60
"""A peer may be out of reach for this long while it has a task, as when it restarts."""
_LONGEST_PAUSE_SECONDS = 2


class RemoteTask(NamedTuple):
    """This is a task as its agent last reported it."""

    id: str
    state: str
    answer: str = ""
    remark: str = ""
    """Its status says this, such as a question or the cause of a failure."""
    question_id: str = ""
    context: str = ""

    @property
    def needs_input(self) -> bool:
        return self.state == "input_required"


class Peer:
    """This is a client of one agent. It polls, which every server allows and which outlasts an outage."""

    _client: Client

    def __init__(self, name: str, url: str, token: str | None) -> None:
        self._name, self._url = name, url
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        # A server that cannot answer at once holds the request until its task ends.
        self._http = httpx.AsyncClient(
            headers=headers, timeout=httpx.Timeout(30, read=600), verify=system_certificates()
        )

    async def __aenter__(self) -> Self:
        try:
            with self._explained():
                card = await A2ACardResolver(self._http, self._url).get_agent_card(
                    http_kwargs={"timeout": 30}
                )
                self._keep_to_origin(card)
                config = ClientConfig(
                    streaming=False,
                    polling=True,
                    httpx_client=self._http,
                    supported_protocol_bindings=["JSONRPC", "HTTP+JSON"],
                )
                self._client = ClientFactory(config).create(card)
        except BaseException:
            await self._http.aclose()
            raise
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._http.aclose()

    async def send(self, payload: Any, message_id: str) -> RemoteTask:
        """Start a task with text or a JSON value."""
        with self._explained():
            return await self._send(types.Message(message_id=message_id), payload)

    async def reply(self, task: RemoteTask, payload: Any, message_id: str) -> tuple[RemoteTask, str]:
        """Answer a task's question. Return the task, and the reason if the agent refuses the answer."""
        with self._explained():
            try:
                message = types.Message(message_id=message_id, task_id=task.id, context_id=task.context)
                return await self._send(message, payload), ""
            except InvalidParamsError as refusal:
                return task, refusal.message

    async def get(self, id: str) -> RemoteTask:
        """Fetch a task, and try again for a while if the agent is out of reach."""
        give_up = time.monotonic() + _PATIENCE_SECONDS
        with self._explained():
            while True:
                try:
                    return _read(await self._client.get_task(types.GetTaskRequest(id=id, history_length=0)))
                except A2AClientError:
                    if time.monotonic() > give_up:
                        raise
                await asyncio.sleep(_LONGEST_PAUSE_SECONDS / 4)

    async def wait(self, task: RemoteTask) -> RemoteTask:
        """Poll until the task ends or needs input. If this is cancelled, so is the task."""
        pause = 0.05
        try:
            while task.state in ("submitted", "working"):
                await asyncio.sleep(pause := min(pause * 1.3, _LONGEST_PAUSE_SECONDS))
                task = await self.get(task.id)
        except asyncio.CancelledError:  # Nobody will read its answer.
            with suppress(A2AError, TimeoutError):
                await asyncio.wait_for(self._client.cancel_task(types.CancelTaskRequest(id=task.id)), 2)
            raise
        return task

    async def _send(self, message: types.Message, payload: Any) -> RemoteTask:
        message.role = types.Role.ROLE_USER
        ParseDict({"text" if isinstance(payload, str) else "data": payload}, message.parts.add())
        [response] = [
            each async for each in self._client.send_message(types.SendMessageRequest(message=message))
        ]
        if response.HasField("task"):
            return _read(response.task)
        return RemoteTask(response.message.message_id, "completed", _text(response.message.parts))

    def _keep_to_origin(self, card: types.AgentCard) -> None:
        """A card must not send the token, or the task, to a server that the user did not name."""
        offered = list(card.supported_interfaces)
        kept = [each for each in offered if _origin(each.url) == _origin(self._url)]
        if offered and not kept:
            raise ValueError(
                f"its card points to another server, {offered[0].url}. If you trust it, use that URL."
            )
        card.ClearField("supported_interfaces")
        card.supported_interfaces.extend(kept)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (A2AError, ParseError, ValueError, httpx.InvalidURL) as error:
            is_refused = getattr(error, "status_code", None) in (401, 403)
            cause = "it wants a token, or another one." if is_refused else shorten(str(error), 500)
            raise ToolError(f"The agent {self._name} at {self._url} cannot be used: {cause}") from None


def data_of(part: Part) -> Any:
    """Return the JSON in a part. Protobuf has only floats, so whole numbers are made integers again."""
    return _whole(MessageToDict(part.data))


def _whole(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _whole(each) for key, each in sorted(value.items())}
    if isinstance(value, list):
        return [_whole(each) for each in value]
    return int(value) if isinstance(value, float) and value.is_integer() and abs(value) <= 2**53 else value


def _origin(url: str) -> tuple[str, str, int | None]:
    parsed = httpx.URL(url)
    return parsed.scheme, parsed.host, parsed.port


def _read(task: types.Task) -> RemoteTask:
    status = task.status
    return RemoteTask(
        task.id,
        types.TaskState.Name(status.state).removeprefix("TASK_STATE_").lower(),
        "\n\n".join(_text(artifact.parts) for artifact in task.artifacts),
        _text([part for part in status.message.parts if part.text] or status.message.parts),
        status.message.message_id,
        task.context_id,
    )


def _text(parts: Iterable[types.Part]) -> str:
    """Text parts are joined as they are, since a streamed artifact has one for each chunk."""
    return "".join(part.text if part.HasField("text") else f"\n{_other(part)}\n" for part in parts).strip()


def _other(part: types.Part) -> str:
    if part.HasField("data"):
        return json.encode(data_of(part)).decode()
    if part.raw and part.media_type.startswith("text/"):
        return part.raw.decode(errors="replace")
    return f"(A file: {part.url or part.filename or part.media_type})"
