import asyncio
import sys
import time
from datetime import UTC, datetime, timedelta

import pytest
from pydantic import BaseModel

from stoic import Flow, Limits, ProviderError, UsageError, workflow
from stoic.config.schema import Capacity, load_config
from stoic.governance import Governance
from stoic.runtime.log import read_state
from stoic.service.dispatch import Job
from stoic.service.fleet import Fleet
from stoic.service.supervisor import Supervisor
from stoic.testing import call
from tests.support.agents import scripted
from tests.support.serving import eventually, serving

RUNS = "POST /agents/order/runs"


class Receipt(BaseModel):
    item: str
    usd: int


def shop(done, store=":memory:", **options):
    async def charge(usd: int) -> int:
        done.append(usd)
        return usd

    @workflow(store=store, **options)
    async def order(flow: Flow, item: str, usd: int = 5) -> Receipt:
        """Sell an item."""
        try:
            await flow.step(charge, usd)
            return Receipt(item=item, usd=await flow.wait("paid", int, timeout=timedelta(days=7)))
        except asyncio.CancelledError:
            await flow.step(charge, -usd)
            raise

    return order


def start(session="s", **arguments):
    return {"arguments": {"item": "pen"} | arguments, "session": session, "wait": True}


async def test_a_workflow_is_started_approved_and_given_its_webhook():
    agent = scripted()
    async with serving(shop(done := [], agent.store, governance=Governance(ask=["charge"])), agent) as api:
        listed = {each["name"]: each for each in (await api("GET /agents"))["agents"]}["order"]
        assert (listed["kind"], listed["description"]) == ("workflow", "Sell an item.")
        assert listed["parameters"]["required"] == ["item"]

        assert (await api(RUNS, start()))["status"] == "suspended"
        (waiting,) = (await api("GET /pending"))["pending"]
        await api(f"POST /sessions/s/calls/{waiting['id']}/approve", {"arguments": {"usd": 4}})

        async def parked():
            return (found := await api("GET /sessions/s"))["signals"] == ["paid"] and found

        assert (await eventually(parked))["wake_at"] == pytest.approx(time.time() + 7 * 86400, abs=100)
        await api("POST /sessions/s/signal", {"kind": "paid", "payload": 4})
        assert (await api.reaches("s", "completed"))["output"] == {"item": "pen", "usd": 4}
        assert "step_called" in [each["data"]["type"] async for each in api.frames("s")]

        await api("POST /sessions/s/signal", {"kind": "paid", "payload": 9})
        assert (await api(RUNS, start()))["output"] == {"item": "pen", "usd": 4}
    assert done == [4]


async def test_a_webhook_may_come_before_the_start():
    async with serving(shop([])) as api:
        paid = {"kind": "paid", "payload": 7}
        await api("POST /sessions/s/signal", paid, expect=404)
        await api("POST /sessions/s/signal", paid | {"workflow": "ordr"}, expect=404)
        await api("POST /sessions/s/signal", paid | {"workflow": "order"})
        assert (await api(RUNS, start()))["output"]["usd"] == 7


async def test_a_repeated_start_starts_nothing():
    async with serving(shop(done := [])) as api:
        key = {"headers": {"idempotency-key": "k"}}
        bodies = [{"item": "pen", "usd": 1}, {"usd": 1, "item": "pen"}] * 3
        replies = await asyncio.gather(*(api(RUNS, {"arguments": b, "wait": True}, **key) for b in bodies))
        assert len({each["session"] for each in replies}) == 1 and replies[0]["wake_at"]
        await api(RUNS, {"arguments": {"item": "ink"}}, expect=400, **key)
        await api(RUNS, start(replies[0]["session"], usd=2), expect=400)
    assert done == [1]


async def test_what_makes_no_sense_for_a_workflow_is_refused():
    async with serving(agent := scripted(), shop([], agent.store)) as api:
        await api(RUNS, start())
        chat = {"model": "order", "messages": [{"role": "user", "content": "Hi"}]}
        for route, body, cause in [
            (RUNS, {"arguments": {"item": "pen", "usd": "many"}}, "usd"),
            (RUNS, {}, "item"),
            (RUNS, {"goal": "Sell a pen."}, "'arguments'"),
            ("POST /agents/agent/runs", {"goal": "Hi", "arguments": {}}, "no workflow"),
            ("POST /agents/agent/runs", {"goal": "Hi", "session": "s"}, "belongs to"),
            ("POST /agents/order/conversations", {"sender": "ann", "message": "Hi"}, "is a workflow"),
            ("POST /chat/completions", chat, "is a workflow"),
            ("POST /agents/order/dream", None, "is a workflow"),
            ("GET /agents/order/memory", None, "is a workflow"),
            ("POST /a2a/order", {}, "is a workflow"),
            ("POST /sessions/s/fork", None, "cannot be forked"),
            ("POST /schedules", {"agent": "order", "cron": "0 0 * * *"}, "item"),
        ]:
            assert cause in (await api(route, body, expect=400))["error"]["message"], route
        assert [each["id"] for each in (await api("GET /models"))["data"]] == ["agent"]
        assert len((await api("GET /sessions"))["sessions"]) == 1
        await api("GET /sessions/s/context")


