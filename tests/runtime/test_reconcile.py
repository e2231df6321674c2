import asyncio
import threading
from functools import partial

import aiohttp
import pytest
from pydantic import BaseModel

from stoic import ToolContext, UsageError, export_session, import_session, open_store, tool
from stoic.governance import Governance
from stoic.runtime.views import audit_of
from stoic.testing import call, replay
from stoic.tools import Tool, ToolError
from tests.support.agents import results, scripted
from tests.support.bank import PAY, Bank

UNKNOWN = "Its outcome is unknown"


async def findings(agent):
    return [(row.verdict, row.by) for row in await audit_of(agent.store, "s") if row.stage == "reconcile"]


class Shouting:
    def after_tool(self, call, result):
        return result.content.upper()


@pytest.mark.parametrize("moment", ["before", "after"])
@pytest.mark.parametrize("fault", ["crash", "timeout", "connection"])
async def test_a_payment_that_is_cut_short_is_made_once(fault, moment):
    bank = Bank((moment, ConnectionResetError("reset") if fault == "connection" else None))
    agent = bank.agent(timeout=0.05 if fault == "timeout" else None, hooks=[Shouting()])
    if fault == "crash":
        await bank.crash(agent.run("Go", session="s"))
    result = await (agent.wake("s") if fault == "crash" else agent.run("Go", session="s"))
    assert (result.status, results(result)) == ("completed", ['{"PAID":5}'])
    assert (len(bank.paid), bank.tries) == (1, bank.paid * (2 if moment == "before" else 1))
    assert await findings(agent) == [("did_not_happen" if moment == "before" else "happened", "reconciler")]

    other = open_store(":memory:")
    await import_session(other, [line async for line in export_session(agent.store, "s")])
    await agent.fork("s", name="fork")
    assert await replay(agent, "s") == 2
    assert bank.asked == 1


def caused_by(error, cause):
    error.__cause__ = cause
    return error


@pytest.mark.parametrize(
    ("error", "is_reconciled"),
    [
        (TimeoutError(), True),
        (BrokenPipeError(), True),
        (aiohttp.ServerDisconnectedError(), True),
        (aiohttp.ClientPayloadError(), True),
        (asyncio.IncompleteReadError(b"", 1), True),
        (caused_by(ToolError("Try later."), ConnectionError()), True),
        (ExceptionGroup("", [ValueError(), ConnectionError()]), True),
        (ValueError("The card was declined."), False),
        (ToolError("The card was declined."), False),
    ],
)
async def test_only_an_error_of_the_connection_is_reconciled(error, is_reconciled):
    bank = Bank(("after", error))
    (text,) = results(await bank.agent().run("Go"))
    assert (bank.asked, len(bank.tries)) == (is_reconciled, 1)
    assert text == '{"paid":5}' if is_reconciled else "declined" in text


async def test_a_call_that_never_gets_through_is_tried_three_times():
    bank = Bank(*[("before", ConnectionRefusedError("refused"))] * 9)
    (text,) = results(await bank.agent().run("Go"))
    assert len(bank.tries) == 3
    assert text == "This call lost its connection: ConnectionRefusedError: refused. It did not take effect."


async def raises():
    raise KeyError("receipts")


async def unreachable():
    raise ConnectionError("down")


async def asks(ctx: ToolContext):
    ctx.ask("Did it?")


async def ignores_its_timeout():
    try:
        await asyncio.Event().wait()
    except asyncio.CancelledError:
        await asyncio.sleep(0.1)


@pytest.mark.parametrize("reconciler", [raises, unreachable, asks, ignores_its_timeout])
async def test_a_reconciler_that_fails_or_hangs_leads_to_no_second_run(reconciler):
    bank = Bank(("before", None))
    agent = bank.agent(reconciler, timeout=0.01)
    (text,) = results(await agent.run("Go", session="s"))
    assert ("Its reconciler" in text, UNKNOWN in text, len(bank.tries)) == (True, True, 1)
    assert await findings(agent) == [("unknown", "reconciler")]


@pytest.mark.parametrize("result", [0, "", False, []])
async def test_only_none_means_that_it_did_not_happen(result):
    bank = Bank(("after", ConnectionError()))
    await bank.agent(lambda: result).run("Go")
    assert len(bank.tries) == 1


