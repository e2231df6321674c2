"""The credentials that this process has handed to Stoic, and how they are kept out of text.

Few places need to call `redact`. The log's writer redacts each event, which covers what the model is shown
(see `runtime/redaction.py`). `StoicError`, `describe` and `shorten` redact what people are shown.
"""

import json
import re
import threading
from base64 import b64decode, b64encode
from bisect import bisect_right
from collections.abc import Container, Iterator, Mapping
from contextlib import suppress
from typing import Any
from urllib.parse import quote, quote_plus, unquote, unquote_plus

from msgspec import Struct, structs

_HIDDEN = "[redacted]"
# Anything shorter is a placeholder such as "ollama", and hiding it would mangle ordinary words.
_SHORTEST = 10

_SECRET_NAME = re.compile(
    r"(key|token|secret|password|passwd|(^|[_-])(pat|pass|auth)|authorization|cookie)$", re.IGNORECASE
)
# These are compiled on first use.
_SECRET_VALUE = r"(?=.*\d)(?=.*[A-Za-z])[\w+=-][\w+=./-]{19,}"
_PLAIN_HEADER = (
    r"(?i)accept.*|content-.*|cache-control|user-agent|origin|host|(.*-)?(referer|title|version|beta|model)"
)
_LABEL_HEADER = r"(?i)(.*-)?(region|name|provider|project|organization|team|app|env|environment)"
# These settings end as a secret's name does, but hold a label or a model's special token.
_PLAIN_SETTING = r"(?i).*(cache|idempotency|partition|sort)_?key|(.*_)?(stop|eos|bos|pad|end|start)_token"


class _Known(Struct, frozen=True):
    """These are the secrets, in the forms that are looked for. A change replaces them all in one step."""

    secrets: frozenset[str] = frozenset()
    longest_first: tuple[str, ...] = ()
    """All their `spellings` are in this order, since one may contain another."""
    alphabetical: tuple[str, ...] = ()
    in_json: tuple[bytes, ...] = ()


_lock = threading.Lock()
_known = _Known()


def protect(secret: str | None) -> None:
    """Have `secret` redacted from now on."""
    if not secret or len(secret) < _SHORTEST or secret in _known.secrets:
        return
    with _lock:
        _keep(_known.secrets | {secret}, {*_known.longest_first, *spellings(secret)})


def unprotect(secret: str) -> None:
    """Stop redacting a secret that has long been replaced."""
    with _lock:
        kept = _known.secrets - {secret}
        _keep(kept, {each for other in kept for each in spellings(other)})


def _keep(secrets: frozenset[str], spelt: set[str]) -> None:
    global _known
    in_json = tuple(_escaped(each).encode(errors="replace") for each in spelt)
    _known = _Known(secrets, tuple(sorted(spelt, key=len, reverse=True)), tuple(sorted(spelt)), in_json)


def protect_if_secret(name: str, value: str) -> None:
    """Protect a value that looks secret. Hiding a folder's name or "production" would mangle results."""
    if is_secret_name(name) or re.fullmatch(_SECRET_VALUE, value):
        protect(value.strip())
    protect_urls(value)


def protect_urls(text: str) -> None:
    """Protect the password of each URL in the text, and whatever looks secret in its query."""
    for user, password in re.findall(r"://([^/@:\s]*):([^/@]+)@", text):
        for each in (password, unquote(password), unquote(f"{user}:{password}")):
            protect(each)
    for query in re.findall(r"://[^\s?]*\?([^\s#]*)", text):
        for name, _, value in (each.partition("=") for each in query.split("&")):
            is_named = is_secret_name(name) or name.lower().endswith(("sig", "signature", "code"))
            if is_named or re.fullmatch(_SECRET_VALUE, unquote(value)):
                for each in (value, unquote(value), unquote_plus(value)):
                    protect(each)


def protect_headers(headers: Mapping[str, Any]) -> None:
    """Protect every header that may be a credential, which is any but those known to be plain."""
    for name, value in headers.items():
        if not isinstance(value, str) or re.fullmatch(_PLAIN_HEADER, name):
            continue
        if not re.fullmatch(_LABEL_HEADER, name) or re.search(_SECRET_VALUE, value):
            for secret in secrets_in({name: value.strip()}):
                protect(secret)


def protect_settings(value: Any, name: str = "") -> None:
    """Protect the credentials, at any depth, in a model's settings."""
    match value:
        case Mapping() if name.lower().endswith("headers"):
            protect_headers(value)
        case Mapping():
            for key, each in value.items():
                protect_settings(each, str(key))
        case list() | tuple():
            for each in value:
                protect_settings(each, name)
        case str() if is_secret_name(name) and not re.fullmatch(_PLAIN_SETTING, name):
            protect_headers({"authorization": value})
        case str() if "://" in value:
            protect_urls(value)


