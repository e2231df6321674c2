"""A long session opens from a snapshot, which is only ever a cache of its log."""

import random
import shutil
from contextlib import closing

import pytest
from msgspec import inspect

from stoic import Agent, Limits, Signal, ToolContext, open_store
from stoic.governance import Governance
from stoic.kernel import events as ev
from stoic.kernel.keys import Keys, client_key
from stoic.kernel.state import State
from stoic.runtime import snapshots
from stoic.runtime.follow import RunLog
from stoic.runtime.log import read_state, save_snapshot
from stoic.runtime.transfer import export_session
from stoic.storage.database import connect
from stoic.storage.store import snapshots_of
from stoic.testing import ScriptedModel, call
from tests.kernel.test_invariants import World
from tests.promises.specimen import NEWEST
from tests.simulation.scenario import simulate
from tests.storage.dict_store import DictStore
from tests.support.long_session import fill
from tests.support.postgres import postgres, url  # noqa: F401
from tests.support.serving import serving

RUNS = 400


@pytest.fixture(params=["sqlite", "postgresql"])
async def store(request, tmp_path):
    place = tmp_path / "log.db" if request.param == "sqlite" else request.getfixturevalue("url")
    async with open_store(place) as store:
        yield store


@pytest.fixture
async def agent(store):
    """Its session "s" is long, and has a snapshot."""
    await fill(store, "s", RUNS, keys=True)
    agent = Agent(ScriptedModel(then="Done."), store=store)
    await agent.run("Go.", session="s")
    return agent


@pytest.fixture
def folded(monkeypatch):
    """Each event that is folded from now on."""
    events, apply = [], State.apply
    monkeypatch.setattr(State, "apply", lambda state, event: events.append(event) or apply(state, event))
    return events


def tables(store):
    return snapshots_of(store)._tables


async def positions(store):
    return [position for (position,) in await tables(store).rows("SELECT position FROM snapshots ORDER BY 1")]


def fold(log, state=None):
    state = state or State()
    for data in log:
        state.apply(ev.decode_event(data))
    return state


def check_each_cut(log, cuts):
    """Going on to the end shows up what equality cannot, such as two fields that shared an object."""
    whole = fold(log)
    for cut in cuts:
        loaded = snapshots.decode(snapshots.encode(start := fold(log[:cut])))
        assert loaded == start
        assert fold(log[cut:], loaded) == whole


def test_a_snapshot_and_the_later_events_give_the_full_fold():
    for world in map(World, range(25)):
        for _ in range(150):
            world.step()
        check_each_cut(world.log, world.rng.sample(range(len(world.log)), 8))


def test_that_holds_at_each_event_of_a_store_that_has_every_kind(tmp_path):
    with closing(connect(shutil.copy(NEWEST / "agent.db", tmp_path / "a.db"))) as db:
        logs = {}
        for session, data in db.execute("SELECT session, data FROM events ORDER BY position"):
            logs.setdefault(session, []).append(data)
    assert logs
    for log in logs.values():
        check_each_cut(log, range(len(log) + 1))


def test_every_field_of_the_state_has_a_type_that_can_be_saved():
    waiting, seen, customs = [inspect.type_info(State)], {}, set()
    while waiting:
        if id(each := waiting.pop()) not in seen:
            seen[id(each)] = each
            if isinstance(each, inspect.CustomType):
                customs.add(each.cls)
            elif isinstance(each, inspect.Type | inspect.Field):
                waiting += [getattr(each, name) for name in each.__struct_fields__]
            elif isinstance(each, tuple):
                waiting += each
    assert customs == {Limits}


def test_the_simulation_saves_snapshots_and_none_is_refused(caplog):
    kept = [simulate(seed).db.execute("SELECT 1 FROM snapshots").fetchone() for seed in range(0, 40, 2)]
    assert kept.count(None) < 10  # A fault can keep a seed from saving any.
    assert "no snapshot" not in caplog.text


def test_keys_answer_as_a_dict_does():
    rng, keys, expected = random.Random(1), Keys(), {}
    for position in range(3000):
        key = rng.choice(["", "a ", "b "]) + str(rng.randrange(1500))
        assert keys.get(key) == expected.get(key)
        if position % 10 == 0:
            assert keys.has_client_key(key) == (" " in key and client_key(key) in map(client_key, expected))
        keys[key] = expected[key] = position


async def test_runs_wakes_and_approvals_fold_only_the_latest_events(agent, store, folded):
    def pay():
        return "Paid."

    model = ScriptedModel(call("pay"), "Done.")
    other = Agent(model, tools=[pay], governance=Governance(ask=["pay"]), store=store)
    await other.run("Pay.", session="s")
    await other.approve("s", (await other.pending("s"))[0].id)
    assert (await other.wake("s")).text == "Done."
    assert len(folded) < 100
    assert await read_state(store, "s") == fold(await store.read("s"))


