"""Makes a think, a run or another workflow that a workflow's code awaits into one of its steps.

The child has a session of its own below the workflow's. The step is idempotent, since running it again takes
that session up where it stopped.
"""

import asyncio
from contextlib import suppress
from typing import Any

from msgspec import json
from msgspec.structs import replace

from stoic.agent.subagent import RelaySink, SubAgent
from stoic.kernel import events as ev
from stoic.kernel.errors import ProviderError, StoicError, StoreError, UsageError
from stoic.kernel.inbox import Interrupt
from stoic.kernel.result import Done, Result
from stoic.runtime.budget import OverBudget
from stoic.runtime.calls import RunFailed
from stoic.runtime.run import Child, Parent, RunContext
from stoic.runtime.stream import EventSink
from stoic.tools import Tool, ToolContext, ToolError
from stoic.tools.context import Waiting
from stoic.tools.results import as_json
from stoic.tools.tool import invoker_of
from stoic.workflows.engine import CodeChanged, Engine, Step
from stoic.workflows.steps import error_of, key_for, legal_name, note_raised


def _may_be_mended(error: StoicError) -> bool:
    """An outage or a wrong setting says nothing about the child, so it must not be logged as its outcome."""
    if isinstance(error, ProviderError):
        return error.kind not in ("invalid_request", "context_overflow")
    return isinstance(error, UsageError)


async def adopt(engine: Engine, child: Child, sink: EventSink) -> Result:
    """Run the child as a step, or give the result that the log has for it."""
    if asyncio.get_running_loop() is not engine.loop:
        raise UsageError("In a workflow, await a think or a run. Do not use .sync() or run_sync().")
    run, name = engine.run, legal_name(child.name)

    async def handler(ctx: ToolContext, arguments: dict[str, Any]) -> str:
        if arguments != child.arguments:
            raise ToolError(f"{name} did not run: a workflow's child takes its arguments from the code.")
        try:
            result = await run_child(run, child, ctx.key)
        except StoicError as error:
            if _may_be_mended(error):
                raise RunFailed(error) from None
            note_raised(ctx, error)
            raise
        if result.status in ("cost_budget", "token_budget") and (spent := run.meter.budget.spent()):
            raise RunFailed(OverBudget(spent))
        output = json.decode(as_json(result.output))
        kept = replace(result, output=output, messages=result.messages if child.keeps_messages else [])
        return json.encode(kept).decode()

    async def interrupt(call_id: str) -> None:
        """Let a child workflow make up for what it has done."""
        session = child.session or SubAgent.session_of(call_id)
        if await run.writer.store.sessions(id=session):
            await run.writer.store.post(session, ev.encode(Interrupt()))
            with suppress(Waiting, StoicError):
                await run_child(run, child, call_id)

    tool = Tool(name, "", {"type": "object"}, handler, idempotent=True, needs=())
    # Its own calls pass this gate too.
    invoker_of(tool).is_harmless = invoker_of(tool).is_never_cut = True
    key = engine.numbered(key_for(name, child.arguments, child.identity, child.session))
    step = Step(
        key=key, tool=tool, arguments=child.arguments, on_cancel=interrupt if child.is_workflow else None
    )
    ending = await engine.request(step)
    if ending.kind != "value":
        raise error_of(ending, name)
    result = json.decode(ending.text, type=Result)
    if result.status == "completed":
        result = replace(result, output=child.parse(result.output))
    sink.emit(Done(result.status, result.turns, result.usage, result))
    return result


async def run_child(run: RunContext, child: Child, call_id: str) -> Result:
    """Take the child as far as it goes for this call. If it is suspended, raise `Waiting`."""
    if not run.may_delegate:
        raise ToolError("The quota allows no run this far below the first.")
    call, sink = run.state.step(call_id), RelaySink(run.sink, child.name)
    parent = Parent(run, call_id, call.forwarded if call else ())
    try:
        result = await child.start(parent, child.session or SubAgent.session_of(call_id), sink)
    except (StoreError, CodeChanged) as error:
        raise RunFailed(error) from None
    if result.status == "suspended" and sink.state:
        raise Waiting(sink.state)
    return result
