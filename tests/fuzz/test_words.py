import sqlite3
from collections import Counter
from contextlib import closing
from datetime import datetime, timedelta

from stoic._util.words import date_terms, indexed_words, parse_query, sought_words, terms_in, words_in
from tests.fuzz.cases import cases, soup

LATIN = [*"aeiostZ019éÉñüÅ", "e\u0301", "ing", "ed", "ies", "tion", *" \n.,'-_\"*()—"]
UNSPACED = ["退款需要九天𠮷", "ひらがなカタカナー返金", "환불은아흐레"]
ANYTHING = [
    *LATIN,
    *"".join(UNSPACED),
    *"การคืนเงินक़िताबعَرَبيßİΣςﬁ½²Ａｶﾞ゛・\u200d\ufe0f\u0345\ud800\0🙂",
    *("2026-00-00", "2026-13-45", "٢٠٢٦-١٢-٠١", " may ", " 31st of ", "x" * 120),
]


def test_latin_text_has_the_terms_that_sqlite_gives_it():
    texts = [soup(rng, LATIN, 20) for rng in cases(2000)]
    with closing(sqlite3.connect(":memory:")) as db:
        db.execute("CREATE VIRTUAL TABLE texts USING fts5(text, tokenize = 'porter unicode61')")
        db.execute("CREATE VIRTUAL TABLE terms USING fts5vocab(texts, instance)")
        db.executemany("INSERT INTO texts (rowid, text) VALUES (?, ?)", enumerate(texts))
        expected = [Counter() for _ in texts]
        for number, term in db.execute("SELECT doc, term FROM terms"):
            expected[number][term] += 1
    for text, found, wanted in zip(texts, terms_in(texts), expected, strict=True):
        assert found == wanted, text


def test_any_text_is_found_by_itself_whatever_stands_beside_it():
    for rng in cases(250):
        text, other = soup(rng, ANYTHING, 12), soup(rng, ANYTHING, 3)
        assert words_in(f"{text} {other}") == words_in(text) + words_in(other), (text, other)
        assert set(sought_words(text)) <= set(indexed_words(text)), text
        terms = set(parse_query(text).stems.values())
        assert terms <= terms_in([text])[0].keys(), text
        assert all(term.encode() and "\0" not in term for term in terms), text


def test_any_part_of_a_text_without_spaces_finds_it():
    for rng in cases(1000):
        text = soup(rng, rng.choice(UNSPACED), 12)
        start = rng.randrange(len(text))
        sought = sought_words(text[start : rng.randint(start + 1, len(text))])
        assert sought, text
        assert set(sought) <= set(indexed_words(text)), text


def test_a_date_in_a_query_has_the_terms_of_that_day():
    forms = ("{0:%Y-%m-%d}", "{0.day} {0:%B %Y}", "{0:%B %d, %Y}", "the {0.day}th of {0:%B %Y}")
    for rng in cases(300):
        day = datetime(1990, 1, 1, 12) + timedelta(rng.randrange(20_000))
        query = f"What may order 15 have cost on {rng.choice(forms).format(day)}?"
        assert parse_query(query).dates.keys() == set(date_terms(day)), query
