"""Presets, keys, proxies and prices."""

import pytest

from stoic import Agent, Limits, ProviderError, UsageError
from stoic.providers import OpenAI, Price
from stoic.providers.presets import resolve
from stoic.providers.vendors import VENDORS
from stoic.testing import call
from tests.support.model_server import ModelServer, failure

KEY = "sk-a-key-for-tests-only"


async def run(model, **options):
    return await Agent(model, store=":memory:").run("Go", **options)


PLAIN = {name: each for name, each in VENDORS.items() if name not in ("google", "bedrock", "vertex", "azure")}


@pytest.mark.parametrize("vendor", PLAIN.values(), ids=PLAIN)
async def test_a_preset_uses_its_variables(vendor, monkeypatch):
    with ModelServer("Done.") as server:
        monkeypatch.setenv(
            vendor.url_variable, server.url if vendor.wire.startswith("openai") else server.root
        )
        monkeypatch.setenv(vendor.key_variables[0], f"{KEY}\n")
        assert (await run(f"{vendor.name}:some:model")).text == "Done."
    assert server.requests[0]["model"] == "some:model"
    assert {KEY, f"Bearer {KEY}"} & set(server.headers[0].values())


async def test_a_missing_key_names_its_variable(monkeypatch):
    monkeypatch.setattr("stoic.providers.http.ModelEndpoint", None)  # Nothing may be sent.
    with pytest.raises(ProviderError, match="Set DEEPSEEK_API_KEY") as raised:
        await run("deepseek:deepseek-chat")
    assert raised.value.kind == "auth"


async def test_the_environments_key_goes_to_no_other_address(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    with ModelServer("Done.") as server:
        await run(OpenAI("m", base_url=server.url))
    assert "authorization" not in server.headers[0]


async def test_a_key_that_the_server_echoes_stays_out_of_the_error_and_the_log():
    with ModelServer(failure(401, f"Wrong key {KEY}")) as server:
        agent = Agent(OpenAI("m", base_url=server.url, api_key=KEY), store=":memory:")
        with pytest.raises(ProviderError, match=r"Wrong key \[redacted\]"):
            await agent.run("Go", session="s")
    assert KEY.encode() not in b"".join(await agent.store.read("s"))


async def test_an_unreachable_server_is_named():
    with ModelServer() as server:
        pass
    with pytest.raises(ProviderError, match=f"{server.url}.*server is running") as raised:
        await run(OpenAI("m", base_url=server.url, retries=0))
    assert raised.value.kind == "connection"


async def test_the_environments_proxy_is_used(monkeypatch):
    with ModelServer("Done.") as proxy:
        monkeypatch.setenv("http_proxy", proxy.root)
        monkeypatch.setenv("no_proxy", "")
        await run(OpenAI("m", base_url="http://model.invalid/v1"))
    assert proxy.headers[0]["host"] == "model.invalid"


@pytest.mark.parametrize(
    "name, message",
    [("gpt-5", "names no vendor"), ("opnai:x", "Did you mean 'openai'"), ("openai:", "Name the model")],
)
def test_a_wrong_name_says_what_to_write(name, message):
    with pytest.raises(UsageError, match=message):
        resolve(name)


async def test_a_listed_model_has_a_cost_and_a_window():
    with ModelServer("Done.") as server:
        model = resolve("openai:gpt-4o-mini", base_url=server.url)
        usage = (await run(model)).usage
    assert usage.usd == pytest.approx(Price(0.15, 0.6).of(usage))
    assert await model.window() == 128_000


async def test_a_dollar_limit_needs_a_price():
    with ModelServer(then=call("missing")) as server:
        priced = OpenAI("mine", base_url=server.url, price=Price(0, 100_000))
        result = await run(priced, limits=Limits(usd=1))
        assert (result.status, result.turns) == ("cost_budget", 2)
        with pytest.raises(UsageError, match="no cost"):
            await run(OpenAI("mine", base_url=server.url), limits=Limits(usd=1))
