"""The OpenAI Agents SDK with its SQLite sessions, which it adds to after each turn."""

from contextlib import asynccontextmanager
from uuid import uuid4

from agents import Agent, OpenAIChatCompletionsModel, Runner, SQLiteSession, function_tool
from openai import AsyncOpenAI

from benchmarks.runtimes import INSTRUCTIONS, KEY, MODEL, MOST_TURNS, TIMEOUT, add, joined, report


@asynccontextmanager
async def open_openai_agents(url, folder):
    client = AsyncOpenAI(base_url=url, api_key=KEY, timeout=TIMEOUT)
    model = OpenAIChatCompletionsModel(MODEL, client)
    agent = Agent("counter", instructions=INSTRUCTIONS, tools=[function_tool(add)], model=model)

    async def run(goal):
        session = SQLiteSession(uuid4().hex, folder / "sessions.db") if folder else None
        result = Runner.run_streamed(agent, goal, session=session, max_turns=MOST_TURNS)
        deltas = [
            event.data.delta
            async for event in result.stream_events()
            if event.type == "raw_response_event" and event.data.type == "response.output_text.delta"
        ]
        if session:
            session.close()
        return joined(deltas)

    if folder:
        SQLiteSession("none", folder / "sessions.db").close()  # Creates the file before the clock starts.
    async with client:
        yield run


if __name__ == "__main__":
    report(open_openai_agents)
