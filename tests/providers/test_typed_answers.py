"""Typed answers on each wire: streamed, strict and native. The vendors are stand-ins and recordings."""

import json
from datetime import date
from typing import Annotated, Any, Literal

import pytest
from pydantic import BaseModel, Field

from stoic import Agent, Discard, Limits, TextDelta, ToolCallDelta, UsageError
from stoic.governance import Governance
from stoic.providers import Reply, Request
from stoic.providers.local.guided import GuidedTurn
from stoic.testing import ScriptedModel, call
from tests.providers.test_exchanges import is_stream, served
from tests.runtime import test_partial
from tests.runtime.test_partial import ANSWER, TRIP, Trip, check_deltas, cut, read, typed, values
from tests.support.agents import add
from tests.support.canned import Canned, chat, claude, response
from tests.support.model_server import Raw, sse
from tests.support.needs import shared
from tests.support.vendors import server
from tests.support.vendors.conversation import Refusal
from tests.support.vendors.conversation import Request as Sent
from tests.support.vendors.structured import format_of, strict_tools

stand_ins, vendors = server.stand_ins, server.vendors
pytestmark = pytest.mark.usefixtures("no_secrets")

HAIKU = "anthropic:claude-haiku-4-5"
NATIVE = {"structured_output": "native"}


def way_of(request):
    assert bool(format_of(request)) != ("return_result" in request.tools)
    return "native" if format_of(request) else "strict" if strict_tools(request) else "tool"


@pytest.mark.parametrize(
    ("model", "settings", "way", "way_when_watched"),
    [
        ("anthropic", {}, "native", "native"),
        ("anthropic", {"thinking": "high"}, "native", "native"),
        ("anthropic", {"structured_output": "tool"}, "tool", "tool"),
        (HAIKU, {}, "tool", "tool"),
        (HAIKU, {"thinking": "low"}, "native", "native"),
        ("vertex:claude-sonnet-5-5", {}, "native", "native"),
        ("bedrock", {}, "native", "native"),
        ("openai", {}, "strict", "strict"),
        ("openai", NATIVE, "native", "native"),
        ("openai-chat:gpt-5.5", {}, "strict", "strict"),
        ("openai-chat:gpt-5.5", NATIVE, "native", "native"),
        ("google", {}, "tool", "native"),
        ("vertex", {}, "tool", "tool"),
        ("groq", NATIVE, "tool", "tool"),
    ],
)
async def test_the_log_has_one_form_whichever_way_is_taken(vendors, model, settings, way, way_when_watched):
    for partial in (False, True):
        vendors.requests.clear()
        vendors.script(call("add", x=1, y=2), call("return_result", result=TRIP | {"city": "Rome"}), ANSWER)
        async with Agent(model, settings=settings, store=":memory:") as agent:
            think = (
                agent.think(Trip).text("Plan.").tool(add).validate(lambda t: t.city != "Rome" or "Not Rome.")
            )
            events = await read(think.stream(partial=partial))
        result = events[-1].result
        assert result.output == Trip(**TRIP)
        assert [(each.role, [made.name for made in each.calls]) for each in result.messages[3:]] == [
            ("assistant", ["return_result"]),
            ("tool", []),
        ] * 2
        assert not any(isinstance(each, TextDelta | Discard) for each in events)
        assert {way_of(each) for each in vendors.requests} == {way_when_watched if partial else way}
        last = vendors.requests[-1]
        assert "Not Rome." in str(last.turns[-1])
        assert "Rome" in str(last.turns[-2])
        assert len(last.all("thoughts")) >= sum(
            bool(r.reply.thought and r.signer == "claude") for r in vendors.requests[:2]
        )
        if partial:
            check_deltas(events)
            assert values(events)[-1] == TRIP


@pytest.mark.parametrize(
    ("model", "field"),
    [
        ("anthropic", "eager_input_streaming"),
        ("bedrock", "fine-grained-tool-streaming"),
        ("vertex", "streamFunctionCallArguments"),
    ],
)
async def test_a_vendor_is_asked_for_pieces_only_while_it_takes_that_and_someone_waits(vendors, model, field):
    vendors.script("Hi.", "Hi.", "Hi.", Refusal(f"{field}: Extra inputs are not permitted"), "Hi.")
    async with Agent(model, tools=[add], store=":memory:") as agent:
        await (await agent.start("Go.")).result()
        await read((await agent.start("Go.")).events(partial=True))
        for _ in range(2):
            await read(agent.stream("Go.", partial=True))
    vendors.allow(field)
    assert [field in json.dumps(each.body) for each in vendors.requests] == [False, True, True, False]


class Node(BaseModel):
    children: list["Node"]


class Bounded(BaseModel):
    stars: Annotated[int, Field(ge=1, le=5)]
    day: date | None
    kind: Literal["inn"]


class Defaulted(BaseModel):
    note: str = ""


