"""This module reads an agent's request for permission, so that the gate can judge it as a tool call.

A request for one of Stoic's own tools is known by the tool proxy's name. Nobody can guess that name, but the
agent's model has seen it. So it counts only in a field that the agent fills in, and never where a model's
arguments may have been put.
"""

from collections.abc import Collection
from pathlib import Path
from typing import Any

from stoic.acp.connection import CANCELLED, Json
from stoic.acp.messages import loggable
from stoic.governance.foreign import GEMINI, KINDS, foreign_subject, name_of, objects_in
from stoic.tools import Tool, ToolContext, ToolError
from stoic.tools.tool import invoker_of

_QUALIFIED = ("mcp__{server}__{tool}", "mcp_{server}_{tool}", "{server}_{tool}")


def is_proxied(call: Json, agent: str, server: str, tools: Collection[str]) -> bool:
    """Say whether the call is for one of the tools of the proxy that is named `server`."""
    match call:
        case {"_meta": {"gemini-cli": {"mcp": {"server_name": named}}}}:
            return bool(named == server)
        case {"_meta": {"is_mcp_tool_call": True}, "rawInput": {"server": named}}:  # Codex.
            return bool(named == server)
    names = {form.format(server=server, tool=tool) for form in _QUALIFIED for tool in tools}
    if name := name_of(call):
        return name in names
    title = call.get("title")
    is_plain = call.get("kind") in (None, "other") and not call.get("locations")
    is_from_arguments = agent == GEMINI or server in str(call.get("rawInput"))
    return is_plain and not is_from_arguments and isinstance(title, str) and title in names


class PermissionTool(Tool):
    """The gate judges this in place of one of the agent's own tools. To run it is to grant permission."""

    def __init__(self, call: Json, agent: str, cwd: Path, options: Any) -> None:
        subject = foreign_subject(call, agent)
        name, schema = subject.call.name, {"properties": subject.parameters}
        super().__init__(name, "The agent's own tool.", schema, self._grant, needs=subject.needs)
        self.arguments: Json = loggable(subject.values)
        self.has_run = False
        invoker = invoker_of(self)
        invoker.is_foreign, invoker.root, invoker.remote_name = True, cwd, subject.alias
        self._can_be_granted = bool(_option(options, "allow_once"))

    async def _grant(self, ctx: ToolContext, arguments: Json) -> str:
        if arguments != self.arguments:
            raise ToolError("Permission is refused: the arguments of an agent's own tool cannot be changed.")
        if not self._can_be_granted:
            raise ToolError("Permission is refused: the agent offers no way to allow only this call.")
        self.has_run = True
        return "Permission is granted. The agent runs the call itself."


def permission_tools(cwd: Path) -> list[Tool]:
    """Give a tool for each kind of call that an agent which works in that folder may ask about."""
    return [PermissionTool({"kind": kind}, "", cwd, None) for kind in (*KINDS, "other")]


def permission_response(options: Any, *, is_granted: bool) -> Json:
    """Choose an option for this call alone, since the agent would stop asking after a lasting one."""
    chosen = _option(options, "allow_once" if is_granted else "reject_once")
    return {"outcome": {"outcome": "selected", "optionId": chosen}} if chosen else CANCELLED


def _option(options: Any, kind: str) -> Any:
    return next((each.get("optionId") for each in objects_in(options) if each.get("kind") == kind), None)
