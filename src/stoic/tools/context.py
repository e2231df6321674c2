"""What a running tool is given beside its arguments."""

import threading
from collections.abc import Callable, Mapping
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any, Generic

from msgspec import json
from typing_extensions import TypeVar

from stoic.kernel.errors import UsageError
from stoic.kernel.events import Noted
from stoic.kernel.secrets import redact

Deps = TypeVar("Deps", default=Any)


class WorkingMemory:
    """Notes that a session's tools share and the model does not see. Values are kept as JSON.

    A change is logged with the next call that finishes, so it survives a wake.
    """

    def __init__(self, values: Mapping[str, Any] | None = None) -> None:
        self._values = dict(values or {})
        self._changed: set[str] = set()
        self._lock = threading.Lock()

    def get(self, key: str, default: Any = None) -> Any:
        with self._lock:
            return deepcopy(self._values[key]) if key in self._values else default

    def set(self, key: str, value: Any) -> None:
        if not isinstance(key, str):
            raise UsageError(f"A key of the working memory is a string, not {key!r}.")
        try:
            # Stored as it will be read back, so that a wake changes nothing.
            _, stored = json.decode(redact(json.encode([key, value]).decode()))
        except (TypeError, ValueError) as error:
            raise UsageError(f"The working memory holds JSON, and {key!r} is not: {error}") from error
        with self._lock:
            self._values[key] = stored
            self._changed.add(key)

    def clear(self, key: str | None = None) -> None:
        """Forget one key, or all."""
        with self._lock:
            for each in self._values.keys() & (self._values if key is None else {key}):
                del self._values[each]
                self._changed.add(each)

    def _take_changes(self) -> Noted | None:
        with self._lock:
            changed, self._changed = sorted(self._changed), set()
            values = {key: self._values[key] for key in changed if key in self._values}
        return Noted(values, tuple(key for key in changed if key not in values)) if changed else None


@dataclass(frozen=True, kw_only=True)
class ToolContext(Generic[Deps]):
    """Annotate a tool's parameter with this, and it is filled in and hidden from the model.

    async def charge(ctx: ToolContext[Bank], cents: int) -> str:
        return await ctx.deps.charge(cents, idempotency_key=ctx.key)
    """

    deps: Deps
    session: str = ""
    key: str = ""
    """The call's id, which is the same on every try of one call."""
    scratch: WorkingMemory = field(default_factory=WorkingMemory)
    _report: Callable[[str], None] | None = field(default=None, repr=False)

    def progress(self, message: object) -> None:
        """Send a `ToolProgress` to whoever streams the run. It works from sync tools too."""
        if self._report:
            self._report(str(message))
