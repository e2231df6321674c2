"""Lets the model search a large set of tools, be they functions or an MCP server's.

The tools that a session has found are named in its working memory. That is logged with the search's result,
so they stay on offer after a crash or a compaction.
"""

import re
from collections.abc import Mapping, Sequence
from math import log
from typing import Any

from stoic._util.wording import shorten
from stoic.kernel.errors import UsageError
from stoic.tools.context import ToolContext, run_of
from stoic.tools.tool import Tool, invoker_of

QUERY = {"properties": {"query": {"type": "string"}}, "required": ["query"]}
"""These are the parameters of a tool that searches."""

_MOST_HITS = 5
_MOST_NAMES_SHOWN = 200


class Search:
    """A search holds tools that are offered only once the model has found them."""

    def __init__(self, owner: str, most_kept: int) -> None:
        self.tools: Sequence[Tool] = ()
        self.description = (
            f"Find tools{owner and f' of {owner}'} by keywords or by name. "
            f"{'It has' if owner else 'There are'} more than are shown. "
            "Those that you find can be called from your next turn on."
        )
        self._key, self._most_kept = "", max(most_kept, _MOST_HITS)

    def offer_through(self, tool: Tool, key: str) -> None:
        """Note the tool whose handler is `run`, and the working memory's key for what it finds."""
        self._key, invoker = key, invoker_of(tool)
        invoker.is_harmless, invoker.searched = True, lambda: self.tools

    def found(self, scratch: Mapping[str, Any]) -> list[Tool]:
        """Return the tools that this session's searches have found."""
        names = scratch.get(self._key, ())
        return [tool for tool in self.tools if _own_name(tool) in names]

    async def run(self, ctx: ToolContext, arguments: dict[str, Any]) -> str:
        """Describe the tools that suit the query best, and put them on offer."""
        if not (hits := self._best(arguments["query"])):
            names = ", ".join(tool.name for tool in self.tools[:_MOST_NAMES_SHOWN])
            return f"No tool matches. Search for a name, such as: {names}"
        # A call beside this one may wait for a person, and must still have its tool then.
        called = {step.call.name for step in run_of(ctx).state.steps}
        # That call may be of an agent that has handed over, whose tools this search does not know.
        in_use = called | {_own_name(tool) for tool in self.tools if tool.name in called}
        new = list(map(_own_name, hits))
        names_found = [*(name for name in ctx.scratch.get(self._key, []) if name not in new), *new]
        oldest, latest = names_found[: -self._most_kept], names_found[-self._most_kept :]
        ctx.scratch.set(self._key, [*(name for name in oldest if name in in_use), *latest])
        return "\n".join(f"{tool.name}: {shorten(tool.spec.description, 200)}" for tool in hits)

    def _best(self, query: str) -> list[Tool]:
        words = [(_words(_own_name(tool)), _words(tool.spec.description)) for tool in self.tools]
        scores = [1000.0 * (query.strip() in (tool.name, _own_name(tool))) for tool in self.tools]
        for word in _words(query[:1000]):
            weights = [3 * (word in name) + (word in description) for name, description in words]
            rarity = log(1 + len(weights) / (1 + sum(map(bool, weights))))
            scores = [score + rarity * weight for score, weight in zip(scores, weights, strict=True)]
        ranked = sorted(zip(scores, self.tools, strict=True), key=lambda pair: -pair[0])
        return [tool for score, tool in ranked[:_MOST_HITS] if score]


def check_threshold(search_above: object) -> None:
    """Raise `UsageError` unless the value can be `search_above`."""
    if search_above is not None and not (isinstance(search_above, int) and search_above >= 0):
        raise UsageError(f"search_above must be a number of tools, not {search_above!r}.")


def _own_name(tool: Tool) -> str:
    return invoker_of(tool).remote_name or tool.name


def _words(text: str) -> set[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).casefold()
    return {re.sub(r"(?<=...)(ing|ies|e[sd]|[sey])$", "", word) for word in re.findall(r"[^\W_]+", spaced)}
