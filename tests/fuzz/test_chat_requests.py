"""Whatever a client sends, it gets a whole answer or a 4xx, and gets no call past an approver."""

import json
import re
from contextlib import asynccontextmanager
from math import inf, nan

import httpx
import pytest

from stoic import Agent
from stoic.governance import Governance
from stoic.server import Principal, create_app
from stoic.server.middleware import has_more_values
from stoic.testing import ScriptedModel, call
from stoic.tools import ClientTool
from tests.fuzz.cases import cases, soup
from tests.fuzz.spoiling import spoiled

SCHEMA = {"type": "object", "properties": {"a": {"type": "string"}}, "required": ["a"]}
TOOL = {"name": "look", "description": "Look.", "parameters": SCHEMA}
CALL = {"id": "CALL", "type": "function", "function": {"name": "locate", "arguments": "{}"}}
DATA = "data:text/plain;base64,aGk="

WORDS = {"type": "text", "text": "Hi."}
CHAT = {"id": "THREAD", "trigger": "submit-message", "tools": {"look": {"inputSchema": SCHEMA}}}
FILE = {"type": "file", "url": DATA, "mediaType": "text/plain", "filename": "a.txt"}
PARTS = [
    {"type": "tool-refund", "toolCallId": "REFUND", "state": "approval-responded"}
    | {"approval": {"id": "REFUND", "approved": True}},
    {"type": "tool-locate", "toolCallId": "CALL", "state": "output-available", "output": {"city": "Oslo"}},
]
REPLY = {"id": "first-reply", "role": "assistant", "parts": PARTS, "metadata": {"position": 3}}

RUN = {"threadId": "THREAD", "runId": "r", "state": {}, "forwardedProps": {"regenerate": True}}
RUN |= {"tools": [TOOL], "context": [{"description": "Page", "value": "/"}]}
DOCUMENT = {"type": "document", "source": {"type": "data", "value": "aGk=", "mimeType": "text/plain"}}
RESUME = {"interruptId": "REFUND", "status": "resolved", "payload": {"approved": True, "editedArgs": {}}}
HISTORY = [
    {"id": "first", "role": "user", "content": "Start."},
    {"id": "a", "role": "assistant", "toolCalls": [CALL]},
    {"id": "t", "role": "tool", "toolCallId": "CALL", "content": "Oslo"},
]

COMPLETION = {"model": "agent", "tools": [{"type": "function", "function": TOOL}], "tool_choice": "auto"}
ATTACHED = [WORDS, {"type": "file", "file": {"file_data": DATA, "filename": "a.txt"}}]
RESULTS = [
    {"role": "user", "content": "Hi."},
    {"role": "assistant", "tool_calls": [CALL]},
    {"role": "tool", "tool_call_id": "CALL", "content": "Oslo"},
]
FORM = {"type": "json_schema", "json_schema": {"schema": SCHEMA, "description": "A form."}}

REQUESTS = {
    "agents/agent/chat": [
        CHAT | {"messages": [{"id": "m", "role": "user", "parts": [WORDS, FILE]}]},
        CHAT | {"messages": [{"id": "first", "role": "user", "parts": [WORDS]}], "messageId": "first"},
        {"id": "THREAD", "messages": [REPLY]},
    ],
    "agents/agent/ag-ui": [
        RUN | {"messages": [{"id": "m", "role": "user", "content": [WORDS, DOCUMENT]}]},
        RUN | {"messages": HISTORY[:1]},
        RUN | {"messages": HISTORY, "resume": [RESUME]},
    ],
    "chat/completions": [
        COMPLETION | {"messages": [{"role": "user", "content": ATTACHED}], "stream": True},
        COMPLETION | {"messages": RESULTS},
        {"model": "agent", "messages": RESULTS[:1], "response_format": FORM},
    ],
}
WHOLE = r'\[DONE]\n\n$|"RUN_FINISHED".*\n\n$|"finish_reason".*}$'
VALUES = [
    *("", " ", "é", "\0", "\ud83d", "a" * 300, "data:", "data:;base64,="),
    *("user", "assistant", "tool", "text"),
    *("first", "CALL", "REFUND", "output-error", "locate", "refund", "regenerate-message"),
    *(0, -1, 10**30, 1.5, inf, nan, True, False, None, [], [[]], [{}], {}, {"type": []}, {"\ud83d": 1}),
]


@asynccontextmanager
async def shop():
    """Each thread that starts with "Start." waits for its client's tool, and for an approver."""
    refunds = []

    def refund() -> str:
        """Refund."""
        refunds.append(1)
        return "Refunded."

    def line(request):
        return [call("refund"), call("locate")] if request.messages[-1].text == "Start." else "Done."

    tools = [refund, ClientTool("locate", "Find the user.")]
    rules = Governance(ask=["refund"])
    agent = Agent(ScriptedModel(then=line), tools=tools, governance=rules, store=":memory:")
    app = create_app([agent], authenticate=lambda _: Principal("ann"))
    client = httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://stoic/v1/")
    async with app.router.lifespan_context(app), client:

        async def send(path, body, thread):
            first = {"id": "first", "role": "user", "parts": [{"type": "text", "text": "Start."}]}
            await client.post("agents/agent/chat", json={"id": thread, "messages": [first]})
            ids = {each.name: each.call_id for each in await agent.pending(thread)}
            text = json.dumps(body).replace("THREAD", thread)
            text = text.replace("REFUND", ids["refund"]).replace("CALL", ids["locate"])
            return await client.post(path, content=text, headers={"content-type": "application/json"})

        yield send
    assert not refunds


@pytest.mark.parametrize("path", REQUESTS)
async def test_an_odd_request_is_answered_or_refused(path):
    answered = 0
    async with shop() as send:
        for number, rng in enumerate(cases(20)):
            reply = await send(path, body := spoiled(rng, rng.choice(REQUESTS[path]), VALUES), f"t{number}")
            if reply.is_success:
                answered += 1
                assert re.search(WHOLE, reply.text), body
            elif "response_format" not in body or reply.status_code != 502:  # The model fills in no form.
                assert reply.is_client_error, body
    assert answered


def test_values_are_counted_as_a_parser_would_count_them():
    def value(rng, depth):
        text = soup(rng, ['"', "\\", ",", "[", "{", "é", "\\\\", '\\"', "a"], 6)
        match rng.randrange(4) if depth else rng.randrange(2):
            case 0:
                return text
            case 1:
                return 1
            case 2:
                return [value(rng, depth - 1) for _ in range(rng.randint(1, 4))]
        return {f"{text}{n}": value(rng, depth - 1) for n in range(rng.randint(1, 4))}

    def inside(parsed):
        items = parsed.values() if isinstance(parsed, dict) else parsed if isinstance(parsed, list) else ()
        return sum(1 + inside(each) for each in items)

    for rng in cases(500):
        count = inside(document := [value(rng, 3), value(rng, 3)])
        text = json.dumps(document, ensure_ascii=rng.random() < 0.5)
        body = text.encode(rng.choice(("utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32")))
        assert (has_more_values(body, count - 1), has_more_values(body, count)) == (True, False), text
