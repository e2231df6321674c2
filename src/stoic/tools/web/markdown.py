"""This module reduces a page to Markdown in one pass, with no tree and no recursion.

`html.parser` is not fit for hostile pages: one tag of 2 MB costs it over 500 MB, and some input raises.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from html import unescape
from urllib.parse import quote, urljoin

# Every branch runs to its end or to the end of the page, so nothing is scanned twice.
_MARKUP = re.compile(
    r"""<!(?=--).*?(?:-->|\Z) | <[!?][^>]*+>?
    | <(?P<end>/?)(?P<name>[a-zA-Z][^\s/>]*+)(?P<rest>(?:[^>=]++|=\s*+(?:"[^"]*+"?|'[^']*+'?)?)*+)>?""",
    re.DOTALL | re.VERBOSE,
)
_ATTRIBUTE = re.compile(r"""([^\s/=]++)(?:\s*+=\s*+(?:"([^"]*+)"?|'([^']*+)'?|(\S*+)))?""")
_RAW_TEXT_ENDS = {name: re.compile(rf"(?i)</{name}[\s/>]|\Z") for name in ("script", "style", "title")}


@dataclass(slots=True)
class _StartTag:
    name: str
    attributes: dict[str, str]


@dataclass(slots=True)
class _EndTag:
    name: str


def _split(html: str) -> Iterator[_StartTag | _EndTag | str]:
    """Yield tags and text in linear time, without comments or the text of scripts, styles and titles."""
    at = 0
    while markup := _MARKUP.search(html, at):
        if markup.start() > at:
            yield _unescape(html[at : markup.start()])
        at = markup.end()
        if not markup["name"]:
            continue
        name, rest = markup["name"].lower(), markup["rest"]
        if markup["end"]:
            yield _EndTag(name)
            continue
        pairs = (each.groups("") for each in _ATTRIBUTE.finditer(rest))
        yield _StartTag(
            name, {key.lower(): _unescape("".join(value)) for key, *value in pairs} if rest else {}
        )
        if rest == "/" or rest.endswith((" /", '"/', "'/")):
            yield _EndTag(name)
        elif name in _RAW_TEXT_ENDS and (end := _RAW_TEXT_ENDS[name].search(html, at)):
            at = end.start()
    yield _unescape(html[at:])


def _unescape(text: str) -> str:
    # `int` raises on a character reference with thousands of digits.
    return unescape(re.sub(r"&#\d{20,};?", "\ufffd", text)) if "&" in text else text


_DEEPEST = 8
"""Lists and quotes are indented no further, or the output could be quadratic in the input."""
_LONGEST_URL = 2000


def _tags(names: str) -> frozenset[str]:
    return frozenset(names.split())


_VOID = _tags("area base br col embed hr img input link meta source track wbr")
_DROPPED = _tags("script style nav footer noscript template svg iframe object select button dialog title")
_DROPPED_ROLES = _tags("navigation banner contentinfo search menu menubar")
_HEADINGS = _tags("h1 h2 h3 h4 h5 h6")
_BLOCKS = _HEADINGS | _tags(
    "p div section article main header aside address figure figcaption form fieldset details summary "
    "dl dt dd table caption blockquote pre ul ol hr"
)
_MARKS = {"b": "**", "strong": "**", "i": "*", "em": "*", "del": "~~", "s": "~~", "code": "`", "kbd": "`"}
# The open elements that each start tag ends, since their end tags are optional.
_ENDS = dict.fromkeys(_BLOCKS, _tags("p")) | {
    "li": _tags("li p"),
    "dt": _tags("dt dd p"),
    "dd": _tags("dt dd p"),
    "td": _tags("td th p"),
    "th": _tags("td th p"),
    "tr": _tags("tr td th p"),
    "tbody": _tags("thead tbody tr td th p"),
    "tfoot": _tags("thead tbody tr td th p"),
    "a": _tags("a"),
}


def to_markdown(html: str, base_url: str = "") -> str:
    """Convert a page without its scripts, styles, navigation and hidden elements, and resolve its links."""
    writer = _MarkdownWriter(base_url[:_LONGEST_URL])
    for part in _split(html.removeprefix("\ufeff").replace("\r\n", "\n")):
        if isinstance(part, _StartTag):
            writer.start(part.name, part.attributes)
        elif isinstance(part, _EndTag):
            writer.end(part.name)
        else:
            writer.text(part)
    return writer.finish()


@dataclass(slots=True)
class _Element:
    tag: str
    is_dropped: bool = False
    opening: str = ""
    closing: str = ""
    indent: str = ""
    count: int = 0
    """The count is a list's last number, a table's rows or a row's cells."""


class _MarkdownWriter:
    def __init__(self, base_url: str) -> None:
        self._base_url = base_url
        self._stack: list[_Element] = []
        self._open: Counter[str] = Counter()
        self._dropping = 0
        self._lists: list[_Element] = []
        self._tables: list[_Element] = []
        self._indents: list[_Element] = []
        self._spans: list[_Element] = []
        self._row: _Element | None = None
        self._code: list[str] = []
        self._out: list[str] = []
        # What is owed before the next text. It waits so that an empty element leaves no mark.
        self._breaks, self._space, self._heading, self._spans_written = 0, False, "", 0

    def finish(self) -> str:
        while self._stack:
            self._pop()
        return "".join(self._out)

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        while self._stack and self._stack[-1].tag in _ENDS.get(tag, ()):
            self._pop()
        is_dropped = bool(self._dropping) or tag in _DROPPED or _is_hidden(attributes)
        if tag in _VOID:
            if not is_dropped:
                self._void(tag, attributes)
            return
        element = _Element(tag, is_dropped)
        if is_dropped:
            self._dropping += 1
        elif not self._open["pre"]:
            self._enter(element, attributes)
        self._stack.append(element)
        self._open[tag] += 1

    def end(self, tag: str) -> None:
        remaining = self._open[tag] - 1
        while remaining >= 0 and self._open[tag] > remaining:
            self._pop()

    def text(self, data: str) -> None:
        if self._dropping:
            return
        if self._open["pre"]:
            self._code.append(data)
            return
        self._space |= data[:1].isspace()
        if words := " ".join(data.split()):
            self._write(words)
            self._space = data[-1].isspace()

    def _void(self, tag: str, attributes: dict[str, str]) -> None:
        if self._open["pre"]:
            self._code.append("\n" if tag == "br" else "")
        elif tag == "br":
            self._break(min(self._breaks + 1, 2))
        elif tag == "hr":
            self._block(["---"])
        elif tag == "img" and (alt := " ".join(attributes.get("alt", "").split())):
            source = self._link(attributes.get("src", ""))
            self._write(f"![{alt}]({source})" if source else alt)

    def _enter(self, element: _Element, attributes: dict[str, str]) -> None:
        tag = element.tag
        self._separate(tag)
        if tag in _HEADINGS and not self._row:
            self._heading = "#" * int(tag[1]) + " "
        elif tag in ("ul", "ol"):
            start = attributes.get("start", "")
            element.count = int(start) - 1 if start.isdecimal() and len(start) < 10 else 0
            self._lists.append(element)
        elif tag in ("li", "blockquote") and len(self._indents) < _DEEPEST and not self._row:
            element.opening = "> " if tag == "blockquote" else self._bullet()
            element.indent = "> " if tag == "blockquote" else " " * len(element.opening)
            self._indents.append(element)
        elif tag == "table":
            # A table of tables is a page's layout, so the outer row gives way.
            self._end_row()
            self._break(2)
            self._tables.append(element)
        elif tag == "tr" and self._tables and not self._row:
            self._break(1)
            self._row = element
        elif tag in ("td", "th") and self._row:
            self._write_bar()
            self._row.count += 1
        elif tag == "a" and not self._open["a"] and (target := self._link(attributes.get("href", ""))):
            element.opening, element.closing = "[", f"]({target})"
            self._spans.append(element)
        elif (mark := _MARKS.get(tag)) and not any(each.opening in (mark, "`") for each in self._spans):
            element.opening = element.closing = mark
            self._spans.append(element)

    def _pop(self) -> None:
        element = self._stack.pop()
        self._open[element.tag] -= 1
        if element.is_dropped:
            self._dropping -= 1
            return
        if self._open["pre"]:
            return
        if element.tag == "pre":
            self._write_code()
        elif element.tag in _HEADINGS:
            self._heading = ""
        elif element is self._row:
            self._end_row()
        if self._spans and self._spans[-1] is element and self._spans_written == len(self._spans):
            self._out.append(element.closing)
            self._spans_written -= 1
        for each in (self._spans, self._lists, self._tables, self._indents):
            if each and each[-1] is element:
                each.pop()
        self._separate(element.tag)

    def _separate(self, tag: str) -> None:
        if tag in ("li", "tr") or (tag in ("ul", "ol") and self._lists):
            self._break(1)
        elif tag in _BLOCKS:
            self._break(2)
        elif tag in ("td", "th"):
            self._space = True

    def _break(self, count: int) -> None:
        self._space = True
        if not (self._row and self._row.count):
            self._breaks = max(self._breaks, count)

    def _bullet(self) -> str:
        if not self._lists or self._lists[-1].tag == "ul":
            return "- "
        self._lists[-1].count += 1
        return f"{self._lists[-1].count}. "

    def _write_bar(self) -> None:
        self._start_text()
        self._out.append("|")
        self._space = True

    def _end_row(self) -> None:
        if self._row and self._row.count:
            self._write_bar()
            if not self._tables[-1].count:
                self._breaks = 1
                self._start_text()
                self._out.append("| --- " * self._row.count + "|")
            self._tables[-1].count += 1
        self._row = None

    def _write_code(self) -> None:
        code, self._code = "".join(self._code).strip("\n").rstrip(), []
        if code:
            fence = "`" * max(3, 1 + max(map(len, re.findall("`+", code)), default=0))
            self._block([fence, *code.split("\n"), fence])

    def _block(self, lines: list[str]) -> None:
        self._break(2)
        for line in lines:
            self._start_text()
            self._out.append(line)
            self._break(1)
        self._break(2)

    def _write(self, text: str) -> None:
        self._start_text()
        self._out += [each.opening for each in self._spans[self._spans_written :]]
        self._spans_written = len(self._spans)
        self._out.append(text.replace("|", r"\|") if self._row else text)

    def _start_text(self) -> None:
        if self._breaks or not self._out:
            # Marks cannot span lines, so they close here and open again with the next text.
            self._out += [each.closing for each in reversed(self._spans[: self._spans_written])]
            for each in self._spans[: self._spans_written]:
                if each.tag == "a":  # Repeating a long URL on every line would multiply the page.
                    each.opening = each.closing = ""
            self._spans_written = 0
            if self._out:
                gap = "".join(each.indent for each in self._indents if not each.opening).rstrip()
                self._out.append(f"\n{gap}\n" if self._breaks > 1 else "\n")
            self._out += [*(each.opening or each.indent for each in self._indents), self._heading]
            for each in self._indents:
                each.opening = ""
        elif self._space:
            self._out.append(" ")
        self._breaks, self._space, self._heading = 0, False, ""

    def _link(self, target: str) -> str:
        """Return a link's whole URL, or nothing for a script, inline data or a place on this page."""
        target = target.strip()
        if not target or target.startswith("#") or len(target) > _LONGEST_URL:
            return ""
        try:
            target = quote(urljoin(self._base_url, target), safe="%/:?#@!$&'*+,;=")
        except ValueError:
            return ""
        return target if re.match(r"(?i)(https?|mailto):|[^:/?#]*([/?#]|$)", target) else ""


def _is_hidden(attributes: dict[str, str]) -> bool:
    return (
        "hidden" in attributes
        or attributes.get("aria-hidden") == "true"
        or attributes.get("role") in _DROPPED_ROLES
        or "display:none" in attributes.get("style", "").replace(" ", "").lower()
    )
