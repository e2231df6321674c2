"""Finds what a workspace's `hide=` covers.

A pattern is a line of a .gitignore. It fits in any case and any Unicode form, since many file systems take
those for one name. A file that it covers is hidden under its other names too.
"""

import os
import re
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from pathspec import GitIgnoreSpec

from stoic.kernel.errors import UsageError


class Hidden:
    """These are the patterns of one workspace. It is false if there are none."""

    def __init__(self, root: Path, patterns: str | Iterable[str | os.PathLike[str]]) -> None:
        given = [patterns] if isinstance(patterns, str | os.PathLike) else patterns
        self._root = root
        self._spec = GitIgnoreSpec.from_lines(_line(root, each) for each in given)

    def __bool__(self) -> bool:
        return bool(self._spec.patterns)

    def has_name(self, path: Path) -> bool:
        """Say whether a pattern fits the path or a folder above it, whether or not it exists."""
        if not (self and path.is_relative_to(self._root)):
            return False
        parts = path.relative_to(self._root).parts
        above = ("/".join(parts[:end]) for end in range(1, len(parts)))
        return any(self._fits(each, is_folder=True) for each in above) or (
            bool(parts) and self._fits("/".join(parts), is_folder=os.path.isdir(path))
        )

    def find(self) -> list[Path]:
        """Give the real path of everything that is hidden now, without what is inside a hidden folder."""
        if not self:
            return []
        named = {Path(os.path.realpath(each)) for each in self._named()}
        found = {each for each in named if os.path.exists(each) and not self._root.is_relative_to(each)}
        if shared := {identity for each in found for identity, _ in _hard_links(each)}:
            found |= {path for identity, path in _hard_links(self._root) if identity in shared}
        return sorted(each for each in found if found.isdisjoint(each.parents))

    def _named(self) -> Iterator[str]:
        waiting = [""]
        while waiting:
            above = waiting.pop()
            folder = os.path.join(self._root, above)
            try:
                entries = list(os.scandir(folder))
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
        return self._spec.match_file(_folded(relative) + "/" * is_folder)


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
    if not isinstance(given, str | os.PathLike):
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
    if text in ("", "/", ".") or re.search(r"[\n\0]|\\($|[^][*?!# \\])|\{.*,.*\}|\[[^]]*$", text):
        raise UsageError(
            f"hide= cannot use {given!r}. Write each pattern by itself, as a line of a .gitignore, "
            "with / between folders."
        )
    return negation + "\\" * text.startswith("#") + _folded(text)
