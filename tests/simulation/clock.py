"""An event loop whose clock jumps to the next timer, and on which a pretended process can be frozen."""

import asyncio
import heapq
from contextvars import ContextVar

current_process = ContextVar("current_process", default=None)

_HORIZON_SECONDS = 3000
_MOST_ROUNDS = 200_000


class Violation(AssertionError):
    """Something that the design says cannot happen."""

    def __init__(self, rule, detail):
        super().__init__(f"{rule}: {detail}")
        self.rule = rule


class Loop(asyncio.BaseEventLoop):
    def __init__(self):
        super().__init__()
        self.now = 0.0
        self.tasks = []
        """Each with its process."""
        self.violation = None
        self._rounds = 0

    def time(self):
        return self.now

    def create_task(self, coro, **options):
        task = asyncio.Task(coro, loop=self, **options)
        context = options.get("context")
        self.tasks.append((task, context.get(current_process) if context else current_process.get()))
        return task

    def fail(self, rule, detail):
        """Nothing is raised, because the code under test would catch it."""
        if not self.violation:
            self.violation = Violation(rule, detail)
            self.stop()

    def call_exception_handler(self, context):
        self.fail("no stray errors", f"{context['message']}: {context.get('exception')!r}")

    def resume(self, handles):
        self._ready.extend(handles)

    def _write_to_self(self):
        pass

    def _run_once(self):
        ready, timers = self._ready, self._scheduled
        self._rounds += 1
        if not ready and not self._stopping:
            while timers and timers[0]._cancelled:
                heapq.heappop(timers)
            if not timers or timers[0]._when > _HORIZON_SECONDS:
                return self._give_up("everything waits for ever")
            self.now = max(self.now, timers[0]._when)
        if self._rounds > _MOST_ROUNDS:
            return self._give_up("it spins")
        while timers and timers[0]._when <= self.now:
            ready.append(heapq.heappop(timers))
        for _ in range(len(ready)):
            handle = ready.popleft()
            if not handle._cancelled:
                process = handle._context.get(current_process)
                if process and process.is_frozen:
                    process.held.append(handle)
                else:
                    handle._run()
        return None

    def _give_up(self, why):
        self.fail("progress", why)
        self._rounds = 0
        self.stop()
