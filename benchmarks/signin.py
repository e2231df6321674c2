"""What signing in adds to the server's CPU for a request. See docs/benchmarks.md.

Each way to sign in takes turns with the server's own token, in one process. The client is a thread, whose
CPU is left out.
"""

import asyncio
import http.client
import json
import socket
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import jwt
import uvicorn
from aiohttp import web
from aiohttp.test_utils import TestServer
from cryptography.hazmat.primitives.asymmetric import rsa

from stoic import Agent
from stoic.config.access import Access, Jwt
from stoic.server import app_for
from stoic.service.fleet import Fleet
from stoic.service.supervisor import Supervisor
from stoic.storage.tokens import Tokens
from stoic.testing import ScriptedModel

ROUNDS, BATCH = int(sys.argv[1]) if sys.argv[1:] else 60, 10
OWN, KEY = "the server's own token", rsa.generate_private_key(65537, 2048)
REQUESTS = {
    "say who it is": ("GET", "/v1/me", None),
    "read a session": ("GET", "/v1/sessions/s", None),
    "run a goal": ("POST", "/v1/agents/helper/runs", json.dumps({"goal": "Go.", "wait": True})),
}


def signed() -> str:
    claims = {"iss": "id", "aud": "stoic", "sub": "ann", "org": "acme", "exp": time.time() + 3600}
    return jwt.encode(claims, KEY, "RS256", {"kid": "one"})


async def key_set(_: web.Request) -> web.Response:
    public = jwt.get_algorithm_by_name("RS256").to_jwk(KEY.public_key(), as_dict=True)
    return web.json_response({"keys": [public | {"kid": "one"}]})


def cpu_of(client: http.client.HTTPConnection, request: tuple, bearer) -> float:
    start = time.process_time() - time.thread_time()
    for _ in range(BATCH):
        client.request(*request, {"authorization": f"Bearer {bearer()}", "content-type": "application/json"})
        reply = client.getresponse()
        assert reply.read() and reply.status == 200, reply.status
    return (time.process_time() - time.thread_time() - start) * 1000 / BATCH


def compare(port: int, stored: str) -> None:
    client, known = http.client.HTTPConnection("127.0.0.1", port), signed()
    ways = {OWN: lambda: "own-token", "a stored token": lambda: stored, "a JWT": lambda: known}
    ways["a new JWT each time"] = signed
    for what, request in REQUESTS.items():
        times: dict[str, list[float]] = {name: [] for name in ways}
        for turn in range(ROUNDS):
            for name in list(ways)[:: 1 if turn % 2 else -1]:
                times[name].append(cpu_of(client, request, ways[name]))
        print(f"To {what}: {median(own := times.pop(OWN)):.2f} ms of CPU with {OWN}")
        for name, each in times.items():
            print(
                f"  {name:20} {median(one / other for one, other in zip(each, own, strict=True)):.3f} times"
            )


async def main(folder: Path) -> None:
    agent = Agent(ScriptedModel(*["Done."] * (ROUNDS * BATCH * 4 + 2)), name="helper", store=folder / "db")
    await agent.run("Go.", session="s")
    await agent.run("Go.", session="s", tenant="acme", sender="ann")
    stored, _ = await Tokens(agent.store).create("user", "acme", "ann", None)
    (provider := web.Application()).router.add_get("/keys", key_set)
    async with TestServer(provider) as site:
        access = Access(jwt=Jwt(str(site.make_url("/keys")), "id", "stoic", tenant_claim="org"))
        app = app_for(Supervisor(Fleet.of([agent])), "own-token", access)
        server = uvicorn.Server(uvicorn.Config(app, log_level="warning", ws="none"))
        with socket.create_server(("127.0.0.1", 0)) as listener:
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            serving = asyncio.create_task(server.serve([listener]))
            try:
                await asyncio.to_thread(compare, listener.getsockname()[1], stored)
            finally:
                server.should_exit = True
                await serving


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        asyncio.run(main(Path(temporary)))
