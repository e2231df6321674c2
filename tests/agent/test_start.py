"""Runs that outlive whoever started them, and goals that wait for their turn."""

import asyncio
from contextvars import ContextVar
from dataclasses import dataclass

import pytest

from stoic import (
    Blocked,
    Discard,
    Done,
    Limits,
    ProviderError,
    Signal,
    Speaker,
    StoicError,
    TextDelta,
    ToolCall,
    ToolContext,
    ToolResult,
    Usage,
    UsageError,
    export_session,
    import_session,
)
from stoic.governance import Governance
from stoic.providers import Reply
from stoic.storage import SessionBusy, SQLiteStore
from stoic.testing import call
from tests.storage.dict_store import DictStore
from tests.support.agents import Stall, add, results, scripted


@pytest.fixture(autouse=True)
def quick_polls(monkeypatch):
    monkeypatch.setattr("stoic.agent.detached._POLL_SECONDS", 0.01)
    monkeypatch.setattr("stoic.runtime.follow._POLL_SECONDS", 0.05)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "agent.db"


def echo(request):
    return f"Re {request.messages[-1].text}"


def goals(result):
    return [each.text for each in result.messages if each.role == "user"]


def shown(events):
    """Give the text that a screen is left with."""
    kept, text = "", ""
    for event in events:
        if isinstance(event, ToolResult):
            kept, text = kept + text, ""
        text = (
            "" if isinstance(event, Discard) else text + event.text if isinstance(event, TextDelta) else text
        )
    return kept + text


async def crash():
    """Cancel every started run, as the end of an event loop does."""
    tasks = [each for each in asyncio.all_tasks() if each.get_name().startswith("stoic session")]
    for task in tasks:
        task.cancel()
    await asyncio.wait(tasks)


async def stalled(*messages, store=":memory:", **options):
    """Give an agent that is in the middle of a call, and the handles of that run and those behind it."""
    stall = Stall()
    agent = scripted(call("stall"), then=echo, tools=[stall.tool], store=store)
    runs = [await agent.start(each, session="s", **options) for each in ("one", *messages)]
    await stall.started.wait()
    return agent, stall, runs


class Talker:
    """Says its words one at a time, and stalls after the second."""

    name = "talker"

    def __init__(self, text):
        self.words, self.stall = [f"{word} " for word in text.split()], Stall()

    async def complete(self, request, emit):
        for number, word in enumerate(self.words):
            if number == 2:
                await self.stall()
            emit(TextDelta(word))
        return Reply("".join(self.words))


async def test_a_handle_gives_the_events_of_a_stream_and_a_typed_result():
    @dataclass
    class Sum:
        total: int

    script = ["Let me add.", call("add", x=1, y=2)], call("return_result", result={"total": 3})
    run = await scripted(*script, tools=[add], output=Sum).start("Add.")
    live, again = [each async for each in run.events()], [each async for each in run.events(after=0)]
    for events in (live, again):
        kinds = [type(each) for each in events if not isinstance(each, TextDelta)]
        assert kinds == [ToolCall, ToolResult, ToolCall, ToolResult, Done]
        assert (shown(events), events[-1].result.output) == ("Let me add.", Sum(3))
    assert (await run.result()).output == Sum(3)


async def test_a_reader_who_leaves_or_is_cancelled_does_not_stop_the_run():
    agent, stall, (run,) = await stalled()
    async for _ in run.events():
        break
    with pytest.raises(TimeoutError):
        await asyncio.wait_for(run.result(), 0.02)
    stall.go_on.set()
    assert results(await run.result()) == ["Went on."]
    assert (await agent.run("two", session="s")).text == "Re two"  # The session is free at once.


async def test_a_cancelled_start_is_not_left_half_done():
    agent = scripted(then=echo)
    request = asyncio.ensure_future(agent.start("one", session="s"))
    await asyncio.sleep(0)
    request.cancel()
    assert goals(await (await agent.start("two", session="s")).result()) == ["one", "two"]


