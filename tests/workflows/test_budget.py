"""A workflow that its budget has stopped goes on with a higher one."""

import asyncio

import pytest

from stoic import Agent, Flow, Limits, Signal, Usage, open_store, workflow
from stoic.providers import Reply
from stoic.testing import call, crashes
from tests.support.serving import serving


class Dear:
    """Each reply costs a dollar. A goal takes two: one calls a tool, and one answers."""

    name, calls = "dear", 0

    async def complete(self, request, emit):
        self.calls += 1
        usage, last = Usage(1, 1, usd=1.0), request.messages[-1]
        if last.role == "user":
            return Reply(calls=[call("post", item=last.text)], usage=usage)
        return Reply("Done.", usage=usage)


class Batch:
    def __init__(self):
        self.store, self.model, self.posted = open_store(":memory:"), Dear(), []

    def under(self, usd, *, nested=False, asks=False, seconds_to_post=0):
        async def post(item: str) -> None:
            await asyncio.sleep(seconds_to_post)
            self.posted.append(item)

        agent = Agent(self.model, tools=[post], store=self.store)

        async def items(flow: Flow) -> list[str]:
            return [each.text for each in await asyncio.gather(*map(agent.run, "abc"))]

        async def body(flow: Flow) -> list[str]:
            if nested:
                return (await workflow(store=self.store)(items).run()).output
            return (await asyncio.gather(items(flow), *[flow.ask("Go on?")] if asks else []))[0]

        return workflow(store=self.store, name="batch", limits=Limits(usd=usd))(body)

    def is_whole(self, result):
        done = result.status, result.output, result.usage.usd, self.model.calls, sorted(self.posted)
        return done == ("completed", ["Done."] * 3, 6, 6, ["a", "b", "c"])


@pytest.mark.parametrize("nested", [False, True])
@pytest.mark.parametrize("usd", [1, 2, 3, 4, 5])
async def test_it_goes_on_with_nothing_lost_or_repeated(usd, nested):
    batch = Batch()
    made = batch.under(usd, nested=nested)
    assert (await made.run(session="s")).status == "cost_budget"
    assert ((await made.wake("s")).status, batch.model.calls) == ("cost_budget", usd)
    assert (await batch.store.info("s")).status == "cost_budget"
    assert batch.is_whole(await made.wake("s", limits=Limits(usd=10)))


@pytest.mark.parametrize("nested", [False, True])
async def test_one_childs_refusal_does_not_cut_short_anothers_call(nested):
    made = (batch := Batch()).under(2, nested=nested, seconds_to_post=0.2)
    assert ((await made.run(session="s")).status, len(batch.posted)) == ("cost_budget", 2)
    assert batch.is_whole(await made.wake("s", limits=Limits(usd=10)))


async def test_the_new_limit_counts_what_was_spent_before():
    made = (batch := Batch()).under(2)
    await made.run(session="s")
    assert ((await made.run(session="s", limits=Limits(usd=4))).status, batch.model.calls) == (
        "cost_budget",
        4,
    )


async def test_the_workflows_own_limit_may_be_raised():
    await (batch := Batch()).under(2).run(session="s")
    assert batch.is_whole(await batch.under(10).wake("s"))


@pytest.mark.parametrize("at_first", [True, False])
async def test_a_callers_limit_is_not_replaced_by_the_workflows(at_first):
    await (batch := Batch()).under(1).run(session="s", limits=Limits(usd=2) if at_first else None)
    await batch.under(1).wake("s", limits=None if at_first else Limits(usd=2))
    assert ((await batch.under(10).wake("s")).status, batch.model.calls) == ("cost_budget", 2)


async def test_a_question_waits_until_it_goes_on():
    made = (batch := Batch()).under(2, asks=True)
    assert ((await made.run(session="s")).pending, await made.pending("s")) == ([], [])
    (question,) = (await made.wake("s", limits=Limits(usd=10))).pending
    await made.approve("s", question.id)
    assert batch.is_whole(await made.wake("s"))


async def test_a_limit_given_to_a_wake_holds_for_a_workflow_that_waits():
    agent = Agent(model := Dear(), store=":memory:")

    @workflow(store=":memory:")
    async def made(flow: Flow) -> None:
        await flow.wait("go")
        await agent.run("a")

    await made.run(session="s")
    await made.wake("s", limits=Limits(usd=1))
    await made.signal("s", Signal("go"))
    assert ((await made.wake("s")).status, model.calls) == ("cost_budget", 1)


async def test_a_crash_at_any_write_leaves_it_able_to_go_on():
    def post(item: str) -> None:
        pass

    agent = Agent(Dear(), tools=[post], store=":memory:")

    @workflow(store=":memory:", limits=Limits(usd=1))
    async def made(flow: Flow) -> str:
        return (await agent.run("a")).text

    async for crash in crashes(made):
        assert (await crash.run()).status == "cost_budget", crash
        assert (await made.wake(crash.session, limits=Limits(usd=9))).output == "Done.", crash


async def test_a_server_continues_it_only_when_asked():
    await (batch := Batch()).under(2).run(session="s")
    async with serving(batch.under(10)) as api:
        assert (await api("GET /sessions/s"))["status"] == "cost_budget"
        await api("POST /sessions/s/wake")
        assert (await api.reaches("s", "completed"))["output"] == ["Done."] * 3
        again = await api("POST /agents/batch/runs", {"session": "s", "wait": True})
    assert (again["status"], batch.model.calls) == ("completed", 6)
