"""A shop's assistant behind the Vercel AI SDK's `useChat`. Reload the page or kill the server at any point.

    npm install && npm run build
    uvicorn app:app

Then open http://localhost:8000, and ask it to cancel an order or what time it is where you are.
"""

import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from hashlib import sha256
from pathlib import Path

from fastapi import FastAPI, Request
from fastapi.staticfiles import StaticFiles

from stoic import Agent
from stoic.governance import Governance
from stoic.server import Principal, create_app
from stoic.tools import ClientTool


def cancel_order(order: int) -> str:
    """Cancel an order."""
    return f"Order {order} is cancelled."


def refund(order: int, usd: int) -> str:
    """Refund an order."""
    return f"Order {order} is refunded with ${usd}."


shop = Agent(
    os.environ.get("MODEL", "local"),
    name="shop",
    instructions="You help a shop's customers. Be brief.",
    tools=[cancel_order, refund, ClientTool("time_zone", "Get the customer's time zone.")],
    governance=Governance(confirm=["cancel_order"], ask=["refund"]),
    store="chat.db",
)


def visitor(request: Request) -> Principal | None:
    """Know each browser by a secret that it made up. A real shop would check its login here."""
    secret = request.headers.get("authorization", "").removeprefix("Bearer ")
    return Principal(sender=sha256(secret.encode()).hexdigest()[:16]) if len(secret) >= 32 else None


api = create_app([shop], authenticate=visitor)


@asynccontextmanager
async def lifespan(_: FastAPI) -> AsyncIterator[None]:
    async with api.router.lifespan_context(api):
        yield


app = FastAPI(lifespan=lifespan)
app.mount("/api", api)
app.mount("/", StaticFiles(directory=Path(__file__).with_name("public"), html=True))
