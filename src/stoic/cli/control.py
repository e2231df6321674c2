"""The commands that approve, answer, signal and interrupt a run from outside, and that audit its calls."""

import shlex
from typing import Annotated, Any

import typer
from msgspec import json, structs, to_builtins

from stoic.agent.handoffs import guardrails_of
from stoic.cli.display import describe_pending
from stoic.cli.options import (
    NOT_JSON,
    AgentOption,
    ConfigOption,
    JsonOption,
    Selection,
    Session,
    StoreOption,
    TenantOption,
    blocking,
)
from stoic.cli.terminal import command_for, format_call, format_time, note, print_json, print_listing, say
from stoic.config.build import resume_in
from stoic.governance.guardrails import Guardrails
from stoic.kernel import events as ev
from stoic.kernel.errors import UsageError
from stoic.kernel.inbox import Interrupt, Signal
from stoic.runtime.approvals import Choice, pending_calls, root_of, settle
from stoic.runtime.inbox import screened
from stoic.runtime.views import audit_of, check_hears, is_workflow
from stoic.storage import SessionInfo, Store
from stoic.storage.scoped import session_label
from stoic.storage.store import UNFINISHED
from stoic.tools.forms import answer_in
from stoic.workflows.workflow import Workflow

commands = typer.Typer()

CallId = Annotated[str, typer.Argument(help="The call's id, from `stoic pending`.", show_default=False)]
AnySession = Annotated[str | None, typer.Argument(help="The session's id. By default, all.")]
By = Annotated[str | None, typer.Option(help="Your name for the audit. By default your login.")]


@commands.command()
@blocking
async def pending(
    session: AnySession = None,
    tenant: TenantOption = None,
    config: ConfigOption = None,
    store: StoreOption = None,
    as_json: JsonOption = False,
) -> None:
    """List the calls that wait for approval or an answer."""
    found = [
        (info, call)
        for each, info in await Selection(None, config, store, tenant).one_or_all(session)
        if info.status in UNFINISHED
        for call in await pending_calls(each, info.id)
    ]
    if as_json:
        return print_json(
            [structs.asdict(call) | {"session": root.id} | _whose(root) for root, call in found]
        )
    for root, call in found:
        flag = f" --tenant {shlex.quote(root.tenant)}" if root.tenant else ""
        say(f"{root.id} {call.id}{flag}", bold=True)
        say(describe_pending(call))
    return None if found else note("No call waits.")


@commands.command()
@blocking
async def approve(
    session: Session,
    call: CallId,
    arguments: Annotated[
        str | None, typer.Option(help="A JSON object in place of the call's arguments.")
    ] = None,
    by: By = None,
    tenant: TenantOption = None,
    config: ConfigOption = None,
    store: StoreOption = None,
) -> None:
    """Let a pending call run at the next wake."""
    try:
        edited = None if arguments is None else json.decode(arguments, type=dict)
    except NOT_JSON as error:
        raise UsageError(f"--arguments takes a JSON object: {error}.") from None
    found, _ = await Selection(None, config, store, tenant).find(session)
    await _settle(found, session, call, "approve", edited, by)


@commands.command()
@blocking
async def deny(
    session: Session,
    call: CallId,
    reason: Annotated[str, typer.Argument(help="What the model is told.")] = "",
    by: By = None,
    tenant: TenantOption = None,
    config: ConfigOption = None,
    store: StoreOption = None,
) -> None:
    """Refuse a pending call."""
    found, _ = await Selection(None, config, store, tenant).find(session)
    await _settle(found, session, call, "deny", reason or None, by)


@commands.command()
@blocking
async def answer(
    session: Session,
    call: CallId,
    text: str,
    by: By = None,
    tenant: TenantOption = None,
    config: ConfigOption = None,
    store: StoreOption = None,
) -> None:
    """Answer the question of a pending call, or give the result of one that was cut short."""
    found, _ = await Selection(None, config, store, tenant).find(session)
    text = await (await _guardrails(found, session)).check_input(text)
    asked = [each for each in await pending_calls(found, session) if each.id == call]
    await _settle(found, session, call, "answer", answer_in(text, asked[0]) if asked else text, by)


