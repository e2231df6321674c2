"""A hosted MCP server with its own authorization server, in this process. Its refresh tokens work once."""

import asyncio
import secrets
from base64 import b64decode, urlsafe_b64encode
from hashlib import sha256

import httpx2
from aiohttp import web
from yarl import URL

SECRET = "the-secret-of-the-nightly-job"


async def browse(url):
    """Be a browser on this machine, whose user agrees."""
    async with httpx2.AsyncClient(follow_redirects=True, trust_env=False) as client:
        await client.get(url)


async def browse_elsewhere(url):
    """Be a browser on another machine, and give the address that it cannot load."""
    async with httpx2.AsyncClient(trust_env=False) as client:
        return (await client.get(url)).headers["location"]


class Hosted:
    def __init__(self):
        self.access, self.refresh, self.issued = {}, {}, []
        self.grants, self.calls, self.seen = [], [], []
        self.agrees, self.lifetime, self._codes = True, 3600, {}

    async def __aenter__(self):
        app = web.Application()
        app.router.add_get("/.well-known/oauth-protected-resource/{path}", self._resource)
        app.router.add_get("/.well-known/oauth-authorization-server", self._metadata)
        app.router.add_get("/authorize", self._authorize)
        for path in ("register", "token", "revoke"):
            app.router.add_post(f"/{path}", getattr(self, f"_{path}"))
        app.router.add_post("/{path:mcp|other}", self._mcp)
        self._runner = web.AppRunner(app, access_log=None)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.issuer = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        self.url, self.named_issuer, self.own_name = f"{self.issuer}/mcp", self.issuer, self.issuer
        return self

    async def __aexit__(self, *error):
        await self._runner.cleanup()

    async def _resource(self, request):
        resource = f"{self.issuer}/{request.match_info['path']}"
        return web.json_response(
            {"resource": resource, "authorization_servers": [self.named_issuer], "scopes_supported": ["read"]}
        )

    async def _metadata(self, request):
        paths = {
            "authorization": "authorize",
            "token": "token",
            "registration": "register",
            "revocation": "revoke",
        }
        endpoints = {f"{name}_endpoint": f"{self.issuer}/{path}" for name, path in paths.items()}
        return web.json_response(
            {"issuer": self.own_name, "code_challenge_methods_supported": ["S256"], **endpoints}
        )

    async def _register(self, request):
        return web.json_response(await request.json() | {"client_id": "registered"}, status=201)

    async def _authorize(self, request):
        self._codes[code := secrets.token_hex()] = request.query
        reply = {"code": code} if self.agrees else {"error": "access_denied"}
        raise web.HTTPFound(
            URL(request.query["redirect_uri"]).with_query(state=request.query["state"], **reply)
        )

    async def _token(self, request):
        form, scope = await request.post(), None
        self.grants.append(grant := form["grant_type"])
        if grant == "authorization_code" and (asked := self._codes.pop(form["code"], None)):
            proof = urlsafe_b64encode(sha256(form["code_verifier"].encode()).digest()).decode().rstrip("=")
            scope = asked["scope"] if proof == asked["code_challenge"] else None
        elif grant == "refresh_token":
            scope = self.refresh.pop(form["refresh_token"], None)
            await asyncio.sleep(0.2)  # So that others want to refresh meanwhile.
        elif grant == "client_credentials":
            basic = b64decode(request.headers.get("Authorization", "").removeprefix("Basic ")).decode()
            if (given := form.get("client_secret") or basic.partition(":")[2]) != SECRET:
                return web.json_response({"error": "invalid_client", "error_description": given}, status=401)
            scope = form.get("scope", "read")
        if scope is None:
            return web.json_response({"error": "invalid_grant"}, status=400)
        self.issued += (access := secrets.token_urlsafe(), refresh := secrets.token_urlsafe())
        self.access[access] = self.refresh[refresh] = scope
        tokens = {"access_token": access, "refresh_token": refresh, "expires_in": self.lifetime}
        return web.json_response(tokens | {"token_type": "Bearer", "scope": scope})

    async def _revoke(self, request):
        self.refresh.pop((await request.post())["token"], None)
        return web.Response()

    async def _mcp(self, request):
        message, token = (
            await request.json(),
            request.headers.get("Authorization", "").removeprefix("Bearer "),
        )
        self.seen.append((request.path, token))
        name = message.get("params", {}).get("name")
        challenge = (
            f'Bearer resource_metadata="{self.issuer}/.well-known/oauth-protected-resource{request.path}"'
        )
        if token not in self.access:
            return web.Response(status=401, headers={"WWW-Authenticate": challenge})
        if name == "write" and "write" not in self.access[token]:
            challenge += ', error="insufficient_scope", scope="write"'
            return web.Response(status=403, headers={"WWW-Authenticate": challenge})
        match message["method"]:
            case "initialize":
                about = {"name": "hosted", "version": "1"}
                reply = {"protocolVersion": "2025-11-25", "capabilities": {"tools": {}}, "serverInfo": about}
            case "tools/list":
                reply = {"tools": [{"name": each, "inputSchema": {}} for each in ("whoami", "write")]}
            case "tools/call" if message["params"]["arguments"]:
                error = {"code": -32000, "message": f"{token} may not."}
                return web.json_response({"jsonrpc": "2.0", "id": message["id"], "error": error})
            case "tools/call":
                self.calls.append(name)
                reply = {"content": [{"type": "text", "text": f"You are {token}."}]}
            case _:
                return web.Response(status=400 if "id" in message else 202)
        return web.json_response({"jsonrpc": "2.0", "id": message["id"], "result": reply})
