"""The commands that run an agent, a workflow or a guest in this process: `run`, `wake` and `chat`."""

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
from typing import Annotated, Any, Literal

import typer

from stoic._util.wording import shorten
from stoic.agent.agent import Agent
from stoic.agent.conversation import Conversation
from stoic.cli import workflows
from stoic.cli.display import EXIT_CODES, RunPrinter, can_prompt
from stoic.cli.options import (
    AgentOption,
    ConfigOption,
    JsonOption,
    ModelOption,
    ProjectOption,
    Selection,
    Session,
    StoreOption,
    TenantOption,
    blocking,
    enforce_budgets,
    load_model,
    remember_store,
)
from stoic.cli.terminal import note, print_error, print_json, say, stdout_to_stderr
from stoic.config.build import Guest, UnloadedProvider, build_guest
from stoic.config.schema import FILE_NAME, Config, GuestEntry
from stoic.kernel.documents import file_from
from stoic.kernel.errors import StoicError, UsageError
from stoic.kernel.exchange import Provider
from stoic.kernel.limits import Limits
from stoic.kernel.messages import LARGEST_FILE, File, Image, encodable
from stoic.kernel.result import done_with
from stoic.runtime.config import new_session_id
from stoic.runtime.log import read_state
from stoic.runtime.queue import Standing
from stoic.runtime.stream import EventSink, Stream
from stoic.runtime.tenants import for_tenant
from stoic.sandbox.box import launch
from stoic.workflows.workflow import Workflow, WorkflowRun


def _select_guest(
    selection: Selection, words: list[str], model: str | None, grants: list[str], limits: Limits
) -> Guest | None:
    """Build the guest that the arguments mean, if any: one of `stoic.toml`, or a file in place of a goal."""
    config = selection.config or Config(Path.cwd() / FILE_NAME, {}, {})
    entry = config.guests.get(selection.agent or "")
    is_for_workflow = bool(config.workflows and words and words[0].partition("=")[0].isidentifier())
    if not (selection.agent or is_for_workflow) and len(words) == 1 and _is_guest_file(words[0]):
        file = Path(words.pop()).resolve()
        entry = next((each for each in config.guests.values() if config.locate(each.guest) == file), None)
        # Named after its whole path, so that it shares no database or mailbox with another file.
        entry = entry or GuestEntry(
            name=f"{file.stem}-{sha256(bytes(file)).hexdigest()[:6]}", guest=str(file)
        )
    elif not (selection.agent or config.agents or config.workflows or model) and len(config.guests) == 1:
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
    with stdout_to_stderr():
        guest = build_guest(config, entry, selection.store)
    remember_store(guest.box.store)
    enforce_budgets(config, guest.box.store)
    return Guest(for_tenant(guest.box, selection.tenant), guest.path)


async def _run_guest(guest: Guest, session: str | None, sender: str | None, as_json: bool) -> int:
    printer = RunPrinter(as_json=as_json)
    guest.box.on_suspend = guest.box.on_suspend or printer.on_suspend
    async with guest.box as box:
        outcome = await launch(box, guest.path, session or new_session_id(), printer, sender=sender)
    if as_json:
        print_json(outcome)
    else:
        note(f"{outcome.error or ''}\n{outcome.status}: session {outcome.session}".lstrip())
    return EXIT_CODES["error" if outcome.status == "out_of_fuel" else outcome.status]


def _is_guest_file(word: str) -> bool:
    return word.endswith((".py", ".wasm", "/")) and (os.path.exists(word) or word.split() == [word])


commands = typer.Typer()

_LARGEST_INPUT = 20 * 2**20

Stay = Annotated[bool, typer.Option("--stay", help="Have a workflow wait in this process, however long.")]


