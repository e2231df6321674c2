"""Bedrock, Vertex and Azure get their credentials from each cloud's own library, and keep them fresh."""

import asyncio
import sys

import pytest

from stoic import Agent, ProviderError, StoicError
from stoic.testing import call
from tests.support.vendors import server
from tests.support.vendors.bedrock import PROFILE
from tests.support.vendors.credentials import REGION, key_of, secret_of

stand_ins, vendors = server.stand_ins, server.vendors

CLOUDS = ["bedrock", "vertex", "vertex:claude-sonnet-5-5", "azure:gpt-6.1-terra"]
LIBRARIES = {"bedrock": "botocore", "vertex": "google.auth", "azure": "azure.identity"}


@pytest.fixture(autouse=True)
def no_azure_key(vendors, monkeypatch):
    monkeypatch.delenv("AZURE_OPENAI_API_KEY")


async def answer(vendors, name):
    vendors.script("Hello.")
    async with Agent(name, store=":memory:") as agent:
        return (await agent.run("Hi.")).text


def uninstall(monkeypatch, library):
    for module in {library, *(each for each in sys.modules if each.startswith(f"{library}."))}:
        monkeypatch.setitem(sys.modules, module, None)


@pytest.mark.parametrize("name", CLOUDS)
async def test_credentials_that_end_in_mid_run_are_refreshed_off_the_event_loop(vendors, name):
    loop, stalls = asyncio.get_running_loop(), []

    async def wait_for_the_agents_loop():
        turn = asyncio.wrap_future(asyncio.run_coroutine_threadsafe(asyncio.sleep(0), loop))
        stalls.extend((await asyncio.wait([turn], timeout=10))[1])

    def work():
        """Work until the credentials have ended."""
        vendors.issuer.expire()
        return "Worked."

    vendors.issuer.lifetime, vendors.issuer.before_issuing = 30, wait_for_the_agents_loop
    vendors.script(call("work"), "Done.")
    async with Agent(name, tools=[work], store=":memory:") as agent:
        assert (await agent.run("Work.")).text == "Done."
    before, after = (request.credential for request in vendors.requests)
    assert before != after and not stalls


@pytest.mark.parametrize("name", CLOUDS)
async def test_credentials_that_are_revoked_before_their_time_are_replaced(vendors, name):
    vendors.script("Hello.", "Hello again.")
    async with Agent(name, store=":memory:") as agent:
        await agent.run("Hi.")
        vendors.issuer.expire()
        assert (await agent.run("Hi.")).text == "Hello again."
    assert "token" in vendors.refusals.pop()


@pytest.mark.parametrize("name", CLOUDS)
async def test_runs_share_credentials_that_last(vendors, name):
    vendors.script(*["Hello."] * 6)
    async with Agent(name, store=":memory:") as agent:
        await asyncio.gather(*(agent.run("Hi.") for _ in range(5)))
        await agent.run("Hi.")
    assert [request.credential for request in vendors.requests] == vendors.issuer.issued * 6


@pytest.mark.parametrize("name", CLOUDS)
async def test_refused_credentials_are_an_auth_error_that_does_not_show_them(vendors, name):
    vendors.issuer.valid = NothingIsValid()
    with pytest.raises(ProviderError) as raised:
        await answer(vendors, name)
    assert raised.value.kind == "auth"
    assert vendors.issuer.issued[0] not in str(raised.value)
    vendors.refusals.clear()


class NothingIsValid(set):
    def add(self, token):
        pass


async def test_bedrock_signs_an_arn_with_the_keys_and_region_of_a_profile(vendors, monkeypatch, tmp_path):
    id = key_of("aws")
    (tmp_path / ".aws").mkdir()
    (tmp_path / ".aws/config").write_text(
        f"[profile work]\nregion={REGION}\naws_access_key_id={id}\naws_secret_access_key={secret_of(id)}\n"
    )
    monkeypatch.setenv("AWS_PROFILE", "work")
    monkeypatch.delenv("AWS_REGION")
    assert await answer(vendors, f"bedrock:{PROFILE}") == await answer(vendors, "bedrock") == "Hello."
    assert {request.credential for request in vendors.requests} == {id}


async def test_bedrock_takes_the_default_region(vendors, monkeypatch):
    monkeypatch.delenv("AWS_REGION")
    monkeypatch.setenv("AWS_DEFAULT_REGION", REGION)
    assert await answer(vendors, "bedrock") == "Hello."


async def test_vertex_takes_the_project_from_the_credentials(vendors, monkeypatch):
    monkeypatch.delenv("GOOGLE_CLOUD_PROJECT")
    assert await answer(vendors, "vertex") == "Hello."


@pytest.mark.parametrize(
    ("name", "variable"),
    [("bedrock", "AWS_BEARER_TOKEN_BEDROCK"), ("azure:gpt-6.1-terra", "AZURE_OPENAI_API_KEY")],
)
async def test_a_plain_key_needs_no_extra(vendors, monkeypatch, name, variable):
    cloud = name.partition(":")[0]
    uninstall(monkeypatch, LIBRARIES[cloud])
    monkeypatch.setenv(variable, key_of(cloud))
    assert await answer(vendors, name) == "Hello."


@pytest.mark.parametrize("name", CLOUDS)
async def test_a_missing_extra_names_itself(vendors, monkeypatch, name):
    cloud = name.partition(":")[0]
    uninstall(monkeypatch, LIBRARIES[cloud])
    with pytest.raises(StoicError, match=rf"pip install .*\[{cloud}\]"):
        await answer(vendors, name)


@pytest.mark.parametrize(
    ("name", "source"),
    [("bedrock", "AWS_CONTAINER_CREDENTIALS_FULL_URI"), ("vertex", "GOOGLE_APPLICATION_CREDENTIALS")],
)
async def test_having_no_credentials_is_an_auth_error_before_any_request(vendors, monkeypatch, name, source):
    monkeypatch.delenv(source)
    with pytest.raises(ProviderError, match="redentials") as raised:
        await answer(vendors, name)
    assert (raised.value.kind, vendors.requests) == ("auth", [])
