"""Bedrock's Converse, checked against botocore's service model, with its binary event stream."""

import json
import re
import struct
from itertools import pairwise
from zlib import crc32

import botocore.session
from anthropic.types.message_create_params import MessageCreateParamsBase
from botocore.validate import ParamValidator

from tests.support.vendors import claude
from tests.support.vendors.conversation import (
    Call,
    Thought,
    Turn,
    check_pairs,
    check_tools,
    conform,
    file_bytes,
    halves,
    image_bytes,
    objects_in,
    refuse_if,
    whole,
    without,
)

SERVICE = botocore.session.Session().get_service_model("bedrock-runtime")
PROFILE = "arn:aws:bedrock:eu-west-1:123456789012:inference-profile/global.anthropic.claude-sonnet-5-5"
MODELS = (
    "global.anthropic.claude-sonnet-5-5",
    "eu.anthropic.claude-haiku-4-5-20251001-v1:0",
    "eu.amazon.nova-2-lite-v1:0",
    PROFILE,
)


def read(request, path):
    body, request.model, request.stream = request.body, path["model"], bool(path["stream"])
    shape = SERVICE.operation_model("ConverseStream" if request.stream else "Converse").input_shape
    report = ParamValidator().validate(body | {"modelId": request.model}, shape)
    refuse_if(report.has_errors(), report.generate_report())
    _check_constraints(body, shape)
    refuse_if(request.model not in MODELS, "The provided model identifier is invalid.")

    config = body.get("toolConfig", {})
    specs = [tool["toolSpec"] for tool in config.get("tools", ()) if "toolSpec" in tool]
    request.system = [block["text"] for block in body.get("system", ()) if "text" in block]
    request.tools = {spec["name"]: spec["inputSchema"]["json"] for spec in specs}
    request.forced = bool(config.get("toolChoice", {}).keys() & {"any", "tool"})
    request.turns = [_turn(message) for message in body["messages"]]
    roles = ["assistant", *(turn.role for turn in request.turns)]
    refuse_if(
        any(first == second for first, second in pairwise(roles)),
        "A conversation must start with a user message and alternate between user and assistant roles.",
    )
    refuse_if(
        request.all("calls") and not config,
        "The toolConfig field must be defined when using toolUse and toolResult content blocks.",
    )
    extra = body.get("additionalModelRequestFields", {})
    if "anthropic" not in request.model:
        return _check_nova(request, extra)
    settings = body.get("inferenceConfig", {})
    fields = {"model": "", "messages": [], "max_tokens": settings.get("maxTokens", 4096)} | extra
    conform(MessageCreateParamsBase, without(fields, "anthropic_beta", "top_k"))
    fields |= {
        name: settings[key] for key, name in (("temperature",) * 2, ("topP", "top_p")) if key in settings
    }
    return claude.check(request, fields, markers=sum("cachePoint" in each for each in objects_in(body)))


def _check_constraints(value, shape):
    """The parts of the service model that botocore leaves to the server."""
    rules, problem = shape.metadata, f"Value at '{shape.name}' failed to satisfy constraint"
    if shape.type_name == "structure" and not shape.is_document_type:
        for key, member in value.items():
            _check_constraints(member, shape.members[key])
    elif shape.type_name == "list":
        for member in value:
            _check_constraints(member, shape.member)
    elif shape.type_name == "string":
        refuse_if(
            value not in rules.get("enum", [value]) or len(value) > rules.get("max", len(value)), problem
        )
        refuse_if("pattern" in rules and not re.fullmatch(rules["pattern"], value), problem)


