"""Turns guards into bubblewrap's mounts, and notices when one of them no longer holds.

A mount guards a path only while the path exists and is the same file. So each folder above a guarded path is
mounted on itself, which keeps it from being renamed. What cannot be mounted, a link or a missing file, is
watched.
"""

import os
import sqlite3
from collections.abc import Iterable
from contextlib import suppress
from glob import escape
from pathlib import Path
from typing import Literal

from stoic._util.folders import cache_folder
from stoic.tools.isolation import git
from stoic.tools.isolation.guards import Guards, is_within, real
from stoic.tools.isolation.policy import Confinement
from stoic.tools.isolation.system import program_links, settings_mounts

HOME = "/tmp/.home"
_MOST_LINKS = 40

_Access = Literal["write", "read", "hide"]
_Identity = tuple[int, int] | None


class Mounts:
    """These are the files as one isolated program sees them. Close this when the program has ended."""

    def __init__(self, guards: Guards, confinement: Confinement, hidden: Iterable[Path]) -> None:
        self._guards, self._confinement = guards, confinement
        self._access: dict[str, _Access] = dict.fromkeys(map(str, guards.readable), "read")
        self._access |= dict.fromkeys(map(str, guards.writable), "write")
        self._same: dict[Path, _Identity] = {}
        """These must stay the files that they are."""
        self._links: dict[Path, str | None] = {}
        """These must keep their targets. None stands for a path that must stay missing."""
        self._connections: list[sqlite3.Connection] = []
        self._new_repositories = guards.missing_repositories()
        self._shadows = guards.import_path.shadows()
        for folder in (*guards.folders, *guards.data):
            if not os.path.lexists(folder) and guards.is_writable(real(folder)):
                with suppress(OSError):  # Then it is watched.
                    folder.mkdir(mode=0o700, parents=True)
        # What is hidden comes first, so that nothing in it is then mounted to be read.
        for path in filter(os.path.lexists, (*guards.hidden, *hidden)):
            self._guard(path, "hide")
        for store in guards.stores:
            self._hide_store(store)
        for path in (*guards.files, *guards.folders):
            self._guard(path, "read")
        for path in self._same:
            if self._same[path] and self._access_at(path) == "write":
                self._access[str(path)] = "write"

    def options(self) -> list[str]:
        """Give bubblewrap's options, with each folder before what lies in it."""
        size = str(self._confinement.isolation.memory_mb << 20)
        words = [
            *program_links(),
            *settings_mounts(as_one=not self._guards.is_writable(real(cache_folder()))),
        ]
        # Root could otherwise write the kernel's settings, even without capabilities.
        words += ["--proc", "/proc", "--remount-ro", "/proc", "--dev", "/dev"]
        words += ["--size", size, "--tmpfs", "/tmp", "--dir", HOME]
        shown = [name for name, access in self._access.items() if access != "hide"]
        shown += [str(name) for name, _ in self._confinement.links]
        last = []
        for name, access in sorted(self._access.items()):
            if access == self._access_at(os.path.dirname(name)) != "write":
                continue
            if access != "hide":
                words += ["--bind" if access == "write" else "--ro-bind", name, name]
            elif os.path.isdir(name):
                # If git can enter it, it finds the files gone, and commits their deletion.
                is_on_the_way = any(each.startswith(f"{name}/") for each in shown)
                words += ["--perms", "0111" if is_on_the_way else "0000", "--tmpfs", name]
                last += ["--remount-ro", name]
            else:  # A device cannot be opened on such a mount.
                words += ["--ro-bind", "/dev/null", name]
        return [*words, *self._link_options(), *last, "--remount-ro", "/"]

    def ignored_by_git(self, folder: Path) -> bytes:
        """List what is hidden in the folder as git's ignore files do, since `git add` would fail on it."""
        hidden = [Path(each) for each, access in self._access.items() if access == "hide"]
        names = (each.relative_to(folder).as_posix() for each in hidden if is_within(each, folder))
        lines = ["/" + "".join(f"\\{each}" if each in "\\*?[ " else each for each in name) for name in names]
        lines += [f"{escape(each.name)}-writer-*" for each in self._guards.stores]
        return os.fsencode("\n".join(lines))

    def misplaced(self, root: str) -> str | None:
        """Check the mounts from within, since another command may have swapped a path as they were made."""
        for path, identity in self._same.items():
            if self._access.get(str(path), "hide") != "hide" and _identity(f"{root}{path}") != identity:
                return f"{path} changed as it started"
        return None

    def breach(self) -> str | None:
        """Say which guard no longer holds, if any."""
        for path, target in self._links.items():
            if _target(path) != target:
                return f"{path} is read-only, and was made or changed"
        for path, identity in self._same.items():
            if _identity(path) != identity:
                return f"{path} was replaced from outside, and so was no longer guarded"
        for path in set(self._guards.own("store")).difference(self._guards.stores):
            return f"a store was opened at {path}, where it could be read"
        for path in self._guards.import_path.shadows() - self._shadows:
            return f"{path} would replace a module that Stoic imports"
        return None

    def restore(self) -> list[str]:
        """Undo what the program did to watched paths, once it has ended. Nothing is deleted."""
        notes = []
        changed = {path: target for path, target in self._links.items() if _target(path) != target}
        changed |= dict.fromkeys(self._guards.import_path.shadows() - self._shadows)
        for repository in self._new_repositories:
            try:
                changed |= dict.fromkeys(git.unusual(repository))
            except OSError:
                changed[repository] = None
        for path, target in changed.items():
            aside = path.with_name(f"{path.name}.refused-{os.urandom(3).hex()}")
            try:
                if _target(path) is not None:
                    path.parent.chmod(path.parent.stat().st_mode | 0o700)  # The program may have locked it.
                    with suppress(FileNotFoundError):
                        path.rename(aside)
                        notes.append(f"{path} may not be written, so it was moved to {aside.name}.")
                if target:
                    path.symlink_to(target)
            except OSError as error:
                notes.append(f"{path} may not be written, and could not be put back: {error.strerror}.")
        return notes

    def close(self) -> None:
        for each in self._connections:
            each.close()

    def _guard(self, path: Path, access: _Access, links_left: int = _MOST_LINKS) -> None:
        """Mount a path, and keep each step of the way to it as it is."""
        here = Path("/")
        for number, name in enumerate(path.parts[1:], 2):
            parent, here = here, here.parent if name == ".." else here / name
            can_change = name != ".." and self._guards.is_writable(parent)
            if (target := _target(here)) != "":
                if can_change:
                    self._links[here] = target
                if target and links_left:
                    self._guard(Path(parent, target, *path.parts[number:]), access, links_left - 1)
                return
            if can_change:
                self._same[here] = _identity(here)
        if self._access_at(here) in (("write", "read") if access == "hide" else ("write",)):
            self._same[here] = _identity(here)
            self._access[str(here)] = access

    def _hide_store(self, store: Path) -> None:
        if not os.path.lexists(store) and self._guards.is_writable(store):
            store.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            store.touch()
        # SQLite deletes its log with the last connection, and the next one would not be hidden.
        with suppress(sqlite3.Error):
            db = sqlite3.connect(f"{store.as_uri()}?mode=rw", uri=True, timeout=1, check_same_thread=False)
            self._connections.append(db)
            db.execute("SELECT count(*) FROM sqlite_master").fetchall()
        for path in (store, Path(f"{store}-wal"), Path(f"{store}-shm")):
            if os.path.lexists(path):
                self._guard(path, "hide")
            else:
                self._same[path] = None
        if os.path.lexists(f"{store}-wal"):  # Then SQLite makes no journal, but would play one back.
            self._guard(Path(f"{store}-journal"), "hide")
        for lock in store.parent.glob(f"{escape(store.name)}-writer-*"):
            self._access[str(lock)] = "hide"

    def _access_at(self, path: str | Path) -> _Access | None:
        name = str(path)
        while name and name not in self._access:
            name = name.rpartition("/")[0]
        return self._access.get(name)

    def _link_options(self) -> list[str]:
        made: list[Path] = []
        words = []
        for name, target in sorted(set(self._confinement.links)):
            is_there = self._guards.is_visible(name) or f"/{name.parts[1]}" in (*program_links(), "/etc")
            if not is_there and not any(is_within(name, each) for each in made):
                made.append(name)
                words += ["--symlink", str(target), str(name)]
        return words


def _identity(path: str | Path) -> _Identity:
    try:
        found = os.lstat(path)
    except OSError:
        return None
    return found.st_dev, found.st_ino


def _target(path: Path) -> str | None:
    """Give a link's target, "" for anything else that is or may be there, and None for nothing."""
    try:
        return os.readlink(path)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError:
        return ""
