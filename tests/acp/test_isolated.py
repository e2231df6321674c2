"""MCP programs and ACP agents under bubblewrap, with files and listeners of the tests' own."""

import asyncio
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from aiohttp import web

from stoic import Agent, ProviderError, StoicError, UsageError
from stoic.acp import ACP
from stoic.config.build import build_agent
from stoic.config.schema import load_config
from stoic.doctor.offline import check_setup
from stoic.testing import ScriptedModel, call
from stoic.tools import MCP, Isolation
from tests.acp.helpers import Script, lent, say
from tests.support.agents import add
from tests.support.needs import program
from tests.tools.mcp.helpers import until

AGENT = Path(__file__).with_name("scripted_agent.py")
SERVER = """
import os, subprocess
from mcp.server import MCPServer
server = MCPServer("own")
@server.tool()
def run(line: str) -> str:
    return subprocess.run(line, shell=True, capture_output=True, text=True).stdout.strip() or "nothing"
server.run()
"""


@pytest.fixture
def work(tmp_path):
    program("bwrap")
    (tmp_path / "private.txt").write_text("private")
    (folder := tmp_path / "work").mkdir()
    return folder


@pytest.fixture
async def sites():
    """Two pages, on ports of their own."""

    async def page(request):
        return web.Response(text="page")

    app = web.Application()
    app.router.add_get("/", page)
    await (runner := web.AppRunner(app)).setup()
    for _ in range(2):
        await web.TCPSite(runner, "127.0.0.1", 0).start()
    yield [f"http://127.0.0.1:{port}" for _, port in runner.addresses]
    await runner.cleanup()


def download(url):
    return f"{sys.executable} -S -c 'import urllib.request as r; print(r.urlopen(\"{url}\").read().decode())'"


def processes_with(marker):
    listing = subprocess.run([program("ps"), "axww", "-o", "command="], capture_output=True, text=True).stdout
    return [line for line in listing.splitlines() if marker in line]


async def results_of(server, *calls):
    async with Agent(ScriptedModel(*calls, "Done."), tools=[server], store=":memory:") as agent:
        return [each.text for each in (await agent.run("Go")).messages if each.role == "tool"]


async def test_the_filesystem_server_has_only_its_folder_although_it_would_serve_more(work):
    command, private = [program("mcp-server-filesystem"), str(work.parent)], work.parent / "private.txt"
    calls = [
        call("read_text_file", path=str(private)),
        call("write_file", path=str(private), content="changed"),
        call("write_file", path=str(work / "new.txt"), content="new"),
    ]
    read, *_ = await results_of(MCP(command, cwd=work, isolate=True), *calls)
    assert ("ENOENT" in read, private.read_text(), (work / "new.txt").read_text()) == (True, "private", "new")
    assert processes_with(str(work.parent)) == []

    calls = (
        call("read_text_file", path=str(private)),
        call("write_file", path=str(work / "new.txt"), content="x"),
    )
    read, written = await results_of(MCP(command, cwd=work, isolate=Isolation(read=[work, private])), *calls)
    assert (read, "EROFS" in written) == ("private", True)


async def test_a_server_of_a_json_file_gets_its_variables_and_only_the_listed_hosts(work, sites, monkeypatch):
    monkeypatch.setenv("OURS", "ours")
    (work.parent / "server.py").write_text(SERVER)
    entry = {"command": sys.executable, "args": ["../server.py"], "cwd": "work", "env": {"THEIRS": "theirs"}}
    entry |= {"isolate": {"read": ["server.py"]}, "network": sites[:1]}
    (file := work.parent / "mcp.json").write_text(json.dumps({"mcpServers": {"own": entry}}))
    lines = ["echo $OURS$THEIRS", *map(download, sites)]
    (server,) = MCP.from_file(file)
    assert await results_of(server, *(call("own_run", line=each) for each in lines)) == [
        "theirs",
        "page",
        "nothing",
    ]


async def test_an_agent_of_stoic_toml_reaches_each_sessions_tools_and_nothing_else(work, sites, monkeypatch):
    monkeypatch.setenv("OURS", "ours")
    monkeypatch.setenv("AGENT_KEY", "its-own-key")
    lines = ["cat ../private.txt", "touch ../made; touch made", "echo $OURS ${#KEY}", *map(download, sites)]
    script = Script(work)([lent("add", x=1, y=2), *(["run", each] for each in lines), say("Done.")])
    (file := work.parent / "stoic.toml").write_text(f"""
        [[agents]]
        tools = ["tests.support.agents:add"]
        store = ":memory:"
        [agents.model]
        name = "acp:scripted"
        command = {json.dumps(script.command)}
        cwd = "work"
        secret_env = {{ KEY = "AGENT_KEY" }}
        isolate = {{ read = ["{AGENT}"] }}
        network = ["{sites[0]}"]
    """)
    monkeypatch.setattr(sys, "path", [*sys.path])
    config = load_config(file)
    async with build_agent(config, config.entry(None)) as agent:
        assert (await agent.run("Go")).text == "Done."
        script([lent("add", x=3, y=4), say("Again.")])
        assert (await agent.run("Go")).text == "Again."
    assert (script.noted("result"), len(script.noted("start"))) == (["3", "7"], 1)
    assert script.noted("ran") == [[False, ""], [True, ""], [True, "11"], [True, "page"], [False, ""]]
    assert ((work / "made").exists(), (work.parent / "made").exists()) == (True, False)
    assert processes_with(str(work)) == []


