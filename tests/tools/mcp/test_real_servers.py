import json
import os
import sys
from contextlib import ExitStack, closing

import pytest

from stoic import Image, StoicError, ToolProgress
from stoic.governance import Governance
from stoic.testing import call
from stoic.tools import MCP
from tests.support.agents import results, scripted
from tests.support.needs import program
from tests.tools.mcp.helpers import HERE, Listener, names, uncut, use

SDK_SERVER = [sys.executable, str(HERE / "sdk_server.py")]
TOKEN = {"Authorization": "Bearer the-right-token"}


@pytest.fixture(scope="module")
def everything():
    with closing(Listener([program("mcp-server-everything"), "streamableHttp"])) as listener:
        yield listener


@pytest.fixture(scope="module")
def calculator():
    with closing(Listener([*SDK_SERVER, "PORT"])) as listener:
        yield listener


@pytest.mark.parametrize("transport", ["stdio", "http"])
async def test_the_everything_server_works(transport, everything):
    target = everything.url if transport == "http" else [program("mcp-server-everything"), "stdio"]
    async with MCP(target, name="all", prefix="") as server:
        assert "42" in (await use(server, "get-sum", a=40, b=2)).text
        (image,) = [part for part in (await use(server, "get-tiny-image")).content if isinstance(part, Image)]
        assert image.data.startswith(b"\x89PNG")
        assert "humidity" in json.loads(
            (await use(server, "get-structured-content", location="Chicago")).text
        )
        assert "demo://" in (await use(server, "get-resource-links", count=1)).text

        listed = (await use(server, "all_list_resources")).text
        assert "{resourceId}" in listed
        assert "Everything" in (await use(server, "all_read_resource", uri=listed.split()[0])).text
        assert (await use(server, "all_read_resource", uri="demo://nothing")).is_error

        agent = scripted(
            call("trigger-long-running-operation", duration=0.3, steps=3), "Done.", tools=[server]
        )
        progress = [event.message async for event in agent.stream("Go") if isinstance(event, ToolProgress)]
        assert progress[:2] == ["1 of 3", "2 of 3"]


async def test_the_filesystem_server_works_under_rules(tmp_path):
    note, barred = str(tmp_path / "note.txt"), str(tmp_path / "barred.txt")
    script = [call("files_write_file", path=path, content="Héllo") for path in (note, barred)]
    async with scripted(
        *script,
        call("files_read_text_file", path=note),
        "Done.",
        tools=[MCP([program("mcp-server-filesystem"), tmp_path], name="files")],
        governance=Governance(deny=[f"files_write_file({barred})"]),
    ) as agent:
        assert results(await agent.run("Go"))[-1] == "Héllo"
    assert not os.path.exists(barred)


async def test_fault_22_a_restarted_http_server_gets_a_new_session(everything):
    async with MCP(everything.url) as server:
        assert (await use(server, "echo", message="one")).text == "Echo: one"
        everything.close()
        everything.start()
        assert (await use(server, "echo", message="two")).text == "Echo: two"
        everything.close()
        assert "did not run" in (await use(server, "echo", message="three")).text
        everything.start()
        assert (await use(server, "echo", message="four")).text == "Echo: four"


@pytest.mark.parametrize("transport", ["stdio", "http"])
async def test_fault_19_big_results_and_list_changes_work_on_the_newest_protocol(transport, calculator):
    async with MCP(calculator.url, headers=TOKEN) if transport == "http" else MCP(SDK_SERVER) as server:
        assert await names(server) == ["add", "big", "grow", "crash", "book"]
        assert (await use(server, "add", x=17, y=28)).text == "45"
        await use(server, "grow")
        assert await uncut(server, "big", size=2_000_000) == "x" * 2_000_000
        assert (await use(server, "grown")).text == "new"


async def test_a_question_and_roots_are_answered_together_on_the_newest_protocol(calculator, tmp_path):
    tools = [MCP(calculator.url, headers=TOKEN, roots=[tmp_path / "trips"])]
    async with scripted(call("book"), "Done.", tools=tools, on_suspend=lambda pending: "3") as agent:
        assert results(await agent.run("Go")) == ["3 in trips"]


async def test_an_error_under_an_http_status_keeps_its_reason(calculator):
    async with MCP(calculator.url, headers=TOKEN) as server:
        message = await use(server, "big", size=-1)
    assert message.is_error and "HTTP 400. This needs elicitation." in message.text


async def test_a_wrong_token_is_reported_and_not_shown(calculator):
    with pytest.raises(StoicError, match=r"HTTP 401\. Check the credentials") as caught:
        await MCP(calculator.url, headers={"Authorization": "Bearer the-wrong-token"}).tools()
    assert "wrong-token" not in str(caught.value)


async def test_an_http_call_that_may_have_happened_is_reported_as_unknown(calculator, tmp_path):
    async with MCP(calculator.url, headers=TOKEN) as server:
        assert "outcome is unknown" in (await use(server, "crash", path=str(tmp_path / "runs"))).text
        calculator.close()
        calculator.start()
        assert (await use(server, "add", x=1, y=2)).text == "3"
    assert (tmp_path / "runs").read_text() == "ran\n"


@pytest.mark.parametrize("transport", ["stdio", "streamableHttp", "sse"])
async def test_the_everything_server_asks_and_has_instructions_prompts_and_roots(
    transport, everything, tmp_path
):
    with ExitStack() as stack:
        target = (
            everything.url if transport == "streamableHttp" else [program("mcp-server-everything"), transport]
        )
        if transport == "sse":
            listener = stack.enter_context(closing(Listener(target)))
            target = listener.url.replace("/mcp", "/sse")
        async with MCP(target, name="all", prefix="", roots=[tmp_path]) as server:
            assert "simulate-research-query" not in await names(server)  # It runs only as a task.
            assert tmp_path.as_uri() in (await use(server, "get-roots-list")).text
            assert "args-prompt" in [each.name for each in await server.prompts()]
            assert "Oslo" in await server.prompt("args-prompt", city="Oslo")
            with pytest.raises(StoicError, match="city"):
                await server.prompt("args-prompt")

            agent = scripted(call("trigger-elicitation-request"), "Done.", tools=[server])
            (pending,) = (await agent.run("Go", session="s")).pending
            assert "> # Everything Server" in agent.model.requests[0].system
            with pytest.raises(StoicError, match="email"):
                await agent.answer("s", pending.id, {"name": "Ann", "email": "none"})
            await agent.answer("s", pending.id, {"name": "Ann"})
            assert "Name: Ann" in results(await agent.wake("s"))[0]

            asked, script = [], call("trigger-url-elicitation", url="https://example.com/pay", errorPath=True)
            agent = scripted(script, "Done.", tools=[server], on_suspend=lambda p: asked.append(p) or "yes")
            assert "User completed" in results(await agent.run("Go"))[0]
            assert len(asked) == 2 and "open https://example.com/pay" in asked[1].reason

            if transport == "sse":
                listener.close()
                listener.start()
                assert (await use(server, "echo", message="back")).text == "Echo: back"


async def test_without_elicitation_a_server_is_not_invited_to_ask(everything):
    async with MCP(everything.url, elicitation=False) as server:
        assert not [name for name in await names(server) if "elicit" in name or "roots" in name]
