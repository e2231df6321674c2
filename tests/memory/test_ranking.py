import json
from datetime import datetime

import pytest

from benchmarks.recall import add_turns, recall
from stoic import UsageError
from stoic.memory import Journal, Scope
from stoic.testing import call
from tests.memory.test_journal import bag, hybrid, journal, texts  # noqa: F401
from tests.support.agents import scripted
from tests.support.needs import ROOT, shared
from tests.support.serving import serving

# ruff: noqa: F811
DAYS = [datetime(2024, 3, 15), datetime(2024, 5, 8), datetime(2025, 5, 15)]


async def first(journal, query, **options):
    return (await journal.search(query, **options))[0]


async def test_a_query_that_names_an_author_favours_them_and_what_has_none(journal):
    await journal.add_many(
        {"text": "I adopted a cat.", "author": name, "at": 1} for name in ("Ann Lee", None, "Bob", " Cy ")
    )
    for name, author in (("ann", "Ann Lee"), ("Cy's", "Cy")):
        assert [each.author for each in await journal.search(f"{name} cat", top_k=2)] == [author, None]
    assert [each.author for each in await journal.search("Bob")] == ["Bob"]


async def test_a_turn_is_found_by_the_rest_of_its_thread(journal):
    for thread, topic in (("a", "garden"), ("b", "kitchen")):
        said = [f"On the {topic}.", "Yes.", "Well.", "So.", "The paint is dry."]
        await journal.add_many({"text": text, "thread": thread, "at": 1} for text in said)
    for thread, topic in (("a", "garden"), ("b", "kitchen")):
        found = await journal.search(f"{topic} paint", top_k=10)
        assert next(each.thread for each in found if "paint" in each.text) == thread


async def test_a_neighbour_that_fails_the_filters_is_no_hit(journal):
    await journal.add("Any pets?", thread="t", kind="message")
    await journal.add("A cat.", thread="t", kind="fact")
    assert texts(await journal.search("pets", kinds=["message"])) == ["Any pets?"]


@pytest.mark.parametrize(
    ("query", "day"),
    [("hiking on 8 May", 1), ("hiking, May 8th", 1), ("hiking 2024-03-15", 0), ("in March", 0), ("2025", 2)],
)
async def test_a_date_is_read_as_people_write_it(journal, query, day):
    await journal.add_many({"text": "went hiking", "at": each} for each in DAYS)
    assert (await first(journal, query, decay=0)).at == DAYS[day].astimezone()


@pytest.mark.parametrize("query", ["order 15", "May I order?", "the order that is due on 8 May"])
async def test_a_number_a_verb_or_a_date_in_a_note_does_not_favour_other_notes(journal, query):
    await journal.add_many({"text": "A standing order of some kind, for tea.", "at": each} for each in DAYS)
    wanted = await journal.add("Order 15 is due on 8 May.", at=datetime(2023, 1, 2))
    found = await first(journal, query, decay=0, explain=True)
    assert found.id == wanted and "other_date" not in found.why


@pytest.mark.parametrize("reranker", [None, lambda query, texts: [len(each) for each in texts]])
async def test_the_reasons_for_a_hit_add_up_to_its_score(journal, reranker):
    journal = Journal(journal.store, "helper", embedder=bag, reranker=reranker)
    said = [("Ann", "Any pets?"), ("Bob", "A cat."), ("Ann", "I have pets too.")]
    await journal.add_many({"text": text, "author": who, "thread": "t", "at": 1} for who, text in said)
    await journal.add("pets cost money", embedding=[1, 2])
    found = await journal.search("Ann's pets", embedding=[2, 1], explain=True)
    assert [sum(each.why.values()) for each in found] == pytest.approx([each.score for each in found])
    why = next(each.why for each in found if each.text == "A cat.")
    assert why["answer"] > 0 > max(why["other_author"], why["age"], why["importance"])
    assert all(0 <= each.score <= 1 and each.why is None for each in await journal.search("pets"))


async def test_what_is_not_close_and_has_no_word_can_be_left_out(journal):
    places = {"query": [1, 0], "near": [1, 0.1], "far": [0, 1], "far query": [-1, 0]}
    journal = Journal(journal.store, "helper", embedder=lambda texts: [places[each] for each in texts])
    await journal.add_many(["near", "far", "far query"])
    assert len(await journal.search("query")) == 3
    found = await journal.search("query", max_distance=0.5)
    assert {each.text: round(each.distance) for each in found} == {"near": 0, "far query": 2}
    with pytest.raises(UsageError, match="from 0 to 2"):
        await journal.search("query", max_distance="near")


@pytest.mark.parametrize(
    ("old", "new", "query"),
    [
        ("Lives in Rome.", "Lives in northern Oslo.", "Where does she live?"),
        ("My name is Ann.", "Actually my name is Beatrice Berg.", "Is the name Ann?"),
        ("Works at a bank.", "Now works for a small firm of architects.", "works at a bank"),
        ("Works at Acme.", "Left Acme for a small firm of architects.", "Acme"),
    ],
)
async def test_a_fact_outranks_the_older_one_that_it_contradicts(journal, old, new, query):
    await journal.add(old, kind="fact", sender="u", importance=0.6)
    await journal.add(new, kind="fact", sender="u")
    found = await journal.search(query, explain=True)
    assert texts(found) == [new, old] and found[0].why["contradiction"] > 0


