"""The events of a session's log. Each is stored as one JSON object, with its kind under "type".

This is the storage format. A field may be added if it has a default. Nothing is renamed or removed,
and no default changes, since a default is not written. A new kind of event needs a new format version.
"""

from typing import Any, Literal

from msgspec import Struct, field, json

from stoic.kernel.causes import Calls
from stoic.kernel.exchange import Stop
from stoic.kernel.inbox import Decision, Interrupt, Pending, Signal
from stoic.kernel.keys import client_key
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
Outcome = Literal["happened", "did_not_happen", "unknown"]


ANSWER = "return_result"
"""An accepted call of this tool ends a run that must give a typed answer."""


QUESTION = "ask"
"""A workflow asks a person with a step of this name."""


GUEST = "sandbox"
"""A guest's run has this name in place of a model's."""


WORKFLOW = "workflow"
"""A workflow's run has this name in place of a model's."""


DREAM = "dream"
"""A dream's run has this name in place of a model's."""


PROGRAMS = (GUEST, WORKFLOW, DREAM)
"""The turns of these runs are no model calls, and cost nothing themselves."""


RunKind = Literal["goal", "message", "think", "guest", "workflow", "dream"]
"""A run's kind decides what a wake needs and which plugins it gets.

- goal: `agent.run`, or a sub-agent's task.
- message: one exchange of a conversation, which is remembered.
- think: `agent.think`, whose type, tools and validators come from the program and not from the agent.
- guest: a program in the sandbox, which is never woken.
- workflow: code that is decorated with `@workflow`. Its goal is its arguments, as JSON.
- dream: `agent.dream`, which is never woken.
"""


class Logged(Struct, kw_only=True, omit_defaults=True):
    at: int = 0
    """The writer stamps each event with the milliseconds since 1970."""


class Imported(Logged, tag="imported"):
    """The session starts with a history that was made elsewhere."""

    messages: tuple[Message, ...]


class Instructed(Logged, tag="instructed"):
    """The instructions or the knowledge changed. This resets the request, so caches start cold."""

    instructions: str = ""
    knowledge: dict[str, str] = field(default_factory=dict)
    """Each block of text is named for whatever contributed it."""


class Equipped(Logged, tag="equipped"):
    """The model or the tools changed. This resets the request."""

    model: str
    tools: tuple[ToolSpec, ...] = ()
    guidance: tuple[str, ...] = ()
    """These texts come with the tools, as an MCP server's instructions do, and follow the knowledge."""
    withheld: dict[str, str] = field(default_factory=dict)
    """The gate has denied these hosted tools, each for this reason, so they are not on offer."""


class RunStarted(Logged, tag="run_started"):
    """A run began. This holds all of its options that a wake can take from the log."""

    goal: Content
    limits: LimitFields = field(default_factory=LimitFields)
    criteria: tuple[str, ...] = ()
    settings: dict[str, Any] = field(default_factory=dict)
    """These are the run's own, with a stand-in for any key. The agent's are not logged."""
    model: str = ""
    """The run asked for this "vendor:model" in place of the agent's."""
    provider: str = ""
    """Or else it was given a provider object of this name, which `wake` must be given too."""
    require_tool: bool = False
    key: str = ""
    """A session starts only one run with a key."""
    most_messages: int | None = None
    auto_compact: bool = True
    """If so, the messages beyond `most_messages` are summarised, and not only left out."""
    recalled: str = ""
    """These memories bear on the goal, and go before it."""
    tries: int = 0
    """The model has this many tries at a typed answer, if it must give one."""
    kind: RunKind | Literal[""] = ""
    """An older log has none, so read it through `kind_of` in `runtime/session.py`."""
    has_own_code: bool = False
    """If so, the run is a think with tools or validators of its own, which a log cannot hold."""
    needs: dict[str, Any] = field(default_factory=dict)
    """A message's `ContextNeeds` differ from the default in these fields."""
    seed: str = ""
    """A workflow's random numbers, and the ids of its steps, come from this."""
    own_limits: tuple[str, ...] = ()
    """A workflow's caller chose the limits of these names, so they do not follow the workflow's."""
    client_tools: tuple[ToolSpec, ...] = ()
    """The run's client has brought these, and runs them itself."""
    output_schema: dict[str, Any] | None = None
    """The run's client wants an answer that fits this JSON Schema."""
    replaces: int = 0
    """If set, the run takes the place of all since the goal with this handle. This resets the request."""

    @property
    def is_typed(self) -> bool:
        """Say whether the run must end in a typed answer."""
        return self.tries > 0


