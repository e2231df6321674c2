"""Tells whether an agent is still the one that gave a logged result."""

import inspect
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from hashlib import sha256
from pathlib import Path

from msgspec import json

from stoic.agent.arguments import RunOptions
from stoic.agent.builder import RunBuilder
from stoic.agent.internals import AgentLike, internals
from stoic.agent.subagent import SubAgent
from stoic.agent.transfers import as_handoffs
from stoic.kernel.exchange import Provider
from stoic.kernel.messages import ToolSpec
from stoic.providers.router import Router
from stoic.skills.library import find_project
from stoic.tools import Tool
from stoic.tools.tool import invoker_of, released_spec

# An upgrade must not make finished jobs run again, so Stoic's own tools keep the hashes that their files
# had in the first release. Each key is the class or function in which a tool's function is defined.
_OWN_TOOLS = {
    "Files": "f739b8f8e1c48d5e6171b79b48d6834f26f254b2dedd27fba5685c45a9ad6796",
    "Shell": "5ca629b66d8bad84f35fc9587ddf031e6c94c5a44d85f33a0a3202a104857580",
    "plan": "c1b36985e4bd7044e9d5bb1c85d90e57b372ee81f8254ba09d94868d6705e6d6",
    "ask_user": "86c709c370cd07544f1338ba60298d658e1c6db635b94423bd2d4fed5afe3d98",
    "fetch": "670b218c1f9f8bf77d508667fce632859e460ca1b2a459da993db73d09cabd26",
    "RemoteAgent": "04bf25ea079205d68f7509ddc51692986edeeba9761ca4e7508115e57e2c9ae1",
    "SubAgent": "b93f0900dc71835011c0e4adfdcc4feec203f7f4d9bfa951022c8921f75c1c64",
    "knowledge_tool": "87c76c877085f54c84b4230f53be7f6266bfe0ce1aebdc9d2799710a28d773f3",
    "run_python": "688ff977e2b330d8d1e9e43d35f7a161b2ed2e47f9f6aaf7a4a1412bbad062da",
    "_call": "1b36ccaf00e858ee6b2e2303085da32e82662307241861a7d8c261a41f3abadf",
    "resource_offers": "1b36ccaf00e858ee6b2e2303085da32e82662307241861a7d8c261a41f3abadf",
}


def digest(*values: object) -> str:
    return sha256(json.encode(values, order="sorted")).hexdigest()[:24]


async def fingerprint(
    agent: AgentLike,
    options: RunOptions,
    spec_of: Callable[[Tool], ToolSpec] = released_spec,
    above: tuple[AgentLike, ...] = (),
) -> str:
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
        await RunBuilder(agent, inherited | {"session": "fingerprint"}).instructions(agent),
        internals(agent).initial_memory,
        {each.name: (spec_of(each), _code(each)) for each in tools},
        [
            await fingerprint(t.agent, inherited, spec_of, (*above, agent))
            for t in tools
            if isinstance(t, SubAgent)
        ],
        [file_digest(each.path) for each in internals(agent).library.skills(project)],
        project and (project.name, project.instructions),
        internals(agent).settings | dict(options.get("settings") or {}),
        (agent.limits | options.get("limits")).given,
        (output := internals(agent).output) and spec_of(output.tool),
        *[
            (each.description, await fingerprint(each.agent, inherited, spec_of, (*above, agent)))
            for each in as_handoffs(agent.handoffs)
        ],
    )


def file_digest(file: str | Path) -> str:
    with suppress(OSError):  # Code that was typed at a prompt has no file.
        return sha256(Path(file).read_bytes()).hexdigest()
    return ""


def _model(model: Provider) -> object:
    if isinstance(model, Router):
        return [_model(each) for each in model.models]
    return model.name, str(getattr(model, "base_url", ""))


def _code(tool: Tool) -> str:
    """Hash the tool's whole file, since its behaviour also lies in the helpers and constants beside it."""
    function = invoker_of(tool).function
    function = inspect.unwrap(function.func if isinstance(function, partial) else function)
    if str(getattr(function, "__module__", "")).startswith("stoic."):
        return _OWN_TOOLS.get(getattr(function, "__qualname__", "").partition(".")[0], "")
    with suppress(TypeError, OSError):  # It is built in.
        return file_digest(inspect.getfile(function if inspect.isroutine(function) else type(function)))
    return ""
