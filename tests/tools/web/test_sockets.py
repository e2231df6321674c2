import asyncio
import ssl
import subprocess
import sys

import pytest
from aiohttp import web

from stoic.tools import Endpoint, ToolError
from stoic.tools.web.broker import Broker
from tests.support.needs import program


def talks(site, *messages, then_echoes=True):
    """Gives an event that is set once the server's side has ended."""
    ended = asyncio.Event()

    async def page(request):
        wire = web.WebSocketResponse()
        await wire.prepare(request)

        def send(data):
            return wire.send_str(data) if isinstance(data, str) else wire.send_bytes(data)

        try:
            for message in messages:
                await send(message)
            if then_echoes:
                async for frame in wire:
                    await send(frame.data)
            await wire.close()
        except ConnectionError:
            pass
        finally:
            ended.set()
        return wire

    site.pages["/ws"] = page
    return ended


async def heard(socket):
    while (message := socket.recv()) is None:
        await asyncio.sleep(0.001)
    return message


async def test_text_and_bytes_go_both_ways_until_the_socket_is_closed(site):
    ended = talks(site)
    socket = await Broker([site.ws]).connect(f"{site.ws}/ws")
    assert socket.recv() is None
    with pytest.raises(ToolError, match="2 MB"):
        await socket.send(bytes(3_000_000))
    for message in ("é", b"\xff", "", bytes(2 * 1024 * 1024)):
        await socket.send(message)
        assert await heard(socket) == message
    await socket.close()
    await socket.close()
    await ended.wait()
    with pytest.raises(ToolError, match="close was called"):
        await socket.send("late")


async def test_what_came_before_the_end_is_still_given_and_scrubbed(site):
    ended = talks(site, "key x7z", b"key x7z", then_echoes=False)
    socket = await Broker([Endpoint(site.ws, headers={"Key": "x7z"})]).connect(f"{site.ws}/ws")
    await ended.wait()
    assert site.seen[0][2]["Key"] == "x7z"
    assert [await heard(socket), await heard(socket)] == ["key [redacted]", b"key [redacted]"]
    with pytest.raises(ToolError, match="server closed it with code 1000"):
        await heard(socket)
    await socket.close()


@pytest.mark.parametrize(
    ("sizes", "kept", "why"), [([1_000_000] * 10, 8, "left unread"), ([1, 3_000_000], 1, "limit of 2 MB")]
)
async def test_a_flood_closes_the_socket(site, sizes, kept, why):
    ended = talks(site, *map(bytes, sizes))
    socket = await Broker([site.ws]).connect(f"{site.ws}/ws")
    await ended.wait()
    assert [len(socket.recv()) for _ in range(kept)] == sizes[:kept]
    with pytest.raises(ToolError, match=why):
        await heard(socket)
    await socket.close()


async def test_a_server_that_stops_reading_cannot_hold_the_sender(site):
    async def deaf(request):
        await web.WebSocketResponse().prepare(request)
        request.transport.pause_reading()
        await asyncio.Event().wait()

    site.pages["/ws"] = deaf
    socket = await Broker([site.ws], timeout=0.5).connect(f"{site.ws}/ws")
    with pytest.raises(ToolError, match="took no message"):
        for _ in range(100):
            await socket.send(bytes(2_000_000))
    await socket.close()


async def test_the_handshake_passes_the_same_checks_as_a_request(site, serve):
    other = await serve()
    talks(other)
    hop, keyed = f"{site.ws}/?to={other.url}/ws", Endpoint(site.ws, headers={"Key": "x7z"})
    policy = {"outbound_http": {"watch": {"endpoints": [site.ws, other.ws]}}}
    for broker, url, why in [
        (Broker([site.url]), site.ws, "not on the allowlist"),
        (Broker([site.url]), site.url, "takes ws://"),
        (Broker([keyed]), hop, "After a redirect.*not on the allowlist"),
        (Broker([keyed]), site.ws, "did not accept the WebSocket: it answered 200"),
        (Broker([keyed], policy), site.ws, "An intent is needed"),
        (Broker(["ws://a.test"], resolver=lambda host: ["10.0.0.1"]), "ws://a.test", "private address"),
    ]:
        with pytest.raises(ToolError, match=why):
            await broker.connect(url)
    assert not other.seen
    await (await Broker([keyed, other.ws], policy).connect(hop, intent="watch")).close()
    assert "Key" not in other.seen[0][2]


async def test_aiohttp_is_imported_on_first_use_and_nothing_warns_at_exit(site):
    talks(site)
    script = f"""
import asyncio, sys
from stoic.tools.web.broker import Broker
broker = Broker([{site.url!r}, {site.ws!r}])
assert "aiohttp" not in sys.modules
print(asyncio.run(broker.fetch({site.url!r})).body)
asyncio.run(broker.connect({site.ws!r} + "/ws"))
"""
    command = [sys.executable, "-X", "dev", "-c", script]
    done = await asyncio.to_thread(subprocess.run, command, capture_output=True, text=True)
    assert done.stdout == "ok\n"
    assert [line for line in done.stderr.splitlines() if not line.startswith("Executing <")] == []


async def test_tls_checks_the_name_although_the_address_is_pinned(serve, tmp_path, monkeypatch):
    program("openssl")
    make = "openssl req -x509 -newkey rsa:2048 -nodes -keyout key -out cert -subj /CN=a.test -addext"
    subprocess.run(
        [*make.split(), "subjectAltName=DNS:a.test"], cwd=tmp_path, check=True, capture_output=True
    )
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "cert", tmp_path / "key")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "cert"))
    site = await serve(tls)
    talks(site, "hello")
    endpoints = [Endpoint(f"{scheme}://*.test:{site.port}", private=True) for scheme in ("https", "wss")]
    broker = Broker(endpoints, resolver=lambda host: ["127.0.0.1"])
    assert (await broker.fetch(f"https://a.test:{site.port}")).body == "ok"
    socket = await broker.connect(f"wss://a.test:{site.port}/ws")
    assert await heard(socket) == "hello"
    await socket.close()
    with pytest.raises(ToolError, match="certificate is not valid"):
        await broker.fetch(f"https://b.test:{site.port}")
