"""Each server's words for a failure are read as what they mean."""

import ssl

import pytest
import trustme
from aiohttp import web

from stoic import Agent, ProviderError
from stoic.providers import OpenAI
from stoic.testing import ScriptedModel, call
from stoic.tools import RemoteAgent
from tests.support import wires
from tests.support.model_server import ModelServer, failure, sse

OVERFLOWS = [
    "The input (12000 tokens) is longer than the model's context length (8000 tokens).",
    "Input tokens exceed the configured limit of 8000 tokens.",
    "Input is too long for requested model.",
    "litellm.ContextWindowExceededError: refused upstream",
    "Please reduce the length of the messages or completion.",
    "Your input exceeds the context window of this model.",
    "input length and `max_tokens` exceed context limit: 188240 + 32000 > 200000",
    "request (9000 tokens) exceeds the available context size (8192 tokens)",
    "The input token count (2000000) exceeds the maximum number of tokens allowed (1048576).",
    "Request payload size exceeds the limit: 20971520 bytes.",
    "`inputs` tokens + `max_new_tokens` must be <= 4096",
    "Current length is 9000 while limit is 8192",
    "This model's maximum prompt length is 131072 but the request contains 200000 tokens.",
    "Invalid 'messages[1].content': string too long. Expected a string with maximum length 10485760",
    "too many tokens: the prompt cannot hold more than 4081",
    "Input text length should not exceed 8000",
]
KINDS = [
    *((failure(400, words), "context_overflow") for words in OVERFLOWS),
    (failure(413, "Request Entity Too Large"), "context_overflow"),
    (
        failure(429, "Request too large for m in org-1 on tokens per min (TPM): Limit 30000"),
        "context_overflow",
    ),
    (
        failure(429, "Rate limit reached for m on tokens per min. Reduce the length of the prompt."),
        "rate_limit",
    ),
    (failure(429, "Too many tokens, please wait before trying again."), "rate_limit"),
    (
        failure(429, "You exceeded your current quota, please check your plan and billing details."),
        "rate_limit",
    ),
    (
        failure(400, "Invalid 'user': string too long. Expected a string with maximum length 64"),
        "invalid_request",
    ),
    (failure(400, "prompt_cache_key exceeds the maximum length"), "invalid_request"),
    (failure(400, "max_tokens: 200000 > 128000, which is the maximum allowed"), "invalid_request"),
    (failure(504, "Deadline exceeded before the context was built"), "server_error"),
    (failure(500, "context deadline exceeded"), "server_error"),
    (failure(400, "You have reached your specified API usage limits."), "quota"),
    (failure(400, "Your credit balance is too low to access the API."), "quota"),
    (failure(429, "Until next month.", details={"error_code": "enforced_spend_limit_reached"}), "quota"),
    (failure(403, "m requires moderation on OpenRouter. Your input was flagged."), "invalid_request"),
    (failure(403, "Forbidden"), "auth"),
    (failure(400, "The requested model does not exist.", code="model_not_found"), "not_found"),
    (sse({"error": {"type": "overloaded_error", "message": "Later"}}), "overloaded"),
]


async def test_each_wording_has_its_kind():
    with ModelServer(*(response for response, _ in KINDS)) as server:
        agent = Agent(OpenAI("m", base_url=server.url, retries=0), store=":memory:")
        for response, kind in KINDS:
            with pytest.raises(ProviderError) as raised:
                await agent.run("Go")
            assert raised.value.kind == kind, response.chunks


@pytest.mark.parametrize("refusal", [failure(400, OVERFLOWS[0]), failure(413, "Too large")])
async def test_a_window_that_was_assumed_too_large_is_found_by_compacting(refusal):
    history = [{"role": role, "content": "some words " * 110} for role in ("user", "assistant") * 20]
    with ModelServer(then=lambda request: refusal if len(str(request)) > 16_000 else "Fine.") as server:
        model = OpenAI("qwen9-max", base_url=server.url, vendor="qwen")
        assert (await Agent(model, store=":memory:").run("Go on.", history=history)).text == "Fine."


@pytest.fixture
async def company(tmp_path):
    """The address of a server whose certificate is from a company's own authority, which is in ca.pem."""
    authority, tls = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")

    async def answer(request):
        if request.method == "GET":
            return web.Response(status=418)
        return web.json_response(wires.chat(False, "Done.", [], 1)[0])

    runner = web.ServerRunner(web.Server(answer, access_log=None))
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0, ssl_context=tls).start()
    yield f"https://127.0.0.1:{runner.addresses[0][1]}"
    await runner.cleanup()


async def test_a_certificate_is_blamed_until_its_authority_is_trusted(company, tmp_path, monkeypatch):
    agent = Agent(OpenAI("m", base_url=company), store=":memory:")
    with pytest.raises(ProviderError, match=r"certificate is not trusted.*SSL_CERT_FILE"):
        await agent.run("Go")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
    assert (await agent.run("Go")).text == "Done."


async def test_a_remote_agent_trusts_the_same_authorities(company, tmp_path, monkeypatch):
    async def result():
        model = ScriptedModel(call("peer", goal="Go"), "Done.")
        agent = Agent(
            model, tools=[RemoteAgent(company, name="peer", description="A peer.")], store=":memory:"
        )
        return (await agent.run("Go")).messages[2].text

    assert "CERTIFICATE_VERIFY_FAILED" in await result()
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
    assert "418" in await result()
