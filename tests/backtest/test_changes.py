import random
import time
from collections import Counter

import pytest

from stoic import Agent, Blocked, Flow, UsageError, open_store, tool, workflow
from stoic._util.secrets import protect
from stoic.backtest.cases import Scope
from stoic.governance import Constraint, Governance, Permissions
from stoic.kernel.exchange import Reply
from stoic.kernel.hosted import HostedCall
from stoic.runtime.views import audit_of
from stoic.testing import ScriptedModel, call
from stoic.tools import WebSearch, Workspace
from tests.backtest.shop import TOOLS, changes, counts, decided, refund, send_email, shop, tried

READ, MAIL = call("browse", url="https://example.com/a"), call("send_email", to="ann@example.com")


@pytest.fixture
async def store(tmp_path):
    async with open_store(tmp_path / "log.db") as store:
        yield store


def refunds(*amounts):
    return [call("refund", order="A1", usd=usd) for usd in amounts]


async def test_it_counts_what_ran_and_the_approvals_that_are_spared(store):
    await shop(store, refunds(5, 500, 700)).run("Go.", session="s1")
    await decided(store, "refund", approved=[{"order": "B", "usd": 20}] * 2)
    today = shop(store, deny=["refund(usd>100)"], allow=["refund"])
    report = await tried(today)
    assert report.summary == "denies 2 that ran, spares 2 approvals"
    assert changes(report) == {"denies_ran": {"rule refund(usd>100)": 2}, "spares": {"rule refund": 2}}
    assert (report.calls, report.unchanged, today.model.requests) == (5, 1, [])
    shown = report.changes[0].groups[0].examples
    assert sorted((each.session, each.arguments["usd"]) for each in shown) == [("s1", 500), ("s1", 700)]


async def test_what_was_stopped_and_would_now_pass_is_no_spared_approval(store):
    await decided(store, "refund", denied=[{"order": "A"}])
    await shop(store, refunds(1), deny=["refund"]).run("Go.")
    await shop(store, refunds(900), ask=["refund"], on_suspend=lambda p: p.arguments | {"usd": 9}).run("Go.")
    summary = "allows 2 that a person denied or edited, allows 1 that was denied"
    assert (await tried(shop(store))).summary == summary
    assert (await tried(shop(store, ask=["refund"]))).summary == "asks about 1 that was denied"
    report = await tried(shop(store, confirm=["refund(usd>10)"], deny=["refund(usd=9)"]))
    assert report.count("denies_ran") == report.count("needs_only_sender") == 1


async def test_a_decision_that_no_wake_has_taken_counts(store):
    child = shop(store, refunds(1), name="clerk", ask=["refund"])
    agent = shop(store, [call("clerk", goal="Go."), *refunds(2)], tools=[refund, child], ask=["refund"])
    result = await agent.run("Go.")
    assert len(result.pending) == 2
    for each in result.pending:
        await agent.deny(result.session, each.id)
    assert (await tried(agent, without=["refund"])).summary == "allows 2 that a person denied or edited"


async def test_arguments_are_judged_as_the_tool_would_get_them(store, tmp_path):
    write_file = Workspace(tmp_path).write_file
    calls = [call("refund", order="A"), call("refund", order="A", usd="70"), call("refund", usd="much")]
    calls += [call("write_file", path="docs/../secret/a", content=""), call("nothing")]
    agent = shop(store, calls, tools=[refund, write_file])
    await agent.run("Go.")
    report = await tried(agent, deny=["refund(usd>=50)", f"write_file({tmp_path}/secret/*)"])
    assert (report.summary, report.unreached) == ("denies 3 that ran", 2)


async def test_permissions_vetoes_constraints_and_functions_count(store):
    def is_a_label(call):
        return call.name == "label"

    await shop(store, [READ, MAIL, *refunds(500), call("label", name="a"), call("shell", command="ls")]).run(
        "Go."
    )
    today = shop(
        store,
        permissions=Permissions("auto").revoke("mail", "send").grant_with_approval("net", "read"),
        constraints={"refund": {"usd": Constraint(max=100)}},
        veto=["shell"],
        deny=[is_a_label],
    )
    assert changes(await tried(today)) == {
        "asks_ran": {"net:read needs approval": 1},
        "denies_ran": {
            "mail:send is revoked": 1,
            "constraint: the argument 'usd' must be a number of at most 100": 1,
            "veto: shell is vetoed": 1,
            "rule is_a_label": 1,
        },
    }


