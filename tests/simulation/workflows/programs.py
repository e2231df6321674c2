"""Makes up a workflow as a tree, and runs that tree as ordinary asyncio code."""

import asyncio
import sys
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import count

from stoic import Flow, StoicError, workflow
from stoic.tools import ToolError
from tests.simulation.clock import current_process
from tests.simulation.workflows.steps import STEPS, Declined, helper

LEAVES = (*STEPS, "same", "sleep", "nap", "wait", "ask", "think", "agent", "patched", "chance")
FORKS = ("gather", "group", "semaphore", "queue", "race", "as_completed", "timeout", "guard", "child")
SIGNALS = ("paid", "packed")
_SECONDS = (0, 0.001, 0.1, 0.1, 1, 5, 70, 70, 100)
_FAILURES = (StoicError, ToolError, Declined, TimeoutError, ExceptionGroup)


@dataclass(frozen=True)
class Node:
    kind: str
    label: int
    seconds: float
    variant: int
    parts: tuple

    def __repr__(self):
        return f"{self.kind}:{self.label}/{self.variant}/{self.seconds}{list(self.parts) or ''}"

    def walk(self):
        yield self
        for part in self.parts:
            yield from part.walk()


def drawn(rng):
    """Each program has only some kinds of node, so that those few meet often."""
    leaves, forks = rng.sample(LEAVES, rng.randint(2, 5)), [*rng.sample(FORKS, rng.randint(2, 4)), "each"]
    if rng.random() < 0.25:  # The most can go wrong when a child that waits is cancelled.
        leaves, forks = ["wait", "wait", *leaves[:2]], ["child", "child", "race", "guard", forks[0]]
    labels, size = count(1), rng.choice((6, 10, 16))

    def node(depth, kind=None):
        label = next(labels)
        is_leaf = depth == 4 or label > size or rng.random() < 0.15 * depth
        kind = kind or rng.choice(leaves if is_leaf else forks)
        width = 0 if kind in LEAVES else {"timeout": 1, "child": 1, "guard": 2}.get(kind, rng.randint(2, 3))
        parts = tuple(node(depth + 1) for _ in range(width))
        return Node(kind, label, rng.choice(_SECONDS), rng.randrange(4), parts)

    return node(0, rng.choice(forks))


async def generated(flow: Flow, label: int) -> str:
    return await Execution(flow).run(label)


WORKFLOW = workflow(store=":memory:")(generated)