@pytest.mark.parametrize("store", [lambda: ":memory:", DictStore])
async def test_messages_that_come_at_once_run_in_order_each_with_its_own_deps(store):
    agent = scripted(
        then=lambda request: request.system, instructions=lambda deps: f"For {deps}", store=store()
    )
    runs = await asyncio.gather(*(agent.start(str(n), session="s", deps=n) for n in range(6)))
    ended = [await run.result() for run in reversed(runs)]
    assert [each.text for each in ended] == [f"For {n}" for n in range(5, -1, -1)]
    assert goals(ended[0]) == list("012345")


async def test_two_processes_keep_their_own_goals_and_deps(path):
    a, b = (scripted(then=lambda request: request.system, instructions=str, store=path) for _ in "ab")
    starts = [agent.start(str(n), session="s", deps=n) for n, agent in enumerate([a, b] * 3)]
    runs = await asyncio.gather(*starts)
    assert [(await run.result()).text for run in runs] == list("012345")
    assert (len(a.model.requests), len(b.model.requests)) == (3, 3)


async def test_a_goal_waits_behind_a_plain_run_and_a_plain_run_cannot_jump_the_queue(path):
    agent = scripted(stall := Stall(), then=echo, store=path)
    plain = asyncio.ensure_future(agent.run("one", session="s"))
    await stall.started.wait()
    with pytest.raises(SessionBusy):
        await agent.start("no", session="s", if_busy="reject")
    await agent.start("two", session="s")
    await crash()
    stall.go_on.set()
    assert (await plain).text == "Went on."
    with pytest.raises(SessionBusy, match="wait for their turn"):
        await agent.run("no", session="s")
    assert goals(await agent.wake("s")) == ["one", "two"]


@pytest.mark.parametrize("way", ["resume_all", "resume", "wake", "start"])
async def test_a_crash_loses_no_goal_and_runs_none_twice(path, way):
    _, stall, runs = await stalled("two", "three", store=path)
    await crash()
    agent = scripted(then=echo, tools=[stall.tool], store=path)
    arguments = {"resume_all": {}, "start": {"goal": "three", "session": "s", "key": runs[2].id}}
    await getattr(agent, way)(**arguments.get(way, {"session": "s"}))
    last = await (await agent.attach("s", runs[2].id)).result()
    assert (goals(last), stall.runs) == (["one", "two", "three"], 1)
    assert (await (await agent.attach("s", runs[1].id)).result()).text == "Re two"
    await agent.aclose()
    assert await agent.resume_all() == []


async def test_a_goal_that_had_deps_waits_until_it_is_given_some(path):
    _, stall, runs = await stalled("two", store=path, deps="lost")
    await crash()
    agent = scripted(then=lambda request: request.system, tools=[stall.tool], instructions=str, store=path)
    with pytest.raises(UsageError, match="was given deps="):
        await agent.wake("s")
    agent = scripted(
        then=lambda request: request.system, instructions=str, deps_factory=lambda s: f"of {s.id}", store=path
    )
    assert await agent.resume_all() == ["s"]
    assert (await (await agent.attach("s", runs[1].id)).result()).text == "of s"


async def test_a_queued_goal_keeps_its_options_across_a_crash(path):
    first, stall, _ = await stalled(store=path)
    options = {"criteria": ["Short"], "limits": Limits(turns=1), "settings": {"temperature": 0}}
    run = await first.start("two", session="s", **options)
    await crash()
    agent = scripted("Done.", then=call("add", x=1, y=1), tools=[stall.tool, add], store=path)
    await agent.resume_all()
    result = await (await agent.attach("s", run.id)).result()
    assert (result.status, result.turns, "Short" in goals(result)[-1]) == ("max_turns", 1, True)
    assert agent.model.requests[-1].settings == {"temperature": 0}


