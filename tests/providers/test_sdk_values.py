"""The stop reasons, error codes and addresses that the official SDKs know."""

from typing import get_args

import pytest
from ollama._client import _parse_host
from openai.types.responses import ResponseError
from openai.types.responses.response import IncompleteDetails

from stoic import Agent, ProviderError
from stoic.providers import Anthropic, Ollama, OpenAIResponses
from stoic.providers.failures import reported
from tests.support.agents import add, results
from tests.support.model_server import ModelServer, sse

ERROR_CODES = set(get_args(ResponseError.model_fields["code"].annotation))
INCOMPLETE_REASONS = get_args(get_args(IncompleteDetails.model_fields["reason"].annotation)[0])


def message(block, reason):
    return sse(
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "message_delta", "delta": {"stop_reason": reason}},
    )


async def run(model):
    return await Agent(model, tools=[add], store=":memory:").run("Go")


async def test_a_reply_that_broke_its_schema_is_asked_for_again_and_its_calls_never_run():
    use = {"type": "tool_use", "id": "a", "name": "add", "input": {"x": 1, "y": 2}}
    with ModelServer(message(use, "schema_enforcement_failed"), "Done.") as server:
        result = await run(Anthropic("m", base_url=server.root))
    assert (result.text, results(result)) == ("Done.", [])


async def test_a_reply_that_ran_out_of_time_is_truncated():
    with ModelServer(message({"type": "text", "text": "Half"}, "server_timeout")) as server:
        assert (await run(Anthropic("m", base_url=server.root))).status == "truncated"


@pytest.mark.parametrize("reason", [*INCOMPLETE_REASONS, None])
async def test_an_incomplete_response_never_completes_a_run(reason):
    output = [{"type": "message", "content": [{"type": "output_text", "text": "Half"}]}]
    response = {"status": "incomplete", "incomplete_details": {"reason": reason}, "output": output}
    with ModelServer(sse({"type": "response.incomplete", "response": response})) as server:
        result = await run(OpenAIResponses("m", base_url=server.url))
    assert result.status == ("refused" if reason == "content_filter" else "truncated")


async def test_a_failed_response_is_retried_only_if_it_may_clear():
    retried = {code for code in ERROR_CODES if reported({"code": code, "message": "No"}).transient}
    assert retried == {"server_error", "rate_limit_exceeded", "vector_store_timeout"}

    response = {"status": "failed", "error": {"code": "invalid_image", "message": "No"}}
    with (
        ModelServer(then=sse({"type": "response.failed", "response": response})) as server,
        pytest.raises(ProviderError) as raised,
    ):
        await run(OpenAIResponses("m", base_url=server.url))
    assert (raised.value.kind, len(server.requests)) == ("invalid_request", 1)


@pytest.mark.parametrize("host", ["box", ":9", "box:9", "box/", "box:9/", "box/a", "box:9/a/", "[::1]/a"])
def test_ollama_host_is_read_as_its_own_client_reads_it(host, monkeypatch):
    monkeypatch.setenv("OLLAMA_HOST", host)
    assert Ollama("m").base_url == _parse_host(host)
