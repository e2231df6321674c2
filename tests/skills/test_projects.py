import shutil

import pytest

from stoic import UsageError
from stoic.testing import call
from tests.support.agents import Stall, results, scripted


@pytest.fixture
def billing(write, skill):
    skill("refund", "Ask first.", folder="home/projects/billing/skills")
    return write("home/projects/billing/AGENTS.md", "Use cents.").parent


async def test_a_project_is_recorded_and_holds_for_later_runs_of_its_session_only(billing):
    agent = scripted(then="Done.")
    await agent.run("Go", session="s", project="billing")
    await agent.run("More", session="s")
    await agent.run("Other")
    first, later, other = agent.model.requests
    assert "Use cents." in first.system and "refund" in first.system
    assert (later.system, later.tools, other.system, other.tools) == (first.system, first.tools, "", ())
    assert (await agent.store.info("s")).project == "billing"
    assert [(each.name, each.instructions) for each in agent.projects] == [("billing", "Use cents.")]


async def test_a_wake_from_another_folder_has_the_projects_skills(write, skill, tmp_path, monkeypatch):
    write("repo/AGENTS.md", "Use tabs.")
    skill("lint", "Run it.", folder="repo/.agents/skills")
    monkeypatch.chdir(tmp_path)
    stall = Stall()
    crashed = scripted(stall)
    await stall.crash(crashed.run("Go", session="s", project="repo"))
    monkeypatch.chdir(tmp_path / "repo")
    agent = scripted(call("skill", name="lint"), "Done.", store=crashed.store)
    assert results(await agent.wake("s")) == ["Run it."]
    assert "Use tabs." in agent.model.requests[0].system


async def test_one_folder_is_one_project_and_its_skill_beats_the_agents(billing, skill):
    agent = scripted(call("skill", name="refund"), "Done.", skills=skill("refund", "Never."))
    assert results(await agent.run("Go", session="s", project=billing)) == ["Ask first."]
    assert (await agent.store.info("s")).project == "billing"


@pytest.mark.parametrize("name", ["AGENTS.md", "agents.md"])
@pytest.mark.parametrize("text", ["\ufeffÉ\n---\nb", "É\r\n---\r\nb\r\n", "\n\nÉ\r---\rb"])
async def test_instructions_load_however_they_were_saved(name, text, write):
    agent = scripted("Done.")
    await agent.run("Go", project=write(f"p/{name}", text).parent)
    assert agent.model.requests[0].system.endswith(":\nÉ\n---\nb")


async def test_a_wrong_project_is_an_error_that_starts_no_session(billing, write):
    agent = scripted()
    with pytest.raises(UsageError, match="Did you mean 'billing'"):
        await agent.run("Go", project="biling")
    with pytest.raises(UsageError, match=r"AGENTS\.md: It is not UTF-8"):
        await agent.run("Go", project=write("p/AGENTS.md", "Hi".encode("utf-16")).parent)
    assert await agent.store.sessions() == []


async def test_a_session_whose_project_is_gone_says_so_and_can_take_another(billing, write):
    agent = scripted(then="Done.")
    await agent.run("Go", session="s", project="billing")
    shutil.rmtree(billing)
    assert (await agent.wake("s")).text == "Done."
    with pytest.raises(UsageError, match="is gone"):
        await agent.run("More", session="s")
    await agent.run("More", session="s", project=write("p/AGENTS.md", "New.").parent)
    assert agent.model.requests[-1].system == "The instructions of the project p:\nNew."
