"""Counts tokens without a tokenizer: bytes, at the rate that the provider's last report implies."""

from dataclasses import dataclass
from math import ceil

# In a smaller request, the provider's own preamble would distort the rate.
_TELLING_SIZE = 4000
_LARGEST_PREAMBLE = 2000


@dataclass(slots=True)
class Gauge:
    rate: float = 0.27
    """Tokens for a byte."""
    overhead: int = 0
    """What the last request counted beyond that."""

    def tokens(self, size: int) -> int:
        return ceil(size * self.rate)

    def size(self, tokens: float) -> int:
        return int(tokens / self.rate)

    def calibrate(self, size: int, reported: int) -> None:
        if not size / 12 <= reported <= size + _LARGEST_PREAMBLE:
            return  # No tokenizer gives that, so it counts something else.
        if size >= _TELLING_SIZE:
            self.rate = reported / size
        self.overhead = max(0, reported - self.tokens(size))
