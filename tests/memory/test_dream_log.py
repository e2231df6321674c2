import asyncio
import json

import pytest

from stoic import Agent, Limits, Usage, UsageError
from stoic.memory import Journal
from stoic.providers import Reply
from stoic.storage import StoreError
from stoic.testing import call, replay
from tests.memory.test_dreams import DOWN, dreamer, finds
from tests.support.agents import Stall
from tests.support.serving import serving


async def log(agent, session):
    return [json.loads(each) for each in await agent.store.read(session)]


async def test_a_dream_is_logged_with_its_cost_and_its_changes():
    paid = Reply(calls=[finds("Their name is Bea", "my name is Bea")], usage=Usage(10, 5, usd=0.25))
    agent = dreamer("Hello.", paid)
    await agent.memory.add("Their name is Ann", kind="fact", quote="my name is Ann", sender="u", at=1)
    await agent.memory.add("Trivia", importance=0.1, at=1)
    await agent.run("My name is Bea.", session="s", sender="u")
    session = (await agent.dream()).logged_as
    info, events = await agent.store.info(session), await log(agent, session)
    assert (info.status, info.agent, info.usage.usd) == ("completed", "agent", 0.25)
    assert [(each["kind"], each["data"]["title"]) for each in events if each["type"] == "reported"] == [
        ("read", "s"),
        ("added", "Their name is Bea"),
        ("changed", "Their name is Ann"),
        ("removed", "Trivia"),
    ]
    assert sum(row.usage.usd or 0 for row in await agent.store.usage()) == 0.25
    assert (await agent.dream()).sessions == []
    for misuse in (agent.wake(session), agent.run("Hi", session=session), replay(agent, session)):
        with pytest.raises(UsageError, match="a dream's"):
            await misuse


@pytest.mark.parametrize("limits", [Limits(usd=0.5), Limits(tokens=30)])
async def test_a_dream_stops_at_its_agents_budget_and_the_next_goes_on(limits):
    paid = Reply(calls=[finds("Keeps bees", "keep bees")], usage=Usage(10, 5, usd=0.25))
    agent = dreamer(*[Reply("Hello.", usage=Usage(1, 1, usd=0))] * 3, paid, paid, paid, limits=limits)
    for sender in "abc":
        await agent.run("I keep bees.", sender=sender)
    first = await agent.dream()
    assert (len(first.sessions), len(first.added)) == (2, 2) and "budget" in first.error
    assert (await agent.store.info(first.logged_as)).usage.usd == 0.5
    second = await agent.dream()
    assert (len(second.sessions), second.error) == (1, "")


async def test_a_finding_that_was_not_said_is_logged_as_dropped_unless_its_text_is_the_quote():
    findings = [{"text": "Keeps wasps", "quote": "keep wasps"}, {"text": "I keep bees", "quote": "Beekeeper"}]
    agent = dreamer("Hello.", call("return_result", result=findings))
    await agent.run("I keep bees.")
    *_, added, dropped = [e for e in await log(agent, (await agent.dream()).logged_as) if "data" in e]
    assert (added["kind"], added["data"]["quote"]) == ("added", "I keep bees")
    assert (dropped["kind"], dropped["data"]["title"]) == ("dropped", "Keeps wasps")


async def test_a_dream_that_fails_says_why(monkeypatch):
    agent = dreamer("Hello.", DOWN, finds("Keeps bees", "keep bees"))
    await agent.run("I keep bees.")
    assert (await log(agent, (await agent.dream()).logged_as))[-1]["error"] == "Down."

    async def commit(*_):
        raise StoreError("The disk is full.")

    monkeypatch.setattr(Journal, "commit", commit)
    with pytest.raises(StoreError, match="is full"):
        await agent.dream()
    newest, earlier, _ = await agent.store.sessions()
    assert (newest.status, earlier.status) == ("error", "error")
    assert "is full" in (await log(agent, newest.id))[-1]["error"]
    await agent.forget("anyone")  # An error may quote them.
    assert await agent.store.sessions(status="error") == []


@pytest.mark.parametrize("by_server", [False, True])
async def test_a_dream_that_was_cut_off_is_ended_and_its_sessions_wait(by_server):
    agent = dreamer("Hello.", stall := Stall(), finds("Keeps bees", "keep bees"))
    await agent.run("I keep bees.")
    await stall.crash(agent.dream())
    (cut_off,) = await agent.store.sessions(status="unfinished")
    if by_server:
        async with serving(agent) as api:
            await api.reaches(cut_off.id, "error")
    assert [each.text for each in (await agent.dream()).added] == ["Keeps bees"]
    assert (await agent.store.info(cut_off.id)).status == "error"


async def test_forgetting_a_sender_deletes_the_dreams_about_them_even_one_that_runs(tmp_path):
    script = "Hi.", finds("Keeps quokkas", "keep quokkas"), "Hi.", finds("Keeps bees", "keep bees"), "Hi."
    agent = dreamer(*script, stall := Stall(), store=tmp_path / "a.db")
    await agent.run("I keep quokkas.", sender="ann")
    await agent.dream()
    await agent.run("I keep bees.", sender="bob", session="bob")
    kept = (await agent.dream()).logged_as
    await agent.run("More quokkas.", sender="ann")
    running = asyncio.create_task(agent.dream())
    await stall.started.wait()
    assert await agent.forget("ann") == 2
    assert (await running).error
    assert {each.id for each in await agent.store.sessions()} == {"bob", kept}
    await agent.store.aclose()
    assert not any(b"uokka" in each.read_bytes() for each in tmp_path.glob("a.db*") if each.is_file())


@pytest.mark.model
async def test_the_local_model_dreams(tmp_path):
    teller = dreamer("Nice to meet you.", store=tmp_path / "a.db")
    await teller.run(said := "My name is Ingrid, and I live in Bergen.", sender="u", session="s")
    journal = Journal(teller.store, "agent")
    await journal.add_many({"text": text, "sender": "u"} for text in ("Keeps bees", "keeps bees."))
    settings = {"temperature": 0, "max_tokens": 100}
    agent = Agent("local:tiny", store=teller.store, memory=journal, settings=settings)
    dream = await agent.dream()
    assert (dream.error, [each.id for each in dream.sessions], len(dream.removed)) == ("", ["s"], 1)
    assert all(each.quote.lower().strip(".") in said.lower() for each in dream.added)
    assert "bees" in (await journal.search("honey"))[0].text
    info = await agent.store.info(dream.logged_as)
    assert info.status == "completed" and info.usage.output_tokens > 0
