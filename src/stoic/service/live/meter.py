"""Stands between the checks and the model, and bounds what they spend in money and in time."""

import asyncio

from msgspec import json
from msgspec.structs import replace

from stoic.kernel.errors import GarbledCall, StoicError
from stoic.kernel.exchange import Provider, Reply, Request
from stoic.kernel.stream import Emit, Error, StreamEvent
from stoic.kernel.usage import Usage
from stoic.providers import Price

_MOST_TOKENS = 50_000
_LONGEST_REPLY = 2000
# Prompts are estimated high: ordinary text has four bytes a token, and vendors add their own words for tools.
_BYTES_A_TOKEN, _UNSEEN_TOKENS = 3, 600


class OverBudget(StoicError):
    """A request was not sent, because it could have cost more than is left."""


class Silent(StoicError):
    """The model sent nothing for too long."""


class Meter:
    """A provider that counts what another one spends, and sends nothing that could pass the budget."""

    def __init__(
        self, model: Provider, window: int, price: Price | None, *, usd: float, seconds: float | None
    ) -> None:
        self.name = model.name
        self.longest_reply = min(_LONGEST_REPLY, window // 8)
        self.room = window // 2
        """The tokens that a prompt can safely have."""
        self.usage = Usage()
        self.requests = 0
        self.notices: list[str] = []
        """What the provider said on the way, such as that it left an image out."""
        self._model, self._window, self._price = model, window, price
        self._usd, self._seconds = usd, seconds
        self._charged = Usage()
        """As `usage`, but with the worst case for each reply that reported none."""

    async def window(self) -> int:
        return self._window

    async def complete(self, request: Request, emit: Emit) -> Reply:
        worst = self._worst_case(request)
        total = self._charged + worst
        if (total.usd or 0) > self._usd:
            raise OverBudget(f"it could take the cost past ${self._usd:g}. Allow more with --usd")
        if total.total_tokens > _MOST_TOKENS:
            raise OverBudget(f"it could take the checks past {_MOST_TOKENS:,} tokens")
        try:
            reply = await self._unless_silent(replace(request, needs_cost=self._price is not None), emit)
        except GarbledCall as garbled:
            self._count(garbled.usage, worst)
            raise
        self._count(reply.usage, worst)
        return reply

    def _count(self, usage: Usage | None, worst: Usage) -> None:
        self.requests += 1
        self.usage += usage or Usage()
        self._charged += usage if usage and usage.total_tokens else worst

    def _worst_case(self, request: Request) -> Usage:
        size = len(json.encode([request.system, request.tools, request.messages], enc_hook=str))
        prompt = size // _BYTES_A_TOKEN + _UNSEEN_TOKENS
        if not self._price:
            return Usage(prompt, self.longest_reply)
        costs = (self._price.of(Usage(prompt, self.longest_reply, cache_write_tokens=n)) for n in (0, prompt))
        return Usage(prompt, self.longest_reply, usd=max(costs))

    async def _unless_silent(self, request: Request, emit: Emit) -> Reply:
        clock, silence = asyncio.get_running_loop().time, asyncio.timeout(self._seconds)

        def relay(event: StreamEvent) -> None:
            if isinstance(event, Error):
                self.notices.append(event.message)
            elif self._seconds and not silence.expired():
                silence.reschedule(clock() + self._seconds)
            emit(event)

        try:
            async with silence:
                return await self._model.complete(request, relay)
        except TimeoutError:
            if not silence.expired():
                raise
            raise Silent(f"no answer came in {self._seconds:g} seconds. Wait longer with --seconds") from None
