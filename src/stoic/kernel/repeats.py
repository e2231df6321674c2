"""Notices a model that keeps making a call that keeps failing."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from msgspec import json

from stoic.kernel.steps import Step

WARN_AT, STOP_AT = 3, 5


@dataclass(slots=True)
class Repeats:
    failures: dict[bytes, int] = field(default_factory=dict)
    """For each call, the turns in which it has failed."""
    is_warned: bool = False

    @property
    def most(self) -> int:
        return max(self.failures.values()) if self.failures else 0

    def count(self, turn: Iterable[Step]) -> None:
        outcomes = [(step.call, bool(step.result and step.result.is_error)) for step in turn]
        if not (self.failures or any(bad for _, bad in outcomes)):
            return
        failed = {json.encode([call.name, call.arguments], order="sorted") for call, bad in outcomes if bad}
        if not all(bad for _, bad in outcomes):
            # Something worked, so a later try is a new one: tests fail, are fixed, and run again.
            self.failures = {key: times for key, times in self.failures.items() if key in failed}
        for key in failed:
            self.failures[key] = self.failures.get(key, 0) + 1
        self.is_warned &= self.most >= WARN_AT
