"""The hooks around a model's turn.

    request ─▶ before_model ─▶ log Amended ─▶ model ─▶ after_model ─▶ output guardrails ─▶ log Replied
                    └────────── a Reply of its own ─────────┘

Each hook gets a copy, which it may change in place or replace. What it gives is checked before anything uses
it. `Blocked` passes through, and any other failure becomes an error that ends the run.
"""

import inspect
from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import dataclass
from typing import Any, TypeVar

import msgspec
from msgspec.structs import replace

from stoic._util.aio import resolved
from stoic._util.secrets import protect_settings, redact_all
from stoic._util.wording import describe, unknown
from stoic.kernel import events as ev
from stoic.kernel.amendments import event_for, malformation
from stoic.kernel.errors import Blocked, PartFailed, UsageError
from stoic.kernel.exchange import Reply, Request
from stoic.kernel.messages import encodable
from stoic.kernel.raw_tools import without_hosted
from stoic.kernel.usage import Usage
from stoic.runtime.log import Writer
from stoic.runtime.redaction import withheld
from stoic.tools import ToolContext

T = TypeVar("T")


class Hook:
    """This is one hook's method. It is given a context only if it has a parameter called `ctx`."""

    def __init__(self, method: Callable[..., Any], name: str, *parameters: str) -> None:
        self._method, self._name = method, name
        signature = inspect.signature(method)
        self._takes_context = "ctx" in signature.parameters
        try:
            signature.bind(*parameters, **({"ctx": None} if self._takes_context else {}))
        except TypeError:
            raise UsageError(f"{name} must take ({', '.join(parameters)}), and may take ctx last.") from None

    async def call(self, check: Callable[[Any], T], ctx: ToolContext, *shown: Any) -> T:
        """Give what the hook returned, once checked. If that is None, give the last thing it was shown."""
        try:
            outcome = await resolved(self._method(*shown, **({"ctx": ctx} if self._takes_context else {})))
            return check(shown[-1] if outcome is None else outcome)
        except Blocked as blocked:
            raise Blocked(str(blocked) or "A hook blocked it.") from None
        except Exception as error:
            raise PartFailed(f"The hook {self._name} failed: {describe(error)}") from error


@dataclass(frozen=True)
class ModelHooks:
    """These are an agent's `before_model` and `after_model` hooks, in order."""

    before: Sequence[Hook] = ()
    after: Sequence[Hook] = ()

    @classmethod
    def of(cls, methods: dict[str, list[Any]]) -> "ModelHooks":
        """Take the hooks' methods by name, or raise `UsageError` for one that could not be called."""
        return cls(
            [Hook(each, "before_model", "request") for each in methods["before_model"]],
            [Hook(each, "after_model", "request", "reply") for each in methods["after_model"]],
        )

    async def on_request(self, own: Request, ctx: ToolContext) -> Request | Reply:
        """Give the request as the hooks leave it, or the reply that one gave in the model's place."""
        request = own
        for hook in self.before:
            outcome = await hook.call(lambda given: _checked_request(given, own), ctx, _copy_of(request))
            if isinstance(outcome, Reply):
                return replace(outcome, usage=Usage(), native=None, model="")
            request = outcome
        return request

    async def on_summary(self, own: Request, ctx: ToolContext) -> Request:
        """Give a request for a summary as the hooks leave it, or raise `StoicError` if it may not be sent.

        It quotes the history, so what a hook keeps from the model must be kept out of it too. The gate does
        not see it, so it loses any hosted tools.
        """
        if isinstance(request := await self.on_request(own, ctx), Reply):
            raise Blocked("A hook answered in the model's place.")
        request = replace(request, settings=without_hosted(request.settings))
        if not self.before:
            return request
        return replace(request, system=redact_all(request.system), messages=redact_all(request.messages))

    async def on_reply(self, request: Request, own: Reply, ctx: ToolContext) -> Reply:
        """Give the reply as the hooks leave it. Its cost and its hosted calls are not theirs to change."""
        reply = own
        for hook in self.after:
            shown = deepcopy(replace(reply, calls=list(reply.calls), native=None))
            reply = await hook.call(_checked_reply, ctx, _copy_of(request), shown)
        # The provider's own form of the reply would be sent back in place of the changed one.
        is_same = (reply.text, list(reply.calls), reply.thinking) == (own.text, list(own.calls), own.thinking)
        native = own.native if is_same else None
        return replace(reply, usage=own.usage, model=own.model, native=native, hosted=own.hosted)


def log_change(writer: Writer, own: Request, changed: Request) -> Request:
    """Log how the hooks changed the run's own request, and give the request as the log has it."""
    state = writer.state
    event = event_for(own, changed, state.amendment, withheld(changed.settings))
    if state.amendment or event != ev.Amended():
        writer.record(event)
    logged = replace(changed, system=own.system, messages=state.messages, tools=own.tools)
    return state.amendment.applied_to(logged) if state.amendment else logged


def _copy_of(request: Request) -> Request:
    messages = [
        replace(each, calls=deepcopy(each.calls)) if each.calls else each for each in request.messages
    ]
    tools, settings = deepcopy((list(request.tools), dict(request.settings)))
    return replace(request, messages=messages, tools=tools, settings=settings, memo={})


def _as_stored(value: T) -> T:
    """Copy the value through JSON, which checks the type of each of its fields."""
    return msgspec.json.decode(ev.encode(value), type=type(value))


def _checked_request(given: Any, own: Request) -> Request | Reply:
    if isinstance(given, Reply):
        return _checked_reply(given)
    if not isinstance(given, Request):
        raise TypeError(f"it gives None, a Request or a Reply, or raises Blocked, but gave {given!r:.80}")
    request = _as_stored(replace(given, memo={}))
    if fault := malformation(request.messages):
        raise ValueError(fault)
    hosted = {each.name: each.hosted for each in own.tools}
    names = list(hosted)
    for each in request.tools:
        if each.name not in names:
            raise ValueError(f"it cannot add a tool, or list one twice. {unknown('tool', each.name, names)}")
        if each.hosted != hosted[each.name]:
            raise ValueError(f"it cannot change whether, or with which options, {each.name} is hosted")
        names.remove(each.name)
    protect_settings(settings := dict(request.settings))
    return replace(
        own,
        system=request.system,
        messages=request.messages,
        tools=request.tools,
        tool_choice=request.tool_choice if request.tools else "auto",
        settings=settings,
    )


def _checked_reply(given: Any) -> Reply:
    if not isinstance(given, Reply):
        raise TypeError(f"it gives None or a Reply, or raises Blocked, but gave {given!r:.80}")
    return _as_stored(replace(given, text=encodable(given.text), thinking=encodable(given.thinking)))
