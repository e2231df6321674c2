"""A try that was paid for counts, although it gave no reply."""

import pytest

from stoic import Agent, Limits, ProviderError, TextDelta, Usage
from stoic.providers import Anthropic, OpenAI, Price
from stoic.testing import call
from tests.support import wires
from tests.support.agents import add
from tests.support.model_server import ModelServer, failure, sse

PRICE = Price(1e6, 1e6)
"""A token costs a dollar."""


def agent_at(server, provider=OpenAI, **options):
    url = server.url if provider is OpenAI else server.root
    return Agent(provider("m", base_url=url, price=PRICE, **options), tools=[add], store=":memory:")


def whole(wire, tokens):
    return sse(*wire(True, "Done.", [], tokens))


async def test_a_try_that_is_cut_counts_what_its_provider_had_reported():
    cut = sse(*wires.anthropic(True, "One two", [], 1000)[:3], then="cut")
    with ModelServer(cut, whole(wires.anthropic, 1000)) as server:
        result = await agent_at(server, Anthropic).run("Go.")
    assert (result.text, result.turns, result.usage) == ("Done.", 1, Usage(2000, 14, usd=2014))


async def test_a_try_that_is_cut_before_its_counts_is_estimated():
    cut = sse(*wires.chat(True, "word " * 80, [], 0)[:80], then="cut")
    with ModelServer(cut) as server, pytest.raises(ProviderError):
        await (agent := agent_at(server, retries=0)).run("Go on. " * 400, session="s")
    usage = (await agent.store.info("s")).usage
    assert (700 < usage.input_tokens < 800, usage.output_tokens) == (True, 99)
    assert usage.usd == usage.total_tokens


async def test_a_request_that_is_refused_costs_nothing():
    with ModelServer(failure(500, "Down."), whole(wires.chat, 10)) as server:
        assert (await agent_at(server).run("Go.")).usage == Usage(10, 7, usd=17)


async def test_a_reply_that_is_interrupted_counts():
    with ModelServer(sse(*wires.anthropic(True, "One two", [], 1000)[:3], then="stall")) as server:
        agent = agent_at(server, Anthropic)
        async for event in agent.stream("Go.", session="s"):
            if isinstance(event, TextDelta):
                await agent.interrupt("s")
    assert (event.status, event.usage) == ("user_abort", Usage(1000, 7, usd=1007))


async def test_thinking_that_shows_only_in_the_total_meets_a_token_limit():
    events = wires.chat(True, "", [("a", call("add", x=1, y=2))], 10)
    events[-2]["usage"]["total_tokens"] = 5017
    with ModelServer(sse(*events)) as server:
        result = await agent_at(server).run("Go.", limits=Limits(tokens=1000))
    assert (result.status, result.usage.total_tokens, result.usage.usd) == ("token_budget", 5017, 5017)
