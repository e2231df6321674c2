"""Each vendor's first call works: against a stand-in that refuses whatever the vendor would."""

import base64
import json
import re
from itertools import permutations
from typing import Literal

import jsonschema
import pytest
from pydantic import BaseModel

from stoic import Agent, Image, ProviderError
from stoic.testing import call
from stoic.tools import Tool
from tests.manual.pages import blocks
from tests.support.agents import add
from tests.support.vendors import server
from tests.support.vendors.conversation import Refusal
from tests.support.vendors.credentials import key_of

stand_ins, vendors = server.stand_ins, server.vendors

GRADED, ALWAYS, SWITCHED = "off low medium high", "low low medium high", "off on on on"

# What a user writes: the wire and the model that it must reach, and what each level of thinking must come to.
MODELS = {
    "openai": ("responses", "gpt-6.1-terra", GRADED),
    "openai:gpt-6.1-sol": ("responses", "gpt-6.1-sol", ALWAYS),
    "openai-responses": ("responses", "gpt-6.1-terra", GRADED),
    "openai-chat:gpt-5.5": ("chat", "gpt-5.5", GRADED),
    "azure:gpt-6.1-terra": ("responses", "gpt-6.1-terra", GRADED),
    "anthropic": ("claude", "claude-sonnet-5-5", GRADED),
    "anthropic:claude-opus-5-5": ("claude", "claude-opus-5-5", ALWAYS),
    "anthropic:claude-haiku-4-5": ("claude", "claude-haiku-4-5", SWITCHED),
    "google": ("gemini", "gemini-3.8-flash", ALWAYS),
    "gemini": ("chat", "gemini-3.8-flash", ALWAYS),
    "vertex": ("gemini", "gemini-3.8-flash", ALWAYS),
    "vertex:claude-sonnet-5-5": ("claude", "claude-sonnet-5-5", GRADED),
    "bedrock": ("bedrock", "global.anthropic.claude-sonnet-5-5", GRADED),
    "bedrock:eu.anthropic.claude-haiku-4-5-20251001-v1:0": (
        "bedrock",
        "claude-haiku-4-5-20251001-v1:0",
        SWITCHED,
    ),
    "bedrock:eu.amazon.nova-2-lite-v1:0": ("bedrock", "nova-2-lite-v1:0", "off off off off"),
    "groq": ("chat", "openai/gpt-oss-120b", ALWAYS),
    "xai": ("chat", "grok-4.3", GRADED),
    "mistral": ("chat", "mistral-large-4", ALWAYS),
    "deepseek": ("chat", "deepseek-flash", GRADED),
    "qwen": ("chat", "qwen3.7-plus", SWITCHED),
    "kimi": ("chat", "kimi-k2.6", SWITCHED),
    "minimax": ("chat", "MiniMax-M3", SWITCHED),
    "openrouter": ("chat", "anthropic/claude-sonnet-5.5", ALWAYS),
    "ollama:qwen3.5": ("ollama", "qwen3.5", SWITCHED),
}
PNG = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=="
)


class Address(BaseModel):
    city: str
    kind: Literal["home", "work"]


class Person(BaseModel):
    name: str
    address: Address


ADA = {"name": "Ada", "address": {"city": "London", "kind": "home"}}


@pytest.fixture(params=MODELS)
def name(request):
    return request.param


@pytest.fixture(params=[True, False], ids=["stream", "whole"])
def run(request, vendors, name):
    """Runs a goal to its end on the named model, streamed or not."""

    async def run(goal, **options):
        model = name if request.param else unstreamed(name)
        async with Agent(model, instructions="Be brief.", store=":memory:", **options) as agent:
            result = await agent.run(goal)
        assert (result.status, vendors.requests[-1].stream) == ("completed", request.param)
        return result

    return run


def unstreamed(name):
    usual = Agent(name).model
    return type(usual)(usual.model, vendor=usual.vendor, stream=False)


def run_readme(name):
    code, changes = re.subn(r'Agent\("[^"]+"', f'Agent("{name}"', blocks("README", "python")[0], count=1)
    assert changes == 1
    exec(code, {})


def test_the_readmes_first_example_runs_with_only_the_name_changed(vendors, name, capsys):
    vendors.script(call("add", x=17, y=28), "It is 45.")
    run_readme(name)
    assert capsys.readouterr().out == "It is 45.\n"
    wire, model, _ = MODELS[name]
    last = vendors.requests[-1]
    assert (last.wire, [text for _, text in last.all("results")]) == (wire, ["45"])
    assert last.model.endswith(model) and name.startswith(last.vendor)


@pytest.mark.parametrize("name", ["openai-chat", "azure:production"])
def test_the_example_outlasts_one_refusal_of_tools_on_chat(vendors, name, capsys):
    vendors.script(call("add", x=17, y=28), "It is 45.")
    run_readme(name)
    assert capsys.readouterr().out == "It is 45.\n"
    assert vendors.refusals.pop().startswith("Function tools with reasoning_effort")


async def test_parallel_calls_go_back_with_their_results_and_the_reasoning(vendors, run):
    vendors.script(["Let me see.", call("add", x=1, y=2), call("add", x=3, y=4)], "3 and 7.")
    result = await run("Add twice.", tools=[add])
    first, second = vendors.requests
    assert (result.text, result.usage.input_tokens, second.system) == ("3 and 7.", 40, ["Be brief."])
    assert [call.arguments for call in second.all("calls")] == [{"x": 1, "y": 2}, {"x": 3, "y": 4}]
    assert second.all("results") == list(zip([call.id for call in second.all("calls")], "37", strict=True))
    assert "".join(second.turns[1].texts) == "Let me see."
    if thought := first.reply.thought:
        assert result.messages[1].thinking == thought.text
        if thought.signature:
            assert thought.signature in [each.signature for each in second.all("thoughts")]
        elif first.vendor != "groq":  # Nothing says that Groq needs it.
            assert thought in second.all("thoughts")


