"""Answers an editor's requests, and gives each session an agent with the editor's folder and servers."""

import asyncio
import getpass
import logging
import os
from collections.abc import Awaitable, Callable
from contextlib import suppress
from datetime import UTC, datetime
from functools import wraps
from importlib.metadata import version
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

from acp import PROTOCOL_VERSION, RequestError, schema
from acp.agent.connection import AgentSideConnection

from stoic._util.secrets import redact
from stoic._util.wording import shorten
from stoic.agent.agent import Agent
from stoic.agent.arguments import local_tools
from stoic.agent.internals import internals, with_own_toolsets
from stoic.agent.team import reachable_agents
from stoic.config.build import source_of
from stoic.kernel.errors import SessionNotFound, StoicError, UsageError
from stoic.kernel.events import Status
from stoic.kernel.messages import as_name
from stoic.memory.dream_rows import is_dream
from stoic.runtime.config import new_session_id
from stoic.runtime.session import check_owner
from stoic.server.acp.content import content_of
from stoic.server.acp.session import EditorSession
from stoic.server.acp.view import Editor
from stoic.storage import SessionInfo
from stoic.storage.scoped import without_others
from stoic.tools import MCP
from stoic.tools.tool import invoker_of

P = ParamSpec("P")
T = TypeVar("T")

_PAGE = 100
_CAPABILITIES = {
    "loadSession": True,
    "promptCapabilities": {"image": True, "audio": True, "embeddedContext": True},
    "mcpCapabilities": {"http": True, "sse": True},
    "sessionCapabilities": {"list": {}, "resume": {}, "close": {}},
}
_STOP_REASONS: dict[Status, Any] = {
    "completed": "end_turn",
    "suspended": "end_turn",
    "user_abort": "cancelled",
    "max_turns": "max_turn_requests",
    "looping": "max_turn_requests",
    "timeout": "max_turn_requests",
    "token_budget": "max_tokens",
    "cost_budget": "max_tokens",
    "truncated": "max_tokens",
    "refused": "refusal",
    "blocked": "refusal",
}
_UNUSED = {
    "additional_directories": "The agent does not get the editor's additional folders.",
    "system_prompt": "The editor's system prompt is not used. The agent has its own instructions.",
    "config_options": "The editor's options for the session are not used.",
}

_logger = logging.getLogger("stoic")


async def serve(
    agent_for: Callable[[Path], Agent],
    reader: asyncio.StreamReader,
    writer: asyncio.StreamWriter,
    *,
    takes_servers: bool = True,
) -> None:
    """Serve until the editor hangs up. `agent_for` gives the agent for a session in that folder."""
    host = Host(agent_for, takes_servers)
    connection = AgentSideConnection(host, writer, reader, listening=False)  # type: ignore[arg-type]
    try:
        with suppress(ConnectionError):
            await connection.listen()
    finally:
        sessions = list(host.sessions.values())
        for session in sessions:
            session.leave()  # First, or the end of a prompt's request would count as a cancel.
        with suppress(ConnectionError):
            await connection.close()
        await asyncio.gather(*(session.aclose() for session in sessions))


def _explained(method: Callable[P, Awaitable[T]]) -> Callable[P, Awaitable[T]]:
    """Send Stoic's errors in their own words, which an editor shows."""

    @wraps(method)
    async def answer(*args: P.args, **kwargs: P.kwargs) -> T:
        try:
            return await method(*args, **kwargs)
        except StoicError as error:
            is_missing, is_misuse = isinstance(error, SessionNotFound), isinstance(error, UsageError)
            advice = " Send /continue to try again." if error.session else ""
            code = -32002 if is_missing else -32602 if is_misuse else -32603
            raise RequestError(code, redact(f"{error}{advice}")) from None

    return answer


