"""What `stoic doctor` reports: findings, and the facts about a model that need no call to it."""

import asyncio
from typing import Literal, NamedTuple

from msgspec import Struct

from stoic._util.secrets import redact
from stoic._util.wording import describe
from stoic.kernel.errors import ProviderError
from stoic.kernel.exchange import Provider
from stoic.kernel.limits import UNKNOWN_WINDOW
from stoic.providers import Local, Ollama, Price
from stoic.providers.remote import RemoteModel

Outcome = Literal["ok", "no", "skip", "fail"]
"""A "no" is something that did not hold, but that agents can work without."""

_FREE = Price(0, 0)


class Diagnosis(Struct, frozen=True):
    """A diagnosis is what one check found: a line of the report, and an object of its JSON."""

    subject: str
    is_fine: bool
    detail: str
    outcome: Outcome

    @classmethod
    def of(cls, subject: str, outcome: Outcome, detail: str) -> "Diagnosis":
        return cls(subject, outcome in ("ok", "no"), detail, outcome)


class ModelFacts(NamedTuple):
    """These are a model's window and price, as far as Stoic knows them."""

    window: int
    is_guess: bool
    price: Price | None

    def __str__(self) -> str:
        window = f"a window of {self.window:,} tokens{' (a guess: set window)' * self.is_guess}"
        if self.price is None:
            return f"{window}; its price is unknown (a dollar limit needs it: set price)"
        if self.price == _FREE:
            return f"{window}; free"
        return f"{window}; ${self.price.input:g} in and ${self.price.output:g} out for a million tokens"


async def facts_of(model: Provider, seconds: float) -> ModelFacts:
    """Find a model's window and price. Some servers are asked for the window, which costs nothing."""
    try:
        async with asyncio.timeout(seconds):
            window = await model.window() if hasattr(model, "window") else None
    except TimeoutError:
        raise ProviderError(f"It did not give its window in {seconds:g} seconds.", "connection") from None
    except ProviderError:
        raise
    except Exception as error:  # A provider of the user's own can raise anything.
        raise ProviderError(f"Asking for its window failed: {redact(describe(error))}") from error
    is_known = bool(window) and getattr(model, "is_window_known", True)
    return ModelFacts(window or UNKNOWN_WINDOW, not is_known, await _price_of(model))


async def _price_of(model: Provider) -> Price | None:
    if isinstance(model, Local | Ollama):
        return _FREE
    return await model.price() if isinstance(model, RemoteModel) else None