def secrets_in(headers: Mapping[str, str]) -> set[str]:
    """Return each header's value, and the parts of it that a server might repeat alone."""
    found = set(headers.values())
    for name, value in headers.items():
        scheme, _, token = value.partition(" ")
        if name.lower() == "cookie":
            found.update(cookie.partition("=")[2].strip(' "') for cookie in value.split(";"))
        else:
            found.update([token.strip(), value.rpartition(" ")[2]])
            # As in `Token token="abc", user="ann"`.
            found.update(
                each for key, each in re.findall(r'([\w-]+)="?([^\s",;]+)', value) if is_secret_name(key)
            )
        if scheme.lower() == "basic":
            with suppress(ValueError):
                pair = b64decode(token).decode()
                user, _, password = pair.partition(":")
                found.update([pair, password or user])
    return found - {""}


def spellings(secret: str) -> set[str]:
    """Give a secret as it is, and as JSON, a repr, a URL, HTML and base64 write it."""
    found = {secret, *_in_base64(secret)}
    if re.fullmatch(r"[\w .-]+", secret, re.ASCII):
        return found | {secret.replace(" ", each) for each in ("+", "%20")}
    from html import escape

    in_json = _in_json(secret)
    # PHP escapes the slash, Go the marks of HTML, and .NET and Gson a few more.
    for marks, form in (("<>&", "\\u{:04x}"), ("<>&'=", "\\u{:04x}"), ("<>&'+", "\\u{:04X}")):
        in_json.add(_escaped(secret).translate({ord(mark): form.format(ord(mark)) for mark in marks}))
    in_json.add(json.dumps(secret)[1:-1].replace("/", "\\/"))
    data = secret.encode(errors="replace")
    in_urls = {quote(data), quote(data, safe=""), quote_plus(data)}
    in_urls |= {re.sub(r"%..", lambda found: found[0].lower(), each) for each in in_urls}
    in_html = {escape(secret, quote=False), escape(secret), escape(secret).replace("&#x27;", "&#39;")}
    in_html.add(escape(secret).replace("&#x27;", "&#39;").replace("&quot;", "&#34;"))
    # A result often holds a response's body or an error's repr, which is then escaped a second time.
    once = in_json | _in_reprs(secret)
    twice = {again for each in once for again in (*_in_json(each), *_in_reprs(each))}
    return found | once | twice | set(map(_escaped, twice)) | in_urls | in_html


def is_secret_name(name: str) -> bool:
    """Tell whether a variable or an option of this name is likely to hold a secret."""
    return bool(_SECRET_NAME.search(name))


def is_secret(text: str) -> bool:
    return text in _known.secrets


def holds_secret(encoded: bytes) -> bool:
    """Say whether this JSON contains a secret, at far less cost than a walk through its values."""
    return any(map(encoded.__contains__, _known.in_json))


def redact(text: str) -> str:
    for spelling in _known.longest_first:
        text = text.replace(spelling, _HIDDEN)
    return text


def settled_length(text: str) -> int:
    """Say how much of a growing text can be redacted and shown, since the rest may become a secret."""
    now, cut = _known, len(text)
    known = now.alphabetical
    for start in range(max(0, cut - len(now.longest_first[0])), cut) if known else ():
        following = bisect_right(known, tail := text[start:])
        if following < len(known) and known[following].startswith(tail):
            cut = start
            break
    # The end of one secret may look like the start of another.
    while 0 < cut < len(text):
        starts = (text.find(each, max(0, cut - len(each) + 1), cut + len(each) - 1) for each in known)
        if (start := max(starts)) < 0:
            break
        cut = start
    return cut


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
        case int() if str(value) in _known.secrets:
            return _HIDDEN
    return value


def _in_base64(secret: str) -> Iterator[str]:
    """Give it alone, and the characters that it settles at each of three offsets within a longer text."""
    data = secret.encode(errors="replace")
    forms = [b64encode(data).decode().rstrip("=")]
    for offset in range(3) if len(data) >= _SHORTEST else ():
        forms.append(
            b64encode(bytes(offset) + data).decode()[(offset * 4 + 2) // 3 : (offset + len(data)) * 4 // 3]
        )
    for form in forms:
        yield from (form, form.replace("+", "-").replace("/", "_"))


def _in_json(text: str) -> set[str]:
    return {_escaped(text), json.dumps(text)[1:-1]}


def _in_reprs(text: str) -> set[str]:
    """A repr escapes an apostrophe only if there is a double quote too, which may be in the text around."""
    return {repr(text)[1:-1], repr(f'{text}"')[1:-2]}


def _escaped(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)[1:-1]
