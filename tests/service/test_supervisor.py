import asyncio
import signal
import time
from collections import Counter
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import aiohttp
import pytest
from msgspec.structs import replace

from stoic import Signal, UsageError, tool
from stoic.agent.internals import memory_store
from stoic.config.schema import load_config
from stoic.governance import Governance
from stoic.kernel.state import State
from stoic.service import worker
from stoic.service.dispatch import Job, QueueFull
from stoic.service.fleet import Fleet
from stoic.service.supervisor import Supervisor
from stoic.storage.schedules import Schedules, new_schedule
from stoic.testing import ScriptedModel, call
from tests.support.agents import Stall, add, scripted
from tests.support.cluster import TOOLS, stepping
from tests.support.command_line import write_config
from tests.support.model_server import ModelServer
from tests.support.serving import Client, eventually, free_port, serving, start_process


async def has_run(folder, count):
    return (folder / "ran").exists() and len((folder / "ran").read_text().splitlines()) >= count


async def test_fifty_runs_and_their_streams_survive_kill_9(tmp_path):
    async def listen(session):
        events = []
        while not (events and events[-1]["data"]["type"] == "run_ended"):
            try:
                async for frame in api.frames(session, events[-1]["id"] if events else 0):
                    events += [frame] if "id" in frame else []
            except aiohttp.ClientError:
                await asyncio.sleep(0.2)
        return events

    (tmp_path / "mytools.py").write_text(TOOLS)
    port, sessions = free_port(), [f"s{n}" for n in range(50)]
    with ModelServer(then=stepping(6, 0.4), keep=False) as model:
        write_config(tmp_path, model, 'tools = ["mytools:step"]')
        server = start_process("serve", "--port", port, cwd=tmp_path)
        try:
            async with Client(f"http://127.0.0.1:{port}") as api:
                await asyncio.gather(
                    *(api("POST /agents/helper/runs", {"goal": s, "session": s}) for s in sessions)
                )
                listening = asyncio.gather(*map(listen, sessions))
                await eventually(lambda: has_run(tmp_path, 100))
                server.kill()
                server.wait()
                assert not await has_run(tmp_path, 300)
                server = start_process("serve", "--port", port, cwd=tmp_path)
                for session, events in zip(sessions, await listening, strict=True):
                    assert [each["data"] for each in events] == (
                        await api(f"GET /sessions/{session}/events")
                    )["events"]
                    assert events[-1]["data"]["status"] == "completed"
        finally:
            server.kill()
            server.wait()
    assert max(Counter((tmp_path / "ran").read_text().split()[::2]).values()) == 1


async def test_sigterm_lets_a_tool_finish_and_the_next_start_goes_on(tmp_path):
    (tmp_path / "mytools.py").write_text(TOOLS)
    port = free_port()
    with ModelServer(then=stepping(2, 1)) as model:
        write_config(tmp_path, model, 'tools = ["mytools:step"]')
        async with Client(f"http://127.0.0.1:{port}") as api:
            with start_process("serve", "--port", port, cwd=tmp_path) as server:
                await api("POST /agents/helper/runs", {"goal": "g", "session": "s"})
                await eventually(lambda: has_run(tmp_path, 1))
                server.send_signal(signal.SIGTERM)
            assert (server.returncode, len(model.requests)) == (0, 1)
            with start_process("serve", "--port", port, cwd=tmp_path) as server:
                try:
                    await api.reaches("s", "completed")
                finally:
                    server.terminate()
    assert [m["content"] for m in model.requests[-1]["messages"] if m["role"] == "tool"] == ["stepped"] * 2


async def test_an_approval_from_another_process_wakes_the_session(tmp_path):
    def agent(*script):
        return scripted(*script, tools=[add], governance=Governance(ask=["add"]), store=tmp_path / "db")

    (pending,) = (await agent(call("add", x=1, y=1)).run("Go", session="s")).pending
    async with serving(agent("Done.")) as api:
        await agent().approve("s", pending.id)
        assert (await api.reaches("s", "completed"))["text"] == "Done."


async def test_a_run_that_keeps_dying_is_held_back_and_then_given_up():
    stall = Stall()
    agent = scripted(then=stall)
    await stall.crash(agent.run("Go", session="s"))
    patient = worker.Worker(Fleet.of([agent]))
    for wakes in range(worker.MOST_IDLE_WAKES):
        if wakes == 4:
            await patient.perform(worker.Job("advance", "s"))
            assert stall.runs == 5
        await stall.crash(agent.wake("s"))
    async with serving(agent) as api:
        assert "cut off 8 times" in (await api.reaches("s", "error"))["error"]


async def test_a_run_that_finishes_a_call_between_its_crashes_is_not_given_up():
    stall = Stall()

    @tool(sequential=True)
    async def work(n: int):
        return await stall()

    agent = scripted([call("work", n=n) for n in range(10)], "Done.", tools=[work])
    await stall.crash(agent.run("Go", session="s"))
    for _ in range(9):
        await stall.crash(agent.wake("s"))
    async with serving(agent) as api:
        assert (await api.reaches("s", "completed"))["text"] == "Done."