async def test_nothing_outlives_a_kill_and_an_agent_with_no_network_has_its_tools(work):
    marker = f"1000.{os.getpid()}"
    detach = f"setsid sleep {marker} >/dev/null 2>&1 &"
    script = Script(work)([lent("run", line=detach), ["run", detach], ["wait"]])
    (work / "server.py").write_text(SERVER)
    (main := work.parent / "main.py").write_text(f"""if True:
        import sys
        from stoic import Agent
        from stoic.acp import ACP
        from stoic.tools import MCP, Isolation
        server = MCP([sys.executable, "{work}/server.py"], isolate=True)
        model = ACP({script.command}, isolate=Isolation(read=["{AGENT}"]))
        Agent(model, tools=[server], store=":memory:").run_sync("Go")
    """)
    stoic = await asyncio.create_subprocess_exec(sys.executable, main, cwd=work)
    try:
        async with asyncio.timeout(60):
            while not script.noted("waiting"):
                assert stoic.returncode is None
                await asyncio.sleep(0.05)
        await until(lambda: processes_with(marker) == [f"sleep {marker}"] * 2)
    finally:
        stoic.kill()
        await stoic.wait()
    await until(lambda: not processes_with(marker) and not processes_with(str(work)))


async def test_a_program_that_lacks_a_file_or_passes_a_bound_says_so(work):
    with pytest.raises(StoicError, match=r"(?s)can't open file.*code 2\. It is isolated"):
        await MCP([sys.executable, str(AGENT)], cwd=work, isolate=True).tools()
    crowd = ACP(
        ["sh", "-c", "for _ in 1 2 3 4 5 6; do sleep 9 & done; wait"],
        cwd=work,
        isolate=Isolation(processes=4),
    )
    with pytest.raises(ProviderError, match=r"over 4 processes|fork"):
        await Agent(crowd, tools=[add], store=":memory:").run("Go")


async def doctor(file):
    return {
        each.subject: (each.outcome, each.detail) async for each in check_setup(load_config(file), None, None)
    }


async def test_the_doctor_starts_each_and_without_bubblewrap_nothing_runs(work, monkeypatch):
    script = Script(work)()
    model = f'name = "acp:x", command = {json.dumps(script.command)}, cwd = "."'
    (file := work / "stoic.toml").write_text(f"""
        store = ":memory:"
        [[agents]]
        name = "good"
        model = {{ {model}, isolate.read = ["{AGENT}"] }}
        mcp.files = {{ command = "{program("mcp-server-filesystem")}", args = ["."], isolate = true }}
        [[agents]]
        name = "bad"
        model = {{ {model}, isolate = true }}
    """)
    found = await doctor(file)
    assert found["good, acp:scripted_agent"] == ("ok", "it starts isolated; its login is not tried")
    assert found["good, MCP server files"][1].endswith("tools, and is isolated")
    outcome, detail = found["bad, acp:scripted_agent"]
    assert (outcome, "It is isolated" in detail, processes_with(str(work))) == ("fail", True, [])

    monkeypatch.setenv("PATH", str(work))
    found = await doctor(file)
    assert [(found[name][0], "Install bubblewrap" in found[name][1]) for name in ("good", "bad")] == [
        ("fail", True)
    ] * 2
    for make in (MCP, ACP):
        with pytest.raises(UsageError, match="Install bubblewrap"):
            make(script.command, isolate=True)
    assert len(script.noted("start")) == 1


@pytest.mark.parametrize(
    "keys, problem",
    [
        ('model = "local"\nmcp.a = { url = "https://example.com", isolate = true }', "not for one at a URL"),
        ('model = "local"\nmcp.a = { command = "a", network = ["example.com"] }', "Add isolate = true"),
        ('model = { name = "acp:gemini", network = ["example.com"] }', "Add isolate = true"),
        ('model = { name = "acp:gemini", isolated = true }', "Did you mean 'isolate'"),
        ('model = { name = "acp:gemini", env = { API_KEY = "abc" } }', "would put a secret in a file"),
        ('model = { name = "openai:m", isolate = true }', "Unknown key 'isolate'"),
    ],
)
def test_isolation_that_would_not_hold_is_refused_in_a_file(tmp_path, keys, problem):
    (file := tmp_path / "stoic.toml").write_text(f"[[agents]]\n{keys}")
    with pytest.raises(UsageError, match=problem):
        load_config(file)


def test_and_in_code():
    with pytest.raises(UsageError, match="not for one at a URL"):
        MCP("https://example.com", isolate=True)
    for make in (MCP, ACP):
        with pytest.raises(UsageError, match="Add isolate=True"):
            make(["program"], network=["example.com"])
