"""Takes the bytes of files out of what is logged, and puts them back for whoever needs them.

In a log, and so in a `State`, a file is a *reference*: it has `sha256` and `size`, and no `data`. Providers,
hooks, filters and callers get the bytes. A store that keeps no files has them in its events, as every store
has images, since clients of format 1 read them there.
"""

from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from typing import Any, TypeVar

from msgspec.structs import replace

from stoic._util.secrets import redact
from stoic.kernel import events as ev
from stoic.kernel.errors import StoreError, UsageError
from stoic.kernel.exchange import Request
from stoic.kernel.messages import Document, File, Image, Message
from stoic.kernel.result import Result
from stoic.storage import Store
from stoic.storage.sql_store import keeps_files, read_file

T = TypeVar("T")

FIELD_WITH_FILES: dict[type, str] = {
    Message: "content",
    Request: "messages",
    Result: "messages",
    ev.Imported: "messages",
    ev.RunStarted: "goal",
    ev.QueuedGoal: "started",
    ev.Amended: "messages",
    ev.Replied: "message",
    ev.HandedOff: "messages",
    ev.CallFinished: "content",
    ev.Received: "letter",
    ev.Heard: "letter",
}
"""These types can hold files, each in one field."""


def files_in(value: object) -> list[File]:
    """List the files in an event, a request, a result, messages or their content."""
    while field := FIELD_WITH_FILES.get(type(value)):
        value = getattr(value, field)
    if isinstance(value, (tuple, list)):
        mixed = [each for each in value if type(each) is not Message or type(each.content) is not str]
        return [file for each in mixed for file in files_in(each)]
    return [value] if isinstance(value, File) else []


def map_files(value: T, change: Callable[[File], File]) -> T:
    """Copy the value with each of its files changed. Whatever has none is not copied."""
    changed: Any = value
    if not files_in(value):
        return value
    if isinstance(value, File):
        changed = change(value)
    elif isinstance(value, tuple | list):
        changed = type(value)(map_files(each, change) for each in value)
    else:
        field = FIELD_WITH_FILES[type(value)]
        changed = replace(changed, **{field: map_files(getattr(value, field), change)})
    result: T = changed
    return result


def filled(reference: File, data: bytes) -> File:
    """Give the file that a reference stands for."""
    return replace(reference, data=data, sha256="", size=0)


def are_same(one: object, other: object) -> bool:
    """Compare two values, in either of which a file may be a reference."""
    return map_files(one, _reference_to) == map_files(other, _reference_to)


async def with_bytes(store: Store, session: str, value: T) -> T:
    """Give what came from the session's log with the bytes of its files, or raise `StoreError`."""
    return await SessionFiles(store, session).load(value)


async def result_with_bytes(store: Store, result: Result) -> Result:
    """Give a result with the bytes of its files, unless its session has just been deleted."""
    with suppress(StoreError):
        return await with_bytes(store, result.session, result)
    return result


class SessionFiles:
    """These are the files that one writer of a session has met. A run reads each from the store once."""

    def __init__(self, store: Store, session: str) -> None:
        self._store, self._session = store, session
        self._loaded: dict[File, File] = {}
        """These are by their references."""
        self._held: set[str] = set()
        self._unwritten: dict[str, bytes] = {}

    def for_log(self, value: T) -> T:
        """Give the value as it is stored. `take_unwritten` then has the bytes that were taken out of it."""
        return map_files(value, self._for_log)

    def take_unwritten(self) -> dict[str, bytes]:
        """Give the files that must be stored in one step with what `for_log` has given."""
        taken, self._unwritten = self._unwritten, {}
        return taken

    def adopt(self, value: object) -> None:
        """Share the files of something that is copied from another session of the same store."""
        for file in files_in(value):
            if file.sha256 and file.sha256 not in self._held:
                self._held.add(file.sha256)
                self._unwritten[file.sha256] = b""

    async def load(self, value: T) -> T:
        """Give the value with the bytes of its files, or raise `StoreError`."""
        references = [file for file in files_in(value) if not (file.data or file.url)]
        for reference in references:
            if reference not in self._loaded:
                self._loaded[reference] = filled(reference, await self._read(reference))
                self._held.add(reference.sha256)
        return map_files(value, lambda file: self._loaded.get(file, file)) if references else value

    def unload(self, value: T) -> T:
        """Undo `load`. A file that did not come from the log stays as it is."""
        references = {file: reference for reference, file in self._loaded.items()}
        return map_files(value, lambda file: references.get(file, file)) if references else value

    async def load_only(self, request: Request) -> Request:
        """Load a turn's request, and free the bytes of all other files, which must be durable."""
        # Requests that share a memo only grow, so a start that had no file is not searched again.
        files = files_in(request.messages[request.memo.get(SessionFiles, 0) :])
        self._loaded = {each: self._loaded[each] for each in files if each in self._loaded}
        if files:
            return await self.load(request)
        request.memo[SessionFiles] = len(request.messages)
        return request

    def _for_log(self, file: File) -> File:
        if not (file.data or file.url or file.sha256 in self._held):
            # Or anyone who knew a hash could read another session's file.
            raise UsageError(f"{file!r} has only a hash, as in a log. Give the file with its bytes.")
        if not file.data or isinstance(file, Image):
            return file
        file = _without_secrets(file)
        if not keeps_files(self._store):
            return file
        reference = _reference_to(file)
        self._loaded[reference] = file
        if reference.sha256 not in self._held:
            self._held.add(reference.sha256)
            self._unwritten[reference.sha256] = file.data
        return reference

    async def _read(self, reference: File) -> bytes:
        if data := await read_file(self._store, self._session, reference.sha256):
            return data
        raise StoreError(f"Session {self._session!r} names {reference!r}, which {self._store} does not have.")


def _reference_to(file: File) -> File:
    if not file.data:
        return file
    return replace(file, data=b"", sha256=sha256(file.data).hexdigest(), size=len(file.data))


def _without_secrets(file: File) -> File:
    """Redact a file's name and, if it is a document of text, its bytes."""
    name, data = redact(file.name)[:255], file.data
    if isinstance(file, Document) and not file.pages:
        data = redact(data.decode(errors="surrogateescape")).encode(errors="surrogateescape")
    return file if (name, data) == (file.name, file.data) else replace(file, name=name, data=data)
