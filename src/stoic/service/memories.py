"""An agent's `memory` in `stoic.toml`: true, or a table."""

from collections.abc import Callable
from typing import Any

from msgspec import Struct

from stoic.memory import Journal
from stoic.memory.models import require_local_embedder
from stoic.providers import OpenAI
from stoic.service.tables import fill, within
from stoic.service.variables import check_variable, secret_from
from stoic.storage import Store


class _Endpoint(Struct):
    model: str
    base_url: str
    api_key_env: str | None = None


class _Memory(Struct):
    embedder: str | dict[str, Any] = "local"
    """Also "none", a "module:attribute", or the table of an OpenAI-compatible endpoint."""
    reranker: str | None = None


def check_memory(given: bool | dict[str, Any]) -> None:
    with within("memory"):
        embedder = _memory(given).embedder
        if isinstance(embedder, dict) and (variable := fill(_Endpoint, embedder).api_key_env):
            check_variable("api_key_env", variable)


def build_memory(
    given: bool | dict[str, Any], store: Store, agent: str, load: Callable[[str], Any]
) -> Journal | None:
    if given is False:
        return None
    memory = _memory(given)
    embedder: Any = memory.embedder
    if isinstance(embedder, dict):
        endpoint = fill(_Endpoint, embedder)
        key = secret_from(endpoint.api_key_env) if endpoint.api_key_env else None
        embedder = OpenAI(endpoint.model, base_url=endpoint.base_url, api_key=key)
    elif embedder == "local":
        require_local_embedder('memory.embedder = "none"')
    elif not embedder.startswith("openai:"):
        embedder = None if embedder == "none" else load(embedder)
    reranker: Any = load(memory.reranker) if memory.reranker and ":" in memory.reranker else memory.reranker
    return Journal(store, agent, embedder=embedder, reranker=reranker)


def _memory(given: bool | dict[str, Any]) -> _Memory:
    return fill(_Memory, given) if isinstance(given, dict) else _Memory()
