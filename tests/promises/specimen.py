"""A store that has been through every feature. For a new format: python -m tests.promises.specimen"""

import asyncio
import json
import re
import shutil
import subprocess
import tempfile
from contextlib import suppress
from datetime import date, datetime
from pathlib import Path

import pytest
from msgspec import to_builtins

from stoic import (
    Audio,
    Citation,
    Document,
    HostedCall,
    Image,
    KnowledgeFolder,
    Limits,
    Message,
    ProviderError,
    Signal,
    ToolContext,
    Usage,
    export_session,
    open_store,
    tool,
    workflow,
)
from stoic.governance import Governance
from stoic.kernel.messages import Native
from stoic.memory import Journal, Provenance
from stoic.providers import Reply
from stoic.runtime.log import read_state
from stoic.sandbox import Sandbox
from stoic.service.store_copy import copy_store
from stoic.storage.balances import Balances, Cap, Payer
from stoic.storage.database import MIGRATIONS
from stoic.storage.overview import Overview
from stoic.storage.schedules import Schedules, new_schedule
from stoic.storage.scoped import ScopedStore, store_for
from stoic.storage.tokens import Tokens
from stoic.testing import call
from stoic.tools import CodeExecution, WebSearch, ask_user, plan
from stoic.tools.context import Waiting
from stoic.tools.tool import invoker_of
from tests.memory.test_journal import bag
from tests.support.agents import Stall, add, rest, scripted
from tests.support.bank import Bank
from tests.support.postgres import Postgres, installation, needs_pgvector

FOLDER = Path(__file__).with_name("stores")
NEWEST = FOLDER / f"format-{len(MIGRATIONS)}"
RULES = Governance(ask=["add"], deny=["note"], rate_limits={"add": (2, 10**10)})
GUEST = """from stoic import guest
guest.db_exec("CREATE TABLE seen AS SELECT 7 AS n")
print(guest.a2a_send("reader", {"n": 7}))
"""


def note(ctx: ToolContext):
    ctx.scratch.set("seen", ["é"])


def page(number: int):
    return f"Page {number}. " * 100


async def fill_runs(store):
    calls = [call("add", x=17, y=28), call("note")]
    native = Native("scripted", {"signature": "x"})
    signed = Reply("Adding.", calls, "Hm.", usage=Usage(9, 8, 7, usd=0.5), native=native)
    agent = scripted(
        signed, "45", tools=[add, note], store=store, instructions="Be brief.", initial_memory=["A fact."]
    )
    history = [{"role": "user", "content": "Earlier"}, {"role": "assistant", "content": "Yes"}]
    await agent.run(
        ["Add", Image(b"x", "image/png")], session="finished", history=history, criteria=["Short"]
    )
    await agent.fork("finished", turn=1, name="forked")
    files = [Document(b"a,b\n1,2\n", "text/csv", name="a.csv"), Audio(b"ID3", "audio/mpeg")]
    await scripted("Read.", store=store).run(["Read", *files], session="with-files")
    for session in ("crashed", "interrupted"):
        stall = Stall()
        await stall.crash(scripted(call("stall"), tools=[stall.tool], store=store).run("Go", session=session))
    await agent.interrupt("interrupted")
    await scripted(Stall(), store=store).run("Go", session="late", limits=Limits(seconds=0.1))
    with pytest.raises(ProviderError):
        await scripted(ProviderError("Down."), store=store).run("Go", session="failed")
    await rest(store, "resting", "error", 4e9)
    await scripted(call("return_result", result=7), store=store).think(int, job="count").text("How many?")


async def fill_approvals(store):
    script = [call("add", x=1, y=2), call("note")]
    agent = scripted(script, "Done.", script, tools=[add, note], governance=RULES, store=store)
    (pending,) = (await agent.run("Go", session="approved")).pending
    await agent.approve("approved", pending.id, by="on-call")
    await agent.signal("approved", Signal("alert", {"disk": "full"}, key="disk"))
    await agent.wake("approved")
    await agent.run("Go", session="suspended")
    unsure = scripted(call("add", x=1, y=2), tools=[add], governance=Governance(confirm=["add"]), store=store)
    await unsure.run("Go", session="unconfirmed")
    asking = scripted(call("ask_user", question="Which?"), "Fine.", tools=[ask_user], store=store)
    asking.on_suspend = lambda pending: "That one."
    await asking.run("Go", session="answered")
    child = scripted("Found.", name="child", store=store)
    parent = scripted(call("child", goal="Find it."), tools=[child.as_tool()], store=store)
    await parent.run("Go", session="delegated", limits=Limits(turns=1))


