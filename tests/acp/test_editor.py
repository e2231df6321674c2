"""`stoic acp`, driven by the ACP package's own client."""

import asyncio
import json
import sys
from base64 import b64encode
from typing import get_args

import pytest
from acp import RequestError, schema

from stoic import Agent, Flow, UsageError, workflow
from stoic.acp import ACP
from stoic.config.build import AgentSource, resume_in
from stoic.config.schema import load_config
from stoic.governance import Governance
from stoic.kernel.events import Status
from stoic.server.acp import host
from stoic.service.fleet import Fleet
from stoic.testing import ScriptedModel, call
from tests.acp import editor_parts
from tests.acp.editor import CONFIG, Editor, calls
from tests.acp.helpers import lent, say
from tests.support.command_line import stoic
from tests.tools.mcp.helpers import until

REFUND = calls(refund={"usd": 7})
FORMS = {"elicitation": {"form": {}}}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    (tmp_path / "stoic.toml").write_text(CONFIG)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])
    return tmp_path


def paid(folder):
    return (folder / "paid.txt").read_text().split() if (folder / "paid.txt").exists() else []


def helper(folder):
    return AgentSource(str(folder), str(folder / "stoic.toml"), "helper").build()


async def test_an_approval_and_a_reload_after_a_kill_with_a_call_still_waiting(folder):
    first = Editor(folder, "allow_once")
    async with first.process() as process:
        assert await first.prompt(calls(noisy={})) == "end_turn"
        assert await first.prompt(REFUND) == "end_turn"
        assert (first.text(), paid(folder)) == ("Got: Quiet now.Got: Refunded 7.", ["7"])
        waiting = asyncio.create_task(first.prompt(calls(refund={"usd": 8})))
        await until(lambda: len(first.dialogs) == 2)
        process.kill()
        with pytest.raises(ConnectionError):
            await waiting
    assert (folder / "stderr.txt").read_text() == "from print\nfrom the descriptor\nfrom a child\n"

    second = Editor(folder, "allow_once")
    async with second.process(cwd=folder.parent):  # The session's folder has the stoic.toml.
        (listed,) = (await second.agent.list_sessions(cwd=str(folder))).sessions
        await second.load(listed.session_id)
        await until(lambda: second.text() == "Got: Quiet now.Got: Refunded 7.Got: Refunded 8.")
    assert second.text("user_message_chunk") == calls(noisy={}) + REFUND + calls(refund={"usd": 8})
    assert second.statuses == [("noisy", "completed"), ("refund", "completed"), ("refund", "completed")]
    assert (paid(folder), [each.raw_input["usd"] for each in second.dialogs]) == (["7", "8"], [8])
    assert stoic("audit", "--json", cwd=folder).stdout.count(", in Test") == 2


async def test_one_file_serves_any_folder_and_its_sessions_stay_in_theirs(folder):
    (project := folder / "project").mkdir()
    editor = Editor(project)
    async with editor.process("--config", folder / "stoic.toml"):
        await editor.prompt(calls(write_file={"path": "a.txt", "content": "one"}))
        editor.folder = folder
        assert (await editor.agent.list_sessions(cwd=str(folder))).sessions == []
        with pytest.raises(RequestError, match=f"was started in {project}"):
            await editor.load(editor.session)
        editor.folder = project
    assert ((project / "a.txt").read_text(), (folder / "a.txt").exists()) == ("one", False)
    fleet = Fleet.configured(load_config(folder / "stoic.toml"))
    info = await fleet.store.info(editor.session)
    assert not fleet.owns(info)
    with pytest.raises(UsageError, match="in the editor"):
        await fleet.check_is_no_others(info.id)
    async with resume_in(info).build() as woken:  # As `stoic wake` builds it.
        await woken.run(calls(write_file={"path": "a.txt", "content": "two"}), session=info.id)
    assert (project / "a.txt").read_text() == "two"
    await fleet.aclose()


