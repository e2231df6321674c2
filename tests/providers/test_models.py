"""What a model's name and its vendor decide: its family, its window, its price and its key."""

import json

import pytest
from genai_prices.data import providers

from stoic import Agent, UsageError
from stoic.providers import Anthropic, Ollama, OpenAI, Price, register_vendor
from stoic.providers.families import family_of
from stoic.providers.presets import resolve
from stoic.providers.vendors import VENDORS
from stoic.testing import call
from tests.support.model_server import ModelServer, Raw

# Each line's names are of one family, and no two lines are.
FAMILIES = """
claude-3-haiku@20240307 anthropic.claude-v2:1 anthropic.claude-v1
claude-opus-4-1 claude-4-sonnet us.anthropic.claude-sonnet-4-20250514-v1:0 claude-opus-4@20250514
claude-haiku-4-5 claude-haiku-4-5@20251001 anthropic/claude-haiku-4.5 claude-4.5-haiku
claude-opus-4-6 anthropic.claude-opus-4-6-v1 claude-sonnet-4-6@default claude-4-6-sonnet
claude-opus-4-8 claude-opus-4-7-20260416
claude-opus-5 global.anthropic.claude-sonnet-5-v1:0 claude-haiku-5-5
claude-sonnet-5-5 anthropic/claude-sonnet-5.5 inference-profile/us.anthropic.claude-sonnet-5-5
claude-opus-5-5 claude-fable-5-2 claude-sonnet-6 claude-haiku-5-10 claude-opus-4-10 claude-novel-1
gpt-4o-mini gpt-4.1 gpt-41-mini ft:gpt-4o-2024-08-06:org::id
gpt-35-turbo gpt-4o-2024-05-13 chat-latest llama-3.3-70b
o3 o4-mini-2025-04-16 openai/o1
gpt-5 gpt-5-mini gpt-5-2025-08-07
gpt-5.1 gpt-5.4-mini-2026-03-17 openai.gpt-5.4
gpt-5.6 gpt-5.6-sol gpt-6-luna global.openai.gpt-6.1-terra
gpt-6-astra gpt-6.1-sol gpt-daybreak-blue-latest
gpt-6.2-sol gpt-6.3-astra gpt-6.10-sol gpt-7 gpt-10-mini o5
gemini-2.5-flash gemini-2.5-flash-lite
gemini-3-flash-preview google/gemini-3.5-flash
gemini-3.1-pro-preview gemini-3.8-flash gemini-3.10-flash gemini-4-argon gemini-flash-latest gemini-10
amazon.nova-pro-v1:0 us.amazon.nova-lite-v1:0
amazon.nova-2-lite-v1:0 amazon.nova-3-pro-v1:0
openai/gpt-oss-120b grok-4.7 grok-5 kimi-k3 MiniMax-M4 deepseek-r1-distill-llama-70b
my-model qwen3:8b Qwen3.5-27B-Claude-4.6-Opus-Distilled gpt-neox-20b
"""


def add(x: int) -> int:
    """Add one."""
    return x + 1


async def run(model, goal="Go", **options):
    return await Agent(model, tools=[add], store=":memory:", **options).run(goal)


def test_names_fall_into_their_families_and_newer_ones_into_the_newest():
    lines = [line.split() for line in FAMILIES.strip().splitlines()]
    for first, *others in lines:
        assert [name for name in others if family_of(name) != family_of(first)] == []
    assert len({family_of(first) for first, *_ in lines}) == len(lines)


def test_every_listed_claude_is_known_for_one_in_every_cloud():
    names = [model.id for provider in providers for model in provider.models if "claude" in model.id]
    assert len(names) > 100
    assert [name for name in names if not family_of(name).is_claude] == []


@pytest.mark.parametrize(
    "name, wire",
    [
        ("openai:gpt-4o-mini", "openai-chat"),
        ("openai:gpt-5.5", "openai-chat"),
        ("openai:gpt-5.5-pro", "openai-responses"),
        ("openai:gpt-5.6", "openai-responses"),
        ("openai:gpt-9", "openai-responses"),
        ("openai-chat:gpt-9", "openai-chat"),
        ("openrouter:openai/gpt-9", "openai-chat"),
        ("vertex:claude-sonnet-5-5", "anthropic"),
    ],
)
def test_the_name_chooses_the_wire(name, wire):
    assert resolve(name).wire == wire


@pytest.mark.parametrize(
    "name, window",
    [
        ("openai:gpt-5.2", 272_000),
        ("openai:gpt-6.1-terra", 922_000),
        ("openai:gpt-9", 922_000),
        ("anthropic:claude-haiku-4-5", 200_000),
        ("anthropic:claude-sonnet-9", 1_000_000),
        ("google:gemini-9", 1_048_576),
        ("qwen:qwen3.5-plus-2026-02-15", 991_808),
        ("qwen:qwen9-max", 1_000_000),
        ("openrouter:someone/new", 1_000_000),
    ],
)
async def test_a_hosted_model_has_its_input_limit_or_a_large_window(name, window):
    assert await resolve(name).window() == window


