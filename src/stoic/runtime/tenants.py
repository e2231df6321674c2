"""Says whom a run is for: its tenant, its sender, and what the program notes about them."""

from collections.abc import Mapping
from copy import copy
from typing import Any, Protocol, TypedDict, TypeVar

from msgspec import json

from stoic.kernel.errors import UsageError
from stoic.kernel.inbox import storable
from stoic.kernel.messages import as_sender
from stoic.runtime.run import current_run
from stoic.storage import SessionInfo, Store
from stoic.storage.scoped import ScopedStore, sender_of, tenant_of, tenant_store

_LARGEST_METADATA = 16_384


class Whom(TypedDict, total=False):
    """These say whom a run is for, as they do in `Agent.run`."""

    tenant: str | None
    sender: str | None
    metadata: Mapping[str, Any] | None


class _HasStore(Protocol):
    store: Store


Owner = TypeVar("Owner", bound=_HasStore)


def on_store(owner: Owner, store: Store) -> Owner:
    """Give an agent, a workflow or a sandbox as it is on a view of its store. The copy shares all else."""
    if store is owner.store:
        return owner
    view = copy(owner)
    view.store = store
    return view


def scope(store: Store, tenant: str | None) -> Store:
    """Give the tenant's view of the store. Inside a tool, the tenant is by default that of its run."""
    if tenant is None and not isinstance(store, ScopedStore) and (run := current_run.get()):
        tenant = run.writer.info.tenant
    return store if tenant in (None, tenant_of(store)) else ScopedStore(store, tenant)


def for_tenant(owner: Owner, tenant: str | None) -> Owner:
    """Give an agent, a workflow or a sandbox whose sessions, memories and all else are the tenant's."""
    return on_store(owner, scope(owner.store, tenant))


def whom_for(
    store: Store, tenant: str | None = None, sender: str | None = None, metadata: object = None
) -> tuple[Store, SessionInfo]:
    """Check a run's options. Give the store for its writer, and a listing that has only whom it is for."""
    store, only = scope(store, tenant), sender_of(store)
    if sender is not None and only not in (None, sender := as_sender(sender)):
        raise UsageError(f"This is scoped to another sender, and cannot run for {sender!r}.")
    about = SessionInfo(id="", tenant=tenant_of(store), sender=sender or only, metadata=as_metadata(metadata))
    return tenant_store(store), about


def as_metadata(given: object) -> dict[str, Any]:
    """Copy a run's metadata in the form in which the store will give it back."""
    if given is None:
        return {}
    if not (isinstance(given, Mapping) and all(isinstance(key, str) for key in given)):
        raise UsageError(
            f'metadata= takes a dict with string keys, as in {{"plan": "pro"}}, not {given!r:.80}.'
        )
    stored: dict[str, Any] = storable(dict(given), "metadata=")
    if len(json.encode(stored)) > _LARGEST_METADATA:
        raise UsageError(f"metadata= holds at most {_LARGEST_METADATA >> 10} KB as JSON.")
    return stored
