import asyncio
import os

from mcp import Client, StdioServerParameters

from stoic.testing import call
from tests.support.command_line import COMMAND, stoic
from tests.support.model_server import ModelServer

PARTS = '''
from pathlib import Path

print("A module that prints must not break the protocol.")

def pay(cents: int) -> str:
    """Pay."""
    print("Nor must a tool.")
    Path("paid").write_text(str(cents))
    return "Paid."
'''
CONFIG = """
[[agents]]
name = "the payer"
description = "Pays bills."
model = {{ name = "openai:m", base_url = "{url}", retries = 0 }}
tools = ["parts:pay", "ask_user"]
governance = {{ ask = ["pay"] }}

[server]
drain_seconds = 0
"""


def client_in(folder):
    environment = {name: os.environ[name] for name in ("STOIC_HOME", "PYTHONPATH") if name in os.environ}
    return Client(
        StdioServerParameters(command=COMMAND[0], args=[*COMMAND[1:], "mcp"], cwd=folder, env=environment)
    )


def configure(folder, model):
    (folder / "parts.py").write_text(PARTS)
    (folder / "stoic.toml").write_text(CONFIG.format(url=model.url))


async def test_the_official_client_completes_a_task_and_only_a_person_approves(tmp_path):
    with ModelServer(call("ask_user", question="How much?"), call("pay", cents=5), "Paid 5.") as model:
        configure(tmp_path, model)
        async with client_in(tmp_path) as client:
            [tool] = (await client.list_tools()).tools
            assert (tool.name, tool.description) == ("the_payer", "Pays bills.")
            asked = await client.call_tool(tool.name, {"goal": "Pay."})
            assert "How much?" in asked.content[0].text
            session = {"session": asked.structured_content["session"]}
            waiting = await client.call_tool(tool.name, session | {"answer": "5"})
            [pending] = waiting.structured_content["pending"]
            for arguments, words in [
                (session | {"answer": "approve"}, "asked no question"),
                ({}, "Give a goal"),
                ({"goal": 1}, "Expected `str"),
                ({"session": "nothing"}, "no session"),
            ]:
                refused = await client.call_tool(tool.name, arguments)
                assert refused.is_error and words in refused.content[0].text
            assert (await client.call_tool(tool.name, session)).structured_content["status"] == "suspended"
            assert not (tmp_path / "paid").exists()
            await asyncio.to_thread(stoic, "approve", session["session"], pending["id"], cwd=tmp_path)
            done = await client.call_tool(tool.name, session)
            failed = await client.call_tool(tool.name, session | {"goal": "More."})
    assert (done.content[0].text, done.is_error, (tmp_path / "paid").read_text()) == ("Paid 5.", False, "5")
    assert failed.is_error and "script has run out" in failed.content[0].text


async def test_a_run_that_the_client_left_is_finished_by_the_next_process(tmp_path):
    async def never(request):
        await asyncio.sleep(300)

    heard = []

    async def on_progress(progress, total, message):
        heard.append(message)

    with ModelServer(never, "Done.") as model:
        configure(tmp_path, model)
        async with client_in(tmp_path) as client:
            left = asyncio.create_task(
                client.call_tool("the_payer", {"goal": "Go."}, progress_callback=on_progress)
            )
            while not (heard and model.requests):
                await asyncio.sleep(0.05)
            left.cancel()
        async with client_in(tmp_path) as client:
            done = await client.call_tool("the_payer", {"session": heard[0].removeprefix("Session ")})
    assert done.content[0].text == "Done."


async def test_an_unnamed_answer_is_only_for_the_question_that_was_shown(tmp_path):
    questions = [call("ask_user", question="Who?"), call("ask_user", question="Pay twice?")]
    with ModelServer(questions, "Done.") as model:
        configure(tmp_path, model)
        async with client_in(tmp_path) as client:
            asked = (await client.call_tool("the_payer", {"goal": "Pay."})).structured_content
            session = {"session": asked["session"]}
            await asyncio.to_thread(stoic, "deny", asked["session"], asked["pending"][0]["id"], cwd=tmp_path)
            late = await client.call_tool("the_payer", session | {"answer": "Yes, Ada"})
            assert late.is_error and "has been settled" in late.content[0].text
            assert "Pay twice?" in (await client.call_tool("the_payer", session)).content[0].text
            assert (await client.call_tool("the_payer", session | {"answer": "No"})).content[
                0
            ].text == "Done."


async def test_another_projects_question_is_not_answered(tmp_path):
    ours, theirs = tmp_path / "ours", tmp_path / "theirs"
    with ModelServer(call("ask_user", question="How much?")) as model:
        for folder in (ours, theirs):
            folder.mkdir()
            configure(folder, model)
        await asyncio.to_thread(stoic, "run", "--session", "s", "Pay.", cwd=theirs)
        async with client_in(ours) as client, asyncio.timeout(60):
            refused = await client.call_tool("the_payer", {"session": "s", "answer": "5"})
    assert refused.is_error and "another project's" in refused.content[0].text
