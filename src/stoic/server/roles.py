"""Says what each role may do: which routes it may call, whose sessions it sees there, and what it may settle.

A route that is not listed here is the operator's alone. One that is listed still reaches only what its
`Backend` holds, which is the caller's own unless the route is among `_REVIEWS` or the caller is an admin.
"""

from fnmatch import fnmatchcase
from functools import cache

from stoic.kernel.inbox import Pending
from stoic.server.principal import Principal, Role
from stoic.storage import SessionInfo

NO_EDITS = "A user cannot edit a call's arguments. Approve it as it is, or deny it."

_REVIEWS: dict[str, Role] = {
    "GET /sessions": "user",
    "GET /pending": "user",
    "GET /sessions/{session}": "user",
    "GET /sessions/{session}/events": "user",
    "GET /sessions/{session}/files/{sha256}": "user",
    "GET /sessions/{session}/calls/{call}": "user",
    "POST /sessions/{session}/calls/{call}/*": "user",
    "GET /sessions/{session}/context": "approver",
    "GET /sessions/{session}/audit": "approver",
}
"""On these routes, an approver sees all of the tenant's sessions."""

_LEAST_ROLE: dict[str, Role] = _REVIEWS | {
    "GET /me": "user",
    "GET /agents": "user",
    "POST /agents/{agent}/runs": "user",
    "POST /agents/{agent}/conversations": "user",
    "POST /sessions/{session}/signal": "user",
    "POST /sessions/{session}/interrupt": "user",
    "POST /sessions/{session}/wake": "user",
    "POST /sessions/{session}/fork": "user",
    "DELETE /sessions/{session}": "user",
    "GET /usage": "user",
    "GET /activity": "admin",
    "* /agents/{agent}/memory": "user",
    "DELETE /agents/{agent}/memory/{id}": "user",
    "DELETE /agents/{agent}/senders/{sender}": "user",
    "POST /agents/{agent}/dream": "admin",
    "GET /schedules": "user",
    "POST /schedules": "admin",
    "DELETE /schedules/{id}": "user",
    "GET /models*": "user",
    "POST /chat/completions": "user",
    "* /a2a/{agent}*": "user",
    "* /agents/{agent}/chat*": "user",
    "* /agents/{agent}/ag-ui*": "user",
}


def refusal_for(principal: Principal, route: str) -> str | None:
    """Say why the principal may not call a route, written as in the tables above, if they may not."""
    least = _least_role(route)
    if principal.is_operator or (least and principal.has_role(least)):
        return None
    return f"This needs the role {least}." if least else "This needs an admin who has no tenant."


def sees_the_tenant(principal: Principal, route: str) -> bool:
    """Say whether the route shows the principal every sender's part of the tenant, and not only their own."""
    return principal.role == "admin" or (principal.role == "approver" and _is_review(route))


def refusal_to_settle(principal: Principal, pending: Pending, root: SessionInfo) -> str | None:
    """Say why the principal may not settle a call that waits in or below `root`, if they may not."""
    if principal.role == "admin":
        return None
    is_own, is_approver = root.sender == principal.sender, principal.role == "approver"
    if pending.kind == "question" or pending.is_confirm:
        is_theirs = is_own or (is_approver and root.sender is None and not pending.for_client)
        return None if is_theirs else "Only the session's own sender can settle this call."
    if is_approver and is_own:
        return "An approver cannot settle a call of their own session. It needs another approver."
    return None if is_approver else "This call needs an approver."


@cache
def _least_role(route: str) -> Role | None:
    return next((role for pattern, role in _LEAST_ROLE.items() if fnmatchcase(route, pattern)), None)


@cache
def _is_review(route: str) -> bool:
    return any(fnmatchcase(route, pattern) for pattern in _REVIEWS)
