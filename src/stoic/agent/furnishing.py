"""Gives a run its project and its skills, once it is known which project the session has."""

import asyncio
import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from msgspec import structs

from stoic.agent.arguments import PathLike, local_tools
from stoic.governance.rules import Subject
from stoic.kernel import events as ev
from stoic.kernel.errors import ProviderError
from stoic.kernel.messages import encodable, text_of
from stoic.kernel.stream import ToolCall
from stoic.runtime.config import RunConfig, new_call_id
from stoic.runtime.log import Writer
from stoic.runtime.run import Parent, RunContext
from stoic.runtime.session import Goal
from stoic.skills import context as loading
from stoic.skills.library import Library, Project, find_project, recorded_project
from stoic.skills.skill import Skill, is_triggered
from stoic.tools import Toolset


async def furnish(
    library: Library,
    asked: PathLike | None,
    writer: Writer,
    goal: Goal | None,
    parts: RunConfig,
    parent: Parent | None,
) -> tuple[Goal | None, RunConfig]:
    skills: Sequence[Skill] = ()
    blocks: dict[str, str] = {}
    if asked is not None or writer.info.project or any(map(os.path.exists, library.places_for(None))):
        project = await asyncio.to_thread(_project, library, asked, writer.info.project)
        skills, blocks, toolsets = await asyncio.to_thread(_read, library, project, is_new=goal is not None)
        writer.info = structs.replace(writer.info, project=encodable(project.name) if project else None)
        parts = replace(parts, toolsets=[*parts.toolsets, *toolsets])
    if goal and (blocks or writer.state.pins):
        instructed = ev.Instructed(goal.instructed.instructions, goal.instructed.knowledge | blocks)
        goal = replace(goal, instructed=instructed, more_notes=partial(_skill_notes, skills))
    # A sub-agent works within its parent's project, although it does not get that project's instructions.
    within = parent.run.config.project if parent else writer.info.project
    return goal, replace(parts, project=within) if within else parts


def _project(library: Library, asked: PathLike | None, recorded: str | None) -> Project | None:
    if asked is not None:
        return find_project(library.projects_folder, asked)
    return recorded_project(library.projects_folder, recorded) if recorded else None


def _read(
    library: Library, project: Project | None, *, is_new: bool
) -> tuple[list[Skill], dict[str, str], list[Toolset]]:
    """A run that is woken has its blocks in the log already."""
    skills, blocks = library.skills(project), {}
    if is_new and project and (instructions := project.instructions):
        title = encodable(project.path.name)
        blocks["project"] = f"The instructions of the project {title}:\n{instructions}"
    if skills:
        blocks["skills"] = loading.catalogue(skills)
    return skills, blocks, [loading.toolset_for(skills)] if skills else []


async def _skill_notes(skills: Sequence[Skill], host: RunContext) -> list[ev.Told | ev.Pinned]:
    state, message = host.state, text_of(host.state.run.started.goal)
    triggered = {
        each.name: await asyncio.to_thread(loading.content_of, each)
        for each in skills
        if is_triggered(each, message) and await _may_load(host, each)
    }
    if not (triggered or any(key.startswith(loading.PIN) for key in state.pins)):
        return []
    with suppress(ProviderError):  # The first request meets it again, and ends the run in good order.
        await host.window.learn_size(is_needed=True)
    tools_size = len(ev.encode([each.spec for each in local_tools(host.config.toolsets)]))
    return loading.notes_for(state, host.window.budget, tools_size, skills, triggered)


async def _may_load(host: RunContext, skill: Skill) -> bool:
    """A trigger loads only what the rules would let the model load without asking."""
    values = {"name": skill.name}
    call = ToolCall(new_call_id(), "skill", values)
    subject = Subject(call, values, {"name": {"type": "string"}}, is_harmless=True)
    return (await host.config.gate.judge(subject, host.writer.store, is_approved=False)).verdict == "allow"
