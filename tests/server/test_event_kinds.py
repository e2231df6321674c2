"""A client that uses no new feature is streamed no new kind of event."""

import json

from stoic.testing import call
from tests.support.agents import scripted
from tests.support.serving import serving


async def test_charges_are_streamed_only_to_a_client_that_asks():
    helper = scripted("Found.", name="helper")
    async with serving(scripted(call("helper", goal="Look."), "Done.", tools=[helper.as_tool()])) as api:

        async def kinds(query):
            path, headers = f"/v1/sessions/s/events{query}", {"accept": "text/event-stream"}
            lines = (await (await api.http.get(path, headers=headers)).text()).splitlines()
            return [json.loads(line[6:])["type"] for line in lines if line.startswith("data: ")]

        await api("POST /agents/agent/runs", {"goal": "Go.", "session": "s", "wait": True})
        every = await kinds("?charges=true")
        assert "charged" in every
        assert await kinds("") == ["noted" if each == "charged" else each for each in every]
