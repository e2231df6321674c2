"""What is sent: valid by the official SDKs' types, with each vendor's reasoning given back."""

import json
from collections.abc import Iterator

import pytest
from pydantic import TypeAdapter

from stoic import Agent, Image, Limits
from stoic.providers import Anthropic, Ollama, OpenAI, OpenAIResponses
from stoic.testing import call
from tests.support.model_server import ModelServer, Raw, failure, sse
from tests.support.needs import shared

PICTURE = Image(b"\x89PNG", "image/png")


def add(x: int, y: int = 0) -> int:
    """Add two numbers."""
    return x + y


def draw():
    """Draw a chart."""
    return ["A chart:", PICTURE]


def agent(model, **options):
    return Agent(model, instructions="Be brief.", tools=[add, draw], store=":memory:", **options)


def unrolled(value):
    """pydantic checks an `Iterable` only as it is read."""
    if isinstance(value, dict):
        return {key: unrolled(each) for key, each in value.items()}
    return [unrolled(each) for each in value] if isinstance(value, list | Iterator) else value


def check_against_sdk(model, request):
    from anthropic.types.message_create_params import MessageCreateParams
    from ollama._types import ChatRequest
    from openai.types.chat import CompletionCreateParams
    from openai.types.responses import ResponseCreateParams

    if isinstance(model, Ollama):
        assert len(ChatRequest.model_validate(request).messages) == len(request["messages"])
        return
    shape = {OpenAI: CompletionCreateParams, OpenAIResponses: ResponseCreateParams}.get(type(model))
    adapter = TypeAdapter(shape or MessageCreateParams)
    # Equal, so that no key was dropped as unknown.
    assert unrolled(adapter.validate_python(request)) == request


@pytest.mark.parametrize("stream", [True, False])
async def test_a_tool_round_with_images_and_failures_is_valid(model_at, stream):
    calls = ["Let me see.", call("add", x=1), call("draw"), call("no.such tool")]
    with ModelServer(calls, "Done.") as server:
        model = model_at(server, stream=stream)
        result = await agent(model, settings={"max_tokens": 99}).run(["Look:", PICTURE], require_tool=True)
    assert (result.text, result.usage.output_tokens) == ("Done.", 14)
    assert server.bodies[1].count(b"iVBORw==") == 2
    for request in server.requests:
        check_against_sdk(model, request)


async def test_each_request_repeats_the_last_one_byte_for_byte(model_at):
    with ModelServer(call("add", x=1), call("add", x=2), "Done.") as server:
        await agent(model_at(server)).run("Go")
    first, second, third = server.bodies
    assert second.startswith(first[:-2])
    assert third.startswith(second[:-2])


def recorded(name):
    case = json.loads((shared("recordings") / f"{name}.json").read_text())
    return Raw(case["body"], headers={"content-type": case["content_type"]}), case


async def sent_back(cls, name, **options):
    """The request that follows a recorded reply, and the recording."""
    raw, case = recorded(name)
    with ModelServer(raw, "Done.") as server:
        model = cls("m", base_url=server.root if cls is Anthropic else server.url, **options)
        await agent(model).run("Go")
    if cls is not OpenAI:
        check_against_sdk(model, server.requests[1])
    return server.requests[1], case


@pytest.mark.parametrize("vendor", ["deepseek", None])
async def test_fault_3_reasoning_text_goes_back_with_its_calls(vendor):
    request, case = await sent_back(
        OpenAI, "openai-chat--deepseek--stream--reasoning-parallel-cached", vendor=vendor
    )
    assert request["messages"][2]["reasoning_content"] == case["expect"]["thinking"]


async def test_fault_4_a_calls_signature_goes_back():
    request, case = await sent_back(OpenAI, "openai-chat--gemini--stream--tool-without-index")
    signature = request["messages"][2]["tool_calls"][0]["extra_content"]["google"]["thought_signature"]
    assert f'"thought_signature":"{signature}"' in case["body"]


async def test_streamed_reasoning_details_go_back_whole():
    request, case = await sent_back(OpenAI, "openai-chat--openrouter--stream--reasoning-details-parallel")
    details = request["messages"][2]["reasoning_details"]
    assert "".join(each.get("summary", "") for each in details) == case["expect"]["thinking"]
    assert len(details) <= 3


