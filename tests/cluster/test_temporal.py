"""The dispatch where Temporal's own rules bear on it."""

import asyncio
import ssl
import subprocess
import tomllib
from contextlib import closing, suppress
from functools import partial

import pytest

from stoic import open_store
from stoic.config.schema import load_config
from stoic.kernel.errors import StoicError, UsageError
from stoic.runtime.log import read_state
from stoic.service.dispatch import Job
from stoic.service.temporal import TemporalDispatch, connect
from tests.support.cluster import Cluster, stepping
from tests.support.model_server import ModelServer
from tests.support.needs import program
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


async def test_the_longest_names_fit_a_workflows_id(temporal, tmp_path):
    config = configured(tmp_path, f'address = "{temporal.address}"')
    dispatch = TemporalDispatch(config, None, is_worker=False)
    await dispatch.start()
    for last in "aab":
        await dispatch.submit(Job("guest", "🙂" * 200, "🙂" * 199 + last))

    async def both_are_listed():
        return temporal.command("workflow", "list").stdout.count("stoic/guest/") == 2

    assert await eventually(both_are_listed)


async def test_tls_checks_the_server_and_presents_the_clients_certificate(temporal, tmp_path):
    for name in ("server", "client"):
        options = (
            f"req -x509 -newkey rsa:2048 -nodes -keyout {name}.key -out {name}.pem -subj /CN={name} "
            f"-addext subjectAltName=DNS:{name}.test -addext basicConstraints=critical,CA:FALSE"
        )
        subprocess.run([program("openssl"), *options.split()], cwd=tmp_path, check=True, capture_output=True)
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH, cafile=tmp_path / "client.pem")
    context.load_cert_chain(tmp_path / "server.pem", tmp_path / "server.key")
    context.verify_mode = ssl.CERT_REQUIRED
    context.set_alpn_protocols(["h2"])

    async def pipe(reader, writer):
        with suppress(OSError), closing(writer):
            while data := await reader.read(65536):
                writer.write(data)

    async def relay(reader, writer):
        answers, requests = await asyncio.open_connection(*temporal.address.split(":"))
        await asyncio.gather(pipe(reader, requests), pipe(answers, writer))

    with closing(await asyncio.start_server(relay, "127.0.0.1", 0, ssl=context)) as proxy:
        address = f'address = "127.0.0.1:{proxy.sockets[0].getsockname()[1]}"'
        trust, name = 'tls_ca = "server.pem"', 'tls_server_name = "server.test"'
        identity = 'tls_cert = "client.pem"\ntls_key = "client.key"'
        client = await connect(configured(tmp_path, address, trust, name, identity))
        assert await client.service_client.check_health()
        for lacking in ([name, identity], [trust, identity], [trust, name]):
            with pytest.raises(StoicError, match="Cannot use Temporal"):
                await connect(configured(tmp_path, address, *lacking))


@pytest.mark.parametrize(
    ("scheme", "line", "message"),
    [
        ("http://", "tls = true", "no scheme"),
        ("", 'tls = false\ntls_ca = "ca.pem"', "tls = false"),
        ("", 'tls_cert = "c.pem"', "both tls_cert and tls_key"),
        ("", 'tls_ca = "ca.pem"', "ca.pem cannot be read"),
    ],
)
async def test_tls_settings_that_cannot_hold_are_refused(temporal, tmp_path, scheme, line, message):
    with pytest.raises(UsageError, match=message):
        await connect(configured(tmp_path, f'address = "{scheme}{temporal.address}"', line))


def configured(folder, *lines):
    (folder / "stoic.toml").write_text("\n".join(['[[agents]]\nmodel = "local"\n[temporal]', *lines]))
    return load_config(folder / "stoic.toml")


def queue_of(folder):
    return tomllib.loads((folder / "stoic.toml").read_text())["temporal"]["task_queue"]
