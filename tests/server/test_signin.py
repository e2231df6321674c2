"""The ways to sign in, and the origins whose pages may call the server."""

import asyncio
import json
import time
from contextlib import asynccontextmanager
from datetime import timedelta

import httpx
import jwt
import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer
from cryptography.hazmat.primitives.asymmetric import ec, rsa
from fastapi import HTTPException

from stoic import Agent, UsageError
from stoic.config.schema import load_config
from stoic.server import Principal, create_app, jwts
from stoic.storage.tokens import Tokens
from stoic.testing import ScriptedModel
from tests.support.command_line import stoic
from tests.support.serving import TOKEN, serving

ISSUER = "https://id.example.com/"
KEYS = {
    "old": ec.generate_private_key(ec.SECP256R1()),
    "new": rsa.generate_private_key(65537, 2048),
    "stranger": ec.generate_private_key(ec.SECP256R1()),
}
ALGORITHMS = {"old": "ES256", "new": "RS256", "stranger": "ES256"}
AGENT = '[[agents]]\nmodel = "local"\nstore = "agent.db"\n'


@asynccontextmanager
async def client_of(app):
    client = httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://stoic")
    async with app.router.lifespan_context(app), client:
        yield client


def helper():
    return Agent(ScriptedModel("Hi."), name="helper")


async def who(client, bearer):
    """Give the caller's sender, tenant and role, or else the status."""
    reply = await client.get("/v1/me", headers={"authorization": f"Bearer {bearer}"})
    return (
        tuple(map(reply.json().get, ("sender", "tenant", "role"))) if reply.is_success else reply.status_code
    )


async def test_a_token_of_the_command_line_works_until_another_process_revokes_it(tmp_path):
    (tmp_path / "stoic.toml").write_text(AGENT)

    async def command(*words):
        return await asyncio.to_thread(stoic, "token", *words, cwd=tmp_path)

    async with client_of(create_app(tmp_path / "stoic.toml", token=TOKEN)) as client:
        made = await command("create", "--role", "approver", "--tenant", "acme", "--sender", "ann")
        text = made.stdout.strip()
        assert await who(client, text) == ("ann", "acme", "approver")
        assert await who(client, text[:-1] + "x") == 401
        (listed,) = json.loads((await command("list", "--json")).stdout)
        assert (listed["status"], round(listed["expires"] - listed["created"])) == ("active", 90 * 86400)
        assert not any(
            text[-48:].encode() in file.read_bytes() for file in tmp_path.glob("agent.db*") if file.is_file()
        )
        assert (await command("revoke", listed["id"])).returncode == 0
        assert await who(client, text) == 401
        assert await who(client, TOKEN) == (None, None, "admin")


@pytest.mark.parametrize(
    ("fields", "problem"),
    [
        ({"role": "root"}, "Unknown role"),
        ({"tenant": "acme"}, "needs a sender"),
        ({"sender": ""}, "A sender"),
    ],
)
def test_a_principal_is_checked(fields, problem):
    with pytest.raises(UsageError, match=problem):
        Principal(**fields)


async def test_a_stream_ends_with_its_token():
    agent = Agent(ScriptedModel("One.", "Two."), name="helper")
    await agent.run("Go", session="s", tenant="acme", sender="ann")
    text, token = await Tokens(agent.store).create("user", "acme", "ann", timedelta(days=1))
    headers = {"authorization": f"Bearer {text}", "accept": "text/event-stream"}
    async with (
        serving(agent) as api,
        api.http.get("/v1/sessions/s/events?follow=true", headers=headers) as reply,
    ):
        await reply.content.readuntil(b"run_ended")
        await Tokens(agent.store).revoke(token.id)
        await agent.run("Again", session="s", tenant="acme")
        assert b"Again" not in await reply.content.read()


class Provider:
    """An identity provider that publishes the keys it is told to."""

    def __init__(self):
        self.published, self.fetches, self.is_down = ["old"], 0, False

    async def keys(self, request):
        self.fetches += 1
        keys = [
            jwt.get_algorithm_by_name(ALGORITHMS[id]).to_jwk(KEYS[id].public_key(), as_dict=True)
            | {"kid": id}
            for id in self.published
        ]
        return web.json_response({"keys": keys}, status=503 if self.is_down else 200)


def signed(key="old", kid=None, **claims):
    usual = {"iss": ISSUER, "aud": "stoic", "sub": "ann", "org": {"id": "acme"}, "exp": time.time() + 600}
    claims = {name: value for name, value in (usual | claims).items() if value is not None}
    return jwt.encode(claims, KEYS[key], ALGORITHMS[key], {"kid": kid or key})


@pytest.fixture
async def provider(tmp_path, monkeypatch):
    monkeypatch.setattr(jwts, "_BETWEEN_FETCHES", 0.05)
    provider, site = Provider(), web.Application()
    site.router.add_get("/keys", provider.keys)
    async with TestServer(site) as server:
        (tmp_path / "stoic.toml").write_text(
            f"""{AGENT}
            [server.jwt]
            jwks_url = "{server.make_url("/keys")}"
            issuer = "{ISSUER}"
            audience = "stoic"
            tenant_claim = "org.id"
            role_claim = "https://example.com/groups"
            roles = {{ leads = "approver", owners = "admin" }}
            """
        )
        async with client_of(create_app(tmp_path / "stoic.toml")) as provider.client:
            yield provider


@pytest.mark.parametrize(
    ("groups", "role"),
    [(None, "user"), ("admin", "user"), ("leads", "approver"), (["owners", {}, "leads"], "admin")],
)
async def test_claims_say_who_it_is(provider, groups, role):
    assert await who(provider.client, signed(**{"https://example.com/groups": groups})) == (
        "ann",
        "acme",
        role,
    )


