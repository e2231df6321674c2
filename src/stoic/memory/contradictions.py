"""Tells, with no language model, when a newer statement seems to contradict an older one.

A search only puts the newer one first, so it may act on a guess. A dream retires the older one, and so goes
by `subject_of` alone.
"""

import re
from collections.abc import Mapping, Sequence, Set
from typing import NamedTuple

from stoic._util.words import STOPWORDS, terms_in, words_in
from stoic.memory.entries import Entry
from stoic.memory.ranking import best_first, rescored

ABOUT_PEOPLE = ("fact", "preference", "note")
COMPARED = 20
"""Only this many of the best hits are compared."""

# What a person has only one of, so that a new one replaces the old.
_ONLY_ONE = re.compile(
    r"(?:my|(?:the )?(?:user|sender) s) "
    r"((?:\w+ ){0,2}?(?:name|age|birthday|address|email|number|timezone|time zone|favou?rite \w+)) is \w"
)
# These tell how it is, not what it is, as in "my name is spelled wrong".
_ONLY_DESCRIBES = re.compile(
    r"(not|no|never|still|too|so|very|also|being|wrong|incorrect|missing|broken|down|different|private"
    r"|(mis)?spel\w+|out|hard|a secret|none)\b"
)
_FORMS = {"email": "@", "email address": "@", "number": r"\d"}
"""A value of such a subject has this in it."""
_TELLS_OF_A_CHANGE = re.compile(
    r"(?i)\b(now|no longer|any ?more|instead|moved|switched|changed|quit|stopped|gave up)\b"
)
# These as often tell of none, as in "the left drawer" or "slow since Monday".
_HINTS_AT_A_CHANGE = re.compile(r"(?i)\b(since|left)\b")
_NAME = re.compile(r"\b(?:[A-Z]|\d)\w+")
_LONGEST_STATEMENT = 120
_CLOSE = 0.45
"""Statements on one subject have at least this cosine."""
_AS_RELEVANT = 0.85
"""A restatement has at least this share of the older one's score."""


def is_statement(entry: Entry) -> bool:
    """Say whether the entry is of a kind that tells something about a person."""
    return entry.kind in ABOUT_PEOPLE or (entry.kind == "message" and "sender" in entry.tags)


def subject_of(entry: Entry) -> str | None:
    """Return what a short statement settles, such as "name" for "My name is Ada"."""
    for text in filter(_is_short, (entry.quote, entry.text)):
        words = re.sub(r"^((actually|now|no|sorry|hi|hello) )+", "", " ".join(words_in(text)))
        if not (found := _ONLY_ONE.match(words)) or _ONLY_DESCRIBES.match(words, found.end() - 1):
            continue
        if all(re.search(form, text) for kind, form in _FORMS.items() if found[1].endswith(kind)):
            return found[1].replace("favourite", "favorite").replace("colour", "color")
    return None


def newer_first(hits: Sequence[Entry], sought: Set[str], vectors: Mapping[int, bytes]) -> list[Entry]:
    """Let each hit change scores with an older one above it that it contradicts.

    `sought` are the query's terms, and `vectors` those of the hits that have one.
    """
    entries = [each for each in hits[:COMPARED] if is_statement(each) and _is_short(each.quote or each.text)]
    if len(entries) < 2:
        return list(hits)
    terms = terms_in([" ".join(set(words_in(each.text)) - STOPWORDS) for each in entries])
    names = terms_in([" ".join(_NAME.findall(each.text)) for each in entries])
    statements = [
        _Statement(entry, subject_of(entry), set(own), own.keys() & sought, named.keys() & sought)
        for entry, own, named in zip(entries, terms, names, strict=True)
    ]
    scores = {each.id: each.score for each in hits}
    for old in sorted(statements, key=lambda each: (each.entry.at, each.entry.id)):
        for new in statements:
            first, second = old.entry.id, new.entry.id
            if scores[second] < scores[first] and new.contradicts(old, vectors):
                scores[first], scores[second] = scores[second], scores[first]
    return best_first(
        each if scores[each.id] == each.score else rescored(each, scores[each.id], "contradiction")
        for each in hits
    )


class _Statement(NamedTuple):
    entry: Entry
    subject: str | None
    terms: set[str]
    sought: set[str]
    """The query has these terms too."""
    names: set[str]
    """These of them are names or numbers."""

    def contradicts(self, old: "_Statement", vectors: Mapping[int, bytes]) -> bool:
        if self.entry.text == old.entry.text or not _may_replace(self.entry, old.entry):
            return False
        if self.subject and old.subject:
            return self.subject == old.subject
        is_about_another = bool(old.names) and old.names.isdisjoint(self.terms)
        if self.entry.thread or old.entry.thread or is_about_another:
            return False
        return self._reports_a_change(old, vectors) or self._restates(old)

    def _reports_a_change(self, old: "_Statement", vectors: Mapping[int, bytes]) -> bool:
        is_hinted = old.sought <= self.sought and _HINTS_AT_A_CHANGE.search(self.entry.text)
        if not (is_hinted or _TELLS_OF_A_CHANGE.search(self.entry.text)):
            return False
        if not (self.entry.id in vectors and old.entry.id in vectors):
            return bool(self.sought & old.sought)
        from stoic.memory.matrix import cosine

        return cosine(vectors[self.entry.id], vectors[old.entry.id]) >= _CLOSE

    def _restates(self, old: "_Statement") -> bool:
        """Half of the words are the same, and the query asks for nothing that only the older one has."""
        is_alike = 2 * len(self.terms & old.terms) >= min(len(self.terms), len(old.terms)) > 0
        return is_alike and old.sought <= self.sought and self.entry.score >= _AS_RELEVANT * old.entry.score


def _may_replace(new: Entry, old: Entry) -> bool:
    """A note may be hearsay, such as from a web page, so it can replace only another note."""
    is_same_person = (new.sender, new.project, new.author) == (old.sender, old.project, old.author)
    return (
        is_same_person and (new.at, new.id) > (old.at, old.id) and (new.kind != "note" or old.kind == "note")
    )


def _is_short(text: str) -> bool:
    return 0 < len(text) <= _LONGEST_STATEMENT and "?" not in text