async def test_an_interrupt_is_for_its_own_run_only():
    agent, _, (one, two, three) = await stalled("two", "three")
    await two.interrupt()
    assert ((dropped := await two.result()).status, dropped.turns) == ("user_abort", 0)
    assert (await agent.attach("s")).id == one.id
    await one.interrupt()
    await one.interrupt()
    assert (await one.result()).status == "user_abort"
    assert ((last := await three.result()).status, goals(last)) == ("completed", ["one", "three"])


async def test_a_repeated_key_starts_nothing():
    agent, stall, _ = await stalled()
    runs = await asyncio.gather(*(agent.start("two", session="s", key="k") for _ in range(3)))
    with pytest.raises(UsageError, match="another request"):
        await agent.start("other", session="s", key="k")
    stall.go_on.set()
    await runs[0].result()
    runs.append(await agent.start("two", session="s", key="k", if_busy="reject"))
    assert [goals(await run.result()) for run in runs] == [["one", "two"]] * 4
    assert len({(await agent.start("new", key="n")).session for _ in range(2)}) == 1
    await agent.aclose()


async def test_every_cursor_reads_on_with_nothing_missing_or_repeated():
    script = ["I will add both.", call("add", x=1, y=2), call("add", x=3, y=4)], "They are 3 and 7."
    run = await (agent := scripted(*script, tools=[add])).start("Add.", session="s")
    events = run.events()
    seen = [(event, events.cursor) async for event in events]
    whole, again = [event for event, _ in seen], await agent.attach("s", run.id)
    for count, (_, cursor) in enumerate(seen[:-1], 1):
        joined = whole[:count] + [each async for each in again.events(after=cursor)]
        assert shown(joined) == "I will add both.They are 3 and 7."
        assert [e for e in joined if type(e) is not TextDelta] == [
            e for e in whole if type(e) is not TextDelta
        ]


@pytest.mark.parametrize("second_try", ["a b c d", "x y z", "a"])
async def test_a_reply_that_a_crash_cut_short_is_taken_back_only_if_it_changes(path, second_try):
    (first := scripted(store=path)).model = Talker("a b c d")
    run = await first.start("Speak.", session="s")
    await first.model.stall.started.wait()
    events = run.events()  # It comes late, and still hears the reply from its start.
    seen = [await anext(events), await anext(events)]
    await events.aclose()
    await crash()
    (agent := scripted(store=path)).model = Talker(second_try)
    agent.model.stall.go_on.set()
    seen += [each async for each in (await agent.resume("s")).events(after=events.cursor)]
    assert (shown(seen).strip(), Discard() in seen) == (second_try, second_try != "a b c d")


async def test_a_failed_run_raises_holds_up_no_other_and_can_be_resumed():
    stall = Stall()

    async def fail(request):
        await stall()
        raise ProviderError("Down.")

    agent = scripted(fail, echo, ProviderError("Down again."), "Back.")
    one, two, three = [await agent.start(each, session="s") for each in ("one", "two", "three")]
    stall.go_on.set()
    with pytest.raises(ProviderError, match="Down again"):
        await three.result()
    with pytest.raises(ProviderError, match="Down") as raised:
        await one.result()
    assert (raised.value.session, (await two.result()).text) == ("s", "Re two")
    assert (await (await agent.resume("s")).result()).text == "Back."


async def test_a_goal_that_cannot_start_is_dropped_with_its_error():
    agent = scripted(stall := Stall(), then=echo, instructions=lambda deps: str(1 / deps))
    runs = [await agent.start(str(n), session="s", deps=n) for n in (1, 0, 2)]
    with pytest.raises(StoicError, match="division by zero"):
        await agent.start("0", deps=0)
    stall.go_on.set()
    with pytest.raises(StoicError, match="division by zero"):
        await runs[1].result()
    assert goals(await runs[2].result()) == ["1", "2"]


async def test_an_approved_run_goes_on_in_the_background():
    agent = scripted(call("add", x=1, y=2), "Three.", tools=[add], governance=Governance(ask=["add"]))
    run = await agent.start("Add.", session="s")
    await agent.approve("s", (await run.result()).pending[0].id)
    assert (await (await agent.resume("s")).result()).text == (await run.result()).text == "Three."


