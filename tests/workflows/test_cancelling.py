"""Cancelled branches and children clean up, and concurrent code takes the same path on every wake."""

import asyncio
import gc

import pytest

from stoic import Limits, Signal, UsageError, tool, workflow
from stoic.runtime.calls import GRACE_SECONDS
from stoic.storage import SQLiteStore, StoreError
from stoic.testing import crashes
from tests.support.agents import Stall, scripted

GO = Signal("go")


def flow_of(function, **options):
    return workflow(store=":memory:", **options)(function)


async def booking(flow, name, undoings=1):
    try:
        await flow.wait("never")
    finally:
        for number in range(undoings):
            await flow.step(flow.deps.append, f"{name}{number}")


async def interrupted(made, ran):
    await made.run(session="s", deps=ran)
    await made.interrupt("s")
    return await made.wake("s", deps=ran)


async def test_every_branch_of_an_interrupted_gather_finishes_cleaning_up():
    async def body(flow):
        await asyncio.gather(booking(flow, "a"), booking(flow, "b", 3))

    ran = []
    assert (await interrupted(flow_of(body), ran)).status == "user_abort"
    assert sorted(ran) == ["a0", "b0", "b1", "b2"]


async def test_the_loser_of_a_race_cleans_up_though_the_code_returns_at_once():
    async def body(flow):
        loser = asyncio.create_task(booking(flow, "a", 2))
        await flow.sleep(0)
        loser.cancel()
        return "won"

    ran = []
    assert ((await flow_of(body).run(deps=ran)).output, ran) == ("won", ["a0", "a1"])


async def test_a_task_group_cancels_in_the_same_order_on_every_wake():
    async def body(flow):
        order = []

        async def branch(number):
            try:
                await flow.wait("never")
            finally:
                order.append(number)

        with pytest.raises(TimeoutError):
            async with asyncio.timeout(0.001), asyncio.TaskGroup() as group:
                for number in range(30):
                    group.create_task(branch(number))
        orders.append(order)
        await flow.wait("go")

    made, orders = flow_of(body), []
    for _ in range(4):
        await made.signal("s", Signal("other"))
        await made.run(session="s")
    assert orders == orders[:1] * 4


async def test_as_completed_starts_its_coroutines_in_their_order():
    async def body(flow):
        slot = asyncio.Semaphore(1)

        async def one(number):
            async with slot:
                return await flow.step(abs, number)

        coroutines = [one(number) for number in range(30)]
        return [await each for each in asyncio.as_completed(coroutines)]

    assert (await flow_of(body).run()).output == list(range(30))


@pytest.mark.filterwarnings("ignore:coroutine .* was never awaited")
async def test_as_completed_refuses_coroutines_that_have_no_order():
    async def body(flow):
        return [await each for each in asyncio.as_completed({flow.sleep(0), flow.sleep(0)})]

    with pytest.raises(UsageError, match="give as_completed a list"):
        await flow_of(body).run()
    gc.collect()


def parent_of(child):
    inner = flow_of(child)

    async def body(flow):
        try:
            await inner.run()
        finally:
            await flow.step(flow.deps.append, "parent")

    return flow_of(body)


async def test_a_cancelled_child_may_wait_while_it_cleans_up():
    async def child(flow):
        try:
            await flow.wait("never")
        finally:
            await flow.ask("Refund?")
            await flow.sleep(0.001)
            await flow.step(flow.deps.append, "child")

    made, ran = parent_of(child), []
    (pending,) = (await interrupted(made, ran)).pending
    await made.approve("s", pending.id)
    assert ((await made.wake("s", deps=ran)).status, ran) == ("user_abort", ["child", "parent"])


async def test_a_crash_does_not_interrupt_a_child_twice():
    async def child(flow):
        try:
            await flow.wait("never")
        finally:
            await flow.sleep(0)
            flow.deps.append("cleaned")

    inner = flow_of(child)

    async def body(flow):
        task = asyncio.create_task(inner.run())
        await flow.wait("go")
        task.cancel()
        await asyncio.wait([task])

    made = flow_of(body)
    async for crash in crashes(made):
        ran = []
        await crash.run(deps=ran)
        await made.signal(crash.session, GO)
        assert (await crash.wake(deps=ran)).status == "completed" and ran, crash


