"""pydantic-ai with its harness's SQLite conversations, saved when a run ends, which costs it least."""

from contextlib import asynccontextmanager

from openai import AsyncOpenAI
from pydantic_ai import Agent, AgentRunResultEvent, PartDeltaEvent, PartStartEvent, TextPart, TextPartDelta
from pydantic_ai.models.openai import OpenAIChatModel
from pydantic_ai.providers.openai import OpenAIProvider
from pydantic_ai.usage import UsageLimits
from pydantic_ai_harness.step_persistence.conversations import ConversationSummary, SqliteConversationStore

from benchmarks.runtimes import INSTRUCTIONS, KEY, MODEL, TIMEOUT, add, joined, report


@asynccontextmanager
async def open_pydantic_ai(url, folder):
    store = folder and SqliteConversationStore(database=folder / "conversations.db")
    client = AsyncOpenAI(base_url=url, api_key=KEY, timeout=TIMEOUT)
    model = OpenAIChatModel(MODEL, provider=OpenAIProvider(openai_client=client))
    agent = Agent(model, instructions=INSTRUCTIONS, tools=[add])

    async def run(goal):
        deltas = []
        async with agent.run_stream_events(goal, usage_limits=UsageLimits(request_limit=None)) as events:
            async for event in events:
                match event:
                    case PartDeltaEvent(delta=TextPartDelta(content_delta=text)):
                        deltas.append(text)
                    case PartStartEvent(part=TextPart(content=text)):
                        deltas.append(text)
                    case AgentRunResultEvent(result=result) if store:
                        summary = ConversationSummary(workspace=str(folder))
                        await store.save(summary=summary, messages=result.all_messages())
        return joined(deltas)

    if store:
        await store.listing()  # Creates the file before the clock starts.
    async with client, agent:
        yield run


if __name__ == "__main__":
    report(open_pydantic_ai)
