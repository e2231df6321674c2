"""Bounds on one argument."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any

from stoic._util.aio import resolved
from stoic.kernel.errors import UsageError


@dataclass(frozen=True, kw_only=True)
class Constraint:
    """What an argument must be. For a list, all but `check` apply to each item.

    Constraint(min=1, max=10_000)
    """

    required: bool = False
    """The model must give it, even if it has a default."""
    min: float | None = None
    max: float | None = None
    one_of: Collection[Any] | None = None
    pattern: str | None = None
    """A regular expression for the whole text."""
    check: Callable[[Any], Any] | None = None
    """A function of the value, sync or async, that gives True if it is acceptable."""

    def __post_init__(self) -> None:
        if not all(isinstance(bound, int | float | None) for bound in (self.min, self.max)):
            raise UsageError("A constraint's min and max are numbers.")
        if self.min is not None and self.max is not None and self.min > self.max:
            raise UsageError(f"A constraint's min, {self.min}, is above its max, {self.max}.")
        if isinstance(self.one_of, str):
            raise UsageError("A constraint's one_of is a list.")
        try:
            re.compile(self.pattern or "")
        except re.error as error:
            raise UsageError(f"The pattern {self.pattern!r} is no regular expression: {error}.") from None

    async def _fault(self, value: Any, *, was_given: bool) -> str | None:
        bounds = (self.min, self.max, self.one_of, self.pattern, self.check)
        if value is None or (self.required and not was_given):
            accepts_none = self.one_of is not None and any(each is None for each in self.one_of)
            is_needed = self.required or (any(each is not None for each in bounds) and not accepts_none)
            return "is required" if is_needed else None
        for item in value if isinstance(value, list) else [value]:
            if fault := self._fault_of_item(item):
                return fault
        if self.check:
            outcome = await resolved(self.check(value))
            if isinstance(outcome, str) or not outcome:
                return f"failed its check: {outcome}" if outcome else "failed its check"
        return None

    def _fault_of_item(self, item: Any) -> str | None:
        is_number = type(item) in (int, float)
        if self.min is not None and not (is_number and item >= self.min):
            return f"must be a number of at least {self.min:,}"
        if self.max is not None and not (is_number and item <= self.max):
            return f"must be a number of at most {self.max:,}"
        if self.one_of is not None and item not in list(self.one_of):
            return f"must be one of {', '.join(map(repr, self.one_of))}"
        if self.pattern is not None and not (isinstance(item, str) and re.fullmatch(self.pattern, item)):
            return f"must match {self.pattern}"
        return None