async def test_text_and_reasoning_stream_and_a_load_shows_the_same(folder):
    picture = schema.ImageContentBlock(data=b64encode(b"dots").decode(), mime_type="image/png")
    file = {"uri": "file:///my%20app/a.py#L1:2", "text": "x = 1", "mimeType": "application/x-python"}
    link = schema.ResourceContentBlock(name="b.py", uri="file:///my%20app/b.py")
    async with Editor(folder).connected() as live:
        await live.prompt("See", picture, schema.EmbeddedResourceContentBlock(resource=file), link)
    assert live.text() == (
        "You said: See | [image] dots | [document: /my app/a.py#L1:2] x = 1 | [b.py](/my app/b.py)"
    )
    assert (live.text("agent_thought_chunk"), live.of("user_message_chunk")) == ("Let me echo.", [])
    async with Editor(folder).connected() as later:
        await later.load(live.session)
        await later.load(live.session)
        await asyncio.sleep(0)
        assert (later.text(), later.text("agent_thought_chunk")) == (live.text() * 2, "Let me echo." * 2)
        _, image, document, *_ = (each["content"] for each in later.of("user_message_chunk"))
        assert (image["data"], document["resource"]["uri"]) == (picture.data, file["uri"])
        later.updates.clear()
        await later.agent.resume_session(cwd=str(folder), session_id=live.session)
        await later.prompt("More")
        assert [each["content"]["text"] for each in later.of("agent_message_chunk")] == [
            "You",
            " said:",
            " More",
        ]


async def test_calls_show_their_files_their_changes_the_plan_and_why_they_failed(folder):
    async with Editor(folder).connected() as editor:
        await editor.prompt(calls(write_file={"path": "a.txt", "content": "one"}))
        await editor.prompt(calls(edit_file={"path": "a.txt", "old": "one", "new": "two"}))
        await editor.prompt(calls(edit_file={"path": "a.txt", "old": "one", "new": "three"}))
        await editor.prompt(calls(plan={"steps": [{"step": "Read", "status": "done"}, {"step": "Fix"}]}))
    _, edit, failed, _ = editor.calls.values()
    path = str(folder / "a.txt")
    assert (edit["kind"], edit["locations"]) == ("edit", [{"path": path}])
    assert edit["content"][0] == {"type": "diff", "path": path, "oldText": "one", "newText": "two"}
    assert [
        each.get("status") for each in editor.updates if each.get("toolCallId") == edit["toolCallId"]
    ] == [*("pending", "in_progress", "completed")]
    assert (failed["status"], "not in a.txt" in json.dumps(failed["content"])) == ("failed", True)
    (plan,) = editor.of("plan")
    assert [(e["content"], e["status"]) for e in plan["entries"]] == [
        ("Read", "completed"),
        ("Fix", "pending"),
    ]


async def test_a_request_shows_every_argument_as_text_and_a_denial_holds(folder):
    async with Editor(folder, "reject_once").connected() as editor:
        await editor.prompt(calls(refund={"usd": "7", "note": "x" * 500 + "```\u202eend"}))
    (asked,) = editor.dialogs
    shown = asked.content[0].content.text
    assert (shown[:5], "```\\u202eend" in shown, asked.raw_input["usd"]) == ("````\n", True, 7)
    assert (editor.statuses, paid(folder)) == ([("refund", "failed")], [])


@pytest.mark.parametrize(
    "choice", [None, "no such option", RequestError.method_not_found("it")], ids=["dismissed", "odd", "error"]
)
async def test_a_request_with_no_clear_answer_leaves_the_call_waiting(folder, choice):
    async with Editor(folder, choice, "allow_once", choice).connected() as editor:
        assert await editor.prompt(REFUND) == "end_turn"
        assert ("refund waits for approval" in editor.text(), paid(folder)) == (True, [])
        await editor.prompt("/continue")
        await editor.prompt(REFUND)
        await editor.prompt("Never mind")
    assert (editor.statuses, paid(folder)) == ([("refund", "completed"), ("refund", "failed")], ["7"])