class Host:
    """These are the methods of an ACP agent, under the names that the SDK calls."""

    def __init__(self, agent_for: Callable[[Path], Agent], takes_servers: bool) -> None:
        self._agent_for, self._takes_servers = agent_for, takes_servers
        self.sessions: dict[str, EditorSession] = {}
        self._opening = asyncio.Lock()

    def on_connect(self, connection: AgentSideConnection) -> None:
        self._editor = Editor(connection)

    async def initialize(
        self, client_capabilities: Any = None, client_info: Any = None, **_: Any
    ) -> schema.InitializeResponse:
        offers, editor = client_capabilities or schema.ClientCapabilities(), self._editor
        editor.name = (
            f"{getpass.getuser()}, in {shorten(client_info.name, 60) if client_info else 'an editor'}"
        )
        editor.takes_forms = bool(offers.elicitation and offers.elicitation.form is not None)
        editor.takes_notices = bool(offers.session and offers.session.notices is not None)
        return schema.InitializeResponse(
            protocol_version=PROTOCOL_VERSION,
            agent_capabilities=schema.AgentCapabilities.model_validate(_CAPABILITIES),
            agent_info=schema.Implementation(name="stoic", title="Stoic", version=version("stoic")),
            auth_methods=[],
        )

    @_explained
    async def new_session(self, cwd: str, **offered: Any) -> schema.NewSessionResponse:
        session = await self._open(new_session_id(), self._agent_in(cwd), Path(cwd), offered)
        return schema.NewSessionResponse(session_id=session.id)

    @_explained
    async def load_session(self, session_id: str, cwd: str, **offered: Any) -> schema.LoadSessionResponse:
        await self._reopen(session_id, cwd, offered, replay=True)
        return schema.LoadSessionResponse()

    @_explained
    async def resume_session(self, session_id: str, cwd: str, **offered: Any) -> schema.ResumeSessionResponse:
        await self._reopen(session_id, cwd, offered, replay=False)
        return schema.ResumeSessionResponse()

    @_explained
    async def list_sessions(
        self, cwd: str | None = None, cursor: str | None = None, **_: Any
    ) -> schema.ListSessionsResponse:
        cwd = cwd or str(Path.cwd())
        try:
            before = float(cursor) if cursor else None
        except ValueError:
            raise UsageError(f"{cursor!r:.80} is not the cursor of an earlier list.") from None
        agent = self._agent_in(cwd)
        page = await without_others(agent.store).sessions(
            before=before, limit=_PAGE, agent=agent.name, parent=None
        )
        sessions = [
            schema.SessionInfo(
                session_id=info.id,
                cwd=cwd,
                title=info.title,
                updated_at=datetime.fromtimestamp(info.updated, UTC).isoformat(),
            )
            for info in page
            if not (is_dream(info) or _started_elsewhere(info, agent))
        ]
        more = repr(page[-1].updated) if len(page) == _PAGE else None
        return schema.ListSessionsResponse(sessions=sessions, next_cursor=more)

    @_explained
    async def prompt(self, session_id: str, prompt: list[Any], **_: Any) -> schema.PromptResponse:
        if not (session := self.sessions.get(session_id)):
            raise SessionNotFound(f"The session {session_id!r:.80} is not open. Load it first.")
        status = await session.prompt(content_of(prompt))
        about = {"stoic": {"status": status}}
        return schema.PromptResponse(stop_reason=_STOP_REASONS[status], field_meta=about)

    async def cancel(self, session_id: str, **_: Any) -> None:
        if session := self.sessions.get(session_id):
            session.cancel()

    async def close_session(self, session_id: str, **_: Any) -> schema.CloseSessionResponse:
        if session := self.sessions.pop(session_id, None):
            await session.aclose()
        return schema.CloseSessionResponse()

    def _agent_in(self, cwd: str) -> Agent:
        if not (Path(cwd).is_absolute() and Path(cwd).is_dir()):
            raise UsageError(f"The session's cwd must be the full path of a folder, not {cwd!r:.200}.")
        if not self.sessions:  # A process has one working folder, which the open sessions count on.
            os.chdir(cwd)
        # One that a module defines is the same object for every session.
        return with_own_toolsets(self._agent_for(Path(cwd).resolve()))

    async def _reopen(self, id: str, cwd: str, offered: dict[str, Any], *, replay: bool) -> None:
        agent = self._agent_in(cwd)
        async with self._opening:
            found = await agent.store.sessions(id=as_name("A session id", id))
            if not (found or id in self.sessions):
                raise SessionNotFound(f"There is no session {id!r} in {agent.store}.")
            for info in found:
                check_owner(info, SessionInfo(id=id, agent=agent.name))
                if place := _started_elsewhere(info, agent):
                    raise UsageError(f"Session {id!r} was started in {place}. Open it there.")
            if earlier := self.sessions.pop(id, None):
                earlier.leave()
                await earlier.aclose()
            session = await self._open(id, agent, Path(cwd), offered)
        if found:
            await session.load(replay=replay)

    async def _open(self, id: str, agent: Agent, cwd: Path, offered: dict[str, Any]) -> EditorSession:
        warnings = [text for key, text in _UNUSED.items() if offered.get(key)]
        if others := ", ".join(sorted(map(str, _workspaces(agent) - {cwd.resolve()}))):
            warnings.append(f"The agent's workspace is {others}, not {cwd}.")
        if Path.cwd() != cwd.resolve():
            warnings.append(f"Tools with no workspace run in {Path.cwd()}, where another session was opened.")
        toolsets = internals(agent).toolsets
        taken = {each.name for each in toolsets if isinstance(each, MCP)}
        joining = (self._connect(each, cwd, taken) for each in offered.get("mcp_servers") or ())
        for server in await asyncio.gather(*joining):
            if isinstance(server, str):
                warnings.append(server)
            else:
                toolsets.append(server)
        for warning in warnings:
            _logger.warning("%s", warning)
        self.sessions[id] = session = EditorSession(self._editor, agent, id, warnings)
        return session

    async def _connect(self, given: Any, cwd: Path, taken: set[str]) -> MCP | str:
        """Connect to one of the editor's MCP servers, or say why it is left out."""
        try:
            if not self._takes_servers:
                raise UsageError("stoic acp was started with --no-mcp.")
            if given.name in taken:
                raise UsageError("The agent has a server of that name.")
            taken.add(given.name)
            if isinstance(given, schema.McpServerStdio):
                env = {each.name: each.value for each in given.env}
                server = MCP([given.command, *given.args], name=given.name, env=env, cwd=cwd, roots=[cwd])
            elif isinstance(given, schema.HttpMcpServer | schema.SseMcpServer):
                server = MCP(given.url, name=given.name, headers={h.name: h.value for h in given.headers})
            else:
                raise UsageError("Only stdio, HTTP and SSE are supported.")
            await server.tools()
        except StoicError as error:
            return redact(f"The editor's MCP server {given.name!r} is left out. {error}")
        return server


def _workspaces(agent: Agent) -> set[Path]:
    tools = (tool for each in reachable_agents(agent) for tool in local_tools(internals(each).toolsets))
    return {root for tool in tools if (root := invoker_of(tool).root)}


def _started_elsewhere(info: SessionInfo, agent: Agent) -> str:
    """Name the place of a session that is another project's. A call that waits there must not run here."""
    theirs, ours = source_of(info), source_of(SessionInfo(id="", source=internals(agent).source))
    if not (theirs and ours) or (theirs.config, theirs.workspace) == (ours.config, ours.workspace):
        return ""
    return theirs.workspace or (str(Path(theirs.config).parent) if theirs.config else theirs.folder)
