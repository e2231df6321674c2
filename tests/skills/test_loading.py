import re
import shutil
import subprocess
import sys

import pytest

from stoic import Limits
from stoic.governance import Governance
from stoic.testing import call
from tests.support.agents import results, scripted


def said(request):
    return "\n".join(each.text for each in request.messages)


async def test_only_the_catalogue_enters_the_context_until_a_skill_is_loaded(skill):
    rules = Governance(default="deny")
    agent = scripted(call("skill", name="pdf"), "Done.", skills=skill("pdf", "Use qpdf."), governance=rules)
    assert results(await agent.run("Go")) == ["Use qpdf."]
    first = agent.model.requests[0]
    assert "- pdf: On pdf." in first.system and "qpdf" not in first.system + said(first)
    assert [each.name for each in first.tools] == ["skill"]


def test_an_agent_without_skills_pays_nothing(data_dir):
    program = (
        "import sys, stoic, stoic.testing as t\n"
        f"agent = stoic.Agent(t.ScriptedModel('Hi'), data_dir={str(data_dir)!r})\n"
        "agent.run_sync('Go')\n"
        "request = agent.model.requests[0]\n"
        "print(repr(request.system), request.tools, {'yaml', 'pydantic'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "'' () set()\n"


async def test_a_name_is_never_a_path(skill, write, tmp_path):
    write("outside.md", "Private.")
    names = ["../outside", str(tmp_path / "outside.md"), "pdf/SKILL.md"]
    agent = scripted([call("skill", name=each) for each in names], "Done.", skills=skill("pdf"))
    assert [text[:13] for text in results(await agent.run("Go"))] == ["Unknown skill"] * 3


async def test_bundled_files_are_listed_and_paged_and_nothing_else_is_read(skill, write, tmp_path):
    write("skills/pdf/ref/forms.md", "\n".join(f"line {n}" for n in range(1, 601)))
    write("skills/pdf/.env", "Private.")
    outside = write("outside.txt", "Private.")
    (tmp_path / "skills/pdf/link").symlink_to(outside)
    refused = [
        call("skill_file", name="pdf", path=p) for p in ("../../outside.txt", str(outside), "link", ".env")
    ]
    pages = [call("skill_file", name="pdf", path="ref/forms.md", start=start) for start in (1, 600)]
    agent = scripted([call("skill", name="pdf"), *pages, *refused], "Done.", skills=skill("pdf"))
    body, first, last, *errors = results(await agent.run("Go"))
    assert body.endswith(": ref/forms.md)") and "start=501" in first and last == "600\tline 600"
    assert len(errors) == 4 and all("is not one of the files" in each for each in errors)


@pytest.mark.parametrize(
    ("goal", "loads"),
    [("A BUG!", True), ("stack\ntrace", True), ("in c++.", True), ("请部署bug", True), ("debugger", False)],
)
async def test_a_trigger_is_whole_words_in_any_case(goal, loads, skill):
    agent = scripted("Done.", skills=skill("debug", "Reproduce.", "triggers: [bug, stack trace, c++]"))
    await agent.run(goal)
    assert ("Reproduce." in said(agent.model.requests[0])) is loads


async def test_a_loaded_skill_is_not_told_again(skill):
    agent = scripted(call("skill", name="a"), then="Done.", skills=skill("a", "Reproduce.", "triggers: bug"))
    for goal in ("Go", "A bug", "Another bug"):
        await agent.run(goal, session="s")
    assert said(agent.model.requests[-1]).count("Reproduce.") == 1


async def test_a_denied_skill_is_reached_by_no_trigger_and_no_file(skill, write):
    write("skills/a/more.md", "Private.")
    calls = [call("skill", name="a"), call("skill_file", name="a", path="SKILL.md")]
    folder = skill("a", "Private.", "triggers: bug")
    agent = scripted(calls, "Done.", skills=folder, governance=Governance(deny=["skill(a)"]))
    assert len(results(await agent.run("A bug"))) == 2
    assert "Private." not in said(agent.model.requests[-1])


async def test_loaded_skills_outlive_compaction(skill):
    def noise(n: int) -> str:
        return "noise " * 300

    skill("a", "By call.")
    script = [call("skill", name="a"), *(call("noise", n=n) for n in range(20)), "Done."]
    agent = scripted(
        *script,
        skills=skill("b", "By trigger.", "triggers: bug"),
        tools=[noise],
        limits=Limits(context=3000),
        compaction_model=scripted(then="A summary.").model,
    )
    assert (await agent.run("A bug")).status == "completed"
    briefing = agent.model.requests[-1].messages[0].text
    assert "A summary." in briefing and "By call." in briefing and "By trigger." in briefing


async def test_a_skill_too_long_for_the_window_is_read_in_pages(skill):
    script = [call("skill", name="big"), call("skill_file", name="big", path="SKILL.md", start=3004), "Done."]
    folder = skill("big", "A step to take.\n" * 3000, "triggers: bug")
    agent = scripted(*script, skills=folder, limits=Limits(context=3000))
    pointer, page = results(await agent.run("A bug"))
    assert "Load it with the tool skill" in said(agent.model.requests[0])
    assert "too long" in pointer and page == "3004\tA step to take."


async def test_triggers_never_leave_a_session_too_big_even_for_a_smaller_window(skill):
    folders = {skill(f"s{n}", "Step. " * 500, "triggers: bug") for n in range(12)}
    agent = scripted(then="Done.", skills=folders, instructions="Rule. " * 800)
    for window in (50_000, 3000, 3000):
        assert (await agent.run("A bug", session="s", limits=Limits(context=window))).status == "completed"
    assert said(agent.model.requests[0]).count("is loaded") == 12


async def test_changes_on_disk_show_in_the_next_run(skill):
    folder = skill("a")
    agent = scripted(then="Done.", skills=folder)
    await agent.run("Go", session="s")
    skill("b")
    await agent.run("Go", session="s")
    shutil.rmtree(folder)
    await agent.run("Go", session="s")
    assert [each.system.count(": On ") for each in agent.model.requests] == [1, 2, 0]


async def test_one_very_long_line_is_read_to_its_end(skill, write):
    line = "".join(f"{n}," for n in range(9000))
    write("skills/a/data.csv", f"{line}\nLast.\n")

    def go_on(request):
        more = re.search(r"start=(\d+)\.\)$", request.messages[-1].text)
        return call("skill_file", name="a", path="data.csv", start=int(more[1])) if more else "Done."

    script = [call("skill", name="a"), call("skill_file", name="a", path="data.csv")]
    agent = scripted(*script, then=go_on, skills=skill("a"), limits=Limits(context=500_000))
    _, *pages = results(await agent.run("Go"))
    assert "".join(re.findall(r"^\d+\t(.*)", "\n".join(pages), re.MULTILINE)) == f"{line}Last."
