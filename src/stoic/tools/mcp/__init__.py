"""This is the MCP client. The SDK is imported by `link` alone, which loads with the first connection.

`server` has `MCP`, whose `tools` send their calls through a `connection`. That opens a `link` to one of the
`targets`, and another when the link ends. A program runs under the `keeper`.
"""

from stoic.tools.mcp.server import MCP

__all__ = ["MCP"]