async def test_a_sub_agent_is_under_its_parents_rules_and_a_receiver_is_not(store):
    clerk, billing = shop(store, refunds(1), name="clerk"), shop(store, refunds(2, 3), name="billing")
    script = [call("clerk", goal="Go."), call("transfer_to_billing")]
    lead = shop(store, *script, name="lead", tools=[clerk], handoffs=[billing])
    await lead.run("Go.")
    for name, denied in {"lead": ["clerk"], "clerk": ["clerk"], "billing": ["billing", "billing"]}.items():
        (change,) = (await tried(lead, Scope(agent=name), deny=["refund"])).changes
        assert [each.agent for each in change.groups[0].examples] == denied
    report = await tried(shop(store, name="lead", tools=[]))
    assert counts(report.unjudged) == {
        "today's code has no agent 'clerk', so its rules are unknown": 1,
        "today's code has no agent 'billing', so its rules are unknown": 2,
    }
    assert (await tried(shop(store, name="lead", tools=[]), deny=["refund"])).count("denies_ran") == 1


async def test_a_rule_with_after_goes_with_a_handoff(store):
    clerk = shop(store, MAIL, name="clerk")
    billing = shop(store, MAIL, call("clerk", goal="Go."), name="billing", tools=[send_email, clerk])
    lead = shop(store, READ, call("transfer_to_billing"), name="lead", handoffs=[billing])
    await lead.run("Go.")
    (change,) = (await tried(lead, Scope(agent="lead"), deny=["send_email after browse"])).changes
    assert [each.agent for each in change.groups[0].examples] == ["billing", "clerk"]


async def test_a_workflows_steps_and_children_are_judged(store):
    clerk = shop(store, refunds(1), "Done.", refunds(2), name="clerk")

    @workflow(store=store)
    async def nightly(flow: Flow) -> None:
        await flow.step(refund, "A")
        await flow.step(send_email, "ann@example.com")
        await flow.step(lambda amount: amount, 7)
        await clerk.run("Go.")
        await clerk.run("Again.", session="chosen")

    await nightly.run()
    report = await tried(nightly, Scope(agent="nightly"), deny=["refund(usd>0)", "mail:send after refund"])
    assert changes(report) == {"denies_ran": {"rule refund(usd>0)": 3, "rule mail:send after refund": 1}}
    assert counts(report.caveats) == {
        "lambda is known only from the log, as it is not among today's tools": 1
    }
    assert (await tried(nightly, Scope(agent="nightly"), default="deny")).unchanged == 2  # The children.
    report = await tried(nightly, deny=["lambda(other>1)"])
    assert counts(report.unjudged) == {"a rule needs a parameter of lambda that the log does not have": 1}

    lead = shop(store, call("nightly"), name="lead", tools=[nightly])
    await lead.run("Go.")
    assert (await tried(lead, Scope(agent="lead"), deny=["send_email"])).summary == "denies 1 that ran"


@pytest.mark.filterwarnings("ignore:None of this agent")
async def test_a_tool_that_has_gone_is_judged_by_its_logged_schema(store):
    await shop(store, [call("refund", order="A"), MAIL]).run("Go.")
    await shop(store, MAIL, deny=["send_email"]).run("Go.")
    today = shop(store, tools=[], permissions=Permissions("auto").revoke("mail", "send"))
    report = await tried(today, deny=["refund(usd>10)"])
    assert changes(report) == {"denies_ran": {"rule refund(usd>10)": 1, "mail:send is revoked": 1}}
    assert sum(counts(report.caveats).values()) == 2
    assert ["which permissions send_email needs" in each.by for each in report.unjudged] == [True]

    def renamed(invoice: str) -> None: ...

    report = await tried(shop(store, tools=[tool(renamed, name="refund"), send_email]))
    assert counts(report.unjudged) == {"today's refund does not take the logged arguments": 1}


async def test_hooks_and_rate_limits_are_never_passed_over_in_silence(store):
    class Cap:
        calls = 0

        def before_tool(self, call):
            self.calls += 1
            if call.name == "browse":
                raise Blocked("No.")
            return call.arguments | {"usd": 10}

    limited = {"hooks": [cap := Cap()], "rate_limits": {"refund": (1, 60)}}
    await shop(store, READ, refunds(500), refunds(500), **limited).run("Go.")
    report = await tried(shop(store, **limited), deny=["refund(usd>100)"])
    assert (report.summary, report.unchanged, cap.calls) == ("changes nothing, cannot judge 2", 1, 3)
    assert [each.by.split()[1] for each in (*report.unjudged, *report.caveats)] == [
        *("hook", "rate", "hooks", "limits")
    ]
    report = await tried(shop(store), deny=["refund(usd>100)"])
    assert (report.summary, report.caveats) == ("allows 1 that was denied, denies 1 that ran", [])


async def test_a_redacted_argument_matters_only_to_a_rule_that_reads_it(store, no_secrets):
    protect("sk-0123456789abcdef")

    class Sign:
        def before_tool(self, call):
            return call.arguments | {"body": "sk-0123456789abcdef"}

    agent = shop(store, MAIL, hooks=[Sign()])
    await agent.run("Go.")
    assert (await tried(agent, deny=["send_email(to=ann*)"])).summary == "denies 1 that ran"
    for today in (["send_email(body=sk-*)"], [lambda call: "sk-" in call.arguments["body"]]):
        report = await tried(shop(store, hooks=[Sign()], deny=today))
        assert counts(report.unjudged) == {"a rule reads an argument that was redacted": 1}


