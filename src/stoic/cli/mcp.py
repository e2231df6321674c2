"""The commands under `stoic mcp` that act on a server which agents use: log in, log out, read its prompts."""

import asyncio
import sys
import threading
from contextlib import suppress
from functools import partial
from typing import Annotated

import typer

from stoic._util.wording import unknown
from stoic.agent.internals import internals
from stoic.cli.options import AgentOption, ConfigOption, Selection, blocking
from stoic.cli.terminal import escape_controls, note, print_listing, say
from stoic.config.connections import build_mcp
from stoic.kernel.errors import UsageError
from stoic.kernel.messages import text_of
from stoic.tools import MCP

commands = typer.Typer(rich_markup_mode=None)

Server = Annotated[str, typer.Argument(help="The server's name, or its URL.", show_default=False)]


@commands.command()
@blocking
async def login(
    server: Server,
    browser: Annotated[bool, typer.Option(help="Open a browser, if this machine has one.")] = True,
    agent: AgentOption = None,
    config: ConfigOption = None,
) -> None:
    """Log in to an MCP server. Any machine's browser will do."""
    async with _find(server, Selection(agent, config)) as found:
        await found.login(partial(_visit, browser))
        note(f"Logged in to {found.name}, which offers {len(await found.tools())} tools.")


@commands.command()
@blocking
async def logout(server: Server, agent: AgentOption = None, config: ConfigOption = None) -> None:
    """Delete the tokens of an MCP server, and have them revoked."""
    found = _find(server, Selection(agent, config))
    note(f"Logged out of {found.name}." if await found.logout() else f"There is no login to {found.name}.")


@commands.command()
@blocking
async def prompt(
    server: Server,
    name: Annotated[str | None, typer.Argument(help="Without it, the prompts are listed.")] = None,
    arguments: Annotated[list[str] | None, typer.Argument(help="Each as NAME=VALUE.")] = None,
    agent: AgentOption = None,
    config: ConfigOption = None,
) -> None:
    """Print a prompt of an MCP server."""
    for word in (each for each in arguments or () if "=" not in each):
        raise UsageError(f"Write a prompt's argument as NAME=VALUE, not {word!r}.")
    async with _find(server, Selection(agent, config)) as found:
        if name:
            return say(
                text_of(await found.prompt(name, **dict(each.split("=", 1) for each in arguments or ())))
            )
        rows = [
            (each.name, " ".join(argument.name for argument in each.arguments or ()), each.description or "")
            for each in await found.prompts()
        ]
    return print_listing(("PROMPT", "ARGUMENTS", "DESCRIPTION"), rows, empty="It has no prompts.")


def _find(wanted: str, selection: Selection) -> MCP:
    """Find the server in stoic.toml or among an agent's tools. A URL needs neither."""
    if wanted.startswith(("http://", "https://")):
        return MCP(wanted)
    found, names = [], set[str]()
    is_in_code = ":" in (selection.agent or "")
    for entry in selection.config.select(selection.agent) if selection.config and not is_in_code else ():
        assert selection.config
        given = entry.mcp or {}
        if isinstance(given, dict):  # The others' secrets may not be at hand.
            names |= given.keys()
            given = {name: table for name, table in given.items() if name == wanted}
        found += build_mcp(given, selection.config.path.parent)
    if selection.agent and wanted not in (each.name for each in found):
        toolsets = internals(selection.build(selection.source())).toolsets
        found += [each for each in toolsets if isinstance(each, MCP)]
    matches = {each.url: each for each in found if each.name == wanted}
    if len(matches) > 1:
        raise UsageError(f"Several agents have a server called {wanted!r}. Choose one with --agent.")
    if not matches:
        problem = unknown("MCP server", wanted, sorted(names | {each.name for each in found}))
        raise UsageError(f"{problem} For one that is made in code, give its URL, or --agent.")
    return matches.popitem()[1]


async def _visit(wants_browser: bool, url: str) -> str:
    """Send the person to the page, and give the address that they paste, if they do."""
    from stoic.tools.mcp.login import is_reply, open_browser

    note("Open this page in a browser, on any machine:")
    typer.echo(escape_controls(url), err=True)  # Not through `note`, which could hide a part of it.
    note("On another machine it ends at a page that cannot load. Paste that page's address here.")
    if wants_browser:
        open_browser(url)
    loop, lines = asyncio.get_running_loop(), asyncio.Queue[str]()

    def read() -> None:
        # Unbuffered, since Python cannot exit while a thread holds the lock of sys.stdin.
        with suppress(Exception), open(sys.stdin.fileno(), "rb", buffering=0, closefd=False) as typed:
            for line in typed:
                loop.call_soon_threadsafe(lines.put_nowait, line.decode(errors="replace").strip("\"' \t\r\n"))

    threading.Thread(target=read, daemon=True).start()
    while not is_reply(address := await lines.get(), url):
        if address:
            note("That is not this login's address. Paste all of it, from http:// on.")
    return address
