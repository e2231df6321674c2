"""A provider is how an agent reaches a model. `Agent("vendor:model")` builds one of these from a preset."""

from stoic.kernel.exchange import Provider, Reply, Request
from stoic.providers.hosted import Anthropic, Azure, Bedrock, Gemini, Ollama, OpenAI, OpenAIResponses, Vertex
from stoic.providers.local import Local
from stoic.providers.prices import Price
from stoic.providers.router import Router
from stoic.providers.vendors import register_vendor

__all__ = [
    "Anthropic",
    "Azure",
    "Bedrock",
    "Gemini",
    "Local",
    "Ollama",
    "OpenAI",
    "OpenAIResponses",
    "Price",
    "Provider",
    "Reply",
    "Request",
    "Router",
    "Vertex",
    "register_vendor",
]
