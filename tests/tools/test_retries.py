import asyncio
from types import SimpleNamespace as Hooks

import pytest

from stoic import Error, ToolContext, UsageError, tool, workflow
from stoic.governance import Governance
from stoic.runtime import retries
from stoic.runtime.views import audit_of
from stoic.testing import call
from stoic.tools import MCP, ToolError
from tests.support.agents import scripted


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    monkeypatch.setattr(retries, "_FIRST_WAIT_SECONDS", 0.001)


def flaky(*failures, **options):
    tries = []

    @tool(idempotent=True, **options)
    async def fetch(ctx: ToolContext, pages: list[int]) -> str:
        tries.append((ctx.key, pages.pop()))
        failure = failures[len(tries) - 1] if len(tries) <= len(failures) else None
        if failure == "hang":
            await asyncio.Event().wait()
        if failure:
            raise failure
        return "Got it."

    return fetch, tries


def agent_with(fetch, **options):
    return scripted(call("fetch", pages=[1]), then="Done.", tools=[fetch], **options)


async def test_the_tries_are_one_call_and_the_audit_has_each():
    fetch, tries = flaky(ValueError("Busy."), "hang", retries=2, timeout=0.05)
    agent = agent_with(fetch, governance=Governance(rate_limits={"fetch": (1, 60)}))
    events = [each async for each in agent.stream("Go", session="s")]
    assert events[-1].result.messages[2].text == "Got it."
    assert len(tries) == 3 and len(set(tries)) == 1
    assert sum(isinstance(each, Error) for each in events) == 2
    allowed, *failed = await audit_of(agent.store, "s")
    assert [allowed.verdict, *(each.reason for each in failed)] == [
        "allow",
        "ValueError: Busy",
        "TimeoutError: This call timed out after 0.05 seconds",
    ]


@pytest.mark.parametrize(("error", "count"), [(ValueError("No."), 3), (ToolError("No."), 1)])
async def test_the_model_gets_the_last_error(error, count):
    fetch, tries = flaky(*[error] * 9, retries=2)
    told = (await agent_with(fetch).run("Go")).messages[2]
    assert told.is_error and told.text.endswith("No.") and len(tries) == count


async def test_what_after_tool_hides_is_not_logged_for_a_failed_try():
    fetch, _ = flaky(ValueError("Ann's card"), retries=1)
    agent = agent_with(fetch, hooks=[Hooks(after_tool=lambda call, result: "Hidden.")])
    events = [each async for each in agent.stream("Go", session="s")]
    assert "Ann" not in repr([events, await agent.store.read("s")])


async def until_it_waits(agent):
    run = asyncio.create_task(agent.run("Go", session="s"))
    while not any(b'"retried"' in each for each in await agent.store.read("s")):
        await asyncio.sleep(0.01)
    return run


async def test_an_interrupt_ends_the_wait(monkeypatch):
    monkeypatch.setattr(retries, "_FIRST_WAIT_SECONDS", 30)
    fetch, tries = flaky(OSError(), retries=1)
    run = await until_it_waits(agent := agent_with(fetch))
    await agent.interrupt("s")
    assert ((await run).status, len(tries)) == ("user_abort", 1)


async def test_a_crash_between_tries_gives_no_more_of_them(monkeypatch):
    monkeypatch.setattr(retries, "_FIRST_WAIT_SECONDS", 30)
    fetch, tries = flaky(*[OSError()] * 9, retries=1)
    run = await until_it_waits(agent := agent_with(fetch))
    run.cancel()
    await asyncio.wait([run])
    assert (await agent.wake("s")).messages[2].is_error and len(tries) == 2


async def test_a_later_try_has_the_answers_of_the_first():
    failures = [OSError()]

    @tool(idempotent=True, retries=1)
    def pick(ctx: ToolContext):
        answer = ctx.ask("Which?")
        if failures:
            raise failures.pop()
        return answer

    answers = iter(["This.", "Asked twice."])
    agent = scripted(call("pick"), "Done.", tools=[pick], on_suspend=lambda pending: next(answers))
    assert (await agent.run("Go")).messages[2].text == "This."


@pytest.mark.parametrize(("of_the_step", "count"), [(None, 3), (0, 1), (1, 2)])
async def test_a_step_has_its_tools_retries_unless_it_gives_its_own(of_the_step, count):
    fetch, tries = flaky(*[ValueError()] * 9, retries=2)

    @workflow(store=":memory:")
    async def job(flow) -> None:
        with pytest.raises(ValueError):
            await flow.step(fetch, [1, 1, 1], retries=of_the_step)

    assert ((await job.run()).status, len(tries)) == ("completed", count)


def test_retries_need_a_tool_that_is_safe_to_repeat():
    with pytest.raises(UsageError, match="print may not be safe to repeat"):
        tool(print, retries=1)
    with pytest.raises(UsageError, match="whole number"):
        tool(print, idempotent=True, retries=True)
    with pytest.raises(UsageError, match="trusted=True"):
        MCP(["server"], retries=1)
