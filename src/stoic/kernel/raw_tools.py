"""Finds the hosted tools that a request's settings hold in a vendor's own form, and names them for rules."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from stoic.kernel.hosted import CODE_EXECUTION, WEB_SEARCH

Names = tuple[str, ...]
"""Rules know a raw tool by these. The first is Stoic's name for its kind, or else the vendor's own."""

_KINDS = {
    WEB_SEARCH: r"(web|google|browser|live|exa_ai|parallel_ai)_search|^(x_search|web|nova_grounding)$",
    CODE_EXECUTION: r"code_(execution|interpreter)|^shell$",
}
# These describe tools that the caller runs, whose calls pass the gate one by one.
_FUNCTIONS = ("function", "custom", "function_declarations", "tool_spec", "cache_point")
_LISTS = ("tools", "plugins")
_SWITCHES = {
    "web_search_options": WEB_SEARCH,
    "enable_search": WEB_SEARCH,
    "search_parameters": WEB_SEARCH,
    "mcp_servers": "mcp",
}
_HOLDERS = ("additionalModelRequestFields", "toolConfig")
SETTINGS = frozenset({*_LISTS, *_SWITCHES, *_HOLDERS})
"""Only these settings can hold one."""


def name_of(vendors: str) -> str:
    """Give Stoic's name for a tool that a vendor calls this, as in "code_interpreter" or "googleSearch"."""
    plain = _plain(vendors)
    return next((kind for kind, words in _KINDS.items() if re.search(words, plain)), plain)


def raw_tools(settings: Mapping[str, Any]) -> list[Names]:
    """List the hosted tools in these settings."""
    found: list[Names] = []

    def note(names: Names) -> bool:
        found.append(names)
        return True

    keeping(settings, note)
    return list(dict.fromkeys(found))


def without_hosted(settings: Mapping[str, Any]) -> dict[str, Any]:
    """Copy the settings for a request that is no turn, such as a summary's, which the gate does not see."""
    return keeping(settings, lambda names: False)


def keeping(settings: Mapping[str, Any], is_kept: Callable[[Names], bool]) -> dict[str, Any]:
    """Copy the settings without the hosted tools that `is_kept` refuses."""
    kept = dict(settings)
    for key in sorted(SETTINGS & settings.keys()):
        value = kept[key]
        if key in _SWITCHES:
            if value not in (None, False) and not is_kept((_SWITCHES[key],)):
                del kept[key]
        elif key in _HOLDERS:
            kept[key] = keeping(value, is_kept) if isinstance(value, Mapping) else value
        elif value:
            listed = value if isinstance(value, list | tuple) else [value]
            kept[key] = [rest for each in listed if (rest := _kept_of(each, is_kept))]
            if not kept[key]:
                del kept[key]
    return kept


def _kept_of(tool: Any, is_kept: Callable[[Names], bool]) -> Any:
    def stays(vendors: str) -> bool:
        plain = _plain(vendors)
        return plain in _FUNCTIONS or is_kept(tuple(dict.fromkeys([name_of(plain), plain])))

    match tool:
        case {"type": "builtin_function", "function": {"name": str(kind)}}:
            return stays(kind) and tool
        case {"type": str(kind)} | {"systemTool": {"name": str(kind)}} | {"id": str(kind)}:
            # Claude's newer web tools run code to sift what they find.
            is_newer = re.match(r"web_(search|fetch)_20(?!25)", kind)
            sifts = is_newer and tool.get("allowed_callers") != ["direct"]
            return stays(kind) and (not sifts or is_kept((CODE_EXECUTION,))) and tool
        case {"name": _}:
            return tool
        case Mapping():  # One of Gemini's entries may hold several.
            return {kind: value for kind, value in tool.items() if stays(kind)}
    return tool


def _plain(name: str) -> str:
    """Write a name in snake case, without its version."""
    return re.sub(r"(_\d+)+$", "", re.sub(r"(?<=[a-z])(?=[A-Z])|\W+", "_", name).lower()).strip("_")
