"""The server's side of each wire format: how a reply is written, and what makes a request malformed."""

import json
import re


def _words(text):
    return re.findall(r"\s*\S+|\s+", text)


def chat(stream, text, calls, tokens):
    usage = {"prompt_tokens": tokens, "completion_tokens": 7, "total_tokens": tokens + 7}
    reason = "tool_calls" if calls else "stop"
    made = [
        {"id": id, "type": "function", "function": {"name": c.name, "arguments": json.dumps(c.arguments)}}
        for id, c in calls
    ]
    if not stream:
        message = {"role": "assistant", "content": text or None, "tool_calls": made}
        return [{"choices": [{"index": 0, "message": message, "finish_reason": reason}], "usage": usage}]
    deltas = [{"content": word} for word in _words(text)]
    deltas += [{"tool_calls": [{"index": index, **call}]} for index, call in enumerate(made)]
    return [
        *({"choices": [{"index": 0, "delta": delta}]} for delta in deltas),
        {"choices": [{"index": 0, "delta": {}, "finish_reason": reason}]},
        {"choices": [], "usage": usage},
        "[DONE]",
    ]


def responses(stream, text, calls, tokens):
    output = [{"type": "message", "content": [{"type": "output_text", "text": text}]}] if text else []
    output += [
        {"type": "function_call", "call_id": id, "name": c.name, "arguments": json.dumps(c.arguments)}
        for id, c in calls
    ]
    response = {
        "status": "completed",
        "output": output,
        "usage": {"input_tokens": tokens, "output_tokens": 7},
    }
    if not stream:
        return [response]
    deltas = [{"type": "response.output_text.delta", "delta": word} for word in _words(text)]
    return [*deltas, {"type": "response.completed", "response": response}]


def anthropic(stream, text, calls, tokens):
    blocks = [{"type": "text", "text": text}] if text else []
    blocks += [{"type": "tool_use", "id": id, "name": c.name, "input": c.arguments} for id, c in calls]
    reason, usage = "tool_use" if calls else "end_turn", {"input_tokens": tokens, "output_tokens": 7}
    if not stream:
        return [{"type": "message", "content": blocks, "stop_reason": reason, "usage": usage}]
    events = [{"type": "message_start", "message": {"usage": usage}}]
    for index, block in enumerate(blocks):
        if block["type"] == "text":
            start, deltas = block | {"text": ""}, [{"type": "text_delta", "text": w} for w in _words(text)]
        else:
            start = block | {"input": {}}
            deltas = [{"type": "input_json_delta", "partial_json": json.dumps(block["input"])}]
        events.append({"type": "content_block_start", "index": index, "content_block": start})
        events += [{"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas]
    return [*events, {"type": "message_delta", "delta": {"stop_reason": reason}}, {"type": "message_stop"}]


def ollama(stream, text, calls, tokens):
    made = [{"function": {"name": c.name, "arguments": c.arguments}} for _, c in calls]
    words = [{"message": {"content": word}, "done": False} for word in _words(text) if stream]
    message = {"content": "" if stream else text, "tool_calls": made}
    return [*words, {"message": message, "done": True, "prompt_eval_count": tokens, "eval_count": 7}]


def malformed(wire, request):
    """What a strict provider would refuse the request for, if anything."""
    waiting, seen = [], set()
    for kind, value in _steps(wire, request):
        if kind == "call":
            if value in seen and wire != "ollama":
                return f"The call id {value} is used twice."
            waiting.append(value)
            seen.add(value)
        elif kind == "result":
            if value not in waiting:
                return f"The result for {value} has no call."
            waiting.remove(value)
        elif not value or (isinstance(value, str) and not value.strip()):
            return "A message is empty."
        elif waiting:
            break
    return f"The calls {waiting} have no result." if waiting else None


def _steps(wire, request):
    for item in request["input" if wire == "responses" else "messages"]:
        content = item.get("content")
        if item.get("type") == "reasoning":
            continue
        if item.get("type") in ("function_call", "function_call_output"):
            yield "call" if item["type"] == "function_call" else "result", item["call_id"]
        elif item["role"] == "tool":
            yield "result", item.get("tool_call_id") or item["tool_name"]
        elif item.get("tool_calls"):
            yield "text", "calls"
            yield from (("call", call.get("id") or call["function"]["name"]) for call in item["tool_calls"])
        elif wire == "anthropic" and isinstance(content, list) and content:
            kinds = {"tool_use": ("call", "id"), "tool_result": ("result", "tool_use_id")}
            for block in content:
                kind, key = kinds.get(block["type"], ("text", "text" if "text" in block else "type"))
                yield kind, block[key]
        else:
            yield "text", content
