"""`stoic mcp`."""

from contextlib import redirect_stdout
from importlib.util import find_spec
from pathlib import Path

import typer

from stoic.cli.options import ConfigOption, StoreOption, blocking
from stoic.cli.serving import log_to_terminal
from stoic.cli.terminal import STDOUT
from stoic.kernel.errors import missing_extra
from stoic.service.config import FILE_NAME, load_config
from stoic.service.fleet import Fleet
from stoic.service.supervisor import Supervisor

commands = typer.Typer()


@commands.command()
@blocking
async def mcp(config: ConfigOption = None, store: StoreOption = None) -> None:
    """Offer the agents of stoic.toml as MCP tools, over stdio."""
    if not find_spec("mcp"):
        raise missing_extra("mcp", "stoic mcp")
    fleet = Fleet.configured(load_config(config or Path(FILE_NAME)), store)
    from stoic.service.mcp_server import offer

    log_to_terminal()
    with redirect_stdout(STDOUT):  # The protocol runs on it.
        await offer(Supervisor(fleet))
