"""The `knowledge` tool, for any source of texts."""

import os
from collections.abc import AsyncIterable
from itertools import islice
from typing import Any, Protocol

from stoic.kernel.errors import UsageError
from stoic.skills.index import KnowledgeFolder
from stoic.tools import Tool, tool
from stoic.tools.threads import call_off_loop

_MOST_HITS = 20


class Source(Protocol):
    def retrieve(self, query: str, top_k: int, /) -> Any:
        """The texts that best answer the query. It may be async."""


def knowledge_tool(given: Source | str | os.PathLike[str]) -> Tool:
    source = KnowledgeFolder(given) if isinstance(given, str | os.PathLike) else given
    if isinstance(source, type) or not callable(getattr(source, "retrieve", None)):
        raise UsageError(
            f"knowledge= takes a folder, or an object with retrieve(query, top_k), not {given!r}."
        )

    async def knowledge(query: str, top_k: int = 5) -> str:
        """Search the knowledge base for the passages that best match a query."""
        top_k = min(max(top_k, 1), _MOST_HITS)
        texts = await _first(await call_off_loop(source.retrieve, query, top_k), top_k)
        return "\n\n---\n\n".join(str(getattr(each, "text", each)) for each in texts) or "Nothing matches."

    return tool(knowledge, idempotent=True, needs="knowledge:read")


async def _first(found: Any, count: int) -> list[Any]:
    if isinstance(found, str):
        return [found]
    texts: list[Any] = []
    if isinstance(found, AsyncIterable):
        async for each in found:
            texts.append(each)
            if len(texts) == count:
                break
    elif found is not None:
        await call_off_loop(texts.extend, islice(found, count))  # A generator does its work only now.
    return texts
