import re

import pytest

from stoic import Agent, Error, Limits, ProviderError, Signal
from stoic.providers import OpenAI, OpenAIResponses, Reply
from stoic.runtime.views import context_use
from stoic.testing import ScriptedModel, call
from stoic.tools import plan
from tests.support.agents import Stall, results, scripted
from tests.support.command_line import stoic
from tests.support.model_server import ModelServer, Raw
from tests.support.strict_window import FACT, GOAL, StrictWindow, page

SMALL = Limits(context=3000, turns=None)
OVERFLOW = ProviderError("Too long.", "context_overflow")


def reading(pages, summary="A summary.", words=""):
    """A script that reads so many pages, and answers each request for a summary with `summary`."""
    numbers = iter(range(1, pages + 1))

    def line(request):
        if not request.tools:
            return summary(request) if callable(summary) else summary
        return next(([words, call("page", number=n)] for n in numbers), "Done.")

    return line


@pytest.mark.parametrize("told_window", [True, False])
async def test_a_thousand_turns_fit_a_small_window(told_window):
    script = StrictWindow(8000, turns=1000)
    with ModelServer(then=script, keep=False) as server:
        agent = Agent(OpenAI("m", base_url=server.url), tools=[page], store=":memory:")
        result = await agent.run(GOAL, limits=Limits(turns=None, context=8000 if told_window else None))
    assert FACT in result.text
    assert script.without_goal == 0
    assert script.overflows <= script.requests / 100
    assert script.repeated / script.sent >= 0.8 or not told_window


async def test_stubs_come_before_any_summary_and_the_reader_with_the_first_cut():
    agent = scripted(then=reading(14), tools=[page])
    result = await agent.run(GOAL, session="s", limits=Limits(context=8000))
    assert [each.method for each in (await context_use(agent.store, "s")).compactions] == ["stubs"]
    assert results(result)[0].startswith("[Removed. See read_history(handle=")
    assert [len(agent.model.requests[index].tools) for index in (0, -1)] == [1, 2]


async def test_an_oversized_result_is_cut_and_can_be_paged_whole():
    text, pages = "".join(f"Ligne n° {n}\n" for n in range(2000)), []

    def line(request):
        last = request.messages[-1].text
        if cut := re.search(r"handle=(\d+), offset", last):
            assert (last[:30], last[-30:]) == (text[:30], text[-30:])
            pages.append(int(cut[1]))
            return call("read_history", handle=pages[0])
        body, _, offset = last.partition("\n[Go on with offset=")
        pages.append(body)
        return call("read_history", handle=pages[0], offset=int(offset.split(",")[0])) if offset else "Done."

    def dump():
        return text

    await scripted(call("dump"), then=line, tools=[dump]).run("Go", limits=Limits(context=16_000))
    assert "".join(pages[1:]) == text


async def test_large_parallel_results_rarely_need_a_summary():
    def dump():
        return "Wide 漢字 text. " * 900

    agent = scripted(then=lambda r: [call("dump")] * 2 if r.tools else "A summary.", tools=[dump])
    await agent.run(GOAL, limits=Limits(context=8000, turns=30))
    assert sum(not request.tools for request in agent.model.requests) <= 6
    assert all("Wide" in request.messages[-1].text for request in agent.model.requests[1:])


async def test_fault_2_the_goal_plan_and_signals_survive_and_no_result_is_orphaned():
    first = [call("plan", steps=[{"step": "Read it all", "status": "doing"}]), call("page", number=0)]
    agent = scripted(first, then=reading(30, words="Thinking aloud. " * 30), tools=[page, plan])
    await agent.signal("s", Signal("alert", "Mind page nine"))
    await agent.run(GOAL, session="s", criteria=["No page twice"], limits=SMALL)
    opening = agent.model.requests[-1].messages[0].text
    for kept in (GOAL, "No page twice", "[>] Read it all", "Mind page nine", "A summary.", "summary of"):
        assert kept in opening


async def test_fault_5_reasoning_is_not_split_from_its_follower():
    def line(request):
        if "tools" not in request:
            return "A summary."
        n = len(server.requests)
        reasoning = f'{{"type":"reasoning","id":"rs_{n}","summary":[],"encrypted_content":"x"}}'
        made = f'{{"type":"function_call","id":"fc_{n}","call_id":"c{n}","name":"page",'
        made += '"arguments":{"number":1}}'
        return Raw(f'{{"status":"completed","output":[{reasoning},{made}]}}')

    with ModelServer(then=line) as server:
        agent = Agent(OpenAIResponses("m", base_url=server.url), tools=[page], store=":memory:")
        await agent.run(GOAL, limits=SMALL | Limits(turns=30))
    assert any("tools" not in request for request in server.requests)
    assert any(item.get("type") == "reasoning" for request in server.requests for item in request["input"])
    for request in server.requests:
        ids = [item["id"] for item in request["input"] if "id" in item]
        assert [each.replace("rs_", "fc_") for each in ids[::2]] == ids[1::2]


