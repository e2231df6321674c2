"""The three harnesses differ in what judges an attempt: nothing, a function or a model."""

from collections.abc import Awaitable, Callable
from pathlib import Path

from stoic._util.aio import call_off_loop
from stoic._util.secrets import redact
from stoic.agent.agent import Agent
from stoic.agent.arguments import PathLike
from stoic.harness.base import Assessment, Assignment, Harness
from stoic.harness.judge import as_judge, distil, judge_result
from stoic.kernel.errors import UsageError
from stoic.kernel.exchange import Provider
from stoic.kernel.result import Result


class SinglePass(Harness):
    """A single pass runs once, judges nothing and always passes.

    How the run ended is in `outcome.result.status`.
    """

    def __init__(self, agent: Agent) -> None:
        super().__init__(agent, 1)

    async def _assess(self, task: Assignment, result: Result) -> Assessment:
        return Assessment(True)

    async def _review(self, task: Assignment, result: Result, error: str) -> Assessment:
        return Assessment(True, error=error)


class EvalLoop(Harness):
    """The loop tries until the gate gives True.

    It rejects with False, a reason, a `ValueError` or an `assert`.

    outcome = await EvalLoop(agent, lambda result: "45" in result.text or "Check the sum.").run(goal)
    """

    def __init__(
        self, agent: Agent, gate: Callable[[Result], bool | str | Awaitable[bool | str]], *, attempts: int = 3
    ) -> None:
        super().__init__(agent, attempts)
        if not callable(gate):
            raise UsageError(f"gate= takes a function of the run's result, not {gate!r:.80}.")
        self._gate = gate

    async def _assess(self, task: Assignment, result: Result) -> Assessment:
        try:
            verdict = await call_off_loop(self._gate, result)
        except (ValueError, AssertionError) as error:
            verdict = str(error)
        if verdict is True:
            return Assessment(True)
        if not isinstance(verdict, bool | str):
            raise UsageError(f"A gate gives True, False or a reason. This one gave {verdict!r:.80}.")
        return Assessment(False, redact(str(verdict or "The quality gate rejected the answer.")))


class JudgeLoop(Harness):
    """The loop tries until a second model finds every criterion met.

    With `skills`, a pass becomes a skill there.

    outcome = await JudgeLoop(agent, judge="local").run("Write a haiku", criteria=["Three lines"])
    """

    def __init__(
        self,
        agent: Agent,
        judge: Agent | str | Provider,
        *,
        attempts: int = 3,
        skills: PathLike | None = None,
    ) -> None:
        super().__init__(agent, attempts)
        self._judge = as_judge(judge, agent)
        self._skills = None if skills is None else Path(skills).expanduser().absolute()
        if self._skills and self._skills.is_file():
            raise UsageError(f"skills= takes a folder, and {self._skills} is a file.")

    async def _assess(self, task: Assignment, result: Result) -> Assessment:
        found = await judge_result(self._judge, task, result)
        if found.passed and self._skills:
            return await distil(self._agent, self._judge, self._skills, task, result, found)
        return found
