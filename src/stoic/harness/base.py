"""What every harness does: attempt, assess, and try again with the feedback."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import Unpack

from stoic._util.aio import block_on
from stoic.agent.agent import Agent
from stoic.agent.arguments import Prompt, RunOptions, as_texts
from stoic.agent.builder import RunBuilder
from stoic.agent.think import fenced
from stoic.harness.identity import digest, fingerprint
from stoic.kernel.errors import OutputError, StoicError, StoreError, UsageError
from stoic.kernel.messages import Content, as_content, as_name
from stoic.kernel.result import Done, Result, result_of
from stoic.kernel.stream import StreamEvent
from stoic.kernel.usage import Usage
from stoic.runtime.files import result_with_bytes
from stoic.runtime.log import read_state
from stoic.runtime.stream import EventSink


@dataclass(frozen=True, kw_only=True)
class Outcome:
    """An outcome says how a harness's work on one goal ended."""

    passed: bool
    feedback: str
    """The feedback says what was found wrong with the last attempt."""
    attempts: int
    result: Result
    """The last attempt gave this result."""
    usage: Usage
    """The usage covers every attempt and the judge."""
    error: str = ""
    """The error says what cut the work short, such as a provider that is down or a call that waits."""
    skill: str | None = None
    """A skill that was distilled from a pass is at this path."""


@dataclass(frozen=True)
class Assignment:
    goal: Content
    criteria: tuple[str, ...]
    job: str | None


@dataclass(frozen=True)
class Assessment:
    passed: bool
    feedback: str = ""
    usage: Usage = field(default_factory=Usage)
    error: str = ""
    skill: str | None = None


class _Ending(EventSink):
    result: Result | None = None

    def emit(self, event: StreamEvent) -> None:
        if isinstance(event, Done):
            self.result = event.result


class Harness(ABC):
    """A harness runs an agent in attempts. A subclass says how an attempt is assessed."""

    def __init__(self, agent: Agent, attempts: int) -> None:
        if not isinstance(agent, Agent):
            raise UsageError(f"A harness takes an Agent, not {agent!r:.80}.")
        if type(attempts) is not int or attempts < 1:
            raise UsageError(f"attempts= takes a whole number above zero, not {attempts!r}.")
        self._agent, self._attempts = agent, attempts

    async def run(self, goal: Prompt, *, job: str | None = None, **options: Unpack[RunOptions]) -> Outcome:
        """Work on the goal until an attempt passes or none is left. The options are those of `Agent.run`.

        With `job`, a rerun takes from the log whatever was done already.
        """
        task = Assignment(as_content(goal), as_texts("criteria", options.get("criteria")), job)
        options["criteria"] = task.criteria
        key = await self._key(task, options)
        usage, number = Usage(), 0
        while True:
            number += 1
            if job:
                key = digest(key, as_content(goal), options.get("history"))
                options["session"] = f"{job[:160]}-{key}"
            result, error = await self._attempt(goal, options, resumes=bool(job))
            found = await self._review(task, result, error)
            usage += result.usage + found.usage
            # Another attempt would only meet the same guardrail, or ask it to get round that.
            if found.passed or found.error or result.status == "blocked" or number == self._attempts:
                return Outcome(
                    passed=found.passed,
                    feedback=found.feedback,
                    attempts=number,
                    result=result,
                    usage=usage,
                    error=found.error,
                    skill=found.skill,
                )
            # With the history, the agent knows what its tools have done already.
            options |= {"session": None, "history": result.messages}
            goal = f"That did not pass. The feedback:\n{fenced(found.feedback)}Try again, and answer in full."

    def run_sync(self, goal: Prompt, *, job: str | None = None, **options: Unpack[RunOptions]) -> Outcome:
        """Do as `run` does, for a caller that cannot await."""
        return block_on(self.run(goal, job=job, **options))

    @abstractmethod
    async def _assess(self, task: Assignment, result: Result) -> Assessment:
        """Say whether a completed run passes."""

    async def _review(self, task: Assignment, result: Result, error: str) -> Assessment:
        if result.status == "completed":
            return await self._assess(task, result)
        return Assessment(False, ending_of(result), error=error)

    async def _key(self, task: Assignment, options: RunOptions) -> str:
        if task.job is None:
            return ""
        as_name("A job's name", task.job)
        if options.get("session"):
            raise UsageError("A job chooses its own sessions. Give job= or session=, not both.")
        options["history"] = list(options.get("history") or ())
        demands = task.criteria, options.get("require_tool")
        released = digest(await fingerprint(self._agent, options), *demands)
        current = digest(await fingerprint(self._agent, options, lambda tool: tool.spec), *demands)
        # The first release found fewer descriptions for its schemas. A job that it began keeps its key.
        first = f"{task.job[:160]}-{digest(released, task.goal, options['history'])}"
        return released if released == current or await self._agent.store.read(first, limit=1) else current

    async def _attempt(self, goal: Prompt, options: RunOptions, *, resumes: bool) -> tuple[Result, str]:
        """Run once. Give the result, and what stands in the way of another attempt."""
        ending = _Ending()
        builder = RunBuilder(self._agent, options)
        if resumes:
            state = await read_state(builder.store, builder.session)
            if state.last_run and state.run.status == "error" and state.run.is_out_of_tries:
                # A wake would pay for new tries.
                return await result_with_bytes(builder.store, result_of(state, builder.session)), ""
            builder.reuse_if = lambda run: run.status != "user_abort"
        try:
            result = await builder.run(goal, ending)
        except StoicError as error:
            if ending.result is None or isinstance(error, StoreError):
                raise
            return ending.result, "" if isinstance(error, OutputError) else ending_of(ending.result)
        return result, ending_of(result) if result.status in ("suspended", "user_abort") else ""


def ending_of(result: Result) -> str:
    return f"The run ended as {result.status}. {result.error}".strip()
