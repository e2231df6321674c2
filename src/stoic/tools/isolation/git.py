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
# A comment, a section's heading, or a key with its value, which may have quotes and go on over several lines.
_SYNTAX = re.compile(
    r"""[#;].* | \[ (?P<section> (?: "(?:\\.|[^"\\\n])*+"? | [^]"\n] )*+ )
    | (?P<key>[\w-]++)
      (?: [ \t]*+ = (?P<value> (?: "(?:\\[\s\S]|[^"\\\n])*+"? | \\[\s\S] | [^#;\n] )*+ ) )?""",
    re.VERBOSE,
)
_ESCAPES = {'"': "", "\\\n": "", "\\n": "\n", "\\t": "\t", "\\b": "\b"}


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
    for file, key, path in _named_paths(git):
        if key == "hookspath":
            hooks.append(folder / path)
        else:
            files.append(file.parent / path)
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


def _named_paths(git: Path) -> Iterator[tuple[Path, str, str]]:
    """Give the file, the key and the value of each path in a repository's settings, following includes."""
    main = git / _text(git / "commondir").strip()  # A second working tree shares the first one's settings.
    waiting, seen = [main / "config", git / "config.worktree"], set()
    while waiting:
        if (text := _text(file := waiting.pop())) and (real := os.path.realpath(file)) not in seen:
            seen.add(real)
            for section, key, path in _paths_in(text):
                yield file, key, path
                waiting += [file.parent / path] if section.startswith("include") else []


def _paths_in(configuration: str) -> Iterator[tuple[str, str, str]]:
    """Give the section, the key and the value of each `hooksPath` and `path`."""
    section = ""
    for found in _SYNTAX.finditer(configuration.replace("\r\n", "\n") + "\n"):
        section, key = (found["section"] or section).lower(), (found["key"] or "").lower()
        if key in ("hookspath", "path") and (path := _unquoted(found["value"] or "")):
            yield section, key, os.path.expanduser(path)


def _unquoted(written: str) -> str:
    """Read a value as git does, which drops the blanks at its ends unless they are in quotes."""
    value, blanks, is_quoted = "", "", False
    for piece in re.findall(r"(?s)\\?.", written.partition("\0")[0]):
        if piece in " \t\r" and not is_quoted:
            blanks += piece if value else ""
        else:
            is_quoted ^= piece == '"'
            value += blanks + _ESCAPES.get(piece, piece[-1])
            blanks = ""
    return value


def _text(file: Path) -> str:
    try:
        is_fit = file.is_file() and file.stat().st_size <= _LARGEST_CONFIGURATION
        return os.fsdecode(file.read_bytes()) if is_fit else ""
    except OSError:
        return ""
