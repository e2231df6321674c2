import asyncio
import sqlite3
import subprocess
import sys
import time
import zlib
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stoic.kernel.errors import StoreError, UsageError
from stoic.memory import DreamStore, Entry, Journal, Provenance, Scope


def bag(texts):
    vectors = [[0.0] * 64 for _ in texts]
    for vector, text in zip(vectors, texts, strict=True):
        for word in text.lower().split():
            vector[zlib.crc32(word.encode()) % 64] += 1
    return vectors


def texts(entries):
    return [entry.text for entry in entries]


@pytest.fixture
async def journal(tmp_path):
    journal = Journal(tmp_path / "a b?.db", "helper", embedder=None)
    async with journal.store:
        yield journal


@pytest.fixture
def hybrid(journal):
    return Journal(journal.store, "helper", embedder=bag)


async def test_an_entry_comes_back_whole_and_can_be_updated_and_deleted(hybrid):
    fields = {
        "kind": "fact",
        "at": datetime(2024, 5, 8, 1, 2, 3, 456789, UTC),
        "thread": "t",
        "author": "Ann",
        "importance": 0.8,
        "tags": ("b", "a"),
        "sender": "ann",
        "project": "p",
        "session": "s",
        "quote": "I like\0 tea",
        "provenance": Provenance("https://example.com", "web", "abc"),
    }
    new = await hybrid.add("likes tea", **fields)
    assert isinstance(hybrid, DreamStore)
    assert await hybrid.get(new) == Entry(id=new, text="likes tea", **fields)
    assert await hybrid.update(new, text="coffee") == Entry(id=new, text="coffee", **fields)
    assert (await hybrid.search_meaning("coffee"))[0].distance == pytest.approx(0, abs=1e-6)
    await hybrid.update(new, tags=["c"])
    assert texts(await hybrid.search("coffee", tags="c")) == ["coffee"]
    assert await hybrid.search("coffee", tags="a") == []
    assert [await hybrid.delete(new), await hybrid.delete(new), await hybrid.get(new)] == [True, False, None]
    assert await hybrid.search("coffee") == []
    with pytest.raises(UsageError, match="has no entry"):
        await hybrid.update(new, text="milk")


async def test_a_time_is_seconds_or_a_datetime_and_a_naive_one_is_local(journal):
    local = datetime(2024, 5, 8, 12)
    ids = await journal.add_many([{"text": "a", "at": local}, {"text": "b", "at": local.timestamp()}])
    assert [(await journal.get(each)).at for each in ids] == [local.astimezone()] * 2


async def test_an_entry_is_found_by_its_date_in_every_month(journal):
    days = [datetime(2023, month, 15) for month in range(1, 13)]
    await journal.add_many({"text": "went hiking", "at": day} for day in days)
    assert [(await journal.search(f"hiking in {day:%B}"))[0].at.month for day in days] == list(range(1, 13))


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        ({"text": " "}, "needs some text"),
        ({"text": "a" * 1_000_001}, "at most 1,000,000"),
        ({"importance": float("nan")}, "from 0 to 1"),
        ({"kind": "facts"}, "Did you mean 'fact'"),
        ({"sender": ""}, "sender must be"),
        ({"sender": "\ud800"}, "sender must be"),
        ({"at": "today"}, "datetime or seconds"),
        ({"at": 1e18}, "datetime or seconds"),
        ({"tags": [1]}, "A tag must be"),
        ({"tag": "a"}, "Did you mean 'tags'"),
        ({"provenance": "web"}, "Provenance"),
        ({"embedding": [0, 0]}, "not all zero"),
        ({"embedding": [1, float("inf")]}, "finite"),
    ],
)
async def test_a_bad_entry_is_explained_and_none_of_its_batch_is_stored(journal, bad, message):
    with pytest.raises(UsageError, match=message):
        await journal.add_many(["fine", {"text": "a", **bad}])
    assert await journal.entries() == []


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        ({"top_k": -1}, "top_k"),
        ({"decay": 2}, "decay"),
        ({"half_life": 30}, "timedelta"),
        ({"scope": Scope("other")}, "Scope\\('helper'"),
        ({"kind": "fact"}, "Did you mean 'kinds'"),
        ({"rerank": True}, "reranker="),
    ],
)
async def test_a_bad_search_is_explained(journal, bad, message):
    with pytest.raises(UsageError, match=message):
        await journal.search("a", **bad)


@settings(max_examples=60)
@given(st.text(st.characters()) | st.text('"*():^-+{}\0\ud800 ANDOR猫😀'))
async def test_any_text_is_a_safe_query(query):
    journal = Journal(":memory:", "helper", embedder=None)
    async with journal.store:
        await journal.add_many([f"needle {query}", "hay"])
        await journal.search(query)
        assert (await journal.search(f"needle {query}"))[0].id == 1


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("東京", 0),
        ("どこに住んでいますか", 0),
        ("我的生日是哪天？", 1),
        ("喜欢猫吗", 2),
        ("서울", 3),
        ("CAFE", 4),
        ("คืนเงินกี่วัน", 5),
        ("किताब", 6),
    ],
)
async def test_text_in_other_scripts_is_found(journal, query, expected):
    known = ["私は東京に住んでいます。", "我的生日是五月八日", "小猫很可爱", "서울에서 일해요", "Le café"]
    known += ["การคืนเงินใช้เวลาเก้าวัน", "यह किताब है", "แมวชอบปลา", "कुतुब"]
    await journal.add_many(known)
    assert texts(await journal.search(query)) == [known[expected]]


