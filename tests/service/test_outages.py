import asyncio
import shutil
import time
from itertools import pairwise
from types import SimpleNamespace

import pytest

from stoic import Agent, ProviderError
from stoic.governance import Governance
from stoic.providers import OpenAI
from stoic.service import health, outages
from stoic.storage import StoreError
from stoic.testing import call
from tests.support.agents import Stall, results, scripted
from tests.support.model_server import ModelServer, failure
from tests.support.serving import eventually, serving

RUNS = "POST /agents/agent/runs"
GO = {"goal": "Go", "session": "s", "wait": True}


def down(kind="server_error"):
    def fail(request):
        raise ProviderError("Down.", kind)

    return fail


@pytest.fixture
def first_wait(monkeypatch):
    return lambda seconds: monkeypatch.setattr(outages, "FIRST_WAIT_SECONDS", seconds)


async def status_of(api):
    return (await api("GET /health"))["status"]


async def test_runs_outlast_an_outage_and_a_restart_and_no_call_runs_twice(tmp_path, first_wait):
    def reply(request):
        if request.messages[-1].role == "user":
            return call("pay")
        return down()(request) if is_down else "Done."

    def pay():
        payments.append(1)

    async def all_are(status):
        return len((await api(f"GET /sessions?status={status}"))["sessions"]) == 20

    first_wait(1)
    is_down, payments = True, []
    async with serving(scripted(then=reply, tools=[pay], store=tmp_path / "log.db")) as api:
        ended = await asyncio.gather(*(api(RUNS, {"goal": "Go", "wait": True}) for _ in range(20)))
        assert {(each["status"], each["error"]) for each in ended} == {("error", "Down.")}
        assert len({each["wake_at"] for each in ended}) > 10
        assert await status_of(api) == "degraded"
    is_down = False
    async with serving(scripted(then=reply, tools=[pay], store=tmp_path / "log.db")) as api:
        await eventually(lambda: all_are("completed"))
        assert (len(payments), await status_of(api)) == (20, "ok")


async def test_the_waits_grow_until_the_time_is_up(first_wait):
    async def has_given_up():
        session = await api("GET /sessions/s")
        return session["status"] == "error" and not session["wake_at"]

    first_wait(0.1)
    async with serving(scripted(then=down("connection")), retry_seconds=2) as api:
        await api(RUNS, GO)
        await eventually(has_given_up)
        ends = [each for each in (await api("GET /sessions/s/events"))["events"] if "status" in each]
        assert await status_of(api) == "ok"
    waits = [each["wake_at"] - each["at"] for each in ends[:-1]]
    assert all(later >= earlier - 20 for earlier, later in pairwise(waits[:-1]))
    assert ends[-1]["at"] - ends[0]["at"] >= 2000
    assert ends[-2]["wake_at"] - ends[0]["at"] <= 2010


async def test_a_wait_that_the_provider_asks_for_is_kept():
    with ModelServer(failure(429, "Slow down.", {"retry-after": "600"})) as server:
        async with serving(Agent(OpenAI("m", base_url=server.url, retries=0), store=":memory:")) as api:
            asked_at = time.time()
            assert (await api(RUNS, GO))["wake_at"] > asked_at + 600


@pytest.mark.parametrize(("kind", "seconds"), [("auth", 60), ("quota", 60), ("overloaded", 0)])
async def test_an_error_that_cannot_pass_or_has_no_time_is_final(kind, seconds):
    async with serving(scripted(then=down(kind)), retry_seconds=seconds) as api:
        assert (await api(RUNS, GO))["wake_at"] is None


async def test_a_programs_own_run_is_not_woken_behind_its_back():
    agent = scripted(then=down())
    with pytest.raises(ProviderError):
        await agent.run("Go", session="s")
    assert (await agent.store.info("s")).wake_at is None


@pytest.mark.parametrize(
    ("route", "body", "status"),
    [
        ("POST /sessions/s/interrupt", None, "user_abort"),
        ("POST /sessions/s/wake", None, "completed"),
        (RUNS, GO, "completed"),
    ],
)
async def test_a_request_ends_the_rest(route, body, status, first_wait):
    first_wait(60)
    async with serving(scripted(down("rate_limit"), "Done.")) as api:
        assert (await api(RUNS, GO))["wake_at"]
        await api(route, body)
        assert (await api.reaches("s", status))["wake_at"] is None
        assert await status_of(api) == "ok"


async def test_health_stays_degraded_during_a_new_try(first_wait):
    first_wait(0.01)
    async with serving(scripted(down(), stall := Stall())) as api:
        await api(RUNS, {"goal": "Go"})
        await stall.started.wait()
        assert await status_of(api) == "degraded"
        stall.go_on.set()


