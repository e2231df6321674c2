"""A step can give files, and a wake gets the same ones from the store."""

import pytest

from stoic import Agent, Document, Image, UsageError, workflow
from stoic.testing import ScriptedModel
from stoic.tools import Workspace
from tests.support.documents import BRIEF, CALL

PICTURE = Image(b"\x89PNG", "image/png")


@pytest.mark.parametrize("value", [BRIEF, PICTURE, [CALL], ["", BRIEF, None, {"n": 1}, CALL, "end"]])
async def test_a_step_gives_its_files_again_on_a_wake(tmp_path, value):
    seen, runs = [], []

    def fetch():
        runs.append(1)
        return value

    @workflow(store=tmp_path / "flow.db")
    async def flow(flow):
        seen.append(await flow.step(fetch))
        await flow.ask("Go on?")

    (question,) = (await flow.run(session="s")).pending
    await flow.answer("s", question.id, "yes")
    assert (await flow.wake("s")).status == "completed"
    assert seen == [value, value] and runs == [1]


async def test_a_file_that_a_step_has_read_reaches_a_think(tmp_path):
    (tmp_path / "brief.pdf").write_bytes(BRIEF.data)
    (tmp_path / "a.txt").write_text("[1]")
    repo, reader = Workspace(tmp_path), Agent(model := ScriptedModel("4471"))

    def scans() -> list[Document] | None:
        return [BRIEF]

    @workflow(store=":memory:")
    async def flow(flow) -> str:
        assert await flow.step(repo.read_file, "a.txt") == "1\t[1]"
        assert await flow.step(scans) == [BRIEF]
        return (await reader.run(["The code?", await flow.step(repo.read_file, "brief.pdf")])).text

    assert (await flow.run()).output == "4471"
    assert model.requests[0].messages[0].content == ("The code?", BRIEF)
    assert "PDF" in repo.read_file.spec.description


async def test_a_type_that_hides_a_file_is_refused_before_the_step_runs():
    def by_name() -> dict[str, Document]:
        raise AssertionError

    @workflow(store=":memory:")
    async def flow(flow):
        await flow.step(by_name)

    with pytest.raises(UsageError, match="cannot be read back"):
        await flow.run()
