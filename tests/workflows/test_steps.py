"""A step runs once, and gives the same value or error on every wake."""

import asyncio
import shutil
from dataclasses import dataclass
from datetime import date

import pytest

from stoic import (
    Blocked,
    OutcomeUnknown,
    Signal,
    StoicError,
    ToolCall,
    ToolContext,
    ToolResult,
    UsageError,
    tool,
    workflow,
)
from stoic.governance import Governance

GO = Signal("go")


@dataclass
class Invoice:
    number: str
    due: date


class Declined(Exception):
    def __init__(self, code, *, bank):
        super().__init__(f"{bank} said {code}")
        self.code = code


def flow_of(function, **options):
    return workflow(store=":memory:", **options)(function)


async def twice(body, **options):
    """Give what the body makes of its steps the first time, and on a wake."""
    seen = []

    async def both(flow):
        seen.append(await body(flow))
        await flow.wait("go")

    made = flow_of(both, **options)
    assert (await made.run(session="s")).status == "suspended"
    await made.signal("s", GO)
    assert (await made.wake("s")).status == "completed"
    return seen


async def crash_in(made, started, *args):
    task = asyncio.create_task(made.run(*args, session="s"))
    await started.wait()
    task.cancel()
    await asyncio.wait([task])


async def test_results_come_back_in_their_declared_types_and_steps_run_once():
    ran = []

    def load(number: str) -> Invoice:
        ran.append(number)
        return Invoice(number, date(2030, 1, 2))

    async def due(invoice: Invoice) -> tuple[date, ...]:
        return (invoice.due,)

    async def body(flow):
        invoice = await flow.step(load, "7")
        return invoice, await flow.step(due, invoice=invoice)

    assert await twice(body) == [(Invoice("7", date(2030, 1, 2)), (date(2030, 1, 2),))] * 2
    assert ran == ["7"]


@pytest.mark.parametrize("value", ["5", 5, "null", None, "", " ", '"a"', "text", [1], {"a": 1.5}, True])
async def test_an_undeclared_result_keeps_its_json_type(value):
    assert await twice(lambda flow: flow.step(lambda: value)) == [value] * 2


async def test_any_function_serves():
    invoice = Invoice("7", date(2030, 1, 2))

    async def body(flow):
        return [
            await flow.step(max, 1, 5),
            await flow.step(lambda *parts, **named: [parts, named], 1, 2, a=3),
            await flow.step(lambda given: given.number, invoice),
            await flow.step("a-b".split, "-"),
        ]

    assert await twice(body) == [[5, [[1, 2], {"a": 3}], "7", ["a", "b"]]] * 2


async def test_a_key_names_one_step_and_equal_arguments_count():
    ran = []

    async def body(flow):
        for key in ("a", "a", "b", None, None):
            await flow.step(lambda: ran.append(1), key=key)

    await twice(body)
    assert len(ran) == 4


@pytest.mark.parametrize(
    "error", [ValueError("no", 3), KeyError("k"), Declined(51, bank="B"), FileNotFoundError(2, "gone", "f")]
)
async def test_a_failure_raises_the_same_way_on_a_wake(error):
    ran = []

    def fail():
        ran.append(1)
        raise error

    async def body(flow):
        with pytest.raises(type(error)) as raised:
            await flow.step(fail)
        return str(raised.value), vars(raised.value)

    assert await twice(body) == [(str(error), vars(error))] * 2
    assert ran == [1]


async def test_an_uncaught_failure_ends_the_run_after_its_siblings_have_finished():
    ran = []

    async def work(n: int):
        await asyncio.sleep(n / 50)
        ran.append(n)
        if not n:
            raise ValueError("no")

    async def body(flow):
        await asyncio.gather(flow.step(work, 0), flow.step(work, 1))

    made = flow_of(body)
    for _ in range(2):
        with pytest.raises(StoicError, match="ValueError: no"):
            await made.run(session="s")
    assert ran == [0, 1]


@pytest.mark.parametrize(
    "step, words",
    [
        ((object,), "ran, but its result cannot be logged"),
        ((print, object()), "cannot be logged. Pass other objects through deps"),
        ((3,), "takes a function"),
    ],
)
async def test_what_cannot_be_logged_is_a_clear_error(step, words):
    async def body(flow):
        await flow.step(*step)

    with pytest.raises(StoicError, match=words):
        await flow_of(body).run()


@pytest.mark.parametrize(
    "options, runs, output",
    [
        ({}, 1, "unknown"),
        ({"idempotent": True}, 2, 7),
        ({"reconcile": lambda cents: None}, 2, 7),
        ({"reconcile": lambda cents: 9}, 1, 9),
    ],
)
async def test_a_step_that_a_crash_cut_short(options, runs, output):
    started, keys = asyncio.Event(), []

    @tool(**options)
    async def charge(ctx: ToolContext, cents: int) -> int:
        keys.append(ctx.key)
        if not started.is_set():
            started.set()
            await asyncio.Event().wait()
        return cents

    async def body(flow):
        try:
            return await flow.step(charge, 7)
        except OutcomeUnknown:
            return "unknown"

    await crash_in(made := flow_of(body), started)
    assert (await made.run(session="s")).output == output
    assert (len(keys), len(set(keys))) == (runs, 1)


