"""This module finds the folders that Stoic keeps files in."""

import os
from pathlib import Path


def cache_folder() -> Path:
    """Give the folder for what can be downloaded or made again."""
    from platformdirs import user_cache_path  # Importing Stoic should not load it.

    return Path(os.environ.get("STOIC_CACHE") or user_cache_path("stoic")).expanduser()


def data_folder(given: str | os.PathLike[str] | None = None) -> Path:
    """Return the folder that was given, or else `STOIC_HOME`, or else the user's data folder."""
    if chosen := given or os.environ.get("STOIC_HOME"):
        return Path(chosen).expanduser().resolve()
    from platformdirs import user_data_path

    return user_data_path("stoic", appauthor=False)
