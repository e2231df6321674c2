"""A server that answers any route with the bytes that it is given, and those bytes for each wire format."""

import json
import struct
from zlib import crc32

from stoic import Discard, TextDelta, ThinkingDelta
from stoic.providers import Anthropic, Bedrock, Gemini, Ollama, OpenAI, OpenAIResponses
from tests.support.model_server import ModelServer, Raw, sse

CLASSES = {
    "openai-chat": OpenAI,
    "openai-responses": OpenAIResponses,
    "anthropic": Anthropic,
    "gemini": Gemini,
    "bedrock-converse": Bedrock,
    "ollama": Ollama,
}


class Canned(ModelServer):
    def model(self, wire, name="m", **options):
        return CLASSES[wire](name, base_url=self.root, api_key="key", **{"retries": 0} | options)

    async def _answer(self, http):
        self.requests.append(await http.json())
        return await self._send(http, self.script.popleft() if self.script else self.then)


def shown(events):
    """Give the text and the thinking that a user is left looking at."""
    start = max((index for index, event in enumerate(events) if isinstance(event, Discard)), default=0)
    return tuple(
        "".join(event.text for event in events[start:] if isinstance(event, kind))
        for kind in (TextDelta, ThinkingDelta)
    )


def document(body, status=200):
    return Raw(json.dumps(body), status)


def chat(*deltas, reason="stop", usage=None, **fields):
    last = {"choices": [{"delta": {}, "finish_reason": reason, **fields}], "usage": usage}
    return sse(*({"choices": [{"delta": delta}]} for delta in deltas), last, "[DONE]")


def response(*output, before=(), **fields):
    return sse(*before, {"type": "response.completed", "response": {"output": output, **fields}})


def claude(*events, reason="end_turn", usage=None):
    """Each event is a block's start, a delta or a block's stop, and all are at one index."""

    def framed(event):
        if "type" not in event:
            return {"type": "content_block_stop", "index": 0, **event}
        if event["type"].endswith("_delta"):
            return {"type": "content_block_delta", "index": 0, "delta": event}
        return {"type": "content_block_start", "index": 0, "content_block": event}

    return sse(
        *map(framed, events), {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": usage}
    )


def gemini(*parts, reason="STOP", usage=None):
    last = {"candidates": [{"finishReason": reason}], "usageMetadata": usage}
    return sse(*({"candidates": [{"content": {"parts": [part]}}]} for part in parts), last)


def bedrock(*deltas, reason="end_turn", usage=None):
    events = [("contentBlockDelta", {"contentBlockIndex": 0, "delta": delta}) for delta in deltas]
    events += [("messageStop", {"stopReason": reason}), ("metadata", {"usage": usage})]
    return Raw([aws_message(*event) for event in events])


def aws_message(kind, body):
    headers = b"\x0b:event-type\x07" + struct.pack(">H", len(kind)) + kind.encode()
    return aws_frame(headers, json.dumps(body).encode())


def aws_frame(headers, payload):
    prelude = struct.pack(">II", 16 + len(headers) + len(payload), len(headers))
    message = prelude + struct.pack(">I", crc32(prelude)) + headers + payload
    return message + struct.pack(">I", crc32(message))
