import asyncio

import aiohttp
import pytest
from acp import schema

from stoic import Agent, Blocked, Image, Limits, OutputError, ProviderError, UsageError
from stoic._util.secrets import protect
from stoic.acp import ACP
from stoic.kernel import events as ev
from stoic.kernel.exchange import Request
from stoic.kernel.messages import Message, ToolSpec
from stoic.testing import call
from stoic.tools import MCP
from tests.acp.helpers import REFUSED, lent, result, say, shell
from tests.support.agents import Stall, add, scripted
from tests.support.documents import BRIEF, BRIEF_AS_TEXT, CALL
from tests.tools.mcp.helpers import until, use


@pytest.mark.parametrize("http", [True, False], ids=["over http", "over stdio"])
async def test_a_think_calls_a_closure_and_gives_a_typed_value(agent_on, script, http):
    seen = []

    def look_up(word: str):
        seen.append(word)
        return "Two."

    agent = await agent_on([lent("look_up", word="é"), result([1, 2])], settings={"http": http})
    assert await agent.think(list[int]).text("Use").tool(look_up) == [1, 2]
    assert (seen, script.noted("result")) == (["é"], ["Two.", "Accepted."])
    assert len(script.noted("closed")) == 1


async def test_a_run_streams_and_logs_what_the_agent_does(agent_on, script):
    protect(secret := "acp-secret-0123456789")
    read = ["report", {"sessionUpdate": "tool_call", "toolCallId": "r", "title": f"Read {secret}"}]
    steps = [["say", "Hm.", "agent_thought_chunk"], say("Looking."), read, lent("add", x=1, y=2), say("3.")]
    agent = await agent_on(steps, tools=[add], instructions="Be brief.")
    *events, done = [event async for event in agent.stream("Add.", session="s")]
    kinds = [type(event).__name__ for event in events]
    assert kinds == ["ThinkingDelta", "TextDelta", "ToolCall", "ToolResult", "TextDelta"]
    assert (done.status, done.result.text) == ("completed", "Looking.\n\n3.")
    assert (done.usage.input_tokens, done.usage.cached_tokens, done.usage.output_tokens) == (15, 5, 2)
    assert script.noted("prompt")[0].startswith("Be brief.\n\nAdd.")
    log = map(ev.decode_event, await agent.store.read("s", 0, 100))
    (report,) = [event for event in log if isinstance(event, ev.Reported)]
    assert (report.kind, report.data["title"]) == ("tool_call", "Read [redacted]")


async def test_the_agents_messages_are_kept_apart(agent_on):
    chunk = {"sessionUpdate": "agent_message_chunk"}
    steps = [
        ["report", chunk | {"messageId": key, "content": {"type": "text", "text": text}}]
        for key, text in [("a", "Look"), (None, "ing"), ("a", "."), ("b", "Done.")]
    ]
    assert (await (await agent_on(steps)).run("Go")).text == "Looking.\n\nDone."


@pytest.mark.parametrize("total, expected", [(30, (10, 20)), (35, (15, 20)), (38, (10, 28)), (43, (15, 28))])
async def test_the_total_shows_whether_cached_and_thought_tokens_are_extra(agent_on, total, expected):
    counts = {"total_tokens": total, "output_tokens": 20, "thought_tokens": 8}
    usage = (await (await agent_on([say("Hi.")], settings={"usage": counts})).run("Go")).usage
    assert (usage.input_tokens, usage.output_tokens) == expected


async def test_prose_is_sent_back_in_the_same_session(agent_on, script):
    agent = await agent_on([say("Seven.")], [result(7)])
    assert await agent.think(int).text("Pick a number.") == 7
    assert len(script.noted("session")) == 1
    assert script.noted("prompt")[1] == "Give your answer by calling return_result(result=...), not in prose."


async def test_an_agent_that_is_out_of_tries_is_cancelled(agent_on, script):
    agent = await agent_on([result("a"), result("b"), result(3), ["wait"]])
    with pytest.raises(OutputError, match="2 tries") as caught:
        await agent.think(int, tries=2).text("Pick a number.")
    assert (caught.value.last_try, len(script.noted("cancel"))) == ("b", 1)


async def test_nothing_runs_after_the_answer_and_a_lingering_agent_is_cancelled(agent_on, script):
    stall = Stall()
    agent = await agent_on([result(1), lent("stall"), ["wait"]], tools=[stall.tool], timeout=1)
    assert await agent.think(int).text("Go") == 1
    assert (stall.runs, len(script.noted("cancel"))) == (0, 1)


async def test_a_continued_session_is_given_its_history(agent_on, script):
    before = scripted(call("add", x=17, y=28), "It is 45.", tools=[add])
    await before.run("Add them.", session="s")
    await (await agent_on([say("90.")], store=before.store)).run("Twice that?", session="s")
    (prompt,) = script.noted("prompt")
    places = [
        prompt.index(part) for part in ("Add them.", '"x":17', '"text":"45"', "It is 45.", "Twice that?")
    ]
    assert places == sorted(places)


async def test_a_woken_run_is_told_of_the_calls_that_it_had_made(agent_on, script):
    stall = Stall()
    agent = await agent_on([lent("add", x=1, y=2), lent("stall")], tools=[add, stall.tool])
    await stall.crash(agent.run("Go", session="s"))
    script([say("Done.")])
    assert (await agent.wake("s")).text == "Done."
    assert '- add {"x":1,"y":2}: 3\n- stall {}: This call was cut short' in script.noted("prompt")[1]
    assert stall.runs == 1