async def test_each_level_of_thinking_is_the_nearest_that_the_model_has(vendors, run, name):
    for level in ("off", "low", "medium", "high"):
        vendors.script("Done.")
        assert (await run("Go.", settings={"thinking": level})).text == "Done."
    assert " ".join(request.effort for request in vendors.requests) == MODELS[name][2]


async def test_a_typed_answer_follows_a_call(vendors, run):
    vendors.script(call("add", x=1, y=2), call("return_result", result=ADA))
    assert (await run("Who?", tools=[add], output=Person)).output == Person(**ADA)


async def test_an_image_reaches_the_model_from_the_goal_and_from_a_tool(vendors, run, name):
    def draw():
        """Draw a chart."""
        return ["A chart:", Image(PNG, "image/png")]

    vendors.script([call("draw"), call("add", x=1, y=2)], "Both are red.")
    result = await run(["Look:", Image(PNG, "image/png")], tools=[draw, add])
    assert result.text == "Both are red."
    if name == "groq":  # Its model takes no images, and the run must go on without them.
        vendors.allow("must be a string")
    else:
        assert [request.all("images") for request in vendors.requests] == [[PNG], [PNG, PNG]]


async def test_tools_with_a_root_union_and_references_keep_their_meaning(vendors, run):
    def register(person: Person) -> str:
        """Register a person."""
        return person.address.city

    branches = [
        {"type": "object", "properties": {key: {"type": kind}}, "required": [key]}
        for key, kind in (("id", "integer"), ("url", "string"))
    ]
    find = Tool("find", "Find a page.", {"anyOf": branches}, lambda ctx, arguments: json.dumps(arguments))
    vendors.script([call("find", id=7), call("register", person=ADA)], "Done.")
    await run("Go.", tools=[find, register])
    last = vendors.requests[-1]
    assert [text for _, text in last.all("results")] == ['{"id": 7}', "London"]
    lost = ADA | {"address": {"city": "London", "kind": "nowhere"}}
    for tool, wrong in (("find", {"id": "seven", "url": 7}), ("register", {"person": lost})):
        with pytest.raises(jsonschema.ValidationError):
            jsonschema.validate(wrong, last.tools[tool])


WIRES = ["openai", "anthropic", "google", "bedrock", "ollama:qwen3.5", "gemini", "openrouter"]
OTHER_MOVES = [
    *(("kimi", strict) for strict in ("anthropic", "bedrock", "mistral", "groq")),
    *(("anthropic", strict) for strict in ("deepseek", "kimi", "openai-chat:gpt-5.5")),
    ("openai", "azure:gpt-6.1-terra"),
    ("google", "vertex"),
    ("anthropic", "vertex:claude-sonnet-5-5"),
    ("deepseek", "anthropic:claude-haiku-4-5"),
]


@pytest.mark.parametrize(("first", "second"), [*permutations(WIRES, 2), *OTHER_MOVES])
async def test_a_session_moves_between_a_call_and_its_answer_and_then_back(vendors, first, second):
    options = {"tools": [add], "settings": {"thinking": "high"} if "gpt-5.5" not in second else {}}
    vendors.script(call("add", x=1, y=2), Refusal("Not now."), call("add", x=3, y=4), "3 and 7.", "Yes.")
    async with Agent(first, **options) as one, Agent(second, **options) as other:
        with pytest.raises(ProviderError):
            await one.run("Add twice.", session="s")
        assert (await other.wake("s")).text == "3 and 7."
        assert (await one.run("Are you sure?", session="s")).text == "Yes."
    assert vendors.refusals.pop(0) == "Not now."
    if "haiku" in second:  # It cannot think in a turn that another model began.
        vendors.allow("must start with a thinking block")
    start, moved, _, back = vendors.requests
    assert start.reply.thought and start.vendor == back.vendor != moved.vendor
    assert [text for _, text in back.all("results")] == ["3", "7"]


@pytest.mark.parametrize("name", ["anthropic", "bedrock", "vertex:claude-sonnet-5-5", "openrouter"])
async def test_claudes_thinking_that_is_bound_to_old_instructions_does_not_end_a_session(vendors, name):
    vendors.script(call("add", x=1, y=2), "3.", "Drei.", "Trois.")
    for language in ("English", "German", "French"):
        async with Agent(name, tools=[add], instructions=f"Speak {language}.") as agent:
            result = await agent.run("Add.", session="s")
    assert result.text == "Trois."


@pytest.mark.parametrize(
    ("name", "usual", "other"),
    [
        ("anthropic", "ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"),
        ("google", "GEMINI_API_KEY", "GOOGLE_API_KEY"),
    ],
)
async def test_the_sdks_other_variable_for_a_key_serves_too(vendors, monkeypatch, name, usual, other):
    monkeypatch.delenv(usual)
    monkeypatch.setenv(other, key_of(name))
    vendors.script("Hello.")
    async with Agent(name, store=":memory:") as agent:
        assert (await agent.run("Hi.")).text == "Hello."


@pytest.mark.parametrize("name", ["openai", "anthropic", "google", "bedrock", "vertex", "mistral", "ollama"])
async def test_an_unknown_model_is_named_as_the_cause_at_once(vendors, name):
    async with Agent(f"{name}:no-such-model", store=":memory:") as agent:
        with pytest.raises(ProviderError) as raised:
            await agent.run("Hi.")
    assert raised.value.kind == "not_found"
    assert vendors.refusals.pop() in str(raised.value)
