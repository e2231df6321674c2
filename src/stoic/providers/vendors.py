"""The vendors that Stoic knows by name, and how each departs from its wire format."""

import os
import re
from collections.abc import Mapping
from fnmatch import fnmatchcase
from typing import Any, Literal, get_args
from urllib.parse import urlsplit

from msgspec import Struct, field
from msgspec.structs import replace

from stoic._util.wording import unknown
from stoic.kernel.errors import UsageError

WireName = Literal["openai-chat", "openai-responses", "anthropic", "gemini", "bedrock-converse", "ollama"]


class Vendor(Struct, frozen=True):
    name: str
    wire: WireName = "openai-chat"
    base_url: str = ""
    key_variables: tuple[str, ...] = ()
    url_variable: str = ""
    default_model: str = ""
    other_hosts: tuple[str, ...] = ()
    """The same quirks hold in these other regions. A star stands for any text."""
    prices: str | None = None
    """genai-prices knows it by this id."""
    needs_key: bool = True
    is_imitated: bool = False
    """If true, its variables often point at someone else's server, whose models may be small."""
    chooses_wire: bool = False
    """If true, a model that needs Responses is moved there from Chat Completions."""
    output_limit: str = "max_tokens"
    """Its Chat Completions endpoint has this name for the `max_tokens` setting."""
    thinking: Literal["reasoning_effort", "reasoning", "enable_thinking", "enabled", "adaptive"] = (
        "reasoning_effort"
    )
    """Chat Completions sets thinking by this field, or else turns it on by this `thinking.type`."""
    also_takes_effort: bool = False
    """If true, `reasoning_effort` goes beside `thinking.type`."""
    defaults: Mapping[str, Any] = field(default_factory=dict)
    refuses: tuple[str, ...] = ()
    """It rejects these settings and fields, so they are left out."""
    call_id: str = r".{1,200}"
    """A call's id must match this pattern."""
    always_reasons: bool = False
    """Every reply that is sent back needs `reasoning_content`, even an empty one."""
    forces_while_thinking: bool = True
    """If true, a model that is thinking can be made to call a tool."""
    signs_calls: bool = False
    """Every call that is sent back needs a signature, or a placeholder for one."""
    needs_types: bool = False
    """Every property of a schema needs a `type`."""
    empty_content: Literal["null", "text", "absent"] = "null"
    """It wants this as the content of a reply that holds only calls."""
    alternates: bool = False
    """The user and the model must take turns, and the user must be first and last."""
    quota_is_throttling: bool = False

    def is_at(self, url: str) -> bool:
        host = urlsplit(url).netloc.lower()
        return any(fnmatchcase(host, each) for each in (urlsplit(self.base_url).netloc, *self.other_hosts))

    def configured_url(self) -> str:
        return os.environ.get(self.url_variable, "").strip() or self.base_url

    def configured_key(self) -> tuple[str, str]:
        """Give the first of its key variables that is set, and its value."""
        found = ((name, os.environ.get(name, "").strip()) for name in self.key_variables)
        return next((pair for pair in found if pair[1]), ("", ""))


NINE_CHARACTERS = r"[A-Za-z0-9]{9}"

_OPENAI = Vendor(
    "openai",
    "openai-chat",
    "https://api.openai.com/v1",
    ("OPENAI_API_KEY",),
    "OPENAI_BASE_URL",
    "gpt-6.1-terra",
    other_hosts=("*.api.openai.com",),
    prices="openai",
    is_imitated=True,
    chooses_wire=True,
    output_limit="max_completion_tokens",
    call_id=r".{1,40}",
)

