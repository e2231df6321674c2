"""A real server that is mounted under a prefix, and what the tests do to it through Chromium."""

import asyncio
import socket
import threading
from contextlib import asynccontextmanager, contextmanager
from types import SimpleNamespace

import uvicorn
from fastapi import FastAPI
from playwright.sync_api import expect

from stoic import Agent, Flow, Limits, TextDelta, ToolContext, open_store, tool, workflow
from stoic.config.build import Guest
from stoic.governance import Governance
from stoic.kernel import events as ev
from stoic.kernel.messages import Message, ToolSpec
from stoic.kernel.stream import ToolCall
from stoic.kernel.usage import Usage
from stoic.runtime.log import Writer
from stoic.sandbox import Sandbox
from stoic.server import app_for
from stoic.service.fleet import Fleet
from stoic.service.supervisor import Supervisor
from stoic.storage import SessionInfo
from stoic.storage.tokens import Tokens
from stoic.testing import ScriptedModel, call
from stoic.tools.context import Waiting, answers_of

TOKEN = "dashboard+test-token"
MARKUP = '<img src="x" onerror="document.title=1"><b id="injected">bold</b>'
ACCOUNT = 2**63 - 1


class Helper(ScriptedModel):
    """Its goal's first word chooses the script."""

    def __init__(self):
        super().__init__(then=self.line)
        self.may_go_on, self.failure = threading.Event(), None

    async def complete(self, request, emit):
        if len(request.messages) == 1 and request.messages[0].text.startswith("Slowly"):
            while not self.may_go_on.is_set():
                emit(TextDelta("hm "))
                await asyncio.sleep(0.05)
        return await super().complete(request, emit)

    def line(self, request):
        if self.failure:
            raise self.failure
        if request.messages[-1].text.startswith("Echo "):
            return request.messages[-1].text.removeprefix("Echo ")
        if request.messages[-1].text == "Pay again":
            return call("pay", account=1, memo="again")
        if len(request.messages) > 1:
            return f"I heard: {request.messages[-1].text}"
        pay = call("pay", account=ACCOUNT, memo="rent\u202e")
        return {
            "Slowly": ["I will pay.", pay],
            "Pay": pay,
            "Ask": call("confirm"),
            "Wire": call("wire"),
            "Form": call("details"),
            "Transfer": call("transfer_to_billing"),
            "Research": call("researcher", goal="Dig"),
            "Delegate": [call("scout", goal="Look around"), call("wipe")],
        }.get(request.messages[0].text.split()[0], "Hello.")


def pay(account: int, memo: str) -> str:
    """Pay."""
    return f"Paid {account} for {memo}. {MARKUP}"


def confirm(ctx: ToolContext) -> str:
    """Ask."""
    return ctx.ask("Which colour?")


def details(ctx: ToolContext) -> str:
    """Ask for a form, as an MCP server may."""
    for answer in answers_of(ctx):
        return str(answer)
    fields = {"seats": {"type": "integer", "title": "Seats"}, "window": {"type": "boolean"}}
    raise Waiting("Which seats?", schema={"type": "object", "properties": fields, "required": ["seats"]})


@tool(reconcile="ask")
def wire() -> str:
    """Wire."""
    raise ConnectionResetError(MARKUP)


def wipe() -> str:
    """Wipe."""
    return "wiped"


async def order(flow: Flow, account: int) -> list:
    paid = await flow.step(wipe), account, await flow.ask("Ship it?")
    return [*paid, await flow.wait("packed", timeout=86400)]


async def nap(flow: Flow) -> str:
    await flow.step(wipe)
    await flow.sleep(86400)
    return "Rested."


