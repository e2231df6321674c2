"""These routes offer each agent as a model, to clients of OpenAI's Chat Completions."""

import time
from collections.abc import AsyncIterator
from contextlib import aclosing
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Response
from fastapi.responses import StreamingResponse
from msgspec import json
from pydantic import ConfigDict, Field

from stoic.agent.builder import RunOptions
from stoic.agent.internals import internals
from stoic.kernel.errors import UsageError
from stoic.kernel.history_import import import_history
from stoic.kernel.keys import digest_of, run_key
from stoic.kernel.result import Result
from stoic.kernel.usage import Usage
from stoic.runtime.config import new_call_id
from stoic.runtime.follow import Piece, Progress, shortfall_of
from stoic.server.agents import Count, Key, cut_off
from stoic.server.backend import Backend, Serving
from stoic.server.middleware import refusal
from stoic.server.sessions import QUIET_POLLS, STILL_HERE
from stoic.server.shapes import Body, Json, Name
from stoic.service.outages import give_up

router = APIRouter(tags=["chat completions"], default_response_class=Json)

_FINISH_REASONS = dict.fromkeys(("blocked", "refused"), "content_filter") | dict.fromkeys(
    ("max_turns", "token_budget", "cost_budget", "timeout", "truncated"), "length"
)


class Tolerant(Body):
    """Front ends send many fields that mean nothing to an agent."""

    model_config = ConfigDict(extra="ignore")


class StreamOptions(Tolerant):
    include_usage: bool | None = None


class Completion(Tolerant):
    model: Name = Field(description="An agent's name.")
    messages: list[dict[str, Any]] = Field(min_length=1, fail_fast=True)
    stream: bool | None = None
    stream_options: StreamOptions | None = None
    temperature: Annotated[float, Field(ge=0, le=2)] | None = None
    top_p: Annotated[float, Field(ge=0, le=1)] | None = None
    max_tokens: Count | None = None
    max_completion_tokens: Count | None = None
    n: Literal[1] | None = None
    tools: list[Any] | None = Field(None, description="Refused: an agent has its own.")
    response_format: dict[str, Any] | None = Field(None, description="Only text.")


@router.get("/models")
async def list_models(backend: Serving) -> Json:
    return Json({"object": "list", "data": [_model(name) for name in backend.fleet.agents]})


@router.get("/models/{agent}")
async def get_model(agent: Name, backend: Serving) -> Json:
    return Json(_model(backend.fleet.agent(agent).name))


@router.post("/chat/completions")
async def complete(body: Completion, backend: Serving, key: Key = None) -> Response:
    """Start a run in a new session, with the last message as its goal and the others as its history."""
    options = _options(backend, body)
    if key:
        options["session"] = digest_of(["completion", body.model, key])
    _, goal = import_history(body.messages[-1:], new_call_id)
    session, after = await backend.supervisor.start_run(
        body.model, goal[0].content if goal else "", options, key=run_key(key, body.messages)
    )
    head = {"id": f"chatcmpl-{session}", "created": int(time.time()), "model": body.model}
    # OpenAI's clients repeat a failed request, which would run the tools again.
    headers = {"stoic-session": session, "x-should-retry": "false"}
    if body.stream:
        frames = _frames(backend, session, after, key, head, body.stream_options or StreamOptions())
        return StreamingResponse(frames, 200, headers | {"x-accel-buffering": "no"}, "text/event-stream")
    result = await backend.follower.result(session, after)
    if not result or result.status == "error":
        return refusal(*await _failure(backend, session, key, result), headers)
    message = {"role": "assistant", "content": "\n\n".join(filter(None, (result.text, _notice(result))))}
    choice = {"index": 0, "message": message, "finish_reason": _finish_reason(result)}
    whole = {"object": "chat.completion", "choices": [choice], "usage": _usage(result.usage)}
    return Json(head | whole | _outcome(result), headers=headers)


def _model(name: str) -> dict[str, Any]:
    return {"id": name, "object": "model", "created": 0, "owned_by": "stoic"}


def _options(backend: Backend, body: Completion) -> RunOptions:
    own = internals(backend.fleet.agent(body.model)).settings
    if body.tools:
        raise UsageError("An agent runs its own tools, and cannot call a client's. Leave out 'tools'.")
    if body.response_format and body.response_format.get("type") != "text":
        raise UsageError("The form of an answer is the agent's own `output`. Leave out 'response_format'.")
    if body.messages[-1].get("role") != "user":
        raise UsageError("The last message must be the user's, since it is the run's goal.")
    settings = body.model_dump(include={"temperature", "top_p"}, exclude_none=True)
    if most := body.max_completion_tokens or body.max_tokens:
        settings["max_tokens"] = min(most, own.get("max_tokens") or most)
    return {"history": body.messages[:-1], "settings": settings}


async def _frames(
    backend: Backend, session: str, after: int, key: str | None, head: dict[str, Any], options: StreamOptions
) -> AsyncIterator[bytes]:
    head = head | {"object": "chat.completion.chunk"}

    def chunk(delta: dict[str, str], finish_reason: str | None = None, **more: Any) -> bytes:
        return _frame(
            head | more | {"choices": [{"index": 0, "delta": delta, "finish_reason": finish_reason}]}
        )

    yield chunk({"role": "assistant", "content": ""})
    gap, quiet, result = "", 0, None
    async with aclosing(backend.follower.watch(session, after)) as items:
        async for item in items:
            if isinstance(item, Piece):
                yield chunk({"content": gap + item.text if item.is_start else item.text})
                gap = "\n\n"
            elif isinstance(item, Progress):
                result = item.result
            elif (quiet := quiet + 1) % QUIET_POLLS == 0:
                yield STILL_HERE
    if not result or result.status == "error":
        _, kind, message = await _failure(backend, session, key, result)
        yield _frame({"error": {"type": kind, "message": message}})
        return
    if notice := _notice(result):
        yield chunk({"content": gap + notice})
    yield chunk({}, _finish_reason(result), **_outcome(result))
    if options.include_usage:
        yield _frame(head | {"choices": [], "usage": _usage(result.usage)})
    yield b"data: [DONE]\n\n"


def _frame(data: dict[str, Any]) -> bytes:
    return b"data: %b\n\n" % json.encode(data)


async def _failure(
    backend: Backend, session: str, key: str | None, result: Result | None
) -> tuple[int, str, str]:
    """A client with no key can only ask anew. If this run went on as well, the tools would run twice."""
    if not result:
        return cut_off(session)
    goes_on = result.wake_at and (key or not await give_up(backend.store, session))
    return 502, "agent_failed", shortfall_of(result) if goes_on else result.error


def _notice(result: Result) -> str:
    """A front end shows only the content, so that must say why there is no answer."""
    return "" if result.text and result.status in ("truncated", "refused") else shortfall_of(result)


def _finish_reason(result: Result) -> str:
    return _FINISH_REASONS.get(result.status, "stop")


def _outcome(result: Result) -> dict[str, Any]:
    return {"stoic": {"session": result.session, "status": result.status, "pending": result.pending}}


def _usage(usage: Usage) -> dict[str, Any]:
    return {
        "prompt_tokens": usage.input_tokens,
        "completion_tokens": usage.output_tokens,
        "total_tokens": usage.total_tokens,
        "prompt_tokens_details": {"cached_tokens": usage.cached_tokens},
        "completion_tokens_details": {"reasoning_tokens": usage.reasoning_tokens},
    }
