"""What a release stored opens in every later one. A released file in stores/ never changes.

For a new format, add one with: python -m tests.promises.test_stored_data
"""

import asyncio
import json
import shutil
from pathlib import Path

import pytest

from stoic import Image, ProviderError, ToolContext, Usage, open_store
from stoic.kernel.messages import Native
from stoic.providers import Reply
from stoic.runtime.writer import read_state
from stoic.storage.schema import MIGRATIONS
from stoic.testing import call
from tests.support.agents import Stall, add, results, scripted

FOLDER = Path(__file__).with_name("stores")
NEWEST = FOLDER / f"format-{len(MIGRATIONS)}.db"


def note(ctx: ToolContext):
    ctx.scratch.set("seen", ["é"])


async def fill(store):
    signed = Reply(
        "Adding.",
        [call("add", x=17, y=28), call("note")],
        "Hm.",
        usage=Usage(9, 8, 7, usd=0.5),
        native=Native("scripted", {"signature": "x"}),
    )
    agent = scripted(
        signed, "45", tools=[add, note], store=store, instructions="Be brief.", initial_memory=["A fact."]
    )
    history = [{"role": "user", "content": "Earlier"}, {"role": "assistant", "content": "Yes"}]
    await agent.run(
        ["Add", Image(b"x", "image/png")], session="finished", history=history, criteria=["Short"]
    )
    for session in ("crashed", "interrupted"):
        stall = Stall()
        await stall.crash(scripted(call("stall"), tools=[stall.tool], store=store).run("Go", session=session))
    await agent.interrupt("interrupted")
    with pytest.raises(ProviderError):
        await scripted(ProviderError("Down."), store=store).run("Go", session="failed")


async def contents(store):
    found = {}
    for info in await store.sessions():
        state = await read_state(store, info.id)
        texts = [[each.role, each.text, *(c.name for c in each.calls)] for each in state.history.messages]
        found[info.id] = [info.status, state.usage.total_tokens, state.instructions, state.scratch, texts]
    return found


@pytest.fixture(params=sorted(FOLDER.glob("*.db")), ids=lambda path: path.stem)
def stored(request, tmp_path):
    return open_store(shutil.copy(request.param, tmp_path)), request.param.with_suffix(".json")


def test_todays_format_has_a_stored_file():
    assert NEWEST.exists()


async def test_every_session_reads_as_it_was_written(stored):
    store, expected = stored
    assert await contents(store) == json.loads(expected.read_text())


async def test_unfinished_runs_go_on(stored):
    stall = Stall()
    agent = scripted(then="Done.", tools=[stall.tool], store=stored[0])
    assert "outcome is unknown" in results(await agent.wake("crashed"))[0]
    assert (await agent.wake("interrupted")).status == "user_abort"
    assert (await agent.wake("failed")).text == "Done."
    assert stall.runs == 0


async def write_newest():
    NEWEST.unlink(missing_ok=True)
    async with open_store(NEWEST) as store:
        await fill(store)
        NEWEST.with_suffix(".json").write_text(json.dumps(await contents(store)) + "\n")


if __name__ == "__main__":
    asyncio.run(write_newest())