async def test_the_server_still_knows_every_key_and_folds_only_the_latest_events(agent, store, folded):
    async with serving(agent) as api:

        def post(key, goal="Go.", **options):
            body = {"goal": goal, "session": "s", "wait": True}
            return api("POST /agents/agent/runs", body, headers={"idempotency-key": key}, **options)

        first = await post("new")
        assert await post("new") == first
        assert "was used for another request" in str(await post("run-3", expect=400))
        await api("GET /sessions/s")
        after = (await read_state(store, "s")).run.goal_handle - 1
        assert (await RunLog(store, "s").find(after)).result.text == "Done."
        assert len(folded) < 200
    for key in ("signal-3", "unheard"):
        await agent.signal("s", Signal("late", key, key=key))
    said = " ".join(each.text for each in (await agent.run("And?", session="s")).messages)
    assert "unheard" in said and "signal-3" not in said


async def test_a_session_keeps_two_at_most_and_an_earlier_point_is_still_read_right(agent, store):
    for _ in range(3):
        await fill(store, "s", 70)
        await agent.run("Go.", session="s")
    older, newer = await positions(store)
    log = await store.read("s")
    for until, start in ((newer, newer), (newer - 1, older), (older - 1, 0), (7, 0), (0, 0)):
        state = await read_state(store, "s", until)
        assert (state, state.snapshot_position) == (fold(log[:until]), start)


@pytest.mark.parametrize(
    "harm",
    [
        "DELETE FROM snapshots",
        "UPDATE snapshots SET data = substr(data, 1, 500)",
        "UPDATE snapshots SET checksum = checksum + 1",
        "UPDATE snapshots SET position = position - 1",
        "DELETE FROM events WHERE position > 1000",
        "UPDATE events SET data = replace(data, 'Answer 399', 'Taken out') WHERE position > 1990",
        "other code",
    ],
)
async def test_one_that_cannot_be_trusted_is_ignored_and_rebuilt(agent, store, harm, monkeypatch):
    if harm == "other code":
        monkeypatch.setattr(snapshots, "_CODE", 1)
    else:
        await tables(store).change(harm)
    for is_rebuilt in (False, True):
        state = await read_state(store, "s")
        assert (state, bool(state.snapshot_position)) == (fold(await store.read("s")), is_rebuilt)
        await agent.run("Go.", session="s")
    assert len(await positions(store)) == 1


async def test_it_goes_with_its_session_and_is_of_no_use_to_another_of_that_name(agent, store):
    old, state = await snapshots_of(store).latest("s", None), await read_state(store, "s")
    await store.delete("s")
    await snapshots_of(store).save("s", old, keep=0)  # It was on its way.
    assert await positions(store) == []
    await fill(store, "s", 2 * RUNS)
    (last,) = await store.read("s", state.position - 1, 1)
    await snapshots_of(store).save("s", old._replace(last_event=last), keep=0)
    assert await positions(store) == [old.position]
    assert await read_state(store, "s") == fold(await store.read("s"))


async def test_it_is_not_exported_and_forget_leaves_nothing_of_it(tmp_path, monkeypatch):
    monkeypatch.setattr(snapshots, "FIRST_AT", 1)
    monkeypatch.setattr(snapshots, "EVERY", 1)
    async with Agent(ScriptedModel(then="Done."), store=tmp_path / "log.db") as agent:
        await agent.conversation("ann").complete("Hello.")
        session = (await agent.conversation("ann").complete("My word is quince.")).session
        assert await positions(agent.store)
        assert "buckets" not in "".join([line async for line in export_session(agent.store, session)])
        await agent.forget("ann")
        assert await positions(agent.store) == []
    assert not any(b"quince" in file.read_bytes() for file in tmp_path.glob("log.db*"))


async def test_what_a_run_holds_but_never_logged_is_not_saved(store):
    def meddle(ctx: ToolContext, items: list):
        ctx.scratch.set("items", (1, 2**70))
        items.append("unlogged")

    await fill(store, "s", RUNS)
    model = ScriptedModel(call("meddle", items=[]), "Done.")
    await Agent(model, tools=[meddle], store=store).run("Go.", session="s")
    state = await read_state(store, "s")
    assert state.snapshot_position and state == fold(await store.read("s"))


async def test_a_state_that_would_come_back_changed_is_not_saved(store, monkeypatch, caplog):
    await fill(store, "s", RUNS)
    monkeypatch.setattr(snapshots, "decode", lambda data: State())
    await save_snapshot(store, "s", await read_state(store, "s"))
    assert await positions(store) == [] and "gets no snapshot" in caplog.text


async def test_a_store_that_cannot_keep_one_loses_no_run(agent, store):
    await tables(store).change("ALTER TABLE snapshots RENAME TO elsewhere")
    assert (await agent.run("Go.", session="s")).text == "Done."


async def test_a_short_session_has_none_and_a_custom_store_needs_none():
    for store, runs in ((open_store(":memory:"), 200), (DictStore(), RUNS)):
        await fill(store, "s", runs)
        async with Agent(ScriptedModel("Done."), store=store) as agent:
            assert (await agent.run("Go.", session="s")).text == "Done."
            assert not (await read_state(store, "s")).snapshot_position
