"""Two tenants use the same names for everything, and each gets only its own."""

import asyncio
from datetime import timedelta

import pytest

from stoic import Agent, Document, Done, Flow, Signal, ToolContext, UsageError, open_store, workflow
from stoic.governance import Governance
from stoic.memory import Journal
from stoic.runtime.transfer import export_session, import_session
from stoic.storage import ScopedStore, SessionBusy, SessionNotFound
from stoic.storage.sql_store import list_files, read_file
from stoic.testing import ScriptedModel, call, replay
from tests.memory.test_journal import bag
from tests.storage.dict_store import ServerStore
from tests.support.agents import Stall, scripted
from tests.support.padded_pdf import padded_pdf
from tests.support.postgres import postgres  # noqa: F401
from tests.support.stores import each_store  # noqa: F401

TENANTS = ("acme", "beta", None)


def echo(request):
    return " ".join(each.text for each in request.messages if each.role == "user")


async def ids(store, tenant, **fields):
    return sorted(info.id for info in await ScopedStore(store, tenant).sessions(**fields))


async def test_one_id_is_a_session_of_each_tenant(store):
    agent = scripted(then=echo, store=store)
    for word in ("one", "two"):
        results = [await agent.run(f"{each}-{word}", session="s", tenant=each) for each in TENANTS]
    assert [(each.session, each.text) for each in results] == [("s", f"{t}-one {t}-two") for t in TENANTS]
    for tenant in TENANTS:
        view = ScopedStore(store, tenant)
        assert [(i.id, i.tenant, i.title) for i in await view.sessions()] == [("s", tenant, f"{tenant}-one")]
        assert [(row.tenant, row.calls) for row in await view.usage("tenant")] == [(tenant, 2)]
        assert await replay(agent, "s", tenant=tenant) == 2
    assert await ScopedStore(store, "beta").sessions(tenant="acme") == []
    assert {(row.tenant, row.calls) for row in await store.usage("tenant")} == {(t, 2) for t in TENANTS}
    assert [row.calls for row in await store.usage(tenant="acme")] == [2]


async def test_errors_are_the_same_whether_or_not_another_tenant_has_the_id(store):
    agent = scripted(then="Fine.", store=store)

    async def refusals(tenant):
        said = []
        for ask in (agent.wake, agent.pending, agent.interrupt, agent.fork, agent.attach):
            with pytest.raises(SessionNotFound) as error:
                await ask("s", tenant=tenant)
            said.append(str(error.value))
        return said

    before = await refusals("beta")
    await agent.run("Go", session="s", tenant="acme")
    assert await refusals("beta") == await refusals(None) == before


async def test_a_running_session_holds_up_only_its_own_tenant(store):
    stall = Stall()
    agent = scripted(stall, then="Fine.", store=store)
    running = asyncio.ensure_future(agent.run("Go", session="s", tenant="acme"))
    await stall.started.wait()
    assert (await agent.run("Go", session="s", tenant="beta")).text == "Fine."
    await agent.interrupt("s", tenant="beta")
    with pytest.raises(SessionBusy) as error:
        await agent.run("Go", session="s", tenant="acme")
    assert "'s'" in str(error.value)
    stall.go_on.set()
    assert (await running).text == "Went on."


async def test_a_sender_sees_only_their_own(store):
    agent = scripted(then="Fine.", store=store)
    await agent.run("Go", session="s", tenant="acme", sender="ann")
    bob = ScopedStore(store, "acme", "bob")
    assert (await bob.sessions(), await bob.read("s"), await bob.usage()) == ([], [], [])
    with pytest.raises(UsageError, match="sender"):
        await agent.run("Go", session="s", tenant="acme", sender="bob")
    with pytest.raises(UsageError, match="another tenant"):
        ScopedStore(bob, "beta")


async def test_a_job_is_answered_once_for_each_tenant_and_sender(store):
    count = iter(range(100))
    agent = scripted(then=lambda _: call("return_result", result=next(count)), store=store)
    askers = [(tenant, sender) for tenant in TENANTS for sender in (None, "ann", "bob")]
    for _ in range(2):
        answers = [await agent.think(int, job="j", tenant=t, sender=s).text("Balance?") for t, s in askers]
        assert answers == list(range(9))


