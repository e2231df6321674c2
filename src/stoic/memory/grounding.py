"""Checks a would-be memory against the words that it claims to rest on. Weak models invent facts."""

import re
import unicodedata
from collections.abc import Iterable

_WORD = re.compile(r"\w+")
_UNSPACED = re.compile(r"[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]")
_EMPTY_WORDS = frozenset(
    _WORD.findall("a an the user s i my their they is are has have to of in on at for and")
)
# What a person has only one of, so that a new one replaces the old.
_ONLY_ONE = re.compile(
    r"(?:my|(?:the )?(?:user|sender) s) "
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
    """The quote is real, the text shares a word with it, and half its words and all names were said."""
    said = list(sources)
    heard, claimed = _stems(" ".join(said)), _stems(text)
    specifics = _stems(" ".join(re.findall(r"(?<=[^.!?:] )[A-Z]\w*|\d+", text)))
    is_heard = specifics <= heard and 2 * len(claimed & heard) >= len(claimed)
    return is_heard and bool(claimed & _stems(quote)) and is_quoted(quote, said)


def _stems(text: str) -> set[str]:
    """In a script without spaces, each character stands for a word."""
    words = words_of(_UNSPACED.sub(r" \g<0> ", text))
    return {word if word.isdigit() else word[:4] for word in words if word not in _EMPTY_WORDS}


def gist(text: str) -> tuple[str, ...]:
    """Equal for two texts that differ only in form. Signs count, as in C++ or -500."""
    words = [word.rstrip(".,!;") for word in unicodedata.normalize("NFKC", text).casefold().split()]
    return tuple(words[2:] if words[:2] == ["the", "user"] else words[1:] if words[:1] == ["user"] else words)


def slot_of(*texts: str) -> str | None:
    """What a short statement such as "My name is Ada" settles."""
    for text in texts:
        found = _ONLY_ONE.match(
            re.sub(r"^((actually|now|no|sorry|hi|hello) )+", "", " ".join(words_of(text)))
        )
        if found and len(text) <= _LONGEST_STATEMENT and "?" not in text:
            return found[1].replace("favourite", "favorite")
    return None
