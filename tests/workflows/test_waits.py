"""Timers, signals, questions and interrupts."""

import asyncio
import gc
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

import pytest

from stoic import Limits, Signal, UsageError, workflow
from stoic.testing import skip_time


@dataclass
class Payment:
    usd: int


def flow_of(function, **options):
    return workflow(store=":memory:", **options)(function)


async def test_a_long_sleep_parks_and_runs_no_compensation():
    ran = []

    async def body(flow):
        await flow.sleep(0.01)
        try:
            await asyncio.gather(flow.sleep(timedelta(days=2)), flow.sleep(timedelta(days=1)))
        except BaseException:
            await flow.step(ran.append, "except")
            raise
        finally:
            await flow.step(ran.append, "finally")

    made = flow_of(body)
    first, again = await made.run(session="s"), await made.wake("s")
    assert (first.status, first.pending, ran) == ("suspended", [], [])
    assert timedelta(hours=23) < first.wake_at - datetime.now(UTC) <= timedelta(days=1)
    assert again.wake_at == first.wake_at


async def test_it_parks_only_once_every_branch_waits():
    async def slow():
        await asyncio.sleep(0.05)
        ran.append(1)

    async def busy(flow):
        await asyncio.sleep(0.02)
        await flow.step(slow)

    async def body(flow):
        await asyncio.gather(flow.wait("go"), busy(flow))

    ran = []
    assert ((await flow_of(body).run()).status, ran) == ("suspended", [1])


async def test_signals_are_kept_typed_and_taken_in_order():
    async def body(flow):
        return [(await flow.wait("paid", Payment)).usd for _ in range(2)]

    made = flow_of(body)
    for signal in (Signal("other"), Signal("paid", "nonsense"), Signal("paid", {"usd": 5})):
        await made.signal("s", signal)
    assert (await made.run(session="s")).status == "suspended"
    await made.signal("s", Signal("paid", {"usd": 6}))
    assert (await made.wake("s")).output == [5, 6]


async def test_a_wait_times_out_and_a_cancelled_one_takes_no_signal():
    async def body(flow):
        with pytest.raises(TimeoutError):
            await flow.wait("a", timeout=0.01)
        waits = [asyncio.create_task(flow.wait(kind)) for kind in "ab"]
        done, (loser,) = await asyncio.wait(waits, return_when=asyncio.FIRST_COMPLETED)
        loser.cancel()
        return done.pop().result(), await flow.wait("a")

    made = flow_of(body)
    await made.run(session="s")
    await made.signal("s", Signal("b", 1))
    await made.signal("s", Signal("a", 2))
    assert (await made.wake("s")).output == [1, 2]


async def test_a_script_can_stay_to_the_end():
    async def body(flow):
        waiting.set()
        return await flow.wait("go")

    made, waiting = flow_of(body), asyncio.Event()
    task = asyncio.create_task(made.run(session="s", stay=True))
    await waiting.wait()
    await asyncio.sleep(0.05)
    await made.signal("s", Signal("go", 3))
    assert (await task).output == 3


async def test_questions_are_approved_denied_or_answered():
    async def body(flow):
        return await asyncio.gather(flow.ask("A?"), flow.ask("B?"), flow.ask("How many?", int))

    made = flow_of(body)
    a, b, count = (await made.run(session="s")).pending
    await made.approve("s", a.id)
    await made.deny("s", b.id)
    await made.answer("s", count.id, "many")
    (again,) = (await made.wake("s")).pending
    assert "does not fit" in again.reason
    await made.answer("s", again.id, 3)
    assert (await made.wake("s")).output == [True, False, 3]


async def test_an_answer_is_not_lost_to_a_timeout_on_a_late_wake():
    async def body(flow):
        async with asyncio.timeout(3600):
            return await flow.ask("Go on?")

    made = flow_of(body)
    (pending,) = (await made.run(session="s")).pending
    await made.approve("s", pending.id)
    with skip_time(timedelta(days=1)):
        assert (await made.wake("s")).output is True


async def test_on_suspend_settles_on_the_spot():
    async def body(flow):
        return await flow.ask("Name?")

    assert (await flow_of(body, on_suspend=lambda pending: "Ann").run()).output == "Ann"


@pytest.mark.parametrize("is_parked", [True, False])
async def test_an_interrupt_raises_inside_so_that_compensation_runs_once(is_parked):
    ran, started = [], asyncio.Event()

    async def hang():
        started.set()
        await asyncio.Event().wait()

    async def body(flow):
        try:
            await (flow.ask("Go on?") if is_parked else flow.step(hang))
        finally:
            await flow.step(ran.append, "undo")
            await flow.wait("undone")

    made = flow_of(body)
    task = asyncio.create_task(made.run(session="s"))
    await (task if is_parked else started.wait())
    await made.interrupt("s")
    await task
    assert ((await made.wake("s")).pending, ran) == ([], ["undo"])
    await made.signal("s", Signal("undone"))
    assert ((await made.wake("s")).status, ran) == ("user_abort", ["undo"])


async def test_a_second_interrupt_or_the_time_limit_ends_it_at_once():
    async def body(flow):
        try:
            await flow.step(asyncio.sleep, 60) if flow.deps else await flow.wait("go")
        finally:
            await flow.wait("never")

    made = flow_of(body)
    await made.run(session="s")
    await made.interrupt("s")
    await made.interrupt("s")
    assert (await made.wake("s")).status == "user_abort"
    assert (await made.run(deps=True, limits=Limits(seconds=0.05))).status == "timeout"


@pytest.mark.parametrize("duration", [datetime(2030, 1, 1), 1_900_000_000, "1d", float("nan")])
async def test_a_wrong_duration_is_refused(duration):
    async def body(flow):
        await flow.sleep(duration)

    with pytest.raises(UsageError):
        await flow_of(body).run()


@pytest.mark.parametrize("is_kept", [False, True])
async def test_an_async_generator_is_parked_and_closed_like_other_code(is_kept, caplog):
    ran, kept = [], []

    async def pages(flow):
        try:
            yield 1
            yield 2
        finally:
            await flow.step(ran.append, "closed")

    async def body(flow):
        kept[:] = [pages(flow)] if is_kept else []
        async for _ in kept[0] if is_kept else pages(flow):
            await flow.wait("go")
            break
        kept.clear()
        await flow.sleep(0.05)

    made = flow_of(body)
    await made.run(session="s")
    kept.clear()
    await asyncio.sleep(0.01)
    gc.collect()
    assert not ran
    await made.signal("s", Signal("go"))
    assert (await made.wake("s")).status == "completed"
    assert (ran, caplog.text) == (["closed"], "")


async def test_a_signal_that_did_not_fit_is_corrected_under_its_key():
    async def body(flow):
        return [await flow.wait("paid", int), await flow.wait("paid", int)]

    made = flow_of(body)
    await made.run(session="s")
    for payload, key in [("five", "a"), (5, "a"), (6, "a"), (7, "b")]:
        await made.signal("s", Signal("paid", payload, key=key))
        result = await made.wake("s")
    assert result.output == [5, 7]
