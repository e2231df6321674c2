"""The commands that create, list and revoke a server's tokens."""

import re
from datetime import timedelta
from pathlib import Path
from typing import Annotated, cast

import typer
from msgspec import structs

from stoic.cli.options import ConfigOption, JsonOption, StoreOption, as_duration, blocking
from stoic.cli.terminal import format_time, note, print_json, print_listing, say
from stoic.config.schema import load_config
from stoic.kernel.errors import UsageError
from stoic.server.principal import Principal, Role
from stoic.storage import Store, open_store
from stoic.storage.tokens import Tokens

commands = typer.Typer()
_tokens = typer.Typer(no_args_is_help=True, help="Create, list and revoke the tokens of `stoic serve`.")
commands.add_typer(_tokens, name="token")


@_tokens.command()
@blocking
async def create(
    role: Annotated[str, typer.Option(help="user, approver or admin.")] = "user",
    tenant: Annotated[str | None, typer.Option(help="An admin with none may do everything.")] = None,
    sender: Annotated[str | None, typer.Option(help="Who it is for. Only an admin may have none.")] = None,
    expires: Annotated[str, typer.Option(help="How long it lasts, as in 12h or 30d, or never.")] = "90d",
    config: ConfigOption = None,
    store: StoreOption = None,
    as_json: JsonOption = False,
) -> None:
    """Make a token, and print it. It cannot be shown again."""
    who, lifetime = Principal(sender, tenant, cast(Role, role)), _lifetime(expires)
    async with _served(config, store) as served:
        text, token = await Tokens(served).create(who.role, who.tenant, who.sender, lifetime)
    if as_json:
        return print_json({"token": text, **structs.asdict(token)})
    say(text)
    until = f"until {format_time(token.expires)}" if token.expires else "until it is revoked"
    return note(f"Its id is {token.id}, and it lasts {until}. It cannot be shown again.")


@_tokens.command("list")
@blocking
async def list_tokens(
    tenant: Annotated[str | None, typer.Option(help="Only this tenant's.")] = None,
    config: ConfigOption = None,
    store: StoreOption = None,
    as_json: JsonOption = False,
) -> None:
    """List the tokens, newest first."""
    async with _served(config, store) as served:
        tokens = [each for each in await Tokens(served).all() if tenant in (None, each.tenant)]
    if as_json:
        return print_json([{**structs.asdict(each), "status": each.status} for each in tokens])
    rows = [
        (
            t.id,
            t.status,
            t.role,
            t.tenant or "-",
            t.sender or "-",
            format_time(t.expires) if t.expires else "never",
        )
        for t in tokens
    ]
    columns = ("ID", "STATUS", "ROLE", "TENANT", "SENDER", "EXPIRES")
    return print_listing(columns, rows, empty="There are no tokens. `stoic token create` makes one.")


@_tokens.command()
@blocking
async def revoke(
    id: Annotated[str, typer.Argument(help="The token's id.", show_default=False)],
    config: ConfigOption = None,
    store: StoreOption = None,
) -> None:
    """End a token, in every server that shares the store."""
    async with _served(config, store) as served:
        note(f"Revoked {await Tokens(served).revoke(id)}.")


def _served(path: Path | None, store: str | None) -> Store:
    """Open the store that `stoic serve` would, without building its agents."""
    if not store:
        config = load_config(path)
        store, *others = {config.store_of(entry) for entry in config.entries.values()} or {
            config.store_of(None)
        }
        if others:
            raise UsageError(f"{config.path} names several stores. Choose the server's with --store.")
    if store == ":memory:":
        raise UsageError("A store in memory cannot keep tokens for a server. Give a file or a URL.")
    return open_store(store)


def _lifetime(text: str) -> timedelta | None:
    if (text := text.strip().lower()) == "never":
        return None
    if not re.fullmatch(r"[1-9]\d{0,4} ?[smhdw]", text):
        raise UsageError(f"--expires takes a number and s, m, h, d or w, as in 30d, or never. Not {text!r}.")
    return as_duration(text)