@pytest.mark.parametrize("ends", ["in time", "too late"])
@pytest.mark.parametrize("fault", ["timeout", "cancel"])
async def test_a_thread_that_still_runs_is_not_taken_for_a_call_that_did_not_happen(fault, ends):
    started, go_on, tries, paid = threading.Event(), threading.Event(), [], []

    def find():
        answer = "receipt" if paid else None
        if ends == "in time":
            go_on.set()
        return answer

    @tool(reconcile=find, timeout=0.05 if fault == "timeout" else 2)
    def pay(cents: int):
        tries.append(cents)
        started.set()
        go_on.wait(30)
        paid.append(cents)

    agent = scripted(PAY, "Done.", tools=[pay])
    run = asyncio.ensure_future(agent.run("Go", session="s"))
    if fault == "cancel":
        await asyncio.to_thread(started.wait)
        run.cancel()
        await asyncio.wait([run])
        run = agent.wake("s")
    (text,) = results(await run)
    go_on.set()
    assert tries == [5]
    assert text == "receipt" if ends == "in time" else UNKNOWN in text


@pytest.mark.parametrize("moment", ["before", "after"])
@pytest.mark.parametrize("stop", ["interrupt", "crash, interrupt", "crash, new goal"])
async def test_a_stopped_run_learns_what_became_of_the_call_and_does_not_repeat_it(stop, moment):
    bank = Bank((moment, None))
    agent = bank.agent()
    run = asyncio.ensure_future(agent.run("Go", session="s"))
    await (bank.hangs.wait() if stop == "interrupt" else bank.crash(run))
    if stop.endswith("interrupt"):
        await agent.interrupt("s")
        result = await (run if stop == "interrupt" else agent.wake("s"))
        assert result.status == "user_abort"
    else:
        result = await agent.run("Something else.", session="s")
    (text,) = results(result)
    assert text.endswith("It did not take effect." if moment == "before" else '{"paid":5}')
    assert len(bank.tries) == 1


async def test_a_second_try_takes_no_second_approval_and_no_second_place_in_a_rate_limit():
    bank, offers = Bank(("before", ConnectionError()), ("before", None)), []
    rules = Governance(ask=["pay"], rate_limits={"pay": (1, 3600)})
    agent = bank.agent(governance=rules, on_suspend=lambda pending: offers.append(pending) or {"cents": 7})
    await bank.crash(agent.run("Go", session="s"))
    (text,) = results(await agent.wake("s"))
    assert (text.splitlines()[0], len(offers), len(bank.tries), len(bank.paid)) == ('{"paid":7}', 1, 3, 1)


@pytest.mark.parametrize("moment", ["before", "after"])
async def test_a_rule_that_came_since_stops_a_second_try_but_hides_no_result(moment):
    bank = Bank((moment, None))
    first = bank.agent()
    await bank.crash(first.run("Go", session="s"))
    tools, rules = [tool(bank.pay, reconcile=bank.find)], Governance(deny=["pay"])
    (text,) = results(await scripted("Done.", tools=tools, store=first.store, governance=rules).wake("s"))
    assert text.startswith("This call was denied" if moment == "before" else '{"paid":5}')
    assert len(bank.tries) == 1


@pytest.mark.parametrize("change", ["gained a reconciler", "lost its reconciler", "gone", "other arguments"])
async def test_a_tool_that_has_changed_since_the_crash_leaves_the_outcome_unknown(change):
    bank = Bank(("before", None))
    plain, reconciling = tool(bank.pay), tool(bank.pay, reconcile=bank.find)
    old, new = {
        "gained a reconciler": (plain, [reconciling]),
        "lost its reconciler": (reconciling, [plain]),
        "gone": (reconciling, []),
        "other arguments": (reconciling, [tool(lambda usd: 1, name="pay", reconcile=lambda: None)]),
    }[change]
    first = scripted(PAY, tools=[old])
    await bank.crash(first.run("Go", session="s"))
    (text,) = results(await scripted("Done.", tools=new, store=first.store).wake("s"))
    assert (UNKNOWN in text, len(bank.tries)) == (True, 1)