async def test_an_interrupt_lets_a_parked_workflow_make_up_for_its_steps():
    async with serving(shop(done := [])) as api:
        await api(RUNS, start())
        await api("POST /sessions/s/interrupt")
        await api.reaches("s", "user_abort")
    assert done == [5, -5]


async def test_only_the_topmost_session_is_woken_when_a_child_is_due(monkeypatch):
    monkeypatch.setattr("stoic.workflows.engine._LONGEST_STAY_MS", 0)

    @workflow(store=":memory:")
    async def nap(flow: Flow) -> str:
        await flow.sleep(1)
        return "rested"

    @workflow(store=nap.store)
    async def day(flow: Flow) -> str:
        return (await nap.run()).output

    fleet = Fleet.of([day, nap])
    await day.run(session="s")
    async with serving(fleet=fleet) as api:
        assert (await api.reaches("s", "completed"))["output"] == "rested"
        (child,) = (await api("GET /sessions?parent=s"))["sessions"]
        refused = await api(f"POST /sessions/{child['id']}/signal", {"kind": "x"}, expect=400)
        assert "topmost session, 's'" in refused["error"]["message"]


async def test_an_agent_sleeps_with_the_workflow_that_is_its_tool():
    agent = scripted(call("order", item="pen"), lambda request: request.messages[-1].text, tools=[shop([])])
    async with serving(agent) as api:
        first = await api("POST /agents/agent/runs", {"goal": "Buy", "session": "s", "wait": True})
        assert first["status"] == "suspended" and first["wake_at"]
        await api("POST /sessions/s/signal", {"kind": "paid", "payload": 3})
        assert '"usd":3' in (await api.reaches("s", "completed"))["text"].replace(" ", "")


@pytest.mark.parametrize("fault", ["code", "deps"])
async def test_a_workflow_that_fails_waits_to_be_asked(fault):
    is_broken = False

    def deps(info):
        if is_broken and fault == "deps":
            raise OSError("No bank.")

    @workflow(store=":memory:", deps_factory=deps)
    async def order(flow: Flow) -> None:
        if not (is_broken and fault == "code"):
            await flow.step(time_now)
        await flow.wait("paid")

    async def time_now() -> float:
        return time.time()

    async with serving(order) as api:
        await api(RUNS, {"session": "s", "wait": True})
        is_broken = True
        await api("POST /sessions/s/signal", {"kind": "paid"})
        failed = await api.reaches("s", "error")
        assert ("No bank." if fault == "deps" else "time_now") in failed["error"]
        await eventually(lambda: nothing_new(order.store))
        assert failed["wake_at"] is None  # So no sweep finds it.
        await api.app.state.supervisor.worker.perform(Job("advance", "s"))
        assert (await api("GET /sessions/s"))["events"] == failed["events"] or fault == "deps"

        is_broken = False
        await api("POST /sessions/s/wake")
        await api.reaches("s", "completed")


async def test_a_workflow_outlasts_an_outage_of_its_childs_model(monkeypatch):
    monkeypatch.setattr("stoic.service.outages.FIRST_WAIT_SECONDS", 0.1)
    reader = scripted(ProviderError("It is down.", kind="overloaded"), "Read.")

    @workflow(store=":memory:")
    async def order(flow: Flow) -> str:
        return (await reader.run("Read it.")).text

    async with serving(order) as api:
        await api(RUNS, {"session": "s"})
        assert (await api.reaches("s", "completed"))["output"] == "Read."


async def nothing_new(store):
    return not await store.unacknowledged()


