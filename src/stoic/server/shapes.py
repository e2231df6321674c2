"""Defines what routes take and give, and describes the replies in OpenAPI, which FastAPI cannot."""

from itertools import islice
from typing import Annotated, Any, Literal

from fastapi import Header, HTTPException, Query, Request
from fastapi.responses import JSONResponse
from msgspec import Struct, json
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

from stoic._util.wording import unknown
from stoic.kernel.events import Status
from stoic.kernel.hosted import Citation
from stoic.kernel.inbox import Pending
from stoic.kernel.messages import as_name, as_sender
from stoic.kernel.usage import Usage
from stoic.memory import Entry
from stoic.runtime.views import AuditRow, ContextUse
from stoic.storage import UsageRow
from stoic.storage.overview import Activity
from stoic.storage.schedules import Schedule

Name = Annotated[
    str, Field(min_length=1, max_length=200), AfterValidator(lambda name: as_name("A name", name))
]
Sender = Annotated[str, Field(min_length=1, max_length=200), AfterValidator(as_sender)]
Position = Annotated[int, Field(ge=0, le=2**31)]
Limit = Annotated[int, Query(ge=1, le=1000)]
Key = Annotated[Name | None, Header(alias="Idempotency-Key", description="A repeat starts nothing new.")]
_REFERENCE = "#/components/schemas/{name}"


async def refuse_unknown_queries(request: Request) -> None:
    """Refuse an unknown query parameter. A misspelt filter must not give what it was to leave out."""
    known = [each.alias for each in request.scope["route"].dependant.query_params]
    for name in request.query_params.keys() - {*known, "tenant"}:
        raise HTTPException(422, unknown("query parameter", name[:200], known))


class Body(BaseModel):
    """Every request's body is one of these, and may have no unknown field.

    A list in one has `max_length` or `fail_fast`, or each of its wrong items would be an error of its own.
    """

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _can_be_stored(cls, given: Any) -> Any:
        """Python reads half of a surrogate pair from JSON, and nothing can write it again."""
        try:
            json.decode(json.encode(given))
        except (TypeError, ValueError, OverflowError, RecursionError) as error:
            raise ValueError(f"it is not plain JSON in Unicode: {type(error).__name__}") from None
        return given

    @model_validator(mode="before")
    @classmethod
    def _few_unknown_fields(cls, given: Any) -> Any:
        """Each would be an error of its own, and a refusal shows only ten."""
        if not isinstance(given, dict):
            return given
        others = islice((name for name in given if name not in cls.model_fields), 10)
        return {name: given[name] for name in (*cls.model_fields, *others) if name in given}


class Json(JSONResponse):
    """This response encodes Stoic's structs as they are."""

    def render(self, content: Any) -> bytes:
        return json.encode(content)


class Problem(Struct):
    type: str
    message: str


class ErrorReply(Struct):
    error: Problem


class ListedAgent(Struct, kw_only=True, omit_defaults=True):
    name: str
    kind: Literal["agent", "guest", "workflow"]
    description: str
    model: str | None = None
    tools: list[str] | None = None
    capabilities: list[str] | None = None
    parameters: dict[str, Any] | None = None


class Caller(Struct):
    """With `is_verified`, the audit records who this is, whatever name a decision gives."""

    sender: str | None
    tenant: str | None
    role: str
    is_verified: bool


class Agents(Struct):
    agents: list[ListedAgent]


class Accepted(Struct):
    session: str


class Started(Accepted, omit_defaults=True):
    """`after` is the number of the session's events before the run or, if it waits, so far."""

    after: int
    run: str = ""


class Ended(Struct):
    """With a `wake_at`, in seconds since 1970, the run rests until then and goes on by itself."""

    session: str
    status: Status
    text: str
    output: Any
    error: str
    pending: list[Pending]
    turns: int
    usage: Usage
    wake_at: float | None
    agent: str
    citations: list[Citation]


class Listing(Struct):
    """Its times are in seconds since 1970. A run that waits in the queue is `unfinished`."""

    id: str
    agent: str
    status: str
    title: str
    created: float
    updated: float
    turns: int
    usage: Usage
    parent: str | None
    sender: str | None
    channel: str | None
    project: str | None
    wake_at: float | None
    tenant: str | None
    forked_from: str | None


class Sessions(Struct):
    """`next` is the `cursor` of the following page."""

    sessions: list[Listing]
    next: str | None


class Session(Listing):
    """This is a listing, with its number of events, its last run's outcome, and the signals awaited."""

    events: int
    text: str
    output: Any
    error: str
    pending: list[Pending]
    may_settle: list[str]
    """These are the ids of the pending calls that are the caller's to decide on."""
    signals: tuple[str, ...]
    citations: list[Citation]
    speaker: str
    """This agent has the session, which differs from `agent` after a handoff."""


class Waiting(Pending, frozen=True, kw_only=True):
    """`agent` and `title` are those of the `root` session, which is not `session` if a sub-agent called."""

    root: str
    tenant: str | None
    agent: str
    title: str
    since: float
    may_settle: bool
    """If so, it is the caller's to decide on."""
    forked_from: str | None
    """If the root is a copy of this session, that one may have made the same call."""


class CallStanding(Struct):
    """A call that neither waits nor has a `verdict` was ended by something else, such as a stop."""

    is_waiting: bool
    verdict: Literal["approve", "deny", "answer"] | None = None
    by: str | None = None
    is_edited: bool = False


class WaitingCalls(Struct):
    """`next` is the `cursor` of the following page."""

    pending: list[Waiting]
    next: str | None


class Events(Struct):
    """`after` is the position of the last of them."""

    events: list[Any]
    after: int


class Audit(Struct):
    audit: list[AuditRow]


class UsageReport(Struct):
    usage: list[UsageRow]


class ActivityReport(Struct):
    activity: list[Activity]


class ListedSchedule(Schedule, frozen=True, kw_only=True):
    is_served: bool
    """If not, this server has no such agent, and never fires it."""


class Schedules(Struct):
    schedules: list[ListedSchedule]


class Memories(Struct):
    """`next` is the `offset` of the following page."""

    entries: list[Entry]
    next: int | None


class Remembered(Struct):
    id: int


class Forgotten(Struct):
    sessions: int


def gives(body: type[Struct], status: int | str = 200) -> dict[int | str, dict[str, Any]]:
    """Make a route's `responses=`, which says that this status has this body."""
    return {
        status: {"content": {"application/json": {"schema": {"$ref": _REFERENCE.format(name=body.__name__)}}}}
    }


def schemas() -> dict[str, Any]:
    """Give the JSON schemas of the replies, for the OpenAPI document."""
    own = [each for each in globals().values() if getattr(each, "__module__", "") == __name__]
    structs = [each for each in own if isinstance(each, type) and issubclass(each, Struct)]
    return json.schema_components([*structs, ContextUse], ref_template=_REFERENCE)[1]
