import json
import re

import pytest

from stoic import Message, ProviderError, ToolCall
from stoic.kernel import events as ev
from stoic.providers import Anthropic, Ollama, OpenAI, OpenAIResponses, Request
from stoic.providers.framing import JsonFramer
from tests.fuzz.cases import cases, mutated, soup
from tests.support import wires
from tests.support.model_server import ModelServer, Raw

FRAGMENTS = [
    *(b"data:", b"data: ", b"data: ", b"data", b"event: x", b"id: 1", b":", b" ", b"{}", b"[DONE]", b"x"),
    *(b"\n", b"\n", b"\n\n", b"\r", b"\r\n", b"\r\n\r\n", b"\x0b", b"\x0c", b"\x85", b"\0", b"\xff"),
    *(each.encode() for each in "\ufeff\u2028é"),
]
ODD_VALUES = [None, True, -1, 1.5, 2**70, "", "x", "{", [], [None], ["x"], [{}], {}, {"type": None}]
PROVIDERS = {"chat": OpenAI, "responses": OpenAIResponses, "anthropic": Anthropic, "ollama": Ollama}
TEXT, CALL = "Un café\u2028noir.", ToolCall("a", "add", {"x": 1})


def framed(rng, body, **options):
    framer, cuts = (
        JsonFramer(**options),
        sorted({rng.randint(0, len(body)) for _ in range(rng.choice((0, 3, 99)))}),
    )
    chunks = [body[start:end] for start, end in zip([0, *cuts], [*cuts, None], strict=True)]
    return [payload for chunk in chunks if chunk for payload in framer.feed(chunk)] + framer.end()


def by_the_standard(body):
    """The data of each event as HTML defines it, but a last one need not be closed."""
    data = []
    for line in [*re.split(rb"\r\n|\r|\n", body), b""]:
        field, _, value = line.partition(b":")
        if field == b"data":
            data.append(value.removeprefix(b" "))
        elif not line:
            if payload := b"\n".join(data).strip():
                yield payload
            data = []


def test_events_are_read_as_the_standard_says():
    for rng in cases(5000):
        body = rng.choice((b":\n", b"data:")) + soup(rng, FRAGMENTS, 20)
        assert framed(rng, rng.choice((b"", b"\xef\xbb\xbf")) + body) == list(by_the_standard(body)), body


@pytest.mark.parametrize("json_lines", [False, True])
def test_how_any_bytes_are_cut_changes_nothing(json_lines):
    for rng in cases(3000):
        body, whole = soup(rng, FRAGMENTS, 12), JsonFramer(json_lines=json_lines)
        assert framed(rng, body, json_lines=json_lines) == whole.feed(body) + whole.end(), body


def payloads_of(wire):
    return json.loads(json.dumps(getattr(wires, wire)(True, TEXT, [(CALL.id, CALL)], 9)))


def body_of(wire, payloads):
    texts = [each if each == "[DONE]" else json.dumps(each, ensure_ascii=False) for each in payloads]
    return "".join(f"{text}\n" if wire == "ollama" else f"data: {text}\n\n" for text in texts).encode()


def places_in(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places_in(value[key])


@pytest.fixture(params=PROVIDERS)
def wire(request):
    return request.param


@pytest.fixture
async def read(wire):
    """Gives the reply that a provider makes of a body, or None if it raises `ProviderError`."""
    with ModelServer() as server:
        url = server.root if wire in ("anthropic", "ollama") else server.url
        provider = PROVIDERS[wire]("m", base_url=url, api_key="key", retries=0, window=9000)

        def show(event):
            assert isinstance(getattr(event, "text", ""), str)

        async def read(body):
            server.script.append(Raw([body], 200, {"content-type": "text/event-stream"}))
            try:
                return await provider.complete(Request(messages=[Message("user", "Go")]), show)
            except ProviderError:
                return None

        yield read
        await provider.aclose()


async def test_a_cut_stream_gives_the_whole_reply_or_an_error(wire, read):
    body = body_of(wire, payloads_of(wire))
    assert await read(body)
    for rng in cases(60):
        cut = body[: rng.randint(1, len(body))]
        if reply := await read(cut):
            assert (reply.text, [call.arguments for call in reply.calls]) == (TEXT, [CALL.arguments]), cut


async def test_a_damaged_stream_gives_an_error_or_a_reply_that_the_log_can_hold(wire, read):
    for rng in cases(200):
        payloads = payloads_of(wire)
        holder, key = rng.choice(list(places_in(payloads)))
        if rng.random() < 0.2:
            del holder[key]
        else:
            holder[key] = rng.choice(ODD_VALUES)
        body = body_of(wire, payloads)
        body = mutated(rng, body, FRAGMENTS) if rng.random() < 0.1 else body
        if reply := await read(body):
            message = Message("assistant", reply.text, tuple(reply.calls), native=reply.native)
            event = ev.Replied(message, reply.usage, reply.stop)
            assert ev.encode(ev.decode_event(ev.encode(event))) == ev.encode(event), body


@pytest.mark.parametrize("wire", ["chat"])
@pytest.mark.parametrize(("count", "expected"), [(9.0, 9), (1.5, None), ("many", None), ([9], None)])
async def test_a_count_of_tokens_is_a_whole_number(wire, read, count, expected):
    payloads = payloads_of(wire)
    payloads[-2]["usage"] = {"prompt_tokens": count}
    reply = await read(body_of(wire, payloads))
    assert repr(reply and reply.usage.input_tokens) == repr(expected)