@commands.command()
@blocking
async def signal(
    session: Session,
    kind: Annotated[str, typer.Argument(help="A word, such as alert.")],
    payload: Annotated[str | None, typer.Argument(help="Text, or a JSON object.")] = None,
    priority: Annotated[int, typer.Option(help="From 10 up, it cuts a model call short.")] = 0,
    key: Annotated[str | None, typer.Option(help="Signals with the same key are delivered once.")] = None,
    agent: Annotated[
        str | None, typer.Option("--agent", "-a", help="The workflow, if it may not have started yet.")
    ] = None,
    tenant: TenantOption = None,
    config: ConfigOption = None,
    store: StoreOption = None,
) -> None:
    """Tell a session's run something."""
    selection, given = Selection(agent, config, store, tenant), Signal(kind, _payload(payload), priority, key)
    flow = selection.build_any(selection.source()) if agent else None
    if isinstance(flow, Workflow) and not await flow.store.sessions(id=session):
        await flow.signal(session, given)
        return note("It waits in the inbox, since the session has not started.")
    found, info = await selection.find(session)
    await check_hears(found, info)
    message = await screened(given, await _guardrails(found, session))
    await found.post(session, ev.encode(message))
    return note(
        "Sent." if info.status == "running" else "It waits in the inbox, since the session is not running."
    )


@commands.command()
@blocking
async def interrupt(
    session: Session, tenant: TenantOption = None, config: ConfigOption = None, store: StoreOption = None
) -> None:
    """End a session's run, whichever process has it."""
    found, info = await Selection(None, config, store, tenant).find(session)
    await check_hears(found, info)
    await found.post(session, ev.encode(Interrupt()))
    if info.status in ("suspended", "unfinished", "error") and await is_workflow(found, session):
        note(f"A server or a worker has it clean up. If none runs, use: {command_for('wake', session)}")
    else:
        note("Sent." if info.status == "running" else f"The session is not running: it is {info.status}.")


@commands.command()
@blocking
async def audit(
    session: AnySession = None,
    agent: AgentOption = None,
    tenant: TenantOption = None,
    config: ConfigOption = None,
    store: StoreOption = None,
    as_json: JsonOption = False,
) -> None:
    """List what was asked, what was decided, and by whom."""
    sessions = await Selection(agent, config, store, tenant).one_or_all(session)
    judged = [(info, row) for each, info in sessions for row in await audit_of(each, info.id)]
    judged.sort(key=lambda pair: pair[1].at)
    if as_json:
        return print_json([to_builtins(row) | _whose(info) for info, row in judged])
    rows = (
        (
            format_time(r.at),
            session_label(structs.replace(info, id=r.session)),
            r.verdict,
            r.by,
            f"{format_call(r.tool, r.arguments)}: {r.reason}",
        )
        for info, r in judged
    )
    columns = "TIME", "SESSION", "VERDICT", "BY", "CALL, AND WHY"
    return print_listing(columns, rows, empty="No call has been judged.")


def _whose(info: SessionInfo) -> dict[str, str]:
    return {"tenant": info.tenant} if info.tenant else {}


async def _settle(store: Store, session: str, call: str, choice: Choice, value: Any, by: str | None) -> None:
    await settle(store, session, call, choice, value, by)
    wake = command_for("wake", (await root_of(store, session)).id)
    note(f"Noted. A server or a worker goes on with it. If none runs, use: {wake}")


async def _guardrails(store: Store, session: str) -> Guardrails:
    """Give the guardrails of the session's agent, if the session records where that agent is."""
    root = await root_of(store, session)
    if not root.source or await is_workflow(store, root.id):
        return Guardrails()
    return await guardrails_of(resume_in(root).build(store), root.id)


def _payload(text: str | None) -> Any:
    try:
        return text and json.decode(text, type=dict | list)
    except NOT_JSON:
        return text
