"""The dispatch where Temporal's own rules bear on it."""

import asyncio
import tomllib
from functools import partial

import pytest

from stoic import open_store
from stoic.runtime.writer import read_state
from tests.support.cluster import Cluster, stepping
from tests.support.model_server import ModelServer
from tests.support.serving import eventually
from tests.support.temporal import Temporal

pytestmark = pytest.mark.cluster
RUNS = "POST /agents/helper/runs"


@pytest.fixture(scope="module")
def temporal(tmp_path_factory):
    server = Temporal(tmp_path_factory.mktemp("temporal"))
    yield server
    server.stop()


async def results_in(path, session):
    async with open_store(path) as store:
        return [each.text for each in (await read_state(store, session)).messages if each.role == "tool"]


async def test_a_call_goes_on_when_temporal_gives_its_activity_up(temporal, tmp_path):
    store = tmp_path / "s.db"
    with ModelServer(then=stepping(1, 8)) as model, Cluster(tmp_path, store, temporal, model) as cluster:
        cluster.worker()
        async with cluster.server() as api:
            await api(RUNS, {"goal": "g", "session": "long"})
            await eventually(partial(cluster.has_run, 1))
            # The worker hears of this as it hears of a heartbeat that came too late.
            ended = temporal.command("workflow", "terminate", "-w", f"{queue_of(tmp_path)}/advance/long")
            assert ended.returncode == 0, ended.stderr
            await api.reaches("long", "completed")
    assert await results_in(store, "long") == ["stepped"]


async def test_a_call_that_outlasts_the_drain_is_cut_off_and_not_repeated(temporal, tmp_path):
    store = tmp_path / "s.db"
    with (
        ModelServer(then=stepping(1, 600)) as model,
        Cluster(tmp_path, store, temporal, model, "[server]\ndrain_seconds = 0.5") as cluster,
    ):
        first = cluster.worker()
        async with cluster.server() as api:
            await api(RUNS, {"goal": "g", "session": "cut"})
            await eventually(partial(cluster.has_run, 1))
            first.terminate()
            assert await asyncio.to_thread(first.wait, 60) == 0
            cluster.worker()
            await api.reaches("cut", "completed")
    (result,) = await results_in(store, "cut")
    assert ("outcome is unknown" in result, len(cluster.ran())) == (True, 1)
    assert "Traceback" not in "".join(log.read_text() for log in tmp_path.glob("*.log"))


async def test_names_of_any_length_fit_a_workflows_id(temporal, tmp_path):
    (tmp_path / "g.py").write_text("")
    name = "🙂" * 200
    guest = f'[[agents]]\nname = "{name}"\nguest = "g.py"'
    with ModelServer() as model, Cluster(tmp_path, tmp_path / "s.db", temporal, model, guest) as cluster:
        async with cluster.server() as api:
            await api(f"POST /agents/{name}/runs", {"session": name})

            async def is_listed():
                return "/guest/" in temporal.command("workflow", "list").stdout

            assert await eventually(is_listed)


def queue_of(folder):
    return tomllib.loads((folder / "stoic.toml").read_text())["temporal"]["task_queue"]
