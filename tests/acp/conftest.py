import asyncio
import socket
from contextlib import AsyncExitStack

import acp
import pytest
from acp.agent.connection import AgentSideConnection

from stoic import Agent
from stoic.acp import ACP
from tests.acp.helpers import Script
from tests.acp.scripted_agent import ScriptedAgent


@pytest.fixture
def script(tmp_path):
    return Script(tmp_path)


@pytest.fixture
async def connect(script):
    """Connects the SDK's client to the scripted agent in this process, which is quicker than starting one."""

    async def connect(client=None):
        (ours, to_agent), (theirs, to_client) = [
            await asyncio.open_connection(sock=end) for end in socket.socketpair()
        ]
        stack.callback(to_agent.close)
        stack.callback(to_client.close)
        agent = AgentSideConnection(
            ScriptedAgent(script.folder), to_client, theirs, use_unstable_protocol=True
        )
        await stack.enter_async_context(agent)
        connection = await stack.enter_async_context(acp.connect_to_agent(client or object(), to_agent, ours))
        return connection, await connection.initialize(acp.PROTOCOL_VERSION)

    async with AsyncExitStack() as stack:
        yield connect


@pytest.fixture
def agent_on(script, connect):
    async def agent_on(*turns, settings=None, timeout=600, **options):
        script(*turns, **settings or {})
        connection, initialized = await connect()
        model = ACP.from_connection(connection, initialized=initialized, cwd=script.folder, timeout=timeout)
        return Agent(model, **{"store": ":memory:", **options})

    return agent_on
