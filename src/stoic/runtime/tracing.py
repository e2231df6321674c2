"""The hooks for OpenTelemetry. Until a program sets a tracer provider, each gives its work back untouched."""

import sys
from collections.abc import Awaitable
from typing import TYPE_CHECKING, Any

from stoic.kernel.errors import StoicError
from stoic.kernel.exchange import Reply, Request
from stoic.kernel.messages import Content
from stoic.kernel.result import Result
from stoic.kernel.stream import ToolCall

if TYPE_CHECKING:
    from stoic.runtime.run import RunContext


def is_on() -> bool:
    # Whoever has set a provider has imported this. Another thread may be halfway through doing so.
    trace: Any = sys.modules.get("opentelemetry.trace")
    if not hasattr(trace, "get_tracer_provider"):
        return False
    return not isinstance(trace.get_tracer_provider(), (trace.ProxyTracerProvider, trace.NoOpTracerProvider))


def of_run(
    host: "RunContext", work: Awaitable[tuple[Result, StoicError | None]]
) -> Awaitable[tuple[Result, StoicError | None]]:
    return _spans().run(host, work) if is_on() else work


def of_model(
    model: str, request: Request, work: Awaitable[Reply], *, is_screened: bool = False
) -> Awaitable[Reply]:
    """A reply that guardrails have yet to see is never captured."""
    return _spans().model_call(model, request, work, is_screened) if is_on() else work


def of_tool(call: ToolCall, work: Awaitable[tuple[Content, bool]]) -> Awaitable[tuple[Content, bool]]:
    return _spans().tool_call(call, work) if is_on() else work


def _spans() -> Any:
    from stoic.runtime import spans

    return spans