async def test_a_schedule_fires_once_with_three_supervisors(tmp_path):
    agents = [scripted(then="Done.", store=tmp_path / "db") for _ in range(3)]
    async with serving(agents[0]) as api, Supervisor(Fleet.of(agents[1:2])), Supervisor(Fleet.of(agents[2:])):
        soon = (datetime.now(UTC) + timedelta(seconds=0.5)).isoformat()
        await api("POST /schedules", {"agent": "agent", "prompt": "Report", "at": soon})
        later = await api(
            "POST /schedules", {"agent": "agent", "prompt": "Call Bo", "cron": "0 9 1 1 *", "sender": "ada"}
        )
        (info,) = await eventually(lambda: agents[0].store.sessions(status="completed"))
        await eventually(lambda: only(later, api))
        assert (info.title, sum(len(each.model.requests) for each in agents)) == ("Report", 1)
        await agents[0].conversation("ada").complete("Hello")
        assert "Scheduled: Call Bo" in agents[0].model.requests[-1].system
        await api(f"DELETE /schedules/{later['id']}")


async def only(schedule, api):
    return (await api("GET /schedules"))["schedules"] == [schedule]


@pytest.mark.parametrize("missed, runs", [("once", 1), ("skip", 0)])
async def test_times_that_were_missed(missed, runs):
    agent = scripted(then="Done.")
    schedules, hourly = (
        Schedules(agent.store),
        new_schedule("agent", prompt="Go", cron="0 * * * *", missed=missed),
    )
    await schedules.add(replace(hourly, next_at=time.time() - 10 * 3600))

    async def has_moved_on():
        return not await schedules.due(time.time())

    async with Supervisor(Fleet.of([agent])):
        await eventually(has_moved_on)
        assert len(await agent.store.sessions()) == runs


def test_cron_follows_its_time_zone_over_a_change_of_the_clocks():
    daily = new_schedule("a", prompt="x", cron="0 9 * * *", timezone="Europe/Paris")
    first = daily.after(datetime(2030, 3, 30, tzinfo=UTC).timestamp())
    assert [datetime.fromtimestamp(each, UTC).hour for each in (first, daily.after(first))] == [8, 7]
    for wrong, message in (
        ({"cron": "daily"}, "cannot be scheduled"),
        ({"cron": "* * * * *", "timezone": "Mars"}, "no time zone"),
    ):
        with pytest.raises(UsageError, match=message):
            new_schedule("a", prompt="x", **wrong)


async def test_guests_run_on_an_interval_and_on_mail_and_agents_dream(tmp_path):
    (tmp_path / "a.py").write_text("from stoic import guest\nguest.a2a_send('b', 1)")
    (tmp_path / "b.py").write_text("from stoic import guest\nwhile guest.a2a_recv(): print('got')")
    guests = [f'[[agents]]\nname = "{name}"\nguest = "{name}.py"\ncapabilities = ["a2a"]' for name in "ba"]
    (tmp_path / "stoic.toml").write_text(
        "\n".join(['[[agents]]\nmodel = "local"\ndream = "* * * * * *"', *guests, "interval = 0.5"])
    )
    fleet = Fleet.configured(load_config(tmp_path / "stoic.toml"))
    memory = memory_store(fleet.agents["agent"])
    await memory.add_many(["Likes tea", "likes tea."])

    async def all_has_happened():
        return (
            len(await fleet.store.sessions(agent="b", status="completed")) >= 2
            and len(await memory.entries()) == 1
        )

    async with Supervisor(fleet):
        assert await eventually(all_has_happened, 200)


async def test_a_queued_guest_survives_a_restart_and_counts_toward_the_queue(tmp_path):
    (tmp_path / "g.py").write_text("print('ran')")
    (tmp_path / "bad.wasm").write_text("no component")
    guests = '[[agents]]\nname = "g"\nguest = "g.py"\n[[agents]]\nname = "bad"\nguest = "bad.wasm"'
    (path := tmp_path / "stoic.toml").write_text(f"[server]\nconcurrency = 1\nqueue = 2\n{guests}")
    never_started = Supervisor(Fleet.configured(load_config(path)))
    sessions = [(await never_started.start_guest(name))[0] for name in ("g", "g", "bad")]
    with pytest.raises(QueueFull):
        await never_started.start_guest("g")
    await never_started.fleet.aclose()

    async with Supervisor(Fleet.configured(load_config(path))) as supervisor:
        ended = [await supervisor.follower.result(session) for session in sessions]
        assert [each.status for each in ended] == ["completed", "completed", "error"]
        assert "bad.wasm" in ended[2].error
        assert b"".join(await supervisor.store.read(sessions[0])).count(b'"ran"') == 1
        with pytest.raises(UsageError, match="belongs to the agent"):
            await supervisor.start_guest("bad", sessions[0])
    (tmp_path / "g.py").unlink()
    with pytest.raises(UsageError, match=r"stoic\.toml: .*g\.py does not exist"):
        Fleet.configured(load_config(path))


