"""Sloppy arguments run if they have one meaning, and are refused with the reason if they have none."""

import json
from dataclasses import dataclass
from datetime import date, datetime, time
from decimal import Decimal
from functools import partial
from types import SimpleNamespace
from typing import Annotated, Any, Literal, NotRequired, TypedDict

import pytest
from pydantic import AliasChoices, BaseModel, BeforeValidator, Field, StrictBool, TypeAdapter

from stoic.governance import Governance
from stoic.testing import call
from stoic.tools import Tool
from tests.support.agents import results, scripted


class Trip(BaseModel):
    stops: list[str]
    seats: int = 1
    notes: list[str] = Field(default_factory=list)


class Cat(BaseModel):
    kind: Literal["cat"]
    toys: list[str]


class Dog(BaseModel):
    kind: Literal["dog"]
    toys: str


class Tolerant(BaseModel, extra="ignore"):
    n: int


class Open(BaseModel, extra="allow"):
    n: int


class Aliased(BaseModel):
    n: int = Field(validation_alias=AliasChoices("n", "number"))


class Tree(BaseModel):
    below: "Tree | Twig | None" = None


class Twig(BaseModel):
    below: "Tree | Twig | None" = None
    leaves: int = 0


@dataclass
class Point:
    x: int
    y: int = 0


class Options(TypedDict):
    depth: NotRequired[int]


async def given(hint, value, *default):
    """What a function with one such parameter got, and what the model was told."""
    got = []

    def take(x):
        got.append(x)

    take.__annotations__, take.__defaults__ = {"x": hint}, default
    (told,) = results(await scripted(call("take", x=value), "Done.", tools=[take]).run("Go"))
    return got, told


@pytest.mark.parametrize(
    "hint, sent, meant",
    [
        (list[str], '["a"]', ["a"]),
        (list[str], json.dumps('["a"]'), ["a"]),
        (list[str], "['a', 'b c']", ["a", "b c"]),
        (list[int] | None, ' ["1", 2.0] ', [1, 2]),
        (list[int] | None, "null", None),
        (dict[str, list[int]], {"a": "[1]"}, {"a": [1]}),
        (tuple[int, list[str]], '[1, "[\\"a\\"]"]', (1, ["a"])),
        (list[Trip], ['{"stops": "[\\"Oslo\\"]"}'], [Trip(stops=["Oslo"])]),
        (Trip, {"stops": [], "seats": None, "notes": None}, Trip(stops=[])),
        (Point, {"x": "1", "y": None}, Point(1)),
        (Options, {"depth": None}, {}),
        (Cat | Dog, {"kind": "cat", "toys": '["a"]'}, Cat(kind="cat", toys=["a"])),
        (Cat | Dog, '{"kind": "dog", "toys": "[1]"}', Dog(kind="dog", toys="[1]")),
        (int, "9007199254740993", 9007199254740993),
        (int, "9007199254740993.0", 9007199254740993),
        (list[int], f"[{2**70 + 1}]", [2**70 + 1]),
        (Decimal, 2**70 + 1, Decimal(2**70 + 1)),
        (float, "1.5", 1.5),
        (float, 10**23, 1e23),
        (bool, "False", False),
        (bool, 1, True),
        (str, 90210, "90210"),
        (Literal[1, 2], "2", 2),
        (datetime, 1_700_000_000, TypeAdapter(datetime).validate_python("2023-11-14T22:13:20Z")),
        # What is valid as it stands is never read as something else.
        (str, '["a"]', '["a"]'),
        (str | list[str], '["a"]', '["a"]'),
        (str | None, "null", "null"),
        (int | str, "007", "007"),
        (Any, "{}", "{}"),
        (list[int] | list[str], ["1"], ["1"]),
        (Annotated[list[str], BeforeValidator(str.split)], "a b", ["a", "b"]),
        (Tolerant, {"n": 1, "other": 2}, Tolerant(n=1)),
        (Open, {"n": 1, "other": 2}, Open(n=1, other=2)),
        (Aliased, {"number": 1}, Aliased(n=1)),
    ],
)
async def test_one_clear_meaning_runs(hint, sent, meant):
    got, told = await given(hint, sent)
    assert repr(got) == repr([meant]), told


@pytest.mark.parametrize(
    "hint, sent, words",
    [
        (int, 1.5, "not 1.5"),
        (int, "1.5", 'not "1.5"'),
        (int, True, "x: Give a number, not true"),
        (list[float], [False], "x.0: Give a number, not false"),
        (Literal[1, 2], True, "not true"),
        (list[int] | list[str], [True], "not true"),
        (list[int] | list[str], ["1", 2], "several ways"),
        (int, 1e22, "may have been rounded"),
        (int, "1e999999999", "finite"),
        (float, 2**53 + 1, "more digits"),
        (float, "nan", "finite"),
        (float, "1e999", "finite"),
        (int, "1,000", 'not "1,000"'),
        (int, None, "not null"),
        (bool, 2, "not 2"),
        (str, 1.10, "not 1.1"),
        (list[str], "a, b", 'valid array, not "a, b"'),
        (list[str], "['a' 'b']", "valid array"),
        (list[float | None], "[NaN]", "valid array"),
        (list[str], '["\\ud800"]', "valid array"),
        (list[Any], "[" * 300 + "]" * 300, "levels deep"),
        (list[Any], "[" * 5000 + "]" * 5000, "arguments are wrong"),  # Only a newer Python can parse it.
        (dict[str, int], '{"a": 1, "a": 2}', "object"),
        (datetime, 20300102, "such as 2030-01-31T"),
        (datetime | None, "2030", "such as"),
        (date, 0, "such as"),
        (time, 930, "such as 09:30"),
        (Trip, {"stops": [], "seat": 2}, "x.seat: Unknown key 'seat'. Did you mean 'seats'?"),
        (list[Trip] | None, '[{"stops": [], "seat": 2}]', "x.0.seat: Unknown key"),
        (Point, {"x": 1, "z": 2}, "x.z:"),
        (Options, {"deep": 1}, "x.deep:"),
    ],
    ids=lambda each: str(each)[:30],
)
async def test_anything_else_is_refused_with_the_reason(hint, sent, words):
    got, told = await given(hint, sent)
    assert got == []
    assert words in told