async def test_each_call_of_a_turn_is_asked_about_once_and_a_hang_up_leaves_it_waiting(folder):
    async with Editor(folder, None, "allow_once").connected() as editor:
        await editor.prompt(calls(["refund", {"usd": 1}], ["refund", {"usd": 2}]))
        assert (len(editor.dialogs), paid(folder)) == (2, ["2"])
        turn = asyncio.create_task(editor.prompt("/continue"))
        await until(lambda: len(editor.dialogs) == 3)
    await asyncio.gather(turn, return_exceptions=True)
    async with helper(folder) as other:
        assert [each.arguments["usd"] for each in await other.pending(editor.session)] == [1]


async def test_a_workflows_question_takes_no_for_a_no_and_its_step_is_asked_about(folder):
    @workflow(store=":memory:", governance=Governance(ask=["refund"]))
    async def repay(flow: Flow, usd: int) -> str:
        return await flow.step(editor_parts.refund, usd) if await flow.ask("Sure?") else "Declined."

    agent = Agent(editor_parts.model(), tools=[repay.as_tool()], store=":memory:")
    async with Editor(folder, "allow_once").connected(build=lambda _: agent) as editor:
        for message in (calls(repay={"usd": 1}), "no", calls(repay={"usd": 2}), "yes"):
            await editor.prompt(message)
    assert (paid(folder), {status for _, status in editor.statuses}) == (["2"], {"completed"})


async def test_a_request_is_withdrawn_when_someone_else_settles_the_call(folder):
    async with Editor(folder).connected() as editor, helper(folder) as other:
        turn = asyncio.create_task(editor.prompt(REFUND))
        await until(lambda: editor.dialogs)
        assert (await other.store.info(editor.session)).status == "suspended"
        await other.approve(editor.session, editor.dialogs[0].tool_call_id)
        assert (await turn, editor.withdrawn, paid(folder)) == ("end_turn", 1, ["7"])


async def test_a_call_is_asked_about_while_another_is_in_the_background(folder):
    async with Editor(folder, "allow_once").connected() as editor:
        assert await editor.prompt(calls(hang={}, refund={"usd": 7})) == "end_turn"
    assert editor.statuses == [("hang", "completed"), ("refund", "completed")]


@pytest.mark.parametrize("is_below", [False, True])
async def test_a_call_that_cannot_wait_in_the_log_is_asked_about_at_once(folder, script, connect, is_below):
    script([lent("refund", usd=7), say("Done.")])
    connection, initialized = await connect()
    model, rules = ACP.from_connection(connection, initialized=initialized), Governance(ask=["refund"])
    agent = Agent(model, name="coder", tools=[editor_parts.refund], governance=rules, store=":memory:")
    if is_below:
        agent = Agent(
            ScriptedModel(call("coder", goal="Go"), "Done."), tools=[agent.as_tool()], store=":memory:"
        )
    async with Editor(folder, "allow_once").connected(build=lambda _: agent) as editor:
        assert await editor.prompt("Go") == "end_turn"
    assert (editor.text(), editor.statuses[-1], paid(folder)) == ("Done.", ("refund", "completed"), ["7"])


async def test_a_sub_agents_calls_are_shown_and_asked_about_and_a_handoff_is_said(folder):
    async with Editor(folder, "allow_once").connected() as editor:
        await editor.prompt(calls(clerk={"goal": REFUND}))
        assert editor.text() == "Got: Got: Refunded 7."
        await editor.prompt(calls(transfer_to_billing={}))
    assert editor.dialogs[0].title.startswith("clerk: refund(usd=7")
    assert "(helper hands over to billing.)" in editor.text()
    assert editor.statuses[:2] == [("clerk", "completed"), ("refund", "completed")]
    async with Editor(folder).connected() as later:
        await later.load(editor.session)
    assert (later.statuses, later.text()) == (editor.statuses, editor.text())


