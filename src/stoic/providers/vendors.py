"""The vendors that Stoic knows by name, and how each departs from its wire format."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal
from urllib.parse import urlsplit

Wire = Literal["chat", "responses", "anthropic", "ollama"]


@dataclass(frozen=True)
class Vendor:
    name: str
    wire: Wire = "chat"
    base_url: str = ""
    key_variables: tuple[str, ...] = ()
    url_variable: str = ""
    other_hosts: tuple[str, ...] = ()
    """Other regions, where the same quirks hold."""
    prices: str | None = None
    """Its id in genai-prices."""
    needs_key: bool = True
    output_limit: str = "max_tokens"
    """What its Chat Completions endpoint calls the `max_tokens` setting."""
    defaults: Mapping[str, Any] = field(default_factory=dict)
    refuses: tuple[str, ...] = ()
    """Settings that it rejects, which are left out."""
    longest_call_id: int = 200
    always_reasons: bool = False
    """Every reply that is sent back needs `reasoning_content`, even an empty one."""
    signs_calls: bool = False
    """Every call that is sent back needs a signature, or a placeholder for one."""
    needs_types: bool = False
    """Every property of a schema needs a `type`."""
    quota_is_throttling: bool = False

    @property
    def hosts(self) -> tuple[str | None, ...]:
        return (urlsplit(self.base_url).netloc, *self.other_hosts)

    def configured_url(self) -> str:
        return os.environ.get(self.url_variable, "").strip() or self.base_url

    def configured_key(self) -> str:
        return next(filter(None, (os.environ.get(name, "").strip() for name in self.key_variables)), "")


_ROWS = (
    Vendor(
        "openai",
        "chat",
        "https://api.openai.com/v1",
        ("OPENAI_API_KEY",),
        "OPENAI_BASE_URL",
        prices="openai",
        output_limit="max_completion_tokens",
        longest_call_id=40,
    ),
    Vendor(
        "openai-responses",
        "responses",
        "https://api.openai.com/v1",
        ("OPENAI_API_KEY",),
        "OPENAI_BASE_URL",
        prices="openai",
    ),
    Vendor(
        "anthropic",
        "anthropic",
        "https://api.anthropic.com",
        ("ANTHROPIC_API_KEY",),
        "ANTHROPIC_BASE_URL",
        prices="anthropic",
    ),
    Vendor(
        "ollama",
        "ollama",
        "http://localhost:11434",
        ("OLLAMA_API_KEY",),
        "OLLAMA_HOST",
        other_hosts=("ollama.com",),
        needs_key=False,
    ),
    Vendor(
        "deepseek",
        "chat",
        "https://api.deepseek.com",
        ("DEEPSEEK_API_KEY",),
        "DEEPSEEK_BASE_URL",
        prices="deepseek",
        always_reasons=True,
    ),
    Vendor(
        "qwen",
        "chat",
        "https://dashscope-intl.aliyuncs.com/compatible-mode/v1",
        ("DASHSCOPE_API_KEY",),
        "DASHSCOPE_BASE_URL",
        other_hosts=("dashscope-us.aliyuncs.com", "dashscope.aliyuncs.com"),
        quota_is_throttling=True,
    ),
    Vendor(
        "minimax",
        "chat",
        "https://api.minimax.io/v1",
        ("MINIMAX_API_KEY",),
        "MINIMAX_BASE_URL",
        other_hosts=("api.minimaxi.com",),
        prices="minimax",
        output_limit="max_completion_tokens",
        defaults={"reasoning_split": True},
    ),
    Vendor(
        "kimi",
        "chat",
        "https://api.moonshot.ai/v1",
        ("KIMI_API_KEY", "MOONSHOT_API_KEY"),
        "KIMI_BASE_URL",
        other_hosts=("api.moonshot.cn",),
        prices="moonshotai",
        output_limit="max_completion_tokens",
        refuses=("temperature", "top_p", "presence_penalty", "frequency_penalty"),
        always_reasons=True,
        needs_types=True,
    ),
    Vendor(
        "openrouter",
        "chat",
        "https://openrouter.ai/api/v1",
        ("OPENROUTER_API_KEY",),
        "OPENROUTER_BASE_URL",
        prices="openrouter",
        defaults={"cache_control": {"type": "ephemeral"}},
    ),
    Vendor(
        "gemini",
        "chat",
        "https://generativelanguage.googleapis.com/v1beta/openai",
        ("GEMINI_API_KEY",),
        "GEMINI_BASE_URL",
        prices="google",
        output_limit="max_completion_tokens",
        signs_calls=True,
    ),
)

VENDORS = {vendor.name: vendor for vendor in _ROWS}


def vendor_at(url: str, wire: Wire) -> Vendor | None:
    host = urlsplit(url).netloc.lower()
    at_host = [vendor for vendor in _ROWS if host in vendor.hosts]
    return min(at_host, key=lambda vendor: vendor.wire != wire, default=None)
