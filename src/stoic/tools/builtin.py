"""These tools of Stoic's own let a model give a typed answer, keep a plan and ask a person.

The model reads their docstrings, and the keys of stored jobs hash them, so their words must not change.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, cast

from stoic._util.aio import resolved
from stoic.kernel.errors import UsageError
from stoic.kernel.events import ANSWER
from stoic.tools.context import ToolContext, run_of
from stoic.tools.function import FunctionInvoker, FunctionTool, tool
from stoic.tools.tool import ToolError, invoker_of

Validator = Callable[[Any], Any]


class Output:
    """This holds a type of answer, and the tool through which the model gives one.

    A validator rejects an answer by raising `ValueError`, or by returning False or a reason.
    """

    def __init__(self, kind: Any, validators: Sequence[Validator] = (), tries: int = 3) -> None:
        self.tries, self._validators = tries, validators

        async def return_result(result: Any) -> str:
            if objection := await self.objection_to(result):
                raise ToolError(objection)
            return "Accepted."

        return_result.__annotations__["result"] = kind
        description = "Give your final answer. This ends the task."
        self.tool: FunctionTool[..., Any] = tool(
            return_result, name=ANSWER, description=description, idempotent=True, sequential=True
        )
        invoker_of(self.tool).is_harmless = True
        try:
            self.spec = self.tool.spec
        except (UsageError, TypeError, SyntaxError) as error:
            raise UsageError(f"{kind!r} is not a type that pydantic can read from JSON.") from error

    async def objection_to(self, value: Any) -> str | None:
        """Return why the validators reject the answer, or None if they accept it."""
        for validator in self._validators:
            try:
                verdict = await resolved(validator(value))
            except (ValueError, AssertionError) as error:
                return f"That result is rejected. {error}".strip()
            is_echo = verdict is value and not isinstance(value, bool)
            if not (verdict is None or is_echo) and (isinstance(verdict, str) or not verdict):
                return f"That result is rejected. {verdict or ''}".strip()
        return None

    def parse(self, value: Any) -> Any:
        """Convert an accepted answer from JSON to its type."""
        invoker = cast(FunctionInvoker, invoker_of(self.tool))
        _, arguments = invoker.arrange(invoker.check({"result": value}), ToolContext(deps=None))
        return arguments["result"]


_MARKS = {"todo": "[ ]", "doing": "[>]", "done": "[x]"}


@dataclass
class PlanStep:
    step: str
    status: Literal["todo", "doing", "done"] = "todo"


@tool(idempotent=True)
async def plan(ctx: ToolContext, steps: list[PlanStep]) -> str:
    """Write or update your plan for a long task. Give all its steps each time."""
    lines = "\n".join(f"{_MARKS[each.status]} {each.step}" for each in steps)
    run_of(ctx).pin("plan", lines and f"Your plan:\n{lines}")
    return "The plan is saved."


invoker_of(plan).is_harmless = True


@tool(idempotent=True, needs="user:read")
async def ask_user(ctx: ToolContext, question: str) -> Any:
    """Ask the user a question, and wait for the answer. Use it only if you cannot go on without one."""
    return ctx.ask(question)
