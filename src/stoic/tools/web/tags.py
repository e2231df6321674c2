"""Splits HTML into tags and text, in time that is linear in its length.

`html.parser` is not fit for hostile pages: one tag of 2 MB costs it over 500 MB, and some input raises.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from html import unescape

# Every branch runs to its end or to the end of the page, so nothing is scanned twice.
_MARKUP = re.compile(
    r"""<!(?=--).*?(?:-->|\Z) | <[!?][^>]*+>?
    | <(?P<end>/?)(?P<name>[a-zA-Z][^\s/>]*+)(?P<rest>(?:[^>=]++|=\s*+(?:"[^"]*+"?|'[^']*+'?)?)*+)>?""",
    re.DOTALL | re.VERBOSE,
)
_ATTRIBUTE = re.compile(r"""([^\s/=]++)(?:\s*+=\s*+(?:"([^"]*+)"?|'([^']*+)'?|(\S*+)))?""")
_RAW_TEXT_ENDS = {name: re.compile(rf"(?i)</{name}[\s/>]|\Z") for name in ("script", "style", "title")}


@dataclass(slots=True)
class Start:
    name: str
    attributes: dict[str, str]


@dataclass(slots=True)
class End:
    name: str


def split(html: str) -> Iterator[Start | End | str]:
    """Comments, and the text of scripts, styles and titles, are left out."""
    at = 0
    while markup := _MARKUP.search(html, at):
        if markup.start() > at:
            yield _unescape(html[at : markup.start()])
        at = markup.end()
        if not markup["name"]:
            continue
        name, rest = markup["name"].lower(), markup["rest"]
        if markup["end"]:
            yield End(name)
            continue
        pairs = (each.groups("") for each in _ATTRIBUTE.finditer(rest))
        yield Start(name, {key.lower(): _unescape("".join(value)) for key, *value in pairs} if rest else {})
        if rest == "/" or rest.endswith((" /", '"/', "'/")):
            yield End(name)
        elif name in _RAW_TEXT_ENDS and (end := _RAW_TEXT_ENDS[name].search(html, at)):
            at = end.start()
    yield _unescape(html[at:])


def _unescape(text: str) -> str:
    # `int` raises on a character reference with thousands of digits.
    return unescape(re.sub(r"&#\d{20,};?", "\ufffd", text)) if "&" in text else text
