"""This is the host's side of each function in `stoic.guest`. Each is a tool, so that it can pass the gate."""

from collections.abc import Awaitable, Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple, TypeVar

from msgspec import json
from pydantic import BeforeValidator
from pydantic_core import from_json

from stoic._util.aio import call_off_loop
from stoic._util.wording import unknown
from stoic.guest import wire
from stoic.kernel.errors import ProviderError, UsageError
from stoic.kernel.exchange import Provider, Request
from stoic.kernel.messages import Message, as_name
from stoic.kernel.raw_tools import without_hosted
from stoic.memory import Entry, Journal, Provenance, Scope
from stoic.runtime.budget import OverBudget
from stoic.runtime.run import RunContext
from stoic.sandbox.database import GuestDatabase
from stoic.storage.queues import Mailboxes
from stoic.tools import Tool, ToolContext, ToolError, Toolset, tool
from stoic.tools.tool import invoker_of, with_run

if TYPE_CHECKING:
    from stoic.tools.web.broker import Broker


@dataclass(frozen=True, kw_only=True)
class Grants:
    """The guests of one sandbox may use these."""

    agent: str
    capabilities: frozenset[str]
    config: Mapping[str, Any]
    database: GuestDatabase
    journal: Journal | None
    broker: "Broker | None"
    model: Provider | None
    servers: Sequence[Toolset]
    peers: Mapping[str, Callable[[Any], Awaitable[str]]]
    """These agents are reached some other way than by their mailbox."""
    mailboxes: Collection[str] | None = None
    """Only these agents take mail. It is None where no `stoic.toml` says which there are."""
    max_distance: float | None = None
    """The default journal leaves out what is not close at all, as it does when it has only keywords."""


@dataclass
class GuestState:
    """This holds what one run of a guest was granted, and what it has opened."""

    grants: Grants
    sender: str | None = None
    sockets: dict[int, Any] = field(default_factory=dict)
    opened: int = 0
    has_taken_mail: bool = False


F = TypeVar("F", bound=Callable[..., Any])
Context = ToolContext[GuestState]
Parameters = list[Any] | dict[str, Any] | None


def from_json_text(value: Any) -> Any:
    """Read a value that a guest has given as JSON text. Blank text stands for nothing."""
    if not isinstance(value, str):
        return value
    return from_json(value, allow_inf_nan=False) if value.strip() else []


CAPABILITIES = ("database", "journal", "mcp", "http", "websocket", "infer", "a2a")
_MOST_SOCKETS = 16
_MOST_HITS = 100
Embedding = Annotated[list[float], BeforeValidator(from_json_text)]


class HostFunction(NamedTuple):
    capability: str | None
    tool: Tool
    has_effects: bool


FUNCTIONS: dict[str, HostFunction] = {}


def _host_function(capability: str | None, needs: str | None = None) -> Callable[[F], F]:
    """Register a function for guests. One that needs no permission never passes the gate."""

    def register(function: F) -> F:
        async def encoded(ctx: ToolContext, checked: Any) -> str:
            return wire.dumps(await run(ctx, checked))

        made = tool(function, needs=needs)
        run = invoker_of(made).run
        made = with_run(made, encoded)
        FUNCTIONS[made.name] = HostFunction(capability, made, bool(needs and not needs.endswith(":read")))
        return function

    return register


def _with_bytes(value: Any) -> Any:
    try:
        return wire.loads(json.encode(value).decode())
    except (TypeError, ValueError) as error:
        raise ToolError(f'The value of "$bytes" is text in base64: {error}') from None


@_host_function(None)
async def get_config(ctx: Context, key: str) -> Any:
    return ctx.deps.grants.config.get(key)


@_host_function(None)
async def scrape_to_markdown(html: str) -> Any:
    from stoic.tools.web.markdown import to_markdown

    return await call_off_loop(to_markdown, html)


@_host_function("database", "database:read")
async def db_query(ctx: Context, sql: str, params: Parameters = None) -> Any:
    return await ctx.deps.grants.database.query(sql, _with_bytes(params or []))


@_host_function("database", "database:write")
async def db_exec(ctx: Context, sql: str, params: Parameters = None) -> int:
    return await ctx.deps.grants.database.execute(sql, _with_bytes(params or []))


def _journal(ctx: Context) -> Journal:
    assert ctx.deps.grants.journal
    return ctx.deps.grants.journal


def _search_options(ctx: Context, limit: int) -> dict[str, Any]:
    """Limit a search to the agent's own scope, since a guest sees no sender's memories."""
    return {"top_k": min(limit, _MOST_HITS), "scope": Scope(_journal(ctx).agent, ctx.deps.sender)}


def _hits(entries: list[Entry]) -> list[dict[str, Any]]:
    return [
        {
            "id": each.id,
            "content": each.text,
            "score": each.score,
            "distance": each.distance,
            "provenance": {
                "source_url": each.provenance.source_url,
                "fetcher_did": each.provenance.fetcher_id,
                "source_hash": each.provenance.source_hash,
            },
        }
        for each in entries
    ]


