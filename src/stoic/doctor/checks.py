"""The live checks, and the meter that bounds what they spend in money and in time.

Each check runs an ordinary agent, and says what it saw or raises `NotHeld`.
Their prompts and right answers never vary, so that a recording of one can be played again.
"""

import asyncio
import re
import struct
import zlib
from collections.abc import Awaitable, Callable
from typing import Any, NamedTuple

from msgspec import json
from msgspec.structs import replace
from pydantic import BaseModel

from stoic._util.wording import shorten
from stoic.agent.agent import Agent
from stoic.kernel.errors import GarbledCall, StoicError
from stoic.kernel.exchange import Provider, Reply, Request
from stoic.kernel.limits import Limits
from stoic.kernel.messages import Image
from stoic.kernel.result import Result
from stoic.kernel.stream import Discard, Emit, Error, StreamEvent, TextDelta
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


class MeteredModel:
    """This wraps a provider, counts what it spends, and sends nothing that could pass the budget."""

    def __init__(
        self, model: Provider, window: int, price: Price | None, *, usd: float, seconds: float | None
    ) -> None:
        self.name = model.name
        self.longest_reply = min(_LONGEST_REPLY, window // 8)
        self.room = window // 2
        """A prompt can safely have this many tokens."""
        self.usage = Usage()
        self.requests = 0
        self.notices: list[str] = []
        """The provider said these on the way, such as that it left an image out."""
        self._model, self._window, self._price = model, window, price
        self._usd, self._seconds = usd, seconds
        self._charged = Usage()
        """This is `usage`, but with the worst case for each reply that reported none."""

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


_CODES = {"north": "7391", "south": "4826"}
_COLOURS = {"green": b"\x00\xa0\x00", "yellow": b"\xff\xff\x00"}
_COLOUR_WORDS = re.compile(r"\b(?:red|orange|yellow|green|blue|purple|pink|brown|black|white|gr[ae]y)\b")
# In tokens. Most vendors cache no prompt under 1,024, and some models none under 4,096.
_PREFIXES = (1300, 4800)
_TOKENS_A_LINE = 13


class NotHeld(Exception):
    """The model answered, but not as the check expects."""


class Lacking(NotHeld):
    """The model did without something that an agent can also do without."""


class Check(NamedTuple):
    """A check pairs a function that tries the model with how much its failure matters."""

    run: Callable[[MeteredModel], Awaitable[str]]
    is_essential: bool
    """An essential check is one that agents need. Many good models take no images, for one."""


class Person(BaseModel):
    name: str
    age: int


def door_code(door: str) -> str:
    """Look up the code of one door: north or south."""
    return next((code for name, code in _CODES.items() if name in door.lower()), "There is no such door.")


async def _stream(model: MeteredModel) -> str:
    pieces: list[str] = []
    async for event in _agent(model).stream("Count from 1 to 30, with commas between. Say nothing else."):
        if isinstance(event, TextDelta):
            pieces.append(event.text)
        elif isinstance(event, Discard):
            pieces.clear()
        last: Any = event
    result: Result = last.result
    if not result.text.strip() or result.status not in ("completed", "truncated"):
        raise NotHeld(_ending(result))
    if "".join(pieces).strip() != result.text.strip():
        raise NotHeld(f"the pieces do not add up to the answer, {_quoted(result.text)}")
    if len(pieces) < 2:
        raise Lacking("the answer came in one piece")
    if not result.usage.total_tokens:
        raise Lacking("the text came in pieces, but no count of tokens did, so budgets cannot hold")
    return f"the answer came in {len(pieces)} pieces"


async def _tool(model: MeteredModel) -> str:
    agent = _agent(model, tools=[door_code])
    result = await agent.run("Look up the code of the north door, and tell me it.", require_tool=True)
    returned = [message for message in result.messages if message.role == "tool"]
    if not returned:
        raise NotHeld(f"it called no tool: {_ending(result)}")
    if not any(message.text == _CODES["north"] for message in returned):
        raise NotHeld(f"its call was wrong, and got {_quoted(returned[0].text)}")
    if result.status != "completed" or _CODES["north"] not in result.text.replace(",", ""):
        raise NotHeld(f"it called the tool, but did not answer with the result: {_ending(result)}")
    return "it called the tool, and answered with the result"


async def _parallel(model: MeteredModel) -> str:
    result = await _agent(model, tools=[door_code]).run(
        "Look up the codes of the north door and the south door, with two calls at once. Tell me both."
    )
    most = max(len(message.calls) for message in result.messages)
    if most < 2:
        raise Lacking("it made one call at a time" if most else f"it called no tool: {_ending(result)}")
    if result.status != "completed" or not all(
        code in result.text.replace(",", "") for code in _CODES.values()
    ):
        raise NotHeld(
            f"it made {most} calls at once, but did not answer with both results: {_ending(result)}"
        )
    return f"it made {most} calls at once, and answered with both results"


async def _typed(model: MeteredModel) -> str:
    result = await _agent(model, output=Person).run("Give the name and the age in this: Ada is 36 years old.")
    if result.status != "completed":
        raise NotHeld(_ending(result))
    if ("ada" in result.output.name.lower(), result.output.age) != (True, 36):
        raise NotHeld(f"the answer has the type, but not Ada and 36: {shorten(result.text, 100)}")
    return f"it gave {shorten(result.text, 100)}"


async def _image(model: MeteredModel) -> str:
    result = await _agent(model).run(
        ["Name the two colours in this picture, top first. Use two words.", _flag()]
    )
    if any("refused an image" in notice for notice in model.notices):  # Then the answer is a guess.
        raise NotHeld("it was not shown the picture")
    if list(dict.fromkeys(_COLOUR_WORDS.findall(result.text.lower()))) != list(_COLOURS):
        raise NotHeld(f"it did not see green above yellow: {_ending(result)}")
    return "it named both colours"


async def _cache(model: MeteredModel) -> str:
    """Use a new session each time, as a fleet of agents with the same instructions does."""
    sizes = sorted({min(size, model.room) for size in _PREFIXES})
    for size in sizes:
        lines = (
            f"Shelf {n} of the store room holds {n * 7 % 90} boxes." for n in range(size // _TOKENS_A_LINE)
        )
        agent = _agent(model, instructions="\n".join(lines))
        # A vendor's cache can take a moment to fill, so the longest prompt gets a third try.
        for shelf in range(1, 4 if size == sizes[-1] else 3):
            usage = (await agent.run(f"How many boxes are on shelf {shelf}? Give only the number.")).usage
            if usage.cached_tokens > usage.input_tokens / 4:  # Fewer can be a chat template's preamble.
                return f"{usage.cached_tokens:,} of {usage.input_tokens:,} prompt tokens came from the cache"
        if usage.usd == 0:  # A model of your own has no smallest size to reach, and reads slowly.
            break
    raise Lacking(
        f"a repeated prompt of {usage.input_tokens:,} tokens had {usage.cached_tokens:,} reported as cached"
    )


CHECKS = {
    "stream": Check(_stream, is_essential=True),
    "tool": Check(_tool, is_essential=True),
    "parallel calls": Check(_parallel, is_essential=False),
    "typed answer": Check(_typed, is_essential=True),
    "image": Check(_image, is_essential=False),
    "cache": Check(_cache, is_essential=False),
}


def _agent(model: MeteredModel, **arguments: Any) -> Agent:
    settings = {"max_tokens": model.longest_reply}
    return Agent(model, settings=settings, limits=Limits(turns=3), store=":memory:", **arguments)


def _ending(result: Result) -> str:
    said = f"it said {_quoted(result.text)}" if result.text.strip() else "it said nothing"
    return said if result.status == "completed" else f"{said}, and the run ended as {result.status}"


def _quoted(text: str) -> str:
    return f'"{shorten(text, 100)}"'


def _flag(side: int = 128) -> Image:
    """Draw a PNG of two stripes."""

    def chunk(kind: bytes, data: bytes) -> bytes:
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    rows = b"".join((b"\0" + colour * side) * (side // 2) for colour in _COLOURS.values())
    header = struct.pack(">IIBBBBB", side, side, 8, 2, 0, 0, 0)
    chunks = chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(rows)) + chunk(b"IEND", b"")
    return Image(b"\x89PNG\r\n\x1a\n" + chunks, "image/png")
