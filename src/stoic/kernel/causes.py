"""What a log keeps of the calls that a rule with `after` waits for.

A cause is one alternative on the right of such a rule, such as `fetch` or `net:read`, and is known by its
text. A session keeps at most two calls for each, however many it has had.
"""

from collections.abc import Iterable
from itertools import takewhile

from msgspec import Struct, field


class PastCall(Struct, frozen=True, omit_defaults=True):
    """This names a call that was made in a session, or in one below it."""

    id: str
    name: str
    at: int = 0
    position: int = 0
    """Its session had this many events before it started."""
    session: str = ""
    """This is empty for the topmost session, so that it stays true in a fork."""
    within: tuple[str, ...] = ()
    """It was made on behalf of these calls, the topmost first."""

    def is_part_of(self, call_id: str) -> bool:
        return call_id == self.id or call_id in self.within

    def in_common(self, other: "PastCall") -> int:
        """Count the calls that both are part of."""
        pairs = zip((*self.within, self.id), (*other.within, other.id), strict=False)
        return len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))

    @property
    def order(self) -> tuple[int, str, int]:
        return self.at, self.session, self.position


Calls = tuple[PastCall, ...]


def worth_keeping(calls: Iterable[PastCall]) -> Calls:
    """Give the first call, and the one that has least to do with it.

    No call is its own cause, also when it is judged again after a wait. Whichever call that is, one of these
    two is no part of it, if any is.
    """
    if not (ordered := sorted(calls, key=lambda each: each.order)):
        return ()
    first = ordered[0]
    others = [each for each in ordered if each.id != first.id]
    return (first, min(others, key=first.in_common)) if others else (first,)


class Trace(Struct):
    """This is what a session knows of one cause."""

    calls: Calls = field(default_factory=tuple)
    is_whole: bool = False
    """If so, the calls from before the cause was first named have been looked through."""

    @property
    def is_settled(self) -> bool:
        """Say whether no further call could be worth keeping."""
        return len(self.calls) == 2 and not self.calls[0].in_common(self.calls[1])

    def add(self, calls: Iterable[PastCall]) -> None:
        self.calls = worth_keeping((*self.calls, *calls))
