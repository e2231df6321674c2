"""The proxy is an isolated program's only way out. It connects to listed hosts, and records each one."""

import asyncio
import json
import logging
import re
import socket
from collections.abc import Collection
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING

from stoic._util.folders import data_folder
from stoic._util.secrets import redact
from stoic._util.wording import shorten
from stoic.tools.isolation.listener import PORT
from stoic.tools.web.allowlist import Allowlist, Endpoint, Pattern, is_public, parse_url

if TYPE_CHECKING:
    from yarl import URL

_MOST_CONNECTIONS = 128
_MOST_REFUSALS_KEPT = 20
_SECONDS_TO_CONNECT = 30
_CHUNK = 65_536
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_REQUEST_LINE = re.compile(r"([A-Z]+) ([^\x00-\x20\x7f]+) (HTTP/1\.[01])")
_HEADER_LINE = re.compile(r"[\w!#$%&'*+.^`|~-]+:[\t -~\x80-\xff]*", re.ASCII)
_NOT_FORWARDED = re.compile(r"(?i)(host|connection|keep-alive|proxy-[^:]*):")

_logger = logging.getLogger("stoic.network")


def record_file() -> Path:
    """Give the file in which the proxy records what it allowed and refused, one JSON object a line."""
    return data_folder() / "network.jsonl"


def proxy_variables(hosts: Allowlist) -> dict[str, str]:
    """Give the variables that send programs to the proxy. A loopback name is their own, unless listed."""
    listed = {Pattern(each.pattern).host for each in hosts.endpoints}
    variables = dict.fromkeys(("http_proxy", "https_proxy"), f"http://127.0.0.1:{PORT}")
    variables["no_proxy"] = ",".join(each for each in _LOOPBACK if each not in listed)
    return (
        variables | {name.upper(): value for name, value in variables.items()} | {"NODE_USE_ENV_PROXY": "1"}
    )


class Refused(Exception):
    """The proxy answers a request with this status and reason."""

    def __init__(self, status: str, reason: str) -> None:
        self.status, self.reason = status, reason


class Proxy:
    """A proxy serves one program, with CONNECT for HTTPS and by forwarding plain HTTP."""

    def __init__(
        self, hosts: Allowlist, folder: Path, command: str, lent_ports: Collection[int] = ()
    ) -> None:
        self._hosts, self._folder, self._command = hosts, folder, command
        self._lent_ports = lent_ports
        self._allowed: set[str] = set()
        self.refusals: list[str] = []
        """These say what was refused and why, since few clients show that."""

    async def serve(self, listening: socket.socket) -> None:
        """Take connections until cancelled, and then close them all."""
        loop, room = asyncio.get_running_loop(), asyncio.Semaphore(_MOST_CONNECTIONS)
        listening.setblocking(False)
        async with asyncio.TaskGroup() as group:
            while await room.acquire():
                client, _ = await loop.sock_accept(listening)

                def release(_: object, client: socket.socket = client) -> None:
                    client.close()
                    room.release()

                group.create_task(self._attend(client)).add_done_callback(release)

    async def _attend(self, client: socket.socket) -> None:
        loop = asyncio.get_running_loop()
        with suppress(OSError):
            try:
                async with asyncio.timeout(_SECONDS_TO_CONNECT):
                    head, rest = await _read_head(client)
                urls, forwarded = parse_request(head)
                server = await self._connect(urls)
            except Refused as refused:
                body = f"{refused.reason}\n".encode()
                head = (
                    f"HTTP/1.1 {refused.status}\r\nConnection: close\r\nContent-Length: {len(body)}\r\n\r\n"
                )
                await loop.sock_sendall(client, head.encode() + body)
                return
            with server:
                if not forwarded:
                    await loop.sock_sendall(client, b"HTTP/1.1 200 Connected\r\n\r\n")
                await loop.sock_sendall(server, forwarded + rest)
                async with asyncio.TaskGroup() as group:
                    group.create_task(_relay(client, server))
                    await _relay(server, client)

    async def _connect(self, urls: list["URL"]) -> socket.socket:
        """Connect only to the addresses that were checked, so that a name cannot change its meaning."""
        loop, host, port = asyncio.get_running_loop(), urls[0].raw_host, urls[0].port
        place = f"[{host}]:{port}" if ":" in str(host) else f"{host}:{port}"
        matching = [each for url in urls for each in self._hosts.matching(url)]
        if host == "127.0.0.1" and port in self._lent_ports:
            matching.append(Endpoint(f"http://{place}"))
        if not matching:
            raise self._refuse(place, "it is not a listed host")
        try:
            found = await loop.getaddrinfo(host, port, type=socket.SOCK_STREAM)
        except OSError as error:
            raise Refused("502 Bad Gateway", f"{host} could not be resolved: {error.strerror}.") from None
        if not any(each.private for each in matching) and not all(is_public(str(a[0])) for *_, a in found):
            raise self._refuse(place, "it is at a private address, and is not listed as private")
        if place not in self._allowed:
            try:
                self._record(place, None)
            except OSError as error:
                raise self._refuse(place, f"{record_file()} cannot be written ({error.strerror})") from None
            self._allowed.add(place)
        for family, kind, _, _, address in found:
            with suppress(OSError), socket.socket(family, kind) as server:
                server.setblocking(False)
                async with asyncio.timeout(_SECONDS_TO_CONNECT / len(found)):
                    await loop.sock_connect(server, address)
                return server.dup()
        raise Refused("502 Bad Gateway", f"{place} did not take the connection.")

    def _refuse(self, place: str, why: str) -> Refused:
        reason = f"The proxy refused {shorten(place, 300)}: {why}."
        if reason not in self.refusals and len(self.refusals) < _MOST_REFUSALS_KEPT:
            self.refusals.append(reason)
            with suppress(OSError):
                self._record(place, why)
        return Refused("403 Forbidden", reason)

    def _record(self, place: str, refusal: str | None) -> None:
        entry = {
            "time": datetime.now(UTC).isoformat(timespec="seconds"),
            "host": redact(place),
            "allowed": refusal is None,
            "reason": refusal,
            "folder": str(self._folder),
            "command": shorten(self._command, 300),
        }
        record_file().parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with record_file().open("a") as file:
            file.write(json.dumps(entry) + "\n")
        _logger.info("%s %s for %r", "Refused" if refusal else "Allowed", entry["host"], entry["command"])


