"""The command that moves a store into PostgreSQL."""

from pathlib import Path
from typing import Annotated

import typer

from stoic.cli.terminal import note, print_table
from stoic.kernel.errors import UsageError
from stoic.storage import SQLiteStore, open_store

commands = typer.Typer()


@commands.command()
def copy(
    source: Annotated[Path, typer.Argument(help="A SQLite store that nothing is using.", show_default=False)],
    target: Annotated[str, typer.Argument(help="An empty database's postgresql:// URL.", show_default=False)],
    guest: Annotated[
        list[str] | None, typer.Option(help="A guest that has a database but no session left.")
    ] = None,
) -> None:
    """Copy a whole SQLite store into PostgreSQL, and check the copy."""
    store = open_store(target)
    if isinstance(store, SQLiteStore) or ":/" in source.as_posix().removeprefix(source.drive):
        raise UsageError("Give the SQLite file first, and then a postgresql:// URL.")

    from rich.console import Console
    from rich.progress import Progress

    from stoic.service.store_copy import copy_store
    from stoic.storage.postgres.store import PostgresStore

    assert isinstance(store, PostgresStore)
    with Progress(console=Console(stderr=True), transient=True) as progress:
        bar = progress.add_task("Preparing", total=None)
        counts = copy_store(
            source.expanduser().resolve(),
            store,
            guest or (),
            lambda task, done, total: progress.update(bar, description=task, completed=done, total=total),
        )
    print_table(("TABLE", "ROWS"), counts.items())
    note(f"Copied to {store} and checked. Use that as the store from now on: a run must not go on in both.")
