"""The official suite's client scenarios, each played by an agent and by the person who looks after it."""

import asyncio
import json
import os
import re
import shlex
import socket
import subprocess
import sys

import httpx2

from stoic import StoicError
from stoic.testing import call
from stoic.tools import MCP, ClientCredentials, OAuth
from tests.support.agents import scripted
from tests.support.needs import program
from tests.tools.mcp.helpers import HERE, ON_LOOPBACK
from tests.tools.mcp.hosted import browse

# In these two the client is meant to give up.
REFUSALS = {"auth/resource-mismatch": "a different resource", "auth/scope-retry-limit": "more scopes"}


def call_each(request):
    calls = [call(tool.name, **dict.fromkeys(tool.parameters["properties"], 2)) for tool in request.tools]
    return calls or "There are no tools."


async def auth_for(scenario, url, given):
    """The settings that a user would be handed. The suite leaves out the issuer, so it is looked up."""
    if scenario == "auth/basic-cimd":
        with socket.create_server(("127.0.0.1", 0)) as free:
            back = f"http://127.0.0.1:{free.getsockname()[1]}/callback"
        return OAuth(
            client_metadata_url="https://conformance-test.local/client-metadata.json", redirect_uri=back
        )
    if "client_id" not in given:
        return None
    async with httpx2.AsyncClient(trust_env=False) as client:
        found = await client.get(url.replace("/mcp", "/.well-known/oauth-protected-resource/mcp"))
    client = {"client_secret": given.get("client_secret"), "issuer": found.json()["authorization_servers"][0]}
    if scenario == "auth/pre-registration":
        return OAuth(client_id=given["client_id"], **client)

    async def from_identity_provider(issuer, resource):
        form = {
            "grant_type": "urn:ietf:params:oauth:grant-type:token-exchange",
            "requested_token_type": "urn:ietf:params:oauth:token-type:id-jag",
            "subject_token_type": "urn:ietf:params:oauth:token-type:id_token",
            "subject_token": given["idp_id_token"],
            "client_id": given["idp_client_id"],
        }
        async with httpx2.AsyncClient(trust_env=False) as client:
            reply = await client.post(
                given["idp_token_endpoint"], data=form | {"audience": issuer, "resource": resource}
            )
        return reply.json()["access_token"]

    return ClientCredentials(
        given["client_id"],
        private_key=given.get("private_key_pem"),
        algorithm=given.get("signing_algorithm", "RS256"),
        assertion=from_identity_provider if "idp_id_token" in given else None,
        **client,
    )


async def play(scenario, url, given):
    """Run an agent, and log in whenever it says so. Give what went wrong."""
    server = MCP(url, auth=await auth_for(scenario, url, given))
    async with scripted(call_each, "Done.", tools=[server]) as agent:
        agent.on_suspend = lambda pending: {} if pending.kind == "question" else None
        for logins in range(3):
            try:
                result = await (agent.wake("s") if logins else agent.run("Go", session="s"))
                errors = [each.text for each in result.messages if each.is_error]
                problem = "\n".join([*errors, *(each.reason for each in result.pending)])
            except StoicError as error:
                problem = str(error)
            if "stoic mcp login" not in problem:
                break
            await server.login(browse)
    return problem


async def conformance(tmp_path, *selection):
    problems = {}

    async def serve(reader, writer):
        scenario, url, given = json.loads(await reader.readline())
        try:
            problems[scenario] = await play(scenario, url, given)
        except Exception as error:
            problems[scenario] = repr(error)
        writer.write(problems[scenario].encode())
        writer.close()

    async with await asyncio.start_server(serve, "127.0.0.1", 0) as server:
        port = str(server.sockets[0].getsockname()[1])
        client = shlex.join([sys.executable, "-S", str(HERE / "conformance_client.py"), port])
        done = await asyncio.to_thread(
            subprocess.run,
            [program("conformance"), "client", "--command", client, "--timeout", "100000", *selection],
            cwd=tmp_path,
            env=os.environ | ON_LOOPBACK,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
    return done.stdout, {scenario: problem for scenario, problem in problems.items() if problem}


async def test_every_client_scenario_passes(tmp_path):
    output, problems = await conformance(tmp_path, "--suite", "all")
    verdicts = dict(re.findall(r"(?m)^\W+ (\S+): [1-9]\d* passed, (.*)$", output))
    if verdicts.get("sse-retry") != "0 failed":  # It times a reconnection, which the other 25 can hold up.
        alone, _ = await conformance(tmp_path, "--scenario", "sse-retry")
        assert "OVERALL: PASSED" in alone, alone
        verdicts["sse-retry"] = "0 failed"
    assert list(verdicts.values()) == ["0 failed"] * 26, output
    assert problems.keys() == REFUSALS.keys() and all(REFUSALS[name] in problems[name] for name in problems)