@commands.command()
def run(
    goal: Annotated[
        list[str] | None,
        typer.Argument(help="What to do. Piped input is added to it. For a workflow, name=value or JSON."),
    ] = None,
    agent: AgentOption = None,
    model: ModelOption = None,
    session: Annotated[
        str | None, typer.Option("--session", "-s", help="The session to continue or create.")
    ] = None,
    sender: Annotated[str | None, typer.Option(help="The person whose session it is.")] = None,
    project: ProjectOption = None,
    criterion: Annotated[
        list[str] | None, typer.Option(help="What the result must meet. Repeatable.")
    ] = None,
    image: Annotated[
        list[Path] | None, typer.Option(help="A picture to add to the goal. Repeatable.")
    ] = None,
    attach: Annotated[
        list[Path] | None, typer.Option(help="A PDF, a text file, a picture or audio to add. Repeatable.")
    ] = None,
    require_tool: Annotated[
        bool, typer.Option("--require-tool", help="Force a call on the first turn.")
    ] = False,
    pending: Annotated[
        Literal["keep", "decline"], typer.Option(help="What becomes of the session's calls that wait.")
    ] = "decline",
    turns: Annotated[int | None, typer.Option(help="The most replies from the model.")] = None,
    tokens: Annotated[int | None, typer.Option(help="The budget in tokens.")] = None,
    usd: Annotated[float | None, typer.Option(help="The budget in dollars.")] = None,
    seconds: Annotated[float | None, typer.Option(help="The time limit.")] = None,
    context: Annotated[int | None, typer.Option(help="The window in tokens.")] = None,
    grant: Annotated[list[str] | None, typer.Option(help="A capability for a guest. Repeatable.")] = None,
    stay: Stay = False,
    tenant: TenantOption = None,
    config: ConfigOption = None,
    store: StoreOption = None,
    as_json: JsonOption = False,
) -> None:
    """Work toward a goal, or run a workflow or a guest. A guest may be a .py or .wasm file, or a folder/."""
    bounds: dict[str, Any] = {
        "turns": turns,
        "tokens": tokens,
        "usd": usd,
        "seconds": seconds,
        "context": context,
    }
    limits = Limits(**{name: value for name, value in bounds.items() if value is not None})
    selection = Selection(agent, config, store, tenant)
    if guest := _select_guest(selection, list(goal or ()), model, grant or [], limits):
        if project or criterion or image or attach or require_tool:
            raise UsageError(
                "A guest has no goal, so it takes no --project, --criterion, --image, --attach "
                "or --require-tool."
            )
        _refuse_stay(stay)
        return blocking(_run_guest)(guest, session, sender, as_json)
    given = load_model(model)  # It goes to the run, which records it for a wake.
    chosen = selection.build_any(selection.source(model))
    remember_store(chosen.store)
    if isinstance(chosen, Workflow):
        if model or project or criterion or image or attach or require_tool or turns or context:
            raise UsageError(
                f"{chosen.name} is a workflow, so it takes no --model, --project, --criterion, --image, "
                "--attach, --require-tool, --turns or --context."
            )
        arguments = workflows.arguments_for(chosen, goal or [], _piped_input)
        start = WorkflowRun(chosen, session, limits=limits, stay=stay, sender=sender)
        return blocking(workflows.follow)(chosen, start, arguments, as_json)
    _refuse_stay(stay)
    text = "\n\n".join(part for part in (" ".join(goal or ()), _piped_input()) if part.strip())
    stream = chosen.stream(
        [text, *map(_image, image or ()), *map(_attachment, attach or ())],
        session=session,
        sender=sender,
        project=project,
        model=given,
        limits=limits,
        criteria=criterion,
        require_tool=require_tool,
        pending=pending,
        speakers=True,
        hosted=True,
    )
    return blocking(_follow)(chosen, stream, as_json)


@commands.command()
@blocking
async def wake(
    session: Session,
    agent: AgentOption = None,
    model: ModelOption = None,
    stay: Stay = False,
    tenant: TenantOption = None,
    config: ConfigOption = None,
    store: StoreOption = None,
    as_json: JsonOption = False,
) -> int:
    """Continue a run that crashed, failed or is suspended."""
    given = load_model(model)
    chosen = await Selection(agent, config, store, tenant).owner_of(session)
    if isinstance(chosen, Workflow):
        if model:
            raise UsageError(f"{chosen.name} is a workflow, so it takes no --model.")
        return await workflows.follow(chosen, WorkflowRun(chosen, session, stay=stay), None, as_json)
    _refuse_stay(stay)
    if not given and isinstance(chosen.model, UnloadedProvider):
        raise chosen.model.error()
    if (await Standing.read(chosen.store, session)).goals:
        return await _follow(chosen, _with_queue(chosen, session, given), as_json)
    return await _follow(
        chosen, chosen.wake_stream(session, model=given, speakers=True, hosted=True), as_json
    )


def _with_queue(agent: Agent, session: str, model: Provider | str | None) -> Stream:
    """A stream has one run, so this has only the end of the last goal that was queued."""

    async def wake(sink: EventSink) -> None:
        result = await agent.wake(session, model=model)
        sink.emit(done_with(result))

    return Stream(session, wake)


def _refuse_stay(stay: bool) -> None:
    if stay:
        raise UsageError("--stay is for a workflow.")


