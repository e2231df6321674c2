"""Whatever a run causes counts in its usage, once, and stops at its budget."""

import asyncio
from types import SimpleNamespace

import pytest

from stoic import Limits, OutputError, Usage, UsageError, open_store, tool
from stoic.harness import JudgeLoop
from stoic.providers import Reply
from stoic.testing import ScriptedModel, call
from tests.support.agents import Stall, results, scripted

CENT = Usage(10, 1, usd=0.01)


class Thinker:
    """An agent whose every answer costs the same, and that knows what it has been paid."""

    def __init__(self, usd=1.0, store=":memory:"):
        self.usd, self.calls, self.at_once, self.most_at_once = usd, 0, 0, 0
        self.agent = scripted(then=self._answer, name="thinker", store=store)

    async def _answer(self, request):
        self.calls, self.at_once = self.calls + 1, self.at_once + 1
        self.most_at_once = max(self.most_at_once, self.at_once)
        await asyncio.sleep(0.02)
        self.at_once -= 1
        usage = Usage(100, 10, usd=self.usd)
        if request.tool_choice == "required":
            return Reply(calls=[call("return_result", result=7)], usage=usage)
        return Reply("Seven.", usage=usage)

    def think(self, number=0, **options):
        return self.agent.think(int, **options).text(f"Question {number:02}.")


def boss(work, limits=None, **options):
    script = Reply(calls=[call("work")], usage=CENT), Reply("Done.", usage=CENT)
    tools = [tool(work, name="work", description="Work.") if callable(work) else work]
    return scripted(*script, tools=tools, limits=limits, **options)


def twenty(thinker):
    async def in_turn():
        return [await thinker.think(n) for n in range(20)]

    async def at_once():
        return await asyncio.gather(*map(thinker.think, range(20)))

    async def whole_runs():
        return len(await asyncio.gather(*(thinker.agent.run("Go.") for _ in range(20))))

    def on_a_thread():
        return [thinker.think(n).sync() for n in range(20)]

    def sync_runs():
        return [thinker.agent.run_sync("Go.").status for _ in range(20)]

    async def blocking_the_loop():
        return on_a_thread()

    async def on_many_threads():
        return await asyncio.gather(*(asyncio.to_thread(lambda: thinker.think().sync()) for _ in range(20)))

    async def two_deep():
        return (await boss(at_once).run("Go.")).text

    ways = in_turn, at_once, whole_runs, on_a_thread, sync_runs, blocking_the_loop, on_many_threads, two_deep
    return {way.__name__: way for way in ways}


@pytest.mark.parametrize("way", twenty(None))
async def test_twenty_calls_inside_a_tool_stop_at_the_budget(way):
    thinker = Thinker()
    result = await boss(twenty(thinker)[way], Limits(usd=2)).run("Go.")
    assert (result.status, thinker.calls) == ("cost_budget", 2)
    assert result.usage.usd == pytest.approx(2.02 if way == "two_deep" else 2.01)


@pytest.mark.parametrize("way", twenty(None))
def test_they_count_when_the_run_itself_was_started_without_await(way):
    thinker = Thinker()
    result = boss(twenty(thinker)[way]).run_sync("Go.")
    assert result.status == "completed"
    assert result.usage.usd == pytest.approx(20.04 if way == "two_deep" else 20.02)


async def test_a_token_limit_holds_too():
    thinker = Thinker(usd=None)
    result = await boss(twenty(thinker)["at_once"], Limits(tokens=500)).run("Go.")
    assert (result.status, thinker.calls, result.usage.total_tokens) == ("token_budget", 5, 561)


async def test_a_model_that_reports_no_usage_still_meets_a_token_limit():
    silent = scripted(then=Reply("Words."))

    async def work():
        return [(await silent.run("Words. " * 100)).status for _ in range(20)]

    assert (await boss(work, Limits(tokens=500)).run("Go.")).status == "token_budget"
    assert len(silent.model.requests) == 3


async def test_calls_go_at_once_while_the_budget_has_room():
    thinker = Thinker()
    result = await boss(twenty(thinker)["at_once"], Limits(usd=100)).run("Go.")
    assert (result.status, thinker.most_at_once) == ("completed", 19)


async def test_a_blocked_loop_does_not_wait_for_its_own_call():
    thinker = Thinker()

    async def work():
        first = asyncio.create_task(thinker.think())
        while not thinker.at_once:
            await asyncio.sleep(0)
        return thinker.think().sync() + await first

    assert (await boss(work, Limits(usd=5)).run("Go.")).usage.usd == pytest.approx(2.02)


@pytest.mark.parametrize("way", ["at_once", "whole_runs", "on_a_thread"])
async def test_a_model_with_no_price_fails_the_run_that_has_a_dollar_limit(way):
    thinker = Thinker(usd=None)
    with pytest.raises(UsageError, match="scripted reported no cost"):
        await boss(twenty(thinker)[way], Limits(usd=2)).run("Go.")
    assert thinker.calls == 1


