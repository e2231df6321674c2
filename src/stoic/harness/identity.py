"""Tells whether an agent is still the one that gave a logged result."""

import inspect
from contextlib import suppress
from functools import partial
from hashlib import sha256
from pathlib import Path

from msgspec import json

from stoic.agent.agent import Agent
from stoic.agent.builder import RunOptions
from stoic.agent.internals import internals
from stoic.agent.subagent import SubAgent
from stoic.kernel.exchange import Provider
from stoic.providers.router import Router
from stoic.skills.library import find_project
from stoic.tools import Tool
from stoic.tools.tool import invoker_of


def digest(*values: object) -> str:
    return sha256(json.encode(values, order="sorted")).hexdigest()[:24]


async def fingerprint(agent: Agent, options: RunOptions, above: tuple[Agent, ...] = ()) -> str:
    """Hash the agent's model, instructions, tools, skills, project, settings, limits and type of answer."""
    if agent in above:
        return agent.name
    asked = options.get("project")
    project = None if asked is None else find_project(internals(agent).library.projects_folder, asked)
    tools = [each for toolset in internals(agent).toolsets for each in await toolset.tools()]
    inherited: RunOptions = {"deps": options.get("deps")}
    return digest(
        agent.name,
        _model(internals(agent).provider(options.get("model") or agent.model)),
        await internals(agent).instructions_for(options.get("deps")),
        internals(agent).initial_memory,
        {each.name: (each.spec, _code(each)) for each in tools},
        [await fingerprint(t.agent, inherited, (*above, agent)) for t in tools if isinstance(t, SubAgent)],
        [file_digest(each.path) for each in internals(agent).library.skills(project)],
        project and (project.name, project.instructions),
        internals(agent).settings | dict(options.get("settings") or {}),
        (agent.limits | options.get("limits")).given,
        (output := internals(agent).output) and output.spec,
    )


def file_digest(file: str | Path) -> str:
    with suppress(OSError):  # Code that was typed at a prompt has no file.
        return sha256(Path(file).read_bytes()).hexdigest()
    return ""


def _model(model: Provider) -> object:
    if isinstance(model, Router):
        return [_model(each) for each in model._profiles[model.profile]]
    return model.name, str(getattr(model, "base_url", ""))


def _code(tool: Tool) -> str:
    """Hash the tool's whole file, since its behaviour also lies in the helpers and constants beside it."""
    function = invoker_of(tool).function
    function = inspect.unwrap(function.func if isinstance(function, partial) else function)
    with suppress(TypeError, OSError):  # It is built in.
        return file_digest(inspect.getfile(function if inspect.isroutine(function) else type(function)))
    return ""
