"""Puts a waiting call to the editor's user: an approval as a permission request, and the rest as a question.

Whether a call took effect is a question too. Some editors grant every permission by themselves, and that
must not repeat a payment.
"""

from typing import Any, NamedTuple

from acp import RequestError, schema
from pydantic import ValidationError

from stoic.kernel.errors import UsageError
from stoic.kernel.inbox import Pending
from stoic.runtime.approvals import Choice
from stoic.server.acp import content
from stoic.server.acp.content import Json
from stoic.server.acp.view import Editor, SessionView
from stoic.tools.forms import answer_in, describe_form, fill_form

# A lasting choice would be a rule that stoic.toml does not have.
_OPTIONS = [
    schema.PermissionOption(option_id="allow", name="Allow", kind="allow_once"),
    schema.PermissionOption(option_id="deny", name="Deny", kind="reject_once"),
]
_TEXT = {"properties": {"answer": {"type": "string", "title": "Answer"}}, "required": ["answer"]}
_OUTCOMES = {"yes": "It took effect", "no": "It did not, so run it again", "unknown": "Leave it unknown"}
_OUTCOME = {
    "properties": {
        "happened": {
            "type": "string",
            "title": "Did it take effect?",
            "oneOf": [{"const": word, "title": meaning} for word, meaning in _OUTCOMES.items()],
        }
    },
    "required": ["happened"],
}


class Ruling(NamedTuple):
    """The user has decided this of a waiting call."""

    choice: Choice
    value: Any = None

    def for_on_suspend(self, pending: Pending) -> Any:
        """Give it in the form that `on_suspend` returns. That has none for declining a question."""
        if pending.kind == "question":
            return self.value
        if pending.kind == "outcome" and self.choice != "deny":
            return {"happened": self.choice == "answer", "result": self.value}
        return self.choice == "approve"


async def ask(editor: Editor, view: SessionView, session: str, pending: Pending) -> Ruling | None:
    """Ask in a dialog. Give None if the user dismisses it, or if the editor has no such dialog."""
    call = await view.call_for(pending)
    try:
        if pending.kind == "approval":
            return await _ask_permission(editor, session, pending, call)
        return await _ask_in_form(editor, session, pending) if editor.takes_forms else None
    except (RequestError, ValidationError) as error:
        await view.warn(f"The editor could not ask about {pending.name}: {error}")
    return None


async def _ask_permission(editor: Editor, session: str, pending: Pending, call: Json) -> Ruling | None:
    # A title is cut short, and an editor need not show `rawInput`.
    whole = content.call_content(content.text_block(_in_full(pending)))
    shown = call | {"status": "pending", "content": [whole, *call.get("content", ())]}
    answer = await editor.connection.request_permission(
        session, schema.ToolCallUpdate.model_validate(shown), _OPTIONS
    )
    chosen = getattr(answer.outcome, "option_id", None)
    return Ruling("approve") if chosen == "allow" else Ruling("deny") if chosen == "deny" else None


async def _ask_in_form(editor: Editor, session: str, pending: Pending) -> Ruling | None:
    form = _form_of(pending)
    mode = schema.ElicitationFormSessionMode(
        session_id=session,
        tool_call_id=pending.call_id,
        requested_schema=schema.ElicitationSchema.model_validate({"type": "object", **(form or _TEXT)}),
    )
    answer = await editor.connection.create_elicitation(_question(pending), mode)
    if answer.action != "accept":
        return Ruling("deny") if answer.action == "decline" else None
    fields = answer.content or {}
    return ruling_in(fields if form else str(fill_form(_TEXT, fields)["answer"]), pending)  # type: ignore[index]


def ruling_in(answer: str | Json, pending: Pending) -> Ruling:
    """Read what the user has typed or filled in. Raises `UsageError` if it does not fit the question."""
    if pending.kind == "question":
        return Ruling("answer", answer_in(answer, pending) if isinstance(answer, str) else answer)
    match str(answer if isinstance(answer, str) else answer.get("happened")).strip(" \n.!").lower():
        case "yes":
            return Ruling("answer", "The user says that it took effect. Its result is not known.")
        case "no":
            return Ruling("approve")
        case "unknown":
            return Ruling("deny")
    raise UsageError("Answer yes, no or unknown.")


def in_words(pending: Pending) -> str:
    """Write a question for the conversation, where the user's next message answers it."""
    question, form = _question(pending), _form_of(pending)
    if pending.kind == "outcome":
        how = (
            "Reply " + ", ".join(f"`{word}` ({meaning.lower()})" for word, meaning in _OUTCOMES.items()) + "."
        )
    else:
        fields = describe_form(form) if form else ""
        how = f"{'' if fields in question else fields}\n\n(Your next message answers this. /skip declines.)"
    return f"{question}\n\n{how.strip()}"


def _form_of(pending: Pending) -> Json | None:
    if pending.kind == "outcome":
        return _OUTCOME
    return None if pending.schema is None or pending.for_client else {"properties": {}, **pending.schema}


def _question(pending: Pending) -> str:
    if pending.kind == "outcome":
        return f"Did this call take effect?\n\n{_in_full(pending)}"
    return f"Give the result of this call.\n\n{_in_full(pending)}" if pending.for_client else pending.reason


def _in_full(pending: Pending) -> str:
    text = f"{pending.name}: {pending.reason}\n{content.as_json(pending.arguments)}"
    return content.fenced(content.visible(text))
