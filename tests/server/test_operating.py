"""The routes with which an operator finds sessions, repeats a request safely, and erases a person."""

from datetime import UTC, datetime

from stoic import Agent, Blocked, Flow, open_store, workflow
from stoic.config.build import Guest
from stoic.governance import Governance
from stoic.sandbox import Sandbox
from stoic.sandbox.box import grants_of
from stoic.service.fleet import Fleet
from stoic.storage import ScopedStore
from stoic.storage.queues import Mailboxes
from stoic.storage.schedules import Schedules, new_schedule
from stoic.storage.tokens import Tokens
from stoic.testing import ScriptedModel, call
from tests.support.serving import eventually, serving


def refund() -> str:
    """Refund."""
    raise ValueError("mandrake")


def desk(*script):
    model, rules = ScriptedModel(*script, then="Done."), Governance(ask=["refund"])
    return Agent(model, name="desk", tools=[refund], governance=rules, store=":memory:")


async def as_user(agent, sender):
    bearer, _ = await Tokens(agent.store).create("user", None, sender, None)
    return {"headers": {"authorization": f"Bearer {bearer}"}}


async def test_a_late_decision_is_told_who_was_first_and_a_user_cannot_search_an_error():
    async with serving(agent := desk(call("refund"))) as api:
        (pending,) = (await agent.run("Go", session="s", sender="ann")).pending
        path, ann = f"/sessions/s/calls/{pending.id}", await as_user(agent, "ann")
        assert (await api(f"GET {path}"))["is_waiting"]
        assert (await api("GET /sessions/s", **ann))["may_settle"] == []
        await api(f"POST {path}/approve", {"by": "Grace"})
        await api.reaches("s", "completed")
        late = await api(f"POST {path}/deny", expect=409)
        assert "Grace was first, and chose to approve" in late["error"]["message"]
        standing = {"is_waiting": False, "verdict": "approve", "by": "Grace", "is_edited": False}
        assert await api(f"GET {path}") == standing
        assert len((await api("GET /sessions?search=mandrake"))["sessions"]) == 1
        assert (await api("GET /sessions?search=mandrake", **ann))["sessions"] == []


async def test_the_end_of_a_log_is_read_and_a_cursor_of_another_order_is_refused():
    async with serving(agent := desk()) as api:
        for session in "ab":
            await agent.run("Go", session=session)
        whole = await api("GET /sessions/a/events")
        assert await api("GET /sessions/a/events?last=2") == whole | {"events": whole["events"][-2:]}
        assert await api("GET /sessions/a/events?last=999") == whole
        cursor = (await api("GET /sessions?sort=title&limit=1"))["next"]
        assert len((await api("GET /sessions", params={"sort": "title", "cursor": cursor}))["sessions"]) == 1
        await api("GET /sessions", params={"cursor": cursor}, expect=400)


async def test_a_schedules_key_holds_after_it_has_fired_and_only_in_its_tenant():
    body = {"agent": "desk", "prompt": "Report.", "at": datetime.now(UTC).isoformat()}
    key = {"headers": {"idempotency-key": "k"}}
    async with serving(desk()) as api:

        async def ended(query=""):
            return (await api(f"GET /schedules?ended=true{query}"))["schedules"]

        first = await api("POST /schedules", body, **key)
        ((firing,),) = [each["firings"] for each in await eventually(ended)]
        await api.reaches(firing["session"], "completed")
        assert (await api("POST /schedules", body, **key))["id"] == first["id"]
        assert (await api("GET /schedules"))["schedules"] == await ended("&tenant=acme") == []
        await api("POST /schedules", body | {"prompt": "Another."}, expect=400, **key)
        await api(f"DELETE /schedules/{first['id']}?ended=true&tenant=acme", expect=404)
        yearly = {"agent": "desk", "prompt": "Plan.", "cron": "0 0 29 2 *"}
        assert (await api("POST /schedules?tenant=acme", yearly, **key))["tenant"] == "acme"


async def test_a_time_that_could_not_fire_says_why_and_is_forgotten_with_its_sender():
    class Refusing:
        def check_input(self, text):
            raise Blocked("not now")

    agent = Agent(ScriptedModel(), name="desk", store=":memory:", guardrails=[Refusing()])
    schedules = Schedules(agent.store)
    await schedules.add(new_schedule("desk", prompt="Hello.", sender="ann", at=datetime(2020, 1, 1)))
    async with serving(agent) as api:
        ((firing,),) = [each.firings for each in await eventually(lambda: schedules.all(ended=True))]
        assert firing.outcome == "failed" and "not now" in firing.error
        told = await api("GET /schedules?ended=true", **await as_user(agent, "ann"))
        assert "failed" in str(told) and "not now" not in str(told)
        await api("DELETE /agents/desk/senders/ann")
        assert await schedules.all(ended=True) == []


async def test_memory_is_filtered_by_what_a_run_sees_or_exactly():
    async with serving(agent := desk()) as api:
        for sender, project in (("ann", None), ("ann", "shop"), ("bo", "shop"), (None, None)):
            body = {"text": f"{sender} {project}", "sender": sender, "project": project}
            await api("POST /agents/desk/memory", body)

        async def texts(query, **options):
            found = await api(f"GET /agents/desk/memory?{query}", **options)
            return sorted(each["text"] for each in found["entries"])

        assert await texts("sender=ann") == ["None None", "ann None"]
        assert await texts("project=shop&exact=true") == ["ann shop", "bo shop"]
        own = await texts("", **await as_user(agent, "ann"))
        assert own == await texts("sender=ann&exact=true") == ["ann None", "ann shop"]


async def test_a_sender_is_forgotten_by_a_workflow_and_by_a_guest(tmp_path):
    async def greet(flow: Flow) -> str:
        return "Hello."

    store = open_store(tmp_path / "s.db")
    fleet, box = Fleet.of([flow := workflow(store=store)(greet)]), Sandbox(name="box", store=store)
    fleet.guests["box"] = Guest(box, tmp_path / "guest.py")
    views = {each: ScopedStore(store, None, each) for each in ("ann", "bo")}
    databases = {each: grants_of(box).database.of(view) for each, view in views.items()}
    async with serving(fleet=fleet) as api:
        for sender, view in views.items():
            await api("POST /agents/greet/runs", {"wait": True}, **await as_user(flow, sender))
            await api("POST /agents/box/memory", {"text": "Likes tea.", "sender": sender})
            await databases[sender].execute("CREATE TABLE notes (text)", ())
            await Mailboxes(view).send("box", "host", "Hello.")
        assert await api("DELETE /agents/greet/senders/ann") == {"sessions": 1}
        await api("DELETE /agents/box/senders/ann")
        assert [info.sender for info in await store.sessions()] == ["bo"]
        assert [each["sender"] for each in (await api("GET /agents/box/memory"))["entries"]] == ["bo"]
        assert [each.path.exists() for each in databases.values()] == [False, True]
        assert await Mailboxes(store).owners() == {(None, "bo")}
