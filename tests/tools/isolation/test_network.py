import asyncio
import json
import socket
import ssl
import subprocess
from types import SimpleNamespace

import pytest

from stoic.tools import Endpoint, Workspace
from tests.support.needs import program
from tests.tools.isolation.helpers import failure, succeeding, with_python


@pytest.fixture
async def serve():
    """Starts loopback servers, each of which keeps the requests that it gets."""
    program("curl")
    servers = []

    async def start(**options):
        requests = []

        async def answer(reader, writer):
            requests.append((await reader.readuntil(b"\r\n\r\n")).decode())
            writer.write(b"HTTP/1.1 200 OK\r\nContent-Length: 1000000\r\n\r\n" + b"a" * 1_000_000)
            writer.close()

        servers.append(await asyncio.start_server(answer, "127.0.0.1", 0, **options))
        port = servers[-1].sockets[0].getsockname()[1]
        return SimpleNamespace(port=port, host=f"127.0.0.1:{port}", requests=requests)

    yield start
    for each in servers:
        each.close()


@pytest.fixture
def names(monkeypatch):
    """Has every name resolve to this machine, and keeps those that were looked up."""
    asked, real = [], socket.getaddrinfo

    def look_up(host, *rest, **options):
        asked.append(host)
        return real("127.0.0.1", *rest, **options)

    monkeypatch.setattr(socket, "getaddrinfo", look_up)
    return asked


SOCKETS = """
import socket, sys
from socket import AF_INET, AF_UNIX, SOCK_DGRAM
tcp, udp = (("127.0.0.1", int(each)) for each in sys.argv[1:])
attempts = {
    "tcp": lambda: socket.socket().connect(tcp),
    "udp": lambda: socket.socket(AF_INET, SOCK_DGRAM).sendto(b"a", udp),
    "file": lambda: socket.socket(AF_UNIX).connect("stream"),
    "pair": lambda: socket.socketpair(AF_UNIX, SOCK_DGRAM)[0].sendto(b"a", "datagram"),
    "abstract": lambda: socket.socket(AF_UNIX).connect(f"\\0stoic-test-{tcp[1]}"),
    "own": lambda: socket.create_connection((own := socket.create_server(("localhost", 0))).getsockname()),
}
for name, attempt in attempts.items():
    try:
        attempt()
        print(name)
    except OSError:
        pass
"""


@pytest.mark.parametrize(
    "options, reached",
    [({}, []), ({"network": ["localhost:1"]}, []), ({"unix_sockets": True}, ["file", "pair"])],
    ids=["plain", "with a proxy", "with Unix sockets"],
)
async def test_the_hosts_sockets_are_out_of_reach(root, monkeypatch, options, reached):
    monkeypatch.chdir(root)
    (root / "sockets.py").write_text(SOCKETS)
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
        socket.create_server("stream", family=socket.AF_UNIX),
        socket.create_server(f"\0stoic-test-{tcp.getsockname()[1]}", family=socket.AF_UNIX),
        socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as datagram,
    ):
        udp.bind(("127.0.0.1", 0))
        datagram.bind("datagram")
        line = f"python -S sockets.py {tcp.getsockname()[1]} {udp.getsockname()[1]}"
        # A datagram is sent without complaint, to the command's own loopback.
        assert (await with_python(root, **options).shell(line)).split() == ["udp", *reached, "own"]
        with pytest.raises(BlockingIOError):
            udp.recv(1, socket.MSG_DONTWAIT)


async def test_only_a_listed_host_is_reached_and_each_is_recorded(root, serve, data_dir):
    listed, other = await serve(), await serve()
    space = Workspace(root, isolate=True, network=[listed.host])
    await space.shell(f"curl -sf -H 'Host: other.test' -o got 'http://{listed.host}/a?b=%2F'")
    assert (root / "got").stat().st_size == 1_000_000
    assert listed.requests[0].startswith(f"GET /a?b=%2F HTTP/1.1\r\nHost: {listed.host}\r\n")
    assert "Proxy" not in listed.requests[0] and "other.test" not in listed.requests[0]

    said = await failure(space, f"curl -sf http://{other.host}/ || curl -sfp http://{other.host}/")
    assert said.count(f"The proxy refused {other.host}: it is not a listed host.") == 1
    assert await succeeding(space, f"curl --noproxy '*' http://{listed.host}/") == []
    assert (len(listed.requests), other.requests) == (1, [])
    first, second = map(json.loads, (data_dir / "network.jsonl").read_text().splitlines())
    assert (first["host"], first["allowed"], first["folder"]) == (listed.host, True, str(root))
    assert (second["host"], second["allowed"]) == (other.host, False) and "curl -sfp" in second["command"]


async def test_a_download_over_https(root, serve, names):
    making = "req -x509 -newkey ed25519 -nodes -keyout key -out cert -subj /CN=files.site.test"
    subprocess.run([program("openssl"), *making.split()], cwd=root, check=True, capture_output=True)
    (context := ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)).load_cert_chain(root / "cert", root / "key")
    port = (await serve(ssl=context)).port
    space = Workspace(root, isolate=True, network=[Endpoint(f"https://*.site.test:{port}", private=True)])
    assert await space.shell(f"curl -s --cacert cert https://files.site.test:{port}/ | wc -c") == "1000000\n"
    for host in ("site.test", "mysite.test", "files.site.test.other.test"):
        assert "not a listed host" in await failure(space, f"curl -s https://{host}:{port}/")
    assert set(names) == {"files.site.test"}


async def test_a_listed_name_cannot_lead_to_a_private_address(root, serve, names):
    server = await serve()
    space = Workspace(root, isolate=True, network=[f"site.test:{server.port}"])
    assert "private address" in await failure(space, f"curl -sf http://site.test:{server.port}/")
    assert server.requests == []


async def test_what_cannot_be_recorded_is_not_allowed(root, serve, data_dir):
    (data_dir / "network.jsonl").mkdir(parents=True)
    server = await serve()
    space = Workspace(root, isolate=True, network=[server.host])
    assert "cannot be written" in await failure(space, f"curl -sf http://{server.host}/")
    assert server.requests == []


ASKING = """
import os, socket
for request in [b"hello", b"GET /", b"CONNECT localhost", b"GET http://a@localhost:1/"]:
    with socket.create_connection(("127.0.0.1", os.environ["http_proxy"].rpartition(":")[2])) as proxy:
        proxy.sendall(request + b" HTTP/1.1\\r\\n\\r\\n")
        print(proxy.recv(12)[-3:].decode())
"""


async def test_the_proxy_answers_a_bad_request_and_goes_on(root):
    (root / "asking.py").write_text(ASKING)
    assert await with_python(root, network=["localhost:1"]).shell("python -S asking.py") == "400\n" * 4
