import asyncio
import subprocess
import sys
from contextlib import asynccontextmanager
from uuid import uuid4

import httpx
import pytest
from a2a import types
from a2a.client import ClientConfig, create_client
from a2a.server.agent_execution import AgentExecutor
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.routes import create_agent_card_routes, create_jsonrpc_routes
from a2a.server.tasks import InMemoryTaskStore
from a2a.types import TaskState
from a2a.utils import errors
from google.protobuf.json_format import MessageToDict, ParseDict
from starlette.applications import Starlette

from stoic import Agent, ProviderError, StoicError, TextDelta
from stoic.agent.internals import internals
from stoic.config.schema import load_config
from stoic.governance import Governance
from stoic.kernel.exchange import Reply
from stoic.runtime.log import when_free
from stoic.sandbox.box import grants_of
from stoic.service.fleet import Fleet
from stoic.testing import ScriptedModel, call
from stoic.tools import RemoteAgent, ToolError, ask_user
from tests.support.bank import Bank
from tests.support.serving import TOKEN, asking_fleet, eventually, serving


@asynccontextmanager
async def client_of(api, agent="agent", **config):
    async with httpx.AsyncClient(headers={"authorization": f"Bearer {TOKEN}"}, timeout=60) as http:
        yield await create_client(f"{api.url}/v1/a2a/{agent}", ClientConfig(httpx_client=http, **config))


def request(content, id=None, **fields):
    part = ParseDict({"text" if isinstance(content, str) else "data": content}, types.Part())
    message = types.Message(message_id=id or uuid4().hex, role=types.Role.ROLE_USER, parts=[part], **fields)
    return types.SendMessageRequest(message=message)


async def send(client, content, **fields):
    [response] = [each async for each in client.send_message(request(content, **fields))]
    return response.task


def answer_in(events):
    text = ""
    for update in (each.artifact_update for each in events if each.HasField("artifact_update")):
        text = (text if update.append else "") + update.artifact.parts[0].text
    return text


def payer(paid, *script):
    def pay(cents: int) -> str:
        """Pay."""
        paid.append(cents)
        return "Paid."

    return Agent(ScriptedModel(*script), tools=[pay, ask_user], governance=Governance(ask=["pay"]))


class Halting:
    """Says a word, and the rest when it is let go."""

    name = "halting"

    def __init__(self):
        self.has_spoken, self.may_go_on = asyncio.Event(), asyncio.Event()

    async def complete(self, request, emit):
        emit(TextDelta("One"))
        self.has_spoken.set()
        await self.may_go_on.wait()
        emit(TextDelta(" two"))
        return Reply("One two")


async def test_the_official_client_streams_a_task_and_continues_its_context():
    model = ScriptedModel(["Let me see.", call("nothing")], "It is 45.", "90.")
    async with serving(Agent(model)) as api:
        async with client_of(api) as client:
            events = [each async for each in client.send_message(request("17 + 28?"))]
        first = events[0].task
        async with client_of(api, streaming=False) as client:
            second = await send(client, {"times": 2}, context_id=first.context_id)
            again = await client.get_task(types.GetTaskRequest(id=first.id))
    assert answer_in(events) == again.artifacts[0].parts[0].text == "It is 45."
    assert events[-2].artifact_update.last_chunk
    assert events[-1].status_update.status.state == TaskState.TASK_STATE_COMPLETED
    assert second.id != first.id and second.artifacts[0].parts[0].text == "90."
    assert [each.text for each in model.requests[-1].messages[-2:]] == ["It is 45.", '{"times":2}']


async def test_a_stream_has_the_answer_of_a_task_that_ended_before_it_began():
    async with serving(Agent(ScriptedModel("It is 45."))) as api, client_of(api) as client:
        for _ in range(2):
            events = [each async for each in client.send_message(request("17 + 28?", id="once"))]
            assert answer_in(events) == "It is 45."
            assert events[-2].artifact_update.last_chunk


async def test_a_waiting_task_survives_a_restart_and_takes_only_an_explicit_approval():
    paid = []
    async with serving(payer(paid, call("pay", cents=5))) as api, client_of(api, streaming=False) as client:
        task = await send(client, "Pay.")
    assert task.status.state == TaskState.TASK_STATE_INPUT_REQUIRED
    assert 'pay {"cents":5}' in task.status.message.parts[0].text
    agent = payer(paid, call("pay", cents=500), "Done.")
    async with serving(agent) as api, client_of(api, streaming=False) as client:
        for vague in ("yes", "do not approve", "approve?", {"approve": True}):
            with pytest.raises(errors.InvalidParamsError, match="still waits"):
                await send(client, vague, task_id=task.id)
        for _ in range(2):  # The repeat must not approve the next call.
            task = await send(client, "Approve", id="once", task_id=task.id)
            assert (task.status.state, paid) == (TaskState.TASK_STATE_INPUT_REQUIRED, [5])
        task = await send(client, "deny: too much", task_id=task.id)
        with pytest.raises(errors.UnsupportedOperationError, match="is over"):
            await send(client, "approve", task_id=task.id)
    assert (task.status.state, paid) == (TaskState.TASK_STATE_COMPLETED, [5])
    assert "too much" in agent.model.requests[-1].messages[-1].text


