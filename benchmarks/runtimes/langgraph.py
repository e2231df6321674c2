"""LangGraph's ready-made agent with its SQLite checkpointer, which saves each step in the background."""

from contextlib import asynccontextmanager, nullcontext
from uuid import uuid4

from langchain.agents import create_agent
from langchain_openai import ChatOpenAI
from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver

from benchmarks.runtimes import INSTRUCTIONS, KEY, MODEL, MOST_TURNS, TIMEOUT, add, joined, report


@asynccontextmanager
async def open_langgraph(url, folder):
    model = ChatOpenAI(
        model=MODEL, base_url=url, api_key=KEY, timeout=TIMEOUT, stream_usage=True, use_responses_api=False
    )
    opening = AsyncSqliteSaver.from_conn_string(str(folder / "graph.db")) if folder else nullcontext()
    async with opening as saver:
        graph = create_agent(model, [add], system_prompt=INSTRUCTIONS, checkpointer=saver)

        async def run(goal):
            config = {"configurable": {"thread_id": uuid4().hex}, "recursion_limit": 2 * MOST_TURNS}
            chunks = graph.astream({"messages": [("user", goal)]}, config, stream_mode="messages")
            return joined(
                [chunk.content async for chunk, about in chunks if about["langgraph_node"] == "model"]
            )

        if saver:
            await saver.setup()  # Creates the file before the clock starts.
        yield run


if __name__ == "__main__":
    report(open_langgraph)
