"""Documents and audio come in by every way that an image does."""

from base64 import b64encode

import pytest
from msgspec import json
from starlette.testclient import TestClient

from stoic import Audio, Blocked, Document, Image, UsageError, workflow
from stoic.server import create_app
from stoic.testing import call
from stoic.tools import Workspace
from tests.support.agents import results, scripted
from tests.support.command_line import stoic, write_config
from tests.support.documents import BRIEF, BRIEF_AS_TEXT, CALL, pdf_bytes
from tests.support.model_server import ModelServer
from tests.support.serving import TOKEN, serving

WAV = Audio(CALL.data, "audio/wav")
PARTS = [
    {"type": "text", "text": "Read."},
    {"type": "file", "file": {"filename": "brief.pdf", "file_data": BRIEF.as_url()}},
    {"type": "file", "file": {"filename": "brief.pdf", "file_data": b64encode(BRIEF.data).decode()}},
    {"type": "input_audio", "input_audio": {"data": b64encode(CALL.data).decode(), "format": "wav"}},
]


def files_seen(agent):
    contents = [
        each.content for each in agent.model.requests[-1].messages if not isinstance(each.content, str)
    ]
    return [part for content in contents for part in content if not isinstance(part, str)]


async def test_from_a_goal_a_think_a_result_and_a_history():
    def get_files(nested: bool = False):
        """Get them."""
        return {"file": BRIEF} if nested else ["Here.", BRIEF, CALL]

    script = [[call("get_files"), call("get_files", nested=True)], "Done.", call("return_result", result=2)]
    agent = scripted(*script, then="Done.", tools=[get_files])
    result = await (await agent.start([CALL])).result()
    assert files_seen(agent) == [CALL, BRIEF, CALL]
    assert "is a Document, which can be returned only alone or in a list" in results(result)[1]
    assert await agent.think(int).text("How many pages?").display(BRIEF) == 2
    assert files_seen(agent) == [BRIEF]
    await agent.run("More.", history=json.decode(json.encode(result.messages)))
    assert files_seen(agent) == [CALL, BRIEF, CALL]
    await agent.run("More.", history=[{"role": "user", "content": PARTS}])
    assert files_seen(agent) == [BRIEF, BRIEF, WAV]
    with pytest.raises(UsageError, match="cannot fetch one by its id"):
        await agent.run(
            "Go", history=[{"role": "user", "content": [{"type": "file", "file": {"file_id": "f"}}]}]
        )


async def test_a_workflow_tells_apart_children_that_differ_only_in_their_file(tmp_path):
    agent = scripted(then=lambda request: request.messages[-1].content[0].data.decode())

    @workflow(store=tmp_path / "w.db")
    async def both(flow) -> list[str]:
        return [(await agent.run([Document(data, "text/plain")])).text for data in (b"one", b"two")]

    assert (await both.run()).output == ["one", "two"]


async def test_an_input_guardrail_sees_a_documents_text():
    class Guard:
        def check_input(self, text):
            if "forbidden" in text:
                raise Blocked("No.")
            return text.replace("4471", "****")

    agent = scripted(then="Done.", guardrails=[Guard()])
    assert (await agent.run([Document(b"A forbidden word.", "text/plain")])).status == "blocked"
    await agent.run([BRIEF, CALL, harmless := Document(pdf_bytes("Hello."), "application/pdf")])
    assert agent.model.requests[-1].messages[0].content == (
        BRIEF_AS_TEXT.replace("4471", "****"),
        CALL,
        harmless,
    )


async def test_read_file_gives_a_file_as_it_is_and_a_long_pdf_as_lines(tmp_path):
    files = {"brief.pdf": BRIEF.data, "a.WAV": CALL.data, "a.png": b"\x89PNG", "long": pdf_bytes(*"x" * 21)}
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    calls = [call("read_file", path=name, lines=2) for name in files]
    agent = scripted(calls, "Done.", tools=[Workspace(tmp_path).read_file])
    assert results(await agent.run("Go"))[-1] == "1\t[Page 1]\n2\tx\n(It has 62 lines. Go on with start=3.)"
    assert files_seen(agent) == [
        BRIEF,
        Audio(CALL.data, "audio/wav", name="a.WAV"),
        Image(b"\x89PNG", "image/png"),
    ]


