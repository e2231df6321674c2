"""One skill, and how it is read from its file."""

import re
import shutil
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from textwrap import dedent
from typing import Any

from stoic._util.wording import shorten
from stoic.kernel.errors import UsageError
from stoic.kernel.messages import encodable
from stoic.skills.documents import read_text

_LONGEST = 20_000
_OPENING = re.compile(r"\s*---[^\S\n]*\n")
_CLOSING = re.compile(r"^(?:---|\.\.\.)[^\S\n]*$", re.MULTILINE)
_KEY = re.compile(r"^([\w-]+)[ ]*:", re.MULTILINE)
_COMMENT = re.compile(r"(?:^|\s)#(?:\s.*)?$|^#.*")
_MUST_BE_YAML = ("triggers", "requires")
FILE_NAME = "SKILL.md"
LONGEST_DESCRIPTION = 1024
_NAME = re.compile(r"\w[\w .:+&()-]{0,63}")
_KINDS = {"programs": "program", "bins": "program", "mcp": "MCP server", "mcp_servers": "MCP server"}
# Chinese and Japanese put no spaces between words.
_LETTER = r"[^\W\u3040-\u30ff\u3400-\u9fff]"


def split_front_matter(text: str) -> tuple[dict[str, Any] | None, str]:
    """Give the front matter's fields, if there are any, and the body.

    People write this YAML without minding its rules. Every scalar is a string, so `no` stays as typed.
    """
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


@dataclass(frozen=True)
class Skill:
    """A skill holds instructions for one kind of task, which the model loads when it needs them."""

    name: str
    description: str
    path: Path
    body: str = field(repr=False)
    triggers: tuple[str, ...] = ()
    missing: tuple[str, ...] = ()
    """It requires these and the agent lacks them, such as "the program git"."""

    @property
    def folder(self) -> Path | None:
        """Bundled files are in this folder, which is None if the skill is a single file."""
        return self.path.parent.resolve() if self.path.name.lower() == FILE_NAME.lower() else None


def read_skill(file: Path, servers: Collection[str] = ()) -> Skill:
    """Read a skill from its file. `servers` are the names of the agent's MCP servers."""
    is_flat = file.name.lower() != FILE_NAME.lower()
    fields, body = split_front_matter(read_text(file))
    if fields is None and is_flat:
        fields = {"description": body.partition("\n")[0].lstrip("# ")}
    fields = fields or {}
    # The open format allows keys of one's own only under `metadata`.
    fields = (fields["metadata"] if isinstance(fields.get("metadata"), dict) else {}) | fields
    name = _text(fields, "name") or (file.stem if is_flat else file.parent.name)
    if not _NAME.fullmatch(name := unicodedata.normalize("NFC", name)):
        raise UsageError(f"{name!r:.80} cannot name a skill. Use up to 64 letters, digits and hyphens.")
    if not (description := _text(fields, "description")):
        raise UsageError("It has no description. Start it with three lines: ---, description: ..., and ---.")
    return Skill(
        name,
        shorten(description, LONGEST_DESCRIPTION),
        file,
        body or description,
        _words("triggers", fields.get("triggers", "")),
        _missing(fields.get("requires", ""), servers),
    )


def is_triggered(skill: Skill, message: str) -> bool:
    return any(re.search(_whole_words(each), message, re.IGNORECASE) for each in skill.triggers)


def _whole_words(trigger: str) -> str:
    before = f"(?<!{_LETTER})" if re.match(_LETTER, trigger[0]) else ""
    after = f"(?!{_LETTER})" if re.match(_LETTER, trigger[-1]) else ""
    return before + r"\s+".join(map(re.escape, trigger.split())) + after


def _text(fields: dict[str, Any], key: str) -> str:
    if not isinstance(value := fields.get(key, ""), str):
        raise UsageError(f"Its {key} is not text. Put it in quotes.")
    return encodable(value.strip())


def _words(key: str, value: Any) -> tuple[str, ...]:
    listed = value.split(",") if isinstance(value, str) else value
    if not (isinstance(listed, list) and all(isinstance(each, str) for each in listed)):
        raise UsageError(f"Its {key} must be a list of words, as in {key}: [one, two].")
    return tuple(encodable(each.strip()) for each in listed if each.strip())


def _missing(requires: Any, servers: Collection[str]) -> tuple[str, ...]:
    """Other programs' kinds of requirement are passed over, unless one looks like a slip for Stoic's."""
    from difflib import get_close_matches

    missing = []
    for key, names in (requires if isinstance(requires, dict) else {"programs": requires}).items():
        if key not in _KINDS and (near := get_close_matches(key.lower(), _KINDS, n=1, cutoff=0.8)):
            raise UsageError(f"It requires {key!r}. Did you mean {near[0]!r}?")
        for name in _words(key, names) if key in _KINDS else ():
            if not (shutil.which(name) if _KINDS[key] == "program" else name in servers):
                missing.append(f"the {_KINDS[key]} {name}")
    return tuple(missing)
