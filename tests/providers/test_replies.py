"""Sloppy, garbled and failed replies, and reasoning in every shape."""

import json
import random
from itertools import pairwise
from typing import get_args

import pytest

from stoic import Agent, Limits, Message, ProviderError
from stoic.providers import Price, Request
from tests.support.agents import add, results
from tests.support.canned import Canned, bedrock, chat, claude, document, gemini, response, shown
from tests.support.model_server import Raw, failure, sse

CHAT, RESPONSES, CLAUDE, GEMINI, BEDROCK = (
    *("openai-chat", "openai-responses", "anthropic", "gemini", "bedrock-converse"),
)
ONE, FIVE = '{"x": 1, "y": 2}', '{"x": 5, "y": 2}'
SAY = {
    CHAT: lambda *pieces, **more: chat(*({"content": piece} for piece in pieces), **more),
    RESPONSES: lambda *pieces: response(
        before=[{"type": "response.output_text.delta", "delta": piece} for piece in pieces]
    ),
    CLAUDE: lambda *pieces, **more: claude(*({"type": "text_delta", "text": p} for p in pieces), **more),
    GEMINI: lambda *pieces, **more: gemini(*({"text": piece} for piece in pieces), **more),
    BEDROCK: lambda *pieces, **more: bedrock(*({"text": piece} for piece in pieces), **more),
    "ollama": lambda *pieces: Raw(
        [json.dumps({"message": {"content": piece}}) + "\n" for piece in pieces] + ['{"done": true}']
    ),
}


def piece(arguments, name=None, index=0, **fields):
    return {"tool_calls": [{"index": index, "function": {"name": name, "arguments": arguments}, **fields}]}


async def run(wire, *replies, **options):
    """Give the result and the requests. After these replies the model says "Done."."""
    with Canned(*replies, then=SAY[wire]("Done.")) as server:
        agent = Agent(server.model(wire, price=Price(1e6, 1e6)), tools=[add], store=":memory:", **options)
        return await agent.run("Go"), server.requests


async def read(wire, raw):
    events = []
    with Canned(raw) as server:
        reply = await server.model(wire).complete(Request(messages=[Message("user", "Hi")]), events.append)
    assert shown(events) == (reply.text, reply.thinking)
    return reply, events


@pytest.mark.parametrize(
    "pieces, expected",
    [
        ([piece("{}", "add", id="a"), piece(ONE)], ["3"]),
        ([piece("{}", "add", id="a"), piece(ONE, "add")], ["3"]),
        ([piece("null", "add", id="a"), piece(ONE), piece("{}")], ["3"]),
        ([piece(ONE, "add", id="a"), piece("", "add")], ["3"]),
        ([piece(ONE[:5], "add", id="a"), piece(ONE[5:]), piece(ONE, "add", id="a")], ["3"]),
        ([piece(ONE[:5], "add", id="a"), piece(ONE[:9]), piece(ONE)], ["3"]),
        ([piece(ONE[:5], "add", id="a"), piece(ONE[5:], index=1)], ["3"]),
        ([piece(ONE[:5], "add", id="a"), piece(ONE[5:], id="b")], ["3"]),
        ([piece("", "a", id="a"), piece(ONE, "dd")], ["3"]),
        ([piece(json.loads(ONE), "add"), piece("", index=1)], ["3"]),
        ([{"function_call": {"name": "add"}}, {"function_call": {"arguments": ONE}}], ["3"]),
        ([piece(each, "add", id="a") for each in (ONE, FIVE, ONE)], ["3", "7", "3"]),
        ([piece(ONE, "add"), piece(ONE, "add")], ["3", "3"]),
        ([piece("{", "add"), piece("{", "add", 1), piece(ONE[1:]), piece(FIVE[1:], index=1)], ["3", "7"]),
    ],
)
async def test_calls_run_however_a_server_cuts_them_up(pieces, expected):
    result, requests = await run(CHAT, chat(*pieces, reason="tool_calls"))
    assert results(result) == expected
    sent = requests[1]["messages"][1]
    assert sent["content"] is None
    assert len({call["id"] for call in sent["tool_calls"]}) == len(expected)


USE = {"type": "tool_use", "id": "a", "name": "add", "input": {}}
PARTIAL = {"partialArgs": [{"jsonPath": f"$.{key}", "numberValue": 1} for key in "xy"], "willContinue": True}


