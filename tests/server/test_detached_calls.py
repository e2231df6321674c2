"""Kept and background calls under a server."""

import asyncio

import pytest

from stoic.governance import Governance
from stoic.runtime.approvals import settle
from stoic.runtime.follow import RunLog
from stoic.service.fleet import Fleet
from stoic.service.supervisor import Supervisor
from stoic.testing import call
from tests.support.agents import Stall, add, scripted
from tests.support.serving import serving


def echo(request):
    return request.messages[-1].text


def desk():
    return scripted(call("add", x=1, y=2), "Not yet.", echo, tools=[add], governance=Governance(ask=["add"]))


@pytest.mark.parametrize(
    ("route", "body"),
    [("runs", {"goal": "Go", "session": "s"}), ("conversations", {"sender": "ann", "message": "Go"})],
)
async def test_a_kept_call_is_listed_and_the_supervisor_acts_on_its_approval(route, body):
    agent, route = desk(), f"POST /agents/agent/{route}"
    async with serving(agent) as api:
        first = await api(route, body | {"wait": True})
        session, (waiting,) = first["session"], first["pending"]
        second = await api(route, body | {"wait": True, "pending": "keep"})
        assert (second["status"], second["text"], second["pending"]) == ("suspended", "Not yet.", [waiting])
        assert [each["id"] for each in (await api("GET /pending"))["pending"]] == [waiting["id"]]
        shown = await api(f"GET /sessions/{session}")
        assert (shown["status"], shown["pending"]) == ("suspended", [waiting])
        await settle(agent.store, session, waiting["id"], "approve", None, "a terminal")
        await api.reaches(session, "completed")
        assert (await api(f"GET /sessions/{session}"))["text"].endswith("\n3")
        await api(route, body | {"pending": "hold"}, expect=422)


async def test_a_run_whose_call_was_kept_still_has_its_own_result():
    agent = desk()
    await agent.run("Go", session="s")
    await agent.run("Any news?", session="s", pending="keep")
    assert [run.result.text for run in await RunLog(agent.store, "s").runs()] == ["", "Not yet."]
    first = await Supervisor(Fleet.of([agent])).follower.result("s", 0)
    assert (first.status, first.text) == ("suspended", "")


@pytest.mark.parametrize(("is_below", "background"), [(False, True), (True, True), (True, False)])
async def test_a_drain_cuts_no_call_short_and_a_sub_agent_resumes(is_below, background):
    stall = Stall(background=not is_below)
    child = scripted(call("stall"), echo, name="child", tools=[stall.tool])
    first, tool = (
        (call("child", goal="Go"), child.as_tool(background=background))
        if is_below
        else (call("stall"), stall.tool)
    )
    agent = scripted(first, then=echo, tools=[tool])
    supervisor = Supervisor(Fleet.of([agent]))
    await supervisor.start()
    await supervisor.start_run("agent", "Go", {"session": "s"})
    await stall.started.wait()
    asyncio.get_running_loop().call_later(0.1, stall.go_on.set)
    await supervisor.drain()
    assert (await agent.wake("s")).text.endswith("Went on.")
    assert stall.runs == 1
