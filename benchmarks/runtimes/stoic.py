"""Stoic with its defaults, but for the limit on turns."""

from contextlib import asynccontextmanager

from benchmarks.runtimes import INSTRUCTIONS, KEY, MODEL, add, report
from stoic import Agent, Limits
from stoic.providers import OpenAI


@asynccontextmanager
async def open_stoic(url, folder, **options):
    # With its vendor named, each reply is priced, as it is for "openai:gpt-5-mini".
    model = OpenAI(MODEL, base_url=url, api_key=KEY, vendor="openai")
    limits = Limits(turns=None)
    agent = Agent(model, instructions=INSTRUCTIONS, tools=[add], limits=limits, data_dir=folder, **options)

    async def run(goal):
        return (await agent.run(goal)).text

    async with agent:
        await agent.store.sessions()  # Creates the file before the clock starts, as the floor does.
        yield run


if __name__ == "__main__":
    report(open_stoic)