@pytest.mark.parametrize("pending", [None, "keep", "decline"])
async def test_a_goal_behind_a_run_that_suspends_declines_nothing_unless_it_is_told_to(pending):
    stall = Stall()

    async def ask(request):
        await stall()
        return call("add", x=1, y=2)

    agent = scripted(ask, "Not yet.", "Three.", tools=[add], governance=Governance(ask=["add"]))
    one, two = (
        await agent.start("Add.", session="s"),
        await agent.start("News?", session="s", pending=pending),
    )
    stall.go_on.set()
    assert (await two.result()).text == "Not yet."
    if pending == "decline":
        assert ((await one.result()).status, await agent.pending("s")) == ("user_abort", [])
        return
    await agent.approve("s", (await one.result()).pending[0].id)
    assert ((last := await two.result()).status, last.text) == ("completed", "Three.")


async def test_a_queued_goal_goes_to_the_agent_that_has_the_session_and_passes_its_guardrails():
    class Guard:
        def check_input(self, text):
            if "bomb" in text:
                raise Blocked("No.")
            return text

    billing = scripted(then=echo, name="billing", guardrails=[Guard()])
    stall = Stall()

    async def hand_over(request):
        await stall()
        return call("transfer_to_billing")

    triage = scripted(hand_over, name="triage", handoffs=[billing])
    one, bomb, two = [await triage.start(each, session="s") for each in ("one", "bomb", "two")]
    stall.go_on.set()
    assert ((last := await two.result()).agent, goals(last)) == ("billing", ["one", "two"])
    assert (await bomb.result()).status == "blocked"
    speakers = [each async for each in one.events(speakers=True) if isinstance(each, Speaker)]
    assert speakers == [Speaker("triage"), Speaker("billing", "triage")]
    assert not [each async for each in one.events() if isinstance(each, Speaker)]


async def test_closing_lets_a_call_finish_and_leaves_the_rest_for_later(path):
    agent, stall, (_, two) = await stalled("two", store=path)
    reader, closing = asyncio.ensure_future(two.result()), asyncio.ensure_future(agent.aclose())
    await asyncio.sleep(0.02)
    stall.go_on.set()
    await closing
    with pytest.raises(StoicError, match="stopping"):
        await reader
    assert len(agent.model.requests) == 1
    assert (results(last := await two.result()), goals(last)) == (["Went on."], ["one", "two"])


@pytest.mark.parametrize("messages", [[], ["two"]])
async def test_a_new_process_takes_over_from_one_that_is_still_stopping(path, messages):
    old, stall, runs = await stalled(*messages, store=path)
    new = scripted(then=echo, tools=[stall.tool], store=path)
    await new.resume_all()
    closing = asyncio.ensure_future(old.aclose())
    await asyncio.sleep(0.05)
    stall.go_on.set()
    await closing
    last = await (await new.attach("s", runs[-1].id)).result()
    assert (goals(last), results(last)) == (["one", *messages], ["Went on."])


async def test_an_answer_beside_a_waiting_call_has_its_type():
    script = call("add", x=1, y=2), call("return_result", result=[1, 2])
    agent = scripted(*script, tools=[add], output=tuple[int, int], governance=Governance(ask=["add"]))
    _, news = [await agent.start(each, session="s") for each in ("Add.", "News?")]
    assert ((result := await news.result()).status, result.output) == ("suspended", (1, 2))


def test_the_end_of_an_event_loop_loses_nothing(path):
    agent, _, runs = asyncio.run(stalled("two", store=path))
    assert goals(asyncio.run(runs[1].result())) == ["one", "two"]
    asyncio.run(agent.aclose())