class QueuedGoal(Struct, tag="goal", omit_defaults=True):
    """This is no event, but a message for the inbox: a goal that waits for its turn."""

    started: RunStarted
    agent: str
    """The goal has passed this agent's input guardrails."""
    options: dict[str, Any] = field(default_factory=dict)
    """These are the run's other options, as far as JSON can hold them."""
    has_deps: bool = False
    conversation: dict[str, Any] | None = None
    """A conversation's message says here what it is to be reminded of."""
    charges: tuple["Charged", ...] = ()
    """The guardrails made these model calls, which count in the run."""

    @property
    def id(self) -> str:
        """Give the id that its run will have."""
        return client_key(self.started.key)


InboxMessage = Interrupt | Signal | Decision | QueuedGoal


class Woken(Logged, tag="woken"):
    """A writer took up an unfinished run. Whatever was running under the last writer is lost."""

    limits: LimitFields | None = None
    """A workflow goes on under these, even if its budget had stopped it."""
    own_limits: tuple[str, ...] = ()
    """Its caller has chosen those of these names."""


Span = tuple[int, int]


class Amended(Logged, tag="amended"):
    """Hooks changed these parts of the next request. The history stays as it is."""

    system: str | None = None
    messages: tuple[Span | Message, ...] | None = None
    """A span is a slice of the last amendment's messages, followed by the history's."""
    tools: tuple[ToolSpec, ...] | None = None
    tool_choice: str | None = None
    settings: dict[str, Any] | None = None


class Replied(Logged, tag="replied"):
    """The model replied. If the message has calls, they open a turn."""

    message: Message
    usage: Usage | None = None
    stop: Stop = "end"
    model: str = ""
    """This names the model that answered. A log of format 1 has it only if a router chose the model."""
    author: Literal["model", "hook", "tool"] = "model"
    """A hook may answer in the model's place. The result of a tool that ends the run is no turn."""


class Relayed(Logged, tag="relayed"):
    """Sandboxed code, or an agent with its own loop, made a call. Its result is not history."""

    call: ToolCall
    within: str = ""
    """This is the id of the call whose code made it."""


class Reported(Logged, tag="reported"):
    """Sandboxed code, a dream or an agent with its own loop said something of its own work."""

    kind: str
    data: Any


class Forked(Logged, tag="forked"):
    """The events so far were copied from another session. This resets the request."""

    session: str
    instructions: str = ""


class HandedOff(Logged, tag="handed_off"):
    """Another agent has the session from here on. This resets the request."""

    agent: str
    giver: str
    instructions: str = ""
    knowledge: dict[str, str] = field(default_factory=dict)
    messages: tuple[Message, ...] | None = None
    """If they are given, these take the place of the history, and the model can read nothing earlier."""
    tries: int = 0
    """This takes the place of the run's, since the receiver may have a type of answer."""
    context: int | None = None
    """The receiver's limits give its model this window."""


class Judged(Logged, tag="judged"):
    """A stage of the gate gave its verdict on a call."""

    call_id: str
    verdict: Verdict
    stage: Stage
    reason: str
    arguments: dict[str, Any] | None = None
    """These were judged, if a hook or a repair changed the call."""
    converted: dict[str, Any] | None = None
    """The tool gets these, if a person is or was asked about the call and they differ from its own."""


class Parked(Logged, tag="parked"):
    """A call waits for an approval or an answer, or for those of its sub-agent."""

    call_id: str
    pending: tuple[Pending, ...]
    is_converted: bool = False
    """If so, the call's own `Pending` has the arguments as the tool gets them. An older log's does not."""
    is_running: bool = False
    """If so, the call goes on, since its sub-agent has other calls under way."""
    wake_at: int = 0
    """The call runs a workflow that sleeps until this time."""
    signals: tuple[str, ...] = ()
    """The call runs a workflow that waits for a signal of one of these kinds."""


class Spent(Logged, tag="spent"):
    """A call's sub-agent, or a guest's `infer`, has used this much in all. Only format 1 wrote these."""

    call_id: str
    usage: Usage


class Charged(Logged, tag="charged"):
    """A model call was paid for that no `Replied` or `Compacted` of this log holds."""

    usage: Usage
    model: str
    session: str = ""
    """This other session made the call for this one, and has it in its own log too."""
    call_id: str = ""
    """This tool call caused it, if one did."""
    unreported: int = 0
    """If the model reported no usage, this estimates its tokens."""


class CallStarted(Logged, tag="call_started"):
    """A tool is about to run. This is durable before it does."""

    call_id: str
    reconciles: bool = False
    """If so, its tool has a way to find out whether it took effect."""
    needs: tuple[str, ...] = ()
    """Its tool declared these permissions. A later rule may ask, when the tool is gone."""
    alias: str = ""
    """Rules also knew its tool by this name."""

    @property
    def permissions(self) -> tuple[tuple[str, str], ...]:
        """Give `needs` as a tool has them, each as a resource and an action."""
        parts = (each.rpartition(":") for each in self.needs)
        return tuple((resource, action) for resource, _, action in parts)


