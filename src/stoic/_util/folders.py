"""This module finds the folders that Stoic keeps files in, and remembers them for isolation to guard."""

import os
from pathlib import Path
from typing import Literal

OwnKind = Literal["store", "data", "configuration"]

_own: dict[OwnKind, dict[str, None]] = {"store": {}, "data": {}, "configuration": {}}


def mark_own(kind: OwnKind, path: Path) -> Path:
    """Keep isolated programs from reading a store or a data folder, or from changing configuration."""
    for name in (os.path.abspath(path), os.path.realpath(path)):
        _own[kind][name] = None
    return path


def own_paths(kind: OwnKind) -> list[str]:
    """Give every path of that kind that this process has used."""
    return list(_own[kind])


def cache_folder() -> Path:
    """Give the folder for what can be downloaded or made again."""
    from platformdirs import user_cache_path  # Importing Stoic should not load it.

    return Path(os.environ.get("STOIC_CACHE") or user_cache_path("stoic")).expanduser()


def data_folder(given: str | os.PathLike[str] | None = None) -> Path:
    """Return the folder that was given, or else `STOIC_HOME`, or else the user's data folder."""
    if chosen := given or os.environ.get("STOIC_HOME"):
        return mark_own("data", Path(chosen).expanduser().resolve())
    from platformdirs import user_data_path

    return mark_own("data", user_data_path("stoic", appauthor=False))
