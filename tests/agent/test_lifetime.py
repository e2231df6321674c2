"""What an agent holds is let go when it is closed, or dropped."""

import gc
import subprocess
import sys
import weakref

import pytest

from stoic import Agent, Signal, SignalGateway
from stoic.testing import ScriptedModel
from stoic.tools import LocalToolset
from tests.support.agents import scripted

AN_AGENT_FOR_EACH_REQUEST = """
import gc, resource, sys
from stoic import Agent
from stoic.testing import ScriptedModel

gc.disable()
resource.setrlimit(resource.RLIMIT_NOFILE, (64, resource.getrlimit(resource.RLIMIT_NOFILE)[1]))
for _ in range(100):
    assert Agent(ScriptedModel("Hello."), store=sys.argv[1]).run_sync("Hi.").text == "Hello."
"""


class Closable(ScriptedModel):
    closed = 0

    async def aclose(self):
        self.closed += 1


async def test_closing_reaches_the_compaction_model_and_every_sub_agent_once():
    models, back = [Closable() for _ in range(4)], LocalToolset()
    lowest = Agent(models[0], name="lowest", tools=[back], store=":memory:")
    middle = Agent(models[1], name="middle", tools=[lowest.as_tool()], store=":memory:")
    top = Agent(models[2], compaction_model=models[3], tools=[middle.as_tool()], store=":memory:")
    back.register(top.as_tool())
    await top.aclose()
    assert [model.closed for model in models] == [1, 1, 1, 1]


async def test_a_gateway_does_not_keep_an_agent_alive():
    gateway = SignalGateway()
    async with scripted("Hello.", signals=gateway) as agent:
        await agent.run("Hi.", session="s")
    dropped = weakref.ref(agent)
    del agent
    gc.collect()
    assert dropped() is None
    gateway.ingest(Signal("news", session="s"))


@pytest.mark.skipif(sys.platform == "win32", reason="It has no limit on open files to lower.")
def test_an_agent_for_each_request_does_not_run_out_of_files(tmp_path):
    program = [sys.executable, "-c", AN_AGENT_FOR_EACH_REQUEST, str(tmp_path / "db")]
    done = subprocess.run(program, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr
