"""Groups of tools, which may change while an agent runs."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Protocol, runtime_checkable

from stoic._util.wording import unknown
from stoic.kernel.errors import UsageError
from stoic.tools.function import tool as tool_from
from stoic.tools.tool import Tool


@runtime_checkable
class Toolset(Protocol):
    """Tools that may run elsewhere: each `Tool`'s handler forwards the call.

    It may also have `async def aclose()`, which `async with agent` calls.
    """

    async def tools(self) -> Sequence[Tool]:
        """The tools on offer now. It is asked before every turn, so keep the answer until it changes."""


class LocalToolset:
    """Functions of this process. A change shows from the next turn on."""

    def __init__(self, tools: Iterable[Tool | Callable[..., Any]] = ()) -> None:
        self._tools: dict[str, Tool] = {}
        for each in tools:
            self.register(each)

    def register(self, tool: Tool | Callable[..., Any]) -> Tool:
        made = tool if isinstance(tool, Tool) else tool_from(tool)
        # Reading the spec builds the schema, so that a bad tool fails here and not in a run.
        if made.spec.name in self._tools:
            raise same_name(made.name)
        self._tools[made.name] = made
        return made

    def unregister(self, name: str) -> None:
        if self._tools.pop(name, None) is None:
            raise UsageError(unknown("tool", name, self._tools))

    async def tools(self) -> Sequence[Tool]:
        return list(self._tools.values())


def same_name(name: str) -> UsageError:
    return UsageError(f"Two tools are called {name!r}. Rename one, as in tool(function, name=...).")


async def tools_by_name(toolsets: Iterable[Toolset], scratch: Mapping[str, Any]) -> dict[str, Tool]:
    """Stoic's own toolsets may have `_tools_for`, to offer what the session's working memory calls for."""
    found: dict[str, Tool] = {}
    for toolset in toolsets:
        offer = toolset._tools_for(scratch, found) if hasattr(toolset, "_tools_for") else toolset.tools()
        for each in await offer:
            if found.get(each.name, each) is not each and not getattr(toolset, "_overrides", False):
                raise same_name(each.name)
            found[each.name] = each
    return found
