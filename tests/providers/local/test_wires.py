"""The HTTP providers against real servers: llama.cpp for the three vendor formats, and Ollama."""

import os
import socket
import subprocess
import time

import pytest

from stoic import Agent, ProviderError, TextDelta
from stoic.providers import Anthropic, Ollama, OpenAI, OpenAIResponses
from tests.support.needs import program

pytestmark = pytest.mark.model
both_ways = pytest.mark.parametrize("stream", [True, False], ids=["streamed", "plain"])
SETTINGS = {"temperature": 0, "max_tokens": 80}
# Unguided, so small a model has to be shown one round before it makes its own.
EXAMPLE_CALL = {"id": "c1", "type": "function", "function": {"name": "add", "arguments": '{"x": 6, "y": 3}'}}
EXAMPLE = [
    {"role": "user", "content": "What is 6 + 3?"},
    {"role": "assistant", "tool_calls": [EXAMPLE_CALL]},
    {"role": "tool", "tool_call_id": "c1", "content": "9"},
    {"role": "assistant", "content": "The sum is 9."},
]


def add(x: int, y: int) -> int:
    """Add two numbers."""
    return x + y


async def check_tool_round(model, stream):
    agent = Agent(model, tools=[add], settings=SETTINGS)
    run = agent.stream("What is 17 + 28?", history=EXAMPLE, require_tool=True)
    *events, done = [event async for event in run]
    _, asked, returned, answer = done.result.messages[len(EXAMPLE) :]
    assert [(call.name, call.arguments) for call in asked.calls] == [("add", {"x": 17, "y": 28})]
    assert returned.text == "45"
    assert "45" in answer.text
    assert done.status == "completed"
    assert done.usage.input_tokens > 0 and done.usage.output_tokens > 0
    assert (sum(isinstance(event, TextDelta) for event in events) > 2) == stream


@both_ways
@pytest.mark.parametrize(("wire", "path"), [(OpenAI, "/v1"), (OpenAIResponses, "/v1"), (Anthropic, "")])
async def test_each_vendor_format_completes_a_tool_round_with_llama_cpp(server, wire, path, stream):
    await check_tool_round(
        wire("tiny", base_url=server.url + path, api_key=server.key, stream=stream), stream
    )


@pytest.fixture(scope="module")
def ollama(server, tmp_path_factory):
    binary, home = program("ollama"), tmp_path_factory.mktemp("ollama")
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = free.getsockname()
    host = "{}:{}".format(*address)
    env = {
        "PATH": os.environ["PATH"],
        "HOME": str(home),
        "OLLAMA_HOST": host,
        "OLLAMA_MODELS": str(home / "models"),
        "OLLAMA_NO_CLOUD": "1",
    }
    (home / "Modelfile").write_text(f'FROM {server.file}\nTEMPLATE """{OLLAMA_TEMPLATE}"""\n')
    with subprocess.Popen([binary, "serve"], env=env) as process:
        try:
            while not is_listening(address):
                assert process.poll() is None
                time.sleep(0.05)
            subprocess.run([binary, "create", "tiny"], cwd=home, env=env, check=True, capture_output=True)
            yield f"http://{host}"
        finally:
            process.terminate()


# Ollama refuses tools unless the template mentions them, which the model's own does not.
OLLAMA_TEMPLATE = """<|im_start|>system
You are a helpful assistant.{{ range .Tools }}
You can call this tool: {{ .Function }}{{ end }}<|im_end|>
{{ range .Messages }}{{ if eq .Role "tool" }}<|im_start|>user
The tool returned: {{ else }}<|im_start|>{{ .Role }}
{{ end }}{{ .Content }}{{ range .ToolCalls }}<tool_call>
{"name": "{{ .Function.Name }}", "arguments": {{ .Function.Arguments }}}
</tool_call>{{ end }}<|im_end|>
{{ end }}<|im_start|>assistant
"""


def is_listening(address):
    with socket.socket() as probe:
        return probe.connect_ex(address) == 0


@both_ways
async def test_a_chat_with_ollama_keeps_its_history(ollama, stream):
    agent = Agent(Ollama("tiny", base_url=ollama, stream=stream, window=1024), settings=SETTINGS)
    first = await agent.run("My cat is called Biscuit. Say hello to her.")
    second = await agent.run("What is my cat called?", session=first.session)
    assert "Biscuit" in second.text
    assert second.usage.input_tokens > first.usage.input_tokens


@both_ways
async def test_ollama_completes_a_forced_tool_round(ollama, stream):
    await check_tool_round(Ollama("tiny", base_url=ollama, stream=stream, window=1024), stream)


async def test_ollama_refuses_a_prompt_past_the_window_and_does_not_cut_it(ollama):
    with pytest.raises(ProviderError) as caught:
        await Agent(Ollama("tiny", base_url=ollama, window=1024)).run("1 2 " * 400)
    assert caught.value.kind == "context_overflow"


async def test_a_model_that_ollama_lacks_is_not_found(ollama):
    with pytest.raises(ProviderError, match="absent") as caught:
        await Agent(Ollama("absent", base_url=ollama)).run("Hello")
    assert caught.value.kind == "not_found"
