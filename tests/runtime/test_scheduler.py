import asyncio
import threading
import time

from stoic import SignalGateway
from stoic.runtime import scheduler as module
from stoic.runtime.scheduler import Scheduler, Timer


async def test_a_timer_that_fails_is_fired_again_and_holds_up_no_other(monkeypatch, caplog):
    monkeypatch.setattr(module, "_RETRY_SECONDS", 0.01)
    tries, done, scheduler = [], asyncio.Event(), Scheduler()

    async def slow():
        tries.append("slow")
        await asyncio.Event().wait()

    async def flaky():
        tries.append("flaky")
        if tries.count("flaky") < 3:
            raise OSError("not yet")
        del stored["flaky"]
        done.set()

    async def due(now):
        return [Timer(name, now, fire) for name, fire in stored.items()]

    stored = {"slow": slow, "flaky": flaky}
    scheduler.watch("tests", due, every=0.001)
    await done.wait()
    await scheduler.aclose()
    assert tries == ["slow", "flaky", "flaky", "flaky"]
    assert "not yet" in caplog.text


async def test_a_source_that_fails_is_reported_until_it_recovers(caplog):
    seen, done, scheduler = [], asyncio.Event(), Scheduler()

    async def due(now):
        seen.append(list(scheduler.failures))
        if len(seen) < 3:
            raise OSError("the store is down")
        if len(seen) == 4:
            done.set()
        return []

    scheduler.watch("tests", due, every=0.001)
    await done.wait()
    await scheduler.aclose()
    assert seen[:4] == [[], ["tests"], ["tests"], []]
    assert caplog.text.count("the store is down") == 1


async def test_a_gateways_timers_fire_on_time_and_need_no_thread_each():
    gateway, now = SignalGateway(), time.time()
    signals = gateway.subscribe()
    gateway.schedule("second", at=now + 0.4)
    gateway.schedule("first", at=now + 0.2)
    threads = threading.active_count()
    for _ in range(100):
        gateway.schedule("never", at=now + 3600)
    assert threading.active_count() <= threads
    assert {(await anext(signals)).payload for _ in range(2)} == {"first", "second"}
    assert time.time() >= now + 0.4
    gateway.close()
    assert [each async for each in signals] == []