class Traced(Logged, tag="traced"):
    """Rules with `after` wait for these causes, and these calls here or in a session below were of them."""

    calls: dict[str, Calls]
    is_whole: bool = False
    """If so, the logs so far have been looked through for them."""


class Retried(Logged, tag="retried"):
    """A try at a running call failed, and another follows after a wait."""

    call_id: str
    reason: str


class Reconciled(Logged, tag="reconciled"):
    """A reconciler, or a person, said whether a call that was cut short took effect."""

    call_id: str
    outcome: Outcome
    reason: str
    by: str = ""
    """This names the person, if it was one."""


class CallFinished(Logged, tag="call_finished"):
    """A call has its result, whether or not its tool ran."""

    call_id: str
    content: Content
    is_error: bool = False
    shown: int | None = None
    """Only this many of its characters enter the history, if it is set."""


class Detached(Logged, tag="detached"):
    """A call outlives its turn. The model gets this receipt now, and the result later."""

    call_id: str
    receipt: str


class Cancelled(Logged, tag="cancelled"):
    """The model no longer wants a detached call."""

    call_id: str


class Delivered(Logged, tag="delivered"):
    """The results of the detached calls that have finished enter the history. They also do before a goal."""


class StepCalled(Logged, tag="step_called"):
    """A workflow's code asked for a call. It goes on as one in a model's reply does."""

    call: ToolCall
    key: str
    """The code asks for it by this on a wake."""
    idempotent: bool = False


class Raised(Logged, tag="raised"):
    """A step's function raised an error. This is what it takes to raise it again."""

    call_id: str
    types: tuple[str, ...]
    """Its class and that one's bases, each as "module:name"."""
    message: str
    fields: dict[str, Any] = field(default_factory=dict)


class WaitStarted(Logged, tag="wait_started"):
    """A workflow began to wait: until a time, for a signal of a kind, or for the first of the two."""

    key: str
    until: int = 0
    signal: str = ""


class WaitEnded(Logged, tag="wait_ended"):
    """A workflow's wait took this signal or, with none, its time came."""

    key: str
    signal: Signal | None = None


class Patched(Logged, tag="patched"):
    """A workflow took the new path of a change to its code."""

    name: str


class Pinned(Logged, tag="pinned"):
    """The model must be shown this text after every later compaction. Empty text removes it."""

    key: str
    text: str


class Compacted(Logged, tag="compacted"):
    """The history's first `count` messages were made smaller, or replaced by `summary`. This is a reset."""

    method: Literal["stubs", "summary", "digest", "omission"]
    count: int
    tokens: int
    """The request had this size before."""
    summary: str = ""
    usage: Usage | None = None
    model: str = ""
    """This names the model that wrote the summary."""


class Noted(Logged, tag="noted"):
    """Tools changed the working memory."""

    values: dict[str, Any] = field(default_factory=dict)
    cleared: tuple[str, ...] = ()


class Received(Logged, tag="received"):
    """The writer took the inbox's next message. Counting these says how far it has been read."""

    letter: InboxMessage


class Heard(Logged, tag="heard"):
    """A message reached the writer directly, and not through the inbox."""

    letter: InboxMessage


class Told(Logged, tag="told"):
    """Stoic speaks to the model."""

    text: str
    about: Literal["signals", "repeats", "skill", "result", "relayed", "handoff", "tool"]


class Stopping(Logged, tag="stopping"):
    """The run must end, as soon as its open calls have been closed."""

    status: Status
    reason: str = ""


class RunEnded(Logged, tag="run_ended"):
    """The run came to rest. One that is suspended or has failed can be woken."""

    status: Status
    error: str = ""
    wake_at: int = 0
    """If it is set, a server wakes the run at this time, in milliseconds since 1970."""
    signals: tuple[str, ...] = ()
    """A suspended workflow waits for signals of these kinds."""


OfCall = (
    Judged
    | Parked
    | Spent
    | CallStarted
    | Retried
    | Reconciled
    | Raised
    | CallFinished
    | Detached
    | Cancelled
)

Event = (
    Imported
    | Instructed
    | Equipped
    | RunStarted
    | Woken
    | Amended
    | Replied
    | Relayed
    | Reported
    | Forked
    | HandedOff
    | Judged
    | Parked
    | Spent
    | Charged
    | CallStarted
    | Traced
    | Retried
    | Reconciled
    | CallFinished
    | Detached
    | Cancelled
    | Delivered
    | StepCalled
    | Raised
    | WaitStarted
    | WaitEnded
    | Patched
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