async def test_guardrails_see_a_goal_once_before_it_is_stored_and_count_in_its_run():
    judge = scripted(then=Reply("Fine.", usage=Usage(1000, 0)))

    class Guard:
        async def check_input(self, text):
            await judge.run("Judge.")
            if "bomb" in text:
                raise Blocked("No.")
            return text.replace("4111", "****")

    agent = scripted(stall := Stall(), then=Reply("Ok.", usage=Usage(1, 0)), guardrails=[Guard()])
    _, card, bomb = [await agent.start(each, session="s") for each in ("one", "card 4111", "bomb")]
    assert ((await bomb.result()).status, b"4111" in b"".join(await agent.store.inbox("s"))) == (
        "blocked",
        False,
    )
    stall.go_on.set()
    assert (goals(result := await card.result()), result.usage.input_tokens) == (["one", "card ****"], 1001)
    assert len(judge.model.requests) == 3


async def test_a_conversation_queues_its_messages_and_outlives_a_crash(path):
    chat = scripted(stall := Stall(), store=path).conversation("ann")
    await asyncio.gather(chat.start("one"), chat.start("two"))
    await stall.started.wait()
    await crash()
    agent = scripted(then=echo, store=path)
    await agent.resume_all()
    assert goals(await agent.conversation("ann").complete("three")) == ["one", "two", "three"]


async def test_an_export_keeps_the_queue_and_a_fork_does_not():
    agent, stall, runs = await stalled("two")
    stall.go_on.set()
    await agent.aclose()
    other = scripted(then=echo, tools=[stall.tool])
    await import_session(other.store, [line async for line in export_session(agent.store, "s")])
    assert goals(await other.wake("s")) == ["one", "two"]
    assert goals(await other.wake(await other.fork("s", turn=1))) == ["one"]
    assert (await (await other.attach("s", runs[1].id)).result()).text == "Re two"


async def test_a_wake_returns_though_a_signal_comes_just_after_the_queued_goal_is_suspended(path):
    class Signalling(SQLiteStore):
        async def acknowledge(self, session, count):
            await super().acknowledge(session, count)
            if await self.sessions(id=session, status="suspended"):
                await agent.signal(session, Signal("news"))

    _, stall, _ = await stalled("two", store=path)
    await crash()
    tools, rules = [stall.tool, add], Governance(ask=["add"])
    agent = scripted("Done.", call("add", x=1, y=2), tools=tools, governance=rules, store=Signalling(path))
    result = await asyncio.wait_for(agent.wake("s"), 10)
    assert (result.status, goals(result)) == ("suspended", ["one", "two"])


async def test_a_started_run_has_its_callers_variables_but_cannot_escape_a_budget():
    user = ContextVar("user")
    inner = scripted(then=lambda request: user.get())

    async def hand_on(ctx: ToolContext):
        return (await (await inner.start("Who?")).result()).text

    user.set("ann")
    outer = scripted(*[call("hand_on"), "Done."] * 2, tools=[hand_on])
    assert results(await outer.run("Go")) == ["ann"]
    assert "escape its budget" in results(await outer.run("Go", limits=Limits(tokens=9000)))[0]


async def test_mistakes_are_refused_at_once(monkeypatch):
    agent, _, (run, _) = await stalled("two")
    for options in (
        {"if_busy": "que"},
        {"key": ""},
        {"project": "none"},
        {"model": "no:such"},
        {"limits": 3},
    ):
        with pytest.raises(UsageError):
            await agent.start("x", session="s", **options)
    with pytest.raises(UsageError, match="history"):
        await agent.start("x", session="s", history=[{"role": "user", "content": "Hi"}])
    with pytest.raises(UsageError, match="belongs to"):
        await scripted(name="other", store=agent.store).start("x", session="s")
    for id in ("nope", "run-99"):
        with pytest.raises(UsageError, match="no run"):
            await agent.attach("s", id)
    with pytest.raises(UsageError, match="cursor"):
        run.events(after="-1")
    monkeypatch.setattr("stoic.runtime.queue.MOST_QUEUED", 1)
    with pytest.raises(SessionBusy, match="waiting"):
        await agent.start("x", session="s")
    await crash()
