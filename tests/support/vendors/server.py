"""Stand-ins for the hosted vendors, each on a loopback port of its own.

A stand-in checks a request's credentials, validates it with the vendor's SDK types, and refuses what the
vendor is recorded or documented to refuse. Words that no source gives are the stand-in's own.
"""

import asyncio
import json
import os
import re
import socket
import threading
import traceback
from collections import deque
from itertools import count
from urllib.parse import unquote

import jsonschema
import pytest
from aiohttp import web

from tests.support.vendors import bedrock, chat, claude, credentials, gemini, ollama, responses, structured
from tests.support.vendors.conversation import (
    Call,
    Refusal,
    Reply,
    Request,
    Signature,
    Thought,
    digest,
    refuse_if,
)
from tests.support.vendors.credentials import LOCATION, PROJECT, REGION, Issuer, key_of

_GENERATE = (
    r"models/(?P<model>[^:/]+):(?P<method>generateContent$|streamGenerateContent(?=\?alt=sse$))(\?.*)?"
)
_VERTEX = f"/v1(beta1)?/projects/{PROJECT}/locations/{LOCATION}/publishers"

# For each vendor: its address's variable, the path in that address, its key's variable, and its routes.
VENDORS = {
    "openai": (
        "OPENAI_BASE_URL",
        "/v1",
        "OPENAI_API_KEY",
        {"/chat/completions": chat, "/responses": responses},
    ),
    "azure": (
        "AZURE_OPENAI_ENDPOINT",
        "",
        "AZURE_OPENAI_API_KEY",
        {"/openai/v1/chat/completions": chat, "/openai/v1/responses": responses},
    ),
    "anthropic": ("ANTHROPIC_BASE_URL", "", "ANTHROPIC_API_KEY", {"/v1/messages": claude}),
    "google": ("GOOGLE_GEMINI_BASE_URL", "", "GEMINI_API_KEY", {f"/v1(beta)?/{_GENERATE}": gemini}),
    "vertex": (
        "GOOGLE_VERTEX_BASE_URL",
        "",
        None,
        {
            f"{_VERTEX}/google/{_GENERATE}": gemini,
            f"{_VERTEX}/anthropic/models/(?P<model>[^:/]+):(?P<method>rawPredict|streamRawPredict)": claude,
        },
    ),
    "bedrock": (
        "AWS_ENDPOINT_URL_BEDROCK_RUNTIME",
        "",
        None,
        {"/model/(?P<model>[^/]+)/converse(?P<stream>-stream|)": bedrock},
    ),
    "ollama": ("OLLAMA_HOST", "", None, {"/api/chat": ollama}),
    "groq": ("GROQ_BASE_URL", "", "GROQ_API_KEY", {"/openai/v1/chat/completions": chat}),
    **{
        vendor: (f"{prefix}_BASE_URL", path, f"{prefix}_API_KEY", {"/chat/completions": chat})
        for vendor, prefix, path in [
            ("gemini", "GEMINI", "/v1beta/openai"),
            ("xai", "XAI", "/v1"),
            ("mistral", "MISTRAL", "/v1"),
            ("deepseek", "DEEPSEEK", ""),
            ("qwen", "DASHSCOPE", "/compatible-mode/v1"),
            ("kimi", "KIMI", "/v1"),
            ("minimax", "MINIMAX", "/v1"),
            ("openrouter", "OPENROUTER", "/api/v1"),
        ]
    },
}
_OF_THE_MACHINE = re.compile(
    r"(AWS|AZURE|GOOGLE|GCE|GCLOUD|CLOUDSDK|IDENTITY|IMDS|MSI|BOTO)_.*|.*_(API_KEY|AUTH_TOKEN|PROXY)",
    re.IGNORECASE,
)


