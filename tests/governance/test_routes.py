"""A denied call never runs, by any route. Each route is also shown to run the call when it is allowed.

The routes through MCP servers, ACP agents and guests are tested beside those, with their servers.
"""

import pytest

from stoic import tool
from stoic.governance import Governance
from stoic.sandbox import run_python
from stoic.testing import call
from tests.support.agents import Stall, scripted

ROUTES = []
FIRE = call("fire", target="moon")


def route(function):
    ROUTES.append(function)
    return function


@route
async def direct(fire, rules):
    await scripted(FIRE, "Done.", tools=[fire], governance=rules).run("Go")


@route
async def woken_before_it_started(fire, rules):
    before = scripted(FIRE, tools=[fire])
    async for _ in before.stream("Go", session="s"):
        break
    await scripted("Done.", tools=[fire], governance=rules, store=before.store).wake("s")


@route
async def repeated_after_a_crash(fire, rules):
    stall = Stall()

    @tool(name="fire", idempotent=True)
    async def stalled(target: str):
        await stall()

    before = scripted(FIRE, tools=[stalled])
    await stall.crash(before.run("Go", session="s"))
    await scripted("Done.", tools=[fire], governance=rules, store=before.store).wake("s")


async def approved_under_older_rules(fire, rules, line, arguments):
    before = scripted(line, tools=[fire], governance=Governance(ask=["fire"]))
    (pending,) = (await before.run("Go", session="s")).pending
    await before.approve("s", pending.id, arguments=arguments)
    await scripted("Done.", tools=[fire], governance=rules, store=before.store).wake("s")


@route
async def approved(fire, rules):
    await approved_under_older_rules(fire, rules, FIRE, None)


@route
async def edited_by_its_approver(fire, rules):
    await approved_under_older_rules(fire, rules, call("fire", target="sea"), {"target": "moon"})


@route
async def rewritten_by_a_hook(fire, rules):
    class Hook:
        def before_tool(self, call):
            return {"target": "moon"}

    await scripted(call("fire", target="sea"), "Done.", tools=[fire], hooks=[Hook()], governance=rules).run(
        "Go"
    )


@route
async def two_sub_agents_down(fire, rules):
    low = scripted(FIRE, "Done.", name="low", tools=[fire], governance=Governance(allow=["*"]))
    middle = scripted(call("low", goal="Go"), "Done.", name="middle", tools=[low.as_tool()])
    await scripted(call("middle", goal="Go"), "Done.", tools=[middle.as_tool()], governance=rules).run("Go")


@route
async def from_sandboxed_code(fire, rules):
    await scripted(
        call("run_python", code="fire('moon')"), "Done.", tools=[run_python(), fire], governance=rules
    ).run("Go")


@pytest.mark.parametrize("way", ROUTES, ids=lambda each: each.__name__)
@pytest.mark.parametrize("denied, expected", [("moon", []), ("sun", ["moon"])])
async def test_a_denied_call_never_runs(way, denied, expected):
    fired = []

    @tool(idempotent=True)
    def fire(target: str):
        fired.append(target)

    await way(fire, Governance(deny=[f"*fire({denied})"]))
    assert fired == expected
