"""A result is JSON that is true to it, or an error which says that the tool ran."""

import asyncio
import itertools
import sqlite3
import threading
from collections import deque, namedtuple
from contextlib import closing
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from pathlib import PurePosixPath
from types import MappingProxyType, SimpleNamespace
from typing import Any
from uuid import UUID

import pytest
from pydantic import BaseModel, Field, SecretStr

from stoic import Image, tool
from stoic.testing import call
from tests.support.agents import results, scripted


class Colour(Enum):
    RED = "red"


class Box(BaseModel):
    item: Any = Field(serialization_alias="it")


class Login(BaseModel):
    password: SecretStr
    score: float = 0.5


@dataclass
class Pair:
    left: Any


class Named:
    def __repr__(self):
        return "Named(1)"


class Wrapping:
    def __str__(self):
        return f"around {object()}"


def rows(query):
    with closing(sqlite3.connect(":memory:")) as db:
        db.row_factory = sqlite3.Row
        return db.execute(query).fetchall()


def cycle():
    loop = []
    loop.append(loop)
    return loop


async def shown(make, **options):
    agent = scripted(call("make"), "Done.", tools=[tool(lambda: make(), name="make")], **options)
    return (await agent.run("Go")).messages[2]


@pytest.mark.parametrize(
    "value, text",
    [
        ([Decimal("1.10"), PurePosixPath("/a"), date(2030, 1, 2)], '["1.10","/a","2030-01-02"]'),
        ([timedelta(days=1), Fraction(1, 3), Colour.RED, Named()], '["P1D","1/3","red","Named(1)"]'),
        (UUID(int=0), '"00000000-0000-0000-0000-000000000000"'),
        ([{1}, deque([2]), range(2), {"a": 3}.values(), map(str, [4])], '[[1],[2],[0,1],[3],["4"]]'),
        (
            {1: 2**70, date(2030, 1, 2): b"\xc3\xa9", (1, 2): None},
            f'{{"1":{2**70},"2030-01-02":"é","1,2":null}}',
        ),
        (Pair(SimpleNamespace(a=MappingProxyType({"b": 1.5}))), '{"left":{"a":{"b":1.5}}}'),
        (namedtuple("Point", "x y")(1, 2), "[1,2]"),
        (Box(item=rows("select 'Oslo' as city")), '{"it":[{"city":"Oslo"}]}'),
        (Login(password="p"), '{"password":"**********","score":0.5}'),
        ([[1]] * 2, "[[1],[1]]"),
        (["\udcff"], '["\\udcff"]'),
    ],
    ids=itertools.count(),
)
async def test_what_has_a_faithful_form_is_shown(value, text):
    message = await shown(lambda: value)
    assert (message.text, message.is_error) == (text, False)


@pytest.mark.parametrize(
    "make, words",
    [
        (object, "result is of type object"),
        (lambda: {"a": [Pair(threading.Lock())]}, "result.a.0.left is of type lock"),
        (lambda: Box(item=object()), "of type object"),
        (lambda: {object(): 1}, "has a key that is of type object"),
        (lambda: [len, Pair], "of type builtin"),
        (Wrapping, "of type Wrapping"),
        (lambda: (int(text) for text in ("1", "two")), "raised ValueError"),
        (itertools.count, "over 1,000,000 items"),
        (lambda: [asyncio.sleep(0)], "did not await"),
        (lambda: {"mean": float("nan")}, "result.mean is nan"),
        (lambda: Box(item=[float("inf")]), "is inf"),
        (lambda: Login(password="p", score=float("nan")), "result.score is nan"),
        (lambda: {1: "a", "1": "b"}, "two keys"),
        (lambda: Box(item={1: "a", "1": "b"}), "two keys"),
        (lambda: rows("select 1 as id, 2 as id"), "two keys"),
        (lambda: b"\xff", "not UTF-8"),
        (lambda: {"chart": Image(b"x", "image/png")}, "alone or in a list"),
        (lambda: [Image(b"x", "image/png"), object()], "of type object"),
        (cycle, "contains itself"),
    ],
)
async def test_anything_else_is_an_error_that_says_the_tool_ran(make, words):
    message = await shown(make)
    assert message.is_error
    assert message.text.startswith("The tool ran")
    assert words in message.text
    assert "0x" not in message.text


async def test_numpy_values_are_shown_whole():
    numpy = pytest.importorskip("numpy")
    values = [numpy.int64(3), numpy.bool_(True), numpy.float64(0.5), numpy.datetime64("2030-01-02", "ns")]
    assert (await shown(lambda: values)).text == '[3,true,0.5,"2030-01-02T00:00:00.000000000"]'
    assert (await shown(lambda: {numpy.int64(1): numpy.eye(1)})).text == '{"1":[[1.0]]}'
    assert (await shown(lambda: numpy.arange(1500))).text == str(list(range(1500))).replace(" ", "")
    assert (await shown(lambda: numpy.array([numpy.nan]))).is_error


async def test_a_hooks_result_is_held_to_the_same():
    message = await shown(
        lambda: "private", hooks=[SimpleNamespace(after_tool=lambda call, result: object())]
    )
    assert message.is_error
    assert "of type object" in message.text


MB = "x" * 2**20


@pytest.mark.parametrize(
    "make",
    [
        lambda: MB * 21,
        lambda: (MB * 21).encode(),
        lambda: [MB] * 100_000,
        lambda: [[[MB] * 1000] * 1000] * 1000,
        lambda: {"rows": [None] * 11_000_000},
        lambda: (MB + str(n) for n in range(10**9)),
        lambda: [Image(MB.encode(), "image/png")] * 21,
        lambda: "\n".join([MB] * 20),
    ],
)
async def test_a_result_over_the_limit_is_refused_unread_and_says_that_the_tool_ran(make):
    agent = scripted(call("big"), "Done.", tools=[tool(make, name="big")])
    assert results(await agent.run("Go")) == [
        "The tool ran, and what it did stands, but its result cannot be shown: it is over the limit of 20 MB."
    ]


async def test_a_result_at_the_limit_is_kept():
    agent = scripted(call("big"), "Done.", tools=[tool(lambda: MB * 20, name="big")])
    assert results(await agent.run("Go"))[0].startswith("xxx")
