"""The real gemini-cli, on a scripted loopback model."""

import asyncio
import json
import os
import re
import subprocess
import sys

import pytest
from aiohttp import web

from stoic import Agent, OutputError, ProviderError
from stoic.acp import ACP
from stoic.governance import Governance
from stoic.tools import Isolation
from tests.support.needs import ROOT, program
from tests.tools.mcp.helpers import until

SETTINGS = {
    "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
    "privacy": {"usageStatisticsEnabled": False},
    "telemetry": {"enabled": False},
    "security": {"auth": {"selectedType": "gemini-api-key"}},
    "tools": {"useRipgrep": False},
}


class Model:
    """Gemini's wire format. `plan` gives the calls for a prompt, and they are made one a request."""

    def __init__(self):
        self.plan, self.results = None, []

    async def answer(self, http):
        request = await http.json()
        parts = [part for message in request["contents"] for part in message["parts"]]
        prompt = "\n".join(part.get("text", "") for part in parts)
        results = [part["functionResponse"]["response"] for part in parts if "functionResponse" in part]
        self.results += results[-1:]
        offered = [each["name"] for each in request["tools"][0]["functionDeclarations"]]
        part = {"text": "Done."}
        for name, arguments in (await self.plan(prompt))[len(results) :][:1]:
            (name,) = [each for each in offered if re.fullmatch(rf"(mcp_stoic[0-9a-f]+_)?{name}", each)]
            part = {"functionCall": {"name": name, "args": arguments}}
        reply = {
            "candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}],
            "usageMetadata": {"promptTokenCount": 100, "candidatesTokenCount": 10, "totalTokenCount": 110},
        }
        return web.Response(text=f"data: {json.dumps(reply)}\n\n", content_type="text/event-stream")


@pytest.fixture
async def model(tmp_path, monkeypatch):
    program("gemini")
    model, app = Model(), web.Application()
    app.router.add_post("/{path:.*}", model.answer)
    runner = web.AppRunner(app, shutdown_timeout=0.01, handler_cancellation=True)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    (home := tmp_path / "user/.gemini").mkdir(parents=True)
    (home / "settings.json").write_text(json.dumps(SETTINGS))
    (work := tmp_path / "work").mkdir()
    monkeypatch.chdir(work)
    for name in [name for name in os.environ if re.match(r"(?i)gemini_|google_|https?_proxy", name)]:
        monkeypatch.delenv(name)
    for name, value in {
        "HOME": str(home.parent),
        "GEMINI_API_KEY": "dummy",
        "GEMINI_MODEL": "gemini-2.5-flash",
        "GEMINI_CLI_TRUST_WORKSPACE": "true",
        "GOOGLE_GEMINI_BASE_URL": f"http://127.0.0.1:{runner.addresses[0][1]}",
    }.items():
        monkeypatch.setenv(name, value)
    yield model
    await runner.cleanup()


def processes_with(text):
    command = [program("ps"), "axeww", "-o", "command="]
    listing = subprocess.run(command, capture_output=True, text=True).stdout
    return [line for line in listing.splitlines() if text in line and "--acp" in line]


