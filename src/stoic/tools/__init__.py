"""Tools are what an agent can do: call functions, use MCP servers, work on files and read the web."""

from typing import TYPE_CHECKING

from stoic._util.lazy import on_first_use
from stoic.tools.builtin import ask_user, plan
from stoic.tools.client import ClientTool
from stoic.tools.context import ToolContext, WorkingMemory
from stoic.tools.function import tool
from stoic.tools.tool import Tool, ToolError
from stoic.tools.toolset import LocalToolset, Toolset

if TYPE_CHECKING:
    from stoic.tools.a2a import RemoteAgent
    from stoic.tools.executor import Executor, Launch, ShellCommand
    from stoic.tools.hosted import CodeExecution, WebSearch
    from stoic.tools.isolation.policy import Isolation
    from stoic.tools.mcp import MCP, ClientCredentials, OAuth
    from stoic.tools.web.allowlist import Endpoint
    from stoic.tools.web.broker import fetch
    from stoic.tools.workspace import Workspace
else:
    __getattr__ = on_first_use(
        __name__,
        Executor="executor",
        Launch="executor",
        ShellCommand="executor",
        CodeExecution="hosted",
        WebSearch="hosted",
        Isolation="isolation.policy",
        MCP="mcp",
        ClientCredentials="mcp",
        OAuth="mcp",
        RemoteAgent="a2a",
        Endpoint="web.allowlist",
        fetch="web.broker",
        Workspace="workspace",
    )

__all__ = [
    "MCP",
    "ClientCredentials",
    "ClientTool",
    "CodeExecution",
    "Endpoint",
    "Executor",
    "Isolation",
    "Launch",
    "LocalToolset",
    "OAuth",
    "RemoteAgent",
    "ShellCommand",
    "Tool",
    "ToolContext",
    "ToolError",
    "Toolset",
    "WebSearch",
    "WorkingMemory",
    "Workspace",
    "ask_user",
    "fetch",
    "plan",
    "tool",
]