class Execution:
    """One pass over the code, from a start or a wake. It tells the witness all that it sees."""

    def __init__(self, flow):
        self._flow, self._world = flow, current_process.get().world
        self._witness, self._loop = self._world.witness, asyncio.get_running_loop()
        self._state = flow._engine.run.state
        self._seen, self._sleeps = count(), count(1)

    @property
    def _is_unwound(self):
        """Whether the engine is throwing this pass away, as when it parks."""
        return self._loop.is_discarded

    def _see(self, *what):
        if not self._is_unwound:
            self._witness.code_saw(self._flow.session, next(self._seen), (*what, self._loop.time()))

    async def run(self, label):
        root = self._world.plan.nodes[label]
        self._see("began", label)
        try:
            return str(await (self._node(root) if root.variant == 0 else self._caught(root)))
        except asyncio.CancelledError:
            if not self._is_unwound:
                self._witness.code_cancelled(self._flow.session)
            raise
        finally:
            self._see("ended", label)

    async def _node(self, node):
        self._see("entered", node.label)
        try:
            value = await (self._step if node.kind in STEPS else getattr(self, f"_{node.kind}"))(node)
        except BaseException as error:
            self._see("raised", node.label, type(error).__name__, str(error))
            if not isinstance(error, (*_FAILURES, asyncio.CancelledError, GeneratorExit)):
                self._world.loop.fail("no stray errors", f"{node} raised {error!r}")
            raise
        self._see("gave", node.label, value)
        return value

    async def _caught(self, node):
        try:
            return await self._node(node)
        except _FAILURES as error:
            return type(error).__name__

    def _branches(self, node):
        return [(self._node if node.variant == 0 else self._caught)(part) for part in node.parts]

    async def _step(self, node):
        key = {"key": node.label} if node.variant % 2 else {}
        value = await self._flow.step(STEPS[node.kind], node.label, **key)
        self._witness.step_gave(node.label, value)
        return value

    async def _same(self, node):
        """Steps with the same arguments are told apart only by how often they have come."""
        return await self._flow.step(STEPS["plain"], 0)

    @contextmanager
    def _timed(self, node):
        before = self._loop.time()
        yield
        if self._loop.time() - before < node.seconds - 1e-5:
            self._world.loop.fail("no timer is early", f"{node} took {self._loop.time() - before} seconds")

    async def _sleep(self, node):
        key = f"sleep#{next(self._sleeps)}"
        with self._timed(node), self._if_parked(self._witness.parked_in_sleep, key):
            await self._flow.sleep(node.seconds)

    async def _nap(self, node):
        with self._timed(node):
            await asyncio.sleep(node.seconds)

    async def _wait(self, node):
        kind = SIGNALS[node.variant == 0]
        with self._if_parked(self._witness.parked_in_wait, kind):
            number = await self._flow.wait(kind, int, timeout=node.seconds if node.variant == 1 else None)
        self._witness.signal_reached(node.label, number)
        return number

    @contextmanager
    def _if_parked(self, check, what):
        was_unwound = self._is_unwound
        try:
            yield
        finally:
            if self._is_unwound and not was_unwound and self._state.run.status == "suspended":
                check(self._state, what)

    async def _ask(self, node):
        return await self._flow.ask(f"Go on with {node.label}?")

    async def _think(self, node):
        return await helper(self._world.plan.wires[0]).think(int).text(f"What is {node.label}?")

    async def _agent(self, node):
        return (await helper(self._world.plan.wires[0], has_tools=True).run(f"Do {node.label}.")).text

    async def _patched(self, node):
        if not self._flow.patched(f"change {node.variant}") and not self._is_unwound:
            self._world.loop.fail("new sessions are patched", f"{node} took the old path")
        return await self._flow.step(STEPS["plain"], node.label)

    async def _chance(self, node):
        return self._flow.random(), str(self._flow.uuid()), str(self._flow.now())

    async def _child(self, node):
        label = node.parts[0].label
        try:
            result = await WORKFLOW.run(label)
        except asyncio.CancelledError:
            if not self._is_unwound and asyncio.current_task().cancelling() == 1:
                self._witness.child_cancelled(label)
            raise
        return result.status, result.output

    async def _each(self, node):
        return [await self._caught(part) for part in node.parts]

    async def _gather(self, node):
        return await asyncio.gather(*self._branches(node))

    async def _group(self, node):
        task = asyncio.current_task()
        before = task.cancelling()
        try:
            async with asyncio.TaskGroup() as group:
                tasks = [group.create_task(each) for each in self._branches(node)]
        finally:
            # Before Python 3.13 a group leaves its own cancellation counted, which misleads a later timeout.
            if sys.version_info < (3, 13) and group._parent_cancel_requested and task.cancelling() > before:
                task.uncancel()
        return [task.result() for task in tasks]

    def _limited(self, node):
        slots = asyncio.Semaphore(1 + node.variant % 2)

        async def one(part):
            async with slots:
                return await self._caught(part)

        return [one(part) for part in node.parts]

    async def _semaphore(self, node):
        return await asyncio.gather(*self._limited(node))

    async def _as_completed(self, node):
        return [await each for each in asyncio.as_completed(self._limited(node))]

    async def _queue(self, node):
        queue, values = asyncio.Queue(1), []

        async def work():
            while part := await queue.get():
                values.append(await self._caught(part))

        async with asyncio.TaskGroup() as group:
            workers = [group.create_task(work()) for _ in range(2)]
            for part in [*node.parts, *[None] * len(workers)]:
                await queue.put(part)
        return values

    async def _race(self, node):
        tasks = [asyncio.create_task(self._caught(part)) for part in node.parts]
        try:
            done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for task in set(tasks):  # As over the set that `wait` gives.
                task.cancel()
        if node.variant % 2:
            await asyncio.wait(tasks)
        return done.pop().result()

    async def _timeout(self, node):
        with suppress(TimeoutError):
            if node.variant == 0:
                return await asyncio.wait_for(self._caught(node.parts[0]), node.seconds)
            async with asyncio.timeout(node.seconds):
                return await self._caught(node.parts[0])
        return "late"

    async def _guard(self, node):
        work, undo = node.parts
        try:
            value = await self._node(work)
        except BaseException as error:
            if isinstance(error, GeneratorExit):
                raise
            self._see("undoing" if asyncio.current_task().cancelling() else "mending", node.label)
            try:
                await self._caught(undo)
            finally:
                self._see("undone", node.label)
            raise
        return (value, await self._caught(undo)) if node.variant % 2 else value
