"""Which paths, among those that an isolated program sees, it may not read or may not change.

The mounts and the file tools both go by this, so that neither is a way round the other.
"""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from stoic._util.folders import OwnKind, cache_folder, data_folder, own_paths
from stoic.kernel.errors import UsageError
from stoic.tools.isolation import git
from stoic.tools.isolation.imports import ImportPath, running_code
from stoic.tools.isolation.policy import Confinement
from stoic.tools.isolation.system import find_bubblewrap, program_folders

_BESIDE_A_STORE = re.compile(r"-(wal|shm|journal|writer-[\w-]+)$")


class Guards:
    """Guards are the limits on one folder's isolated programs, as the files stand now."""

    def __init__(self, folder: Path, confinement: Confinement, *, writable: bool = True) -> None:
        self.writable = [folder] * writable + list(confinement.write)
        self.readable = [*program_folders(), *confinement.read] + [folder] * (not writable)
        self._writable, self._visible = _prefixes(self.writable), _prefixes([*self.writable, *self.readable])
        home = real(os.path.expanduser("~"))
        for name, whole in (("home", home), ("temporary", real("/tmp"))):
            if is_within(whole, folder) and folder not in (*confinement.read, *confinement.write):
                raise UsageError(f"{folder} is or holds the {name} folder, so it cannot be isolated.")
        data_folder()  # This makes it one of Stoic's own.
        self.stores = self.own("store")
        self.data = self.own("data")
        for each in set(self.data).intersection([*self.writable, *self.readable]):
            raise UsageError(f"{each} is Stoic's data folder, which must stay hidden. Move the data folder.")
        self.hidden = [*self.data]
        if self.is_visible(home) and home not in (*self.writable, *self.readable):
            self.hidden.append(home)

        self.folders: list[Path] = []
        """These are read-only, and are made if they are missing."""
        configuration = self.own("configuration")
        self.files = [*configuration, *(each / "stoic.toml" for each in self.writable)]
        """These are read-only, and if they are missing they must stay so."""
        for each in self.writable:
            hooks, settings = git.controls(each)
            self.folders += hooks
            self.files += settings
        # Stoic would run what a command had written there.
        running = [*running_code(), Path(find_bubblewrap())]
        self.files += [each for each in (*running, *self.readable) if self._is_below_writable(each)]
        self.folders += filter(self._is_below_writable, [cache_folder()])
        modules = [each for each in configuration if each.suffix == ".py" and self.is_writable(each)]
        # Python would load a module's bytecode in place of its source.
        self.folders += [each.parent / "__pycache__" for each in modules]
        self.import_path = ImportPath(self.is_writable, modules)

    def own(self, kind: OwnKind) -> list[Path]:
        """Give Stoic's own paths of that kind that lie in the folders which the program sees."""
        return [Path(each) for each in own_paths(kind) if f"{each}/".startswith(self._visible)]

    def is_visible(self, path: str | Path) -> bool:
        return f"{path}/".startswith(self._visible)

    def is_writable(self, path: str | Path) -> bool:
        """Tell whether a path lies in a writable folder, whatever guards it there."""
        return f"{path}/".startswith(self._writable)

    def refusal(self, path: Path, *, writing: bool) -> str | None:
        """Say why a real path may not be read, or written, or give None if it may."""
        is_store = Path(_BESIDE_A_STORE.sub("", str(path))) in self.stores
        if is_store or any(self._covers(each, path) for each in self.hidden):
            return f"{path} is hidden by the isolation."
        if not writing:
            return None
        fixed = map(real, (*self.folders, *self.files))
        is_new_repository = any(is_within(path, each) for each in self.missing_repositories())
        if is_new_repository or not self.is_writable(path) or any(self._covers(each, path) for each in fixed):
            return f"{path} is read-only under the isolation."
        if self.import_path.would_shadow(path) and not os.path.lexists(path):
            return f"{path} would replace a module that Stoic imports. Give it another name."
        return None

    def missing_repositories(self) -> list[Path]:
        """Give the places where a command may yet make a repository."""
        return [each / ".git" for each in self.writable if not os.path.lexists(each / ".git")]

    def _covers(self, guard: Path, path: Path) -> bool:
        """A folder that was listed below a guarded one is let through."""
        listed = (each for each in self.writable if each != guard and is_within(each, guard))
        return is_within(path, guard) and not any(is_within(path, each) for each in listed)

    def _is_below_writable(self, path: Path) -> bool:
        return self.is_writable(path) and path not in self.writable


def real(path: str | Path) -> Path:
    return Path(os.path.realpath(path))


def is_within(path: Path, folder: Path) -> bool:
    """Do as `Path.is_relative_to`, in a tenth of its time."""
    return f"{path}/".startswith(f"{str(folder).rstrip('/')}/")


def _prefixes(folders: Iterable[Path]) -> tuple[str, ...]:
    return tuple(f"{str(each).rstrip('/')}/" for each in folders)
