"""Fits a conversation's documents and audio to one model.

A file that the model takes goes as it is, and any other document goes as its text. If neither can be done,
the request fails when the goal holds the file, and otherwise a note takes its place. The log keeps every
file, so another model still gets them all.
"""

import asyncio
from collections.abc import Callable, Collection, Mapping, Sequence

from msgspec import Struct, field
from msgspec.structs import replace

from stoic.kernel.documents import MEDIA_TYPES, check_pdf, enclosed, text_in, title_of, usual_type
from stoic.kernel.errors import ProviderError, UsageError
from stoic.kernel.exchange import Request
from stoic.kernel.media import PDF
from stoic.kernel.messages import Audio, File, Image, Message, as_content, files_of
from stoic.kernel.stream import Emit, Error
from stoic.providers.failures import Failure
from stoic.providers.vendors import WireName
from stoic.providers.wires.wire import Target

_REFUSAL = (
    r"document|pdf|\bfiles?\b|file_data|input_file|audio|mime|media.?type|content (block|part)s?\b"
    r"|content must be a string|extraneous key|\bpages\b|payload size|request size"
)
# These have a Chat Completions endpoint beside their own, and it drops or refuses a file part.
_NO_FILES_ON_CHAT = ("anthropic", "bedrock", "gemini", "google", "vertex")


class CannotTake(ProviderError):
    """A model cannot be given a file of the goal in any form."""


class Intake(Struct, frozen=True):
    """A model takes these files as they are. By default it takes none."""

    documents: Collection[str] = ()
    audio: Collection[str] = ()
    """`documents` and `audio` hold media types."""
    most_bytes: int = 50_000_000
    most_pages: int = 1000
    """A larger document goes as its text."""

    def takes(self, file: File) -> bool:
        if isinstance(file, Audio):
            return usual_type(file) in self.audio
        is_small = len(file.data) <= self.most_bytes and file.pages <= self.most_pages
        return is_small and usual_type(file) in self.documents


def _types(*endings: str) -> frozenset[str]:
    return frozenset(MEDIA_TYPES[each] for each in endings)


ANY_AUDIO = frozenset({*_types("wav", "mp3", "m4a", "aac", "aiff", "flac", "ogg"), "audio/webm"})
_OF_THE_WIRE: Mapping[WireName, Intake] = {
    "openai-chat": Intake(_types("pdf"), _types("wav", "mp3")),
    "openai-responses": Intake(_types("pdf", "docx", "xlsx", "pptx")),
    "anthropic": Intake(_types("pdf"), most_bytes=23_000_000, most_pages=600),  # 32 MB, once it is base64.
    "gemini": Intake(_types("pdf"), ANY_AUDIO),
    "bedrock-converse": Intake(_types("pdf", "docx", "xlsx"), most_bytes=4_500_000),
    "ollama": Intake(),
}


def intake_of(target: Target, takes: Collection[str]) -> Intake:
    """Give what both the wire can carry and the model can read."""
    wire, vendor, family = target.wire, target.vendor, target.family
    intake = _OF_THE_WIRE[wire]
    if "documents" not in takes or (wire == "openai-chat" and vendor.name in _NO_FILES_ON_CHAT):
        intake = replace(intake, documents=())
    if family.is_claude and family.window == 200_000:
        intake = replace(intake, most_pages=100)
    return intake if "audio" in takes else replace(intake, audio=())


async def as_taken(model: str, intake: Intake, file: File) -> str | File:
    """Give the file or its text, whichever the model takes, or raise `UsageError` with the cause."""
    if isinstance(file, Image):
        return file
    if intake.takes(file):
        if usual_type(file) == PDF:
            await asyncio.to_thread(check_pdf, file)
        return file
    if not isinstance(file, Audio):
        return enclosed(file, await asyncio.to_thread(text_in, file))
    if intake.audio:
        kinds = ", ".join(sorted(intake.audio))
        raise UsageError(
            f"{title_of(file)} is {file.media_type}, and {model} takes only {kinds}. Convert it."
        )
    raise UsageError(f"{model} cannot take audio. Use a model that can, or give it a transcript.")


class Attachments(Struct):
    """This holds one conversation as one model gets it. Between resets, each message is fitted once."""

    model: str
    intake: Intake
    _messages: list[Message] = field(default_factory=list)
    _is_changed: bool = False
    _refusal: str = ""

    @classmethod
    def of(cls, model: str, intake: Callable[[], Intake], request: Request) -> "Attachments":
        """Give the one that the request's earlier turns have used."""
        key = (cls, intake)
        found: Attachments = request.memo.get(key) or request.memo.setdefault(key, cls(model, intake()))
        return found

    async def fit(self, request: Request, emit: Emit) -> Request:
        """Give the request with only such files as the model takes, or raise `CannotTake`."""
        for message in request.messages[len(self._messages) :]:
            if _attached(message):
                is_needed = request.needs_files and message is _last_with_files(request.messages)
                message, self._is_changed = await self._fitted(message, is_needed, emit), True
            self._messages.append(message)
        return replace(request, messages=self._messages[:]) if self._is_changed else request

    def adapt(self, failure: Failure, emit: Emit) -> bool:
        """Stop sending files if this failure may be a refusal of one, and say whether it was."""
        is_refusal = failure.kind == "invalid_request" and failure.mentions(_REFUSAL)
        if not ((is_refusal or failure.status == 413) and any(map(_attached, self._messages))):
            return False
        self.intake, self._messages, self._refusal = Intake(), [], str(failure)[:600].rstrip(".")
        emit(Error(f"{self.model} refused a file, so documents go as their text: {self._refusal}."))
        return True

    async def _fitted(self, message: Message, is_needed: bool, emit: Emit) -> Message:
        parts: list[str | File] = []
        for part in message.content:
            try:
                parts.append(part if isinstance(part, str) else await as_taken(self.model, self.intake, part))
            except UsageError as error:
                assert isinstance(part, File)
                if is_needed:
                    refused = f"{self.model} refused a file: {self._refusal}. " if self._refusal else ""
                    raise CannotTake(f"{refused}{error}", "invalid_request") from None
                emit(Error(f"{self.model} is told that {part.label} is left out. {error}"))
                parts.append(f"{part.label} is left out here, so you have not seen it. {error}")
        return replace(message, content=as_content(parts))


def _attached(message: Message) -> bool:
    return any(not isinstance(file, Image) for file in files_of(message.content))


def _last_with_files(messages: Sequence[Message]) -> Message | None:
    return next((each for each in reversed(messages) if each.role == "user" and _attached(each)), None)
