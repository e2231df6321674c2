"""A handoff holds across a crash, and with every other way to run, copy and watch a session."""

import json

import pytest

from stoic import Agent, Speaker, export_session, import_session, open_store, workflow
from stoic.config.build import build_agent
from stoic.config.schema import load_config
from stoic.doctor.waiting import unfit_calls
from stoic.governance import Governance
from stoic.kernel.errors import UsageError
from stoic.memory import Journal
from stoic.providers import Anthropic, OpenAI
from stoic.testing import ReplayMismatch, call, replay
from tests.agent.test_handoffs import TO_BILLING, billing_that, offered, refund, seen, triage_that
from tests.runtime.test_tracing import spans  # noqa: F401
from tests.support.agents import add, results, scripted
from tests.support.command_line import stoic, write_config
from tests.support.model_server import ModelServer
from tests.support.serving import serving

ASK, REFUND = Governance(ask=["refund"]), call("refund", usd=5)


def refunding(request):
    return "Done." if "Refunded" in "".join(each.text for each in request.messages) else REFUND


def desk(store=":memory:", keep=lambda messages: messages[1:], **options):
    billing = billing_that(then=refunding, **options)
    turn = [call("add", x=1, y=2), TO_BILLING]
    return triage_that(then=turn, to=billing.as_handoff(filter=keep), tools=[add], store=store), billing


async def lines_of(agent, session):
    return [line async for line in export_session(agent.store, session)]


@pytest.mark.parametrize("then", ["wake", "goal"])
async def test_a_crash_after_any_event_loses_neither_the_handoff_nor_its_filter(then):
    whole, _ = desk()
    await whole.run("Secret.", session="c")
    head, *events = await lines_of(whole, "c")
    head = head.replace('"completed"', '"unfinished"')
    assert len(events) > 12
    for count in range(2, len(events)):
        filtered, logged = [], "".join(events[:count])
        triage, billing = desk(keep=lambda messages, filtered=filtered: filtered.append(1) or messages[1:])
        await import_session(triage.store, [head, *events[:count]])
        result = await (triage.wake("c") if then == "wake" else triage.run("Well?", session="c"))
        assert (result.text, result.agent) == ("Done.", "billing"), count
        assert "Secret" not in seen(billing) and "Route" not in seen(billing)
        assert all(offered(each) == ["refund"] for each in billing.model.requests)
        assert len(filtered) == ("handed_off" not in logged)
        assert not ("Transferred" in logged and triage.model.requests)


async def test_a_fork_has_the_speaker_of_its_turn():
    triage, billing = desk()
    await triage.run("Secret.", session="c")
    asked = len(triage.model.requests)
    assert (await triage.wake(await triage.fork("c", turn=1))).text == "Done."
    assert len(triage.model.requests) == asked and billing.model.requests[-1].system == "Bill."
    await triage.wake(await triage.fork("c", turn=0))
    assert len(triage.model.requests) == asked + 1 and "Secret" not in seen(billing)


async def test_a_replay_compares_the_receiver_and_the_filter():
    triage, _ = desk()
    await triage.run("Secret.", session="c")
    await triage.run("Thanks.", session="c")
    assert await replay(triage, "c") == 4
    for change, part in [
        ({"instructions": "Charge."}, "the instructions"),
        ({"tools": [refund, add]}, "the tool add"),
        ({"governance": ASK}, "the result of refund"),
        ({"keep": None}, "the messages for billing"),
    ]:
        with pytest.raises(ReplayMismatch, match=f"differs in {part}"):
            await replay(desk(triage.store, **change)[0], "c")


async def test_a_conversation_stays_with_the_receiver_which_has_its_own_memory():
    store = open_store(":memory:")
    ours, theirs = (Journal(store, name, embedder=None) for name in ("triage", "billing"))
    billing = billing_that(then="Billing here.", memory=theirs, store=store)
    triage = triage_that(then=TO_BILLING, to=billing, memory=ours, store=store)
    await triage.conversation("ann").remember("She likes tea.")
    await billing.conversation("ann").remember("She pays by card.")
    chat = triage.conversation("ann")
    assert [(await chat.complete(text)).agent for text in ("Charged twice.", "Thanks.")] == ["billing"] * 2
    assert len(triage.model.requests) == 1 and "likes tea" in triage.model.requests[0].system
    for request in billing.model.requests:
        assert "pays by card" in request.system and "likes tea" not in request.system
    said = [each.text for each in await ours.entries() if each.kind == "message"]
    assert sorted(said) == ["Billing here.", "Billing here.", "Charged twice.", "Thanks."]
    await triage.forget("ann")
    assert await ours.entries() == await theirs.entries() == []