async def test_read_file_is_a_workflows_step(tmp_path):
    (tmp_path / "blank").write_text("\n")

    @workflow(store=tmp_path / "w.db")
    async def read(flow) -> str:
        return await flow.step(Workspace(tmp_path).read_file, "blank")

    assert (await read.run()).output == "1\t"


async def test_a_long_skill_tells_its_folder_and_its_binary_files_are_shown_or_located(tmp_path):
    (folder := tmp_path / "skills" / "big").mkdir(parents=True)
    (folder / "SKILL.md").write_text("---\ndescription: Big.\n---\n" + "A step to take.\n" * 9000)
    (folder / "brief.pdf").write_bytes(BRIEF.data)
    (folder / "font.ttf").write_bytes(b"\0\1\0\0\xff")
    reads = [call("skill_file", name="big", path=path) for path in ("brief.pdf", "font.ttf")]
    agent = scripted(call("skill", name="big"), reads, "Done.", skills=folder.parent)
    pointer, _, font = results(await agent.run("Go"))
    assert "too long" in pointer and f"{folder.resolve()}: brief.pdf, font.ttf" in pointer
    assert files_seen(agent) == [BRIEF] and str(folder.resolve() / "font.ttf") in font and "Save" not in font


async def test_over_http_and_a2a():
    agent = scripted(then="Done.")
    raw = [
        {"raw": b64encode(each.data).decode(), "mediaType": each.media_type, "filename": each.name}
        for each in (BRIEF, CALL)
    ]
    message = {"messageId": "m", "role": "ROLE_USER", "parts": raw}
    async with serving(agent) as api:
        body = {"model": "agent", "messages": [{"role": "user", "content": PARTS}]}
        await api("POST /chat/completions", body, expect=200)
        assert files_seen(agent) == [BRIEF, BRIEF, WAV]
        rpc = {"jsonrpc": "2.0", "id": 1, "method": "SendMessage", "params": {"message": message}}
        assert "result" in await api("POST /a2a/agent", rpc, headers={"a2a-version": "1.0"})
        assert files_seen(agent) == [BRIEF, CALL]


def test_the_size_of_a_request_can_be_raised():
    data = BRIEF.data + b"\n" * 9_000_000
    part = {"type": "file", "file": {"file_data": Document(data, "application/pdf").as_url()}}
    for options, status, said in (({}, 413, "body_mb"), ({"body_mb": 15}, 200, "Done.")):
        with TestClient(create_app([scripted("Done.")], token=TOKEN, **options)) as client:
            body, headers = {"goal": [part], "wait": True}, {"authorization": f"Bearer {TOKEN}"}
            response = client.post("/v1/agents/agent/runs", json=body, headers=headers)
        assert response.status_code == status and said in response.text
    with pytest.raises(UsageError, match="body_mb"):
        create_app([scripted()], token=TOKEN, body_mb=0)


def test_stoic_run_attaches_files(tmp_path):
    (tmp_path / "brief.pdf").write_bytes(BRIEF.data)
    (tmp_path / "NOTES").write_bytes("\ufeffCafé\r\n".encode())
    (tmp_path / "call.wav").write_bytes(CALL.data)
    with ModelServer(then="Done.") as server:
        write_config(tmp_path, server)
        assert (
            stoic("run", "Read.", "--attach", "brief.pdf", "--attach", "NOTES", cwd=tmp_path).returncode == 0
        )
        assert "cannot take audio" in stoic("run", "--attach", "call.wav", cwd=tmp_path).stderr
    [request] = server.requests
    assert (
        request["messages"][-1]["content"]
        == f'Read.\n{BRIEF_AS_TEXT}\n<document name="NOTES">\nCafé\n</document>'
    )
