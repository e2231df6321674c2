"""These routes offer each agent as a model, to clients of OpenAI's Chat Completions."""

import time
from collections.abc import AsyncIterator
from contextlib import aclosing
from typing import Annotated, Any, Literal, NamedTuple

from fastapi import APIRouter, Response
from msgspec.structs import replace
from pydantic import ConfigDict, Field

from stoic.agent.arguments import RunOptions
from stoic.agent.client_tools import declared_for_client
from stoic.agent.internals import internals
from stoic.kernel.errors import UsageError
from stoic.kernel.history_import import import_history
from stoic.kernel.keys import digest_of, run_key
from stoic.kernel.result import Result
from stoic.kernel.usage import Usage
from stoic.runtime.config import new_call_id
from stoic.runtime.follow import Piece, Progress, shortfall_of
from stoic.server.agents import Count, cut_off
from stoic.server.backend import Backend, Serving
from stoic.server.completion_tools import Place, as_tool_call, find_paused, hand_in, schema_of, tool_options
from stoic.server.middleware import refusal
from stoic.server.shapes import Body, Json, Key, Name
from stoic.server.sse import frame, keep_alives, streamed
from stoic.service.outages import give_up

router = APIRouter(tags=["chat completions"], default_response_class=Json)

_GO_ON = "Go on, with the results of those calls."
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
    tools: list[Any] | None = Field(None, description="The caller runs these, and the agent its own.")
    tool_choice: Any = Field(None, description="It is about the caller's tools.")
    parallel_tool_calls: bool | None = None
    response_format: dict[str, Any] | None = None


@router.get("/models")
async def list_models(backend: Serving) -> Json:
    return Json({"object": "list", "data": [_model(name) for name in backend.fleet.agents]})


@router.get("/models/{agent}")
async def get_model(agent: Name, backend: Serving) -> Json:
    return Json(_model(backend.fleet.agent(agent).name))


@router.post("/chat/completions")
async def complete(body: Completion, backend: Serving, key: Key = None) -> Response:
    """Start a run toward the last message, with the others as its history, or give a run its results."""
    options = _options(backend, body)
    place = await _place_of(backend, body, options, key)
    session, form = place.session, _Form(body, "output_schema" in options, place)
    head = {"id": f"chatcmpl-{session}", "created": int(time.time()), "model": body.model}
    # OpenAI's clients repeat a failed request, which would run the tools again.
    headers = {"stoic-session": session, "x-should-retry": "false"}
    if body.stream:
        return streamed(_frames(backend, form, key, head), headers)
    result = await _result(backend, place)
    if not result or result.status == "error":
        return refusal(*await _failure(backend, session, key, result), headers)
    ending, said = form.ending(result), "" if form.is_typed and result.status != "completed" else result.text
    content = "\n\n".join(filter(None, (said, ending.pop("content", ""))))
    message = {"role": "assistant", "content": content or (None if ending else ""), **ending}
    choice = {"index": 0, "message": message, "finish_reason": _finish_reason(result)}
    whole = {"object": "chat.completion", "choices": [choice], "usage": _usage(result.usage + -place.spent)}
    return Json(head | whole | _outcome(result), headers=headers)


class _Form(NamedTuple):
    """This is what a request wants of its response."""

    body: Completion
    is_typed: bool
    place: Place

    def ending(self, result: Result) -> dict[str, Any]:
        """Give the caller's calls, or else why there is no answer. A parser must not take that for one."""
        if calls := [as_tool_call(each, result.session) for each in result.pending if each.for_client]:
            return {"tool_calls": calls[:1] if self.body.parallel_tool_calls is False else calls}
        notice = shortfall_of(result) if self.is_typed else _notice(result)
        return {"refusal" if self.is_typed else "content": notice} if notice else {}


