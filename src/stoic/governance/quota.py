"""Bounds on what an agent starts and stores."""

from dataclasses import dataclass
from typing import Any

from stoic.kernel.errors import UsageError

Rate = tuple[int, float]


@dataclass(frozen=True, kw_only=True)
class Quota:
    subagents: int = 4
    """How many of a run's sub-agents work at once. The others wait their turn."""
    depth: int = 2
    """How many levels of sub-agents there may be below the agent."""
    memory_writes: Rate = (20, 60)
    """How many memories the model may write, in how many seconds."""

    def __post_init__(self) -> None:
        for name in ("subagents", "depth"):
            if type(value := getattr(self, name)) is not int or value < 0:
                raise UsageError(f"The quota '{name}' must be a whole number, zero or more, not {value!r}.")
        object.__setattr__(self, "memory_writes", as_rate("memory_writes", self.memory_writes))


def as_rate(name: str, rate: Any) -> Rate:
    match rate:
        case [int(count), int(seconds) | float(seconds)] if count >= 0 and seconds > 0:
            return count, seconds
    raise UsageError(f"The rate of {name} is a count and its seconds, as in (5, 60), not {rate!r}.")
