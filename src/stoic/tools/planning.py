"""A plan that the model keeps, and that outlives every compaction."""

from dataclasses import dataclass
from typing import Literal

from stoic.tools.context import ToolContext
from stoic.tools.function import tool

_MARKS = {"todo": "[ ]", "doing": "[>]", "done": "[x]"}


@dataclass
class PlanStep:
    step: str
    status: Literal["todo", "doing", "done"] = "todo"


@tool(idempotent=True)
async def plan(ctx: ToolContext, steps: list[PlanStep]) -> str:
    """Write or update your plan for a long task. Give all its steps each time."""
    lines = "\n".join(f"{_MARKS[each.status]} {each.step}" for each in steps)
    ctx._host.pin("plan", lines and f"Your plan:\n{lines}")
    return "The plan is saved."


plan._is_harmless = True
