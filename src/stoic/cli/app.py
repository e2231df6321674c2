"""The list of commands."""

from typing import Annotated

import typer

from stoic.cli import (
    chatting,
    copying,
    doctor,
    evaluating,
    library,
    moving,
    offering,
    remembering,
    running,
    serving,
    sessions,
    starting,
    steering,
)
from stoic.cli.exporting_spans import export_if_asked

app = typer.Typer(
    no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None
)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(version("stoic"))
        raise typer.Exit


@app.callback()
def _stoic(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Run LLM agents that survive crashes."""
    export_if_asked()


for _group in (
    starting,
    doctor,
    running,
    serving,
    offering,
    sessions,
    chatting,
    steering,
    remembering,
    copying,
    moving,
    evaluating,
    library,
):
    app.add_typer(_group.commands)
