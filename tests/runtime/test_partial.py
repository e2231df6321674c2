"""With `partial=True`, calls and typed answers come as they form."""

import asyncio
import json
from copy import deepcopy

import pytest
from pydantic import BaseModel

from stoic import Agent, Blocked, Discard, Done, PartialOutput, TextDelta, ToolCall, ToolCallDelta, ToolResult
from stoic._util import partial_json
from stoic.governance import Governance
from stoic.providers import OpenAI, Reply
from stoic.testing import ScriptedModel, call
from tests.support.agents import add, scripted
from tests.support.serving import serving


class Trip(BaseModel):
    city: str
    days: list[int]


TRIP = {"city": "Oslo by the fjord", "days": [1, 20, 300]}
ANSWER = call("return_result", result=TRIP)
NEW = ToolCallDelta | PartialOutput


# A letter waits if it may start a secret.
pytestmark = pytest.mark.usefixtures("no_secrets")


class Writer:
    """It emits these pieces of one call, and then gives the call. It waits at an event among them."""

    name = "writer"

    def __init__(self, made, pieces):
        self.made, self.pieces = made, pieces

    async def complete(self, request, emit):
        for piece in self.pieces:
            if isinstance(piece, asyncio.Event):
                await piece.wait()
            else:
                emit(ToolCallDelta("0", self.made.name, piece) if isinstance(piece, str) else piece)
        return Reply(calls=[self.made])


def cut(made, size, **options):
    text = json.dumps(made.arguments, **options)
    return [text[start : start + size] for start in range(0, len(text), size)]


def typed(model, output=Trip, **options):
    return Agent(model, output=output, store=":memory:", **options)


async def read(stream):
    return [event async for event in stream]


def values(events):
    return [event.value for event in events if isinstance(event, PartialOutput)]


def check_deltas(events):
    """Each call follows deltas that have its id and add up to it, and no others are left standing."""
    written = {}
    for event in events:
        if isinstance(event, ToolCallDelta):
            key = event.id, event.name, event.origin
            written[key] = written.get(key, "") + event.text
        elif isinstance(event, Discard):
            written = {}
        elif isinstance(event, ToolCall):
            assert json.loads(written.pop((event.id, event.name, event.origin))) == event.arguments
    assert any(isinstance(event, ToolCall) for event in events)
    assert not written


async def test_calls_and_the_answer_come_as_they_form():
    agent = scripted([call("add", x=1, y=2), call("add", x=1, y=2)], ANSWER, tools=[add], output=Trip)
    events, as_given = [], []
    async for event in agent.stream("Plan.", partial=True):
        events.append(event)
        as_given += deepcopy(values([event]))
    check_deltas(events)
    assert values(events) == as_given
    assert {"city": "Oslo by"} in as_given
    assert {"city": TRIP["city"], "days": [1, 20]} in as_given
    assert as_given.index(TRIP) == len(as_given) - 1
    assert events[-1].result.output == Trip(**TRIP)
    logged = [made.id for message in events[-1].result.messages for made in message.calls]
    assert logged == list(dict.fromkeys(event.id for event in events if isinstance(event, ToolCallDelta)))


async def test_a_caller_who_did_not_ask_gets_none_and_pays_nothing(monkeypatch):
    monkeypatch.delattr(partial_json.PartialJson, "feed")
    model = ScriptedModel(ANSWER)
    events = await read(typed(model).stream("Plan."))
    assert not model.requests[0].partial
    events += await read(typed(Writer(ANSWER, cut(ANSWER, 3))).stream("Plan."))
    events += await read((await typed(ScriptedModel(ANSWER)).start("Plan.")).events())
    events += await read((await typed(Writer(ANSWER, ["{", Discard()])).start("Plan.")).events())
    assert [type(event) for event in events] == [ToolCall, ToolResult, Done] * 4


async def test_a_provider_that_does_not_stream_gives_each_whole():
    events = await read(typed(Writer(ANSWER, [])).stream("Plan.", partial=True))
    check_deltas(events)
    assert [type(event) for event in events] == [ToolCallDelta, PartialOutput, ToolCall, ToolResult, Done]
    assert values(events) == [TRIP]


@pytest.mark.parametrize(
    "pieces",
    [['{"result": {"city": "Rome', Discard(), *cut(ANSWER, 9)], ['{"result": {"city": "Rome"}}']],
    ids=["a retry", "deltas that were wrong"],
)
async def test_deltas_that_do_not_stand_are_discarded(pieces):
    events = await read(typed(Writer(ANSWER, pieces)).stream("Plan.", partial=True))
    check_deltas(events)
    at = events.index(Discard())
    assert (values(events[:at]), values(events[at:])[-1]) == ([{"city": "Rome"}], TRIP)