async def test_only_a_step_that_is_safe_to_repeat_is_retried():
    tries = []

    def flaky() -> int:
        tries.append(1)
        return 1 // (len(tries) - 1)

    async def body(flow):
        with pytest.raises(UsageError, match="idempotent=True"):
            await flow.step(flaky, retries=1)
        return await flow.step(tool(flaky, idempotent=True), retries=1)

    assert (await flow_of(body).run()).output == 1
    assert len(tries) == 2


async def test_steps_pass_the_gate():
    def refund(usd: float) -> float:
        return usd

    def wipe():
        raise AssertionError

    async def body(flow):
        with pytest.raises(Blocked):
            await flow.step(wipe)
        return await flow.step(refund, 500)

    made = flow_of(body, governance=Governance(ask=["refund"], deny=["wipe"]))
    (pending,) = (await made.run(session="s")).pending
    assert (pending.name, pending.arguments) == ("refund", {"usd": 500})
    await made.approve("s", pending.id, arguments={"usd": 50})
    assert (await made.wake("s")).output == 50


async def test_arguments_and_the_result_are_validated_and_a_session_is_one_run():
    async def body(flow, due: date, count: int = 1) -> Invoice:
        return {"number": await flow.step(str, count), "due": due} if count else None

    made = flow_of(body)
    with pytest.raises(UsageError, match="due"):
        await made.run("soon")
    events = [each async for each in made.stream("2030-01-02", session="s")]
    assert [type(each) for each in events[:2]] == [ToolCall, ToolResult]
    assert events[-1].result.output == Invoice("1", date(2030, 1, 2))
    assert (await made.run(due=date(2030, 1, 2), session="s")).output.number == "1"
    with pytest.raises(UsageError, match="other arguments"):
        await made.run("2030-01-03", session="s")
    with pytest.raises(UsageError, match="declared type"):
        await made.run("2030-01-02", 0)


async def test_changed_code_stops_before_any_new_effect_and_patched_is_the_way_through():
    ran, version = [], 1

    def old():
        ran.append("old")

    def new():
        ran.append("new")

    async def body(flow):
        await flow.step(new if version == 2 or (version == 3 and flow.patched("new")) else old)
        await flow.wait("go")

    made = flow_of(body)
    await made.run(session="s")
    version = 2
    with pytest.raises(StoicError, match=r"no longer asks for the step old\(\)"):
        await made.wake("s")
    version = 3
    await made.run(session="t")
    for session in "st":
        await made.signal(session, GO)
        assert (await made.wake(session)).status == "completed"
    assert ran == ["old", "new"]


async def test_steps_may_be_reordered():
    order = [1, 2]

    async def body(flow):
        results = [await flow.step(abs, -n) for n in order]
        await flow.wait("go")
        return results

    made = flow_of(body)
    await made.run(session="s")
    order.reverse()
    await made.signal("s", GO)
    assert (await made.wake("s")).output == [2, 1]


async def test_races_time_and_chance_are_the_same_on_a_wake():
    async def after(seconds: float) -> float:
        await asyncio.sleep(seconds)
        return seconds

    async def body(flow):
        tasks = [asyncio.create_task(flow.step(after, seconds)) for seconds in (60, 0.01, 0.3)]
        done, rest = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        for task in rest:
            task.cancel()
        with pytest.raises(TimeoutError):
            async with asyncio.timeout(0.02):
                await flow.step(after, 61)
        order, slots = [], asyncio.Semaphore(2)

        async def one(n):
            async with slots:
                order.append(await flow.step(after, n / 100))

        async with asyncio.TaskGroup() as group:
            for n in (5, 1, 2):
                group.create_task(one(n))
        return done.pop().result(), order, flow.now(), flow.uuid(), flow.random()

    first, again = await twice(body)
    assert first == again
    assert first[0] == 0.01


async def test_a_workflows_own_code_cannot_reach_the_network_nor_a_step_its_flow():
    async def body(flow):
        with pytest.raises(UsageError, match=r"flow\.step"):
            await asyncio.open_connection("127.0.0.1", 9)
        with pytest.raises(UsageError, match="not inside a step"):
            await flow.step(flow.now)
        return await asyncio.to_thread(abs, -1)

    assert (await flow_of(body).run()).output == 1


async def test_a_step_keeps_its_key_in_a_store_that_is_restored(tmp_path):
    keys = []

    def pay(ctx: ToolContext) -> None:
        keys.append(ctx.key)

    async def body(flow):
        await flow.wait("go")
        await flow.step(pay)
        await flow.step(pay)

    async with workflow(store=tmp_path / "live.db")(body) as made:
        for session in "st":
            await made.run(session=session)
            await made.signal(session, Signal("go"))
    shutil.copy(tmp_path / "live.db", tmp_path / "backup.db")
    for name, session in [("live.db", "s"), ("backup.db", "s"), ("live.db", "t")]:
        async with workflow(store=tmp_path / name)(body) as made:
            await made.wake(session)
    assert (keys[:2], len(set(keys))) == (keys[2:4], 4)
