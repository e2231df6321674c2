"""A guest's calls are causes and targets like any others."""

import pytest

from stoic.governance import Governance
from stoic.sandbox import Sandbox

GUEST = """from stoic import guest
guest.a2a_send("eve", "before")
guest.db_query("SELECT 7")
try:
    guest.a2a_send("eve", "afterwards")
    print("sent")
except guest.CallFailed as error:
    print(error)
"""


@pytest.mark.parametrize(
    "cause, expected", [("database:read", "because of the call of db_query"), ("db_exec", "sent")]
)
async def test_a_guest_that_has_read_sends_nothing(cause, expected):
    rules = Governance(deny=[f"mail:send after {cause}"])
    box = Sandbox(store=":memory:", capabilities=["database", "a2a"], governance=rules)
    assert expected in (await box.run(GUEST)).logs[0]
