import time
from datetime import UTC, datetime

import pytest

from stoic import SignalGateway, UsageError, export_session, import_session, open_store
from stoic.agent.conversation import enqueue_message
from stoic.agent.housekeeping import close_conversation
from stoic.governance import Governance
from stoic.kernel import events as ev
from stoic.kernel.result import result_of
from stoic.memory import Journal
from stoic.runtime.log import Writer, read_state
from stoic.service import sweeper
from stoic.service.dispatch import Job
from stoic.service.fleet import Fleet
from stoic.service.supervisor import Supervisor
from stoic.storage import SessionInfo
from stoic.storage.sql_store import OVERVIEW
from stoic.storage.store import tables_of
from stoic.testing import call
from tests.storage.dict_store import ServerStore
from tests.support.agents import Stall, add, rest, scripted
from tests.support.postgres import postgres  # noqa: F401
from tests.support.serving import eventually, serving

FAR = 4e9


@pytest.fixture(params=["sqlite", "custom", pytest.param("postgresql", marks=pytest.mark.cluster)])
def store(request):
    if request.param == "postgresql":
        return open_store(request.getfixturevalue("postgres").fresh())
    return ServerStore() if request.param == "custom" else open_store(":memory:")


async def test_a_run_is_woken_at_its_time_and_not_before(store):
    agent, soon = scripted(then="Done.", store=store), time.time() + 0.7
    for status in ("error", "suspended"):
        await rest(store, status, status, soon)
        await rest(store, f"far-{status}", status, FAR)
    async with serving(agent) as api:
        await api.app.state.supervisor.worker.perform(Job("advance", "far-suspended"))
        for status in ("error", "suspended"):
            done = await api.reaches(status, "completed")
            assert (done["wake_at"], done["updated"] >= soon - 0.001) == (None, True)
            far = await api(f"GET /sessions/far-{status}")
            assert (far["status"], far["wake_at"], far["events"]) == (status, FAR, 2)


async def test_the_wake_time_is_in_the_result_and_survives_an_export():
    async with open_store(":memory:") as store, open_store(":memory:") as other:
        await rest(store, "s", "suspended", FAR)
        result = result_of(await read_state(store, "s"), "s")
        assert (result.wake_at, result.pending) == (datetime.fromtimestamp(FAR, UTC), [])
        await import_session(other, [line async for line in export_session(store, "s")])
        assert [info.id for info in await other.due("suspended", ["agent"], FAR, 5)] == ["s"]


async def test_a_due_run_whose_call_still_waits_is_woken_once():
    agent = scripted(call("add", x=1, y=2), tools=[add], governance=Governance(ask=["add"]))
    await agent.run("Go", session="s")
    await rest(agent.store, "s", "suspended", 1)
    result = await agent.wake("s")
    assert (result.status, result.wake_at, len(result.pending)) == ("suspended", None, 1)


async def test_a_due_run_that_cannot_be_woken_fails_with_the_reason():
    agent = scripted()
    async with Writer.open(agent.store, SessionInfo(id="s", agent="agent")) as writer:
        writer.record(ev.RunStarted("Go", provider="elsewhere"))
        writer.record(ev.RunEnded("suspended", wake_at=1))
        await writer.flush()
    async with serving(agent) as api:
        failed = await api.reaches("s", "error")
    assert (failed["wake_at"], "elsewhere" in failed["error"]) == (None, True)


async def test_another_projects_due_runs_do_not_keep_ours_waiting(monkeypatch):
    monkeypatch.setattr(sweeper, "_WAKES_A_SWEEP", 2)
    fleet = Fleet.of([scripted("Done.")])
    fleet.owns = lambda info: info.id == "ours"
    for at, session in enumerate(["a", "b", "ours"], 1):
        await rest(fleet.store, session, "suspended", at)
    async with Supervisor(fleet):
        await eventually(lambda: fleet.store.sessions(status="completed"))
        assert len(await fleet.store.sessions(status="suspended")) == 2


async def test_sleeping_sessions_add_no_work_to_sweeps_health_or_the_pending_list():
    async def steps_of_the_database():
        steps = []
        await tables.read(lambda db: db.set_progress_handler(lambda: steps.append(1), 1))
        await sweep.sweep()
        assert await sweep.due_runs(time.time()) == []
        assert (await api("GET /pending"))["pending"] == []
        assert await api("GET /health") == {"status": "ok"}
        await tables.read(lambda db: db.set_progress_handler(None, 1))
        return len(steps)

    agent = scripted()
    tables = tables_of(agent.store, OVERVIEW)
    async with serving(agent) as api:
        supervisor = api.app.state.supervisor
        await supervisor.scheduler.aclose()
        sweep = sweeper.Sweeper(supervisor.fleet, supervisor.dispatch)
        await steps_of_the_database()  # The first time makes tables.
        with_none = await steps_of_the_database()
        await tables.change(
            "INSERT INTO sessions (id, agent, status, title, created, updated, turns, usage, wake_at) "
            "WITH RECURSIVE n(i) AS (SELECT 1 UNION SELECT i + 1 FROM n WHERE i < 5000) "
            "SELECT i, 'agent', 'suspended', '', i, i, 0, '{}', iif(i % 2, 4e9, NULL) FROM n"
        )
        assert await steps_of_the_database() < with_none + 1000


@pytest.mark.parametrize("run", ["queued", "cut off", "error", "suspended"])
async def test_an_idle_conversation_stays_open_while_its_run_has_yet_to_end(run):
    stall = Stall()
    agent = scripted(*([stall] if run == "cut off" else []), then="Done.")
    chat = agent.conversation("ann", idle_seconds=0)
    if run == "cut off":
        await stall.crash(chat.complete("Hello"))
    else:
        await enqueue_message(chat, "Hello", {}, None, "", {})
    session = await chat.session()
    if run in ("error", "suspended"):
        await rest(agent.store, session, run, 1)
    await close_conversation(agent, session, unless_busy=True)
    assert await chat.session() == session
    await agent.wake(session)
    await close_conversation(agent, session, unless_busy=True)
    assert await chat.session() is None


async def test_a_time_in_milliseconds_is_refused():
    agent, when = scripted(), time.time() * 1000
    for never in (when, int(when) * 10**6, float("nan"), float("inf"), True):
        with pytest.raises(UsageError, match="seconds since 1970"):
            SignalGateway().schedule("Go", at=never)
    for attempt in (
        agent.store.sessions(before=when),
        agent.dream(when),
        agent.conversation("ann").remember("Tea.", at=when),
        Journal(agent.store, "agent", embedder=None).add("Tea.", at=when),
    ):
        with pytest.raises(UsageError, match="seconds since 1970"):
            await attempt
