"""deepstrike with its log of files, which it adds to at each step."""

from contextlib import asynccontextmanager
from uuid import uuid4

from deepstrike import OpenAIProvider, create_agent, tool
from deepstrike.governance import GovernancePolicy, GovernanceRateLimit
from deepstrike.providers.stream import ErrorEvent, TextDelta

from benchmarks.runtimes import INSTRUCTIONS, KEY, MODEL, MOST_TURNS, TIMEOUT, add, joined, report


@asynccontextmanager
async def open_deepstrike(url, folder):
    provider = OpenAIProvider(api_key=KEY, model=MODEL, base_url=url)
    provider._client.timeout = TIMEOUT  # It has no option for this.
    # By default it limits how often a tool is called in a minute.
    policy = GovernancePolicy(
        default_action="allow", rate_limits=[GovernanceRateLimit("add", MOST_TURNS, 60_000)]
    )
    binding = {
        "provider": provider,
        "session_log_dir": folder,
        # The model's own window, and no budget that would end a long run.
        "runtime_options": {"max_tokens": 400_000, "max_total_tokens": 10**9, "governance_policy": policy},
    }
    agent = create_agent("counter", instructions=INSTRUCTIONS, tools=[tool(add)], runtime_binding=binding)

    async def run(goal):
        deltas = []
        async for event in agent.stream(goal, session_id=uuid4().hex, max_turns=MOST_TURNS):
            if isinstance(event, TextDelta):
                deltas.append(event.delta)
            elif isinstance(event, ErrorEvent):
                raise RuntimeError(event.message)
        return joined(deltas)

    yield run
    await agent.close()


if __name__ == "__main__":
    report(open_deepstrike)
