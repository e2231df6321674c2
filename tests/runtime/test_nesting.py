from types import SimpleNamespace

import pytest

from stoic import Signal, UsageError
from stoic.testing import call
from tests.support.agents import scripted


def nested(depth):
    value = []
    for _ in range(depth - 1):
        value = [value]
    return value


def count(items: list) -> int:
    return len(items)


@pytest.mark.parametrize(
    "depth, told", [(150, "1"), (200, "nested more than 200"), (700, "nested more than 200")]
)
async def test_a_call_that_is_nested_too_deep_is_refused_and_the_run_goes_on(depth, told):
    hook = SimpleNamespace(before_tool=lambda call: None)
    agent = scripted(call("count", items=nested(depth)), "Done.", tools=[count], hooks=[hook])
    result = await agent.run("Count.")
    assert (result.status, told in result.messages[2].text) == ("completed", True)


async def test_a_signal_that_is_nested_too_deep_is_refused():
    with pytest.raises(UsageError, match="at most 200 levels"):
        await scripted().signal("s", Signal("alert", nested(700)))
