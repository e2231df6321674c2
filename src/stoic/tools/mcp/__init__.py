"""This is the MCP client. The SDK is not imported until the first connection or login.

`server` has `MCP`, whose `tools` send their calls through a `connection`. That opens a `link` to one of the
`targets` over one of the `transports`, and another when the link ends. A program runs under the `keeper`.
`lists` reads what a server offers.
`requests` finds the call that a server's question is about, and `elicitation` parks it for a person.
`auth` has the settings of OAuth, `tokens` applies them, and `login` sends a person to the browser.
"""

from stoic.tools.mcp.auth import ClientCredentials, OAuth
from stoic.tools.mcp.server import MCP

__all__ = ["MCP", "ClientCredentials", "OAuth"]
