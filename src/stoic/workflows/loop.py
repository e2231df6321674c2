"""The event loop that a workflow's own code runs on.

It has no I/O and no clock, and it runs only when it is told to. So the same outcomes in the same order
always take the code down the same path, whatever it does with tasks, locks and timeouts. And when it has
nothing left to run, every branch of the workflow is waiting.
"""

import asyncio
import sys
from collections import deque
from collections.abc import AsyncGenerator, Callable, Coroutine
from contextlib import suppress
from contextvars import Context
from itertools import count
from types import FrameType
from typing import Any, NoReturn, TypeVar
from weakref import WeakSet
from zlib import crc32

from stoic.kernel.errors import UsageError

T = TypeVar("T")

_MOST_CANCELLATIONS = 100
_AS_COMPLETED = {"as_completed": "fs", "_AsCompletedIterator.__init__": "aws"}
"""It starts its coroutines in this function, and has them in this parameter, before and from Python 3.13."""


class _Task(asyncio.Task[T]):
    """`TaskGroup` and `wait` keep tasks in sets, whose order must not hang on addresses in memory."""

    def __init__(self, coro: Coroutine[Any, Any, T], number: int, **options: Any) -> None:
        self._number = number
        super().__init__(coro, **options)

    def __hash__(self) -> int:
        return self._number


