"""agno with its SQLite database. By default it saves when a run ends, which costs it least."""

from contextlib import asynccontextmanager
from uuid import uuid4

from agno.agent import Agent, RunContentEvent
from agno.db.sqlite import SqliteDb
from agno.models.openai import OpenAIChat

from benchmarks.runtimes import INSTRUCTIONS, KEY, MODEL, TIMEOUT, add, joined, report


@asynccontextmanager
async def open_agno(url, folder):
    db = folder and SqliteDb(db_file=str(folder / "agno.db"))
    model = OpenAIChat(id=MODEL, base_url=url, api_key=KEY, timeout=TIMEOUT)
    agent = Agent(model=model, instructions=INSTRUCTIONS, tools=[add], db=db, telemetry=False)

    async def run(goal):
        events = agent.arun(goal, session_id=uuid4().hex, stream=True)
        return joined([event.content or "" async for event in events if isinstance(event, RunContentEvent)])

    if db:
        agent.get_session("none")  # Creates the file before the clock starts.
    yield run
    if db:
        db.close()


if __name__ == "__main__":
    report(open_agno)