async def _follow(agent: Agent, stream: Stream, as_json: bool) -> int:
    printer = RunPrinter(as_json=as_json)
    agent.on_suspend = agent.on_suspend or printer.on_suspend
    async with agent:
        return await printer.watch(stream)


def _piped_input() -> str:
    if sys.stdin is None or sys.stdin.isatty():
        return ""
    waiting = threading.Timer(2, note, ["Waiting for the piped input to end. For none, add: < /dev/null"])
    waiting.start()
    try:
        return _bounded(sys.stdin.buffer.read(_LARGEST_INPUT + 1), "The piped input").decode("utf-8-sig")
    except UnicodeDecodeError:
        raise UsageError(
            "The piped input is not UTF-8 text. Convert it, or give a file with --attach."
        ) from None
    finally:
        waiting.cancel()


def _image(path: Path) -> Image:
    media_type = mimetypes.guess_type(path)[0] or {".webp": "image/webp"}.get(path.suffix.lower(), "")
    if not media_type.startswith("image/"):
        raise UsageError(f"{path} is not named like a picture. Give a .png, .jpg, .gif or .webp file.")
    return Image(_bounded(_read(path, _LARGEST_INPUT), str(path)), media_type)


def _attachment(path: Path) -> File:
    if not (data := _read(path, LARGEST_FILE)):
        raise UsageError(f"{path} is empty.")
    if len(data) > LARGEST_FILE:
        raise UsageError(f"{path} is larger than the limit of {LARGEST_FILE // 10**6} MB.")
    file = file_from(data, name=encodable(path.name))
    if isinstance(file, Image):
        _bounded(data, str(path))
    return file


def _read(path: Path, most: int) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(most + 1)
    except OSError as error:
        raise UsageError(f"{path} cannot be read: {error.strerror}.") from None


def _bounded(data: bytes, what: str) -> bytes:
    if len(data) > _LARGEST_INPUT:
        raise UsageError(f"{what} is larger than the limit of {_LARGEST_INPUT >> 20} MB.")
    return data


_CHAT_HELP = "/new starts afresh, /remember TEXT keeps a fact, /quit or Ctrl-D leaves. Ctrl-C stops a reply."
_RECENT_MESSAGES = 4


@commands.command()
def chat(
    agent: AgentOption = None,
    model: ModelOption = None,
    sender: Annotated[str | None, typer.Option(help="Who is talking. By default your login.")] = None,
    project: ProjectOption = None,
    tenant: TenantOption = None,
    config: ConfigOption = None,
    store: StoreOption = None,
) -> None:
    """Talk with an agent, from where you left off."""
    chosen = Selection(agent, config, store, tenant).new_agent(model)
    conversation = chosen.conversation(sender or getpass.getuser(), "terminal", project)
    printer = RunPrinter(as_json=False, is_chat=True)
    chosen.on_suspend = chosen.on_suspend or printer.on_suspend
    if can_prompt():
        with suppress(ImportError):
            import_module("readline")  # It gives `input` line editing and a history.
    with asyncio.Runner() as runner:
        note(f"{chosen.name}, on {chosen.model.name}. {_CHAT_HELP}")
        runner.run(_show_recent_messages(chosen, conversation))
        while (line := _read_line()) not in (None, "/quit", "/exit"):
            try:
                with stdout_to_stderr():
                    runner.run(_handle_line(line or "", conversation, printer))
            except KeyboardInterrupt:
                note("Stopped.")
            except StoicError as error:
                error.session = None
                print_error(error)
        runner.run(chosen.aclose())


def _read_line() -> str | None:
    try:
        lines = [input("\nyou> " if can_prompt() else "")]
        while can_prompt() and select.select([sys.stdin], [], [], 0.05)[0]:  # The rest of a paste.
            lines.append(input())
        return "\n".join(lines).strip()
    except KeyboardInterrupt:
        return ""
    except EOFError:
        return None


async def _handle_line(line: str, conversation: Conversation, printer: RunPrinter) -> None:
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
            note(_CHAT_HELP)
        case _:
            await printer.watch(conversation.complete_stream(line, speakers=True, hosted=True))


async def _show_recent_messages(agent: Agent, conversation: Conversation) -> None:
    if (session := await conversation.session()) and can_prompt():
        state = await read_state(agent.store, session)
        spoken = [each for each in state.messages if each.text in state.goals or each.role == "assistant"]
        for message in [each for each in spoken if each.text][-_RECENT_MESSAGES:]:
            say(f"{'you> ' if message.role == 'user' else ''}{shorten(message.text, 400)}", dim=True)
