import subprocess
import sys

import pytest

from stoic import Agent, Image, Limits, Message, UsageError
from stoic.providers import OpenAI
from stoic.testing import call
from tests.support.agents import add, scripted
from tests.support.model_server import ModelServer


async def test_a_plain_first_request_is_the_instructions_and_the_goal():
    agent = scripted("Hi.", instructions=lambda deps: f"Serve {deps}.")
    await agent.run("Hello", deps="Ada")
    (request,) = agent.model.requests
    assert (request.system, [message.text for message in request.messages]) == ("Serve Ada.", ["Hello"])


async def test_memory_and_criteria_reach_the_model():
    agent = scripted("Hi.", instructions="Be brief.", initial_memory=["Ships on Fridays."])
    await agent.run("Write", criteria=["Three lines"])
    assert agent.model.requests[0].system.endswith("- Ships on Fridays.")
    assert agent.model.requests[0].messages[0].text.endswith("- Three lines")


async def test_require_tool_forces_only_the_first_turn():
    agent = scripted(call("add", x=1, y=1), "2", tools=[add])
    await agent.run("Add", require_tool=True)
    assert [request.tool_choice for request in agent.model.requests] == ["required", "auto"]


async def test_a_session_continues_in_another_agent_object(data_dir):
    await scripted("One.", store=None).run("First", session="s")
    result = await scripted("Two.", store=None).run("Second", session="s")
    assert [message.text for message in result.messages] == ["First", "One.", "Second", "Two."]
    assert (data_dir / "stoic.db").exists()


async def test_an_agent_cannot_take_over_anothers_session():
    first = scripted("One.", name="first")
    await first.run("Go", session="s")
    with pytest.raises(UsageError, match="belongs to the agent 'first'"):
        await scripted(name="second", store=first.store).run("Go", session="s")


async def test_exported_messages_start_another_session():
    agent = scripted(call("add", x=1, y=1), "2", "Yes.", tools=[add])
    first = await agent.run(["Add", Image(b"x", "image/png")])
    second = await agent.run("Sure?", history=first.messages)
    assert [each.content for each in second.messages[:4]] == [each.content for each in first.messages]
    assert second.messages[1].calls[0].id != first.messages[1].calls[0].id


async def test_chat_completions_history_is_repaired_as_it_is_imported():
    calls = [{"id": id, "function": {"name": "add", "arguments": "{}"}} for id in "ab"]
    history = [
        {"role": "system", "content": "Be kind."},
        {"role": "tool", "tool_call_id": "gone", "content": "Orphan"},
        {"role": "assistant", "content": None, "tool_calls": calls},
        {"role": "tool", "tool_call_id": "b", "content": "Second"},
        {"role": "assistant", "content": ""},
    ]
    agent = scripted("Fine.")
    result = await agent.run("Go", history=history)
    assert [each.role for each in result.messages] == [
        "user",
        "assistant",
        "tool",
        "tool",
        "user",
        "assistant",
    ]
    assert (agent.model.requests[0].system, result.messages[3].text) == ("Be kind.", "Second")


async def test_fault_12_run_sync_works_twice_inside_a_running_loop():
    with ModelServer("One.", "Two.") as server:
        agent = Agent(OpenAI("m", base_url=server.url), store=":memory:")
        assert [agent.run_sync("Go").text for _ in range(2)] == ["One.", "Two."]


def test_an_agent_that_is_never_closed_prints_no_warning():
    program = """
import asyncio, sys, stoic
assert not {"aiohttp", "pydantic", "genai_prices"} & sys.modules.keys()
agent = stoic.Agent(stoic.providers.OpenAI("m", base_url=sys.argv[1]))
for _ in range(2):
    print(asyncio.run(agent.run("Go")).text, agent.run_sync("Go").text)
"""
    with ModelServer(then="Hi") as server:
        done = subprocess.run(
            [sys.executable, "-Xdev", "-c", program, server.url], capture_output=True, text=True
        )
    assert done.stdout == "Hi Hi\n" * 2
    assert [line for line in done.stderr.splitlines() if not line.startswith("Executing")] == []


@pytest.mark.parametrize(
    "options, message",
    [
        ({"goal": " "}, "goal is empty"),
        ({"goal": 7}, "Expected text"),
        ({"session": ""}, "session id"),
        ({"history": [{"content": "x"}]}, r"history\[0\].*role"),
        (
            {"history": [{"role": "assistant", "content": "x", "thinking": {"a": 1}}]},
            r"history\[0\].*thinking",
        ),
        ({"history": [Message("system", "x")]}, r"history\[0\].*role"),
        ({"history": [{"role": "user", "tool_calls": [{"function": {"name": "a"}}]}]}, "only an assistant"),
        ({"limits": {"turns": 2}}, "takes a Limits"),
        ({"settings": {"x": object()}}, "JSON values"),
    ],
)
async def test_a_wrong_argument_is_named(options, message):
    with pytest.raises(UsageError, match=message):
        await scripted().run(**{"goal": "Go", **options})


@pytest.mark.parametrize(
    "given, message", [({"turn": 1}, "Did you mean 'turns'"), ({"usd": 0}, "above zero")]
)
def test_a_wrong_limit_is_named(given, message):
    with pytest.raises(UsageError, match=message):
        Limits(**given)


def test_a_plain_run_loads_nothing_that_it_does_not_use():
    program = """
import sys, stoic
def add(x: int, y: int = 1) -> int:
    return x + y
print(stoic.Agent(stoic.providers.OpenAI("m", base_url=sys.argv[1]), tools=[add]).run_sync("Go").text)
print({"pydantic_core", "jsonschema", "yaml", "stoic.memory", "stoic.tools.mcp"} & sys.modules.keys())
print(stoic.memory.Journal.__name__, stoic.tools.MCP.__name__)
"""
    with ModelServer(call("add", x=1), "Two.") as server:
        done = subprocess.run([sys.executable, "-c", program, server.url], capture_output=True, text=True)
    assert done.stdout == "Two.\nset()\nJournal MCP\n"
