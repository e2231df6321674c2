"""Decides where and when a job is done. The log says what is to be done, so a job is only a hint to look."""

import asyncio
import contextvars
import logging
from collections import Counter
from collections.abc import Awaitable, Callable
from typing import Literal, NamedTuple, Protocol

from stoic._util.wording import describe
from stoic.kernel.errors import StoicError

logger = logging.getLogger("stoic.service")


class QueueFull(StoicError):
    """Too many runs wait already."""


class Job(NamedTuple):
    """A job names something for a worker to look at."""

    kind: Literal["advance", "retry", "guest", "dream"]
    """A retry also continues a run that ended as an error."""
    subject: str
    """This is a session for the first two kinds, and an agent for the others."""
    session: str = ""
    """A guest's run gets this id. If that session exists, the run has been done."""
    tenant: str = ""
    sender: str = ""
    """A guest runs for this sender. A session knows its own."""


class Dispatch(Protocol):
    """A dispatch queues jobs, and has `Worker.perform` called for each."""

    async def start(self) -> None:
        """Begin to do jobs, including those that were submitted earlier."""

    async def submit(self, job: Job, *, is_reminder: bool = False) -> None:
        """Have the job done after this moment, and never beside an equal one.

        A reminder may be dropped if an equal job is under way, since it will be given again if need be.
        """

    async def drain(self, seconds: float) -> None:
        """Start no more, wait that long for the jobs under way, and then cancel them."""


async def logged_if_it_fails(perform: Callable[[Job], Awaitable[None]], job: Job) -> None:
    """Do the job, and log its error in place of raising it."""
    try:
        await perform(job)
    except Exception as error:
        logger.error("Could not %s %s: %s", job.kind, job.subject, describe(error))


class LocalDispatch:
    """Runs jobs as tasks of this process. What a crash loses here, a sweep finds again in the store.

    A free place goes to the tenant with the fewest jobs under way, and among equals to each in turn.
    """

    def __init__(self, perform: Callable[[Job], Awaitable[None]], concurrency: int) -> None:
        self._perform, self._concurrency = perform, concurrency
        self._waiting: dict[str, dict[Job, None]] = {}
        """These are by tenant. The one that was served longest ago comes first."""
        self._under_way: Counter[str] = Counter()
        self._running: dict[Job, asyncio.Task[None]] = {}
        self._is_open = False

    async def start(self) -> None:
        self._is_open = True
        self._start_more()

    async def submit(self, job: Job, *, is_reminder: bool = False) -> None:
        self._waiting.setdefault(job.tenant, {})[job] = None
        self._start_more()

    async def drain(self, seconds: float) -> None:
        self._is_open = False
        if tasks := list(self._running.values()):
            await asyncio.wait(tasks, timeout=seconds)
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)

    def _start_more(self) -> None:
        while self._is_open and len(self._running) < self._concurrency:
            if not (job := self._next()):
                return
            del (rest := self._waiting.pop(job.tenant))[job]
            if rest:
                self._waiting[job.tenant] = rest
            self._under_way[job.tenant] += 1
            # A job must not inherit the trace of whichever job or request made room for it.
            self._running[job] = asyncio.create_task(self._run(job), context=contextvars.Context())

    def _next(self) -> Job | None:
        for tenant in sorted(self._waiting, key=self._under_way.__getitem__):
            for job in self._waiting[tenant]:
                if job not in self._running:
                    return job
        return None

    async def _run(self, job: Job) -> None:
        try:
            await logged_if_it_fails(self._perform, job)
        finally:
            del self._running[job]
            self._under_way[job.tenant] -= 1
            if not self._under_way[job.tenant]:
                del self._under_way[job.tenant]
            self._start_more()
