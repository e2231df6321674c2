"""Chat Completions, in the dialect of each vendor that speaks it."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

from groq.types.chat.completion_create_params import CompletionCreateParams as GroqParams
from mistralai.client.models import ChatCompletionRequest as MistralParams
from openai.types.chat.completion_create_params import CompletionCreateParamsBase

from tests.support.vendors import claude, gemini, responses
from tests.support.vendors.conversation import (
    Call,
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
    objects_in,
    refuse_if,
    sse,
    whole,
    without,
)

LEVELS = ("low", "medium", "high")


def _openai(request):
    body = request.body
    responses.read_effort(request, body.get("reasoning_effort"), "reasoning_effort")
    request.shows_thoughts = False
    allowed = ("off", "on") if request.model == "gpt-5.5" else ("off",)
    refuse_if(
        request.tools and request.effort not in allowed,
        f"Function tools with reasoning_effort are not supported for {request.model} in "
        "/v1/chat/completions. To use function tools, use /v1/responses or set reasoning_effort to 'none'.",
        param="reasoning_effort",
    )
    refuse_if(
        "max_tokens" in body,
        "Unsupported parameter: 'max_tokens' is not supported with this model. "
        "Use 'max_completion_tokens' instead.",
        param="max_tokens",
    )


def _groq(request):
    for index, message in enumerate(request.body["messages"]):
        refuse_if(isinstance(message.get("content"), list), f"messages[{index}].content must be a string")


def _mistral(request):
    roles = [message["role"] for message in request.body["messages"]]
    refuse_if(("tool", "user") in pairwise(roles), "Unexpected role 'user' after role 'tool'")
    refuse_if(roles[-1] == "assistant", "Expected last role User or Tool but got assistant")


def _unforced_while_thinking(request):
    refuse_if(request.forced and request.effort != "off", "Thinking mode does not support this tool_choice")


def _needs_reasoning_back(request):
    refuse_if(
        request.effort != "off" and any(turn.calls and not turn.thoughts for turn in request.current_turns),
        "The `reasoning_content` in the thinking mode must be passed back to the API.",
    )


def _kimi(request):
    refuse_if(request.forced, "tool_choice 'required' is not supported")
    refuse_if(request.body.keys() & {"temperature", "top_p"}, "invalid temperature: only 1 is allowed")
    flavor = "tools.function.parameters is not a valid moonshot flavored json schema"
    for schema in objects_in(list(request.tools.values())):
        refuse_if("$ref" in schema and len(schema) > 1, f"{flavor}: $ref has siblings")
        for name, each in schema.get("properties", {}).items():
            refuse_if(not each.keys() & {"type", "anyOf", "$ref"}, f"{flavor}: {name} has no type")


def _openrouter(request):
    """The only model here is Claude Sonnet 5.5."""
    request.signer = "openrouter"
    refuse_if(request.effort == "off", "Reasoning is mandatory for this endpoint and cannot be disabled.")
    refuse_if(request.forced, 'tool_choice: type "tool" and "any" are not supported for this model.')
    for index, turn in enumerate(request.turns):
        turn.thoughts = [thought for thought in turn.thoughts if thought.signature]
        claude.check_signatures(request, index)


def _gemini(request):
    request.signer, request.shows_thoughts = "google", False
    for turn in request.turns:
        turn.thoughts = turn.thoughts or [Thought()] * bool(turn.calls)
    gemini.check_signatures(request)


@dataclass(frozen=True)
class Dialect:
    models: tuple
    rules: tuple[Callable, ...] = ()
    shape: type = CompletionCreateParamsBase
    fields: tuple = ()
    """What it takes beyond its SDK's type, in the request."""
    message_fields: tuple = ()
    """The same, in a message or a call."""
    efforts: tuple = ("none", *LEVELS)
    call_id: str = ".+"
    plain_root: bool = False


