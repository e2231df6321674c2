"""The commands that keep the agents of `stoic.toml` going: `serve`, `worker` and `mcp`."""

import asyncio
import gc
import logging
import os
import secrets
from contextlib import redirect_stdout
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from stoic._util.wording import describe
from stoic.cli.mcp import commands as mcp_commands
from stoic.cli.options import ConfigOption, StoreOption, blocking
from stoic.cli.terminal import STDOUT, escape_controls, note
from stoic.config.schema import load_config
from stoic.kernel.errors import StoicError, missing_extra
from stoic.service.fleet import Fleet
from stoic.service.supervisor import Supervisor, supervisor_for

commands = typer.Typer()


@commands.command()
def serve(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535)] = 8420,
    config: ConfigOption = None,
    store: StoreOption = None,
) -> None:
    """Keep the agents of stoic.toml going, behind an HTTP API and a dashboard."""
    from stoic.server import app_for

    given = os.environ.get("STOIC_TOKEN", "").strip()
    token = given or secrets.token_urlsafe(24)
    settings = load_config(config)
    app = app_for(supervisor_for(settings, store), token, settings.access)

    def announce(url: str) -> None:
        note(f"Serving on {url}", bold=True)
        if not given:  # Not through `note`, which hides secrets.
            typer.echo(f"Token: {token}\nDashboard: {url}/#token={token}", err=True)

    from stoic.server.app import host as run_app

    _log_to_terminal()
    _tune_collector()
    asyncio.run(run_app(app, host, port, announce))


@commands.command()
@blocking
async def worker(config: ConfigOption = None, store: StoreOption = None) -> int:
    """Run the agents of stoic.toml for a cluster."""
    settings = load_config(config)
    _log_to_terminal()
    _tune_collector()
    async with supervisor_for(settings, store, is_worker=True) as supervisor:
        note(f"Working on {supervisor.store}", bold=True)
        try:
            await asyncio.shield(supervisor.dispatch.polling)  # type: ignore[attr-defined]
        except asyncio.CancelledError:
            note("Draining.")
        except Exception as error:
            raise StoicError(f"The worker has lost Temporal: {describe(error)}") from error
    return 0


def _tune_collector() -> None:
    """Collect garbage less often. Runs leave no cycles, so searching hundreds of them wastes time."""
    gc.set_threshold(50_000)


class _EscapingFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return escape_controls(super().format(record))


def _log_to_terminal() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_EscapingFormatter("%(asctime)s %(levelname)s %(message)s"))
    logging.getLogger("stoic").addHandler(handler)


commands.add_typer(mcp_commands, name="mcp")


@mcp_commands.callback(invoke_without_command=True)
def mcp(context: typer.Context, config: ConfigOption = None, store: StoreOption = None) -> None:
    """Offer the agents of stoic.toml as MCP tools, over stdio. Its commands are for the servers they use."""
    if context.invoked_subcommand is None:
        _offer_as_tools(config, store)
    elif config:
        context.default_map = {context.invoked_subcommand: {"config": config}}


@blocking
async def _offer_as_tools(config: Path | None, store: str | None) -> None:
    if not find_spec("mcp"):
        raise missing_extra("mcp", "stoic mcp")
    fleet = Fleet.configured(load_config(config), store)
    from stoic.service.mcp_server import offer

    _log_to_terminal()
    with redirect_stdout(STDOUT):  # The protocol runs on it.
        await offer(Supervisor(fleet))
