"""Deps are never logged. A `deps_factory` makes them anew in whichever process starts or wakes a run.

Agents and workflows both come through `RunDeps`, before anything of the run is logged. So a factory that
fails leaves the session as it was, with its approvals and its queue.
"""

from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

from stoic._util.aio import resolved
from stoic._util.wording import describe
from stoic.kernel.errors import UsageError
from stoic.storage import SessionInfo
from stoic.tools.deps import UnfitDeps

T = TypeVar("T")

DepsFactory = Callable[[SessionInfo], T | Awaitable[T]]


class DepsFailed(UnfitDeps):
    """A `deps_factory` raised. No call has started, and the run may be woken again."""


def as_factory(given: Any) -> DepsFactory[Any] | None:
    """Check what was given as `deps_factory`."""
    if given is not None and not callable(given):
        raise UsageError(
            f"deps_factory= takes a function of the session's listing, not a {type(given).__name__}."
        )
    return given  # type: ignore[no-any-return]


class RunDeps:
    """Holds the deps of one start or wake, by the name of the agent or the workflow that they are for."""

    def __init__(self, given: Any = None) -> None:
        """Deps that the caller has given go before any factory's."""
        self._given = given
        self._made: dict[str, Any] = {}
        self._factories: dict[str, DepsFactory[Any]] = {}

    async def make(self, owner: str, factory: DepsFactory[Any] | None, session: SessionInfo) -> Any:
        """Give the owner's deps, or raise `DepsFailed`. A factory that several share is called once."""
        if self._given is not None or factory is None:
            return self._given
        twin = next((name for name, each in self._factories.items() if each == factory), None)
        try:
            self._made[owner] = self._made[twin] if twin else await resolved(factory(session))
        except Exception as error:
            raise DepsFailed(f"The deps_factory of {owner} failed: {describe(error)}") from error
        self._factories[owner] = factory
        return self._made[owner]

    def of(self, *owners: str) -> Any:
        """Give what was made for the first of these that has a factory, or else what was given."""
        return next((self._made[name] for name in owners if name in self._made), self._given)


def handed_down(deps: Any, factory: DepsFactory[Any] | None) -> Any:
    """Give the `deps=` of a run that works for one with these deps. With a factory, it makes its own."""
    return None if factory else deps
