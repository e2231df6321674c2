"""Calls users' functions, sync or async, without blocking the event loop."""

import asyncio
import inspect
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextvars import copy_context
from typing import Any

from stoic._util.aio import resolved
from stoic.tools.context import Waiting


async def call_off_loop(function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
    if inspect.iscoroutinefunction(function):
        return await function(*args, **kwargs)
    outcome: Future[Any] = Future()

    def work() -> None:
        if not outcome.set_running_or_notify_cancel():
            return
        try:
            outcome.set_result(function(*args, **kwargs))
        except (Exception, Waiting) as error:
            # An asyncio future refuses StopIteration, and its waiter would hang.
            outcome.set_exception(RuntimeError(repr(error)) if isinstance(error, StopIteration) else error)
        except BaseException as error:
            outcome.set_exception(RuntimeError(f"it raised {error!r}"))

    # First, so that the result reaches the loop after any progress, however soon the thread ends.
    result = asyncio.wrap_future(outcome)
    # A thread of its own, not a pool's: one that a timeout abandons must not hold up other calls or the exit.
    threading.Thread(target=copy_context().run, args=(work,), name="stoic-tool", daemon=True).start()
    return await resolved(await result)
