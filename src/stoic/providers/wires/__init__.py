"""The wire formats, one to a file. Each writes requests and reads replies, and knows no address or key."""

from importlib import import_module

from stoic.providers.vendors import WireName
from stoic.providers.wires.wire import Wire

_CLASSES: dict[WireName, str] = {
    "openai-chat": "chat.ChatWire",
    "openai-responses": "responses.ResponsesWire",
    "anthropic": "anthropic.AnthropicWire",
    "gemini": "gemini.GeminiWire",
    "bedrock-converse": "bedrock.BedrockWire",
    "ollama": "ollama.OllamaWire",
}


def wire_named(name: WireName) -> type[Wire]:
    """Import a wire format. Most programs use only one."""
    module, _, attribute = _CLASSES[name].partition(".")
    found: type[Wire] = getattr(import_module(f"{__name__}.{module}"), attribute)
    return found
