"""A guest's call crosses to the host as a name and a JSON object, and JSON comes back."""

import json
from base64 import b64decode, b64encode
from typing import Any, Protocol


class HostUnavailable(Exception):
    """The capability that this call needs was not granted."""


class CallFailed(Exception):
    """The host refused the call, or could not carry it out."""


class Bridge(Protocol):
    def call(self, name: str, arguments: str) -> str:
        """Make a call, or raise `HostUnavailable` or `CallFailed`."""

    def log(self, message: str) -> None: ...

    def fuel_remaining(self) -> int | None: ...


bridge: Bridge | None = None
"""The sandbox's interpreter sets this, or a test's fake host does."""


def host() -> Bridge:
    if bridge is None:
        raise HostUnavailable("This code is not in a sandbox. In a test, use stoic.testing.FakeHost.")
    return bridge


def call(name: str, /, **arguments: Any) -> Any:
    return loads(host().call(name, dumps(arguments)))


def dumps(value: Any) -> str:
    """Write JSON, with bytes as {"$bytes": base64}."""
    text = json.dumps(value, default=_from_bytes, allow_nan=False, ensure_ascii=False)
    return text.encode(errors="replace").decode()


def loads(text: str) -> Any:
    return json.loads(
        text, object_hook=lambda each: b64decode(each["$bytes"]) if each.keys() == {"$bytes"} else each
    )


def _from_bytes(value: object) -> dict[str, str]:
    if isinstance(value, bytes | bytearray):
        return {"$bytes": b64encode(value).decode()}
    raise TypeError(f"A {type(value).__name__} cannot be sent to the host. Use JSON values and bytes.")
