"""Checks on the text that enters and leaves a run."""

import asyncio
from collections.abc import Iterable
from difflib import SequenceMatcher
from functools import partial
from inspect import getattr_static
from typing import Any

from stoic._util.aio import resolved
from stoic._util.wording import describe
from stoic.governance.names import is_near, warn
from stoic.kernel.documents import Unreadable, enclosed, text_in
from stoic.kernel.errors import Blocked, StoicError, UsageError
from stoic.kernel.messages import Content, Document, File, as_content, encodable, parts_of


class Guardrails:
    """Passes text through an agent's guardrails in turn. Each method gives the result or raises `Blocked`."""

    def __init__(self, guards: Iterable[Any] = ()) -> None:
        found = methods_of("guardrail", guards, "check_input", "check_output")
        self._on_input, self._on_output = found["check_input"], found["check_output"]
        self.hold_output = bool(self._on_output)
        """If there is an output check, a reply must not be streamed before it has passed."""

    def checks_input_as(self, other: "Guardrails") -> bool:
        """Say whether input that has passed the other's checks has passed all of these."""
        return all(check in other._on_input for check in self._on_input)

    async def check_input(self, text: str) -> str:
        return await _pass(text, self._on_input)

    async def check_output(self, text: str) -> str:
        return await _pass(text, self._on_output)

    async def check_answer(self, value: Any) -> Any:
        """Check each text in a model's typed answer as output."""
        return await _pass_each(value, self._on_output)

    async def check_value(self, value: Any) -> Any:
        """Check each text in a JSON value as input."""
        return await _pass_each(value, self._on_input)

    async def check_content(self, content: Content) -> Content:
        if not self._on_input:
            return content
        return as_content([await self._check_part(part) for part in parts_of(content)])

    async def _check_part(self, part: str | File) -> str | File:
        """Check a document's text too. If that changes it, the new text takes the document's place."""
        if not isinstance(part, Document):
            return await self.check_input(part) if isinstance(part, str) else part
        try:
            text = await asyncio.to_thread(text_in, part)
        except Unreadable:  # Like a picture, it has no text to check.
            return part
        checked = await self.check_input(text)
        return part if checked == text else checked.strip() and enclosed(part, checked)


def methods_of(kind: str, objects: Iterable[Any], *names: str) -> dict[str, list[Any]]:
    """Collect the objects' methods by name. An object that has none of them is a mistake."""
    if not isinstance(objects, list | tuple):
        raise UsageError(f"{kind}s= takes a list.")
    for each in objects:
        if isinstance(each, type) or not any(hasattr(each, name) for name in names):
            raise UsageError(f"A {kind} is an object with any of {', '.join(names)}, not {each!r}.")
        _warn_of_misspelt_methods(kind, each, names)
    return {name: [getattr(each, name) for each in objects if hasattr(each, name)] for name in names}


def _warn_of_misspelt_methods(kind: str, given: Any, names: tuple[str, ...]) -> None:
    lacking = [name for name in names if not hasattr(given, name)]
    for method in (each for each in dir(given) if not each.startswith("_") and each not in names):
        found = getattr_static(given, method, None)  # A property is not run.
        if not (callable(found) or isinstance(found, classmethod)):
            continue
        slips = [name for name in lacking if method.startswith(name) or _is_slip(method, name)]
        family = [
            name
            for name in lacking
            if name.endswith("_tool") and method.startswith(name.removesuffix("tool"))
        ]
        never = f"The {kind}'s method {type(given).__name__}.{method} is never called."
        if kind == "hook" and method in ("before_model", "after_model"):
            warn(f"{never} Only an agent's own hooks see its model.")
        elif slips or family:
            warn(f"{never} Did you mean {max(slips or family, key=partial(_likeness, method))!r}?")


def _is_slip(method: str, name: str) -> bool:
    return is_near(method, name) and not name.endswith(f"_{method}")  # `stop` is a usual name.


def _likeness(method: str, name: str) -> float:
    return SequenceMatcher(None, method, name).ratio()


async def _pass_each(value: Any, checks: list[Any]) -> Any:
    match value:
        case dict() if checks:
            return {key: await _pass_each(each, checks) for key, each in value.items()}
        case list() | tuple() if checks:
            return [await _pass_each(each, checks) for each in value]
        case StoicError():  # A client's tool has failed with these words.
            return type(value)(await _pass(str(value), checks))
    return await _pass(value, checks) if isinstance(value, str) else value


async def _pass(text: str, checks: list[Any]) -> str:
    for check in checks if text.strip() else ():
        try:
            outcome = await resolved(check(text))
        except Blocked as blocked:
            raise Blocked(str(blocked) or "A guardrail blocked it.") from None
        except Exception as error:
            raise Blocked(f"A guardrail failed: {describe(error)}") from error
        if not isinstance(outcome, str | None):
            raise Blocked(f"A guardrail gave {outcome!r:.80}. It must give None or text, or raise Blocked.")
        text = text if outcome is None else encodable(outcome)
    return text
