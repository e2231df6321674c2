"""Writes to the terminal. Whatever a model or a tool said is shown as text, and never obeyed."""

import re
import shlex
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, redirect_stdout
from contextvars import ContextVar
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
"""This is the real standard output, even under `stdout_to_stderr`."""


def stdout_to_stderr() -> AbstractContextManager[object]:
    """Send what users' modules, tools and hooks print to standard error, away from a command's result."""
    return redirect_stdout(sys.stderr)


def escape_controls(text: str) -> str:
    """Write control characters as escapes, so that the terminal shows them and does not obey them."""
    return _ACTIVE.sub(lambda found: "" if found[0] == "\r" else ascii(found[0])[1:-1], text)


def say(text: str, *, end: str = "\n", **style: Any) -> None:
    """Write to standard output, which holds only what was asked for."""
    typer.echo(
        (typer.style(escape_controls(text), **style) if style else escape_controls(text)) + end,
        STDOUT,
        nl=False,
    )


def say_json(text: str) -> None:
    """Write JSON as UTF-8 in any locale, with escapes that leave its meaning alone."""
    typer.echo(_ACTIVE.sub(lambda found: f"\\u{ord(found[0]):04x}", text).encode(), STDOUT)


def note(text: str, **style: Any) -> None:
    """Write a remark for the person to standard error, without secrets."""
    typer.secho(escape_controls(redact(text)), err=True, **(style or {"dim": True}))


def print_error(error: StoicError) -> None:
    """Report an error, with the command that continues its session if it has one."""
    note(f"Error: {error}", fg="red")
    if error.session:
        note(f"Once that is fixed, go on with: {command_for('wake', error.session)}")


chosen_tenant: ContextVar[str | None] = ContextVar("chosen_tenant", default=None)
"""This is the command's --tenant, which each command that it suggests needs too."""


def command_for(*words: str) -> str:
    """Write a `stoic` command, quoted so that it can be pasted into a shell."""
    tenant = chosen_tenant.get()
    return shlex.join(["stoic", *words, *([] if tenant is None else ["--tenant", tenant])])


def print_json(value: object) -> None:
    """Print a value as JSON, which is indented only in a terminal."""
    say_json(json.format(json.encode(value, enc_hook=_plain), indent=2 if STDOUT.isatty() else 0).decode())


def _plain(value: object) -> Any:
    """Convert what msgspec cannot, since a typed answer can be anything that pydantic knows."""
    from pydantic_core import to_jsonable_python

    return to_jsonable_python(value)


def print_table(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print aligned columns. Only the last is cut to fit, so that an id can always be copied."""
    from rich.cells import cell_len, set_cell_size
    from rich.console import Console

    cells = [[" ".join(escape_controls(str(cell)).split()) for cell in row] for row in (columns, *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    if STDOUT.isatty():
        widths[-1] = min(widths[-1], max(20, Console().width - sum(widths[:-1]) - 2 * len(widths)))
    for number, row in enumerate(cells):
        line = "  ".join(set_cell_size(cell, width) for cell, width in zip(row, widths, strict=True))
        say(line.rstrip(), bold=number == 0)


def print_listing(columns: Sequence[str], rows: Iterable[Sequence[object]], *, empty: str) -> None:
    """Print a table or, if there are no rows, the note `empty`."""
    if listed := list(rows):
        print_table(columns, listed)
    else:
        note(empty)


@contextmanager
def progress_bar(task: str, *, transient: bool = False) -> Iterator[Callable[..., None]]:
    """Show a bar on standard error. The block gets a function to call as `update(done, total, task)`."""
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=transient) as progress:
        bar = progress.add_task(task, total=None)
        yield lambda done, total, task=None: progress.update(
            bar, completed=done, total=total, description=task
        )


def counted(count: int, noun: str) -> str:
    """Write a number with its noun, as in "1 call" or "2,000 calls"."""
    return f"{count:,} {noun}{'s' * (count != 1)}"


def format_time(seconds: float) -> str:
    return f"{datetime.fromtimestamp(seconds):%Y-%m-%d %H:%M}"


def format_usage(turns: int | None, usage: Usage) -> str:
    cost = f", ${usage.usd:.4f}" if usage.usd else ""
    taken = "" if turns is None else f"{counted(turns, 'turn')}, "
    return f"{taken}{usage.total_tokens:,} tokens{cost}"


def format_call(name: str, arguments: dict[str, Any] | str) -> str:
    """Write a call as `name(key=value)`. Arguments that did not parse are shown as they came."""
    if isinstance(arguments, str):
        return f"{name}({arguments}"
    return f"{name}({', '.join(f'{key}={json.encode(value).decode()}' for key, value in arguments.items())})"
