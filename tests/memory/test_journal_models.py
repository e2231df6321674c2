import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer as Server

from stoic import ProviderError, open_store
from stoic.kernel.errors import UsageError
from stoic.memory import Journal
from stoic.providers import OpenAI


def vowels(texts):
    return [[text.count(letter) for letter in "aeiou"] for text in texts]


async def lengths(texts):
    return [[1, len(text)] for text in texts]


@pytest.fixture
async def store(tmp_path):
    async with open_store(tmp_path / "a.db") as store:
        yield store


async def test_another_embedder_is_refused_until_the_journal_is_reembedded(store):
    old, new = Journal(store, "a", embedder=vowels), Journal(store, "a", embedder=lengths)
    await old.add("aaa", embedding=[1, 2])
    await Journal(store, "a", embedder=None).add("without a vector")
    for attempt in (new.add, new.search, new.search_meaning):
        with pytest.raises(UsageError, match=r"function:vowels \(5 dimensions\).*function:lengths.*reembed"):
            await attempt("text")
    steps = []

    async def progress(done, total):
        steps.append((done, total))
        if len(steps) == 1:
            await old.add("meanwhile")

    assert await new.reembed(progress) == 3 and steps == [(2, 2), (3, 3)]
    assert [each.text for each in await new.search_meaning("xxx")] == ["aaa", "meanwhile", "without a vector"]
    assert [each.text for each in await new.search_vector([1, 2])] == ["aaa"]
    with pytest.raises(UsageError, match="reembed"):
        await old.search("text")


async def test_a_reembedding_that_stops_halfway_leaves_the_old_embedder_working(store):
    old = Journal(store, "a", embedder=vowels)
    await old.add_many(["aaa"] * 300)
    with pytest.raises(ZeroDivisionError):
        await Journal(store, "a", embedder=lengths).reembed(lambda done, total: 1 / 0)
    assert len(await old.search_meaning("a", top_k=500)) == 300


@pytest.mark.parametrize("given", [[1.0, 2.0], [[1], [2]], [[float("nan")]], None])
async def test_an_embedder_that_gives_no_proper_vectors_is_explained(store, given):
    with pytest.raises(UsageError, match="one vector of finite numbers"):
        await Journal(store, "a", embedder=lambda texts: given).add("text")


async def test_a_missing_embedder_or_extra_is_named(store, monkeypatch):
    with pytest.raises(UsageError, match="An embedder is"):
        Journal(store, "a", embedder="locl")
    with pytest.raises(UsageError, match="needs an embedder"):
        await Journal(store, "a", embedder=None).search_meaning("text")
    monkeypatch.setattr("stoic.memory.models.find_spec", lambda name: None)
    with pytest.raises(UsageError, match=r"embedder=None.*'embed' extra"):
        await Journal(store, "a").add("text")
    await (auto := Journal(store, "a", embedder="auto")).add("text")
    with pytest.raises(UsageError, match="needs an embedder"):
        await auto.search_meaning("text")


async def test_an_openai_compatible_endpoint_embeds_with_retries_and_keeps_its_key_out_of_errors(store):
    statuses, requests = [503, 200, 200, 401], []

    async def answer(http):
        requests.append((http.headers["authorization"], body := await http.json()))
        if (status := statuses.pop(0)) != 200:
            error = {"error": {"message": "No sk-secret-12345"}}
            return web.json_response(error, status=status, headers={"retry-after": "0"})
        data = [{"index": n, "embedding": each} for n, each in enumerate(vowels(body["input"]))]
        return web.json_response({"data": data[::-1]})

    app = web.Application()
    app.router.add_post("/v1/embeddings", answer)
    async with Server(app) as server:
        model = OpenAI("small", base_url=str(server.make_url("/v1")), api_key="sk-secret-12345")
        journal = Journal(store, "a", embedder=model)
        await journal.add_many(["banana", "igloo"])
        assert [each.text for each in await journal.search_meaning("oh")] == ["igloo", "banana"]
        with pytest.raises(ProviderError) as failed:
            await journal.add("more")
    assert requests[0] == ("Bearer sk-secret-12345", {"model": "small", "input": ["banana", "igloo"]})
    assert failed.value.kind == "auth" and "sk-secret" not in str(failed.value)


async def test_a_reranker_reorders_the_best_hits_unless_it_is_turned_off(store):
    journal = Journal(store, "a", embedder=None, reranker=lambda query, texts: ["milk" in t for t in texts])
    await journal.add_many(["tea", "tea milk", "tea and a great deal besides"])
    assert (await journal.search("tea"))[0].text == "tea milk"
    assert (await journal.search("tea", rerank=False))[0].text == "tea"
    with pytest.raises(UsageError, match="one finite number"):
        await Journal(store, "a", embedder=None, reranker=lambda query, texts: [1]).search("tea")


@pytest.mark.model
async def test_the_local_models_find_by_meaning_and_prefer_the_answer(store):
    journal = Journal(store, "a", reranker="local")
    crowds, count = "People who live in Berlin love its museums.", "Berlin has 3.5 million inhabitants."
    await journal.add_many(["Prefers chartreuse.", "Takes the train to work.", "word " * 5000, crowds, count])
    assert (await journal.search("favourite colour", rerank=False))[0].text == "Prefers chartreuse."
    assert (await journal.search("How does she commute?"))[0].text == "Takes the train to work."

    from stoic.memory.local_models import score

    answer, aside = score("How many people live in Berlin?", [count, crowds])
    assert answer > aside + 2
