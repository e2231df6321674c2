import asyncio
import json

from stoic import ProviderError
from tests.support.agents import Stall, scripted
from tests.support.serving import serving

RUNS = "POST /agents/agent/runs"


def echo(request):
    return "Re " + " ".join(each.text for each in request.messages if each.role == "user")


def queued(goal, **more):
    return {"goal": goal, "session": "s", "if_busy": "queue", **more}


async def test_goals_wait_their_turn_and_each_request_hears_its_own_run():
    stall, key = Stall(), {"headers": {"idempotency-key": "k"}}
    async with serving(scripted(stall, then=echo)) as api:
        first = await api.http.post("/v1/agents/agent/runs", json=queued("one", stream=True))
        await stall.started.wait()
        await api(RUNS, {"goal": "no", "session": "s"}, expect=409)
        assert (await api(RUNS, queued("two"), expect=202, **key))["run"] == "k"
        await api(RUNS, queued("other"), expect=400, **key)
        dropped = await api(RUNS, queued("never"))
        await api(f"POST /sessions/s/interrupt?run={dropped['run']}")
        await api(RUNS, queued("three"))
        waiting = asyncio.ensure_future(api(RUNS, queued("two", wait=True), **key))
        stall.go_on.set()
        assert (await waiting)["text"] == "Re one two"
        assert (await api(RUNS, queued("four", wait=True)))["text"] == "Re one two three four"
        lines = (await first.text()).splitlines()
        kinds = [json.loads(line[6:]).get("type") for line in lines if line.startswith("data: ")]
        assert (kinds.count("run_started"), kinds.count("run_ended")) == (1, 1)


async def test_a_server_runs_the_queue_that_an_app_left(tmp_path):
    app = scripted(stall := Stall(), store=tmp_path / "agent.db")
    runs = [await app.start(each, session="s") for each in ("one", "two", "three")]
    stall.go_on.set()
    await app.aclose()
    agent = scripted(ProviderError("No.", "auth"), then=echo, store=tmp_path / "agent.db")
    async with serving(agent):
        assert (await (await agent.attach("s", runs[2].id)).result()).text == "Re one two three"
