"""A bad minute is outlasted. The long waits pass on a clock of the test's own."""

import asyncio
import re
import struct
from contextlib import asynccontextmanager, suppress
from socket import SO_LINGER, SOL_SOCKET
from types import SimpleNamespace

import pytest

from stoic import Agent, Error, Limits, ProviderError
from stoic.config.models import build_model
from stoic.providers import OpenAI, Router
from tests.support.model_server import ModelServer, failure, sse

BUSY = failure(429, "Slow down")
RETRY_INFO = {"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": "41s"}


@pytest.fixture
def waits(monkeypatch):
    """The seconds of each wait between tries."""
    slept = []

    async def sleep(seconds):
        slept.append(seconds)

    loop = SimpleNamespace(time=lambda: sum(slept))
    pretended = SimpleNamespace(sleep=sleep, get_running_loop=lambda: loop)
    monkeypatch.setattr("stoic.providers.retry.asyncio", pretended)
    return slept


def agent(model):
    return Agent(model, store=":memory:")


def asks_for(seconds):
    return failure(429, "Slow down", {"retry-after": str(seconds)})


async def first_notice(stream):
    while not isinstance(event := await anext(stream), Error):
        pass
    return event.message


@pytest.mark.parametrize("busy", [BUSY, failure(529, "Overloaded"), failure(503, "Wait"), asks_for(0)])
async def test_a_busy_provider_is_tried_for_about_two_minutes(model_at, waits, busy):
    with ModelServer(then=busy) as server, pytest.raises(ProviderError) as raised:
        await agent(model_at(server)).run("Go")
    assert raised.value.kind in ("rate_limit", "overloaded")
    assert 120 <= sum(waits) <= 150
    assert len(server.requests) == len(waits) + 1 <= 12


async def test_each_wait_is_a_notice_and_no_two_runs_wait_alike(waits, tmp_path):
    with ModelServer(*[*[BUSY] * 5, "Done."] * 2) as server:
        for _ in range(2):
            model = build_model({"name": "openai:m", "base_url": server.url}, tmp_path)
            events = [event async for event in agent(model).stream("Go")]
    assert events[-1].result.text == "Done."
    assert [event.message for event in events if isinstance(event, Error)] == [
        f"openai:m failed with status 429: Slow down. Trying again in {wait:.1f} s." for wait in waits[5:]
    ]
    assert len(set(waits)) == 10


@pytest.mark.parametrize(
    "busy, seconds",
    [
        (asks_for(50), 50),
        (failure(429, "Try again in 9s", {"retry-after-ms": "2500"}), 2.5),
        (failure(429, "You exceeded your current quota", code=429, details=[RETRY_INFO]), 41),
        (failure(429, "Please try again in 1m26.4s. Need more tokens?"), 86.4),
        (failure(429, "Please try again in 820ms."), 0.82),
        (failure(429, "Please retry after 6 seconds."), 6),
        (sse({"error": {"code": "rate_limit_exceeded", "message": "Try again in 11.5s."}}), 11.5),
    ],
)
async def test_the_wait_comes_from_the_header_or_the_body(waits, busy, seconds):
    with ModelServer(busy, "Done.") as server:
        await agent(OpenAI("m", base_url=server.url)).run("Go")
    (wait,) = waits
    assert seconds <= wait <= 1.2 * seconds


@pytest.mark.parametrize(
    "response, options, requests",
    [
        (BUSY, {"retries": 0}, 1),
        (BUSY, {"retries": 2}, 3),
        (asks_for(100), {"retries": 5}, 6),
        (failure(500, "Oops"), {}, 3),
        (failure(429, "Try again in 7m12s."), {}, 1),
    ],
)
async def test_chosen_retries_and_other_failures_are_counted(waits, response, options, requests):
    with ModelServer(then=response) as server, pytest.raises(ProviderError):
        await agent(OpenAI("m", base_url=server.url, **options)).run("Go")
    assert (len(server.requests), len(waits)) == (requests, requests - 1)


@pytest.mark.parametrize(
    "busy, options, requests", [(BUSY, {}, 3), (asks_for(60), {}, 1), (asks_for(60), {"retries": 1}, 2)]
)
async def test_a_router_falls_back_without_the_long_wait_and_outwaits_its_last_model(
    waits, busy, options, requests
):
    with ModelServer(then=busy) as first, ModelServer(*[BUSY] * 6, "Done.") as last:
        router = Router([OpenAI("a", base_url=first.url, **options), OpenAI("b", base_url=last.url)])
        assert (await agent(router).run("Go")).text == "Done."
    assert len(first.requests) == requests


