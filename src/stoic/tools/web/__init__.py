"""HTTP and WebSocket for agents, held to an allowlist."""
