"""One run of a guest, as the event loop sees it."""

import asyncio
import threading
from collections.abc import Callable
from contextlib import suppress

from stoic.guest import CallFailed, HostUnavailable
from stoic.sandbox.contract import Bounds, Ending, Services
from stoic.sandbox.engine.programs import Program

_THREAD_STACK = 16 * 2**20
_starting = threading.Lock()


async def execute(program: Program, services: Services, bounds: Bounds) -> Ending:
    """Run a fresh instance. `services` is called in this task, and an unexpected error of its is raised here.

    However this ends, the guest has stopped and its memory is free by then.
    """
    from stoic.sandbox.engine.instance import Call, Instance, Log

    loop = asyncio.get_running_loop()
    posted: asyncio.Queue[Call | Log | Ending] = asyncio.Queue()

    def post(item: Call | Log | Ending) -> None:
        with suppress(RuntimeError):  # The loop has closed.
            loop.call_soon_threadsafe(posted.put_nowait, item)

    instance = Instance(program, bounds, post)
    _start_thread(instance.run)
    item = None
    try:
        async with asyncio.timeout(bounds.seconds) as deadline:
            while not isinstance(item := await posted.get(), Ending):
                if instance.is_over():
                    return instance.timed_out
                if isinstance(item, Log):
                    services.log(item.message)
                    instance.answer()
                else:
                    instance.answer(*await _reply(services, item.name, item.arguments))
            return item
    except TimeoutError:
        if not deadline.expired():
            raise
        return instance.timed_out
    finally:
        instance.stop()
        while not isinstance(item, Ending):
            item = await posted.get()


def _start_thread(target: Callable[[], None]) -> None:
    """Not from a pool, where guests that sleep would hold up those behind them."""
    with _starting:
        # Some systems' default is less than a guest may use, and its recursion would crash the process.
        usual = threading.stack_size(_THREAD_STACK)
        try:
            threading.Thread(target=target, name="stoic-sandbox-guest").start()
        finally:
            threading.stack_size(usual)


async def _reply(services: Services, name: str, arguments: str) -> tuple[str, str]:
    try:
        return "ok", await services.call(name, arguments)
    except HostUnavailable as error:
        return "unavailable", str(error)
    except CallFailed as error:
        return "failed", str(error)
