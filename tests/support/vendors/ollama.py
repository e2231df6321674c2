"""Ollama's native chat, checked against its Python client's types."""

import json

import jsonschema
from ollama._types import ChatRequest, Message, Options

from tests.support.vendors.conversation import (
    Call,
    Thought,
    Turn,
    check_pairs,
    conform,
    halves,
    image_bytes,
    refuse_if,
    whole,
    without,
)

MODELS = ("qwen3.5",)
SHOWN = {
    "capabilities": ["completion", "tools", "thinking", "vision"],
    "model_info": {"general.architecture": "qwen35", "qwen35.context_length": 262_144},
}
PROPERTY_KEYS = ("anyOf", "type", "items", "description", "enum", "properties", "required")
"""The server reads a tool's schema into a struct, and drops what the struct lacks."""


def read(request, path):
    body = request.body
    # The client's types lack the server's `truncate`, `shift` and call ids.
    conform(ChatRequest, without(body, "messages", "tools", "truncate", "shift"))
    conform(Options, body.get("options", {}))
    request.model, request.stream = body["model"], body.get("stream", True)
    refuse_if(request.model not in MODELS, f"model '{request.model}' not found", 404)
    think = body.get("think", True)
    refuse_if(think not in (True, False, "low", "medium", "high"), f"invalid think value: {think}")
    request.effort = "on" if think else "off"
    for function in (tool["function"] for tool in body.get("tools") or ()):
        request.tools[function["name"]] = without(_kept(function["parameters"]), "anyOf")
    request.forced = "format" in body
    turns = [_turn(message) for message in body["messages"]]
    request.system = [text for turn in turns if turn.role == "system" for text in turn.texts]
    request.turns = [turn for turn in turns if turn.role != "system"]
    check_pairs(request)


def _kept(schema):
    kept = {key: schema[key] for key in PROPERTY_KEYS if key in schema}
    if "properties" in kept:
        kept["properties"] = {name: _kept(each) for name, each in kept["properties"].items()}
    return kept


def _turn(message):
    calls = [without(call, "id") for call in message.get("tool_calls", ())]
    conform(Message, without(message, "images", "tool_call_id") | {"tool_calls": calls})
    turn = Turn(message["role"], images=[image_bytes(image) for image in message.get("images", ())])
    turn.thoughts = [Thought(message["thinking"])] if message.get("thinking") else []
    turn.calls = [
        Call(each["name"], each["name"], each["arguments"]) for each in (c["function"] for c in calls)
    ]
    if turn.role == "tool":
        turn.role, turn.results = "user", [(message["tool_name"], message["content"])]
    else:
        turn.texts = [message.get("content", "")]
    return turn


def write(request, reply):
    text, thinking = reply.text, reply.thought.text if reply.thought else ""
    calls = [{"function": {"name": call.name, "arguments": call.arguments}} for call in reply.calls]
    if request.forced:  # Under a grammar the model can only write its call as text.
        jsonschema.validate(calls[0]["function"], request.body["format"])
        text, calls = json.dumps(calls[0]["function"]), []

    def line(done=False, **message):
        end = {"done_reason": "stop", "prompt_eval_count": 20, "eval_count": 7} if done else {}
        return {
            "model": request.model,
            "message": {"role": "assistant", "content": ""} | message,
            "done": done,
        } | end

    if not request.stream:
        return whole(line(True, content=text, thinking=thinking, tool_calls=calls))
    lines = [line(thinking=half) for half in halves(thinking)] + [line(content=half) for half in halves(text)]
    lines += [*(line(tool_calls=[call]) for call in calls), line(True)]
    return "application/x-ndjson", [json.dumps(each) + "\n" for each in lines]


def error(refusal):
    return {"error": refusal.message}
