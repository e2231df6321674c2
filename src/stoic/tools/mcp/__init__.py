"""The MCP client. The modules that import the SDK load with the first connection."""

from stoic.tools.mcp.server import MCP

__all__ = ["MCP"]
