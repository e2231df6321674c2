"""Splits texts and queries into the terms that keyword search compares. It is the same for every database."""

import re
import sqlite3
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import closing
from datetime import datetime
from itertools import pairwise
from typing import NamedTuple

_MOST_TERMS = 48
_LONGEST_WORD = 100
_HAN = "\u3400-\u9fff\U00020000-\U0003134f"
_CHARACTERS = f"\u3041-\u30fa\u30fc-\u30ff\uac00-\ud7a3{_HAN}"
_THAI_LAO_BURMESE_KHMER = "\u0e01-\u0e4e\u0e81-\u0ecd\u1000-\u103f\u1780-\u17d3"
# These scripts put no spaces between words, or join particles to them, so pairs of letters stand for words.
_UNSPACED = re.compile(f"([{_CHARACTERS}]+|[{_THAI_LAO_BURMESE_KHMER}]+)")
_CHARACTER = re.compile(f"[{_CHARACTERS}]")
_ANY_HAN = re.compile(f"[{_HAN}]")
_LONE_HAN = re.compile(f"(?<![{_HAN}])[{_HAN}](?![{_HAN}])")
_LETTER_WITH_MARKS = re.compile(r"\w\W*")
_ACCENTS = re.compile("[\u0300-\u036f]")
_ASCII_WORD = re.compile("[a-z0-9]+")

MONTHS = re.findall(
    r"\w+", "january february march april may june july august september october november december"
)
_DAY = r"(\d\d?)(?:st|nd|rd|th)?"
_DAY_AND_MONTH = re.compile(rf"\b(?:{_DAY} (?:of )?)?({'|'.join(MONTHS)})\b(?: {_DAY}\b)?")
_ISO_DATE = re.compile(r"\b\d{4}-(\d\d)-(\d\d)")
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_MAY_AS_VERB = re.compile(r"(?<!\d )(?<!\dth )(?<!\bin )(?<!\bof )(?<!\blast )\bmay\b(?! \d)")
STOPWORDS = frozenset(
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


class Query(NamedTuple):
    """A query's text, with the terms to look for."""

    text: str
    stems: dict[str, str]
    """This gives the term for each word of the query that is no stopword."""
    characters: list[str]
    """These single Chinese characters are tried if none of the other terms is found."""
    dates: dict[str, str]
    """For each term of a date that the query names, this gives the term that a text would have for it."""


def words_in(text: str) -> list[str]:
    """Split a text into words, in lower case and without accents. A run of an unspaced script is one."""
    if text.isascii():
        return [word[:_LONGEST_WORD] for word in _ASCII_WORD.findall(text.lower())]
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold())
    plain = unicodedata.normalize("NFC", bare)
    spaced = "".join(each if unicodedata.category(each)[0] in "LMN" else " " for each in plain)
    words = _UNSPACED.sub(r" \1 ", spaced).split()
    return [word if _UNSPACED.match(word) else word[:_LONGEST_WORD] for word in words]


def is_spaced_word(text: str) -> bool:
    """Say whether the text is one word, of a script that has spaces."""
    return not _UNSPACED.search(text) and all(unicodedata.category(each)[0] in "LMN" for each in text)


def indexed_words(text: str) -> list[str]:
    """Split a text into the words that an index keeps for it."""
    return [part for word in words_in(text) for part in _indexed_parts(word)]


def sought_words(text: str) -> list[str]:
    """Split a query into the words to look for among the `indexed_words` of a text."""
    return [part for word in words_in(text) for part in _sought_parts(word)]


def terms_in(texts: Sequence[str]) -> list[Counter[str]]:
    """Count the terms of each text."""
    split = list(map(indexed_words, texts))
    stems = _stems(word for words in split for word in words)
    return [Counter(map(stems.__getitem__, words)) for words in split]


def date_terms(at: datetime) -> list[str]:
    """Return the terms of a time's local day, month and year, which no word of a text can be taken for."""
    day = at.astimezone()
    return [f"@{day.day}", f"@{MONTHS[day.month - 1]}", f"@{day.year}"]


def parse_query(text: str) -> Query:
    """Find the terms of a query. No part of it is syntax."""
    words, parts = words_in(text), sought_words(text)
    telling = list(dict.fromkeys([part for part in parts if part not in STOPWORDS] or parts))[:_MOST_TERMS]
    characters = list(dict.fromkeys(_ANY_HAN.findall("".join(words))))[:_MOST_TERMS]
    dates = _dates_in(text, " ".join(words))[:_MOST_TERMS]
    stems = _stems([*telling, *dates])
    return Query(
        text, {word: stems[word] for word in telling}, characters, {f"@{each}": stems[each] for each in dates}
    )


def _dates_in(text: str, words: str) -> list[str]:
    """A number is a day only beside a month, or "order 15" would favour all that was written on a 15th."""
    found = _YEAR.findall(words)
    for before, month, after in _DAY_AND_MONTH.findall(_MAY_AS_VERB.sub("", words)):
        found += [month, (before or after).lstrip("0")]
    for month, day in _ISO_DATE.findall(text):
        found += [*MONTHS[int(month) - 1 : int(month)], day.lstrip("0")]
    return list(dict.fromkeys(filter(None, found)))


def _indexed_parts(word: str) -> list[str]:
    if word.isascii() or not _UNSPACED.match(word):
        return [word]
    return [*_pairs(word), *word] if _CHARACTER.match(word) else _pairs(word) or [word[:_LONGEST_WORD]]


def _sought_parts(word: str) -> list[str]:
    pairs = _pairs(word) if _UNSPACED.match(word) else []
    if pairs:
        return [*pairs, *_LONE_HAN.findall(word)]
    return list(word) if _CHARACTER.match(word) else [word[:_LONGEST_WORD]]  # A kana's mark is indexed apart.


def _pairs(run: str) -> list[str]:
    return [(first + second)[:_LONGEST_WORD] for first, second in pairwise(_LETTER_WITH_MARKS.findall(run))]


def _stems(words: Iterable[str]) -> dict[str, str]:
    """Give each word's English stem, by the Porter stemmer that comes with SQLite."""
    stems = {word: word for word in words}
    if english := [word for word in stems if word.isascii()]:
        with closing(sqlite3.connect(":memory:")) as db:
            db.execute("CREATE VIRTUAL TABLE words USING fts5(word, tokenize = 'porter ascii', content = '')")
            db.execute("CREATE VIRTUAL TABLE stems USING fts5vocab(words, instance)")
            db.executemany("INSERT INTO words (rowid, word) VALUES (?, ?)", enumerate(english))
            stems |= {english[row]: stem for row, stem in db.execute("SELECT doc, term FROM stems")}
    return stems
