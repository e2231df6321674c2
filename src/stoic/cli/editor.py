"""The command `stoic acp`, with which an editor starts an agent."""

import asyncio
import os
import stat
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer
from msgspec.structs import replace

from stoic.agent.agent import Agent
from stoic.agent.internals import internals
from stoic.cli.options import (
    AgentOption,
    ConfigOption,
    ModelOption,
    Selection,
    StoreOption,
    TenantOption,
    blocking,
    load_model,
    remember_store,
)
from stoic.config.schema import FILE_NAME, is_file_store
from stoic.kernel.errors import UsageError, missing_extra

commands = typer.Typer()


@commands.command()
@blocking
async def acp(
    agent: AgentOption = None,
    model: ModelOption = None,
    mcp: Annotated[bool, typer.Option(help="Give the agent the editor's MCP servers.")] = True,
    tenant: TenantOption = None,
    config: ConfigOption = None,
    store: StoreOption = None,
) -> None:
    """Offer an agent to an editor, by the Agent Client Protocol over stdio."""
    if not find_spec("acp"):
        raise missing_extra("acp", "stoic acp")
    reader, writer = await _take_stdio()
    from stoic.server.acp.host import serve

    # The process moves to its first session's folder.
    config = config and config.expanduser().absolute()
    if store and is_file_store(store):
        store = str(Path(store).expanduser().absolute())

    def agent_for(folder: Path) -> Agent:
        selection = Selection(agent, config or folder / FILE_NAME, store, tenant)
        if not (config or (folder / FILE_NAME).exists()):
            selection.config = None
        source = replace(selection.source(model), folder=str(folder))
        if source.config and Path(source.config).parent != folder:
            source = replace(source, workspace=str(folder))
        built = selection.build(source)
        if given := load_model(model):
            built.model = internals(built).provider(given)
        remember_store(built.store)
        return built

    await serve(agent_for, reader, writer, takes_servers=mcp)


async def _take_stdio() -> tuple[asyncio.StreamReader, asyncio.StreamWriter]:
    """Keep both pipes for the protocol, out of the reach of tools and of the programs that they start."""
    if not all(stat.S_IFMT(os.fstat(each).st_mode) in (stat.S_IFIFO, stat.S_IFSOCK) for each in (0, 1)):
        raise UsageError(
            "An editor starts this command, and talks to it through pipes. Here, use `stoic chat`."
        )
    incoming, outgoing = os.fdopen(os.dup(0), "rb", 0), os.fdopen(os.dup(1), "wb", 0)
    with open(os.devnull) as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    loop, reader = asyncio.get_running_loop(), asyncio.StreamReader(limit=2**20)
    await loop.connect_read_pipe(lambda: asyncio.StreamReaderProtocol(reader), incoming)
    transport, protocol = await loop.connect_write_pipe(
        lambda: asyncio.StreamReaderProtocol(asyncio.StreamReader()), outgoing
    )
    return reader, asyncio.StreamWriter(transport, protocol, None, loop)
