"""Models. `Agent("vendor:model")` builds one of these from a preset."""

from stoic.kernel.exchange import Provider, Reply, Request
from stoic.providers.anthropic import Anthropic
from stoic.providers.chat import OpenAI
from stoic.providers.local import Local
from stoic.providers.ollama import Ollama
from stoic.providers.prices import Price
from stoic.providers.responses import OpenAIResponses
from stoic.providers.router import Router

__all__ = [
    "Anthropic",
    "Local",
    "Ollama",
    "OpenAI",
    "OpenAIResponses",
    "Price",
    "Provider",
    "Reply",
    "Request",
    "Router",
]
