"""Finds what would keep the configured agents from running, without calling a model."""

import asyncio
import os
from collections.abc import AsyncIterator, Awaitable, Iterable
from importlib.util import find_spec

from stoic.acp.provider import ACP, starts_isolated
from stoic.agent.agent import Agent
from stoic.agent.internals import AgentLike, internals
from stoic.agent.team import agents_below
from stoic.agent.transfers import transfer_tools
from stoic.config.build import AgentSource, build_agent, build_guest, build_workflow, build_workspace
from stoic.config.models import has_embedder
from stoic.config.schema import AgentEntry, BaseEntry, Config, Entry, GuestEntry, WorkflowEntry, default_store
from stoic.doctor.findings import Diagnosis, facts_of
from stoic.doctor.waiting import unfit_calls, unfit_workflows
from stoic.governance.governance import Policy
from stoic.kernel.errors import StoicError, UsageError, missing_extra
from stoic.kernel.exchange import Provider
from stoic.memory import Journal
from stoic.providers import Local, Router
from stoic.providers.remote import RemoteModel
from stoic.sandbox.box import grants_of
from stoic.service.supervisor import check_temporal
from stoic.storage import open_store
from stoic.tools import MCP, ToolError, Workspace
from stoic.tools.mcp.server import runs_isolated

_SECONDS = 30
_EXTRAS = {
    "local": "xllamacpp",
    "embed": "onnxruntime",
    "mcp": "mcp",
    "acp": "acp",
    "sandbox": "wasmtime",
    "server": "fastapi",
    "cluster": "temporalio",
    "otel": "prometheus_client",
}


async def check_setup(
    config: Config | None, agent: str | None, store: str | None
) -> AsyncIterator[Diagnosis]:
    """Check the extras, the stores, Temporal and each agent, or only the one that `agent` names."""
    installed = [extra for extra, module in _EXTRAS.items() if find_spec(module)]
    yield Diagnosis.of("extras", "ok", ", ".join(installed) or "none")
    if agent and ":" in agent:
        found_in_it: list[Diagnosis] = []
        loaded = await _attempt(agent, _imported(agent, store, found_in_it))
        for finding in (*found_in_it, loaded):
            yield finding
        return
    if config is None:
        yield Diagnosis.of("stoic.toml", "ok", "there is none here; `stoic init` writes one")
        yield await _attempt("store", _store(store or str(default_store()), []))
        return
    if config.capacity.metrics and "otel" not in installed:
        yield Diagnosis.of("metrics", "fail", str(missing_extra("otel", "Serving metrics")))
    entries = config.select(agent)
    stores: dict[str, list[BaseEntry]] = {}
    for entry in entries:
        stores.setdefault(store or config.store_of(entry), []).append(entry)
    sound: dict[str, str] = {}
    for place, users in stores.items():
        yield (found := await _attempt("store", _store(place, users)))
        sound |= {each.name: place for each in users if found.is_fine}
    if config.temporal:
        yield await _attempt("Temporal", check_temporal(config))
    for entry in entries:
        parts: list[Diagnosis] = []
        whole = await _attempt(entry.name, _entry(config, entry, sound.get(entry.name), parts))
        for finding in (*parts, whole):
            yield finding


async def _attempt(subject: str, probe: Awaitable[str]) -> Diagnosis:
    """Turn what a probe gives or raises into a finding."""
    try:
        return Diagnosis.of(subject, "ok", await probe)
    except StoicError as error:
        return Diagnosis.of(subject, "fail", str(error))
    except TimeoutError:
        return Diagnosis.of(subject, "fail", f"no answer came in {_SECONDS} seconds")


async def _store(place: str, entries: list[BaseEntry]) -> str:
    async with asyncio.timeout(_SECONDS), open_store(place) as store:
        probe = f"doctor-{os.urandom(4).hex()}"
        await store.release(probe, await store.acquire(probe))
        if any(entry.memory for entry in entries):
            journal = Journal(store, probe, embedder=None)
            await journal.entries(limit=1)
            if any(has_embedder(entry.memory) for entry in entries):
                await journal.search_vector([1.0])  # PostgreSQL cannot do this without pgvector.
        return f"{store} can be written"


