"""Every recorded exchange is read as its vendor's own SDK reads it, and its opaque fields go back."""

import json
import random
import re
from base64 import b64decode
from collections import defaultdict
from itertools import pairwise

import pytest

from stoic import Message, ProviderError, ToolCall
from stoic.providers import Request
from tests.support.canned import Canned, shown
from tests.support.model_server import Raw
from tests.support.needs import shared

HELLO = [{"role": "user", "content": "Hi"}]
STOPS = {"max_tokens": "length", "MAX_TOKENS": "length", "pause_turn": "pause", "blocked": "refusal"}
OPAQUE_KEYS = {"signature", "thoughtSignature", "encrypted_content", "redactedContent", "data", "phase"}
ID_KEYS = {"id", "call_id", "toolUseId"}

# Each of these asks the server through an SDK. It gives the text, the thinking, the calls, why the reply
# ended, and the input, output and cached tokens.


def by_openai_chat(url, stream):
    from openai import OpenAI

    with OpenAI(base_url=url, api_key="key") as client:
        answer = client.chat.completions.create(model="m", messages=HELLO, stream=stream)
        chunks = list(answer) if stream else [answer]
    choices = [choice for chunk in chunks for choice in chunk.choices]
    parts = [choice.delta if stream else choice.message for choice in choices]
    calls = [call for part in parts for call in part.tool_calls or ()]
    calls = [(call.id, call.function.name, json.loads(call.function.arguments)) for call in calls]
    used = chunks[-1].usage
    tokens = used.prompt_tokens, used.completion_tokens, used.prompt_tokens_details.cached_tokens
    return "".join(part.content or "" for part in parts), "", calls, choices[-1].finish_reason, tokens


def by_openai_responses(url, stream):
    from openai import OpenAI

    with OpenAI(base_url=url, api_key="key") as client:
        answer = client.responses.create(model="m", input="Hi", stream=stream)
        answer = list(answer)[-1].response if stream else answer
    thinking = "".join(
        part.text for item in answer.output if item.type == "reasoning" for part in item.summary
    )
    calls = [(c.call_id, c.name, json.loads(c.arguments)) for c in answer.output if c.type == "function_call"]
    used = answer.usage
    tokens = used.input_tokens, used.output_tokens, used.input_tokens_details.cached_tokens
    return answer.output_text, thinking, calls, answer.status, tokens


def by_anthropic(url, stream):
    from anthropic import Anthropic

    with Anthropic(base_url=url, api_key="key") as client:
        if stream:
            with client.beta.messages.stream(model="m", messages=HELLO, max_tokens=9) as events:
                answer = events.get_final_message()
        else:
            answer = client.beta.messages.create(model="m", messages=HELLO, max_tokens=9)
    text = "".join(block.text for block in answer.content if block.type == "text")
    thinking = "".join(block.thinking for block in answer.content if block.type == "thinking")
    calls = [(block.id, block.name, block.input) for block in answer.content if block.type == "tool_use"]
    used = answer.usage
    prompt = used.input_tokens + used.cache_read_input_tokens + used.cache_creation_input_tokens
    return (
        text,
        thinking,
        calls,
        answer.stop_reason,
        (prompt, used.output_tokens, used.cache_read_input_tokens),
    )


def by_gemini(url, stream):
    from google.genai import Client

    with Client(api_key="key", vertexai=False, http_options={"base_url": url}) as client:
        ask = client.models.generate_content_stream if stream else client.models.generate_content
        answer = ask(model="m", contents="Hi")
        chunks = list(answer) if stream else [answer]
    if chunks[-1].prompt_feedback:
        return "", "", [], "blocked", None
    parts, calls = [part for chunk in chunks for part in chunk.parts or ()], []
    for call in filter(None, (part.function_call for part in parts)):
        if call.name:
            calls.append((call.id or "", call.name, dict(call.args or {})))
        for piece in call.partial_args or ():
            append_at(calls[-1][2], re.findall(r"\w+", piece.json_path), piece.string_value)
    text, thinking = (
        "".join(p.text or "" for p in parts if bool(p.thought) == each) for each in (False, True)
    )
    used = chunks[-1].usage_metadata
    prompt = used.prompt_token_count + (used.tool_use_prompt_token_count or 0)
    tokens = prompt, used.total_token_count - prompt, used.cached_content_token_count or 0
    calls = [(id, name, with_lists(arguments)) for id, name, arguments in calls]
    return text, thinking, calls, chunks[-1].candidates[0].finish_reason.value, tokens


def append_at(tree, path, text):
    for step in path[:-1]:
        tree = tree.setdefault(step, {})
    tree[path[-1]] = tree.get(path[-1], "") + text


def with_lists(tree):
    if not isinstance(tree, dict):
        return tree
    values = list(map(with_lists, tree.values()))
    return values if "0" in tree else dict(zip(tree, values, strict=True))


