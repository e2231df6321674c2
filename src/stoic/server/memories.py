"""Routes for an agent's memory."""

from typing import Annotated

from fastapi import APIRouter, HTTPException, Path, Query, Response
from pydantic import Field

from stoic.agent.internals import memory_store
from stoic.kernel.errors import UsageError
from stoic.memory import Journal, Scope
from stoic.memory.entries import Kind
from stoic.sandbox.box import grants_of
from stoic.server.shapes import Body, Forgotten, Json, Memories, Name, Remembered, Serving, gives
from stoic.service.dispatch import Job
from stoic.service.supervisor import Supervisor

router = APIRouter(prefix="/agents/{agent}", tags=["memory"], default_response_class=Json)


class NewMemory(Body):
    text: str
    kind: Kind = "fact"
    importance: float = Field(0.5, ge=0, le=1)
    tags: list[Name] = Field(default_factory=list, max_length=100)
    sender: Name | None = None
    project: Name | None = None


@router.get("/memory", responses=gives(Memories))
async def search_memory(
    agent: Name,
    supervisor: Serving,
    q: Annotated[str, Query(max_length=2000, description="Without it, the newest are listed.")] = "",
    sender: Name | None = None,
    project: Name | None = None,
    limit: Annotated[int, Query(ge=1, le=1000)] = 50,
) -> Json:
    journal = _journal(supervisor, agent)
    scope = Scope(journal.agent, sender, project) if sender or project else None
    found = await (
        journal.search(q, top_k=limit, scope=scope) if q.strip() else journal.entries(scope, limit=limit)
    )
    return Json(Memories(found))


@router.post("/memory", status_code=201, responses=gives(Remembered, 201))
async def add_memory(agent: Name, body: NewMemory, supervisor: Serving) -> Json:
    return Json(Remembered(await _journal(supervisor, agent).add(**body.model_dump())), 201)


@router.delete("/memory/{id}", status_code=204)
async def delete_memory(
    agent: Name, id: Annotated[int, Path(ge=1, lt=2**63)], supervisor: Serving
) -> Response:
    if not await _journal(supervisor, agent).delete(id):
        raise HTTPException(404, f"There is no memory {id}.")
    return Response(status_code=204)


@router.delete("/senders/{sender}", responses=gives(Forgotten))
async def forget_sender(agent: Name, sender: Name, supervisor: Serving) -> Json:
    """Delete a sender's sessions, and all that was derived from them."""
    return Json(Forgotten(await supervisor.fleet.agent(agent).forget(sender)))


@router.post("/dream", status_code=202)
async def dream(agent: Name, supervisor: Serving) -> Json:
    await supervisor.submit(Job("dream", supervisor.fleet.agent(agent).name))
    return Json({}, 202)


def _journal(supervisor: Supervisor, agent: str) -> Journal:
    if guest := supervisor.fleet.guests.get(agent):
        return grants_of(guest.box).journal or Journal(supervisor.store, agent, embedder=None)
    if not isinstance(memory := memory_store(supervisor.fleet.agent(agent)), Journal):
        raise UsageError(f"The memory of {agent} is its own store, and the API reads only a Journal.")
    return memory
