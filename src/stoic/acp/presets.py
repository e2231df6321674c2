"""The agents that are known by name."""

import os
from collections.abc import Mapping
from dataclasses import dataclass

from stoic.tools.mcp.targets import HOW_TO_INSTALL

# What any program needs in order to run and to reach its own service.
_COMMON = (
    *("HOME", "LANG", "LC_ALL", "LOGNAME", "PATH", "SHELL", "TERM", "TMPDIR", "USER"),
    *("XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"),
    *("HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY", "NODE_EXTRA_CA_CERTS", "SSL_CERT_FILE"),
    *("APPDATA", "LOCALAPPDATA", "PATHEXT", "SYSTEMROOT", "TEMP", "USERPROFILE"),
)


@dataclass(frozen=True)
class Preset:
    command: tuple[str, ...] = ()
    variables: tuple[str, ...] = ()
    """The starts of the names of those that it inherits, beside the common ones."""
    install: str = HOW_TO_INSTALL
    login: str = "Log in with its own command line, or give its key in env=."

    def environment(self, given: Mapping[str, str]) -> dict[str, str]:
        """Not the whole of ours, because the agent's shell would show every secret in it to its model."""
        inherited = {
            name: value
            for name, value in os.environ.items()
            if name.upper() in _COMMON or name.startswith(self.variables)
        }
        return inherited | dict(given)


PRESETS = {
    "claude-code": Preset(
        ("claude-agent-acp",),
        ("ANTHROPIC_", "CLAUDE_"),
        "Run: npm install -g @agentclientprotocol/claude-agent-acp",
        "Log in with `claude`, or set ANTHROPIC_API_KEY.",
    ),
    "codex": Preset(
        ("codex-acp",),
        ("CODEX_", "OPENAI_"),
        "Run: npm install -g @agentclientprotocol/codex-acp",
        "Log in with `codex login`.",
    ),
    "gemini": Preset(
        ("gemini", "--acp"),
        ("GEMINI_", "GOOGLE_"),
        "Run: npm install -g @google/gemini-cli",
        "Log in with `gemini`, or set GEMINI_API_KEY.",
    ),
}
