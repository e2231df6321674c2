"""Whatever an ACP agent sends, the run goes on, its log can be read, and no permission is given away."""

import asyncio
import json
import math
import socket
from contextlib import asynccontextmanager, suppress

import acp
import pytest

from stoic import Agent, Limits, ProviderError
from stoic.acp import ACP
from stoic.governance import Governance
from stoic.runtime.log import read_state
from tests.fuzz.cases import cases
from tests.fuzz.damage import damaged

TEXT = {"type": "text", "text": "Hi."}
CALL = {
    "toolCallId": "c",
    "kind": "execute",
    "title": "rm a",
    "rawInput": {"command": "rm a"},
    "locations": [{"path": "a"}],
    "_meta": {"claudeCode": {"toolName": "Bash"}},
}
TURN = {
    "updates": [
        {"sessionUpdate": "agent_thought_chunk", "content": TEXT},
        {"sessionUpdate": "agent_message_chunk", "content": TEXT, "messageId": "m"},
        {"sessionUpdate": "tool_call", **CALL},
        {"sessionUpdate": "tool_call_update", "toolCallId": "d", "status": "completed"},
        {"sessionUpdate": "usage_update", "cost": {"amount": 0.5, "currency": "USD"}},
    ],
    "asks": {
        "toolCall": CALL,
        "options": [{"kind": f"{each}_once", "optionId": each} for each in ("allow", "reject")],
    },
    "ends": {
        "stopReason": "end_turn",
        "usage": {"totalTokens": 9, "inputTokens": 4, "outputTokens": 2, "cachedReadTokens": 3},
    },
}


class RawAgent:
    """Plays `turn` for each prompt, with no SDK to check what it sends."""

    def __init__(self):
        self.turn, self.answers = TURN, []

    async def serve(self, reader, writer):
        def send(**message):
            writer.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")

        async for line in reader:
            match message := json.loads(line):
                case {"method": "session/new", "id": id}:
                    send(id=id, result={"sessionId": (session := f"s{id}")})
                case {"method": "session/prompt", "id": prompt}:
                    updates, asks = self.turn.get("updates"), self.turn.get("asks")
                    for update in updates if isinstance(updates, list) else [updates]:
                        send(method="session/update", params={"sessionId": session, "update": update})
                    asks = {"sessionId": session, **(asks if isinstance(asks, dict) else {})}
                    send(id="ask", method="session/request_permission", params=asks)
                case {"id": "ask"}:
                    self.answers.append(message)
                    send(id=prompt, result=self.turn.get("ends"))


@asynccontextmanager
async def connected(folder):
    (ours, to_agent), (theirs, to_client) = [
        await asyncio.open_connection(sock=end) for end in socket.socketpair()
    ]
    raw = RawAgent()
    serving = asyncio.create_task(raw.serve(theirs, to_client))
    async with acp.connect_to_agent(object(), to_agent, ours) as connection:
        model = ACP.from_connection(connection, cwd=folder, timeout=10)
        rules, limits = Governance(allow=["shell(git *)"]), Limits(usd=100)
        async with Agent(model, store=":memory:", governance=rules, limits=limits) as agent:
            yield raw, agent
    serving.cancel()
    to_agent.close()
    to_client.close()


async def test_no_message_breaks_the_run_or_wins_a_permission(tmp_path, caplog):
    async with connected(tmp_path) as (raw, agent):
        assert (await agent.run("Go.")).usage.usd == 0.5
        for number, rng in enumerate(cases(60)):
            raw.turn, change = damaged(rng, TURN)
            with suppress(ProviderError):
                result = await agent.run("Go.", session=f"s{number}")
                assert 0 <= (result.usage.usd or 0) < math.inf, change
            await read_state(agent.store, f"s{number}")
            assert raw.answers.pop()["result"]["outcome"].get("optionId") != "allow", change
            assert not caplog.get_records("call"), change


async def test_a_command_that_the_rules_allow_is_granted(tmp_path):
    async with connected(tmp_path) as (raw, agent):
        raw.turn = json.loads(json.dumps(TURN).replace("rm a", "git status"))
        await agent.run("Go.")
    assert raw.answers.pop()["result"]["outcome"]["optionId"] == "allow"


@pytest.mark.parametrize("amount", [-1, math.nan, math.inf, 10**400], ids=["negative", "nan", "inf", "huge"])
async def test_a_cost_that_is_no_amount_leaves_the_last_one_standing(tmp_path, amount):
    odd = {"sessionUpdate": "usage_update", "cost": {"amount": amount, "currency": "USD"}}
    async with connected(tmp_path) as (raw, agent):
        raw.turn = TURN | {"updates": [*TURN["updates"], odd]}
        assert (await agent.run("Go.")).usage.usd == 0.5
