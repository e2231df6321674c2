"""This module says what a request may reach and carry: URLs, addresses, headers, intents and secrets.

A URL is parsed once, so that what is checked is what is sent.
"""

import re
from collections.abc import Collection, Iterable, Mapping
from fnmatch import fnmatchcase
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import TYPE_CHECKING
from urllib.parse import unquote

from stoic._util.secrets import protect, redact, secrets_in, spellings
from stoic._util.wording import shorten, unknown
from stoic.kernel.errors import UsageError
from stoic.tools.tool import ToolError

if TYPE_CHECKING:
    from yarl import URL

_GLOBAL_UNICAST = ip_network("2000::/3")
_NAT64 = ip_network("64:ff9b::/96")
# `is_global` passes these, and clouds serve their metadata from them.
_CLOUD_INTERNAL = (ip_network("192.0.0.0/24"), ip_network("168.63.129.16/32"))

_LONGEST_URL = 8192
_SCHEMES = ("http", "https", "ws", "wss")
_HOST_NAME = re.compile(r"([a-z0-9_-]{1,63}\.)*[a-z0-9_-]{1,63}\.?")
_ENDS_IN_NUMBER = re.compile(r"(^|\.)(\d+|0x[0-9a-f]*)\.?$")
_CLIMBS = re.compile(r"[/\\]\.\.[. ]*([/\\;?#\x00-\x1f]|$)")

_MOST_HEADER_CHARACTERS = 16_384
_HEADER_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)
# These frame the message, or make a server act on another host, path or method than the one checked.
_RESERVED = re.compile(
    r"host|connection|upgrade|expect|te|trailer|transfer-encoding|content-length|accept-encoding|forwarded"
    r"|proxy-.*|x-forwarded-.*|x-host|x-(original|rewrite)-.*|x-http-method.*|x-method-override"
)

_HIDDEN = "[redacted]"

# Not TRACE, which gives the credentials back, nor CONNECT, which opens a tunnel.
METHODS = ("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS")

_EXAMPLE = "{'endpoints': ['https://example.com/*'], 'methods': ['GET']}"


class Endpoint:
    """An endpoint is a set of URLs that an agent may reach, with credentials that it never sees.

        Endpoint("https://api.example.com/v1/*", headers={"Authorization": f"Bearer {token}"})
        Endpoint("https://wiki.corp.example/*", private=True)

    Every one of `headers` is treated as a secret. `private` lets the host resolve to an address that is not
    public, which `localhost` and a literal address may do anyway.
    """

    def __init__(
        self, pattern: str, *, headers: Mapping[str, str] | None = None, private: bool = False
    ) -> None:
        self._pattern = parsed = Pattern(pattern)
        try:
            check_headers(headers or {})
        except ValueError as error:
            raise UsageError(f"{pattern}: {error}") from None
        if headers and parsed.is_wild:
            raise UsageError(f"{pattern} would send its credentials to many hosts. Name one host.")
        if not isinstance(private, bool):
            raise UsageError(f"{pattern}: private is True or False, not {private!r}.")
        self.pattern = pattern
        self.private = private or (
            not parsed.is_wild and (parsed.host == "localhost" or is_address(parsed.host))
        )
        self._headers = {name: value.strip() for name, value in (headers or {}).items()}
        self._secrets = secrets_in(self._headers)
        for secret in sorted(self._secrets, key=len, reverse=True):
            protect(secret)

    def __repr__(self) -> str:
        return f"<endpoint {self.pattern}>"


