"""`RemoteAgent` offers an agent that runs elsewhere as a tool, over the A2A protocol."""

import asyncio
import re
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, Unpack
from uuid import uuid4

from stoic._util.secrets import protect, protect_urls
from stoic.kernel.errors import UsageError, missing_extra
from stoic.tools.context import ToolContext
from stoic.tools.tool import GOAL_PARAMETERS, Tool, ToolError, ToolOptions, as_tool_name
from stoic.tools.web.allowlist import parse_url

if TYPE_CHECKING:
    from stoic.tools.a2a_client import Peer


class RemoteAgent(Tool):
    """A remote agent is a tool that gives tasks to an A2A agent. It can also be one of a `Sandbox`'s `peers`.

        RemoteAgent("https://agents.example.com/v1/a2a/researcher", token=os.environ["THEIR_TOKEN"])

    Its name is by default the end of the URL. If the task needs input, the run is suspended with that
    question, so that no model gives an approval that was meant for a person.
    """

    def __init__(
        self,
        url: str,
        *,
        token: str | None = None,
        name: str | None = None,
        description: str | None = None,
        **options: Unpack[ToolOptions],
    ) -> None:
        protect_urls(str(url))
        try:
            parsed = parse_url(url)
        except ValueError as error:
            raise UsageError(f"That is not the URL of an agent: {error}.") from None
        if parsed.scheme not in ("http", "https") or parsed.query_string:
            raise UsageError("The URL of an agent starts with http:// or https://, and has no query.")
        if token is not None and not re.fullmatch(r"[!-~]+", token):
            raise UsageError("A token is ASCII letters, digits and marks, with no space or line break.")
        protect(token)
        self._url = str(parsed).removesuffix("/.well-known/agent-card.json").rstrip("/")
        self._token = token
        name = name or as_tool_name(parse_url(self._url).name) or "remote_agent"
        description = description or f"Give a task to the agent {name}, and get its answer."
        options.setdefault("needs", "mail:send")
        super().__init__(name, description, GOAL_PARAMETERS, self._delegate, **options)

    async def send(self, payload: Any) -> str:
        """Start a task with text or a JSON value, and give its id without waiting for it."""
        async with await self._peer() as peer:
            return (await peer.send(payload, uuid4().hex)).id

    async def _delegate(self, ctx: ToolContext, arguments: dict[str, Any]) -> str:
        if not arguments["goal"].strip():
            raise ToolError("The goal is empty. Say what the agent should do.")
        note, refusal = f"a2a/{ctx.key}", ""
        # After an answer this runs again from its start, and the note says how far it had got.
        task_id, question_id, asked = ctx.scratch.get(note, ("", "", 0))
        answers = [ctx.ask("") for _ in range(asked)]
        ctx.scratch.clear(note)
        message_id = f"{ctx.key or uuid4().hex}-{asked}"
        async with await self._peer() as peer:
            task = await peer.get(task_id) if task_id else await peer.send(arguments["goal"], message_id)
            if answers and task.needs_input and task.question_id == question_id:
                task, refusal = await peer.reply(task, answers[-1], message_id)
            task = await peer.wait(task)
        if task.needs_input:
            ctx.scratch.set(note, (task.id, task.question_id, asked + 1))
            ctx.ask(f"{refusal}\n{self.name} asks: {task.remark}".strip())
        if task.state != "completed":
            raise ToolError(f"The task of {self.name} ended as {task.state}. {task.remark}".strip())
        return task.answer or task.remark

    async def _peer(self) -> "Peer":
        if not find_spec("a2a"):
            raise missing_extra("server", "A remote agent")
        module = await asyncio.to_thread(import_module, "stoic.tools.a2a_client")  # The SDK loads slowly.
        peer: Peer = module.Peer(self.name, self._url, self._token)
        return peer