async def _entry(config: Config, entry: Entry, place: str | None, parts: list[Diagnosis]) -> str:
    """Build the entry, and add to `parts` what is found of its models, servers, rules and waiting calls."""
    if isinstance(entry, GuestEntry):
        box = build_guest(config, entry, ":memory:").box
        _need("sandbox", "A guest")
        async with box:
            parts += await _parts(entry.name, [grants_of(box).model], grants_of(box).servers)
    elif isinstance(entry, WorkflowEntry):
        flow = build_workflow(config, entry, ":memory:")
        await flow.store.aclose()
        if place:
            async with open_store(place) as store:
                parts += await unfit_workflows(config, entry.name, flow, store)
    else:
        async with build_agent(config, entry, ":memory:") as agent:
            inner = internals(agent)
            parts += await _parts(entry.name, [agent.model, inner.compaction_model], inner.toolsets)
            if "shell" in entry.tools:
                probe = _shell(build_workspace(config, entry), entry)
                parts.append(await _attempt(f"{entry.name}, shell", probe))
            if entry.governance and all(each.is_fine for each in parts):
                parts.append(await _attempt(f"{entry.name}, rules", _rules(agent)))
            if place:
                async with open_store(place) as store:
                    parts += await unfit_calls(agent, store)
                    parts += await unfit_workflows(config, entry.name, None, store)
    return "it loads"


async def _imported(reference: str, place: str | None, parts: list[Diagnosis]) -> str:
    """Do as `_entry` does, for the agent or the workflow that a "module:attribute" names."""
    async with AgentSource(os.getcwd(), agent=reference).build_any(place) as built, built.store as store:
        if isinstance(built, Agent):
            inner = internals(built)
            parts += await _parts(built.name, [built.model, inner.compaction_model], inner.toolsets)
            parts += await unfit_calls(built, store)
        parts += await unfit_workflows(None, built.name, None if isinstance(built, Agent) else built, store)
    return "it loads"


async def _parts(name: str, models: list[Provider | None], toolsets: Iterable[object]) -> list[Diagnosis]:
    findings = []
    for model in filter(None, models):
        for each in model.models if isinstance(model, Router) else [model]:
            findings.append(await _attempt(f"{name}, {each.name}", _model(each)))
    for server in (each for each in toolsets if isinstance(each, MCP)):
        findings.append(await _attempt(f"{name}, MCP server {server.name}", _server(server)))
    return findings


async def _model(model: Provider) -> str:
    if model.name.startswith("acp:"):
        _need("acp", "An ACP agent")
        async with asyncio.timeout(_SECONDS):
            is_isolated = isinstance(model, ACP) and await starts_isolated(model)
        return "it starts isolated; its login is not tried" if is_isolated else "not tried"
    return f"{_access(model)}; {await facts_of(model, _SECONDS)}"


def _access(model: Provider) -> str:
    if isinstance(model, Local):
        _need("local", "The local model")
        return "it is downloaded on first use"
    if isinstance(model, RemoteModel):
        return f"{model.check_access()}; not tried"
    return "not tried"


async def _server(server: MCP) -> str:
    async with asyncio.timeout(_SECONDS):
        return f"it offers {len(await server.tools())} tools{', and is isolated' * runs_isolated(server)}"


async def _shell(workspace: Workspace, entry: AgentEntry) -> str:
    """Run a command that changes nothing, since only that shows whether its isolation can be set up."""
    if entry.isolate is False and not entry.executor:
        return "it is not isolated, and can do all that your user can"
    try:
        async with asyncio.timeout(_SECONDS):
            said = await workspace.shell("test -w . || echo read-only")
    except ToolError as error:
        raise UsageError(str(error)) from None
    if "read-only" in said:
        return f"WARNING: its commands cannot write to {workspace.root}. Run Stoic as that folder's owner"
    return f"it runs through {entry.executor}" if entry.executor else "it runs isolated"


async def _rules(agent: Agent) -> str:
    """Warn of rules that match no tool. That is no failure, since a skill or an ACP agent can bring more."""
    names = await _tool_names(agent)
    rules = [rule for _, governance in internals(agent).gate.rules for rule in Policy(governance).named_rules]
    idle = {rule.written for rule in rules if rule.names_one_tool and rule.tool not in names}
    return (
        f"WARNING: these name none of its tools: {', '.join(sorted(idle))}" if idle else "they name its tools"
    )


async def _tool_names(agent: AgentLike) -> set[str]:
    names = set()
    for each in (agent, *agents_below(internals(agent).toolsets)):
        tools = [tool for toolset in internals(each).toolsets for tool in await toolset.tools()]
        names |= {tool.name for tool in (*tools, *transfer_tools(each.handoffs))}
    return names


def _need(extra: str, feature: str) -> None:
    if not find_spec(_EXTRAS[extra]):
        raise missing_extra(extra, feature)