@contextmanager
def serving(folder, port=0):
    model, store, started = Helper(), open_store(folder / "stoic.db"), threading.Event()
    common = {"store": store, "data_dir": folder}
    scout = Agent(ScriptedModel(then="Nothing to see."), name="scout", **common)
    rules = Governance(ask=["pay"], deny=["wipe"])
    researcher = Agent(ScriptedModel(then="Dug."), name="researcher", **common).as_tool(background=True)
    billing = Agent(ScriptedModel(then="Billing here."), name="billing", **common)
    tools = [pay, confirm, details, wire, wipe, scout.as_tool(), researcher]
    helper = Agent(
        model,
        name="helper",
        tools=tools,
        handoffs=[billing],
        governance=rules,
        limits=Limits(turns=5),
        **common,
    )
    fleet = Fleet.of([helper, *map(workflow(store=store), (order, nap))])
    (script := folder / "scanner.py").write_text('print("Scanned.")')
    fleet.guests["scanner"] = Guest(Sandbox(name="scanner", **common), script)
    app = app_for(Supervisor(fleet), TOKEN)
    site = SimpleNamespace(model=model, store=store, helper=helper)

    @asynccontextmanager
    async def lifespan(_):
        async with app.router.lifespan_context(app):
            loop = asyncio.get_running_loop()
            site.run = lambda work: asyncio.run_coroutine_threadsafe(work, loop).result()
            started.set()
            yield

    outer = FastAPI(lifespan=lifespan)
    outer.mount("/agents", app)
    server = uvicorn.Server(uvicorn.Config(outer, log_level="critical", timeout_graceful_shutdown=0))
    with socket.create_server(("127.0.0.1", port)) as listener:
        site.port = listener.getsockname()[1]
        site.url = f"http://127.0.0.1:{site.port}/agents/"
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        assert started.wait(30)
        try:
            yield site
        finally:
            model.may_go_on.set()
            server.should_exit = True
            thread.join()


def enter(page, site, fragment=""):
    page.goto(f"{site.url}#token={TOKEN}")
    expect(page.get_by_role("navigation", name="Sections")).to_be_visible()
    page.goto(f"{site.url}#/{fragment}")


def post(page, site, path, **body):
    response = page.request.post(
        f"{site.url}v1/{path}", data=body, headers={"authorization": f"Bearer {TOKEN}"}
    )
    assert response.ok, response.text()
    return response.json()


def get(page, site, path):
    return page.request.get(f"{site.url}v1/{path}", headers={"authorization": f"Bearer {TOKEN}"}).json()


def sign_in(page, site, role, sender, fragment=""):
    bearer, _ = site.run(Tokens(site.store).create(role, "acme", sender, None))
    page.goto(f"{site.url}#token={bearer}")
    expect(page.locator(".who")).to_have_text(f"{sender} · acme · {role}")
    page.goto(f"{site.url}#/{fragment}")


def run(page, site, goal, session=None):
    return post(page, site, "agents/helper/runs", goal=goal, session=session, wait=True)


def press(within, name):
    within.get_by_role("button", name=name, exact=True).click()


def lose_the_next_reply(page, path):
    def lose(route):
        if route.request.method != "POST" or lost:
            return route.continue_()
        lost.append(route.fetch())
        return route.abort()

    lost = []
    page.route(f"**/v1/{path}", lose)


def status(page):
    return page.locator(".facts .status")


def record(site, session, events, start=1_700_000_000_000):
    """Each event comes with its time."""

    async def write():
        async with Writer.open(site.store, SessionInfo(id=session, agent="helper", title=session)) as writer:
            for at, event in events:
                writer.record(event, at=start + at)
            await writer.flush()

    site.run(write())


def long_run(turns):
    """In each turn the model takes 300 ms, and then a tool 100 ms."""
    yield 0, ev.RunStarted("Go far")
    yield 0, ev.Equipped("big", (ToolSpec("step", "A step.", {}),))
    for turn in range(turns):
        at, id = turn * 400, f"call_{turn}"
        message = Message("assistant", calls=(ToolCall(id, "step", {"number": turn}),))
        yield at + 300, ev.Replied(message, Usage(1000, 10, cached_tokens=250, usd=0.001))
        yield at + 300, ev.CallStarted(id)
        yield at + 400, ev.CallFinished(id, f"result {turn};")
        if turn % 1000 == 999:
            yield at + 400, ev.Compacted("stubs", 1001, 50_000)
    yield turns * 400, ev.RunEnded("max_turns")
