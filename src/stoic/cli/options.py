"""The options that several commands share, and how a command is run."""

import asyncio
import signal
from collections.abc import Callable, Coroutine
from contextlib import suppress
from functools import wraps
from pathlib import Path
from typing import Annotated, Any, ParamSpec

import typer

from stoic.cli.terminal import prints_aside

P = ParamSpec("P")

Session = Annotated[str, typer.Argument(help="The session's id.", show_default=False)]
AgentOption = Annotated[
    str | None, typer.Option("--agent", "-a", help="A name in stoic.toml, or module:attribute.")
]
ConfigOption = Annotated[
    Path | None, typer.Option("--config", "-c", envvar="STOIC_CONFIG", help="In place of ./stoic.toml.")
]
ProjectOption = Annotated[
    str | None, typer.Option("--project", "-p", help="A project's name, or its folder.")
]
StoreOption = Annotated[str | None, typer.Option("--store", help="In place of the agent's own store.")]
ModelOption = Annotated[
    str | None,
    typer.Option("--model", "-m", help="A vendor:model, local or module:attribute, in place of the agent's."),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def blocking(command: Callable[P, Coroutine[Any, Any, int | None]]) -> Callable[P, None]:
    """Make a command of a coroutine that gives the exit code. Ctrl-C, SIGTERM and SIGHUP cancel it."""

    async def until_terminated(work: Coroutine[Any, Any, int | None]) -> int | None:
        task = asyncio.current_task()
        assert task
        with suppress(NotImplementedError, RuntimeError):  # On Windows, or off the main thread.
            for name in ("SIGTERM", "SIGHUP"):
                number = getattr(signal, name, signal.SIGTERM)
                if signal.getsignal(number) != signal.SIG_IGN:  # As under nohup.
                    asyncio.get_running_loop().add_signal_handler(number, task.cancel)
        return await work

    @wraps(command)
    def run(*args: P.args, **kwargs: P.kwargs) -> None:
        try:
            with prints_aside():
                code = asyncio.run(until_terminated(command(*args, **kwargs)))
        except KeyboardInterrupt:
            code = 128 + signal.SIGINT
        except asyncio.CancelledError:
            code = 128 + signal.SIGTERM
        raise typer.Exit(code or 0)

    return run
