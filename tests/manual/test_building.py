"""Runs the Python of the pages on building an agent, with the `page` fixture."""

import asyncio
import json
import os
import re
import shlex
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from aiohttp import test_utils, web

from stoic import Agent, tool
from stoic.governance import Governance
from stoic.testing import ScriptedModel, call
from stoic.tools import MCP
from tests.acp import helpers as acp
from tests.manual.pages import answer, blocks
from tests.support.agents import add, results, scripted
from tests.support.documents import BRIEF
from tests.support.needs import program
from tests.tools.mcp.helpers import HERE


async def test_running(page, hosted, capsys):
    await page()
    assert re.fullmatch(
        r"From the vendor. completed \S+\nFrom the vendor.completed\n", capsys.readouterr().out
    )
    assert "What is a monad?" in json.dumps(hosted.requests[1])


async def test_tools(page, hosted):
    async def charge(cents, idempotency_key):
        return f"Charged {cents}."

    hosted.script += [call("order_status", order=17)]
    await page(1)
    assert "The number on the receipt." in json.dumps(hosted.requests[0]["tools"])
    assert "Order 17 left the warehouse today." in json.dumps(hosted.requests[1])
    Path("repo").mkdir()
    model = ScriptedModel(call("charge", cents=5), "Done.", call("refund", order=7), "Done.")
    names = await page(model=model, Bank=object, admin_functions=[add])
    agent = Agent(model, tools=[names.toolset])
    assert results(await agent.run("Go.", deps=SimpleNamespace(charge=charge))) == ["Charged 5."]
    assert results(await names.agent.run("Go.")) == ["Order 7 is refunded."]


async def test_workspace(page, hosted, capsys):
    Path("repo").mkdir()
    Path("repo/.env").write_text("total=hidden-value")
    edit = call("edit_file", path="prices.py", old="total", new="sum_of")
    hosted.script += [call("search_files", text="total"), edit]
    await page()
    assert capsys.readouterr().out.startswith("def sum_of(prices):")
    assert "hidden-value" not in json.dumps(hosted.requests)


async def test_types(page, hosted):
    hosted.script += [answer({"city": "Oslo"})]
    names = await page()
    assert names.result.output == names.Trip("Oslo")
    assert [each["name"] for each in hosted.requests[0]["tools"]] == ["return_result"]
    assert len(hosted.requests) == 2


async def test_documents(page, hosted):
    Path("brief.pdf").write_bytes(BRIEF.data)
    await page()
    assert hosted.requests[0]["input"][-1]["content"][1]["type"] == "input_file"


async def test_providers(page, hosted):
    names = await page()
    assert [each["model"] for each in hosted.requests] == ["claude-sonnet-5-5", "gpt-6.1-terra"]
    assert (await names.agent.run("Go.")).text == "From the vendor."
    assert (await Agent(names.Echo()).run("Hello.")).text == "Hello."
    assert (await Agent(names.Echo(), tools=[tool(lambda: "Noon.", name="clock")]).run("Go.")).text == "Noon."


@pytest.mark.model
async def test_local_model(page, capsys):
    await page()
    assert "45" in capsys.readouterr().out


async def test_think(page, hosted):
    hosted.script += [answer("bug"), answer("A crash")]
    assert (await page(1)).label == "bug"
    assert (await page(1, tickets=["It crashes."] * 2)).label == "A crash"
    assert len(hosted.requests) == 2
    careful = scripted(
        call("add", x=1, y=2), answer("Added"), tools=[add], governance=Governance(ask=["add"])
    )
    assert (await page(agent=careful)).title == "Added"


async def test_partial_answers(page, capsys):
    # The vendors' stand-in sends a call whole, and a scripted model sends it word by word.
    model = ScriptedModel(answer({"city": "Oslo", "stops": ["The fjord"]}))
    await page(edit=lambda code: code.replace('"openai:gpt-6.1-terra"', "model"), model=model)
    *partial, last = capsys.readouterr().out.splitlines()
    assert "So far: {'city': 'Oslo', 'stops': ['The']}" in partial
    assert last == "Finished: Trip(city='Oslo', stops=['The fjord'])"


