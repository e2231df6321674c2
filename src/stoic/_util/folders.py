"""This module finds the folders that Stoic keeps files in."""

import os
from pathlib import Path


def cache_folder() -> Path:
    """Give the folder for what can be downloaded or made again."""
    from platformdirs import user_cache_path  # Importing Stoic should not load it.

    return Path(os.environ.get("STOIC_CACHE") or user_cache_path("stoic")).expanduser()
