"""Lets a model do many calls in one turn, by writing a program."""

import re
from copy import copy
from typing import Any, cast

from msgspec import DecodeError, json

from stoic.guest import CallFailed, HostUnavailable, wire
from stoic.kernel.events import ANSWER
from stoic.kernel.wording import unknown
from stoic.runtime.host import Host
from stoic.runtime.relaying import relay
from stoic.sandbox import engine
from stoic.sandbox.capabilities import FUNCTIONS
from stoic.sandbox.contract import DEFAULT_FUEL, Source, checked_bounds
from stoic.sandbox.services import MOST_EFFECTS, GuestLog, arguments_from, text_or_failure
from stoic.tools import Tool, ToolContext, ToolError, tool

_PRELUDE = """
from stoic.guest import CallFailed, wire as _wire

def _function(tool, parameters):
    def function(*args, **kwargs):
        if len(args) > len(parameters):
            raise TypeError(f"{tool} takes at most {len(parameters)} arguments")
        return _wire.call(tool, **dict(zip(parameters, args)), **kwargs)
    return function

globals().update({name: _function(*each) for name, each in _wire.loads(%r).items()})
"""


def run_python(*, seconds: float = 60, memory_mb: int = 128, fuel: int | None = DEFAULT_FUEL) -> Tool:
    """A tool that runs the model's code in the sandbox, with the agent's other tools as functions."""
    bounds = checked_bounds(seconds, memory_mb, fuel)

    # It needs no permission of its own, since all that it can do passes the gate.
    @tool(name="run_python", needs=())
    async def run(ctx: ToolContext, code: str) -> str:
        """Run Python, and get what it prints. Your other tools are functions in it, which raise CallFailed if
        they fail. It has the standard library, but no files or network, and keeps nothing between calls."""
        log = GuestLog(ctx.progress)
        services = _Tools(ctx._host, ctx.key, log)
        program = await engine.prepare(Source(code, "<code>", services.prelude), bounds)
        ending = await engine.execute(program, services, bounds)
        if ending.status != "completed":
            raise ToolError("\n".join([*log.lines, ending.error or ending.status]))
        return "\n".join(log.lines) or "It printed nothing."

    return run


class _Tools:
    def __init__(self, host: Host, call_id: str, log: GuestLog) -> None:
        self._host, self._call_id, self.log = host, call_id, log.add
        self._tools = {name: each for name, each in host.tools.items() if name not in ("run_python", ANSWER)}
        self._calls = 0

    @property
    def prelude(self) -> str:
        functions = {
            re.sub(r"\W", "_", name): [name, list(each.spec.parameters["properties"])]
            for name, each in self._tools.items()
        }
        return _PRELUDE % wire.dumps(functions)

    async def call(self, name: str, arguments: str) -> str:
        if name in ("get_config", "scrape_to_markdown") and name not in self._tools:
            tool = FUNCTIONS[name].tool
            return (
                "null"
                if name == "get_config"
                else cast(
                    str, await tool._run(ToolContext(deps=None), tool._check(arguments_from(arguments)))
                )
            )
        if name not in self._tools:
            raise HostUnavailable(unknown("tool", name[:100], self._tools))
        self._calls += 1
        if self._calls > MOST_EFFECTS:
            raise CallFailed(f"A program may make {MOST_EFFECTS:,} calls.")
        original, given = self._tools[name], cast(Any, None)

        async def watched(ctx: ToolContext, checked: Any) -> Any:
            nonlocal given
            given = await original._run(ctx, checked)
            return given

        twin = copy(original)
        twin._run = watched  # type: ignore[method-assign]
        text = text_or_failure(await relay(self._host, twin, arguments_from(arguments), within=self._call_id))
        try:
            if isinstance(given, str):
                return wire.dumps(text if given.strip() else given)  # The model would be told "(no output)".
            return wire.dumps(json.decode(text))
        except DecodeError:
            return wire.dumps(text)