class Intent:
    """An intent is a purpose that a request may declare, with the methods and URLs that it allows."""

    def __init__(self, rule: object) -> None:
        if not isinstance(rule, Mapping):
            raise UsageError(f"Give it a table such as {_EXAMPLE}.")
        for key in rule.keys() - {"endpoints", "methods"}:
            raise UsageError(unknown("key", str(key), ["endpoints", "methods"]))
        patterns, methods = rule.get("endpoints"), rule.get("methods", ["GET"])
        if not all(isinstance(each, list | tuple) and each for each in (patterns, methods)):
            raise UsageError(f"'endpoints' and 'methods' are lists of one or more, as in {_EXAMPLE}.")
        self.patterns = [Pattern(each) for each in rule["endpoints"]]
        self.methods = [str(each).upper() for each in methods]
        for method in set(self.methods).difference(METHODS):
            raise UsageError(unknown("method", method, METHODS))

    def allows(self, method: str, url: "URL") -> bool:
        return method in self.methods and any(pattern.matches(url) for pattern in self.patterns)

    def __str__(self) -> str:
        return f"{', '.join(self.methods)} on {', '.join(each.text for each in self.patterns)}"


def read_policy(policy: object) -> dict[str, Intent] | None:
    """Read an intent policy. None means that no intent is needed, and an empty one allows nothing."""
    if policy is None:
        return None
    if not isinstance(policy, Mapping) or not isinstance(policy.get("outbound_http", {}), Mapping):
        raise UsageError(f"An intent_policy looks like {{'outbound_http': {{'read_news': {_EXAMPLE}}}}}.")
    for key in policy.keys() - {"outbound_http"}:
        raise UsageError(unknown("key of intent_policy", str(key), ["outbound_http"]))
    if not policy:
        return None
    intents = {}
    for name, rule in policy["outbound_http"].items():
        try:
            intents[str(name)] = Intent(rule)
        except UsageError as error:
            raise UsageError(f"The intent {name!r}: {error}") from None
    return intents


def check_intent(intents: Mapping[str, Intent], name: str | None, method: str, url: "URL") -> None:
    """Raise `ToolError` unless the named intent allows the request."""
    if isinstance(name, str) and name in intents and intents[name].allows(method, url):
        return
    problem = f"The intent {shorten(str(name), 60)!r} does not allow" if name else "An intent is needed for"
    fitting = [each for each, intent in intents.items() if intent.allows(method, url)]
    fix = f"Intents that allow it: {', '.join(fitting)}." if fitting else "No intent allows it."
    raise ToolError(f"{problem} {method} {url.with_query(None)}. {fix}")


class Allowlist:
    """This holds a broker's endpoints, and finds those that a URL matches."""

    def __init__(self, endpoints: Iterable[str | Endpoint]) -> None:
        if isinstance(endpoints, str | Mapping) or not isinstance(endpoints, Iterable):
            raise UsageError("endpoints takes a list, such as ['https://example.com/*'].")
        self.endpoints = [each if isinstance(each, Endpoint) else Endpoint(each) for each in endpoints]
        self.secrets = {secret for each in self.endpoints for secret in each._secrets}

    def __str__(self) -> str:
        return ", ".join(each.pattern for each in self.endpoints) or "none"

    def matching(self, url: "URL") -> list[Endpoint]:
        """Return the endpoints that allow the URL."""
        return [each for each in self.endpoints if each._pattern.matches(url)]

    def credentials(self, url: "URL") -> dict[str, str]:
        """Return the headers of the first endpoint that allows the URL and has any."""
        return next((each._headers for each in self.matching(url) if each._headers), {})


def is_address(host: str) -> bool:
    """Tell whether a host is an IP address, and not a name."""
    try:
        ip_address(host)
    except ValueError:
        return False
    return True


def is_public(text: str) -> bool:
    """Tell whether an IP address is on the public internet."""
    address = ip_address(text)
    if isinstance(address, IPv6Address):
        if address in _NAT64:
            address = IPv4Address(address.packed[-4:])
        elif (inner := address.ipv4_mapped or address.sixtofour) is not None:
            address = inner
        else:
            return address in _GLOBAL_UNICAST and address.is_global
    is_internal = any(address in network for network in _CLOUD_INTERNAL)
    return address.is_global and not address.is_multicast and not is_internal


