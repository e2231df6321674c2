"""`stoic chat`."""

import asyncio
import getpass
import select
import sys
from contextlib import suppress
from importlib import import_module
from typing import Annotated

import typer

from stoic._util.wording import shorten
from stoic.agent.agent import Agent
from stoic.agent.conversation import Conversation
from stoic.cli.finding import Place
from stoic.cli.options import AgentOption, ConfigOption, ModelOption, ProjectOption, StoreOption
from stoic.cli.prompting import can_prompt
from stoic.cli.terminal import complain, note, prints_aside, say
from stoic.cli.watching import Watcher
from stoic.kernel.errors import StoicError
from stoic.runtime.log import read_state

commands = typer.Typer()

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
