"""Versions 6 and 7 of the real `ai` package, against a real server."""

import asyncio
import json
import socket
import subprocess
import sys
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path

from stoic import Agent, Discard, Document, ProviderError, TextDelta, ToolCallDelta
from stoic.governance import Governance
from stoic.kernel.hosted import Citation, HostedCall
from stoic.providers import Reply
from stoic.testing import ScriptedModel, call
from tests.server.chat import shop as shop_module
from tests.server.chat.shop import authenticate, cancel, effects, shop
from tests.server.chat.use_chat import node_with
from tests.support.command_line import wait_until
from tests.support.serving import free_port, serving


@asynccontextmanager
async def chatting(open_page, agent=None, **options):
    async with serving(agent or shop(), authenticate=authenticate) as api:
        page = await open_page(api.url, "ann", **options)
        page.api = api
        yield page


async def check_survives_a_reload(page):
    again = await page.reloaded()
    assert (again.shown, again.error) == (page.shown, None)
    assert [each["id"] for each in again.messages] == [each["id"] for each in page.messages]
    assert "SECRET" not in json.dumps([page.messages, again.messages])
    return again


async def test_an_approval_a_browser_tool_and_a_question_each_outlast_a_reload(open_page):
    async with chatting(open_page) as page:
        await page.say("cancel")
        assert page.shown == ["cancel", "On it. | cancel: approval-requested"]
        assert (page.part("tool-cancel")["input"], effects()) == ({"order": 7}, [])
        page = await check_survives_a_reload(page)
        await page.decide()
        assert page.shown[1] == "On it. | cancel: output-available | Heard: Cancelled 7."
        await page.say("locate")
        assert page.shown[3] == 'On it. | locate: output-available | Heard: {"city":"Oslo"}'
        await page.say("pick")
        assert (page.ran, page.posts, effects()) == ([{}], 4, ["cancel"])
        page = await check_survives_a_reload(page)
        question = page.part("tool-question")
        assert question["input"] == {"question": "Which colour?"}
        await page.do("addToolOutput", {"toolCallId": question["toolCallId"], "output": "red"})
        assert page.shown[5].endswith("question: output-available | Heard: Picked red.")
        assert (await check_survives_a_reload(page)).ran == []


async def test_a_browser_tool_that_a_closed_page_left_runs_after_a_reload(open_page):
    async with chatting(open_page, runs_tools=False) as page:
        await page.say("locate")
        page = await page.reloaded(runsTools=True)
        assert page.shown == ["locate", 'On it. | locate: output-available | Heard: {"city":"Oslo"}']


async def test_a_browser_tool_runs_only_once_the_gate_has_passed_it(open_page):
    async with chatting(open_page, shop(governance=Governance(confirm=["locate"]))) as page:
        assert (await page.say("locate")).ran == []
        await page.decide()
        assert (page.ran, page.posts, page.shown[1][-15:]) == ([{}], 3, '{"city":"Oslo"}')
        await page.say("locate")
        await page.decide(False, reason="Not now.")
        assert page.ran == [{}]
        assert page.shown[3] == "On it. | locate: output-denied | Heard: This call was denied: Not now."
        await check_survives_a_reload(page)


async def test_a_call_for_someone_else_is_shown_as_waiting_while_the_chat_goes_on(open_page):
    async with chatting(open_page) as page:
        await page.say("refund")
        id = page.part("tool-refund")["toolCallId"]
        assert page.messages[1]["metadata"]["waiting"] == [{"toolCallId": id, "kind": "other"}]
        await page.say("Hello?")
        assert page.shown == ["refund", "On it. | refund: input-available", "Hello?", "Heard: Hello?"]
        assert page.messages[3]["metadata"]["status"] == "completed"
        assert "usd>123" not in json.dumps((await check_survives_a_reload(page)).messages)
        await page.api(f"POST /sessions/c/calls/{id}/approve", headers={"authorization": "Bearer boss"})
        await page.api.reaches("c?tenant=acme", "completed")
        page = await page.reloaded()
        assert page.shown[1::2] == [
            "On it. | refund: output-available",
            "Heard: Hello? | Heard: Refunded 500.",
        ]


async def test_an_earlier_messages_call_can_still_be_confirmed(open_page):
    async with chatting(open_page) as page:
        await (await page.say("cancel")).say("Hello?")
        await (await page.decide()).do("sendMessage")
        assert page.shown[1] == "On it. | cancel: output-available | Heard: Cancelled 7."
        assert (page.shown[3], effects()) == ("Heard: Hello?", ["cancel"])


async def test_a_sub_agents_call_is_confirmed_and_its_words_are_not_shown(open_page):
    model = ScriptedModel(["SECRET aside", call("cancel", order=7)], "Gone.")
    clerk = Agent(model, name="clerk", tools=[cancel], store=":memory:")
    agent = shop(
        ScriptedModel(call("clerk", goal="Cancel it."), "Done."),
        tools=[clerk.as_tool(), cancel],
        governance=Governance(confirm=["cancel"]),
    )
    async with chatting(open_page, agent) as page:
        await page.say("Go.")
        await check_survives_a_reload(page)
        await (await page.decide()).do("sendMessage")
        assert page.shown[1] == "clerk: output-available | cancel: output-available | Done."
        await check_survives_a_reload(page)


