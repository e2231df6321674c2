import pytest

from stoic import Flow, Signal, StoicError, UsageError, open_store, workflow
from stoic.runtime.transfer import export_session
from stoic.testing import ReplayMismatch, call, replay
from stoic.workflows.checking import check, unfinished
from tests.support.agents import scripted


def family(store, done, keys="ab", fails=False):
    async def post(key: str) -> None:
        done.append(key)

    @workflow(store=store)
    async def child(flow: Flow) -> None:
        if fails:
            raise KeyError("region")
        for key in keys:
            await flow.step(post, key + flow.deps, key=key)
        await flow.wait("paid")

    @workflow(store=store)
    async def parent(flow: Flow) -> None:
        await flow.step(post, "first")
        await child.run()

    return parent, child


async def test_a_replay_checks_the_children_and_runs_nothing(tmp_path):
    parent, _ = family(store := open_store(":memory:"), done := [])
    await parent.run(session="s", deps="!")
    lines = [line async for line in export_session(store, "s")]
    assert await replay(family(store, done, "abc")[0], "s", deps="!") == 4
    with pytest.raises(ReplayMismatch, match=r'(?s)of child.*key="a".*key="b"'):
        await replay(family(store, done, "c")[0], "s", deps="!")
    with pytest.raises(ReplayMismatch, match=r"now fails\. KeyError"):
        await replay(family(store, done, fails=True)[0], "s", deps="!")
    assert done == ["first", "a!", "b!"]
    assert [line async for line in export_session(store, "s")] == lines

    await parent.signal("s", Signal("paid"))
    await parent.wake("s", deps="!")
    (file := tmp_path / "s.jsonl").write_text("".join([line async for line in export_session(store, "s")]))
    assert await unfinished(store) == []
    with pytest.raises(ReplayMismatch, match='key="b"'):
        await replay(family(":memory:", done, "a")[0], file, deps="!")


async def test_a_workflow_that_fails_as_it_did_has_not_changed():
    _, child = family(":memory:", [], fails=True)
    with pytest.raises(StoicError):
        await child.run(session="s")
    assert await replay(child, "s") == 0


async def test_a_workflow_below_an_agent_is_checked():
    agent = scripted(call("child"), tools=[family(":memory:", [])[1]])
    await agent.run("Go.", session="s", deps="!")
    today = scripted(tools=[family(":memory:", [], "a")[1]], store=agent.store)
    (info,) = await unfinished(today.store)
    (found,) = [each async for each in check(today.store, info, None, "!")]
    assert 'key="b"' in found.fault


async def test_an_agent_neither_forks_nor_replays_a_workflow():
    agent = scripted(name="child")
    await family(agent.store, [])[1].run(session="s", deps="!")
    with pytest.raises(UsageError, match="cannot be forked"):
        await agent.fork("s")
    with pytest.raises(UsageError, match="a workflow's"):
        await replay(agent, "s")
