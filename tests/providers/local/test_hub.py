"""Downloads, from a stand-in for the hub on loopback."""

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer as Site

from stoic import Agent, ProviderError
from stoic.providers.local.server import source_of
from stoic.providers.local.weights import gguf_file

pytestmark = pytest.mark.model
FILES = {"acme/chat": ["chat-Q4_0.gguf", "chat-Q8_0.gguf", "mmproj-Q8_0.gguf"], "acme/weights": ["README.md"]}


@pytest.fixture
async def hub(server, tmp_path, monkeypatch):
    def files_of(request):
        repo = "{owner}/{name}".format(**request.match_info)
        if repo not in FILES:
            raise web.HTTPNotFound(headers={"X-Error-Code": "RepoNotFound"})
        return FILES[repo]

    async def listing(request):
        return web.json_response(
            [{"type": "file", "path": f, "size": 1, "oid": f} for f in files_of(request)]
        )

    async def file(request):
        if request.match_info["file"] not in files_of(request):
            raise web.HTTPNotFound(headers={"X-Error-Code": "EntryNotFound"})
        return web.FileResponse(server.file, headers={"X-Repo-Commit": "a" * 40})

    app = web.Application()
    app.router.add_get("/api/models/{owner}/{name}/tree/main", listing)
    app.router.add_get("/{owner}/{name}/resolve/{revision}/{file}", file)
    async with Site(app) as site:
        monkeypatch.setenv("HF_ENDPOINT", str(site.make_url("")))
        for variable in ("HF_HOME", "HF_HUB_CACHE", "STOIC_CACHE"):
            monkeypatch.setenv(variable, str(tmp_path / variable))
        yield site


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("acme/chta:Q8_0", "no repository acme/chta"),
        ("acme/chat/other.gguf", "no file other.gguf"),
        ("acme/chat:Q2_K", "from: chat-Q4_0.gguf, chat-Q8_0.gguf"),
        ("acme/weights", "no GGUF file"),
    ],
)
async def test_a_wrong_name_on_the_hub_is_explained(hub, name, message):
    with pytest.raises(ProviderError, match=message) as caught:
        await Agent(f"local:{name}").run("Hello")
    assert caught.value.kind == "not_found"


async def test_a_model_from_the_hub_runs_and_then_needs_no_network(hub):
    assert (await Agent("local:acme/chat:q8_0", settings={"max_tokens": 2}).run("Hello")).text
    await hub.close()
    assert gguf_file(source_of("acme/chat:q8_0")).name == "chat-Q8_0.gguf"
