"""Phrases that many messages share. Text that they quote comes out with its secrets redacted."""

from collections.abc import Iterable

from stoic._util.secrets import redact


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
    """Give an error's type and message, as in "KeyError: 'name'"."""
    return redact(f"{type(error).__name__}: {error}".removesuffix(": "))


def shorten(text: str, length: int) -> str:
    """Give the text as one line of at most `length` characters."""
    # A secret could not be found any more once it was cut in two.
    line = " ".join(redact(text).split(maxsplit=length)[:length])
    return line if len(line) <= length else line[: length - 1] + "…"
