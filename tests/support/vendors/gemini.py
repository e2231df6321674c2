"""Gemini's own API, at Google and on Vertex, checked against google-genai's types."""

import base64
import json

from google.genai import types
from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic.alias_generators import to_camel

from tests.support.vendors.conversation import (
    Call,
    Refusal,
    Signature,
    Thought,
    Turn,
    check_pairs,
    check_tools,
    file_bytes,
    halves,
    image_bytes,
    refuse_if,
    sse,
    whole,
)

MODELS = ("gemini-3.8-flash",)
PLACEHOLDERS = {
    form
    for text in ("skip_thought_signature_validator", "context_engineering_is_the_way_to_go")
    for form in (text, base64.b64encode(text.encode()).decode())
}


class Body(BaseModel):
    """The SDK has a type for each field, but none for the whole."""

    model_config = ConfigDict(extra="forbid", alias_generator=to_camel, populate_by_name=True)
    contents: list[types.Content]
    system_instruction: types.Content = types.Content(parts=[])
    tools: list[types.Tool] = []
    tool_config: types.ToolConfig = types.ToolConfig()
    generation_config: types.GenerationConfig = types.GenerationConfig()
    safety_settings: list[types.SafetySetting] = []


def read(request, path):
    request.model, request.stream = path["model"], path["method"] == "streamGenerateContent"
    refuse_if(
        request.model not in MODELS, f"models/{request.model} is not found for API version v1beta.", 404
    )
    try:
        body = Body.model_validate_json(json.dumps(request.body))
    except ValidationError as error:
        raise Refusal(f"Invalid JSON payload received. {error}") from None
    request.system = [part.text for part in body.system_instruction.parts]
    for declared in (each for tool in body.tools for each in tool.function_declarations):
        converted = (declared.parameters or types.Schema()).json_schema.model_dump(
            mode="json", exclude_none=True
        )
        request.tools[declared.name] = declared.parameters_json_schema or converted
    calling = body.tool_config.function_calling_config
    request.forced = bool(calling and calling.mode == "ANY")
    request.turns = [_turn(content) for content in body.contents]
    _read_thinking(request, body.generation_config.thinking_config or types.ThinkingConfig())

    check_tools(request, plain_root=False)
    check_pairs(request)
    for before, turn, after in zip(
        [None, *request.turns], request.turns, [*request.turns[1:], None], strict=False
    ):
        if turn.calls:
            refuse_if(
                not before or before.role != "user",
                "Please ensure that function call turn comes immediately after a user turn or after a "
                "function response turn.",
            )
            refuse_if(
                len(after.results) != len(turn.calls),
                "Please ensure that the number of function response parts is equal to the number of "
                "function call parts of the function call turn.",
            )
    check_signatures(request)


def _read_thinking(request, config):
    level, budget = config.thinking_level, config.thinking_budget
    refuse_if(
        level and budget is not None, "You can only set only one of thinking budget and thinking level."
    )
    refuse_if(
        level not in (None, "LOW", "MEDIUM", "HIGH"),
        f"Thinking level {level} is not supported for this model.",
    )
    request.effort = level.value.lower() if level else "on"
    request.shows_thoughts, request.signer = bool(config.include_thoughts), request.vendor


def _turn(content):
    refuse_if(content.role not in ("user", "model"), "Please use a valid role: user, model.")
    refuse_if(not content.parts, "contents.parts must not be empty.")
    turn = Turn("assistant" if content.role == "model" else "user")
    for part in content.parts:
        signature = base64.b64encode(part.thought_signature or b"").decode()
        if signature or (part.function_call and not turn.calls):
            turn.thoughts.append(Thought("", signature))
        if call := part.function_call:
            turn.calls.append(Call(call.id or call.name, call.name, call.args))
        elif result := part.function_response:
            refuse_if(not result.name, "function_response.name: Name cannot be empty.")
            turn.results.append((result.id or result.name, " ".join(map(str, result.response.values()))))
            for each in result.parts or ():
                refuse_if("audio" in each.inline_data.mime_type, "Unsupported MIME type.")
                _add_blob(turn, each.inline_data)
        elif part.inline_data:
            _add_blob(turn, part.inline_data)
        elif not part.thought:
            refuse_if(
                not part.text and not signature, "Unable to submit request because it has an empty text."
            )
            turn.texts.append(part.text)
    return turn


def _add_blob(turn, blob):
    encoded = base64.b64encode(blob.data).decode()
    if start := {"application/pdf": b"%PDF-", "audio/wav": b"RIFF"}.get(blob.mime_type):
        turn.files.append(file_bytes(encoded, start))
    else:
        turn.images.append(image_bytes(encoded))


def check_signatures(request):
    """Each turn's first call is read as a thought, even if it has no signature."""
    # The SDK's types read a placeholder in plain text as base64, and so change its alphabet.
    placeholders = PLACEHOLDERS | {each.replace("_", "/") for each in PLACEHOLDERS}
    for _, signature in request.all("thoughts"):
        if signature and signature not in placeholders:
            refuse_if(Signature.opened(signature).signer != request.signer, "Corrupted thought signature.")
    for turn in request.current_turns:
        refuse_if(
            not all(signature for _, signature in turn.thoughts),
            "Function call is missing a thought_signature in functionCall parts.",
        )


def write(request, reply):
    pieces = halves if request.stream else lambda text: [text] if text else []
    parts = [{"text": piece, "thought": True} for piece in pieces(reply.thought.text)]
    parts += [{"text": piece} for piece in pieces(reply.text)]
    calls = [{"functionCall": {"name": call.name, "args": call.arguments}} for call in reply.calls]
    last = [{"text": ""}] if request.stream else []
    (calls or last or parts[-1:])[0]["thoughtSignature"] = reply.thought.signature
    usage = {
        "promptTokenCount": 20,
        "candidatesTokenCount": 4,
        "thoughtsTokenCount": 3,
        "totalTokenCount": 27,
    }

    def chunk(parts, **end):
        candidate = {"content": {"role": "model", "parts": parts}, "index": 0, **end}
        return {"candidates": [candidate], "usageMetadata": usage, "modelVersion": request.model}

    if not request.stream:
        return whole(chunk(parts + calls, finishReason="STOP"))
    return sse([*(chunk([part]) for part in parts + calls), chunk(last, finishReason="STOP")])


def error(refusal):
    status = {401: "UNAUTHENTICATED", 403: "PERMISSION_DENIED", 404: "NOT_FOUND"}.get(refusal.status)
    return {
        "error": {"code": refusal.status, "message": refusal.message, "status": status or "INVALID_ARGUMENT"}
    }
