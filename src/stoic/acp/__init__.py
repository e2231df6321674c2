"""Agent Client Protocol agents in a model's place. The SDK loads with the first run."""

from stoic.acp.provider import ACP

__all__ = ["ACP"]