async def test_signed_thinking_goes_back_in_order():
    request, case = await sent_back(Anthropic, "anthropic--anthropic--stream--thinking-text-tool")
    thinking, text, use = request["messages"][1]["content"]
    assert (thinking["thinking"], text["text"]) == (case["expect"]["thinking"], case["expect"]["text"])
    assert thinking["signature"] in case["body"]
    assert use["id"] == case["expect"]["tool_calls"][0]["id"]


async def test_encrypted_reasoning_goes_back_before_its_call():
    request, _ = await sent_back(OpenAIResponses, "openai-responses--openai--stream--reasoning-tool")
    assert [item.get("type") for item in request["input"][1:3]] == ["reasoning", "function_call"]
    assert request["input"][1]["encrypted_content"]
    assert request["store"] is False


async def test_a_messages_phase_goes_back():
    request, _ = await sent_back(OpenAIResponses, "openai-responses--openai--stream--commentary-phase-tool")
    assert "commentary" in [item.get("phase") for item in request["input"]]


async def test_a_reset_drops_thinking_that_was_bound_to_the_old_prefix(tmp_path):
    raw, _ = recorded("anthropic--anthropic--stream--thinking-text-tool")
    with ModelServer(raw, then="Done.") as server:
        for instructions in ("One.", "One.", "Two."):
            model = Anthropic("m", base_url=server.root)
            await Agent(model, instructions=instructions, store=tmp_path / "db").run("Go", session="s")
    assert [b'"signature"' in body for body in server.bodies] == [False, True, True, False]


async def test_a_session_moves_between_providers():
    raw, _ = recorded("anthropic--anthropic--stream--thinking-text-tool")
    with ModelServer(raw, then="Done.") as server:
        helper = agent(Anthropic("m", base_url=server.root))
        await helper.run("Go", session="s")
        for vendor in ("gemini", "deepseek"):
            await helper.run("More", session="s", model=OpenAI("m", base_url=server.url, vendor=vendor))
        await helper.run("More", session="s", model=OpenAIResponses("m", base_url=server.url))
    gemini, deepseek, responses = server.requests[2:]
    assert "skip_thought_signature_validator" in str(gemini["messages"][2]["tool_calls"][0])
    assert deepseek["messages"][2]["reasoning_content"] == ""
    assert "signature" not in str(responses)


async def test_ids_that_repeat_or_are_empty_are_replaced():
    def reply(id):
        calls = [{"id": id, "function": {"name": "add", "arguments": '{"x":1}'}}]
        return sse({"choices": [{"delta": {"tool_calls": calls}, "finish_reason": "tool_calls"}]})

    with ModelServer(reply("add_0"), reply("add_0"), reply(""), "Done.") as server:
        await agent(OpenAI("m", base_url=server.url)).run("Go")
    ids = [each["tool_call_id"] for each in server.requests[-1]["messages"] if each["role"] == "tool"]
    assert ids[0] == "add_0"
    assert len(set(filter(None, ids))) == 3


async def test_a_vendor_that_cannot_be_forced_is_asked_plainly():
    with ModelServer(failure(400, "Thinking mode does not support this tool_choice"), "Done.") as server:
        result = await agent(OpenAI("m", base_url=server.url)).run("Go", require_tool=True)
    assert [request.get("tool_choice") for request in server.requests] == ["required", None]
    assert result.status == "completed"


async def test_settings_follow_each_vendors_quirks():
    settings = {"max_tokens": 5, "temperature": 0.1, "custom": [1], "stream_options": None}
    with ModelServer(then="Done.") as server:
        for vendor in ("kimi", "deepseek"):
            await agent(OpenAI("m", base_url=server.url, vendor=vendor), settings=settings).run("Go")
        await agent(Ollama("m", base_url=server.url), settings=settings, limits=Limits(context=9000)).run(
            "Go"
        )
        await agent(Anthropic("m", base_url=server.root)).run("Go")
    kimi, deepseek, ollama, anthropic = server.requests
    assert kimi.keys() & {*settings, "max_completion_tokens"} == {"max_completion_tokens", "custom"}
    assert deepseek.keys() & settings.keys() == {"max_tokens", "temperature", "custom"}
    assert ollama["options"] == {"num_ctx": 9000, "num_predict": 5, "temperature": 0.1, "custom": [1]}
    assert anthropic["cache_control"] == {"type": "ephemeral"}
