"""What `run`, `wake` and `replay` do for a workflow."""

import os
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from functools import partial
from typing import Any

from msgspec import json

from stoic.agent.agent import Agent
from stoic.cli.display import EXIT_CODES, RunPrinter
from stoic.cli.options import NOT_JSON, Selection
from stoic.cli.terminal import command_for, counted, note, say
from stoic.config.build import AgentSource, source_of
from stoic.config.schema import is_default_store
from stoic.kernel.errors import UsageError
from stoic.runtime.log import read_state
from stoic.runtime.stream import Stream
from stoic.storage import SessionInfo, Store
from stoic.storage.store import unscoped
from stoic.workflows.checking import Checked, check, unfinished
from stoic.workflows.workflow import Workflow, WorkflowRun, definition_of


def arguments_for(flow: Workflow[..., Any], words: list[str], piped: Callable[[], str]) -> dict[str, Any]:
    """Read JSON objects and name=value pairs or, with no words, a piped object. A later one counts."""
    parameters = definition_of(flow).signature.spec.parameters["properties"]
    if parameters and not words:
        words = [text] if (text := piped().strip()) else []
    given: dict[str, Any] = {}
    for word in words:
        name, is_pair, value = word.partition("=")
        if is_pair and name.isidentifier():
            given[name] = value
            if not _takes_text(parameters.get(name, {})):
                with suppress(*NOT_JSON):
                    given[name] = json.decode(value)
            continue
        try:
            given |= json.decode(word, type=dict)
        except NOT_JSON as error:
            cause = f" ({error})" if word.lstrip().startswith("{") else ""
            raise UsageError(
                f"{word!r:.80} is neither name=value nor a JSON object{cause}. "
                f"The workflow {flow.name} takes {', '.join(parameters) or 'no arguments'}."
            ) from None
    return given


def _takes_text(schema: dict[str, Any]) -> bool:
    """Then 007 and true stay as they were typed."""
    kinds = schema.get("type", [])
    return "string" in ([kinds] if isinstance(kinds, str) else kinds) or any(
        map(_takes_text, schema.get("anyOf", ()))
    )


async def follow(
    flow: Workflow[..., Any], run: WorkflowRun, given: dict[str, Any] | None, as_json: bool
) -> int:
    """Start the run with these arguments or, with None, wake it. Print it, and give the exit code."""
    printer = RunPrinter(as_json=as_json, is_workflow=True)
    flow.on_suspend = flow.on_suspend or printer.on_suspend
    async with flow:
        code = await printer.watch(
            Stream(run.session, run.wake if given is None else partial(run.start, given))
        )
        if code == EXIT_CODES["suspended"] and not as_json:
            for kind in (await read_state(flow.store, run.session)).run.awaited_signals:
                note(f"It waits for a signal: {command_for('signal', run.session, kind, 'PAYLOAD')}")
        if code in (EXIT_CODES["cost_budget"], EXIT_CODES["token_budget"]) and not as_json:
            note(f"To go on, raise the workflow's limit, and use: {command_for('wake', run.session)}")
    return code


async def report(found: AsyncIterator[Checked]) -> int:
    """Print the faults of a check as they are found, and give the exit code."""
    sessions = faults = 0
    async for each in found:
        sessions, faults = sessions + 1, faults + bool(each.fault)
        if each.fault:
            say(str(each))
    if faults:
        note(f"{faults:,} of {sessions:,} did not pass. Restore such steps, or use flow.patched(name).")
    elif sessions:
        note(f"Today's code fits {counted(sessions, 'session')}.")
    else:
        note("No workflow is unfinished.")
    return 1 if faults else 0


async def check_unfinished(selection: Selection) -> AsyncIterator[Checked]:
    """Check the unfinished workflows of the selected stores against the code of the working folder."""
    chosen = selection.source() if selection.agent else None
    for store in selection.stores():
        built: dict[AgentSource, Agent | Workflow[..., Any]] = {}
        only = {"agent": chosen.build_any(unscoped(store)).name} if chosen else {}
        for info in await unfinished(store, **only):
            source = chosen or _todays_source(selection, info)
            if _is_anothers(selection, store, info, source):
                continue
            if source and source not in built:  # Building an agent makes its workflows known as tools.
                built[source] = source.build_any(unscoped(store))
            code = built[source] if source else None
            async for each in check(store, info, code if isinstance(code, Workflow) else None):
                yield each


def _todays_source(selection: Selection, info: SessionInfo) -> AgentSource | None:
    """The session's own folder would have the old code, if the new is in another."""
    config, recorded = selection.config, source_of(info)
    if config and info.agent in {**config.agents, **config.workflows}:
        return AgentSource(os.getcwd(), str(config.path), info.agent)
    if recorded and recorded.agent and not recorded.config:
        return AgentSource(os.getcwd(), agent=recorded.agent)
    return None


def _is_anothers(selection: Selection, store: Store, info: SessionInfo, source: AgentSource | None) -> bool:
    """Projects share the default store, and may use one name."""
    if not is_default_store(store):
        return False
    if not (recorded := source_of(info)):
        return source is None
    if recorded.config:
        is_ours = selection.config and recorded.config == str(selection.config.path)
        return not is_ours and os.path.exists(recorded.config)
    return recorded.folder != os.getcwd() and os.path.isdir(recorded.folder)
