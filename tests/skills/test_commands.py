import json

import pytest

from stoic import UsageError
from stoic.config.schema import load_config
from stoic.testing import call
from tests.support.command_line import stoic, write_config
from tests.support.model_server import ModelServer, failure


def test_skills_lists_the_good_and_names_the_broken(skill, write, tmp_path):
    skill("good", folder="home/skills")
    listed = stoic("skills", cwd=tmp_path)
    assert listed.returncode == 0 and "On good." in listed.stdout
    write("home/skills/bad/SKILL.md", "---\nname: bad")
    write("home/skills/loud.md", "Clear \x1b[2J")
    checked = stoic("skills", cwd=tmp_path)
    assert checked.returncode == 1 and "On good." in checked.stdout and "\x1b" not in checked.stdout
    assert "bad/SKILL.md: Its front matter never ends" in checked.stderr
    assert stoic("skills", "home/skills/good", cwd=tmp_path).returncode == 0


def test_a_required_server_is_looked_for_in_the_configuration_and_never_started(skill, write, tmp_path):
    skill("a", "Go.", "requires: {mcp: [files, jira]}")
    entry = '[[agents]]\nmodel = "local"\nskills = "skills"\n'
    write("stoic.toml", entry + 'mcp.files.command = ["touch", "started"]')
    checked = stoic("skills", "--json", cwd=tmp_path)
    assert checked.returncode == 1 and not (tmp_path / "started").exists()
    assert json.loads(checked.stdout)["skills"][0]["missing"] == ["the MCP server jira"]
    with pytest.raises(UsageError, match=r"mcp: server 'files'.*Did you mean 'command'"):
        load_config(write("stoic.toml", entry + 'mcp.files.comand = "x"'))


def test_an_agent_from_a_module_gets_the_data_folders_skills(skill, write, tmp_path):
    skill("shared", folder="home/skills")
    write(
        "mine.py",
        "import stoic, stoic.testing as t\nagent = stoic.Agent(t.ScriptedModel(lambda r: r.system))",
    )
    assert "On shared." in stoic("run", "Go", "--agent", "mine:agent", cwd=tmp_path).stdout


def test_a_project_is_listed_and_comes_back_on_wake_beside_skills_and_knowledge(skill, write, tmp_path):
    write("home/projects/billing/AGENTS.md", "# Use cents")
    write("docs/a.md", "Nine days.")
    skill("refund", "Ask first.", folder="home/projects/billing/skills")
    skill("own")
    assert stoic("projects", cwd=tmp_path).stdout.split()[3:] == ["billing", "1", "Use", "cents"]
    calls = [call("skill", name="refund"), call("knowledge", query="day")]
    with ModelServer(failure(500, "Down"), calls, "Done.") as server:
        write_config(tmp_path, server, 'skills = ["skills"]', 'knowledge = "docs"')
        assert stoic("run", "Go", "-s", "s", "--project", "billing", cwd=tmp_path).returncode == 1
        assert stoic("wake", "s", cwd=tmp_path / "docs").stdout == "Done.\n"
    system, *_, body, hit = (each.get("content") for each in server.requests[-1]["messages"])
    assert "Use cents" in system and "On own." in system
    assert (body, hit) == ("Ask first.", "a.md:1\nNine days.")
