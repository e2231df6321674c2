"""Budgets and rates of tenants and senders, their places in the queue, and the metrics."""

import asyncio
import json
import time
from contextlib import asynccontextmanager
from datetime import date

import httpx
import pytest

from stoic import Flow, Usage, UsageError, open_store, workflow
from stoic.config.schema import load_config
from stoic.governance import Governance
from stoic.kernel import events as ev
from stoic.kernel.exchange import Reply
from stoic.memory import Journal
from stoic.server import Principal, create_app
from stoic.storage import balances
from stoic.storage.balances import Balances, Cap, Payer
from stoic.testing import call
from tests.support.agents import Stall, add, scripted
from tests.support.command_line import stoic
from tests.support.serving import TOKEN, eventually, serving

DOLLAR_A_DAY = {"sender": {"usd_per_day": 1}}


def costing(usd, *calls):
    return Reply("" if calls else "Done.", calls, usage=Usage(10, 2, usd=usd))


async def by_header(request):
    tenant, sender, role = [*request.headers["authorization"].split()[1].split("/"), "user"][:3]
    return Principal(sender=sender, tenant=tenant, role=role)


@asynccontextmanager
async def site(*agents, **options):
    app = create_app(agents, token=TOKEN, authenticate=by_header, **options)
    transport = httpx.ASGITransport(app)
    async with app.router.lifespan_context(app), httpx.AsyncClient(transport=transport) as http:

        async def ask(who, route="POST /agents/agent/runs", body=None, headers=(), **more):
            method, path = route.split()
            body = {"goal": "Go", "wait": True, **more} if path.endswith("/runs") and body is None else body
            headers = {"authorization": f"Bearer {who}", **dict(headers)}
            return await http.request(method, f"http://stoic/v1{path}", json=body, headers=headers)

        yield ask


async def ended(ask, who, session):
    async def check():
        found = (await ask(who, f"GET /sessions/{session}")).json()
        return found["status"] not in ("unfinished", "running", "suspended") and found

    return await eventually(check)


async def test_a_spent_budget_refuses_until_its_end_whatever_is_deleted(monkeypatch):
    agent = scripted(then=costing(1))
    async with site(agent, quotas=DOLLAR_A_DAY) as ask:
        assert (await ask("acme/ann", session="s")).json()["status"] == "completed"
        await eventually(lambda: agent.store.sessions(status="completed"))
        assert (await ask("acme/ann", "DELETE /agents/agent/senders/ann")).is_success
        refused = await ask("acme/ann")
        assert (refused.status_code, refused.json()["error"]["type"]) == (429, "budget_spent")
        assert "$1 a day, is used up until" in refused.text
        assert int(refused.headers["retry-after"]) == pytest.approx(86400 - time.time() % 86400, abs=30)
        assert [(await ask(who)).status_code for who in ("acme/bob", "other/ann")] == [200, 200]
        now = time.time
        monkeypatch.setattr(time, "time", lambda: now() + 86400)
        assert (await ask("acme/ann")).json()["status"] == "completed"


@pytest.mark.parametrize(("today", "end"), [(date(2027, 1, 31), "02-01"), (date(2026, 12, 1), "01-01")])
def test_a_month_ends_with_the_calendars(today, end):
    assert time.strftime("%m-%d", time.gmtime(Cap(Payer("a", None), "month", 1, today).ends_at)) == end


async def test_exceptions_by_name_override_the_defaults():
    quotas = {
        "tenant": {"usd_per_month": 2},
        "sender": {"usd_per_day": 1},
        "tenants": {"big": {"usd_per_month": float("inf"), "senders": {"boss": {"usd_per_day": 3}}}},
    }
    async with site(scripted(then=costing(1)), quotas=quotas) as ask:
        asked = ["big/boss"] * 4 + ["big/ann"] * 2 + ["small/boss", "small/boss", "small/b", "small/c"]
        assert [(await ask(who)).is_success for who in asked] == [1, 1, 1, 0, 1, 0, 1, 0, 1, 0]


async def test_many_runs_on_two_servers_stay_within_one_budget(tmp_path):
    async def slowly(request):
        await asyncio.sleep(0.05)
        return costing(0.25)

    one, two = (scripted(then=slowly, store=tmp_path / "s.db") for _ in range(2))
    quotas = {"tenant": {"usd_per_day": 1}}
    async with site(one, quotas=quotas) as first, site(two, quotas=quotas) as second:
        await asyncio.gather(*((first, second)[n % 2](f"acme/u{n}") for n in range(20)))
    assert len(one.model.requests) + len(two.model.requests) == 4


