"""The stand-ins are fair judges: the vendors' own clients work against them, and faulty requests do not."""

import json

import anthropic
import botocore.session
import groq
import ollama
import openai
import pytest
from azure.identity import DefaultAzureCredential, get_bearer_token_provider
from botocore.exceptions import ClientError
from google import genai
from mistralai.client import Mistral

from stoic.testing import call
from tests.support.vendors import bedrock, chat, claude, gemini, responses, server
from tests.support.vendors.conversation import Refusal, Request
from tests.support.vendors.credentials import LOCATION, PROJECT, REGION, key_of

stand_ins, vendors = server.stand_ins, server.vendors


SCHEMA = {"type": "object", "properties": {"x": {"type": "integer"}}}
FUNCTION = {"name": "double", "description": "Double a number.", "parameters": SCHEMA}
TOOLS = [{"type": "function", "function": FUNCTION}]
ASK = {"role": "user", "content": "Double 2."}


@pytest.fixture
def round_trip(vendors):
    """Each test streams the first reply, sends it back with the call's result, and reads the second whole."""
    vendors.script(["Let me see.", call("double", x=2)], "It is 4.")
    yield vendors
    first, second = vendors.requests
    assert (first.stream, second.stream) == (True, False)
    assert [call.arguments for call in second.all("calls")] == [{"x": 2}]
    assert [text for _, text in second.all("results")] == ["4"]
    assert (
        first.reply.thought is None or not first.signer or first.reply.thought.signature in str(second.turns)
    )


def result_for(call):
    return {"role": "tool", "tool_call_id": call.id, "content": "4"}


def test_openai_chat(round_trip):
    strict = {"strict": True, "parameters": SCHEMA | {"required": ["x"], "additionalProperties": False}}
    with openai.OpenAI() as client:
        with client.chat.completions.stream(
            model="gpt-5.5", messages=[ASK], tools=[TOOLS[0] | {"function": FUNCTION | strict}]
        ) as stream:
            [made] = stream.get_final_completion().choices[0].message.tool_calls
        sent = {
            "id": made.id,
            "type": "function",
            "function": {"name": "double", "arguments": made.function.arguments},
        }
        messages = [ASK, {"role": "assistant", "tool_calls": [sent]}, result_for(made)]
        reply = client.chat.completions.create(model="gpt-5.5", messages=messages, tools=TOOLS)
    assert reply.choices[0].message.content == "It is 4."


def test_responses_on_azure_with_an_entra_token(round_trip):
    token = get_bearer_token_provider(DefaultAzureCredential(), "https://ai.azure.com/.default")
    options = {
        "model": "production",
        "tools": [{"type": "function", "strict": False, **FUNCTION}],
        "include": ["reasoning.encrypted_content"],
        "reasoning": {"summary": "auto"},
    }
    with openai.OpenAI(base_url=f"{round_trip.urls['azure']}/openai/v1", api_key=token) as client:
        with client.responses.stream(input=[ASK], **options) as stream:
            output = stream.get_final_response().output
        result = {"type": "function_call_output", "call_id": output[-1].call_id, "output": "4"}
        items = [item.model_dump(exclude_none=True) for item in output]
        assert client.responses.create(input=[ASK, *items, result], **options).output_text == "It is 4."


@pytest.mark.parametrize("vendor", ["anthropic", "vertex"])
def test_claude(round_trip, vendor):
    options = {
        "model": "claude-sonnet-5-5",
        "max_tokens": 99,
        "tools": [{"name": "double", "input_schema": SCHEMA}],
    }
    vertex = {"region": LOCATION, "project_id": PROJECT, "base_url": f"{round_trip.urls['vertex']}/v1"}
    with anthropic.AnthropicVertex(**vertex) if vendor == "vertex" else anthropic.Anthropic() as client:
        with client.messages.stream(messages=[ASK], **options) as stream:
            content = stream.get_final_message().content
        result = {"type": "tool_result", "tool_use_id": content[-1].id, "content": "4"}
        messages = [ASK, {"role": "assistant", "content": content}, {"role": "user", "content": [result]}]
        assert client.messages.create(messages=messages, **options).content[-1].text == "It is 4."


