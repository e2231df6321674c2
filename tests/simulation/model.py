"""Stoic's real providers, over a pretended connection to a model that makes up its replies and its faults."""

import asyncio

from msgspec import json

from stoic import ToolCall
from stoic.providers import Anthropic, Ollama, OpenAI, OpenAIResponses
from stoic.providers.failures import Failure, refused
from stoic.providers.http import read
from tests.simulation.clock import current_process
from tests.simulation.witness import SECRET
from tests.support import wires

_FAILURES = ("overloaded", "refused", "cut", "cut", "dropped", "silent", "overflow")


class _Watched:
    async def complete(self, request, emit):
        process = current_process.get()
        process.stop_if_dead()
        process.world.witness.model_asked(process, self.name, request)
        self._backoff = process.backoff  # Processes and seeds share a provider here, but not its pauses.
        reply = await super().complete(request, emit)
        process.world.witness.tokens_billed += reply.usage.total_tokens if reply.usage else 0
        return reply

    def _cost_of_lost(self, *arguments):
        usage = super()._cost_of_lost(*arguments)
        current_process.get().world.witness.tokens_billed += usage.total_tokens if usage else 0
        return usage

    async def window(self):
        return self._window


PROVIDERS = {
    wire: type(wire, (_Watched, provider), {})
    for wire, provider in {
        "chat": OpenAI,
        "responses": OpenAIResponses,
        "anthropic": Anthropic,
        "ollama": Ollama,
    }.items()
}


def provider_for(wire, window):
    provider = PROVIDERS[wire](wire, base_url="http://127.0.0.1", api_key=SECRET, window=window)
    provider._endpoint = _Endpoint(wire)
    return provider


class _Response:
    content_type = "text/event-stream"

    def __init__(self, world, chunks, ending):
        self.content, self._world, self._chunks, self._ending = self, world, chunks, ending

    async def readany(self):
        if self._chunks:
            await self._world.pause()
            return self._chunks.pop(0)
        if self._ending == "silent":
            await asyncio.sleep(20)
        if self._ending in ("silent", "dropped"):
            raise Failure(f"the connection is {self._ending}", "connection")
        return b""


class _Endpoint:
    def __init__(self, wire):
        self._wire = wire

    async def post(self, path, body, take, framer):
        process = current_process.get()
        process.stop_if_dead()
        world, request = process.world, json.decode(body)
        if fault := wires.malformed(self._wire, request):
            world.loop.fail("well formed", f"{self._wire} would refuse the request. {fault}")
        world.moment()
        failure = world.pick(_FAILURES) if world.is_due(world.plan.provider_faults) else None
        if failure:
            world.note(f"provider {failure}")
        if failure == "overflow" or len(body) > 4 * world.plan.window:
            raise refused(400, {}, b"The prompt is too long.")
        if failure in ("overloaded", "refused"):
            raise refused(529 if failure == "overloaded" else 401, {}, f"No, {SECRET}.".encode())
        payloads = getattr(wires, self._wire)(True, *self._reply(world, request), len(body) // 4)
        texts = [b"[DONE]" if each == "[DONE]" else json.encode(each) for each in payloads]
        data = b"".join(text + b"\n" if self._wire == "ollama" else b"data: %b\n\n" % text for text in texts)
        data = data[: world.rng.randrange(len(data))] if failure else data
        cut = world.rng.randint(0, len(data))
        response = _Response(world, [part for part in (data[:cut], data[cut:]) if part], failure)
        return await read(response, framer, take)

    def _reply(self, world, request):
        offered = {each.get("function", each)["name"] for each in request.get("tools", ())}
        if not offered:
            return world.pick(("Much was done.", "Much was done.", "")), []
        if offered == {"return_result"}:  # A think inside a tool.
            return "", [("a", ToolCall("", "return_result", {"result": 7}))]
        world.turns_left -= 1
        if world.turns_left < 0 or world.rng.random() < 0.15:
            if "return_result" in offered and (world.turns_left < 0 or world.rng.random() < 0.7):
                return "", [("a", ToolCall("", "return_result", {"result": 7}))]
            return world.pick(("All done.", "All done.", "All done.", " ", "")), []
        names = [world.pick(world.plan.tools) for _ in range(world.pick((1, 1, 2, 3)))]
        calls = [world.call_of(name, offered) for name in names]
        # Providers' ids repeat.
        return world.pick(("", "Let me see.")), [(world.pick("abc"), call) for call in calls]
