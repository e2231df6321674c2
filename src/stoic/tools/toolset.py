"""A toolset is a group of tools, which may change while an agent runs."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Protocol, runtime_checkable

from stoic._util.wording import unknown
from stoic.kernel.errors import UsageError
from stoic.tools.deps import is_enabled
from stoic.tools.function import tool as tool_from
from stoic.tools.search import QUERY, Search, check_threshold
from stoic.tools.tool import Tool, invoker_of, with_run


@runtime_checkable
class Toolset(Protocol):
    """A toolset offers tools that may run elsewhere, in which case each `Tool`'s handler forwards the call.

    It may also have `async def aclose()`, which `async with agent` calls.
    """

    async def tools(self) -> Sequence[Tool]:
        """Return the tools on offer now. This is asked before every turn, so cache the answer."""


@runtime_checkable
class OffersTool(Protocol):
    """A workflow or an agent is one of these, so it can stand in a list of tools."""

    def as_tool(self) -> Tool: ...


class LocalToolset:
    """A local toolset holds tools of this process. A change shows from the agent's next turn on.

    extras = LocalToolset([search])
    agent = Agent(model, tools=[extras])
    extras.register(refund)

    With more tools than `search_above`, the model gets `search_tools`, and then those that it finds. A `name`
    tells the model what they are for, and makes that `NAME_search_tools`.
    """

    _search_above: int | None = None

    def __init__(
        self,
        tools: Iterable[Tool | OffersTool | Callable[..., Any]] = (),
        *,
        name: str | None = None,
        search_above: int | None = None,
    ) -> None:
        check_threshold(search_above)
        self._tools: dict[str, Tool] = {}
        self._topic, self._search_above = name or "", search_above
        if search_above is not None:
            searcher, search = f"{name}_search_tools" if name else "search_tools", Search(self._topic, 0)
            self._searcher = Tool(searcher, search.description, QUERY, search.run, idempotent=True)
            assert self._searcher.spec  # It is built once, and each turn's copy shares it.
        for each in tools:
            self.register(each)

    def register(self, tool: Tool | OffersTool | Callable[..., Any]) -> Tool:
        """Add a tool, a function or a workflow, and return it as a `Tool`. Its name must be new."""
        if not (isinstance(tool, Tool) or callable(tool)) and isinstance(tool, OffersTool):
            tool = tool.as_tool()
        made = tool if isinstance(tool, Tool) else tool_from(tool)
        # Reading the spec builds the schema, so that a bad tool fails here and not in a run.
        if made.spec.name in self._tools:
            raise _same_name(made.name)
        self._tools[made.name] = made
        for each in invoker_of(made).companions:
            if self._tools.get(each.name) is not each:
                self.register(each)
        return made

    def unregister(self, name: str) -> None:
        """Remove the tool of that name."""
        if self._tools.pop(name, None) is None:
            raise UsageError(unknown("tool", name, self._tools))

    async def tools(self) -> Sequence[Tool]:
        """Return the tools in the order in which they were added."""
        return list(self._tools.values())

    def _put_behind_search(self, offered: dict[str, Tool], scratch: Mapping[str, Any]) -> None:
        """If it has too many tools on offer, leave only those that were found, and add the search."""
        assert self._search_above is not None
        search = Search(self._topic, self._search_above)
        search.tools = [each for name, each in self._tools.items() if offered.get(name) is each]
        if len(search.tools) <= self._search_above:
            return
        if (name := self._searcher.name) in offered:
            raise UsageError(f"Two tools are called {name!r}. Name the toolset: LocalToolset(..., name=...).")
        offered[name] = with_run(self._searcher, search.run)
        search.offer_through(offered[name], f"found:{name}")
        for each in set(search.tools).difference(search.found(scratch)):
            del offered[each.name]


class OverridingToolset(LocalToolset):
    """These tools take the place of earlier ones of the same name, as a think's own tools do."""


class SessionToolset(ABC):
    """This kind of toolset offers what a session's working memory calls for."""

    @abstractmethod
    async def _tools_for(self, scratch: Mapping[str, Any], offered: Mapping[str, Tool]) -> Sequence[Tool]:
        """Return the tools for the next turn. `offered` holds those of the earlier toolsets."""


def registered(toolset: LocalToolset) -> Mapping[str, Tool]:
    """Return a local toolset's tools by name, for a caller that cannot await."""
    return toolset._tools


async def tools_by_name(
    toolsets: Sequence[Toolset], scratch: Mapping[str, Any], deps: Any = ...
) -> dict[str, Tool]:
    """Collect the tools of one turn, and raise `UsageError` if two have the same name.

    If `deps` are given, the tools that they hide are left out.
    """
    found: dict[str, Tool] = {}
    for toolset in toolsets:
        offer = toolset._tools_for(scratch, found) if isinstance(toolset, SessionToolset) else toolset.tools()
        for each in await offer:
            if found.get(each.name, each) is not each and not isinstance(toolset, OverridingToolset):
                raise _same_name(each.name)
            found[each.name] = each
    for each in list(found.values()) if deps is not ... else ():
        if each.enabled and not await is_enabled(each.name, each.enabled, deps):
            del found[each.name]
    # This comes last, so that a tool holds its name whether or not it has been found.
    for toolset in toolsets:
        if isinstance(toolset, LocalToolset) and toolset._search_above is not None:
            toolset._put_behind_search(found, scratch)
    return found


def guidance_of(tools: Iterable[Tool]) -> tuple[str, ...]:
    """Give the texts that come with these tools, each once."""
    return tuple(dict.fromkeys(text for each in tools if (text := invoker_of(each).guidance)))


def _same_name(name: str) -> UsageError:
    return UsageError(f"Two tools are called {name!r}. Rename one, as in tool(function, name=...).")
