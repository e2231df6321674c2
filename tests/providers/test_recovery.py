"""Nothing in a history makes a session fail for good, and no refusal is answered for ever."""

import json
import re
from base64 import b64decode
from itertools import pairwise

import pytest

from stoic import Agent, Error, Image, ProviderError
from stoic.providers import Anthropic, Ollama, OpenAI, OpenAIResponses
from stoic.testing import call
from tests.support.model_server import ModelServer, Raw, failure

NEEDS_RESPONSES = failure(
    400, "Function tools with reasoning_effort are not supported for m in /v1/chat/completions."
)
NO_ROUTE = Raw("Not Found", 404)
TOO_WIDE = failure(400, "At least one of the image dimensions exceed max allowed size: 8000 pixels")


def picture(name):
    return Image(f"picture {name}".encode(), "image/png")


def look(name: str):
    """Look at a picture."""
    return picture(name)


def pictures_in(request):
    return [b64decode(each).decode()[8:] for each in re.findall(r'cGljdHVyZS[^"]*', json.dumps(request))]


def agent(model, **options):
    return Agent(model, tools=[look], store=":memory:", **options)


async def notices_of(stream):
    return " ".join([event.message async for event in stream if isinstance(event, Error)])


async def test_only_the_refused_image_is_left_out_and_the_log_keeps_it(model_at):
    replies = [*(call("look", name=name) for name in ("a", "bad", "b")), "Done.", "Again."]
    with ModelServer(then=lambda sent: TOO_WIDE if "bad" in pictures_in(sent) else replies.pop(0)) as server:
        looker = agent(model_at(server))
        assert "8000 pixels" in await notices_of(looker.stream("Go", session="s"))
        assert len(server.requests) == 5
        result = await looker.run("More", session="s")
    assert (result.text, pictures_in(server.requests[-1])) == ("Again.", ["a", "b"])
    assert b"An image is left out here" in server.bodies[-1]
    assert "bad" in pictures_in(b"".join(await looker.store.read("s")).decode())


@pytest.mark.parametrize(
    "refusal, most",
    [
        (failure(400, "At most 1 image(s) may be provided in one request."), 1),
        (failure(400, "Too many images provided. This model supports up to 5 images"), 5),
        (failure(400, "image dimensions exceed max allowed size for many-image requests: 2000 pixels"), 20),
        (failure(413, "Request exceeds the maximum size", type="request_too_large"), 4),
        (failure(400, "Request payload size exceeds the limit: 20971520 bytes."), 4),
    ],
)
async def test_of_too_many_images_the_oldest_are_left_out(refusal, most):
    names = [f"{number:02}" for number in range(most + 3)]
    replies, seen = [*(call("look", name=name) for name in names), "Done."], []

    def answer(request):
        if len(sent := pictures_in(request)) > most:
            return refusal
        seen.extend(sent[-1:])
        return replies.pop(0)

    with ModelServer(then=answer) as server:
        assert (await agent(OpenAI("m", base_url=server.url, window=10**6)).run("Go")).text == "Done."
    assert seen == names


async def test_one_huge_image_in_a_goal_is_left_out():
    with ModelServer(then=lambda sent: failure(413, "Big") if len(str(sent)) > 9000 else "Done.") as server:
        goal = ["Go", picture("a"), picture("x" * 9000), picture("b")]
        assert (await agent(OpenAI("m", base_url=server.url)).run(goal)).text == "Done."
    assert pictures_in(server.requests[-1]) == ["a", "b"]


async def test_a_typed_answer_is_not_given_without_its_image_but_the_session_goes_on():
    with ModelServer(
        then=lambda sent: TOO_WIDE if pictures_in(sent) else call("return_result", result=1)
    ) as server:
        reader = agent(OpenAI("m", base_url=server.url), output=int)
        with pytest.raises(ProviderError, match="8000 pixels"):
            await reader.run(["Read this.", picture("bad")], session="s")
        assert (await reader.run("Say one.", session="s")).output == 1


