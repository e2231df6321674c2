"""The files through which a repository makes git run a program, which would run outside the isolation."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

_LARGEST_CONFIGURATION = 2**20
_SETTING_FILES = ("config", "config.worktree", "commondir")
# What `git init`, `git clone` and `git config user.name` write.
_PLAIN_LINE = (
    r'(?i)\[(core|user|extensions|(remote|branch) "[\w./-]+")\]|'
    r"(repositoryformatversion|filemode|bare|logallrefupdates|ignorecase|symlinks|objectformat|refstorage"
    r"|name|email|url|fetch|remote|merge) = [^\\]*|"
)


def controls(folder: Path) -> tuple[list[Path], list[Path]]:
    """Give the folders of hooks, and the files of settings, of the repository there. They need not exist."""
    git = folder if folder.name.endswith(".git") and os.path.isfile(folder / "config") else folder / ".git"
    if not os.path.lexists(git):
        return [], []
    # With a HEAD of its own, a folder whose .git is damaged passes for a bare repository.
    files = [] if git == folder else [folder / "HEAD"]
    hooks: list[Path] = []
    if not os.path.isdir(git):
        files.append(git)
        git = folder / _text(git).removeprefix("gitdir:").strip()
        if git == folder or not os.path.isdir(git):
            return hooks, files
    for each in _repositories(git):
        files += [each / name for name in _SETTING_FILES]
        if not os.path.lexists(each / "commondir"):
            hooks.append(each / "hooks")
    settings = _text(git / "config")
    hooks += [folder / path for path in _values("hookspath", settings)]
    files += [git / path for path in _values("path", settings)]
    return [each for each in hooks if each != folder], files


def unusual(git: Path) -> Iterator[Path]:
    """Find what a repository that a command has just made holds beyond what git itself puts there."""
    if git.is_symlink() or not git.is_dir():
        yield git
        return
    config, hooks = git / "config", git / "hooks"
    yield from (git / name for name in _SETTING_FILES[1:])
    lines = _text(config).split("\n")
    is_plain = len(lines) > 1 and all(re.fullmatch(_PLAIN_LINE, line.strip()) for line in lines)
    if config.is_symlink() or not is_plain:
        yield config
    if hooks.is_symlink() or (hooks.is_dir() and any(each.suffix != ".sample" for each in hooks.iterdir())):
        yield hooks


def _repositories(git: Path) -> Iterator[Path]:
    """Give a repository's folder, and those of its submodules and other working trees."""
    yield git
    for top in (git / "modules", git / "worktrees"):
        for folder, below, names in os.walk(top) if not os.path.islink(top) else ():
            # These files are guarded, so a command cannot take the mark away.
            if "config" in names or "commondir" in names:
                below[:] = set(below) - {"objects", "refs", "logs", "lfs"}
                yield Path(folder)


def _values(key: str, settings: str) -> list[str]:
    found = re.findall(rf'(?im)^\s*{key}\s*=\s*"?([^"#;\n\0]+)', settings)
    return [os.path.expanduser(each.strip()) for each in found]


def _text(file: Path) -> str:
    try:
        is_fit = file.is_file() and file.stat().st_size <= _LARGEST_CONFIGURATION
        return os.fsdecode(file.read_bytes()) if is_fit else ""
    except OSError:
        return ""
