"""The journal's own tests, on PostgreSQL."""

# ruff: noqa: F811
import inspect
import random
import re

import pytest

from stoic import open_store
from stoic.memory import Journal
from tests.memory import test_journal, test_journal_dreams, test_ranking
from tests.memory.test_journal import bag, hybrid  # noqa: F401
from tests.memory.test_journal_dreams import agent  # noqa: F401
from tests.support.postgres import needs_pgvector, postgres, sql  # noqa: F401

pytestmark = pytest.mark.cluster


def on_any_store(module):
    """Its tests that take a journal and do not open the store's file."""
    return {
        name: staticmethod(test)
        for name, test in vars(module).items()
        if name.startswith("test_")
        and {"journal", "hybrid"} & set(inspect.signature(test).parameters)
        and "store.path" not in inspect.getsource(test)
        and "is_explained" not in name  # Those never reach the store.
    }


@pytest.fixture
async def store(postgres):
    sql(postgres.url(), "DROP SCHEMA IF EXISTS stoic CASCADE")
    async with open_store(postgres.url()) as store:
        yield store


@pytest.fixture
def journal(store):
    return Journal(store, "helper", embedder=None)


class Searching:
    @pytest.fixture(autouse=True)
    def pgvector_where_needed(self, request):
        source = inspect.getsource(request.function)
        if "hybrid" in request.fixturenames or re.search("embedding|embedder=(?!None)", source):
            needs_pgvector()


class Dreaming:
    @pytest.fixture
    def journal(self, store):
        needs_pgvector()
        return Journal(store, "helper", embedder=test_journal_dreams.lengths)


TestJournal = type("TestJournal", (Searching,), on_any_store(test_journal))
TestRanking = type("TestRanking", (Searching,), on_any_store(test_ranking))
TestDreams = type("TestDreams", (Dreaming,), on_any_store(test_journal_dreams))


async def test_both_stores_give_the_same_scores(store):
    needs_pgvector()
    chance = random.Random(1)
    words = [
        "tea",
        "Café",
        "cats",
        "cat",
        "walked",
        "generously",
        "general",
        "a/b.txt",
        "x\0y",
        *(f"w{n}" for n in range(40)),
    ]
    entries = [
        {"text": " ".join(chance.choices(words, k=chance.randint(1, 9))), "thread": f"t{n % 3}", "at": n}
        for n in range(60)
    ]
    vectors = [[chance.gauss(0, 1), chance.gauss(0, 1), 0, 1e-42] for _ in entries]
    scores = []
    async with open_store(":memory:") as sqlite:
        for journal in (Journal(each, "a", embedder=bag) for each in (store, sqlite)):
            await journal.add_many(e | {"embedding": v} for e, v in zip(entries, vectors, strict=True))
            keywords = Journal(journal.store, "a", embedder=None)
            found = [
                await keywords.search("cafe cat walking txt y generous", top_k=20),
                await journal.search("tea w1 w2", embedding=vectors[1], top_k=99),
                await journal.search_vector(vectors[0], top_k=99),
            ]
            scores.append({(n, each.id): each.score for n, hits in enumerate(found) for each in hits})
    assert len(scores[0]) == 140
    assert scores[0] == pytest.approx(scores[1], abs=1e-5)


@pytest.mark.parametrize("embedder", [None, bag])
async def test_any_text_is_stored_and_found_and_can_be_embedded_again(journal, embedder):
    text = "needle \0\1\2 '\"\\ %s ? {a,b} NULL 猫😀 " + "x" * 5000
    entry = await journal.add(text, thread="t", quote=text)
    await journal.add("hay", thread="t")
    if embedder:
        needs_pgvector()
        journal = Journal(journal.store, "helper", embedder=embedder)
        assert await journal.reembed() == 2
    found = (await journal.search(text))[0]
    assert (found.id, found.text, found.quote) == (entry, text, text)
    assert embedder or await journal.search("😀") == []
