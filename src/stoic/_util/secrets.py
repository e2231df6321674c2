"""The credentials that this process has handed to Stoic, and how they are kept out of text.

Few places need to call `redact`. The log's writer redacts each event, which covers what the model is shown
(see `runtime/redaction.py`). `StoicError`, `describe` and `shorten` redact what people are shown.
"""

import json
import threading
from collections.abc import Container
from typing import Any

from msgspec import Struct, structs

_HIDDEN = "[redacted]"
# Anything shorter is a placeholder such as "ollama", and hiding it would mangle ordinary words.
_SHORTEST = 10

_lock = threading.Lock()
_secrets: set[str] = set()
_spellings: list[str] = []
"""Each secret is kept as it is, in JSON and in a repr.

The longest come first, since one may contain another.
"""
_in_json: list[bytes] = []


def protect(secret: str | None) -> None:
    """Have `secret` redacted from now on."""
    global _spellings, _in_json
    if not secret or len(secret) < _SHORTEST or secret in _secrets:
        return
    with _lock:
        spellings = {*_spellings, secret, _escaped(secret), repr(secret)[1:-1]}
        _spellings = sorted(spellings, key=len, reverse=True)
        _in_json = [_escaped(each).encode(errors="replace") for each in _spellings]
        _secrets.add(secret)


def is_secret(text: str) -> bool:
    return text in _secrets


def holds_secret(encoded: bytes) -> bool:
    """Say whether this JSON contains a secret, at far less cost than a walk through its values."""
    return any(map(encoded.__contains__, _in_json))


def redact(text: str) -> str:
    for spelling in _spellings:
        text = text.replace(spelling, _HIDDEN)
    return text


def redact_all(value: Any, keep: Container[str] = ()) -> Any:
    """Copy a value with all the text in it redacted, except in the struct fields that `keep` names."""
    match value:
        case str():
            return redact(value)
        case dict():
            return {redact_all(key): redact_all(each, keep) for key, each in value.items()}
        case list():
            return [redact_all(each, keep) for each in value]
        case tuple():
            return tuple(redact_all(each, keep) for each in value)
        case Struct():
            names = (name for name in value.__struct_fields__ if name not in keep)
            return structs.replace(value, **{name: redact_all(getattr(value, name), keep) for name in names})
        case int() if str(value) in _secrets:
            return _HIDDEN
    return value


def _escaped(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)[1:-1]