def _turn(message):
    turn = Turn(message["role"])
    for block in message["content"]:
        match block:
            case {"text": text}:
                refuse_if(not text.strip(), "The text field in the ContentBlock object is blank.")
                turn.texts.append(text)
            case {"json": value}:
                turn.texts.append(json.dumps(value))
            case {"document": document}:
                refuse_if(
                    not re.fullmatch(r"[\w()\[\]-]+( [\w()\[\]-]+)*", document["name"]), "Bad file name."
                )
                turn.files.append(file_bytes(document["source"]["bytes"]))
            case {"image": image}:
                turn.images.append(image_bytes(image["source"]["bytes"]))
            case {"reasoningContent": {"reasoningText": thought}}:
                turn.thoughts.append(Thought(**thought))
            case {"toolUse": use}:
                turn.calls.append(Call(use["toolUseId"], use["name"], use["input"]))
            case {"toolResult": result}:
                refuse_if(turn.texts, "Expected toolResult blocks at the start of the message.")
                inner = _turn({"role": "user", "content": result["content"]})
                turn.results.append((result["toolUseId"], "".join(inner.texts)))
                turn.images += inner.images
                turn.files += inner.files
    return turn


def _check_nova(request, extra):
    """Nova stands for the models that take none of Claude's fields."""
    check_tools(request, plain_root=False)
    check_pairs(request)
    unknown = extra.keys() - {"inferenceConfig", "reasoningConfig"}
    unknown |= {"cachePoint"} & {
        key for tool in request.body.get("toolConfig", {}).get("tools", ()) for key in tool
    }
    refuse_if(unknown, f"Malformed input request: extraneous key {sorted(unknown)} is not permitted.")
    refuse_if(
        request.all("thoughts"),
        "This model doesn't support the reasoningContent.reasoningText.signature field.",
    )
    request.effort = "off"


def write(request, reply):
    blocks = [{"reasoningContent": {"reasoningText": reply.thought._asdict()}}] if reply.thought else []
    blocks += [{"text": reply.text}] if reply.text else []
    for call in reply.calls:
        blocks.append(
            {"toolUse": {"toolUseId": f"tooluse_{call.id}", "name": call.name, "input": call.arguments}}
        )
    stop = {"stopReason": "tool_use" if reply.calls else "end_turn"}
    usage = {"usage": {"inputTokens": 20, "outputTokens": 7, "totalTokens": 27}, "metrics": {"latencyMs": 1}}
    if not request.stream:
        return whole({"output": {"message": {"role": "assistant", "content": blocks}}} | stop | usage)
    frames = [_frame("messageStart", role="assistant")]
    for index, block in enumerate(blocks):
        match block:
            case {"text": text}:
                deltas = [{"text": piece} for piece in halves(text)]
            case {"toolUse": use}:
                start = {"toolUse": without(use, "input")}
                frames.append(_frame("contentBlockStart", contentBlockIndex=index, start=start))
                deltas = [{"toolUse": {"input": piece}} for piece in halves(json.dumps(use["input"]))]
            case _:
                deltas = [{"reasoningContent": {"text": piece}} for piece in halves(reply.thought.text)]
                deltas.append({"reasoningContent": {"signature": reply.thought.signature}})
        frames += [_frame("contentBlockDelta", contentBlockIndex=index, delta=delta) for delta in deltas]
        frames.append(_frame("contentBlockStop", contentBlockIndex=index))
    frames += [_frame("messageStop", **stop), _frame("metadata", **usage)]
    return "application/vnd.amazon.eventstream", [piece for frame in frames for piece in halves(frame)]


def _frame(event, **fields):
    named = {":event-type": event, ":content-type": "application/json", ":message-type": "event"}
    headers = b"".join(
        bytes([len(name)]) + name.encode() + struct.pack(">BH", 7, len(value)) + value.encode()
        for name, value in named.items()
    )
    payload = json.dumps(fields | {"p": "abcdefgh"}).encode()  # Bedrock pads each event.
    prelude = struct.pack(">II", 16 + len(headers) + len(payload), len(headers))
    frame = prelude + struct.pack(">I", crc32(prelude)) + headers + payload
    return frame + struct.pack(">I", crc32(frame))


def error(refusal):
    return {"message": refusal.message}
