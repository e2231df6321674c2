"""Where Stoic keeps what it can download or make again."""

import os
from pathlib import Path


def cache_folder() -> Path:
    from platformdirs import user_cache_path  # Here, so that importing Stoic does not load it.

    return Path(os.environ.get("STOIC_CACHE") or user_cache_path("stoic")).expanduser()
