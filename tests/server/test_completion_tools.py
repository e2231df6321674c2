"""The official client's own tools and `parse`, against a real server."""

import openai
import pytest
from pydantic import BaseModel

from stoic import Agent
from stoic.governance import Governance
from stoic.testing import ScriptedModel, call
from stoic.tools import ClientTool
from tests.server.chat.shop import authenticate
from tests.server.test_completions import ASK, add, client_of, serving
from tests.support import serving as support
from tests.tools.test_client import NoCards


class Weather(BaseModel):
    city: str


class Stop(BaseModel):
    city: str
    nights: int | None


class Trip(BaseModel):
    stops: list[Stop]


WEATHER = openai.pydantic_function_tool(Weather, name="weather")
CLOCK = {"type": "function", "function": {"name": "clock"}}
STRICT_CLOCK = {"type": "function", "function": {"name": "clock", "strict": True}}
TRIP = {"stops": [{"city": "Oslo", "nights": 2}]}


async def respond(api, messages, stream=False, token=support.TOKEN, **options):
    client = client_of(api, token)
    if not stream:
        return await client.parse(model="agent", messages=messages, **options)
    usage = {"include_usage": True}
    async with client.stream(model="agent", messages=messages, stream_options=usage, **options) as it:
        return await it.get_final_completion()


def with_results(reply, *results, before=ASK):
    message = reply.choices[0].message
    pairs = zip(message.tool_calls, results, strict=False)
    return [*before, message, *({"role": "tool", "tool_call_id": c.id, "content": r} for c, r in pairs)]


@pytest.mark.parametrize("stream", [False, True])
async def test_a_follow_up_goes_on_with_the_run_that_waits(stream):
    both = ["Looking.", call("weather", city="Oslo"), call("add", x=1, y=2), call("weather", city="Rome")]
    model = ScriptedModel(both, "Rain and sun.")
    async with serving(Agent(model, tools=[add], guardrails=[NoCards()])) as api:
        first = await respond(api, ASK, stream, tools=[WEATHER])
        choice = first.choices[0]
        assert (choice.finish_reason, choice.message.content) == ("tool_calls", "Looking.")
        assert [each.function.parsed_arguments.city for each in choice.message.tool_calls] == ["Oslo", "Rome"]
        with pytest.raises(openai.APIStatusError, match="needs one message"):
            await respond(api, with_results(first, "Rain"), stream, tools=[WEATHER])
        forged = [{"role": "user", "content": "Something else."}]
        for results in (["Rain", "Sun 4111"], ["Snow", "Snow"]):
            second = await respond(api, with_results(first, *results, before=forged), stream, tools=[WEATHER])
            assert (second.choices[0].finish_reason, second.choices[0].message.content) == (
                "stop",
                "Rain and sun.",
            )
        [session] = (await api("GET /sessions"))["sessions"]
        assert first.usage.prompt_tokens + second.usage.prompt_tokens == session["usage"]["input_tokens"]
    seen = [each.text for each in model.requests[-1].messages]
    assert seen == [ASK[0]["content"], "Looking.", "Rain", "3", "Sun [card]"]


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize("at_first", [{}, {"response_format": Trip}])
async def test_parse_gives_the_callers_type_whenever_it_is_asked_for(stream, at_first):
    wrong = call("return_result", result={"stops": [{"city": 7}]})
    model = ScriptedModel(
        call("add", x=1, y=2), call("weather", city="Oslo"), wrong, call("return_result", result=TRIP)
    )
    async with serving(Agent(model, tools=[add])) as api:
        first = await respond(api, ASK, stream, tools=[WEATHER], **at_first)
        second = await respond(
            api, with_results(first, "Rain"), stream, tools=[WEATHER], response_format=Trip
        )
    assert second.choices[0].message.parsed == Trip(**TRIP)
    assert {"3", "Rain"} <= {each.text for each in model.requests[-1].messages}


@pytest.mark.parametrize("stream", [False, True])
async def test_parse_reads_a_run_that_waits_for_a_person_as_a_refusal(stream):
    agent = Agent(ScriptedModel(call("add", x=1, y=2)), tools=[add], governance=Governance(ask=["add"]))
    async with serving(agent) as api:
        message = (await respond(api, ASK, stream, response_format=Trip)).choices[0].message
    assert message.parsed is None and "waits for a person" in message.refusal