@pytest.mark.parametrize(
    "provider, signed, refusal",
    [
        (
            Anthropic,
            {
                "content": [
                    {"type": "thinking", "thinking": "Hm.", "signature": "STALE"},
                    {"type": "text", "text": "A"},
                ],
                "stop_reason": "end_turn",
            },
            failure(400, "messages.1.content.0: Invalid `signature` in `thinking` block"),
        ),
        (
            OpenAIResponses,
            {
                "output": [
                    {"type": "reasoning", "id": "rs_1", "encrypted_content": "STALE"},
                    {"type": "message", "content": [{"text": "A"}]},
                ]
            },
            failure(400, "It could not be verified.", code="invalid_encrypted_content"),
        ),
    ],
)
async def test_a_stale_signature_is_left_out(provider, signed, refusal):
    replies = [Raw(json.dumps(signed)), call("look", name="a"), "Done."]
    with ModelServer(then=lambda sent: refusal if "STALE" in str(sent) else replies.pop(0)) as server:
        thinker = agent(provider("m", base_url=server.root if provider is Anthropic else server.url))
        await thinker.run("Go", session="s")
        assert "signed reasoning" in await notices_of(thinker.stream("More", session="s"))
    assert (replies, len(server.requests)) == ([], 4)


@pytest.mark.parametrize(
    "refusal",
    [
        failure(400, "Unexpected role 'user' after role 'tool'"),
        failure(500, "Conversation roles must alternate user/assistant/user/assistant/..."),
        failure(400, "m does not support successive user or assistant messages"),
    ],
)
async def test_an_order_of_roles_is_learnt_once(refusal):
    def answer(request):
        pairs = set(pairwise(["", *(message["role"] for message in request["messages"])]))
        is_refused = pairs & {("tool", "user"), ("user", "user"), ("", "assistant")}
        return refusal if is_refused else call("return_result", result=7)

    history = [{"role": role, "content": "Hello."} for role in ("assistant", "user")]
    with ModelServer(then=answer) as server:
        picker = agent(OpenAI("m", base_url=server.url), output=int)
        await picker.run("Pick.", session="s", history=history)
        assert [(await picker.run("Again.", session="s")).output for _ in range(2)] == [7, 7]
    assert len(server.requests) == 4


@pytest.mark.parametrize(
    "words",
    [
        "Tool call id was a.b but must be a-z, A-Z, 0-9, with a length of 9.",
        "Invalid 'messages[1].tool_calls[0].id': string too long. Expected a string with maximum length 40",
        "messages.1.content.0.tool_use.id: String should match pattern '^[a-zA-Z0-9_-]+$'",
    ],
)
async def test_ids_that_are_refused_are_replaced(words):
    with ModelServer(call("look", name="a"), failure(400, words), "Done.") as server:
        await agent(OpenAI("m", base_url=server.url)).run("Go")
    _, reply, result, *_ = server.requests[-1]["messages"]
    assert re.fullmatch(r"\w{9}", result["tool_call_id"])
    assert reply["tool_calls"][0]["id"] == result["tool_call_id"]


async def test_a_refusal_on_chat_moves_to_responses_for_good_with_the_settings_translated():
    settings = {"reasoning_effort": "high", "max_tokens": 99, "verbosity": "low", "seed": 1}
    with ModelServer(NEEDS_RESPONSES, call("look", name="a"), "Done.", "Again.") as server:
        mover = agent(OpenAI("my-deployment", base_url=server.url), settings=settings)
        assert [(await mover.run("Go")).text for _ in range(2)] == ["Done.", "Again."]
    assert ["input" in request for request in server.requests] == [False, True, True, True]
    translated = {"reasoning": {"effort": "high"}, "max_output_tokens": 99, "text": {"verbosity": "low"}}
    assert server.requests[-1].items() >= translated.items()
    assert not server.requests[-1].keys() & settings.keys()


