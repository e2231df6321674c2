"""Phrases that many messages share."""

from collections.abc import Iterable


def unknown(kind: str, name: str, known: Iterable[str]) -> str:
    """Say that there is no such thing, and name the nearest or, failing that, the choices."""
    from difflib import get_close_matches

    choices = sorted(known)
    if nearest := get_close_matches(name, choices, n=1):
        return f"Unknown {kind} {name!r}. Did you mean {nearest[0]!r}?"
    if not choices:
        return f"Unknown {kind} {name!r}. There are none."
    return f"Unknown {kind} {name!r}. Choose from: {', '.join(choices)}."


def describe(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}".removesuffix(": ")


def shorten(text: str, length: int) -> str:
    """One line of at most `length` characters."""
    line = " ".join(text.split(maxsplit=length)[:length])
    return line if len(line) <= length else line[: length - 1] + "…"
