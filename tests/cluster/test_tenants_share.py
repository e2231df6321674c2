"""Tenants on real workers: their deps, their budgets and their places in the queue."""

import asyncio
from functools import partial

import pytest

from stoic import open_store
from stoic.config.schema import Capacity, Config
from stoic.config.schema import Temporal as Settings
from stoic.service.fleet import Fleet
from stoic.service.supervisor import Supervisor
from stoic.service.temporal import TemporalDispatch, connect
from stoic.testing import call
from tests.support.agents import scripted
from tests.support.cluster import Cluster
from tests.support.model_server import ModelServer
from tests.support.postgres import Postgres
from tests.support.serving import eventually
from tests.support.temporal import Temporal

pytestmark = pytest.mark.cluster

SHOP = """
from stoic import ToolContext

def refund(ctx: ToolContext):
    return f"Refunded {ctx.deps}."

def customer(session):
    return f"{session.sender} of {session.tenant}"
"""


@pytest.fixture(scope="module")
def temporal(tmp_path_factory):
    server = Temporal(tmp_path_factory.mktemp("temporal"))
    yield server
    server.stop()


def refunding(request):
    last = request["messages"][-1]
    return last["content"] if last["role"] == "tool" else call("refund")


async def test_workers_make_a_tenants_deps_and_keep_to_its_budget(temporal, tmp_path):
    (tmp_path / "shop.py").write_text(SHOP)
    lines = 'deps_factory = "shop:customer"', 'governance.ask = ["refund"]', "[server.quotas.tenant]"
    with (
        Postgres() as postgres,
        ModelServer(then=refunding) as model,
        Cluster(tmp_path, url := postgres.fresh(), temporal, model, *lines, "usd_per_day = 4") as cluster,
    ):
        config = tmp_path / "stoic.toml"
        # A reply has 7 tokens, so each call costs $1.05.
        priced = config.read_text().replace('"openai:m"', '"openai:m", price = { input = 0, output = 15e4 }')
        config.write_text(priced.replace("mytools:step", "shop:refund"))
        await asyncio.gather(*(asyncio.to_thread(cluster.worker) for _ in range(2)))
        async with cluster.server() as api, open_store(url) as store:
            acme = partial(api, params={"tenant": "acme"})
            body = {"goal": "Go", "session": "s", "wait": True}
            (pending,) = (await acme("POST /agents/helper/runs", body))["pending"]
            await acme(f"POST /sessions/s/calls/{pending['id']}/approve", {})
            await eventually(lambda: store.sessions(status="completed"))
            assert (await acme("GET /sessions/s"))["text"] == "Refunded None of acme."

            async def ask():
                sent = {"json": {"goal": "Go", "wait": True}, "params": {"tenant": "acme"}}
                async with api.http.post("/v1/agents/helper/runs", **sent) as response:
                    return response.status

            await asyncio.gather(*(ask() for _ in range(8)))
            assert (len(model.requests), await ask()) == (4, 429)


async def has_queued(client, jobs):
    running = client.list_workflows("ExecutionStatus = 'Running'")
    described = [await client.get_workflow_handle(each.id).describe() async for each in running]
    return sum(bool(each.raw_description.pending_activities) for each in described) >= jobs


async def test_a_backlog_in_temporal_does_not_hold_up_another_tenant(temporal, tmp_path):
    go = asyncio.Event()

    async def answer(request):
        await go.wait()
        return "Done."

    fleet = Fleet.of([agent := scripted(then=answer, store=tmp_path / "s.db")])
    fleet.capacity = Capacity(concurrency=2, drain_seconds=1)
    config = Config(tmp_path, {}, {}, capacity=fleet.capacity, temporal=Settings(address=temporal.address))
    async with Supervisor(fleet, partial(TemporalDispatch, config, is_worker=True)) as supervisor:
        for _ in range(50):
            await supervisor.scoped("large").start_run("agent", "backlog", {})
        await (small := supervisor.scoped("small")).start_run("agent", "other", {})
        # Or on a busy machine the backlog, whose model takes no time, is done before the other job is queued.
        await eventually(partial(has_queued, await connect(config), 51))
        go.set()
        await eventually(lambda: small.store.sessions(status="completed"))
    assert [each.messages[0].text for each in agent.model.requests].index("other") < 30
