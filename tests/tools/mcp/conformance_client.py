"""What the conformance suite runs: an agent that calls each tool of the server at the given URL."""

import asyncio
import sys

from stoic import Agent
from stoic.testing import ScriptedModel, call
from stoic.tools import MCP


def call_each(request):
    calls = [call(tool.name, **dict.fromkeys(tool.parameters["properties"], 2)) for tool in request.tools]
    return calls or "There are no tools."


async def main():
    async with Agent(ScriptedModel(call_each, "Done."), tools=[MCP(sys.argv[-1])], store=":memory:") as agent:
        result = await agent.run("Go")
    sys.exit("\n".join(message.text for message in result.messages if message.is_error) or None)


asyncio.run(main())