class StandIns:
    """Every vendor answers with the next line of one script: text, a `call`, a list of those, or a `Refusal`.

    They serve from a thread of their own, so that blocking clients can use them.
    """

    def __enter__(self):
        self._numbers = count(1)
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        asyncio.run_coroutine_threadsafe(self._start(), self._loop).result()
        return self

    def __exit__(self, *_):
        asyncio.run_coroutine_threadsafe(self._runner.cleanup(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    async def _start(self):
        self._runner = web.ServerRunner(web.Server(self._answer, access_log=None), shutdown_timeout=0.01)
        await self._runner.setup()
        self.urls, self._names = {}, {}
        for name in [*VENDORS, "issuer"]:
            await web.TCPSite(self._runner, "127.0.0.1", 0).start()
            port = self._runner.addresses[-1][1]
            self._names[port] = name
            self.urls[name] = f"http://127.0.0.1:{port}{VENDORS[name][1] if name in VENDORS else ''}"

    def reset(self):
        self.issuer, self._script = Issuer(), deque()
        self.requests, self.refusals, self.faults = [], [], []

    def script(self, *lines):
        self._script.extend(lines)

    def allow(self, words):
        """Forgets the refusals with these words, of which there must be one."""
        assert any(words in each for each in self.refusals), f"No refusal said {words!r}."
        self.refusals = [each for each in self.refusals if words not in each]

    def environment(self, home):
        """Points every vendor, and each cloud's chain of credentials, at these stand-ins and nowhere else."""
        issuer = self.urls["issuer"]
        account = home / "service-account.json"
        account.write_text(credentials.service_account(f"{issuer}/google"))
        return {
            **{variable: self.urls[vendor] for vendor, (variable, *_) in VENDORS.items()},
            **{key: key_of(vendor) for vendor, (_, _, key, _) in VENDORS.items() if key},
            "HOME": str(home),
            "AWS_REGION": REGION,
            "AWS_EC2_METADATA_DISABLED": "true",
            "AWS_CONTAINER_CREDENTIALS_FULL_URI": f"{issuer}/aws",
            "GOOGLE_APPLICATION_CREDENTIALS": str(account),
            "GOOGLE_CLOUD_PROJECT": PROJECT,
            "GOOGLE_CLOUD_LOCATION": LOCATION,
            "NO_GCE_CHECK": "true",
            "GCE_METADATA_HOST": issuer.removeprefix("http://"),
            "GCE_METADATA_IP": issuer.removeprefix("http://"),
            "AZURE_TOKEN_CREDENTIALS": "ManagedIdentityCredential",
            "IDENTITY_ENDPOINT": f"{issuer}/azure",
            "IDENTITY_HEADER": credentials.IDENTITY_HEADER,
        }

    async def _answer(self, http):
        vendor = self._names[http.transport.get_extra_info("sockname")[1]]
        if vendor == "issuer":
            return await self.issuer.answer(http)
        if (vendor, http.path) == ("ollama", "/api/show"):
            return web.json_response(ollama.SHOWN)
        wire, body = responses, await http.read()
        try:
            wire, path = _route(vendor, http)
            request = Request(vendor, json.loads(body), wire.__name__.rpartition(".")[2])
            request.credential = self.issuer.check(vendor, http, body)
            refuse_if(http.content_type != "application/json", "The body must be application/json.", 415)
            refuse_if(
                vendor == "anthropic" and "anthropic-version" not in http.headers,
                "anthropic-version: required",
            )
            wire.read(request, path)
            structured.check(request)
            request.reply = self._reply(request)
            content_type, chunks = wire.write(request, request.reply)
        except Refusal as refusal:
            self.refusals.append(refusal.message)
            return web.json_response(wire.error(refusal), status=refusal.status)
        except Exception:
            self.faults.append(traceback.format_exc())
            return web.json_response({"error": {"message": self.faults[-1]}}, status=400)
        self.requests.append(request)
        response = web.StreamResponse(headers={"Content-Type": content_type})
        await response.prepare(http)
        for chunk in chunks:
            await response.write(chunk.encode() if isinstance(chunk, str) else chunk)
        return response

    def _reply(self, request):
        line, number = self._script.popleft(), next(self._numbers)
        if isinstance(line, Refusal):
            raise line
        parts = line if isinstance(line, list) else [line]
        if schema := structured.format_of(request):
            parts = [structured.as_text(part, schema) for part in parts]
        calls = [
            Call(f"{number}n{n}", part.name, part.arguments)
            for n, part in enumerate(parts)
            if not isinstance(part, str)
        ]
        for call in calls:  # A model writes only what the schema that it saw allows.
            jsonschema.validate(call.arguments, request.tools[call.name])
        text = f"Thought {number}, in private." if request.shows_thoughts else ""
        signature = Signature(request.signer, number, digest(text), request.prefix(len(request.turns)))
        thought = Thought(text, signature.sealed() if request.signer else "")
        thinks = request.effort != "off" and any(thought)
        return Reply(
            number,
            "".join(part for part in parts if isinstance(part, str)),
            calls,
            thought if thinks else None,
        )


def _route(vendor, http):
    _, base, _, routes = VENDORS[vendor]
    for pattern, wire in routes.items():
        if http.method == "POST" and (found := re.fullmatch(base + pattern, http.raw_path)):
            return wire, {name: unquote(value) for name, value in found.groupdict().items()}
    raise Refusal(f"Invalid URL ({http.method} {http.raw_path})", 404)


@pytest.fixture(scope="session")
def stand_ins():
    with StandIns() as servers:
        yield servers


@pytest.fixture
def vendors(stand_ins, tmp_path, monkeypatch):
    """Sets the environment to the stand-ins. A refusal that the test leaves in `refusals` fails it."""
    stand_ins.reset()
    for name in filter(_OF_THE_MACHINE.fullmatch, list(os.environ)):
        monkeypatch.delenv(name)
    for name, value in stand_ins.environment(tmp_path).items():
        monkeypatch.setenv(name, value)
    # google-auth reads these two only as it is imported, which may have happened already.
    monkeypatch.setattr("google.auth.compute_engine._metadata._NO_GCE_CHECK", True)
    monkeypatch.setattr(
        "google.auth.compute_engine._metadata._GCE_METADATA_HOST", os.environ["GCE_METADATA_HOST"]
    )

    def loopback_only(function, host_of):
        def guarded(*args, **options):
            if host_of(args) != "127.0.0.1":
                stand_ins.faults.append(f"Something tried to reach {host_of(args)}.")
                raise OSError(stand_ins.faults[-1])
            return function(*args, **options)

        return guarded

    monkeypatch.setattr(socket, "getaddrinfo", loopback_only(socket.getaddrinfo, lambda args: args[0]))
    monkeypatch.setattr(
        socket.socket, "connect", loopback_only(socket.socket.connect, lambda args: args[1][0])
    )
    yield stand_ins
    assert not stand_ins.faults + stand_ins.refusals, stand_ins.faults + stand_ins.refusals
