"""Turns "vendor:model" into a provider."""

from typing import Any

from stoic.kernel.errors import UsageError
from stoic.kernel.exchange import Provider
from stoic.kernel.wording import unknown
from stoic.providers.anthropic import Anthropic
from stoic.providers.chat import OpenAI
from stoic.providers.local import Local
from stoic.providers.ollama import Ollama
from stoic.providers.remote import RemoteModel
from stoic.providers.responses import OpenAIResponses
from stoic.providers.vendors import VENDORS, Wire

_CLASSES: dict[Wire, type[RemoteModel]] = {
    "chat": OpenAI,
    "responses": OpenAIResponses,
    "anthropic": Anthropic,
    "ollama": Ollama,
}


def resolve(name: str, **options: Any) -> Provider:
    prefix, model = check_name(name)
    if prefix == "acp":
        raise UsageError(f"{name} is an agent with its own loop, which can only be an Agent's whole model.")
    if prefix == "local":
        return Local(model, **options)
    return _CLASSES[VENDORS[prefix].wire](model, vendor=prefix, **options)


def as_provider(model: str | Provider) -> Provider:
    if isinstance(model, str):
        return resolve(model)
    if isinstance(model, type) or not (hasattr(model, "complete") and hasattr(model, "name")):
        raise UsageError(
            f'A model is a "vendor:model" or a provider with name and complete(), not {model!r}.'
        )
    return model


def check_name(name: str) -> tuple[str, str]:
    """Give the vendor and the model."""
    prefix, has_colon, model = (part.strip() for part in name.partition(":"))
    if prefix.lower() in (*VENDORS, "local", "acp"):
        return prefix.lower(), model
    if not has_colon:
        raise UsageError(
            f'The model {name!r} names no vendor. Write it as "vendor:model", such as "openai:gpt-5-mini", '
            f'or use "local". The vendors are {", ".join(VENDORS)}.'
        )
    raise UsageError(unknown("model vendor", prefix, [*VENDORS, "local", "acp"]))
