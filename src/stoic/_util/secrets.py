"""The credentials that this process has handed to Stoic, so that they can be kept out of text."""

# Anything shorter is a placeholder such as "ollama", and hiding it would mangle ordinary words.
_SHORTEST = 10

_known: dict[str, None] = {}


def protect(secret: str | None) -> None:
    """Have `redact` hide `secret` from now on."""
    if secret and len(secret) >= _SHORTEST:
        _known[secret] = None


def is_secret(text: str) -> bool:
    return text in _known


def redact(text: str) -> str:
    for secret in tuple(_known):
        text = text.replace(secret, "[redacted]")
    return text