async def test_gemini_calls_closures_and_its_own_tools_obey_the_rules(model, tmp_path):
    work, seen = tmp_path / "work", []

    def look_up(command: str):
        seen.append(command)
        return "Forty-two."

    async def plan(prompt):
        if echo := re.search(r"Echo (\d+)", prompt):
            return [("return_result", {"result": int(echo[1])})]
        server = re.search(r"stoic[0-9a-f]{12}", prompt)[0]
        return [
            ("look_up", {"command": "answer"}),
            ("look_up", {"command": "secret"}),
            ("run_shell_command", {"command": "touch allowed"}),
            ("run_shell_command", {"command": "mkdir denied"}),
            ("run_shell_command", {"command": f"mkdir mcp_{server}_look_up"}),
            ("write_file", {"file_path": "src/a.txt", "content": "A"}),
            ("write_file", {"file_path": "b.txt", "content": "B"}),
            ("return_result", {"result": 42}),
        ]

    model.plan = plan
    rules = Governance(allow=["shell(touch *)", "edit_file(path=src/*)"], deny=["look_up(secret)"])
    async with Agent(ACP("gemini"), governance=rules) as agent:
        assert await agent.think(int, session="s").text("Find the answer with").tool(look_up) == 42
        assert seen == ["answer"]
        assert "Forty-two." in str(model.results[0]) and "denied" in str(model.results[1])
        assert sorted(str(path.relative_to(work)) for path in work.rglob("*")) == [
            "allowed",
            "src",
            "src/a.txt",
        ]
        assert (await agent.store.info("s")).usage.input_tokens == 900
        assert await asyncio.gather(*(agent.think(int).text(f"Echo {n}") for n in range(3))) == [0, 1, 2]
        assert processes_with(str(tmp_path))
    assert processes_with(str(tmp_path)) == []


async def test_the_example_killed_halfway_pays_only_for_the_rest(model, tmp_path):
    asked, names, halfway = set(), ["doc0", "doc1", "doc2", "doc3"], asyncio.Event()
    for name in names:
        (tmp_path / f"work/{name}.md").write_text(f"All about {name}.")

    async def plan(prompt):
        asked.add(name := re.search(r"All about (\w+)", prompt)[1])
        if name == "doc2" and not halfway.is_set():
            halfway.set()
            await asyncio.Event().wait()
        return [("return_result", {"result": {"title": name, "one_sentence": "Short."}})]

    model.plan = plan
    command = [sys.executable, ROOT / "examples/summarize_docs.py", ".", "--agent", "acp:gemini"]
    first = await asyncio.create_subprocess_exec(*command, stdout=subprocess.DEVNULL)
    try:
        await asyncio.wait_for(halfway.wait(), 120)
    finally:
        first.kill()
        await first.wait()
    await until(lambda: not processes_with(str(tmp_path)))
    asked.clear()
    second = await asyncio.create_subprocess_exec(*command, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    output, errors = await second.communicate()
    assert output.decode().splitlines() == [f"{name}.md: '{name}', 'Short.'" for name in names]
    assert (asked, errors) == ({"doc2", "doc3"}, b"")


async def test_isolated_it_reaches_its_model_and_lent_tools_and_writes_only_its_folder(model, tmp_path):
    program("bwrap")

    async def plan(prompt):
        return [
            ("run_shell_command", {"command": "touch inside ../outside"}),
            ("return_result", {"result": 42}),
        ]

    model.plan, home = plan, tmp_path / "user"
    isolation = Isolation(write=[home / ".gemini"], env={"HOME": str(home)})
    gemini = ACP("gemini", isolate=isolation, network=[os.environ["GOOGLE_GEMINI_BASE_URL"]])
    async with Agent(gemini, governance=Governance(allow=["shell"])) as agent:
        assert await agent.think(int).text("Go") == 42
    assert ((tmp_path / "work/inside").exists(), (tmp_path / "outside").exists()) == (True, False)
    assert processes_with(str(tmp_path)) == []


async def test_gemini_without_a_key_asks_for_a_login(model, tmp_path, monkeypatch):
    monkeypatch.delenv("GEMINI_API_KEY")
    with pytest.raises(ProviderError, match=r"needs a login\. .* set GEMINI_API_KEY") as caught:
        await Agent("acp:gemini").run("Go")
    assert (caught.value.kind, processes_with(str(tmp_path))) == ("auth", [])


async def test_gemini_in_a_folder_that_it_does_not_trust_is_explained(model, monkeypatch, caplog):
    async def plan(prompt):
        return []

    model.plan = plan
    monkeypatch.delenv("GEMINI_CLI_TRUST_WORKSPACE")
    async with Agent("acp:gemini") as agent:
        with pytest.raises(OutputError):
            await agent.think(int).text("Go")
    assert caplog.text.count("that it trusts the folder") == 1
