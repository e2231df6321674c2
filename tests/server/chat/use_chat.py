"""A page that has the real `ai` package's chat, in Node."""

import asyncio
import json
import subprocess
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

from tests.support.needs import npm_packages

PACKAGES = {6: "ai6", 7: "ai"}


@contextmanager
def node_with(version):
    """Give a function that opens a page."""
    script = Path(__file__).with_suffix(".mjs").read_text()
    command = ["node", "--input-type=module", "-e", script, PACKAGES[version]]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd=npm_packages(PACKAGES[version]).parent, **pipes) as node:

        async def open(url, token, id="c", *, path="/v1/agents/agent/chat", runs_tools=True):
            query = "?version=7" if version == 7 else ""
            given = {"api": url + path, "query": query, "token": token, "id": id, "runsTools": runs_tools}
            return await Page(node, version, given).do("open", given)

        try:
            yield open
        finally:
            node.kill()


class Page:
    def __init__(self, node, version, given):
        self._node, self._given, self._name, self.version = node, given, uuid4().hex, version

    async def do(self, method=None, argument=None, *, until=None):
        """Call a method of the chat, and wait until it is idle or its messages hold the text `until`."""
        command = {"name": self._name, "method": method, "argument": argument, "until": until}
        print(json.dumps(command), file=self._node.stdin, flush=True)
        try:
            async with asyncio.timeout(60):
                state = json.loads(await asyncio.to_thread(self._node.stdout.readline))
        except TimeoutError:
            self._node.kill()  # Or the thread that reads it would never end.
            raise
        assert "fault" not in state, state["fault"]
        vars(self).update(state)
        return self

    async def say(self, text, *, until=None, **more):
        return await self.do("sendMessage", {"text": text, **more}, until=until)

    async def decide(self, approved=True, **more):
        (id,) = (each["approval"]["id"] for each in self.parts if each.get("state") == "approval-requested")
        return await self.do("addToolApprovalResponse", {"id": id, "approved": approved, **more})

    async def reloaded(self, *, until=None, **changed):
        """Give a new page that has loaded the history, and resumed any reply."""
        page = Page(self._node, self.version, self._given | changed)
        await page.do("open", page._given)
        await page.do("resumeStream", until=until)
        # A reply that ends between the two requests is in neither, so a page loads the history again.
        is_stale = any(each.get("metadata", {}).get("status") == "running" for each in page.messages)
        return await page.reloaded() if is_stale and not (until or page.error) else page

    @property
    def parts(self):
        return [part for message in self.messages for part in message["parts"]]

    def part(self, type):
        (found,) = (each for each in self.parts if each["type"] == type)
        return found

    @property
    def shown(self):
        """Give a line for each message, as a page would show it."""
        return [" | ".join(filter(None, map(_line, each["parts"]))) for each in self.messages]


def _line(part):
    marks = part.get("providerMetadata") or part.get("resultProviderMetadata") or {}
    if part["type"] == "step-start" or marks.get("stoic", {}).get("discarded"):
        return ""
    if part["type"].startswith("tool-"):
        return f"{part['type'][5:]}: {part['state']}"
    return part["text"] if part["type"] == "text" else part["type"]
