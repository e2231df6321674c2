"""What the MCP client reads itself: `mcpServers` files, tools' schemas and forms. No server is started."""

import json
from contextlib import suppress
from types import SimpleNamespace

import pytest
from jsonschema import Draft202012Validator

from stoic import ToolCall, UsageError
from stoic.governance import Governance
from stoic.governance.governance import Policy
from stoic.governance.rules import Subject
from stoic.tools import MCP, ToolError
from stoic.tools.client import as_specs, tool_of
from stoic.tools.forms import fill_form
from stoic.tools.mcp.lists import mend_schemas
from stoic.tools.mcp.requests import Question
from stoic.tools.mcp.tools import Offer, RemoteTool
from stoic.tools.tool import invoker_of
from tests.fuzz.cases import cases, mutated
from tests.fuzz.spoiling import spoiled
from tests.support.needs import program

ODD = [
    None,
    True,
    False,
    0,
    -1,
    1.5,
    10**30,
    "",
    "a",
    "#",
    "#/type/a",
    "#/$defs/a",
    "(",
    [],
    [1],
    ["a"],
    [{}],
    {},
    {"a": 1},
]
ODD_IN_A_FILE = [
    *ODD,
    "\0",
    "\ud800",
    "~nobody-at-all/a",
    "${",
    "${}",
    "${\0}",
    "${\ud800}",
    "${A:-}",
    "http://[",
]
SERVERS = {
    "a": {"command": "a", "args": ["-v", 1], "env": {"A": "b"}, "cwd": ".", "disabledTools": ["b"]},
    "b": {"type": "http", "url": "http://site.test/mcp", "headers": {"A": "b"}, "includeTools": ["b"]},
    "c": {
        "command": "c",
        "isolate": {"read": ["."], "env": {"A": "b"}, "memory_mb": 64},
        "network": ["site.test", {"url": "https://other.test", "private": True}],
    },
}
SCHEMA = {
    "type": "object",
    "properties": {
        "text": {"type": "string", "default": "a", "title": "Text"},
        "count": {"anyOf": [{"type": "integer", "minimum": 0}, {"type": "null"}]},
        "size": {"enum": ["s", "m"], "enumNames": ["Small", "Medium"]},
        "tags": {"type": "array", "items": {"oneOf": [{"const": "a", "title": "A"}]}},
    },
    "required": ["text"],
    "$defs": {"a": {"$ref": "#/$defs/b"}, "b": {"type": "object"}},
}
REFERRING = [{}, {}, {"$ref": "#/$defs/a"}]
KEYWORDS = ["$ref", "type", "properties", "items", "anyOf", "allOf", "enum", "required", "pattern", "$id"]


def test_any_file_gives_servers_or_says_what_is_wrong(tmp_path):
    program("bwrap")
    file, read = tmp_path / "mcp.json", 0
    for rng in cases(400):
        text = json.dumps(spoiled(rng, {"mcpServers": SERVERS}, ODD_IN_A_FILE))
        file.write_text(mutated(rng, text, [*'{}[]",:\\', "9" * 5000]) if rng.random() < 0.2 else text)
        try:
            read += bool(MCP.from_file(file))
        except UsageError as error:
            assert str(error).startswith(str(file))
    assert read > 20


async def listed(schema):
    async def server(message):
        return {"tools": [{"name": "act", "inputSchema": schema}]}

    (tool,) = (await mend_schemas(SimpleNamespace(method="tools/list"), server))["tools"]
    return RemoteTool("act", Offer("act", "", tool["inputSchema"], print, False), None, None, 0)


@pytest.mark.filterwarnings("error")
async def test_rules_can_judge_a_tool_whatever_its_schema_is():
    for rng in cases(400):
        tool = await listed(schema := spoiled(rng, SCHEMA | rng.choice(REFERRING), ODD, KEYWORDS))
        rules = Governance(deny=[rng.choice(("act(a)", "act(count>1)", "act(size=s)", "act(tags=a)"))])
        given = {
            "text": "a",
            "count": rng.choice((2, "2")),
            "size": "s",
            "tags": rng.choice((["a"], '["a"]')),
        }
        try:
            arguments, checked = invoker_of(tool).accept(given)
        except ToolError as error:
            assert "Error(" not in str(error), schema
            continue
        values, parameters = invoker_of(tool).values(checked), tool.spec.parameters["properties"]
        with suppress(UsageError):  # The gate denies the call, and says why the rule cannot work.
            Policy(rules).permission(Subject(ToolCall("", "act", arguments), values, parameters))


def test_a_form_is_refused_or_takes_only_answers_that_fit_it():
    filled = 0
    for rng in cases(200):
        schema = spoiled(rng, {"requestedSchema": SCHEMA | rng.choice(REFERRING)}, ODD, KEYWORDS)
        answer = spoiled(rng, {"text": "a", "count": 1, "size": "s", "tags": "a, a"}, [*ODD, "s", None])
        with suppress(UsageError):
            form = Question.of("server", schema).schema
            if (values := fill_form(form, rng.choice((answer, json.dumps(answer), "yes")))) is not None:
                filled += 1
                assert Draft202012Validator(form).is_valid(values), (form, answer)
    assert filled > 5


def test_a_clients_schema_is_refused_or_can_check_arguments():
    for rng in cases(100):
        with suppress(UsageError, ToolError):
            (spec,) = as_specs([{"name": "act", "parameters": spoiled(rng, SCHEMA, ODD, KEYWORDS)}])
            invoker = invoker_of(tool_of(spec))
            invoker.values(invoker.accept({"text": "a", "count": 1})[1])


@pytest.mark.parametrize(
    "schema",
    [{"$ref": "#/type/a", "type": "object"}, {"properties": ["text"]}, {"properties": {"a": {"type": None}}}],
)
async def test_a_malformed_schema_spoils_neither_its_servers_list_nor_the_rules(schema):
    parameters = (await listed(schema)).spec.parameters["properties"]
    subject = Subject(ToolCall("", "act", {}), {}, parameters)
    assert Policy(Governance(deny=["*(a)"])).permission(subject).verdict == "allow"


@pytest.mark.parametrize(
    "schema", [True, {"$ref": "#"}, {"properties": {"a": {"enum": [1], "enumNames": 1}}}]
)
def test_a_malformed_form_gives_a_usage_error(schema):
    with pytest.raises(UsageError):
        fill_form(Question.of("server", {"requestedSchema": schema}).schema, "yes")