async def test_a_data_part_settles_the_call_it_names_and_text_answers_a_question():
    paid = []
    agent = payer(paid, ["First.", call("ask_user", question="Who?"), call("pay", cents=5)], "Done.")
    async with serving(agent) as api:
        async with client_of(api, streaming=False) as client:
            task = await send(client, "Pay.")
            _, payment = MessageToDict(task.status.message.parts[1].data)["pending"]
            decision = {"call": payment["id"], "decision": "approve", "value": {"cents": 3}}
            task = await send(client, decision, task_id=task.id)
        assert (task.status.message.parts[0].text, paid) == ("Who?", [3])
        async with client_of(api) as client:
            events = [each async for each in client.send_message(request("Ada", task_id=task.id))]
    assert answer_in(events) == "Done."
    assert agent.model.requests[-1].messages[-2].text == "Ada"


async def test_text_does_not_answer_a_question_that_its_sender_never_saw():
    agent = payer([], call("ask_user", question="Who?"), call("ask_user", question="Pay twice?"), "Done.")
    async with serving(agent) as api, client_of(api, streaming=False) as client:
        task = await send(client, "Pay.")
        await agent.answer(task.context_id, (await agent.pending(task.context_id))[0].id, "Ada")
        await when_free(agent.store, task.context_id, lambda: agent.wake(task.context_id), 10)
        with pytest.raises(Exception, match="has been settled"):
            await send(client, "Yes, Ada", task_id=task.id)
        asked = await client.get_task(types.GetTaskRequest(id=task.id))
        assert asked.status.message.parts[0].text == "Pay twice?"
        await send(client, "No", task_id=task.id)
    assert agent.model.requests[-1].messages[-1].text == "No"


async def test_a_subscriber_that_joins_in_mid_reply_gets_all_of_it_once():
    async with serving(Agent(model := Halting())) as api:
        async with client_of(api, streaming=False, polling=True) as client:
            task = await send(client, "Count.")
        await model.has_spoken.wait()
        async with client_of(api) as client:
            stream = client.subscribe(types.SubscribeToTaskRequest(id=task.id))
            assert (await anext(stream)).task.status.state == TaskState.TASK_STATE_WORKING
            await asyncio.sleep(0.2)
            model.may_go_on.set()
            events = [each async for each in stream]
    assert [each.artifact_update.artifact.parts[0].text for each in events[:-1]] == ["One two", ""]


async def test_working_and_waiting_tasks_can_be_cancelled_and_finished_ones_cannot():
    paid = []
    agents = Agent(Halting(), name="slow"), payer(paid, call("pay", cents=5), "Fine.")
    async with serving(*agents) as api:
        for name in ("slow", "agent"):
            async with client_of(api, name, streaming=False, polling=name == "slow") as client:
                task = await client.cancel_task(types.CancelTaskRequest(id=(await send(client, "Go.")).id))
                assert task.status.state == TaskState.TASK_STATE_CANCELED
        async with client_of(api, streaming=False) as client:
            with pytest.raises(errors.TaskNotCancelableError):
                await client.cancel_task(types.CancelTaskRequest(id=(await send(client, "Again.")).id))
        async with client_of(api, "slow") as client:
            for id in (task.id, "nothing", "x.1"):  # The first is another agent's.
                with pytest.raises(errors.TaskNotFoundError):
                    await client.get_task(types.GetTaskRequest(id=id))
    assert paid == []


async def test_a_queued_task_is_cancelled_without_waiting_for_its_turn():
    async with (
        serving(Agent(model := Halting()), concurrency=1) as api,
        client_of(api, streaming=False, polling=True) as client,
    ):
        await send(client, "First.")
        await model.has_spoken.wait()
        task = await client.cancel_task(types.CancelTaskRequest(id=(await send(client, "Second.")).id))
        model.may_go_on.set()
    assert task.status.state == TaskState.TASK_STATE_CANCELED


