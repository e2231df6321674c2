import asyncio
import gzip
import socket

import aiohappyeyeballs
import pytest
from aiohttp import web


class Network:
    """Replaces the connection step: it notes each address, and connects only to these tests' servers."""

    def __init__(self):
        self.ours, self.dialled, self._connect = set(), [], aiohappyeyeballs.start_connection

    async def connect(self, addr_infos, **options):
        targets = [info[4][:2] for info in addr_infos]
        self.dialled += targets
        if not self.ours.issuperset(targets):
            raise ConnectionRefusedError(111, "Connection refused")
        return await self._connect(addr_infos, **options)


@pytest.fixture(autouse=True)
def network(monkeypatch, no_secrets):
    def no_names(*arguments, **options):
        raise socket.gaierror("These tests resolve no names")

    network = Network()
    monkeypatch.setattr(aiohappyeyeballs, "start_connection", network.connect)
    monkeypatch.setattr(socket, "getaddrinfo", no_names)
    return network


class Site:
    """Answers a path with what `pages` holds for it: a response or a handler."""

    def __init__(self):
        self.seen, self.pages = [], {}

    async def handle(self, request):
        self.seen.append((request.method, request.raw_path, request.headers, await request.read()))
        if request.path in self.pages:
            page = self.pages[request.path]
            return page if isinstance(page, web.Response) else await page(request)
        if "to" in request.query:
            status = int(request.query.get("status", 302))
            return web.Response(status=status, headers={"Location": request.query["to"]})
        if request.path == "/stall":
            await asyncio.Event().wait()
        if request.path == "/zeros":
            body = gzip.compress(bytes(int(request.query["n"])))
            return web.Response(body=body, headers={"Content-Encoding": "gzip"})
        return web.Response(text="ok")

    def says(self, path, data):
        """Answer with these bytes, HTTP or not."""

        async def page(request):
            request.transport.write(data)
            request.transport.close()
            return web.Response()

        self.pages[path] = page


@pytest.fixture
async def serve(network):
    runners = []

    async def start(tls=None):
        site, listener = Site(), socket.create_server(("127.0.0.1", 0))
        runners.append(
            web.ServerRunner(web.Server(site.handle, handler_cancellation=True), shutdown_timeout=0.1)
        )
        await runners[-1].setup()
        await web.SockSite(runners[-1], listener, ssl_context=tls).start()
        network.ours.add(listener.getsockname())
        site.port = listener.getsockname()[1]
        site.url, site.ws = f"http://127.0.0.1:{site.port}", f"ws://127.0.0.1:{site.port}"
        return site

    yield start
    for runner in runners:
        await runner.cleanup()


@pytest.fixture
async def site(serve):
    return await serve()