@pytest.mark.parametrize("headers", [{}, {"idempotency-key": "k"}])
async def test_a_completion_goes_on_only_if_a_repeat_can_find_it(headers):
    async with serving(scripted(then=down())) as api:
        body = {"model": "agent", "messages": [{"role": "user", "content": "Go"}]}
        refused = await api("POST /chat/completions", body, headers=headers, expect=502)
        (session,) = (await api("GET /sessions"))["sessions"]
    assert session["status"] == "error"
    assert bool(session["wake_at"]) == ("tries again" in refused["error"]["message"]) == bool(headers)


async def test_an_a2a_task_is_working_while_it_rests(first_wait):
    async def rpc(method, **params):
        body = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        return (await api("POST /a2a/agent", body, headers={"a2a-version": "1.0"}))["result"]

    first_wait(60)
    async with serving(scripted(down(), "Done.")) as api:
        message = {"messageId": "m", "role": "ROLE_USER", "parts": [{"text": "Go"}]}
        task = (await rpc("SendMessage", message=message))["task"]
        assert task["status"]["state"] == "TASK_STATE_WORKING"
        assert "tries again" in task["status"]["message"]["parts"][0]["text"]
        await api(f"POST /sessions/{task['contextId']}/wake")
        await api.reaches(task["contextId"], "completed")
        assert (await rpc("GetTask", id=task["id"]))["status"]["state"] == "TASK_STATE_COMPLETED"


@pytest.mark.parametrize("fault", ["unwritable", "full", "too full for a run"])
async def test_health_is_degraded_while_the_store_takes_no_writes(fault, tmp_path, monkeypatch):
    async def fail(*_):
        raise StoreError("The disk is full.")

    monkeypatch.setattr(health, "_PROBE_EVERY_SECONDS", 0)
    async with serving(agent := scripted(store=tmp_path / "log.db")) as api:
        assert await status_of(api) == "ok"
        with monkeypatch.context() as broken:
            if fault == "unwritable":
                broken.setattr(agent.store, "write_record", fail)
            elif fault == "full":
                broken.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=0))
            else:
                broken.setattr(agent.store, "append", fail)
                await api(RUNS, GO, expect=503)
            assert await status_of(api) == "degraded"
        monkeypatch.setattr(health, "_REMEMBERED_SECONDS", 0)
        assert await status_of(api) == "ok"


class Desk:
    """A lead whose clerk's model goes down once an approved refund has run."""

    def __init__(self):
        self.is_down, self.refunds, self.stall = True, 0, Stall()

        def refund():
            self.refunds += 1
            return "Receipt 7."

        def reply(request):
            return down()(request) if self.is_down else "Refunded."

        clerk = scripted(call("refund"), then=reply, name="clerk", tools=[refund])
        lines = [call("clerk", goal="Refund."), call("stall")]
        tools = [clerk.as_tool(), self.stall.tool]
        self.lead = scripted(lines, "Done.", tools=tools, governance=Governance(ask="refund"))

    async def fail(self, api):
        await api(RUNS, {"goal": "Go", "session": "s"})
        [waiting] = await eventually(lambda: self.lead.pending("s"))
        await self.lead.approve("s", waiting.id)
        self.stall.go_on.set()


@pytest.mark.parametrize("then", ["it comes back", "a new goal"])
async def test_a_run_rests_while_its_sub_agents_model_is_down(first_wait, then):
    first_wait(0.2 if then == "it comes back" else 60)
    desk = Desk()
    async with serving(desk.lead) as api:
        await desk.fail(api)
        assert (await api.reaches("s", "error"))["wake_at"]
        assert await status_of(api) == "degraded"
        if then == "a new goal":
            await api(RUNS, GO)
        desk.is_down = False
        await api.reaches("s", "completed")
        told, _ = results(await desk.lead.wake("s"))
    assert ("Receipt 7." if then == "a new goal" else "Refunded.") in told
    assert desk.refunds == 1


async def test_a_sub_agents_outage_cuts_no_other_call_short(first_wait):
    async def has_failed():
        return await lead.store.sessions(agent="clerk", status="error")

    first_wait(0.1)
    clerk, stall = scripted(down(), "Refunded.", name="clerk"), Stall()
    lines = [call("clerk", goal="Refund."), call("stall")]
    async with serving(lead := scripted(lines, "Done.", tools=[clerk.as_tool(), stall.tool])) as api:
        await api(RUNS, {"goal": "Go", "session": "s"})
        await eventually(has_failed)
        stall.go_on.set()
        await api.reaches("s", "completed")
        assert results(await lead.wake("s")) == ["Refunded.", "Went on."]


async def test_a_parent_that_cannot_wait_is_told_what_its_sub_agent_had_done():
    desk = Desk()
    async with serving(desk.lead, retry_seconds=0) as api:
        await desk.fail(api)
        await api.reaches("s", "completed")
        assert results(await desk.lead.wake("s"))[0] == "clerk failed: Down.\n- refund {}: Receipt 7."
