"""A person's login to a server, in a browser on this machine or on another.

The browser ends at an address on 127.0.0.1. If that is this machine, a listener gets it. If not, the page
fails to load, and the person pastes its address.
"""

import asyncio
import os
import sqlite3
import sys
import threading
import webbrowser
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from urllib.parse import parse_qs, urlsplit

from aiohttp import web
from mcp.client import oauth

from stoic._util.aio import call_off_loop
from stoic.kernel.errors import StoicError
from stoic.tools.mcp.targets import ServerUrl
from stoic.tools.mcp.tokens import auth_for, explain, keep_challenge, last_challenge, logins_folder

Visit = Callable[[str], Awaitable[str | None] | str | None]

_ANY_PORT = "http://127.0.0.1:0/{issuer_hash}/callback"
_MINUTES = 10


async def log_in(server: ServerUrl, visit: Visit | None) -> None:
    """Have a person authorize Stoic, and store the tokens."""
    auth, session = auth_for(server), os.urandom(16).hex()
    arrivals: asyncio.Queue[str] = asyncio.Queue()
    with _explained():
        wanted = (await auth.get_settings()).redirect_uri or _ANY_PORT
        async with _listening(wanted, arrivals.put_nowait) as redirect_uri:
            request = await auth.start_authorization(
                await last_challenge(server), session_id=session, redirect_uri=redirect_uri
            )
            address = await _come_back(request, visit or _show, arrivals)
        await auth.finish_authorization(address, session_id=session)
        await keep_challenge(server, None)


async def log_out(server: ServerUrl) -> bool:
    """Delete the tokens, have their issuer revoke them if it can, and say whether there were any."""
    auth = auth_for(server)
    with _explained():
        await keep_challenge(server, None)
        status = await auth.status()
        await auth.delete_tokens()
    return status.state != "not_authorized" or status.failure is not None


def open_browser(url: str) -> None:
    """Open the page if this machine has a desktop. A text browser would take over the terminal."""
    if sys.platform != "linux" or any(map(os.environ.get, ("BROWSER", "DISPLAY", "WAYLAND_DISPLAY"))):
        threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()


def _show(url: str) -> None:
    print(f"To log in, open {url}", file=sys.stderr)
    open_browser(url)


async def _come_back(request: oauth.AuthorizationRequest, visit: Visit, arrivals: asyncio.Queue[str]) -> str:
    """Give the address at which the browser ended, from the listener or from `visit`."""

    async def heard() -> str:
        while not is_reply(address := await arrivals.get(), request.url):
            pass
        return address

    async def told() -> str:
        return str(await call_off_loop(visit, request.url) or await asyncio.Future()).strip()

    tasks = [asyncio.create_task(heard()), asyncio.create_task(told())]
    try:
        done, _ = await asyncio.wait(tasks, timeout=_MINUTES * 60, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in tasks:
            task.cancel()
    if not done:
        raise StoicError(f"Nobody logged in within {_MINUTES} minutes.")
    return done.pop().result()


def is_reply(address: str, url: str) -> bool:
    """Say whether a browser that was sent to `url` could end at this address."""
    with suppress(ValueError):
        return parse_qs(urlsplit(address).query).get("state") == parse_qs(url.partition("?")[2])["state"]
    return False


@asynccontextmanager
async def _listening(redirect_uri: str, on_visit: Callable[[str], None]) -> AsyncIterator[str]:
    """Listen at the address, and give it with its port."""

    async def respond(request: web.BaseRequest) -> web.Response:
        on_visit(f"http://{place}{request.raw_path}")
        return web.Response(text="You can close this page, and go back to Stoic.")

    parts = urlsplit(redirect_uri)
    runner = web.ServerRunner(web.Server(respond, access_log=None), shutdown_timeout=1)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, "::1" if parts.hostname == "::1" else "127.0.0.1", parts.port).start()
        except OSError as error:
            raise StoicError(f"The login cannot listen on {parts.netloc}: {error.strerror}.") from None
        place = f"{parts.netloc.rpartition(':')[0]}:{runner.addresses[0][1]}"
        yield parts._replace(netloc=place).geturl()
    finally:
        await runner.cleanup()


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except oauth.OAuthError as error:
        raise StoicError(explain(error)) from None
    except (sqlite3.Error, PermissionError) as error:
        raise StoicError(f"The logins in {logins_folder()} cannot be used: {error}.") from None
