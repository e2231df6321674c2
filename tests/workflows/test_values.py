"""A step gets what the code gave it, and the code gets back what the step gave or raised."""

import asyncio
import json
import os
import subprocess
import sys
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from functools import partial
from pathlib import Path
from typing import TypedDict

import httpx
import pytest
from pydantic import BaseModel, Field, SecretStr, ValidationError, computed_field

from stoic import Blocked, Limits, StoicError, ToolContext, UsageError, tool, workflow
from stoic.governance import Governance
from stoic.tools import ToolError
from tests.workflows.test_steps import crash_in, flow_of, twice


class Login(BaseModel):
    password: SecretStr


class Line(BaseModel):
    cents: int


class Refund(Line):
    why: str


class Total(BaseModel, extra="forbid"):
    net: int = Field(0, serialization_alias="Net")

    @computed_field
    def gross(self) -> int:
        return self.net * 2


class Row(TypedDict):
    due: date


@pytest.mark.parametrize(
    "hint, given, got",
    [
        (Login, Login(password="hunter2"), None),
        (Line, Refund(cents=1, why="late"), None),
        (list[Line] | None, [Refund(cents=1, why="late")], None),
        (Total, Total(net=2), None),
        (dict, {1: Decimal("1.10")}, None),
        ("Unresolved", Line(cents=1), None),
        (str, Path("a"), "a"),
        (list[str], [Path("a")], ["a"]),
        (Row, {"due": date(2030, 1, 2)}, None),
    ],
)
async def test_a_step_gets_the_object_itself_if_it_is_of_the_right_type(hint, given, got):
    seen = []

    def take(ctx: ToolContext, value: hint, times: int = 2):
        seen.append((ctx.session, value, times))

    await twice(lambda flow: flow.step(take, given))
    assert seen == [("s", got or given, 2)]


async def test_a_reconciler_gets_the_object_too_and_an_approver_may_edit_it():
    started, seen = asyncio.Event(), []

    @tool(reconcile=lambda login: login.password.get_secret_value())
    async def pay(login: Login, line: Line) -> str:
        seen.append(line)
        started.set()
        await asyncio.Event().wait()

    async def body(flow):
        return await flow.step(pay, Login(password="hunter2"), Line(cents=500))

    made = flow_of(body, governance=Governance(ask=["pay"]))
    (pending,) = (await made.run(session="s")).pending
    assert "hunter2" not in repr(pending)
    await made.approve("s", pending.id, arguments=pending.arguments | {"line": {"cents": 5}})
    await crash_in(made, started)
    assert ((await made.wake("s")).output, seen) == ("hunter2", [Line(cents=5)])


@pytest.mark.parametrize("item", [1, date(2030, 1, 2)])
async def test_neither_side_sees_what_the_other_does_to_an_argument(item):
    def grow(items):
        items.append(item)
        return len(items)

    async def body(flow):
        step = asyncio.create_task(flow.step(grow, items := [item]))
        await asyncio.sleep(0)
        items.append(item)
        return await step, len(items)

    assert await twice(body) == [(2, 2)] * 2


async def test_results_that_plain_json_would_spoil():
    @dataclass
    class Local:
        n: int

    def local() -> "Local":
        return Local(1)

    def total() -> list[Total]:
        return [Total(net=2)]

    def row() -> Row:
        return {"due": date(2030, 1, 2)}

    async def body(flow):
        return [await flow.step(each) for each in (local, total, row)]

    assert await twice(body) == [[local(), total(), row()]] * 2


@pytest.mark.parametrize(
    "hint, value, words",
    [
        (Login, Login(password="hunter2"), "holds a secret"),
        (str, None, "declared type is str"),
        (str, "\udc80", "not valid Unicode"),
        (asyncio.Lock, AssertionError, "cannot be read back"),
    ],
)
async def test_a_result_is_never_changed_in_silence(hint, value, words):
    def give() -> hint:
        assert value is not AssertionError, "The type is refused before the step runs."
        return value

    async def body(flow):
        await flow.step(give)

    with pytest.raises(StoicError, match=words):
        await flow_of(body).run()


def test_sets_name_the_same_step_in_every_process(tmp_path):
    program = """
import pydantic
from stoic import workflow
class Tags(pydantic.BaseModel):
    tags: set[str] = pydantic.Field(alias="Tags")
@workflow(store="a.db")
async def tag(flow, names: set[str]):
    await flow.step(lambda *_: print("ran"), [names], Tags(Tags=names))
    await flow.wait("go")
print(tag.run_sync(set("abcdefgh"), session="s").status)
"""
    said = [
        subprocess.check_output(
            [sys.executable, "-c", program], cwd=tmp_path, env=os.environ | {"PYTHONHASHSEED": seed}
        ).split()
        for seed in "12"
    ]
    assert said == [[b"ran", b"suspended"], [b"suspended"]]


def not_found():
    httpx.Response(404, request=httpx.Request("GET", "http://shop.test")).raise_for_status()


def several(message="both"):
    raise ExceptionGroup(message, [ValueError(1), KeyError("k")])


