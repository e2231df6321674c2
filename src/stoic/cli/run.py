"""`stoic run` and `stoic wake`."""

import asyncio
import getpass
import mimetypes
import os
import select
import sys
import threading
from contextlib import suppress
from hashlib import sha256
from importlib import import_module
from pathlib import Path
from typing import Annotated, Any

import typer

from stoic._util.wording import shorten
from stoic.agent.agent import Agent
from stoic.agent.conversation import Conversation
from stoic.cli.display import EXIT_CODES, Watcher, can_prompt
from stoic.cli.options import (
    AgentOption,
    ConfigOption,
    JsonOption,
    ModelOption,
    Place,
    ProjectOption,
    Session,
    StoreOption,
    blocking,
    model_meant,
    remember_store,
)
from stoic.cli.terminal import complain, note, print_json, prints_aside, say
from stoic.config.build import Guest, NotImported, build_guest
from stoic.config.schema import FILE_NAME, Config, GuestEntry
from stoic.kernel.errors import StoicError, UsageError
from stoic.kernel.limits import Limits
from stoic.kernel.messages import Image
from stoic.runtime.config import new_session_id
from stoic.runtime.log import read_state
from stoic.runtime.stream import Stream
from stoic.sandbox.box import launch


def guest_meant(
    place: Place, words: list[str], model: str | None, grants: list[str], limits: Limits
) -> Guest | None:
    """A guest of the configuration, or else a file that is given in place of a goal."""
    config = place.config or Config(Path.cwd() / FILE_NAME, {}, {})
    entry = config.guests.get(place.agent or "")
    if not place.agent and len(words) == 1 and _is_guest_file(words[0]):
        file = Path(words.pop()).resolve()
        entry = next((each for each in config.guests.values() if config.locate(each.guest) == file), None)
        # Named after its whole path, so that it shares no database or mailbox with another file.
        entry = entry or GuestEntry(
            name=f"{file.stem}-{sha256(bytes(file)).hexdigest()[:6]}", guest=str(file)
        )
    elif not (place.agent or config.agents or model) and len(config.guests) == 1:
        (entry,) = config.guests.values()
    if entry is None:
        if grants:
            raise UsageError(
                "--grant is for a guest. Give its .py or .wasm file, or its folder as in scanner/."
            )
        return None
    if words:
        raise UsageError(f"{entry.name} is a guest, which takes no goal.")
    entry.capabilities = [*entry.capabilities, *grants]
    entry.model = model or entry.model
    entry.seconds = limits.seconds or entry.seconds
    entry.limits = entry.limits | dict(limits.given) | {"seconds": None}
    with prints_aside():
        guest = build_guest(config, entry, place.store)
    remember_store(guest.box.store)
    return guest


async def run_guest(guest: Guest, session: str | None, as_json: bool) -> int:
    watcher = Watcher(as_json=as_json)
    guest.box.on_suspend = guest.box.on_suspend or watcher.on_suspend
    async with guest.box as box:
        outcome = await launch(box, guest.path, session or new_session_id(), watcher)
    if as_json:
        print_json(outcome)
    else:
        note(f"{outcome.error or ''}\n{outcome.status}: session {outcome.session}".lstrip())
    return EXIT_CODES["error" if outcome.status == "out_of_fuel" else outcome.status]


def _is_guest_file(word: str) -> bool:
    return word.endswith((".py", ".wasm", "/")) and (os.path.exists(word) or word.split() == [word])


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


_HELP = "/new starts afresh, /remember TEXT keeps a fact, /quit or Ctrl-D leaves. Ctrl-C stops a reply."
_SHOWN_AGAIN = 4


@commands.command()
def chat(
    agent: AgentOption = None,
    model: ModelOption = None,
    sender: Annotated[str | None, typer.Option(help="Who is talking. By default your login.")] = None,
    project: ProjectOption = None,
    config: ConfigOption = None,
    store: StoreOption = None,
) -> None:
    """Talk with an agent, from where you left off."""
    chosen = Place(agent, config, store).new_agent(model)
    conversation = chosen.conversation(sender or getpass.getuser(), "terminal", project)
    watcher = Watcher(as_json=False, is_chat=True)
    chosen.on_suspend = chosen.on_suspend or watcher.on_suspend
    if can_prompt():
        with suppress(ImportError):
            import_module("readline")  # It gives `input` line editing and a history.
    with asyncio.Runner() as runner:
        note(f"{chosen.name}, on {chosen.model.name}. {_HELP}")
        runner.run(_show_last_words(chosen, conversation))
        while (line := _read()) not in (None, "/quit", "/exit"):
            try:
                with prints_aside():
                    runner.run(_take(line or "", conversation, watcher))
            except KeyboardInterrupt:
                note("Stopped.")
            except StoicError as error:
                error.session = None
                complain(error)
        runner.run(chosen.aclose())


def _read() -> str | None:
    try:
        lines = [input("\nyou> " if can_prompt() else "")]
        while can_prompt() and select.select([sys.stdin], [], [], 0.05)[0]:  # The rest of a paste.
            lines.append(input())
        return "\n".join(lines).strip()
    except KeyboardInterrupt:
        return ""
    except EOFError:
        return None


async def _take(line: str, conversation: Conversation, watcher: Watcher) -> None:
    match line.split(maxsplit=1):
        case []:
            pass
        case ["/new"]:
            await conversation.close()
            note("That conversation is closed, and its summary kept.")
        case ["/remember", fact]:
            await conversation.remember(fact)
            note("Kept.")
        case [command, *_] if command.startswith("/") and command[1:].isalpha():
            note(_HELP)
        case _:
            await watcher.watch(conversation.complete_stream(line))


async def _show_last_words(agent: Agent, conversation: Conversation) -> None:
    if (session := await conversation.session()) and can_prompt():
        state = await read_state(agent.store, session)
        spoken = [each for each in state.messages if each.text in state.goals or each.role == "assistant"]
        for message in [each for each in spoken if each.text][-_SHOWN_AGAIN:]:
            say(f"{'you> ' if message.role == 'user' else ''}{shorten(message.text, 400)}", dim=True)