async def test_another_projects_sessions_in_the_default_store_are_left_alone(tmp_path):
    fleets = []
    for project in "ab":
        (path := tmp_path / f"{project}.toml").write_text('[[agents]]\nmodel = "local"\ndream = "0 3 1 1 *"')
        fleets.append(Fleet.configured(load_config(path)))
        fleets[-1].agents["agent"].model = ScriptedModel(f"From {project}.")
    ours, theirs = map(Supervisor, fleets)
    session, _ = await ours.start_run("agent", "Go", {})
    await theirs.worker.perform(Job("advance", session))
    assert (await ours.store.info(session)).status == "unfinished"
    with pytest.raises(UsageError, match="another project's"):
        await theirs.start_run("agent", "More", {"session": session})
    await theirs.fire(new_schedule("agent", prompt="More", every=60, session=session))
    assert await ours.store.inbox(session) == []
    (dream,) = ours.fleet.schedules
    assert (ours.fleet.keeps(dream), theirs.fleet.keeps(dream), theirs.fleet.has_dropped(dream)) == (
        True,
        False,
        False,
    )
    async with ours, theirs:
        assert (await ours.follower.result(session)).text == "From a."


async def test_a_schedule_of_another_version_is_not_fired_and_goes_once_nobody_fires_it():
    agent = scripted(then="Done.")
    schedules, supervisor = Schedules(agent.store), Supervisor(Fleet.of([agent]))
    await schedules.add(replace(new_schedule("agent", prompt="Go", every=5, is_configured=True), next_at=1))
    assert await supervisor.due_schedules(time.time()) == []
    assert len(await schedules.all()) == 1
    assert await supervisor.due_schedules(time.time() + 61) == []
    assert (await schedules.all(), await agent.store.sessions()) == ([], [])


async def test_the_prompt_that_starts_a_schedules_session_is_not_also_a_signal():
    agent = scripted(then="Done.")
    supervisor = Supervisor(Fleet.of([agent]))
    schedule = new_schedule("agent", prompt="Report", cron="0 9 * * *", session="s")
    for _ in range(2):  # As after a crash before the schedule moved on, or from two servers.
        await supervisor.fire(schedule)
    assert await agent.store.inbox("s") == []
    await supervisor.fire(replace(schedule, next_at=schedule.after(schedule.next_at)))
    assert len(await agent.store.inbox("s")) == 1


async def test_a_run_for_signals_gives_way_to_a_goal_that_has_just_been_accepted():
    stall = Stall()

    async def check_input(text):
        if text == worker.ON_SIGNALS:
            await stall()

    agent = scripted(then="Done.", guardrails=[SimpleNamespace(check_input=check_input)])
    supervisor = Supervisor(Fleet.of([agent]))
    await agent.run("First", session="s")
    await agent.signal("s", Signal("alert"))
    advancing = asyncio.create_task(supervisor.worker.perform(Job("advance", "s")))
    await stall.started.wait()
    started = await supervisor.start_run("agent", "Second", {"session": "s"})
    stall.go_on.set()
    await advancing
    assert (await supervisor.follower.result(*started)).status == "completed"
    assert len(agent.model.requests) == 2


async def test_the_supervisor_closes_an_idle_conversation_with_a_summary(monkeypatch):
    monkeypatch.setattr("stoic.service.supervisor._IDLE_CHECK_SECONDS", 0.05)
    agent = scripted("Hello.", "Hello.", "Ada said hello.")
    idle, active = agent.conversation("ada", idle_seconds=0), agent.conversation("bo")
    await idle.complete("Hi")
    await active.complete("Hi")

    async def is_closed():
        return not await idle.session()

    async with Supervisor(Fleet.of([agent])):
        await eventually(is_closed)
        assert await active.session()
        assert "Ada said hello." in [each.text for each in await memory_store(agent).entries()]


@pytest.mark.parametrize("headers", [{}, {"Idempotency-Key": "k"}])
async def test_a_message_folds_the_log_once_to_be_accepted_and_once_to_be_answered(monkeypatch, headers):
    agent = scripted(then="Done.")
    await agent.conversation("ada").complete("First")
    # A sweep or a poll that fell into the request by chance would add a fold.
    monkeypatch.setattr("stoic.service.supervisor.SWEEP_SECONDS", 600)
    monkeypatch.setattr("stoic.runtime.follow._POLL_SECONDS", 600)
    folds, apply = [], State.apply

    def counting(state, event):
        folds.extend([event] if state.position == 0 else [])
        apply(state, event)

    async with serving(agent) as api:
        monkeypatch.setattr(State, "apply", counting)
        message = {"sender": "ada", "message": "Second", "wait": True}
        assert (await api("POST /agents/agent/conversations", message, headers=headers))["text"] == "Done."
    assert len(folds) == 2