@pytest.mark.parametrize(
    "fail, read",
    [
        (not_found, lambda error: (str(error), error.response.status_code)),
        (several, lambda error: (str(error), repr(error.exceptions))),
        (lambda: Line(cents="x"), lambda error: [(each["loc"], each["msg"]) for each in error.errors()]),
        (lambda: b"\xff".decode(), lambda error: (str(error), error.reason)),
        (lambda: json.loads("x"), lambda error: (str(error), error.pos)),
        (lambda: {}[1, 2], str),
        (lambda: {}["C:\\users\\udo"], lambda error: error.args),
        (lambda: several("\ud800"), lambda error: repr(error.exceptions)),
    ],
)
async def test_libraries_errors_can_be_handled_as_usual(fail, read):
    with pytest.raises((httpx.HTTPError, ExceptionGroup, ValidationError, ValueError, KeyError)) as own:
        fail()

    async def body(flow):
        with pytest.raises(own.type) as raised:
            await flow.step(fail)
        return read(raised.value), "test_values.py" in str(raised.value.__cause__)

    assert await twice(body) == [(read(own.value), True), (read(own.value), False)]


async def test_what_a_hook_takes_out_of_an_error_is_not_logged(tmp_path):
    class Mask:
        def after_tool(self, call, result):
            return result.content.replace("4111-1111", "the card")

    def fail(n: int):
        raise FileNotFoundError(2, "gone", "4111" + "-1111" if n else "f")

    @workflow(store=tmp_path / "a.db", hooks=[Mask()])
    async def body(flow):
        errors = await asyncio.gather(flow.step(fail, 1), flow.step(fail, 0), return_exceptions=True)
        return [(type(each).__name__, str(each), each.filename) for each in errors]

    assert (await body.run()).output == [
        ["FileNotFoundError", "[Errno 2] gone: 'the card'", None],
        ["FileNotFoundError", "[Errno 2] gone: 'f'", "f"],
    ]
    assert not any(b"4111-1111" in each.read_bytes() for each in tmp_path.glob("a.db*") if each.is_file())


async def test_a_key_never_lets_one_function_stand_for_another():
    async def body(flow):
        for first, second in [
            (lambda: 1, lambda: 2),
            ("a".upper, "b".upper),
            (partial(abs, 1), partial(abs, 2)),
        ]:
            await flow.step(first, key="order")
            with pytest.raises(UsageError, match="key of its own"):
                await flow.step(second, key="order")

    assert await twice(body) == [None] * 2


async def test_partials_are_known_by_what_they_bind():
    numbers = [1, 2]

    async def body(flow):
        got = {n: await flow.step(partial(abs, -n)) for n in numbers}
        numbers.reverse()
        return got

    assert await twice(body) == [{1: 1, 2: 2}] * 2


async def test_a_parameter_called_key():
    async def body(flow):
        with pytest.raises(UsageError, match="could be the step's"):
            await flow.step(lambda key="default": key, key="a")
        return [
            await flow.step(lambda key, value: key + value, key="a", value="1"),
            await flow.step(lambda key, value: key + value, key="a", value="2"),
            await flow.step(lambda key: key, "b", key="mine"),
        ]

    assert await twice(body) == [["a1", "a2", "b"]] * 2


async def test_rules_know_a_tool_inside_a_partial_and_a_slip_is_reported():
    async def body(flow):
        with pytest.raises(Blocked):
            await flow.step(partial(tool(lambda usd: usd, name="refund"), 5))

    with pytest.warns(UserWarning, match="Did you mean 'refund'"):
        await flow_of(body, governance=Governance(deny=["refund"], ask=["refnud"])).run()


async def test_a_workflows_tool_is_a_step():
    async def inner(flow, line: Line) -> Line:
        return Line(cents=await flow.step(abs, line.cents) // (line.cents + 1))

    async def body(flow):
        with pytest.raises(ToolError, match="ZeroDivisionError"):
            await flow.step(flow_of(inner).as_tool(), Line(cents=-1))
        return await flow.step(flow_of(inner).as_tool(), Line(cents=-2))

    assert await twice(body) == [Line(cents=-2)] * 2


@pytest.mark.parametrize("said, output", [("No.", False), ("yes", "yes"), ("north", "north")])
async def test_no_is_false(said, output):
    async def body(flow):
        return await flow.ask("Post it?")

    made = flow_of(body)
    await made.answer("s", (await made.run(session="s")).pending[0].id, said)
    assert (await made.wake("s")).output == output


async def test_what_could_not_be_honoured_is_refused():
    async def clashing(flow, session: str): ...

    async def method(self, flow): ...

    async def body(flow, login: Login): ...

    for function, options in [(clashing, {}), (method, {}), (body, {"limits": Limits(turns=3)})]:
        with pytest.raises(UsageError, match=r"Rename|no method|no turns"):
            flow_of(function, **options)
    with pytest.raises(UsageError, match="holds a secret"):
        await flow_of(body).run(Login(password="hunter2"))
