"""What each role may see and decide. `test_every_route.py` checks that nothing crosses."""

import pytest

from stoic import Agent, tool
from stoic._util.secrets import protect
from stoic.governance import Governance
from stoic.storage import ScopedStore, SQLiteStore
from stoic.storage.tokens import Tokens
from stoic.testing import ScriptedModel, call
from tests.support.serving import eventually, serving

PEOPLE = {
    "ann": ("user", "acme"),
    "bob": ("user", "acme"),
    "lee": ("approver", "acme"),
    "max": ("approver", "acme"),
    "ada": ("admin", "acme"),
    "gil": ("user", "globex"),
}


@tool
def refund(usd: int) -> str:
    """Refund an order."""
    return f"Refunded {usd}."


def reply(request):
    last = request.messages[-1]
    return call("refund", usd=int(last.text)) if last.text.isdecimal() else f"I heard: {last.text}"


class Shop:
    """`await shop(name, route)` sends a request as that person."""

    def __init__(self, api, agent, bearers):
        self.api, self.agent, self.bearers = api, agent, bearers

    def __call__(self, name, route, body=None, headers=(), **options):
        headers = {"authorization": f"Bearer {self.bearers[name]}", **dict(headers)}
        return self.api(route, body, headers=headers, **options)

    def run(self, name, goal, session="s", **options):
        body = {"goal": goal, "session": session, "wait": True}
        return self(name, "POST /agents/shop/runs", body, **options)

    async def approver_of(self, session):
        async def is_done():
            return (await self("ada", f"GET /sessions/{session}"))["status"] == "completed"

        await eventually(is_done)
        rows = (await self("ada", f"GET /sessions/{session}/audit"))["audit"]
        (name,) = (row["by"] for row in rows if row["by"] != row["stage"])
        return name


@pytest.fixture
async def shop(tmp_path):
    agent = Agent(
        ScriptedModel(then=reply),
        name="shop",
        tools=[refund],
        governance=Governance(confirm=["refund"], ask=["refund(usd>100)"]),
        store=tmp_path / "shop.db",
    )
    tokens = Tokens(agent.store)
    bearers = {name: (await tokens.create(*who, name, None))[0] for name, who in PEOPLE.items()}
    async with serving(agent) as api:
        yield Shop(api, agent, bearers)


async def test_an_ask_call_needs_another_approver_and_the_audit_has_their_real_name(shop):
    for sender in ("ann", "lee"):
        (pending,) = (await shop.run(sender, "500", sender))["pending"]
        approve = f"POST /sessions/{sender}/calls/{pending['id']}/approve"
        await shop(sender, approve, expect=403)
        await shop("bob", approve, expect=404)
        await shop("max", approve, {"by": "the director"})
        assert await shop.approver_of(sender) == "max"


async def test_a_confirm_call_is_for_its_own_sender_as_it_stands(shop):
    (pending,) = (await shop.run("ann", "5"))["pending"]
    approve = f"POST /sessions/s/calls/{pending['id']}/approve"
    await shop("lee", approve, expect=403)
    await shop("ann", approve, {"arguments": {"usd": 99}}, expect=403)
    await shop("ann", approve)
    assert await shop.approver_of("s") == "ann"


@pytest.mark.parametrize(("usd", "status"), [("5", "completed"), ("500", "suspended")])
async def test_a_chat_settles_only_what_its_user_may(shop, usd, status):
    (pending,) = (await shop.run("ann", usd))["pending"]
    part = {"type": "tool-refund", "state": "approval-responded"}
    part["approval"] = {"id": pending["id"], "approved": True}
    body = {"id": "s", "messages": [{"id": "m", "role": "assistant", "parts": [part]}]}
    headers = {"authorization": f"Bearer {shop.bearers['ann']}"}
    async with shop.api.http.post("/v1/agents/shop/chat", json=body, headers=headers) as response:
        assert "[DONE]" in await response.text()
    assert (await shop("ann", "GET /sessions/s"))["status"] == status
    assert status == "suspended" or await shop.approver_of("s") == "ann"


async def test_two_tenants_share_an_id_and_the_operator_reaches_each(shop):
    for name, usd in (("ann", "500"), ("gil", "600")):
        await shop.run(name, usd)
    waiting = {each["tenant"]: each for each in (await shop.api("GET /pending"))["pending"]}
    assert {tenant: each["arguments"]["usd"] for tenant, each in waiting.items()} == {
        "acme": 500,
        "globex": 600,
    }
    await shop.api("GET /sessions/s", expect=404)
    await shop.api(f"POST /sessions/s/calls/{waiting['acme']['id']}/approve?tenant=acme", {"by": "Pat"})
    assert await shop.approver_of("s") == "Pat"
    assert (await shop("gil", "GET /sessions/s"))["status"] == "suspended"


async def test_an_error_does_not_mention_the_store_even_if_its_place_is_a_secret(shop):
    for _ in range(2):
        refused = await shop("ann", "GET /sessions/none", expect=404)
        assert refused["error"]["message"] == "There is no session 'none'."
        protect(str(shop.agent.store))  # `store_env` does this.


async def test_an_idempotency_key_is_each_senders_own(shop):
    key = {"idempotency-key": "one"}
    texts = [(await shop.run(name, name, None, headers=key))["text"] for name in ("ann", "bob", "gil", "ada")]
    assert texts == [f"I heard: {name}" for name in ("ann", "bob", "gil", "ada")]


async def test_a_session_and_its_fork_stay_their_senders_whoever_adds_to_them(shop):
    await shop.run("ann", "Hello.")
    await shop.run("ada", "This is the admin.")
    await shop.run("ada", "Mine.", "own")
    await shop("ann", "POST /sessions/s/fork", {"name": "copy"})
    await shop("ada", "POST /sessions/s/fork", {"name": "second"})
    listed = {each["id"]: each["sender"] for each in (await shop("lee", "GET /sessions"))["sessions"]}
    assert listed == {"s": "ann", "copy": "ann", "second": "ann", "own": "ada"}
    for name in ("bob", "gil"):
        await shop(name, "GET /sessions/copy", expect=404)
    await shop.run("bob", "Mine too.", "other")
    async with shop.api.http.post(
        "/v1/sessions/other/fork",
        json={"name": "s"},
        headers={"authorization": f"Bearer {shop.bearers['bob']}"},
    ) as response:
        assert 400 <= response.status < 500
    assert (await shop("ann", "GET /sessions/s"))["text"] == "I heard: This is the admin."


async def test_users_who_forget_themselves_share_one_rewrite_of_the_store(shop, monkeypatch, tmp_path):
    rewrites, rewrite = [], SQLiteStore._scrub
    monkeypatch.setattr(SQLiteStore, "_scrub", lambda store: rewrites.append(store) or rewrite(store))
    for name in ("ann", "ann", "ada"):
        await shop.run(name, "xyzzyplugh", "first")
        await shop(name, "DELETE /sessions/first")
        await shop.run(name, "xyzzyplugh")
        await shop(name, "POST /agents/shop/memory", {"text": "xyzzyplugh", "sender": name})
        assert await shop(name, f"DELETE /agents/shop/senders/{name}") == {"sessions": 1}
    assert not rewrites and not await ScopedStore(shop.agent.store, "acme").sessions()
    for _ in range(2):
        await shop.api.app.state.scrubber.catch_up()
    assert len(rewrites) == 1
    assert not any(b"xyzzyplugh" in file.read_bytes() for file in tmp_path.glob("shop.db*") if file.is_file())