_ROWS = (
    _OPENAI,
    replace(_OPENAI, name="openai-chat", chooses_wire=False),
    replace(_OPENAI, name="openai-responses", wire="openai-responses", chooses_wire=False),
    Vendor(
        "anthropic",
        "anthropic",
        "https://api.anthropic.com",
        ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"),
        "ANTHROPIC_BASE_URL",
        "claude-sonnet-5-5",
        prices="anthropic",
        is_imitated=True,
    ),
    Vendor(
        "google",
        "gemini",
        "https://generativelanguage.googleapis.com",
        ("GOOGLE_API_KEY", "GEMINI_API_KEY"),
        "GOOGLE_GEMINI_BASE_URL",
        "gemini-3.8-flash",
        prices="google",
    ),
    Vendor(
        "gemini",
        "openai-chat",
        "https://generativelanguage.googleapis.com/v1beta/openai",
        ("GEMINI_API_KEY", "GOOGLE_API_KEY"),
        "GEMINI_BASE_URL",
        "gemini-3.8-flash",
        prices="google",
        output_limit="max_completion_tokens",
        signs_calls=True,
        empty_content="absent",
    ),
    Vendor(
        "bedrock",
        "bedrock-converse",
        "https://bedrock-runtime.us-east-1.amazonaws.com",
        ("AWS_BEARER_TOKEN_BEDROCK",),
        "AWS_ENDPOINT_URL_BEDROCK_RUNTIME",
        "global.anthropic.claude-sonnet-5-5",
        other_hosts=("bedrock-runtime.*.amazonaws.com",),
        prices="aws",
    ),
    Vendor(
        "vertex",
        "gemini",
        "https://aiplatform.googleapis.com",
        ("GOOGLE_VERTEX_API_KEY",),
        "GOOGLE_VERTEX_BASE_URL",
        "gemini-3.8-flash",
        other_hosts=("*-aiplatform.googleapis.com", "aiplatform.*.rep.googleapis.com"),
        prices="google",
    ),
    replace(
        _OPENAI,
        name="azure",
        base_url="",
        key_variables=("AZURE_OPENAI_API_KEY",),
        url_variable="AZURE_OPENAI_ENDPOINT",
        default_model="",
        other_hosts=("*.openai.azure.com", "*.services.ai.azure.com", "*.cognitiveservices.azure.com"),
        prices="azure",
        is_imitated=False,
    ),
    Vendor(
        "groq",
        "openai-chat",
        "https://api.groq.com/openai/v1",
        ("GROQ_API_KEY",),
        "GROQ_BASE_URL",
        "openai/gpt-oss-120b",
        prices="groq",
        output_limit="max_completion_tokens",
        refuses=("stream_options",),
    ),
    Vendor(
        "xai",
        "openai-chat",
        "https://api.x.ai/v1",
        ("XAI_API_KEY",),
        "XAI_BASE_URL",
        "grok-4.3",
        prices="x-ai",
    ),
    Vendor(
        "mistral",
        "openai-chat",
        "https://api.mistral.ai/v1",
        ("MISTRAL_API_KEY",),
        "MISTRAL_BASE_URL",
        "mistral-large-4",
        prices="mistral",
        refuses=("stream_options",),
        call_id=NINE_CHARACTERS,
        alternates=True,
    ),
    Vendor(
        "ollama",
        "ollama",
        "http://localhost:11434",
        ("OLLAMA_API_KEY",),
        "OLLAMA_HOST",
        other_hosts=("ollama.com",),
        needs_key=False,
        is_imitated=True,
    ),
    Vendor(
        "deepseek",
        "openai-chat",
        "https://api.deepseek.com",
        ("DEEPSEEK_API_KEY",),
        "DEEPSEEK_BASE_URL",
        "deepseek-flash",
        prices="deepseek",
        thinking="enabled",
        also_takes_effort=True,
        forces_while_thinking=False,
        always_reasons=True,
    ),
    Vendor(
        "qwen",
        "openai-chat",
        "https://dashscope-intl.aliyuncs.com/compatible-mode/v1",
        ("DASHSCOPE_API_KEY",),
        "DASHSCOPE_BASE_URL",
        "qwen3.7-plus",
        other_hosts=("dashscope-us.aliyuncs.com", "dashscope.aliyuncs.com"),
        prices="qwen",
        thinking="enable_thinking",
        forces_while_thinking=False,
        quota_is_throttling=True,
    ),
    Vendor(
        "minimax",
        "openai-chat",
        "https://api.minimax.io/v1",
        ("MINIMAX_API_KEY",),
        "MINIMAX_BASE_URL",
        "MiniMax-M3",
        other_hosts=("api.minimaxi.com",),
        prices="minimax",
        thinking="adaptive",
        output_limit="max_completion_tokens",
        defaults={"reasoning_split": True},
    ),
    Vendor(
        "kimi",
        "openai-chat",
        "https://api.moonshot.ai/v1",
        ("KIMI_API_KEY", "MOONSHOT_API_KEY"),
        "KIMI_BASE_URL",
        "kimi-k2.6",
        other_hosts=("api.moonshot.cn",),
        prices="moonshotai",
        thinking="enabled",
        output_limit="max_completion_tokens",
        refuses=("temperature", "top_p", "presence_penalty", "frequency_penalty"),
        always_reasons=True,
        needs_types=True,
        empty_content="absent",
    ),
    Vendor(
        "openrouter",
        "openai-chat",
        "https://openrouter.ai/api/v1",
        ("OPENROUTER_API_KEY",),
        "OPENROUTER_BASE_URL",
        "anthropic/claude-sonnet-5.5",
        prices="openrouter",
        thinking="reasoning",
        defaults={"cache_control": {"type": "ephemeral"}},
    ),
)

VENDORS = {vendor.name: vendor for vendor in _ROWS}


def register_vendor(
    name: str,
    *,
    base_url: str,
    api_key_env: str | None = None,
    wire: WireName = "openai-chat",
    default_model: str = "",
) -> None:
    """Make "NAME:MODEL" work wherever a model is named, for a server that speaks a known wire format.

    register_vendor("together", base_url="https://api.together.xyz/v1", api_key_env="TOGETHER_API_KEY")
    Agent("together:openai/gpt-oss-120b")
    """
    if not re.fullmatch(r"[a-z][a-z0-9_-]*", name):
        raise UsageError(f"A vendor's name is made of lower-case letters, digits, - and _, unlike {name!r}.")
    if name in (*(row.name for row in _ROWS), "local", "acp", "router"):
        raise UsageError(f"Stoic has its own vendor {name!r}. Choose another name.")
    if wire not in get_args(WireName):
        raise UsageError(unknown("wire format", wire, get_args(WireName)))
    keys = (api_key_env,) if api_key_env else ()
    VENDORS[name] = Vendor(
        name, wire, base_url, keys, default_model=default_model, needs_key=bool(keys), is_imitated=True
    )


def vendor_at(url: str, wire: WireName) -> Vendor | None:
    """Find whose address this is. Of two vendors at one host, the one with this wire format is taken."""
    at_host = [vendor for vendor in _ROWS if vendor.is_at(url)]
    return min(at_host, key=lambda vendor: vendor.wire != wire, default=None)
