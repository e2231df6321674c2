"""The errors that Stoic raises. Each message names the cause and, where there is one, the fix."""

from typing import Literal

from stoic._util.secrets import redact
from stoic.kernel.usage import Usage

ErrorKind = Literal[
    "context_overflow",
    "auth",
    "not_found",
    "rate_limit",
    "quota",
    "overloaded",
    "server_error",
    "invalid_request",
    "connection",
]


class StoicError(Exception):
    """Every error that Stoic raises is one of these. Its message has known secrets redacted."""

    session: str | None = None
    """If this error ended a run, `wake` can continue it in this session."""

    def __init__(self, *args: object) -> None:
        super().__init__(*(redact(each) if isinstance(each, str) else each for each in args))

    def __str__(self) -> str:
        return redact(super().__str__())  # An argument may be another exception.


class UsageError(StoicError, ValueError):
    """An argument or a configuration cannot work."""


class PartFailed(StoicError):
    """Something that an agent is made of failed, such as a hook or an MCP server. A wake tries it again."""


class NotPending(UsageError):
    """The call does not wait, or someone else has settled it."""


class ProviderError(StoicError):
    """A model call failed, after any retries. `kind` says how, and `status` is the HTTP status, if any."""

    retry_after: float | None = None
    """The provider asked for a wait of this many seconds."""

    def __init__(self, message: str, kind: ErrorKind = "server_error", *, status: int | None = None) -> None:
        super().__init__(message)
        self.kind = kind
        self.status = status


class GarbledCall(ProviderError):
    """The model wrote a call that its server could not read. The run tells it so, and asks again."""

    model = ""
    """A provider that chooses among several models names here the one that wrote it."""

    def __init__(self, message: str, fault: str, usage: Usage | None, *, status: int | None = None) -> None:
        super().__init__(message, "invalid_request", status=status)
        self.fault = fault
        self.usage = usage


class OutputError(StoicError):
    """No valid typed answer came."""

    def __init__(self, message: str, last_try: object = None, status: str = "error") -> None:
        super().__init__(message)
        self.last_try = last_try
        """The model's last try is kept, as JSON or as prose."""
        self.status = status


class Blocked(StoicError):
    """Raise it in a guardrail or a hook to stop what it was shown. The message is the reason."""


class StoreError(StoicError):
    """The store could not be read or written."""


class SessionBusy(StoreError):
    """Another writer holds the session."""


class LeaseLost(StoreError):
    """The writer no longer holds the session, so nothing was appended."""


class SessionNotFound(StoreError):
    """The store has no such session."""


def missing_extra(extra: str, feature: str) -> UsageError:
    """Make the error that says which extra to install for a feature."""
    return UsageError(
        f"{feature} needs the '{extra}' extra. In Stoic's source folder, run: pip install '.[{extra}]'"
    )
