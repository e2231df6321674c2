import pytest
from aiohttp import web

from stoic.config.connections import build_endpoints
from stoic.config.values import placeholder
from stoic.kernel.errors import UsageError
from stoic.server import create_app
from stoic.testing import call
from stoic.tools import Endpoint, fetch
from stoic.tools.web.broker import Broker
from tests.support.agents import results, scripted


async def test_an_agent_reads_pages_as_markdown_and_is_told_of_failures(site):
    html = "<nav>Menu</nav><h1>News</h1><a href=more>More</a> x&#55;z"
    site.pages |= {
        "/page": web.Response(text=html, content_type="text/html"),
        "/json": web.json_response({"a": "<b>"}),
        "/gone": web.Response(status=404, text="No such page."),
        "/image": web.Response(body=b"\x89PNG\0", content_type="image/png"),
    }
    tool = fetch([Endpoint(site.url, headers={"Key": "x7z"})])
    urls = [*(site.url + path for path in site.pages), "http://a.test/"]
    result = await scripted([call("fetch", url=url) for url in urls], "Done.", tools=[tool]).run("Read.")
    assert results(result) == [
        f"# News\n\n[More]({site.url}/more) [redacted]",
        '{"a": "<b>"}',
        f"{site.url}/gone answered 404. No such page.",
        f"{site.url}/image is image/png, and fetch reads only text.",
        f"http://a.test/ is not on the allowlist. Allowed endpoints: {site.url}",
    ]
    assert (tool.name, tool.idempotent, tool.needs) == ("fetch", True, (("net", "read"),))
    assert {method for method, *_ in site.seen} == {"GET"}


async def test_with_a_policy_the_model_must_name_an_intent(site):
    tool = fetch([site.url], {"outbound_http": {"read": {"endpoints": [site.url]}}})
    calls = [call("fetch", url=site.url), call("fetch", url=site.url, intent="read")]
    refused, read = results(await scripted(calls, "Done.", tools=[tool]).run("Read."))
    assert "'intent' is a required property" in refused and read == "ok"


def test_a_tool_that_could_fetch_nothing_is_refused():
    with pytest.raises(UsageError, match="at least one endpoint"):
        fetch([])
    with pytest.raises(UsageError, match="no intent"):
        fetch(["https://a.test"], {"outbound_http": {}})


async def test_configured_credentials_are_read_when_built_and_not_when_checked(site, monkeypatch):
    given = ["https://a.test/*", {"url": site.url, "token_env": "WEB_KEY", "headers_env": {"Key": "WEB_KEY"}}]
    monkeypatch.delenv("WEB_KEY", raising=False)
    build_endpoints(given, placeholder)
    with pytest.raises(UsageError, match="endpoint 2: The environment variable WEB_KEY is not set"):
        build_endpoints(given)
    monkeypatch.setenv("WEB_KEY", "x7z")
    await Broker(build_endpoints(given)).fetch(site.url)
    assert (site.seen[0][2]["Authorization"], site.seen[0][2]["Key"]) == ("Bearer x7z", "x7z")


@pytest.mark.parametrize(
    ("toml", "why"),
    [
        ('endpoints = "https://a.test"', "'endpoints': Expected `array`"),
        ("endpoints = [3]", r"'endpoints\[0\]': Expected `str \| table`"),
        ("endpoints = [{}]", "endpoint 1: The key 'url' is missing"),
        ('endpoints = [{url = "https://a.test", privat = true}]', "Did you mean 'private'"),
        ('endpoints = [{url = "https://a.test", token = "sk-1"}]', "Give token_env"),
        ('endpoints = [{url = "https://a.test", headers = {Key = "sk-1"}}]', "secret in a file"),
        ('endpoints = [{url = "https://a.test", token_env = "sk-1"}]', "name of an environment variable"),
        ("intent_policy.outbound_http.read = 3", "The intent 'read'"),
    ],
)
def test_a_mistake_in_the_configuration_is_explained(toml, why, tmp_path):
    (tmp_path / "stoic.toml").write_text(f'[[agents]]\nmodel = "local"\n{toml}')
    with pytest.raises(UsageError, match=why) as caught:
        create_app(tmp_path / "stoic.toml", token="t")
    assert "sk-1" not in str(caught.value)
