"""Keeps the endpoints' credentials out of whatever comes back."""

import html
import json
import re
from base64 import b64decode, b64encode
from collections.abc import Iterable, Mapping
from contextlib import suppress
from urllib.parse import quote, quote_plus

from stoic._util.secrets import redact

_HIDDEN = "[redacted]"


def secrets_in(headers: Mapping[str, str]) -> set[str]:
    """Each value, and the parts of it that a server might repeat alone."""
    found = set(headers.values())
    for name, value in headers.items():
        scheme, _, token = value.partition(" ")
        if name.lower() == "cookie":
            found.update(cookie.partition("=")[2].strip(' "') for cookie in value.split(";"))
        else:
            found.add(token.strip())
        if scheme.lower() == "basic":
            with suppress(ValueError):
                pair = b64decode(token).decode()
                user, _, password = pair.partition(":")
                found.update([pair, password or user])
    return found - {""}


class Scrubber:
    """Unlike `redact`, it hides short secrets too, and their usual escaped forms."""

    def __init__(self, secrets: Iterable[str]) -> None:
        forms = sorted({form for secret in secrets for form in _forms(secret)}, key=len, reverse=True)
        # Matching the mark itself lets text be scrubbed twice, even of a secret such as "red".
        either = "|".join(map(re.escape, [*forms, _HIDDEN]))
        self._text, self._bytes = re.compile(either), re.compile(either.encode())

    def text(self, text: str) -> str:
        return redact(self._text.sub(_HIDDEN, text))

    def data(self, data: bytes) -> bytes:
        return self._bytes.sub(_HIDDEN.encode(), data)


def _forms(secret: str) -> set[str]:
    in_json = json.dumps(secret)[1:-1]
    in_urls = {quote(secret), quote(secret, safe=""), quote_plus(secret)}
    in_base64 = b64encode(secret.encode()).decode().rstrip("=")
    return {secret, in_json, in_json.replace("/", r"\/"), html.escape(secret), in_base64, *in_urls}
