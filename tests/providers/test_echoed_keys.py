"""A key that a server echoes reaches neither the error nor the log, wherever it was given."""

import html
import json
import re
from base64 import b64encode, urlsafe_b64encode
from itertools import count
from urllib.parse import quote

import pytest

from stoic import Agent, ProviderError
from stoic.providers import OpenAI
from stoic.testing import call
from stoic.tools import MCP
from tests.support.agents import results, scripted
from tests.support.model_server import ModelServer, Raw, failure

NUMBERS = count()
PLACES = {
    "header": lambda key: {"headers": {"X-Gateway": key}},
    "bearer": lambda key: {"headers": {"Helicone-Auth": f"Bearer {key}"}},
    "basic": lambda key: {"headers": {"Authorization": f"Basic {b64encode(f'ann:{key}'.encode()).decode()}"}},
    "cookie": lambda key: {"headers": {"Cookie": f"theme=dark; id={key}"}},
    "query": lambda key: {"query": f"?api-version=1&key={quote(key, safe='')}"},
    "setting": lambda key: {"settings": {"mcp_servers": [{"authorization_token": key}]}},
    "header in a setting": lambda key: {"settings": {"tool": {"headers": {"X-Gateway": key}}}},
}
ENCODINGS = [
    str,
    repr,
    quote,
    html.escape,
    lambda key: quote(key, safe="").lower(),
    lambda key: json.dumps(key).replace("/", "\\/"),
    lambda key: json.dumps(key).replace("<", "\\u003c"),
    *(lambda key, pad=pad: b64encode(f"{pad}{key}!".encode()).decode() for pad in ("", "a", "ab")),
    lambda key: urlsafe_b64encode(key.encode()).decode(),
]


async def told(line, query="", settings=None, **options):
    with ModelServer(line) as server:
        model = OpenAI("m", base_url=server.url + query, retries=0, **options)
        agent = Agent(model, settings=settings, store=":memory:")
        with pytest.raises(ProviderError) as raised:
            await agent.run("Go", session="s")
    return f"{raised.value} {await agent.store.read('s')}"


@pytest.mark.parametrize("place", PLACES)
async def test_an_echoed_key_is_redacted_in_each_usual_encoding(place):
    key = f'sword/fish+<"{next(NUMBERS)}???tail'
    echo = " ".join(f"({encode(key)})" for encode in ENCODINGS)
    text = await told(failure(401, echo), **PLACES[place](key))
    shown = re.findall(r"\((.*?)\)", text)[: len(ENCODINGS)]
    assert ["[redacted]" in each for each in shown] == [True] * len(ENCODINGS), text
    assert "sword" not in text


@pytest.mark.parametrize("encode", [json.dumps, repr, lambda value: json.dumps(json.dumps(value))])
async def test_a_key_in_a_body_that_a_tool_returns_within_a_dict_is_redacted(encode):
    def look_up():
        return {"status": 401, "body": encode({"key": key})}

    key = f'sword"fi\\sh-{next(NUMBERS)}'
    agent = scripted(call("look_up"), "Done.", tools=[look_up], settings={"api_key": key})
    [seen] = results(await agent.run("Go"))
    assert "[redacted]" in seen and "sword" not in seen


async def test_a_long_key_is_redacted_before_a_page_is_cut():
    key = "swordfish" * 40
    page = Raw(f"<p>Who is {key}?</p>", 200, {"content-type": "text/html"})
    assert "swordfish" not in await told(page, headers={"X-Gateway": key})


async def test_plain_headers_and_settings_are_not_taken_for_keys():
    OpenAI("m", headers={"X-Title": "Customer service", "X-Team": "engineering"})
    MCP("http://localhost/mcp?topic=accounting", headers={"Accept": "application/json"})
    text = "Customer service, engineering, accounting, application/json, help-desk-cache"
    assert (await scripted(text, settings={"prompt_cache_key": "help-desk-cache"}).run("Go")).text == text
