"""This module answers a guest's calls, and keeps its log."""

from collections.abc import Callable
from typing import Any

from msgspec import DecodeError, json
from pydantic_core import from_json

from stoic._util.secrets import redact
from stoic._util.wording import unknown
from stoic.guest import CallFailed, HostUnavailable, wire
from stoic.kernel.errors import StoicError, StoreError
from stoic.kernel.messages import Message, encodable
from stoic.runtime.relay import relay
from stoic.runtime.run import RunContext
from stoic.sandbox.capabilities import FUNCTIONS, GuestState
from stoic.tools import Tool, ToolContext
from stoic.tools.tool import invoker_of

MOST_EFFECTS = 10_000


class GuestLog:
    """This keeps the lines that a guest prints, with secrets redacted, and passes each on."""

    def __init__(self, on_line: Callable[[str], None]) -> None:
        self.lines: list[str] = []
        self._on_line = on_line

    def add(self, message: str) -> None:
        self.lines.append(encodable(redact(message)))
        self._on_line(self.lines[-1])


class GuestServices:
    """This answers the functions of `stoic.guest`. A call with effects always passes the gate."""

    def __init__(self, run: RunContext, guest: GuestState, log: GuestLog) -> None:
        self._run, self._guest = run, guest
        self._logged_calls = 0
        self.log = log.add

    async def call(self, name: str, arguments: str) -> str:
        given = arguments_from(arguments)
        if name == "mcp_call":
            self._require("mcp", name)
            remote = await self._server_tool(given.get("tool"))
            if isinstance(passed := given.get("arguments", {}), str):
                passed = arguments_from(passed.strip() or "{}")
            return wire.dumps(await self._gated(remote, passed))
        if name not in FUNCTIONS:
            raise CallFailed(unknown("function", name[:100], FUNCTIONS))
        capability, tool, has_effects = FUNCTIONS[name]
        self._require(capability, name)
        gate = self._run.config.gate
        if has_effects or (tool.needs and (gate.rules or gate.before_tool or gate.after_tool)):
            return as_json(await self._gated(tool, given))
        return await call_unlogged(tool, ToolContext(deps=self._guest, _run=self._run), given)

    async def _gated(self, tool: Tool, arguments: Any) -> str:
        self._logged_calls += 1
        if self._logged_calls > MOST_EFFECTS:
            raise CallFailed(f"A run may make {MOST_EFFECTS:,} calls that are logged.")
        if not isinstance(arguments, dict):
            raise CallFailed("A call's arguments are a JSON object.")
        return text_or_failure(await relay(self._run, tool, arguments))

    def _require(self, capability: str | None, name: str) -> None:
        if capability and capability not in self._guest.grants.capabilities:
            raise HostUnavailable(f"{name} needs the capability '{capability}', which was not granted.")

    async def _server_tool(self, name: Any) -> Tool:
        tools: dict[str, Tool] = {}
        try:
            for server in self._guest.grants.servers:
                for each in await server.tools():
                    tools.setdefault(each.name, each)
                    tools.setdefault(invoker_of(each).remote_name or each.name, each)
        except StoicError as error:
            raise CallFailed(str(error)) from None
        self._run.config.gate.meet(tools.values())
        if not isinstance(name, str) or name not in tools:
            raise CallFailed(unknown("tool", str(name)[:100], tools))
        return tools[name]


async def call_unlogged(tool: Tool, ctx: ToolContext, arguments: dict[str, Any]) -> str:
    """Call a function that has no effects, and that no rule or hook needs to see."""
    invoker = invoker_of(tool)
    try:
        return redact(await invoker.run(ctx, invoker.check(arguments)))
    except StoreError:
        raise
    except StoicError as error:
        raise CallFailed(str(error)) from None


def arguments_from(text: str) -> dict[str, Any]:
    # msgspec would nest as deep as the stack allows, and so take what the log could not give back.
    try:
        arguments = from_json(text, allow_inf_nan=False)
    except ValueError as error:
        raise CallFailed(f"A call's arguments are a JSON object: {error}") from None
    if not isinstance(arguments, dict):
        raise CallFailed("A call's arguments are a JSON object.")
    return arguments


def text_or_failure(result: Message) -> str:
    if result.is_error:
        raise CallFailed(result.text)
    return result.text


def as_json(text: str) -> str:
    """Make a result JSON again. A hook may have made it plain text, and an approver's edit adds a line."""
    for candidate in (text, text.partition("\n")[0]):
        try:
            json.decode(candidate)
        except DecodeError:
            continue
        return candidate
    return wire.dumps(text)
