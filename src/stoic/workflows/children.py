"""Makes a think, a run or another workflow that a workflow's code awaits into one of its steps.

The child has a session of its own below the workflow's. The step is idempotent, since running it again takes
that session up where it stopped.
"""

import asyncio
from typing import Any

from msgspec import json
from msgspec.structs import replace

from stoic.agent.subagent import CHILD_LEASE_SECONDS, RelaySink, SubAgent
from stoic.kernel import events as ev
from stoic.kernel.errors import PartFailed, ProviderError, StoicError, StoreError, UsageError
from stoic.kernel.journal import Ending
from stoic.kernel.result import Result, done_with
from stoic.runtime.budget import OverBudget
from stoic.runtime.calls import RunFailed
from stoic.runtime.files import SessionFiles
from stoic.runtime.log import when_free
from stoic.runtime.run import Child, Parent, RunContext
from stoic.runtime.stream import EventSink
from stoic.tools import Tool, ToolContext, ToolError
from stoic.tools.context import Waiting
from stoic.tools.results import as_json
from stoic.tools.tool import invoker_of
from stoic.workflows.engine import Engine, ParentStep
from stoic.workflows.failures import error_of, note_raised
from stoic.workflows.replay import CodeChanged, Step
from stoic.workflows.steps import legal_name
from stoic.workflows.values import key_for


def _may_be_mended(error: StoicError) -> bool:
    """An outage, a wrong setting or a budget above says nothing about the child, so it is no outcome."""
    if isinstance(error, ProviderError):
        return error.kind not in ("invalid_request", "context_overflow")
    return isinstance(error, UsageError | PartFailed | OverBudget)


async def adopt(engine: Engine, child: Child, sink: EventSink) -> Result:
    """Run the child as a step, or give the result that the log has for it."""
    if asyncio.get_running_loop() is not engine.loop:
        raise UsageError("In a workflow, await a think or a run. Do not use .sync() or run_sync().")
    run, name = engine.run, legal_name(child.name)

    async def handler(ctx: ToolContext, arguments: dict[str, Any]) -> str:
        if arguments != child.arguments:
            raise ToolError(f"{name} did not run: a workflow's child takes its arguments from the code.")
        try:
            result = await run_child(run, child, ctx.key, step)
        except StoicError as error:
            if _may_be_mended(error):
                raise RunFailed(error) from None
            note_raised(ctx, error)
            raise
        if result.status in ("cost_budget", "token_budget") and (spent := run.meter.budget.spent()):
            raise RunFailed(OverBudget(spent))
        output = json.decode(as_json(result.output))
        kept = replace(result, output=output, messages=result.messages if child.keeps_messages else [])
        # The child's session holds its files, so this log only refers to them.
        return json.encode(SessionFiles(run.writer.store, result.session).for_log(kept)).decode()

    tool = Tool(name, "", {"type": "object"}, handler, idempotent=True, needs=())
    # Its own calls pass this gate too.
    invoker_of(tool).is_harmless = invoker_of(tool).is_never_cut = True
    key = engine.numbered(key_for(name, child.arguments, child.identity, child.session))
    step = Step(key=key, tool=tool, arguments=child.arguments, is_child=True, is_workflow=child.is_workflow)
    ending = await _ending_of(engine, step)
    if ending.kind != "value":
        raise error_of(ending, name)
    result = engine.results_with_files.pop(key, None) or json.decode(ending.text, type=Result)
    if result.status == "completed":
        result = replace(result, output=child.parse(result.output))
    sink.emit(done_with(result))
    return result


async def _ending_of(engine: Engine, step: Step) -> Ending:
    """As with any coroutine, a workflow that is cancelled cleans up before its caller goes on."""
    try:
        return await engine.request(step)
    except asyncio.CancelledError:
        if step.is_workflow and not engine.loop.is_discarded:
            step.interrupts += 1
            await _ending_of(engine, step)
        raise


async def run_child(run: RunContext, child: Child, call_id: str, step: Step | None = None) -> Result:
    """Take the child as far as it goes for this call. If it is suspended, raise `Waiting`."""
    if not run.may_delegate:
        raise ToolError("The quota allows no run this far below the first.")
    call, sink = run.state.step(call_id), RelaySink(run.sink, child.name)
    decisions = call.forwarded if call else ()
    parent = ParentStep(run, call_id, decisions, step) if step else Parent(run, call_id, decisions)
    session = child.session or SubAgent.session_of(call_id)
    try:
        result = await when_free(
            run.writer.store, session, lambda: child.start(parent, session, sink), CHILD_LEASE_SECONDS
        )
    except (StoreError, CodeChanged) as error:
        raise RunFailed(error) from None
    except StoicError as error:
        if not _may_be_mended(error):
            _take_back_signals(run, call_id, sink)
        raise
    if result.status == "suspended" and sink.state:
        raise Waiting(sink.state)
    _take_back_signals(run, call_id, sink)
    return result


def _take_back_signals(run: RunContext, call_id: str, sink: EventSink) -> None:
    """Keep those that a child was handed, and ended without. Their keys make this safe to repeat."""
    if sink.state and (call := run.state.step(call_id)) and call.signals:
        for signal in sink.state.signals:
            if signal.key:
                run.writer.record(ev.Heard(signal))