async def test_another_projects_task_takes_no_reply(tmp_path):
    async with (
        serving(fleet=asking_fleet(tmp_path / "theirs.toml")) as api,
        client_of(api, streaming=False) as client,
    ):
        task = await send(client, "Go.")
    async with (
        serving(fleet=asking_fleet(tmp_path / "ours.toml")) as api,
        client_of(api, streaming=False, polling=True) as client,
    ):
        with pytest.raises(errors.InvalidParamsError, match="another project's"):
            await send(client, "Ada", task_id=task.id)


async def test_tasks_are_listed_in_pages_and_a_repeated_message_starts_nothing():
    agent = Agent(ScriptedModel(ProviderError("It is down.", "not_found"), then="Yes."))
    async with serving(agent) as api, client_of(api, streaming=False) as client:
        tasks = [await send(client, "Go.", id=f"m{n}", context_id="ab"[n // 3]) for n in range(4)]
        assert await send(client, "Go.", id="m0", context_id="a") == tasks[0]
        assert "It is down." in tasks[0].status.message.parts[0].text
        first = await client.list_tasks(types.ListTasksRequest(page_size=2))
        rest = await client.list_tasks(types.ListTasksRequest(page_token=first.next_page_token))
        failed = await client.list_tasks(types.ListTasksRequest(status=TaskState.TASK_STATE_FAILED))
    assert [each.id for each in (*first.tasks, *rest.tasks)] == [each.id for each in reversed(tasks)]
    assert [each.id for each in failed.tasks] == [tasks[0].id]


async def test_a_mounted_app_has_its_own_url_in_the_card_and_serves_version_0_3():
    def mounted(app):
        outer = Starlette()
        outer.mount("/in", app)
        return outer

    message = {"messageId": "1", "role": "user", "parts": [{"kind": "text", "text": "Hi."}]}
    async with serving(Agent(ScriptedModel("Hello."), name="my agent"), wrap=mounted) as api:
        path = "/in/v1/a2a/my%20agent"
        card = await (await api.http.get(f"{path}/.well-known/agent-card.json")).json()
        body = {"jsonrpc": "2.0", "id": 1, "method": "message/send", "params": {"message": message}}
        task = (await (await api.http.post(path, json=body)).json())["result"]
        assert (await api.http.post(path, json=body, headers={"authorization": ""})).status == 401
        await api.app.state.supervisor.__aexit__()
    assert card["url"] == api.url + path
    assert (task["status"]["state"], task["artifacts"][0]["parts"][0]["text"]) == ("completed", "Hello.")


@pytest.mark.parametrize(
    "headers, origin",
    [
        ({"x-forwarded-proto": "https, http"}, "https://inner"),
        ({"x-forwarded-proto": "https", "x-forwarded-host": "a.example:8443"}, "https://a.example:8443"),
        ({"forwarded": 'for=192.0.2.1;Proto=https;host="a.example", proto=http'}, "https://a.example"),
        ({"x-forwarded-proto": "ftp", "x-forwarded-host": "a.example/b?"}, "http://inner"),
    ],
)
async def test_behind_a_proxy_on_another_host_the_card_has_the_clients_origin(headers, origin):
    def from_afar(app):
        async def undo_uvicorn(scope, receive, send):  # It believes a proxy on loopback, and no other.
            await app(scope | {"scheme": "http"} if scope["type"] == "http" else scope, receive, send)

        undo_uvicorn.state = app.state
        return undo_uvicorn

    async with serving(Agent(ScriptedModel()), wrap=from_afar) as api:
        path = "/v1/a2a/agent"
        reply = await api.http.get(
            f"{path}/.well-known/agent-card.json", headers={"host": "inner", **headers}
        )
        assert (await reply.json())["url"] == origin + path


def test_building_the_app_imports_no_protocols_sdk():
    program = (
        "import sys, stoic, stoic.cli, stoic.server, stoic.testing as t\n"
        "stoic.server.create_app([stoic.Agent(t.ScriptedModel())], token='t')\n"
        "assert not {'a2a', 'mcp', 'opentelemetry.sdk'} & sys.modules.keys()"
    )
    subprocess.run([sys.executable, "-c", program], check=True)


async def test_a_remote_agent_is_a_tool_whose_approvals_go_to_a_person():
    paid = []
    async with serving(payer(paid, call("pay", cents=5), "Paid 5.")) as api:
        model = ScriptedModel(call("agent", goal="Pay."), "All done.")
        boss = Agent(model, name="boss", tools=[RemoteAgent(f"{api.url}/v1/a2a/agent", token=TOKEN)])
        result = await boss.run("Settle up.", session="s")
        for reply, words in [("hm", 'pay {"cents":5} needs approval'), ("approve", "still waits")]:
            assert words in result.pending[0].reason and paid == []
            await boss.answer("s", result.pending[0].id, reply)
            result = await boss.wake("s")
    assert (result.text, paid, model.requests[1].messages[-1].text) == ("All done.", [5], "Paid 5.")


async def test_interrupting_a_run_cancels_its_remote_task():
    async with serving(Agent(remote := Halting())) as api:
        tools = [RemoteAgent(f"{api.url}/v1/a2a/agent", token=TOKEN)]
        boss = Agent(ScriptedModel(call("agent", goal="Count.")), tools=tools, store=":memory:")
        run = asyncio.create_task(boss.run("Go.", session="s"))
        await remote.has_spoken.wait()
        await asyncio.sleep(0.3)
        await boss.interrupt("s")
        assert (await run).status == "user_abort"
        await api.reaches((await api("GET /sessions"))["sessions"][0]["id"], "user_abort")


async def test_a_remote_agent_works_with_the_sdks_own_server_and_keeps_to_its_origin():
    class Echo(AgentExecutor):
        async def execute(self, context, queue):
            parts = [types.Part(text=context.get_user_input().upper())]
            await queue.enqueue_event(types.Message(message_id="r", role=types.Role.ROLE_AGENT, parts=parts))

        async def cancel(self, context, queue):
            raise NotImplementedError

    card = types.AgentCard(name="echo")
    handler = DefaultRequestHandler(Echo(), InMemoryTaskStore(), card)
    app = Starlette(routes=[*create_agent_card_routes(card), *create_jsonrpc_routes(handler, "/")])
    async with serving(Agent(ScriptedModel()), wrap=lambda _: app) as api:
        card.supported_interfaces.add(url=api.url, protocol_binding="JSONRPC", protocol_version="1.0")
        model = ScriptedModel(call("remote_agent", goal="hello"), "Done.")
        await Agent(model, tools=[RemoteAgent(api.url)]).run("Go.")
        assert model.requests[1].messages[-1].text == "HELLO"
        card.supported_interfaces[0].url = api.url.replace("127.0.0.1", "localhost")
        with pytest.raises(ToolError, match="another server"):
            await RemoteAgent(api.url, token=TOKEN).send("hello")


async def test_configured_peers_are_an_agents_tools_and_a_guests_targets(tmp_path, monkeypatch):
    async with serving(Agent(model := ScriptedModel("Noted."))) as api:
        peers = f'peers.desk = {{ url = "{api.url}/v1/a2a/agent", token_env = "DESK_TOKEN" }}\n'
        (file := tmp_path / "stoic.toml").write_text(
            f'[[agents]]\nmodel = "openai:m"\n{peers}[[agents]]\nname = "g"\nguest = "g.py"\n{peers}'
        )
        config = load_config(file)
        (tmp_path / "g.py").touch()
        with pytest.raises(StoicError, match="DESK_TOKEN is not set"):
            Fleet.configured(config)
        monkeypatch.setenv("DESK_TOKEN", TOKEN)
        fleet = Fleet.configured(config)
        assert [each.name for each in await internals(fleet.agents["agent"]).toolsets[0].tools()] == ["desk"]
        task = await grants_of(fleet.guests["g"].box).peers["desk"]({"disk": 99})
        async with client_of(api) as client:

            async def artifacts():
                return (await client.get_task(types.GetTaskRequest(id=task))).artifacts

            assert (await eventually(artifacts))[0].parts[0].text == "Noted."
        with pytest.raises(ToolError, match="wants a token"):
            await RemoteAgent(f"{api.url}/v1/a2a/agent", token="wrong").send("Hi.")
    assert model.requests[0].messages[0].text == '{"disk":99}'


@pytest.mark.parametrize(
    ("peer", "words"),
    [
        ('"ftp://x"', "not the URL"),
        ('{ url = "http://x", token = "t" }', "token_env"),
        ("{}", "'url' is missing"),
    ],
)
def test_a_mistake_in_a_peer_is_named(tmp_path, peer, words):
    (file := tmp_path / "stoic.toml").write_text(f'[[agents]]\nmodel = "local"\npeers.desk = {peer}')
    with pytest.raises(StoicError, match=f"peer 'desk'.*{words}"):
        load_config(file)


async def test_a_call_in_doubt_takes_only_an_explicit_answer():
    agent = Bank(("after", ConnectionError())).agent("ask")
    async with serving(agent) as api, client_of(api, streaming=False) as client:
        task = await send(client, "Pay.")
        assert 'pay {"cents":5} is in doubt' in task.status.message.parts[0].text
        with pytest.raises(errors.InvalidParamsError, match="still in doubt"):
            await send(client, "yes", task_id=task.id)
        await send(client, "answer: receipt 7", task_id=task.id)
    assert agent.model.requests[-1].messages[-1].text == "receipt 7"
