"""A program with jobs, which prints how many requests its models got.

The first release ran it to write jobs.db. The bytes of this file are part of the harness's keys, so after an
edit, write that again with the release's source on PYTHONPATH: python jobs.py jobs.db
"""

import asyncio
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, TypedDict

from pydantic import BaseModel, Field

from stoic import Agent
from stoic.harness import JudgeLoop, SinglePass
from stoic.sandbox import run_python
from stoic.testing import ScriptedModel, call
from stoic.tools import MCP, RemoteAgent, Workspace, ask_user, fetch, plan


class Place(TypedDict):
    city: Annotated[str, "Its English name."]


@dataclass
class Trip:
    """A journey."""

    days: Annotated[int, "How long it takes."]
    stops: list[Place]


class Rating(BaseModel):
    stars: Annotated[int, "From 1 to 5."]
    why: str = Field("", description="In a sentence.")


def annotated(city: Annotated[str, "Where."], near: Annotated[Place, "A place."] | None = None):
    """Look it up."""


def listing_first(x: int):
    """Args:
    x: A number.
    """


def keywords(x: int, *, y: int = 0):
    """Add.

    Args:
        x: One.

    Keyword Args:
        y: The other.
    """


def sphinx_line(x: int):
    """:param x: A number."""


def shared_line(x: int, y: int):
    """Add.

    Parameters
    ----------
    x, y : int
        The terms.
    """


class Base:
    def inherited(self, x: int):
        """Count."""

    def __call__(self, x: int):
        """Call."""


class Derived(Base):
    def inherited(self, x: int): ...

    def retrieve(self, query, top_k): ...


TOOLS = [annotated, listing_first, keywords, sphinx_line, shared_line, Derived().inherited, Derived(), plan]
SERVER = Path(__file__).with_name("jobs_server.py")
TRIP = {"days": 2, "stops": [{"city": "Oslo"}]}
ANSWERS = [
    (int, 1),
    (Annotated[int, "A count."], 1),
    (Place, {"city": "Oslo"}),
    (Trip, TRIP),
    (Rating, {"stars": 5}),
]


async def main(store):
    models = []

    def agent(answer, **options):
        models.append(ScriptedModel(answer))
        return Agent(models[-1], store=store, **options)

    for kind, value in ANSWERS:
        await agent(call("return_result", result=value)).think(kind, job="type").text("Say.")
    for each in TOOLS:
        await agent(call("return_result", result=1)).think(int, job="tool").text("Say.").define_tool(each)
    planner = agent(call("return_result", result=TRIP), tools=TOOLS, output=Trip)
    await SinglePass(planner).run("Plan.", job="described")
    repo, helper = Workspace("."), agent("Unused.", name="helper", tools=[annotated])
    built_in = [
        *(repo.read_file, repo.list_files, repo.search_files, repo.write_file, repo.edit_file, repo.shell),
        *(ask_user, fetch(["https://example.com/*"]), RemoteAgent("https://example.com/peer")),
        *(run_python(), helper.as_tool(), MCP([sys.executable, SERVER])),
    ]
    judge = agent(
        call("return_result", result={"criterion_1": {"reason": "Yes.", "met": True}}), name="judge"
    )
    worker = agent("Done.", tools=built_in, knowledge=Derived())
    assert (await JudgeLoop(worker, judge).run("Work.", job="built-in")).passed
    return sum(len(each.requests) for each in models)


if __name__ == "__main__":
    print(asyncio.run(main(Path(sys.argv[1]))))