async def test_one_long_run_stops_at_the_budget():
    agent = scripted(
        then=lambda request: costing(0.3, call("add", x=len(request.messages), y=1)), tools=[add]
    )
    async with site(agent, quotas=DOLLAR_A_DAY) as ask:
        result = (await ask("acme/ann")).json()
    assert (result["status"], len(agent.model.requests)) == ("cost_budget", 4)
    assert "used up until" in result["error"]


@pytest.mark.parametrize("way", ["sub-agent", "think", "run", "another store", "guardrail"])
async def test_what_a_run_causes_is_its_senders(way, tmp_path):
    store = tmp_path / "s.db"
    line = costing(1, call(ev.ANSWER, result=1)) if way == "think" else costing(1)
    inner = scripted(line, name="inner", store=":memory:" if way == "another store" else store)

    async def work(goal: str) -> str:
        return str(await (inner.think(int).text(goal) if way == "think" else inner.run(goal)))

    class Screen:
        async def check_input(self, text):
            await inner.run(text)
            return text

    tools = [inner.as_tool(name="work") if way == "sub-agent" else work]
    guardrails = [Screen()] if way == "guardrail" else []
    agent = scripted(costing(0, call("work", goal="Go")), tools=tools, guardrails=guardrails, store=store)
    async with site(agent, quotas=DOLLAR_A_DAY) as ask:
        assert (await ask("acme/ann")).json()["status"] == "cost_budget"
        assert (await ask("acme/ann")).status_code == 429


async def test_what_was_spent_outside_the_server_counts(tmp_path):
    async with scripted(costing(1), store=tmp_path / "s.db") as outside:
        await outside.run("Go", tenant="acme", sender="ann")
    async with site(scripted(store=tmp_path / "s.db"), quotas=DOLLAR_A_DAY) as ask:
        assert (await ask("acme/ann")).status_code == 429


async def test_your_own_runs_on_a_served_agent_are_held_to_its_budgets():
    agent = scripted(then=costing(1))
    async with site(agent, quotas=DOLLAR_A_DAY):
        results = [await agent.run("Go", tenant="acme", sender="ann") for _ in range(2)]
    assert [each.status for each in results] == ["completed", "cost_budget"]


def test_the_command_line_is_held_to_the_files_budgets(tmp_path):
    (tmp_path / "mine.py").write_text(
        "import stoic, stoic.testing as t\nfrom stoic.kernel.exchange import Reply\n"
        "asks = Reply('', (t.call('ask_user', question='Who?'),), usage=stoic.Usage(1, 1, usd=1))\n"
        "model = t.ScriptedModel(asks)"
    )
    (tmp_path / "stoic.toml").write_text(
        'store = "s.db"\nserver.quotas.sender.usd_per_day = 1\n'
        '[[agents]]\nmodel = "mine:model"\ntools = ["ask_user"]'
    )
    (tmp_path / "elsewhere").mkdir()
    as_ann, of_s = ("--tenant", "acme", "--sender", "ann"), ("--tenant", "acme", "--store", tmp_path / "s.db")
    first = json.loads(stoic("run", "Go", "--session", "s", "--json", *as_ann, cwd=tmp_path).stdout)
    stoic("answer", "s", first["pending"][0]["id"], "Me.", *of_s, cwd=tmp_path)
    for refused in (
        stoic("run", "Go", *as_ann, cwd=tmp_path),
        stoic("wake", "s", *of_s, cwd=tmp_path / "elsewhere"),
    ):
        assert "The budget of the sender 'ann', $1 a day, is used up" in refused.stderr


async def test_a_fork_and_a_memory_count_against_the_rate():
    store = open_store(":memory:")
    agent = scripted(then="Hi.", store=store, memory=Journal(store, "agent", embedder=None))
    requests = [("POST /sessions/s/fork", {"turn": 0}), ("POST /agents/agent/memory", {"text": "Tea."})]
    async with site(agent, quotas={"sender": {"requests_per_minute": 3}}) as ask:
        await ask("acme/ann", session="s")
        assert [(await ask("acme/ann", *each)).status_code for each in requests * 2] == [201, 201, 429, 429]
        assert len((await ask("acme/ann", "GET /sessions")).json()["sessions"]) == 2


async def test_a_model_with_no_price_fails_and_is_not_asked_again():
    agent = scripted(then="Free?")
    async with site(agent, quotas=DOLLAR_A_DAY) as ask:
        for _ in range(2):
            assert "scripted reported no cost" in (await ask("acme/boss/admin")).json()["error"]
        assert len(agent.model.requests) == 1
        assert (await ask(TOKEN)).json()["status"] == "completed"


