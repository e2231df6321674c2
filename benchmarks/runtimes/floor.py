"""The least that a durable loop can do: stream a reply, save it, call the tool, save the result."""

import sqlite3
from contextlib import asynccontextmanager, closing
from functools import partial

import aiohttp
from msgspec import json

from benchmarks.runtimes import INSTRUCTIONS, KEY, MODEL, add, joined, report

NUMBER = {"type": "integer"}
PARAMETERS = {"type": "object", "properties": {"x": NUMBER, "y": NUMBER}, "required": ["x", "y"]}
REQUEST = {
    "model": MODEL,
    "stream": True,
    "stream_options": {"include_usage": True},
    "tools": [
        {
            "type": "function",
            "function": {"name": "add", "description": add.__doc__, "parameters": PARAMETERS},
        }
    ],
}


async def ask(http, url, messages):
    deltas, calls = [], {}
    async with http.post(url, data=json.encode(REQUEST | {"messages": messages})) as response:
        response.raise_for_status()
        async for line in response.content:
            if not line.startswith(b"data: {"):
                continue
            for choice in json.decode(line[6:])["choices"]:
                deltas.append(choice["delta"].get("content") or "")
                for part in choice["delta"].get("tool_calls", ()):
                    if (call := calls.setdefault(part.pop("index"), part)) is not part:
                        call["function"]["arguments"] += part["function"]["arguments"]
    return {"role": "assistant", "content": joined(deltas) or None, "tool_calls": list(calls.values())}


async def run(http, url, db, goal):
    messages = [{"role": "system", "content": INSTRUCTIONS}]

    def save(message):
        db.execute("INSERT INTO log VALUES (?)", (json.encode(message),))
        messages.append(message)

    save({"role": "user", "content": goal})
    while True:
        save(reply := await ask(http, url, messages))
        if not reply["tool_calls"]:
            return reply["content"]
        for call in reply["tool_calls"]:
            result = await add(**json.decode(call["function"]["arguments"]))
            save({"role": "tool", "tool_call_id": call["id"], "content": str(result)})


@asynccontextmanager
async def open_floor(url, folder):
    headers = {"authorization": f"Bearer {KEY}", "content-type": "application/json"}
    with closing(sqlite3.connect(folder / "log.db" if folder else ":memory:", isolation_level=None)) as db:
        db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE log (data)")
        async with aiohttp.ClientSession(headers=headers, connector=aiohttp.TCPConnector(limit=0)) as http:
            yield partial(run, http, f"{url}/chat/completions", db)


if __name__ == "__main__":
    report(open_floor)
