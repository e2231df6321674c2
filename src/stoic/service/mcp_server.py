"""Offers a fleet's agents as MCP tools, over stdio."""

import sys
from contextlib import aclosing, redirect_stdout
from importlib.metadata import version
from typing import Any

from mcp import types
from mcp.server import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server
from msgspec import Struct, ValidationError, convert, structs, to_builtins

from stoic._util.secrets import redact
from stoic._util.wording import unknown
from stoic.agent.agent import Agent
from stoic.kernel.errors import StoicError, UsageError
from stoic.kernel.messages import as_name
from stoic.kernel.result import Result
from stoic.runtime.follow import Progress, meant_by_unnamed, shortfall_of
from stoic.runtime.log import read_state
from stoic.runtime.session import check_owner
from stoic.service.supervisor import Supervisor
from stoic.storage import SessionInfo
from stoic.storage.scoped import without_others
from stoic.tools.mcp.tools import legal

_PARAMETERS = {
    "type": "object",
    "properties": {
        "goal": {"type": "string", "description": "The whole task. It sees nothing else."},
        "session": {
            "type": "string",
            "description": "Continues an earlier call's session. Alone, it waits for that one's result.",
        },
        "answer": {"type": "string", "description": "In place of a goal, answers the session's question."},
        "question": {"type": "string", "description": "The id of the question that the answer is for."},
    },
    "additionalProperties": False,
}


class _Call(Struct, forbid_unknown_fields=True):
    goal: str | None = None
    session: str | None = None
    answer: str | None = None
    question: str | None = None


async def offer(supervisor: Supervisor) -> None:
    """Serve until the client hangs up. Schedules and guests are left to `stoic serve`."""
    try:
        # Nothing here wakes a run at its time, and a caller that hears of a failure will try again itself.
        supervisor.fleet.capacity = structs.replace(supervisor.fleet.capacity, retry_seconds=0)
        tools = _Tools(supervisor)
        server = Server(
            "stoic", version=version("stoic"), on_list_tools=tools.list_tools, on_call_tool=tools.call_tool
        )
        await supervisor.dispatch.start()
        for info in await without_others(supervisor.store).sessions(status="unfinished", parent=None):
            if info.agent in supervisor.fleet.agents:
                await supervisor.nudge(info.id)
        async with stdio_server() as (reading, writing):
            with redirect_stdout(sys.stderr):
                await server.run(reading, writing, server.create_initialization_options())
    finally:
        with redirect_stdout(sys.stderr):
            await supervisor.drain()
            await supervisor.fleet.aclose()


class _Tools:
    def __init__(self, supervisor: Supervisor) -> None:
        self._supervisor, self._store = supervisor, supervisor.store
        self._shown: dict[str, str] = {}
        """This has, by session, the id of the first question that the client was last shown."""
        self._agents: dict[str, Agent] = {}
        for agent in supervisor.fleet.agents.values():
            if (other := self._agents.setdefault(legal(agent.name), agent)) is not agent:
                raise UsageError(f"{agent.name!r} and {other.name!r} would be one tool. Rename one.")

    async def list_tools(self, context: ServerRequestContext[Any], params: object) -> types.ListToolsResult:
        described = self._supervisor.fleet.descriptions
        tools = [
            types.Tool(
                name=name,
                description=described.get(agent.name) or f"Give a task to the agent {agent.name}.",
                input_schema=_PARAMETERS,
            )
            for name, agent in self._agents.items()
        ]
        return types.ListToolsResult(tools=tools)

    async def call_tool(
        self, context: ServerRequestContext[Any], params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        try:
            if params.name not in self._agents:
                raise UsageError(unknown("tool", params.name[:200], self._agents))
            session, after = await self._start(
                self._agents[params.name], convert(params.arguments or {}, _Call)
            )
            result = await self._wait(context, session, after)
            if questions := [each.id for each in result.pending if each.kind == "question"]:
                self._shown[session] = questions[0]
            return _tool_result(result)
        except (StoicError, ValidationError) as error:
            return types.CallToolResult(content=[types.TextContent(text=redact(str(error)))], is_error=True)

    async def _start(self, agent: Agent, call: _Call) -> tuple[str, int]:
        if (call.goal and call.answer) or not (call.goal or call.session):
            raise UsageError("Give a goal, or a session alone, or a session and an answer.")
        if call.goal:
            return await self._supervisor.start_run(agent.name, call.goal, {"session": call.session or None})
        session = as_name("A session id", call.session or "")
        check_owner(await self._store.info(session), SessionInfo(id=session, agent=agent.name))
        await self._supervisor.fleet.check_is_no_others(session)
        if call.answer:
            # No approval can be given here, since the caller is a model.
            questions = [each for each in await agent.pending(session) if each.kind == "question"]
            if not questions:
                raise UsageError(f"Session {session!r} has asked no question.")
            meant = await meant_by_unnamed(self._store, session, questions, self._shown.get(session, ""))
            if not (question := call.question or (meant and meant.id)):
                raise UsageError(
                    "An earlier question has been settled, and another waits. Call again with only the "
                    "session to see it."
                )
            await agent.answer(session, question, call.answer, by="an MCP client")
        await self._supervisor.nudge(session)
        return session, (await read_state(self._store, session)).run.goal_handle - 1

    async def _wait(self, context: ServerRequestContext[Any], session: str, after: int) -> Result:
        await context.session.report_progress(polls := 0, message=f"Session {session}")
        async with aclosing(self._supervisor.follower.watch(session, after)) as items:
            async for item in items:
                if isinstance(item, Progress):
                    return item.result
                if item is None:
                    await context.session.report_progress(polls := polls + 1, message=f"Session {session}")
                    await self._supervisor.nudge(session)  # Another process may have had it, and died.
        raise StoicError(f"The wait was cut off. Call again with only the session, {session}.")


def _tool_result(result: Result) -> types.CallToolResult:
    notes = [shortfall_of(result)]
    if any(call.kind == "question" for call in result.pending):
        notes.append("To answer, call again with the session, the question's id and an answer.")
    if any(call.kind == "approval" for call in result.pending):
        notes.append(
            "A person decides with `stoic approve` or `stoic deny`. Then call again with only the session."
        )
    if any(call.kind == "outcome" for call in result.pending):
        notes.append("A person must say whether a call took effect. Then call again with only the session.")
    note = "\n".join(filter(None, [*notes, f"Session: {result.session}"]))
    fields = {
        name: getattr(result, name) for name in ("text", "status", "session", "output", "error", "pending")
    }
    return types.CallToolResult(
        content=[types.TextContent(text=text) for text in (result.text, note) if text],
        structured_content=to_builtins(fields),
        is_error=result.status not in ("completed", "suspended"),
    )