@pytest.mark.parametrize(
    "hint, default, meant", [(list[str], None, None), (int, 10, 10), (int | None, 10, None), (Any, 10, None)]
)
async def test_null_is_the_default_unless_it_is_a_value(hint, default, meant):
    assert (await given(hint, None, default))[0] == [meant]


async def test_unions_inside_unions_are_read_once():
    value = {"leaves": "1"}
    for _ in range(8):
        value = {"below": value}
    ((tree,), _) = await given(Tree, value)
    for _ in range(8):
        tree = tree.below
    assert tree == Twig(leaves=1)


async def test_a_key_that_the_function_would_not_get_is_refused():
    def send(to: str, account: str, **headers):
        return [account, headers]

    def find(query: str = ""):
        return query

    lines = [call("send", to="a", account="b"), call("send", to="a", cc="b"), call("find", qery="a")]
    lines.append(call("find", field_query="a"))
    told = results(await scripted(lines, "Done.", tools=[partial(send, account="mine"), find]).run("Go"))
    assert "- account: This cannot be set" in told[0]
    assert told[1] == '["mine",{"cc":"b"}]'
    assert "Did you mean 'query'?" in told[2]
    assert "did not run" in told[3]


SCHEMA = {
    "properties": {
        "ids": {"type": "array", "items": {"$ref": "#/definitions/id"}},
        "filter": {"allOf": [{"$ref": "#/definitions/filter"}]},
        "limit": {"type": "integer", "default": 5},
        "note": {"type": ["string", "null"]},
    },
    "required": ["ids"],
    "definitions": {
        "id": {"type": "integer"},
        "filter": {"type": "object", "properties": {"open": {"type": "boolean"}}},
    },
}


@pytest.mark.parametrize(
    "sent, meant",
    [
        ({"ids": '["1", 2.0]', "filter": '{"open": "true"}'}, '{"ids":[1,2],"filter":{"open":true}}'),
        ({"ids": [], "limit": None, "note": None, "other": "[]"}, '{"ids":[],"note":null,"other":"[]"}'),
        ({"arguments": '{"ids": [1]}'}, '{"ids":[1]}'),
        ({"ids": None}, "- ids: None is not of type 'array'"),
        ({"ids": [1e22]}, "- ids.0: 1e+22 may have been rounded."),
    ],
)
async def test_a_schema_is_read_in_the_same_way(sent, meant):
    echo = Tool("echo", "Echo.", SCHEMA, lambda ctx, arguments: arguments)
    (told,) = results(await scripted(call("echo", **sent), "Done.", tools=[echo]).run("Go"))
    assert meant in told


@pytest.mark.parametrize(
    "sent",
    [
        {"result": '{"stops": ["Oslo"]}'},
        {"result": {"stops": '["Oslo"]', "seats": None}},
        {"stops": ["Oslo"]},
    ],
)
async def test_a_typed_answer_is_repaired_in_its_value_and_its_text(sent):
    result = await scripted(call("return_result", **sent), output=Trip).run("Plan.")
    assert (result.output, result.text) == (Trip(stops=["Oslo"]), '{"stops":["Oslo"]}')
    agent = scripted(call("return_result", **sent))
    for _ in range(2):  # The second comes from the log.
        assert await agent.think(Trip, job="j").text("Plan.") == Trip(stops=["Oslo"])


async def test_hooks_rules_and_approvers_see_what_the_tool_gets():
    hooked, ran = [], []

    def remove(names: list[str], force: bool = False, depth: int = 1):
        ran.append({"names": names, "force": force, "depth": depth})

    agent = scripted(
        [call("remove", names='["a", "secret"]'), call("remove", names='["a"]', force=1, depth=None)],
        "Done.",
        tools=[remove],
        governance=Governance(deny=["remove(names=secret)"], ask=["remove"]),
        hooks=[SimpleNamespace(before_tool=lambda call: hooked.append(call.arguments))],
    )
    (pending,) = (await agent.run("Go", session="s")).pending
    assert json.dumps(pending.arguments) == '{"names": ["a"], "force": true, "depth": 1}'
    assert hooked == [{"names": ["a", "secret"]}, {"names": ["a"], "force": True}]
    await agent.approve("s", pending.id)
    result = await agent.wake("s")
    assert "denied" in results(result)[0]
    assert ran == [{"names": ["a"], "force": True, "depth": 1}]
    assert result.messages[1].calls[1].arguments["names"] == '["a"]'  # The model's own words stay.


class Exact(BaseModel, strict=True):
    counts: list[int]


@pytest.mark.parametrize(
    "arguments, expected",
    [
        ({"sure": "yes"}, "sure: Input should be a valid boolean"),
        ({"sure": True, "exact": {"counts": ["1"]}}, "exact.counts.0: Input should be a valid integer"),
        ({"sure": True, "exact": '{"counts": [1]}', "loose": "2"}, "True [1] 2"),
    ],
)
async def test_a_strict_value_is_not_repaired(arguments, expected):
    def decide(sure: StrictBool, exact: Exact | None = None, loose: int = 0):
        return f"{sure} {exact.counts} {loose}"

    [shown] = results(await scripted(call("decide", **arguments), "Done.", tools=[decide]).run("Go."))
    assert expected in shown
