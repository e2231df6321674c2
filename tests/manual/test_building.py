"""Runs the Python of the pages on building an agent, with the `page` fixture."""

import json
import os
import re
import shlex
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from stoic import Agent, tool
from stoic.governance import Governance
from stoic.runtime.transfer import export_session
from stoic.testing import ScriptedModel, call
from stoic.tools import MCP
from tests.acp import helpers as acp
from tests.manual.pages import answer
from tests.support.agents import add, results, scripted
from tests.support.documents import BRIEF
from tests.support.needs import program
from tests.tools.mcp.helpers import HERE


async def test_running(page, capsys):
    await page()
    assert re.fullmatch(
        r"From the vendor. completed \S+\nFrom the vendor.completed\n", capsys.readouterr().out
    )


async def test_tools(page):
    async def charge(cents, idempotency_key):
        return f"Charged {cents}."

    Path("repo").mkdir()
    model = ScriptedModel(call("charge", cents=5), "Done.", call("refund", order=7), "Done.")
    names = await page(model=model, Bank=object, admin_functions=[add])
    agent = Agent(model, tools=[names.toolset])
    assert results(await agent.run("Go.", deps=SimpleNamespace(charge=charge))) == ["Charged 5."]
    assert results(await names.agent.run("Go.")) == ["Order 7 is refunded."]


async def test_workspace(page):
    Path("repo").mkdir()
    Path("repo/.env").write_text("total")
    names = await page(model=ScriptedModel(call("search_files", text="total"), "Done."))
    assert results(names.result) == ["No line matches."]


async def test_types(page):
    names = await page(model=ScriptedModel(answer({"city": "Oslo"}), "Booked."))
    assert names.result.output == names.Trip("Oslo")
    assert [each.name for each in names.model.requests[0].tools] == ["return_result"]
    assert len(names.model.requests) == 2


async def test_documents(page, hosted):
    Path("brief.pdf").write_bytes(BRIEF.data)
    await page()
    assert hosted.requests[0]["messages"][0]["content"][1]["type"] == "document"


async def test_providers(page):
    names = await page()
    assert (await names.agent.run("Go.")).text == "From the vendor."
    assert (await Agent(names.Echo()).run("Hello.")).text == "Hello."
    assert (await Agent(names.Echo(), tools=[tool(lambda: "Noon.", name="clock")]).run("Go.")).text == "Noon."


@pytest.mark.model
async def test_local_model(page):
    assert results((await page()).result)


async def test_think(page):
    agent = scripted(answer("bug"), then=answer("A crash"))
    assert (await page(1, agent=agent, ticket="It crashes.")).label == "bug"
    assert (await page(1, tickets=["It crashes."] * 2)).label == "A crash"
    assert len(agent.model.requests) == 2
    careful = scripted(
        call("add", x=1, y=2), answer("Added"), tools=[add], governance=Governance(ask=["add"])
    )
    assert (await page(agent=careful)).title == "Added"


async def test_partial_answers(page, capsys):
    names = await page(model=ScriptedModel(answer({"city": "Oslo", "stops": ["The fjord"]})))
    assert names.trip.stops == ["The fjord"]
    assert "{'city': 'Oslo', 'stops': ['The']}" in capsys.readouterr().out


async def test_context(page):
    model = ScriptedModel("Done.")
    await (await page(model=model)).agent.run("Go.")
    assert len(model.requests[0].tools) == 1


async def test_skills(page, data_dir):
    for path, text in {
        Path("skills/refunds/SKILL.md"): "---\nname: refunds\ndescription: How to refund.\n---\nBe kind.",
        data_dir / "projects/billing/AGENTS.md": "Bill in euros.",
    }.items():
        path.parent.mkdir(parents=True)
        path.write_text(text)
    model = ScriptedModel(then="Done.")
    assert [skill.name for skill in (await page(model=model)).agent.skills] == ["refunds"]
    assert "Bill in euros." in model.requests[1].system


async def test_mcp(page, tmp_path):
    program("mcp-server-filesystem")
    Path("notes").mkdir()
    model = ScriptedModel(call("files_list_allowed_directories"), "Done.")
    trips = MCP([sys.executable, HERE / "asking_server.py", json.dumps({"log": str(tmp_path / "trips")})])
    async with trips, MCP([program("mcp-server-everything"), "stdio"]) as demo:
        clerk = scripted(call("book"), "Booked.", tools=[trips])
        names = await page(model=model, secret="a-client-secret", clerk=clerk, demo=demo)
    assert names.result.text == "Booked." and "Oslo" in names.goal
    async with Agent(model, tools=[names.files]) as agent:
        assert results(await agent.run("Look."))[0].endswith("notes")


async def test_web(page):
    assert (await page(model=ScriptedModel())).tool.name == "fetch"


async def test_hosted_tools(page, hosted):
    names = await page()
    assert [each["name"] for each in hosted.requests[0]["tools"]] == ["web_search", "code_execution"]
    assert hosted.requests[-1]["tools"] == [names.fetching]


async def test_client_tools(page):
    model = ScriptedModel(call("locate"), "The fjord.", call("locate"))
    assert (await page(1, model=model)).result.text == "The fjord."
    assert (await page()).result.pending[0].for_client


async def test_acp(page, tmp_path, monkeypatch):
    script = acp.Script(tmp_path)([acp.result(["Ada"])])
    Path("gemini").write_text(f"#!/bin/sh\nexec {shlex.join(script.command)}\n")
    Path("gemini").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    names = await page(look_up=add)
    await names.agent.aclose()
    assert names.authors == ["Ada"]


async def test_evaluation(page, hosted):
    hosted.then = answer({"criterion_1": {"reason": "It has three.", "met": True}})
    outcome = (await page(agent=scripted("A haiku.", "44", "45"))).outcome
    assert (outcome.passed, outcome.attempts, len(hosted.requests)) == (True, 2, 1)


async def test_replay(page):
    agent = scripted(*[call("add", x=n, y=1) for n in range(4)], "Done.", tools=[add])
    await agent.run("Go.", session="s1")
    Path("tests").mkdir()
    Path("tests/refund.jsonl").write_text("".join([each async for each in export_session(agent.store, "s1")]))
    assert (await page(agent=agent)).result.text == "From the vendor."
