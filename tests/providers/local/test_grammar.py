import json
from copy import deepcopy

import pytest
from jsonschema import Draft202012Validator

from stoic.providers.local import grammar
from stoic.providers.local.grammar import ValueBounds

BOUNDS = ValueBounds(characters=5, items=2, recursion=1)
LINK = {"$ref": "#/$defs/Link"}
CHAIN = {"Link": {"type": "object", "properties": {"next": {"anyOf": [LINK, {"type": "null"}]}}}}


def allows(kind, value, bounds=None):
    parameters = {"type": "object", "properties": {"x": kind}, "$defs": CHAIN}
    before = deepcopy(parameters)
    schema = json.loads(grammar.arguments(parameters, bounds).partition("%json ")[2])
    assert parameters == before
    return Draft202012Validator(schema).is_valid({"x": value})


def test_names_are_quoted():
    assert grammar.one_of(["add", 'a "b"']).endswith(r'start: "add" | "a \"b\""')


@pytest.mark.parametrize(
    ("kind", "small", "large"),
    [
        ({"type": "string"}, "abcde", "abcdef"),
        ({"type": "string", "minLength": 7}, "abcdefg", "abcdefgh"),
        ({"type": "array"}, [1, 2], [1, 2, 3]),
        ({"type": "object"}, {"a": 1}, {"a": 1, "b": 2, "c": 3}),
        ({"type": "integer", "minimum": 10**15}, 10**15, 10**16),
        (True, "a", [[["a"]]]),
        (LINK, {"next": {"next": None}}, {"next": {"next": {"next": None}}}),
        ({"allOf": [LINK]}, {"next": {"next": None}}, {"next": {"next": {"next": None}}}),
    ],
)
def test_bounds_rule_out_only_large_values(kind, small, large):
    assert allows(kind, large)
    assert allows(kind, small, BOUNDS)
    assert not allows(kind, large, BOUNDS)


def test_bounds_keep_the_types_that_an_intersection_refers_to():
    kind = {"allOf": [LINK, {"required": ["next"]}]}
    assert allows(kind, {"next": None}, BOUNDS)
    assert not allows(kind, {"next": 1}, BOUNDS)


def test_keys_that_the_schema_does_not_name_are_ruled_out():
    assert not allows(LINK, {"other": 1})


def test_a_pattern_that_no_grammar_can_hold_is_left_to_validation():
    assert allows({"type": "string", "pattern": "^(?!a)"}, "a")
    assert not allows({"type": "string", "pattern": "^b"}, "a")
