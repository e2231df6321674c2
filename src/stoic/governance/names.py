"""The names in rules: which tools a name covers, and which name a mistyped one was meant to be."""

import inspect
import os
import re
import warnings
from collections.abc import Iterable
from fnmatch import fnmatchcase

from stoic._util.secrets import redact

NAME_GLOB = r"[\w*?\[\]!.-]+"
_PACKAGE = os.path.dirname(os.path.dirname(__file__)) + os.sep


def is_glob(text: str) -> bool:
    return "*" in text or "?" in text or "[" in text


def covers(glob: str, name: str, *, forbids: bool = True) -> bool:
    """Say whether a glob covers a tool. Whatever forbids reads `danger.*` as `danger*` too."""
    return fnmatchcase(name, glob) or (
        forbids and ".*" in glob and fnmatchcase(name, glob.replace(".*", "*"))
    )


def is_near(written: str, name: str) -> bool:
    """Say whether two names differ only in case and punctuation, or by a slip of the fingers."""
    from difflib import SequenceMatcher

    ours, theirs = "".join(_words(written)), "".join(_words(name))
    if sorted(ours) == sorted(theirs):
        return True
    start = next((at for at, letter in enumerate(ours) if theirs[at : at + 1] != letter), len(ours))
    rests = ours[start:], theirs[start:]
    is_one_letter_off = rests[0][1:] in (rests[1], rests[1][1:]) or rests[0] == rests[1][1:]
    if is_one_letter_off and max(len(ours), len(theirs)) > 2:
        return True
    return SequenceMatcher(None, ours, theirs).ratio() >= 0.8


def nearest(written: str, known: Iterable[str]) -> str | None:
    """Give the known name that a name or a glob was probably meant for, if there is one."""
    names = sorted(known)
    if is_glob(written):
        stem = max(re.split(r"\[.*?\]|[*?]", written), key=len)
        return next((name for name in names if _nearly_holds(name, stem)), None)
    if near := next((name for name in names if is_near(written, name)), None):
        return near
    # One of the two is the other with a qualifier, as `mcp__shop__refund` and `refund_order` are `refund`.
    words = set(_words(written))
    return next(
        (name for name in names if words and (words <= set(_words(name)) or _is_qualified(written, name))),
        None,
    )


def warn(message: str) -> None:
    """Warn at the line of the user's program that led here."""
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_code.co_filename.startswith(_PACKAGE):
        frame, level = frame.f_back, level + 1
    warnings.warn(redact(message), stacklevel=level)


def _is_qualified(written: str, name: str) -> bool:
    return written.endswith((f".{name}", f"__{name}"))


def _nearly_holds(name: str, stem: str) -> bool:
    name, stem = "".join(_words(name)), "".join(_words(stem))
    sizes = (len(stem) - 1, len(stem), len(stem) + 1)
    if len(stem) < 4:
        return bool(stem) and (name.startswith(stem) or name.endswith(stem) or is_near(stem, name))
    return stem in name or any(is_near(stem, end) for size in sizes for end in (name[:size], name[-size:]))


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).lower())