async def test_a_query_of_stopwords_finds_them_and_an_empty_one_nothing(hybrid, journal):
    await hybrid.add("The Who")
    assert texts(await journal.search("the who")) == ["The Who"]
    assert (
        await hybrid.search(" ")
        == await hybrid.search_meaning("")
        == await hybrid.search("who", top_k=0)
        == []
    )


async def test_a_reply_is_found_by_its_question_and_before_it(journal):
    await journal.add_many(
        {"text": text, "thread": "t", "at": 1} for text in ("Hi", "Any pets?", "cat " * 200)
    )
    found = texts(await journal.search("pets"))
    assert found == ["cat " * 200, "Any pets?", "Hi"]


async def test_neighbours_stay_within_a_sender_and_a_project_and_go_with_their_entry(journal):
    secret = await journal.add("zanzibar", thread="t", sender="ann")
    await journal.add_many([Entry(text="x", thread="t", **owner) for owner in ({}, {"sender": "bob"})])
    await journal.add("y", thread="t", sender="ann", project="p")
    await journal.add("beside", thread="t", sender="ann")
    assert texts(await journal.search("zanzibar")) == ["zanzibar", "beside"]
    await journal.update(secret, sender="cy")
    assert texts(await journal.search("zanzibar")) == ["zanzibar"]
    await journal.update(secret, sender="ann")
    await journal.delete(secret)
    assert await journal.search("zanzibar") == []


async def test_filters_apply_before_the_cut(hybrid):
    await hybrid.add_many(
        [{"text": "tea", "sender": "bob", "session": "s", "at": 9, "embedding": [1, 0]}] * 700
    )
    text = "tea with many other words"
    await hybrid.add(text, sender="ann", kind="fact", tags=["a", "b"], at=5, embedding=[0, 1])
    for only in (
        {"scope": Scope("helper", "ann")},
        {"kinds": ["fact"]},
        {"tags": ["a", "b"]},
        {"since": 4, "until": 6},
        {"without_session": "s"},
    ):
        assert texts(await hybrid.search("tea", **only)) == [text]
        assert texts(await hybrid.search_meaning("tea", **only)) == [text]
        assert texts(await hybrid.search_vector([1, 0], **only)) == [text]
    assert await hybrid.search("tea", tags=["a", "c"]) == await hybrid.search("tea", kinds=[]) == []
    assert len(await hybrid.search("tea", top_k=10**30)) == 701


async def test_a_filter_that_passes_most_matches_but_not_the_best_still_finds_them(journal):
    await journal.add_many(
        [Entry(text="tea and more", sender="ann")] * 300 + [Entry(text="tea", sender="bob")] * 400
    )
    assert texts(await journal.search("tea", top_k=2)) == ["tea"] * 2
    assert texts(await journal.search("tea", top_k=2, scope=Scope("helper", "ann"))) == ["tea and more"] * 2


OWNERS = st.tuples(
    st.sampled_from("ab"), st.sampled_from([None, "a", "b"]), st.sampled_from([None, "a", "b"])
)


@settings(max_examples=40)
@given(st.lists(OWNERS, min_size=1, max_size=10), OWNERS)
async def test_nothing_leaks_between_agents_senders_or_projects(owners, asker):
    async with Journal(":memory:", "a").store as store:
        scope, visible, hidden = Scope(*asker), set(), []
        for n, (agent, sender, project) in enumerate(owners):
            entry = {"sender": sender, "project": project, "thread": "t", "embedding": [1, n]}
            new = await Journal(store, agent, embedder=bag).add(f"all word{n}", **entry)
            if agent == scope.agent and sender in (None, scope.sender) and project in (None, scope.project):
                visible.add(new)
            else:
                hidden.append(f"word{n}")
        journal = Journal(store, scope.agent, embedder=bag)
        for found in (
            await journal.search("all", top_k=20, scope=scope),
            await journal.search_meaning("all", top_k=20, scope=scope),
            await journal.search_vector([1, 1], top_k=20, scope=scope),
            await journal.entries(scope),
        ):
            assert {entry.id for entry in found} == visible
        assert await Journal(store, scope.agent, embedder=None).search(" ".join(hidden), scope=scope) == []


async def test_another_agents_entry_is_out_of_reach(journal):
    theirs = await Journal(journal.store, "other", embedder=None).add("theirs", sender="ann")
    assert [await journal.get(theirs), await journal.delete(theirs), await journal.forget("ann")] == [
        None,
        False,
        0,
    ]


