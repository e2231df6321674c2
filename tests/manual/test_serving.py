"""Runs the examples of the pages on serving: their Python with the `page` fixture, and their commands."""

import asyncio
import os
import subprocess
import sys
from pathlib import Path

import httpx
import pytest
from opentelemetry import trace
from opentelemetry.sdk.trace import export
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

from stoic import open_store
from stoic.testing import call
from tests.manual.pages import blocks
from tests.support.agents import results, scripted
from tests.support.postgres import postgres, url  # noqa: F401
from tests.support.serving import TOKEN, serving


async def test_your_app(page, hosted, capsys):
    hosted.script += ["Which one?", "It is on its way.", "It left today."]
    agent = (await page(1)).agent
    assert capsys.readouterr().out == "Which one?\nIt is on its way.\n"
    names = await page(first=await agent.start("When did it leave?", session="ann"))
    assert names.rest[-1].result.text == names.result.text == "It left today."
    async with names.lifespan(None):
        pass


async def test_server(page, monkeypatch):
    monkeypatch.setenv("STOIC_TOKEN", TOKEN)
    Path("stoic.toml").write_text(blocks("server", "toml")[0])
    names = await page()
    mounted, transport = names.mounted, httpx.ASGITransport(names.app)
    async with mounted.router.lifespan_context(mounted), httpx.AsyncClient(transport=transport) as http:
        response = await http.post(
            "http://localhost/agents/v1/agents/helper/runs",
            json={"goal": "Go.", "wait": True},
            headers={"authorization": f"Bearer {TOKEN}"},
        )
        assert (await http.get("http://localhost/agents/")).status_code == 200
    assert response.json()["text"] == "From the vendor."


async def test_tenants(page, hosted):
    hosted.script += [call("plan")]
    names = await page()
    assert results(names.result) == ["u-17 of acme is on pro."]
    assert [each.id for each in [*names.latest, *names.own]] == ["support"] * 2
    assert {each.tenant: each.calls for each in names.bill} == {"acme": 2, "globex": 1}


async def test_sign_in(page):
    app = (await page()).app
    async with (
        app.router.lifespan_context(app),
        httpx.AsyncClient(transport=httpx.ASGITransport(app)) as http,
    ):
        good, bad = [
            await http.get("http://localhost/v1/me", headers={"cookie": f"session={each}"})
            for each in ("a-random-id", "another")
        ]
    assert (good.json()["tenant"], bad.status_code) == ("acme", 401)


async def test_use_chat(page, hosted):
    hosted.script += ["Hello, Ann."]
    names = await page()
    message = {"id": "m1", "role": "user", "parts": [{"type": "text", "text": "Hi."}]}
    transport = httpx.ASGITransport(names.app)
    async with names.agent, httpx.AsyncClient(transport=transport, base_url="http://localhost") as http:
        await http.post("/chat", json={"id": "c", "messages": [message]})
        assert "Hello, Ann." in (await http.get("/chat/c")).text
        assert (await http.get("/chat/c/stream")).status_code == 204


async def test_protocols(page, monkeypatch, capsys):
    monkeypatch.setenv("STOIC_TOKEN", TOKEN)
    async with serving(scripted(then="Hi.", name="helper")) as server:
        # The first block blocks, and the server is on this thread.
        first = page(1, lambda code: code.replace("http://127.0.0.1:8420", server.url))
        await asyncio.to_thread(asyncio.run, first)
        assert capsys.readouterr().out == "Hi.\n"
        names = await page(url=f"{server.url}/v1/a2a/helper")
        await names.client.close()


async def test_tracing(page, monkeypatch):
    exporter = InMemorySpanExporter()
    monkeypatch.setattr(export, "ConsoleSpanExporter", lambda: exporter)
    # The real one can never be undone.
    monkeypatch.setattr(
        trace, "set_tracer_provider", lambda it: monkeypatch.setattr(trace, "_TRACER_PROVIDER", it)
    )
    await page()
    spans = [each.name for each in exporter.get_finished_spans()]
    assert spans == ["chat gpt-6.1-terra", "invoke_agent helper"]


async def test_postgresql(page, url):  # noqa: F811
    shown = "postgresql://stoic@db.example.com/agents?sslmode=verify-full"
    assert shown in blocks("postgresql", "python")[0]
    async with (await page(edit=lambda code: code.replace(shown, url))).agent, open_store(url) as store:
        assert [(each.id, each.status) for each in await store.sessions()] == [("s1", "completed")]


@pytest.mark.parametrize("name", ["command-line", "configuration"])
def test_the_first_commands_run(name, hosted, tmp_path):
    for text in blocks(name, "toml")[:1]:
        (tmp_path / "stoic.toml").write_text(text)
    done = subprocess.run(
        ["sh", "-ec", f'stoic() {{ "$PYTHON" -m stoic "$@"; }}\n{blocks(name, "sh")[0]}'],
        cwd=tmp_path,
        env=os.environ | {"PYTHON": sys.executable},
        input="",
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    assert "From the vendor." in done.stdout