def parse_url(text: str, base: "URL | None" = None) -> "URL":
    """Parse a URL, or raise a `ValueError` that does not quote it, since it may hold a password."""
    from yarl import URL

    if not isinstance(text, str) or len(text) > _LONGEST_URL:
        raise ValueError(f"it must be text of at most {_LONGEST_URL:,} characters")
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
    if "%" in host or not (
        is_address(host) or (_HOST_NAME.fullmatch(host) and not _ENDS_IN_NUMBER.search(host))
    ):
        raise ValueError("its host is neither a name nor an address in the usual form")
    # Plain dot segments are gone by now, but some servers decode, even twice, before they look for them.
    if _CLIMBS.search(unquote(unquote(url.raw_path))):
        raise ValueError("its path hides a '..'")
    return url


def origin(url: "URL") -> tuple[str, str | None, int | None]:
    """Return the URL's scheme, host and port."""
    return url.scheme, url.raw_host, url.port


class Pattern:
    """A pattern matches a scheme, a host, a port and a path, as in https://*.example.com/v1/*."""

    def __init__(self, text: str) -> None:
        if not isinstance(text, str):
            raise UsageError(f"An endpoint is a pattern such as 'https://example.com/*', not {text!r}.")
        plain, stars = re.subn(r"^(\w+://)\*(?=[.:/]|$)", r"\1any", text)
        try:
            if "?" in text or "#" in text:
                raise ValueError("it has a query or a fragment, which play no part in matching")
            if re.match(r"\w+://[^/]*\*", plain):
                raise ValueError("before the path, '*' can only be the host or its first label")
            url = parse_url(plain)
        except ValueError as error:
            shown = re.sub(r"(?<=//).*@|(?<=\?).*", "…", text)
            raise UsageError(f"{shorten(shown, 200)!r} cannot be an endpoint: {error}.") from None
        self.text = text
        self.is_wild = bool(stars)
        self.host = str(url.raw_host).removeprefix("any" if stars else "")
        """With a wildcard, a host must end in this."""
        self._scheme, self._port = url.scheme, url.port
        self._path = url.raw_path if text.count("/") > 2 else "/*"

    def matches(self, url: "URL") -> bool:
        scheme, host, port = origin(url)
        is_host = str(host).endswith(self.host) if self.is_wild else host == self.host
        return (
            is_host and (scheme, port) == (self._scheme, self._port) and fnmatchcase(url.raw_path, self._path)
        )


def folded(name: str) -> str:
    """Return a header's name as servers compare it. Many do not tell _ from -."""
    return name.lower().replace("_", "-")


def check_headers(headers: Mapping[str, str], taken: Collection[str] = ()) -> None:
    """Raise a `ValueError` that quotes no value, unless a request may carry these headers."""
    if not isinstance(headers, Mapping) or not all(
        isinstance(each, str) for pair in headers.items() for each in pair
    ):
        raise ValueError("Headers must map names to text.")
    if sum(len(name) + len(value) for name, value in headers.items()) > _MOST_HEADER_CHARACTERS:
        raise ValueError(f"The headers are over the limit of {_MOST_HEADER_CHARACTERS:,} characters.")
    for name, value in headers.items():
        if not _HEADER_NAME.fullmatch(name):
            raise ValueError("A header's name must be one word, such as X-Api-Key.")
        if _RESERVED.fullmatch(folded(name)) or folded(name) in map(folded, taken):
            raise ValueError(f"The header {shorten(name, 60)} cannot be set. Leave it out.")
        if not value.isprintable():
            raise ValueError(f"The header {shorten(name, 60)} holds a line break or a control character.")


class Scrubber:
    """This hides credentials in replies. Unlike `redact`, it finds short ones too."""

    def __init__(self, secrets: Iterable[str]) -> None:
        forms = sorted({form for secret in secrets for form in spellings(secret)}, key=len, reverse=True)
        # Matching the mark itself lets text be scrubbed twice, even of a secret such as "red".
        either = "|".join(map(re.escape, [*forms, _HIDDEN]))
        self._text, self._bytes = re.compile(either), re.compile(either.encode())

    def text(self, text: str) -> str:
        return redact(self._text.sub(_HIDDEN, text))

    def data(self, data: bytes) -> bytes:
        return self._bytes.sub(_HIDDEN.encode(), data)