async def test_a_second_interrupt_does_not_reconcile_a_step_that_is_still_ending():
    started, cancelled, order = asyncio.Event(), asyncio.Event(), []

    @tool(reconcile=lambda: order.append("reconciled"))
    async def pay():
        started.set()
        try:
            await asyncio.Event().wait()
        except asyncio.CancelledError:
            cancelled.set()
            await asyncio.sleep(0.3)
        order.append("paid")
        return "Paid."

    async def body(flow):
        try:
            await flow.step(pay)
        finally:
            await flow.wait("never")

    run = asyncio.create_task((made := flow_of(body)).run(session="s"))
    for moment in (started, cancelled):
        await moment.wait()
        await made.interrupt("s")
    assert ((await run).status, order) == ("user_abort", ["paid"])


async def test_a_child_that_is_cancelled_twice_ends_at_once():
    async def child(flow):
        try:
            await flow.wait("never")
        finally:
            await flow.ask("Refund?")

    inner = flow_of(child)

    async def body(flow):
        task = asyncio.create_task(inner.run())
        for _ in range(2):
            await flow.wait("go")
            task.cancel()
        await asyncio.wait([task])

    made = flow_of(body)
    await made.run(session="s")
    for status in ("suspended", "completed"):
        await made.signal("s", GO)
        assert (await made.wake("s")).status == status
    assert [each.status for each in await made.store.sessions(parent="s")] == ["user_abort"]


async def test_an_agent_that_is_slow_to_stop_is_not_left_unfinished(monkeypatch):
    stall, release = Stall(), SQLiteStore.release

    async def release_late(store, session, epoch):
        if session != "s":
            await asyncio.sleep(GRACE_SECONDS + 0.2)
        await release(store, session, epoch)

    async def body(flow):
        task = asyncio.create_task(helper.run("Help."))
        await flow.step(until_it_works)
        task.cancel()
        await asyncio.wait([task])

    async def until_it_works():
        await stall.started.wait()

    monkeypatch.setattr(SQLiteStore, "release", release_late)
    helper, made = scripted(stall), flow_of(body)
    assert (await made.run(session="s")).status == "completed"
    assert [each.status for each in await made.store.sessions(parent="s")] == ["user_abort"]


async def test_a_signal_that_a_cancelled_child_did_not_take_is_kept():
    async def child(flow):
        await flow.wait("paid")

    inner = flow_of(child)

    async def body(flow):
        try:
            await inner.run()
        except asyncio.CancelledError:
            return await flow.wait("paid")

    made = flow_of(body)
    await made.run(session="s")
    await made.signal("s", Signal("paid", 5))
    await made.interrupt("s")
    assert (await made.wake("s")).output == 5


async def test_a_crash_does_not_send_a_new_session_down_the_old_path():
    async def body(flow):
        async def branch(number):
            await asyncio.gather(flow.step(abs, number), return_exceptions=True)
            return flow.patched(f"change {number}")

        return await asyncio.gather(flow.ask("A?"), flow.ask("B?"), *map(branch, range(4)))

    made = flow_of(body, on_suspend=lambda pending: True)
    async for crash in crashes(made):
        assert (await crash.run()).output == [True] * 6, crash


async def test_a_failed_write_under_several_steps_is_raised_once_and_not_logged_too(caplog):
    async def body(flow):
        await asyncio.gather(*(flow.step(abs, number) for number in range(3)))

    made = flow_of(body)
    append = made.store.append

    async def fail_at_a_step(session, epoch, events, *rest):
        if any(b"call_started" in each for each in events):
            raise StoreError("The disk is full.")
        await append(session, epoch, events, *rest)

    made.store.append = fail_at_a_step
    with pytest.raises(StoreError):
        await made.run()
    gc.collect()
    assert "never retrieved" not in caplog.text


async def test_children_are_not_ended_for_a_stop_that_was_never_stored():
    async def child(flow):
        await flow.wait("never")

    inner = flow_of(child)

    async def spend(flow):
        await flow.wait("go")
        await flow.step(asyncio.sleep, 60)

    async def body(flow):
        await asyncio.gather(inner.run(), spend(flow))

    made = flow_of(body)
    await made.run(session="s")
    await made.signal("s", GO)
    append = made.store.append

    async def fail_at_the_stop(session, epoch, events, *rest):
        if session == "s" and any(b'"stopping"' in each for each in events):
            raise StoreError("The disk is full.")
        await append(session, epoch, events, *rest)

    made.store.append = fail_at_the_stop
    with pytest.raises(StoreError):
        await made.wake("s", limits=Limits(seconds=0.2))
    assert "suspended" in [each.status for each in await made.store.sessions(parent="s")]