async def test_gathered_and_nested_thinks_keep_apart(agent_on):
    agent = await agent_on([["echo"]])
    words = [f"word {number}" for number in range(8)]
    assert await asyncio.gather(*(agent.think(str).text(word) for word in words)) == words

    async def inner():
        return await agent.think(str).text("inside")

    outer = await scripted(call("inner"), "Done.", tools=[inner]).run("Go")
    assert outer.messages[2].text == "inside"


async def test_waiting_for_a_tool_is_not_silence(agent_on):
    async def slow():
        await asyncio.sleep(1.3)

    agent = await agent_on([lent("slow"), say("Done.")], tools=[slow], timeout=1)
    assert (await agent.run("Go")).text == "Done."


@pytest.mark.parametrize("stop, status", [("refusal", "refused"), ("max_tokens", "truncated")])
async def test_the_agents_reason_to_stop_is_the_status(agent_on, stop, status):
    assert (await (await agent_on([say("Well"), ["stop", stop]])).run("Go")).status == status


async def test_limits_of_cost_and_time_cancel_the_turn(agent_on, script):
    cost = {"sessionUpdate": "usage_update", "used": 1, "size": 9, "cost": {"amount": 0.3, "currency": "USD"}}
    agent = await agent_on([say("So"), ["report", cost], ["wait"]])
    costly = await agent.run("Go", limits=Limits(usd=0.25))
    assert (costly.status, costly.usage.usd) == ("cost_budget", 0.3)
    assert (await agent.run("Go", limits=Limits(seconds=1))).status == "timeout"
    assert len(script.noted("cancel")) == 2


async def test_a_guardrail_sees_a_typed_answer(agent_on):
    class Guard:
        def check_output(self, text):
            if "rude" in text:
                raise Blocked("Too rude.")

    agent = await agent_on([result("rude"), ["wait"]], guardrails=[Guard()])
    with pytest.raises(OutputError, match=r"blocked\. Too rude"):
        await agent.think(str).text("Go")


async def test_a_goal_is_never_one_of_the_agents_commands(agent_on, script):
    await (await agent_on([say("No.")])).run("/logout")
    assert script.noted("prompt") == ["Message:\n/logout"]


async def test_images_go_only_to_an_agent_that_takes_them(agent_on, script):
    goal = ["See.", Image(b"png", "image/png")]
    with pytest.raises(ProviderError, match="does not take images"):
        await (await agent_on([say("Seen.")])).run(goal)
    offers = {"offers": {"promptCapabilities": {"image": True}}}
    await (await agent_on([say("Seen.")], settings=offers)).run(goal)
    assert script.noted("prompt") == ["See.\n[image]"]


async def test_it_gets_a_documents_text_and_audio_only_if_it_takes_it(agent_on, script):
    def get_file():
        """Get the file."""
        return BRIEF

    with pytest.raises(UsageError, match="cannot take audio"):
        await (await agent_on([say("Heard.")])).run([CALL])
    offers = {"offers": {"promptCapabilities": {"audio": True}}}
    await (await agent_on([lent("get_file"), say("Heard.")], settings=offers, tools=[get_file])).run(
        [BRIEF, CALL]
    )
    assert script.noted("prompt")[0].startswith(f"{BRIEF_AS_TEXT}\n[image]")
    assert "The code is 4471." in str(script.noted("result"))


async def test_outside_a_run_it_answers_with_no_permissions(agent_on, script):
    model = (await agent_on([shell("ls"), say("Fine.")])).model
    messages = [Message("user", "Judge.")]
    assert (await model.complete(Request(messages=messages), lambda event: None)).text == "Fine."
    assert (script.noted("answer"), script.noted("session")) == ([REFUSED], [None])
    with pytest.raises(UsageError, match="whole model"):
        await model.complete(Request(messages=messages, tools=[ToolSpec("a", "", {})]), print)


async def test_the_lending_server_serves_only_its_session(agent_on, script):
    agent = await agent_on([["wait"]], tools=[add])
    runs = [asyncio.create_task(agent.run("Go", session=name)) for name in "ab"]
    await until(lambda: len(script.noted("waiting")) == 2)
    first, second = script.noted("session")
    own, other = ({"Authorization": each["headers"][0]["value"]} for each in (first, second))
    async with aiohttp.ClientSession() as http:
        for headers, body, status in [({}, "{}", 403), (other, "{}", 403), (own, "[", 400)]:
            assert (await http.post(first["url"], data=body, headers=headers)).status == status
        official_client = MCP(first["url"], headers=own)
        assert (await use(official_client, "add", x=2, y=3)).text == "5"
        await official_client.aclose()
        for name in "ab":
            await agent.interrupt(name)
        assert [each.status for each in await asyncio.gather(*runs)] == ["user_abort"] * 2
        with pytest.raises(aiohttp.ClientConnectionError):
            await http.post(first["url"], data="{}", headers=own)


async def test_a_borrowed_connection_keeps_its_own_sessions(connect, script):
    class Client:
        heard = ""

        async def session_update(self, session_id, update, **_):
            self.heard += update.content.text

        async def request_permission(self, **_):
            return {"outcome": {"outcome": "selected", "optionId": "id-allow_always"}}

    script([shell("ls"), say("Hello.")])
    connection, _ = await connect(client := Client())
    async with Agent(ACP.from_connection(connection), store=":memory:") as agent:
        assert (await agent.run("Go")).text == "Hello."
    theirs = await connection.new_session(cwd=str(script.folder))
    await connection.prompt(theirs.session_id, [schema.TextContentBlock(text="Go")])
    assert (client.heard, script.noted("answer")) == ("Hello.", [REFUSED, "allow_always"])
