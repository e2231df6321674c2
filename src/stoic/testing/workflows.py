"""Lets a test skip a workflow's waits, and crash it at each of its writes."""

from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from functools import partial
from itertools import count
from typing import Any
from unittest import mock

from stoic.kernel.errors import StoreError
from stoic.kernel.result import Result
from stoic.runtime.config import new_session_id
from stoic.workflows.engine import Clock, clock
from stoic.workflows.workflow import Workflow


class _ClockAhead(Clock):
    def __init__(self, by: timedelta | None) -> None:
        self._skips = by is None
        self._ahead = 0 if by is None else int(by.total_seconds() * 1000)

    def now(self) -> int:
        return super().now() + self._ahead

    def skip_to(self, until: int) -> bool:
        if self._skips:
            self._ahead += max(0, until - self.now())
        return self._skips


@contextmanager
def skip_time(by: timedelta | None = None) -> Iterator[None]:
    """Inside this block, whenever every branch of a workflow waits, its next timer ends at once.

        with skip_time():
            result = await nightly.run("inbox")

    With `by`, workflows' clocks are that far ahead instead, and go on at their usual pace.
    """
    token = clock.set(_ClockAhead(by))
    try:
        yield
    finally:
        clock.reset(token)


class Crash:
    """One session of a workflow, which crashes once. Get one from `crashes`."""

    def __init__(self, workflow: Workflow[..., Any], write: int, *, is_stored: bool) -> None:
        self.session = new_session_id()
        self.has_happened = False
        self._workflow, self._write, self._is_stored = workflow, write, is_stored
        self._writes = 0

    def __repr__(self) -> str:
        return f"<crash {'after' if self._is_stored else 'before'} write {self._write}>"

    async def run(self, /, *args: Any, **kwargs: Any) -> Result:
        """Run the workflow. If it crashes, run it again, as a restarted program would."""
        return await self._survive(partial(self._workflow.run, *args, session=self.session, **kwargs))

    async def wake(self, **options: Any) -> Result:
        """Wake the workflow. If it crashes, wake it again."""
        return await self._survive(partial(self._workflow.wake, self.session, **options))

    async def _survive(self, work: Callable[[], Awaitable[Result]]) -> Result:
        if self.has_happened:
            return await work()
        store, append = self._workflow.store, self._workflow.store.append

        async def append_until_crash(*args: Any, **kwargs: Any) -> Any:
            self._writes += 1
            if self._writes < self._write:
                return await append(*args, **kwargs)
            self.has_happened = True
            if self._writes == self._write and self._is_stored:
                await append(*args, **kwargs)
            raise StoreError("The test has crashed the workflow.")

        try:
            with mock.patch.object(store, "append", append_until_crash):
                return await work()
        except StoreError:
            if not self.has_happened:
                raise
        return await work()


async def crashes(workflow: Workflow[..., Any]) -> AsyncIterator[Crash]:
    """Yield a crash before each of the workflow's writes, and one after each, and then a run with none.

    async for crash in crashes(ship):
        bank = Bank()
        result = await crash.run("A1", deps=bank)
        assert bank.charges == 1, crash
    """
    for write in count(1):
        for is_stored in (False, True):
            yield (crash := Crash(workflow, write, is_stored=is_stored))
            if not crash.has_happened:
                return
