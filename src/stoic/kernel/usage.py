"""What a run has spent."""

from msgspec import Struct, structs


class Usage(Struct, frozen=True, omit_defaults=True):
    """Usage counts the tokens and dollars of one or more model calls. Two can be added with `+`."""

    input_tokens: int = 0
    """The input counts every prompt token, cache reads and writes included."""
    output_tokens: int = 0
    """The output counts every generated token, reasoning included."""
    cached_tokens: int = 0
    """This part of `input_tokens` was read from the provider's cache."""
    cache_write_tokens: int = 0
    """This part of `input_tokens` was written to the cache."""
    reasoning_tokens: int = 0
    """This part of `output_tokens` was spent on reasoning."""
    usd: float | None = None
    """The cost is in dollars. It is None if the model's price is unknown."""
    hidden_tokens: int = 0
    """This thinking was billed as output, although the provider left it out of `output_tokens`."""

    @property
    def total_tokens(self) -> int:
        """The total is all input and output, hidden too, which is what `Limits(tokens=)` bounds."""
        return self.input_tokens + self.output_tokens + self.hidden_tokens

    def __neg__(self) -> "Usage":
        return Usage(*(value and -value for value in structs.astuple(self)))

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            self.input_tokens + other.input_tokens,
            self.output_tokens + other.output_tokens,
            self.cached_tokens + other.cached_tokens,
            self.cache_write_tokens + other.cache_write_tokens,
            self.reasoning_tokens + other.reasoning_tokens,
            self.usd if other.usd is None else other.usd + (self.usd or 0),
            self.hidden_tokens + other.hidden_tokens,
        )