@_host_function("journal", "memory:write")
async def journal_insert(
    ctx: Context, content: str, embedding: Embedding | None = None, provenance: dict[str, str] | None = None
) -> int:
    given = dict(provenance or {})
    fetcher = given.pop("fetcher_did", "") or given.pop("fetcher_id", "")
    source = Provenance(given.pop("source_url", ""), fetcher, given.pop("source_hash", ""))
    if given:
        raise ToolError(f"Provenance has source_url, fetcher_did and source_hash, not {', '.join(given)}.")
    await RunContext.of(ctx).spend_a_memory_write(ctx.key)
    return await _journal(ctx).add(
        content,
        embedding=embedding or None,
        provenance=source,
        session=ctx.session,
        sender=ctx.deps.sender,
    )


@_host_function("journal", "memory:read")
async def journal_search(ctx: Context, embedding: Embedding, limit: int = 5) -> Any:
    return _hits(await _journal(ctx).search_vector(embedding, **_search_options(ctx, limit)))


@_host_function("journal", "memory:read")
async def journal_search_hybrid(
    ctx: Context, text: str, embedding: Embedding | None = None, limit: int = 5
) -> Any:
    options = {"embedding": embedding} if embedding else {"max_distance": ctx.deps.grants.max_distance}
    return _hits(await _journal(ctx).search(text, **(_search_options(ctx, limit) | options)))


@_host_function("journal", "memory:read")
async def memory_query(ctx: Context, query: str, top_k: int = 5) -> Any:
    options = _search_options(ctx, top_k)
    return _hits(await _journal(ctx).search(query, max_distance=ctx.deps.grants.max_distance, **options))


@_host_function("http", "net:request")
async def http_fetch(
    ctx: Context,
    url: str,
    body: str = "",
    intent: str | None = None,
    method: str = "GET",
    headers: dict[str, str] | None = None,
) -> Any:
    if method != method.upper():  # The gate judged it as it is written, so "post" got past a rule on POST.
        raise ToolError("A method is written in capitals, as in POST.")
    headers = dict(headers or {})
    if _is_json(body) and "content-type" not in map(str.lower, headers):
        headers["Content-Type"] = "application/json"
    assert ctx.deps.grants.broker
    response = await ctx.deps.grants.broker.fetch(
        url, method=method, body=body, headers=headers, intent=intent
    )
    if response.status >= 400:
        raise ToolError(f"{response.url} answered with status {response.status}: {response.body[:500]}")
    return {
        "body": response.body,
        "status": response.status,
        "headers": response.headers,
        "url": response.url,
    }


def _is_json(body: str) -> bool:
    """Only an object or an array counts, since 42 and true are plain text too."""
    try:
        return isinstance(from_json(body, allow_inf_nan=False), dict | list)
    except ValueError:
        return False


def _socket(ctx: Context, handle: int) -> Any:
    if handle not in ctx.deps.sockets:
        raise ToolError(f"There is no open socket {handle}.")
    return ctx.deps.sockets[handle]


@_host_function("websocket", "net:request")
async def ws_connect(ctx: Context, url: str, intent: str | None = None) -> int:
    guest = ctx.deps
    if len(guest.sockets) >= _MOST_SOCKETS:
        raise ToolError(f"A run may have {_MOST_SOCKETS} sockets open. Close one.")
    assert guest.grants.broker
    guest.opened += 1
    guest.sockets[guest.opened] = await guest.grants.broker.connect(url, intent=intent)
    return guest.opened


@_host_function("websocket", "net:request")
async def ws_send(ctx: Context, handle: int, frame: str | dict[str, str]) -> None:
    await _socket(ctx, handle).send(_with_bytes(frame))


@_host_function("websocket")
async def ws_recv(ctx: Context, handle: int) -> Any:
    return _socket(ctx, handle).recv()


@_host_function("websocket")
async def ws_close(ctx: Context, handle: int) -> None:
    await _socket(ctx, handle).close()
    del ctx.deps.sockets[handle]


@_host_function("infer", "model:call")
async def infer(ctx: Context, prompt: str) -> str:
    run = RunContext.of(ctx)
    model = ctx.deps.grants.model
    assert model
    if not prompt.strip():
        raise ToolError("The prompt is empty.")
    request = Request(messages=[Message("user", prompt)], settings=without_hosted(run.config.settings))
    try:
        reply = await run.meter.call(model, request)
    except (ProviderError, OverBudget, UsageError) as error:
        raise ToolError(str(error)) from error
    return reply.text or reply.refusal


@_host_function("a2a", "mail:send")
async def a2a_send(ctx: Context, agent: str, payload: Any = None) -> str:
    grants = ctx.deps.grants
    _with_bytes(payload)  # What its receiver could not read fails here.
    if agent in grants.peers:
        return await grants.peers[agent](payload)
    if grants.mailboxes is not None and agent not in grants.mailboxes:
        raise ToolError(unknown("recipient", agent[:200], [*grants.mailboxes, *grants.peers]))
    return await Mailboxes(RunContext.of(ctx).own_store).send(
        as_name("An agent's name", agent), grants.agent, payload
    )


@_host_function("a2a", "mail:take")
async def a2a_recv(ctx: Context) -> Any:
    ctx.deps.has_taken_mail = True
    task = await Mailboxes(RunContext.of(ctx).own_store).take(ctx.deps.grants.agent, ctx.session)
    return task and {"id": task.id, "sender": task.sender, "payload": task.payload}