@pytest.mark.parametrize("vendor", [None, "openai", "openai-chat"])
async def test_without_responses_tools_go_on_chat_with_thinking_off(vendor):
    def answer(request):
        if "input" in request:
            return NO_ROUTE
        return "Done." if request.get("reasoning_effort") == "none" else NEEDS_RESPONSES

    with ModelServer(then=answer) as server:
        model = OpenAI("gpt-6.1-terra", base_url=server.url, vendor=vendor)
        assert "only with its thinking off" in await notices_of(agent(model).stream("Go"))
    assert len(server.requests) == (2 if vendor == "openai-chat" else 3)


async def test_a_gateway_that_serves_a_new_model_on_chat_keeps_working(monkeypatch):
    with ModelServer(then=lambda request: NO_ROUTE if "input" in request else "Done.") as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        assert (await agent("openai:gpt-6.1-terra").run("Go")).text == "Done."
        assert (await agent(OpenAI("gpt-6.1-terra", base_url=server.url)).run("Go")).text == "Done."
    assert ["input" in request for request in server.requests] == [True, False, False]


@pytest.mark.parametrize(
    "vendor, settings, words, field, sent",
    [
        (None, {}, "Unknown field: stream_options", "stream_options", None),
        ("openrouter", {}, "cache_control is not permitted", "cache_control", None),
        (None, {"temperature": 0}, "Unsupported parameter: 'temperature'", "temperature", None),
        (None, {"max_tokens": 5}, "Use 'max_completion_tokens' instead.", "max_completion_tokens", 5),
        (None, {"thinking": "off"}, "'reasoning_effort' does not support 'none'", "reasoning_effort", "low"),
    ],
)
async def test_a_refused_field_is_changed(vendor, settings, words, field, sent):
    with ModelServer(failure(400, words), "Done.") as server:
        await agent(OpenAI("m", base_url=server.url, vendor=vendor), settings=settings).run("Go")
    assert server.requests[0].get(field) != server.requests[1].get(field) == sent


async def test_claudes_output_limit_is_learnt():
    with ModelServer(failure(400, "max_tokens: 128000 > 64000, the maximum allowed"), "Done.") as server:
        await agent(Anthropic("claude-haiku-9", base_url=server.root)).run("Go")
    assert [request["max_tokens"] for request in server.requests] == [128_000, 64_000]


async def test_refusals_that_nothing_cures_come_to_an_end_and_teach_nothing(model_at):
    words = (
        "roles must alternate, length of 9, tool_choice, stream_options, cache_control, "
        "unsupported temperature, reasoning effort, content is empty, content is null, image"
    )
    goal = ["Go", *map(picture, range(30))]
    with ModelServer(then=failure(400, words)) as server:
        model = model_at(server, window=10**6)
        stubborn = agent(model, settings={"temperature": 0, "thinking": "off"})
        for _ in range(2):
            with pytest.raises(ProviderError, match="roles must alternate"):
                await stubborn.run(goal, require_tool=True)
    tries = len(server.bodies) // 2
    assert 1 < tries < 40
    assert server.bodies[:tries] == server.bodies[tries:]


@pytest.mark.parametrize("capabilities", [["completion"], ["completion", "vision"], None])
async def test_an_ollama_model_without_vision_is_told_of_each_image_and_so_is_the_user(capabilities):
    with ModelServer(call("look", name="b"), call("absent"), "Done.") as server:
        server.shown = {"capabilities": capabilities}
        notices = await notices_of(agent(Ollama("m", base_url=server.root)).stream(["Look.", picture("a")]))
    is_blind = capabilities == ["completion"]
    assert pictures_in(server.requests[-1]) == ([] if is_blind else ["a", "b"])
    assert notices.count("It refused an image") == server.bodies[-1].count(b"is left out") == 2 * is_blind


async def test_a_typed_run_about_an_image_fails_on_a_model_without_vision():
    with ModelServer(call("return_result", result=1)) as server:
        server.shown = {"capabilities": ["completion"]}
        for model in ("local:tiny", Ollama("m", base_url=server.root)):
            reader = agent(model, output=int)
            with pytest.raises(ProviderError, match="cannot see images"):
                await reader.run(["Read this.", picture("a")], session="s")
        assert (await reader.run("Say one.", session="s")).output == 1
