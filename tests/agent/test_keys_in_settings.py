"""A key in a run's own settings reaches the model's provider, and never the log."""

import re

import pytest

from stoic import UsageError, open_store
from stoic.governance import Governance
from stoic.testing import call
from tests.storage.helpers import sql
from tests.support.agents import results, scripted

KEY = 'tenant-7-"secret"-key'
GATEWAY = {"extra_headers": {"Authorization": f"Bearer {KEY}", "X-Title": "Refunds"}}
SETTINGS = {**GATEWAY, "temperature": 0.5}
RECEIPT = "Refunded. " * 100


def refund():
    return RECEIPT


async def approved(store):
    agent = scripted(
        call("refund"), "Done.", tools=[refund], governance=Governance(ask="refund"), store=store
    )
    result = await agent.run("Go", session="s", settings=SETTINGS)
    await agent.approve("s", result.pending[0].id)
    return agent


async def test_the_process_that_was_given_the_key_still_has_it_at_a_wake():
    agent = await approved(":memory:")
    assert (await agent.wake("s")).status == "completed"
    assert [each.settings for each in agent.model.requests] == [SETTINGS, SETTINGS]
    assert b"secret" not in b"".join(await agent.store.read("s"))


async def test_another_process_runs_the_approved_call_and_then_asks_for_the_key(tmp_path):
    async with open_store(path := tmp_path / "agent.db") as store:
        agent = await approved(store)
        # No process knows this stand-in.
        [stand_in] = re.findall(r"\[redacted \w+\]", b"".join(await store.read("s")).decode())
        sql(path, f"UPDATE events SET data = replace(data, '{stand_in}', '[redacted {'0' * 16}]')")
        with pytest.raises(UsageError, match=r"'extra_headers' held a key.*settings="):
            await agent.wake("s")
        assert len(agent.model.requests) == 1
        assert results(await agent.wake("s", settings=GATEWAY)) == [RECEIPT]
        assert agent.model.requests[-1].settings == SETTINGS
        assert b"secret" not in b"".join(await store.read("s"))
