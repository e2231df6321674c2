"""What an agent can do."""

from stoic.tools.context import ToolContext, WorkingMemory
from stoic.tools.function import tool
from stoic.tools.tool import Tool, ToolError
from stoic.tools.toolset import LocalToolset, Toolset

__all__ = ["LocalToolset", "Tool", "ToolContext", "ToolError", "Toolset", "WorkingMemory", "tool"]