async def test_a_jwt_that_is_wrong_in_any_way_gets_401(provider):
    claims = jwt.decode(signed(), options={"verify_signature": False})
    wrong = {
        "expired": signed(exp=time.time() - 1),
        "endless": signed(exp=None),
        "early": signed(nbf=time.time() + 600),
        "issuer": signed(iss=ISSUER[:-2]),
        "audience": signed(aud="another"),
        "no audience": signed(aud=None),
        "no sender": signed(sub=None),
        "a sender who would be trimmed into another": signed(sub="ann "),
        "an admin with no tenant": signed(org=None, **{"https://example.com/groups": "owners"}),
        "an empty tenant": signed(org={"id": ""}),
        "unknown key": signed("stranger"),
        "another's signature": signed("stranger", kid="old"),
        "another kind of key": signed("new", kid="old"),
        "unsigned": jwt.encode(claims, None, "none", {"kid": "old"}),
        "shared secret": jwt.encode(claims, "s" * 32, "HS256", {"kid": "old"}),
        "no JWT": "a.b.c",
        "nothing": "",
    }
    assert {name: await who(provider.client, each) for name, each in wrong.items()} == dict.fromkeys(
        wrong, 401
    )


async def test_a_jwt_that_was_accepted_still_expires(provider, monkeypatch):
    assert await who(provider.client, text := signed()) != 401
    later = time.time() + 601
    monkeypatch.setattr(time, "time", lambda: later)
    assert await who(provider.client, text) == 401


async def test_keys_rotate(provider):
    assert await who(provider.client, old := signed()) == ("ann", "acme", "user")
    provider.published = ["new"]
    assert await who(provider.client, signed("new")) == ("ann", "acme", "user")
    assert await who(provider.client, old) == 401


async def test_made_up_keys_share_their_fetches(provider):
    tokens = [signed("stranger", kid=f"k{number}") for number in range(30)]
    assert set(await asyncio.gather(*(who(provider.client, each) for each in tokens))) == {401}
    assert provider.fetches <= 4


async def test_a_provider_that_is_down_lets_nobody_new_in(provider):
    provider.is_down = True
    assert await who(provider.client, signed()) == 503
    provider.is_down = False
    assert await who(provider.client, signed()) == ("ann", "acme", "user")
    provider.is_down = True
    assert [await who(provider.client, signed(key, sub="bob")) for key in ("new", "old")] == [
        401,
        ("bob", "acme", "user"),
    ]


@pytest.mark.parametrize(
    ("lines", "problem"),
    [
        ('origins = ["https://example.com/app"]', "is no origin"),
        ('jwt = { jwks_url = "https://example.com", issuer = "i" }', "'audience' is missing"),
        ('jwt = { jwks_url = "http://example.com", issuer = "i", audience = "a" }', "must start with https"),
        (
            'jwt = { jwks_url = "https://a", issuer = "i", audience = "a", algorithms = ["HS256"] }',
            "public-key",
        ),
    ],
)
def test_unsafe_settings_are_refused(tmp_path, lines, problem):
    (tmp_path / "stoic.toml").write_text(f"[server]\n{lines}")
    with pytest.raises(UsageError, match=problem):
        load_config(tmp_path / "stoic.toml")


async def test_authenticate_says_who_it_is_and_fails_closed(caplog):
    async def authenticate(request):
        match request.headers["authorization"].removeprefix("Bearer "):
            case "ann":
                await request.body()
                return Principal("ann", "acme", metadata={"plan": "pro"})
            case "banned":
                raise HTTPException(403, "Banned.")
            case "broken":
                raise RuntimeError("The directory is down.")
            case "sloppy":
                return True

    agent = helper()
    async with client_of(create_app([agent], token=TOKEN, authenticate=authenticate)) as client:
        assert [await who(client, each) for each in ("bob", "banned", "broken", "sloppy")] == [
            401,
            403,
            503,
            503,
        ]
        assert "The directory is down." in caplog.text
        assert await who(client, TOKEN) == (None, None, "admin")
        goal = {"goal": "Go", "wait": True}
        reply = await client.post(
            "/v1/agents/helper/runs", json=goal, headers={"authorization": "Bearer ann"}
        )
        assert reply.json()["text"] == "Hi."
        (info,) = await agent.store.sessions()
        assert (info.tenant, info.sender, info.metadata) == ("acme", "ann", {"plan": "pro"})


async def test_only_listed_origins_may_call_and_a_cookie_serves_no_other():
    app = create_app(
        [helper()], authenticate=lambda _: Principal("ann"), origins=["https://App.example.com:443/"]
    )
    ours, theirs = {"origin": "https://app.example.com"}, {"origin": "https://other.example.com"}
    asking = {"access-control-request-method": "POST", "access-control-request-headers": "authorization"}
    async with client_of(app) as client:
        allowed = await client.options("/v1/agents/helper/runs", headers=ours | asking)
        assert (allowed.status_code, allowed.headers["access-control-allow-origin"]) == (200, ours["origin"])
        refused = await client.options("/v1/agents/helper/runs", headers=theirs | asking)
        assert "access-control-allow-origin" not in refused.headers
        missing = await client.post("/v1/sessions/s/interrupt", headers=ours)
        assert missing.status_code == 404
        assert "x-vercel-ai-ui-message-stream" in missing.headers["access-control-expose-headers"]
        for origin, status in ((theirs["origin"], 403), ("null", 403), ("http://stoic", 404)):
            assert (
                await client.post("/v1/sessions/s/interrupt", headers={"origin": origin})
            ).status_code == status
