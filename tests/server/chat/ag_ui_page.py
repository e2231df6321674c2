"""Drives the real `@ag-ui/client`, in Node."""

import asyncio
import json
from contextlib import asynccontextmanager
from pathlib import Path
from types import SimpleNamespace

from tests.support.needs import npm_packages, program
from tests.support.serving import TOKEN


class Page:
    """A page that has the client. Each method makes one run, and gives the client's state after it."""

    def __init__(self, node):
        self._node, self._next, self._count = node, {}, 0

    def open(self, url, token=TOKEN, thread="t1", path="/v1/agents/agent/ag-ui"):
        """Start afresh, as a reload does."""
        headers = {"authorization": f"Bearer {token}"}
        self._next = {"open": {"url": url + path, "threadId": thread, "headers": headers}}
        return self

    async def run(self, on_event=lambda event: None, **command):
        self._node.stdin.write(json.dumps(self._next | command).encode() + b"\n")
        self._next, events = {}, []
        while "event" in (heard := json.loads(await self._node.stdout.readline())):
            events.append(heard["event"])
            on_event(heard["event"])
        assert not heard["warnings"]
        kinds, shown = [each["type"] for each in events], [gist(each) for each in heard["messages"]]
        return SimpleNamespace(
            **{"error": None, "owed": None} | heard, events=events, kinds=kinds, shown=shown
        )

    def _message(self, **fields):
        self._count += 1
        return {"id": f"m{self._count}", **fields}

    async def say(self, content, **command):
        return await self.run(add=[self._message(role="user", content=content)], **command)

    async def give(self, id, content, error=None, **command):
        failure = {"error": error} if error else {}
        return await self.run(
            add=[self._message(role="tool", toolCallId=id, content=content, **failure)], **command
        )

    async def resume(self, interrupt, payload, status="resolved", **command):
        return await self.run(
            resume=[{"interruptId": interrupt["id"], "status": status, "payload": payload}], **command
        )


def gist(message):
    calls = [
        (each["function"]["name"], json.loads(each["function"]["arguments"]))
        for each in message.get("toolCalls", ())
    ]
    return message["role"], message.get("content") or "", *calls


@asynccontextmanager
async def blank_page():
    pipes = {"stdin": asyncio.subprocess.PIPE, "stdout": asyncio.subprocess.PIPE, "limit": 2**25}
    script, packages = Path(__file__).with_name("ag_ui_client.mjs"), npm_packages("@ag-ui/client")
    node = await asyncio.create_subprocess_exec(program("node"), script, packages, **pipes)
    try:
        yield Page(node)
    finally:
        node.kill()
        await node.communicate()
