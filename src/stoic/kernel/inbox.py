"""What anyone may leave in a session's inbox, for its writer to log. Part of the storage format."""

from typing import Any, Literal

from msgspec import Struct, json

from stoic._util.secrets import holds_secret, redact_all
from stoic.kernel.arguments import DEEPEST, is_too_deep
from stoic.kernel.errors import UsageError

PendingKind = Literal["approval", "question", "outcome"]

URGENT = 10
_LARGEST_SIGNAL = 100_000


class Interrupt(Struct, tag="interrupt", omit_defaults=True):
    """End the unfinished run, if there is one."""

    replaces: int = 0
    """If set, a new goal replaces the run whose goal has this handle. Its approved calls still run."""
    run: str = ""
    """If set, it is only for the run with this id, whose goal is dropped if it still waits for its turn."""
    error: str = ""
    """That goal could not start, for this reason."""
    is_blocked: bool = False
    """If so, it was a guardrail that kept it from starting."""


class Signal(Struct, frozen=True, tag="signal", omit_defaults=True):
    """A signal brings news from outside a run, which the model is shown before its next turn.

    Signal("alert", {"disk": "full"}, priority=10)
    """

    kind: str
    """The kind may be any word. "interrupt" ends the run, and withdraws any "message" yet to be shown."""
    payload: Any = None
    priority: int = 0
    """The highest is shown first. From 10 up, it cuts a model call short."""
    key: str | None = None
    """A session takes only the first signal with a key."""
    session: str | None = None
    tenant: str | None = None
    """A gateway gives it only to this tenant's runs. With `session`, None means a session that has none."""

    @property
    def text(self) -> str:
        """Give the signal as the model sees it."""
        payload = "" if self.payload is None else f" {json.encode(self.payload).decode()}"
        return f"[Signal: {self.kind}]{payload}"


class Pending(Struct, frozen=True, omit_defaults=True):
    """A pending call waits for someone. Settle it with `approve`, `deny` or `answer`, and then `wake`."""

    id: str
    """It names what is to be decided. That is the call's id, with ".2" and so on if the call asks again."""
    name: str
    arguments: dict[str, Any]
    """These are as the tool will get them: converted to its types, and with its defaults."""
    reason: str
    """The reason says why the call needs approval, or is the question that it asks."""
    kind: PendingKind
    """For an "outcome", a call was cut short. `answer` gives its result, and `approve` runs it again."""
    session: str
    """The call was made in this session, which may be a sub-agent's."""
    number: int = 0
    """The call has waited this often before."""
    is_stuck: bool = False
    """If so, its tool cannot run it now, as it has changed or needs a login. Each wake tries it again."""
    schema: dict[str, Any] | None = None
    """If the question is a form, its answer must fit this JSON Schema."""
    for_client: bool = False
    """If so, the question is a call of a `ClientTool` that has passed the gate. The answer is its result."""
    is_confirm: bool = False
    """If so, only a confirm rule holds it, and the session's own sender may settle it."""

    @property
    def call_id(self) -> str:
        """Give the id of the call, which its `ToolCall` and its audit rows have."""
        return self.id.partition(".")[0]


class Decision(Struct, frozen=True, tag="decision", omit_defaults=True):
    """Someone has settled a pending call."""

    call_id: str
    """This is the `id` of the `Pending`."""
    verdict: Literal["approve", "deny", "answer"]
    number: int = 0
    value: Any = None
    """This holds the edited arguments, the reason for a denial, or the answer."""
    by: str = ""
    at: int = 0
    """It was made at this time, in milliseconds since 1970."""

    def settles(self, pending: Pending) -> bool:
        return (self.call_id, self.number) == (pending.id, pending.number)


def storable(value: Any, what: str) -> Any:
    """Give the value as the log will give it back, or raise `UsageError`."""
    try:
        stored = json.decode(encoded := json.encode(value))
    except (TypeError, ValueError, RecursionError) as error:
        raise UsageError(f"{what} must be made of JSON values: {error}") from error
    if is_too_deep(stored):
        raise UsageError(f"{what} may be nested at most {DEEPEST} levels deep.")
    return redact_all(stored) if holds_secret(encoded) else stored


def is_for(signal: object, session: str, tenant: str | None) -> bool:
    """Say whether a signal from a gateway, or from a program's own source, is for this session."""
    named, whose = getattr(signal, "session", None), getattr(signal, "tenant", None)
    return whose in (None, tenant) if named is None else (named, whose) == (session, tenant)


def checked_signal(signal: Signal) -> Signal:
    """Refuse here what the session's writer could not read."""
    if not isinstance(signal, Signal):
        raise UsageError(
            f'Expected a Signal, as in Signal("alert", "The disk is full."), not {signal!r:.80}.'
        )
    try:
        checked = json.decode(json.encode(storable(signal, "A signal")), type=Signal)
    except ValueError as error:
        raise UsageError(f"This signal cannot be sent: {error}") from error
    if not (checked.kind.strip() and checked.kind.isprintable()):
        raise UsageError("A signal's kind is a word, such as 'alert'.")
    if len(checked.text) > _LARGEST_SIGNAL:
        raise UsageError(f"A signal holds at most {_LARGEST_SIGNAL:,} characters.")
    return checked