async def test_a_think_inside_a_tool_is_its_tenants(store):
    count = iter(range(100))
    clerk = scripted(then=lambda _: call("return_result", result=next(count)), store=store, name="clerk")

    async def balance() -> int:
        return await clerk.think(int, job="j").text("Balance?")

    agent = scripted(*[call("balance"), "Done."] * 3, tools=[balance], store=store)
    assert [(await agent.run("Go", tenant=each)).messages[-2].text for each in TENANTS] == ["0", "1", "2"]


async def test_a_key_and_its_events_are_each_tenants(store):
    async with scripted(then=echo, store=store) as agent:
        for _ in range(2):
            handles = [await agent.start(f"For {each}", key="k", tenant=each) for each in TENANTS]
            for tenant, handle in zip(TENANTS, handles, strict=True):
                *_, done = [each async for each in handle.events()]
                assert isinstance(done, Done) and done.result.text == f"For {tenant}"
        assert len(agent.model.requests) == 3


async def test_a_sub_agent_works_for_the_same_user_and_is_approved_apart(store):
    seen = []

    def refund(ctx: ToolContext) -> None:
        seen.append((ctx.tenant, ctx.sender, ctx.metadata))

    def first(line):
        return lambda request: "Done." if request.messages[-1].role == "tool" else line

    child = Agent(ScriptedModel(then=first(call("refund"))), name="child", tools=[refund])
    rules = Governance(ask=["refund"])
    agent = scripted(then=first(call("child", goal="Go")), tools=[child], governance=rules, store=store)
    waiting = {}
    for each in ("acme", "beta"):
        (waiting[each],) = (
            await agent.run("Go", session="s", tenant=each, sender="ann", metadata={"plan": each})
        ).pending
    with pytest.raises(UsageError):
        await agent.approve("s", waiting["acme"].id, tenant="beta")
    await agent.approve("s", waiting["acme"].id, tenant="acme")
    assert [(await agent.wake("s", tenant=each)).status for each in waiting] == ["completed", "suspended"]
    assert seen == [("acme", "ann", {"plan": "acme"})]
    await ScopedStore(store, "acme").delete("s")
    assert [len(await ids(store, each)) for each in TENANTS] == [0, 2, 0]


async def test_forks_and_exports_keep_their_tenant(store, tmp_path):
    agent = scripted(then=echo, store=store)
    for each in ("acme", "beta"):
        await agent.run(each, session="s", tenant=each, sender="ann", metadata={"plan": each})
        await agent.fork("s", name="copy", tenant=each)
    assert (await agent.run("more", session="copy", tenant="beta")).text == "beta more"
    lines = [line async for line in export_session(ScopedStore(store, "acme"), "copy")]
    async with open_store(":memory:") as other:
        await import_session(other, lines)
        await import_session(ScopedStore(other, "moved"), lines)
        listed = {(i.id, i.tenant, i.sender, i.metadata["plan"]) for i in await other.sessions()}
    assert listed == {("copy", "acme", "ann", "acme"), ("copy", "moved", "ann", "acme")}
    (file := tmp_path / "s.jsonl").write_text("".join(lines))
    assert await replay(agent, file) == 1


async def test_a_file_is_read_only_through_a_session_that_holds_it(store):
    if isinstance(store, ServerStore):
        pytest.skip("a store of one's own keeps files inside the events")
    agent, brief = scripted(then="Fine.", store=store), Document(padded_pdf(30_000), "application/pdf")
    acme, beta = ScopedStore(store, "acme"), ScopedStore(store, "beta")
    await agent.run(["Read.", brief], session="s", tenant="acme")
    await agent.run("Go", session="s", tenant="beta")
    (digest,) = await list_files(acme, "s")
    assert [await read_file(each, "s", digest) for each in (acme, beta, store)] == [brief.data, None, None]
    await agent.run(["Read.", brief], session="s", tenant="beta")
    await acme.delete("s")
    assert await read_file(beta, "s", digest) == brief.data


async def test_prune_takes_a_views_own_or_everyones(store):
    agent = scripted(then="Fine.", store=store)
    for each in TENANTS:
        await agent.run("Go", session="s", tenant=each)
    assert await ScopedStore(store, "acme").prune(timedelta(0)) == ["s"]
    assert [await ids(store, each) for each in TENANTS] == [[], ["s"], ["s"]]
    assert (await store.prune(timedelta(0)), await store.sessions()) == (["s", "s"], [])


