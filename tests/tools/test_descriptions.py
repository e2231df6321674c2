"""A parameter's description reaches its schema, however it is written."""

from dataclasses import dataclass
from typing import Annotated, NotRequired, TypedDict

import pytest
from pydantic import BaseModel, Field
from typing_extensions import Doc, TypeAliasType

from stoic import tool

Day = Annotated[str, "The day."]
Nested = TypeAliasType("Nested", "list[Nested] | int")


class Model(BaseModel):
    day: Day = Field(alias="when")


@dataclass
class Record:
    when: Day | None


class Mapping(TypedDict):
    when: NotRequired[Day]


def parameters(hint=str, docstring=None):
    def plan(day, other=1): ...

    plan.__annotations__, plan.__doc__ = {"day": hint}, docstring
    return tool(plan).spec.parameters


@pytest.mark.parametrize(
    "hint",
    [
        Day,
        "Day",
        Day | None,
        Annotated[str | None, "The day."],
        Annotated[str, Doc("The day.")],
        Annotated[str, Field(description="The day.")],
        Annotated[str, Field(description="The day.")] | None,
        Annotated[str, "The day.", Field(max_length=10)],
        Annotated[Annotated[str, "Any text."], "The day."],
        Annotated[Day | None, 5],
        Annotated[Model, "The day."],
        Annotated[Nested, "The day."],
        TypeAliasType("Alias", Day),
    ],
    ids=str,
)
def test_from_a_hint(hint):
    assert parameters(hint)["properties"]["day"]["description"] == "The day."


def test_from_the_hints_inside_a_hint():
    described = {"type": "string", "description": "The day."}
    assert parameters(list[Day] | None)["properties"]["day"]["anyOf"][0]["items"] == described
    assert parameters(dict[str, Day])["properties"]["day"]["additionalProperties"] == described
    assert parameters(tuple[int, Day])["properties"]["day"]["prefixItems"][1] == described
    assert parameters(int | Day)["properties"]["day"]["anyOf"][1] == described


@pytest.mark.parametrize("kind", [Model, Record, Mapping])
def test_from_a_field_of_a_class(kind):
    assert parameters(kind)["$defs"][kind.__name__]["properties"]["when"]["description"] == "The day."


@pytest.mark.parametrize(
    "docstring",
    [
        "Plan.\n\n    Args:\n        day (str): The day.\n    ",
        "Plan.\n    Args:\n        day: The day.\n    ",
        "Args:\n        other: Another.\n        day: The day.\n    ",
        "Args:\n        day: The day.\n\n    Returns:\n        A plan.\n    ",
        "Plan.\n\nArgs:\n    other: Another.\n\nKeyword Args:\n    day: The day.",
        "Plan.\n\nKeyword Args:\n    other: Another.\n\nArgs:\n    `day`: The day.",
        "Plan.\n\nParameters\n----------\nday : str\n    The day.",
        "Plan.\n\nParameters\n----------\nother, day : str\n    The day.",
        "Plan.\n\n:param str day: The day.\n:returns: A plan.",
        ":param day: The day.",
    ],
)
def test_from_a_docstring(docstring):
    assert parameters(docstring=docstring)["properties"]["day"]["description"] == "The day."


@pytest.mark.parametrize(
    "listing, others",
    [
        (
            "Args:\n    day: The day.\n\n    other: Another,\n        at length.\n\nReturns:\n    A plan.",
            "Raises:\n    ValueError: If it is past.\n\nNote:\n    Weekdays only.\n\nNever plan twice.",
        ),
        (
            "Parameters\n----------\nday : str\n    The day.\n\nReturns\n-------\nstr\n    A plan.",
            "Notes\n-----\nWeekdays only.\n\nExamples\n--------\n>>> plan('Monday')",
        ),
        (
            ":param day: The day.\n:type day: str\n:returns: A plan.\n:rtype: str",
            ":raises ValueError: If it is past.\n\n.. warning:: Weekdays only.",
        ),
    ],
)
def test_a_docstrings_other_sections_stay_in_the_description(listing, others):
    def plan(day, other=1): ...

    plan.__doc__ = f"Plan.\n\nAt once.\n\n{listing}"
    assert tool(plan).spec.description == "Plan.\n\nAt once.\n\nReturns: A plan."
    plan.__doc__ += f"\n\n{others}"
    assert tool(plan).spec.description == f"Plan.\n\nAt once.\n\n{others}\n\nReturns: A plan."
    assert tool(plan).spec.parameters["properties"]["day"]["description"] == "The day."


def test_from_an_overridden_method_or_a_callable_object():
    class Planner:
        def __call__(self, day: str):
            """:param day: The day."""

        plan = __call__

    class Better(Planner):
        def plan(self, day: str): ...

    for function in (Planner(), Better().plan):
        assert tool(function).spec.parameters["properties"]["day"]["description"] == "The day."


def test_a_docstring_that_the_parser_fails_on_is_kept_whole():
    def act(a: int):
        """Do it.

        : : is a smiley
        """

    assert tool(act).spec.description == "Do it.\n\n: : is a smiley"
