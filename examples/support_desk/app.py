"""A support desk in FastAPI. Kill it, close the tab or send two messages at once, and nothing is lost.

    MANAGER_TOKEN=secret uvicorn app:app

    curl -N localhost:8000/chats/ann --json '{"text": "I was charged twice."}'
    curl localhost:8000/chats/ann/refunds -H "Authorization: Bearer secret"
    curl -N -X POST localhost:8000/chats/ann/refunds/ID/approve -H "Authorization: Bearer secret"

A customer's name is their session. A real desk would take it from its login, and not from the path.
"""

import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from secrets import compare_digest
from typing import Annotated, Any

from fastapi import APIRouter, Body, Depends, FastAPI, Header, HTTPException, Request
from fastapi.responses import JSONResponse, StreamingResponse
from msgspec import json
from team import triage

from stoic import Discard, Done, RunHandle, Speaker, StoicError, TextDelta, UsageError
from stoic.storage import SessionBusy, SessionNotFound

MANAGER = f"Bearer {os.environ['MANAGER_TOKEN']}".encode()

OptionalHeader = Annotated[str | None, Header()]


@asynccontextmanager
async def lifespan(app: FastAPI) -> AsyncIterator[None]:
    async with triage:  # On the way out, a refund that is under way finishes first.
        await triage.resume_all()
        yield


def check_is_manager(authorization: OptionalHeader = None) -> None:
    if not compare_digest((authorization or "").encode(), MANAGER):
        raise HTTPException(401)


app = FastAPI(lifespan=lifespan)
manager = APIRouter(prefix="/chats/{name}/refunds", dependencies=[Depends(check_is_manager)])


@app.post("/chats/{name}")
async def send(
    name: str, text: Annotated[str, Body(embed=True)], idempotency_key: OptionalHeader = None
) -> StreamingResponse:
    """Answer a message, after any that came before it. A refund that waits goes on waiting."""
    run = await triage.start(text, session=name, key=idempotency_key, pending="keep")
    return streamed(run)


@app.get("/chats/{name}")
async def reconnect(
    name: str, run: str | None = None, last_event_id: OptionalHeader = None
) -> StreamingResponse:
    """Read on from where a connection broke."""
    return streamed(await triage.attach(name, run), after=last_event_id)


@manager.get("")
async def list_refunds(name: str) -> dict[str, Any]:
    return {call.id: call.arguments for call in await triage.pending(name)}


@manager.post("/{id}/approve")
async def approve(name: str, id: str) -> StreamingResponse:
    await triage.approve(name, id, by="the manager")
    return streamed(await triage.resume(name))


@manager.post("/{id}/deny")
async def deny(name: str, id: str) -> StreamingResponse:
    await triage.deny(name, id, "The manager said no.", by="the manager")
    return streamed(await triage.resume(name))


app.include_router(manager)


@app.exception_handler(StoicError)
async def refuse(request: Request, error: StoicError) -> JSONResponse:
    codes = {UsageError: 400, SessionNotFound: 404, SessionBusy: 429}
    code = next((code for kind, code in codes.items() if isinstance(error, kind)), 503)
    return JSONResponse({"detail": str(error)}, code)


def streamed(run: RunHandle, after: str | None = None) -> StreamingResponse:
    """Send a run as server-sent events. A client that leaves takes only this stream with it."""
    events = run.events(after, speakers=True)

    def frame(kind: str, data: str) -> str:
        return f"id: {events.cursor}\nevent: {kind}\ndata: {json.encode(data).decode()}\n\n"

    async def frames() -> AsyncIterator[str]:
        async for event in events:
            match event:
                case Speaker(agent):
                    yield frame("speaker", agent)
                case TextDelta(text):
                    yield frame("text", text)
                case Discard():
                    yield frame("discard", "")
                case Done(status):
                    yield frame("done", status)

    return StreamingResponse(frames(), media_type="text/event-stream", headers={"run": run.id})