@pytest.mark.parametrize(
    ("kind", "value", "on_claude", "on_openai"),
    [
        (list[Trip], [TRIP], "native", "strict"),
        (bool, False, "native", "strict"),
        (Trip | None, None, "native", "strict"),
        (Bounded, {"stars": 2, "day": "2026-01-02", "kind": "inn"}, "native", "strict"),
        (Defaulted, {}, "native", "tool"),
        (Node, {"children": []}, "tool", "tool"),
        (dict[str, int], {"a": 1}, "tool", "tool"),
        (tuple[int, str], [1, "a"], "tool", "tool"),
        (Any, 1, "tool", "tool"),
    ],
    ids=str,
)
async def test_a_schema_outside_the_subset_goes_as_a_tool(vendors, kind, value, on_claude, on_openai):
    for model, way in (("anthropic", on_claude), ("openai", on_openai)):
        vendors.script(call("return_result", result=value))
        async with Agent(model, store=":memory:") as agent:
            events = await read(agent.think(kind).text("Go.").stream(partial=True))
        assert (events[-1].status, values(events)[-1], way_of(vendors.requests[-1])) == (
            "completed",
            value,
            way,
        )


async def test_a_bound_is_told_and_still_checked(vendors):
    vendors.script(*(call("return_result", result={"stars": n, "day": None, "kind": "inn"}) for n in (9, 5)))
    async with typed("anthropic", Bounded) as agent:
        assert (await agent.run("Rate.")).output.stars == 5
    assert "maximum: 5" in format_of(vendors.requests[0])["properties"]["stars"]["description"]


@pytest.mark.parametrize("model", ["anthropic", "bedrock", "openai"])
async def test_a_schema_that_is_refused_goes_as_a_tool(vendors, model):
    vendors.script(Refusal("Schema is too complex for compilation."), call("add", x=1, y=2), ANSWER)
    async with typed(model, tools=[add]) as agent:
        assert (await agent.run("Plan.")).output == Trip(**TRIP)
    vendors.allow("too complex")
    assert [way_of(each) for each in vendors.requests] == ["tool", "tool"]


async def test_a_session_goes_on_in_any_other_way(vendors):
    turns = [
        ("anthropic", {}),
        ("anthropic", {"structured_output": "tool"}),
        ("openai", {}),
        ("google", NATIVE),
    ]
    turns += [("google", {}), ("openai", NATIVE), ("openai", {}), ("bedrock", {}), ("groq", {})]
    async with typed("anthropic") as agent:
        for number, (model, settings) in enumerate(turns):
            vendors.script(ANSWER)
            result = await agent.run("Plan.", session="s", model=model, settings=settings)
            assert result.output == Trip(**TRIP)
            assert sum("fjord" in str(turn) for turn in vendors.requests[-1].turns) == number
    vendors.allow("bound to a different")  # Claude's thinking belongs to the tools that it saw.


async def test_an_unknown_way_is_refused():
    with Canned() as canned, pytest.raises(UsageError, match="native"):
        await typed(canned.model("anthropic"), settings={"structured_output": "nativ"}).run("Go.")


async def test_a_native_answer_that_is_cut_off_is_asked_for_again():
    with Canned() as canned:
        canned.script += [claude({"type": "text_delta", "text": '{"city": "Os'}, reason="max_tokens")]
        canned.then = claude({"type": "text_delta", "text": json.dumps(TRIP)})
        async with typed(canned.model("anthropic", "claude-sonnet-5-5")) as agent:
            events = await read(agent.stream("Plan.", partial=True))
        _, said, told = canned.requests[1]["messages"]
    assert values(events) == [{"city": "Os"}, TRIP]
    assert (said["content"][0]["text"], "output limit" in told["content"]) == ('{"city": "Os', True)


def in_chat(pieces):
    first = {"index": 0, "id": "c", "function": {"name": ANSWER.name}}
    calls = [first, *({"index": 0, "function": {"arguments": each}} for each in pieces)]
    return [{"tool_calls": [each]} for each in calls]


def streamed(wire):
    pieces, item = cut(ANSWER, 3), {"type": "function_call", "call_id": "c", "name": ANSWER.name}
    match wire:
        case "openai-chat":
            return chat(*in_chat(pieces))
        case "openai-responses":
            kind = "response.function_call_arguments.delta"
            before = [{"type": "response.output_item.added", "output_index": 0, "item": item}]
            before += [{"type": kind, "output_index": 0, "delta": each} for each in pieces]
            return response(item | {"arguments": "".join(pieces)}, before=before)
        case "anthropic":
            deltas = [{"type": "input_json_delta", "partial_json": each} for each in pieces]
            return claude({"type": "tool_use", "id": "c", "name": ANSWER.name}, *deltas)
    whole = json.dumps({"name": ANSWER.name, "arguments": ANSWER.arguments}) + "\n"
    lines = [*({"message": {"content": letter}} for letter in whole), {"done": True}]
    return Raw([f"{json.dumps(each)}\n".encode() for each in lines])


@pytest.mark.parametrize("wire", ["openai-chat", "openai-responses", "anthropic", "ollama"])
async def test_pieces_are_passed_on_as_they_come(wire):
    with Canned() as canned:
        canned.then = streamed(wire)
        async with typed(canned.model(wire, window=9000)) as agent:
            events = await read(agent.stream("Plan.", partial=True))
    check_deltas(events)
    assert Discard() not in events
    assert len(values(events)) > 8


