"""Sandboxed code reaches the host through these functions. They import nothing else of Stoic.

    from stoic import guest

    guest.log(str(guest.db_query("SELECT 1 AS n")))

A call whose capability was not granted raises `HostUnavailable`, and one that fails raises `CallFailed`.
"""

import json
from collections.abc import Mapping, Sequence
from typing import Any, Self, TypedDict, cast

from stoic.guest.wire import CallFailed, HostUnavailable, call, host

__all__ = [
    "CallFailed",
    "HostUnavailable",
    "a2a_recv",
    "a2a_send",
    "db_exec",
    "db_query",
    "fuel_remaining",
    "get_config",
    "http_fetch",
    "infer",
    "journal_insert",
    "journal_search",
    "journal_search_hybrid",
    "log",
    "mcp_call",
    "memory_query",
    "parse_llm_response",
    "scrape_to_markdown",
    "ws_close",
    "ws_connect",
    "ws_recv",
    "ws_send",
]

Parameters = Sequence[Any] | Mapping[str, Any]
Embedding = Sequence[float] | str
"""This is a list of numbers, or its JSON text."""


class Provenance(TypedDict, total=False):
    source_url: str
    fetcher_did: str
    source_hash: str


class Hit(TypedDict):
    id: int
    content: str
    score: float
    distance: float | None
    provenance: Provenance


class Task(TypedDict):
    id: str
    sender: str
    payload: Any


class Body(str):
    """This is a response's text, with the rest of the response as attributes."""

    status: int
    headers: dict[str, str]
    url: str

    def __new__(
        cls, body: str, status: int = 200, headers: dict[str, str] | None = None, url: str = ""
    ) -> Self:
        made = super().__new__(cls, body)
        made.status, made.headers, made.url = status, headers or {}, url
        return made


def log(message: object) -> None:
    """Add a line to the run's log."""
    host().log(str(message).encode(errors="replace").decode())


def fuel_remaining() -> int | None:
    """Give the fuel that is left, or None if the run is not metered."""
    return host().fuel_remaining()


def get_config(key: str, default: Any = None) -> Any:
    """Give a value from the sandbox's `config=`."""
    value = call("get_config", key=key)
    return default if value is None else value


def scrape_to_markdown(html: str) -> str:
    """Turn a page of HTML into Markdown."""
    return cast(str, call("scrape_to_markdown", html=html))


def parse_llm_response(raw: str) -> str:
    """Give the text of an Ollama, llama.cpp or OpenAI-style reply. Anything else comes back as it is."""
    try:
        reply = json.loads(raw)
    except ValueError:
        return raw
    match reply:
        case {"choices": [{"message": {"content": str(text)}} | {"text": str(text)}, *_]}:
            return text
        case {"message": {"content": str(text)}} | {"response": str(text)} | {"content": str(text)}:
            return text
    return raw


def db_query(sql: str, params: Parameters = ()) -> list[dict[str, Any]]:
    """Read from the agent's own SQLite database."""
    return cast(list[dict[str, Any]], call("db_query", sql=sql, params=params))


def db_exec(sql: str, params: Parameters = ()) -> int:
    """Run one statement that writes, and give the number of rows that it changed."""
    return cast(int, call("db_exec", sql=sql, params=params))


def journal_insert(
    content: str, embedding: Embedding | None = None, provenance: Provenance | None = None
) -> int:
    """Add an entry to the agent's journal, and give its id."""
    return cast(int, call("journal_insert", content=content, embedding=embedding, provenance=provenance))


def journal_search(embedding: Embedding, limit: int = 5) -> list[Hit]:
    """Find the journal's entries that are nearest to an embedding, nearest first."""
    return cast(list[Hit], call("journal_search", embedding=embedding, limit=limit))


def journal_search_hybrid(text: str, embedding: Embedding | None = None, limit: int = 5) -> list[Hit]:
    """Search the journal by keywords and, given an embedding, by meaning too."""
    return cast(list[Hit], call("journal_search_hybrid", text=text, embedding=embedding, limit=limit))


def memory_query(query: str, top_k: int = 5) -> list[Hit]:
    """Search the journal by keywords and, if the host has the `embed` extra, by meaning too."""
    return cast(list[Hit], call("memory_query", query=query, top_k=top_k))


def mcp_call(tool: str, arguments: Mapping[str, Any] | str | None = None) -> str:
    """Call a tool of one of the sandbox's MCP servers, and give the text of its result.

    The arguments may be given as JSON text.
    """
    return cast(str, call("mcp_call", tool=tool, arguments=arguments or {}))


def http_fetch(
    url: str,
    body: str = "",
    intent: str | None = None,
    *,
    method: str | None = None,
    headers: Mapping[str, str] | None = None,
) -> Body:
    """Send a GET, or a POST if there is a body. A status of 400 or more raises `CallFailed`.

    A body that is a JSON object or array is labelled as JSON, unless `headers` has a Content-Type.
    """
    method = str(method or ("POST" if body else "GET")).upper()
    return Body(**call("http_fetch", url=url, body=body, intent=intent, method=method, headers=headers or {}))


def ws_connect(url: str, intent: str | None = None) -> int:
    """Open a WebSocket, and give a handle that lasts until the run ends."""
    return cast(int, call("ws_connect", url=url, intent=intent))


def ws_send(handle: int, frame: str | bytes) -> None:
    """Send a text or binary frame."""
    call("ws_send", handle=handle, frame=frame)


def ws_recv(handle: int) -> str | bytes | None:
    """Give the next frame, or None if none has come. It never waits."""
    return cast(str | bytes | None, call("ws_recv", handle=handle))


def ws_close(handle: int) -> None:
    """Close a WebSocket."""
    call("ws_close", handle=handle)


def infer(prompt: str) -> str:
    """Ask the agent's model, and give its answer."""
    return cast(str, call("infer", prompt=prompt))


def a2a_send(agent: str, payload: Any) -> str:
    """Leave a task for another agent, and give its id."""
    return cast(str, call("a2a_send", agent=agent, payload=payload))


def a2a_recv() -> Task | None:
    """Take the next task, if there is one. It is delivered again unless this run completes."""
    return cast(Task | None, call("a2a_recv"))