async def test_skills_are_the_receivers(tmp_path):
    for name in ("routing", "vat"):
        (folder := tmp_path / name / name).mkdir(parents=True)
        (folder / "SKILL.md").write_text(
            f"---\nname: {name}\ndescription: About {name}.\n---\nAll of {name}."
        )
    billing = billing_that(
        call("skill", name="routing"), call("skill", name="vat"), "Done.", skills=tmp_path / "vat"
    )
    result = await triage_that(TO_BILLING, to=billing, skills=tmp_path / "routing").run("Go.")
    system = billing.model.requests[0].system
    assert "About vat" in system and "About routing" not in system
    assert results(result)[1].startswith("Unknown skill") and results(result)[2] == "All of vat."


async def test_a_think_keeps_its_type_and_tools_through_a_handoff_and_a_wait():
    billing = billing_that(REFUND, call("add", x=2, y=3), call("return_result", result=5), governance=ASK)
    triage = triage_that(TO_BILLING, to=billing)
    with pytest.raises(Exception, match="suspended") as waiting:
        await triage.think(int, job="sum").text("Add.").tool(add)
    (pending,) = await triage.pending(waiting.value.session)
    await triage.approve(waiting.value.session, pending.id)
    assert [await triage.think(int, job="sum").text("Add.").tool(add) for _ in "12"] == [5, 5]
    assert offered(billing.model.requests[1]) == ["refund", "add", "return_result"]


async def test_a_sub_agents_receiver_stays_under_the_parents_rules():
    triage, _ = desk()
    lead = scripted(call("triage", goal="Go."), "Over.", tools=[triage.as_tool()], governance=ASK)
    events = [each async for each in lead.stream("Go.", session="c", speakers=True)]
    assert Speaker("billing", "triage", origin="triage") in events
    (pending,) = events[-1].result.pending
    with pytest.raises(UsageError, match="usd"):
        await lead.approve("c", pending.id, arguments={"usd": "many"})
    await lead.approve("c", pending.id)
    result = await lead.wake("c")
    assert (results(result), result.agent) == (["Done."], "agent")


async def test_a_workflows_child_stays_with_the_receiver():
    triage, _ = desk(governance=ASK)

    @workflow(store=":memory:")
    async def ticket(flow) -> list[str]:
        return [(await triage.run(goal, session="child")).agent for goal in ("Go.", "Thanks.")]

    await ticket.approve("w", (await ticket.run(session="w")).pending[0].id)
    assert (await ticket.wake("w")).output == ["billing", "billing"]
    assert len(triage.model.requests) == 1


async def test_doctor_checks_a_waiting_call_against_the_receiver():
    triage, _ = desk(governance=ASK)
    await triage.run("Go.", session="c")
    assert await unfit_calls(triage, triage.store) == []
    (changed,) = await unfit_calls(desk(tools=[add])[0], triage.store)
    (removed,) = await unfit_calls(scripted(name="triage", tools=[refund]), triage.store)
    assert "of refund could not run" in str(changed) and "handed to the agent 'billing'" in str(removed)


async def test_the_server_says_who_speaks_and_a_worker_honours_a_messages_needs():
    triage, billing = desk(store := open_store(":memory:"), governance=ASK)
    billing.store = store
    await billing.conversation("ann").remember("She pays by card.")
    async with serving(triage) as api:
        assert (await api("GET /agents"))["agents"][0]["tools"] == ["add", "transfer_to_billing"]
        body = {"sender": "ann", "message": "Secret.", "wait": True}
        waiting = await api(
            "POST /agents/triage/conversations", body | {"needs": {"profile": False, "recall": False}}
        )
        assert (waiting["status"], waiting["agent"]) == ("suspended", "billing")
        session = waiting["session"]
        await api(f"POST /sessions/{session}/calls/{waiting['pending'][0]['id']}/approve")
        shown = await api.reaches(session, "completed")
        assert (shown["agent"], shown["speaker"]) == ("triage", "billing") and "card" not in seen(billing)
        assert (await api("POST /agents/triage/conversations", body))["agent"] == "billing"
        assert "card" in seen(billing) and len(triage.model.requests) == 1
        events = (await api(f"GET /sessions/{session}/events"))["events"]
        assert [(each["giver"], each["agent"]) for each in events if each["type"] == "handed_off"] == [
            ("triage", "billing")
        ]