async def _read_head(client: socket.socket) -> tuple[str, bytes]:
    data = b""
    while b"\r\n\r\n" not in data:
        if len(data) > _CHUNK or not (more := await asyncio.get_running_loop().sock_recv(client, _CHUNK)):
            raise Refused("400 Bad Request", "The request's headers are too long, or were cut short.")
        data += more
    head, _, rest = data.partition(b"\r\n\r\n")
    return head.decode("latin-1"), rest


def parse_request(head: str) -> tuple[list["URL"], bytes]:
    """Give the URLs of which one must be listed, and the head to send on, which is empty for a tunnel."""
    first, *headers = head.split("\r\n")
    try:
        if not (request := _REQUEST_LINE.fullmatch(first)):
            raise ValueError("it is not HTTP")
        method, target, version = request.groups()
        if method == "CONNECT":
            if not re.fullmatch(r"[^/?#]+:\d+", target):
                raise ValueError("CONNECT takes a host and a port")
            return [parse_url(f"{scheme}://{target}/") for scheme in ("https", "http")], b""
        if not (parts := re.fullmatch(r"(http://[^/?#]+)(/.*)?", target)):
            raise ValueError("it must name an http:// URL, or use CONNECT")
        url = parse_url(f"{parts[1]}/")
        # A server could take a bare line feed, or a folded line, for a header that was not looked at here.
        if not all(map(_HEADER_LINE.fullmatch, headers)):
            raise ValueError("a header is malformed")
    except ValueError as error:
        raise Refused("400 Bad Request", f"The proxy cannot take this request: {error}.") from None
    # The next request may be for another host, so it must come on a new connection.
    lines = [
        f"{method} {parts[2] or '/'} {version}",
        f"Host: {url.host_port_subcomponent}",
        "Connection: close",
    ]
    lines += [each for each in headers if not _NOT_FORWARDED.match(each)]
    return [url], "\r\n".join([*lines, "", ""]).encode("latin-1")


async def _relay(source: socket.socket, sink: socket.socket) -> None:
    loop = asyncio.get_running_loop()
    with suppress(OSError):
        while data := await loop.sock_recv(source, _CHUNK):
            await loop.sock_sendall(sink, data)
            await asyncio.sleep(0)  # Neither call yields while data flows.
    with suppress(OSError):
        sink.shutdown(socket.SHUT_WR)
