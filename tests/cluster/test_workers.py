import asyncio
import signal
from collections import Counter
from functools import partial
from itertools import pairwise

import pytest

from stoic import open_store
from stoic.runtime.log import read_state
from stoic.testing import call
from tests.support.cluster import Cluster, stepping
from tests.support.command_line import stoic, wait_until
from tests.support.model_server import ModelServer, Raw
from tests.support.postgres import Postgres
from tests.support.serving import eventually
from tests.support.temporal import Temporal

pytestmark = pytest.mark.cluster
RUNS = "POST /agents/helper/runs"


@pytest.fixture(scope="module")
def engines(tmp_path_factory):
    with Postgres() as postgres:
        temporal = Temporal(tmp_path_factory.mktemp("temporal"))
        yield postgres, temporal
        temporal.stop()


async def test_two_hundred_sessions_outlive_every_kind_of_failure(engines, tmp_path):
    (postgres, temporal), url = engines, engines[0].fresh()
    sessions = [f"s{n}" for n in range(200)]
    with (
        ModelServer(then=stepping(8, 1), keep=False) as model,
        Cluster(tmp_path, url, temporal, model, "[server]\nconcurrency = 50") as cluster,
    ):
        first, second, third = await asyncio.gather(*(asyncio.to_thread(cluster.worker) for _ in range(3)))
        async with cluster.server() as api, open_store(url) as store:
            await asyncio.gather(*(api(RUNS, {"goal": each, "session": each}) for each in sessions))
            held = set()

            def last_workers():
                return {name.partition("-")[0]: pid for name, pid in cluster.ran()}

            def freeze():
                second.send_signal(signal.SIGSTOP)
                held.update(session for session, pid in last_workers().items() if pid == second.pid)

            def thaw_once_it_has_lost_a_session():
                wait_until(lambda: any(last_workers()[session] != second.pid for session in held))
                second.send_signal(signal.SIGCONT)

            failures = [
                first.kill,
                freeze,
                cluster.worker,
                lambda: postgres.restart(crash=True),
                thaw_once_it_has_lost_a_session,
                third.kill,
                temporal.restart,
            ]
            for failure in failures:
                await eventually(partial(cluster.has_run, len(cluster.ran()) + 40))
                assert len(await store.sessions(status="completed")) < 200
                await asyncio.to_thread(failure)

            async def all_have_finished():
                return len(await store.sessions(status="completed")) == 200

            await eventually(all_have_finished, 200)
            states = [await read_state(store, each) for each in sessions]
    assert {(state.run.text, state.turns) for state in states} == {("All done.", 9)}
    assert max(Counter(name for name, _ in cluster.ran()).values()) == 1
    assert any("outcome is unknown" in each.text for state in states for each in state.messages)


async def test_a_run_suspends_on_one_worker_and_finishes_on_another(engines, tmp_path):
    (postgres, temporal), script = engines, [call("step", name="a-private-word", seconds=0), "Done."]
    with (
        ModelServer(*script) as model,
        Cluster(tmp_path, postgres.fresh(), temporal, model, 'governance.ask = ["step"]') as cluster,
    ):
        first = cluster.worker()
        async with cluster.server() as api:
            (pending,) = (await api(RUNS, {"goal": "a-private-word", "session": "held", "wait": True}))[
                "pending"
            ]
            first.terminate()
            assert await asyncio.to_thread(first.wait) == 0
            second = cluster.worker()
            await api(f"POST /sessions/held/calls/{pending['id']}/approve")
            await api.reaches("held", "completed")
    assert cluster.ran() == [("a-private-word", second.pid)]
    (workflow, *_) = [
        word for word in temporal.command("workflow", "list").stdout.split() if word.endswith("/held")
    ]
    history = temporal.command("workflow", "show", "--workflow-id", workflow, "--detailed").stdout
    assert ("held" in history, "private" in history) == (True, False)


async def test_a_letter_whose_sender_never_tells_temporal_still_wakes_its_session(engines, tmp_path):
    postgres, temporal = engines
    with (
        ModelServer("One.", "Two.") as model,
        Cluster(tmp_path, postgres.fresh(), temporal, model) as cluster,
    ):
        await asyncio.to_thread(stoic, "run", "Go", "-s", "s", cwd=tmp_path)
        await asyncio.to_thread(stoic, "signal", "s", "alert", cwd=tmp_path)
        cluster.worker()

        async def has_heard():
            return len(model.requests) == 2

        await eventually(has_heard)
    assert model.requests[1]["messages"][-1]["content"] == "[Signal: alert]"


async def test_with_three_workers_cron_fires_once_and_guests_share_mail_and_a_database(engines, tmp_path):
    temporal, url = engines[1], engines[0].fresh()
    (tmp_path / "g.py").write_text(
        "from stoic.guest import *\ndb_exec('CREATE TABLE IF NOT EXISTS t (id PRIMARY KEY)')\n"
        "if task := a2a_recv(): db_exec('INSERT INTO t VALUES (?)', [task['id']])\n"
        "count = db_query('SELECT count(*) AS n FROM t')[0]['n']\nprint('count', count)\n"
        "if count < 3: a2a_send('g', 1)"
    )
    lines = [
        'schedules = [{ cron = "*/2 * * * * *", prompt = "Tick" }]',
        '[[agents]]\nname = "g"\nguest = "g.py"\ncapabilities = ["a2a", "database"]',
    ]
    with ModelServer(then="Tock.") as model, Cluster(tmp_path, url, temporal, model, *lines) as cluster:
        await asyncio.gather(*(asyncio.to_thread(cluster.worker) for _ in range(3)))
        async with cluster.server() as api, open_store(url) as store:
            await api("POST /agents/g/runs", {})

            async def all_has_happened():
                logs = [
                    event for each in await store.sessions(agent="g") for event in await store.read(each.id)
                ]
                ticks = await store.sessions(agent="helper", status="completed")
                return len(ticks) >= 4 and b"count 3" in b"".join(logs) and ticks

            ticks = await eventually(all_has_happened, 200)
            assert len(model.requests) <= len(await store.sessions(agent="helper"))
    times = sorted(int(each.id.rpartition("-")[2]) for each in ticks)
    assert all(later - earlier >= 2 for earlier, later in pairwise(times))
    assert {each.turns for each in ticks} == {1}


def test_a_wrong_namespace_or_a_missing_table_gives_one_message(engines, tmp_path):
    agent = '[[agents]]\nmodel = "local"'
    for table, message in (
        ("", "needs a [temporal] table"),
        (f'temporal = {{ address = "{engines[1].address}", namespace = "x" }}', "refuses the namespace"),
    ):
        (tmp_path / "stoic.toml").write_text(f"{table}\n{agent}")
        done = stoic("worker", cwd=tmp_path)
        assert (done.returncode, message in done.stderr) == (2, True), done.stderr
    assert "FAIL  Temporal: Temporal refuses" in stoic("doctor", cwd=tmp_path).stdout


async def test_a_worker_wakes_a_run_that_rests_with_no_server_running(engines, tmp_path):
    url, temporal = engines[0].fresh(), engines[1]
    down = Raw("Down.", 503, {"x-should-retry": "false"})
    with ModelServer(down, "Done.") as model, Cluster(tmp_path, url, temporal, model) as cluster:
        cluster.worker()
        async with cluster.server() as api, open_store(url) as store:
            assert (await api(RUNS, {"goal": "Go", "wait": True}))["wake_at"]
            cluster.processes[-1].kill()
            await eventually(lambda: store.sessions(status="completed"))