async def _place_of(backend: Backend, body: Completion, options: RunOptions, key: str | None) -> Place:
    """Set the request's work going, and say where in the store it is."""
    has_results = body.messages[-1].get("role") == "tool"
    if has_results and (paused := await find_paused(backend, body.model, body.messages)):
        others_wait, session = await hand_in(backend, body.model, paused), paused.place.session
        if paused.goes_on_with(options, declared_for_client(backend.fleet.agent(body.model))):
            await backend.advance(session)
            return paused.place
        once = run_key(digest_of([sorted(paused.results), options]), "results")
        options |= {"session": session, "pending": "keep" if others_wait else "decline"}
        return Place(*await backend.start_run(body.model, _GO_ON, options, key=once))
    history = body.messages if has_results else body.messages[:-1]
    options["history"] = history if backend.is_admin else list(map(_as_their_own, history))
    if has_results:
        options.setdefault("client_tools", [])
    if key:
        options["session"] = backend.session_for("completion", body.model, key)
    _, last = import_history(body.messages[-1:], new_call_id)
    goal = _GO_ON if has_results else last[0].content if last else ""
    return Place(*await backend.start_run(body.model, goal, options, key=run_key(key, body.messages)))


def _as_their_own(message: dict[str, Any]) -> dict[str, Any]:
    """Only an admin writes instructions. Another's system message counts as what they said."""
    return message | {"role": "user"} if message.get("role") in ("system", "developer") else message


async def _result(backend: Backend, place: Place) -> Result | None:
    if not place.since:
        return await backend.follower.result(place.session, place.after)
    has_spoken = False
    async with aclosing(backend.follower.watch(place.session, place.after, since=place.since)) as items:
        async for item in items:
            has_spoken |= isinstance(item, Piece)
            if isinstance(item, Progress):
                return item.result if has_spoken else replace(item.result, text="")
    return None


def _model(name: str) -> dict[str, Any]:
    return {"id": name, "object": "model", "created": 0, "owned_by": "stoic"}


def _options(backend: Backend, body: Completion) -> RunOptions:
    own = internals(backend.fleet.agent(body.model)).settings
    if body.messages[-1].get("role") not in ("user", "tool"):
        raise UsageError(
            "The last message must be the user's, since it is the run's goal, or a tool's result."
        )
    options: RunOptions = tool_options(body.tools, body.tool_choice) if body.tools else {}
    if body.response_format and (schema := schema_of(body.response_format)) is not None:
        options["output_schema"] = schema
    settings = body.model_dump(include={"temperature", "top_p"}, exclude_none=True)
    if most := body.max_completion_tokens or body.max_tokens:
        settings["max_tokens"] = min(most, own.get("max_tokens") or most)
    options["settings"] = settings
    return options


async def _frames(
    backend: Backend, form: _Form, key: str | None, head: dict[str, Any]
) -> AsyncIterator[bytes]:
    session, after, since, spent = form.place
    head = head | {"object": "chat.completion.chunk"}

    def chunk(delta: dict[str, Any], finish_reason: str | None = None, **more: Any) -> bytes:
        return frame(
            head | more | {"choices": [{"index": 0, "delta": delta, "finish_reason": finish_reason}]}
        )

    yield chunk({"role": "assistant", "content": ""})
    gap, quiet, result = "", keep_alives(), None
    async with aclosing(backend.follower.watch(session, after, since=since)) as items:
        async for item in items:
            if isinstance(item, Piece):
                yield chunk({"content": gap + item.text if item.is_start else item.text})
                gap = "\n\n"
            elif isinstance(item, Progress):
                result = item.result
            elif comment := next(quiet):
                yield comment
    if not result or result.status == "error":
        _, kind, message = await _failure(backend, session, key, result)
        yield frame({"error": {"type": kind, "message": message}})
        return
    for field, value in form.ending(result).items():
        if field == "tool_calls":
            value = [{"index": index, **each} for index, each in enumerate(value)]
        yield chunk({field: gap + value if field == "content" else value})
    yield chunk({}, _finish_reason(result), **_outcome(result))
    if form.body.stream_options and form.body.stream_options.include_usage:
        yield frame(head | {"choices": [], "usage": _usage(result.usage + -spent)})
    yield b"data: [DONE]\n\n"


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
    if any(each.for_client for each in result.pending):
        return "tool_calls"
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
