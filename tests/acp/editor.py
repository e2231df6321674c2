"""An editor, made of the ACP package's own client, and a project for it to open."""

import asyncio
import json
import os
import socket
import sys
from contextlib import asynccontextmanager
from pathlib import Path

import acp
from acp import schema

from stoic.config.build import AgentSource
from stoic.server.acp.host import serve

PARTS = Path(__file__).with_name("editor_parts.py")
CONFIG = f"""
store = "agents.db"

[[agents]]
name = "helper"
model = "{PARTS}:model"
tools = [
    "{PARTS}:refund", "{PARTS}:charge", "{PARTS}:hang", "{PARTS}:sleep", "{PARTS}:noisy",
    "ask_user", "plan", "write_file", "edit_file", "clerk",
]
handoffs = ["billing"]
guardrails = ["{PARTS}:guard"]
governance = {{ ask = ["refund"] }}

[[agents]]
name = "clerk"
model = "{PARTS}:model"
tools = ["{PARTS}:refund"]

[[agents]]
name = "billing"
model = "{PARTS}:model"

[[agents]]
name = "brief"
model = "{PARTS}:model"
tools = ["plan", "read_file"]
workspace = "."
limits = {{ turns = 1 }}
"""


def calls(*made, **one):
    """The message at which the model makes these calls."""
    return json.dumps([*made, *one.items()])


class Editor:
    """Answers each dialog with the next of `choices`. With none left, it never answers."""

    def __init__(self, folder, *choices):
        self.folder, self.choices = folder, list(choices)
        self.updates, self.dialogs, self.withdrawn, self.session = [], [], 0, None

    async def session_update(self, session_id, update, **_):
        self.updates.append(update.model_dump(by_alias=True, exclude_none=True))

    async def request_permission(self, session_id, tool_call, options, **_):
        assert tool_call.tool_call_id in self.calls, "A call is shown before it is asked about."
        kind = await self._choose(tool_call)
        chosen = next((each.option_id for each in options if each.kind == kind), kind)
        outcome = {"outcome": "selected", "optionId": chosen} if chosen else {"outcome": "cancelled"}
        return schema.RequestPermissionResponse(outcome=outcome)

    async def create_elicitation(self, message, mode, **_):
        if fields := await self._choose(message):
            return schema.AcceptElicitationResponse(action="accept", content=fields)
        return schema.DeclineElicitationResponse(action="decline")

    async def _choose(self, dialog):
        self.dialogs.append(dialog)
        try:
            if not self.choices:
                await asyncio.Event().wait()
        except asyncio.CancelledError:
            self.withdrawn += 1
            raise
        if isinstance(choice := self.choices.pop(0), Exception):
            raise choice
        return choice

    def of(self, kind):
        return [each for each in self.updates if each["sessionUpdate"] == kind]

    def text(self, kind="agent_message_chunk"):
        return "".join(each["content"].get("text", "") for each in self.of(kind))

    @property
    def calls(self):
        merged = {}
        for each in self.updates:
            if "toolCallId" in each:
                merged.setdefault(each["toolCallId"], {}).update(each)
        return merged

    @property
    def statuses(self):
        return [(each["name"], each["status"]) for each in self.calls.values()]

    async def new(self, **options):
        self.session = (await self.agent.new_session(cwd=str(self.folder), **options)).session_id

    async def load(self, session):
        self.session = session
        await self.agent.load_session(cwd=str(self.folder), session_id=session, mcp_servers=[])

    async def prompt(self, *parts):
        if not self.session:
            await self.new()
        blocks = [schema.TextContentBlock(text=each) if isinstance(each, str) else each for each in parts]
        answer = await asyncio.wait_for(self.agent.prompt(session_id=self.session, prompt=blocks), 10)
        await asyncio.sleep(0)  # The client gives each update a task of its own.
        return answer.stop_reason

    async def _initialize(self, agent, offers):
        self.agent, info = agent, schema.Implementation(name="Test", version="1")
        offers = schema.ClientCapabilities.model_validate(offers)
        await agent.initialize(acp.PROTOCOL_VERSION, client_capabilities=offers, client_info=info)

    @asynccontextmanager
    async def process(self, *flags, cwd=None):
        """Start `stoic acp`, as an editor does."""
        command = [sys.executable, "-m", "stoic", "acp", "--agent", "helper", *map(str, flags)]
        with open(self.folder / "stderr.txt", "a") as errors:
            options = {"env": os.environ, "cwd": cwd or self.folder, "transport_kwargs": {"stderr": errors}}
            async with acp.spawn_agent_process(self, *command, **options) as (agent, process):
                await self._initialize(agent, {})
                yield process
        assert "Traceback" not in (self.folder / "stderr.txt").read_text()

    @asynccontextmanager
    async def connected(self, name="helper", build=None, takes_servers=True, **offers):
        """Serve in this process, which is quicker."""
        source = AgentSource(str(self.folder), str(self.folder / "stoic.toml"), name)
        ours, theirs = [await asyncio.open_connection(sock=end) for end in socket.socketpair()]
        agent_for = build or (lambda _: source.build())
        serving = asyncio.create_task(serve(agent_for, *theirs, takes_servers=takes_servers))
        try:
            async with acp.connect_to_agent(self, ours[1], ours[0], use_unstable_protocol=True) as agent:
                await self._initialize(agent, offers)
                yield self
        finally:
            ours[1].close()
            await serving
            theirs[1].close()
