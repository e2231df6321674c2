"""How much one run may use."""

from math import inf
from typing import TypedDict, Unpack

from stoic._util.wording import unknown
from stoic.kernel.errors import UsageError

UNKNOWN_WINDOW = 32_000


class LimitFields(TypedDict, total=False):
    turns: int | None
    context: int | None
    tokens: int | None
    usd: float | None
    seconds: float | None


class Limits:
    """Limits bound one run. None means no bound, except for `context`.

        Limits(turns=100, usd=2.50, seconds=600)

    Limits given to a run override only the fields that they name, and the agent's hold for the rest.
    """

    def __init__(self, **given: Unpack[LimitFields]) -> None:
        for name, value in given.items():
            _check(name, value)
        self.given = given

    @property
    def turns(self) -> int | None:
        """The model may reply this many times. The default is 25."""
        return self.given.get("turns", 25)

    @property
    def context(self) -> int | None:
        """Requests are compacted to fit a window of this many tokens. None means the model's own window."""
        return self.given.get("context")

    @property
    def tokens(self) -> int | None:
        """The run may use this many input and output tokens together, over all turns."""
        return self.given.get("tokens")

    @property
    def usd(self) -> float | None:
        """The run may cost this many dollars, which needs a model whose price is known."""
        return self.given.get("usd")

    @property
    def seconds(self) -> float | None:
        """The run may take this long, not counting the time that it is suspended or crashed."""
        return self.given.get("seconds")

    def __or__(self, other: "Limits | None") -> "Limits":
        return self if other is None else Limits(**(self.given | other.given))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Limits) and self.given == other.given

    def __hash__(self) -> int:
        return hash(frozenset(self.given.items()))

    def __repr__(self) -> str:
        return f"Limits({', '.join(f'{name}={value}' for name, value in self.given.items())})"


def _check(name: str, value: object) -> None:
    if name not in LimitFields.__annotations__:
        raise UsageError(unknown("limit", name, LimitFields.__annotations__))
    if value is None:
        return
    whole = name not in ("usd", "seconds")
    is_number = type(value) is int or (type(value) is float and not whole)
    if not (is_number and isinstance(value, int | float) and 0 < value < inf):
        kind = "whole number" if whole else "number"
        raise UsageError(f"The limit '{name}' must be a {kind} above zero, or None, not {value!r}.")
