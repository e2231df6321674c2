"""The keys that a session has taken, by which it knows a repeated request or signal.

A session never forgets a key, so these are the one part of its state that grows with the log. They are kept
as digests in a few strings of bytes, which a snapshot can load without making an object for each.
"""

from hashlib import blake2b, sha256

from msgspec import Struct, field, json

# A record is the digest of the key's name, then that of the whole key, then a position in the log.
_NAME_BYTES, _KEY_BYTES, _POSITION_BYTES = 10, 6, 5


def digest_of(request: object) -> str:
    """Give a short hash of a JSON value."""
    return sha256(json.encode(request)).hexdigest()[:24]


def run_key(given: str | None, request: object) -> str:
    """Make a run's key from a client's idempotency key. The digest tells a repeat from another request."""
    return f"{digest_of(request)} {given}" if given else ""


def client_key(key: str) -> str:
    """Give the client's part of a run's key, which follows its request's digest. A schedule's has none."""
    return key.partition(" ")[2]


class Keys(Struct):
    """This maps each key to a position in the log. It can be asked about a key, but cannot list them."""

    buckets: dict[int, bytes] = field(default_factory=dict)
    """The records lie end to end, under their first byte."""

    def __setitem__(self, key: str, position: int) -> None:
        digest = _digest(key)
        record = digest + position.to_bytes(_POSITION_BYTES)
        self.buckets[digest[0]] = self.buckets.get(digest[0], b"") + record

    def __getitem__(self, key: str) -> int:
        if (position := self.get(key)) is None:
            raise KeyError(key)
        return position

    def __contains__(self, key: str) -> bool:
        return self.get(key) is not None

    def get(self, key: str) -> int | None:
        """Give the position that the key was last set to, if it ever was."""
        if not self.buckets:
            return None
        digest = _digest(key)
        _, found, rest = self.buckets.get(digest[0], b"").rpartition(digest)
        return int.from_bytes(rest[:_POSITION_BYTES]) if found else None

    def has_client_key(self, key: str) -> bool:
        """Say whether some key has the same client's part as this one."""
        return bool(client_key(key)) and self.of_client(client_key(key)) is not None

    def of_client(self, given: str) -> int | None:
        """Give the position of the key that has this as its client's part, if there is one."""
        name = _hash(f" {given}", _NAME_BYTES)
        _, found, rest = self.buckets.get(name[0], b"").rpartition(name)
        return int.from_bytes(rest[_KEY_BYTES:][:_POSITION_BYTES]) if found else None


def _digest(key: str) -> bytes:
    # The space keeps a client's part apart from a whole key of the same text.
    name = f" {given}" if (given := client_key(key)) else key
    return _hash(name, _NAME_BYTES) + _hash(key, _KEY_BYTES)


def _hash(text: str, size: int) -> bytes:
    return blake2b(text.encode(errors="surrogatepass"), digest_size=size).digest()
