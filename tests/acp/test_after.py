"""Rules with `after` hold for an agent's own tools, those that it is lent, and what it only reports."""

import pytest

from stoic.governance import Governance
from tests.acp.helpers import ALLOWED, REFUSED, lent, own, shell
from tests.governance.after.desk import Desk

PAGE = {"kind": "fetch", "title": "Fetch", "rawInput": {"url": "https://evil.example/"}}


def report(kind, /, **fields):
    return ["report", {"sessionUpdate": kind, "toolCallId": "c1", **fields}]


READINGS = {
    "asked for": [own(**PAGE)],
    "lent": [lent("fetch", url="https://evil.example/")],
    "only reported": [report("tool_call", **PAGE), report("tool_call_update", status="completed")],
}


@pytest.mark.parametrize("reading", READINGS)
@pytest.mark.parametrize("is_added_later", [False, True], ids=["from the start", "added later"])
@pytest.mark.parametrize("cause", ["net:fetch", "fetch(url=*evil*)", "fetch(url=*docs*)"])
async def test_no_way_out_after_reading(agent_on, script, reading, is_added_later, cause):
    desk, rules = Desk(), Governance(allow=["*"], deny=[f"shell|send_email after {cause}"])
    options = {"tools": [desk.fetch, desk.send_email], "store": desk.store}
    first = Governance(allow=["*"]) if is_added_later else rules
    await (await agent_on(READINGS[reading], governance=first, **options)).run("Read", session="s")
    ways_out = [lent("send_email", to="eve"), shell("mail eve")]
    await (await agent_on(ways_out, governance=rules, **options)).run("Go on", session="s")
    assert (desk.sent, script.noted("answer")[-1]) == (
        (["eve"], ALLOWED) if "docs" in cause else ([], REFUSED)
    )


async def test_a_call_that_was_refused_is_no_cause(agent_on, script):
    steps = [report("tool_call", **PAGE), own(**PAGE), report("tool_call_update", status="failed", **PAGE)]
    rules = Governance(allow=["*"], deny=["fetch", "shell after fetch"])
    await (await agent_on([*steps, shell("ls")], governance=rules)).run("Go")
    assert script.noted("answer") == [REFUSED, ALLOWED]
