"""A client's schema means the same inside `return_result`, and the pieces of any answer add up to it."""

import json
from contextlib import suppress

from jsonschema import Draft202012Validator

from stoic import PartialOutput, ToolCall, ToolCallDelta, UsageError
from stoic.agent.client_tools import _answer_tool
from stoic.kernel.arguments import read_arguments
from stoic.kernel.events import ANSWER
from stoic.runtime.partial import Drafts, adds_up
from stoic.tools.client import checked_schema
from tests.fuzz.cases import cases, mutated
from tests.fuzz.test_partial_json import LETTERS, pieces_of

KEYS = ["result", "const", "a", "$ref", "$defs"]


def some_value(rng, depth=2):
    match rng.randrange(4 if depth else 2):
        case 0 | 1:
            return rng.choice([None, True, 1, 2.5, "", "a", "#", "é😀", "[1]"])
        case 2:
            return [some_value(rng, depth - 1) for _ in range(rng.randrange(3))]
    return {key: some_value(rng, depth - 1) for key in rng.sample(KEYS, rng.randrange(3))}


def some_schema(rng, values, depth=2, references=("#/$defs/a", "#/definitions/b")):
    """A reference to the whole comes only below a value's own level, where following it must end."""
    inner = (*references, "#", "#/anyOf/0")
    match rng.randrange(6 if depth else 3):
        case 0 if references:
            return {"$ref": rng.choice(references)}
        case 0 | 1:
            return {"type": rng.choice(["object", "array", "string", "number", ["string", "null"]])}
        case 2:
            return rng.choice([{"const": rng.choice(values)}, {"enum": values[:3]}, {}])
        case 3:
            return {"type": "array", "items": some_schema(rng, values, depth - 1, inner)}
        case 4:
            return {"properties": {key: some_schema(rng, values, depth - 1, inner) for key in KEYS[:2]}}
    return {"anyOf": [some_schema(rng, values, depth - 1, references) for _ in range(2)]}


def schemas(count):
    for rng in cases(count):
        values = [some_value(rng) for _ in range(8)]
        named = {
            key: {name: some_schema(rng, values, 1, ())}
            for key, name in (("$defs", "a"), ("definitions", "b"))
        }
        with suppress(UsageError):
            yield rng, checked_schema("It", some_schema(rng, values) | named), values


def test_the_tool_takes_the_values_that_the_schema_does():
    for _, schema, values in schemas(150):
        own, wrapped = map(Draft202012Validator, (schema, _answer_tool(schema).spec.parameters))
        for value in values:
            assert wrapped.is_valid({"result": value}) == own.is_valid(value), (schema, value)


def test_the_pieces_of_any_text_add_up_to_its_call_and_a_valid_answer_is_shown_last():
    for rng, schema, values in schemas(100):
        tools = {ANSWER: _answer_tool(schema).spec}
        for value in values:
            arguments = text = json.dumps({"result": value}, ensure_ascii=rng.random() < 0.5)
            if is_damaged := rng.random() < 0.5:
                arguments = text = mutated(rng, text, LETTERS)
            with suppress(ValueError):
                arguments = read_arguments(text)
            drafts, events = Drafts(tools, is_typed=True), []
            for piece in pieces_of(rng, text):
                drafts.keep(ToolCallDelta("0", ANSWER, piece))
                events += drafts.news()
            (call,) = drafts.settle([ToolCall("", ANSWER, arguments)])
            events += drafts.rest([call])
            assert adds_up("".join(each.text for each in events if isinstance(each, ToolCallDelta)), call)
            if not is_damaged and Draft202012Validator(schema).is_valid(value):
                assert [each.value for each in events if isinstance(each, PartialOutput)][-1:] == [value]
