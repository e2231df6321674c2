import asyncio
import re
from types import SimpleNamespace

import aiohttp
import pytest
from fastapi import FastAPI

from stoic import Blocked, Limits, ProviderError
from stoic.governance import Governance
from stoic.storage import StoreError
from stoic.testing import call
from stoic.tools import ask_user
from tests.support.agents import Stall, add, scripted
from tests.support.bank import Bank
from tests.support.serving import asking_fleet, serving

RUNS, ADD = "POST /agents/agent/runs", call("add", x=1, y=2)


async def test_a_run_streams_and_resumes():
    stall = Stall()
    async with serving(scripted(stall, tools=[add])) as api:
        session = (await api(RUNS, {"goal": "Go"}, expect=202))["session"]
        frames = []
        async for frame in api.frames(session):
            frames.append(frame)
            stall.go_on.set()
        kinds = [each.get("event") or each["data"]["type"] for each in frames]
        assert kinds[-4:] == ["text_delta", "text_delta", "replied", "run_ended"]
        logged = [each for each in frames if "id" in each]
        assert [each async for each in api.frames(session, 2)] == logged[2:]
        assert (await api(f"GET /sessions/{session}/events"))["events"] == [each["data"] for each in logged]


async def test_a_client_that_goes_away_does_not_stop_the_run():
    stall = Stall()
    async with serving(scripted(stall)) as api:
        await stall.crash(api(RUNS, {"goal": "Go", "session": "s", "wait": True}))
        stall.go_on.set()
        assert (await api.reaches("s", "completed"))["text"] == "Went on."


async def test_a_repeated_key_starts_nothing_and_a_busy_session_is_refused():
    stall, key = Stall(), {"headers": {"idempotency-key": "k"}}
    async with serving(scripted(stall)) as api:
        first = await api(RUNS, {"goal": "Go"}, **key)
        await stall.started.wait()
        assert await api(RUNS, {"goal": "Go"}, **key) == first
        await api(RUNS, {"goal": "Other", "session": first["session"]}, expect=409)
        await api(f"DELETE /sessions/{first['session']}", expect=409)
        stall.go_on.set()
        assert (await api(RUNS, {"goal": "Go", "wait": True}, **key))["text"] == "Went on."
    assert stall.runs == 1


async def test_calls_are_approved_denied_and_answered():
    calls = [ADD, ADD, call("ask_user", question="Who?")]
    agent = scripted(
        calls,
        lambda r: "|".join(m.text for m in r.messages[-3:]),
        tools=[add, ask_user],
        governance=Governance(ask=["add"]),
    )
    async with serving(agent) as api:
        assert (await api(RUNS, {"goal": "Go", "session": "s", "wait": True}))["status"] == "suspended"
        first, second, third = (
            f"POST /sessions/s/calls/{each['id']}" for each in (await api("GET /pending"))["pending"]
        )
        await api(f"{first}/approve", {"by": "on-call"})
        await api(f"{first}/deny", expect=409)
        await api(f"{second}/deny", {"reason": "No."})
        await api(f"{third}/answer", {"value": "Ada"})
        assert (await api.reaches("s", "completed"))["text"] == "3|This call was denied: No.|Ada"
        assert "on-call" in [row["by"] for row in (await api("GET /sessions/s/audit"))["audit"]]


async def test_a_session_is_interrupted_signalled_woken_forked_and_deleted():
    stall = Stall()
    async with serving(scripted(stall, ProviderError("Down."), then=lambda r: r.messages[-1].text)) as api:
        await api(RUNS, {"goal": "Go", "session": "s"})
        await stall.started.wait()
        await api("POST /sessions/s/interrupt")
        await api.reaches("s", "user_abort")
        await api("POST /sessions/s/signal", {"kind": "alert"})
        assert (await api.reaches("s", "error"))["error"] == "Down."
        await api("POST /sessions/s/wake")
        assert (await api.reaches("s", "completed"))["text"] == "[Signal: alert]"
        await api("POST /sessions/s/fork", {"turn": 0, "name": "t"})
        await api.reaches("t", "completed")
        assert len((await api("GET /sessions/t/context"))["turns"]) == 1
        await api("DELETE /sessions/s")
        await api("GET /sessions/s", expect=404)


async def test_sessions_page_with_ties_and_filters():
    async with serving(scripted(then="Done.")) as api:
        await asyncio.gather(*(api(RUNS, {"goal": f"Job {n}%", "wait": True}) for n in range(25)))
        seen, cursor = [], ""
        while cursor is not None:
            page = await api("GET /sessions", params={"limit": 4, "cursor": cursor, "status": "completed"})
            seen, cursor = seen + [each["id"] for each in page["sessions"]], page["next"]
        assert len(seen) == len(set(seen)) == 25
        assert len((await api("GET /sessions", params={"q": "b 2%"}))["sessions"]) == 1
        assert (await api("GET /sessions?agent=other"))["sessions"] == []