async def test_context(page, hosted):
    hosted.script += [call("read_chapter", number=number) for number in range(1, 13)]
    assert (await page(1)).result.status == "completed"
    last = hosted.requests[-1]
    assert "read_history" in [each["name"] for each in last["tools"]]
    assert 200 <= json.dumps(last).count("The whale swims on.") < 8 * 200
    await (await page()).agent.run("Go.")
    assert [each["name"] for each in hosted.requests[-1]["tools"]] == ["plan"]


async def test_skills(page, hosted, data_dir):
    (data_dir / "projects/billing").mkdir(parents=True)
    (data_dir / "projects/billing/AGENTS.md").write_text("Bill in euros.")
    hosted.script += [call("skill", name="refunds")]
    await page(1)
    assert ["within 30 days" in json.dumps(each) for each in hosted.requests] == [False, True]
    await page()
    assert "Bill in euros." in json.dumps(hosted.requests[-1])


async def test_mcp(page, hosted, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(Path(program("mcp-server-filesystem")).parent), prepend=os.pathsep)
    hosted.script += [call("files_read_text_file", path=str(tmp_path / "notes/todo.txt"))]
    await (await page(1)).agent.aclose()
    assert "Buy milk." in json.dumps(hosted.requests[1])
    trips = MCP([sys.executable, HERE / "asking_server.py", json.dumps({"log": str(tmp_path / "trips")})])
    async with trips, MCP([program("mcp-server-everything"), "stdio"]) as demo:
        clerk = scripted(call("book"), "Booked.", tools=[trips])
        names = await page(secret="a-client-secret", clerk=clerk, demo=demo)
    assert names.result.text == "Booked." and "Oslo" in names.goal


async def test_web(page, hosted):
    async def article(request):
        return web.Response(text="<h1>Heap queue</h1>", content_type="text/html")

    app = web.Application()
    app.router.add_get("/heapq.html", article)
    async with test_utils.TestServer(app) as site:
        root = f"http://127.0.0.1:{site.port}"
        hosted.script += [call("fetch", url=f"{root}/heapq.html")]
        # The script blocks its thread, and this loop must serve the site.
        await asyncio.to_thread(
            asyncio.run, page(1, lambda code: code.replace("https://docs.python.org", root))
        )
    assert "# Heap queue" in json.dumps(hosted.requests[1])
    assert (await page()).tool.name == "fetch"


async def test_hosted_tools(page, hosted):
    names = await page()
    assert [each["type"] for each in hosted.requests[0]["tools"]] == ["web_search", "code_interpreter"]
    assert hosted.requests[-1]["tools"] == [names.fetching]


async def test_client_tools(page, hosted, capsys):
    hosted.script += [call("locate"), "The fjord.", call("locate")]
    await page(1)
    assert capsys.readouterr().out == "The fjord.\n" and "Oslo" in json.dumps(hosted.requests[1])
    assert (await page()).result.pending[0].for_client


async def test_acp(page, tmp_path, monkeypatch, capsys):
    script = acp.Script(tmp_path)([acp.result(["Ada"])])
    Path("gemini").write_text(f"#!/bin/sh\nexec {shlex.join(script.command)}\n")
    Path("gemini").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    await (await page()).agent.aclose()
    assert capsys.readouterr().out == "['Ada']\n"


async def test_evaluation(page, hosted, capsys):
    verdict = answer({"criterion_1": {"reason": "It has three.", "met": True}})
    hosted.script += ["44", "45", "A haiku.", verdict]
    await page(1)
    assert capsys.readouterr().out == "True 2 45\n" and "Check the sum." in json.dumps(hosted.requests[1])
    outcome = (await page()).outcome
    assert (outcome.passed, outcome.result.text) == (True, "A haiku.")


async def test_replay(page, hosted, capsys):
    await page(1)
    assert capsys.readouterr().out == blocks("replay", "text")[0] and len(hosted.requests) == 1
    agent = scripted(*[call("add", x=n, y=1) for n in range(4)], "Done.", tools=[add])
    await agent.run("Go.", session="s1")
    result = (await page(agent=agent)).result
    assert (result.text, results(result)) == ("From the vendor.", ["1", "2", "3"])
