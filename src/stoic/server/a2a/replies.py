"""A message to a task that waits, as a decision on one of its calls."""

import re
from typing import Any

import msgspec
from a2a.types import Message

from stoic.agent.agent import Agent
from stoic.kernel import events as ev
from stoic.kernel.errors import UsageError
from stoic.kernel.inbox import Decision, Pending
from stoic.kernel.messages import is_blank, text_of
from stoic.runtime.approvals import Choice, settle
from stoic.server.a2a.tasks import HOW_TO_DECIDE, content_of
from stoic.tools.a2a_client import data_of


class _Reply(msgspec.Struct, forbid_unknown_fields=True):
    call: str
    decision: Choice
    value: Any = None
    """The edited arguments, the reason for a denial, or the answer."""


async def is_repeat(agent: Agent, session: str, message: Message) -> bool:
    """A reply that is sent twice must not settle the next call too."""
    letters = map(ev.decode_message, await agent.store.inbox(session))
    return any(isinstance(each, Decision) and each.by == _author(message) for each in letters)


async def take_reply(agent: Agent, session: str, message: Message, first: Pending) -> None:
    """`first` is the call that the task's status asks about."""
    reply = _named(message) or _about(first, message)
    if reply.decision == "answer":
        return await agent.answer(session, reply.call, reply.value, by=_author(message))
    return await settle(agent.store, session, reply.call, reply.decision, reply.value, _author(message))


def _author(message: Message) -> str:
    return f"A2A message {message.message_id}"


def _named(message: Message) -> _Reply | None:
    given = [data_of(part) for part in message.parts if part.HasField("data")]
    try:
        replies = [
            msgspec.convert(each, _Reply) for each in given if isinstance(each, dict) and "call" in each
        ]
    except msgspec.ValidationError as error:
        raise UsageError(f"A decision has 'call', 'decision' and perhaps 'value'. {error}") from None
    if len(replies) > 1:
        raise UsageError("A message holds one decision. Send each by itself.")
    return replies[0] if replies else None


def _about(call: Pending, message: Message) -> _Reply:
    if is_blank(text := text_of(content_of(message.parts))):
        raise UsageError("The reply is empty.")
    if call.kind == "question":
        return _Reply(call.id, "answer", text)
    if text.strip().lower() == "approve":
        return _Reply(call.id, "approve")
    if denial := re.fullmatch(r"deny\b[\s:,.]*(.*)", text.strip(), re.IGNORECASE | re.DOTALL):
        return _Reply(call.id, "deny", denial[1] or None)
    raise UsageError(f"{call.name} still waits for approval. {HOW_TO_DECIDE}")