@pytest.mark.parametrize("vertex", [False, True])
def test_gemini(round_trip, vertex):
    config = {"tools": [{"function_declarations": [FUNCTION]}], "thinking_config": {"include_thoughts": True}}
    options = {"model": "gemini-3.8-flash", "config": config}
    place = {"project": PROJECT, "location": LOCATION} if vertex else {}
    with genai.Client(vertexai=vertex, **place) as client:
        chunks = client.models.generate_content_stream(contents="Double 2.", **options)
        parts = [part for chunk in chunks for part in chunk.parts if part.text != ""]
        result = genai.types.Part.from_function_response(name="double", response={"output": "4"})
        contents = ["Double 2.", genai.types.ModelContent(parts), genai.types.UserContent(result)]
        assert client.models.generate_content(contents=contents, **options).text == "It is 4."


def test_bedrock(round_trip):
    client = botocore.session.Session().create_client("bedrock-runtime", REGION)
    tools = [{"toolSpec": {"name": "double", "inputSchema": {"json": SCHEMA}}}]
    options = {"modelId": bedrock.PROFILE, "toolConfig": {"tools": tools}}
    ask = {"role": "user", "content": [{"text": "Double 2."}]}
    events = list(client.converse_stream(messages=[ask], **options)["stream"])
    deltas = [event["contentBlockDelta"]["delta"] for event in events if "contentBlockDelta" in event]
    [use] = [
        event["contentBlockStart"]["start"]["toolUse"] for event in events if "contentBlockStart" in event
    ]
    use["input"] = json.loads("".join(delta["toolUse"]["input"] for delta in deltas if "toolUse" in delta))
    thought = {"reasoningContent": {"reasoningText": {"text": "", **deltas[0]["reasoningContent"]}}}
    result = {"toolResult": {"toolUseId": use["toolUseId"], "content": [{"text": "4"}]}}
    messages = [
        ask,
        {"role": "assistant", "content": [thought, {"toolUse": use}]},
        {"role": "user", "content": [result]},
    ]
    assert client.converse(messages=messages, **options)["output"]["message"]["content"][-1] == {
        "text": "It is 4."
    }


def test_groq(round_trip):
    options = {"model": "openai/gpt-oss-120b", "tools": TOOLS}
    with groq.Groq() as client:
        chunks = client.chat.completions.create(messages=[ASK], stream=True, **options)
        [made] = [each for chunk in chunks for each in chunk.choices[0].delta.tool_calls or ()]
        messages = [
            ASK,
            {"role": "assistant", "tool_calls": [made.model_dump(exclude={"index"})]},
            result_for(made),
        ]
        assert (
            client.chat.completions.create(messages=messages, **options).choices[0].message.content
            == "It is 4."
        )


def test_mistral(round_trip):
    options = {"model": "mistral-large-4", "tools": TOOLS}
    with Mistral(key_of("mistral"), server_url=round_trip.urls["mistral"].removesuffix("/v1")) as client:
        events = client.chat.stream(messages=[ASK], **options)
        [made] = [each for event in events for each in event.data.choices[0].delta.tool_calls or ()]
        messages = [ASK, {"role": "assistant", "tool_calls": [made]}, result_for(made)]
        assert (
            client.chat.complete(messages=messages, **options).choices[0].message.content[-1].text
            == "It is 4."
        )


def test_ollama(round_trip):
    client = ollama.Client()
    [made] = [
        line.message
        for line in client.chat("qwen3.5", [ASK], tools=TOOLS, stream=True)
        if line.message.tool_calls
    ]
    messages = [ASK, made, {"role": "tool", "tool_name": "double", "content": "4"}]
    assert client.chat("qwen3.5", messages, tools=TOOLS).message.content == "It is 4."


