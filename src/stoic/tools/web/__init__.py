"""This package gives agents HTTP and WebSocket, held to an allowlist."""
