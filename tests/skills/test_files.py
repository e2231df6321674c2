import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from stoic import UsageError
from stoic.skills.library import SkillExists, find_skills, write_skill
from stoic.skills.skill import read_skill
from tests.support.agents import scripted

BODY = "# Steps\n\nOne.\n\n---\n\nname: two"
SAMPLE = f"---\nname: debug\ndescription: Debugging: reproduce first\ntriggers: [bug, no]\n---\n{BODY}\n"
DESCRIPTION = "Debugging: reproduce first"
AS_SAVED = {
    "unquoted colon": SAMPLE,
    "BOM": "\ufeff" + SAMPLE,
    "CRLF": SAMPLE.replace("\n", "\r\n"),
    "CR": SAMPLE.replace("\n", "\r"),
    "BOM and a blank first line": "\ufeff\r\n" + SAMPLE,
    "trailing spaces": SAMPLE.replace("\n", "  \n", 5),
    "quoted": SAMPLE.replace(DESCRIPTION, f'"{DESCRIPTION}"'),
    "folded": SAMPLE.replace(DESCRIPTION, ">-\n  Debugging:\n  reproduce first"),
    "wrapped": SAMPLE.replace(DESCRIPTION, "Debugging:\n  reproduce first"),
    "on the next line": SAMPLE.replace(DESCRIPTION, f"\n  {DESCRIPTION}"),
    "comments": SAMPLE.replace("first\n", "first  # why\n# note: this\n"),
    "list with tabs": SAMPLE.replace("[bug, no]", "\n\t- bug\n\t- no"),
    "list with commas": SAMPLE.replace("[bug, no]", "bug, no"),
    "no space after a key": SAMPLE.replace("name: debug", "name:debug"),
    "capital key": SAMPLE.replace("description", "Description"),
    "a foreign key that is no YAML": SAMPLE.replace("triggers", "argument-hint: [a] [b]\ntriggers"),
    "metadata": SAMPLE.replace("triggers", "metadata:\n  triggers"),
    "no name": SAMPLE.replace("name: debug\n", ""),
}


@pytest.mark.parametrize("path", ["debug/SKILL.md", "debug/skill.md", "debug.md", "group/debug/SKILL.md"])
def test_fault_25_a_skill_loads_however_it_was_saved(path, write, tmp_path):
    for way, text in AS_SAVED.items():
        write(f"skills/{path}", text)
        found = [
            (s.name, s.description, s.triggers, s.body) for s in scripted(skills=tmp_path / "skills").skills
        ]
        assert found == [("debug", DESCRIPTION, ("bug", "no"), BODY)], way


@pytest.mark.parametrize(
    "text", ["Fix issue #12 in C#", "[Beta] Ships", '"Go" means go', "Use when:", "*A* b"]
)
def test_a_description_is_read_as_typed(text, write):
    assert read_skill(write("a.md", f"---\ndescription: {text}\n---\nBody")).description == text


def test_a_flat_file_needs_no_front_matter_and_a_readme_is_no_skill(write, tmp_path):
    write("deploy.md", "# How we deploy\nSlowly.")
    write("README.md", "# Our skills")
    assert [(s.name, s.description) for s in find_skills([tmp_path]).skills] == [("deploy", "How we deploy")]


@pytest.mark.parametrize(
    ("content", "why"),
    [
        ("---\ndescription: x\nBody", "never ends"),
        ("Body", "no description"),
        ("---\nname: ../up\ndescription: x\n---\n", "cannot name"),
        ("---\ndescription: x\ntriggers: [a\n---\n", "not valid YAML"),
        ("---\ndescription: x\ntriggers: {a: b}\n---\n", "list of words"),
        ("---\ndescription: x\nrequires: {program: git}\n---\n", "Did you mean 'programs'"),
        (SAMPLE.encode("utf-16"), "Save it as UTF-8"),
        (b"x" * (2**20 + 1), "limit of 1 MB"),
        ("---\nname: good\ndescription: x\n---\n", "Rename one"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_broken_skill_is_reported_once_by_name_and_stops_no_other(content, why, skill, write, caplog):
    write("skills/wrong/SKILL.md", content)
    agent = scripted(skills=skill("good"))
    assert [each.name for each in agent.skills] == [each.name for each in agent.skills] == ["good"]
    (message,) = caplog.messages
    assert "wrong" in message and why in message


def test_a_misnamed_file_and_a_dead_link_are_reported(write, tmp_path):
    write("a/SKILL.md.txt", SAMPLE)
    (tmp_path / "b").symlink_to(tmp_path / "nowhere")
    assert list(find_skills([tmp_path]).broken.values()) == [
        "Rename it to SKILL.md.",
        "It is a link to nothing.",
    ]


def test_skills_takes_a_folder_one_skill_or_a_list_and_refuses_a_wrong_path(skill, write, tmp_path):
    places = [skill("a") / "a", write("b.md", "B"), str(skill("c", folder="more"))]
    assert [each.name for each in scripted(skills=places).skills] == ["a", "b", "c"]
    with pytest.raises(UsageError, match="no skills at"):
        scripted(skills=tmp_path / "skils")


def test_the_data_folders_skills_count_only_with_data_dir_and_yield_to_the_agents_own(skill, data_dir):
    skill("a", "Shared.", folder="home/skills")
    assert scripted().skills == []
    assert [each.body for each in scripted(data_dir=data_dir).skills] == ["Shared."]
    assert [each.body for each in scripted(data_dir=data_dir, skills=skill("a", "Own.")).skills] == ["Own."]


def test_what_a_skill_requires_and_the_agent_lacks_is_listed(skill):
    class Server:
        name = "github"

        async def tools(self):
            raise AssertionError("Listing skills starts nothing.")

    folder = skill(
        "a", "Go.", "requires:", f"  programs: [{sys.executable}, no-such]", "  mcp: [github, jira]"
    )
    (found,) = scripted(skills=folder, tools=[Server()]).skills
    assert found.missing == ("the program no-such", "the MCP server jira")


@settings(max_examples=60)
@given(st.text(st.sampled_from("ab:#-'\"\n[{*\\é😀 |>\t\x07"), max_size=20).filter(str.strip))
def test_a_written_skill_is_valid_yaml_and_reads_back(tmp_path_factory, description):
    file = write_skill(tmp_path_factory.mktemp("s"), "2048", description, BODY)
    found, one_line = read_skill(file), " ".join(description.split())
    assert (found.name, found.description, found.body) == ("2048", one_line, BODY)
    assert yaml.safe_load(file.read_text().split("\n---\n")[0])["description"] == one_line


def test_writing_never_replaces_a_skill(write, tmp_path):
    def attempt(number):
        try:
            return write_skill(tmp_path, "new", "A race.", str(number)) and str(number)
        except SkillExists:
            return None

    with ThreadPoolExecutor(8) as pool:
        (winner,) = filter(None, pool.map(attempt, range(8)))
    assert [each.name for each in tmp_path.iterdir()] == ["new"]
    assert read_skill(tmp_path / "new/SKILL.md").body == winner
    write("other.md", SAMPLE)
    for name in ("debug", "other"):
        with pytest.raises(SkillExists):
            write_skill(tmp_path, name, "Again.", "Body.")


@pytest.mark.parametrize("name", ["../up", "/a", "A", "", "a\n", "a" * 65])
def test_writing_refuses_a_bad_name(name, tmp_path):
    with pytest.raises(UsageError, match="cannot name"):
        write_skill(tmp_path, name, "A.", "B.")
