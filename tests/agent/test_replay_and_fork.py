import pytest

from stoic import Signal, UsageError, export_session, import_session, open_store, tool
from stoic.governance import Governance
from stoic.testing import ReplayMismatch, call, replay
from tests.support.agents import add, results, scripted
from tests.support.command_line import stoic, write_config
from tests.support.model_server import ModelServer

ADD = call("add", x=1, y=2)
TODAY = {"instructions": "Be brief.\nBe kind.", "tools": [add]}


@pytest.fixture
async def store():
    agent = scripted(ADD, ADD, "Three.", "Yes.", **TODAY)
    await agent.signal("s", Signal("note"))
    await agent.run("Add", session="s")
    await agent.run("Sure?", session="s")
    return agent.store


async def exported(store, session="s"):
    return [line async for line in export_session(store, session)]


async def test_an_unchanged_agent_replays_from_a_file_with_no_model_and_no_tool(store, tmp_path):
    @tool(name="add", description="Add two numbers.")
    def never(x: int, y: int):
        pytest.fail("It ran.")

    (tmp_path / "s.jsonl").write_text("\ufeff" + "".join(await exported(store)), newline="\r\n")
    assert await replay(scripted(**TODAY | {"tools": [never]}), tmp_path / "s.jsonl") == 4


@pytest.mark.parametrize(
    "change, turn, message",
    [
        ({"instructions": "Be brief.\nBe blunt."}, 1, " Be brief.\n-Be kind.\n+Be blunt."),
        ({"tools": [tool(add, description="Sum.")]}, 1, '+  "Sum.",'),
        ({"tools": []}, 1, "+(absent)"),
        ({"initial_memory": ["New."]}, 1, "+- New."),
        ({"governance": Governance(deny=["add"])}, 2, "+denied: it matches the deny rule add."),
    ],
)
async def test_a_change_fails_the_replay_readably(store, change, turn, message):
    with pytest.raises(ReplayMismatch) as raised:
        await replay(scripted(**TODAY | change, store=store), "s")
    assert (raised.value.turn, message in str(raised.value)) == (turn, True)


@pytest.mark.parametrize("turn, kept", [(0, 0), (1, 1), (2, 2)])
async def test_a_fork_goes_on_from_its_turn_with_other_instructions(store, turn, kept):
    before = await store.read("s")
    agent = scripted("Otherwise.", instructions="Be long.", tools=[add], store=store)
    result = await agent.wake(await agent.fork("s", turn=turn))
    assert (result.text, results(result), agent.model.requests[0].system) == (
        "Otherwise.",
        ["3"] * kept,
        "Be long.",
    )
    assert not any(each.call_id.encode() in b"".join(before) for each in result.messages if each.call_id)
    assert await store.read("s") == before


async def test_a_fork_at_the_last_turn_of_a_run_has_no_later_goal(store):
    agent = scripted(store=store)
    result = await agent.wake(copy := await agent.fork("s", turn=3))
    assert (result.status, result.messages[-1].text, agent.model.requests) == ("completed", "Three.", [])
    assert (await store.info(copy)).forked_from == "s"


async def test_a_fork_does_not_share_a_pending_call():
    agent = scripted(ADD, "Other.", tools=[add], governance=Governance(ask=["add"]))
    await agent.run("Go", session="s")
    assert (await agent.wake(await agent.fork("s"))).text == "Other."
    with pytest.raises(UsageError, match="has 1 turns"):
        await agent.fork("s", turn=5)


async def test_a_suspended_family_goes_on_in_another_store():
    def family(*script, store):
        child = scripted(*script, name="child", tools=[add])
        line = call("child", goal="Go") if script[0] is ADD else "Done."
        return scripted(line, tools=[child.as_tool()], governance=Governance(ask=["add"]), store=store)

    here, there = open_store(":memory:"), open_store(":memory:")
    (pending,) = (await family(ADD, store=here).run("Go", session="s")).pending
    await family(ADD, store=here).approve("s", pending.id)
    assert await import_session(there, await exported(here)) == "s"
    assert results(await family("Three.", store=there).wake("s")) == ["Three."]


async def test_a_bad_export_adds_nothing(store):
    lines, empty = await exported(store), open_store(":memory:")
    for bad, message in ((lines[:6], "cut short"), ([*lines[:3], "{"], "Line 4"), ([], "empty")):
        with pytest.raises(UsageError, match=message):
            await import_session(empty, bad)
    with pytest.raises(UsageError, match="too large"):
        await import_session(empty, [lines[0].replace('"turns":', f'"turns":{2**63}'), *lines[1:]])
    with pytest.raises(UsageError, match="already"):
        await import_session(store, lines)
    assert await empty.sessions() == []


def test_the_commands(tmp_path):
    with ModelServer("One.", "Two.") as server:
        write_config(tmp_path, server, 'instructions = "Old."')
        stoic("run", "Go", "-s", "s", cwd=tmp_path)
        (tmp_path / "s.jsonl").write_text(stoic("export", "s", cwd=tmp_path).stdout)
        assert stoic("replay", "s.jsonl", cwd=tmp_path).returncode == 0
        assert stoic("import", "s.jsonl", "--store", "other.db", cwd=tmp_path).stdout == "s\n"
        write_config(tmp_path, server, 'instructions = "New."')
        changed = stoic("replay", "s", cwd=tmp_path)
        assert (changed.returncode, changed.stdout.splitlines()[-2:]) == (1, ["-Old.", "+New."])
        stoic("fork", "s", "--turn", "0", "--as", "t", cwd=tmp_path)
        assert stoic("wake", "t", cwd=tmp_path).stdout == "Two.\n"


async def test_a_repaired_call_replays(tmp_path):
    agent = scripted(call("add", x="1", y=2.0), "Three.", **TODAY)
    await agent.run("Add", session="s")
    (tmp_path / "s.jsonl").write_text("".join(await exported(agent.store)))
    assert await replay(scripted(**TODAY), tmp_path / "s.jsonl") == 2
