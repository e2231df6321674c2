"""Every wire format's replies: recorded ones with a part damaged, and AWS's binary framing of them."""

import json
from contextlib import suppress

import pytest

from stoic import Agent, Limits, ProviderError
from stoic.providers import Price
from stoic.providers.failures import Failure
from stoic.providers.framing import AwsFramer, JsonFramer
from tests.fuzz.cases import cases
from tests.fuzz.damage import damaged, pieces_of
from tests.providers.test_exchanges import body_of, is_stream
from tests.support.canned import Canned, aws_frame, aws_message, chat, claude
from tests.support.model_server import Raw, failure, sse
from tests.support.needs import shared

WIRES = ["anthropic", "bedrock-converse", "gemini", "openai-chat", "openai-responses"]
BEDROCK = "bedrock-converse"


def framed(framer, chunks):
    payloads = [each for chunk in chunks for each in framer.feed(chunk)] + framer.end()
    return [json.loads(each) for each in payloads if each != b"[DONE]"]


def recordings(wire):
    for path in sorted(shared("exchanges").glob(f"{wire}--*.json")):
        for exchange in json.loads(path.read_text("utf-8"))["exchanges"]:
            if exchange["status"] == 200 and len(body := body_of(exchange)) < 60_000:
                streams = is_stream(exchange)
                yield (
                    path.stem,
                    streams,
                    framed(AwsFramer() if streams and wire == BEDROCK else JsonFramer(), [body]),
                )


def served(wire, streams, payloads):
    if not streams:
        return Raw("".join(map(json.dumps, payloads)))
    if wire != BEDROCK:
        return sse(*payloads)
    return Raw(
        b"".join(aws_message(*event) for each in payloads if type(each) is dict for event in each.items())
    )


async def converse(server, agent, reply):
    """Take the reply in one run, and send it back from the log in the next. Give the first run's result."""
    server.script.append(reply)
    session, result = f"s{len(server.requests)}", None
    with suppress(ProviderError):
        result = await agent.run("Go.", session=session)
        await agent.run("Go on.", session=session)
    return result


def agent_at(server, wire, streams):
    model = server.model(wire, stream=streams, window=10**6, price=Price(1, 1))
    return Agent(model, store=":memory:", limits=Limits(turns=1))


@pytest.mark.parametrize("wire", WIRES)
async def test_a_damaged_reply_is_refused_or_else_can_be_logged_and_sent_back(wire):
    seeds = list(recordings(wire))
    with Canned(then=failure(400, "No more.")) as server:
        async with agent_at(server, wire, False) as plain, agent_at(server, wire, True) as streaming:
            for rng in cases(25):
                name, streams, payloads = rng.choice(seeds)
                payloads, change = damaged(rng, payloads)
                print(name, change)
                agent, reply = streaming if streams else plain, served(wire, streams, payloads)
                if result := await converse(server, agent, reply):
                    assert min(result.usage.total_tokens, result.usage.usd or 0) >= 0


def aws_stream(rng):
    events = [{rng.choice(("a", "b")): {"text": "é" * rng.randint(0, 9)}} for _ in range(rng.randint(1, 4))]
    return events, b"".join(aws_message(*event) for each in events for event in each.items())


def test_how_an_aws_stream_is_cut_changes_nothing():
    for rng in cases(500):
        events, body = aws_stream(rng)
        assert framed(AwsFramer(), pieces_of(rng, body)) == events


def test_a_changed_byte_of_an_aws_stream_changes_no_event():
    for rng in cases(700):
        events, body = aws_stream(rng)
        at = rng.randrange(len(body))
        body = body[:at] + rng.randbytes(rng.choice((0, 1, 1, 2))) + body[at + 1 :]
        with suppress(Failure):
            found = framed(AwsFramer(), pieces_of(rng, body))
            assert found == events[: len(found)], body


def test_any_headers_of_an_aws_message_give_a_payload_or_a_failure():
    names = [b"\x0b:event-type", b"\x0f:exception-type", b"\x0b:error-code", b"\x01\xff", b"\x09a"]
    values = [
        b"\0",
        b"\x02\x01",
        b"\x04\0\0\0\1",
        b"\x06\0\1a",
        b"\x07\0\1a",
        b"\x07\0\1\xff",
        b"\x07\0",
        b"\x63",
        b"",
    ]
    for rng in cases(1000):
        headers = b"".join(rng.choice(names) + rng.choice(values) for _ in range(rng.randint(0, 3)))
        with suppress(Failure):
            assert len(AwsFramer().feed(aws_frame(headers, b"{}"))) == 1


SEARCHED = {"type": "web_search_tool_result", "tool_use_id": "s", "content": []}
USED = {"type": "server_tool_use", "id": "s", "name": "web_search", "input": {}}
FOUND = {"type": "response.output_item.done", "item": {"type": "web_search_call", "status": "completed"}}
HI = {"type": "text_delta", "text": "Hi"}


@pytest.mark.parametrize(
    "wire, reply",
    [
        ("openai-chat", chat({"content": "Hi"}, usage={"prompt_tokens": 10**400})),
        ("openai-chat", chat({"content": "Hi"}, usage={"prompt_tokens": 1, "cost": 10**400})),
        ("anthropic", claude(HI, usage={"cache_creation": {"ephemeral_1h_input_tokens": "x"}})),
        ("openai-responses", sse(FOUND, FOUND | {"item": True})),
    ],
)
async def test_a_reply_that_cannot_be_priced_is_a_failure_of_the_provider(wire, reply):
    with Canned(reply) as server, pytest.raises(ProviderError, match="cannot be read"):
        await agent_at(server, wire, True).run("Go.")


@pytest.mark.parametrize("billed", [[1], {"web_search_requests": 10**400}, {"web_search_requests": -9}])
async def test_searches_whose_count_is_damaged_cost_what_the_reply_shows(billed):
    with Canned(claude(USED, SEARCHED, HI, usage={"server_tool_use": billed})) as server:
        assert (await agent_at(server, "anthropic", True).run("Go.")).usage.usd == 0.01


async def test_a_count_below_zero_gives_nothing_back_to_a_budget():
    with Canned(
        chat({"content": "Hi"}, usage={"prompt_tokens": -1, "completion_tokens": 2, "cost": -1})
    ) as server:
        usage = (await agent_at(server, "openai-chat", True).run("Go.")).usage
    assert (usage.input_tokens, usage.output_tokens, usage.usd) == (0, 2, 0)


async def test_a_result_with_no_id_does_not_stop_the_sessions_later_runs():
    reply = claude(USED, SEARCHED, SEARCHED | {"tool_use_id": []}, HI)
    with Canned(then=claude(HI)) as server:
        await converse(server, agent_at(server, "anthropic", True), reply)
    assert len(server.requests) == 2


def test_an_aws_header_of_an_unknown_type_is_a_failure():
    with pytest.raises(Failure, match="damaged"):
        AwsFramer().feed(aws_frame(b"\x01a\x63", b"{}"))
