"""An Agent Client Protocol agent can take a model's place. The protocol's SDK loads with the first run."""

from stoic.acp.provider import ACP

__all__ = ["ACP"]