@pytest.mark.parametrize("where", ["turn", "kept", "sub-agent"])
async def test_an_approved_call_runs_on_a_spent_budget(where):
    helper, done = scripted(costing(0.1), name="helper"), []

    async def refund() -> str:
        done.append((await helper.run("Word it.")).status)
        return "Refunded."

    rules, asking = {"governance": Governance(ask=["refund"])}, costing(0.5, call("refund"))
    if where == "sub-agent":
        bank = scripted(asking, name="bank", tools=[refund], **rules)
        agent = scripted(costing(0, call("bank", goal="Go")), costing(0.5), tools=[bank.as_tool()])
    else:
        agent = scripted(
            asking, costing(0.5, *[call("add", x=1, y=1)][: where == "kept"]), tools=[refund, add], **rules
        )
    async with site(agent, quotas=DOLLAR_A_DAY) as ask:
        (pending,) = (await ask("acme/ann", session="s")).json()["pending"]
        await ask("acme/ann", session="s" if where == "kept" else "t", pending="keep")
        assert (await ask("acme/ann")).status_code == 429
        assert (
            await ask("acme/boss/admin", f"POST /sessions/s/calls/{pending['id']}/approve", {})
        ).is_success
        assert (await ended(ask, "acme/ann", "s"))["status"] == "cost_budget"
    assert done == ["completed"]


async def test_a_workflow_stops_at_the_budget():
    agent = scripted(then=costing(1), name="helper")

    @workflow(name="agent", store=agent.store)
    async def twice(flow: Flow) -> list[str]:
        return [(await agent.run(goal)).status for goal in ("One", "Two")]

    async with site(twice, agent, quotas=DOLLAR_A_DAY) as ask:
        failed = (await ask("acme/ann", body={"session": "s", "wait": True})).json()
    assert failed["status"] == "cost_budget"
    assert len(agent.model.requests) == 1


async def test_what_a_dead_process_set_aside_comes_free(monkeypatch):
    async with scripted() as agent:
        shared = Balances(agent.store, [Cap(Payer("a", None), "day", 1, date.today())])
        assert [await shared.hold(id, 1, is_approved=False) for id in "ab"] == [True, False]
        now = time.time
        monkeypatch.setattr(time, "time", lambda: now() + balances.HOLD_SECONDS + 1)
        assert await shared.hold("b", 1, is_approved=False) is True


async def test_an_interrupted_call_gives_its_part_back():
    agent = scripted(stall := Stall(), costing(0.1))
    async with site(agent, quotas=DOLLAR_A_DAY) as ask, asyncio.timeout(balances.HOLD_SECONDS - 5):
        await ask("acme/ann", session="s", wait=False)
        await stall.started.wait()
        await ask("acme/ann", "POST /sessions/s/interrupt")
        assert (await ask("acme/ann")).json()["status"] == "completed"


async def test_a_rate_holds_across_servers_and_spares_repeats_and_reads(tmp_path):
    quotas = {"sender": {"requests_per_minute": 2}, "tenant": {"requests_per_minute": 3}}
    one, two = (scripted(then="Hi.", store=tmp_path / "s.db") for _ in range(2))
    async with site(one, quotas=quotas) as first, site(two, quotas=quotas) as second:
        for _ in range(3):
            assert (await first("acme/ann", session="s", headers={"idempotency-key": "k"})).is_success
        assert (await second("acme/ann")).is_success
        refused = await first("acme/ann")
        assert (refused.status_code, refused.json()["error"]["type"]) == (429, "rate_limited")
        assert 1 < int(refused.headers["retry-after"]) <= 60
        assert (await first("acme/ann", "POST /sessions/s/signal", {"kind": "news"})).status_code == 429
        assert (await first("acme/ann", "GET /sessions/s")).is_success
        assert [(await first(who)).status_code for who in ("acme/bob", "acme/cy", "b/ann")] == [200, 429, 200]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("sender = { usd_per_week = 1 }", "usd_per_week"),
        ("tenant = { usd_per_day = -1 }", "quotas: tenant: 'usd_per_day'"),
        ("tenant = { usd_per_day = nan }", "'usd_per_day'"),
        ('tenants.acme.senders.ann = { usd_per_day = "$2" }', "tenant 'acme': sender 'ann'"),
        ("usd_per_day = 1", "usd_per_day"),
    ],
)
def test_a_mistaken_quota_is_refused(table, message, tmp_path):
    (tmp_path / "stoic.toml").write_text(f"[server.quotas]\n{table}")
    with pytest.raises(UsageError, match=message):
        load_config(tmp_path / "stoic.toml")