@pytest.mark.parametrize(
    "wire, reply",
    [
        (CHAT, chat(piece("{}", "add"), reason="length")),
        (CHAT, chat(piece('{"x":', "add"), piece(ONE), reason="length")),
        (CHAT, chat(piece(ONE, "add"), piece(FIVE))),
        (CHAT, chat(piece(ONE, "add"), reason="content_filter")),
        (CLAUDE, claude(USE | {"input": json.loads(ONE)}, reason="max_tokens")),
        (CLAUDE, claude(USE, {"type": "input_json_delta", "partial_json": ONE}, {"incomplete": True})),
        (GEMINI, gemini({"functionCall": {"name": "add", **PARTIAL}}, reason="MAX_TOKENS")),
    ],
)
async def test_a_call_that_is_cut_off_withdrawn_or_ambiguous_does_not_run(wire, reply):
    result, _ = await run(wire, reply)
    assert all(message.is_error for message in result.messages if message.role == "tool")


COUNTS = {"prompt_tokens": 3, "completion_tokens": 1}
GROQ = {"code": "tool_use_failed", "message": "Failed to call a function.", "failed_generation": "<add"}
MALFORMED = chat(reason="function_call_filter: MALFORMED_FUNCTION_CALL", usage=COUNTS)
CLAUDE_COUNTS = {"input_tokens": 3, "output_tokens": 1}


@pytest.mark.parametrize(
    "wire, reply, tokens",
    [
        (CHAT, MALFORMED, 4),
        (CHAT, chat(reason="error", native_finish_reason="MALFORMED_FUNCTION_CALL", usage=COUNTS), 4),
        (CHAT, chat(reason="tool_calls", usage=COUNTS), 4),
        (CHAT, sse({"error": GROQ, "usage": COUNTS}), 4),
        (CHAT, document({"error": GROQ}, 400), 0),
        (CHAT, failure(500, "Failed to parse tool call arguments as JSON"), 0),
        (CHAT, SAY[CHAT]('Adding.<tool_call>\n{"name": "add"', usage=COUNTS), 4),
        (CHAT, SAY[CHAT]("[TOOL_CALLS]add[ARGS]{"), 0),
        (CHAT, chat({"reasoning_content": "So:\n<tool_call><function=add>"}), 0),
        (RESPONSES, response(status="failed", error=GROQ, usage=CLAUDE_COUNTS), 4),
        (CLAUDE, claude(USE, reason="schema_enforcement_failed", usage=CLAUDE_COUNTS), 4),
        (GEMINI, gemini(reason="MALFORMED_FUNCTION_CALL", usage={"promptTokenCount": 4}), 4),
        (BEDROCK, bedrock(reason="malformed_tool_use", usage={"inputTokens": 3, "outputTokens": 1}), 4),
        ("ollama", Raw('{"error": "error parsing tool call: raw=add("}'), 0),
    ],
)
async def test_a_garbled_call_gets_another_try_and_is_paid_for(wire, reply, tokens):
    result, requests = await run(wire, reply)
    assert (result.status, result.text, results(result)) == ("completed", "Done.", [])
    assert "could not be read" in json.dumps(requests[1])
    assert result.usage.total_tokens == (result.usage.usd or 0) == tokens


async def test_tries_at_a_garbled_call_are_bounded_and_stay_forced():
    with Canned(then=MALFORMED) as server, pytest.raises(ProviderError, match="MALFORMED"):
        await Agent(server.model(CHAT), tools=[add], store=":memory:").run("Go", require_tool=True)
    assert [request["tool_choice"] for request in server.requests] == ["required"] * 4


async def test_garbled_calls_stop_at_a_dollar_limit():
    result, requests = await run(CHAT, *[MALFORMED] * 4, limits=Limits(usd=7))
    assert (result.status, len(requests)) == ("cost_budget", 2)


@pytest.mark.parametrize(
    "text",
    [
        "Write `<tool_call>{` to add.",
        'Use "<tool_call>" to add.',
        "```\n<tool_call>add\n```",
        "\n" * 99_999 + "<",
    ],
    ids=range(4),
)
async def test_an_answer_about_markup_is_no_garbled_call(text):
    assert (await run(CHAT, SAY[CHAT](text)))[0].text == text


async def outcome(wire, reply):
    """Give the run's status, or the kind of its error, or "again" if the model got another try."""
    try:
        result, requests = await run(wire, reply)
    except ProviderError as error:
        return error.kind
    return "again" if len(requests) > 1 else result.status


async def test_only_the_ordinary_reasons_that_the_sdks_list_complete_a_run():
    from anthropic.types.beta import BetaStopReason
    from botocore.session import Session
    from google.genai.types import FinishReason

    listed = {
        CLAUDE: get_args(BetaStopReason),
        GEMINI: [reason.value for reason in FinishReason],
        BEDROCK: Session().get_service_model("bedrock-runtime").shape_for("StopReason").enum,
        CHAT: ["error", "abort", "content_filter: PROHIBITED_CONTENT", "model_length", "a_new_reason"],
    }
    completing = {
        reason
        for wire, reasons in listed.items()
        for reason in reasons
        if await outcome(wire, SAY[wire]("Half", reason=reason)) == "completed"
    }
    assert completing == {"end_turn", "stop_sequence", "STOP"}


