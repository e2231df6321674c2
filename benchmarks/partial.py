"""How the CPU for a streamed typed answer grows with its length. See docs/benchmarks.md.

The model is in this process and gives four characters at a time. The reader encodes each value, as the
server does. The last column parses all the text again for each piece, which is the obvious way.
"""

import asyncio
import json
import sys
import time

import msgspec
from pydantic_core import from_json

from stoic import Agent, PartialOutput, ToolCall, ToolCallDelta
from stoic.providers import Reply

SIZES, TRIES = (16_000, 64_000, 256_000), 3
SHAPES = {
    "one string": (str, lambda size: "word " * (size // 5)),
    "a list of objects": (
        list[dict[str, int]],
        lambda size: [{"row": 1000 + n % 9} for n in range(size // 15)],
    ),
}


class Writer:
    name = "writer"

    def __init__(self, value) -> None:
        self.call = ToolCall("", "return_result", {"result": value})
        self.text = json.dumps(self.call.arguments)

    async def complete(self, request, emit):
        for start in range(0, len(self.text), 4) if request.partial else ():
            emit(ToolCallDelta("0", self.call.name, self.text[start : start + 4]))
        return Reply(calls=[self.call])


async def streamed(kind, writer: Writer) -> float:
    async with Agent(writer, output=kind, store=":memory:") as agent:
        start, last = time.process_time(), None
        async for event in agent.stream("Write.", partial=True):
            if isinstance(event, PartialOutput):
                msgspec.json.encode(last := event.value)
        assert last == writer.call.arguments["result"]
        return time.process_time() - start


def parsed_again(text: str) -> float:
    """Time every hundredth piece, which stands for those around it."""
    start = time.process_time()
    for end in range(200, len(text), 400):
        from_json(text[:end], allow_partial="trailing-strings")
    return (time.process_time() - start) * 100


async def main() -> None:
    worst = 0.0
    for name, (kind, make) in SHAPES.items():
        first = None
        for size in SIZES:
            writer = Writer(make(size))
            own = min([await streamed(kind, writer) for _ in range(TRIES)])
            again = min(parsed_again(writer.text) for _ in range(TRIES))
            first = first or (own, again)
            worst = max(worst, own / first[0] * SIZES[0] / size)
            print(
                f"{name}, {size:,} characters: {own * 1000:.0f} ms, {own / first[0]:.1f}x. "
                f"Parsed again: {again * 1000:.0f} ms, {again / first[1]:.0f}x."
            )
    sys.exit("A character costs over twice as much in a long answer." if worst > 2 else None)


if __name__ == "__main__":
    asyncio.run(main())
