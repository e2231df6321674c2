"""A tool's schema goes out in a form that every vendor takes, and still allows what the original does."""

import json

import pytest
from jsonschema import Draft202012Validator

from stoic import Message
from stoic.kernel.messages import ToolSpec
from stoic.providers import Request
from tests.support.canned import Canned, chat

TEXT, NUMBER = {"type": "string"}, {"type": "integer"}


def ref(name, **siblings):
    return {"$ref": f"#/$defs/{name}", **siblings}


def holding(*required, **properties):
    return {"type": "object", "properties": properties} | ({"required": list(required)} if required else {})


def nodes(value):
    if isinstance(value, dict):
        yield value
    for each in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from nodes(each)


async def sent(schema):
    request = Request(messages=[Message("user", "Hi")], tools=[ToolSpec("t", "", schema)])
    before = json.dumps(schema)
    with Canned(chat({"content": "Hi"})) as server:
        await server.model("openai-chat").complete(request, lambda _: None)
    plain = server.requests[0]["tools"][0]["function"]["parameters"]
    assert json.dumps(schema) == before
    assert plain["type"] == "object"
    assert not plain.keys() & {"anyOf", "oneOf", "allOf", "$ref"}
    Draft202012Validator.check_schema(plain)
    references = [{"$ref": "#"}, *map(ref, plain.get("$defs", ()))]
    assert all(node in references for node in nodes(plain) if isinstance(node.get("$ref"), str))
    return plain


@pytest.mark.parametrize("union", ["anyOf", "oneOf"])
async def test_alternatives_at_the_root_become_one_object(union):
    by_id, by_url = holding("to", "id", to=TEXT, id=NUMBER), holding("to", "url", to=NUMBER, url=TEXT)
    plain = await sent({union: [ref("ById"), by_url], "$defs": {"ById": by_id}})
    expected = holding("to", to={"anyOf": [TEXT, NUMBER]}, id=NUMBER, url=TEXT)
    assert plain == expected | {"description": "Give (to, id) or (to, url)."}


@pytest.mark.parametrize(
    "schema",
    [
        {"allOf": [ref("A"), holding("b", b=NUMBER)]},
        {"allOf": [ref("A")], **holding("b", b=NUMBER)},
        ref("A", **holding("b", b=NUMBER)),
    ],
)
async def test_schemas_that_all_hold_lose_no_property(schema):
    assert await sent(schema | {"$defs": {"A": holding("a", a=TEXT)}}) == holding("a", "b", a=TEXT, b=NUMBER)


async def test_a_reference_is_written_out_with_its_siblings():
    colour, said = {"enum": ["red"]}, {"description": "Which"}
    properties = {"a": ref("C", **said), "b": {"allOf": [ref("C")], **said}, "$ref": {"type": "array"}}
    plain = await sent(holding(**properties) | {"$defs": {"C": colour, "Unused": TEXT}})
    assert plain == holding(a=colour | said, b=colour | said, **{"$ref": {"type": "array", "items": {}}})


@pytest.mark.parametrize("path", ["#/$defs/Node", "#/definitions/Node", "#/anyOf/0/properties/first"])
async def test_a_type_that_holds_itself_keeps_its_meaning(path):
    node = holding(n=NUMBER, next={"$ref": path, "description": "The rest"})
    definitions = {"$defs": {"Node": node, "Unused": TEXT}, "definitions": {"Node": node}}
    plain = await sent({"anyOf": [holding(first=node, second={"$ref": path})], **definitions})
    assert plain["properties"]["second"]["properties"]["n"] == NUMBER
    assert len(plain["$defs"]) == 1
    deep = [{"first": {"next": {"next": {"next": {"next": {"n": n}}}}}} for n in (1, "one")]
    assert list(map(Draft202012Validator(plain).is_valid, deep)) == [True, False]


@pytest.mark.parametrize(
    "definitions, growth",
    [
        ({f"T{n}": holding(a=ref(f"T{n + 1}"), b=ref(f"T{n + 1}")) for n in range(40)}, 40_000),
        ({f"T{n}": holding(a=ref(f"T{n + 1}")) for n in range(1000)}, 2000),
        ({f"T{n}": holding(**{f"p{m}": ref(f"T{m}") for m in range(8)}) for n in range(8)}, 4000),
        (
            {"T0": holding(**{f"p{n}": ref("Big") for n in range(200)}), "Big": {"enum": [*range(999)]}},
            40_000,
        ),
    ],
    ids=["doubling", "a chain", "all hold all", "a large type often"],
)
async def test_references_do_not_blow_a_schema_up(definitions, growth):
    schema = holding(start=ref("T0")) | {"$defs": definitions}
    assert len(json.dumps(await sent(schema))) < len(json.dumps(schema)) + growth
