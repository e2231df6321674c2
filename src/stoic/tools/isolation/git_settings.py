"""What git is given of the user's own settings, so that it commits inside as it would outside.

The rest stays out, since it can hold credentials.
"""

import os
import subprocess
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

_PASSED_ON = ("user.name", "user.email", "init.defaultbranch", "core.autocrlf")
_MOST_LINKS = 40


def git_configuration(folder: Path) -> bytes:
    """Give the global configuration for a program that works in that folder."""
    settings = _settings(os.path.expanduser("~"), folder)
    # Tracking a branch would write to the repository's configuration, which is read-only.
    lines = ["[branch]", "autoSetupMerge = false"]
    for key in filter(settings.get, _PASSED_ON):
        section, name = key.split(".")
        escaped = settings[key].replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n")
        lines += [f"[{section}]", f'{name} = "{escaped}"']
    return os.fsencode("\n".join([*lines, ""]))


def ignored_everywhere(folder: Path, is_writable: Callable[[str], bool]) -> bytes:
    """Give the user's own ignore file, without which `git add -A` would take what it lists."""
    usual = os.path.join(os.environ.get("XDG_CONFIG_HOME") or "~/.config", "git/ignore")
    named = _settings(os.path.expanduser("~"), folder).get("core.excludesfile", usual)
    file = folder / os.path.expanduser(named)
    with suppress(OSError):
        for _ in range(_MOST_LINKS):
            if is_writable(os.path.realpath(file.parent)):  # A command could link it to any file.
                break
            if not file.is_symlink():
                return file.read_bytes() + b"\n"
            file = file.parent / file.readlink()
    return b""


@lru_cache(maxsize=256)
def _settings(home: str, folder: Path) -> dict[str, str]:
    """Ask in the folder, since `includeIf` gives some repositories another address."""
    asked = ["git", "config", "--global", "--includes", "--list", "--null"]
    env = os.environ | {"PATH": "/usr/local/bin:/usr/bin:/bin", "HOME": home}
    try:
        said = subprocess.run(asked, cwd=folder, env=env, capture_output=True, timeout=10).stdout
    except (OSError, subprocess.SubprocessError):
        return {}
    pairs = (each.partition("\n") for each in os.fsdecode(said).split("\0"))
    return {key: value for key, _, value in pairs if key in (*_PASSED_ON, "core.excludesfile")}
