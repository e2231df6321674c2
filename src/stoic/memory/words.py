"""The words that an entry is indexed under, and those that a query looks for."""

import re
import unicodedata
from datetime import datetime
from itertools import pairwise

_MOST_TERMS = 48
_HAN = "\u3400-\u9fff\U00020000-\U0003134f"
# Chinese and Japanese have no spaces, and Korean joins particles to words, so each character is a word.
UNSPACED = re.compile(f"([\u3041-\u30fa\u30fc-\u30ff\uac00-\ud7a3{_HAN}]+)")
_LONE_HAN = re.compile(f"(?<![{_HAN}])[{_HAN}](?![{_HAN}])")
# What is left holds none of any index's query syntax.
_WORD = re.compile(r"[^\s\x00-/:-@\[-`{-\x7f\u2000-\u206f\u3000-\u3004\u3008-\u303f]+")
_MONTHS = re.findall(
    r"\w+", "January February March April May June July August September October November December"
)
_STOPWORDS = frozenset(
    re.findall(
        r"\w+",
        """a about after again all also am an and any are as at be because been before being both but by
        can could d did do does doing during each for from had has have having he her here hers herself
        him himself his how i if in into is it its itself just ll m me might more most my myself no nor
        not of off on once only or other our ours out over re s same shall she should so some such t
        than that the their theirs them themselves then there these they this those through to too until
        up us ve very was we were what when where which while who whom whose why will with would you
        your yours""",
    )
)


def indexed(text: str) -> str:
    plain = unicodedata.normalize("NFKC", text).replace("\0", " ")
    return plain if plain.isascii() else UNSPACED.sub(lambda run: f" {' '.join(run[0])} ", plain)


def date_words(at: float) -> str:
    day = datetime.fromtimestamp(at)
    return f"{day.day} {_MONTHS[day.month - 1]} {day.year}"


def attempts(query: str) -> list[list[str]]:
    """Lists of terms to try in turn until one finds something. A term with a space is a phrase."""
    terms: list[str] = []
    characters: list[str] = []
    for word in _WORD.findall(UNSPACED.sub(r" \1 ", unicodedata.normalize("NFKC", query))):
        if word[1:] and UNSPACED.match(word):
            terms += [*map(" ".join, pairwise(word)), *_LONE_HAN.findall(word)]
            characters += re.findall(f"[{_HAN}]", word)
        else:
            terms.append(word.lower())
    telling = [term for term in terms if term not in _STOPWORDS] or terms
    return [list(dict.fromkeys(each))[:_MOST_TERMS] for each in (telling, characters) if each]