async def test_the_thinks_of_hooks_and_guardrails_count():
    thinker = Thinker()

    async def consult(*_):
        await thinker.think()

    async def check(text):
        await thinker.think()
        return text

    hook = SimpleNamespace(before_tool=consult, after_tool=consult)
    guard = SimpleNamespace(check_input=check, check_output=check)
    result = await boss(lambda: "Fine.", hooks=[hook], guardrails=[guard]).run("Go.")
    assert thinker.calls >= 4
    assert result.usage.usd == pytest.approx(thinker.calls + 0.02)


async def test_a_guardrail_that_the_budget_stops_lets_nothing_through():
    thinker = Thinker()

    async def check(text):
        await thinker.think()
        return text

    guard = SimpleNamespace(check_output=check)
    agent = scripted(Reply("Rude.", usage=Usage(usd=3)), guardrails=[guard], limits=Limits(usd=2))
    result = await agent.run("Go.")
    assert (result.status, result.text, result.usage.usd, thinker.calls) == ("cost_budget", "", 3, 0)


async def test_a_blocked_goal_reports_what_its_check_cost():
    thinker = Thinker()

    async def check(text):
        await thinker.think()
        return ""

    result = await scripted(guardrails=[SimpleNamespace(check_input=check)]).run("Go.")
    assert (result.status, result.usage.usd) == ("blocked", 1)


async def test_a_reply_counts_if_the_run_ends_while_a_guardrail_reads_it():
    async def check(text):
        await asyncio.Event().wait()

    agent = scripted(Reply("Hello.", usage=CENT), guardrails=[SimpleNamespace(check_output=check)])
    result = await agent.run("Go.", limits=Limits(seconds=0.2))
    assert (result.status, result.usage) == ("timeout", CENT)


@pytest.mark.parametrize("job, paid", [("batch", 5), (None, 8)])
async def test_what_was_spent_before_a_crash_counts_once(job, paid):
    thinker, stall, has_crashed = Thinker(), Stall(), False

    @tool(idempotent=True)
    async def work():
        """Work."""
        for number in range(5):
            if number == 3 and not has_crashed:
                await stall(None)
            await thinker.think(number, job=job)

    agent = boss(work)
    await stall.crash(agent.run("Go.", session="s"))
    has_crashed = True
    result = await agent.wake("s")
    assert (thinker.calls, result.usage.usd) == (paid, pytest.approx(paid + 0.02))


async def test_the_budget_holds_after_a_wake():
    thinker, stall = Thinker(), Stall()

    @tool(idempotent=True)
    async def work():
        """Work."""
        await thinker.think()
        await thinker.think()
        await stall(None)

    agent = boss(work, Limits(usd=3))
    await stall.crash(agent.run("Go.", session="s"))
    result = await agent.wake("s")
    assert (result.status, thinker.calls) == ("cost_budget", 3)
    assert "cost_budget" in results(result)[0]


async def test_a_charge_is_durable_above_before_its_answer_is_used(tmp_path):
    thinker, seen = Thinker(), []

    def work():
        thinker.think().sync()
        seen.extend(asyncio.run(open_store(tmp_path / "a.db").read("s")))

    await boss(work, store=tmp_path / "a.db").run("Go.", session="s")
    assert b'"charged"' in seen[-1]


async def test_work_that_outlives_its_run_still_stops_at_the_budget():
    thinker, go, tasks = Thinker(), asyncio.Event(), []

    async def later():
        await go.wait()
        await twenty(thinker)["in_turn"]()

    async def work():
        tasks.append(asyncio.create_task(later()))

    assert (await boss(work, Limits(usd=2)).run("Go.")).status == "completed"
    go.set()
    with pytest.raises(OutputError, match="cost_budget"):
        await tasks[0]
    assert thinker.calls == 2


async def test_a_run_after_another_is_its_own():
    thinker = Thinker()
    await boss(twenty(thinker)["in_turn"], Limits(usd=1)).run("Go.")
    assert await thinker.think() == 7


async def test_an_agent_inside_a_provider_counts_as_the_provider_reports_it():
    thinker = Thinker()

    async def delegate(request):
        return Reply("Seven.", usage=(await thinker.agent.run("Go.")).usage)

    async def work():
        return (await scripted(delegate).run("Go.")).text

    assert (await boss(work, Limits(usd=5)).run("Go.")).usage.usd == pytest.approx(1.02)


async def test_a_closing_summary_is_in_the_log_and_the_listing():
    writer = ScriptedModel(Reply("They said hello.", usage=Usage(usd=2)), name="writer")
    agent = scripted(Reply("Hello.", usage=Usage(usd=1)), compaction_model=writer)
    session = (await agent.conversation("ann").complete("Hello.")).session
    await agent.conversation("ann").close()
    assert (await agent.store.info(session)).usage.usd == 3
    assert b'"model":"writer"' in (await agent.store.read(session))[-1]
    assert (await agent.wake(session)).usage.usd == 1


async def test_a_harness_and_its_judge_count_inside_a_tool():
    verdict = call("return_result", result={"criterion_1": {"reason": "It is.", "met": True}})
    judge = scripted(Reply(calls=[verdict], usage=Usage(usd=2)), name="judge")

    async def work():
        return (await JudgeLoop(Thinker().agent, judge).run("Count.", criteria=["Short"])).passed

    result = await boss(work, Limits(usd=5)).run("Go.")
    assert (results(result), result.usage.usd) == (["true"], pytest.approx(3.02))
