"""What goes out and what comes back."""

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from stoic.tools.tool import ToolError
from stoic.tools.web.headers import folded
from stoic.tools.web.urls import origin

if TYPE_CHECKING:
    from yarl import URL

MOST_BYTES = 2 * 1024 * 1024
"""Of a body, a reply or a WebSocket message."""

_FOR_ANY_ORIGIN = ("accept", "accept-language", "content-type", "user-agent")


@dataclass(frozen=True)
class Response:
    status: int
    headers: dict[str, str]
    """Names are in lower case, and the values of a repeated one are joined with commas."""
    body: str
    url: str
    """Where the last redirect led."""


@dataclass(frozen=True)
class Request:
    method: str
    url: "URL"
    headers: dict[str, str] = field(default_factory=dict, repr=False)
    body: bytes = b""

    def redirected(self, status: int, url: "URL") -> "Request":
        headers = self.headers
        if origin(url) != origin(self.url):
            headers = {name: value for name, value in headers.items() if folded(name) in _FOR_ANY_ORIGIN}
        if (status == 303 and self.method != "HEAD") or (status in (301, 302) and self.method == "POST"):
            kept = {name: value for name, value in headers.items() if not folded(name).startswith("content-")}
            return Request("GET", url, kept)
        return replace(self, url=url, headers=headers)


class Redirect(Exception):
    """Hands a redirect back to the broker, which checks it like a new request."""

    def __init__(self, status: int, location: str) -> None:
        self.status, self.location = status, location


def as_bytes(what: str, content: str | bytes) -> bytes:
    if not isinstance(content, str | bytes):
        raise ToolError(f"The {what} must be text or bytes, not {type(content).__name__}.")
    try:
        data = content.encode() if isinstance(content, str) else content
    except UnicodeEncodeError:
        raise ToolError(f"The {what} holds a lone surrogate, which UTF-8 cannot carry.") from None
    if len(data) > MOST_BYTES:
        raise ToolError(f"The {what} is over the limit of 2 MB.")
    return data
