"""What is known of each family of models, whoever serves it.

A maker's old families are listed first, and its last row takes every other name. So a model that is newer
than this table behaves as the newest family does. Where a row is wrong, `recovery.py` learns better from
the server's refusal.
"""

import re
from collections.abc import Mapping
from typing import Literal, TypeVar

from msgspec import Struct
from msgspec.structs import replace

T = TypeVar("T")
Dialect = Literal["claude", "openai", "gemini"]


class Family(Struct, frozen=True):
    window: int | None = None
    """This context size is assumed if the price tables lack the model."""
    max_output: int | None = None
    output_is_reserved: bool = False
    """If true, `max_output` is taken out of the window, however short the reply."""
    thinking: Literal["none", "effort", "budget", "adaptive"] = "effort"
    """It is told to think by a level, by a number of tokens, or by Claude's adaptive mode."""
    thinks_by_default: bool = False
    off: str = "none"
    """Thinking is turned off by this word, or its lowest level if it always thinks."""
    can_force: bool = True
    """If true, it can be made to call a tool."""
    structured: Dialect | None = None
    """Its replies can be held to this subset of JSON Schema, also when it has tools."""
    streams_arguments: bool = False
    """If true, it can be asked to stream a call's arguments, which it otherwise holds back."""
    fixed_sampling: Literal["never", "while thinking", "always"] = "never"
    """It refuses `temperature` and the like at these times."""
    needs_responses: bool = False
    caches_instructions: bool = True
    """If true, Responses caches its `instructions` field. Otherwise they go as the first message."""
    has_cache_marks: bool = False
    """If true, it caches only up to a mark in the request."""
    has_rich_results: bool = False
    """If true, a tool's result may hold files on Gemini's wire and on Bedrock's."""
    is_claude: bool = False


_CLAUDE = Family(200_000, 64_000, thinking="budget", off="disabled", fixed_sampling="while thinking")
_CLAUDE = replace(_CLAUDE, has_cache_marks=True, has_rich_results=True, is_claude=True)
_CLAUDE_4 = replace(_CLAUDE, max_output=32_000)
_CLAUDE_4_5 = replace(_CLAUDE, structured="claude", streams_arguments=True)
_CLAUDE_4_6 = replace(_CLAUDE_4_5, window=1_000_000, max_output=128_000, thinking="adaptive")
_CLAUDE_5 = replace(_CLAUDE_4_6, thinks_by_default=True, fixed_sampling="always")

_REASONER = Family(thinks_by_default=True, off="low", fixed_sampling="while thinking", structured="openai")
_GPT_5 = replace(_REASONER, window=400_000, max_output=128_000, output_is_reserved=True)
_GPT_6 = replace(_GPT_5, window=1_050_000, needs_responses=True)

_GEMINI = Family(1_048_576, thinks_by_default=True, off="low", has_rich_results=True)
_GEMINI_2_5 = replace(_GEMINI, thinking="budget", has_rich_results=False)
_GEMINI_3 = replace(_GEMINI, structured="gemini", streams_arguments=True)

_NO_THINKING = Family(thinking="none")
_ALWAYS_THINKS = Family(thinks_by_default=True, off="low")

# Names are matched in lower case, with a dash for each dot. A version never runs on into another digit.
_FAMILIES = {
    # An open model that has a size in its name is no hosted one, though it may be named after its teacher.
    r"^(?=.*\db\b).*(claude|gemini|gpt-\d)": Family(),
    r"claude-(3-7|4-(1-)?(opus|sonnet)|(opus|sonnet)-4(-[01])?(?!-?\d\d?\b))": _CLAUDE_4,
    r"claude-3-5": replace(_CLAUDE, max_output=8192, thinking="none"),
    r"claude-(v?[123]\b|instant)": replace(_CLAUDE, max_output=4096, thinking="none", has_cache_marks=False),
    r"claude-(\w+-)?4-5\b": _CLAUDE_4_5,
    r"claude-(\w+-)?4-6\b": _CLAUDE_4_6,
    r"claude-(\w+-)?4-[78]\b": replace(_CLAUDE_4_6, fixed_sampling="always"),
    r"claude-(opus|sonnet)-5\b(?!-\d\d?\b)|claude-haiku-5-5\b": _CLAUDE_5,
    r"claude-sonnet-5-5\b": replace(_CLAUDE_5, off="between_tools", can_force=False),
    r"claude": replace(_CLAUDE_5, off="low", can_force=False),
    r"gpt-oss": _ALWAYS_THINKS,
    r"\bgpt-4(o|-?1)\b(?!-2024-05|.*(audio|search))": replace(_NO_THINKING, structured="openai"),
    r"\bgpt-(3|35|4|4[o15])\b|chatgpt|chat-latest|gpt-5(-\d)?-(chat|search)|o1-(mini|preview)": _NO_THINKING,
    r"\bo[134](-mini)?-(pro|deep-research)": replace(_REASONER, needs_responses=True),
    r"(^|[/:])o[134]\b": _REASONER,
    r"gpt-5(-[1-5])?-pro": replace(_GPT_5, off="medium", needs_responses=True),
    r"gpt-5(-[1-5])?-codex": replace(_GPT_5, needs_responses=True),
    r"gpt-5-[1-4]\b": replace(_GPT_5, off="none", thinks_by_default=False),
    r"gpt-5-5\b": replace(_GPT_5, off="none"),
    r"gpt-5\b(?!-\d\d?\b)": replace(_GPT_5, off="minimal"),
    r"gpt-5-6\b|gpt-6-(sol|luna)|gpt-6-1-terra": replace(_GPT_6, off="none"),
    r"gpt-6(-1)?-[a-z]|gpt-rosalind|daybreak": _GPT_6,
    r"\bgpt-\d|(^|[/:])o[5-9]\b": replace(_GPT_6, caches_instructions=False),
    r"gemini-(1|2-0)\b|gemma-?[123]": _NO_THINKING,
    r"gemini-2-5-pro": _GEMINI_2_5,
    r"gemini-2-5": replace(_GEMINI_2_5, off="none"),
    r"gemini-3(-[1-6])?-flash": replace(_GEMINI_3, off="minimal"),
    r"gemini": _GEMINI_3,
    r"grok-(4-20|code|build-0|2)\b": _NO_THINKING,
    r"grok-(3|4-3|latest)\b": Family(thinks_by_default=True),
    r"grok": _ALWAYS_THINKS,
    r"\bnova-[2-9]": Family(has_cache_marks=True, has_rich_results=True),
    r"\bnova-": Family(thinking="none", has_cache_marks=True, has_rich_results=True),
    r"kimi-k(2-[7-9]|[3-9])|minimax-m(2|3-[1-9]\b|[4-9])|deepseek-r(1|easoner)": _ALWAYS_THINKS,
    r"mistral-large-([4-9]\b|latest)": _ALWAYS_THINKS,
    r"kimi-k2-[56]": Family(thinks_by_default=True, can_force=False),
    r"deepseek-(flash|v[4-9])|qwen(3-[5-9]\b|[4-9])": Family(thinks_by_default=True),
    r"llama-?[34]|moonshot-v1|codestral|devstral|ministral|pixtral|mistral-large-[23]": _NO_THINKING,
}

