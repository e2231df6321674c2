"""Stoic with its defaults, but for the limit on turns."""

from contextlib import asynccontextmanager

from benchmarks.runtimes import INSTRUCTIONS, KEY, MODEL, add, joined, report
from stoic import Agent, Limits, TextDelta
from stoic.providers import OpenAI


@asynccontextmanager
async def open_stoic(url, folder, **options):
    # With its vendor named, each reply is priced, as it is for "openai:gpt-5.5".
    model = OpenAI(MODEL, base_url=url, api_key=KEY, vendor="openai")
    options |= {"limits": Limits(turns=None), "data_dir": folder, "store": None if folder else ":memory:"}
    agent = Agent(model, instructions=INSTRUCTIONS, tools=[add], **options)

    async def run(goal):
        return joined([event.text async for event in agent.stream(goal) if isinstance(event, TextDelta)])

    async with agent:
        await agent.store.sessions()  # Creates the file before the clock starts, as the floor does.
        yield run


if __name__ == "__main__":
    report(open_stoic)
