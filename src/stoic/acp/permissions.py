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
from stoic.tools import Tool, ToolContext, ToolError
from stoic.tools.tool import invoker_of

# This agent sends no arguments. A call's `command` is its title, whichever tool is called.
_GEMINI = "gemini-cli"
_QUALIFIED = ("mcp__{server}__{tool}", "mcp_{server}_{tool}", "{server}_{tool}")
_PATH_KEYS = ("path", "file_path", "filePath", "filepath", "notebook_path", "source", "destination")

# For each kind of call: its name in rules, what it needs, and the argument that `name(glob)` reads.
_KINDS = {
    "read": ("read_file", "fs:read", "path"),
    "search": ("search_files", "fs:read", "path"),
    "edit": ("edit_file", "fs:write", "path"),
    "delete": ("delete_file", "fs:write", "path"),
    "move": ("move_file", "fs:write", "path"),
    "execute": ("shell", "shell:execute", "command"),
    "fetch": ("fetch", "net:fetch", "url"),
    "switch_mode": ("switch_mode", None, "name"),
}
_OTHER = ("agent_tool", None, "name")


def is_proxied(call: Json, agent: str, server: str, tools: Collection[str]) -> bool:
    """Say whether the call is for one of the tools of the proxy that is named `server`."""
    match call:
        case {"_meta": {"gemini-cli": {"mcp": {"server_name": named}}}}:
            return bool(named == server)
        case {"_meta": {"is_mcp_tool_call": True}, "rawInput": {"server": named}}:  # Codex.
            return bool(named == server)
    names = {form.format(server=server, tool=tool) for form in _QUALIFIED for tool in tools}
    if name := _name_of(call):
        return name in names
    title = call.get("title")
    is_plain = call.get("kind") in (None, "other") and not call.get("locations")
    is_from_arguments = agent == _GEMINI or server in str(call.get("rawInput"))
    return is_plain and not is_from_arguments and isinstance(title, str) and title in names


def _name_of(call: Json) -> str:
    match call:
        case {"_meta": {"gemini-cli": {"mcp": {"server_name": server, "tool_name": tool}}}}:
            return f"mcp__{server}__{tool}"
        case {"_meta": {"is_mcp_tool_call": True}, "rawInput": {"server": server, "tool": tool}}:
            return f"mcp__{server}__{tool}"
        case {"name": str(name)} | {"_meta": {"claudeCode": {"toolName": str(name)}}}:
            return name
    return ""


class PermissionTool(Tool):
    """The gate judges this in place of one of the agent's own tools. To run it is to grant permission."""

    def __init__(self, call: Json, agent: str, cwd: Path, options: Any) -> None:
        # The arguments of another server's tool do not mean what its kind would have them mean.
        kind = "other" if _name_of(call).startswith("mcp__") else str(call.get("kind"))
        name, needs, main = _KINDS.get(kind, _OTHER)
        parameters: Json = {"name": {}, "title": {}, "input": {}, main: {"type": ["string", "array"]}}
        super().__init__(name, "The agent's own tool.", {"properties": parameters}, self._grant, needs=needs)
        raw = given if isinstance(given := call.get("rawInput"), dict) else {}
        found = {
            "command": call.get("title") if agent == _GEMINI else raw.get("command"),
            "path": _paths(call, raw),
            "url": raw.get("url"),
            "name": _name_of(call),
            "title": call.get("title"),
            "input": call.get("rawInput") or call.get("content"),
        }
        # What is not known is left out, so that no rule can allow the call by it.
        self.arguments: Json = loggable({key: found[key] for key in parameters if found[key]})
        self.has_run = False
        invoker = invoker_of(self)
        invoker.is_foreign, invoker.root = True, cwd
        self._can_be_granted = bool(_option(options, "allow_once"))
        if name == "edit_file":
            invoker.remote_name = "write_file"  # ACP has one kind for both, so a rule against either holds.

    async def _grant(self, ctx: ToolContext, arguments: Json) -> str:
        if arguments != self.arguments:
            raise ToolError("Permission is refused: the arguments of an agent's own tool cannot be changed.")
        if not self._can_be_granted:
            raise ToolError("Permission is refused: the agent offers no way to allow only this call.")
        self.has_run = True
        return "Permission is granted. The agent runs the call itself."


def permission_tools(cwd: Path) -> list[Tool]:
    """Give a tool for each kind of call that an agent which works in that folder may ask about."""
    return [PermissionTool({"kind": kind}, "", cwd, None) for kind in (*_KINDS, "other")]


def _paths(call: Json, raw: Json) -> str | list[str]:
    """Give every path that the call mentions, since a rule must allow them all."""
    places = [*_objects(call.get("locations")), *_objects(call.get("content"))]
    named = [*(place.get("path") for place in places), *(raw.get(key) for key in _PATH_KEYS)]
    paths = list(dict.fromkeys(path for path in named if path and isinstance(path, str)))
    return paths[0] if len(paths) == 1 else paths


def permission_response(options: Any, *, is_granted: bool) -> Json:
    """Choose an option for this call alone, since the agent would stop asking after a lasting one."""
    chosen = _option(options, "allow_once" if is_granted else "reject_once")
    return {"outcome": {"outcome": "selected", "optionId": chosen}} if chosen else CANCELLED


def _option(options: Any, kind: str) -> Any:
    return next((each.get("optionId") for each in _objects(options) if each.get("kind") == kind), None)


def _objects(given: Any) -> list[Json]:
    return [each for each in given if isinstance(each, dict)] if isinstance(given, list) else []