async def test_fault_18_a_history_far_beyond_the_window_is_summarised_within_it():
    history = [{"role": role, "content": "Much talk. " * 400} for role in ("user", "assistant")] * 200
    script = StrictWindow(3000, turns=0)
    with ModelServer(script, "Done.") as server:
        agent = Agent(OpenAI("m", base_url=server.url), store=":memory:")
        assert (await agent.run(GOAL, history=history, limits=SMALL)).text == "Done."
    assert (script.summaries, script.overflows) == (1, 0)
    assert len(server.bodies[1]) < 3000 * 4


@pytest.mark.parametrize("summary", [ProviderError("Down."), " ", Reply("No.", stop="refusal")])
async def test_a_failed_summary_gives_way_to_a_digest(summary):
    agent = scripted(then=reading(12, summary, "Thinking aloud. " * 30), tools=[page])
    events = [event async for event in agent.stream(GOAL, limits=SMALL)]
    assert re.search(r"digest of.*#\d+ tool: Page", agent.model.requests[-1].messages[0].text, re.DOTALL)
    assert any(isinstance(event, Error) for event in events) == isinstance(summary, Exception)


async def test_another_model_can_summarise_and_its_usage_counts():
    clerk = ScriptedModel(then="The clerk's summary.")
    agent = scripted(then=reading(12, None, "Thinking aloud. " * 30), tools=[page], compaction_model=clerk)
    result = await agent.run(GOAL, limits=SMALL)
    assert "The clerk's summary." in result.messages[0].text
    assert result.turns == len(agent.model.requests)


async def test_a_crash_during_a_summary_loses_nothing(tmp_path):
    stall = Stall()
    agent = scripted(then=reading(12, stall, "Thinking aloud. " * 30), tools=[page], store=None)
    await stall.crash(agent.run(GOAL, session="s", limits=SMALL))
    stall.go_on.set()
    assert ((await agent.wake("s")).turns, stall.runs >= 2) == (13, True)
    assert "summary" in stoic("context", "s", cwd=tmp_path).stdout


async def test_an_overflow_with_nothing_left_to_compact_is_raised():
    agent = scripted(call("page", number=1), then=OVERFLOW, tools=[page])
    with pytest.raises(ProviderError) as raised:
        await agent.run(GOAL)
    assert raised.value is OVERFLOW
    assert len(agent.model.requests[-1].messages) == 1


@pytest.mark.parametrize("slot", ["instructions", "goal", "knowledge"])
async def test_a_fixed_slot_that_is_too_big_is_named(slot):
    texts = dict.fromkeys(["instructions", "goal", "knowledge"], "Short.") | {slot: "Long. " * 3000}
    agent = scripted(instructions=texts["instructions"], initial_memory=[texts["knowledge"]])
    with pytest.raises(ProviderError, match=f"cannot hold the {slot}"):
        await agent.run(texts["goal"], limits=SMALL)


@pytest.mark.model
async def test_the_local_model_gets_through_a_compaction():
    notes = [f"Note {n}: shelf {n} of the storeroom holds {n * 3} boxes of paper." for n in range(60)]
    history = [
        {"role": role, "content": text}
        for note in notes
        for role, text in (("user", note), ("assistant", "Noted."))
    ]
    agent = Agent("local:tiny", store=":memory:", settings={"max_tokens": 30})
    result = await agent.run("Say hello.", session="s", history=history, limits=Limits(context=1200))
    assert [each.method for each in (await context_use(agent.store, "s")).compactions] == ["summary"]
    assert result.text


@pytest.mark.parametrize("has_own_model", [False, True])
async def test_a_closing_summary_has_only_the_settings_that_suit_it(has_own_model):
    own = ScriptedModel("A summary.") if has_own_model else None
    settings = {"temperature": 0, "parallel_tool_calls": False, "response_format": {"type": "json_object"}}
    agent = scripted("{}", "A summary.", settings=settings, compaction_model=own)
    await agent.conversation("ann").complete("Hi")
    await agent.conversation("ann").close()
    assert (own or agent.model).requests[-1].settings == ({} if own else {"temperature": 0})
