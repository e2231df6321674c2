"""A store whose role may not create extensions, so it lacks pgvector whether or not the server has it."""

# ruff: noqa: F811
import asyncio
import re

import pytest

from stoic import open_store
from stoic.kernel.errors import StoreError
from stoic.memory import Journal
from stoic.service.store_copy import copy_store
from tests.memory.test_journal import bag
from tests.support.agents import scripted
from tests.support.command_line import stoic
from tests.support.postgres import PASSWORD, needs_pgvector, postgres, sql, url  # noqa: F401

pytestmark = pytest.mark.cluster

FIX = "needs pgvector.*CREATE EXTENSION vector"
COLUMNS = "SELECT column_name FROM information_schema.columns WHERE table_name = 'memory_vectors'"


@pytest.fixture
def lowly_url(url):
    role = url.rpartition("/")[2]
    sql(url, f"CREATE ROLE {role} LOGIN PASSWORD '{PASSWORD}'; CREATE SCHEMA stoic AUTHORIZATION {role}")
    return url.replace("//stoic:", f"//{role}:")


@pytest.fixture
async def store(lowly_url):
    async with open_store(lowly_url) as store:
        yield store


def never_called(texts):
    raise AssertionError("Its vectors could not be used.")


async def test_a_conversation_with_no_memory_of_its_own_recalls_an_earlier_one(store):
    agent = scripted("Noted.", "Oolong.", name="host", store=store)
    await agent.conversation("ann", "phone").complete("I drink oolong.")
    assert (await agent.conversation("ann", "mail").complete("What do I drink?")).text == "Oolong."
    assert "I drink oolong." in " ".join(each.text for each in agent.model.requests[1].messages)


async def test_a_conversation_remembers_by_words_and_is_forgotten(store):
    journal = Journal(store, "host", embedder=None)
    await journal.add("Ann drinks oolong.", sender="ann")
    agent = scripted("Oolong.", name="host", memory=journal, store=store)
    assert (await agent.conversation("ann", "phone").complete("What does Ann drink?")).text == "Oolong."
    assert "Ann drinks oolong." in " ".join(each.text for each in agent.model.requests[0].messages)
    await agent.forget("ann")
    assert await journal.entries() == await store.sessions() == []


@pytest.mark.parametrize(
    "use",
    [
        lambda words, both: both.add("green tea"),
        lambda words, both: both.update(1, text="green tea"),
        lambda words, both: both.search("tea"),
        lambda words, both: both.search_meaning("tea"),
        lambda words, both: both.reembed(),
        lambda words, both: words.add_many([*["first"] * 300, {"text": "last", "embedding": [1, 2]}]),
        lambda words, both: words.update(1, text="green tea", embedding=[1, 2]),
        lambda words, both: words.search("tea", embedding=[1, 2]),
        lambda words, both: words.search_vector([1, 2]),
    ],
)
async def test_a_use_of_vectors_names_the_fix_and_changes_nothing(store, use):
    words, both = Journal(store, "a", embedder=None), Journal(store, "a", embedder=never_called)
    await words.add("black tea")
    with pytest.raises(StoreError, match=FIX):
        await use(words, both)
    assert [each.text for each in await both.entries()] == ["black tea"]


async def test_a_dream_that_could_not_be_stored_asks_no_model(store):
    await scripted("Hello.", name="host", store=store).run("My name is Ann.")
    agent = scripted(name="host", memory=Journal(store, "host", embedder=bag), store=store)
    with pytest.raises(StoreError, match=FIX):
        await agent.dream()
    assert agent.model.requests == []


async def test_copied_vectors_are_kept_and_are_found_once_pgvector_comes(url, lowly_url, store, tmp_path):
    async with open_store(tmp_path / "agent.db") as source:
        await Journal(source, "a", embedder=bag).add_many(["black tea", {"text": "dot", "embedding": [3, 4]}])
    counts = await asyncio.to_thread(copy_store, source.path, open_store(lowly_url), (), lambda *_: None)
    assert counts["memory_vectors"] == 3
    assert [each.text for each in await Journal(store, "a", embedder=None).search("tea")] == ["black tea"]
    journals = [Journal(store, name, embedder=bag) for name in "abcd"]
    with pytest.raises(StoreError, match=FIX):
        await journals[0].search_meaning("black tea")

    needs_pgvector()
    sql(url, "CREATE EXTENSION vector")
    await asyncio.gather(*(each.add("oolong") for each in journals))
    for text in ("black tea", "oolong"):
        (found,) = await journals[0].search_meaning(text, top_k=1)
        assert (found.text, found.distance) == (text, pytest.approx(0, abs=1e-3))
    assert [each.text for each in await journals[0].search_vector([3, 4])] == ["dot"]


async def test_where_pgvector_can_be_had_the_migration_makes_the_released_column(url):
    needs_pgvector()
    async with open_store(url) as store:
        await Journal(store, "a", embedder=None).entries()
    assert ("embedding",) in sql(url, COLUMNS)


@pytest.mark.parametrize(
    "memory, verdict",
    [
        ("true", f"FAIL  store: .*{FIX}"),
        ('{ embedder = "openai:m" }', f"FAIL  store: .*{FIX}"),
        ('{ embedder = "none" }', "ok    store: "),
        ("false", "ok    store: "),
    ],
)
def test_the_doctor_asks_for_pgvector_only_where_an_agent_has_an_embedder(
    lowly_url, tmp_path, memory, verdict
):
    (tmp_path / "stoic.toml").write_text(f'[[agents]]\nmodel = "local:tiny"\nmemory = {memory}')
    assert re.search(verdict, stoic("doctor", "--store", lowly_url, cwd=tmp_path).stdout)
