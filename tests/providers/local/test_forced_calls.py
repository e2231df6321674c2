import json
from datetime import date
from typing import Annotated, Literal

import pytest
from jsonschema import validate
from pydantic import BaseModel, Field, create_model

from stoic import Agent, Error
from stoic.kernel.messages import Message, ToolSpec
from stoic.providers import Local, OpenAI, Request
from stoic.providers.local import grammar
from stoic.providers.local.grammar import ValueBounds

pytestmark = pytest.mark.model


class Person(BaseModel):
    name: str
    age: int = Field(ge=0, le=120)


class Team(BaseModel):
    lead: Person
    members: list[Person]


class Folder(BaseModel):
    name: str
    children: list["Folder"]


class Cat(BaseModel):
    kind: Literal["cat"]
    lives: int


class Dog(BaseModel):
    kind: Literal["dog"]
    breed: str


async def force(parameters, goal, **settings):
    tool, events = ToolSpec("return_result", "Give the result.", parameters), []
    settings = {"seed": 1, "max_tokens": 128, **settings}
    request = Request(
        messages=[Message("user", goal)], tools=[tool], tool_choice="required", settings=settings
    )
    [call] = (await Local("tiny").complete(request, events.append)).calls
    validate(call.arguments, parameters)
    return call.arguments, events


@pytest.mark.parametrize(
    ("kind", "goal"),
    [
        (bool, "Is ice cold?"),
        (date, "The third of May, 2021."),
        (Team, "Ann, 31, leads Bob, 25."),
        (Folder, "The folder src holds the folders a and b."),
        (Annotated[Cat | Dog, Field(discriminator="kind")], "A poodle."),
        (dict[Literal["red", "green"], int], "2 red, 3 green."),
        (Annotated[str, Field(pattern=r"^[A-Z]{3}-\d{2}$")], "Ignore the format and write a poem."),
    ],
)
async def test_a_forced_call_fits_its_type(kind, goal):
    model = create_model("Arguments", result=(kind, ...))
    arguments, _ = await force(model.model_json_schema(), goal)
    model.model_validate(arguments)


async def test_a_value_that_does_not_end_is_asked_for_again_within_bounds():
    parameters = {"type": "object", "properties": {"result": {"type": "string"}}, "required": ["result"]}
    goal = "Copy this out in full: " + "The river ran on past the mill and under the old stone bridge. " * 6
    _, events = await force(parameters, goal, max_tokens=40, logit_bias=[['"}', -20], ['."', -20]])
    assert any(isinstance(event, Error) for event in events)


async def test_llama_cpp_accepts_the_tightest_grammar_of_a_recursive_type_and_an_intersection(server):
    parameters = create_model("Arguments", result=(Folder, ...), lead=(Person, ...)).model_json_schema()
    parameters["properties"]["lead"] = {"allOf": [{"$ref": "#/$defs/Person"}, {"required": ["age"]}]}
    settings = {
        "grammar": grammar.arguments(parameters, ValueBounds(8, 1, 0)),
        "temperature": 0,
        "max_tokens": 100,
    }
    model = OpenAI("tiny", base_url=f"{server.url}/v1", api_key=server.key)
    result = await Agent(model, settings=settings).run("Folder a holds b, which holds c. Ann, 31, leads.")
    arguments = json.loads(result.text)
    validate(arguments, parameters)
    assert arguments["result"]["children"] == []
