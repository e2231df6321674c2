"""Each rewriting of a schema is held against jsonschema's verdicts on the original."""

import json
from copy import deepcopy

import pytest
from jsonschema import Draft202012Validator

from stoic.providers.local import grammar
from stoic.providers.wires.schemas import plain_schema, with_types
from stoic.providers.wires.strict import strict_schema
from tests.fuzz.cases import cases
from tests.fuzz.damage import damaged

SCALARS = {"string": ["", "red"], "integer": [0, 7], "number": [1.5], "boolean": [True], "null": [None]}
VALUES = [value for each in SCALARS.values() for value in each]
REFERENCES = ["#/$defs/A", "#/definitions/A", "#/$defs/a~1b%20c", "#/$defs/Either/anyOf/0"]


def some_schema(rng, depth):
    match rng.randrange(10 if depth < 3 else 3):
        case 0:
            return {"type": rng.choice(list(SCALARS))} | rng.choice(
                ({}, {"minimum": 1}, {"description": "It"})
            )
        case 1:
            return rng.choice(({"enum": rng.sample(VALUES, 2)}, {"const": rng.choice(VALUES)}))
        case 2:
            return {"type": "string", "enum": ["red"]}
        case 3 | 4:
            reference, said = {"$ref": rng.choice([*REFERENCES, "#"])}, {"description": "That"}
            return rng.choice((reference, reference | said, {"allOf": [reference]} | said))
        case 5:
            return {"type": "array"} | rng.choice(({}, {"items": some_schema(rng, depth + 1)}))
        case 6:
            return {rng.choice(("anyOf", "oneOf")): [some_schema(rng, depth + 1) for _ in range(2)]}
    return some_object(rng, depth + 1)


def some_object(rng, depth):
    names = rng.sample(["a", "b", "$ref", "properties", "type"], rng.randint(1, 3))
    fields = {name: some_schema(rng, depth) for name in names}
    schema = {"type": "object", "properties": fields, "required": names[: rng.choice((0, 1, 3, 3))]}
    return schema | rng.choice(({}, {"additionalProperties": False}))


def some_parameters(rng):
    a, other, odd, option, *roots = (some_object(rng, rng.choice((1, 3))) for _ in range(6))
    root = rng.choice((roots[0], roots[0], {"anyOf": roots}, {"oneOf": roots}, {"$ref": REFERENCES[0]}))
    return root | {
        "$defs": {"A": a, "a/b c": odd, "Either": {"anyOf": [option]}},
        "definitions": {"A": other},
    }


def some_value(rng, schema, root, depth=0):
    """Give a value that is likely to fit, and has no field that its schema does not name."""
    match schema if depth < 12 and rng.random() < 0.97 else {}:
        case {"$ref": reference}:
            inner = Draft202012Validator(root)._resolver.lookup(reference).contents
            return some_value(rng, inner, root, depth + 1)
        case {"anyOf": options} | {"oneOf": options} | {"allOf": options}:
            return some_value(rng, rng.choice(options), root, depth + 1)
        case {"const": value}:
            return value
        case {"enum": values}:
            return rng.choice(values)
        case {"type": "array"}:
            return [some_value(rng, schema.get("items", {}), root, depth + 1)] * rng.randint(0, 2)
        case {"properties": fields}:
            chosen = [name for name in fields if name in schema.get("required", ()) or rng.random() < 0.4]
            return {name: some_value(rng, fields[name], root, depth + 2) for name in chosen}
        case {"type": kind} if kind in SCALARS:
            return rng.choice(SCALARS[kind])
    return rng.choice(VALUES)


def fits(schema, value):
    return Draft202012Validator(schema).is_valid(value)


def test_a_plain_schema_allows_what_the_original_does():
    allowed = 0
    for rng in cases(300):
        schema = some_parameters(rng)
        before, plain = deepcopy(schema), plain_schema(schema)
        assert schema == before
        assert plain["type"] == "object" and not plain.keys() & {"anyOf", "oneOf", "allOf", "$ref"}, schema
        is_union = bool(schema.keys() & {"anyOf", "oneOf"})
        for value in (some_value(rng, schema, schema) for _ in range(4)):
            allowed += (is_allowed := fits(schema, value))
            if not is_union:
                assert fits(plain, value) == is_allowed, (schema, value)
            # Once alternatives are one object, a field has its type also beside one that does not name it,
            # and "#" allows more, so it may overlap its neighbour in a oneOf.
            elif is_allowed and fits(closed(inclusive(schema)), value):
                assert fits(inclusive(plain), value), (schema, value)
    assert allowed > 300


def inclusive(schema):
    return json.loads(json.dumps(schema).replace('"oneOf"', '"anyOf"'))


def without_bounds(schema):
    return json.loads(json.dumps(inclusive(schema)).replace('"minimum"', '"noted"'))


@pytest.mark.parametrize("dialect", ["claude", "openai", "gemini"])
def test_a_strict_schema_differs_from_the_original_only_in_its_bounds(dialect):
    rewritten = 0
    for rng in cases(300):
        schema = some_object(rng, 2)
        if '"#' in json.dumps(schema) or not (strict := strict_schema(plain_schema(schema), dialect)):
            continue
        rewritten += 1
        for source in (schema, strict) * 2:
            value = some_value(rng, source, source)
            assert fits(without_bounds(schema), value) or not fits(strict, value), (schema, value)
            assert fits(strict, value) or not fits(closed(schema), value), (schema, value)
    assert rewritten > 10


def closed(schema):
    text = json.dumps(schema).replace(', "additionalProperties": false', "")
    return json.loads(text.replace('"type": "object"', '"type": "object", "additionalProperties": false'))


@pytest.mark.parametrize("bounds", [None, grammar.ValueBounds(200, 6, 1)])
def test_a_grammar_allows_nothing_that_its_schema_does_not(bounds):
    for rng in cases(100):
        schema = inclusive(some_parameters(rng))
        narrowed = json.loads(grammar.arguments(schema, bounds).partition("%json ")[2])
        for value in (some_value(rng, schema, schema) for _ in range(3)):
            assert fits(schema, value) or not fits(narrowed, value), (schema, value)


def test_a_faulty_schema_is_rewritten_too():
    """An MCP server's schemas come unchecked, and one of them must not fail every request."""
    for rng in cases(1000):
        schema, change = damaged(rng, some_parameters(rng))
        plain = plain_schema(schema)
        assert plain["type"] == with_types(plain)["type"] == "object", change


@pytest.mark.parametrize("reference", REFERENCES[2:])
def test_a_bounded_grammar_follows_any_pointer(reference):
    named = {"a/b c": {"type": "null"}, "Either": {"anyOf": [{"type": "null"}]}}
    schema = {"properties": {"x": {"$ref": reference}}, "$defs": named}
    assert '"x": {"type": "null"}' in grammar.arguments(schema, grammar.ValueBounds(9, 1, 0))


def test_the_required_flag_of_older_drafts_is_no_list_of_names():
    schema = {"required": True, "properties": {"x": {"$ref": "#/$defs/A", "required": True}}}
    plain = plain_schema(schema | {"$defs": {"A": {"type": "object", "required": ["a"]}}})
    assert plain["properties"]["x"] == {"type": "object", "required": ["a"]}
