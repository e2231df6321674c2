"""Serves the dashboard's files. They hold no data, so they need no token."""

from pathlib import Path

from fastapi import APIRouter, HTTPException
from fastapi.responses import FileResponse

router = APIRouter(include_in_schema=False)

# Not from `mimetypes`, which on Windows may call a script plain text. A browser would refuse to run it.
_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_FILES = {path.name: path for path in Path(__file__).with_name("static").iterdir() if path.suffix in _TYPES}


@router.get("/")
async def page() -> FileResponse:
    return await file("index.html")


@router.get("/static/{name}")
async def file(name: str) -> FileResponse:
    if name not in _FILES:
        raise HTTPException(404, "The dashboard has no such file.")
    return FileResponse(_FILES[name], media_type=_TYPES[_FILES[name].suffix])