async def test_an_unknown_model_on_an_unknown_server_is_not_assumed_to_be_large(monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", "http://localhost:8000/v1")
    assert await resolve("openai:mine").window() is None
    assert await OpenAI("mine", base_url="http://localhost:8000/v1").window() is None


@pytest.mark.parametrize("vendor", [name for name, each in VENDORS.items() if each.default_model])
async def test_a_vendors_name_gives_a_model_that_the_tables_list(vendor):
    model = resolve(vendor)
    assert await model.window() > 100_000
    assert model.is_window_known


@pytest.mark.parametrize("words, price", [(1, Price(1.2, 6)), (41_000, Price(2.4, 12))])
async def test_qwen_takes_a_long_goal_and_is_priced_by_its_length(words, price):
    with ModelServer("Done.") as server:
        usage = (await run(resolve("qwen:qwen3-max", base_url=server.url), "abc " * words)).usage
    assert usage.usd == pytest.approx(price.of(usage))


@pytest.mark.parametrize("for_an_hour, usd", [(0, 0.25), (100_000, 0.40), (50_000, 0.325)])
async def test_a_cache_write_for_an_hour_costs_more(for_an_hour, usd):
    usage = {
        "cache_creation_input_tokens": 100_000,
        "cache_creation": {"ephemeral_1h_input_tokens": for_an_hour},
    }
    reply = {"content": [{"type": "text", "text": "Done."}], "stop_reason": "end_turn", "usage": usage}
    with ModelServer(Raw(json.dumps(reply))) as server:
        result = await run(Anthropic("claude-sonnet-5-5", base_url=server.root, vendor="anthropic"))
    assert result.usage.usd == pytest.approx(usd)


@pytest.mark.parametrize(
    "vendor, variable, route",
    [("anthropic", "ANTHROPIC_AUTH_TOKEN", ""), ("gemini", "GOOGLE_API_KEY", "/v1")],
)
async def test_the_sdks_other_variables_are_read(vendor, variable, route, monkeypatch):
    with ModelServer("Done.") as server:
        monkeypatch.setenv(f"{vendor.upper()}_BASE_URL", server.root + route)
        monkeypatch.setenv(variable, "a-key-for-tests")
        await run(vendor)
    assert server.headers[0]["authorization"] == "Bearer a-key-for-tests"
    assert "x-api-key" not in server.headers[0]


async def test_tools_in_the_settings_follow_the_agents_own(model_at):
    with ModelServer("Done.") as server:
        await run(model_at(server), settings={"tools": [{"type": "web_search", "name": "web_search"}]})
    assert [each.get("function", each)["name"] for each in server.requests[0]["tools"]] == [
        "add",
        "web_search",
    ]


@pytest.mark.parametrize("wire, route", [("openai-chat", "/v1"), ("anthropic", "")])
async def test_a_registered_vendor_works_as_a_preset(wire, route, monkeypatch):
    monkeypatch.setitem(VENDORS, "acme", None)  # So that it is removed afterwards.
    monkeypatch.setenv("ACME_KEY", "a-key-for-tests")
    with ModelServer(call("add", x=1), "Done.") as server:
        register_vendor(
            "acme", base_url=server.root + route, api_key_env="ACME_KEY", wire=wire, default_model="m"
        )
        assert (await run("acme")).text == "Done."
    assert server.requests[0]["model"] == "m"
    assert {"a-key-for-tests", "Bearer a-key-for-tests"} & set(server.headers[0].values())
    assert await resolve("acme:new").window() == 1_000_000


@pytest.mark.parametrize(
    "name, wire, message",
    [
        ("openai", "openai-chat", "its own vendor"),
        ("A:b", "openai-chat", "lower-case"),
        ("a", "chat", "wire"),
    ],
)
def test_a_wrong_registration_is_refused(name, wire, message):
    with pytest.raises(UsageError, match=message):
        register_vendor(name, base_url="http://localhost", wire=wire)


async def test_ollamas_window_is_known_only_if_it_was_given_or_the_server_has_the_model():
    with ModelServer() as server:
        model, given = (Ollama("m", base_url=server.root, window=window) for window in (None, 4000))
        assert (await model.window(), model.is_window_known) == (32_000, False)
        assert (await given.window(), given.is_window_known) == (4000, True)
        server.shown = {"model_info": {"llama.context_length": 8192}}
        assert (await model.window(), model.is_window_known) == (8192, True)


async def test_a_model_gives_the_price_that_was_set_or_is_listed():
    assert (await resolve("qwen:qwen3-max").price())[:2] == (1.2, 6)
    assert await OpenAI("gpt-4o", price=Price(1, 2)).price() == Price(1, 2)
    assert await OpenAI("mine", base_url="http://localhost:8000/v1").price() is None