HALF = 'data: {"choices": [{"delta": {"content": "Half"}}]}\n\n'
DONE = "data: [DONE]\n\n"


@pytest.mark.parametrize(
    "wire, reply, expected",
    [
        (CHAT, Raw([HALF, 'error: {"code": 503, "message": "No slot"}\n\n', DONE]), "overloaded"),
        (CHAT, Raw([HALF, 'event: error\ndata: {"message": "Lost"}\n\n', DONE]), "server_error"),
        (CHAT, Raw([HALF, "event: error\ndata: Lost\n\n", DONE]), "server_error"),
        (CHAT, sse({"choices": [{"delta": {"content": "Half"}, "finish_reason": "null"}]}), "connection"),
        (CHAT, sse(*({"choices": [{"finish_reason": each}]} for each in ("length", "stop"))), "truncated"),
        (CHAT, SAY[CHAT]("Half", native_finish_reason="PROHIBITED_CONTENT"), "refused"),
        (CHAT, chat({"refusal": "No."}), "refused"),
        (CHAT, document({"choices": []}), "server_error"),
        (RESPONSES, document({"status": "queued", "output": []}), "server_error"),
        (RESPONSES, sse({"type": "response.failed", "response": {"output": []}}), "server_error"),
        (RESPONSES, sse({"type": "response.incomplete", "response": {}}), "truncated"),
        (
            RESPONSES,
            response({"type": "message", "content": [{"type": "refusal", "refusal": "No."}]}),
            "refused",
        ),
        (CLAUDE, document({"type": "error", "message": "Lost"}), "server_error"),
        (CLAUDE, sse({"type": "ping"}, "[DONE]"), "server_error"),
        (GEMINI, Raw(["data: {}\n\n", json.dumps({"error": {"code": 429}}, indent=2)]), "rate_limit"),
        (GEMINI, document({"usageMetadata": {"promptTokenCount": 1}}), "server_error"),
    ],
)
async def test_a_failed_or_filtered_reply_never_completes(wire, reply, expected):
    assert await outcome(wire, reply) == expected


@pytest.mark.parametrize("wire", SAY)
async def test_tagged_reasoning_is_in_no_delta_of_the_answer_wherever_it_is_cut(wire):
    rng = random.Random(1)
    tags = [
        ("<think>", "</think>"),
        ("\n<thinking>", "</thinking>\n\n"),
        ("[THINK]", "[/THINK]"),
        ("◁think▷", "◁/think▷"),
    ]
    for opening, closing in tags * 3:
        text = f"{opening}Lyon? <No>{closing}Paris <think>"
        cuts = [0, *sorted(rng.sample(range(len(text)), 8)), None]
        reply, events = await read(wire, SAY[wire](*(text[a:b] for a, b in pairwise(cuts))))
        assert (reply.text, reply.thinking) == ("Paris <think>", "Lyon? <No>")
        assert all(hasattr(event, "text") for event in events), "Something had to be discarded."


@pytest.mark.parametrize(
    "text, thinking",
    [
        ("Lyon? No.\n</think>\n\nParis", "Lyon? No.\n"),
        ('Say "Paris"</think>Paris', 'Say "Paris"'),
        ("Lyon? No. </think> Paris", "Lyon? No. "),
        ("<think>A</think> <think>B</think>Paris", "AB"),
        *((text, "") for text in ("It ends with </think>", "| </think> | end |", 'split("</think>")')),
        *((text, "") for text in ("Use `a</think>`.", "```\n</think>\n```", "A <think>b</think>", "<thin")),
    ],
)
async def test_a_lone_closing_tag_ends_reasoning_unless_it_is_what_the_answer_is_about(text, thinking):
    reply, _ = await read(CHAT, SAY[CHAT](*text))
    assert (reply.text, reply.thinking) == ("Paris" if thinking else text, thinking)


WHOLE = {"content": "Paris", "reasoning": "Hm"}
DETAIL = {"type": "reasoning.text", "text": "Hm"}
PARTS = [{"type": "reasoning_text", "text": "Hm"}, {"type": "output_text", "text": "Paris"}]