async def test_a_tenant_who_fills_the_queue_neither_shuts_out_nor_delays_another():
    stall = Stall()
    agent = scripted(stall, then="Hi.")
    async with serving(agent, concurrency=1, queue=20) as api:
        big, small = map(api.app.state.supervisor.scoped, ("big", "small"))
        for number in range(21):
            await big.start_run("agent", "big", {"session": str(number)})
        with pytest.raises(Exception, match="20 wait"):
            await big.start_run("agent", "big", {})
        await small.start_run("agent", "small", {"session": "s"})
        stall.go_on.set()
        await eventually(lambda: small.store.sessions(status="completed"))
    assert [each.messages[0].text for each in agent.model.requests].index("small") <= 2


async def test_an_admin_with_no_tenant_scrapes_metrics_that_name_nobody():
    lines = costing(0.25, call("add", x="one")), costing(0.5), RuntimeError("Down.")
    async with site(
        scripted(*lines, tools=[add]), metrics=True, quotas={"sender": {"usd_per_day": 0.7}}
    ) as ask:
        for who in ("acme/ann", "acme/ann", "acme/bob"):
            await ask(who)
        for who in ("acme/ann", "acme/boss/admin"):
            assert (await ask(who, "GET /metrics")).status_code == 403

        async def scraped():
            return 'status="error"' in (text := (await ask(TOKEN, "GET /metrics")).text) and text

        text = await eventually(scraped)
    assert {
        'stoic_runs_total{agent="agent",status="completed"} 1.0',
        'stoic_tokens_total{agent="agent",model="scripted",type="input"} 20.0',
        'stoic_cost_usd_total{agent="agent",model="scripted"} 0.75',
        'stoic_errors_total{agent="agent",source="model",type="RuntimeError"} 1.0',
        'stoic_errors_total{agent="agent",source="tool",type="tool_error"} 1.0',
        'stoic_refusals_total{reason="budget"} 1.0',
        "stoic_queue_waiting 0.0",
    } <= set(text.splitlines())
    assert "acme" not in text


async def test_labels_are_bounded_and_metrics_are_off_unless_asked_for():
    async with site(agent := scripted(), metrics=True) as ask:
        for number in range(110):
            await scripted("Hi.", name=f"a{number}", store=agent.store).run("Go")
        text = (await ask(TOKEN, "GET /metrics")).text
    assert 'stoic_runs_total{agent="other",status="completed"} 10.0' in text
    async with site(scripted()) as ask:
        assert (await ask(TOKEN, "GET /metrics")).status_code == 404


async def test_a_dream_counts_for_its_tenant_and_stops_at_its_budget():
    agent = scripted(*[costing(0)] * 3, then=costing(1, call(ev.ANSWER, result=[])))
    async with site(agent, quotas={"tenant": {"usd_per_day": 1}}) as ask:
        for sender in ("ann", "bob", "cy"):
            await agent.run("I like tea.", tenant="acme", sender=sender)
        dreamt = await agent.dream()
        assert (len(dreamt.sessions), len(agent.model.requests)) == (1, 4)
        assert "used up until" in dreamt.error
        assert (await ask("acme/ann")).status_code == 429


@pytest.mark.parametrize("path", ["/agents/agent/chat", "/agents/agent/ag-ui", "/chat/completions"])
async def test_each_chat_protocol_is_refused_before_its_stream(path):
    message = {"id": "m", "role": "user"}
    body = {
        "chat": {"id": "t", "messages": [message | {"parts": [{"type": "text", "text": "Hi"}]}]},
        "ag-ui": {"threadId": "t", "runId": "r", "messages": [message | {"content": "Hi"}]},
        "completions": {"model": "agent", "stream": True, "messages": [{"role": "user", "content": "Hi"}]},
    }[path.rpartition("/")[2]]
    async with site(scripted(), quotas={"sender": {"usd_per_day": 0}}) as ask:
        refused = await ask("acme/ann", f"POST {path}", body)
    assert (refused.status_code, "retry-after" in refused.headers) == (429, True)
    assert "used up until" in refused.text


def test_the_command_line_exports_metrics_when_the_variable_asks(tmp_path, monkeypatch):
    (tmp_path / "mine.py").write_text(
        "import stoic, stoic.testing as t\na = stoic.Agent(t.ScriptedModel('Hi.'))"
    )
    monkeypatch.setenv("OTEL_METRICS_EXPORTER", "console")
    done = stoic("run", "Go", "--agent", "mine:a", cwd=tmp_path)
    assert done.stdout.strip() == "Hi."
    assert '"name": "stoic.runs"' in done.stderr
