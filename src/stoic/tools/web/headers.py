"""Which headers a request may carry."""

import re
from collections.abc import Collection, Mapping

from stoic._util.wording import shorten

_MOST_CHARACTERS = 16_384
_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)
# These frame the message, or make a server act on another host, path or method than the one checked.
_RESERVED = re.compile(
    r"host|connection|upgrade|expect|te|trailer|transfer-encoding|content-length|accept-encoding|forwarded"
    r"|proxy-.*|x-forwarded-.*|x-host|x-(original|rewrite)-.*|x-http-method.*|x-method-override"
)


def folded(name: str) -> str:
    """Many servers do not tell _ from -."""
    return name.lower().replace("_", "-")


def check_headers(headers: Mapping[str, str], taken: Collection[str] = ()) -> None:
    """Raises a `ValueError` that quotes no value."""
    if not isinstance(headers, Mapping) or not all(
        isinstance(each, str) for pair in headers.items() for each in pair
    ):
        raise ValueError("Headers must map names to text.")
    if sum(len(name) + len(value) for name, value in headers.items()) > _MOST_CHARACTERS:
        raise ValueError(f"The headers are over the limit of {_MOST_CHARACTERS:,} characters.")
    for name, value in headers.items():
        if not _NAME.fullmatch(name):
            raise ValueError("A header's name must be one word, such as X-Api-Key.")
        if _RESERVED.fullmatch(folded(name)) or folded(name) in map(folded, taken):
            raise ValueError(f"The header {shorten(name, 60)} cannot be set. Leave it out.")
        if not value.isprintable():
            raise ValueError(f"The header {shorten(name, 60)} holds a line break or a control character.")
