"""Anthropic's Messages, there and on Vertex, and the rules that Claude has wherever it is hosted."""

import json

from anthropic._constants import ANTHROPIC_API_VERSION
from anthropic.types.message_create_params import MessageCreateParamsBase

from tests.support.vendors.conversation import (
    Call,
    Signature,
    Thought,
    Turn,
    blocks_of,
    check_call_ids,
    check_pairs,
    check_tools,
    conform,
    digest,
    file_bytes,
    halves,
    image_bytes,
    objects_in,
    refuse_if,
    sse,
    whole,
    without,
)

MODELS = ("claude-sonnet-5-5", "claude-opus-5-5", "claude-haiku-4-5")
VERTEX_VERSIONS = ("vertex-2023-10-16", ANTHROPIC_API_VERSION)
SAMPLING = ("temperature", "top_p", "top_k")
"""Gone from the SDK's types, but taken by the older models."""


def read(request, path):
    body = request.body
    if request.vendor == "vertex":
        refuse_if(body.get("anthropic_version") not in VERTEX_VERSIONS, "anthropic_version: Field required")
        refuse_if("model" in body, "model: Extra inputs are not permitted")
        refuse_if(bool(body.get("stream")) != (path["method"] == "streamRawPredict"), "stream: wrong method")
        body = without(body, "anthropic_version") | {"model": path["model"]}
    conform(MessageCreateParamsBase, without(body, "stream", *SAMPLING))
    request.model, request.stream = body["model"], body.get("stream", False)
    refuse_if(request.model not in MODELS, f"model: {request.model}", 404)
    request.system = [block["text"] for block in blocks_of(body.get("system"))]
    request.tools = {tool["name"]: tool["input_schema"] for tool in body.get("tools", ())}
    request.forced = body.get("tool_choice", {}).get("type") in ("any", "tool")
    request.turns = [_turn(message) for message in body["messages"]]
    check(request, body, markers=sum("cache_control" in each for each in objects_in(body)))


def _turn(message):
    turn = Turn(message["role"])
    for block in blocks_of(message["content"]):
        match block["type"]:
            case "text":
                turn.texts.append(block["text"])
            case "document":
                turn.files.append(file_bytes(block["source"]["data"]))
            case "image":
                turn.images.append(image_bytes(block["source"]["data"]))
            case "thinking":
                turn.thoughts.append(Thought(block["thinking"], block["signature"]))
            case "tool_use":
                turn.calls.append(Call(block["id"], block["name"], block["input"]))
            case "tool_result":
                refuse_if(turn.texts, "`tool_result` blocks must come first in their message.")
                inner = _turn({"role": "user", "content": block.get("content")})
                turn.results.append((block["tool_use_id"], "".join(inner.texts)))
                turn.images += inner.images
                turn.files += inner.files
    return turn


def check(request, fields, markers):
    """`fields` has the settings under Anthropic's names."""
    _check_settings(request, fields)
    check_tools(request, plain_root=True)
    check_call_ids(request, r"[\w-]+")
    check_pairs(request)
    refuse_if(markers > 4, "A maximum of 4 blocks with cache_control may be provided.")
    refuse_if(request.turns[-1].role != "user", "The conversation must end with a user message.")
    texts = [*request.system, *request.all("texts")]
    refuse_if(not all(map(str.strip, texts)), "text content blocks must contain non-whitespace text")
    for index, turn in enumerate(request.turns):
        refuse_if(turn == Turn(turn.role), f"messages.{index}: all messages must have non-empty content")
        check_signatures(request, index)
    if fields.get("thinking", {}).get("type") == "enabled" and request.current_turns:
        refuse_if(
            not request.current_turns[0].thoughts,
            "Expected `thinking` or `redacted_thinking`, but found `tool_use`. When `thinking` is enabled, "
            "a final `assistant` message must start with a thinking block.",
        )


