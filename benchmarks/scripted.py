"""The model of the comparison: Chat Completions on loopback, with a chunk for each event of a stream."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from functools import lru_cache, partial
from itertools import count

from aiohttp import web
from msgspec import json

_ids = count(1)


@asynccontextmanager
async def serve(reply: Callable[[dict], object]) -> AsyncIterator[Callable[[float, int], str]]:
    """Give a function that makes a base URL from the pause before each reply and the words after its text."""
    app = web.Application(client_max_size=2**28)
    app.router.add_post("/{pause}/{words}/v1/chat/completions", partial(_answer, reply))
    runner = web.AppRunner(app, access_log=None)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0, backlog=8192).start()
    try:
        yield lambda pause, words: f"http://127.0.0.1:{runner.addresses[0][1]}/{pause}/{words}/v1"
    finally:
        await runner.cleanup()


def deltas_of(text: str, words: int) -> list[str]:
    return [text, *(f" w{n}" for n in range(words))]


async def _answer(reply: Callable[[dict], object], http: web.Request) -> web.StreamResponse:
    body = await http.read()
    said = reply(json.decode(body))
    if isinstance(said, str):
        events = _text_events(said, int(http.match_info["words"]))
    else:
        function = {"name": said.name, "arguments": json.encode(said.arguments).decode()}
        call = {"index": 0, "id": f"call_{next(_ids)}", "type": "function", "function": function}
        events = [_choice({"role": "assistant", "tool_calls": [call]}), _choice({}, "tool_calls")]
    tokens = len(body) // 4
    usage = {"prompt_tokens": tokens, "completion_tokens": 7, "total_tokens": tokens + 7}
    # Some peers merge messages whose replies have the same id.
    head = b'data: {"id":"chatcmpl-%d",' % next(_ids)
    await asyncio.sleep(float(http.match_info["pause"]))
    response = web.StreamResponse(headers={"content-type": "text/event-stream"})
    await response.prepare(http)
    for event in [*events, _event(choices=[], usage=usage)]:
        await response.write(head + event)
    await response.write_eof(b"data: [DONE]\n\n")
    return response


@lru_cache
def _text_events(text: str, words: int) -> list[bytes]:
    deltas = [{"role": "assistant", "content": ""}, *({"content": each} for each in deltas_of(text, words))]
    return [*map(_choice, deltas), _choice({}, "stop")]


def _choice(delta: dict, reason: str | None = None) -> bytes:
    return _event(choices=[{"index": 0, "delta": delta, "finish_reason": reason}])


def _event(**fields: object) -> bytes:
    """All of an event that follows its id."""
    about = {"object": "chat.completion.chunk", "created": 1_700_000_000, "model": "gpt-5.5"}
    return json.encode(about | fields)[1:] + b"\n\n"
