"""The plugins that give an agent's run its typed answer, its project and its skills. See also `memory.py`."""

import asyncio
import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from stoic.agent.arguments import PathLike, local_tools
from stoic.agent.internals import AgentInternals, ThinkParts
from stoic.governance.rules import Subject
from stoic.kernel import events as ev
from stoic.kernel.errors import ProviderError, UsageError
from stoic.kernel.messages import encodable, text_of
from stoic.kernel.result import Result
from stoic.kernel.stream import ToolCall
from stoic.runtime.causes import earlier_than
from stoic.runtime.config import new_call_id
from stoic.runtime.log import Writer
from stoic.runtime.run import Goal, Plugin, RunContext
from stoic.skills import context as loading
from stoic.skills.library import Library, Project, find_project, recorded_project
from stoic.skills.skill import Skill, is_triggered
from stoic.storage.store import stored_name
from stoic.tools import LocalToolset, Tool
from stoic.tools.builtin import Output
from stoic.tools.tool import invoker_of

_MOST_WAITING_THINKS = 1000


class TypedOutput(Plugin):
    """Has the model answer through `return_result`, if there is a type, and converts the answer to it."""

    def __init__(self, output: Output | None) -> None:
        self._output = output

    async def prepare(self, run: RunContext, goal: Goal | None) -> None:
        if self._output:
            run.config.toolsets.append(LocalToolset([self._output.tool]))
            if goal:
                goal.started.tries = self._output.tries
        # An agent that has handed the run over only finishes its calls.
        elif not goal and run.state.run.started.is_typed and run.state.agent in ("", run.agent):
            if run.state.run.started.output_schema is not None:
                return
            raise UsageError(
                f"Session {run.session!r} needs a typed answer, but this agent has no output=. "
                "If it is a think, run its program again, with the same job= or with this session=."
            )

    def finish(self, run: RunContext, result: Result) -> Result:
        if self._output and result.status in ("completed", "suspended") and run.state.run.answer.is_accepted:
            return replace(result, output=self._output.parse(result.output))
        return result


class ThinkOutput(TypedOutput):
    """Gives a think its own type and tools. While it waits for a person, the agent keeps them for `wake`."""

    def __init__(self, think: ThinkParts, agent: AgentInternals) -> None:
        super().__init__(think.output)
        self._think, self._waiting = think, agent.waiting_thinks

    async def prepare(self, run: RunContext, goal: Goal | None) -> None:
        run.config.toolsets.append(self._think.tools)
        await super().prepare(run, goal)
        if goal:
            goal.started.has_own_code = self._think.has_own_code

    async def leave(self, run: RunContext) -> None:
        key = _think_key(run.writer)
        self._waiting.pop(key, None)
        if run.state.run.was_suspended and run.state.unfinished:
            self._waiting[key] = self._think
            if len(self._waiting) > _MOST_WAITING_THINKS:
                del self._waiting[next(iter(self._waiting))]


class _LoggedThinkOutput(Plugin):
    """Continues a think without its program, by the JSON Schema in its log. The answer stays JSON."""

    async def prepare(self, run: RunContext, goal: Goal | None) -> None:
        think = run.state.run
        # A run that declares no kind does not say whether it has code of its own.
        if think.started.has_own_code or not (think.was_suspended and think.started.kind):
            raise UsageError(
                f"Session {run.session!r} is a think that only its program can continue. "
                "Await it again, with the same job= or with this session=."
            )
        spec = run.state.tools[ev.ANSWER]
        answer = Tool(
            spec.name,
            spec.description,
            spec.parameters,
            lambda *_: "Accepted.",
            idempotent=True,
            sequential=True,
        )
        invoker_of(answer).is_harmless = True
        run.config.toolsets.append(LocalToolset([answer]))


def think_to_wake(agent: AgentInternals, writer: Writer) -> Plugin:
    """Give the plugin for a think that is woken by its session's id, and not by being awaited again."""
    think = agent.waiting_thinks.get(_think_key(writer))
    return ThinkOutput(think, agent) if think else _LoggedThinkOutput()


def _think_key(writer: Writer) -> tuple[str, int]:
    return stored_name(writer.store, writer.info.id), writer.state.run.started.at


class ProjectAndSkills(Plugin):
    """Adds the project's instructions, lists the skills, and loads those that a goal triggers."""

    def __init__(self, library: Library, asked: PathLike | None, projects: Path) -> None:
        self._library, self._asked, self._projects = library, asked, projects
        self._skills: Sequence[Skill] = ()

    async def prepare(self, run: RunContext, goal: Goal | None) -> None:
        writer, places = run.writer, self._library.places_for(None)
        if self._asked is not None or writer.info.project or any(map(os.path.exists, places)):
            project = await asyncio.to_thread(self._read, run, goal)
            writer.info = replace(writer.info, project=encodable(project.name) if project else None)
        # A sub-agent works within its parent's project, although it does not get that project's instructions.
        run.config.project = run.parent.run.config.project if run.parent else writer.info.project

    async def start(self, run: RunContext) -> None:
        state, message = run.state, text_of(run.state.run.started.goal)
        triggered = {
            each.name: await asyncio.to_thread(loading.content_of, each)
            for each in self._skills
            if is_triggered(each, message) and await _may_load(run, each)
        }
        if not (triggered or any(key.startswith(loading.PIN) for key in state.pins)):
            return
        with suppress(ProviderError):  # The first request meets it again, and ends the run in good order.
            await run.window.learn_size(is_needed=True)
        tools_size = len(ev.encode([each.spec for each in local_tools(run.config.toolsets)]))
        for note in loading.notes_for(state, run.token_budget, tools_size, self._skills, triggered):
            run.writer.record(note)

    def _read(self, run: RunContext, goal: Goal | None) -> Project | None:
        """Do all that reads files. A run that is woken has the text in its log already."""
        folder, recorded = self._projects, run.writer.info.project
        if self._asked is not None:
            project: Project | None = find_project(folder, self._asked)
        else:
            project = recorded_project(folder, recorded) if recorded else None
        self._skills = self._library.skills(project)
        if goal and project and (instructions := project.instructions):
            title = encodable(project.path.name)
            goal.knowledge["project"] = f"The instructions of the project {title}:\n{instructions}"
        if self._skills:
            run.config.toolsets.append(loading.toolset_for(self._skills))
            if goal:
                goal.knowledge["skills"] = loading.catalogue(self._skills)
        return project


async def _may_load(run: RunContext, skill: Skill) -> bool:
    """Say whether the rules would let the model load the skill without asking. A trigger loads no other."""
    values = {"name": skill.name}
    call = ToolCall(new_call_id(), "skill", values)
    subject = Subject(call, values, {"name": {"type": "string"}}, is_harmless=True)
    if any(each.could_cover(subject) for rule in run.config.gate.after_rules for each in rule.target):
        subject.earlier = await earlier_than(run)
    return (await run.config.gate.judge(subject, run.own_store, is_approved=False)).verdict == "allow"
