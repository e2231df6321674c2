"""Writes to the terminal. Whatever a model or a tool said is shown as text, and never obeyed."""

import re
import shlex
import sys
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager, redirect_stdout
from datetime import datetime
from typing import Any

import typer
from msgspec import json

from stoic._util.secrets import redact
from stoic.kernel.errors import StoicError
from stoic.kernel.usage import Usage

# Control characters, and those that reverse the direction of the text after them.
_ACTIVE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")

STDOUT = sys.stdout
"""The real one, even under `prints_aside`."""


def prints_aside() -> AbstractContextManager[object]:
    """What users' modules, tools and hooks print is no part of a command's result."""
    return redirect_stdout(sys.stderr)


def inert(text: str) -> str:
    return _ACTIVE.sub(lambda found: "" if found[0] == "\r" else ascii(found[0])[1:-1], text)


def say(text: str, *, end: str = "\n", **style: Any) -> None:
    """Write to standard output, which holds only what was asked for."""
    typer.echo((typer.style(inert(text), **style) if style else inert(text)) + end, STDOUT, nl=False)


def say_json(text: str) -> None:
    """Write JSON as UTF-8 in any locale, with escapes that leave its meaning alone."""
    typer.echo(_ACTIVE.sub(lambda found: f"\\u{ord(found[0]):04x}", text).encode(), STDOUT)


def note(text: str, **style: Any) -> None:
    typer.secho(inert(redact(text)), err=True, **(style or {"dim": True}))


def complain(error: StoicError) -> None:
    note(f"Error: {error}", fg="red")
    if error.session:
        note(f"Once that is fixed, go on with: {command_for('wake', error.session)}")


def command_for(*words: str) -> str:
    return shlex.join(["stoic", *words])


def print_json(value: object) -> None:
    say_json(json.format(json.encode(value, enc_hook=_plain), indent=2 if STDOUT.isatty() else 0).decode())


def _plain(value: object) -> Any:
    """A typed answer can be anything that pydantic knows."""
    from pydantic_core import to_jsonable_python

    return to_jsonable_python(value)


def print_table(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Only the last column is cut to fit, so that an id can always be copied."""
    from rich.cells import cell_len, set_cell_size
    from rich.console import Console

    cells = [[" ".join(inert(str(cell)).split()) for cell in row] for row in (columns, *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    if STDOUT.isatty():
        widths[-1] = min(widths[-1], max(20, Console().width - sum(widths[:-1]) - 2 * len(widths)))
    for number, row in enumerate(cells):
        line = "  ".join(set_cell_size(cell, width) for cell, width in zip(row, widths, strict=True))
        say(line.rstrip(), bold=number == 0)


def when(seconds: float) -> str:
    return f"{datetime.fromtimestamp(seconds):%Y-%m-%d %H:%M}"


def spent(turns: int, usage: Usage) -> str:
    cost = f", ${usage.usd:.4f}" if usage.usd else ""
    return f"{turns} turn{'s' * (turns != 1)}, {usage.total_tokens:,} tokens{cost}"


def written_call(name: str, arguments: dict[str, Any] | str) -> str:
    if isinstance(arguments, str):
        return f"{name}({arguments}"
    return f"{name}({', '.join(f'{key}={json.encode(value).decode()}' for key, value in arguments.items())})"
