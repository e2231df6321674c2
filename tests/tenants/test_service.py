# ruff: noqa: F811
"""A server's queue, schedules and workers keep tenants' work apart."""

import asyncio
from datetime import UTC, datetime, timedelta

import pytest

from stoic import Flow, open_store, workflow
from stoic.config.schema import load_config
from stoic.governance import Governance
from stoic.runtime.log import read_state
from stoic.sandbox.database import GuestDatabase
from stoic.service.fleet import Fleet
from stoic.service.store_copy import copy_store
from stoic.service.supervisor import Supervisor
from stoic.storage import ScopedStore
from stoic.storage.schedules import Schedules, new_schedule
from stoic.testing import call
from tests.support.agents import add, scripted
from tests.support.cluster import Cluster
from tests.support.model_server import ModelServer
from tests.support.postgres import postgres, url  # noqa: F401
from tests.support.serving import eventually
from tests.support.stores import each_store  # noqa: F401
from tests.support.temporal import Temporal
from tests.tenants.test_own_data import TENANTS, echo


async def completed(store, count):
    async def are_done():
        return len(await store.sessions(status="completed", parent=None)) == count

    await eventually(are_done, 30)


async def said(store, tenant, session="s"):
    return [each.text for each in (await read_state(ScopedStore(store, tenant), session)).messages]


async def test_queued_runs_with_one_id_and_one_key_all_run_once(store):
    agent = scripted(then=echo, store=store)
    async with Supervisor(Fleet.of([agent])) as supervisor:
        for each in TENANTS * 2:
            await supervisor.scoped(each).start_run("agent", f"For {each}", {"session": "s"}, key="k")
        await completed(store, 3)
        assert [await said(store, each) for each in TENANTS] == [[f"For {each}"] * 2 for each in TENANTS]


async def test_a_sweep_wakes_what_was_approved_and_what_slept(store):
    @workflow(store=store)
    async def nap(flow: Flow) -> None:
        await flow.sleep(timedelta(days=1) if flow.tenant == "beta" else timedelta(seconds=0.3))

    script = [call("add", x=1, y=2)] * 3
    agent = scripted(*script, then="Done.", tools=[add], governance=Governance(ask=["add"]), store=store)
    (pending,), *_ = [(await agent.run("Go", session="s", tenant=each)).pending for each in TENANTS]
    await agent.approve("s", pending.id, tenant="acme")
    async with Supervisor(Fleet.of([agent, nap])) as supervisor:
        for each in ("acme", "beta"):
            await supervisor.scoped(each).start_workflow("nap", {}, "w")
        await completed(store, 2)
        assert len(await ScopedStore(store, "acme").sessions(status="completed")) == 2


async def test_a_schedule_is_seen_removed_and_fired_by_its_owner_alone(store):
    agent, soon = scripted(then=echo, store=store), datetime.now(UTC) + timedelta(seconds=0.2)
    owners = [ScopedStore(store, *each) for each in [("acme", "ann"), ("acme", "bob"), ("acme2", "ann")]]
    added = [
        await Schedules(view).add(new_schedule("agent", prompt=f"{view.tenant} {view.sender}", at=soon))
        for view in owners
    ]
    assert [[each.id for each in await Schedules(view).all()] for view in owners] == [[s.id] for s in added]
    assert await Schedules(ScopedStore(store, None)).all() == []
    assert [await Schedules(view).remove(added[0].id) for view in owners[1:]] == [False, False]
    async with Supervisor(Fleet.of([agent])):
        await completed(store, 3)
        for view in owners:
            assert [each.title for each in await view.sessions()] == [f"{view.tenant} {view.sender}"]


@pytest.mark.cluster
async def test_workers_on_temporal_run_each_tenants_session(tmp_path, url):
    temporal = Temporal(tmp_path)
    try:
        with ModelServer(then="Done.") as model, Cluster(tmp_path, url, temporal, model) as cluster:
            fleet = Fleet.configured(load_config(tmp_path / "stoic.toml"))
            cluster.worker()
            async with cluster.server() as api:
                await api("GET /health")
                supervisor = Supervisor(fleet)
                for each in TENANTS:
                    await supervisor.scoped(each).start_run("helper", f"For {each}", {"session": "s"})
                await completed(fleet.store, 3)
                assert [await said(fleet.store, t) for t in TENANTS] == [
                    [f"For {t}", "Done."] for t in TENANTS
                ]
            await fleet.aclose()
    finally:
        temporal.stop()
    assert len(model.requests) == 3


@pytest.mark.cluster
async def test_a_copy_to_postgresql_keeps_whose_everything_is(tmp_path, url):
    owners = [("acme", "ann"), ("beta", None), ("gone", "bob")]
    async with open_store(path := tmp_path / "agent.db") as store:
        for tenant, sender in owners:
            await scripted(echo, store=store).run(tenant, session="s", tenant=tenant, sender=sender)
            database = GuestDatabase(ScopedStore(store, tenant, sender), "agent", tmp_path, 1)
            await database.execute(f"CREATE TABLE t AS SELECT '{tenant}' AS whose", [])
        await ScopedStore(store, "gone").delete("s")
        listing, usage = await store.sessions(), await store.usage("tenant")
    await asyncio.to_thread(copy_store, path, open_store(url), ["agent@gone/bob"], lambda *_: None)
    async with open_store(url) as store:
        assert (await store.sessions(), await store.usage("tenant")) == (listing, usage)
        assert await said(store, "beta") == ["beta", "beta"]
        for tenant, sender in owners:
            database = GuestDatabase(ScopedStore(store, tenant, sender), "agent", tmp_path, 1)
            assert await database.query("SELECT whose FROM t", []) == [{"whose": tenant}]
