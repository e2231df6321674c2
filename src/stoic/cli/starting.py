"""`stoic init`."""

from pathlib import Path
from typing import Annotated

import typer
from msgspec import json

from stoic.cli.terminal import note
from stoic.kernel.errors import UsageError
from stoic.service.config import FILE_NAME
from stoic.service.models import check_model

commands = typer.Typer()

_CONFIG = """\
store = "stoic.db"

[[agents]]
name = "helper"
model = {model}
instructions = "Be brief."
tools = ["helper_tools:add", "helper_tools:send_note"]
governance.ask = ["send_note"]  # You are asked before it runs.
"""
_TOOLS = '''\
from stoic import tool


@tool(idempotent=True)
def add(x: int, y: int) -> int:
    """Add two numbers."""
    return x + y


def send_note(text: str) -> str:
    """Leave a note for the team."""
    with open("notes.txt", "a", encoding="utf-8") as notes:
        print(text, file=notes)
    return "The note is in notes.txt."
'''


@commands.command()
def init(
    folder: Annotated[Path, typer.Argument(help="Where to write it.")] = Path(),
    model: Annotated[str, typer.Option("--model", "-m", help="A vendor:model, or local.")] = "local:tiny",
) -> None:
    """Write a stoic.toml and two tools to start from."""
    check_model(model, folder)
    files = {
        folder / FILE_NAME: _CONFIG.format(model=json.encode(model).decode()),
        folder / "helper_tools.py": _TOOLS,
    }
    if taken := [str(file) for file in files if file.exists()]:
        raise UsageError(f"There is a {taken[0]} already, so nothing was written.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for file, text in files.items():
            file.write_text(text, "utf-8")
    except OSError as error:
        raise UsageError(f"Cannot write in {folder}: {error.strerror}.") from None
    note(f"Wrote {' and '.join(map(str, files))}. In that folder, try:")
    note('  stoic doctor\n  stoic run "What is 17 + 28?" --require-tool', bold=True)