@pytest.mark.parametrize(
    "wire, reply",
    [
        (
            CHAT,
            chat(
                {"reasoning": "Hm", "reasoning_content": "Hm", "reasoning_details": [DETAIL]},
                {"content": "Paris"},
            ),
        ),
        (CHAT, chat({"thinking_blocks": [{"type": "thinking", "thinking": "Hm"}], "content": "Paris"})),
        (CHAT, chat({"reasoning": "Hm"}, {"content": "<think>Hm</think>Paris"})),
        (CHAT, chat({"content": PARTS})),
        (CHAT, chat({"content": {"text": "Hm", "thought": True}}, {"content": {"text": "Paris"}})),
        (CHAT, document({"choices": [{"message": WHOLE, "delta": {"content": ""}}]})),
        (CHAT, document({"choices": None, "provider": {"choices": [{"message": WHOLE}]}})),
        (CHAT, chat(WHOLE, message=WHOLE, delta=None)),
        (RESPONSES, response({"type": "message", "content": PARTS})),
        (
            RESPONSES,
            response({"type": "reasoning", "content": PARTS[:1]}, {"type": "message", "content": "Paris"}),
        ),
        (
            CLAUDE,
            claude(
                {"type": "text"},
                {"type": "thinking_delta", "thinking": "Hm"},
                {"type": "text_delta", "text": "Paris"},
            ),
        ),
        (GEMINI, gemini({"text": "Hm", "thought": True}, {"text": "Paris"})),
        (BEDROCK, bedrock({"reasoningContent": {"text": "Hm"}}, {"text": "Paris"})),
    ],
)
async def test_reasoning_of_every_shape_is_kept_once_and_apart(wire, reply):
    reply, _ = await read(wire, reply)
    assert (reply.text, reply.thinking) == ("Paris", "Hm")


async def test_reasoning_that_is_cut_off_is_no_answer():
    reply, _ = await read(CHAT, SAY[CHAT]("<think>Hm</thi", reason="length"))
    assert (reply.text, reply.thinking, reply.stop) == ("", "Hm</thi", "length")


MISTRAL = [{"type": "thinking", "thinking": [{"type": "text", "text": "Hm"}]}]
SIGNED = [DETAIL | {"signature": "s1"}, DETAIL | {"signature": "s2"}]


@pytest.mark.parametrize(
    "deltas, fields",
    [
        ([{"content": "<think>Hm</think>\n"}], {"content": "<think>Hm</think>\n"}),
        ([{"content": MISTRAL}], {"content": MISTRAL}),
        ([{"reasoning": "H"}, {"reasoning": "m"}], {"content": None, "reasoning": "Hm"}),
        ([{"reasoning_details": [each]} for each in SIGNED], {"content": None, "reasoning_details": SIGNED}),
    ],
)
async def test_reasoning_goes_back_in_the_shape_that_it_came_in(deltas, fields):
    _, requests = await run(CHAT, chat(*deltas, piece(ONE, "add")))
    sent = requests[1]["messages"][1]
    assert sent == {"role": "assistant", "tool_calls": sent["tool_calls"], **fields}


async def test_unsigned_thinking_goes_back_with_its_call():
    thinking, use = {"type": "thinking", "thinking": "Hm", "signature": ""}, USE | {"input": json.loads(ONE)}
    _, requests = await run(CLAUDE, claude(thinking, use, reason="tool_use"))
    assert requests[1]["messages"][1]["content"] == [thinking, use]


async def test_every_item_that_follows_reasoning_goes_back():
    items = [
        {"type": "reasoning", "id": "rs", "encrypted_content": "e", "summary": []},
        {"type": "message", "id": "msg", "content": [{"type": "output_text", "text": "\n"}]},
        {"type": "clock_call", "id": "c", "call_id": "c"},
        {"type": "clock_call_output", "id": "o", "call_id": "c", "output": "Noon"},
        {"type": "function_call", "id": "fc", "call_id": "a", "name": "add", "arguments": ONE},
    ]
    _, requests = await run(RESPONSES, response(*items))
    assert [item["id"] for item in requests[1]["input"] if "id" in item] == [item["id"] for item in items]


async def test_an_id_stays_behind_with_reasoning_that_cannot_go_back():
    call = {"type": "function_call", "id": "fc", "call_id": "a", "name": "add", "arguments": ONE}
    _, requests = await run(RESPONSES, response({"type": "reasoning", "id": "rs", "summary": []}, call))
    assert [item.get("id") for item in requests[1]["input"]] == [None] * 3


@pytest.mark.parametrize("wire", SAY)
async def test_halves_of_a_character_are_joined_or_replaced(wire):
    reply, _ = await read(wire, SAY[wire]("a\ud83d", "\ude00 \udcaf b", "\ud83d"))
    assert reply.text == "a😀 \ufffd b\ufffd"


async def test_the_cost_with_ones_own_key_at_openrouter_is_more_than_its_fee():
    usage = COUNTS | {"cost": 0.25, "is_byok": True, "cost_details": {"upstream_inference_cost": 5}}
    assert (await read(CHAT, SAY[CHAT]("Hi", usage=usage)))[0].usage.usd == 5.25
