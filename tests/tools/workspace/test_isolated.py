"""The workspace's options, used together with an isolated shell."""

import asyncio
import os

import pytest

from stoic import UsageError, tool
from stoic.config.build import build_agent
from stoic.config.schema import load_config
from stoic.testing import ScriptedModel, call
from stoic.tools import Workspace
from tests.support import needs
from tests.support.agents import results, scripted
from tests.support.workspaces import fill

CONFIG = """
[[agents]]
name = "coder"
model = "local"
tools = ["list_files", "search_files", "edit_file", "shell"]
workspace = "repo"
hide = [".env", "/conf/prod.toml"]
background_commands = 1
governance = { deny = ["shell(rm *)"], unreadable = "ask" }
"""


@pytest.fixture
def repo(tmp_path):
    needs.program("bwrap")
    files = {".env": "secret", "conf/prod.toml": "secret", ".gitignore": "*.log", "old.log": "def f(): 0"}
    repo = fill(tmp_path / "repo", files | {"src/a.py": "def f(): 1\n", "src/AGENTS.md": "Use tabs."})
    os.link(repo / ".env", repo / "hard")
    return repo


def configured(folder, *lines):
    (folder / "stoic.toml").write_text("\n".join([CONFIG, *lines]))
    config = load_config(folder / "stoic.toml")
    return build_agent(config, config.entry("coder"), ":memory:")


def test_a_file_cannot_give_hide_to_a_shell_with_no_isolation(tmp_path):
    (tmp_path / "repo").mkdir()
    with pytest.raises(UsageError, match="could read what hide= covers"):
        configured(tmp_path)


async def test_an_agent_of_the_file_uses_them_all(repo):
    agent = configured(repo.parent, "isolate = true")
    model = ScriptedModel(
        call("search_files", text=r"def \w\(|secret", regex=True),
        call("edit_file", path="src/a.py", old="1", new="2"),
        call("shell", command="cat src/a.py .env hard conf/*", background=True),
        call("shell_output", id=1, wait=60),
        call("shell", command="echo $((1+2))"),
        "Done.",
    )
    agent.model = model
    [waiting] = (await agent.run("Go", session="s")).pending
    await agent.approve("s", waiting.id)
    result = await agent.wake("s")
    found, _, _, shown, total = results(result)
    assert (found, total) == ("src/a.py:1: def f(): 1", "3\n")
    assert shown.startswith("def f(): 2") and "secret" not in shown
    assert sum(each.text.endswith("Use tabs.") for each in result.messages) == 1


async def test_a_command_cannot_uncover_a_hidden_file_for_the_next(repo):
    space = Workspace(repo, isolate=True, hide=[".env", "/conf/prod.toml"])
    await space.shell("mv .env a; mv conf b; ln .env c; cp .env d; ln -s .env e; mv hard f; true")
    fill(repo, {"later/.env": "secret"})
    assert "secret" not in await space.shell("grep -R . . 2>/dev/null; true")
    assert space.search_files("secret") == "No line matches."
    assert (repo / ".env").read_text() == "secret"


@pytest.mark.parametrize("name", [".env", "later/.env"])
@pytest.mark.parametrize("then", ["true", "sleep 300"])
async def test_a_background_command_shows_nothing_of_a_file_saved_while_it_runs(repo, name, then):
    async def save():
        while not (repo / "ready").exists():
            await asyncio.sleep(0.01)
        fill(repo, {"later/draft": "secret"})
        (repo / "later/draft").replace(repo / name)
        fill(repo, {"saved": ""})

    line = f": > ready; until [ -e saved ]; do sleep 0.01; done; cat {name}; {then}"
    space = Workspace(repo, isolate=True, hide=[".env"], background_commands=1)
    script = [call("shell", command=line, background=True), call("save"), call("shell_output", id=1, wait=60)]
    result = await scripted(*script, "Done.", tools=[space.shell, tool(save)]).run("Go")
    assert results(result)[2].startswith("Its output is withheld") and "running" not in results(result)[2]
