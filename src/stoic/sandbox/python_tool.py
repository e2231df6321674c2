"""`run_python` lets a model make many calls in one turn, by writing a program."""

import re
from typing import Any

from stoic._util.wording import unknown
from stoic.guest import CallFailed, HostUnavailable, wire
from stoic.kernel.events import ANSWER
from stoic.runtime.relay import relay
from stoic.runtime.run import RunContext
from stoic.sandbox import engine
from stoic.sandbox.capabilities import FUNCTIONS
from stoic.sandbox.contract import DEFAULT_FUEL, Bounds, PythonSource
from stoic.sandbox.services import (
    MOST_EFFECTS,
    GuestLog,
    arguments_from,
    as_json,
    call_unlogged,
    text_or_failure,
)
from stoic.tools import Tool, ToolContext, ToolError, tool
from stoic.tools.tool import with_listener

_PRELUDE = """
from stoic.guest import CallFailed, wire as _wire

# The builtins are bound here, since a tool may take the name of one.
def _function(tool, parameters, dict=dict, len=len, zip=zip):
    def function(*args, **kwargs):
        if len(args) > len(parameters):
            raise TypeError(f"{tool} takes at most {len(parameters)} arguments")
        return _wire.call(tool, **dict(zip(parameters, args)), **kwargs)
    return function

globals().update({name: _function(*each) for name, each in _wire.loads(%r).items()})
"""


def run_python(*, seconds: float = 60, memory_mb: int = 128, fuel: int | None = DEFAULT_FUEL) -> Tool:
    """Make a tool that runs the model's code in the sandbox, with the agent's other tools as functions.

    agent = Agent(model, tools=[search, run_python(seconds=10)])
    """
    bounds = Bounds(seconds=seconds, memory_mb=memory_mb, fuel=fuel)

    # It needs no permission of its own, since all that it can do passes the gate.
    @tool(name="run_python", needs=())
    async def run(ctx: ToolContext, code: str) -> str:
        """Run Python, and get what it prints. Your other tools are functions in it, which raise CallFailed if
        they fail. It has the standard library, but no files or network, and keeps nothing between calls."""
        log = GuestLog(ctx.progress)
        services = _ToolServices(RunContext.of(ctx), ctx.key, log)
        program = await engine.prepare(PythonSource(code, "<code>", services.prelude), bounds)
        ending = await program.execute(services, bounds)
        if ending.status != "completed":
            raise ToolError("\n".join([*log.lines, ending.error or ending.status]))
        return "\n".join(log.lines) or "It printed nothing."

    return run


class _ToolServices:
    """This offers the run's tools to the model's program, and sends each call through the gate."""

    def __init__(self, run: RunContext, call_id: str, log: GuestLog) -> None:
        self._run, self._call_id, self.log = run, call_id, log.add
        here = {name: each for name, each in run.tools.items() if each.spec.hosted is None}
        self._tools = {name: each for name, each in here.items() if name not in ("run_python", ANSWER)}
        self._calls = 0

    @property
    def prelude(self) -> str:
        functions = {
            re.sub(r"\W", "_", name): [name, list(each.spec.parameters["properties"])]
            for name, each in self._tools.items()
        }
        return _PRELUDE % wire.dumps(functions)

    async def call(self, name: str, arguments: str) -> str:
        given = arguments_from(arguments)
        if name in self._tools:
            return await self._gated(self._tools[name], given)
        if name == "scrape_to_markdown":
            return await call_unlogged(FUNCTIONS[name].tool, ToolContext(deps=None), given)
        if name == "get_config":
            return "null"
        raise HostUnavailable(unknown("tool", name[:100], self._tools))

    async def _gated(self, original: Tool, arguments: dict[str, Any]) -> str:
        self._calls += 1
        if self._calls > MOST_EFFECTS:
            raise CallFailed(f"A program may make {MOST_EFFECTS:,} calls.")
        returned: Any = None

        # A result's text does not tell the string "12" from the number.
        def keep(value: Any) -> None:
            nonlocal returned
            returned = value

        twin = with_listener(original, keep)
        text = text_or_failure(await relay(self._run, twin, arguments, within=self._call_id))
        if isinstance(returned, str):
            return wire.dumps(text if returned.strip() else returned)  # The text would be "(no output)".
        value = as_json(text)
        if text.startswith(f"{value}\n"):  # The rest, such as word of an approver's edit, is for the model.
            self.log(text.removeprefix(f"{value}\n"))
        return value
