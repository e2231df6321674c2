"""Spans by OpenTelemetry's GenAI conventions.

Each of `of_run`, `of_model` and `of_tool` wraps some work in a span. Until a program sets a tracer provider,
they give the work back untouched, and nothing of OpenTelemetry is imported.
"""

import os
import sys
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, nullcontext
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from msgspec import json

from stoic._util.secrets import redact
from stoic.kernel import events as ev
from stoic.kernel.errors import StoicError
from stoic.kernel.exchange import Reply, Request
from stoic.kernel.messages import Content, Message, encodable, text_of
from stoic.kernel.result import Result
from stoic.kernel.stream import ToolCall
from stoic.kernel.usage import Usage
from stoic.runtime.log import Writer
from stoic.runtime.metrics import RunWork, error_type

if TYPE_CHECKING:
    from opentelemetry.trace import Span

_PROVIDERS = {"openai-responses": "openai", "gemini": "gcp.gemini", "mistral": "mistral_ai", "xai": "x_ai"}
_SETTINGS = ("temperature", "top_p", "top_k", "max_tokens", "seed", "frequency_penalty", "presence_penalty")
_FINISH_REASONS = {"end": "stop", "refusal": "content_filter"}

ToolWork = Awaitable[tuple[Content, bool]]


def of_run(writer: Writer, agent: str, model: str, work: RunWork) -> RunWork:
    """Trace one stretch of a run, so that each wake has a span and counts only its own tokens."""
    return _run_span(writer, agent, model, work) if is_on() else work


async def of_agent(agent: str, model: str, session: str, work: Awaitable[None]) -> None:
    """Trace the part of a run that an agent has been handed. The run's own span counts its tokens."""
    facts = {"gen_ai.agent.name": agent, "gen_ai.conversation.id": session} | _model(model)
    with _span("invoke_agent", agent, facts) if is_on() else nullcontext():
        await work


def of_model(model: str, request: Request, work: Awaitable[Reply], *, is_screened: bool) -> Awaitable[Reply]:
    """Trace a model call. A reply that guardrails have yet to see is never captured."""
    is_traced = is_on() and model not in ev.PROGRAMS
    return _model_span(model, request, work, is_screened) if is_traced else work


def of_tool(call: ToolCall, work: ToolWork) -> ToolWork:
    """Trace a tool call that has passed the gate."""
    return _tool_span(call, work) if is_on() else work


@contextmanager
def of_reconciling(call: ToolCall) -> Iterator[Callable[[ev.Outcome], None]]:
    """Trace the question of whether a call took effect. The block reports the answer to what this gives."""
    if not is_on():
        yield lambda outcome: None
        return
    facts = {"gen_ai.tool.name": call.name, "gen_ai.tool.call.id": call.id}
    with _span("reconcile_tool", call.name, facts) as span:
        yield lambda outcome: _set(span, {"stoic.outcome": outcome})


def _api() -> Any:
    """Give OpenTelemetry's tracing module, which whoever has set a provider has imported, or None."""
    return sys.modules.get("opentelemetry.trace")


def is_on() -> bool:
    """Say whether the program has set a tracer provider."""
    if not hasattr(api := _api(), "get_tracer_provider"):  # Another thread may be halfway through its import.
        return False
    return not isinstance(api.get_tracer_provider(), (api.ProxyTracerProvider, api.NoOpTracerProvider))


async def _run_span(writer: Writer, name: str, model: str, work: RunWork) -> tuple[Result, StoicError | None]:
    before = writer.state.run.usage
    if writer.state.run.journal:
        operation, facts = "invoke_workflow", {"gen_ai.workflow.name": name}
    else:
        operation, facts = "invoke_agent", {"gen_ai.agent.name": name} | _model(model)
    with _span(operation, name, facts | {"gen_ai.conversation.id": writer.info.id}) as span:
        result, error = await work
        _set(span, {"stoic.status": result.status} | _usage(result.usage + -before))
        if error:
            _fail(span, error_type(error))
        if _captures(span):
            goal, answer = Message("user", writer.state.run.started.goal), Message("assistant", result.text)
            _set(span, {"gen_ai.input.messages": _json([_message(goal)])} | _output(answer, result.status))
        return result, error


async def _model_span(model: str, request: Request, work: Awaitable[Reply], is_screened: bool) -> Reply:
    facts: dict[str, Any] = _model(model) | {
        f"gen_ai.request.{key}": value
        for key in _SETTINGS
        if isinstance(value := request.settings.get(key), int | float)
    }
    with _span("chat", _model(model)["gen_ai.request.model"], facts) as span:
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


async def _tool_span(call: ToolCall, work: ToolWork) -> tuple[Content, bool]:
    facts = {"gen_ai.tool.name": call.name, "gen_ai.tool.call.id": call.id, "gen_ai.tool.type": "function"}
    with _span("execute_tool", call.name, facts) as span:
        if _captures(span):
            _set(span, {"gen_ai.tool.call.arguments": _json(call.arguments)})
        content, is_error = await work
        if is_error:
            _fail(span, "tool_error")
        if _captures(span):
            _set(span, {"gen_ai.tool.call.result": text_of(content)})
        return content, is_error


@contextmanager
def _span(operation: str, subject: str, facts: dict[str, Any]) -> Iterator["Span"]:
    # An exception's message and traceback may quote content or a secret, so only its kind is kept.
    with _tracer(_api().get_tracer_provider()).start_as_current_span(
        _safe(f"{operation} {subject}"),
        kind=_api().SpanKind["CLIENT" if operation == "chat" else "INTERNAL"],
        attributes=_safe({"gen_ai.operation.name": operation} | facts),
        record_exception=False,
        set_status_on_exception=False,
    ) as span:
        try:
            yield span
        except Exception as error:
            _fail(span, error_type(error))
            raise


@lru_cache(maxsize=1)
def _tracer(provider: Any) -> Any:
    return provider.get_tracer("stoic")


def _captures(span: "Span") -> bool:
    asked = os.environ.get("OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT", "")
    return asked.lower() in ("true", "span_only", "span_and_event") and span.is_recording()


def _set(span: "Span", facts: dict[str, Any]) -> None:
    span.set_attributes({key: _safe(value) for key, value in facts.items() if value is not None})


def _fail(span: "Span", kind: str) -> None:
    span.set_attribute("error.type", kind)
    span.set_status(_api().StatusCode.ERROR)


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
    return json.encode(_safe(value)).decode()


def _safe(value: Any) -> Any:
    if isinstance(value, dict):
        return {_safe(key): _safe(each) for key, each in value.items()}
    if isinstance(value, list):
        return [_safe(each) for each in value]
    return encodable(redact(value)) if isinstance(value, str) else value
