"""Finds what would keep the configured agents from running."""

import asyncio
import os
from collections.abc import Awaitable, Callable, Iterable
from functools import partial
from importlib.util import find_spec

from stoic._util.folders import data_folder
from stoic.agent.agent import Agent
from stoic.agent.internals import AgentLike, internals
from stoic.agent.subagent import SubAgent
from stoic.config.build import build_agent, build_guest
from stoic.config.schema import AgentEntry, Config, GuestEntry
from stoic.doctor.findings import Finding, facts_of
from stoic.governance.governance import Policy
from stoic.kernel.errors import StoicError, missing_extra
from stoic.kernel.exchange import Provider
from stoic.memory import Journal
from stoic.providers import Local, Router
from stoic.providers.remote import RemoteModel
from stoic.sandbox.box import grants_of
from stoic.storage import open_store
from stoic.tools import MCP

_SECONDS = 30
_EXTRAS = {
    "local": "xllamacpp",
    "embed": "onnxruntime",
    "mcp": "mcp",
    "acp": "acp",
    "sandbox": "wasmtime",
    "server": "fastapi",
    "cluster": "temporalio",
    "otel": "opentelemetry",
}


async def check_up(
    config: Config | None, only: str | None, store: str | None, temporal: Callable[[Config], Awaitable[str]]
) -> list[Finding]:
    exam = _Exam()
    installed = [extra for extra, module in _EXTRAS.items() if find_spec(module)]
    exam.findings.append(Finding.of("extras", "ok", ", ".join(installed) or "none"))
    if config is None:
        exam.findings.append(Finding.of("stoic.toml", "ok", "there is none here; `stoic init` writes one"))
        await exam.check("store", partial(_store, store or str(data_folder() / "stoic.db")))
        return exam.findings
    entries = [config.entries.get(only) or config.entry(only)] if only else list(config.entries.values())
    remembering = {store or config.store_of(entry) for entry in entries if entry.memory}
    for place in dict.fromkeys(store or config.store_of(entry) for entry in entries):
        await exam.check("store", partial(_store, place, has_journal=place in remembering))
    if config.temporal:
        await exam.check("Temporal", partial(temporal, config))
    for entry in entries:
        await exam.check(entry.name, partial(exam.agent, config, entry))
    return exam.findings


class _Exam:
    def __init__(self) -> None:
        self.findings: list[Finding] = []

    async def check(self, subject: str, probe: Callable[[], Awaitable[str]]) -> None:
        try:
            self.findings.append(Finding.of(subject, "ok", await probe()))
        except StoicError as error:
            self.findings.append(Finding.of(subject, "fail", str(error)))
        except TimeoutError:
            self.findings.append(Finding.of(subject, "fail", f"no answer came in {_SECONDS} seconds"))

    async def agent(self, config: Config, entry: AgentEntry | GuestEntry) -> str:
        if isinstance(entry, GuestEntry):
            box = build_guest(config, entry, ":memory:").box
            _need("sandbox", "A guest")
            async with box:
                await self._parts(entry.name, [grants_of(box).model], grants_of(box).servers)
        else:
            checked = len(self.findings)
            async with build_agent(config, entry, ":memory:") as agent:
                await self._parts(
                    entry.name, [agent.model, internals(agent).compaction_model], internals(agent).toolsets
                )
                if entry.governance and all(each.is_fine for each in self.findings[checked:]):
                    await self.check(f"{entry.name}, rules", partial(_rules, agent))
        return "it loads"

    async def _parts(self, name: str, models: list[Provider | None], toolsets: Iterable[object]) -> None:
        for model in filter(None, models):
            for each in model._profiles[model.profile] if isinstance(model, Router) else [model]:
                await self.check(f"{name}, {each.name}", partial(_model, each))
        for server in (each for each in toolsets if isinstance(each, MCP)):
            await self.check(f"{name}, MCP server {server.name}", partial(_server, server))


async def _store(place: str, *, has_journal: bool = False) -> str:
    async with asyncio.timeout(_SECONDS), open_store(place) as store:
        probe = f"doctor-{os.urandom(4).hex()}"
        await store.release(probe, await store.acquire(probe))
        if has_journal:
            await Journal(store, probe, embedder=None).entries(limit=1)
        return f"{store} can be written"


async def _model(model: Provider) -> str:
    if model.name.startswith("acp:"):
        _need("acp", "An ACP agent")
        return "not tried"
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
        return f"it offers {len(await server.tools())} tools"


async def _rules(agent: Agent) -> str:
    """It is no failure, since a run can bring more tools, as a skill or an ACP agent does."""
    names = await _tool_names(agent)
    rules = [rule for _, governance in internals(agent).gate.rules for rule in Policy(governance).rules]
    idle = {rule.written for rule in rules if rule.names_one_tool and rule.tool not in names}
    return (
        f"WARNING: these name none of its tools: {', '.join(sorted(idle))}" if idle else "they name its tools"
    )


async def _tool_names(agent: AgentLike) -> set[str]:
    tools = [each for toolset in internals(agent).toolsets for each in await toolset.tools()]
    below = [await _tool_names(each.agent) for each in tools if isinstance(each, SubAgent)]
    return {each.name for each in tools}.union(*below)


def _need(extra: str, feature: str) -> None:
    if not find_spec(_EXTRAS[extra]):
        raise missing_extra(extra, feature)
