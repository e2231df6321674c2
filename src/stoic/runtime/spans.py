"""Spans by OpenTelemetry's GenAI conventions. Only `tracing.py` imports this, once there is a provider."""

import os
from collections.abc import Awaitable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from msgspec import json
from opentelemetry.trace import Span, SpanKind, StatusCode, Tracer, TracerProvider, get_tracer_provider

from stoic._util.secrets import redact
from stoic.kernel import events as ev
from stoic.kernel.errors import ProviderError, StoicError
from stoic.kernel.exchange import Reply, Request
from stoic.kernel.messages import Content, Message, encodable, text_of
from stoic.kernel.result import Result
from stoic.kernel.stream import ToolCall
from stoic.kernel.usage import Usage

if TYPE_CHECKING:
    from stoic.runtime.run import RunContext

_PROVIDERS = {"openai-responses": "openai", "gemini": "gcp.gemini", "mistral": "mistral_ai", "xai": "x_ai"}
_SETTINGS = ("temperature", "top_p", "top_k", "max_tokens", "seed", "frequency_penalty", "presence_penalty")
_FINISH_REASONS = {"end": "stop", "refusal": "content_filter"}


async def run(
    host: "RunContext", work: Awaitable[tuple[Result, StoicError | None]]
) -> tuple[Result, StoicError | None]:
    """One stretch of a run, so that each wake has a span and counts only its own tokens."""
    name, before = host.writer.info.agent, host.state.run.usage
    facts = {"gen_ai.agent.name": name, "gen_ai.conversation.id": host.session}
    with _span("invoke_agent", name, SpanKind.INTERNAL, facts | _model(host.model_name)) as span:
        result, error = await work
        _set(span, {"stoic.status": result.status} | _usage(result.usage + -before))
        if error:
            _fail(span, _kind_of(error))
        if _captures(span):
            goal, answer = Message("user", host.state.run.started.goal), Message("assistant", result.text)
            _set(span, {"gen_ai.input.messages": _json([_message(goal)])} | _output(answer, result.status))
        return result, error


async def model_call(model: str, request: Request, work: Awaitable[Reply], is_screened: bool) -> Reply:
    if model == ev.GUEST:
        return await work
    facts: dict[str, Any] = _model(model) | {
        f"gen_ai.request.{key}": value
        for key in _SETTINGS
        if isinstance(value := request.settings.get(key), int | float)
    }
    with _span("chat", _model(model)["gen_ai.request.model"], SpanKind.CLIENT, facts) as span:
        if _captures(span):
            system = _json([{"type": "text", "content": request.system}]) if request.system else None
            messages = _json([_message(each) for each in request.messages])
            _set(span, {"gen_ai.system_instructions": system, "gen_ai.input.messages": messages})
        reply = await work
        reason = "tool_call" if reply.calls else _FINISH_REASONS.get(reply.stop, reply.stop)
        _set(
            span, {"gen_ai.response.finish_reasons": [reason]} | (_usage(reply.usage) if reply.usage else {})
        )
        _set(span, {"gen_ai.response.model": _model(reply.model or model)["gen_ai.request.model"]})
        if _captures(span) and not is_screened:
            _set(span, _output(Message("assistant", reply.text or reply.refusal, tuple(reply.calls)), reason))
        return reply


async def tool_call(call: ToolCall, work: Awaitable[tuple[Content, bool]]) -> tuple[Content, bool]:
    facts = {"gen_ai.tool.name": call.name, "gen_ai.tool.call.id": call.id, "gen_ai.tool.type": "function"}
    with _span("execute_tool", call.name, SpanKind.INTERNAL, facts) as span:
        if _captures(span):
            _set(span, {"gen_ai.tool.call.arguments": _json(call.arguments)})
        content, is_error = await work
        if is_error:
            _fail(span, "tool_error")
        if _captures(span):
            _set(span, {"gen_ai.tool.call.result": text_of(content)})
        return content, is_error


@contextmanager
def _span(operation: str, subject: str, kind: SpanKind, facts: dict[str, Any]) -> Iterator[Span]:
    # An exception's message and traceback may quote content or a secret, so only its kind is kept.
    with _tracer(get_tracer_provider()).start_as_current_span(
        _safe(f"{operation} {subject}"),
        kind=kind,
        attributes=_safe({"gen_ai.operation.name": operation} | facts),
        record_exception=False,
        set_status_on_exception=False,
    ) as span:
        try:
            yield span
        except Exception as error:
            _fail(span, _kind_of(error))
            raise


@lru_cache(maxsize=1)
def _tracer(provider: TracerProvider) -> Tracer:
    return provider.get_tracer("stoic")


def _captures(span: Span) -> bool:
    asked = os.environ.get("OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT", "")
    return asked.lower() in ("true", "span_only", "span_and_event") and span.is_recording()


def _set(span: Span, facts: dict[str, Any]) -> None:
    span.set_attributes({key: _safe(value) for key, value in facts.items() if value is not None})


def _fail(span: Span, kind: str) -> None:
    span.set_attribute("error.type", kind)
    span.set_status(StatusCode.ERROR)


def _kind_of(error: Exception) -> str:
    return error.kind if isinstance(error, ProviderError) else type(error).__name__


def _model(name: str) -> dict[str, Any]:
    vendor, _, model = name.partition(":")
    return {"gen_ai.provider.name": _PROVIDERS.get(vendor, vendor), "gen_ai.request.model": model or vendor}


def _usage(usage: Usage) -> dict[str, Any]:
    return {
        "gen_ai.usage.input_tokens": usage.input_tokens,
        "gen_ai.usage.output_tokens": usage.output_tokens,
        "gen_ai.usage.cache_read.input_tokens": usage.cached_tokens or None,
        "gen_ai.usage.cache_creation.input_tokens": usage.cache_write_tokens or None,
        "gen_ai.usage.reasoning.output_tokens": usage.reasoning_tokens or None,
        "stoic.usd": usage.usd,
    }


def _output(message: Message, reason: str) -> dict[str, Any]:
    return {"gen_ai.output.messages": _json([_message(message) | {"finish_reason": reason}])}


def _message(message: Message) -> dict[str, Any]:
    if message.role == "tool":
        result = {"type": "tool_call_response", "id": message.call_id, "response": message.text}
        return {"role": "tool", "parts": [result]}
    text = [{"type": "text", "content": message.text}] if message.text else []
    calls = [
        {"type": "tool_call", "id": call.id, "name": call.name, "arguments": call.arguments}
        for call in message.calls
    ]
    return {"role": message.role, "parts": [*text, *calls]}


def _json(value: Any) -> str:
    return json.encode(_safe(value)).decode()  # First, since JSON's escapes would hide a secret.


def _safe(value: Any) -> Any:
    if isinstance(value, dict):
        return {_safe(key): _safe(each) for key, each in value.items()}
    if isinstance(value, list):
        return [_safe(each) for each in value]
    return encodable(redact(value)) if isinstance(value, str) else value
