"""Lets the model ask a person."""

from typing import Any

from stoic.tools.context import ToolContext
from stoic.tools.function import tool


@tool(idempotent=True, needs="user:read")
async def ask_user(ctx: ToolContext, question: str) -> Any:
    """Ask the user a question, and wait for the answer. Use it only if you cannot go on without one."""
    return ctx.ask(question)