@pytest.mark.parametrize(
    ("newer", "query"),
    [
        ({"text": "Bob now lives in Oslo."}, "Where does Ann live?"),
        ({"text": "Ann lives in northern Oslo.", "kind": "note"}, "Where does Ann live?"),
        ({"text": "Ann lives in northern Oslo.", "sender": "v"}, "Where does Ann live?"),
        ({"text": "Ann lives in Oslo."}, "Who lives in Rome?"),
    ],
)
async def test_another_subject_hearsay_or_another_sender_contradicts_nothing(journal, newer, query):
    await journal.add("Ann lives in Rome.", kind="fact", sender="u", importance=0.6)
    await journal.add(**{"kind": "fact", "sender": "u"} | newer)
    assert (await first(journal, query)).text == "Ann lives in Rome."


@pytest.mark.parametrize(
    ("old", "new", "query"),
    [
        ("The spare key is under the blue pot.", "The car key is in the left drawer.", "spare key"),
        ("The wifi password is hunter2.", "The wifi has been slow since Monday.", "wifi password"),
    ],
)
async def test_left_or_since_does_not_displace_the_fact_that_was_asked_for(journal, old, new, query):
    await journal.add_many({"text": text, "kind": "fact"} for text in (old, new))
    assert (await first(journal, query)).text == old


async def test_other_agents_entries_change_no_score(journal):
    await journal.add_many({"text": text, "at": 1} for text in ("green tea", "black coffee", "green beans"))
    before = await journal.search("green coffee", decay=0)
    await Journal(journal.store, "other", embedder=None).add_many(["coffee"] * 50)
    await journal.delete(await journal.add("coffee " * 50))
    assert await journal.search("green coffee", decay=0) == before


async def test_a_senders_name_is_trimmed_wherever_it_enters():
    agent = scripted(
        call("remember", text="Keeps bees."), "Fine.", memory=Journal(":memory:", "agent", embedder=None)
    )
    await agent.run("Go", sender=" alice")
    await agent.conversation("alice  ").remember("Keeps goats.")
    await agent.memory.add("Keeps hens.", sender="alice\n")
    async with serving(agent) as api:
        await api("POST /agents/agent/memory", {"text": "Keeps geese.", "sender": "alice "})
        assert len((await api("GET /agents/agent/memory?sender=alice%20"))["entries"]) == 4
    assert len(await agent.memory.search("keeps", scope=Scope("agent", "alice"))) == 4
    assert [each.sender for each in await agent.store.sessions(sender="alice ")] == ["alice"]
    with pytest.raises(UsageError, match="sender must be"):
        await agent.memory.add("For nobody.", sender=" ")
    assert (await agent.forget("alice "), await agent.memory.entries()) == (1, [])


@pytest.mark.model
async def test_the_api_searches_by_meaning(tmp_path):
    agent = scripted(store=tmp_path / "a.db", memory=Journal(tmp_path / "a.db", "agent"))
    async with serving(agent) as api:
        for text in ("Prefers chartreuse.", "Takes the train to work.", "Is allergic to penicillin."):
            await api("POST /agents/agent/memory", {"text": text, "author": "Ann"})

        async def search(query):
            asked = {"q": query, "explain": "true", "max_distance": "0.85"}
            return (await api("GET /agents/agent/memory", params=asked))["entries"]

        best, *_ = await search("How does she commute?")
        assert (best["text"], best["author"]) == ("Takes the train to work.", "Ann")
        assert "word_meaning" in best["why"] and "words" not in best["why"]
        assert await search("quarterly revenue forecast") == []


@pytest.mark.model
async def test_a_word_past_what_the_model_reads_is_found_and_reembedding_adds_the_words_vectors(tmp_path):
    journal = Journal(tmp_path / "a.db", "a")
    long = "The meeting went on about the weather and the parking. " * 40 + "Zanzibar was chosen."
    await journal.add_many([long, "We flew to Madagascar.", "An island in Africa."])
    assert (await first(journal, "Zanzibar")).text == long
    await journal._tables.change("DELETE FROM memory_signs")  # As the first release left it.
    assert (await first(journal, "Zanzibar", explain=True)).why.keys() >= {"words"}
    assert "word_meaning" not in (await first(journal, "plane trip", explain=True)).why
    await journal.reembed()
    assert "word_meaning" in (await first(journal, "plane trip", explain=True)).why


@pytest.mark.model
async def test_the_multilingual_embedder_finds_across_languages():
    journal = Journal(":memory:", "a", embedder="multilingual")
    known = ["แมวของฉันชอบกินปลา", "Die Rechnung ist am Freitag fällig.", "私は毎朝電車で会社に行きます"]
    await journal.add_many(known)
    asked = ["What does the cat eat?", "¿Cuándo hay que pagar la factura?", "commuting by rail"]
    assert [(await first(journal, each)).text for each in asked] == known


@pytest.mark.model
async def test_recall_on_a_conversation_and_on_notes():
    conversation = json.loads(shared("locomo/conversations.json").read_bytes())[1]
    ids = await add_turns(journal := Journal(":memory:", "a"), conversation["turns"])
    recalls = [(await recall(journal, each, ids))[10] / 100 for each in conversation["questions"]]
    assert sum(recalls) / len(recalls) >= 0.82

    journal, notes = (
        Journal(":memory:", "a"),
        json.loads((ROOT / "benchmarks/notes.json").read_bytes())["notes"],
    )
    await journal.add_many(each["text"] for each in notes)
    found = [
        note["text"] in texts(await journal.search(query)) for note in notes for query in note["asked_as"]
    ]
    assert sum(found) / len(found) >= 0.97
