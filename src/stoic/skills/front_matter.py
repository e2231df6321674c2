"""Reads the YAML at the top of a Markdown file, which people write without minding YAML's rules."""

import re
from functools import lru_cache
from textwrap import dedent
from typing import Any

from stoic.kernel.errors import UsageError

_LONGEST = 20_000
_OPENING = re.compile(r"\s*---[^\S\n]*\n")
_CLOSING = re.compile(r"^(?:---|\.\.\.)[^\S\n]*$", re.MULTILINE)
_KEY = re.compile(r"^([\w-]+)[ ]*:", re.MULTILINE)
_COMMENT = re.compile(r"(?:^|\s)#(?:\s.*)?$|^#.*")
_MUST_BE_YAML = ("triggers", "requires")


def split_front_matter(text: str) -> tuple[dict[str, Any] | None, str]:
    """Its fields, if it has any, and the body. Every scalar is a string, so `no` and `1.10` stay as typed."""
    if not (opening := _OPENING.match(text)):
        return None, text.strip()
    if not (closing := _CLOSING.search(text, opening.end())):
        raise UsageError("Its front matter never ends. Close it with a line of ---.")
    if closing.start() > _LONGEST:
        raise UsageError(f"Its front matter is longer than the limit of {_LONGEST:,} characters.")
    return _fields(text[opening.end() : closing.start()]), text[closing.end() :].strip()


@lru_cache(maxsize=1024)
def _fields(head: str) -> dict[str, Any]:
    head = dedent(head.expandtabs(2).replace("\xa0", " "))
    _, *pieces = _KEY.split(head)
    written = {key.lower(): value for key, value in zip(pieces[::2], pieces[1::2], strict=True)}
    fields = _mapping(head)
    if fields is None:  # One key's slip must not cost the others.
        fields = {key: _field(key, value) for key, value in written.items()}
    # YAML would take "issue #12" for a comment, and "[Beta]" or "Use when:" for a structure.
    description = written.get("description", "").strip()
    if description and not (description[0] in "\"'|>#" and isinstance(fields.get("description"), str)):
        fields["description"] = _as_typed(description)
    return fields


def _field(key: str, value: str) -> Any:
    if parsed := _mapping(f"{key}: {value}"):
        return parsed[key]
    if key in _MUST_BE_YAML:
        raise UsageError(f"Its {key} are not valid YAML. Check the brackets, quotes and indentation.")
    return _as_typed(value)


def _as_typed(value: str) -> str:
    return " ".join(_COMMENT.sub("", line).strip() for line in value.split("\n")).strip()


def _mapping(text: str) -> dict[str, Any] | None:
    import yaml  # Here, so that an agent without skills never loads it.

    try:
        parsed = yaml.load(text, yaml.BaseLoader)
    except (yaml.YAMLError, ValueError, OverflowError, RecursionError):
        return None
    return {key.lower(): value for key, value in parsed.items()} if isinstance(parsed, dict) else None
