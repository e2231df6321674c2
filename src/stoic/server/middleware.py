"""Checks every request's token and size before a route sees it, and sets the response's headers.

No cookie is used and no other origin is allowed, so another site's page has nothing to act with.
"""

import asyncio
import json
import re
from collections.abc import Awaitable, Callable
from hmac import compare_digest
from urllib.parse import unquote

from fastapi import Request
from fastapi.responses import JSONResponse
from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from stoic._util.aio import resolved
from stoic.server.principal import OPERATOR, Authenticate
from stoic.service.worker import Worker

LARGEST_BODY = 10 * 2**20
MOST_VALUES = 100_000

_SLICE = 2**16
_STAND_IN = "\x1f"  # No name has it, since names are printable.
_ENCODED = re.compile("%2[fF]")
_HEADERS = {
    "content-security-policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
    ),
    "x-content-type-options": "nosniff",
    "referrer-policy": "no-referrer",
    "cache-control": "no-store",
}


def refusal(status: int, kind: str, message: str, headers: dict[str, str] | None = None) -> JSONResponse:
    """Make an error response, in the shape that OpenAI's clients read too."""
    text = message.encode(errors="replace").decode()
    return JSONResponse({"error": {"type": kind, "message": text}}, status, headers)


def is_public(path: str) -> bool:
    """Say whether a path needs no token. A new route is closed until it is listed here."""
    return path in ("", "/", "/v1/health", "/openapi.json") or path.startswith("/static/")


class Guard:
    """Lets through only requests that have the token and are not too large."""

    def __init__(
        self,
        app: ASGIApp,
        token: str,
        authenticate: Authenticate | None,
        ensure_started: Callable[[], Awaitable[None]],
        worker: Worker,
    ) -> None:
        self._app, self._token, self._ensure_started = app, token.encode(), ensure_started
        self._worker, self._authenticate = worker, authenticate

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        try:
            return await self._serve(scope, receive, send)
        except asyncio.CancelledError:
            if not self._worker.is_draining:  # Otherwise the server is stopping, which is no fault to report.
                raise
        return None

    async def _serve(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            # The server copies what it is given, and keeps that for as long as its client does not read.
            body, sent = message.get("body", b""), 0
            while len(body) - sent > _SLICE:
                await send({**message, "body": body[sent : sent + _SLICE], "more_body": True})
                sent += _SLICE
            await send({**message, "body": body[sent:]} if sent else message)

        headers = Headers(scope=scope)
        if not (
            is_public(scope["path"].removeprefix(scope.get("root_path", "")))
            or await self._sign_in(scope, headers)
        ):
            message = "Send the server's token, as the header 'Authorization: Bearer TOKEN'."
            return await refusal(401, "unauthorized", message, {"www-authenticate": "Bearer"})(
                scope, receive, send_guarded
            )
        if (body := await _body(headers, receive)) is None:
            message = f"A request's body is at most {LARGEST_BODY >> 20} MB."
            return await refusal(413, "too_large", message)(scope, receive, send_guarded)
        if has_more_values(body[0].get("body", b""), MOST_VALUES):
            message = f"A request's body holds at most {MOST_VALUES:,} JSON values."
            return await refusal(413, "too_large", message)(scope, receive, send_guarded)

        async def receive_again() -> Message:
            return body.pop() if body else await receive()

        await self._ensure_started()  # An app that is mounted in another gets no lifespan.
        return await self._app(scope, receive_again, send_guarded)

    async def _sign_in(self, scope: Scope, headers: Headers) -> bool:
        principal = OPERATOR if self._token and self._has_token(headers) else None
        if not principal and self._authenticate:
            principal = await resolved(self._authenticate(Request(scope)))
        scope["stoic.principal"] = principal
        return bool(principal and principal.is_operator)

    def _has_token(self, headers: Headers) -> bool:
        scheme, _, token = headers.get("authorization", "").partition(" ")
        return scheme.lower() == "bearer" and compare_digest(token.strip().encode("latin-1"), self._token)


async def _body(headers: Headers, receive: Receive) -> list[Message] | None:
    if (stated := headers.get("content-length", "")).isdecimal() and int(stated) > LARGEST_BODY:
        return None
    body = bytearray()
    while (message := await receive())["type"] == "http.request":
        body += message.get("body", b"")
        if len(body) > LARGEST_BODY:
            return None
        if not message.get("more_body"):
            return [{"type": "http.request", "body": bytes(body)}]
    return [message]


def has_more_values(body: bytes, most: int) -> bool:
    """Say whether a JSON text has more than this many values. It is not parsed, since that is the cost."""
    if len(body) < most:
        return False
    text = body.decode(json.detect_encoding(body), "replace").replace("\\\\", "").replace('\\"', "")
    if text.count('"') > 4 * most:  # A value has at most two, and so has its key.
        return True
    outside_strings = "".join(text.split('"')[::2])
    return sum(map(outside_strings.count, ",[{")) > most


class HideSlashes:
    """Keeps a name with a slash, such as team%2Fa, as one part of a path, which Starlette would split."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if _ENCODED.search(raw := (scope.get("raw_path") or b"").decode("latin-1")):
            scope = {**scope, "path": unquote(_ENCODED.sub(_STAND_IN, raw))}
        await self._app(scope, receive, send)


async def restore_slashes(request: Request) -> None:
    """Undo `HideSlashes` in the path's parameters, once the request has been routed."""
    for name, value in request.path_params.items():
        request.path_params[name] = value.replace(_STAND_IN, "/")