async def shipping(flow, order: str) -> list:
    with suppress(ValueError):
        await flow.step(int, order)
    count = await scripted(call("return_result", result=2), store=":memory:").think(int).text("How many?")
    return [
        flow.patched("counted"),
        await flow.step(add, count, 1),
        await flow.wait("a"),
        await flow.wait("b"),
    ]


async def fill_workflow(store):
    await (ship := workflow(store=store)(shipping)).signal("shipping", Signal("a", 4))
    await ship.run("A1", session="shipping")


async def fill_reconciled(store):
    await Bank(("before", ConnectionError())).agent(store=store).run("Go", session="reconciled")
    await Bank(("after", ConnectionError())).agent("ask", store=store).run("Go", session="in-doubt")


class Terse:
    def before_model(self, request):
        return request.replace(system="Be terse.", messages=[*request.messages, Message("user", "Now.")])


async def fill_loop_options(store):
    failures = [ConnectionError("Down.")]

    @tool(idempotent=True, retries=1, ends_run=True)
    def quote():
        if failures:
            raise failures.pop()
        return "42"

    await scripted(call("quote"), tools=[quote], hooks=[Terse()], store=store).run("Go", session="hooked")


async def fill_changed_tools(store):
    def pay(ctx: ToolContext, usd: float, currency: str = "USD"):
        return ctx.ask("Sure?")

    for session in ("stuck", "replaced"):
        agent = scripted(
            call("pay", usd=5), "Fine.", tools=[pay], governance=Governance(ask=["pay"]), store=store
        )
        await agent.approve(session, (await agent.run("Go", session=session)).pending[0].id)
    await agent.run("Never mind", session="replaced")
    await scripted(store=store).wake("stuck")
    child = scripted(
        call("ask_user", question="Which?"), "Found.", name="child", tools=[ask_user], store=store
    )
    parent = scripted(call("child", goal="Ask."), "Done.", tools=[child.as_tool()], store=store)
    parent.on_suspend = lambda pending: "That one."
    await parent.run("Go", session="forwarded")


async def fill_form(store):
    """This is what an MCP server's instructions and its question leave in a log."""

    @tool
    def book():
        raise Waiting("How many?", schema={"type": "object", "properties": {"seats": {"type": "integer"}}})

    invoker_of(book).guidance = "Book early."
    await scripted(call("book"), tools=[book], store=store).run("Go", session="form")


async def fill_client_tools(store):
    agent = scripted([call("locate"), call("locate")], store=store)
    brought = {"client_tools": [{"name": "locate"}], "output_schema": {"type": "string"}}
    result = await agent.run("Go", session="client", **brought)
    await agent.answer("client", result.pending[0].id, "Oslo", by="ann")
    await agent.wake("client")


async def fill_detached(store):
    def cancel(request):
        return call("cancel_background_call", id=request.messages[1].calls[0].id)

    tools = [Stall(background=True).tool, add]
    script = call("stall"), cancel, call("add", x=1, y=2), "Not yet."
    agent = scripted(*script, tools=tools, governance=Governance(ask=["add"]), store=store)
    await agent.run("Go", session="kept")
    await agent.run("Any news?", session="kept", pending="keep")


async def fill_queue(store):
    agent = scripted(stall := Stall(), store=store)
    runs = [await agent.start(goal, session="queued", key=goal) for goal in ("Go", "Dropped", "Waiting")]
    await runs[1].interrupt()
    await runs[1].result()
    stall.go_on.set()
    await agent.aclose()


async def fill_compactions(store):
    lines = iter([call("plan", steps=[{"step": "Read", "status": "doing"}])])
    pages = (["I read on. " * 30, call("page", number=n)] for n in range(12))

    def line(request):
        return next(lines, None) or next(pages, "Done.") if request.tools else "A summary."

    agent = scripted(then=line, tools=[page, plan], store=store)
    await agent.run("Read", session="compacted", limits=Limits(context=2000))


async def fill_hosted(store):
    search = HostedCall("s1", "web_search", {"query": "oslo"}, "Oslo https://a.example/")
    failed = HostedCall("s2", "web_search", {"query": "bergen"}, "unavailable", is_error=True)
    cited = Citation("https://a.example/", "Oslo", "It is cold.")
    native = Native("scripted", container="container_1")
    reply = Reply("Cold.", usage=Usage(9, 2), native=native, hosted=[search, failed], citations=[cited])
    tools, rules = [WebSearch(max_uses=2), CodeExecution()], Governance(deny=["code_execution"])
    await scripted(reply, tools=tools, governance=rules, store=store).run("Oslo?", session="hosted")


async def fill_after(store):
    tools, rules = [tool(page, needs="net:read"), add], Governance(deny=["add after net:read"])
    script = call("page", number=1), call("add", x=1, y=2), "No."
    await scripted(*script, tools=tools, governance=rules, store=store).run("Go", session="after")


