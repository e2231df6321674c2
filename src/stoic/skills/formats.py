"""Reads each kind of file that a knowledge folder may hold, and cuts it into passages."""

import os
import re
import zipfile
from codecs import BOM_UTF16_BE, BOM_UTF16_LE, BOM_UTF32_BE
from collections.abc import Callable
from importlib.util import find_spec
from io import BytesIO
from typing import Any, NamedTuple

from stoic._util.wording import describe
from stoic.kernel.documents import pages_in
from stoic.kernel.errors import UsageError, missing_extra
from stoic.kernel.media import PDF
from stoic.kernel.messages import Document, encodable
from stoic.skills.documents import Passage, as_text, passages

_MOST_UNPACKED_MB = 100
_CONTROL = re.compile(rb"[\x01-\x08\x0b\x0e-\x1a\x1c-\x1f]")
_MOST_CONTROLS = 0.03
"""A page may have this share of stray control bytes. In random or compressed data, they are a tenth."""
_ENDED_BY = {
    "p": ("p",),
    "li": ("p", "li"),
    "option": ("option",),
    "tr": ("p", "td", "th", "tr"),
    **dict.fromkeys(("dt", "dd"), ("p", "dt", "dd")),
    **dict.fromkeys(("td", "th"), ("p", "td", "th")),
}
"""HTML lets a page leave out some end tags. The start of each key ends these elements."""


class Format(NamedTuple):
    """A format says how one kind of file is read."""

    read: Callable[[bytes], list[Passage]]
    megabytes: int
    """A larger file is left out."""
    modules: tuple[str, ...] = ()

    def check_installed(self) -> None:
        """Raise a `UsageError` if a library that it needs is missing."""
        if not all(map(find_spec, self.modules)):
            raise missing_extra("documents", "Reading it")


def format_of(name: str) -> Format | None:
    """Give a file's format by its name, or None if it is no document."""
    is_hidden = os.path.basename(name).startswith((".", "~$"))  # The second is Word's lock file.
    return None if is_hidden else _FORMATS.get(os.path.splitext(name)[1].lower())


def _text(data: bytes) -> list[Passage]:
    return list(passages(as_text(data)))


def _pdf(data: bytes) -> list[Passage]:
    if not data:
        raise UsageError("It is empty.")
    pages = pages_in(Document(data, PDF))
    if not any(pages):
        raise UsageError("It has no text, so it may be a scan. Run it through OCR.")
    return [Passage(0, "", each.text, page) for page, text in enumerate(pages, 1) for each in passages(text)]


def _web_page(data: bytes) -> list[Passage]:
    # HTML's parser takes any bytes. Only in UTF-16 and UTF-32 are control bytes a part of letters.
    is_wide = data.startswith((BOM_UTF16_LE, BOM_UTF16_BE, BOM_UTF32_BE))
    if not is_wide and len(_CONTROL.findall(data)) > max(2, _MOST_CONTROLS * len(data)):
        raise UsageError("It is binary data, and not HTML.")
    return _html(data)


def _html(page: bytes | str) -> list[Passage]:
    from bs4 import BeautifulSoup
    from markdownify import MarkdownConverter

    class Soup(BeautifulSoup):
        """Python's parser would put each such element inside the last, too deep to convert."""

        def handle_starttag(self, name: str, *args: Any, **options: Any) -> Any:
            while self.currentTag and self.currentTag.name in _ENDED_BY.get(name, ()):
                self.handle_endtag(self.currentTag.name)
            return super().handle_starttag(name, *args, **options)

    converter = MarkdownConverter(
        heading_style="atx", escape_asterisks=False, escape_underscores=False, strip=["a", "img"]
    )
    try:
        soup = Soup(page, "html.parser")
        for each in soup(["nav", "template", "noscript"]):
            each.decompose()
        text = converter.convert_soup(soup)
    except Exception as error:
        raise UsageError(f"It cannot be read as HTML ({describe(error)}).") from None
    if not text.strip():
        raise UsageError("It has no text. Pictures, and what a script would write, are not read.")
    return [Passage(0, each.headings, each.text) for each in passages(encodable(text).replace("\0", ""))]


def _word(data: bytes) -> list[Passage]:
    import mammoth  # type: ignore[import-untyped]

    if not data:
        raise UsageError("It is empty.")
    try:
        with zipfile.ZipFile(BytesIO(data)) as archive:
            unpacked = sum(each.file_size for each in archive.infolist() if "/media/" not in each.filename)
        if unpacked > _MOST_UNPACKED_MB << 20:
            raise ValueError(f"it unpacks to more than {_MOST_UNPACKED_MB} MB")
        page = mammoth.convert_to_html(BytesIO(data), convert_image=lambda image: []).value
    except Exception as error:
        raise UsageError(
            f"It cannot be read as a Word file ({describe(error)}). Save it again as .docx, with no password."
        ) from None
    return _html(page)


def _old_word(data: bytes) -> list[Passage]:
    raise UsageError("It is in Word's old format. Save it as .docx.")


_FORMATS = {
    **dict.fromkeys((".md", ".markdown", ".mdx", ".txt", ".text", ".rst"), Format(_text, 20)),
    **dict.fromkeys((".html", ".htm", ".xhtml"), Format(_web_page, 20, ("bs4", "markdownify"))),
    ".pdf": Format(_pdf, 50, ("pypdfium2",)),
    ".docx": Format(_word, 200, ("bs4", "markdownify", "mammoth")),
    ".doc": Format(_old_word, 200),
}