async def test_a_drain_lets_steps_end_and_starts_no_more(tmp_path):
    done, started, go_on = [], asyncio.Event(), asyncio.Event()

    async def post(number: int) -> None:
        if number == 1:
            started.set()
            await go_on.wait()
        done.append(number)

    @workflow(store=tmp_path / "agent.db")
    async def batch(flow: Flow, seconds: int = 0) -> None:
        async def branch(*numbers):
            for number in numbers:
                await flow.step(post, number)

        await (flow.sleep(seconds) if seconds else asyncio.gather(branch(1, 2), branch(3)))

    async def is_waiting():
        return (await read_state(batch.store, "short")).run.journal.waits

    supervisor = Supervisor(Fleet.of([batch]))
    supervisor.fleet.capacity = Capacity(drain_seconds=1000)
    await supervisor.start()
    await supervisor.start_workflow("batch", {"seconds": 59}, "short")
    await supervisor.start_workflow("batch", {}, "s")
    await eventually(is_waiting)
    await started.wait()
    draining = asyncio.create_task(supervisor.drain())
    await asyncio.sleep(0.1)
    go_on.set()
    await asyncio.wait_for(draining, 30)
    assert done == [3, 1]
    assert [each.status for each in await batch.store.sessions()] == ["unfinished"] * 2

    async with serving(batch) as api:
        await api.reaches("s", "completed")
    assert done == [3, 1, 2]


async def test_a_schedule_starts_a_workflow_with_its_arguments():
    async with serving(shop(done := [])) as api:
        now = datetime.now(UTC).isoformat()
        body = {"agent": "order", "arguments": {"item": "pen", "usd": 8}, "session": "s"}
        await api("POST /schedules", body | {"cron": "* * * * *"}, expect=400)
        await api("POST /schedules", body | {"at": now})
        await eventually(lambda: api.app.state.supervisor.store.sessions(id="s", status="suspended"))
    assert done == [8]


FLOWS = """
from stoic import Flow, Limits, workflow
from stoic.governance import Governance

seen = []

class Hook:
    def before_tool(self, call):
        seen.append(call.name)

hook = Hook()

def post(day: str): ...

def wipe(): ...

@workflow(store=":memory:", limits=Limits(usd=9, tokens=7), governance=Governance(deny=["wipe"]))
async def nightly(flow: Flow, day: str) -> None:
    await flow.step(post, day)
    await flow.step(wipe)
"""
ENTRY = 'store = "agent.db"\n[[agents]]\nworkflow = "configured_flows:nightly"\n'


@pytest.fixture
def configure(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", [*sys.path])
    (tmp_path / "configured_flows.py").write_text(FLOWS)

    def configure(*lines):
        (tmp_path / "stoic.toml").write_text("\n".join([ENTRY, *lines]))
        return Fleet.configured(load_config(tmp_path / "stoic.toml"))

    yield configure
    sys.modules.pop("configured_flows", None)


async def test_the_options_of_the_file_join_the_workflows_own(configure, tmp_path):
    fleet = configure(
        'limits.usd = 1\ngovernance.ask = ["post"]\nhooks = ["configured_flows:hook"]',
        'schedules = [{ cron = "0 0 1 1 *", arguments = { day = 2030-01-01 } }]',
        '[[agents]]\nmodel = "local"\ntools = ["nightly"]',
    )
    assert fleet.workflows["nightly"].limits == Limits(usd=1, tokens=7)
    async with serving(fleet=fleet) as api:
        assert (await api("GET /agents"))["agents"][0]["tools"] == ["nightly"]
        await api.app.state.supervisor.fire(fleet.schedules[0])

        async def listed():
            return (await api("GET /pending"))["pending"]

        (waiting,) = await eventually(listed)
        assert waiting["arguments"] == {"day": "2030-01-01"}
        await api(f"POST /sessions/{waiting['root']}/calls/{waiting['id']}/approve")
        assert "wipe" in (await api.reaches(waiting["root"], "error"))["error"]
    module = sys.modules["configured_flows"]
    assert "post" in module.seen and (tmp_path / "agent.db").exists()
    assert module.nightly.limits.usd == 9


@pytest.mark.parametrize(
    "line, cause",
    [
        ('model = "local"', "A workflow takes no 'model'"),
        ("limit.usd = 1", "Did you mean 'limits'"),
        ('schedules = [{ cron = "0 0 * * *" }]', "(?s)schedules.*day"),
        ('[[agents]]\nworkflow = "configured_flows:post"', "Decorate it with @workflow"),
        ('[[agents]]\nworkflow = "flows"', "module:attribute"),
    ],
)
def test_a_wrong_entry_names_its_cause(configure, line, cause):
    with pytest.raises(UsageError, match=cause):
        configure(line)
