import asyncio
from contextlib import asynccontextmanager

import openai
import pytest
from pydantic import BaseModel

from stoic import Agent, Discard, Limits, ProviderError, TextDelta
from stoic.governance import Governance
from stoic.kernel.exchange import Reply
from stoic.testing import ScriptedModel, call
from tests.support import serving as support

ASK = [{"role": "user", "content": "What is 17 + 28?"}]


def add(x: int, y: int) -> int:
    """Add two numbers."""
    return x + y


@asynccontextmanager
async def serving(*agents, **options):
    async with (
        support.serving(*agents, **options) as api,
        openai.AsyncOpenAI(base_url=f"{api.url}/v1", api_key=support.TOKEN) as api.openai,
    ):
        yield api


def client_of(api, token=support.TOKEN):
    return api.openai.with_options(api_key=token).chat.completions


async def streamed(api, **options):
    stream = await client_of(api).create(model="agent", messages=ASK, stream=True, **options)
    return [chunk async for chunk in stream]


def pieces(chunks):
    return [text for each in chunks if each.choices and (text := each.choices[0].delta.content)]


class Emitting:
    name = "emitting"

    def __init__(self, events, text):
        self.events, self.text, self.may_end = events, text, asyncio.Event()
        self.may_end.set()

    async def complete(self, request, emit):
        await asyncio.sleep(0.1)
        for event in self.events:
            emit(TextDelta(event) if isinstance(event, str) else event)
        await self.may_end.wait()
        return Reply(self.text)


async def test_the_official_client_lists_agents_and_completes_a_task_with_its_history():
    model = ScriptedModel(call("add", x=17, y=28), "It is 45.")
    earlier = [
        {"role": "system", "content": "Use digits."},
        {"role": "user", "content": "Hello."},
        {"role": "assistant", "content": "Hi."},
    ]
    async with serving(
        Agent(model, tools=[add], instructions="Be brief.", settings={"max_tokens": 50})
    ) as api:
        models = api.openai.models
        assert [each.id async for each in models.list()] == [(await models.retrieve("agent")).id] == ["agent"]
        done = await client_of(api).create(
            model="agent",
            messages=earlier + ASK,
            temperature=0,
            max_tokens=999,
            extra_body={"model_url": "x"},
        )
    assert (done.choices[0].message.content, done.choices[0].finish_reason) == ("It is 45.", "stop")
    assert done.usage.total_tokens == done.usage.prompt_tokens + done.usage.completion_tokens > 0
    first = model.requests[0]
    assert [each.text for each in first.messages] == ["Hello.", "Hi.", "What is 17 + 28?"]
    assert first.system.index("Be brief.") < first.system.index("Use digits.")
    assert first.settings == {"temperature": 0, "max_tokens": 50}


@pytest.mark.parametrize("has_deltas", [True, False])
async def test_a_stream_has_each_reply_once_whether_or_not_deltas_reach_the_server(has_deltas):
    model = ScriptedModel(["Let me see.", call("add", x=17, y=28)], "It is 45.")
    async with serving(Agent(model, tools=[add])) as api:
        if not has_deltas:
            api.app.state.supervisor.worker.live.publish = lambda *_: None
        chunks = await streamed(api, stream_options={"include_usage": True})
    assert "".join(pieces(chunks)) == "Let me see.\n\nIt is 45."
    assert (len(pieces(chunks)) > 2) == has_deltas
    assert chunks[-2].choices[0].finish_reason == "stop"
    assert chunks[-1].usage.prompt_tokens > 0


@pytest.mark.parametrize(
    ("events", "expected"),
    [
        (["One"], "One two three"),
        (["One", " tw", Discard(), "On", "e two", " three"], "One two three"),
        (["Uno", Discard(), "One", " two three"], "Uno\n\nOne two three"),
        ([TextDelta("aside", origin="child"), "One two three"], "One two three"),
    ],
)
async def test_missing_and_withdrawn_deltas_leave_the_reply_whole(events, expected):
    async with serving(Agent(Emitting(events, "One two three"))) as api:
        assert "".join(pieces(await streamed(api))) == expected


async def test_a_typed_answer_streams_as_json_alone():
    class Total(BaseModel):
        total: int

    async with serving(
        Agent(ScriptedModel(["Here.", call("return_result", result={"total": 45})]), output=Total)
    ) as api:
        assert pieces(await streamed(api)) == ['{"total":45}']


async def test_a_client_that_leaves_does_not_stop_the_run():
    model = Emitting(["One"], "One two")
    model.may_end.clear()
    async with serving(Agent(model)) as api:
        stream = await client_of(api).create(model="agent", messages=ASK, stream=True)
        await anext(stream)
        await stream.close()
        await asyncio.sleep(0.2)
        model.may_end.set()
        assert (await api.reaches(stream.response.headers["stoic-session"], "completed"))["text"] == "One two"


async def test_a_run_without_an_answer_says_why():
    waiting = Agent(ScriptedModel(call("add", x=1, y=2)), tools=[add], governance=Governance(ask=["add"]))
    short = Agent(
        ScriptedModel(then=call("add", x=1, y=2)), name="short", tools=[add], limits=Limits(turns=1)
    )
    async with serving(waiting, short) as api:
        chunks = await streamed(api)
        [choice] = (await client_of(api).create(model="short", messages=ASK)).choices
    assert 'add {"x":1,"y":2} needs approval' in "".join(pieces(chunks))
    assert chunks[-1].stoic["status"] == "suspended"
    assert choice.finish_reason == "length" and "max_turns" in choice.message.content


async def test_a_failed_run_is_an_error_that_the_client_does_not_repeat():
    model = ScriptedModel(then=ProviderError("It is down."))
    async with serving(Agent(model)) as api:
        with pytest.raises(openai.InternalServerError, match="It is down"):
            await client_of(api).create(model="agent", messages=ASK)
        with pytest.raises(openai.APIError, match="It is down"):
            await streamed(api)
    assert len(model.requests) == 2


async def test_a_repeated_key_gives_the_same_answer_again():
    async with serving(Agent(ScriptedModel("It is 45."))) as api:
        for _ in range(2):
            assert "".join(pieces(await streamed(api, extra_headers={"Idempotency-Key": "k"}))) == "It is 45."


async def test_bad_requests_are_refused_and_start_nothing():
    async with serving(Agent(ScriptedModel())) as api:
        for change, words in [
            ({"model": "agnet"}, "agent"),
            ({"messages": [{"role": "assistant", "content": "Hi."}]}, "last message"),
            ({"messages": [{"role": "user", "content": " "}]}, "empty"),
            ({"messages": [{"role": "user", "content": [{"type": "file"}]}]}, "no file_data"),
            ({"messages": [{"role": "robot"}, *ASK]}, "robot"),
            ({"tools": [{"type": "function"}]}, "each with a name"),
            ({"response_format": {"type": "json_schema"}}, "response_format"),
            ({"n": 2}, "body.n"),
        ]:
            with pytest.raises(openai.APIStatusError, match=words) as refused:
                await client_of(api).create(**{"model": "agent", "messages": ASK} | change)
            assert refused.value.status_code < 500
        with pytest.raises(openai.AuthenticationError):
            await client_of(api, "wrong").create(model="agent", messages=ASK)
        assert (await api("GET /sessions"))["sessions"] == []
