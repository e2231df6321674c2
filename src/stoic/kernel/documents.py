"""Makes a part of a message from a file's bytes, and text from a document."""

from collections import OrderedDict
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from hashlib import sha256
from threading import Lock
from typing import Any

from stoic._util.secrets import redact
from stoic.kernel.errors import UsageError, missing_extra
from stoic.kernel.media import PDF
from stoic.kernel.messages import Audio, Document, File, Image, encodable

_OFFICE = "application/vnd.openxmlformats-officedocument"
MEDIA_TYPES = {
    "pdf": PDF,
    "png": "image/png",
    "jpg": "image/jpeg",
    "jpeg": "image/jpeg",
    "gif": "image/gif",
    "webp": "image/webp",
    "wav": "audio/wav",
    "mp3": "audio/mpeg",
    "m4a": "audio/mp4",
    "aac": "audio/aac",
    "aiff": "audio/aiff",
    "flac": "audio/flac",
    "ogg": "audio/ogg",
    "opus": "audio/ogg",
    "txt": "text/plain",
    "md": "text/markdown",
    "csv": "text/csv",
    "html": "text/html",
    "json": "application/json",
    "docx": f"{_OFFICE}.wordprocessingml.document",
    "xlsx": f"{_OFFICE}.spreadsheetml.sheet",
    "pptx": f"{_OFFICE}.presentationml.presentation",
}
"""Each ending of a file's name means this type, on every system."""
_ALIASES = {
    **dict.fromkeys(("audio/x-wav", "audio/wave", "audio/vnd.wave"), "audio/wav"),
    "audio/mp3": "audio/mpeg",
    "audio/x-m4a": "audio/mp4",
    "audio/x-flac": "audio/flac",
}
_UNKNOWN = "application/octet-stream"

_MOST_CHARACTERS = 20_000_000
_MOST_PAGES_AT_ONCE = 20
_MOST_REMEMBERED = 16
_NO_TEXT = "(This page has no text. It may be a picture.)"

# PDFium is not safe for two threads at once, even on two documents.
_pdfium_lock = Lock()
_remembered: OrderedDict[bytes, list[str]] = OrderedDict()


class Unreadable(UsageError):
    """A document has no text to give."""


def file_from(data: bytes, media_type: str = "", name: str = "") -> File:
    """Make an `Image`, a `Document` or an `Audio`. With no media type, the name's ending gives it."""
    media_type = media_type.partition(";")[0].strip().lower()
    if media_type in ("", _UNKNOWN):
        by_name = MEDIA_TYPES.get(name.rpartition(".")[2].lower(), _UNKNOWN)
        media_type = PDF if data.startswith(b"%PDF-") else by_name
    if media_type.startswith("image/"):
        return Image(data, encodable(media_type))
    return (Audio if media_type.startswith("audio/") else Document)(data, media_type, name=name[-255:])


def usual_type(file: File) -> str:
    """Give the file's media type as vendors spell it."""
    return _ALIASES.get(file.media_type, file.media_type)


def ending_of(file: File) -> str:
    """Give the ending that names of the file's type have, such as "mp3", or else nothing."""
    return next((ending for ending, kind in MEDIA_TYPES.items() if kind == usual_type(file)), "")


def title_of(file: File) -> str:
    """Name the file at the start of a sentence."""
    kind = "recording" if isinstance(file, Audio) else "PDF" if usual_type(file) == PDF else "document"
    return f"The {kind} {file.name}".strip()


def as_read(data: bytes, name: str, *, from_start: bool) -> str | File | None:
    """Give what a tool that reads files shows of one: its text, the file itself, or None if neither will do.

    A long PDF is given as text, which can be read a part at a time.
    """
    if not data.startswith(b"%PDF-"):
        with suppress(UnicodeDecodeError):
            return data.decode("utf-8-sig")
    file = file_from(data, name=name)
    if file.media_type != PDF:
        return None if isinstance(file, Document) else file
    if file.pages > _MOST_PAGES_AT_ONCE or not from_start:
        with suppress(UsageError):
            return text_in(file)
    return file


def text_in(document: File) -> str:
    """Give a document's text, a PDF's by page, or raise `UsageError` with the cause. It can be slow."""
    if usual_type(document) == PDF or document.data.startswith(b"%PDF-"):
        pages = pages_in(document)
        if not any(pages):
            raise Unreadable(
                f"{title_of(document)} has no text, so it may be a scan. "
                "Use a model that takes PDFs, or run it through OCR first."
            )
        return "\n\n".join(f"[Page {number}]\n{text or _NO_TEXT}" for number, text in enumerate(pages, 1))
    with suppress(UnicodeDecodeError):
        if "\0" not in (text := document.data.decode("utf-8-sig")):
            return text.replace("\r\n", "\n")
    if document.media_type.startswith("text/"):
        raise Unreadable(f"{title_of(document)} is not UTF-8 text. Save it as UTF-8.")
    raise Unreadable(
        f"{title_of(document)} is neither a PDF nor UTF-8 text, but {document.media_type}. Save it as one."
    )


def enclosed(document: File, text: str) -> str:
    """Set a document's text apart from the message around it, and redact it, as the log cannot in a PDF."""
    name = document.name.replace('"', "'")
    opening = f'<document name="{name}">' if name else "<document>"
    inside = redact(text).strip("\n").replace("</document", "<\\/document")
    return f"{opening}\n{inside}\n</document>"


def check_pdf(document: File) -> None:
    """Raise `UsageError` for a PDF that cannot be opened. Without the extra, only its header is read."""
    with suppress(ImportError), _opened(document):
        pass


def pages_in(document: File) -> list[str]:
    """Give the text of each page of a PDF, or raise `UsageError` with the cause."""
    key = sha256(document.data).digest()
    if (pages := _remembered.get(key)) is not None:
        return pages
    pages, size = [], 0
    try:
        with _opened(document) as pdf:
            for index in range(len(pdf)):
                with closing(pdf[index]) as page, closing(page.get_textpage()) as layer:
                    text = layer.get_text_bounded()
                # PDFium writes \x02 for the hyphen of a word that it has joined across two lines.
                pages.append(
                    encodable(text.replace("\r\n", "\n").replace("\x02", "-").replace("\0", "").strip())
                )
                if (size := size + len(text)) > _MOST_CHARACTERS:
                    raise Unreadable(
                        f"{title_of(document)} has over {_MOST_CHARACTERS:,} characters. Split it."
                    )
            _remembered[key] = pages
            if len(_remembered) > _MOST_REMEMBERED:
                _remembered.popitem(last=False)
    except ImportError as error:
        raise missing_extra("pdf", "Reading a PDF's text") from error
    return pages


@contextmanager
def _opened(document: File) -> Iterator[Any]:
    if b"%PDF-" not in document.data[:1024]:
        raise Unreadable(
            f"{title_of(document)} is damaged, or is another kind of file: it lacks a PDF's header."
        )
    import pypdfium2  # type: ignore[import-untyped]

    with _pdfium_lock:
        try:
            with closing(pypdfium2.PdfDocument(document.data)) as pdf:
                yield pdf
        except pypdfium2.PdfiumError as error:
            if error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
                cause = "is encrypted. Save a copy that opens with no password."
            else:
                cause = "is damaged, and cannot be opened. It may have been cut short, so save it again."
            raise Unreadable(f"{title_of(document)} {cause}") from None