async def test_an_answer_that_is_refused_is_followed_by_a_new_one():
    agent = scripted(call("return_result", result={"city": "Rome"}), ANSWER, output=Trip)
    events = await read(agent.stream("Plan.", partial=True))
    check_deltas(events)
    at = next(n for n, event in enumerate(events) if isinstance(event, ToolResult) and event.is_error)
    assert values(events[:at])[-1] == {"city": "Rome"}
    assert (values(events[at:])[0], values(events[at:])[-1]) == ({}, TRIP)


@pytest.mark.parametrize(
    ("kind", "arguments", "expected"),
    [
        (list[str], {"result": ["a b", "c"]}, [[], ["a"], ["a b"], ["a b", "c"]]),
        (str, {"result": "a b"}, ["", "a", "a b"]),
        (int, {"result": 123}, [123]),
        (int | None, {"result": None}, [None]),
        (list[int], {"result": "[1, 2]"}, [[1, 2]]),
        (Trip, TRIP, [TRIP]),
    ],
)
async def test_the_value_is_the_answer_without_its_wrapper(kind, arguments, expected):
    made = call("return_result", **arguments)
    events = await read(typed(Writer(made, cut(made, 1)), kind).stream("Go.", partial=True))
    assert [each for each in values(events) if each not in ("a ", [""], ["a "], ["a b", ""])] == expected
    assert events[-1].status == "completed"


class Censor:
    def check_output(self, text):
        if "Rome" in text:
            raise Blocked("Not there.")
        return text.replace("Oslo", "***")


class Editor:
    def after_model(self, request, reply):
        city = Censor().check_output(reply.calls[0].arguments["result"]["city"])
        return reply.replace(calls=[call("return_result", result=TRIP | {"city": city})])


@pytest.mark.parametrize(
    "check", [{"guardrails": [Censor()]}, {"hooks": [Editor()]}], ids=["guardrail", "hook"]
)
async def test_nothing_is_shown_before_it_has_been_checked(check):
    events = await read(typed(Writer(ANSWER, cut(ANSWER, 3)), **check).stream("Plan.", partial=True))
    check_deltas(events)
    assert values(events) == [TRIP | {"city": "*** by the fjord"}]
    assert "Oslo" not in repr(events)
    barred = call("return_result", result=TRIP | {"city": "Rome"})
    events = await read(typed(Writer(barred, cut(barred, 3)), **check).stream("Plan.", partial=True))
    assert [event.status for event in events] == ["blocked"]


@pytest.mark.parametrize("guardrails", [[], [Censor()]])
async def test_a_sub_agents_answer_has_its_origin_and_stays_behind_its_parents_guardrail(guardrails):
    helper = scripted(ANSWER, output=Trip, name="helper")
    lead = scripted(call("helper", goal="Plan."), "Done.", tools=[helper.as_tool()], guardrails=guardrails)
    events = await read(lead.stream("Go.", partial=True))
    relayed = [event for event in events if isinstance(event, NEW) and event.origin == "helper"]
    assert values(relayed)[-1:] == ([] if guardrails else [TRIP])
    assert bool(relayed) != bool(guardrails)


@pytest.mark.parametrize("size", [1, 2, 5, 11, 1000])
@pytest.mark.parametrize("key", ["Kq7-partial-0123456789", 'Kq7"é/partial-0123456789'])
async def test_no_part_of_a_secret_is_shown(size, key):
    OpenAI("m", api_key=key)
    made = call("return_result", result={key: f"It is {key}, or Kq."})
    events = await read(typed(Writer(made, cut(made, size)), dict[str, str]).stream("Go.", partial=True))
    text = "".join(event.text for event in events if isinstance(event, ToolCallDelta))
    assert json.loads(text)["result"] == values(events)[-1] == {"[redacted]": "It is [redacted], or Kq."}
    assert "Kq7" not in repr(values(events))


async def test_half_a_character_waits_for_the_other():
    made = call("return_result", result="a😀")
    events = await read(
        typed(Writer(made, ['{"result": "a\ud83d', '\ude00"}']), str).stream("Go", partial=True)
    )
    check_deltas(events)
    assert values(events) == ["a", "a😀"]