_REASONS = ("reasoning_content",)
_GPT = Dialect(
    responses.MODELS, (_openai,), efforts=("none", *LEVELS, "xhigh"), call_id=".{1,40}", plain_root=True
)
DIALECTS = {
    "openai": _GPT,
    "azure": _GPT,
    "groq": Dialect(("openai/gpt-oss-120b",), (_groq,), GroqParams, efforts=LEVELS),
    "mistral": Dialect(
        ("mistral-large-4",), (_mistral,), MistralParams, efforts=LEVELS, call_id="[a-zA-Z0-9]{9}"
    ),
    "xai": Dialect(("grok-4.3",), message_fields=_REASONS),
    "deepseek": Dialect(
        ("deepseek-flash",),
        (_unforced_while_thinking, _needs_reasoning_back),
        fields=("thinking",),
        message_fields=_REASONS,
    ),
    "qwen": Dialect(
        ("qwen3.7-plus",),
        (_unforced_while_thinking,),
        fields=("enable_thinking", "thinking_budget"),
        message_fields=_REASONS,
    ),
    "kimi": Dialect(
        ("kimi-k2.6",),
        (_kimi, _needs_reasoning_back),
        fields=("thinking",),
        message_fields=_REASONS,
        efforts=LEVELS,
        plain_root=True,
    ),
    "minimax": Dialect(
        ("MiniMax-M3",),
        fields=("reasoning_split", "thinking"),
        message_fields=(*_REASONS, "reasoning_details"),
    ),
    "openrouter": Dialect(
        ("anthropic/claude-sonnet-5.5",),
        (_openrouter,),
        fields=("reasoning", "cache_control", "usage"),
        message_fields=("reasoning", "reasoning_details", "cache_control"),
        efforts=("none", "minimal", *LEVELS),
        call_id=r"[\w-]+",
        plain_root=True,
    ),
    "gemini": Dialect(
        gemini.MODELS, (_gemini,), fields=("extra_body",), message_fields=("extra_content",), efforts=LEVELS
    ),
}


def read(request, path):
    body, dialect = request.body, DIALECTS[request.vendor]
    plain = {"messages": _stripped(body["messages"], dialect.message_fields)}
    conform(dialect.shape, without(body, "stream", *dialect.fields) | plain)
    request.model, request.stream = responses.model_of(request), body.get("stream", False)
    missing = f"The model `{request.model}` does not exist or you do not have access to it."
    refuse_if(request.model not in dialect.models, missing, 404, code="model_not_found")
    refuse_if(
        "stream_options" in body and not request.stream, "'stream_options' is only allowed when streaming."
    )
    refuse_if(body.get("tools") == [], "Invalid 'tools': empty array.")
    functions = [tool["function"] for tool in body.get("tools", ())]
    request.tools = {function["name"]: function["parameters"] for function in functions}
    request.forced = body.get("tool_choice", "auto") not in ("auto", "none")
    request.effort = _effort(body, dialect)
    turns = [_turn(message) for message in body["messages"]]
    request.system = [text for turn in turns if turn.role in ("system", "developer") for text in turn.texts]
    request.turns = [turn for turn in turns if turn.role in ("user", "assistant")]
    check_tools(request, dialect.plain_root)
    check_call_ids(request, dialect.call_id)
    check_pairs(request)
    for rule in dialect.rules:
        rule(request)


def _stripped(value, keys):
    if isinstance(value, dict):
        return {key: _stripped(each, keys) for key, each in without(value, *keys).items()}
    return [_stripped(each, keys) for each in value] if isinstance(value, list) else value


def _effort(body, dialect):
    reasoning, thinking = body.get("reasoning", {}), body.get("thinking", {"type": "enabled"})
    effort = body.get("reasoning_effort") or reasoning.get("effort")
    refuse_if(effort not in (None, *dialect.efforts), f"`reasoning_effort` must be one of {dialect.efforts}.")
    refuse_if(
        thinking not in [{"type": each} for each in ("enabled", "adaptive", "disabled")],
        "Invalid `thinking`.",
    )
    switches = (body.get("enable_thinking"), reasoning.get("enabled"), thinking["type"] != "disabled")
    return "off" if effort == "none" or False in switches else effort or "on"


def _turn(message):
    turn = Turn("user" if message["role"] == "tool" else message["role"])
    for part in blocks_of(message.get("content")):
        if part["type"] == "image_url":
            image = part["image_url"]
            turn.images.append(image_bytes(image if isinstance(image, str) else image["url"]))
        elif part["type"] == "file":
            turn.files.append(file_bytes(part["file"]["file_data"]))
        elif part["type"] == "input_audio":
            turn.files.append(file_bytes(part["input_audio"]["data"], b"RIFF"))
        elif part["type"] == "thinking":
            turn.thoughts.append(Thought("".join(chunk["text"] for chunk in part["thinking"])))
        else:
            turn.texts.append(part["text"])
    for key in message.keys() & {"reasoning", "reasoning_content"}:
        turn.thoughts.append(Thought(message[key]))
    for detail in message.get("reasoning_details", ()):
        turn.thoughts.append(Thought(detail.get("text", ""), detail.get("signature", "")))
    for call in message.get("tool_calls") or ():
        turn.calls.append(
            Call(call["id"], call["function"]["name"], json.loads(call["function"]["arguments"]))
        )
        if "extra_content" in call:
            turn.thoughts.append(Thought("", call["extra_content"]["google"]["thought_signature"]))
    if message["role"] == "tool":
        turn.results, turn.texts = [(message["tool_call_id"], "".join(turn.texts))], []
    elif message["role"] == "assistant":
        refuse_if(not any(turn.texts) and not turn.calls, "An assistant message needs content or tool_calls.")
    return turn