@pytest.mark.parametrize("options, requests", [({}, 7), ({"retries": 2}, 3)])
async def test_a_router_whose_other_models_are_down_outwaits_the_busy_one(waits, options, requests):
    with ModelServer(*[BUSY] * 6, "Done.") as first, ModelServer(failure(401, "No")) as last:
        router = Router([OpenAI("a", base_url=first.url, **options), OpenAI("b", base_url=last.url)])
        with suppress(ProviderError):
            await agent(router).run("Go")
    assert (len(first.requests), len(last.requests)) == (requests, 1)


async def test_runs_that_share_a_provider_wait_together_and_can_be_stopped_meanwhile():
    with ModelServer(asks_for(100), then="Too soon.") as server, ModelServer("Spare.") as spare:
        model = OpenAI("m", base_url=server.url)
        shared = agent(model)
        streams = {name: shared.stream("Go", session=name) for name in "ab"}
        assert "Slow down" in await first_notice(streams["a"])
        assert "openai:m is busy" in await first_notice(streams["b"])
        assert (await shared.run("Go", limits=Limits(seconds=0.1))).status == "timeout"
        assert (await agent(Router([model, OpenAI("b", base_url=spare.url)])).run("Go")).text == "Spare."
        for name, stream in streams.items():
            await shared.interrupt(name)
            assert [event async for event in stream][-1].result.status == "user_abort"
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    "provider, beat",
    [
        ("openai-chat", b": ping\n\n"),
        ("openai-chat", b" \n"),
        ("openai-chat", b'data: {"choices": [{"delta": {"role": "assistant", "content": ""}}]}\n\n'),
        ("openai-responses", b'data: {"type": "keepalive"}\n\n'),
        ("anthropic", b'event: ping\ndata: {"type": "ping"}\n\n'),
        ("google", b"data: {}\n\n"),
    ],
)
async def test_a_stream_of_keep_alives_times_out(provider, beat, tmp_path):
    async def beat_on(reader, writer):
        await reader.readuntil(b"\r\n\r\n")
        writer.write(b"HTTP/1.1 200 OK\r\ncontent-type: text/event-stream\r\nconnection: close\r\n\r\n")
        hung_up = asyncio.ensure_future(reader.read())
        while not hung_up.done():
            writer.write(beat)
            await asyncio.wait([hung_up], timeout=0.01)
        hung_up.exception()
        writer.close()
        is_over.set()

    is_over = asyncio.Event()
    async with await asyncio.start_server(beat_on, "127.0.0.1", 0) as server:
        url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"
        model = build_model(
            {"name": f"{provider}:m", "base_url": url, "idle_timeout": 0.2, "retries": 0}, tmp_path
        )
        with pytest.raises(ProviderError, match=r"nothing for 0\.2 seconds"):
            await agent(model).run("Go", limits=Limits(seconds=30))
        await is_over.wait()


@asynccontextmanager
async def hanging_up(after, last_words=b"", how="close"):
    """A model with no retries, whose server drops each connection after that many requests."""
    body, requests = b'{"choices": [{"message": {"content": "Hi."}, "finish_reason": "stop"}]}', []

    async def serve(reader, writer):
        with suppress(asyncio.IncompleteReadError):
            for number in range(after + 1):
                requests.append(head := await reader.readuntil(b"\r\n\r\n"))
                await reader.readexactly(int(re.search(rb"(?i)content-length: (\d+)", head)[1]))
                reply = b"HTTP/1.1 200 OK\r\ncontent-length: %d\r\n\r\n%s" % (len(body), body)
                writer.write(reply if number < after else last_words)
        if how == "reset":
            writer.get_extra_info("socket").setsockopt(SOL_SOCKET, SO_LINGER, struct.pack("ii", 1, 0))
        writer.close()

    async with await asyncio.start_server(serve, "127.0.0.1") as server:
        url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/v1"
        async with Agent(OpenAI("m", base_url=url, stream=False, retries=0), store=":memory:") as agent:
            yield agent, requests


@pytest.mark.parametrize("how", ["close", "reset"])
async def test_a_stale_pooled_connection_costs_no_retry(how):
    async with hanging_up(after=1, how=how) as (agent, requests):
        await asyncio.gather(*(agent.run("Go") for _ in range(3)))  # This leaves several in the pool.
        requests.clear()
        assert (await agent.run("Go")).text == "Hi."
        assert len(requests) == 2


@pytest.mark.parametrize("after, last_words", [(0, b""), (1, b"HTTP/1.1 200 OK\r\n")])
async def test_a_new_connection_or_a_begun_response_that_is_cut_is_a_failure(after, last_words):
    async with hanging_up(after, last_words) as (agent, requests):
        for _ in range(after):
            await agent.run("Go")
        with pytest.raises(ProviderError):
            await agent.run("Go")
        assert len(requests) == after + 1