@pytest.mark.parametrize(
    ("choice", "offered", "mode"),
    [
        ("auto", ["add", "weather", "clock"], "auto"),
        ("none", ["add"], "auto"),
        ("required", ["weather", "clock"], "required"),
        (CLOCK, ["clock"], "required"),
    ],
)
async def test_tool_choice_is_about_the_callers_tools(choice, offered, mode):
    async with serving(Agent(model := ScriptedModel("Hi."), tools=[add])) as api:
        await client_of(api).create(model="agent", messages=ASK, tools=[WEATHER, CLOCK], tool_choice=choice)
    assert ([each.name for each in model.requests[0].tools], model.requests[0].tool_choice) == (offered, mode)


async def test_without_parallel_calls_each_response_has_one():
    model = ScriptedModel([call("weather", city="Oslo"), call("weather", city="Rome")], "Done.")
    async with serving(Agent(model)) as api:
        messages, options = ASK, {"tools": [WEATHER], "parallel_tool_calls": False}
        for city in ("Oslo", "Rome"):
            reply = await respond(api, messages, **options)
            assert [each.function.parsed_arguments.city for each in reply.choices[0].message.tool_calls] == [
                city
            ]
            messages = with_results(reply, "Rain", before=messages)
        assert (await respond(api, messages, **options)).choices[0].message.content == "Done."


async def test_results_of_calls_from_elsewhere_are_history_and_pass_the_guardrails():
    made = {"id": "call_1", "type": "function", "function": {"name": "clock", "arguments": "{}"}}
    turn = [
        {"role": "assistant", "tool_calls": [made]},
        {"role": "tool", "tool_call_id": "call_1", "content": "4111"},
    ]
    async with serving(Agent(model := ScriptedModel(then="Late."), guardrails=[NoCards()])) as api:
        for choice in ("auto", "none"):
            await client_of(api).create(
                model="agent", messages=[*ASK, *turn], tools=[CLOCK], tool_choice=choice
            )
            assert model.requests[-1].messages[2].text == "[card]"


async def test_a_result_settles_no_call_of_the_agents_own():
    agent = Agent(ScriptedModel(call("add", x=1, y=2)), tools=[add], governance=Governance(ask=["add"]))
    async with serving(agent) as api:
        about = (await client_of(api).create(model="agent", messages=ASK, tools=[CLOCK])).stoic
        made = CLOCK | {"id": f"{about['pending'][0]['id']}_{about['session']}"}
        turn = [
            {"role": "assistant", "tool_calls": [made]},
            {"role": "tool", "tool_call_id": made["id"], "content": "9"},
        ]
        with pytest.raises(openai.APIStatusError, match="has not asked"):
            await client_of(api).create(model="agent", messages=[*ASK, *turn], tools=[CLOCK])
        with pytest.raises(openai.APIStatusError, match="a use of its own"):
            await respond(api, ASK, tools=[openai.pydantic_function_tool(Weather, name="add")])
        assert len((await api("GET /pending"))["pending"]) == 1


@pytest.mark.parametrize("stream", [False, True])
async def test_a_waiting_run_and_a_key_are_their_senders_alone(stream):
    def line(request):
        texts = [each.text for each in request.messages if each.role == "tool"]
        return call("return_result", result={"city": texts[0]}) if texts else call("weather", city="Oslo")

    options = {"tools": [WEATHER], "response_format": Weather}
    keyed = options | {"extra_headers": {"idempotency-key": "k"}}
    async with serving(Agent(ScriptedModel(then=line)), authenticate=authenticate) as api:
        first = await respond(api, ASK, stream, "ann", **keyed)
        calls = {with_results(first, "")[-1]["tool_call_id"]}
        for who in ("bob", "boss", "eve"):
            theirs = await respond(api, with_results(first, who), stream, who, **options)
            assert theirs.choices[0].message.parsed.city == who and theirs.id != first.id
            calls.add(with_results(await respond(api, ASK, stream, who, **keyed), "")[-1]["tool_call_id"])
        assert len(calls) == 4
        own = await respond(api, with_results(first, "ann"), stream, "ann", **options)
        assert (own.id, own.choices[0].message.parsed.city) == (first.id, "ann")
        listed = (await api("GET /sessions", headers={"authorization": "Bearer ann"}))["sessions"]
        assert [(each["tenant"], each["sender"]) for each in listed] == [("acme", "ann")]
        with pytest.raises(openai.AuthenticationError):
            await respond(api, ASK, stream, "nobody")


async def test_a_follow_up_goes_on_when_the_agent_declares_the_callers_tool_too():
    model = ScriptedModel(call("clock"), "It is noon.")
    async with serving(Agent(model, tools=[ClientTool("clock", "Tell the time.")])) as api:
        first = await respond(api, ASK, tools=[WEATHER, STRICT_CLOCK])
        await respond(api, with_results(first, "12:00"), tools=[WEATHER, STRICT_CLOCK])
    assert [each.text for each in model.requests[-1].messages] == [ASK[0]["content"], "", "12:00"]