class WorkflowLoop(asyncio.AbstractEventLoop):
    """Runs tasks on the thread of the program's real loop, which is its host."""

    def __init__(
        self, start_timer: Callable[[float], asyncio.Future[Any]], on_ready: Callable[[], None], seed: str
    ):
        """`start_timer` gives a future that ends after so many seconds. `on_ready` asks for `run_ready`."""
        self.now = 0.0
        """The workflow's time, in seconds since 1970. Only an outcome moves it."""
        self.threads = 0
        """The number of functions that the code has handed to a thread, and still waits for."""
        self._host = asyncio.get_running_loop()
        self._start_timer, self._on_ready = start_timer, on_ready
        self._ready: deque[tuple[asyncio.Handle, Callable[..., object], tuple[Any, ...]]] = deque()
        self._tasks: dict[asyncio.Task[Any], None] = {}
        self._timers: dict[int, asyncio.Future[Any]] = {}
        # The seed keeps the tasks of many workflows apart in asyncio's own set of all tasks.
        self._numbers = count(crc32(seed.encode()))
        self._started_early: dict[object, asyncio.Task[Any]] = {}
        self._generators: WeakSet[AsyncGenerator[Any, Any]] = WeakSet()
        self._is_running = self.is_discarded = False

    @property
    def is_idle(self) -> bool:
        return not self._ready

    @property
    def is_unwinding(self) -> bool:
        """Say whether a task has been cancelled, and is still cleaning up."""
        return any(task.cancelling() for task in self._tasks)

    def run_ready(self, most: int = 10_000) -> None:
        """Run callbacks until none is ready, or the host should get a turn."""
        if not self._ready:
            return
        # No task may run inside another. asyncio exports these functions for those who write a loop.
        outer = asyncio.get_running_loop()
        if caller := asyncio.current_task():
            asyncio._leave_task(outer, caller)
        asyncio._set_running_loop(self)
        self._is_running, hooks = True, sys.get_asyncgen_hooks()
        sys.set_asyncgen_hooks(self._generators.add, self._close_generator)
        try:
            while self._ready and (most := most - 1):
                handle, callback, args = self._ready.popleft()
                if not handle.cancelled():
                    try:
                        callback(*args)
                    except Exception as error:
                        self.call_exception_handler({"message": "A callback failed", "exception": error})
        finally:
            self._is_running = False
            sys.set_asyncgen_hooks(*hooks)
            asyncio._set_running_loop(outer)
            if caller:
                asyncio._enter_task(outer, caller)

    def _close_generator(self, generator: AsyncGenerator[Any, Any]) -> None:
        """The `finally` of a generator that the code has dropped is the workflow's code too."""
        if asyncio._get_running_loop() is self:
            self._start(generator.aclose())
        else:  # The garbage collector has found it, in any thread.
            with suppress(RuntimeError):
                self.call_soon_threadsafe(lambda: self._start(generator.aclose()))

    def discard(self) -> None:
        """End every task. Nothing that one awaits on its way out ever completes, so no step can run."""
        self.is_discarded = True
        for _ in range(_MOST_CANCELLATIONS):
            for task in list(self._tasks):
                task.cancel()
            self.run_ready()
            if not (self._tasks or self._generators):
                break
            while self._generators and not self._tasks:
                self._start(self._generators.pop().aclose())
                self.run_ready()

    def call_soon(  # type: ignore[override]
        self, callback: Callable[..., object], *args: Any, context: Context | None = None
    ) -> asyncio.Handle:
        handle = asyncio.Handle(callback, args, self, context)
        self._ready.append((handle, context.run, (callback, *args)) if context else (handle, callback, args))
        if not self._is_running:
            self._on_ready()
        return handle

    def call_soon_threadsafe(  # type: ignore[override]
        self, callback: Callable[..., object], *args: Any, context: Context | None = None
    ) -> asyncio.Handle:
        return self._host.call_soon_threadsafe(lambda: self.call_soon(callback, *args, context=context))

    def call_later(  # type: ignore[override]
        self, delay: float, callback: Callable[..., object], *args: Any, context: Context | None = None
    ) -> asyncio.TimerHandle:
        handle = asyncio.TimerHandle(self.now + delay, callback, args, self, context)
        timer = self._timers[id(handle)] = self._start_timer(delay)

        def fire(_: object) -> None:
            del self._timers[id(handle)]
            if not handle.cancelled():
                callback(*args)

        timer.add_done_callback(fire, context=context)
        return handle

    def call_at(  # type: ignore[override]
        self, when: float, callback: Callable[..., object], *args: Any, context: Context | None = None
    ) -> asyncio.TimerHandle:
        return self.call_later(when - self.now, callback, *args, context=context)

    def _timer_handle_cancelled(self, handle: asyncio.TimerHandle) -> None:
        if timer := self._timers.get(id(handle)):
            timer.cancel()

    def time(self) -> float:
        return self.now

    def create_future(self) -> asyncio.Future[Any]:
        return asyncio.Future(loop=self)

    def create_task(self, coro: Coroutine[Any, Any, T], **options: Any) -> asyncio.Task[T]:  # type: ignore[override]
        if not self._started_early:
            self._started_early = {each: self._start(each) for each in _given_to_as_completed()}
        return self._started_early.pop(coro, None) or self._start(coro, **options)

    def _start(self, coro: Coroutine[Any, Any, T], **options: Any) -> asyncio.Task[T]:
        task = _Task(
            coro, next(self._numbers), loop=self, **{key: each for key, each in options.items() if each}
        )
        self._tasks[task] = None
        task.add_done_callback(self._tasks.pop)
        return task

    def run_in_executor(  # type: ignore[override]
        self, executor: Any, func: Callable[..., T], *args: Any
    ) -> asyncio.Future[T]:
        def pass_on(done: asyncio.Future[T]) -> None:
            self.threads -= 1
            with suppress(asyncio.InvalidStateError, asyncio.CancelledError):
                error = done.exception()
                inner.set_exception(error) if error else inner.set_result(done.result())
            self._on_ready()

        inner: asyncio.Future[T] = self.create_future()
        if not self.is_discarded:
            self.threads += 1
            self._host.run_in_executor(executor, func, *args).add_done_callback(pass_on)
        return inner

    def call_exception_handler(self, context: dict[str, Any]) -> None:
        if not self.is_discarded:
            self._host.call_exception_handler(context)

    def get_debug(self) -> bool:
        return False

    def is_running(self) -> bool:
        return True

    def is_closed(self) -> bool:
        return False

    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise UsageError(
            "A workflow's own code runs again at every wake, so it cannot use the network or start programs. "
            "Move that into a function, and await flow.step(function, ...)."
        )

    create_connection = create_unix_connection = create_server = create_datagram_endpoint = _refuse
    getaddrinfo = sock_connect = subprocess_exec = subprocess_shell = _refuse


def _given_to_as_completed() -> list[Coroutine[Any, Any, Any]]:
    """If `asyncio.as_completed` is asking for a task, list its coroutines in the order that it was given.

    It starts them in the order of their addresses, so on a wake others would be first at a semaphore.
    """
    frame: FrameType | None = sys._getframe(2)
    while frame and frame.f_globals is vars(asyncio.tasks):
        if parameter := _AS_COMPLETED.get(frame.f_code.co_qualname):
            if not isinstance(given := frame.f_locals[parameter], list | tuple | dict):
                raise UsageError(
                    "In a workflow, give as_completed a list, so that a wake has the same order."
                )
            return [each for each in dict.fromkeys(given) if asyncio.iscoroutine(each)]
        frame = frame.f_back
    return []
