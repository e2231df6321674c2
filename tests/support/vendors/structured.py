"""Structured output: where each wire asks for it, and which schemas its vendor refuses."""

import json

import jsonschema

from tests.support.vendors.conversation import objects_in, refuse_if

_NOT_FOR_CLAUDE = {"$ref", "oneOf", "not", "minimum", "maximum", "multipleOf", "minLength", "maxLength"}


def format_of(request):
    """The schema that the reply's text is held to, if any."""
    match request.body:
        case (
            {"output_config": {"format": {"schema": schema}}}
            | {"text": {"format": {"schema": schema}}}
            | {"response_format": {"json_schema": {"schema": schema}}}
            | {"generationConfig": {"responseJsonSchema": schema, "responseMimeType": "application/json"}}
        ):
            return schema
        case {"outputConfig": {"textFormat": {"structure": {"jsonSchema": {"schema": text}}}}}:
            return json.loads(text)
    return None


def strict_tools(request):
    functions = [tool.get("function", tool) for tool in request.body.get("tools", ())]
    return {each["name"]: each["parameters"] for each in functions if each.get("strict")}


def check(request):
    for schema in filter(None, [format_of(request), *strict_tools(request).values()]):
        refuse_if(schema.get("type") != "object", "Invalid schema: its root must be an object.")
        for part in objects_in(schema) if request.wire != "gemini" else ():
            if request.wire in ("claude", "bedrock"):
                refuse_if(part.keys() & _NOT_FOR_CLAUDE, "Invalid schema: a keyword is not supported.")
            if part.get("type") == "object":
                refuse_if(part.get("additionalProperties") is not False, "Invalid schema: an open object.")
                is_whole = set(part["required"]) == set(part["properties"])
                refuse_if("gpt" in request.model and not is_whole, "Invalid schema: an optional property.")


def as_text(part, schema):
    """A model that is held to a schema writes its answer as the reply."""
    if isinstance(part, str) or part.name != "return_result":
        return part
    value = part.arguments if list(schema["properties"]) == ["result"] else part.arguments["result"]
    jsonschema.validate(value, schema)
    return json.dumps(value)
