"""On Python 3.11 pydantic refuses `typing.TypedDict`, which a tool may use at any depth all the same."""

from collections.abc import Sequence
from dataclasses import InitVar, dataclass, field
from typing import (
    Annotated,
    ClassVar,
    Generic,
    Literal,
    NamedTuple,
    NewType,
    NotRequired,
    Required,
    TypedDict,
    TypeVar,
)

import pytest
from pydantic import ConfigDict, Field, model_validator, with_config
from typing_extensions import TypeAliasType

from stoic import tool
from stoic.testing import call
from tests.support.agents import results, scripted

T = TypeVar("T")


class Point(TypedDict):
    """A place on a line."""

    x: int
    label: NotRequired[Annotated[str, Field(max_length=3)]]


class Named(Point, total=False):
    name: Required[str]
    kind: Literal["a", "b"]


class Tree(TypedDict):
    children: list["Tree"]
    at: NotRequired[Point]


class Page(TypedDict, Generic[T]):
    items: list[T]


@with_config(ConfigDict(str_to_upper=True))
class Loud(TypedDict):
    word: str


@dataclass(frozen=True, slots=True)
class Line:
    start: Point
    next: "Line | None" = None
    tags: list[str] = field(default_factory=list)
    count: ClassVar[int] = 0


@dataclass
class Box(Generic[T]):
    held: T
    at: Point


@dataclass
class Shifted:
    x: int
    by: InitVar[Point]

    def __post_init__(self, by):
        self.x += by["x"]

    @model_validator(mode="after")
    def checked(self):
        assert type(self) is Shifted
        return self


class Pair(NamedTuple):
    left: Point
    right: int = 2


ONE = {"x": 1}
CASES = [
    (Point, ONE, ONE),
    (Named, {"x": 1, "name": "n"}, {"x": 1, "name": "n"}),
    (Tree, {"children": [{"children": [], "at": ONE}]}, {"children": [{"children": [], "at": ONE}]}),
    (Page[Point], {"items": [ONE]}, {"items": [ONE]}),
    (Loud, {"word": "hi"}, {"word": "HI"}),
    (dict[str, tuple[Point, ...]] | None, {"a": [ONE]}, {"a": (ONE,)}),
    (Annotated[Sequence[Point], Field(min_length=1)], [ONE], [ONE]),
    (NewType("Origin", Point), ONE, ONE),
    (TypeAliasType("Points", list[Point]), [ONE], [ONE]),
    (Line, {"start": ONE, "next": {"start": ONE}}, Line(ONE, Line(ONE))),
    (Box[Line], {"held": {"start": ONE}, "at": ONE}, Box(Line(ONE), ONE)),
    (Shifted, {"x": 1, "by": ONE}, Shifted(1, ONE)),
    (Pair, [ONE], Pair(ONE)),
]


def taking(hint, got):
    def take(value):
        got.append(value)

    take.__annotations__["value"] = hint
    return tool(take)


@pytest.mark.parametrize("hint, given, expected", CASES, ids=[str(case[0])[-30:] for case in CASES])
async def test_the_tool_gets_the_users_own_types(hint, given, expected):
    got = []
    result = await scripted(call("take", value=given), "Done.", tools=[taking(hint, got)]).run("Go.")
    assert got == [expected], results(result)
    assert type(got[0]) is type(expected)


async def test_a_typed_dict_inside_a_dataclass_is_checked():
    wrong = call("take", value={"start": {"label": "long"}})
    [error] = results(await scripted(wrong, "Done.", tools=[taking(Line, [])]).run("Go."))
    assert "value.start.x: Field required" in error and "at most 3 characters" in error
