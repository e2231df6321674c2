"""URLs, parsed once so that what is checked is what is sent, and the patterns that they must match."""

import re
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING
from urllib.parse import unquote

from stoic._util.wording import shorten
from stoic.kernel.errors import UsageError
from stoic.tools.web.addresses import is_address

if TYPE_CHECKING:
    from yarl import URL

_LONGEST = 8192
_SCHEMES = ("http", "https", "ws", "wss")
_NAME = re.compile(r"([a-z0-9_-]{1,63}\.)*[a-z0-9_-]{1,63}\.?")
_ENDS_IN_NUMBER = re.compile(r"(^|\.)(\d+|0x[0-9a-f]*)\.?$")
_CLIMBS = re.compile(r"[/\\]\.\.[. ]*([/\\;?#\x00-\x1f]|$)")


def parse(text: str, base: "URL | None" = None) -> "URL":
    """Raises a `ValueError` that says what is wrong without quoting the URL, which may hold a password."""
    from yarl import URL

    if not isinstance(text, str) or len(text) > _LONGEST:
        raise ValueError(f"it must be text of at most {_LONGEST:,} characters")
    if re.search(r"[\x00-\x1f\x7f]", text):
        raise ValueError("it holds a control character")
    try:
        url = (base.join(URL(text)) if base else URL(text)).with_fragment(None)
        host, port = url.raw_host, url.port
    except (ValueError, IndexError):
        raise ValueError("its host or port is malformed") from None
    if url.scheme not in _SCHEMES or not host or not port:
        raise ValueError("it must start with http://, https://, ws:// or wss://, and then a host")
    if "@" in url.raw_authority:
        raise ValueError("it holds a user name or a password, which belong in an Endpoint's headers")
    # Resolvers read 127.1 and 0x7f000001 as addresses.
    if "%" in host or not (is_address(host) or (_NAME.fullmatch(host) and not _ENDS_IN_NUMBER.search(host))):
        raise ValueError("its host is neither a name nor an address in the usual form")
    # Plain dot segments are gone by now, but some servers decode, even twice, before they look for them.
    if _CLIMBS.search(unquote(unquote(url.raw_path))):
        raise ValueError("its path hides a '..'")
    return url


def origin(url: "URL") -> tuple[str, str | None, int | None]:
    return url.scheme, url.raw_host, url.port


class Pattern:
    """A scheme, a host, a port and a path, as in https://*.example.com/v1/*."""

    def __init__(self, text: str) -> None:
        if not isinstance(text, str):
            raise UsageError(f"An endpoint is a pattern such as 'https://example.com/*', not {text!r}.")
        plain, stars = re.subn(r"^(\w+://)\*(?=[.:/]|$)", r"\1any", text)
        try:
            if "?" in text or "#" in text:
                raise ValueError("it has a query or a fragment, which play no part in matching")
            if re.match(r"\w+://[^/]*\*", plain):
                raise ValueError("before the path, '*' can only be the host or its first label")
            url = parse(plain)
        except ValueError as error:
            shown = re.sub(r"(?<=//).*@|(?<=\?).*", "…", text)
            raise UsageError(f"{shorten(shown, 200)!r} cannot be an endpoint: {error}.") from None
        self.text = text
        self.is_wild = bool(stars)
        self.host = str(url.raw_host).removeprefix("any" if stars else "")
        """With a wildcard, what a host must end in."""
        self._scheme, self._port = url.scheme, url.port
        self._path = url.raw_path if text.count("/") > 2 else "/*"

    def matches(self, url: "URL") -> bool:
        scheme, host, port = origin(url)
        is_host = str(host).endswith(self.host) if self.is_wild else host == self.host
        return (
            is_host and (scheme, port) == (self._scheme, self._port) and fnmatchcase(url.raw_path, self._path)
        )
