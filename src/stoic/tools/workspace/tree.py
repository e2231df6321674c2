"""The one way by which a workspace's tools reach its files.

A path is resolved and checked first. It is then opened one folder at a time, following no link, since a
command that runs meanwhile could otherwise put a link in the place of what was checked.
"""

import errno
import os
import stat
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Protocol

from stoic.tools.tool import ToolError
from stoic.tools.workspace.hidden import Hidden
from stoic.tools.workspace.patterns import Patterns

_LARGEST_FILE_MB = 20
_NOT_WALKED = {".git", ".venv", "node_modules", "__pycache__"}
_IS_POSIX = os.name == "posix"
_AS_IT_IS = os.O_NOFOLLOW | os.O_NONBLOCK if _IS_POSIX else getattr(os, "O_BINARY", 0)

_Ignores = list[tuple[Path, Patterns]]
"""These are the files of patterns that apply in a folder, the nearest first, each with its own folder."""


class Refusal(Protocol):
    def __call__(self, path: Path, /, *, writing: bool) -> str | None:
        """Say why a real path may not be read or written, if it may not."""


class Tree:
    """This is a workspace's folder as one call sees it."""

    def __init__(
        self, root: Path, hidden: Hidden, *, gitignore: bool = True, refusal: Refusal | None = None
    ) -> None:
        self.root, self._obeys_gitignore, self._refusal = root, gitignore, refusal
        self._is_hidden = hidden.as_of_now()

    @contextmanager
    def file(self, path: str, *, writing: bool = False) -> Iterator[Path]:
        """Give the real path for one that a model wrote, and word the system's errors about it."""
        if "\0" in path:
            raise ToolError("A path cannot hold a NUL character.")
        written = self.root / os.path.expanduser(path)
        file = Path(os.path.realpath(written))
        on_the_way = (Path(os.path.realpath(each.parent), each.name) for each in (written, *written.parents))
        # First, since the other errors would tell what is there.
        if any(self._is_in_hiding(each) for each in (*on_the_way, file)):
            raise ToolError(f"{path} is hidden from you.")
        # With a loop of links in it, a path is not resolved to its end.
        if not file.is_relative_to(self.root) or os.path.realpath(file) != str(file):
            raise ToolError(f"{path} is outside the workspace.")
        if self._refusal and (reason := self._refusal(file, writing=writing)):
            raise ToolError(reason)
        try:
            yield file
        except OSError as error:
            raise ToolError(f"{path}: {error.strerror}.") from None

    def name_of(self, file: Path) -> str:
        return file.relative_to(self.root).as_posix()

    def read(self, file: Path, megabytes: int = _LARGEST_FILE_MB) -> bytes:
        """Read the file at a real path."""
        with self._entry(file) as (folder, name):
            status = os.stat(name, dir_fd=folder)
            if not stat.S_ISREG(status.st_mode):
                raise ToolError(f"{file.name} is a folder, or otherwise no plain file.")
            if status.st_size > megabytes << 20:
                raise ToolError(f"{file.name} is larger than the limit of {megabytes} MB.")
            with open(os.open(name, os.O_RDONLY | _AS_IT_IS, dir_fd=folder), "rb") as opened:
                return opened.read(megabytes << 20) or b""

    def replace(self, file: Path, data: bytes) -> None:
        """Replace a file in one step, so that a crash or a full disk leaves the old one whole."""
        if file.is_dir():
            raise ToolError(f"{file.name} is a folder.")
        with self._entry(file, makes_folders=True) as (folder, name):
            draft = os.path.join(os.path.dirname(name), f".stoic-{os.urandom(6).hex()}")
            mode = None
            with suppress(FileNotFoundError):
                mode = stat.S_IMODE(os.lstat(name, dir_fd=folder).st_mode)
                if not os.access(name, os.W_OK, dir_fd=folder):
                    raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
            flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL | _AS_IT_IS
            try:
                with open(
                    os.open(draft, flags, 0o666 if mode is None else 0o600, dir_fd=folder), "wb"
                ) as new:
                    new.write(data)
                    new.flush()
                    if mode is not None:
                        os.chmod(new.fileno() if _IS_POSIX else draft, mode)
                os.replace(draft, name, src_dir_fd=folder, dst_dir_fd=folder)
            finally:
                with suppress(FileNotFoundError):
                    os.unlink(draft, dir_fd=folder)

    def walk(self, start: Path) -> Iterator[tuple[Path, Path]]:
        """Give each file at or below a real path, by its name and its real path.

        What is ignored is left out, unless it is the start itself.
        """
        start.stat()
        if not start.is_dir():
            yield start, start
            return
        ignores = self._ignores_in(self.root, self.root / ".git/info/exclude")
        for above in (each for each in reversed(start.parents) if each.is_relative_to(self.root)):
            ignores = self._ignores_in(above, above / ".gitignore") + ignores
        waiting = [(start, ignores)]
        while waiting:
            folder, ignores = waiting.pop()
            files, folders = self.entries(folder)
            if ".gitignore" in files:
                ignores = self._ignores_in(folder, folder / ".gitignore") + ignores
            for file in (folder / name for name in files):
                if not _is_ignored(file, ignores, is_folder=False) and (real := self.readable(file)):
                    yield file, real
            for below in (folder / name for name in reversed(folders) if name not in _NOT_WALKED):
                if not _is_ignored(below, ignores, is_folder=True) and self.readable(below):
                    waiting.append((below, ignores))

    def entries(self, folder: Path) -> tuple[list[str], list[str]]:
        """Name the files and the folders in a real folder, hidden ones too. A link to a folder is neither."""
        with suppress(OSError), self._entry(folder / "_") as (opened, _):
            entries = sorted(
                os.scandir(folder) if opened is None else os.scandir(opened), key=lambda e: e.name
            )
            folders = [each.name for each in entries if each.is_dir(follow_symlinks=False)]
            return [each.name for each in entries if not os.path.isdir(folder / each.name)], folders
        return [], []

    def readable(self, entry: Path) -> Path | None:
        """Give the real path of an entry of a folder that may be read, if the entry may be too."""
        if entry.is_symlink():
            with suppress(ToolError), self.file(str(entry)) as real:
                return real
            return None
        is_refused = self._is_hidden(entry) or (self._refusal and self._refusal(entry, writing=False))
        return None if is_refused else entry

    def _is_in_hiding(self, path: Path) -> bool:
        return any(self._is_hidden(each) for each in (path, *path.parents))

    def _ignores_in(self, folder: Path, file: Path) -> _Ignores:
        """Read a file of patterns. Like git, pass over one that is a link or cannot be read."""
        if not (self._obeys_gitignore and os.path.isfile(file)):
            return []
        try:
            text = self.read(file, megabytes=1).decode("utf-8-sig", "surrogateescape")
        except OSError:
            return []
        except ToolError as error:
            raise ToolError(f"In {self.name_of(file.parent)}/, {error}") from None
        if "\0" in text:
            raise ToolError(
                f"{self.name_of(file)} is not UTF-8 text, so git does not obey it. Save it as UTF-8."
            )
        return [(folder, Patterns(text.replace("\r\n", "\n").split("\n")))]

    @contextmanager
    def _entry(self, file: Path, *, makes_folders: bool = False) -> Iterator[tuple[int | None, str]]:
        """Give a real path as a `dir_fd` and a name in it."""
        if not _IS_POSIX:
            if makes_folders:
                file.parent.mkdir(parents=True, exist_ok=True)
            yield None, str(file)
            return
        *folders, name = file.relative_to(self.root).parts or (".",)
        with ExitStack() as stack:
            folder = None
            for part in (str(self.root), *folders):
                if makes_folders and folder is not None:
                    with suppress(FileExistsError):
                        os.mkdir(part, dir_fd=folder)
                folder = os.open(part, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW, dir_fd=folder)
                stack.close()
                stack.callback(os.close, folder)
            yield folder, name


def _is_ignored(path: Path, ignores: _Ignores, *, is_folder: bool) -> bool:
    for folder, patterns in ignores:
        relative = "/".join(path.parts[len(folder.parts) :])
        if (verdict := patterns.excludes(relative, is_folder=is_folder)) is not None:
            return verdict
    return False
