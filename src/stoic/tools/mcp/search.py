"""Lets the model look for tools, when a server has too many to offer at once."""

import re
from collections.abc import Mapping, Sequence
from math import log
from typing import Any

from stoic._util.wording import shorten
from stoic.tools.context import ToolContext
from stoic.tools.mcp.tools import Offer, RemoteTool

_MOST_HITS = 5
_MOST_NAMES_SHOWN = 200
_QUERY = {"properties": {"query": {"type": "string"}}, "required": ["query"]}


class Search:
    def __init__(self, server: str, most_kept: int) -> None:
        self.tools: Sequence[RemoteTool] = ()
        self.key = ""
        """Where the working memory holds the server's names for the tools that were found."""
        self._most_kept = max(most_kept, _MOST_HITS)
        description = (
            f"Find tools of {server} by keywords or by name. It has more than are shown. "
            "Those that you find can be called from your next turn on."
        )
        self.offer = Offer("search_tools", description, _QUERY, self._search, True, True)

    def found(self, scratch: Mapping[str, Any]) -> list[RemoteTool]:
        names = scratch.get(self.key, ())
        return [tool for tool in self.tools if tool._remote_name in names]

    async def _search(self, ctx: ToolContext, arguments: dict[str, Any]) -> str:
        if not (hits := self._best(arguments["query"])):
            names = ", ".join(tool.name for tool in self.tools[:_MOST_NAMES_SHOWN])
            return f"No tool matches. Search for a name, such as: {names}"
        new = [tool._remote_name for tool in hits]
        older = [name for name in ctx.scratch.get(self.key, []) if name not in new]
        ctx.scratch.set(self.key, [*older, *new][-self._most_kept :])
        return "\n".join(f"{tool.name}: {shorten(tool._description, 200)}" for tool in hits)

    def _best(self, query: str) -> list[RemoteTool]:
        words = [(_words(tool._remote_name), _words(tool._description)) for tool in self.tools]
        scores = [1000.0 * (query.strip() in (tool.name, tool._remote_name)) for tool in self.tools]
        for word in _words(query[:1000]):
            weights = [3 * (word in name) + (word in description) for name, description in words]
            rarity = log(1 + len(weights) / (1 + sum(map(bool, weights))))
            scores = [score + rarity * weight for score, weight in zip(scores, weights, strict=True)]
        ranked = sorted(zip(scores, self.tools, strict=True), key=lambda pair: -pair[0])
        return [tool for score, tool in ranked[:_MOST_HITS] if score]


def _words(text: str) -> set[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).casefold()
    return {re.sub(r"(?<=...)(ing|ies|e[sd]|[sey])$", "", word) for word in re.findall(r"[^\W_]+", spaced)}