@pytest.mark.parametrize("message", [calls(sleep={}), REFUND], ids=["running", "waiting"])
async def test_cancelling_ends_the_run_and_the_session_goes_on(folder, message):
    async with Editor(folder).connected() as editor, helper(folder) as other:
        turn = asyncio.create_task(editor.prompt(message))
        await until(lambda: editor.dialogs or "Asleep." in str(editor.calls))
        await editor.agent.cancel(editor.session)
        assert (await turn, editor.statuses[0][1]) == ("cancelled", "failed")
        assert (await other.store.info(editor.session)).status == "user_abort"
        assert (await editor.prompt("Hi"), editor.text(), paid(folder)) == ("end_turn", "You said: Hi", [])


async def test_a_cancel_that_follows_its_prompt_at_once_leaves_nothing_running(folder):
    async with Editor(folder).connected() as editor, helper(folder) as other:
        await editor.new()
        for pause in (0, 0.001, 0.003, 0.01):
            turn = asyncio.create_task(editor.prompt(calls(sleep={})))
            for each in (0, 0, 0, pause):  # By then the prompt has been sent.
                await asyncio.sleep(each)
            await editor.agent.cancel(editor.session)
            assert await turn == "cancelled"
            assert {each.status for each in await other.store.sessions()} <= {"user_abort"}


async def test_a_question_is_a_form_if_the_editor_has_them(folder):
    async with Editor(folder, {"answer": "Oslo"}, None).connected(**FORMS) as editor:
        await editor.prompt(calls(ask_user={"question": "Where?"}))
        assert (editor.dialogs, editor.text()) == (["Where?"], "Got: Oslo")
        await editor.prompt(calls(ask_user={"question": "When?"}))
    assert editor.statuses == [("ask_user", "completed"), ("ask_user", "failed")]


async def test_otherwise_the_next_message_answers_it_even_after_a_reload(folder):
    async with Editor(folder).connected() as first:
        await first.prompt(calls(ask_user={"question": "Where?"}))
    async with Editor(folder).connected() as editor:
        await editor.load(first.session)
        await until(lambda: "Where?" in editor.text())
        await editor.prompt("Oslo")
        assert editor.text() == f"{first.text()}Got: Oslo"
        await editor.prompt(calls(ask_user={"question": "When?"}))
        await editor.prompt("/skip")
    assert editor.statuses == [("ask_user", "completed"), ("ask_user", "failed")]


async def cut_off_in_a_charge(folder):
    async with helper(folder) as agent:
        run = asyncio.create_task(agent.run(calls(charge={"usd": 5}), session="s"))
        await until(lambda: paid(folder))
        run.cancel()
        await asyncio.wait([run])


@pytest.mark.parametrize("has_forms", [False, True])
@pytest.mark.parametrize(
    "word, times, status", [("yes", 1, "completed"), ("no", 2, "completed"), ("unknown", 1, "failed")]
)
async def test_the_user_says_whether_a_call_that_was_cut_off_took_effect(
    folder, has_forms, word, times, status
):
    await cut_off_in_a_charge(folder)
    async with Editor(folder, {"happened": word}).connected(**FORMS if has_forms else {}) as editor:
        await editor.load("s")
        await editor.prompt("/continue")
        if not has_forms:
            with pytest.raises(RequestError, match="Answer yes, no or unknown"):
                await editor.prompt("Go on")
            await editor.prompt(word.title())
    assert "the last run is not finished" in editor.text()
    assert (editor.statuses, len(paid(folder))) == ([("charge", status)], times)


async def test_a_new_message_ends_a_run_that_was_cut_off_or_takes_the_place_of_a_dialog(folder):
    await cut_off_in_a_charge(folder)
    async with Editor(folder).connected() as editor:
        await editor.load("s")
        turn = asyncio.create_task(editor.prompt(REFUND))
        await until(lambda: editor.dialogs)
        await editor.load("s")
        await until(lambda: len(editor.dialogs) == 2)
        assert (await turn, await editor.prompt("Hi")) == ("cancelled", "end_turn")
    assert ("Got:" in editor.text(), editor.withdrawn, paid(folder)) == (False, 2, ["5"])
    assert editor.statuses == [("charge", "failed"), ("refund", "failed")]