@pytest.mark.parametrize("reconcile", [None, "ask"])
async def test_a_sub_agents_call_is_reconciled(reconcile):
    bank, store = Bank(("before", None)), open_store(":memory:")
    child = bank.agent(reconcile, name="clerk", store=store)
    parent = scripted(call("clerk", goal="Pay."), "Done.", tools=[child.as_tool()], store=store)
    await bank.crash(parent.run("Go", session="s"))
    if reconcile:
        (pending,) = (await parent.wake("s")).pending
        await parent.approve("s", pending.id, by="Ann")
    assert (await parent.wake("s")).status == "completed"
    assert (len(bank.tries), len(bank.paid)) == (2, 1)
    assert await findings(parent) == [("did_not_happen", "Ann" if reconcile else "reconciler")]


@pytest.mark.parametrize("is_asked", [False, True])
async def test_an_approved_call_keeps_its_defaults_through_a_crash_and_a_deploy(is_asked):
    bank, store, seen = Bank(("before", None)), open_store(":memory:"), []

    def deployed(default):
        async def pay(ctx: ToolContext, cents: int, currency: str = default):
            seen.append(currency)
            return await bank.pay(ctx, cents)

        def decide(pending):
            seen.append(pending.arguments["currency"])
            return {"happened": False} if pending.kind == "outcome" else True

        paying = tool(pay, reconcile="ask" if is_asked else lambda currency: seen.append(currency))
        script = [PAY] * (default == "EUR")
        options = {"governance": Governance(ask=["pay"]), "on_suspend": decide, "store": store}
        return scripted(*script, then="Done.", tools=[paying], **options)

    await bank.crash(deployed("EUR").run("Go", session="s"))
    await deployed("USD").wake("s")
    assert seen == ["EUR"] * 4


async def test_an_approved_call_whose_tool_is_away_after_a_crash_is_not_repeated():
    bank = Bank(("after", None))
    agent = bank.agent(governance=Governance(ask=["pay"]), on_suspend=lambda pending: True)
    await bank.crash(agent.run("Go", session="s"))
    await scripted("Done.", store=agent.store).wake("s")
    assert ((await agent.wake("s")).status, len(bank.tries)) == ("completed", 1)


async def test_a_call_that_a_person_said_to_run_again_runs_before_a_new_goal():
    bank, agent, pending = await in_doubt()
    await agent.approve("s", pending.id)
    assert (results(await agent.run("Something else.", session="s")), len(bank.paid)) == (['{"paid":5}'], 1)


async def in_doubt(**options):
    bank = Bank(("before", None))
    agent = bank.agent("ask", **options)
    await bank.crash(agent.run("Go", session="s"))
    (pending,) = (await agent.wake("s")).pending
    assert (pending.kind, pending.arguments, await agent.pending("s")) == ("outcome", {"cents": 5}, [pending])
    return bank, agent, pending


@pytest.mark.parametrize(
    ("choice", "value", "text", "tries", "outcome"),
    [
        ("answer", ["receipt 7"], "RECEIPT 7", 1, "happened"),
        ("approve", [], '{"PAID":5}', 2, "did_not_happen"),
        ("deny", ["No access."], "(NO ACCESS.). ITS OUTCOME IS UNKNOWN", 1, "unknown"),
    ],
)
async def test_a_person_says_what_became_of_the_call(choice, value, text, tries, outcome):
    bank, agent, pending = await in_doubt(hooks=[Shouting()])
    assert (await agent.wake("s")).pending == [pending]
    await getattr(agent, choice)("s", pending.id, *value, by="Ann")
    assert text in results(await agent.wake("s"))[0]
    assert (bank.tries, await findings(agent)) == ([pending.id] * tries, [(outcome, "Ann")])


@pytest.mark.parametrize("has_stopped", [False, True])
async def test_a_no_from_a_person_who_looked_while_the_thread_ran_does_not_repeat_it(has_stopped):
    go_on, threads = threading.Event(), []

    @tool(reconcile="ask", timeout=0.2)
    def pay(cents: int):
        threads.append(threading.current_thread())
        go_on.wait(30)

    agent = scripted(PAY, "Done.", tools=[pay])
    (pending,) = (await agent.run("Go", session="s")).pending
    assert "It is still running." in pending.reason
    await agent.approve("s", pending.id)
    if has_stopped:
        go_on.set()
        threads[0].join()
    result = await agent.wake("s")
    go_on.set()
    assert "look again" in result.pending[0].reason if has_stopped else UNKNOWN in results(result)[0]
    assert len(threads) == 1


