"""Permissions by resource and action."""

from fnmatch import fnmatchcase
from typing import Literal, Self, get_args

from stoic._util.wording import unknown
from stoic.governance.subject import Ruling, Subject, strictest
from stoic.kernel.errors import UsageError
from stoic.kernel.events import Verdict

Mode = Literal["default", "auto", "plan"]


class Permissions:
    """What tools may touch. A tool declares what it needs, as in `@tool(needs="fs:write")`.

        Permissions().grant("fs", "read").grant_with_approval("fs", "write", "It changes files.")

    The mode `default` denies what was not granted, `auto` allows what was not revoked, and `plan` allows
    only the action `read`. Resources and actions may be globs. Changes hold from the next call on.
    """

    def __init__(self, mode: Mode = "default") -> None:
        self.mode = mode
        self._entries: dict[tuple[str, str], Ruling] = {}

    @property
    def mode(self) -> Mode:
        return self._mode

    @mode.setter
    def mode(self, mode: Mode) -> None:
        if mode not in get_args(Mode):
            raise UsageError(unknown("mode", str(mode), get_args(Mode)))
        self._mode = mode

    def grant(self, resource: str, action: str) -> Self:
        return self._set(resource, action, "allow", f"{resource}:{action} is granted.")

    def grant_with_approval(self, resource: str, action: str, note: str = "") -> Self:
        return self._set(resource, action, "ask", note or f"{resource}:{action} needs approval.")

    def revoke(self, resource: str, action: str) -> Self:
        return self._set(resource, action, "deny", f"{resource}:{action} is revoked.")

    def _set(self, resource: str, action: str, verdict: Verdict, reason: str) -> Self:
        if not all(isinstance(each, str) and each.strip() for each in (resource, action)):
            raise UsageError('A permission is a resource and an action, as in grant("fs", "read").')
        self._entries[resource, action] = Ruling(verdict, reason)
        return self

    def _judge(self, subject: Subject, *, has_rule: bool) -> Ruling | None:
        if subject.needs is None:
            # A tool that declares nothing is its own resource, and a rule for it is as good as a grant.
            return self._judge_need(subject.call.name, "call", is_excused=has_rule)
        return strictest(*(self._judge_need(*need, is_excused=False) for need in subject.needs))

    def _judge_need(self, resource: str, action: str, *, is_excused: bool) -> Ruling | None:
        if self.mode == "plan" and action != "read":
            return Ruling("deny", f"plan mode allows only reading, and this needs {resource}:{action}.")
        entry = strictest(
            *(
                ruling
                for (resources, actions), ruling in self._entries.items()
                if fnmatchcase(resource, resources) and fnmatchcase(action, actions)
            )
        )
        if entry is None and self.mode == "default" and not is_excused:
            return Ruling("deny", f"it needs {resource}:{action}, which was not granted.")
        return entry
