"""These routes read and change an agent's memory."""

from contextlib import AbstractContextManager, nullcontext
from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, Path, Query, Request, Response
from pydantic import Field

from stoic.agent.housekeeping import forget_in
from stoic.agent.internals import memory_store
from stoic.kernel.errors import StoreError, UsageError
from stoic.memory import Journal, Scope
from stoic.memory.entries import Kind
from stoic.sandbox.box import grants_of
from stoic.server.backend import Backend, Serving
from stoic.server.shapes import Body, Forgotten, Json, Limit, Memories, Name, Remembered, Sender, gives
from stoic.service.dispatch import Job, logger
from stoic.storage import ScopedStore, Store
from stoic.storage.queues import Mailboxes
from stoic.storage.scoped import tenant_of, tenant_store
from stoic.storage.store import scrub, scrubs_put_off

router = APIRouter(prefix="/agents/{agent}", tags=["memory"], default_response_class=Json)

SCRUB_SECONDS = 3600


class Scrubber:
    """Rewrites the store's files once for all who were forgotten, since a rewrite holds up every tenant."""

    def __init__(self) -> None:
        self._stores: set[Store] = set()

    def putting_off(self) -> AbstractContextManager[None]:
        """Leave to `catch_up` the rewriting that is asked for inside this block."""
        return scrubs_put_off(self._stores)

    async def catch_up(self) -> None:
        """Rewrite each store that needs it. One that fails is tried again the next time."""
        for store in list(self._stores):
            self._stores.remove(store)
            try:
                await scrub(store)
            except StoreError as error:
                self._stores.add(store)
                logger.error("The store could not be rid of deleted text: %s", error)


class NewMemory(Body):
    text: str
    kind: Kind = "fact"
    importance: float = Field(0.5, ge=0, le=1)
    tags: list[Name] = Field(default_factory=list, max_length=100)
    sender: Sender | None = None
    project: Name | None = None
    author: Name | None = None


@router.get("/memory", responses=gives(Memories))
async def search_memory(
    agent: Name,
    backend: Serving,
    q: Annotated[str, Query(max_length=2000, description="Without it, the newest are listed.")] = "",
    sender: Sender | None = None,
    project: Name | None = None,
    exact: Annotated[
        bool, Query(description="Give all of that sender and project, in place of what their run would see.")
    ] = False,
    offset: Annotated[int, Query(ge=0, le=10**6, description="The last page's `next`.")] = 0,
    limit: Limit = 50,
    max_distance: Annotated[
        float | None, Query(ge=0, le=2, description="What is farther in meaning needs a word of `q`.")
    ] = None,
    explain: Annotated[bool, Query(description="Each hit's `why` gives the parts of its score.")] = False,
) -> Json:
    journal = _journal(backend, agent)
    if not backend.is_admin:
        if sender not in (None, backend.principal.sender):
            return Json(Memories([], None))
        sender, exact = backend.principal.sender, True
    whose: dict[str, Any] = {"sender": sender, "project": project}
    if not exact and (sender or project):
        whose = {"scope": Scope(journal.agent, sender, project)}
    end = offset + limit
    found = await (
        journal.search(q, top_k=end + 1, max_distance=max_distance, explain=explain, **whose)
        if q.strip()
        else journal.entries(limit=end + 1, **whose)
    )
    return Json(Memories(found[offset:end], end if len(found) > end else None))


@router.post("/memory", status_code=201, responses=gives(Remembered, 201))
async def add_memory(agent: Name, body: NewMemory, backend: Serving) -> Json:
    if body.project:
        backend.require_admin("choose a project")
    fields: dict[str, Any] = body.model_dump() | {"sender": backend.sender(body.sender)}
    journal, payers = _journal(backend, agent), (tenant_of(backend.store), backend.principal.sender)
    await backend.supervisor.admission.check_quotas(*payers, is_a_goal=False)
    return Json(Remembered(await journal.add(**fields)), 201)


@router.delete("/memory/{id}", status_code=204)
async def delete_memory(agent: Name, id: Annotated[int, Path(ge=1, lt=2**63)], backend: Serving) -> Response:
    journal = _journal(backend, agent)
    entry = await journal.get(id)
    is_theirs = entry and (backend.is_admin or entry.sender == backend.principal.sender)
    if not (is_theirs and await journal.delete(id)):
        raise HTTPException(404, f"There is no memory {id}.")
    return Response(status_code=204)


@router.delete("/senders/{sender}", responses=gives(Forgotten))
async def forget_sender(agent: Name, sender: Sender, request: Request, backend: Serving) -> Json:
    """Delete a sender's sessions, and all that was derived from them."""
    if not (backend.is_admin or sender == backend.principal.sender):
        raise HTTPException(404, f"There is no sender {sender!r}.")
    with nullcontext() if backend.principal.is_operator else request.app.state.scrubber.putting_off():
        return Json(Forgotten(await _forget(backend, agent, sender)))


async def _forget(backend: Backend, agent: str, sender: str) -> int:
    store = tenant_store(backend.store)
    if agent in backend.fleet.workflows:
        return await forget_in(store, agent, sender, {})
    if not (guest := backend.fleet.guests.get(agent)):
        return await backend.fleet.agent(agent).forget(sender)
    count = await forget_in(store, agent, sender, {agent: _journal(backend, agent)})
    theirs = ScopedStore(store, tenant_of(store), sender)
    await grants_of(guest.box).database.of(theirs).delete()
    await Mailboxes(theirs).clear(agent)
    await scrub(store)
    return count


@router.post("/dream", status_code=202)
async def dream(agent: Name, backend: Serving) -> Json:
    await backend.supervisor.submit(Job("dream", backend.fleet.agent(agent).name))
    return Json({}, 202)


def _journal(backend: Backend, agent: str) -> Journal:
    if guest := backend.fleet.guests.get(agent):
        journal, tenant = grants_of(guest.box).journal, tenant_of(backend.store)
        if journal:
            return journal.for_tenant(tenant) if tenant else journal
        return Journal(tenant_store(backend.store), agent, embedder="auto")
    if not isinstance(memory := memory_store(backend.fleet.agent(agent)), Journal):
        raise UsageError(f"The memory of {agent} is its own store, and the API reads only a Journal.")
    return memory