async def test_decay_and_importance_settle_near_ties_and_can_be_turned_up(journal):
    old = await journal.add("green tea", at=time.time() - 400 * 86400, importance=1)
    new = await journal.add("green tea", importance=0.9)

    async def best(**controls):
        return (await journal.search("tea", **controls))[0].id

    assert await best() == new
    assert await best(decay=0) == await best(half_life=timedelta(days=10**5)) == old
    assert await best(decay=0.05, importance_weight=1) == old


async def test_callers_vectors_are_compared_only_with_those_of_their_length(hybrid):
    far = await hybrid.add("far", embedding=[-1, 0])
    await hybrid.add_many([{"text": "near", "embedding": [5, 0]}, {"text": "side", "embedding": [0, 2]}])
    await hybrid.add("long", embedding=[1] * 64)
    found = await hybrid.search_vector([1, 0])
    assert [(entry.text, entry.distance) for entry in found] == [("near", 0), ("side", 1), ("far", 2)]
    assert texts(await hybrid.search_vector([1] * 64)) == ["long"]
    assert texts(await hybrid.search("side", embedding=[1, 0], top_k=2)) == ["side", "near"]
    assert texts(await hybrid.search("", embedding=[-1, 0], top_k=1)) == ["far"]
    await hybrid.update(far, text="distant")
    assert texts(await hybrid.search_vector([-1, 0], top_k=1)) == ["distant"]
    await hybrid.update(far, embedding=None)
    assert texts(await hybrid.search_vector([-1, 0])) == ["side", "near"]


async def test_replaced_vectors_never_hide_live_ones(journal):
    await journal.add("other", embedding=[0, 1])
    moving = await journal.add("moving", embedding=[1, 0])
    for step in range(80):
        await journal.update(moving, embedding=[1, step / 50])
        (found,) = await journal.search_vector([1, 0], top_k=1)
        assert (found.id, found.score) == (moving, pytest.approx((1 + (step / 50) ** 2) ** -0.5))


async def test_entries_come_newest_first_across_kinds_and_owners(journal):
    kinds, senders = ["fact", "note", "task"], [None, "ann"]
    await journal.add_many(
        {"text": str(n), "at": n, "kind": kinds[n % 3], "sender": senders[n % 2]} for n in range(9)
    )
    assert texts(await journal.entries(limit=4)) == list("8765")
    assert texts(await journal.entries(Scope("helper", "ann"), kinds=["fact", "note"], limit=3)) == list(
        "764"
    )
    assert texts(await journal.entries(Scope("helper"))) == list("86420")


async def test_another_process_needs_no_numpy_for_keywords_and_its_entries_are_found(journal):
    await journal.add("first", embedding=[0, 1])
    assert len(await journal.search_vector([1, 0])) == 1
    script = """
import asyncio, sys
from stoic.memory import Journal
async def main(journal):
    await journal.add("second")
    assert await journal.search("first") and "numpy" not in sys.modules
    await journal.add("third", embedding=[1, 0])
asyncio.run(main(Journal(sys.argv[1], "helper", embedder=None)))
"""
    await asyncio.to_thread(subprocess.run, [sys.executable, "-c", script, journal.store.path], check=True)
    assert texts(await journal.search("second")) == ["second"]
    assert texts(await journal.search_vector([1, 0])) == ["third", "first"]


async def test_a_search_does_not_wait_for_the_stores_thread(hybrid):
    await hybrid.add("tea")
    other = sqlite3.connect(hybrid.store.path, isolation_level=None)
    other.execute("BEGIN IMMEDIATE")
    blocked = asyncio.ensure_future(hybrid.store.post("s", b"{}"))
    assert texts(await hybrid.search("tea")) == ["tea"] and not blocked.done()
    other.close()
    await blocked


async def test_a_file_that_is_no_database_is_explained(tmp_path):
    (tmp_path / "x").write_text("not a database" * 100)
    with pytest.raises(StoreError, match="Check the path"):
        await Journal(tmp_path / "x", "helper", embedder=None).search("a")


async def test_after_forget_the_senders_words_are_in_none_of_the_files(hybrid):
    for n in range(40):
        await hybrid.add(f"kept {n}", thread="t", sender="bob")
        await hybrid.add(f"quokka{n} zyzzyva", thread="t", sender="ann", tags=["xylem"], quote="wombat")
    await hybrid.delete(await hybrid.add("jabberwock", sender="ann"))
    await hybrid.update(await hybrid.add("vorpal", sender="ann"), text="changed")
    assert await hybrid.forget("ann") == 41
    assert len(await hybrid.search("kept zyzzyva", top_k=100)) == 40
    await hybrid.store.aclose()
    files = b"".join(each.read_bytes() for each in hybrid.store.path.parent.iterdir() if each.is_file())
    assert b"kept" in files
    assert [
        word for word in (b"uokka", b"yzzyva", b"xylem", b"wombat", b"abberwock", b"orpal") if word in files
    ] == []