async def test_a_limit_a_guardrail_and_a_failure_each_say_why(folder):
    assert host._STOP_REASONS.keys() == set(get_args(Status)) - {"error"}
    async with Editor(folder).connected("brief") as editor:
        assert await editor.prompt(calls(plan={"steps": []})) == "max_turn_requests"
        assert "limit of turns" in editor.text()
    async with Editor(folder).connected() as editor:
        assert (await editor.prompt("forbidden"), "is not allowed" in editor.text()) == ("refusal", True)
        with pytest.raises(RequestError, match=r"The model is down.*/continue"):
            await editor.prompt("fail")
        (folder / "mended").touch()
        assert (await editor.prompt("/continue"), editor.text()[-14:]) == ("end_turn", "You said: fail")


async def test_a_typed_answer_is_shown_as_json(folder):
    agent = Agent(ScriptedModel(call("return_result", result=[1])), output=list[int], store=":memory:")
    async with Editor(folder).connected(build=lambda _: agent) as editor:
        await editor.prompt("Go")
    assert (editor.text().split(), editor.calls) == (["```json", "[", "1", "]", "```"], {})


@pytest.mark.filterwarnings("ignore:The rules name")
async def test_the_editors_servers_join_the_agent_and_all_that_is_left_out_is_said(folder):
    (folder / "calc.py").write_text(
        "import os\nfrom mcp.server import MCPServer\ns = MCPServer('calc')\n"
        "@s.tool()\ndef where() -> str: return os.environ['MARK'] + os.getcwd()\ns.run()"
    )
    mark = [schema.EnvVariable(name="MARK", value="in ")]
    servers = [
        schema.McpServerStdio(name="calc", command=sys.executable, args=[str(folder / "calc.py")], env=mark),
        schema.McpServerStdio(name="gone", command="no-such-program", args=[], env=[]),
    ]
    (folder / "stoic.toml").write_text(CONFIG.replace('ask = ["refund"]', 'ask = ["calc_*"]'))
    async with Editor(folder, "allow_once").connected(session={"notices": {}}) as editor:
        await editor.new(mcp_servers=servers, additional_directories=[str(folder.parent)])
        await editor.prompt(calls(calc_where={}))
    assert (editor.text(), len(editor.dialogs)) == (f"Got: in {folder}", 1)
    folders, gone = (each["title"] for each in editor.of("notice"))
    assert ("additional folders" in folders, "'gone' is left out" in gone) == (True, True)

    async with Editor(folder).connected("brief", takes_servers=False) as editor:
        editor.folder = folder.parent
        await editor.new(mcp_servers=servers[:1])
        editor.folder = folder
        first = editor.session
        await editor.new()
        await editor.prompt("Hi")
        assert f"no workspace run in {folder.parent}" in editor.text()
        await editor.agent.close_session(editor.session)
        editor.session = first
        await editor.prompt("Hi")
    assert f"workspace is {folder}, not {folder.parent}" in editor.text()
    assert "'calc' is left out. stoic acp was started with --no-mcp" in editor.text()


async def test_a_bad_request_says_what_is_wrong_and_the_next_one_works(folder):
    async with Editor(folder).connected("brief") as other:
        await other.prompt("Hi")
    async with Editor(folder).connected() as editor:
        for request, problem in [
            (lambda: editor.agent.new_session(cwd="relative"), "full path of a folder"),
            (lambda: editor.load(other.session), "belongs to the agent 'brief'"),
            (lambda: editor.load("nothing"), "no session 'nothing'"),
            (lambda: editor.prompt("Hi"), "is not open"),
        ]:
            with pytest.raises(RequestError, match=problem):
                await request()
        await editor.new()
        for part, problem in [
            (" ", "goal is empty"),
            ("/continue", "no run to go on with"),
            ("/skip", "No question waits"),
            (schema.ImageContentBlock(data="?", mime_type="image/png"), "not valid base64"),
        ]:
            with pytest.raises(RequestError, match=problem):
                await editor.prompt(part)
        assert await editor.prompt("Hi") == "end_turn"