def write(request, reply):
    vendor, thought = request.vendor, reply.thought or Thought()
    calls = [
        {
            "id": {"mistral": f"{call.id:x>9}", "kimi": f"functions.{call.name}:{call.id}"}.get(
                vendor, f"call_{call.id}"
            ),
            "type": "function",
            "function": {"name": call.name, "arguments": json.dumps(call.arguments)},
        }
        for call in reply.calls
    ]
    if vendor == "gemini" and calls:
        calls[0]["extra_content"] = {"google": {"thought_signature": thought.signature}}
    reason = "tool_calls" if calls and not (vendor == "gemini" and request.stream) else "stop"
    usage = {"prompt_tokens": 20, "completion_tokens": 7, "total_tokens": 27}
    head = {"id": f"chatcmpl-{reply.number}", "created": 1, "model": request.model}
    if not request.stream:
        message = {"role": "assistant", "content": reply.text or None} | _reasoning(request, *thought)
        if isinstance(message["content"], list) and reply.text:
            message["content"].append({"type": "text", "text": reply.text})
        choice = {
            "index": 0,
            "message": message | ({"tool_calls": calls} if calls else {}),
            "finish_reason": reason,
        }
        return whole(head | {"object": "chat.completion", "choices": [choice], "usage": usage})

    def chunk(delta, reason=None):
        choice = {"index": 0, "delta": delta, "finish_reason": reason}
        return head | {"object": "chat.completion.chunk", "choices": [choice]}

    deltas = [{"role": "assistant"}, *(_reasoning(request, half) for half in halves(thought.text))]
    deltas += [_reasoning(request, "", thought.signature)] if vendor == "openrouter" else []
    deltas += [{"content": half} for half in halves(reply.text)]
    deltas += [{"tool_calls": [piece]} for piece in _call_pieces(vendor, calls)]
    chunks = [*map(chunk, deltas), chunk({}, reason)]
    if vendor == "azure":
        chunks.insert(0, {"choices": [], "created": 0, "id": "", "model": "", "object": ""})
    if vendor == "groq":
        chunks[-1]["x_groq"] = {"id": "req_1", "usage": usage}
    elif vendor in ("mistral", "openrouter"):
        chunks[-1]["usage"] = usage
    elif request.body.get("stream_options", {}).get("include_usage"):
        chunks.append(chunk({}) | {"choices": [], "usage": usage})
    return sse(chunks if vendor == "minimax" else [*chunks, "[DONE]"])


def _reasoning(request, text, signature=""):
    """The fields in which this vendor gives its reasoning."""
    detail = {"type": "reasoning.text", "index": 0, "text": text}
    match request.vendor:
        case "openrouter":
            signed = {"format": "anthropic-claude-v1"} | ({"signature": signature} if signature else {})
            return {"reasoning": text, "reasoning_details": [detail | signed]}
        case _ if not text:
            return {}
        case "groq":
            return {"reasoning": text}
        case "mistral":
            return {"content": [{"type": "thinking", "thinking": [{"type": "text", "text": text}]}]}
        case "minimax":
            return {
                "reasoning_content": text,
                "reasoning_details": [detail | {"format": "MiniMax-response-v1"}],
            }
    return {"reasoning_content": text}


def _call_pieces(vendor, calls):
    for index, call in enumerate(calls):
        if vendor == "gemini":
            yield call
        elif vendor in ("mistral", "groq", "xai"):
            yield call | {"index": index}
        else:
            yield call | {"index": index, "function": call["function"] | {"arguments": ""}}
            yield from (
                {"index": index, "function": {"arguments": half}}
                for half in halves(call["function"]["arguments"])
            )


error = responses.error
