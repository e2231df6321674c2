"""What rules call an ACP agent's own tools, and which arguments they see."""

from pathlib import Path
from typing import Any

from stoic.governance.rules import Subject
from stoic.kernel.stream import ToolCall

Json = dict[str, Any]

GEMINI = "gemini-cli"
"""This agent sends no arguments. A call's `command` is its title, whichever tool is called."""

_PATH_KEYS = ("path", "file_path", "filePath", "filepath", "notebook_path", "source", "destination")

# For each kind of call: its name in rules, what it needs, and the argument that `name(glob)` reads.
KINDS = {
    "read": ("read_file", ("fs", "read"), "path"),
    "search": ("search_files", ("fs", "read"), "path"),
    "edit": ("edit_file", ("fs", "write"), "path"),
    "delete": ("delete_file", ("fs", "write"), "path"),
    "move": ("move_file", ("fs", "write"), "path"),
    "execute": ("shell", ("shell", "execute"), "command"),
    "fetch": ("fetch", ("net", "fetch"), "url"),
    "switch_mode": ("switch_mode", None, "name"),
}
_OTHER = ("agent_tool", None, "name")


def foreign_subject(call: Json, agent: str = "", cwd: Path | None = None) -> Subject:
    """Describe a call as the agent has announced it."""
    # The arguments of another server's tool do not mean what its kind would have them mean.
    kind = "other" if name_of(call).startswith("mcp__") else str(call.get("kind"))
    name, need, main = KINDS.get(kind, _OTHER)
    parameters: Json = {"name": {}, "title": {}, "input": {}, main: {"type": ["string", "array"]}}
    raw = given if isinstance(given := call.get("rawInput"), dict) else {}
    found = {
        "command": call.get("title") if agent == GEMINI else raw.get("command"),
        "path": _paths(call, raw),
        "url": raw.get("url"),
        "name": name_of(call),
        "title": call.get("title"),
        "input": call.get("rawInput") or call.get("content"),
    }
    # What is not known is left out, so that no rule can allow the call by it.
    values = {key: found[key] for key in parameters if found[key]}
    alias = "write_file" if name == "edit_file" else ""  # ACP has one kind for both.
    made = ToolCall(str(call.get("toolCallId")), name, values)
    return Subject(made, values, parameters, (need,) if need else None, cwd, alias=alias, is_foreign=True)


def name_of(call: Json) -> str:
    """Give the agent's own name for the call's tool, if it says."""
    match call:
        case {"_meta": {"gemini-cli": {"mcp": {"server_name": server, "tool_name": tool}}}}:
            return f"mcp__{server}__{tool}"
        case {"_meta": {"is_mcp_tool_call": True}, "rawInput": {"server": server, "tool": tool}}:
            return f"mcp__{server}__{tool}"
        case {"name": str(name)} | {"_meta": {"claudeCode": {"toolName": str(name)}}}:
            return name
    return ""


def objects_in(given: Any) -> list[Json]:
    return [each for each in given if isinstance(each, dict)] if isinstance(given, list) else []


class Announcements:
    """This puts together what an agent has said of each of its calls that are under way."""

    def __init__(self) -> None:
        self._calls: dict[str, Json] = {}
        self._asked: set[str] = set()

    def add(self, kind: str, data: Json) -> Json | None:
        """Take an update. If it ends a call that the agent made without asking, give that call."""
        if kind not in ("tool_call", "tool_call_update"):
            return None
        key = str(data.get("toolCallId"))
        if kind == "tool_call":  # It is not merged, because a model may choose an id that it has used.
            self._calls[key] = data
            self._asked.discard(key)
        else:
            self._calls[key] = _merged(self._calls.get(key, {}), data)
        if data.get("status") not in ("completed", "failed"):
            return None
        call = self._calls.pop(key)
        return None if key in self._asked else call

    def asked_about(self, call: Json) -> Json:
        """Give the call of a request for permission, with what was announced of it before."""
        self._asked.add(key := str(call.get("toolCallId")))
        return _merged(self._calls.pop(key, {}), call)


def _merged(call: Json, update: Json) -> Json:
    merged = call | {key: value for key, value in update.items() if value is not None}
    if isinstance(call.get("_meta"), dict) and isinstance(update.get("_meta"), dict):
        merged["_meta"] = call["_meta"] | update["_meta"]
    return merged


def _paths(call: Json, raw: Json) -> str | list[str]:
    """Give every path that the call mentions, since a rule must allow them all."""
    places = [*objects_in(call.get("locations")), *objects_in(call.get("content"))]
    named = [*(place.get("path") for place in places), *(raw.get(key) for key in _PATH_KEYS)]
    paths = list(dict.fromkeys(path for path in named if path and isinstance(path, str)))
    return paths[0] if len(paths) == 1 else paths
