"""Streams as vendors really send them, and as they break."""

import asyncio

import pytest

from stoic import Agent, Discard, Done, Error, ProviderError, TextDelta
from stoic.providers import Anthropic, OpenAI
from stoic.testing import call
from tests.support.model_server import ModelServer, Raw, failure, sse

AT_ONCE = {"retry-after": "0"}


def delta(reason=None, **fields):
    return {"choices": [{"delta": fields, "finish_reason": reason}]}


def piece(arguments, name=None, **fields):
    return delta(tool_calls=[{"function": {"name": name, "arguments": arguments}, **fields}])


async def run(server, model=None, **options):
    seen = []

    def note(text: str = "nothing"):
        seen.append(text)

    model = model or OpenAI("m", base_url=server.url, **options)
    events = [event async for event in Agent(model, tools=[note], store=":memory:").stream("Go")]
    return events, seen


@pytest.mark.parametrize(
    "first, second",
    [({"index": 0, "id": "a"}, {"index": 0, "id": "b"}), ({"id": "a"}, {"id": "b"}), ({}, {})],
)
async def test_fault_7_parallel_calls_are_not_merged(first, second):
    rest = {key: value for key, value in first.items() if key == "index"}
    stream = sse(
        piece('{"text":', "note", **first),
        piece('"one"}', **rest),
        piece('{"text":', "note", **second),
        piece('"two"}', **rest),
        "[DONE]",
    )
    with ModelServer(stream, "Done.") as server:
        _, seen = await run(server)
    assert sorted(seen) == ["one", "two"]


@pytest.mark.parametrize("arguments", ["", '{"text": "on'])
async def test_fault_8_a_truncated_call_does_not_run(arguments):
    with ModelServer(sse(piece(arguments, "note", id="a"), delta("length")), "Done.") as server:
        _, seen = await run(server)
    assert seen == []
    assert "cut off" in server.requests[1]["messages"][-1]["content"]


async def test_fault_9_an_error_inside_a_200_is_retried():
    broken = sse(
        {"type": "content_block_start", "index": 0, "content_block": {"type": "text", "text": "Can"}},
        {"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}},
    )
    with ModelServer(broken, "Canada") as server:
        events, _ = await run(server, Anthropic("m", base_url=server.root))
    assert list(map(type, events)) == [TextDelta, Discard, Error, TextDelta, Done]
    assert events[-1].result.text == "Canada"


async def test_fault_10_running_totals_are_not_added_up():
    chunks = [
        delta(content="a") | {"usage": {"prompt_tokens": 50, "completion_tokens": n}} for n in range(1, 21)
    ]
    with ModelServer(sse(*chunks, "[DONE]")) as server:
        events, _ = await run(server)
    assert (events[-1].usage.input_tokens, events[-1].usage.output_tokens) == (50, 20)


@pytest.mark.parametrize("then", ["end", "cut", "stall"])
async def test_a_stream_that_stops_halfway_is_retried(then):
    with ModelServer(sse(delta(content="Half"), then=then), "Whole") as server:
        events, _ = await run(server, idle_timeout=0.5)
    assert events[-1].result.text == "Whole"
    assert Discard() in events


async def test_retries_run_out(model_at):
    with ModelServer(then=failure(503, "Busy", AT_ONCE)) as server, pytest.raises(ProviderError) as raised:
        await run(server, model_at(server, retries=3))
    assert (raised.value.kind, len(server.requests)) == ("overloaded", 4)


async def test_retry_after_is_obeyed():
    with ModelServer(failure(429, "Slow down", {"retry-after-ms": "100"}), "Done.") as server:
        events, _ = await run(server)
    assert "again in 0.1 s" in events[0].message


@pytest.mark.parametrize(
    "response, kind",
    [
        (failure(429, "Later", {"retry-after": "3600"}), "rate_limit"),
        (failure(429, "Pay", code="insufficient_quota"), "quota"),
        (failure(500, "No", {"x-should-retry": "false"}), "server_error"),
        (failure(400, "Range of input length should be [1, 9]"), "context_overflow"),
        (Raw('[{"error": {"message": "API key not valid"}}]', 400), "auth"),
        (Raw('{"base_resp": {"status_code": 1004, "status_msg": "login fail"}}'), "auth"),
        (Raw("<html>Welcome</html>", headers={"content-type": "text/html"}), "not_found"),
        (Raw("", 307, {"location": "/elsewhere"}), "invalid_request"),
    ],
)
async def test_what_will_not_clear_is_not_retried(response, kind):
    with ModelServer(then=response) as server, pytest.raises(ProviderError) as raised:
        await run(server)
    assert (raised.value.kind, len(server.requests)) == (kind, 1)


async def test_lines_of_several_megabytes_pass_both_ways(model_at):
    with ModelServer(call("note", text="é" * 2_000_000), "Done.") as server:
        _, seen = await run(server, model_at(server, window=10**8))
    assert seen == ["é" * 2_000_000]


async def test_a_reply_may_take_longer_than_the_idle_timeout_if_it_keeps_coming():
    async def trickle(reader, writer):
        await reader.readuntil(b"\r\n\r\n")
        writer.write(b"HTTP/1.1 200 OK\r\ncontent-type: text/event-stream\r\nconnection: close\r\n\r\n")
        for _ in range(15):
            writer.write(b'data: {"choices": [{"delta": {"content": "."}}]}\n\n')
            await asyncio.sleep(0.1)
        writer.write(b"data: [DONE]\n\n")
        writer.write_eof()
        await reader.read()
        writer.close()

    async with await asyncio.start_server(trickle, "127.0.0.1", 0) as server:
        url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"
        model = OpenAI("m", base_url=url, idle_timeout=1, retries=0)
        assert (await Agent(model, store=":memory:").run("Go")).text == "." * 15