async def test_a_rule_with_after_sees_later_goals_sub_agents_hosted_tools_and_the_same_turn(store):
    reader = shop(store, READ, name="reader")
    tools = [*TOOLS, reader, WebSearch()]
    searched = Reply("Hm.", [MAIL], hosted=(HostedCall("h", "web_search", {"query": "a"}, "Found."),))
    scripts = {
        "before": [MAIL, READ],
        "goals": [READ, "Done.", MAIL],
        "turn": [[MAIL, READ]],
        "below": [call("reader", goal="Go."), MAIL],
        "hosted": [searched],
    }
    for session, script in scripts.items():
        agent = shop(store, *script, tools=tools)
        for _ in range(2):
            await agent.run("Go.", session=session)
    for session in scripts:
        report = await tried(agent, Scope(session=session), deny=["send_email after net:read"])
        assert report.count("denies_ran") == (session != "before"), session
    assert "because of the call of web_search" in report.changes[0].groups[0].examples[0].reason
    assert (await tried(agent, deny=["web_search"])).summary == "denies 1 that ran"
    assert (await tried(agent, ask=["web_search"])).summary == "changes nothing, cannot judge 1"


async def test_a_forks_copies_count_once_and_still_cause(store):
    agent = shop(store, READ, "Done.", MAIL)
    await agent.run("Go.", session="s1")
    await agent.run("Again.", session=await agent.fork("s1"))
    report = await tried(agent, deny=["send_email after browse"])
    assert (report.calls, report.summary) == (2, "denies 1 that ran")


async def test_filters(store):
    for whom in ({"tenant": "acme", "sender": "ann"}, {"tenant": "acme", "session": "s"}, {"session": "s"}):
        await shop(store, refunds(1)).run("Go.", **whom)
    start = time.time() + 0.002
    time.sleep(0.004)
    await shop(store, refunds(1)).run("Go.", session="s")
    await shop(store, refunds(1), name="other").run("Go.")
    for scope, calls in [
        (Scope(), 5),
        (Scope(agent="shop"), 4),
        (Scope(tenant="acme"), 2),
        (Scope(sender="ann"), 1),
        (Scope(session="s"), 2),
        (Scope(session="s", tenant="acme"), 1),
        (Scope(agent="shop", since=start), 1),
    ]:
        assert (await tried(shop(store), scope)).calls == calls, scope


async def test_a_slip_in_a_tried_rule_is_pointed_out(store):
    agent = shop(store, refunds(1), ask=["label"])
    await agent.run("Go.")
    with pytest.raises(UsageError, match="Did you mean 'usd'"):
        await tried(agent, deny=["refund(uds>1)"])
    with pytest.raises(UsageError, match="Did you mean 'label'"):
        await tried(agent, without=["lable"])
    with pytest.warns(UserWarning, match="Did you mean 'refund'"):
        assert (await tried(agent, deny=["refnd"])).idle_rules == ["refnd"]


RULES = [
    *("refund(usd>20)", "refund(order=A*, usd<50)", "shell(git *)", "shell(rm *)", "browse", "send_*"),
    *("send_email after browse", "shell(git *) after refund(usd>20) and net:read", "browse after browse"),
]


@pytest.mark.parametrize("seed", range(12))
async def test_unchanged_rules_give_the_verdicts_of_the_live_gate(store, seed):
    rng = random.Random(seed)

    def rules():
        kinds = {kind: rng.sample(RULES, rng.randrange(3)) for kind in ("ask", "confirm", "deny", "allow")}
        kinds["allow"] = [each for each in kinds["allow"] if " after " not in each]
        return Governance(**kinds, default=rng.choice(["allow", "allow", "ask"]))

    def turn(*more):
        lines = [call("shell", command=each) for each in ("git log", "git log && rm a", "ls")]
        return rng.choices([READ, MAIL, *refunds(5, 30, 90), *lines, *more], k=rng.randint(1, 3))

    def model(*more):
        return ScriptedModel(then=lambda request: turn(*more) if rng.random() < 0.75 else "Done.")

    clerk = Agent(model(), name="clerk", tools=TOOLS, governance=rules())
    lead = Agent(
        model(call("clerk", goal="Go.")),
        tools=[*TOOLS, clerk],
        governance=rules(),
        store=store,
        on_suspend=lambda pending: rng.random() < 0.8,
    )
    for _ in range(3):
        await lead.run("Go.", session="s")
    judged = Counter(row.call_id for row in await audit_of(store, "s"))
    report = await tried(lead)
    assert (report.summary, report.unchanged) == ("changes nothing", len(judged))
