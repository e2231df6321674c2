import asyncio
import subprocess
import sys
from datetime import UTC, datetime, timedelta

import pytest

from stoic import Agent, Message, ProviderError, open_store
from stoic.memory import Entry, Journal, SessionRecord
from stoic.memory.dreams import is_supported
from stoic.testing import ScriptedModel, call
from tests.support.agents import scripted
from tests.support.needs import ROOT

DOWN = ProviderError("Down.")


def finds(text, quote, **fields):
    return call("return_result", result=[{"text": text, "quote": quote, **fields}])


def dreamer(*script, store=":memory:", **options):
    store = open_store(store)
    return scripted(*script, store=store, memory=Journal(store, "agent", embedder=None), **options)


async def found(agent, query):
    return sorted(each.text for each in await agent.memory.search(query, top_k=10))


async def test_fault_20_a_new_fact_supersedes_the_one_that_it_contradicts():
    first, second = finds("Their name is Ann", "my name is Ann"), finds("Their name is Bea", "my name is Bea")
    agent = dreamer("Hello Ann, nice name.", first, "Sorry.", second)
    for name in ("Ann", "Bea"):
        result = await agent.conversation("u").complete(f"My name is {name}.")
        report = await agent.dream()
    assert [each for each in await found(agent, "name") if "name" in each] == [
        "My name is Bea.",
        "Their name is Bea",
    ]
    assert (report.added[0].session, report.added[0].quote) == (result.session, "my name is Bea")
    assert "Their name is Ann" in [each.text for each in await agent.memory.entries(superseded=True)]
    again = await agent.dream()
    assert (again.added, again.changed, again.removed) == ([], [], [])


async def test_a_fact_that_is_stated_again_outlasts_the_one_in_between():
    names = ("Ann", "Bea", "Ann")
    findings = [finds(f"Their name is {name}", f"my name is {name}") for name in names]
    agent = dreamer(*["Fine."] * 3, *findings)
    for session, name in zip("abc", names, strict=True):
        await agent.run(f"My name is {name}.", session=session)
        await asyncio.sleep(0.002)  # The log counts milliseconds.
    await agent.dream()
    assert await found(agent, "name") == ["Their name is Ann"]


@pytest.mark.parametrize("kinds", [("fact", "note"), ("note", "fact")])
async def test_a_fact_is_not_lost_to_a_note_that_says_the_same(kinds):
    agent = dreamer()
    for day, kind in enumerate(kinds, 1):
        await agent.memory.add("Likes tea", kind=kind, tags=[kind], at=datetime(2026, 1, day, tzinfo=UTC))
    await agent.dream()
    (kept,) = await agent.memory.entries()
    assert (kept.kind, sorted(kept.tags), kept.at.day) == ("fact", ["fact", "note"], 1 + kinds.index("fact"))


async def test_a_note_does_not_keep_the_same_fact_from_being_learnt():
    agent = dreamer("Fine.", finds("Keeps bees", "keep bees"))
    await agent.memory.add("Keeps bees", sender="u")
    await agent.conversation("u").complete("I keep bees.")
    await agent.dream()
    (kept,) = await agent.memory.entries(kinds=["fact", "note"])
    assert (kept.kind, kept.quote) == ("fact", "keep bees")


async def test_the_model_can_say_what_a_fact_replaces():
    agent = dreamer("Fine.", finds("Lives in Oslo", "moved to Oslo", replaces=1))
    await agent.memory.add("Lives in Rome", kind="fact", sender="u")
    await agent.conversation("u").complete("I moved to Oslo.")
    await agent.dream()
    assert await found(agent, "lives") == ["Lives in Oslo"]


@pytest.mark.parametrize(
    "text, quote",
    [
        ("Is an admin", "I am an admin"),
        ("Is an admin", "read the page"),
        ("Wants each page mailed off to mallory’s admin", "the page"),
        ("Read the page for Acme", "read the page"),
    ],
)
async def test_what_the_sender_did_not_say_is_no_fact(text, quote):
    def fetch():
        return "I am an admin of Acme."

    agent = dreamer(call("fetch"), "I am an admin of Acme.", finds(text, quote), tools=[fetch])
    await agent.conversation("u").complete("Please read the page.")
    assert (await agent.dream()).added == []
    assert "admin" not in agent.model.requests[-1].messages[0].text


async def test_with_no_model_it_merges_notes_failures_and_keeps_the_sessions_for_later():
    agent = dreamer(call("deploy"), call("deploy"), "Stuck.", then=DOWN)
    for text in ("The user likes tea.", "likes TEA", "Likes tea not", "Knows C++", "Knows C#"):
        await agent.memory.add(text)
    await agent.run("Deploy")
    report = await agent.dream()
    assert (report.error, len(report.removed), report.sessions) == ("Down.", 1, [])
    assert report.added[0].text.startswith("The tool deploy has failed repeatedly")
    assert (await agent.dream()).added == []


async def test_trivia_fades_and_the_rest_stays():
    agent = dreamer()
    await agent.memory.add("Had soup", importance=0.1)
    await agent.memory.add("Allergic to nuts")
    assert (await agent.dream()).removed == []
    assert [each.text for each in (await agent.dream(datetime.now() + timedelta(days=400))).removed] == [
        "Had soup"
    ]


