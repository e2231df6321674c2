"""Says who is asking. Every way to sign in gives a `Principal`."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import TYPE_CHECKING, Any, Literal, get_args

from stoic._util.wording import unknown
from stoic.kernel.errors import StoicError, UsageError
from stoic.kernel.messages import as_name, as_sender

if TYPE_CHECKING:
    from starlette.requests import Request

Role = Literal["user", "approver", "admin"]
ROLES: tuple[Role, ...] = get_args(Role)
"""Each may do all that those before it may."""


class NotSignedIn(StoicError):
    """The request's credentials are missing or are not accepted."""


class Forbidden(UsageError):
    """The caller's role does not allow what they asked for."""


@dataclass(frozen=True, slots=True)
class Principal:
    """A person or a program that has signed in.

        Principal(sender="u-17", tenant="acme", role="user")

    Only an admin may have no `sender`. An admin with no `tenant` may do everything, in every tenant.
    `metadata` goes to the sessions that they start, where `deps_factory` can read it. The audit records
    their decisions under `name`, which by default is the sender.
    """

    sender: str | None = None
    tenant: str | None = None
    role: Role = "user"
    _: KW_ONLY
    name: str = ""
    metadata: Mapping[str, Any] = field(default_factory=dict, hash=False)

    def __post_init__(self) -> None:
        if self.role not in ROLES:
            raise UsageError(unknown("role", str(self.role), ROLES))
        if self.sender is None and self.role != "admin":
            raise UsageError(f"The role {self.role!r} needs a sender, which says whose sessions are theirs.")
        if self.sender is not None:
            object.__setattr__(self, "sender", as_sender(self.sender))
        if self.tenant is not None:
            as_name("A tenant", self.tenant)

    def has_role(self, role: Role) -> bool:
        """Say whether they have this role, or one above it."""
        return ROLES.index(self.role) >= ROLES.index(role)

    @property
    def is_operator(self) -> bool:
        """An admin with no tenant runs the server, and may do everything."""
        return self.role == "admin" and self.tenant is None


OPERATOR = Principal(role="admin")
"""Whoever has the server's own token."""

Authenticate = Callable[["Request"], Awaitable[Principal | None] | Principal | None]
"""It says who sent a request. None means nobody whom it knows."""
