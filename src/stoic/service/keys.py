"""A run's key in the log: a digest of the request, and the idempotency key that the client gave with it."""

from hashlib import sha256

from msgspec import json


def digest_of(request: object) -> str:
    return sha256(json.encode(request)).hexdigest()[:24]


def key_of(given: str | None, request: object) -> str:
    """The digest tells a repeat from another request under the same key."""
    return f"{digest_of(request)} {given}" if given else ""


def given_in(key: str) -> str:
    """Nothing, if no client gave it, as with a schedule's."""
    return key.partition(" ")[2]
