"""The events of a session's log. Each is stored as one JSON object, with its kind under "type".

This is the storage format. A field may be added if it has a default. Nothing is renamed or removed,
and no default changes, since a default is not written. A new kind of event needs a new format version.
"""

from typing import Any, Literal

from msgspec import Struct, field, json

from stoic.kernel.exchange import Stop
from stoic.kernel.inbox import InboxMessage, Pending
from stoic.kernel.limits import LimitFields
from stoic.kernel.messages import Content, Message, ToolSpec
from stoic.kernel.stream import ToolCall
from stoic.kernel.usage import Usage

Status = Literal[
    "completed",
    "max_turns",
    "token_budget",
    "cost_budget",
    "timeout",
    "user_abort",
    "suspended",
    "refused",
    "truncated",
    "blocked",
    "looping",
    "error",
]


Verdict = Literal["allow", "ask", "deny"]
Stage = Literal["hook", "permission", "veto", "rate_limit", "constraint"]


ANSWER = "return_result"
"""The tool whose accepted call ends a run that must give a typed answer."""


GUEST = "sandbox"
"""The provider of a guest's run."""


class Logged(Struct, kw_only=True, omit_defaults=True):
    at: int = 0
    """Milliseconds since 1970, stamped by the writer."""


class Imported(Logged, tag="imported"):
    """History that was made elsewhere."""

    messages: tuple[Message, ...]


class Instructed(Logged, tag="instructed"):
    """The stable and knowledge slots changed. A reset."""

    instructions: str = ""
    knowledge: dict[str, str] = field(default_factory=dict)
    """Blocks of text, by the name of whatever contributed them."""


class Equipped(Logged, tag="equipped"):
    """The model or the tools changed. A reset."""

    model: str
    tools: tuple[ToolSpec, ...] = ()


class RunStarted(Logged, tag="run_started"):
    goal: Content
    limits: LimitFields = field(default_factory=LimitFields)
    criteria: tuple[str, ...] = ()
    settings: dict[str, Any] = field(default_factory=dict)
    """Only this run's own. The agent's are not logged."""
    model: str = ""
    """The "vendor:model" that this run asked for in place of the agent's."""
    provider: str = ""
    """Or else the name of the provider object that it was given, which `wake` must be given too."""
    require_tool: bool = False
    key: str = ""
    """A session starts only one run with a key."""
    most_messages: int | None = None
    auto_compact: bool = True
    """Whether the messages beyond `most_messages` are summarised, or only left out."""
    recalled: str = ""
    """Memories that bear on the goal, and go before it."""
    tries: int = 0
    """How many tries the model has at a typed answer, if it must give one."""


class Woken(Logged, tag="woken"):
    """A writer took up an unfinished run. Whatever was running under the last writer is lost."""


class Replied(Logged, tag="replied"):
    message: Message
    usage: Usage | None = None
    stop: Stop = "end"
    model: str = ""
    """Which of a router's models answered."""


class Relayed(Logged, tag="relayed"):
    """A call from sandboxed code, or from an agent that has its own loop. Its result is not history."""

    call: ToolCall
    within: str = ""
    """The call whose code made it."""


class Reported(Logged, tag="reported"):
    """What sandboxed code or such an agent says of its own work."""

    kind: str
    data: Any


class Forked(Logged, tag="forked"):
    """The events so far were copied from another session. A reset."""

    session: str
    instructions: str = ""


class Judged(Logged, tag="judged"):
    """The gate's verdict on a call, and the stage that gave it."""

    call_id: str
    verdict: Verdict
    stage: Stage
    reason: str
    arguments: dict[str, Any] | None = None
    """What was judged, if a hook rewrote the call."""


class Parked(Logged, tag="parked"):
    call_id: str
    pending: tuple[Pending, ...]


class Spent(Logged, tag="spent"):
    """All that a call's sub-agent has used so far. It counts against this run."""

    call_id: str
    usage: Usage


class CallStarted(Logged, tag="call_started"):
    call_id: str


class CallFinished(Logged, tag="call_finished"):
    call_id: str
    content: Content
    is_error: bool = False
    shown: int | None = None
    """How many of its characters enter the history, if not all."""


class Pinned(Logged, tag="pinned"):
    """Text that the state slot must hold from the next compaction on. Empty text removes it."""

    key: str
    text: str


class Compacted(Logged, tag="compacted"):
    """The history's first `count` messages were made smaller, or replaced by `summary`. A reset."""

    method: Literal["stubs", "summary", "digest", "omission"]
    count: int
    tokens: int
    """The size of the request before."""
    summary: str = ""
    usage: Usage | None = None


class Noted(Logged, tag="noted"):
    """Tools changed the working memory."""

    values: dict[str, Any] = field(default_factory=dict)
    cleared: tuple[str, ...] = ()


class Received(Logged, tag="received"):
    """The next letter of the inbox. Counting these says how far the inbox has been drained."""

    letter: InboxMessage


class Heard(Logged, tag="heard"):
    """A letter that reached the writer directly, and not through the inbox."""

    letter: InboxMessage


class Told(Logged, tag="told"):
    """Stoic speaks to the model."""

    text: str
    about: Literal["signals", "repeats", "skill", "result", "relayed"]


class Stopping(Logged, tag="stopping"):
    """The run must end, as soon as its open calls have been closed."""

    status: Status
    reason: str = ""


class RunEnded(Logged, tag="run_ended"):
    status: Status
    error: str = ""


OfCall = Judged | Parked | Spent | CallStarted | CallFinished

Event = (
    Imported
    | Instructed
    | Equipped
    | RunStarted
    | Woken
    | Replied
    | Relayed
    | Reported
    | Forked
    | Judged
    | Parked
    | Spent
    | CallStarted
    | CallFinished
    | Pinned
    | Compacted
    | Noted
    | Received
    | Heard
    | Told
    | Stopping
    | RunEnded
)

encode = json.Encoder().encode
decode_event = json.Decoder(Event).decode
decode_message = json.Decoder(InboxMessage).decode