# This cuts across the families, so it has a table of its own. Any other model gets a document's text.
_TAKES = {
    r"^(?=.*\db\b)": (),
    r"gpt-([\w-]+-)?audio": ("audio",),
    r"claude-(v?[12]\b|instant|3-[a-z])|gpt-(3|35|4\b(?!-[15]\b))|o[13]-mini|o1-preview|-search": (),
    r"claude|\bgpt-(\d|rosalind)|chatgpt|daybreak|(^|[/:])o\d\b|\bnova-(?!micro)": ("documents",),
    r"gemini": ("documents", "audio"),
}


class Hosting(Struct, frozen=True):
    """This is what a model's maker runs for it, when the model is reached on the maker's own `wire`."""

    wire: str
    tools: tuple[str, ...] = ("web_search", "code_execution")
    mixes: bool = True
    """If true, one request may hold both hosted tools and functions."""
    code_version: str = ""
    """Claude's code execution has this version, if it is a later one than the first with a shell."""


_NOT_HOSTING = Hosting("", ())
_ONLY_SEARCH = ("web_search",)
_HOSTING = {
    r"^(?=.*\db\b)|gpt-oss|gemma": _NOT_HOSTING,
    r"claude-3-[57]": Hosting("anthropic", _ONLY_SEARCH),
    r"claude-(v?[123]\b|instant)": _NOT_HOSTING,
    r"claude-(haiku-|\w+-4(-[015])?(?!-?\d\d?\b)|4-([15]-)?[a-z])": Hosting("anthropic"),
    r"claude": Hosting("anthropic", code_version="20260120"),
    r"\bgpt-(3|35|4|4-5)\b(?!-1\b)|chatgpt|audio|realtime|-search|(^|[/:])o(1|3-mini)\b": _NOT_HOSTING,
    r"gpt-4-1-nano": Hosting("openai-responses", ("code_execution",)),
    r"gpt-5(-\d)?-(pro|codex)": Hosting("openai-responses", _ONLY_SEARCH),
    r"\bgpt-|daybreak|(^|[/:])o\d\b|grok": Hosting("openai-responses"),
    r"gemini-(1|2-0-flash-lite)\b": _NOT_HOSTING,
    r"gemini-2": Hosting("gemini", mixes=False),
    r"gemini": Hosting("gemini"),
    r"\bnova-[2-9]": Hosting("bedrock-converse"),
    r"\bnova-premier": Hosting("bedrock-converse", _ONLY_SEARCH),
    r"\bnova-|llama|qwen|mistral|deepseek|kimi|minimax": _NOT_HOSTING,
}


def family_of(model: str) -> Family:
    """Find a model's family, also inside a cloud's or a gateway's name for it."""
    return _row_for(model, _FAMILIES) or Family()


def files_taken_by(model: str) -> tuple[str, ...]:
    """Give which of "documents" and "audio" the model reads as they are."""
    return _row_for(model, _TAKES) or ()


def hosting_of(model: str) -> Hosting | None:
    """Find which hosted tools a model has, or give None if its name says nothing."""
    return _row_for(model, _HOSTING)


def _row_for(model: str, table: Mapping[str, T]) -> T | None:
    name = model.lower().replace(".", "-")
    return next((row for pattern, row in table.items() if re.search(pattern, name)), None)
