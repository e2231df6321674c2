"""Checks every request's credentials and size before a route sees it, and sets the response's headers."""

import asyncio
import json
import logging
import re
from collections.abc import Awaitable, Callable, Sequence
from urllib.parse import unquote

from fastapi import FastAPI, Request
from fastapi.responses import JSONResponse
from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from stoic.kernel.errors import StoicError
from stoic.server.principal import NotSignedIn
from stoic.server.signin import SignIn
from stoic.service.worker import Worker

MOST_VALUES = 100_000
PRINCIPAL = "stoic.principal"
"""The guard leaves the caller in the request's scope, under this key."""

_SLICE = 2**16
_STAND_IN = "\x1f"  # No name has it, since names are printable.
_DOTS = {"\x1e.": ".", "\x1e..": ".."}  # Without the mark, a client would resolve these names as folders.
_ENCODED = re.compile("%2[fF]")
_KINDS = {401: "unauthorized", 403: "forbidden", 404: "not_found", 413: "too_large"}
_EXPOSED = ["retry-after", "stoic-session", "x-should-retry", "x-vercel-ai-ui-message-stream"]
_HEADERS = {
    "content-security-policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
    ),
    "x-content-type-options": "nosniff",
    "referrer-policy": "no-referrer",
    "cache-control": "no-store",
}

_logger = logging.getLogger("stoic")


def refusal(status: int, kind: str, message: str, headers: dict[str, str] | None = None) -> JSONResponse:
    """Make an error response, in the shape that OpenAI's clients read too."""
    text = message.encode(errors="replace").decode()
    return JSONResponse({"error": {"type": kind, "message": text}}, status, headers)


def is_public(path: str) -> bool:
    """Say whether a path needs no token. A new route is closed until it is listed here."""
    return path in ("", "/", "/v1/health", "/openapi.json") or path.startswith("/static/")


def allow_origins(app: FastAPI, origins: Sequence[str]) -> None:
    """Let these origins' pages call the API. Do this last, so that they can read a refusal too."""
    app.add_middleware(
        CORSMiddleware,
        allow_origins=origins,
        allow_methods=["GET", "POST", "DELETE"],
        allow_headers=["*"],
        allow_credentials="*" not in origins,
        expose_headers=_EXPOSED,
    )


class _Outlived(Exception):
    """The token with which a stream was opened has expired, or has been revoked."""


class Guard:
    """Lets through only requests that are signed in and are not too large."""

    def __init__(
        self,
        app: ASGIApp,
        sign_in: SignIn,
        ensure_started: Callable[[], Awaitable[None]],
        worker: Worker,
        body_mb: int,
    ) -> None:
        self._app, self._sign_in, self._ensure_started, self._worker = app, sign_in, ensure_started, worker
        self._body_mb = body_mb

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        try:
            try:
                await self._serve(scope, receive, send)
            except* _Outlived:
                await send({"type": "http.response.body"})
        except asyncio.CancelledError:
            if not self._worker.is_draining:  # Otherwise the server is stopping, which is no fault to report.
                raise
        return None

    async def _serve(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers, is_followed = Headers(scope=scope), False
        reading: asyncio.Future[Message] | None = None

        async def send_guarded(message: Message) -> None:
            nonlocal is_followed
            if message["type"] == "http.response.start":
                (sent_headers := MutableHeaders(scope=message)).update(_HEADERS)
                is_followed = scope["method"] == "GET" and "event-stream" in sent_headers.get(
                    "content-type", ""
                )
            elif is_followed and not await self._sign_in.still_holds(scope):
                raise _Outlived
            # The server copies what it is given, and keeps that for as long as its client does not read.
            body, sent = message.get("body", b""), 0
            while len(body) - sent > _SLICE:
                await send({**message, "body": body[sent : sent + _SLICE], "more_body": True})
                sent += _SLICE
            await send({**message, "body": body[sent:]} if sent else message)

        def read_early() -> Awaitable[Message]:
            """Read the body for an `authenticate` that checks a signature of it."""
            nonlocal reading
            reading = reading or asyncio.ensure_future(_body(headers, receive, self._body_mb))
            return reading

        try:
            if not is_public(scope["path"].removeprefix(scope.get("root_path", ""))):
                scope[PRINCIPAL] = await self._sign_in.principal_of(scope, headers, read_early)
            unread = [await (reading or _body(headers, receive, self._body_mb))]
        except (StoicError, HTTPException) as error:
            self._worker.note_failure(error)
            return await _turned_away(error)(scope, receive, send_guarded)

        async def receive_again() -> Message:
            return unread.pop() if unread else await receive()

        await self._ensure_started()  # An app that is mounted in another gets no lifespan.
        return await self._app(scope, receive_again, send_guarded)


def refusal_of(error: HTTPException) -> JSONResponse:
    """Make the error response for an exception that has a status."""
    kind = _KINDS.get(error.status_code, "invalid_request")
    return refusal(error.status_code, kind, str(error.detail), dict(error.headers or {}))


def _turned_away(error: StoicError | HTTPException) -> JSONResponse:
    if isinstance(error, HTTPException):
        return refusal_of(error)
    if isinstance(error, NotSignedIn):
        return refusal(401, "unauthorized", str(error), {"www-authenticate": "Bearer"})
    _logger.error("A request could not be signed in: %s", error)  # A stranger is not told why.
    return refusal(503, "sign_in_failed", "The server cannot check credentials now. Try again later.")


async def _body(headers: Headers, receive: Receive, most_mb: int) -> Message:
    stated, body, largest = headers.get("content-length", ""), bytearray(), most_mb * 2**20
    size = int(stated) if stated.isdecimal() else 0
    while max(size, len(body)) <= largest:
        if (message := await receive())["type"] != "http.request":
            return message
        body += message.get("body", b"")
        if not message.get("more_body") and len(body) <= largest:
            if has_more_values(whole := bytes(body), MOST_VALUES):
                raise HTTPException(413, f"A request's body holds at most {MOST_VALUES:,} JSON values.")
            return {"type": "http.request", "body": whole}
    raise HTTPException(413, f"A request's body is at most {most_mb} MB, which is the server's body_mb.")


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


async def restore_names(request: Request) -> None:
    """Undo `HideSlashes`, and the mark before dots, in the path's parameters, once the request is routed."""
    for name, value in request.path_params.items():
        request.path_params[name] = _DOTS.get(value) or value.replace(_STAND_IN, "/")
