"""Turns work that passed into a skill."""

import asyncio
import logging
import re
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

from stoic._util.wording import shorten
from stoic.agent.agent import Agent
from stoic.harness.attempts import Assessment, Task
from stoic.harness.judging import consult, think_about
from stoic.kernel.errors import UsageError
from stoic.kernel.result import Result
from stoic.skills.documents import read_text
from stoic.skills.skill import FILE_NAME, LONGEST_DESCRIPTION
from stoic.skills.writing import SkillExists, write_skill


@dataclass
class Lesson:
    name: str
    when_to_use: str
    instructions: str


async def distil(
    agent: Agent, judge: Agent, folder: Path, task: Task, result: Result, passed: Assessment
) -> Assessment:
    """The pass stands even if no skill comes of it."""
    think = await think_about(judge, Lesson, task, result)
    if task.criteria:
        think.text("The criteria that it met:").display("\n".join(task.criteria))
    think.text("The work passed. Write a skill for doing such tasks well: a short name, one sentence on when")
    think.text("to use it, and general instructions. Leave out this task's own details.")
    think.validate(lambda it: bool(it.when_to_use.strip() and it.instructions.strip()) or "A field is empty.")
    lesson, asking = await consult(judge, think)
    path, why = None, asking.feedback
    if lesson:
        try:
            path = str(await asyncio.to_thread(_write, agent, folder, lesson))
        except UsageError as error:
            why = str(error)
    if path is None:
        logging.getLogger("stoic").warning("No skill was written: %r", why)
    return replace(passed, usage=passed.usage + asking.usage, skill=path)


def _write(agent: Agent, folder: Path, lesson: Lesson) -> Path:
    stem = "-".join(re.findall("[a-z0-9]+", lesson.name.lower()))[:56].rstrip("-") or "skill"
    description = shorten(lesson.when_to_use.strip(), LONGEST_DESCRIPTION)
    # One of the same name in another folder would hide this one, or be hidden by it.
    taken = {each.name.lower() for each in agent.skills}
    numbers = count(2)
    name = stem
    while True:
        with suppress(OSError, UsageError):  # A rerun of a job comes with the same lesson.
            if read_text(same := folder / name / FILE_NAME).endswith(f"\n\n{lesson.instructions.strip()}\n"):
                return same
        if name not in taken:
            with suppress(SkillExists):
                return write_skill(folder, name, description, lesson.instructions)
        name = f"{stem}-{next(numbers)}"