def by_bedrock(url, stream):
    from botocore import UNSIGNED
    from botocore.config import Config
    from botocore.session import Session

    config = Config(signature_version=UNSIGNED, defaults_mode="legacy")
    client = Session().create_client("bedrock-runtime", "us-east-1", endpoint_url=url, config=config)
    if stream:
        answer, blocks, uses = {}, [], defaultdict(dict)
        for event in client.converse_stream(modelId="m")["stream"]:
            [body] = event.values()
            answer |= body
            blocks.append(body.get("delta", {}))
            if use := (body.get("start") or blocks[-1]).get("toolUse"):
                whole = uses[body["contentBlockIndex"]]
                whole |= use | {"input": whole.get("input", "") + use.get("input", "")}
        uses = [use | {"input": json.loads(use["input"] or "{}")} for use in uses.values()]
    else:
        answer = client.converse(modelId="m")
        blocks = answer["output"]["message"]["content"]
        uses = [block["toolUse"] for block in blocks if "toolUse" in block]
    client.close()
    reasoning = [block.get("reasoningContent", {}) for block in blocks]
    thinking = "".join(each.get("reasoningText", each).get("text", "") for each in reasoning)
    calls = [(u["toolUseId"], u["name"], u["input"]) for u in uses if u.get("type") != "server_tool_use"]
    used = answer["usage"]
    tokens = (
        used["totalTokens"] - used["outputTokens"],
        used["outputTokens"],
        used.get("cacheReadInputTokens", 0),
    )
    return "".join(block.get("text", "") for block in blocks), thinking, calls, answer["stopReason"], tokens


SDKS = {
    "openai-chat": by_openai_chat,
    "openai-responses": by_openai_responses,
    "anthropic": by_anthropic,
    "gemini": by_gemini,
    "bedrock-converse": by_bedrock,
}


@pytest.fixture(params=SDKS)
def wire(request):
    return request.param


@pytest.fixture
def cases(wire):
    paths = sorted(shared("exchanges").glob(f"{wire}--*.json"))
    assert len(paths) > 5
    return {path.stem: json.loads(path.read_text("utf-8"))["exchanges"] for path in paths}


def body_of(exchange):
    return exchange["body"].encode() if "body" in exchange else b64decode(exchange["body_base64"])


def served(exchange, size=2**30):
    body = body_of(exchange)
    chunks = [body[start : start + size] for start in range(0, len(body), size)]
    return Raw(chunks, exchange["status"], {"content-type": exchange["content_type"]})


def is_stream(exchange):
    return "stream" in exchange["content_type"]


async def test_each_reply_is_read_as_the_sdk_reads_it(wire, cases):
    rng = random.Random(1)
    with Canned() as server:
        for name, exchange in ((name, each) for name, case in cases.items() for each in case):
            model, events = server.model(wire, stream=is_stream(exchange)), []
            request = Request(messages=[Message("user", "Hi")])
            server.then = served(exchange, rng.randint(7, 300))
            if exchange["status"] != 200:
                with pytest.raises(ProviderError) as raised:
                    await model.complete(request, events.append)
                assert raised.value.kind == ("not_found" if "unknown-model" in name else "invalid_request"), (
                    name
                )
                error = json.loads(exchange["body"])
                assert error.get("error", error)["message"][:40].rstrip(".") in str(raised.value), name
                continue
            reply = await model.complete(request, events.append)
            text, thinking, calls, reason, tokens = SDKS[wire](server.root, is_stream(exchange))
            if tagged := re.fullmatch(r"(?s)<thinking>(.*?)</thinking>\s*(.*)", text):  # As Nova writes it.
                thinking, text = tagged.groups()
            used = reply.usage
            assert (reply.text, reply.thinking) == shown(events) == (text, thinking), name
            assert [(call.id, call.name, call.arguments) for call in reply.calls] == calls, name
            assert reply.stop == STOPS.get(reason, "end"), name
            assert (used and (used.input_tokens, used.output_tokens, used.cached_tokens)) == tokens, name


def fields_in(value, keys):
    """Give the values of these keys, in order. Google's SDK sends base64 back in its other alphabet."""
    if isinstance(value, list):
        return [found for each in value for found in fields_in(each, keys)]
    if not isinstance(value, dict):
        return []
    own = [value[key] for key in sorted(keys) if isinstance(value.get(key), str)]
    return [each.replace("-", "+").replace("_", "/") for each in own] + fields_in(list(value.values()), keys)


async def test_what_the_next_request_returned_of_a_reply_goes_back_in_order(wire, cases):
    checked = 0
    with Canned() as server:
        for name, case in cases.items():
            for exchange, following in pairwise(case):
                if exchange["status"] != 200 or following["status"] != 200:
                    continue
                server.then = served(exchange)
                model, messages = server.model(wire, stream=is_stream(exchange)), [Message("user", "Hi")]
                reply = await model.complete(Request(messages=messages), lambda _: None)
                calls = tuple(ToolCall(f"c{n}", c.name, c.arguments, c.id) for n, c in enumerate(reply.calls))
                messages.append(
                    Message("assistant", reply.text, calls, thinking=reply.thinking, native=reply.native)
                )
                messages += [Message("tool", "Done", call_id=call.id) for call in calls]
                await model.complete(Request(messages=messages), lambda _: None)

                keys = OPAQUE_KEYS | ID_KEYS if calls else OPAQUE_KEYS
                said = body_of(exchange).decode("latin-1").replace("-", "+").replace("_", "/")
                earlier = fields_in(exchange["request"]["body"], keys)
                recorded = [each for each in fields_in(following["request"]["body"], keys) if each in said]
                recorded = list(dict.fromkeys(each for each in recorded if each and each not in earlier))
                sent = dict.fromkeys(fields_in(server.requests[-1], keys))
                assert [each for each in sent if each in recorded] == recorded, name
                checked += len(recorded)
    assert checked
