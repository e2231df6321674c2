"""What `stoic.testing` offers for workflows."""

import asyncio
from datetime import timedelta

from stoic import Agent, OutcomeUnknown, Signal, ToolContext, tool, workflow
from stoic.testing import ScriptedModel, call, crashes, skip_time


async def test_time_is_skipped():
    @workflow(store=":memory:")
    async def slow(flow) -> timedelta:
        start = flow.now()
        await flow.sleep(timedelta(days=1))
        await asyncio.sleep(3600)
        return flow.now() - start

    with skip_time():
        assert (await slow.run()).output.total_seconds() // 3600 == 25
    await slow.run(session="s")
    with skip_time(timedelta(days=1)):
        assert (await slow.wake("s")).status == "suspended"
    with skip_time(timedelta(days=2)):
        assert (await slow.wake("s")).status == "completed"


async def test_a_crash_at_any_write_repeats_no_effect():
    reader = Agent(ScriptedModel(then=call("return_result", result=7)), store=":memory:")

    @tool(reconcile=lambda ctx, cents: ctx.deps.get(ctx.key))
    def charge(ctx: ToolContext, cents: int) -> int:
        assert ctx.key not in ctx.deps
        return ctx.deps.setdefault(ctx.key, cents)

    @workflow(store=":memory:")
    async def pay(flow) -> int:
        async def one(n):
            return await flow.step(charge, await reader.think(int).text(f"Item {n}"), key=n)

        total = sum(await asyncio.gather(one(1), one(2)))
        await flow.wait("go")
        try:
            await flow.step(mails.append, total)
        except OutcomeUnknown:
            unknown.append(1)
        return total

    seen, unknown = [], []
    async for crash in crashes(pay):
        bank, mails = {}, []
        await crash.run(deps=bank)
        await pay.signal(crash.session, Signal("go"))
        assert (await crash.wake(deps=bank)).output == 14, crash
        assert (list(bank.values()), len(mails) <= 1) == ([7, 7], True), crash
        seen.append(crash.has_happened)
    assert seen.count(True) > 20
    assert unknown