def check_signatures(request, index):
    invalid = f"messages.{index}.content.0: Invalid `signature` in `thinking` block"
    for thought in request.turns[index].thoughts:
        signature = Signature.opened(thought.signature)
        refuse_if((signature.signer, signature.text) != (request.signer, digest(thought.text)), invalid)
        refuse_if(
            "haiku-4-5" not in request.model and signature.prefix != request.prefix(index),
            f"{invalid}. The block is bound to a different conversation.",
        )


def _check_settings(request, fields):
    old = "haiku-4-5" in request.model
    thinking, effort = fields.get("thinking", {}), fields.get("output_config", {}).get("effort")
    kind = thinking.get("type", "disabled" if old else "adaptive")
    kinds = ("enabled", "disabled") if old else ("adaptive", "between_tools")
    refuse_if(
        kind not in kinds or (kind == "between_tools" and "opus" in request.model),
        f'"thinking.type.{kind}" is not supported for this model.',
    )
    refuse_if(old and effort, "This model does not support the effort parameter.")
    limit = 64_000 if old else 128_000
    refuse_if(fields["max_tokens"] > limit, f"max_tokens: {fields['max_tokens']} > {limit}")
    if kind == "enabled":
        refuse_if(
            not 1024 <= thinking["budget_tokens"] < fields["max_tokens"],
            "`max_tokens` must be greater than `thinking.budget_tokens`, which must be at least 1024.",
        )
    if kind != "disabled":
        refuse_if(request.forced, 'tool_choice: type "tool" and "any" are not supported for this model.')
        refuse_if(fields.keys() & SAMPLING, "`temperature`, `top_p` and `top_k` are not supported here.")
    request.effort = "off" if kind in ("disabled", "between_tools") else effort or "on"
    request.shows_thoughts = thinking.get("display", "summarized" if old else "omitted") == "summarized"
    request.signer = "claude"


def write(request, reply):
    blocks = []
    if thought := reply.thought:
        blocks.append({"type": "thinking", "thinking": thought.text, "signature": thought.signature})
    if reply.text:
        blocks.append({"type": "text", "text": reply.text})
    for call in reply.calls:
        blocks.append(
            {"type": "tool_use", "id": f"toolu_{call.id}", "name": call.name, "input": call.arguments}
        )
    message = {"id": f"msg_{reply.number}", "type": "message", "role": "assistant", "model": request.model}
    stop = {"stop_reason": "tool_use" if reply.calls else "end_turn", "stop_sequence": None}
    if not request.stream:
        return whole(message | stop | {"content": blocks, "usage": {"input_tokens": 20, "output_tokens": 7}})
    opening = message | {"content": [], "usage": {"input_tokens": 20, "output_tokens": 1}}
    events = [{"type": "message_start", "message": opening}, {"type": "ping"}]
    for index, block in enumerate(blocks):
        empty, deltas = _in_pieces(block)
        events.append({"type": "content_block_start", "index": index, "content_block": block | empty})
        events += [{"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas]
        events.append({"type": "content_block_stop", "index": index})
    events.append({"type": "message_delta", "delta": stop, "usage": {"output_tokens": 7}})
    return sse([*events, {"type": "message_stop"}], named=True)


def _in_pieces(block):
    kind = block["type"]
    if kind == "tool_use":
        pieces = halves(json.dumps(block["input"]))
        return {"input": {}}, [{"type": "input_json_delta", "partial_json": piece} for piece in pieces]
    deltas = [{"type": f"{kind}_delta", kind: piece} for piece in halves(block[kind])]
    if kind == "text":
        return {"text": ""}, deltas
    signed = {"type": "signature_delta", "signature": block["signature"]}
    return {"thinking": "", "signature": ""}, [*deltas, signed]


def error(refusal):
    kind = {401: "authentication_error", 404: "not_found_error"}.get(refusal.status, "invalid_request_error")
    return {"type": "error", "error": {"type": kind, "message": refusal.message}}