async def test_conversations_memories_and_dreams_are_kept_and_forgotten_apart(store):
    def reply(request):
        if not any(each.name == "return_result" for each in request.tools):
            return "Fine."
        (whose,) = [each for each in TENANTS if f"bees of {each}" in str(request.messages)]
        return call("return_result", result=[{"text": f"Dreamt of {whose}", "quote": f"bees of {whose}"}])

    async def known(tenant):
        journal = agent.memory.for_tenant(tenant) if tenant else agent.memory
        return sorted(
            each.text for each in await journal.search("dreamt honey", top_k=10) if each.text != "Fine."
        )

    agent = scripted(then=reply, store=store, memory=Journal(store, "agent", embedder=None))
    for each in TENANTS:
        chat = agent.conversation("ann", tenant=each)
        await chat.remember(f"Sells honey to {each}")
        await chat.complete(f"I keep the bees of {each} for honey")
        asked = str(agent.model.requests[-1])
        assert [other for other in TENANTS if f"honey to {other}" in asked] == [each]
    assert [each.text for each in (await agent.dream(tenant="acme")).added] == ["Dreamt of acme"]
    assert sorted(each.text for each in (await agent.dream()).added) == ["Dreamt of None", "Dreamt of beta"]
    before = [await known(each) for each in TENANTS]
    for tenant, texts in zip(TENANTS, before, strict=True):
        assert len(texts) >= 2 and all(str(tenant) in text for text in texts)

    assert await agent.forget("ann", tenant="acme") == 1
    assert [await known(each) for each in TENANTS] == [[], *before[1:]]
    assert await agent.forget("ann") == 1
    assert [await known(each) for each in TENANTS] == [[], before[1], []]
    left = [[id.partition("-")[0] for id in await ids(store, each)] for each in TENANTS]
    assert list(map(sorted, left)) == [["dream"], ["chat", "dream"], []]  # Acme's second dream read nothing.


async def test_a_memorys_id_means_nothing_to_another_tenant(store):
    journal = Journal(store, "agent", embedder=None)
    id = await journal.for_tenant("acme").add("A secret")
    for other in (journal, journal.for_tenant("beta")):
        assert await other.get(id) is None
        await other.delete(id)
    assert [each.text for each in await journal.for_tenant("acme").entries()] == ["A secret"]


async def test_a_new_embedder_reaches_every_tenants_journal():
    def other(texts):
        return [[*each, 1.0] for each in bag(texts)]

    async with open_store(":memory:") as store:
        old, new = (Journal(store, "agent", embedder=each) for each in (bag, other))
        for each in (old, old.for_tenant("acme"), old.for_tenant("beta")):
            await each.add("black tea")
        assert (await new.for_tenant("acme").reembed(), await new.reembed()) == (1, 3)
        assert [each.text for each in await new.for_tenant("beta").search("tea")] == ["black tea"]


async def test_a_workflow_has_its_own_signals_and_children(store):
    @workflow(store=store)
    async def inner(flow: Flow) -> str:
        return f"{flow.tenant} {flow.sender} {flow.metadata['plan']}"

    @workflow(store=store)
    async def outer(flow: Flow) -> str:
        return f"{await flow.wait('paid')}: {(await inner.run()).output}"

    await outer.signal("w", Signal("paid", "early"), tenant="beta")
    first = [await outer.run(session="w", tenant=t, sender="ann", metadata={"plan": 1}) for t in TENANTS]
    assert [each.status for each in first] == ["suspended", "completed", "suspended"]
    assert first[1].output == "early: beta ann 1"
    await outer.signal("w", Signal("paid", "late"), tenant="acme")
    assert (await outer.wake("w")).status == "suspended"
    assert (await outer.wake("w", tenant="acme")).output == "late: acme ann 1"
    assert [len(await ids(store, each)) for each in TENANTS] == [2, 2, 1]


@pytest.mark.parametrize(
    "given",
    [
        {"tenant": ""},
        {"tenant": 7},
        {"tenant": "a\x1fb"},
        {"metadata": [1]},
        {"metadata": {"a": "x" * 20_000}},
    ],
)
async def test_a_bad_tenant_or_metadata_is_refused_before_anything_is_logged(given):
    agent = scripted(then="Fine.")
    with pytest.raises(UsageError, match=next(iter(given))):
        await agent.run("Go", **given)
    assert await agent.store.sessions() == []