async def test_a_stream_that_breaks_is_taken_back():
    with Canned() as canned:
        canned.script += [sse(*({"choices": [{"delta": each}]} for each in in_chat(cut(ANSWER, 3)[:9])))]
        canned.then = streamed("openai-chat")
        async with typed(canned.model("openai-chat", retries=1)) as agent:
            events = await read(agent.stream("Plan.", partial=True))
    check_deltas(events)
    assert values(events[: events.index(Discard())])


async def test_a_guided_model_streams_its_arguments_and_takes_back_a_bad_try():
    small = ScriptedModel('{"result": {"city": "Rome"}}', json.dumps(ANSWER.arguments))

    class Guided:
        name = "guided"

        async def complete(self, request: Request, emit) -> Reply:
            return await GuidedTurn(small, request, emit, most_calls=1).reply()

    events = await read(typed(Guided()).stream("Plan.", partial=True))
    check_deltas(events)
    at = events.index(Discard())
    assert (values(events[:at])[-1], len(values(events[at:])) > 3) == ({"city": "Rome"}, True)


def recorded(name):
    return json.loads((shared("exchanges") / f"{name}.json").read_text("utf-8"))["exchanges"]


@pytest.mark.parametrize(
    "name",
    [
        "gemini--vertex--partial-arguments-stream",
        "bedrock-converse--bedrock--tool-stream",
        "openai-responses--azure--tool-stream",
    ],
)
async def test_recorded_calls_come_in_pieces(name):
    with Canned() as canned:
        canned.then = served(recorded(name)[0])
        async with Agent(canned.model(name.partition("--")[0]), store=":memory:") as agent:
            events = await read(agent.stream("Go.", partial=True, limits=Limits(turns=1)))
    check_deltas(events)
    assert Discard() not in events
    assert any(isinstance(each, ToolCallDelta) for each in events)
    assert "bedrock" in name or sum(isinstance(each, ToolCallDelta) for each in events) > 3


class City(BaseModel):
    city: str
    country: str


class CountedCity(City):
    population: int


def get_user_country() -> str:
    """Give the user's country."""
    return "Mexico"


@pytest.mark.parametrize("settings", [NATIVE, {}], ids=str)
@pytest.mark.parametrize(
    ("name", "model", "city"),
    [
        ("anthropic--anthropic--structured-output", "claude-sonnet-4-5", "London"),
        ("bedrock-converse--bedrock--structured-output", "us.anthropic.claude-sonnet-4-6", "Paris"),
        ("bedrock-converse--bedrock--structured-output-stream", "us.anthropic.claude-sonnet-4-5", "Paris"),
        ("gemini--google--structured-output-with-tools", "gemini-3-flash-preview", "Mexico City"),
        ("gemini--google--structured-output-with-tools-stream", "gemini-3-flash-preview", "Mexico City"),
        ("openai-chat--openai--structured-output", "gpt-4o", "Mexico City"),
        ("openai-responses--openai--structured-output", "gpt-4o", "Mexico City"),
    ],
)
async def test_recorded_structured_output_plays(name, model, city, settings):
    exchanges = recorded(name)
    kind, tools = (City, [get_user_country]) if len(exchanges) > 1 else (CountedCity, [])
    with Canned() as canned:
        canned.script += map(served, exchanges)
        provider = canned.model(name.partition("--")[0], model, stream=is_stream(exchanges[0]))
        async with typed(provider, kind, tools=tools, settings=settings) as agent:
            events = await read(agent.stream("Which city?", partial=True))
    check_deltas(events)
    assert events[-1].result.output.city == values(events)[-1]["city"] == city
    for exchange, sent in zip(exchanges, canned.requests, strict=True) if settings else ():
        theirs, ours = (format_of(Sent("", body)) for body in (exchange["request"]["body"], sent))
        assert (ours["properties"], ours["required"]) == (theirs["properties"], theirs["required"])
        assert "return_result" not in json.dumps(sent)


async def test_a_native_answer_follows_an_approval_and_a_wake_by_another_model(vendors):
    vendors.script(
        call("return_result", result={"stars": 9, "day": None, "kind": "inn"}), call("add", x=1, y=2)
    )
    async with typed("anthropic", Bounded, tools=[add], governance=Governance(ask=["add"])) as agent:
        await agent.approve("s", (await agent.run("Rate.", session="s")).pending[0].id)
        vendors.script(call("return_result", result={"stars": 3, "day": None, "kind": "inn"}))
        events = await read(agent.wake_stream("s", model="openai", partial=True))
    assert events[-1].result.output.stars == values(events)[-1]["stars"] == 3
    assert [made.name for made in vendors.requests[-1].all("calls")] == ["return_result", "add"]


async def test_a_native_answer_passes_the_output_guardrail_first(vendors):
    vendors.script(ANSWER)
    async with typed("anthropic", guardrails=[test_partial.Censor()]) as agent:
        events = await read(agent.stream("Plan.", partial=True))
    assert values(events) == [TRIP | {"city": "*** by the fjord"}]
    assert "Oslo" not in repr(events)