def test_a_signature_made_with_another_secret_is_refused(vendors):
    keys = {"aws_access_key_id": key_of("aws"), "aws_secret_access_key": "wrong"}
    client = botocore.session.Session().create_client("bedrock-runtime", REGION, **keys)
    with pytest.raises(ClientError):
        client.converse(modelId=bedrock.PROFILE, messages=[])
    assert "does not match" in vendors.refusals.pop()


def after_a_call(id="abcdefghi", *more, **fields):
    made = {"id": id, "type": "function", "function": {"name": "double", "arguments": "{}"}}
    result = {"role": "tool", "tool_call_id": id, "content": "4"}
    return {"messages": [ASK, {"role": "assistant", "tool_calls": [made], **fields}, result, *more]}


ANY_OF = {"type": "object", "anyOf": [SCHEMA]}
UNSIGNED = [
    {"role": "user", "parts": [{"text": "Double 2."}]},
    {"role": "model", "parts": [{"functionCall": {"name": "double", "args": {}}}]},
    {"role": "user", "parts": [{"functionResponse": {"name": "double", "response": {}}}]},
]
VALID = {
    chat: lambda vendor: {"model": chat.DIALECTS[vendor].models[0], "messages": [ASK]},
    responses: lambda _: {"model": "gpt-6.1-terra", "input": [ASK]},
    claude: lambda _: {"model": "claude-sonnet-5-5", "max_tokens": 9999, "messages": [ASK]},
    gemini: lambda _: {"contents": UNSIGNED[:1]},
    bedrock: lambda _: {"messages": [{"role": "user", "content": [{"text": "Double 2."}]}]},
}
FAULTS = [
    (chat, "openai", {"tools": TOOLS}, "Function tools with reasoning_effort"),
    (chat, "openai", {"model": "gpt-5-mini"}, "does not exist"),
    (chat, "openai", {"messages": [ASK | {"colour": "red"}]}, "colour: Extra"),
    (
        chat,
        "kimi",
        {"tools": [{"type": "function", "function": FUNCTION | {"parameters": ANY_OF}}]},
        "top level",
    ),
    (chat, "groq", after_a_call(reasoning_content="Hm."), "reasoning_content: Extra"),
    (chat, "mistral", {"stream_options": {}}, "stream_options: Extra"),
    (chat, "mistral", after_a_call("call_1"), "must match"),
    (chat, "mistral", after_a_call("abcdefghi", ASK), "Unexpected role"),
    (chat, "deepseek", after_a_call(), "must be passed back"),
    (chat, "gemini", after_a_call(), "missing a thought_signature"),
    (
        responses,
        "openai",
        {"input": [ASK, {"type": "reasoning", "id": "rs_1", "summary": []}, ASK]},
        "following",
    ),
    (responses, "openai", {"reasoning_effort": "low"}, "reasoning_effort: Extra"),
    (claude, "anthropic", {"thinking": {"type": "enabled", "budget_tokens": 1024}}, "not supported"),
    (claude, "anthropic", {"tool_choice": {"type": "any"}}, "not supported"),
    (claude, "anthropic", {"tools": [{"name": "double", "input_schema": ANY_OF}]}, "top level"),
    (gemini, "google", {"contents": UNSIGNED}, "missing a thought_signature"),
    (gemini, "google", {"generationConfig": {"maxTokens": 9}}, "maxTokens"),
    (bedrock, "bedrock", {"maxTokens": 9}, "Unknown parameter"),
    (bedrock, "bedrock", {"messages": [{"role": "tool", "content": []}]}, "constraint"),
    (bedrock, "bedrock", {"messages": VALID[bedrock]("")["messages"] * 2}, "alternate"),
]


@pytest.mark.parametrize(("wire", "vendor", "fault", "words"), FAULTS, ids=[row[1] for row in FAULTS])
def test_a_request_with_one_fault_is_refused(wire, vendor, fault, words):
    path = {"model": getattr(wire, "MODELS", [""])[0], "method": "", "stream": ""}
    wire.read(Request(vendor, VALID[wire](vendor)), path)
    with pytest.raises(Refusal, match=words):
        wire.read(Request(vendor, VALID[wire](vendor) | fault), path)
