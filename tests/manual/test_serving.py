"""Runs the Python of the pages on serving, with the `page` fixture."""

import asyncio
import os
from pathlib import Path
from types import SimpleNamespace

import a2a.client
import httpx
import openai
from fastapi import FastAPI
from opentelemetry import trace
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

from stoic import Agent
from stoic.sandbox import Sandbox
from stoic.testing import ScriptedModel, call
from tests.support.agents import results, scripted
from tests.support.serving import TOKEN, serving


async def test_your_app(page):
    names = await page(model=ScriptedModel("Which one?", "It is on its way."), Customer=str)
    assert (names.result.text, names.rest[-1].result.text) == ("It is on its way.", "Which one?")
    async with names.lifespan(None):
        pass


async def test_server(page):
    Path("stoic.toml").write_text('[[agents]]\nname = "helper"\nmodel = "openai:gpt-6.1-terra"')
    app = (await page(app=FastAPI())).app
    mounted, transport = app.routes[-1].app, httpx.ASGITransport(app)
    async with mounted.router.lifespan_context(mounted), httpx.AsyncClient(transport=transport) as http:
        response = await http.post(
            "http://localhost/agents/v1/agents/helper/runs",
            json={"goal": "Go.", "wait": True},
            headers={"authorization": f"Bearer {TOKEN}"},
        )
    assert response.json()["text"] == "From the vendor."


async def test_tenants(page):
    names = await page(model=ScriptedModel(call("plan"), then="Fine."))
    assert results(names.result) == ["u-17 of acme is on pro."]
    assert [each.id for each in [*names.latest, *names.own]] == ["support"] * 2
    assert [(each.tenant, each.calls) for each in names.bill] == [("acme", 2), ("globex", 1)]


async def test_sign_in(page):
    async def user_of(cookie):
        return SimpleNamespace(id="ann", company="acme", plan="pro") if cookie == "good" else None

    app = (await page(agent=Agent(ScriptedModel()), user_of=user_of)).app
    async with (
        app.router.lifespan_context(app),
        httpx.AsyncClient(transport=httpx.ASGITransport(app)) as http,
    ):
        good, bad = [
            await http.get("http://localhost/v1/me", headers={"cookie": f"session={each}"})
            for each in ("good", "bad")
        ]
    assert (good.json()["tenant"], bad.status_code) == ("acme", 401)


async def test_use_chat(page):
    user = SimpleNamespace(id="ann", company="acme")
    names = await page(model=ScriptedModel("Hello, Ann."), User=SimpleNamespace, current_user=lambda: user)
    message = {"id": "m1", "role": "user", "parts": [{"type": "text", "text": "Hi."}]}
    transport = httpx.ASGITransport(names.app)
    async with names.agent, httpx.AsyncClient(transport=transport, base_url="http://localhost") as http:
        await http.post("/chat", json={"id": "c", "messages": [message]})
        assert "Hello, Ann." in (await http.get("/chat/c")).text
        assert (await http.get("/chat/c/stream")).status_code == 204


async def test_protocols(page, monkeypatch):
    monkeypatch.setenv("STOIC_TOKEN", TOKEN)
    async with serving(scripted(then="Hi.", name="helper")) as server:
        # The first block blocks, and the server is on this thread.
        first = page(1, lambda code: code.replace("http://127.0.0.1:8420", server.url), openai=openai, os=os)
        assert (await asyncio.to_thread(asyncio.run, first)).reply.choices[0].message.content == "Hi."
        url = f"{server.url}/v1/a2a/helper"
        names = await page(url=url, a2a=a2a, httpx=httpx, model=ScriptedModel(), Sandbox=Sandbox)
        await names.client.close()


async def test_tracing(page, monkeypatch):
    provider, exporter = TracerProvider(), InMemorySpanExporter()
    provider.add_span_processor(SimpleSpanProcessor(exporter))
    # The real one can never be undone.
    monkeypatch.setattr(
        trace, "set_tracer_provider", lambda it: monkeypatch.setattr(trace, "_TRACER_PROVIDER", it)
    )
    await page(provider=provider, agent=scripted("45"))
    assert exporter.get_finished_spans()[-1].name == "invoke_agent agent"


async def test_postgresql(page):
    assert "Postgres" in type((await page(model=ScriptedModel())).agent.store).__name__
