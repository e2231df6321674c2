"""OpenAI's Responses, there and on Azure, and the rules that GPT has on either wire."""

import json

from openai.types.responses.response_create_params import ResponseCreateParamsBase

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
    file_bytes,
    halves,
    image_bytes,
    refuse_if,
    sse,
    whole,
    without,
)

MODELS = ("gpt-6.1-terra", "gpt-6.1-sol", "gpt-5.5")
DEPLOYMENTS = {"gpt-6.1-terra": "gpt-6.1-terra", "production": "gpt-6.1-terra"}


def read(request, path):
    body = request.body
    conform(ResponseCreateParamsBase, without(body, "stream"))
    request.model, request.stream = model_of(request), body.get("stream", False)
    refuse_if(
        request.model not in MODELS,
        f"The requested model '{request.model}' does not exist.",
        code="model_not_found",
    )
    reasoning = body.get("reasoning") or {}
    read_effort(request, reasoning.get("effort"), "reasoning.effort")
    request.shows_thoughts = bool(reasoning.get("summary"))
    request.signer = request.vendor
    request.system = [body["instructions"]] if body.get("instructions") else []
    request.tools = {tool["name"]: tool["parameters"] for tool in body.get("tools", ())}
    request.forced = body.get("tool_choice", "auto") not in ("auto", "none")
    items = body["input"] if isinstance(body["input"], list) else [{"role": "user", "content": body["input"]}]
    for item in items:
        _add(request, item)
    _check_reasoning(request, items)
    check_tools(request, plain_root=False)
    check_call_ids(request, ".{1,64}")
    check_pairs(request)


def model_of(request):
    name = request.body["model"]
    if request.vendor != "azure":
        return name
    missing = "The API deployment for this resource does not exist."
    refuse_if(name not in DEPLOYMENTS, missing, 404, code="DeploymentNotFound")
    return DEPLOYMENTS[name]


def read_effort(request, effort, param):
    refuse_if(
        effort == "minimal" or (effort, request.model) == ("none", "gpt-6.1-sol"),
        f"Unsupported value: '{effort}' is not supported with the '{request.model}' model.",
        param=param,
        code="unsupported_value",
    )
    request.effort = {None: "on", "none": "off"}.get(effort, effort)
    for name in request.body.keys() & {"temperature", "top_p"}:
        refuse_if(
            effort != "none", f"Unsupported parameter: '{name}' is not supported with this model.", param=name
        )


def _add(request, item):
    kind = item.get("type", "message")
    role = item.get("role") or ("user" if kind == "function_call_output" else "assistant")
    turn = Turn(role)
    if role in ("system", "developer"):
        turn.texts = request.system
    elif role == "assistant" and request.turns and request.turns[-1].role == role:
        turn = request.turns[-1]
    else:
        request.turns.append(turn)
    if kind == "reasoning":
        summary = "".join(part["text"] for part in item["summary"])
        turn.thoughts.append(Thought(summary, item.get("encrypted_content") or ""))
    elif kind == "function_call":
        turn.calls.append(Call(item["call_id"], item["name"], json.loads(item["arguments"])))
    else:
        expected = "output_text" if role == "assistant" else "input_text"
        parts = blocks_of(item.get("content", item.get("output")), expected)
        texts = [part for part in parts if "text" in part]
        refuse_if(any(part["type"] != expected for part in texts), f"Invalid value. Expected '{expected}'.")
        turn.images += [image_bytes(part["image_url"]) for part in parts if part["type"] == "input_image"]
        turn.files += [file_bytes(part["file_data"]) for part in parts if part["type"] == "input_file"]
        if kind == "message":
            turn.texts += [part["text"] for part in texts]
        else:
            turn.results.append((item["call_id"], "".join(part["text"] for part in texts)))


def _check_reasoning(request, items):
    ids = [item.get("id", "") for item in items]
    for item, following in zip(items, [*items[1:], {}], strict=True):
        kind, id = item.get("type"), item.get("id", "")
        if kind == "reasoning":
            if sealed := item.get("encrypted_content"):
                refuse_if(
                    Signature.opened(sealed).signer != request.signer,
                    f"The encrypted content for item {id} could not be verified.",
                    code="invalid_encrypted_content",
                )
            else:
                refuse_if(request.body.get("store") is False, f"Item with id '{id}' not found.", 404)
            refuse_if(
                following.get("type") != "function_call" and not following.get("id", "").startswith("msg_"),
                f"Item '{id}' of type 'reasoning' was provided without its required following item.",
                param="input",
            )
        elif needed := id.partition("_after_")[2]:
            refuse_if(
                needed not in ids,
                f"Item '{id}' was provided without its required 'reasoning' item: '{needed}'.",
            )


def write(request, reply):
    output, tie = [], ""
    if thought := reply.thought:
        summary = [{"type": "summary_text", "text": thought.text}] if thought.text else []
        output.append({"type": "reasoning", "id": f"rs_{reply.number}", "summary": summary})
        if "reasoning.encrypted_content" in (request.body.get("include") or ()):
            output[0]["encrypted_content"] = thought.signature
        tie = f"_after_rs_{reply.number}"  # So that an item's id tells which reasoning it needs.
    done = {"status": "completed"}
    if reply.text:
        content = [{"type": "output_text", "text": reply.text, "annotations": []}]
        output.append(
            {"type": "message", "id": f"msg_{reply.number}{tie}", "role": "assistant", "content": content}
            | done
        )
    for call in reply.calls:
        named = {"id": f"fc_{call.id}{tie}", "call_id": f"call_{call.id}", "name": call.name}
        output.append({"type": "function_call", **named, "arguments": json.dumps(call.arguments)} | done)
    usage = {
        "input_tokens": 20,
        "input_tokens_details": {"cached_tokens": 0, "cache_write_tokens": 0},
        "output_tokens": 7,
        "output_tokens_details": {"reasoning_tokens": 3},
        "total_tokens": 27,
    }
    opening = {"id": f"resp_{reply.number}", "object": "response", "created_at": 1, "model": request.model}
    response = opening | done | {"output": output, "usage": usage}
    if not request.stream:
        return whole(response)
    events = [("created", {"response": opening | {"status": "in_progress", "output": []}})]
    for index, item in enumerate(output):
        events += [(kind, {"output_index": index, **fields}) for kind, fields in _item_events(item)]
    events.append(("completed", {"response": response}))
    numbered = [
        {"type": f"response.{kind}", "sequence_number": n, **rest} for n, (kind, rest) in enumerate(events)
    ]
    return sse(numbered, named=True)


def _item_events(item):
    at = {"item_id": item["id"]}
    if item["type"] == "function_call":
        yield "output_item.added", {"item": item | {"arguments": "", "status": "in_progress"}}
        yield from (
            ("function_call_arguments.delta", at | {"delta": half}) for half in halves(item["arguments"])
        )
    else:
        key, part_event, text_event = {
            "message": ("content", "content_part", "output_text"),
            "reasoning": ("summary", "reasoning_summary_part", "reasoning_summary_text"),
        }[item["type"]]
        at[f"{key}_index"] = 0
        yield "output_item.added", {"item": without(item, "encrypted_content") | {key: []}}
        for part in item[key]:
            yield f"{part_event}.added", at | {"part": part | {"text": ""}}
            yield from ((f"{text_event}.delta", at | {"delta": half}) for half in halves(part["text"]))
    yield "output_item.done", {"item": item}


def error(refusal):
    fields = {"message": refusal.message, "type": "invalid_request_error", "param": None, "code": None}
    return {"error": fields | refusal.fields}
