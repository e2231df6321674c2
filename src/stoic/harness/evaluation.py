"""Runs cases, and remembers the finished ones until all are."""

import asyncio
import os
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from msgspec import DecodeError, Struct, json

from stoic.agent.agent import Agent
from stoic.harness.base import Assessment, Assignment, Harness
from stoic.harness.cases import Case
from stoic.harness.identity import digest
from stoic.harness.judge import judge_result
from stoic.kernel.errors import StoreError
from stoic.kernel.result import Result
from stoic.kernel.usage import Usage


class Score(Struct, frozen=True):
    key: str
    passed: bool
    feedback: str
    error: str
    session: str
    seconds: float
    usage: Usage


class Scoresheet:
    """A scoresheet holds one unfinished evaluation.

    The first line names its job and its agent, and each other is a score.
    """

    def __init__(self, path: Path, identity: str, *, fresh: bool) -> None:
        self._path = path
        self.scores: dict[str, Score] = {}
        with self._access():
            head, *lines = path.read_bytes().split(b"\n") if path.exists() and not fresh else [b""]
            job, _, recorded = head.decode(errors="replace").partition(" ")
            self.resumes = recorded == identity
            self.was_outdated = bool(head) and not self.resumes
            self.job = job if self.resumes else f"eval-{os.urandom(4).hex()}"
            if not self.resumes:
                path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                path.write_text(f"{self.job} {identity}")
        for line in lines if self.resumes else ():
            with suppress(DecodeError):  # A kill cut it short. The case's sessions still hold its work.
                score = json.decode(line, type=Score)
                self.scores[score.key] = score

    def add(self, score: Score) -> None:
        self.scores[score.key] = score
        if not score.error:
            with self._access(), self._path.open("ab") as file:
                file.write(b"\n" + json.encode(score))

    def close(self) -> None:
        """Forget the scores, so that the next evaluation starts afresh."""
        with self._access():
            self._path.unlink(missing_ok=True)

    @contextmanager
    def _access(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise StoreError(f"The progress cannot be kept in {self._path}: {error.strerror}.") from None


class _CaseHarness(Harness):
    """Runs one case, with one attempt only, since feedback would give the expected answer away."""

    def __init__(self, agent: Agent, judge: Agent, case: Case) -> None:
        super().__init__(agent, 1)
        self._judge, self._case = judge, case

    async def _assess(self, task: Assignment, result: Result) -> Assessment:
        if faults := self._case.faults(result):
            return Assessment(False, " ".join(faults))
        return await judge_result(self._judge, task, result) if task.criteria else Assessment(True)


async def evaluate(
    agent: Agent,
    judge: Agent,
    cases: Mapping[str, Case],
    sheet: Scoresheet,
    concurrency: int,
    on_score: Callable[[Score], object],
) -> None:
    """Score each case that the sheet lacks."""
    waiting = iter([key for key in cases if key not in sheet.scores])

    async def work() -> None:
        for key in waiting:
            case, began = cases[key], time.monotonic()
            outcome = await _CaseHarness(agent, judge, case).run(
                case.goal, criteria=case.criteria, job=f"{sheet.job}-{digest(key)[:12]}"
            )
            seconds, session = round(time.monotonic() - began, 3), outcome.result.session
            score = Score(
                key, outcome.passed, outcome.feedback, outcome.error, session, seconds, outcome.usage
            )
            sheet.add(score)
            on_score(score)

    try:
        async with asyncio.TaskGroup() as workers:
            for _ in range(min(concurrency, len(cases))):
                workers.create_task(work())
    except ExceptionGroup as failures:
        raise failures.exceptions[0] from None
