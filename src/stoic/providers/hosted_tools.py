"""Which hosted tools a model can be offered, how each wire asks for them, and what their calls cost."""

from collections.abc import Sequence
from typing import Any

from stoic.kernel.errors import UsageError
from stoic.kernel.exchange import Request
from stoic.kernel.history import READER
from stoic.kernel.hosted import CODE_EXECUTION, WEB_SEARCH
from stoic.kernel.messages import ToolSpec
from stoic.providers.families import hosting_of
from stoic.providers.vendors import WireName

# A search costs this many dollars where the price tables do not say.
SEARCH_FEES: dict[WireName, float] = {"gemini": 0.014, "bedrock-converse": 0.03}
USUAL_SEARCH_FEE = 0.01
CONTAINER_FEE = 0.03
"""OpenAI charges this for each container that it starts to run code in."""

_BEDROCK = {WEB_SEARCH: "nova_grounding", CODE_EXECUTION: "nova_code_interpreter"}
_OPTIONS: dict[WireName, tuple[str, ...]] = {
    "anthropic": ("allowed_domains", "blocked_domains", "max_uses"),
    "openai-responses": ("allowed_domains",),
    "gemini": (),
    "bedrock-converse": (),
}
_ELSEWHERE = {
    "gemini": 'Use Gemini\'s own API, as in "google:MODEL".',
    "openai-chat": 'Use "openai:MODEL", which chooses Responses.',
}


def hosted_in(tools: Sequence[ToolSpec]) -> list[ToolSpec]:
    return [each for each in tools if each.hosted is not None]


def check_hosted(
    model: str, vendor: str, wire: WireName, tools: Sequence[ToolSpec], *, is_trusted: bool
) -> None:
    """Raise `UsageError` unless the model can have these tools together.

    If `is_trusted`, a model of no known family is taken to have all that its wire can ask for.
    """
    name, hosting = f"{vendor}:{model}", hosting_of(model)
    has = hosting.tools if hosting else (WEB_SEARCH, CODE_EXECUTION) if is_trusted else ()
    if wire not in _OPTIONS or (hosting and hosting.wire != wire):  # Someone other than its maker serves it.
        has = ()
    elif vendor == "vertex" and wire == "anthropic":
        has = tuple(each for each in has if each == WEB_SEARCH)
    for tool in (hosted := hosted_in(tools)):
        if tool.name not in has:
            advice = _ELSEWHERE.get(vendor) if hosting and tool.name in hosting.tools else None
            advice = advice or "Choose a model that has it, or leave it out."
            raise UsageError(f"{name} has no hosted {tool.name}. {advice}")
        known = ("blocked_domains",) if (vendor, wire) == ("vertex", "gemini") else _OPTIONS[wire]
        for option in (tool.hosted or {}).keys() - known:
            raise UsageError(f"The {tool.name} of {name} cannot keep to {option}=.")
    others = [each.name for each in tools if each.hosted is None and each.name != READER]
    if hosted and others and not mixes_tools(model):
        raise UsageError(
            f"{name} cannot have {hosted[0].name} beside other tools, such as {others[0]}. "
            "Choose a newer model, or give it to a sub-agent."
        )


def mixes_tools(model: str) -> bool:
    """Say whether one request to the model may hold both hosted tools and functions."""
    hosting = hosting_of(model)
    return not hosting or hosting.mixes


def on_the_wire(tool: ToolSpec, wire: WireName, model: str) -> dict[str, Any]:
    """Write a hosted tool that has passed `check_hosted`."""
    options, is_search = tool.hosted or {}, tool.name == WEB_SEARCH
    match wire:
        case "anthropic" if is_search:
            return {"type": "web_search_20250305", "name": tool.name, **options}
        case "anthropic":
            version = (hosting.code_version if (hosting := hosting_of(model)) else "") or "20250825"
            return {"type": f"code_execution_{version}", "name": tool.name}
        case "openai-responses" if is_search:
            return {"type": "web_search", **({"filters": options} if options else {})}
        case "openai-responses":
            return {"type": "code_interpreter", "container": {"type": "auto"}}
        case "gemini" if is_search:
            return {"googleSearch": {"excludeDomains": options["blocked_domains"]} if options else {}}
        case "gemini":
            return {"codeExecution": {}}
    return {"systemTool": {"name": _BEDROCK[tool.name]}}


def containers_in(request: Request, source: str | None = None) -> list[str]:
    """Give the containers in which the conversation has run code, or those of one provider, oldest first."""
    natives = (*(message.native for message in request.messages), request.container)
    return [each.container for each in natives if each and each.container and source in (None, each.source)]