async def test_reasoning_attachments_citations_handoffs_and_a_typed_answer(open_page):
    cited = [Citation("https://example.com/a", "A", "Quoted."), Citation("javascript:alert(1)", "B")]
    search = HostedCall("", "web_search", {"query": "a"}, "A")
    found = Reply("Found.", (call("transfer_to_billing"),), thinking="Hm.", citations=cited, hosted=[search])
    billing = Agent(
        ScriptedModel(call("return_result", result=[1, 2])),
        name="billing",
        output=list[int],
        store=":memory:",
    )
    agent = shop(ScriptedModel(found), handoffs=[billing])
    file = {
        "type": "file",
        "mediaType": "text/plain",
        "filename": "a.txt",
        "url": "data:text/plain;base64,aGk=",
    }
    async with chatting(open_page, agent) as page:
        await page.say("Read it.", files=[file])
        assert agent.model.requests[0].messages[0].content[0] == Document(b"hi", "text/plain", name="a.txt")
        for each in (page, await page.reloaded()):
            assert each.messages[0]["parts"][0] == file
            assert (each.part("reasoning")["text"], each.part("tool-web_search")["output"]) == ("Hm.", "A")
            assert (each.part("source-url")["url"], each.part("source-document")["title"]) == (
                cited[0].url,
                "B",
            )
            assert each.part("data-handoff")["data"] == {"agent": "billing", "giver": "agent"}
            assert each.part("data-output")["data"] == {"value": [1, 2], "isFinal": True}


class Stumbling(ScriptedModel):
    async def complete(self, request, emit):
        if not self.requests:
            emit(TextDelta("A false start"))
            emit(ToolCallDelta("0", "cancel", '{"order": 1'))
            await asyncio.sleep(0.2)
            emit(Discard())
        return await super().complete(request, emit)


async def test_what_is_discarded_goes_in_version_7_and_is_marked_in_6(open_page):
    async with chatting(open_page, shop(Stumbling("Hello."))) as page:
        await page.say("Hi.")
        assert (page.shown, page.error) == (["Hi.", "Hello."], None)
        assert ("A false start" in json.dumps(page.messages)) == (page.version == 6)


async def test_a_client_that_leaves_stops_nothing_and_a_reload_resumes_the_reply(open_page):
    async with chatting(open_page) as page:
        await (await page.say("slowly", until="Heard:")).do("stop")
        page = await page.reloaded(until="Heard:")
        assert page.shown == ["slowly", "Heard:"]
        Path("go").touch()
        await page.do(until='"completed"')
        assert page.shown == ["slowly", "Heard: slowly"]


async def test_regenerate_and_edit_take_back_words_and_never_a_call(open_page):
    model = ScriptedModel("One.", "Two.", "Three.", call("cancel", order=7), "Gone.", "It is gone.", "Yes.")
    async with chatting(open_page, shop(model, governance=None)) as page:
        await (await page.say("Hi.")).do("regenerate")
        assert page.shown == ["Hi.", "Two."]
        await page.say("Hello.", messageId=page.messages[0]["id"])
        assert (await check_survives_a_reload(page)).shown == ["Hello.", "Three."]
        await (await page.say("Cancel.")).do("regenerate")
        assert page.shown[2:] == ["Cancel.", "cancel: output-available | It is gone."]
        await check_survives_a_reload(page)
        await page.say("Is it gone?", messageId=page.messages[2]["id"])
        assert (await check_survives_a_reload(page)).shown[2:] == [
            "Is it gone?",
            "cancel: output-available | Yes.",
        ]
        seen = [[each.text for each in request.messages] for request in model.requests]
        assert seen[:3] == [["Hi."], ["Hi."], ["Hello."]]
        assert seen[5] == seen[4] == ["Hello.", "Three.", "Cancel.", "", "Cancelled 7."]
        assert (seen[6], effects()) == ([*seen[5], "Is it gone?"], ["cancel"])


async def test_a_failure_hides_its_cause_and_regenerate_tries_again(open_page):
    model = ScriptedModel(call("crash"), ProviderError("SECRET-key", "auth"), "Sorry.")
    async with chatting(open_page, shop(model)) as page:
        assert (await page.say("Hi.")).error == "The agent could not answer."
        assert (await check_survives_a_reload(page)).messages[1]["metadata"]["status"] == "error"
        await page.do("regenerate")
        assert (page.shown, page.error) == (["Hi.", "crash: output-error | Sorry."], None)


@contextmanager
def shop_process(port):
    def listens():
        with socket.socket() as probe:
            return process.poll() is not None or not probe.connect_ex(("127.0.0.1", port))

    with subprocess.Popen([sys.executable, shop_module.__file__, str(port)]) as process:
        try:
            wait_until(listens)
            yield
        finally:
            process.kill()


async def test_a_conversation_goes_on_across_a_kill_of_the_server():
    url = f"http://127.0.0.1:{(port := free_port())}"
    with node_with(6) as open_6, node_with(7) as open_7:
        with shop_process(port):
            chats = []
            for number, open_page in enumerate((open_6, open_7)):
                asked = await (await open_page(url, "ann", f"asked-{number}")).say("cancel")
                left = await (await open_page(url, "ann", f"left-{number}", runs_tools=False)).say("locate")
                cut = await (await open_page(url, "ann", f"cut-{number}")).say("slowly", until="Heard:")
                chats.append((asked, left, cut))
        for asked, _, cut in chats:
            assert (await cut.do()).error
            assert (await asked.decide()).error
        Path("go").touch()
        with shop_process(port):
            for asked, left, cut in chats:
                await asked.do("sendMessage")
                assert asked.shown == ["cancel", "On it. | cancel: output-available | Heard: Cancelled 7."]
                await check_survives_a_reload(asked)
                assert (await left.reloaded(runsTools=True)).shown[1].endswith('Heard: {"city":"Oslo"}')
                assert (await cut.reloaded()).shown == ["slowly", "Heard: slowly"]
    assert effects() == ["cancel", "cancel"]
