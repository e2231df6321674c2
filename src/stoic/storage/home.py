"""Where Stoic keeps its data."""

import os
from pathlib import Path


def data_folder(given: str | os.PathLike[str] | None = None) -> Path:
    if chosen := given or os.environ.get("STOIC_HOME"):
        return Path(chosen).expanduser().resolve()
    from platformdirs import user_data_path

    return user_data_path("stoic", appauthor=False)