async def test_a_trace_says_who_made_each_call(spans):  # noqa: F811
    await desk()[0].run("Go.")
    names = {span.context.span_id: span.name for span in spans()}
    parents = {span.name: span.parent and names[span.parent.span_id] for span in spans()}
    assert (
        parents["execute_tool transfer_to_billing"]
        == parents["invoke_agent billing"]
        == "invoke_agent triage"
    )
    assert parents["execute_tool refund"] == "invoke_agent billing"


@pytest.mark.parametrize(("first", "second"), [(OpenAI, Anthropic), (Anthropic, OpenAI)])
async def test_a_receiver_may_speak_another_wire_and_have_no_tools(first, second):
    with ModelServer(TO_BILLING, "Done.") as server:
        ours, theirs = (
            kind("m", base_url=server.url if kind is OpenAI else server.root, api_key="a-key-for-tests")
            for kind in (first, second)
        )
        billing = Agent(theirs, name="billing", store=":memory:")
        async with Agent(ours, handoffs=[billing], store=":memory:") as triage:
            assert (await triage.run("Go.")).text == "Done."
    assert not server.malformed


def test_a_cycle_in_a_config_on_the_command_line(tmp_path):
    (tmp_path / "desk.py").write_text("def last(messages):\n    return messages[1:]")
    with ModelServer(TO_BILLING, "Billing here.", call("transfer_to_helper"), "Back.") as server:
        write_config(
            tmp_path,
            server,
            'handoffs = [{ agent = "billing", filter = "desk:last" }]',
            'governance.ask = ["transfer_to_billing"]',
            '[[agents]]\nname = "billing"\ndescription = "Knows charges."\nhandoffs = ["helper"]',
            f'model = {{ name = "openai:m", base_url = "{server.url}" }}',
        )
        waiting = stoic("run", "Secret.", "-a", "helper", "-s", "s", "--json", cwd=tmp_path)
        assert "Warning" not in waiting.stderr
        stoic("approve", "s", json.loads(waiting.stdout)["pending"][0]["id"], cwd=tmp_path)
        woken = stoic("wake", "s", cwd=tmp_path)
        assert woken.stdout.strip() == "Billing here." and "helper hands over to billing." in woken.stderr
        assert "billing speaks." in stoic("run", "Else.", "-a", "helper", "-s", "s", cwd=tmp_path).stderr
    assert "Knows charges." in str(server.requests[0]["tools"]) and "Secret" not in str(server.requests[1])
    shown = stoic("show", "s", cwd=tmp_path).stdout
    assert "Assistant (billing)\n  Billing here." in shown and "Handed from billing to helper" in shown


def test_a_config_names_its_mistakes_and_may_mix_sub_agents_with_handoffs(tmp_path):
    def load(first, second=""):
        agents = [
            f'[[agents]]\nname = "{name}"\nmodel = "local"\n{rest}'
            for name, rest in [("a", first), ("b", second)]
        ]
        (file := tmp_path / "stoic.toml").write_text("\n".join(agents))
        return build_agent(config := load_config(file), config.entry("a"), ":memory:")

    first = load('tools = ["b"]\nhandoffs = ["b"]', 'handoffs = ["a"]')
    assert first.handoffs[0].agent.handoffs[0].agent is first
    for handoffs, message in [
        ('["bb"]', "Unknown agent 'bb'"),
        ('["a"]', "to itself"),
        ('["b", "b"]', "Two handoffs"),
        ('[{ agent = "b", filtr = "x:y" }]', "Did you mean 'filter'"),
    ]:
        with pytest.raises(UsageError, match=message):
            load(f"handoffs = {handoffs}")


async def test_stoic_toml_makes_a_sub_agent_a_background_one(tmp_path):
    (file := tmp_path / "stoic.toml").write_text(
        '[[agents]]\nname = "a"\nmodel = "local"\ntools = ["b"]\n'
        '[[agents]]\nname = "b"\nmodel = "local"\nbackground = true\n'
    )
    lead = build_agent(config := load_config(file), config.entry("a"), ":memory:")
    lead.model = scripted("Done.").model
    await lead.run("Go.")
    assert "wait_for_background_calls" in [each.name for each in lead.model.requests[0].tools]
