"""`stoic run` and `stoic wake`."""

import mimetypes
import sys
import threading
from pathlib import Path
from typing import Annotated, Any

import typer

from stoic.agent.agent import Agent
from stoic.cli.finding import Place, model_meant, remember_store
from stoic.cli.guests import guest_meant, run_guest
from stoic.cli.options import (
    AgentOption,
    ConfigOption,
    JsonOption,
    ModelOption,
    ProjectOption,
    Session,
    StoreOption,
    blocking,
)
from stoic.cli.terminal import note
from stoic.cli.watching import Watcher
from stoic.kernel.errors import UsageError
from stoic.kernel.limits import Limits
from stoic.kernel.messages import Image
from stoic.runtime.stream import Stream
from stoic.service.sources import NotImported

commands = typer.Typer()

_LARGEST_INPUT = 20 * 2**20


@commands.command()
def run(
    goal: Annotated[list[str] | None, typer.Argument(help="What to do. Piped input is added to it.")] = None,
    agent: AgentOption = None,
    model: ModelOption = None,
    session: Annotated[
        str | None, typer.Option("--session", "-s", help="The session to continue or create.")
    ] = None,
    project: ProjectOption = None,
    criterion: Annotated[
        list[str] | None, typer.Option(help="What the result must meet. Repeatable.")
    ] = None,
    image: Annotated[
        list[Path] | None, typer.Option(help="A picture to add to the goal. Repeatable.")
    ] = None,
    require_tool: Annotated[
        bool, typer.Option("--require-tool", help="Force a call on the first turn.")
    ] = False,
    turns: Annotated[int | None, typer.Option(help="The most replies from the model.")] = None,
    tokens: Annotated[int | None, typer.Option(help="The budget in tokens.")] = None,
    usd: Annotated[float | None, typer.Option(help="The budget in dollars.")] = None,
    seconds: Annotated[float | None, typer.Option(help="The time limit.")] = None,
    context: Annotated[int | None, typer.Option(help="The window in tokens.")] = None,
    grant: Annotated[list[str] | None, typer.Option(help="A capability for a guest. Repeatable.")] = None,
    config: ConfigOption = None,
    store: StoreOption = None,
    as_json: JsonOption = False,
) -> None:
    """Work toward a goal, or run a guest: one of stoic.toml, a .py or .wasm file, or a folder/."""
    bounds: dict[str, Any] = {
        "turns": turns,
        "tokens": tokens,
        "usd": usd,
        "seconds": seconds,
        "context": context,
    }
    limits = Limits(**{name: value for name, value in bounds.items() if value is not None})
    place = Place(agent, config, store)
    if guest := guest_meant(place, list(goal or ()), model, grant or [], limits):
        if project or criterion or image or require_tool:
            raise UsageError(
                "A guest has no goal, so it takes no --project, --criterion, --image or --require-tool."
            )
        return blocking(run_guest)(guest, session, as_json)
    given = model_meant(model)  # It goes to the run, which records it for a wake.
    chosen = place.build(place.source(model))
    remember_store(chosen.store)
    text = "\n\n".join(part for part in (" ".join(goal or ()), _piped_input()) if part.strip())
    stream = chosen.stream(
        [text, *map(_image, image or ())],
        session=session,
        project=project,
        model=given,
        limits=limits,
        criteria=criterion,
        require_tool=require_tool,
    )
    return blocking(_follow)(chosen, stream, as_json)


@commands.command()
@blocking
async def wake(
    session: Session,
    agent: AgentOption = None,
    model: ModelOption = None,
    config: ConfigOption = None,
    store: StoreOption = None,
    as_json: JsonOption = False,
) -> int:
    """Continue a run that crashed, failed or is suspended."""
    given = model_meant(model)
    chosen = await Place(agent, config, store).agent_of(session)
    if not given and isinstance(chosen.model, NotImported):
        raise chosen.model.error()
    return await _follow(chosen, chosen.wake_stream(session, model=given), as_json)


async def _follow(agent: Agent, stream: Stream, as_json: bool) -> int:
    watcher = Watcher(as_json=as_json)
    agent.on_suspend = agent.on_suspend or watcher.on_suspend
    async with agent:
        return await watcher.watch(stream)


def _piped_input() -> str:
    if sys.stdin is None or sys.stdin.isatty():
        return ""
    waiting = threading.Timer(2, note, ["Waiting for the piped input to end. For none, add: < /dev/null"])
    waiting.start()
    try:
        return _bounded(sys.stdin.buffer.read(_LARGEST_INPUT + 1), "The piped input").decode("utf-8-sig")
    except UnicodeDecodeError:
        raise UsageError(
            "The piped input is not UTF-8 text. Convert it, or give a picture with --image."
        ) from None
    finally:
        waiting.cancel()


def _image(path: Path) -> Image:
    media_type = mimetypes.guess_type(path)[0] or {".webp": "image/webp"}.get(path.suffix.lower(), "")
    if not media_type.startswith("image/"):
        raise UsageError(f"{path} is not named like a picture. Give a .png, .jpg, .gif or .webp file.")
    try:
        with path.open("rb") as file:
            return Image(_bounded(file.read(_LARGEST_INPUT + 1), str(path)), media_type)
    except OSError as error:
        raise UsageError(f"{path} cannot be read: {error.strerror}.") from None


def _bounded(data: bytes, what: str) -> bytes:
    if len(data) > _LARGEST_INPUT:
        raise UsageError(f"{what} is larger than the limit of {_LARGEST_INPUT >> 20} MB.")
    return data
