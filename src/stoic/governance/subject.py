"""What the gate judges, and what it says."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from stoic.kernel.events import Stage, Verdict
from stoic.kernel.stream import ToolCall

STRICTNESS: dict[Verdict, int] = {"allow": 0, "ask": 1, "deny": 2}


@dataclass(slots=True)
class Subject:
    call: ToolCall
    values: dict[str, Any]
    """Its arguments as the tool will get them: converted, and with their defaults."""
    parameters: dict[str, Any]
    """The schema of each."""
    needs: tuple[tuple[str, str], ...] | None = None
    root: Path | None = None
    is_harmless: bool = False
    alias: str = ""
    """A server's own name for the tool, which can deny it but not allow it."""
    is_foreign: bool = False
    """Whether it is another agent's own tool, which nothing but a rule or a person can allow."""


class Ruling(NamedTuple):
    verdict: Verdict
    reason: str
    stage: Stage = "permission"


def strictest(*rulings: Ruling | None) -> Ruling | None:
    return max(filter(None, rulings), key=lambda ruling: STRICTNESS[ruling.verdict], default=None)
