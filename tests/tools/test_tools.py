import asyncio
import threading
from dataclasses import dataclass
from datetime import date
from functools import partial
from typing import Literal

import pytest

from stoic import Image, ToolContext, ToolProgress, UsageError, tool
from stoic.testing import call
from stoic.tools import LocalToolset, Tool, ToolError
from tests.support.agents import Stall, add, results, scripted


@dataclass
class Trip:
    day: date
    seats: int = 1


def book(ctx: ToolContext[str], trip: Trip, kind: Literal["first", "second"] = "second"):
    """Book a trip.

    Args:
        kind: The class of seat.
    """
    return {"by": ctx.deps, "day": trip.day, "kind": kind}


async def outcome(function, line, **options):
    return results(await scripted(line, "Done.", tools=[function]).run("Go", **options))


def test_the_schema_comes_from_the_hints_and_the_docstring():
    spec = tool(book).spec
    assert (spec.description, spec.parameters["required"]) == ("Book a trip.", ["trip"])
    assert spec.parameters["properties"]["kind"] == {
        "default": "second",
        "description": "The class of seat.",
        "enum": ["first", "second"],
        "type": "string",
    }


async def test_arguments_become_the_hinted_types_and_the_result_json():
    assert await outcome(book, call("book", trip={"day": "2030-01-02"}), deps="Ada") == [
        '{"by":"Ada","day":"2030-01-02","kind":"second"}'
    ]


async def test_bad_arguments_are_explained_to_the_model():
    (text,) = await outcome(book, call("book", trip={"day": "soon"}, ctx="mine"))
    assert "- trip.day:" in text
    assert "- ctx:" in text


async def test_a_raw_schema_is_enforced():
    schema = {"type": "object", "properties": {"n": {"type": "integer"}}, "required": ["n"]}
    double = Tool("double", "Double it.", schema, lambda ctx, arguments: arguments["n"] * 2)
    good, bad = await outcome(double, [call("double", n=2), call("double", n="two")])
    assert (good, bad.splitlines()[1]) == ("4", "- n: 'two' is not of type 'integer'")


@pytest.mark.parametrize(
    "error, text",
    [
        (KeyError("k"), "KeyError: 'k'"),
        (ToolError("Try later."), "Try later."),
        (SystemExit(3), "SystemExit"),
    ],
)
async def test_an_exception_is_an_error_result(error, text):
    def fail():
        raise error

    assert text in (await outcome(fail, call("fail")))[0]


async def test_sync_calls_run_together_off_the_loop_and_answer_in_order():
    barrier = threading.Barrier(3, timeout=20)

    def meet(n: int):
        barrier.wait()
        return n

    assert await outcome(meet, [call("meet", n=n) for n in range(3)]) == ["0", "1", "2"]


async def test_sequential_calls_do_not_overlap():
    order = []

    @tool(sequential=True)
    async def step(n: int):
        order.append(n)
        await asyncio.sleep(0.01)
        order.append(n)

    await outcome(step, [call("step", n=n) for n in range(3)])
    assert order == [0, 0, 1, 1, 2, 2]


@pytest.mark.parametrize("idempotent, advice", [(True, "safe to try again"), (False, "outcome is unknown")])
async def test_a_timeout_says_whether_to_try_again(idempotent, advice):
    stall = Stall(timeout=0.05, idempotent=idempotent)
    assert advice in (await outcome(stall.tool, call("stall")))[0]


async def test_progress_and_images_reach_the_caller():
    def draw(ctx: ToolContext):
        ctx.progress("Drawing")
        return Image(b"x", "image/png")

    events = [event async for event in scripted(call("draw"), "Done.", tools=[draw]).stream("Go")]
    assert events[1] == ToolProgress(events[0].id, "Drawing")
    assert events[-1].result.messages[2].content == (Image(b"x", "image/png"),)


async def test_the_key_and_the_working_memory_survive_a_wake():
    stall, keys = Stall(), []

    def note(ctx: ToolContext):
        ctx.scratch.set("seen", [1])

    @tool(idempotent=True)
    async def read(ctx: ToolContext):
        keys.append(ctx.key)
        await stall()
        return ctx.scratch.get("seen")

    agent = scripted(call("note"), call("read"), "Done.", tools=[note, read])
    await stall.crash(agent.run("Go", session="s"))
    stall.go_on.set()
    assert results(await agent.wake("s"))[1] == "[1]"
    assert keys == [keys[0]] * 2


async def test_a_toolset_can_change_between_turns():
    toolset = LocalToolset()

    @toolset.register
    def swap():
        toolset.register(add)
        toolset.unregister("swap")

    agent = scripted(call("swap"), "Done.", tools=[toolset])
    await agent.run("Go")
    assert [[spec.name for spec in each.tools] for each in agent.model.requests] == [["swap"], ["add"]]


async def test_a_class_may_hold_methods_and_other_objects_as_tools():
    class Counter:
        start = 10

        @tool(needs=iter(["counter:read"]))
        def count(self, n: int):
            return self.start + n

    class Kit:
        start = 20
        borrowed = Counter().count

    assert await outcome(Counter().count, call("count", n=1)) == ["11"]
    assert await outcome(Kit().borrowed, call("count", n=1)) == ["11"]
    assert Counter().count.needs == (("counter", "read"),)


def numbers(limit: int):
    yield from range(limit)


def unreadable(lock: threading.Thread):
    pass


@pytest.mark.parametrize(
    "tools, message",
    [
        ([add, add], "Two tools"),
        ([lambda: 1], "cannot name"),
        ([unreadable], "no schema"),
        ([partial(numbers, 3)], "numbers yields"),
    ],
)
def test_a_bad_tool_fails_when_the_agent_is_made(tools, message):
    with pytest.raises(UsageError, match=message):
        scripted(tools=tools)
