import pytest
from msgspec.structs import replace

from stoic import Agent
from stoic.kernel.errors import StoreError, UsageError
from stoic.memory import DreamResult, Entry, Journal, Scope
from stoic.testing import ScriptedModel

WHOLE = Scope("helper", is_whole=True)


def lengths(texts):
    return [[1, len(text)] for text in texts]


@pytest.fixture
async def journal():
    journal = Journal(":memory:", "helper", embedder=lengths)
    async with journal.store:
        yield journal


@pytest.fixture
def agent(journal):
    return Agent(ScriptedModel(then="Noted."), name="helper", store=journal.store)


async def said(journal):
    return [[message.text for message in record.messages] for record in await journal.load_sessions(WHOLE)]


async def dream(journal, **result):
    return await journal.commit(WHOLE, DreamResult(sessions=await journal.load_sessions(WHOLE), **result), [])


async def test_a_session_is_read_once_and_then_from_where_the_dream_stopped(journal, agent, monkeypatch):
    await agent.run("One.", session="s")
    await Agent(ScriptedModel("No."), name="other", store=journal.store).run("Not ours.")
    assert await said(journal) == [["One.", "Noted."]]
    await dream(journal)
    with monkeypatch.context() as patch:
        patch.setattr(journal.store, "read", None)
        assert await said(journal) == []
    await agent.run("Two.", session="s")
    assert await said(journal) == [["Two.", "Noted."]]


async def test_a_running_session_waits_for_a_later_dream(journal):
    async def look(_):
        return f"Saw {len(await said(journal))}."

    await Agent(ScriptedModel(look), name="helper", store=journal.store).run("Look.")
    assert await said(journal) == [["Look.", "Saw 0."]]


async def test_a_session_made_again_under_its_id_is_read_from_the_top(journal, agent):
    await agent.run("One.", session="s")
    await dream(journal)
    await journal.store.delete("s")
    await agent.run("Anew.", session="s")
    assert await said(journal) == [["Anew.", "Noted."]]


@pytest.mark.parametrize("cause", ["Another dream", "was deleted"])
async def test_a_dream_that_was_overtaken_stores_nothing(journal, agent, cause):
    await agent.run("One.", session="s")
    result = DreamResult(added=[Entry(text="late")], sessions=await journal.load_sessions(WHOLE))
    await (dream(journal) if cause == "Another dream" else journal.store.delete("s"))
    with pytest.raises(StoreError, match=cause):
        await journal.commit(WHOLE, result, [])
    assert await journal.entries() == []


async def test_a_dream_does_not_overwrite_an_edit_made_meanwhile(journal):
    entry = await journal.add("first")
    existing = await journal.load_memories(WHOLE)
    await journal.update(entry, text="edited")
    with pytest.raises(StoreError, match="was changed or deleted"):
        await journal.commit(WHOLE, DreamResult(changed=[replace(existing[0], importance=0.1)]), existing)
    assert (await journal.get(entry)).text == "edited"


async def test_a_commit_maps_new_ids_and_hides_what_is_superseded(journal):
    await journal.add_many({"text": text, "thread": "t"} for text in ("named Ann", "beside", "trivia"))
    trivia, _, old = existing = await journal.load_memories(WHOLE)
    added = [Entry(id=-1, text="named Bea", superseded_by=-2), Entry(id=-2, text="named Cyrilla")]
    result = DreamResult(added=added, changed=[replace(old, superseded_by=-1)], removed=[trivia])
    done = await journal.commit(WHOLE, result, existing)
    bea, cyrilla = done.added
    assert (done.changed[0].superseded_by, bea.superseded_by) == (bea.id, cyrilla.id)
    assert [await journal.get(each.id) for each in (bea, cyrilla, old)] == [bea, cyrilla, done.changed[0]]
    assert {each.text for each in await journal.search_meaning("named")} == {"beside", "named Cyrilla"}
    assert await Journal(journal.store, "helper", embedder=None).search("Ann Bea trivia") == []
    assert [len(await journal.entries()), len(await journal.entries(superseded=True))] == [2, 4]


@pytest.mark.parametrize(
    ("entry", "message"),
    [(Entry(text="a", superseded_by=-9), "names none"), (Entry(text="a", sender="bob"), "outside")],
)
async def test_a_faulty_result_moves_no_cursor_and_adds_nothing(journal, agent, entry, message):
    await agent.run("One.")
    result = DreamResult(added=[Entry(text="fine"), entry], sessions=await journal.load_sessions(WHOLE))
    with pytest.raises(UsageError, match=message):
        await journal.commit(Scope("helper", "ann"), result, [])
    assert await journal.entries(superseded=True) == [] and len(await said(journal)) == 1


async def test_forget_takes_history_cursors_and_shared_entries_from_the_senders_sessions(journal, agent):
    await agent.conversation(sender="ann").complete("Hello.")
    (record,) = await journal.load_sessions(WHOLE)
    assert await journal.load_sessions(Scope("helper", "bob")) == []
    await dream(
        journal,
        added=[
            Entry(id=-1, text="old", sender="ann", superseded_by=-2),
            Entry(id=-2, text="new", sender="ann"),
            Entry(text="drawn from her words", session=record.id),
            Entry(text="shared"),
        ],
    )
    await journal.store.delete(record.id)
    assert await journal.forget("ann") >= 3
    assert [each.text for each in await journal.entries(superseded=True)] == ["shared"]
    assert await journal._tables.rows("SELECT * FROM dream_cursors") == []
    assert await journal._tables.rows("SELECT count(*) FROM memory_vectors") == [(1,)]
