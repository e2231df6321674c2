import pytest

from stoic import Limits, tool, workflow
from stoic.governance import Governance
from stoic.testing import call
from stoic.tools import Workspace
from tests.support.agents import Stall, results, scripted
from tests.support.workspaces import file_tools, fill

OUTER = "a/AGENTS.md has instructions for work in a/:\nUse tabs.\nBe brief."
INNER = "a/b/agents.md has instructions for work in a/b/:\nUse cents."
POINTER = "a/AGENTS.md has instructions for work in a/. Read it before you go on there."
READ = call("read_file", path="a/f")


@pytest.fixture
def root(tmp_path):
    files = {
        "AGENTS.md": "Top.",
        "a/AGENTS.md": "\ufeffUse tabs.\r\nBe brief.\r\n",
        "a/b/agents.md": "Use cents.",
    }
    return fill(tmp_path / "root", files | {"f": "x", "a/f": "x", "a/b/f": "x", "c/AGENTS.md": "Elsewhere."})


def agent_in(space, *script, **options):
    return scripted(*script, then="Done.", tools=[*file_tools(space), space.shell], **options)


def told(result):
    return [each.text for each in result.messages[1:] if each.role == "user" and " for work in " in each.text]


@pytest.mark.parametrize(
    "entering",
    [
        call("read_file", path="a/b/f"),
        call("write_file", path="a/b/new/g", content=""),
        call("edit_file", path="a/b/f", old="x", new="x"),
        call("list_files", path="a/b"),
        call("search_files", path="c/../a/b", text="x"),
        call("shell", command="cd a && cd 'b'; ls"),
        call("shell", command="if cd a; then { cd -- b; ls; }; fi"),
    ],
    ids=lambda each: each.name,
)
async def test_the_files_on_the_way_are_told_once(root, entering):
    agent = agent_in(Workspace(root), [entering, READ], entering, "Done.", entering)
    assert told(await agent.run("Go", session="s")) == [OUTER, INNER]
    assert told(await agent.run("More", session="s")) == [OUTER, INNER]
    assert (
        told(await agent_in(Workspace(root), call("list_files"), call("read_file", path="f")).run("Go")) == []
    )


async def test_a_file_that_has_changed_is_told_again(root):
    change = call("write_file", path="a/AGENTS.md", content="Use spaces.")
    first, second = told(await agent_in(Workspace(root), READ, change, READ, READ).run("Go"))
    assert first == OUTER and second.endswith("Use spaces.")


async def test_they_outlive_a_crash_and_a_compaction(root):
    fill(root, {"long": "word " * 600})
    stall, space, store = Stall(), Workspace(root), root.parent / "s.db"
    tools = [space.read_file, tool(stall.tool, sequential=True)]
    crashing = scripted([READ, call("stall")], tools=tools, store=store)
    await stall.crash(crashing.run("Go", session="s", limits=Limits(context=4000)))
    summariser = scripted(then="A summary.").model
    script = [*[call("read_file", path="long")] * 12, READ]
    agent = scripted(*script, then="Done.", tools=tools, store=store, compaction_model=summariser)
    await agent.wake("s")
    first, last = agent.model.requests[0].messages, agent.model.requests[-1].messages
    assert first[-1].text == OUTER and OUTER in last[0].text and last[0].text != "Go"


@pytest.mark.parametrize(
    "rules, expected",
    [
        ({"deny": ["read_file(a/AGENTS.md)"]}, []),
        ({"ask": ["read_file(*.md)"]}, [POINTER]),
        ({"deny": ["shell after read_file"]}, [POINTER]),
        ({"deny": ["shell"]}, [OUTER]),
    ],
)
async def test_it_is_no_way_round_a_rule(root, rules, expected):
    listing = call("list_files", path="a")
    agent = agent_in(Workspace(root), listing, listing, governance=Governance(**rules))
    assert told(await agent.run("Go")) == expected


@pytest.mark.parametrize("target", [".env", "../outside"])
async def test_it_is_no_way_to_a_hidden_file_or_out(root, target):
    fill(root, {target: "secret"})
    (root / "a/AGENTS.md").unlink()
    (root / "a/AGENTS.md").symlink_to(root / target)
    agent = scripted(READ, "Done.", tools=[Workspace(root, hide=[".env"]).read_file])
    assert told(await agent.run("Go")) == []


@pytest.mark.parametrize(
    "content, expected",
    [
        (b"word " * 2000, POINTER),
        (
            "Hi".encode("utf-16"),
            "a/AGENTS.md has instructions for work in a/, but it cannot be read as UTF-8 text.",
        ),
    ],
    ids=["long", "utf-16"],
)
async def test_a_file_that_cannot_be_given_is_named(root, content, expected):
    agent = agent_in(Workspace(fill(root, {"a/AGENTS.md": content})), READ, READ)
    assert told(await agent.run("Go", limits=Limits(context=6000))) == [expected]


async def test_a_session_can_go_on_in_a_smaller_window(root):
    agent = agent_in(Workspace(fill(root, {"a/AGENTS.md": "word " * 5000})), READ)
    assert len(told(await agent.run("Go", session="s", limits=Limits(context=100_000)))[0]) > 25_000
    assert (await agent.run("More", session="s", limits=Limits(context=4000))).status == "completed"


async def test_results_stay_as_they_were_and_it_can_be_turned_off(root):
    result = await agent_in(Workspace(root, agents_md=False), READ).run("Go")
    assert (told(result), results(result)) == ([], ["1\tx"])

    @workflow(store=":memory:")
    async def reading(flow) -> str:
        return await flow.step(Workspace(root).read_file, "a/f")

    assert (await reading.run()).output == "1\tx"
