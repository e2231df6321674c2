"""The tools that read, write, list and search the files of a workspace.

The model reads the docstrings of `Files`, and the keys of stored jobs hash them.
"""

import threading
from codecs import BOM_UTF8
from collections.abc import Callable, Iterator
from fnmatch import fnmatchcase
from itertools import islice
from pathlib import Path

from stoic.kernel.documents import as_read
from stoic.kernel.errors import UsageError
from stoic.kernel.messages import File
from stoic.tools.tool import ToolError
from stoic.tools.workspace.regex import Text, matching_lines
from stoic.tools.workspace.tree import Tree

_PAGE_CHARACTERS = 30_000
_LONGEST_LINE = 2000
_MOST_FILES = 1000
_MOST_HITS = 200

# One for all workspaces, since two of them can hold the same file.
_writing = threading.Lock()


class Files:
    """These are the file tools, which cannot leave their folder."""

    def __init__(self, tree: Callable[[], Tree]) -> None:
        self._tree = tree

    def read_file(self, path: str, start: int = 1, lines: int = 500) -> str | File:
        """Read text, a PDF, a picture or audio. Text is paged, with each line after its number and a tab.

        Args:
            start: The first line to read.
            lines: How many to read.
        """
        if start < 1 or lines < 1:
            raise ToolError("start and lines must be 1 or more.")
        page, size = [], 0
        with (tree := self._tree()).file(path) as file:
            shown = _shown(tree.read(file), file, from_start=start == 1)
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
        with (tree := self._tree()).file(path, writing=True) as file, _writing:
            tree.replace(file, content.encode())
        return f"Wrote {path}."

    def edit_file(self, path: str, old: str, new: str, replace_all: bool = False) -> str:
        """Replace text in a file.

        Args:
            old: The exact text to replace, without line numbers. It must be unique, unless replace_all.
        """
        with (tree := self._tree()).file(path, writing=True) as file, _writing:
            text = _text(data := tree.read(file), file)
            if "\r\n" in text and (old not in text or "\n" not in text.replace("\r\n", "")):
                old, new = (each.replace("\r\n", "\n").replace("\n", "\r\n") for each in (old, new))
            count = text.count(old) if old else 0
            if count == 0:
                raise ToolError(f"That text is not in {path}. Read the file, and copy it exactly.")
            if count > 1 and not replace_all:
                raise ToolError(f"That text is in {path} {count} times. Give more of it, or set replace_all.")
            mark = BOM_UTF8 if data.startswith(BOM_UTF8) else b""
            tree.replace(file, mark + text.replace(old, new).encode())
        return f"Replaced {count} in {path}."

    def list_files(self, path: str = ".", pattern: str = "*") -> str:
        """List the files in a folder and all the folders below it.

        Args:
            pattern: A glob for their names, such as *.py.
        """
        with (tree := self._tree()).file(path) as start:
            return _listing(
                (name for name, _ in _files(tree, start, pattern)), _MOST_FILES, "No file matches."
            )

    def search_files(self, text: str, path: str = ".", pattern: str = "*", regex: bool = False) -> str:
        """Find the lines that contain a text, in any case, in a file or below a folder.

        Args:
            pattern: A glob for the files' names, such as *.py.
            regex: Read the text as a Python regular expression.
        """
        with (tree := self._tree()).file(path) as start:
            texts = _texts(tree, start, pattern)
            hits = (
                matching_lines(text, texts, _MOST_HITS + 1) if regex else _lines_with(text.casefold(), texts)
            )
            shown = (f"{name}:{number}: {_cut(line.strip(), _LONGEST_LINE)}" for name, number, line in hits)
            return _listing(shown, _MOST_HITS, "No line matches.")


def _files(tree: Tree, start: Path, pattern: str) -> Iterator[tuple[str, Path]]:
    """Give the name and the real path of each file that fits the glob. The start itself always fits."""
    globs = {pattern, pattern.replace("**/", "")}
    for file, real in tree.walk(start):
        shown = tree.name_of(file)
        if file == start or any(fnmatchcase(name, glob) for name in (file.name, shown) for glob in globs):
            yield shown, real


def _texts(tree: Tree, start: Path, pattern: str) -> Iterator[Text]:
    for name, file in _files(tree, start, pattern):
        try:
            yield name, _lines(_text(tree.read(file), file))
        except (ToolError, OSError):  # It is not text, or not readable.
            if file == start:
                raise


def _lines_with(wanted: str, texts: Iterator[Text]) -> Iterator[tuple[str, int, str]]:
    for name, lines in texts:
        yield from ((name, number, line) for number, line in enumerate(lines, 1) if wanted in line.casefold())


def _shown(data: bytes, file: Path, *, from_start: bool) -> str | File:
    try:
        shown = as_read(data, file.name, from_start=from_start)
    except UsageError as error:
        raise ToolError(f"{file.name}: {error}") from None
    if shown is None:
        raise ToolError(f"{file.name} is not UTF-8 text.")
    return shown


def _text(data: bytes, file: Path) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise ToolError(f"{file.name} is not UTF-8 text.") from None


def _lines(text: str) -> list[str]:
    return text.replace("\r\n", "\n").removesuffix("\n").split("\n") if text else []


def _cut(line: str, length: int) -> str:
    return line if len(line) <= length else f"{line[:length]}… ({len(line) - length:,} more characters)"


def _listing(lines: Iterator[str], most: int, if_empty: str) -> str:
    shown = list(islice(lines, most))
    more = [f"(Only the first {most} are shown. Narrow the search.)"] if next(lines, None) else []
    return "\n".join(shown + more) or if_empty
