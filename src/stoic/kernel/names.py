"""What may name a session, an agent or a sender."""

from stoic.kernel.errors import UsageError


def as_name(kind: str, name: str) -> str:
    if not (isinstance(name, str) and name.strip() and name.isprintable() and len(name) <= 200):
        raise UsageError(f"{kind} must be 1 to 200 printable characters, not {name!r:.80}.")
    return name