@pytest.mark.parametrize("make", [lambda n: "word " * n, lambda n: [1234] * n], ids=["text", "list"])
async def test_work_is_linear_in_the_answers_length(make, monkeypatch):
    """It counts the characters that the parser scans, and the size of every value that is handed out."""
    end_of, work = partial_json._end_of, []

    def counted(pattern, text, at):
        work[-1] += 1 + (end := end_of(pattern, text, at)) - at
        return end

    monkeypatch.setattr(partial_json, "_end_of", counted)
    handed = []
    for count in (1000, 8000):
        made = call("return_result", result=make(count))
        work.append(0)
        agent = typed(Writer(made, cut(made, 4)), str | list[int])
        seen = values(await read(agent.stream("Go.", partial=True)))
        assert len(seen) > 200
        assert seen[-1] == make(count)
        handed.append(sum(map(len, seen)))
    assert work[1] < 8.5 * work[0]
    assert handed[1] < 10 * handed[0]  # A value for each piece would make it 64 times.


async def test_a_wake_a_conversation_and_a_think():
    rules = Governance(ask=["add"])
    agent = scripted(call("add", x=1, y=2), then=ANSWER, tools=[add], output=Trip, governance=rules)
    await agent.approve("s", (await agent.run("Plan.", session="s")).pending[0].id)
    for stream in (
        agent.wake_stream("s", partial=True),
        agent.conversation("ann").complete_stream("Plan.", partial=True),
        agent.think(Trip).text("Plan.").stream(partial=True),
        agent.think(Trip, job="j").text("Plan.").stream(partial=True),
    ):
        events = await read(stream)
        check_deltas(events)
        assert len(values(events)) > 3
        assert events[-1].result.output == Trip(**values(events)[-1])
        assert events[-1].result.session == stream.session


async def test_a_streamed_job_ends_once_whether_or_not_its_logged_answer_stands():
    agent = scripted(call("return_result", result=1), call("return_result", result=2))
    assert await agent.think(int, job="j").text("Pick.") == 1
    [done] = await read(agent.think(int, job="j").text("Pick.").stream(partial=True))
    assert done.result.output == 1
    events = await read(
        agent.think(int, job="j").text("Pick.").validate(lambda n: n > 1).stream(partial=True)
    )
    assert [event.result.output for event in events if isinstance(event, Done)] == values(events) == [2]


async def test_a_handle_gives_them_live_after_a_cursor_and_from_the_log():
    go_on, pieces = asyncio.Event(), cut(ANSWER, 4)
    run = await typed(Writer(ANSWER, [*pieces[:7], go_on, *pieces[7:]])).start("Plan.")
    first, plain, events = run.events(partial=True), asyncio.create_task(read(run.events())), []
    while values(events)[-1:] != [{"city": "Oslo by"}]:
        events.append(await anext(first))
    await first.aclose()
    second = run.events(after=first.cursor, partial=True)
    events.append(await anext(second))
    assert events[-1] == Discard()
    go_on.set()
    events += await read(second)
    check_deltas(events)
    assert values(events)[-1] == TRIP
    assert len(values(events)) > 8
    assert [type(event) for event in await plain] == [ToolCall, ToolResult, Done]
    later = await read(run.events(partial=True))
    check_deltas(later)
    assert values(later) == [TRIP]


async def test_a_reader_that_fell_behind_gets_the_call_again(monkeypatch):
    monkeypatch.setattr("stoic.runtime.follow._MOST_UNREAD", 5)
    go_on = asyncio.Event()
    run = await typed(Writer(ANSWER, [TextDelta("So."), go_on, *cut(ANSWER, 2)])).start("Plan.")
    events = [await anext(stream := run.events(partial=True))]
    go_on.set()
    events += await read(stream)
    check_deltas(events)
    assert Discard() in events
    assert values(events)[-1] == TRIP


@pytest.mark.parametrize("partial", [True, False])
async def test_over_http(partial):
    async with serving(scripted(ANSWER, output=Trip)) as api:
        body = {"goal": "Plan.", "stream": True, "partial": partial}
        frames = (await (await api.http.post("/v1/agents/agent/runs", json=body)).text()).split("\n\n")

    def data(start):
        return [json.loads(each.partition("data: ")[2]) for each in frames if each.startswith(start)]

    deltas, outputs = data("event: tool_call_delta"), data("event: partial_output")
    [[made]] = [each["message"]["calls"] for each in data("id: ") if each["type"] == "replied"]
    if partial:
        assert {each["id"] for each in deltas} == {made["id"]}
        assert json.loads("".join(each["text"] for each in deltas)) == ANSWER.arguments
        assert (outputs[0], outputs[-1]) == ({"value": {}}, {"value": TRIP})
    else:
        assert not data("event: ")