async def test_a_senders_messages_are_answered_in_order_remembered_and_forgotten():
    async with serving(scripted(then=lambda r: f"Re {r.messages[-1].text}")) as api:
        for number in range(3):
            await api("POST /agents/agent/conversations", {"sender": "ada", "message": f"m{number}"})
        last = await api(
            "POST /agents/agent/conversations", {"sender": "ada", "message": "bees", "wait": True}
        )
        assert (last["text"], (await api(f"GET /sessions/{last['session']}"))["turns"]) == ("Re bees", 4)
        added = await api("POST /agents/agent/memory", {"text": "Keeps wasps"})
        assert "bees" in [each["text"] for each in (await api("GET /agents/agent/memory?q=bees"))["entries"]]
        await api("DELETE /agents/agent/senders/ada")
        await api(f"DELETE /agents/agent/memory/{added['id']}")
        assert (await api("GET /agents/agent/memory"))["entries"] == []


async def test_limits_and_bad_requests():
    def check_input(text):
        if text == "secret":
            raise Blocked("No.")

    stall = Stall()
    agent = scripted(
        then=stall, guardrails=[SimpleNamespace(check_input=check_input)], limits=Limits(turns=2)
    )
    async with serving(agent, concurrency=1, queue=1) as api:
        for body, status in (
            ({}, 400),
            ({"goal": "secret"}, 400),
            ({"gaol": "x"}, 422),
            ({"goal": "x", "project": "/tmp"}, 400),
        ):
            await api(RUNS, body, expect=status)
        await api("POST /agents/other/runs", {"goal": "x"}, expect=404)
        await api(RUNS, data=b'{"goal": "\\ud800"}', headers={"content-type": "application/json"}, expect=422)
        await api(RUNS, data=b"", headers={"content-length": "11000000"}, expect=413)
        for session in "ab":
            await api(RUNS, {"goal": "x", "session": session, "limits": {"turns": 99}})
        await api(RUNS, {"goal": "x"}, expect=429)
        await stall.started.wait()
        assert stall.runs == 1
        stall.go_on.set()
        await api.reaches("b", "completed")
        assert (await api("GET /sessions/b/events"))["events"][0]["limits"] == {"turns": 2}


@pytest.mark.parametrize("prefix", ["", "/inner"])
async def test_nothing_is_open_without_the_token(prefix):
    def mounted(app):
        outer = FastAPI()
        outer.mount(prefix, app)
        return outer if prefix else app

    async with serving(scripted(), wrap=mounted) as api, aiohttp.ClientSession(api.url) as stranger:
        routes = {(method, path) for path, each in api.app.openapi()["paths"].items() for method in each}
        routes |= {
            (m.lower(), each.path) for each in api.app.routes for m in getattr(each, "methods", None) or ()
        }
        assert len(routes) > 25
        opened = set()
        for method, path in routes:
            for headers in ({}, {"authorization": "Bearer wrong", "origin": "http://other.invalid"}):
                async with stranger.request(
                    method, prefix + re.sub(r"{.*?}", "x", path), headers=headers
                ) as response:
                    assert "access-control-allow-origin" not in response.headers
                    opened |= set() if response.status == 401 else {path.partition("{")[0]}
        assert opened - {"/", "/static/", "/openapi.json"} == {"/v1/health"}
        async with api.http.get(f"{prefix}/v1/agents") as response:
            assert response.status == 200


async def test_a_key_finds_its_own_run_and_cannot_be_used_for_another():
    async with serving(scripted(then=lambda request: request.messages[-1].text.upper())) as api:

        async def say(message, key, **options):
            body = {"sender": "bob", "message": message, "wait": True}
            return await api(
                "POST /agents/agent/conversations", body, headers={"idempotency-key": key}, **options
            )

        replies = [await say(*each) for each in [("alpha", "m1"), ("beta", "m2"), ("alpha", "m1")]]
        assert [reply["text"] for reply in replies] == ["ALPHA", "BETA", "ALPHA"]
        assert "another request" in (await say("gamma", "m1", expect=400))["error"]["message"]


async def test_a_name_may_have_a_slash():
    async with serving(scripted(then="Hi.")) as api:
        await api(RUNS, {"goal": "Go", "session": "team/a %41", "wait": True})
        assert (await api("GET /sessions/team%2Fa%20%2541"))["id"] == "team/a %41"
        await api("POST /agents/agent/conversations", {"sender": "a/b", "message": "Hello", "wait": True})
        assert await api("DELETE /agents/agent/senders/a%2Fb") == {"sessions": 1}


