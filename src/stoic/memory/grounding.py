"""Checks a would-be memory against the words that it claims to rest on. Weak models invent facts."""

import re
import unicodedata
from collections.abc import Iterable

_WORD = re.compile(r"\w+")
_FILLER = {"a", "an", "the", "user", "users", "s", "sender"}
_NOT_NAMES = {*_FILLER, "i"}
# What a person has only one of, so that a new one replaces the old.
_ONLY_ONE = re.compile(
    r"(?:my|their|(?:the )?(?:user|sender) s) "
    r"((?:\w+ ){0,2}?(?:name|age|birthday|address|email|number|timezone|time zone|favou?rite \w+)) is \w"
)
_LONGEST_STATEMENT = 120


def words_of(text: str) -> list[str]:
    return _WORD.findall(unicodedata.normalize("NFKC", text).casefold())


def is_quoted(quote: str, sources: Iterable[str]) -> bool:
    """Case, spacing and punctuation aside."""
    wanted = " ".join(words_of(quote))
    # Scripts without spaces have no word boundary to respect.
    wanted = f" {wanted} " if wanted.isascii() else wanted
    return len(wanted.strip()) >= 3 and any(wanted in f" {' '.join(words_of(each))} " for each in sources)


def is_supported(text: str, quote: str, sources: Iterable[str]) -> bool:
    """The quote is real, the text is about it, and every name and number in the text was said."""
    said = list(sources)
    known = {word for each in said for word in words_of(each)} | _NOT_NAMES
    specifics = re.findall(r"(?<=[^.!?:] )[A-Z]\w*|\d+", text)
    stems = {word[:4] for word in words_of(quote) if word not in _FILLER}
    shares_a_word = not text.isascii() or any(word[:4] in stems for word in words_of(text))
    is_known = all(word in known or word in "".join(said) for each in specifics for word in words_of(each))
    return is_quoted(quote, said) and shares_a_word and is_known


def gist(text: str) -> tuple[str, ...]:
    """Equal for two texts that differ only in form."""
    return tuple(
        word for index, word in enumerate(words_of(text)) if word not in _FILLER or (word == "a" and index)
    )


def slot_of(*texts: str) -> str | None:
    """What a short statement such as "My name is Ada" settles."""
    for text in texts:
        found = _ONLY_ONE.match(
            re.sub(r"^((actually|now|no|sorry|hi|hello) )+", "", " ".join(words_of(text)))
        )
        if found and len(text) <= _LONGEST_STATEMENT and "?" not in text:
            return found[1].replace("favourite", "favorite")
    return None
