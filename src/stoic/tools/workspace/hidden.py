"""Finds what a workspace's `hide=` covers.

A pattern is a line of a .gitignore. It fits in any case and any Unicode form, since many file systems take
those for one name. A file that it covers is hidden under its other names too.
"""

import os
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from stoic.kernel.errors import UsageError
from stoic.tools.workspace.patterns import Patterns, pattern_of


class Hidden:
    """These are the patterns of one workspace. It is false if there are none."""

    def __init__(self, root: Path, patterns: str | Iterable[str | os.PathLike[str]]) -> None:
        is_list = isinstance(patterns, Iterable) and not isinstance(patterns, str)
        self._root = root
        self._patterns = Patterns(_line(root, each) for each in (patterns if is_list else [patterns]))

    def __bool__(self) -> bool:
        return bool(self._patterns)

    def existing(self) -> list[Path]:
        """Give the real path of everything that is hidden now, without what is inside a hidden folder."""
        found = set(filter(os.path.exists, self._find()))
        return sorted(each for each in found if found.isdisjoint(each.parents))

    def as_of_now(self) -> Callable[[Path], bool]:
        """Give a test of whether a path is hidden, or would be if it were made. It judges the last name."""
        if not self:
            return lambda path: False
        found = {_folded(str(each)) for each in self._find()}

        def is_hidden(path: Path) -> bool:
            if _folded(str(path)) in found:
                return True
            if self._root not in path.parents:
                return False
            # What is not there yet may become a folder.
            is_folder = os.path.isdir(path) or not os.path.exists(path)
            relative = path.relative_to(self._root).as_posix()
            return any(self._fits(relative, is_folder=each) for each in {is_folder, os.path.isdir(path)})

        return is_hidden

    def _find(self) -> set[Path]:
        named = {Path(os.path.realpath(each)) for each in self._named()}
        found = {each for each in named if not self._root.is_relative_to(each)}
        if shared := {identity for each in found for identity, _ in _hard_links(each)}:
            found |= {path for identity, path in _hard_links(self._root) if identity in shared}
        return found

    def _named(self) -> Iterator[str]:
        waiting = [""]
        while waiting:
            above = waiting.pop()
            folder = os.path.join(self._root, above)
            try:
                entries = list(os.scandir(folder))
            except FileNotFoundError:
                continue
            except OSError:  # Nobody can tell what it holds, and a command might open it up.
                if not above:
                    raise
                yield folder
                continue
            for entry in entries:
                is_link = entry.is_symlink()
                is_folder = os.path.isdir(entry) if is_link else entry.is_dir()
                if self._fits(above + entry.name, is_folder=is_folder):
                    yield entry.path
                elif is_folder and not is_link:
                    waiting.append(f"{above}{entry.name}/")

    def _fits(self, relative: str, *, is_folder: bool) -> bool:
        return bool(self._patterns.excludes(_folded(relative), is_folder=is_folder))


def _hard_links(start: Path) -> Iterator[tuple[tuple[int, int], Path]]:
    """Give each file at or below the path that has another name, with what tells it from other files."""
    below = (os.path.join(folder, name) for folder, _, names in os.walk(start) for name in names)
    for file in below if os.path.isdir(start) else [str(start)]:
        with suppress(OSError):
            if (status := os.lstat(file)).st_nlink > 1:
                yield (status.st_dev, status.st_ino), Path(file)


def _folded(text: str) -> str:
    return unicodedata.normalize("NFC", text.casefold())


def _line(root: Path, given: object) -> str:
    """Give a pattern as a line of a .gitignore, or refuse one that would silently hide nothing."""
    if not isinstance(given, str | os.PathLike) or re.search(r"[\0\ud800-\udc7f]", str(given)):
        raise UsageError(f'hide= takes names and globs, such as ".env" or "*.pem", not {given!r:.80}.')
    text = str(os.fspath(given)).strip()
    negation, text = ("!", text[1:]) if text.startswith("!") else ("", text)
    text = os.path.expanduser(text) if text.startswith("~/") else text
    for above in Path(text).parents if os.path.isabs(text) else ():
        if Path(os.path.realpath(above)) == root != Path("/"):
            text = "/" + Path(text).relative_to(above).as_posix() + "/" * text.endswith("/")
            break
    text = re.sub(r"/(\.?/)+", "/", re.sub(r"^\./", "/", text))
    first = "/".join(text.split("/")[:2])
    is_elsewhere = text.rstrip("/").count("/") > 1 and os.path.isabs(text) and os.path.exists(first)
    if ".." in text.split("/") or (is_elsewhere and not os.path.lexists(f"{root}{first}")):
        raise UsageError(f"hide= covers only what is inside {root}, and {given!r} is not.")
    line = negation + "\\" * text.startswith("#") + _folded(text)
    if text == "." or not pattern_of(line) or re.search(r"\n|\\[^][*?!# \\]|\{.*,.*\}|, ", text):
        raise UsageError(
            f"hide= cannot use {given!r}. Write each pattern by itself, as a line of a .gitignore, "
            "with / between folders."
        )
    return line
