"""Turns "vendor:model" into a provider."""

from typing import Any

from stoic._util.wording import unknown
from stoic.kernel.errors import UsageError
from stoic.kernel.exchange import Provider
from stoic.providers.hosted import Anthropic, Azure, Bedrock, Gemini, Ollama, OpenAI, OpenAIResponses, Vertex
from stoic.providers.local import Local
from stoic.providers.remote import RemoteModel
from stoic.providers.vendors import VENDORS, WireName

_BY_WIRE: dict[WireName, type[RemoteModel]] = {
    "openai-chat": OpenAI,
    "openai-responses": OpenAIResponses,
    "anthropic": Anthropic,
    "gemini": Gemini,
    "bedrock-converse": Bedrock,
    "ollama": Ollama,
}
_BY_VENDOR: dict[str, type[RemoteModel]] = {"azure": Azure, "vertex": Vertex}


def resolve(name: str, **options: Any) -> Provider:
    prefix, model = check_name(name)
    if prefix == "acp":
        raise UsageError(f"{name} is an agent with its own loop, which can only be an Agent's whole model.")
    if prefix == "local":
        return Local(model, **options)
    provider = _BY_VENDOR.get(prefix) or _BY_WIRE[VENDORS[prefix].wire]
    return provider(model, vendor=prefix, **options)


def as_provider(model: str | Provider) -> Provider:
    if isinstance(model, str):
        return resolve(model)
    if isinstance(model, type) or not (hasattr(model, "complete") and hasattr(model, "name")):
        raise UsageError(
            f'A model is a "vendor:model" or a provider with name and complete(), not {model!r}.'
        )
    return model


def check_name(name: str) -> tuple[str, str]:
    """Give the vendor and the model. A vendor's name alone means its default model."""
    prefix, has_colon, model = (part.strip() for part in name.partition(":"))
    if not has_colon and (vendor := VENDORS.get(prefix.lower())):
        return vendor.name, vendor.default_model
    if prefix.lower() in (*VENDORS, "local", "acp"):
        return prefix.lower(), model
    if not has_colon:
        raise UsageError(
            f'The model {name!r} names no vendor. Write it as "vendor:model", such as '
            f'"openai:gpt-6.1-terra", or use "local". The vendors are {", ".join(VENDORS)}.'
        )
    raise UsageError(unknown("model vendor", prefix, [*VENDORS, "local", "acp"]))