async def fill_handoff(store):
    billing = scripted(call("return_result", result=5), name="billing", instructions="Bill.", output=int)
    handoff = billing.as_handoff(filter=lambda messages: messages[:1])
    triage = scripted(call("transfer_to_billing"), name="triage", handoffs=[handoff], store=store)
    await triage.run("How much?", session="handed")


async def fill_memory(store):
    journal = Journal(store, "host", embedder=bag)
    await journal.add("Black tea\0", tags=["drink"], thread="t", provenance=Provenance("https://example.com"))
    await journal.add("A point", embedding=[3, 4], author="Ann")
    fact = call("return_result", result=[{"text": "Their name is Ann", "quote": "my name is Ann"}])
    agent = scripted("Hello.", fact, name="host", memory=journal, store=store)
    await agent.conversation("ann", "phone", idle_seconds=10**10).complete("My name is Ann.")
    await agent.dream()
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "a.md").write_text("A fox.")
        await KnowledgeFolder(folder, store=store, embedder=bag).update()


async def fill_service(store):
    assert (await Sandbox(name="writer", store=store, capabilities=["database", "a2a"]).run(GUEST)).logs
    for when in ({"cron": "0 9 * * 1-5", "timezone": "Europe/Paris"}, {"at": datetime(2100, 1, 1)}):
        await Schedules(store).add(new_schedule("host", prompt="Report.", **when))
    await Tokens(store).create("user", "acme", "ann", None)
    await Overview(store).unfinished_count()
    await Overview(store).index_logs()
    await store.write_record("note", 0, b"\0\xff")


async def fill_tenant(store):
    agent = scripted("Hello, Acme.", store=store)
    await agent.run("Hello.", session="failed", tenant="acme", sender="ann", metadata={"plan": "pro"})
    acme = ScopedStore(store, "acme", "ann")
    await Schedules(acme).add(new_schedule("host", prompt="Report.", at=datetime(2101, 1, 1)))
    await Balances(store, [Cap(Payer("acme", None), "month", 5, date(2026, 12, 1))]).settle("call", 0.25)


async def transcript(store, session):
    state = await read_state(store, session)
    texts = [[each.role, each.text, *(c.name for c in each.calls)] for each in state.history.messages]
    return [state.usage.total_tokens, state.instructions, state.scratch, texts]


async def contents(store):
    sessions = {}
    for info in await store.sessions():
        name = f"{info.id} of {info.tenant}, with {info.metadata}" if info.tenant else info.id
        said = await transcript(store_for(store, info), info.id)
        sessions[name] = [info.agent, info.status, info.parent, info.sender, *said]
    schedules = to_builtins(await Schedules(store).all())
    for each in schedules:
        assert not each.pop("firings")
        if not each["tenant"]:  # Format 1 did not have these.
            assert (each.pop("tenant"), each.pop("owner")) == (None, None)
    memories = to_builtins(await Journal(store, "host", embedder=bag).entries())
    for each in memories:
        if not each["author"]:  # Nor these.
            assert (each.pop("author"), each.pop("why")) == (None, None)
    found = {"sessions": sessions, "memories": memories, "schedules": schedules}
    return json.loads(json.dumps(to_builtins(found)))


def dump_of_a_copy(path):
    needs_pgvector()
    pg_dump = installation().folder / "pg_dump"
    with Postgres() as server:
        copy_store(path, open_store(url := server.fresh()), (), lambda *_: None)
        dump = subprocess.check_output([pg_dump, "--inserts", "--no-owner", url], text=True)
    return re.sub(r"(?m)^(--.*|\\(un)?restrict .*|)\n", "", dump)


async def write_newest():
    shutil.rmtree(NEWEST, ignore_errors=True)
    async with open_store(NEWEST / "agent.db") as store:
        for fill in (
            fill_runs,
            fill_approvals,
            fill_reconciled,
            fill_detached,
            fill_workflow,
            fill_loop_options,
            fill_changed_tools,
            fill_form,
            fill_client_tools,
            fill_queue,
            fill_compactions,
            fill_hosted,
            fill_after,
            fill_handoff,
            fill_memory,
            fill_service,
            fill_tenant,
        ):
            await fill(store)
        (NEWEST / "contents.json").write_text(json.dumps(await contents(store)) + "\n")
        (NEWEST / "export.jsonl").write_text("".join([x async for x in export_session(store, "delegated")]))
    (NEWEST / "postgresql.sql").write_text(await asyncio.to_thread(dump_of_a_copy, NEWEST / "agent.db"))


if __name__ == "__main__":
    asyncio.run(write_newest())
