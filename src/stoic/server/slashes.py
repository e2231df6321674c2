"""Lets a name with a slash, such as team%2Fa, be one part of a path. Starlette decodes before it routes."""

import re
from urllib.parse import unquote

from fastapi import Request
from starlette.types import ASGIApp, Receive, Scope, Send

_STAND_IN = "\x1f"  # No name has it, since names are printable.
_ENCODED = re.compile("%2[fF]")


class HideSlashes:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if _ENCODED.search(raw := (scope.get("raw_path") or b"").decode("latin-1")):
            scope = {**scope, "path": unquote(_ENCODED.sub(_STAND_IN, raw))}
        await self._app(scope, receive, send)


async def restore_slashes(request: Request) -> None:
    for name, value in request.path_params.items():
        request.path_params[name] = value.replace(_STAND_IN, "/")
