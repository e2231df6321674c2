"""Every recorded response parses to its expected values, however its bytes are chunked."""

import json
import random

import pytest

from stoic import Message, ProviderError, TextDelta, ThinkingDelta
from stoic.providers import Anthropic, OpenAI, OpenAIResponses, Request
from stoic.providers.framing import JsonFramer
from tests.support.model_server import ModelServer, Raw
from tests.support.needs import shared

CLASSES = {"openai-chat": OpenAI, "openai-responses": OpenAIResponses, "anthropic": Anthropic}


@pytest.fixture
def cases():
    found = {path.stem: json.loads(path.read_text()) for path in sorted(shared("recordings").glob("*.json"))}
    assert len(found) > 50
    return found


def chunked(body, rng, largest):
    chunks = []
    while body:
        size = rng.randint(1, largest)
        chunks.append(body[:size])
        body = body[size:]
    return chunks


async def replay(server, case, chunks):
    server.script.append(Raw(chunks, case["status"], {"content-type": case["content_type"]}))
    url = server.root if case["wire"] == "anthropic" else server.url
    model = CLASSES[case["wire"]]("m", base_url=url, retries=0, stream=case["stream"])
    events = []
    return await model.complete(Request(messages=[Message("user", "Hi")]), events.append), events


async def test_each_recording_gives_its_expected_values(cases):
    rng = random.Random(1)
    with ModelServer() as server:
        for name, case in cases.items():
            expect, chunks = case["expect"], chunked(case["body"].encode(), rng, 700)
            if expect["error"]:
                with pytest.raises(ProviderError) as raised:
                    await replay(server, case, chunks)
                assert raised.value.kind == case["error_kind"], name
                continue
            if expect["text"].startswith("<think>"):  # The recordings keep such reasoning in the text.
                thinking, _, text = expect["text"].removeprefix("<think>").partition("</think>")
                expect |= {"thinking": thinking, "text": text.lstrip()}
            reply, events = await replay(server, case, chunks)
            assert {
                "text": reply.text,
                "thinking": reply.thinking,
                "tool_calls": [{"id": c.id, "name": c.name, "arguments": c.arguments} for c in reply.calls],
                "input_tokens": reply.usage and reply.usage.input_tokens,
                "output_tokens": reply.usage and reply.usage.output_tokens,
                "error": False,
            } == expect, name
            assert (reply.stop == "length") == (case["stop"] in ("length", "max_tokens", "max_output_tokens"))
            assert (reply.stop == "refusal") == ("refusal" in name), name
            if case["stream"]:
                assert "".join(e.text for e in events if isinstance(e, TextDelta)) == reply.text, name
                assert "".join(e.text for e in events if isinstance(e, ThinkingDelta)) == reply.thinking, name


def payloads(chunks):
    framer = JsonFramer()
    return [
        json.loads(p) for p in [*(p for c in chunks for p in framer.feed(c)), *framer.end()] if p != b"[DONE]"
    ]


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n", b"\r"])
def test_chunking_and_line_ends_change_no_payload(cases, line_end):
    rng = random.Random(2)
    for name, case in cases.items():
        expected = payloads([case["body"].encode()])
        body = b"\xef\xbb\xbf" + case["body"].encode().replace(b"\r\n", b"\n").replace(b"\n", line_end)
        assert expected, name
        assert payloads([body[i : i + 1] for i in range(len(body))]) == expected, name
        assert payloads(chunked(body, rng, 200)) == expected, name