async def test_a_queued_run_is_not_listed_as_running_and_can_be_interrupted():
    stall = Stall()
    async with serving(scripted(stall), concurrency=1) as api:
        for session in "ab":
            await api(RUNS, {"goal": "Go", "session": session})
            await stall.started.wait()
        assert [each["id"] for each in (await api("GET /sessions?status=running&limit=1"))["sessions"]] == [
            "a"
        ]
        await api("POST /sessions/b/interrupt")
        assert (await api("GET /sessions/b"))["status"] == "user_abort"
        await api("GET /sessions?status=complete", expect=422)
        assert "'sender'" in (await api("GET /sessions?sendr=a", expect=422))["error"]["message"]


async def test_mistaken_schedules_and_bodies_are_explained():
    agent = scripted(then="Hi.")
    async with serving(agent, scripted(name="other", store=agent.store)) as api:
        await api(RUNS, {"goal": "Go", "session": "s", "wait": True})
        for wrong, words in [
            ({"at": "2020-01-01T09:00"}, "has passed"),
            ({"cron": "* * * * *", "session": "s"}, "belongs to the agent 'agent'"),
            ({"cron": "* * * * *", "session": "t", "sender": "u"}, "not to both"),
        ]:
            refused = await api("POST /schedules", {"agent": "other", "prompt": "Go", **wrong}, expect=400)
            assert words in refused["error"]["message"]
        assert "Content-Type" in (await api(RUNS, data=b'{"goal": "Go"}', expect=422))["error"]["message"]


async def test_health_fails_with_the_store(monkeypatch):
    async def fail(**_):
        raise StoreError("Down.")

    async with serving(agent := scripted()) as api:
        assert await api("GET /health") == {"status": "ok"}
        monkeypatch.setattr(agent.store, "sessions", fail)
        assert await api("GET /health", expect=503) == {"status": "failing"}


async def test_another_projects_session_is_not_changed(tmp_path):
    async with serving(fleet=asking_fleet(tmp_path / "theirs.toml")) as api:
        (waiting,) = (await api(RUNS, {"goal": "Go", "session": "s", "wait": True}))["pending"]
    async with serving(fleet=asking_fleet(tmp_path / "ours.toml")) as api:
        settling = [f"POST /sessions/s/calls/{waiting['id']}/{choice}" for choice in ("approve", "deny")]
        for route in [*settling, "POST /sessions/s/interrupt", "DELETE /sessions/s"]:
            assert "another project's" in str(await api(route, expect=400))
        assert (await api("GET /sessions/s"))["status"] == "suspended"


async def test_a_sub_agent_is_woken_only_through_its_parent():
    agent = scripted(
        call("helper", goal="Help."), "Done.", tools=[scripted("Helped.", name="helper").as_tool()]
    )
    async with serving(agent) as api:
        await api(RUNS, {"goal": "Go", "session": "s", "wait": True})
        (child,) = await agent.store.sessions(parent="s")
        assert "Wake its parent" in str(await api(f"POST /sessions/{child.id}/wake", expect=400))


@pytest.mark.parametrize(
    ("choice", "body", "tries"), [("answer", {"value": {"paid": 5}}, 1), ("approve", {}, 2), ("deny", {}, 1)]
)
async def test_a_person_says_whether_a_call_took_effect(choice, body, tries):
    agent = (bank := Bank(("before", ConnectionError()))).agent("ask")
    async with serving(agent) as api:
        (pending,) = (await api(RUNS, {"goal": "Go", "session": "s", "wait": True}))["pending"]
        assert pending["kind"] == "outcome"
        await api(f"POST /sessions/s/calls/{pending['id']}/{choice}", body)
        await api.reaches("s", "completed")
    told = agent.model.requests[-1].messages[-1].text
    assert ("outcome is unknown" if choice == "deny" else '{"paid":5}') in told
    assert len(bank.tries) == tries


async def test_usage_is_reported():
    async with serving(scripted("Hello.")) as api:
        used = (await api(RUNS, {"goal": "Go", "wait": True}))["usage"]
        (row,) = (await api("GET /usage?by=agent&by=model&since=2020-01-01"))["usage"]
        assert (row["agent"], row["model"], row["calls"], row["usage"]) == ("agent", "scripted", 1, used)
        assert await api("GET /usage?until=2020-01-01") == {"usage": []}
        await api("GET /usage?by=colour", expect=400)