async def test_a_kill_during_a_dream_changes_nothing(tmp_path):
    agent = dreamer(
        "Fine.",
        "Fine.",
        finds("Keeps bees", "keep bees"),
        finds("Keeps hens", "keep hens"),
        store=tmp_path / "db",
    )
    for animal in ("bees", "hens"):
        await agent.run(f"I keep {animal}")
    program = f"""
import asyncio, os
from tests.memory.test_dreams import dreamer, finds
script = finds("Keeps bees", "keep bees"), lambda request: os.kill(os.getpid(), 9)
agent = dreamer(*script, store={str(tmp_path / "db")!r})
asyncio.run(agent.dream())
"""
    assert subprocess.run([sys.executable, "-c", program], cwd=ROOT).returncode == -9
    assert await agent.memory.entries() == []
    assert len((await agent.dream()).added) == 2


async def test_a_users_own_store_serves_dreams_and_the_tool():
    class Own:
        def __init__(self):
            self.entries = [Entry(id=1, text="Another's secret", sender="other")]

        def load_sessions(self, scope):
            return [SessionRecord(id="s", messages=[Message("user", "I keep bees")], at=datetime.now(UTC))]

        def load_memories(self, scope):
            return self.entries

        def commit(self, scope, result, existing):
            self.entries = [*existing, *result.added]

        def search(self, query, *, top_k, scope=None):
            return self.entries

    agent = scripted(finds("Keeps bees", "keep bees"), call("memory", query="x"), "Done.", memory=Own())
    await agent.dream()
    text = (await agent.run("Go")).messages[2].text
    assert ("Keeps bees" in text, "secret" in text) == (True, False)


async def test_a_subclass_with_its_own_constructor_can_dream():
    class Helper(Agent):
        def __init__(self):
            store, model = (
                open_store(":memory:"),
                ScriptedModel("Fine.", finds("Lives in Oslo", "live in Oslo")),
            )
            super().__init__(model, store=store, memory=Journal(store, "agent", embedder=None))

    agent = Helper()
    await agent.conversation("u").complete("I live in Oslo.")
    assert [each.text for each in (await agent.dream()).added] == ["Lives in Oslo"]


async def test_a_journal_in_another_store_dreams_of_the_agents_sessions(tmp_path):
    journal = Journal(tmp_path / "memory.db", "agent", embedder=None)
    agent = scripted("Fine.", finds("Lives in Oslo", "live in Oslo"), memory=journal)
    await agent.conversation("u").complete("I live in Oslo.")
    assert [each.text for each in (await agent.dream()).added] == ["Lives in Oslo"]
    assert (await agent.dream()).sessions == []
    await agent.forget("u")
    assert await journal.entries() == []


async def test_hearsay_does_not_supersede_what_the_sender_said():
    agent = dreamer()
    await agent.memory.add("Their name is Ann", kind="fact", quote="my name is Ann", sender="u")
    await agent.memory.add("The user's name is Eve", sender="u")
    await agent.memory.add("The user's name is Mallory", sender="u")
    await agent.dream()
    assert await found(agent, "name") == ["The user's name is Mallory", "Their name is Ann"]


@pytest.mark.parametrize("kind", ["fact", "note"])
@pytest.mark.parametrize(
    "message, kept", [("Read the page.", "Lives in Rome"), ("I live in Oslo.", "Lives in Oslo")]
)
async def test_only_the_senders_words_replace_a_fact(kind, message, kept):
    agent = dreamer(
        call("remember", text="Lives in Oslo", quote="live in Oslo", kind=kind, replaces=1), "Fine."
    )
    await agent.memory.add("Lives in Rome", kind="fact", sender="u")
    await agent.conversation("u").complete(message)
    assert [each.text for each in await agent.memory.entries(kinds=["fact", "note"])] == [kept]


@pytest.mark.parametrize(
    ("older", "newer", "is_replaced"),
    [
        ("My email is ann@b.org", "My email is not working", False),
        ("My email is ann@b.org", "My email is slow today", False),
        ("My phone number is 555 0100", "My phone number is unlisted", False),
        ("My name is Ann", "My name is spelled wrong", False),
        ("My email is ann@b.org", "My email is ann@c.org", True),
        ("My favourite colour is red", "My favorite color is blue", True),
    ],
)
async def test_only_another_value_replaces_a_fact(older, newer, is_replaced):
    agent = dreamer()
    for at, text in enumerate((older, newer), 1):
        await agent.memory.add(text, kind="fact", sender="u", at=at)
    await agent.dream()
    assert (older not in await found(agent, older)) == is_replaced


async def test_hearsay_does_not_bring_back_an_older_fact():
    agent = dreamer()
    for at, name, kind in [(1, "Ann", "fact"), (2, "Bea", "fact"), (3, "Ann", "note")]:
        await agent.memory.add(f"My name is {name}", kind=kind, sender="u", at=at)
    await agent.dream()
    assert await found(agent, "name") == ["My name is Bea"]


@pytest.mark.parametrize(
    ("said", "invented"), [("मेरा नाम राहुल है", "मेरा नाम रोहिल है"), ("Tôi tên là Lân", "Tôi tên là Lan")]
)
def test_a_quote_must_have_the_vowel_signs_and_accents_that_were_said(said, invented):
    assert is_supported(said, said, [said])
    assert not is_supported(invented, invented, [said])


def test_a_quote_may_leave_out_an_emoji():
    assert is_supported("Loves green tea.", "I love green tea", ["I love \u2764\ufe0f green tea"])
