"""The tools that read, write, list and search the files of a workspace.

The model reads the docstrings of `Files`, and the keys of stored jobs hash them.
"""

import os
import shutil
import threading
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import contextmanager
from fnmatch import fnmatchcase
from itertools import islice
from pathlib import Path

from stoic.kernel.documents import as_read
from stoic.kernel.errors import UsageError
from stoic.kernel.messages import File
from stoic.tools.tool import ToolError

_PAGE_CHARACTERS = 30_000
_LONGEST_LINE = 2000
_LARGEST_FILE = 20 * 2**20
_MOST_FILES = 1000
_MOST_HITS = 200
_NOT_WALKED = {".git", ".venv", "node_modules", "__pycache__"}

# One for all workspaces, since two of them can hold the same file.
_writing = threading.Lock()


class Files:
    """These are the file tools, which cannot leave their folder."""

    def __init__(self, root: Path) -> None:
        self._root = root

    def read_file(self, path: str, start: int = 1, lines: int = 500) -> str | File:
        """Read text, a PDF, a picture or audio. Text is paged, with each line after its number and a tab.

        Args:
            start: The first line to read.
            lines: How many to read.
        """
        if start < 1 or lines < 1:
            raise ToolError("start and lines must be 1 or more.")
        page, size = [], 0
        with self._file(path) as file:
            shown = _shown(file, from_start=start == 1)
        if isinstance(shown, File):
            return shown
        every = _lines(shown)
        for number, line in islice(enumerate(every, 1), start - 1, start - 1 + lines):
            page.append(f"{number}\t{_cut(line, _PAGE_CHARACTERS)}")
            if (size := size + len(page[-1])) > _PAGE_CHARACTERS:
                break
        if (following := start + len(page)) <= len(every):
            page.append(f"(It has {len(every)} lines. Go on with start={following}.)")
        return "\n".join(page) or f"(It has {len(every)} lines.)"

    def write_file(self, path: str, content: str) -> str:
        """Create a file, or replace all that it holds."""
        with self._file(path) as file, _writing:
            file.parent.mkdir(parents=True, exist_ok=True)
            _replace(file, content.encode())
        return f"Wrote {path}."

    def edit_file(self, path: str, old: str, new: str, replace_all: bool = False) -> str:
        """Replace text in a file.

        Args:
            old: The exact text to replace, without line numbers. It must be unique, unless replace_all.
        """
        with self._file(path) as file, _writing:
            text = _text(file)
            if "\r\n" in text and (old not in text or "\n" not in text.replace("\r\n", "")):
                old, new = (each.replace("\r\n", "\n").replace("\n", "\r\n") for each in (old, new))
            count = text.count(old) if old else 0
            if count == 0:
                raise ToolError(f"That text is not in {path}. Read the file, and copy it exactly.")
            if count > 1 and not replace_all:
                raise ToolError(f"That text is in {path} {count} times. Give more of it, or set replace_all.")
            mark = BOM_UTF8 if file.read_bytes().startswith(BOM_UTF8) else b""
            _replace(file, mark + text.replace(old, new).encode())
        return f"Replaced {count} in {path}."

    def list_files(self, path: str = ".", pattern: str = "*") -> str:
        """List the files in a folder and all the folders below it.

        Args:
            pattern: A glob for their names, such as *.py.
        """
        with self._file(path) as folder:
            return _listing(map(self._shown, self._walk(folder, pattern)), _MOST_FILES, "No file matches.")

    def search_files(self, text: str, path: str = ".", pattern: str = "*") -> str:
        """Find the lines that contain a text, in any case, in a file or below a folder.

        Args:
            pattern: A glob for the files' names, such as *.py.
        """
        with self._file(path) as folder:
            return _listing(self._hits(text.casefold(), folder, pattern), _MOST_HITS, "No line matches.")

    def _hits(self, wanted: str, start: Path, pattern: str) -> Iterator[str]:
        for file in self._walk(start, pattern):
            try:
                lines = _lines(_text(file))
            except (ToolError, OSError):  # It is not text, or not readable.
                if file == start:
                    raise
                continue
            for number, line in enumerate(lines, 1):
                if wanted in line.casefold():
                    yield f"{self._shown(file)}:{number}: {_cut(line.strip(), _LONGEST_LINE)}"

    def _walk(self, start: Path, pattern: str) -> Iterator[Path]:
        start.stat()
        if not start.is_dir():
            yield start
        globs = {pattern, pattern.replace("**/", "")}
        for folder, folders, names in os.walk(start):
            folders[:] = sorted(set(folders) - _NOT_WALKED)
            for file in (Path(folder, name) for name in sorted(names)):
                fits = any(
                    fnmatchcase(name, glob) for name in (file.name, self._shown(file)) for glob in globs
                )
                if fits and Path(os.path.realpath(file)).is_relative_to(self._root):
                    yield file

    def _shown(self, file: Path) -> str:
        return file.relative_to(self._root).as_posix()

    @contextmanager
    def _file(self, path: str) -> Iterator[Path]:
        file = Path(os.path.realpath(self._root / os.path.expanduser(path)))
        # With a loop of links in it, a path is not resolved to its end.
        if not file.is_relative_to(self._root) or os.path.realpath(file) != str(file):
            raise ToolError(f"{path} is outside the workspace.")
        try:
            yield file
        except OSError as error:
            raise ToolError(f"{path}: {error.strerror}.") from None


def _shown(file: Path, *, from_start: bool) -> str | File:
    try:
        shown = as_read(_bytes(file), file.name, from_start=from_start)
    except UsageError as error:
        raise ToolError(f"{file.name}: {error}") from None
    if shown is None:
        raise ToolError(f"{file.name} is not UTF-8 text.")
    return shown


def _bytes(file: Path) -> bytes:
    size = file.stat().st_size
    if not file.is_file():
        raise ToolError(f"{file.name} is a folder, or otherwise no plain file.")
    if size > _LARGEST_FILE:
        raise ToolError(f"{file.name} is larger than the limit of {_LARGEST_FILE >> 20} MB.")
    return file.read_bytes()


def _text(file: Path) -> str:
    try:
        return _bytes(file).decode("utf-8-sig")
    except UnicodeDecodeError:
        raise ToolError(f"{file.name} is not UTF-8 text.") from None


def _lines(text: str) -> list[str]:
    return text.replace("\r\n", "\n").removesuffix("\n").split("\n") if text else []


def _replace(file: Path, data: bytes) -> None:
    """Replace a file in one step, so that a crash or a full disk leaves the old one whole."""
    if file.is_dir():
        raise ToolError(f"{file.name} is a folder.")
    draft = file.with_name(f".stoic-{os.urandom(6).hex()}")
    try:
        if file.exists():  # First, so that a private file stays private and a read-only one refuses.
            draft.touch(0o600)
            shutil.copymode(file, draft)
        draft.write_bytes(data)
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)


def _cut(line: str, length: int) -> str:
    return line if len(line) <= length else f"{line[:length]}… ({len(line) - length:,} more characters)"


def _listing(lines: Iterator[str], most: int, if_empty: str) -> str:
    shown = list(islice(lines, most))
    more = [f"(Only the first {most} are shown. Narrow the search.)"] if next(lines, None) else []
    return "\n".join(shown + more) or if_empty