async def test_a_decision_that_could_be_misread_is_refused():
    _, agent, pending = await in_doubt()
    for value in (None, False, " "):
        with pytest.raises(UsageError, match="If it did not, approve it"):
            await agent.answer("s", pending.id, value)
    with pytest.raises(UsageError, match="only as it was"):
        await agent.approve("s", pending.id, arguments={"cents": 6})
    assert await agent.pending("s") == [pending]


@pytest.mark.parametrize("is_answered", [False, True])
async def test_a_new_goal_keeps_what_a_person_said_and_otherwise_the_doubt(is_answered):
    bank, agent, pending = await in_doubt()
    if is_answered:
        await agent.answer("s", pending.id, "receipt 7")
    (text,) = results(await agent.run("Something else.", session="s"))
    assert ("receipt 7" if is_answered else UNKNOWN) in text
    assert (len(bank.tries), await agent.pending("s")) == (1, [])


@pytest.mark.parametrize(
    ("reply", "text", "tries"),
    [
        ({"happened": True, "result": "receipt 7"}, "receipt 7", 1),
        ({"happened": False}, '{"paid":5}', 2),
        (False, UNKNOWN, 1),
        (True, None, 1),
        ("No.", None, 1),
    ],
)
async def test_on_suspend_must_say_which_it_was(reply, text, tries):
    bank = Bank(("before", ConnectionError()))
    result = await bank.agent("ask", on_suspend=lambda pending: reply).run("Go")
    assert text in results(result)[0] if text else result.status == "suspended"
    assert len(bank.tries) == tries


class Order(BaseModel):
    id: int


async def test_a_reconciler_gets_by_name_what_the_tool_got():
    seen = []

    def pay(account, order: Order, /, currency: str = "EUR", *, bank: str):
        raise ConnectionError

    def by_hint(currency, c: ToolContext, /, order, extra=1):
        return seen.append((order, currency, extra, c.session)) or "found"

    for reconciler in (by_hint, lambda ctx, **rest: seen.append((ctx.session, rest)) or "found"):
        paying = tool(partial(pay, bank="B"), reconcile=reconciler)
        agent = scripted(call("pay", account="A", order={"id": "7"}), "Done.", tools=[paying])
        assert results(await agent.run("Go", session="s")) == ["found"]
    everything = {"account": "A", "order": Order(id=7), "currency": "EUR", "bank": "B"}
    assert seen == [(Order(id=7), "EUR", 1, "s"), ("s", everything)]


async def test_methods_and_schema_tools_reconcile():
    class Shop:
        name = "shop"

        def find(self, cents: int):
            return f"{self.name} {cents}"

        @tool(reconcile=find)
        def pay(self, cents: int):
            raise ConnectionError

    def handler(ctx, arguments):
        arguments.clear()
        raise ConnectionError

    schema = Tool("pay", "", {"type": "object"}, handler, reconcile=lambda ctx, arguments: arguments)
    for paying, text in ((Shop().pay, "shop 5"), (schema, '{"cents":5}')):
        assert results(await scripted(PAY, "Done.", tools=[paying]).run("Go")) == [text]


def says_yes_or_no(cents: int) -> bool:
    return False


@pytest.mark.parametrize(
    ("reconcile", "message"),
    [
        (lambda amount: None, r"takes 'amount'. It may take a ToolContext, and .* \(ctx, cents\)"),
        (says_yes_or_no, "returns a bool"),
        (lambda: (yield), "yields"),
        ("aks", 'takes a function or "ask"'),
        (True, 'takes a function or "ask"'),
    ],
)
def test_a_reconciler_that_does_not_fit_is_refused_at_definition(reconcile, message):
    with pytest.raises(UsageError, match=message):
        tool(Bank().pay, reconcile=reconcile)


def test_a_schema_tools_reconciler_takes_what_its_handler_does():
    with pytest.raises(UsageError, match=r"must take \(ctx, arguments\)"):
        Tool("pay", "", {"type": "object"}, print, reconcile=lambda cents: None)
